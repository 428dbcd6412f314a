/* Views of a storage in another type. Such a storage is never pending: a node has one type, while
 * leaves, overlaps and windows count in bytes, and a buffer's interval names its type. */
#include "tensor/handle.h"
#include "tensor/shadow.h"

#include <inttypes.h>

static const char operation[] = "reinterpret";

/* Turns a layout of elements of `from` bytes into one of `to` bytes. */
static fy_status resize_elements(fyi_layout *layout, int64_t from, int64_t to) {
    fy_dims *shape = &layout->shape;
    int64_t last = shape->count - 1;
    if (last < 0)
        return fyi_fail(FY_ERR_SHAPE, "%s: a tensor with no axes needs a type of the same size",
                        operation);
    bool is_empty = fyi_shape_size(shape) == 0;
    if (!is_empty && shape->values[last] > 1 && layout->strides[last] != 1)
        return fyi_fail(FY_ERR_SHAPE, "%s: a type of another size needs a contiguous last axis",
                        operation);
    int64_t row_bytes = shape->values[last] * from;
    if (row_bytes % to != 0)
        return fyi_fail(FY_ERR_SHAPE,
                        "%s: the %" PRId64 " bytes of the last axis are no multiple of %" PRId64,
                        operation, row_bytes, to);
    shape->values[last] = row_bytes / to;
    if (is_empty) {
        fyi_layout_init(layout, (const fy_dims[]){*shape});
        return FY_OK;
    }
    bool is_aligned = layout->offset * from % to == 0;
    layout->offset = layout->offset * from / to;
    layout->strides[last] = 1;
    for (int64_t axis = 0; axis < last; axis++) {
        int64_t step = shape->values[axis] > 1 ? layout->strides[axis] * from : to;
        is_aligned &= step % to == 0;
        layout->strides[axis] = step / to;
    }
    return is_aligned ? FY_OK
                      : fyi_fail(FY_ERR_SHAPE,
                                 "%s: the rows do not begin at multiples of %" PRId64
                                 " bytes; reinterpret a copy",
                                 operation, to);
}

/* Only someone else's memory can be too poorly aligned. */
static fy_status check_alignment(const fyi_record *x, fy_dtype dtype) {
    const fyi_buffer *buffer = x->storage->buffer;
    size_t needed = fy_dtype_size(fyi_real_type(dtype));
    if (buffer->aligned || needed <= fy_dtype_size(fyi_real_type(x->dtype)) ||
        (x->device->capabilities.host_memory && (uintptr_t)buffer->memory % needed == 0))
        return FY_OK;
    return fyi_fail(FY_ERR_ARGUMENT, "%s: the shared memory is not aligned for %s", operation,
                    fy_dtype_name(dtype));
}

/* With the lock. */
static fy_status prepare_storage(const fyi_record *x, fy_dtype dtype) {
    bool spoils_bools = x->dtype == FY_BOOL || dtype == FY_BOOL;
    if (x->storage->buffer)
        x->storage->buffer->was_shared |= spoils_bools;
    fyi_record room;
    if (!(x = fyi_record_to_use(x, false, &room)))
        return fyi_last_failure();
    FYI_TRY(fyi_storage_evaluate(x->device, x->storage));
    if (!x->storage->buffer)
        return FY_OK;
    x->storage->buffer->was_shared |= spoils_bools;
    return check_alignment(x, dtype);
}

static fy_tensor *view_in_type(const fy_tensor *x, fy_dtype dtype) {
    const fyi_record *base = fyi_record_of(x);
    fyi_layout layout;
    fyi_layout_copy(&layout, &base->layout);
    if (dtype == base->dtype)
        return fyi_view(x, &layout);
    int64_t from = (int64_t)fy_dtype_size(base->dtype);
    int64_t to = (int64_t)fy_dtype_size(dtype);
    if (from != to && resize_elements(&layout, from, to) != FY_OK)
        return NULL;
    fyi_graph_lock(base->device);
    fy_tensor *view =
        prepare_storage(base, dtype) == FY_OK ? fyi_handle_of_view(base, dtype, &layout) : NULL;
    /* Nobody has seen the handle yet. */
    if (view)
        fyi_slot_record(view)->is_part = false;
    fyi_graph_unlock(base->device);
    return view;
}

fy_tensor *fy_reinterpret(const fy_tensor *x, fy_dtype dtype) {
    if (!fyi_present(operation, x) ||
        fyi_check_new(operation, fy_device_of(x), &dtype, &(fy_dims){0}) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    x = fyi_placed(x);
    return fyi_finish(scope, x ? view_in_type(x, dtype) : NULL);
}
