#include "tensor/pin.h"

#include "tensor/write.h"

fy_tensor *fyi_pin(const char *operation, const fy_tensor *x) {
    if (!fyi_present(operation, x))
        return NULL;
    fy_tensor *view = fyi_view(x, &x->layout);
    fy_tensor *pinned = fy_retain(view);
    fy_free(view);
    if (!pinned)
        return NULL;
    fy_device *device = pinned->device;
    fyi_graph_lock(device);
    fy_status status = fyi_storage_isolate(device, pinned->storage, pinned->dtype);
    if (status == FY_OK && pinned->storage->buffer) {
        pinned->storage->buffer->pins++;
        pinned->storage->buffer->was_shared = true;
    }
    fyi_graph_unlock(device);
    if (status == FY_OK)
        return pinned;
    fy_free(pinned);
    return NULL;
}

void fyi_unpin(fy_tensor *pinned) {
    fyi_graph_lock(pinned->device);
    if (pinned->storage->buffer)
        pinned->storage->buffer->pins--;
    fyi_graph_unlock(pinned->device);
    fy_free(pinned);
}

bool fyi_is_read_only(const fy_tensor *x) {
    return !x->storage || x->storage->read_only || fyi_layout_repeats(&x->layout);
}

fy_tensor *fyi_wrap(const char *operation, fy_device *device, fy_dtype dtype,
                    const fyi_layout *layout, const fyi_foreign_memory *foreign) {
    if (fyi_check_new(operation, device, &dtype, &layout->shape) != FY_OK)
        return NULL;
    fyi_buffer *buffer = fyi_buffer_wrap(foreign->memory, foreign->bytes, foreign->aligned);
    if (!buffer)
        return NULL;
    buffer->pins = !foreign->immutable;
    fyi_graph_lock(device);
    fy_tensor *x = fyi_handle_new(device, fyi_storage_new(device, buffer, NULL), dtype, layout);
    if (x) {
        x->storage->read_only = foreign->read_only || foreign->immutable;
        buffer->release = foreign->release;
        buffer->release_context = foreign->release_context;
    }
    fyi_buffer_release(device, buffer);
    fyi_graph_unlock(device);
    return x;
}
