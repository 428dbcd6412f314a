/* Quantiles and medians. Each lies at a place between two ranks, whose elements are selected. */
#include "base/float_mode.h"
#include "ops/statistics/select.h"

#include <math.h>

typedef struct request {
    const char *operation;
    size_t count;
    const double *fractions;
    fy_quantile_options options;
    fy_dims shape; /* of the result */
} request;

static bool interpolates(fy_quantile_method method) {
    return method != FY_QUANTILE_LOWER && method != FY_QUANTILE_HIGHER &&
           method != FY_QUANTILE_NEAREST && method != FY_QUANTILE_INVERTED_CDF &&
           method != FY_QUANTILE_CLOSEST_OBSERVATION;
}

static fy_tensor *less_one(const fy_tensor *x) {
    return fy_sub(x, fy_int(1));
}

/* Hyndman and Fan's continuous methods. `share` is n times q. */
static fy_tensor *plotting_place(const fy_tensor *share, const fy_tensor *q, double alpha,
                                 double beta) {
    fy_tensor *shift = fy_add(fy_float(alpha), fy_mul(q, fy_float(1 - alpha - beta)));
    return less_one(fy_add(share, shift));
}

static fy_tensor *halfway(const fy_tensor *a, const fy_tensor *b) {
    return fy_mul(fy_add(a, b), fy_float(0.5));
}

/* Among `n` sorted elements, counted from 0. It may lie beyond either end. */
static fy_tensor *place_of(fy_quantile_method method, const fy_tensor *n, const fy_tensor *q) {
    fy_tensor *share = fy_mul(method <= FY_QUANTILE_MIDPOINT ? less_one(n) : n, q);
    switch (method) {
    case FY_QUANTILE_LINEAR:
        break;
    case FY_QUANTILE_LOWER:
        return fy_floor(share);
    case FY_QUANTILE_HIGHER:
        return fy_ceil(share);
    case FY_QUANTILE_NEAREST:
        return fy_round(share);
    case FY_QUANTILE_MIDPOINT:
        return halfway(fy_floor(share), fy_ceil(share));
    case FY_QUANTILE_INVERTED_CDF:
        return less_one(fy_ceil(share));
    case FY_QUANTILE_AVERAGED_INVERTED_CDF:
        return halfway(less_one(fy_ceil(share)), fy_floor(share));
    case FY_QUANTILE_CLOSEST_OBSERVATION:
        return less_one(fy_round(share));
    case FY_QUANTILE_INTERPOLATED_INVERTED_CDF:
        return plotting_place(share, q, 0, 1);
    case FY_QUANTILE_HAZEN:
        return plotting_place(share, q, 0.5, 0.5);
    case FY_QUANTILE_WEIBULL:
        return plotting_place(share, q, 0, 0);
    case FY_QUANTILE_MEDIAN_UNBIASED:
        return plotting_place(share, q, 1.0 / 3, 1.0 / 3);
    case FY_QUANTILE_NORMAL_UNBIASED:
        return plotting_place(share, q, 0.375, 0.375);
    }
    return share;
}

/* A matrix with a row for each of `rows`, or one for all. Only f64 tells the ranks of a long row
 * apart, so it is on "cpu" unless it depends on the elements and the device has that type. */
static fy_tensor *places_in(const request *r, const fy_tensor *rows) {
    fy_device *device = fy_device_get("cpu");
    fy_tensor *n = fy_float((double)fy_dim(rows, 1));
    if (r->options.skip_nan && fyi_is_inexact(fyi_dtype_of(rows))) {
        device = fyi_device_of(rows)->capabilities.fp64 ? fyi_device_of(rows) : device;
        fy_tensor *missing = fy_count_nonzero(fy_isnan(rows), FY_DIMS(1), true);
        n = fy_sub(n, fy_to_as(missing, device, FY_F64));
    } else {
        n = fy_full(device, FY_F64, FY_NO_DIMS, n);
    }
    fy_tensor *q = fy_from_host(device, FY_F64, FY_DIMS(1, (int64_t)r->count), r->fractions);
    fy_tensor *place = fy_minimum(place_of(r->options.method, n, q), less_one(n));
    return fyi_stored(fy_maximum(place, fy_int(0)));
}

/* Steps from the nearer end, which keeps the results in order and between the two. A weighted mean
 * serves where the gap is not finite, and gives a median its correct rounding. */
static fy_tensor *between(const fy_tensor *low, const fy_tensor *high, const fy_tensor *part) {
    fy_tensor *half = fy_float(0.5);
    fy_tensor *rest = fy_sub(fy_int(1), part);
    fy_tensor *gap = fy_sub(high, low);
    fy_tensor *stepped = fy_where(fy_less(part, half), fy_add(low, fy_mul(gap, part)),
                                  fy_sub(high, fy_mul(gap, rest)));
    fy_tensor *weighted = fy_add(fy_mul(low, rest), fy_mul(high, part));
    fy_tensor *steps = fy_logical_and(fy_isfinite(gap), fy_not_equal(part, half));
    return fy_where(fy_equal(low, high), low, fy_where(steps, stepped, weighted));
}

/* A row of results for each of `rows`. */
static fy_tensor *quantiles_of(const request *r, const fy_tensor *rows) {
    fy_device *device = fyi_device_of(rows);
    fy_tensor *places = places_in(r, rows);
    fy_tensor *below = fy_floor(places);
    bool has_pairs = interpolates(r->options.method);
    fy_tensor *ranks = has_pairs ? fy_concat(FY_LIST(below, fy_ceil(places)), 1) : below;
    fy_tensor *found = fyi_order_statistics(r->operation, rows, fy_to_as(ranks, device, FY_I64));
    if (has_pairs) {
        fy_dtype dtype = fyi_compute_type(r->options.dtype);
        found = fyi_in_type(found, dtype);
        found = between(fy_slice(found, 1, 0, (int64_t)r->count, 1),
                        fy_slice(found, 1, (int64_t)r->count, FY_OPEN, 1),
                        fy_to_as(fy_sub(places, below), device, dtype));
    }
    if (r->options.skip_nan || !fyi_is_inexact(fyi_dtype_of(rows)))
        return found;
    return fy_where(fy_any(fy_isnan(rows), FY_DIMS(1), true), fy_float(NAN), found);
}

/* Resolves the type too. */
static fy_status check(request *r, const fy_tensor *x) {
    fy_quantile_options *options = &r->options;
    FYI_TRY(fyi_check_ordered(r->operation, fyi_dtype_of(x)));
    if ((unsigned)options->method > FY_QUANTILE_NORMAL_UNBIASED)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: %d is not a method", r->operation,
                        (int)options->method);
    if (r->count > 0 && !r->fractions)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the list of fractions is NULL", r->operation);
    for (size_t i = 0; i < r->count; i++)
        if (!(r->fractions[i] >= 0 && r->fractions[i] <= 1))
            return fyi_fail(FY_ERR_ARGUMENT, "%s: a fraction is from 0 to 1, not %g", r->operation,
                            r->fractions[i]);
    if (options->dtype == FY_DEFAULT_TYPE) {
        fy_dtype own = fyi_dtype_of(x);
        options->dtype = interpolates(options->method) ? fyi_inexact_type(own) : own;
        return FY_OK;
    }
    FYI_TRY(fyi_dtype_resolve(r->operation, &options->dtype));
    if (fyi_kind_of(options->dtype) != FYI_KIND_REAL)
        return fyi_fail(FY_ERR_TYPE, "%s: the type of the result must be a real float, not %s",
                        r->operation, fy_dtype_name(options->dtype));
    return FY_OK;
}

/* `x` as a matrix with a row for each result of a fraction. It adds their axes to the shape. */
static fy_tensor *as_rows(request *r, const fy_tensor *x, fy_dims axes) {
    uint32_t mask;
    if (fyi_axes_resolve(r->operation, &axes, fy_ndim(x), &mask) != FY_OK)
        return NULL;
    if (r->shape.count + fy_ndim(x) - (r->options.keepdims ? 0 : axes.count) > FY_MAX_RANK)
        return fyi_fail_null(FY_ERR_SHAPE, "%s: the result would have more than %d axes",
                             r->operation, FY_MAX_RANK);
    fy_dims order = {0};
    fy_dims matrix = {2, {1, 1}};
    for (uint32_t reduced = 0; reduced < 2; reduced++)
        for (int axis = 0; axis < fy_ndim(x); axis++)
            if ((mask >> axis & 1) == reduced) {
                order.values[order.count++] = axis;
                matrix.values[reduced] *= fy_dim(x, axis);
            }
    for (int axis = 0; axis < fy_ndim(x); axis++)
        if (r->options.keepdims || !(mask >> axis & 1))
            r->shape.values[r->shape.count++] = mask >> axis & 1 ? 1 : fy_dim(x, axis);
    return fyi_contiguous(fy_reshape(fy_permute_dims(x, order), matrix), FY_DEFAULT_TYPE);
}

static fy_tensor *compute(request *r, const fy_tensor *x, fy_dims axes) {
    fy_tensor *rows = as_rows(r, x, axes);
    if (!rows)
        return NULL;
    if (fyi_shape_size(&r->shape) == 0)
        return fyi_empty(r->operation, fyi_device_of(rows), r->options.dtype, &r->shape);
    if (fy_size(rows) > 0) {
        fy_tensor *results = fyi_in_type(quantiles_of(r, rows), r->options.dtype);
        return fy_copy(fy_reshape(fy_transpose(results), r->shape));
    }
    if (!fyi_is_inexact(r->options.dtype))
        return fyi_fail_null(FY_ERR_SHAPE, "%s: the reduced axes of shape %s are empty",
                             r->operation, FYI_DIMS_TEXT(fyi_shape_of(x)));
    return fy_full(fyi_device_of(rows), r->options.dtype, r->shape, fy_float(NAN));
}

static fy_tensor *check_and_compute(request r, const fy_tensor *x, fy_dims axes,
                                    const fy_quantile_options *options) {
    if (!fyi_present(r.operation, x) ||
        fyi_options_read(r.operation, options, &r.options, sizeof r.options) != FY_OK ||
        check(&r, x) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, compute(&r, x, axes));
}

static fy_tensor *answer(request r, const fy_tensor *x, fy_dims axes,
                         const fy_quantile_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = check_and_compute(r, x, axes, options));
    return result;
}

fy_tensor *fy_quantile(const fy_tensor *x, size_t count, const double *fractions, fy_dims axes,
                       const fy_quantile_options *options) {
    return answer((request){"quantile", count, fractions, .shape = {1, {(int64_t)count}}}, x, axes,
                  options);
}

fy_tensor *fy_median(const fy_tensor *x, fy_dims axes, const fy_quantile_options *options) {
    return answer((request){"median", 1, (double[]){0.5}}, x, axes, options);
}
