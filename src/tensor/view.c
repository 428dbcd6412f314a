#include "tensor/view.h"

#include "base/axes.h"

#include <inttypes.h>

static int rank_of(const fy_tensor *x) {
    return (int)fyi_shape_of(x)->count;
}

/* Replaces a -1 in a caller's shape, and checks that the size is unchanged. */
static fy_status complete_shape(const fy_tensor *x, fy_dims *shape) {
    FYI_TRY(fyi_dims_check("reshape", "shape", shape));
    fy_dims known = *shape;
    int open = -1;
    for (int axis = 0; axis < shape->count; axis++) {
        if (shape->values[axis] < -1 || (shape->values[axis] == -1 && open >= 0))
            return fyi_fail(FY_ERR_SHAPE,
                            "reshape: shape %s may have one -1 and no other negative length",
                            FYI_DIMS_TEXT(shape));
        if (shape->values[axis] == -1) {
            open = axis;
            known.values[axis] = 1;
        }
    }
    FYI_TRY(fyi_shape_check("reshape", &known, fyi_dtype_of(x)));
    int64_t size = fy_size(x);
    int64_t given = fyi_shape_size(&known);
    if (open >= 0 ? given == 0 || size % given != 0 : given != size)
        return fyi_fail(FY_ERR_SHAPE,
                        "reshape: shape %s, of %" PRId64 " elements, cannot become %s",
                        FYI_DIMS_TEXT(fyi_shape_of(x)), size, FYI_DIMS_TEXT(shape));
    if (open >= 0)
        shape->values[open] = size / given;
    return FY_OK;
}

bool fyi_layout_reshape(const fyi_layout *from, const fy_dims *shape, fyi_layout *to) {
    fyi_layout_init(to, shape);
    to->offset = from->offset;
    if (fyi_layout_is_contiguous(from))
        return true;
    fyi_layout old = *from;
    fyi_axes axes = {(int)old.shape.count, old.shape.values, 1, (int64_t *[]){old.strides}};
    int undealt = fyi_axes_merge(&axes, 0, axes.rank);
    /* From the last axis on, each merged one is dealt out to whole new ones. */
    int64_t left = 1;
    int64_t stride = 1;
    for (int64_t axis = shape->count - 1; axis >= 0; axis--) {
        int64_t length = shape->values[axis];
        if (left == 1 && length > 1) {
            left = old.shape.values[--undealt];
            stride = old.strides[undealt];
        }
        if (left % length != 0)
            return false;
        to->strides[axis] = stride;
        stride *= length;
        left /= length;
    }
    return true;
}

fy_tensor *fy_reshape(const fy_tensor *x, fy_dims shape) {
    if (!fyi_present("reshape", x) || complete_shape(x, &shape) != FY_OK)
        return NULL;
    fyi_layout layout;
    if (fyi_layout_reshape(fyi_layout_of(x), &shape, &layout))
        return fyi_view(x, &layout);
    fy_tensor *copy = fy_copy(x);
    fyi_layout_init(&layout, &shape);
    fy_tensor *view = copy ? fyi_view(copy, &layout) : NULL;
    fy_free(copy);
    return view;
}

static int64_t clip_bound(int64_t bound, int64_t length, int64_t step, bool is_start) {
    int64_t before = step > 0 ? 0 : -1;
    int64_t after = step > 0 ? length : length - 1;
    if (bound == FY_OPEN)
        return is_start == (step > 0) ? before : after;
    return fyi_max(before, fyi_min(bound < 0 ? bound + length : bound, after));
}

fy_status fyi_layout_slice(const char *operation, fyi_layout *layout, int axis, int64_t start,
                           int64_t stop, int64_t step) {
    if (step == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the step along axis %d is 0", operation, axis);
    int64_t length = layout->shape.values[axis];
    step = fyi_max(step, -INT64_MAX);
    start = clip_bound(start, length, step, true);
    stop = clip_bound(stop, length, step, false);
    int64_t distance = step > 0 ? stop - start : start - stop;
    int64_t count = distance <= 0 ? 0 : step == 1 ? distance : (distance - 1) / fyi_abs(step) + 1;
    layout->offset += count > 0 ? start * layout->strides[axis] : 0;
    layout->strides[axis] *= count > 1 ? step : 1;
    layout->shape.values[axis] = count;
    return FY_OK;
}

static void remove_axis(fyi_layout *layout, int64_t axis) {
    layout->shape.count--;
    for (; axis < layout->shape.count; axis++) {
        layout->shape.values[axis] = layout->shape.values[axis + 1];
        layout->strides[axis] = layout->strides[axis + 1];
    }
}

fy_status fyi_layout_select(const char *operation, fyi_layout *layout, int axis, int64_t index) {
    int64_t length = layout->shape.values[axis];
    if (index < -length || index >= length)
        return fyi_fail(FY_ERR_INDEX,
                        "%s: index %" PRId64 " is out of range for an axis of length %" PRId64,
                        operation, index, length);
    layout->offset += (index < 0 ? index + length : index) * layout->strides[axis];
    remove_axis(layout, axis);
    return FY_OK;
}

fy_status fyi_layout_insert_axis(const char *operation, fyi_layout *layout, int axis) {
    if (layout->shape.count == FY_MAX_RANK)
        return fyi_fail(FY_ERR_SHAPE, "%s: the result would have more than %d axes", operation,
                        FY_MAX_RANK);
    for (int64_t at = layout->shape.count++; at > axis; at--) {
        layout->shape.values[at] = layout->shape.values[at - 1];
        layout->strides[at] = layout->strides[at - 1];
    }
    layout->shape.values[axis] = 1;
    layout->strides[axis] = 1;
    return FY_OK;
}

fy_tensor *fy_slice(const fy_tensor *x, int axis, int64_t start, int64_t stop, int64_t step) {
    if (!fyi_present("slice", x))
        return NULL;
    fyi_layout layout;
    fyi_layout_copy(&layout, fyi_layout_of(x));
    if (fyi_axis_resolve("slice", axis, layout.shape.count, &axis) != FY_OK)
        return NULL;
    return fyi_layout_slice("slice", &layout, axis, start, stop, step) == FY_OK
               ? fyi_view(x, &layout)
               : NULL;
}

fy_tensor *fy_select(const fy_tensor *x, int axis, int64_t index) {
    if (!fyi_present("select", x))
        return NULL;
    fyi_layout layout;
    fyi_layout_copy(&layout, fyi_layout_of(x));
    if (fyi_axis_resolve("select", axis, layout.shape.count, &axis) != FY_OK)
        return NULL;
    return fyi_layout_select("select", &layout, axis, index) == FY_OK ? fyi_view(x, &layout) : NULL;
}

static fy_tensor *permuted(const fy_tensor *x, const int64_t *axes) {
    fyi_layout layout;
    fyi_layout_copy(&layout, fyi_layout_of(x));
    for (int64_t i = 0; i < layout.shape.count; i++) {
        layout.shape.values[i] = fyi_shape_of(x)->values[axes[i]];
        layout.strides[i] = fyi_layout_of(x)->strides[axes[i]];
    }
    return fyi_view(x, &layout);
}

fy_tensor *fy_permute_dims(const fy_tensor *x, fy_dims axes) {
    uint32_t mask;
    if (!fyi_present("permute_dims", x) ||
        fyi_axes_resolve("permute_dims", &axes, rank_of(x), &mask) != FY_OK)
        return NULL;
    if (axes.count != rank_of(x))
        return fyi_fail_null(FY_ERR_SHAPE,
                             "permute_dims: axes %s do not name every axis of shape %s",
                             FYI_DIMS_TEXT(&axes), FYI_DIMS_TEXT(fyi_shape_of(x)));
    return permuted(x, axes.values);
}

fy_tensor *fy_moveaxis(const fy_tensor *x, fy_dims source, fy_dims destination) {
    uint32_t moved;
    uint32_t taken;
    if (!fyi_present("moveaxis", x) ||
        fyi_axes_resolve("moveaxis", &source, rank_of(x), &moved) != FY_OK ||
        fyi_axes_resolve("moveaxis", &destination, rank_of(x), &taken) != FY_OK)
        return NULL;
    if (source.count != destination.count)
        return fyi_fail_null(FY_ERR_ARGUMENT, "moveaxis: axes %s and %s differ in number",
                             FYI_DIMS_TEXT(&source), FYI_DIMS_TEXT(&destination));
    int64_t axes[FY_MAX_RANK] = {0};
    for (int64_t i = 0; i < source.count; i++)
        axes[destination.values[i]] = source.values[i];
    for (int at = 0, next = 0; at < rank_of(x); at++) {
        if (taken & 1u << at)
            continue;
        while (moved & 1u << next)
            next++;
        axes[at] = next++;
    }
    return permuted(x, axes);
}

fy_tensor *fy_transpose(const fy_tensor *x) {
    if (!fyi_present("transpose", x))
        return NULL;
    if (rank_of(x) < 2)
        return fyi_fail_null(FY_ERR_SHAPE, "transpose: shape %s has fewer than two axes",
                             FYI_DIMS_TEXT(fyi_shape_of(x)));
    return fy_moveaxis(x, FY_DIMS(-1), FY_DIMS(-2));
}

fy_tensor *fy_flip(const fy_tensor *x, fy_dims axes) {
    uint32_t mask;
    if (!fyi_present("flip", x) || fyi_axes_resolve("flip", &axes, rank_of(x), &mask) != FY_OK)
        return NULL;
    fyi_layout layout;
    fyi_layout_copy(&layout, fyi_layout_of(x));
    for (int64_t i = 0; i < axes.count; i++)
        fyi_layout_slice("flip", &layout, (int)axes.values[i], FY_OPEN, FY_OPEN, -1);
    return fyi_view(x, &layout);
}

fy_tensor *fy_broadcast_to(const fy_tensor *x, fy_dims shape) {
    if (!fyi_present("broadcast_to", x) ||
        fyi_shape_check("broadcast_to", &shape, fyi_dtype_of(x)) != FY_OK)
        return NULL;
    if (!fyi_shape_broadcasts_to(fyi_shape_of(x), &shape))
        return fyi_fail_null(FY_ERR_SHAPE, "broadcast_to: shape %s does not broadcast to %s",
                             FYI_DIMS_TEXT(fyi_shape_of(x)), FYI_DIMS_TEXT(&shape));
    fyi_layout layout = {.shape = shape, .offset = fyi_layout_of(x)->offset};
    fyi_layout_broadcast_strides(fyi_layout_of(x), shape.count, layout.strides);
    return fyi_view(x, &layout);
}

static fy_tensor *complex_part(const fy_tensor *x, int part) {
    fyi_layout layout;
    fyi_layout_copy(&layout, fyi_layout_of(x));
    layout.offset = 2 * layout.offset + part;
    for (int64_t axis = 0; axis < layout.shape.count; axis++)
        layout.strides[axis] *= layout.shape.values[axis] > 1 ? 2 : 1;
    return fyi_view_of_parts(x, &layout);
}

fy_tensor *fy_real(const fy_tensor *x) {
    if (!fyi_present("real", x))
        return NULL;
    return fyi_holds_complex(x) ? complex_part(x, 0) : fyi_view(x, fyi_layout_of(x));
}

fy_tensor *fy_imag(const fy_tensor *x) {
    if (!fyi_present("imag", x))
        return NULL;
    if (fyi_holds_complex(x))
        return complex_part(x, 1);
    /* Taken from a broadcast, so that a write to it is an error and not lost. */
    fy_scope scope = fy_scope_begin();
    fy_tensor *zero =
        fyi_convert("imag", fy_bool(false), fy_device_of(x), fyi_dtype_of(x), &(fy_dims){0});
    fy_tensor *zeros = fy_broadcast_to(zero, FY_DIMS(2));
    return fyi_finish(scope, zeros ? fyi_view(zeros, &(fyi_layout){*fyi_shape_of(x)}) : NULL);
}

fy_status fy_broadcast_shapes(fy_dims a, fy_dims b, fy_dims *result) {
    FYI_TRY(fyi_shape_check("broadcast_shapes", &a, FY_BOOL));
    FYI_TRY(fyi_shape_check("broadcast_shapes", &b, FY_BOOL));
    if (!result)
        return fyi_fail(FY_ERR_ARGUMENT, "broadcast_shapes: the result pointer is NULL");
    return fyi_shape_broadcast("broadcast_shapes", &a, &b, result);
}

fy_tensor *fy_squeeze(const fy_tensor *x, fy_dims axes) {
    bool wherever = axes.count == FYI_DIMS_ALL;
    uint32_t mask;
    if (!fyi_present("squeeze", x) ||
        fyi_axes_resolve("squeeze", &axes, rank_of(x), &mask) != FY_OK)
        return NULL;
    fyi_layout layout;
    fyi_layout_copy(&layout, fyi_layout_of(x));
    for (int axis = rank_of(x) - 1; axis >= 0; axis--) {
        if (mask & 1u << axis && layout.shape.values[axis] == 1)
            remove_axis(&layout, axis);
        else if (mask & 1u << axis && !wherever)
            return fyi_fail_null(FY_ERR_SHAPE, "squeeze: axis %d of shape %s is not of length 1",
                                 axis, FYI_DIMS_TEXT(fyi_shape_of(x)));
    }
    return fyi_view(x, &layout);
}

fy_tensor *fy_expand_dims(const fy_tensor *x, fy_dims axes) {
    if (!fyi_present("expand_dims", x) || fyi_dims_check("expand_dims", "new axes", &axes) != FY_OK)
        return NULL;
    int64_t rank = rank_of(x) + axes.count;
    uint32_t mask;
    if (fyi_axes_resolve("expand_dims", &axes, rank, &mask) != FY_OK)
        return NULL;
    fyi_layout layout;
    fyi_layout_copy(&layout, fyi_layout_of(x));
    for (int axis = 0; axis < rank; axis++)
        if (mask & 1u << axis && fyi_layout_insert_axis("expand_dims", &layout, axis) != FY_OK)
            return NULL;
    return fyi_view(x, &layout);
}
