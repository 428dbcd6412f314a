/* The public calls that read by indices or a mask. */
#include "ops/index/index.h"

/* On a driver, a job this small is interpreted and shares a launch. */
#define SMALL_JOB 4096
/* A pending result makes a write to its source copy all that it spans, so that must be no more than
 * this many times the result, or else small. */
#define MOST_SPAN 2
#define SMALL_SPAN 4096
/* The bytes that a CPU shuffles at once. */
#define WOVEN_BYTES 16

static int64_t row_length(const fyi_selection *s) {
    int64_t length = 1;
    for (int axis = s->index_rank; axis < s->layout.shape.count; axis++)
        length *= s->layout.shape.values[axis];
    return length;
}

/* The same few narrow neighbours from each of many rows, such as the channels of pixels. */
static bool picks_channels(const fyi_selection *s, int64_t size) {
    int64_t width = (int64_t)fy_dtype_size(fyi_dtype_of(s->x));
    return size > SMALL_JOB && width <= 2 && fyi_abs(s->stride) == 1 &&
           fyi_max(s->length, fy_size(s->indices)) <= WOVEN_BYTES / width;
}

/* Where the elements lie, from the lowest that the source reaches. */
static fy_tensor *positions_of(const fyi_selection *s, int64_t lowest, int64_t span) {
    fy_tensor *positions = s->indices;
    if (!s->is_resolved)
        positions = fyi_indices_resolved(positions, s->length, s->mode);
    fy_dtype dtype = span > INT32_MAX ? FY_I64 : fyi_dtype_of(s->indices);
    positions = fyi_in_type(positions, dtype);
    if (s->stride != 1 && s->length > 1)
        positions = fy_mul(positions, fy_int(s->stride));
    fy_dims shape = *fyi_shape_of(s->indices);
    for (int axis = s->index_rank; axis < s->layout.shape.count; axis++)
        shape.values[shape.count++] = 1;
    if (s->index_rank < s->layout.shape.count)
        positions = fy_reshape(positions, shape);
    fyi_layout others = s->layout;
    others.offset += fyi_layout_of(s->x)->offset - lowest;
    int64_t first;
    int64_t last;
    fyi_layout_span(&others, &first, &last);
    if (first != 0 || last != 0)
        return fy_add(positions, fyi_indices_as(fyi_device_of(s->x), dtype, &others));
    return fyi_dims_equal(&shape, &others.shape) ? positions
                                                 : fy_broadcast_to(positions, others.shape);
}

/* The result is a way of indexing the source, which fuses into what uses it. But a CPU copies whole
 * rows, and shuffles channels, faster than it finds each of their elements. */
static fy_tensor *taken(const fyi_selection *s) {
    const fyi_capabilities *can = &fyi_device_of(s->x)->capabilities;
    int64_t size = fyi_shape_size(&s->layout.shape);
    if (size <= (can->host_memory ? FYI_FEW_TAKEN : 0) || !s->is_safe)
        return fyi_gather(s);
    int64_t lowest;
    int64_t highest;
    fyi_layout_span(fyi_layout_of(s->x), &lowest, &highest);
    int64_t span = highest - lowest + 1;
    bool can_wait = span <= SMALL_SPAN || span / MOST_SPAN <= size;
    bool fuses = can_wait && (can->gpu_shaped || (row_length(s) == 1 && !picks_channels(s, size)));
    if (!fuses && (can->host_memory || size > SMALL_JOB))
        return fyi_gather(s);
    return fyi_look_up(s->x, positions_of(s, lowest, span), !can_wait);
}

fy_tensor *fy_take(const fy_tensor *x, const fy_tensor *indices, int axis, fy_index_mode mode) {
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_select_axis("take", x, indices, axis, mode, &selection);
    return fyi_finish(scope, status == FY_OK ? taken(&selection) : NULL);
}

fy_tensor *fy_take_along_axis(const fy_tensor *x, const fy_tensor *indices, int axis,
                              fy_index_mode mode) {
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status =
        fyi_select_along("take_along_axis", x, indices, axis, mode, false, &selection);
    return fyi_finish(scope, status == FY_OK ? taken(&selection) : NULL);
}

fy_tensor *fy_gather(const fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                     fy_index_mode mode) {
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_select_axes("gather", x, &axes, count, indices, mode, &selection);
    return fyi_finish(scope, status == FY_OK ? taken(&selection) : NULL);
}

fy_tensor *fy_take_masked(const fy_tensor *x, const fy_tensor *mask) {
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_select_masked("take_masked", x, mask, &selection);
    return fyi_finish(scope, status == FY_OK ? taken(&selection) : NULL);
}
