/* Tile and repeat. */
#include "ops/index/index.h"

#include "index/arguments.h"

#include <inttypes.h>

/* A CPU gathers faster than it copies a view whose last two axes hold this little. */
#define SMALL_SHEET 32

static fy_status lengthen(const char *operation, fy_dims *shape, int axis, int64_t count) {
    if (count < 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the count %" PRId64 " is negative", operation, count);
    if (count > 0 && shape->values[axis] > INT64_MAX / count)
        return fyi_fail(FY_ERR_OVERFLOW,
                        "%s: %" PRId64 " times a length of %" PRId64 " is too large to address",
                        operation, count, shape->values[axis]);
    shape->values[axis] *= count;
    return FY_OK;
}

/* Returns false if the layout has no room for the axis. */
static bool append_axis(fyi_layout *layout, int64_t length, int64_t stride) {
    if (length == 1)
        return true;
    if (layout->shape.count == FY_MAX_RANK)
        return false;
    layout->strides[layout->shape.count] = stride;
    layout->shape.values[layout->shape.count++] = length;
    return true;
}

static bool copies_slowly(const fy_device *device, const fy_dims *view) {
    const int64_t *end = view->values + view->count;
    return !device->capabilities.gpu_shaped && view->count > 2 && end[-1] * end[-2] <= SMALL_SHEET;
}

/* Brings `x` to a shape whose lengths are multiples of its own, by repeating whole axes or each
 * position. That is a copy of a view with more axes, or else a gather along each axis. */
static fy_tensor *spread(const char *operation, fy_tensor *x, const fy_dims *shape, bool whole) {
    if (!x || fyi_shape_check(operation, shape, fyi_dtype_of(x)) != FY_OK)
        return NULL;
    if (fyi_shape_size(shape) == 0)
        return fyi_empty(operation, fyi_device_of(x), fyi_dtype_of(x), shape);
    fyi_layout view = {.offset = fyi_layout_of(x)->offset};
    bool fits = true;
    for (int axis = 0; axis < shape->count; axis++) {
        int64_t count = shape->values[axis] / fy_dim(x, axis);
        fits = fits && append_axis(&view, whole ? count : 1, 0) &&
               append_axis(&view, fy_dim(x, axis), fyi_layout_of(x)->strides[axis]) &&
               append_axis(&view, whole ? 1 : count, 0);
    }
    if (fits && !copies_slowly(fyi_device_of(x), &view.shape))
        return fy_reshape(fy_copy(fyi_view(x, &view)), *shape);
    fy_tensor *result = x;
    for (int axis = fy_ndim(x) - 1; axis >= 0; axis--) {
        int64_t length = fy_dim(x, axis);
        int64_t count = shape->values[axis] / length;
        fyi_layout positions = whole ? (fyi_layout){{2, {count, length}}, {0, 1}}
                                     : (fyi_layout){{2, {length, count}}, {1, 0}};
        if (count > 1)
            result =
                fy_take(result, fy_reshape(fyi_indices(fyi_device_of(x), &positions), FY_DIMS(-1)),
                        axis, FY_INDEX_CLIP);
    }
    return result == x ? fy_copy(x) : result;
}

fy_tensor *fy_tile(const fy_tensor *x, fy_dims repetitions) {
    if (!fyi_present("tile", x) || fyi_dims_check("tile", "repetitions", &repetitions) != FY_OK)
        return NULL;
    fy_dims padded = {fyi_max(fy_ndim(x), repetitions.count)};
    for (int axis = 0; axis < padded.count; axis++) {
        int own = axis - (int)padded.count + fy_ndim(x);
        padded.values[axis] = own >= 0 ? fy_dim(x, own) : 1;
    }
    fy_dims shape = padded;
    for (int i = 0; i < repetitions.count; i++)
        if (lengthen("tile", &shape, (int)(shape.count - repetitions.count) + i,
                     repetitions.values[i]) != FY_OK)
            return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, spread("tile", fy_reshape(x, padded), &shape, true));
}

/* Checks that each of the counts could serve for the whole axis, so that their sum cannot wrap. */
static fy_status check_counts(const fy_tensor *counts, fy_dims *shape, int axis) {
    fy_dtype wide = fyi_dtype_of(counts) == FY_U64 ? FY_U64 : FY_I64;
    /* A negative count is greater than any other when read as unsigned. */
    fy_tensor *bits = fy_astype(fy_astype(counts, wide), FY_U64);
    uint64_t greatest;
    FYI_TRY(fy_read(fy_max(bits, FY_ALL_AXES, false), &greatest, sizeof greatest));
    if (wide == FY_U64 && greatest > INT64_MAX)
        return fyi_fail(FY_ERR_OVERFLOW, "repeat: the count %" PRIu64 " is too large to address",
                        greatest);
    return lengthen("repeat", shape, axis, (int64_t)greatest);
}

static fy_tensor *repeat_each(const fy_tensor *x, const fy_tensor *counts, int axis) {
    expand_arguments arguments = {.length = fy_size(counts)};
    fy_tensor *ends = fy_cumulative_sum(fy_astype(counts, FY_I64), 0, false);
    if (fy_item_int(fy_select(ends, 0, -1), &arguments.count) != FY_OK)
        return NULL;
    ends = fyi_contiguous(fy_to(ends, fyi_device_of(x)), FY_I64);
    fy_tensor *positions =
        ends ? fyi_empty("repeat", fyi_device_of(x), FY_I64, &(fy_dims){1, {arguments.count}})
             : NULL;
    if (!positions)
        return NULL;
    fyi_kernel_call call = {.file = "shape/expand.cl",
                            .entry = "expand",
                            .dtype = FY_I64,
                            FYI_ARGUMENTS(expand_arguments, &arguments),
                            .addresses = {fyi_address_of(ends), fyi_address_of(positions)}};
    if (arguments.count > 0 &&
        fyi_run_in_turns(fyi_device_of(x), &call, arguments.count, &arguments.turns) != FY_OK)
        return NULL;
    return fy_take(x, positions, axis, FY_INDEX_CLIP);
}

static fy_tensor *repeat(const fy_tensor *x, const fy_tensor *given, int axis) {
    fy_tensor *counts = fyi_index_operand("repeat", x, given);
    if (!counts || fyi_axis_resolve("repeat", axis, fy_ndim(x), &axis) != FY_OK)
        return NULL;
    if (!fyi_is_integer(fyi_dtype_of(counts)))
        return fyi_fail_null(FY_ERR_TYPE, "repeat: counts must be integers, not %s",
                             fy_dtype_name(fyi_dtype_of(counts)));
    fy_dims shape = *fyi_shape_of(x);
    if (fy_ndim(counts) > 1 || (fy_size(counts) != 1 && fy_size(counts) != shape.values[axis]))
        return fyi_fail_null(FY_ERR_SHAPE,
                             "repeat: counts of shape %s do not suit axis %d of shape %s",
                             FYI_DIMS_TEXT(fyi_shape_of(counts)), axis, FYI_DIMS_TEXT(&shape));
    /* A plain number needs no wait. */
    if (fyi_is_weak(given) && fyi_number_of(given).kind == FYI_KIND_SIGNED) {
        if (lengthen("repeat", &shape, axis, (int64_t)fyi_number_of(given).integer) != FY_OK)
            return NULL;
    } else if (!(counts = fyi_stored(counts)) ||
               (fy_size(counts) > 0 && check_counts(counts, &shape, axis) != FY_OK)) {
        return NULL;
    }
    return fy_size(counts) > 1 ? repeat_each(x, counts, axis)
                               : spread("repeat", fyi_view(x, fyi_layout_of(x)), &shape, false);
}

fy_tensor *fy_repeat(const fy_tensor *x, const fy_tensor *counts, int axis) {
    if (!fyi_present("repeat", x))
        return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, repeat(x, counts, axis));
}
