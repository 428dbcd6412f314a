/* Permutations, shuffling and weighted choice. */
#include "ops/random/random.h"

#include <inttypes.h>
#include <math.h>

/* Up to here a permutation is the order of random keys, of which two are equal with a probability
 * below 2^-41. Beyond it the cipher's parts are wide enough for its rounds to mix them. */
#define LONGEST_SORTED 4096

static fy_status begin(fyi_draw *draw, const char *operation, fy_generator *generator,
                       fy_device *device, const fy_dims *shape) {
    fy_dtype dtype = FY_I64;
    *draw = (fyi_draw){operation, fyi_generator_of(operation, generator), device, .shape = *shape};
    if (!draw->source)
        return fyi_last_failure();
    FYI_TRY(fyi_check_new(operation, device, &dtype, shape));
    draw->real = fyi_widest_real(device);
    return FY_OK;
}

static fy_tensor *places_of_smallest(const fy_tensor *keys, int64_t count) {
    fy_tensor *places = NULL;
    fy_top_k(keys, count, -1, false, NULL, &places);
    return places;
}

static fy_tensor *permutation(fyi_draw *draw, int64_t length) {
    if (length > LONGEST_SORTED)
        return fyi_draw_enciphered(draw, length);
    int64_t width = draw->shape.values[draw->shape.count - 1];
    draw->shape.values[draw->shape.count - 1] = length;
    return places_of_smallest(fyi_draw_up_to(draw, UINT64_MAX), width);
}

fy_tensor *fy_random_permutation(fy_generator *generator, fy_device *device, fy_dims shape,
                                 int64_t length) {
    fyi_draw draw;
    if (begin(&draw, "random_permutation", generator, device, &shape) != FY_OK)
        return NULL;
    if (shape.count == 0 || shape.values[shape.count - 1] > length)
        return fyi_fail_null(FY_ERR_SHAPE,
                             "%s: the shape %s needs a last axis no longer than %" PRId64,
                             draw.operation, fyi_dims_format(&shape).text, length);
    fy_scope scope = fy_scope_begin();
    return fyi_draw_end(&draw, fyi_finish(scope, permutation(&draw, length)));
}

fy_tensor *fy_random_shuffle(fy_generator *generator, const fy_tensor *x, int axis) {
    const char *operation = "random_shuffle";
    if (!fyi_present(operation, x) || fyi_axis_resolve(operation, axis, fy_ndim(x), &axis) != FY_OK)
        return NULL;
    int64_t length = fy_dim(x, axis);
    fyi_draw draw;
    if (begin(&draw, operation, generator, fyi_device_of(x), &(fy_dims){1, {length}}) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = fy_take(x, permutation(&draw, length), axis, FY_INDEX_CHECK);
    return fyi_draw_end(&draw, fyi_finish(scope, result));
}

/* The weights over the largest, so that their sum is finite. All are 0 unless all are valid. */
static fy_tensor *relative(const fy_tensor *weights) {
    fy_tensor *largest = fy_max(weights, FY_ALL_AXES, false);
    fy_tensor *least = fy_min(weights, FY_ALL_AXES, false);
    fy_tensor *is_usable = fy_logical_and(fy_greater(largest, fy_int(0)), fy_isfinite(largest));
    fy_tensor *is_valid = fy_logical_and(is_usable, fy_greater_equal(least, fy_int(0)));
    return fy_where(is_valid, fy_div(weights, largest), fy_int(0));
}

/* The running totals are integers that end near 2^62. Those of floats would round differently from
 * block to block, so that a weight of 0 could be drawn, and in f32 a small one could not. */
static fy_tensor *with_replacement(fyi_draw *draw, const fy_tensor *weights) {
    fy_tensor *sum = fy_maximum(fy_sum(weights, FY_ALL_AXES, false), fy_int(1));
    fy_tensor *shares = fy_astype(fy_mul(weights, fy_div(fy_float(0x1p62), sum)), FY_U64);
    fy_tensor *totals = fy_cumulative_sum(shares, 0, false);
    fy_tensor *span = fy_sub(fy_maximum(fy_select(totals, 0, -1), fy_int(1)), fy_int(1));
    fy_searchsorted_options after = {sizeof after, .right = true};
    return fy_searchsorted(totals, fyi_draw_up_to_each(draw, span), &after);
}

/* The order in which exponential clocks ring, whose rates are the weights (Efraimidis and
 * Spirakis). Early times decide it, so the fractions come from 63 bits, which are fine near 0. */
static fy_tensor *without_replacement(fyi_draw *draw, const fy_tensor *weights, int64_t length) {
    fy_dims shape = draw->shape;
    draw->shape = FY_DIMS(length);
    fy_tensor *bits = fy_astype(fyi_draw_up_to(draw, INT64_MAX), FY_I64);
    fy_tensor *fraction = fy_mul(fy_astype(bits, draw->real), fy_float(0x1p-63));
    double below_one = 1 - (draw->real == FY_F64 ? 0x1p-53 : 0x1p-24);
    fy_tensor *time = fy_negative(fy_log1p(fy_negative(fy_minimum(fraction, fy_float(below_one)))));
    fy_tensor *places =
        places_of_smallest(fy_sub(fy_log(time), fy_log(weights)), fyi_shape_size(&shape));
    fy_tensor *is_possible = fy_greater(fy_take(weights, places, 0, FY_INDEX_CLIP), fy_int(0));
    return fy_reshape(fy_where(is_possible, places, fy_int(length)), shape);
}

fy_tensor *fy_random_choice(fy_generator *generator, const fy_tensor *weights, fy_dims shape,
                            const fy_random_choice_options *options) {
    const char *operation = "random_choice";
    fy_random_choice_options own;
    if (!fyi_present(operation, weights) ||
        fyi_options_read(operation, options, &own, sizeof own) != FY_OK)
        return NULL;
    int64_t length = fy_size(weights);
    if (fy_ndim(weights) != 1 || length == 0)
        return fyi_fail_null(FY_ERR_SHAPE, "%s: needs a vector of weights, not the shape %s",
                             operation, fyi_dims_format(fyi_shape_of(weights)).text);
    if (fyi_holds_complex(weights))
        return fyi_fail_null(FY_ERR_TYPE, "%s: the weights must be real", operation);
    fyi_draw draw;
    if (begin(&draw, operation, generator, fyi_device_of(weights), &shape) != FY_OK)
        return NULL;
    if (own.distinct && fyi_shape_size(&shape) > length)
        return fyi_fail_null(FY_ERR_SHAPE,
                             "%s: %" PRId64 " weights give too few distinct positions for %s",
                             operation, length, fyi_dims_format(&shape).text);
    fy_scope scope = fy_scope_begin();
    fy_tensor *shares = relative(fy_astype(weights, draw.real));
    fy_tensor *result =
        own.distinct ? without_replacement(&draw, shares, length) : with_replacement(&draw, shares);
    return fyi_draw_end(&draw, fyi_finish(scope, result));
}
