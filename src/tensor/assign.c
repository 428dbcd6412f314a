#include "tensor/assign.h"

#include "device/queue.h"
#include "fusion/build.h"
#include "fusion/evaluate.h"
#include "fusion/overwrite.h"
#include "tensor/known.h"
#include "tensor/lifted.h"
#include "tensor/pin.h"
#include "tensor/shadow.h"
#include "tensor/write.h"

#include <string.h>

static size_t first_byte(const fyi_record *x) {
    return (size_t)x->layout.offset * fy_dtype_size(x->dtype);
}

/* A 0-d value that is pending has no memory to write, so it takes the source's expression. */
static bool takes_node(const fyi_record *to) {
    const fyi_node *node = to->storage->node;
    return node && node->layout.shape.count == 0 && to->layout.shape.count == 0 && !to->is_part &&
           !to->storage->writing;
}

bool fyi_store_at_once(const fyi_record *to, const fyi_element *element) {
    fyi_storage *storage = to->storage;
    fyi_buffer *buffer = storage->buffer;
    if (storage->standing != FYI_REAL)
        return false;
    if (!buffer) {
        if (!takes_node(to) || !fyi_node_is_number(storage->node) || storage->node->references > 1)
            return false;
        storage->node->element = *element;
        return true;
    }
    size_t size = fy_dtype_size(to->dtype);
    unsigned char *seen = fyi_visible(to->device, buffer, first_byte(to), size);
    if (!seen || storage->writing)
        return false;
    bool is_host = to->device->capabilities.host_memory;
    if (!is_host && memcmp(seen, element->bytes, size) == 0)
        return true;
    if (!fyi_can_change_in_place(to))
        return false;
    fyi_buffer_forget_interval(buffer);
    if (!is_host)
        return fyi_window_store(to->device, buffer, first_byte(to), element->bytes, size);
    fyi_copy_element(seen, element->bytes, size);
    return true;
}

/* Within a loop that writes single elements, a job for a short row would cost the loop its window,
 * and so a wait for the device. */
static fy_status write_row_in_window(const fyi_record *to, fyi_node *node, bool *done) {
    fy_device *device = to->device;
    fyi_buffer *buffer = to->storage->destination;
    const fy_dims *shape = &to->layout.shape;
    int64_t length = fyi_shape_size(shape);
    size_t bytes = (size_t)length * fy_dtype_size(to->dtype);
    unsigned char row[FYI_MAX_ROW_BYTES];
    if (length < 2 || bytes > sizeof row || length != shape->values[shape->count - 1] ||
        !fyi_layout_is_contiguous(&to->layout) || !fyi_can_calculate(device) ||
        !fyi_can_have_window(buffer) || !fyi_visible(device, buffer, first_byte(to), bytes))
        return FY_OK;
    FYI_TRY(fyi_work_out_row(device, node, length, row, done));
    *done = *done && fyi_visible(device, buffer, first_byte(to), bytes) &&
            fyi_window_store(device, buffer, first_byte(to), row, bytes);
    if (*done)
        fyi_window_charge(device);
    return FY_OK;
}

/* Carries out a write that has begun, and ends it. One known element of host memory needs no job.
 */
static fy_status write_node(const fyi_record *to, fyi_node *node) {
    fy_device *device = to->device;
    fyi_buffer *buffer = to->storage->destination;
    size_t size = fy_dtype_size(to->dtype);
    bool is_known = node->action == FYI_SCALAR && fyi_shape_size(&to->layout.shape) == 1 &&
                    fyi_can_know(device);
    fyi_element element = is_known ? node->element : (fyi_element){0};
    bool done = false;
    fy_status status =
        fyi_window_takes_writes(device) ? write_row_in_window(to, node, &done) : FY_OK;
    if (done || status != FY_OK)
        return fyi_change_close(device, to->storage, status);
    if (is_known && device->capabilities.host_memory)
        memcpy((char *)buffer->memory + first_byte(to), element.bytes, size);
    else
        status = fyi_evaluate_into(device, node, buffer, &to->layout);
    if (!is_known || status != FY_OK)
        return fyi_change_end(device, to->storage, status);
    fyi_window_update(device, buffer, first_byte(to), element.bytes, size);
    return fyi_change_close(device, to->storage, FY_OK);
}

/* The source's leaves are readers like any other, which is what makes overlap safe. */
static fy_status assign_node(const fyi_record *to, fyi_node *node, bool is_pinned) {
    fy_device *device = to->device;
    fyi_storage *storage = to->storage;
    if (takes_node(to) && !is_pinned && node->layout.shape.count == 0 &&
        fyi_can_calculate(device)) {
        fyi_storage_replace_node(to, node);
        return FY_OK;
    }
    if (is_pinned && storage->buffer && storage->buffer->pins > 0)
        FYI_TRY(fyi_evaluate(device, 1, &node));
    else
        FYI_TRY(fyi_store_if_repeated(device, node, &to->layout.shape));
    fyi_change c = {to->dtype, &to->layout, true, node};
    fy_status status = fyi_change_begin(device, storage, &c);
    if (status == FY_OK)
        status = write_node(to, node);
    if (c.spared)
        fyi_overwrite_end(device, node, status == FY_OK ? storage->buffer : NULL, c.view);
    return status;
}

/* Waits until the host can see the source and the destination of a write of one element. */
static fy_status look(const fyi_record *to, const fyi_record *from, fyi_element *element,
                      bool *is_known) {
    if (!*is_known) {
        FYI_TRY(fyi_work_out(from, element, is_known));
        *is_known = *is_known && fyi_known_cast(to->device, from->dtype, to->dtype, element);
    }
    fyi_buffer *buffer = to->storage->buffer;
    bool is_missing = *is_known && fyi_can_have_window(buffer) &&
                      !fyi_visible(to->device, buffer, first_byte(to), fy_dtype_size(to->dtype));
    return is_missing
               ? fyi_window_fetch(to->device, buffer, first_byte(to), fy_dtype_size(to->dtype))
               : FY_OK;
}

static fy_status assign_lifted(const fyi_record *to, const fy_tensor *source) {
    fyi_record lifted = {to->storage, to->device, to->dtype, .is_part = to->is_part};
    fyi_layout_copy(&lifted.layout, &to->layout);
    fyi_lift_layout(&lifted.layout);
    fyi_node *node = fyi_lifted_node_of("assign", to->device, source, to->dtype);
    fy_status status = node ? assign_node(&lifted, node, false) : fyi_last_failure();
    fyi_node_release(to->device, node);
    fyi_shed_wasted_buffers(to->device);
    return status;
}

static fy_status assign(const fyi_record *to, const fy_tensor *source) {
    fy_device *device = to->device;
    if (fyi_calls_for_lifting(source, &to->layout.shape))
        return assign_lifted(to, source);
    fyi_element element;
    bool is_single = fyi_shape_size(&to->layout.shape) == 1 && fyi_can_know(device);
    bool is_known = is_single && fyi_known_as(source, to->dtype, &element);
    if (is_known && fyi_store_at_once(to, &element))
        return FY_OK;
    const fyi_record *from = fyi_record_of(source);
    bool earns = is_single && !device->capabilities.host_memory && to->storage->buffer &&
                 fyi_can_calculate(device) &&
                 (is_known || (from->storage && fyi_could_work_out(from)));
    if (earns && fyi_window_spend(device)) {
        FYI_TRY(look(to, from, &element, &is_known));
        if (is_known && fyi_store_at_once(to, &element))
            return FY_OK;
    }
    fyi_node *node = is_known ? fyi_node_scalar(device, to->dtype, element, &to->layout.shape)
                              : fyi_node_of("assign", device, source, to->dtype);
    if (!node)
        return fyi_last_failure();
    fy_status status = assign_node(to, node, !is_known && fyi_is_pinned(source));
    fyi_node_release(device, node);
    if (earns)
        fyi_window_earn(device, 1);
    fyi_shed_wasted_buffers(device);
    return status;
}

fy_status fyi_assign(const fyi_record *to, const fy_tensor *source) {
    if (!fyi_present("assign", source))
        return fyi_last_failure();
    const fyi_record *from = fyi_record_of(source);
    fy_device *device = to->device;
    FYI_TRY(fyi_check_writable("assign", to));
    if (from->device && from->device != device)
        return fyi_refuse_devices("assign", device, from->device);
    if (from->dtype != to->dtype)
        FYI_TRY(fyi_check_cast("assign", from->dtype, to->dtype));
    const fy_dims *shape = &to->layout.shape;
    /* As in NumPy, the source may have more axes than the destination if they have length 1. */
    if (from->layout.shape.count > shape->count && from->layout.shape.values[0] == 1) {
        fy_tensor *inner = fy_select(source, 0, 0);
        fy_status status = inner ? fyi_assign(to, inner) : fyi_last_failure();
        fy_free(inner);
        return status;
    }
    if (from->layout.shape.count > 0 && !fyi_shape_broadcasts_to(&from->layout.shape, shape))
        return fyi_fail(FY_ERR_SHAPE, "assign: shape %s does not broadcast to %s",
                        FYI_DIMS_TEXT(&from->layout.shape), FYI_DIMS_TEXT(shape));
    if (fyi_shape_size(shape) == 0 || (from->storage == to->storage && from->dtype == to->dtype &&
                                       fyi_layout_equal(&from->layout, &to->layout)))
        return FY_OK;
    if (device->backend->fence)
        FYI_TRY(fyi_queue_make_room(device, "assign"));
    fyi_graph_lock(device);
    fyi_record room;
    to = fyi_record_to_use(to, true, &room);
    fy_status status = to ? assign(to, source) : fyi_last_failure();
    fyi_graph_unlock(device);
    return status;
}

fy_status fy_assign(fy_tensor *destination, const fy_tensor *source) {
    return fyi_present("assign", destination) ? fyi_assign(fyi_record_of(destination), source)
                                              : fyi_last_failure();
}
