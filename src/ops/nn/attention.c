/* fy_attention: its checks, and its operands as the kernels read them. */
#include "ops/nn/attention.h"

#include "base/float_mode.h"
#include "ops/nn/batch.h"
#include "ops/nn/operands.h"

#include <math.h>

/* Axes from the last. */
enum {
    COLUMNS = 1,
    ROWS,
    HEADS
};

static int64_t length_of(const fy_tensor *x, int back) {
    const fy_dims *shape = fyi_shape_of(x);
    return back <= shape->count ? shape->values[shape->count - back] : 1;
}

static int64_t stride_of(const fy_tensor *x, int back) {
    return length_of(x, back) > 1 ? fyi_layout_of(x)->strides[fyi_shape_of(x)->count - back] : 0;
}

static fy_dims leading_axes(const fy_dims *shape) {
    fy_dims axes;
    fyi_dims_copy(&axes, shape);
    axes.count = fyi_max(0, axes.count - HEADS);
    return axes;
}

static fy_status find_shape(const fy_tensor *const *operands, fy_dims *shape) {
    const fy_tensor *queries = operands[FYI_QUERIES];
    const fy_tensor *keys = operands[FYI_KEYS];
    const fy_tensor *values = operands[FYI_VALUES];
    int64_t heads = length_of(queries, HEADS);
    int64_t key_heads = length_of(keys, HEADS);
    int64_t least_rank = FY_MAX_RANK;
    int64_t rank = 0;
    shape->count = 0;
    for (int i = FYI_QUERIES; i <= FYI_VALUES; i++) {
        fy_dims leading = leading_axes(fyi_shape_of(operands[i]));
        FYI_TRY(fyi_shape_broadcast("attention", shape, &leading, shape));
        least_rank = fyi_min(least_rank, fyi_shape_of(operands[i])->count);
        rank = fyi_max(rank, fyi_shape_of(operands[i])->count);
    }
    const char *fault =
        least_rank < ROWS                                         ? "each needs at least 2 axes"
        : length_of(queries, COLUMNS) != length_of(keys, COLUMNS) ? "the first two differ in width"
        : length_of(values, ROWS) != length_of(keys, ROWS) ? "the last two differ in positions"
        : length_of(values, HEADS) != key_heads            ? "the last two differ in heads"
        : (key_heads ? heads % key_heads : heads) != 0     ? "the key heads do not divide the heads"
                                                           : NULL;
    if (fault)
        return fyi_fail(FY_ERR_SHAPE,
                        "attention: the queries, keys and values have shapes %s, %s and %s, but %s",
                        FYI_DIMS_TEXT(fyi_shape_of(queries)), FYI_DIMS_TEXT(fyi_shape_of(keys)),
                        FYI_DIMS_TEXT(fyi_shape_of(values)), fault);
    if (rank >= HEADS)
        shape->values[shape->count++] = heads;
    shape->values[shape->count++] = length_of(queries, ROWS);
    shape->values[shape->count++] = length_of(values, COLUMNS);
    return FY_OK;
}

static fy_status check_options(const fy_attention_options *o, const fy_tensor *keys,
                               const fy_dims *shape) {
    fy_dims scores = *shape;
    scores.values[scores.count - 1] = length_of(keys, ROWS);
    fy_dims leading = leading_axes(shape);
    FYI_TRY(fyi_check_layer_option("attention", "mask", o->mask, keys, &scores));
    FYI_TRY(fyi_check_layer_option("attention", "length", o->length, keys, &leading));
    if (o->mask.tensor && fyi_is_integer(fyi_dtype_of(o->mask.tensor)))
        return fyi_fail(FY_ERR_TYPE, "attention: the mask has integers, not bools or floats");
    if (o->length.tensor && !fyi_is_integer(fyi_dtype_of(o->length.tensor)))
        return fyi_fail(FY_ERR_TYPE, "attention: the length is not an integer");
    if (!isfinite(o->scale))
        return fyi_fail(FY_ERR_ARGUMENT, "attention: the scale is not finite");
    return FY_OK;
}

/* The type in which a kernel that computes in `computed` reads keys or values, or a mask of floats.
 */
static fy_dtype read_as(const fy_tensor *x, fy_dtype computed) {
    return computed == FY_F32 && fyi_is_half(fyi_dtype_of(x)) ? fyi_dtype_of(x) : computed;
}

static int32_t format_of(const fy_tensor *x) {
    fy_dtype dtype = fyi_dtype_of(x);
    return dtype == FY_F16    ? ATTENTION_F16
           : dtype == FY_BF16 ? ATTENTION_BF16
           : dtype == FY_BOOL ? ATTENTION_BOOL
                              : ATTENTION_PLAIN;
}

/* An option that is absent becomes the queries, which no kernel then reads in its place. */
static bool store(const fy_tensor **operands, const fy_attention_options *o, fy_dtype computed) {
    fy_device *device = fyi_device_of(operands[FYI_QUERIES]);
    const fy_tensor *mask = o->mask.tensor;
    const fy_tensor *length = o->length.tensor;
    if (length && fyi_dtype_of(length) == FY_U64 &&
        !(length = fy_minimum(fyi_stored_as(length, device, FY_U64), fy_int(INT64_MAX))))
        return false;
    for (int i = FYI_QUERIES; i <= FYI_VALUES; i++)
        if (!(operands[i] = fyi_stored_rows(
                  operands[i], i == FYI_QUERIES ? computed : read_as(operands[i], computed))))
            return false;
    operands[FYI_MASK] =
        !mask ? operands[FYI_QUERIES]
              : fyi_stored_as(mask, device,
                              fyi_dtype_of(mask) == FY_BOOL ? FY_BOOL : read_as(mask, computed));
    operands[FYI_LENGTHS] = length ? fyi_stored_as(length, device, FY_I64) : operands[FYI_QUERIES];
    return operands[FYI_MASK] && operands[FYI_LENGTHS];
}

static uint64_t bits_of(double value, fy_dtype dtype) {
    union {
        float single;
        double wide;
        uint32_t single_bits;
        uint64_t wide_bits;
    } number;
    if (dtype == FY_F64) {
        number.wide = value;
        return number.wide_bits;
    }
    number.single = (float)value;
    return number.single_bits;
}

static attention_arguments describe(const fy_tensor *const *operands, const fyi_batch_axis *axis,
                                    const fy_attention_options *o) {
    attention_strides strides[FYI_ATTENTION_OPERANDS];
    for (int i = 0; i < FYI_ATTENTION_OPERANDS; i++)
        strides[i] = (attention_strides){axis->strides[i], stride_of(operands[i], HEADS),
                                         stride_of(operands[i], ROWS)};
    const fy_tensor *keys = operands[FYI_KEYS];
    const fy_tensor *out = operands[FYI_ATTENDED];
    int64_t width = length_of(keys, COLUMNS);
    double scale = o->scale != 0 ? o->scale : 1 / sqrt((double)fyi_max(1, width));
    return (attention_arguments){.queries = strides[FYI_QUERIES],
                                 .keys = strides[FYI_KEYS],
                                 .values = strides[FYI_VALUES],
                                 .mask = strides[FYI_MASK],
                                 .mask_column = stride_of(operands[FYI_MASK], COLUMNS),
                                 .length_stride = strides[FYI_LENGTHS].batch,
                                 .out_stride = strides[FYI_ATTENDED].batch,
                                 .key_heads = length_of(keys, HEADS),
                                 .sharers = length_of(out, HEADS) / length_of(keys, HEADS),
                                 .query_count = length_of(out, ROWS),
                                 .key_count = length_of(keys, ROWS),
                                 .width = width,
                                 .value_width = length_of(out, COLUMNS),
                                 .scale_bits = bits_of(scale, fyi_dtype_of(out)),
                                 .key_format = format_of(keys),
                                 .value_format = format_of(operands[FYI_VALUES]),
                                 .mask_format = o->mask.tensor ? format_of(operands[FYI_MASK])
                                                               : ATTENTION_ABSENT,
                                 .has_lengths = o->length.tensor != NULL,
                                 .causal = o->causal};
}

static fy_tensor *attended(const fy_tensor **operands, const fy_attention_options *o,
                           fy_dtype computed, const fy_dims *shape) {
    fy_device *device = fyi_device_of(operands[FYI_QUERIES]);
    fy_tensor *out =
        store(operands, o, computed) ? fyi_empty("attention", device, computed, shape) : NULL;
    if (!out)
        return NULL;
    operands[FYI_ATTENDED] = out;
    int rank = (int)shape->count;
    int leading = (int)fyi_max(0, rank - HEADS);
    const fyi_layout *layouts[FYI_ATTENTION_OPERANDS];
    int ranks[FYI_ATTENTION_OPERANDS];
    for (int i = 0; i < FYI_ATTENTION_OPERANDS; i++) {
        layouts[i] = fyi_layout_of(operands[i]);
        ranks[i] = i == FYI_LENGTHS && o->length.tensor ? leading : rank;
    }
    fyi_batch batch;
    fyi_batch_init(&batch, shape, leading, FYI_ATTENTION_OPERANDS, layouts, ranks);
    fyi_batch_axis axis = fyi_batch_take(&batch, -1);
    attention_arguments s = describe(operands, &axis, o);
    for (int64_t place = 0; place < fyi_batch_size(&batch); place++) {
        fyi_address addresses[FYI_ATTENTION_OPERANDS];
        /* Queries and keys without a width have no memory. */
        for (int i = 0; i < FYI_ATTENTION_OPERANDS; i++)
            addresses[i] = s.width == 0 && fy_size(operands[i]) == 0
                               ? fyi_address_of(out)
                               : fyi_batch_address(&batch, i, place, operands[i]);
        if (fyi_attention_run(device, computed, s, axis.length, addresses) != FY_OK)
            return NULL;
    }
    return out;
}

static fy_tensor *attention(const fy_tensor **operands, const fy_attention_options *options) {
    fy_attention_options o;
    fy_dtype dtype;
    fy_dims shape;
    if (fyi_layer_type("attention", 3, operands, &dtype) != FY_OK ||
        fyi_options_read("attention", options, &o, sizeof o) != FY_OK ||
        find_shape(operands, &shape) != FY_OK ||
        check_options(&o, operands[FYI_KEYS], &shape) != FY_OK ||
        fyi_shape_check("attention", &shape, dtype) != FY_OK)
        return NULL;
    if (fyi_shape_size(&shape) == 0 || length_of(operands[FYI_KEYS], ROWS) == 0)
        return fy_zeros(fyi_device_of(operands[FYI_KEYS]), dtype, shape);
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope,
                      fyi_in_type(attended(operands, &o, fyi_compute_type(dtype), &shape), dtype));
}

fy_tensor *fy_attention(const fy_tensor *queries, const fy_tensor *keys, const fy_tensor *values,
                        const fy_attention_options *options) {
    const fy_tensor *operands[FYI_ATTENTION_OPERANDS] = {queries, keys, values};
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = attention(operands, options));
    return result;
}
