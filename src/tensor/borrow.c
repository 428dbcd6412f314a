#include "tensor/borrow.h"

#include "tensor/handle.h"
#include "tensor/shadow.h"

static void release(fy_device *device, size_t count, const fyi_borrowed *borrowed) {
    for (size_t i = 0; i < count; i++) {
        fyi_buffer *buffer = (fyi_buffer *)borrowed[i].address.owner;
        buffer->in_flight--;
        fyi_buffer_release(device, buffer);
    }
}

fy_status fyi_borrow(size_t count, const fy_tensor *const *tensors, fyi_borrowed *borrowed) {
    fy_device *device = fyi_device_of(tensors[0]);
    fy_status status = FY_OK;
    fyi_graph_lock(device);
    for (size_t i = 0; i < count; i++) {
        fyi_record room;
        const fyi_record *x = fyi_record_to_use(fyi_slot_record(tensors[i]), false, &room);
        if (!x || (x->storage->node && fyi_storage_evaluate(device, x->storage) != FY_OK)) {
            status = fyi_last_failure();
            release(device, i, borrowed);
            break;
        }
        fyi_buffer *buffer = x->storage->buffer;
        buffer->references++;
        buffer->in_flight++;
        size_t offset = (size_t)x->layout.offset * fy_dtype_size(x->dtype);
        borrowed[i] = (fyi_borrowed){{buffer->memory, offset, (fyi_resource *)buffer},
                                     fyi_has_foreign_bools(x->storage, x->dtype),
                                     fyi_buffer_interval(buffer, x->dtype)};
    }
    fyi_graph_unlock(device);
    return status;
}

void fyi_give_back(fy_device *device, size_t count, const fyi_borrowed *borrowed) {
    fyi_graph_lock(device);
    release(device, count, borrowed);
    fyi_graph_unlock(device);
}

void fyi_note_foreign_bools(fy_tensor *result) {
    fyi_storage_of(result)->buffer->was_shared = true;
}
