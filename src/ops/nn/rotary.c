/* fy_rotary. An angle is an i64 that counts 2^-64 of a turn, so a position times a frequency wraps
 * to the reduced angle, exactly. */
#include "base/float_mode.h"
#include "ops/nn/operands.h"

#include <math.h>
#include <stdlib.h>

#define TURN 6.283185307179586477
#define QUARTER_TURN ((int64_t)1 << 62)
/* 2^24 / TURN, as a whole number and the rest. */
#define WHOLE_UNITS 2670176
#define OTHER_UNITS 0.857720435897587089

/* Checks the options, and fills in their defaults. */
static fy_status check(const fy_tensor *x, fy_rotary_options *o) {
    fy_dims rows = *fyi_shape_of(x);
    if (rows.count < 2 || rows.count == FY_MAX_RANK)
        return fyi_fail(FY_ERR_SHAPE, "rotary: the shape %s does not have 2 to %d axes",
                        FYI_DIMS_TEXT(&rows), FY_MAX_RANK - 1);
    int64_t elements = rows.values[--rows.count];
    FYI_TRY(fyi_check_layer_option("rotary", "positions", o->positions, x, &rows));
    if (o->positions.tensor && !fyi_is_integer(fyi_dtype_of(o->positions.tensor)))
        return fyi_fail(FY_ERR_TYPE, "rotary: the positions are not integers");
    FYI_TRY(fyi_check_optional("rotary", o->frequencies));
    const fy_tensor *given = o->frequencies.tensor;
    if (given && o->base != 0)
        return fyi_fail(FY_ERR_ARGUMENT, "rotary: it takes a base or frequencies, not both");
    if (o->width == 0)
        o->width = given ? 2 * fyi_min(fy_size(given), elements) : elements;
    if (o->width < 0 || o->width > elements || o->width % 2)
        return fyi_fail(FY_ERR_SHAPE, "rotary: it cannot pair %lld elements in rows of %lld",
                        (long long)o->width, (long long)elements);
    if (given && (fy_ndim(given) != 1 || fy_size(given) != o->width / 2))
        return fyi_fail(FY_ERR_SHAPE, "rotary: frequencies of shape %s do not suit %lld pairs",
                        FYI_DIMS_TEXT(fyi_shape_of(given)), (long long)o->width / 2);
    FYI_TRY(fyi_check_layer_option("rotary", "frequencies", o->frequencies, x,
                                   &(fy_dims){1, {o->width / 2}}));
    o->base = o->base == 0 ? 10000 : o->base;
    if (!isfinite(o->base) || o->base < 1)
        return fyi_fail(FY_ERR_ARGUMENT, "rotary: the base is below 1 or not finite");
    return FY_OK;
}

/* The angle for each position and pair has the shape of the pairs, and the first of each turns
 * backwards, which gives its sine the sign that it needs. */
static fy_dims paired(const fy_rotary_options *o) {
    return o->interleaved ? FY_DIMS(o->width / 2, 2) : FY_DIMS(2, o->width / 2);
}

/* The host's doubles serve a device that has none. */
static fy_tensor *steps_of_base(fy_device *device, const fy_rotary_options *o) {
    int64_t pairs = o->width / 2;
    int64_t *steps = fyi_allocate((size_t)o->width * sizeof *steps);
    if (!steps)
        return NULL;
    for (int64_t i = 0; i < pairs; i++) {
        int64_t step = (int64_t)(pow(o->base, -(double)i / (double)pairs) * (0x1p64 / TURN));
        steps[o->interleaved ? 2 * i : i] = -step;
        steps[o->interleaved ? 2 * i + 1 : pairs + i] = step;
    }
    fy_tensor *result = fy_from_host(device, FY_I64, paired(o), steps);
    free(steps);
    return result;
}

/* The leading bits are multiplied as integers, so f32 gives 46 good bits. */
static fy_tensor *steps_of_frequencies(const fy_rotary_options *o) {
    const fy_tensor *given = o->frequencies.tensor;
    fy_tensor *scaled = fy_mul(fyi_widened(given, fyi_dtype_of(given) == FY_F64 ? FY_F64 : FY_F32),
                               fy_float(0x1p40));
    fy_tensor *whole = fy_trunc(scaled);
    fy_tensor *rest = fy_add(fy_mul(fy_sub(scaled, whole), fy_int(WHOLE_UNITS)),
                             fy_mul(scaled, fy_float(OTHER_UNITS)));
    fy_tensor *steps =
        fy_add(fy_mul(fy_astype(whole, FY_I64), fy_int(WHOLE_UNITS)), fy_astype(rest, FY_I64));
    fyi_layout signs = {paired(o), {o->interleaved ? 0 : 2, o->interleaved ? 2 : 0}, -1};
    return fy_mul(fy_expand_dims(steps, FY_DIMS(o->interleaved)),
                  fyi_indices(fyi_device_of(given), &signs));
}

/* With two more axes, for the pairs. */
static fy_tensor *positions_of(const fy_tensor *x, const fy_rotary_options *o) {
    fy_tensor *positions =
        o->positions.tensor
            ? fy_expand_dims(fyi_convert("rotary", o->positions.tensor, fyi_device_of(x), FY_I64,
                                         fyi_shape_of(o->positions.tensor)),
                             FY_DIMS(-2, -1))
            : fyi_indices(fyi_device_of(x), &(fyi_layout){FY_DIMS(fy_dim(x, -2), 1, 1), {1}});
    return fy_add(positions, fy_int(o->start));
}

/* Sines and then cosines, along a new first axis. The heads share them, so they are stored. */
static fy_tensor *table_of(const fy_tensor *x, const fy_rotary_options *o, fy_dtype dtype) {
    fy_device *device = fyi_device_of(x);
    fy_tensor *angles =
        fy_mul(positions_of(x, o),
               o->frequencies.tensor ? steps_of_frequencies(o) : steps_of_base(device, o));
    if (!angles)
        return NULL;
    fyi_layout kinds = {{fy_ndim(angles) + 1, {2}}, {1}};
    for (int i = 1; i < kinds.shape.count; i++)
        kinds.shape.values[i] = 1;
    angles = fy_add(angles, fy_mul(fyi_indices(device, &kinds), fy_int(QUARTER_TURN)));
    fy_tensor *table = fy_sin(fy_mul(fy_astype(angles, dtype), fy_float(TURN * 0x1p-64)));
    return fy_eval(1, &table) == FY_OK ? table : NULL;
}

static fy_tensor *rotated(const fy_tensor *x, const fy_rotary_options *o, fy_dtype dtype) {
    fy_tensor *table = table_of(x, o, fyi_compute_type(dtype));
    fy_dims shape = *fyi_shape_of(x);
    bool is_partial = o->width < shape.values[shape.count - 1];
    shape.values[shape.count - 1] = o->width;
    fy_dims split = shape;
    split.values[split.count - 1] = paired(o).values[0];
    split.values[split.count++] = paired(o).values[1];
    fy_tensor *pairs = fy_reshape(is_partial ? fy_slice(x, -1, 0, o->width, 1) : x, split);
    if (!table || !pairs)
        return NULL;
    fy_tensor *partners = fy_flip(pairs, FY_DIMS(o->interleaved ? -1 : -2));
    fy_tensor *sums =
        fy_add(fy_mul(pairs, fy_select(table, 0, 1)), fy_mul(partners, fy_select(table, 0, 0)));
    fy_tensor *turned = fy_reshape(fyi_in_type(sums, dtype), shape);
    if (!is_partial)
        return turned;
    return fy_concat(FY_LIST(turned, fy_astype(fy_slice(x, -1, o->width, FY_OPEN, 1), dtype)), -1);
}

static fy_tensor *rotary(const fy_tensor *x, const fy_rotary_options *options) {
    fy_rotary_options o;
    fy_dtype dtype;
    if (fyi_layer_type("rotary", 1, &x, &dtype) != FY_OK ||
        fyi_options_read("rotary", options, &o, sizeof o) != FY_OK || check(x, &o) != FY_OK)
        return NULL;
    if (fy_size(x) == 0 || o.width == 0)
        return fy_astype(x, dtype);
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, rotated(x, &o, dtype));
}

fy_tensor *fy_rotary(const fy_tensor *x, const fy_rotary_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = rotary(x, options));
    return result;
}
