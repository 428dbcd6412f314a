#include "tensor/task.h"

#include "device/pool.h"
#include "device/queue.h"
#include "platform/config.h"
#include "tensor/handle.h"

/* Work on fewer results costs less than the wait. */
#define FEWEST_TO_DEFER 32
/* A task that waits keeps its inputs alive, and learns late whether its result fits. So both are at
 * most this part of the device's memory. */
#define DEFERRED_SHARE 8

const fy_tensor *fyi_task_input(const fy_tensor *x, fy_dtype dtype) {
    const fyi_record *record = fyi_record_of(x);
    if (record->dtype != dtype)
        return fyi_contiguous(x, dtype);
    bool is_plain = record->storage && !record->began_pending && dtype != FY_BOOL &&
                    record->storage->standing == FYI_REAL && !fyi_recorder_current();
    return is_plain ? x : fyi_stored(x);
}

/* Outside code may change shared memory at any time, free even what it lent as immutable while
 * another thread runs the task, and wait for a shared queue or time it. */
static bool may_wait(const fy_device *device, const fyi_task *task, const fy_tensor *const *inputs,
                     uint64_t bytes) {
    for (int i = 0; i < task->input_count; i++) {
        const fyi_storage *storage = fyi_storage_of(inputs[i]);
        if (storage->buffer->pins > 0 || storage->read_only)
            return false;
        bytes += storage->buffer->bytes;
    }
    return bytes <= fyi_pool_budget(device) / DEFERRED_SHARE &&
           bytes <= device->capabilities.max_allocation && !fyi_config()->no_fusion &&
           !fyi_queue_is_recording(device) && !device->shares_queue;
}

static fy_tensor *run_at_once(fy_device *device, const fyi_task *task, fyi_address *addresses,
                              fy_dtype dtype, const fy_dims *shape) {
    fyi_graph_unlock(device);
    fyi_buffer *buffer =
        fyi_buffer_new(device, (size_t)fyi_shape_size(shape) * fy_dtype_size(dtype));
    if (buffer)
        addresses[0] = (fyi_address){buffer->memory, 0, &buffer->resource};
    bool done = buffer && task->run(device, task->description, addresses, (fyi_manner){0}) == FY_OK;
    fyi_layout layout;
    fyi_layout_init(&layout, shape);
    fyi_graph_lock(device);
    fy_tensor *result =
        done ? fyi_handle_new(device, fyi_storage_new(device, buffer, NULL), dtype, &layout) : NULL;
    fyi_buffer_release(device, buffer);
    return result;
}

fy_tensor *fyi_task_result(const fyi_task *task, const fy_tensor *const *inputs, fy_dtype dtype,
                           const fy_dims *shape, bool takes_ending) {
    fy_device *device = fyi_device_of(inputs[0]);
    int64_t size = fyi_shape_size(shape);
    fyi_address addresses[1 + FYI_MAX_TASK_INPUTS];
    fyi_graph_lock(device);
    for (int i = 0; i < task->input_count; i++) {
        const fyi_record *x = fyi_record_of(inputs[i]);
        fyi_buffer *buffer = x->storage->buffer;
        addresses[1 + i] = (fyi_address){
            buffer->memory, (size_t)x->layout.offset * fy_dtype_size(x->dtype), &buffer->resource};
    }
    fyi_task_claim(task, addresses + 1);
    bool waits = takes_ending && size >= FEWEST_TO_DEFER &&
                 may_wait(device, task, inputs, (uint64_t)size * fy_dtype_size(dtype));
    fy_tensor *result =
        waits ? fyi_tensor_of_node(device, fyi_defer(device, task, addresses + 1, dtype, shape),
                                   false)
              : run_at_once(device, task, addresses, dtype, shape);
    fyi_task_release(device, task, addresses + 1);
    fyi_graph_unlock(device);
    return result;
}
