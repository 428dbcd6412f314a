/* OpenCL buffers. */
#include "opencl/opencl.h"

#include <ferry/memory.h>

#include <stdlib.h>

/* From this size, pages of Ferry's own are huge ones, which a CPU driver's are not. */
#define OWN_PAGES_BYTES ((size_t)2 << 20)

typedef struct own_pages {
    void *memory;
    size_t bytes;
} own_pages;

static void free_pages(own_pages *pages) {
    if (pages->memory)
        fyi_pages_free(pages->memory, pages->bytes);
    free(pages);
}

/* The driver calls this once no queued command uses the buffer. */
static void FYI_CL_CALL on_destruction(cl_mem buffer, void *pages) {
    (void)buffer;
    free_pages(pages);
    fyi_cl_awaited_callbacks--;
}

static cl_int create_on_own_pages(const fyi_cl_device *state, size_t bytes, cl_mem *buffer) {
    own_pages *pages = fyi_allocate(sizeof *pages);
    if (!pages)
        return FYI_CL_OUT_OF_HOST_MEMORY;
    *pages = (own_pages){fyi_pages_allocate(bytes), bytes};
    cl_int code = FYI_CL_OUT_OF_HOST_MEMORY;
    if (pages->memory)
        *buffer =
            fyi_cl.CreateBuffer(state->context, FYI_CL_MEM_READ_WRITE | FYI_CL_MEM_USE_HOST_PTR,
                                bytes, pages->memory, &code);
    if (code == 0) {
        code = fyi_cl.SetMemObjectDestructorCallback(*buffer, on_destruction, pages);
        fyi_cl_awaited_callbacks += code == 0;
        if (code != 0)
            fyi_cl.ReleaseMemObject(*buffer);
    }
    if (code != 0)
        free_pages(pages);
    return code;
}

static cl_int create_in_driver(const fyi_cl_device *state, size_t bytes, cl_mem *buffer) {
    cl_ulong flags = FYI_CL_MEM_READ_WRITE;
    if (bytes > state->ordinary_allocation)
        flags |= FYI_CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL;
    cl_int code;
    *buffer = fyi_cl.CreateBuffer(state->context, flags, bytes, NULL, &code);
    if (code != 0 || state->runs_in_host_memory)
        return code;
    /* GPU drivers find the memory only at first use. Using it now puts the failure here, where the
     * pool knows which block to give up. */
    static const char zero = 0;
    code = fyi_cl.EnqueueWriteBuffer(state->queue, *buffer, false, 0, 1, &zero, 0, NULL, NULL);
    if (code != 0)
        fyi_cl.ReleaseMemObject(*buffer);
    return code;
}

static cl_int create(const fyi_cl_device *state, size_t bytes, cl_mem *buffer) {
    if (state->runs_in_host_memory && bytes >= OWN_PAGES_BYTES) {
        cl_int code = create_on_own_pages(state, bytes, buffer);
        /* Wine's OpenCL refuses callbacks in this way. */
        if (code != FYI_CL_INVALID_OPERATION)
            return code;
    }
    return create_in_driver(state, bytes, buffer);
}

fy_status fyi_cl_allocate(fy_device *device, size_t bytes, void **memory) {
    const fyi_cl_device *state = fyi_cl_state(device);
    cl_mem buffer = NULL;
    cl_int code = FYI_CL_INVALID_BUFFER_SIZE;
    if (bytes <= device->capabilities.max_allocation)
        code = create(state, bytes, &buffer);
    if (code == FYI_CL_OUT_OF_RESOURCES || code == FYI_CL_INVALID_BUFFER_SIZE)
        return fyi_fail(FY_ERR_MEMORY, "%s has no memory for a buffer of %zu bytes: %s (%d)",
                        device->name, bytes, fyi_cl_error_name(code), (int)code);
    FYI_TRY(fyi_cl_check(device, "make a buffer", code));
    *memory = buffer;
    return FY_OK;
}

void fyi_cl_free(fy_device *device, void *memory, size_t bytes) {
    (void)device;
    (void)bytes;
    fyi_cl.ReleaseMemObject(memory);
}

uint64_t fyi_cl_free_memory(fy_device *device) {
    const fyi_cl_device *state = fyi_cl_state(device);
    size_t kibibytes[2]; /* in all, and in the largest block */
    if (state->reports_free_memory &&
        fyi_cl.GetDeviceInfo(state->id, FYI_CL_DEVICE_GLOBAL_FREE_MEMORY_AMD, sizeof kibibytes,
                             kibibytes, NULL) == 0)
        return (uint64_t)kibibytes[0] * 1024;
    return FY_UNKNOWN_BYTES;
}

fy_status fyi_cl_borrow(fy_device *device, void *pointer, size_t bytes, void **memory) {
    cl_int code;
    *memory =
        fyi_cl.CreateBuffer(fyi_cl_state(device)->context,
                            FYI_CL_MEM_READ_WRITE | FYI_CL_MEM_USE_HOST_PTR, bytes, pointer, &code);
    return fyi_cl_check(device, "share the host's memory", code);
}

/* A driver may work on a copy, which mapping brings back. */
fy_status fyi_cl_give_back(fy_device *device, void *memory, size_t bytes) {
    cl_command_queue queue = fyi_cl_state(device)->queue;
    cl_int code = 0;
    if (bytes > 0) {
        void *mapped = fyi_cl.EnqueueMapBuffer(queue, memory, false, FYI_CL_MAP_READ, 0, bytes, 0,
                                               NULL, NULL, &code);
        if (code == 0)
            code = fyi_cl.EnqueueUnmapMemObject(queue, memory, mapped, 0, NULL, NULL);
    }
    cl_int finished = fyi_cl.Finish(queue);
    fyi_cl.ReleaseMemObject(memory);
    return fyi_cl_check(device, "hand back the host's memory", code != 0 ? code : finished);
}
