/* Shapes, axes and strides. */
#ifndef FYI_DIMS_H
#define FYI_DIMS_H

#include "base/base.h"

#include <ferry/dtype.h>

#include <string.h>

/* Counts that no list has. */
#define FYI_DIMS_ALL (-1)
#define FYI_DIMS_FAILED (-2)  /* from a failed call, whose error stays */
#define FYI_DIMS_MISSING (-3) /* from a NULL pointer */

typedef struct fyi_dims_text {
    char text[FY_MAX_RANK * 22 + 4];
} fyi_dims_text;

fyi_dims_text fyi_dims_format(const fy_dims *dims);

/* "(3, 2)", valid until the end of the enclosing block. */
#define FYI_DIMS_TEXT(dims) ((const char *)(fyi_dims_text[]){fyi_dims_format(dims)})

/* Checks that a caller's list has 0 to FY_MAX_RANK values. `what` names it: "shape", "strides". */
fy_status fyi_dims_check(const char *operation, const char *what, const fy_dims *dims);

/* Checks a caller's shape: no negative length, and a size in bytes that fits 63 bits. */
fy_status fyi_shape_check(const char *operation, const fy_dims *shape, fy_dtype dtype);

/* The number of elements of a checked shape. */
static inline int64_t fyi_shape_size(const fy_dims *shape) {
    int64_t size = 1;
    for (int64_t i = 0; i < shape->count; i++)
        size *= shape->values[i];
    return size;
}

static inline bool fyi_dims_equal(const fy_dims *a, const fy_dims *b) {
    if (a->count != b->count)
        return false;
    for (int64_t i = 0; i < a->count; i++)
        if (a->values[i] != b->values[i])
            return false;
    return true;
}

/* `result` may be `a` or `b`. */
fy_status fyi_shape_broadcast(const char *operation, const fy_dims *a, const fy_dims *b,
                              fy_dims *result);
bool fyi_shape_broadcasts_to(const fy_dims *from, const fy_dims *to);

/* Brings an axis into 0 to rank - 1. */
fy_status fyi_axis_resolve(const char *operation, int64_t axis, int64_t rank, int *resolved);

/* Resolves each axis in place, refusing repeats; FY_ALL_AXES becomes the full list. `mask` gets one
 * bit for each. */
fy_status fyi_axes_resolve(const char *operation, fy_dims *axes, int64_t rank, uint32_t *mask);

/* Where the elements of a tensor lie in a buffer, counted in elements. */
typedef struct fyi_layout {
    fy_dims shape;
    int64_t strides[FY_MAX_RANK];
    int64_t offset;
} fyi_layout;

/* Most tensors have few axes, and copying all 16 would be much of a small operation's cost. The
 * values past the count are left as they were. */
#define FYI_FEW_AXES 3

static inline void fyi_dims_copy(fy_dims *to, const fy_dims *from) {
    if (from->count > FYI_FEW_AXES)
        *to = *from;
    else if (to != from)
        memcpy(to, from, offsetof(fy_dims, values) + FYI_FEW_AXES * sizeof(int64_t));
}

static inline void fyi_layout_copy(fyi_layout *to, const fyi_layout *from) {
    if (from->shape.count > FYI_FEW_AXES) {
        *to = *from;
        return;
    }
    fyi_dims_copy(&to->shape, &from->shape);
    memcpy(to->strides, from->strides, FYI_FEW_AXES * sizeof(int64_t));
    to->offset = from->offset;
}

/* Row-major from offset 0. */
static inline void fyi_layout_init(fyi_layout *layout, const fy_dims *shape) {
    fyi_dims_copy(&layout->shape, shape);
    layout->offset = 0;
    int64_t stride = 1;
    for (int64_t i = layout->shape.count - 1; i >= 0; i--) {
        layout->strides[i] = stride;
        stride *= fyi_max(layout->shape.values[i], 1);
    }
}

static inline bool fyi_layout_is_contiguous(const fyi_layout *layout) {
    int64_t stride = 1;
    bool contiguous = true;
    for (int64_t i = layout->shape.count - 1; i >= 0; i--) {
        if (layout->shape.values[i] != 1 && layout->strides[i] != stride)
            contiguous = false;
        stride *= layout->shape.values[i];
    }
    return contiguous || stride == 0;
}

static inline bool fyi_layout_equal(const fyi_layout *a, const fyi_layout *b) {
    if (a->offset != b->offset || !fyi_dims_equal(&a->shape, &b->shape))
        return false;
    for (int64_t i = 0; i < a->shape.count; i++)
        if (a->shape.values[i] != 1 && a->strides[i] != b->strides[i])
            return false;
    return true;
}

/* Whether an axis longer than 1 has stride 0. */
static inline bool fyi_layout_repeats(const fyi_layout *layout) {
    for (int64_t i = 0; i < layout->shape.count; i++)
        if (layout->strides[i] == 0 && layout->shape.values[i] > 1)
            return true;
    return false;
}

/* The lowest and the highest element that a layout with elements reaches. */
void fyi_layout_span(const fyi_layout *layout, int64_t *lowest, int64_t *highest);

/* The strides that read the layout as a shape of `rank` axes that it broadcasts to. */
static inline void fyi_layout_broadcast_strides(const fyi_layout *layout, int64_t rank,
                                                int64_t *strides) {
    int64_t added = rank - layout->shape.count;
    for (int64_t i = 0; i < rank; i++)
        strides[i] =
            i < added || layout->shape.values[i - added] == 1 ? 0 : layout->strides[i - added];
}

#endif
