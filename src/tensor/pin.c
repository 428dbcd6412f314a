#include "tensor/pin.h"

#include "device/flight.h"
#include "device/queue.h"
#include "tensor/shadow.h"
#include "tensor/write.h"

/* The memory that outside code may queue work on, and so counts as in use; or NULL. */
static fyi_resource *queued_memory(const fy_tensor *pinned) {
    bool has_queue = fyi_device_of(pinned)->backend->host_access != NULL;
    return has_queue ? (fyi_resource *)fyi_storage_of(pinned)->buffer : NULL;
}

static void end_pin(fy_tensor *pinned) {
    fyi_graph_lock(fyi_device_of(pinned));
    if (fyi_storage_of(pinned)->buffer)
        fyi_storage_of(pinned)->buffer->pins--;
    fyi_graph_unlock(fyi_device_of(pinned));
    fy_free(pinned);
}

fy_tensor *fyi_pin(const char *operation, const fy_tensor *x) {
    if (!fyi_present(operation, x))
        return NULL;
    fy_tensor *view = fyi_view(x, fyi_layout_of(x));
    fy_tensor *pinned = fy_retain(view);
    fy_free(view);
    if (!pinned)
        return NULL;
    fy_device *device = fyi_device_of(pinned);
    fyi_graph_lock(device);
    fyi_recorder *recorder = fyi_recorder_on(device);
    fy_status status =
        recorder ? fyi_recorder_refuse_answer(recorder, operation)
        : fyi_record_to_use(fyi_record_of(pinned), true, NULL)
            ? fyi_storage_isolate(device, fyi_storage_of(pinned), fyi_dtype_of(pinned))
            : fyi_last_failure();
    if (status == FY_OK && fyi_storage_of(pinned)->buffer) {
        fyi_storage_of(pinned)->buffer->pins++;
        fyi_storage_of(pinned)->buffer->was_shared = true;
        fyi_storage_of(pinned)->buffer->resource.is_exposed = true;
    }
    fyi_graph_unlock(device);
    if (status != FY_OK) {
        fy_free(pinned);
        return NULL;
    }
    fyi_resource *memory = queued_memory(pinned);
    if (fyi_queue_launch_batch(device) == FY_OK &&
        (!memory || fyi_use_begin(device, 1, &memory) == FY_OK))
        return pinned;
    end_pin(pinned);
    return NULL;
}

void fyi_unpin(fy_tensor *pinned) {
    fyi_resource *memory = queued_memory(pinned);
    if (memory)
        fyi_use_end(fyi_device_of(pinned), 1, &memory);
    end_pin(pinned);
}

bool fyi_is_read_only(const fy_tensor *x) {
    const fyi_record *record = fyi_record_of(x);
    return !record->storage || record->storage->read_only || record->is_sealed ||
           fyi_layout_repeats(&record->layout);
}

fy_tensor *fyi_wrap(const char *operation, fy_device *device, fy_dtype dtype,
                    const fyi_layout *layout, const fyi_foreign_memory *foreign) {
    if (fyi_check_new(operation, device, &dtype, &layout->shape) != FY_OK)
        return NULL;
    fyi_buffer *buffer = fyi_buffer_wrap(device, foreign->memory, foreign->bytes, foreign->aligned);
    if (!buffer)
        return NULL;
    buffer->pins = !foreign->immutable;
    buffer->resource.is_exposed = true;
    buffer->resource.region = foreign->region;
    fyi_graph_lock(device);
    fy_tensor *x = fyi_handle_new(device, fyi_storage_new(device, buffer, NULL), dtype, layout);
    if (x) {
        fyi_storage_of(x)->read_only = foreign->read_only;
        buffer->release = foreign->release;
        buffer->release_context = foreign->release_context;
    }
    fyi_buffer_release(device, buffer);
    fyi_graph_unlock(device);
    return x;
}
