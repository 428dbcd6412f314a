/* An application's own contexts, queues and buffers. */
#include "device/sharing.h"

#include "opencl/opencl.h"

#include <inttypes.h>

static void describe(const fy_device *device, fy_native_device *native) {
    const fyi_cl_device *state = fyi_cl_state(device);
    native->device = state->id;
    native->context = state->context;
    native->queue = fyi_cl_present_queue(device);
}

static bool ask_buffer(void *memory, cl_uint what, void *value, size_t bytes) {
    return fyi_cl.GetMemObjectInfo(memory, what, bytes, value, NULL) == 0;
}

static void *context_of(void *memory) {
    void *context;
    return ask_buffer(memory, FYI_CL_MEM_CONTEXT, &context, sizeof context) ? context : NULL;
}

static fy_status claim_buffer(const char *operation, fy_device *device, fyi_claim *claim) {
    cl_uint type;
    cl_ulong flags;
    size_t bytes;
    if (!ask_buffer(claim->memory, FYI_CL_MEM_TYPE, &type, sizeof type) ||
        !ask_buffer(claim->memory, FYI_CL_MEM_FLAGS, &flags, sizeof flags) ||
        !ask_buffer(claim->memory, FYI_CL_MEM_SIZE, &bytes, sizeof bytes) ||
        type != FYI_CL_MEM_OBJECT_BUFFER)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the cl_mem is not a buffer", operation);
    if (context_of(claim->memory) != fyi_cl_state(device)->context)
        return fyi_fail(FY_ERR_DEVICE,
                        "%s: the cl_mem belongs to another context than that of %s; adopt its "
                        "context with fy_device_from_opencl",
                        operation, device->name);
    if (flags & FYI_CL_MEM_WRITE_ONLY)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: kernels cannot read a CL_MEM_WRITE_ONLY buffer",
                        operation);
    if (claim->first < 0 || (uint64_t)claim->end > bytes)
        return fyi_fail(FY_ERR_INDEX,
                        "%s: the elements lie in bytes %" PRId64 " to %" PRId64
                        " of a cl_mem of %zu bytes",
                        operation, claim->first, claim->end, bytes);
    claim->read_only = (flags & FYI_CL_MEM_READ_ONLY) != 0;
    return fyi_cl_check(device, "retain a buffer", fyi_cl.RetainMemObject(claim->memory));
}

static void release_buffer(void *memory) {
    fyi_cl.ReleaseMemObject(memory);
}

static bool ask_queue(void *queue, cl_uint what, void *value, size_t bytes) {
    return fyi_cl.GetCommandQueueInfo(queue, what, bytes, value, NULL) == 0;
}

static fy_device *adopt(const char *operation, void *context, void *queue) {
    void *its_context;
    void *id;
    void *platform;
    cl_ulong properties;
    if (!ask_queue(queue, FYI_CL_QUEUE_CONTEXT, &its_context, sizeof its_context) ||
        !ask_queue(queue, FYI_CL_QUEUE_DEVICE, &id, sizeof id) ||
        !ask_queue(queue, FYI_CL_QUEUE_PROPERTIES, &properties, sizeof properties) ||
        fyi_cl.GetDeviceInfo(id, FYI_CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL) != 0)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: OpenCL does not know the queue", operation);
    if (its_context != context)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the queue belongs to another context",
                             operation);
    if (properties & FYI_CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return fyi_fail_null(FY_ERR_ARGUMENT,
                             "%s: the queue is out of order; Ferry needs an in-order one",
                             operation);
    fy_device *device = fyi_cl_new_device(platform, id);
    if (!device)
        return NULL;
    fyi_cl.RetainContext(context);
    fyi_cl.RetainCommandQueue(queue);
    fyi_cl_device *state = fyi_cl_state(device);
    state->context = context;
    state->queue = queue;
    state->is_adopted = true;
    return device;
}

const fyi_sharing fyi_cl_sharing = {
    .api = FY_NATIVE_OPENCL,
    .describe = describe,
    .claim = claim_buffer,
    .release = release_buffer,
    .context_of = context_of,
    .adopt = adopt,
};
