/* Norms of vectors. A sum of powers can leave the type's range where its root would not, and the
 * elements are then scaled first. */
#include "ops/statistics/vector_norm.h"

#include "device/queue.h"
#include "ops/basic/reduce.h"

#include <float.h>
#include <math.h>

/* With fewer elements, a guard's further steps cost more than a pass over them does. */
#define WORTH_FOLDS 32768

typedef struct norm {
    const fy_tensor *x;      /* in the type that is computed in */
    const fy_tensor *centre; /* for order 2: taken from the elements first; may be NULL */
    double divisor;          /* for order 2: of the sum of squares */
    fy_dims axes;
    double order;
    bool keepdims;
    double least; /* a smaller sum may have lost digits to underflow */
    double shift; /* a power of two that brings the squares of either end of the range into it */
} norm;

static fy_tensor *extreme(const fy_tensor *sizes, fy_dims axes, bool largest, bool keepdims) {
    if (fy_size(sizes) == 0)
        return fy_full_like(fy_sum(sizes, axes, keepdims), fy_float(largest ? 0 : INFINITY));
    return largest ? fy_max(sizes, axes, keepdims) : fy_min(sizes, axes, keepdims);
}

fy_tensor *fyi_squares(const fy_tensor *x, const fy_tensor *scale) {
    if (x && fyi_holds_complex(x))
        return fy_add(fyi_squares(fy_real(x), scale), fyi_squares(fy_imag(x), scale));
    return fy_square(scale ? fy_mul(x, scale) : x);
}

/* Large numbers shrink before they are subtracted, and small differences grow afterwards. */
static fy_tensor *squares(const norm *n, const fy_tensor *scale) {
    if (!n->centre || !scale)
        return fyi_squares(n->centre ? fy_sub(n->x, n->centre) : n->x, scale);
    fy_tensor *down = fy_minimum(scale, fy_float(1));
    fy_tensor *up = fy_maximum(scale, fy_float(1));
    return up ? fyi_squares(fy_sub(fy_mul(n->x, down), fy_mul(n->centre, down)), up) : NULL;
}

static fy_tensor *plain_sums(const norm *n) {
    fy_tensor *powers = n->order == 2 ? squares(n, NULL) : fy_pow(fy_abs(n->x), fy_float(n->order));
    return fy_sum(powers, n->axes, n->keepdims);
}

static fy_tensor *root(const norm *n, const fy_tensor *sums) {
    if (n->order != 2)
        return fy_pow(sums, fy_float(1 / n->order));
    return fy_sqrt(n->divisor == 1 ? sums : fy_div(sums, fy_float(n->divisor)));
}

/* A value for each vector, in a shape that broadcasts with the elements. */
static fy_tensor *beside_elements(const norm *n, fy_tensor *values) {
    return n->keepdims ? values : fy_expand_dims(values, n->axes);
}

/* For each plain sum, the value that suits it. */
static fy_tensor *by_range(const norm *n, const fy_tensor *sums, const fy_tensor *if_low,
                           const fy_tensor *if_fitting, const fy_tensor *if_high) {
    return fy_where(fy_less(sums, fy_float(n->least)), if_low,
                    fy_where(fy_isinf(sums), if_high, if_fitting));
}

static fy_tensor *scale_for(const norm *n, const fy_tensor *sums, double if_low) {
    return by_range(n, sums, fy_float(if_low), fy_ones_like(sums), fy_float(1 / if_low));
}

static fy_tensor *strays(const norm *n, const fy_tensor *sums) {
    return fy_logical_or(fy_less(sums, fy_float(n->least)), fy_isinf(sums));
}

/* Waits. */
static fy_status all_fit(const norm *n, const fy_tensor *sums, bool *fit) {
    double value;
    if (fy_size(sums) == 1) {
        FYI_TRY(fy_item_float(sums, &value));
        *fit = !(value < n->least) && !isinf(value);
        return FY_OK;
    }
    FYI_TRY(fy_item_float(fy_any(strays(n, sums), FY_ALL_AXES, false), &value));
    *fit = value == 0;
    return FY_OK;
}

/* The element that weighs most becomes 1. Where that is 0, infinite or NaN, so is the norm. */
static fy_tensor *scaled_by_extreme(const norm *n) {
    fy_tensor *unit = extreme(fy_abs(n->x), n->axes, n->order > 0, n->keepdims);
    fy_tensor *ratios = fy_div(fy_abs(n->x), beside_elements(n, unit));
    fy_tensor *sums = fy_sum(fy_pow(ratios, fy_float(n->order)), n->axes, n->keepdims);
    fy_tensor *is_ordinary = fy_logical_and(fy_greater(unit, fy_float(0)), fy_isfinite(unit));
    return fy_where(is_ordinary, fy_mul(unit, root(n, sums)), unit);
}

/* Order 2 again, at the scales that the plain sums call for. */
static fy_tensor *scaled_as_needed(const norm *n, const fy_tensor *plain, bool in_rows) {
    fy_tensor *scale = beside_elements(n, scale_for(n, plain, n->shift));
    if (!scale || (!in_rows && fy_eval(1, &scale) != FY_OK))
        return NULL;
    fy_tensor *sums = fy_sum(squares(n, scale), n->axes, n->keepdims);
    return fy_mul(root(n, sums), scale_for(n, plain, 1 / n->shift));
}

/* Order 2 in one reduction and with no wait: a new first axis runs over all three scales. */
static fy_tensor *scaled_every_way(const norm *n) {
    fyi_layout along = {.shape.count = fy_ndim(n->x) + 1, .strides = {1}};
    for (int axis = 0; axis < along.shape.count; axis++)
        along.shape.values[axis] = axis == 0 ? 3 : 1;
    fy_dims axes = n->axes;
    for (int i = 0; i < axes.count; i++)
        axes.values[i]++;
    fy_tensor *way = fyi_indices_as(fy_device_of(n->x), FY_I32, &along);
    fy_tensor *is_plain = fy_equal(way, fy_int(1));
    fy_tensor *scales =
        fy_where(fy_equal(way, fy_int(0)), fy_float(n->shift),
                 fy_where(is_plain, fy_astype(way, fyi_real_type(fyi_dtype_of(n->x))),
                          fy_float(1 / n->shift)));
    fy_tensor *all = scales ? fy_sum(squares(n, scales), axes, n->keepdims) : NULL;
    fy_tensor *plain = fy_select(all, 0, 1);
    fy_tensor *sums = by_range(n, plain, fy_select(all, 0, 0), plain, fy_select(all, 0, 2));
    return fy_mul(root(n, sums), scale_for(n, plain, 1 / n->shift));
}

static bool is_worth_a_wait(const fy_tensor *x) {
    return fy_ndim(x) == FY_MAX_RANK || fy_size(x) >= fy_device_of(x)->tuning.norm_waits_from;
}

/* They hold the square of any float, and cost a processor less than three scales do. */
static bool suits_doubles(const fy_tensor *x) {
    const fy_device *device = fy_device_of(x);
    return device->capabilities.fp64 && fy_size(x) < device->tuning.norm_doubles_below;
}

bool fyi_guard_joins_rows(const fy_tensor *x, const fy_dims *axes, int64_t waits_from) {
    int64_t size = fy_size(x);
    return (size < waits_from || size >= WORTH_FOLDS) && fyi_reduction_can_wait(x, axes);
}

/* Order 2 by two folds, of which a CPU skips the second where the first sums fit. */
static fy_tensor *scaled_by_rows(const norm *n) {
    fy_tensor *plain = plain_sums(n);
    return plain ? fy_where(strays(n, plain), scaled_as_needed(n, plain, true), root(n, plain))
                 : NULL;
}

static fy_tensor *guarded(const norm *n) {
    if (n->order == 2 &&
        fyi_guard_joins_rows(n->x, &n->axes, fy_device_of(n->x)->tuning.norm_waits_from))
        return scaled_by_rows(n);
    if (!is_worth_a_wait(n->x))
        return n->order == 2 ? scaled_every_way(n) : scaled_by_extreme(n);
    /* A recording cannot wait, and what follows leaves the sums that fit as they are. */
    bool fit = false;
    fy_tensor *plain = plain_sums(n);
    if (!plain ||
        (!fyi_queue_is_recording(fy_device_of(plain)) && all_fit(n, plain, &fit) != FY_OK))
        return NULL;
    if (fit)
        return root(n, plain);
    if (n->order == 2)
        return scaled_as_needed(n, plain, false);
    fy_tensor *scaled = scaled_by_extreme(n);
    return by_range(n, plain, scaled, root(n, plain), scaled);
}

/* Whether the powers of every value of the type, and sums of them, are in range when the norm is.
 */
static bool needs_no_guard(fy_dtype dtype, double order) {
    bool is_narrow = dtype == FY_F16 || (!fyi_is_inexact(dtype) && fy_dtype_size(dtype) <= 4);
    return (order >= -0.5 && order <= 1) || (is_narrow && fabs(order) <= 2);
}

/* Takes `x` in any type, and fills in `least` and `shift`. */
static fy_tensor *measure(norm n) {
    const fy_tensor *x = n.x;
    fy_dtype dtype = fyi_compute_type(fyi_inexact_type(fyi_dtype_of(x)));
    bool widens = n.order == 2 && !fyi_needs_fp64(dtype) && suits_doubles(x);
    if (widens)
        dtype = dtype == FY_C64 ? FY_C128 : FY_F64;
    bool is_double = fyi_needs_fp64(dtype);
    n.least = is_double ? DBL_MIN / DBL_EPSILON : FLT_MIN / FLT_EPSILON;
    n.shift = is_double ? 0x1p600 : 0x1p90;
    n.x = fy_astype(x, dtype);
    if (!n.x)
        return NULL;
    if (isinf(n.order))
        return extreme(fy_abs(n.x), n.axes, n.order > 0, n.keepdims);
    if (n.order == 1)
        return fy_sum(fy_abs(n.x), n.axes, n.keepdims);
    if (widens || fy_size(x) == 0 || needs_no_guard(fyi_dtype_of(x), n.order))
        return root(&n, plain_sums(&n));
    /* A device that flushes denormals can lose the least normal number with each element. */
    for (int i = 0; i < n.axes.count; i++)
        n.least *= (double)fy_dim(x, (int)n.axes.values[i]);
    return guarded(&n);
}

fy_tensor *fyi_vector_norm(const fy_tensor *x, fy_dims axes, double order, bool keepdims) {
    uint32_t mask;
    if (!x || fyi_axes_resolve("vector_norm", &axes, fy_ndim(x), &mask) != FY_OK)
        return NULL;
    if (order == 0)
        return fy_count_nonzero(x, axes, keepdims);
    return measure((norm){x, NULL, 1, axes, order, keepdims});
}

fy_tensor *fyi_root_mean_square(const fy_tensor *x, const fy_tensor *centre, fy_dims axes,
                                double divisor, bool keepdims) {
    return measure((norm){x, centre, divisor, axes, 2, keepdims});
}

fy_tensor *fy_vector_norm(const fy_tensor *x, fy_dims axes, double order, bool keepdims) {
    if (!fyi_present("vector_norm", x))
        return NULL;
    if (isnan(order))
        return fyi_fail_null(FY_ERR_ARGUMENT, "vector_norm: the order is NaN");
    fy_scope scope = fy_scope_begin();
    fy_dtype dtype = fyi_real_type(fyi_inexact_type(fyi_dtype_of(x)));
    return fyi_finish(scope, fyi_in_type(fyi_vector_norm(x, axes, order, keepdims), dtype));
}
