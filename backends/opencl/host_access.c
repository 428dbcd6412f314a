/* Pinned memory, the host's pages under kernels, and copies beside the queue. */
#include "device/host_access.h"

#include "opencl/opencl.h"

#include <stdlib.h>

/* What kernels may assume of a buffer's start: the least CL_DEVICE_MEM_BASE_ADDR_ALIGN. */
#define BASE_ALIGNMENT 128

cl_int fyi_cl_pin(const fyi_cl_device *state, cl_command_queue queue, size_t bytes, cl_mem *buffer,
                  char **pointer) {
    cl_int code;
    cl_mem made = fyi_cl.CreateBuffer(
        state->context, FYI_CL_MEM_READ_WRITE | FYI_CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
    if (code != 0)
        return code;
    void *mapped = fyi_cl.EnqueueMapBuffer(queue, made, true, FYI_CL_MAP_READ | FYI_CL_MAP_WRITE, 0,
                                           bytes, 0, NULL, NULL, &code);
    if (code != 0) {
        fyi_cl.ReleaseMemObject(made);
        return code;
    }
    *buffer = made;
    *pointer = mapped;
    return 0;
}

/* Only a copy over a bus gains by pinning. */
static fy_status allocate(fy_device *device, bool unified, fyi_host_block *block) {
    const fyi_cl_device *state = fyi_cl_state(device);
    if (unified || !state->is_discrete)
        return FY_OK;
    cl_command_queue queue;
    FYI_TRY(fyi_cl_copy_queue(device, true, &queue));
    cl_mem buffer = NULL;
    cl_int code = fyi_cl_pin(state, queue, block->bytes, &buffer, &block->pointer);
    block->memory = buffer;
    if (code == FYI_CL_OUT_OF_RESOURCES || code == FYI_CL_INVALID_BUFFER_SIZE ||
        code == FYI_CL_MAP_FAILURE)
        return fyi_fail(FY_ERR_MEMORY, "%s cannot pin %zu bytes: %s (%d)", device->name,
                        block->bytes, fyi_cl_error_name(code), (int)code);
    return fyi_cl_check(device, "pin host memory", code);
}

static void free_block(fy_device *device, bool unified, const fyi_host_block *block) {
    (void)unified;
    cl_command_queue queue = fyi_cl_state(device)->queues.all[FYI_CL_UPLOADS];
    fyi_cl.EnqueueUnmapMemObject(queue, block->memory, block->pointer, 0, NULL, NULL);
    fyi_cl.Flush(queue);
    fyi_cl.ReleaseMemObject(block->memory);
}

/* PoCL's processor works on the very bytes wherever they lie, and touches no others, so its buffer
 * may begin before them. Other drivers quietly take a copy of all but whole, writable pages. */
static bool can_borrow(const fy_device *device, fyi_host_block *block, bool read_only) {
    const fyi_cl_device *state = fyi_cl_state(device);
    size_t lead = state->is_pocl_cpu ? (uintptr_t)block->pointer % BASE_ALIGNMENT : 0;
    block->pointer -= lead;
    block->bytes += lead;
    if (block->bytes > state->ordinary_allocation)
        return false;
    size_t page = state->shared_page_bytes;
    return state->is_pocl_cpu || (page > 0 && !read_only && (uintptr_t)block->pointer % page == 0 &&
                                  block->bytes % page == 0);
}

/* The host's turn is a mapping, which for such a buffer is at the host's own address. */
static fy_status hand_over(fy_device *device, const fyi_host_block *block, bool to_host) {
    fyi_cl_enter(device);
    cl_command_queue queue = fyi_cl_state(device)->queue;
    cl_int code;
    if (to_host)
        fyi_cl.EnqueueMapBuffer(queue, block->memory, true, FYI_CL_MAP_READ | FYI_CL_MAP_WRITE, 0,
                                block->bytes, 0, NULL, NULL, &code);
    else
        code = fyi_cl.EnqueueUnmapMemObject(queue, block->memory, block->pointer, 0, NULL, NULL);
    return fyi_cl_leave(device, fyi_cl_check(device, "share the host's memory", code));
}

/* For an application's buffer that the host may not touch, which takes a detour. */
static fy_status copy_at_once(fy_device *device, const fyi_copy *copy, cl_uint count,
                              const cl_event *after) {
    if (count > 0)
        FYI_TRY(fyi_cl_check(device, "finish its work", fyi_cl.WaitForEvents(count, after)));
    return copy->is_upload ? device->backend->write(device, copy->address, copy->data, copy->bytes)
                           : device->backend->read(device, copy->address, copy->data, copy->bytes);
}

static fy_status start(fy_device *device, const fyi_copy *copy, void **handle) {
    cl_command_queue queue;
    FYI_TRY(fyi_cl_copy_queue(device, copy->is_upload, &queue));
    fyi_cl_fence *fence = fyi_allocate_zeroed(1, sizeof *fence);
    if (!fence)
        return FY_ERR_MEMORY;
    cl_event after[FYI_COUNT(copy->after)];
    cl_uint count = 0;
    for (size_t i = 0; i < FYI_COUNT(after); i++)
        if (copy->after[i])
            after[count++] = ((const fyi_cl_fence *)copy->after[i])->event;
    const cl_event *list = count > 0 ? after : NULL;
    fyi_address at = copy->address;
    cl_int code = copy->is_upload
                      ? fyi_cl.EnqueueWriteBuffer(queue, at.memory, false, at.offset, copy->bytes,
                                                  copy->data, count, list, &fence->event)
                      : fyi_cl.EnqueueReadBuffer(queue, at.memory, false, at.offset, copy->bytes,
                                                 copy->data, count, list, &fence->event);
    if (code != 0) {
        free(fence);
        return code == FYI_CL_INVALID_OPERATION ? copy_at_once(device, copy, count, list)
                                                : fyi_cl_check(device, "start a transfer", code);
    }
    fence->references = 1;
    *handle = fence;
    /* Another queue may wait only for what has been sent, which a wait sees to as well. */
    if (fyi_cl.Flush(queue) != 0)
        fyi_cl.WaitForEvents(1, &fence->event);
    return FY_OK;
}

static fy_status follow(fy_device *device, void *handle) {
    const fyi_cl_fence *fence = handle;
    fyi_cl_enter(device);
    cl_int code =
        fyi_cl.EnqueueMarkerWithWaitList(fyi_cl_state(device)->queue, 1, &fence->event, NULL);
    return fyi_cl_leave(device, fyi_cl_check(device, "follow a transfer", code));
}

const fyi_host_access fyi_cl_host_access = {allocate,  free_block, can_borrow,
                                            hand_over, start,      follow};
