/* The OpenCL backend's table, its contexts and its queues. */
#include "backends.h"
#include "opencl/opencl.h"

#include "platform/exit.h"
#include "platform/signals.h"

#include <stdlib.h>

#define CALLBACK_WAIT_NANOSECONDS 2000000000u

atomic_int fyi_cl_awaited_callbacks;

fy_status fyi_cl_check(const fy_device *device, const char *action, cl_int code) {
    if (code == 0)
        return FY_OK;
    bool memory = code == FYI_CL_MEM_OBJECT_ALLOCATION_FAILURE || code == FYI_CL_OUT_OF_HOST_MEMORY;
    return fyi_fail(memory ? FY_ERR_MEMORY : FY_ERR_DRIVER, "%s %s %s: %s (%d)", device->name,
                    memory ? "has no memory to" : "failed to", action, fyi_cl_error_name(code),
                    (int)code);
}

static fy_status create_queue(fy_device *device) {
    fyi_cl_device *state = fyi_cl_state(device);
    const intptr_t properties[] = {FYI_CL_CONTEXT_PLATFORM, (intptr_t)state->platform, 0};
    cl_int code;
    state->context = fyi_cl.CreateContext(properties, 1, &state->id, NULL, NULL, &code);
    FYI_TRY(fyi_cl_check(device, "create a context", code));
    state->queue =
        fyi_cl.CreateCommandQueue(state->context, state->id, FYI_CL_QUEUE_PROFILING_ENABLE, &code);
    fy_status status =
        code == 0 ? fyi_cl_prepare_fences(device) : fyi_cl_check(device, "create a queue", code);
    if (status != FY_OK && code == 0)
        fyi_cl.ReleaseCommandQueue(state->queue);
    if (status != FY_OK)
        fyi_cl.ReleaseContext(state->context);
    return status;
}

static fy_status open_device(fy_device *device) {
    if (device->identity.unusable[0])
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s cannot be used: %s", device->name,
                        device->identity.unusable);
    if (fyi_cl_state(device)->is_adopted)
        return fyi_cl_prepare_fences(device);
    fyi_signals_save();
    fy_status status = create_queue(device);
    fyi_signals_restore();
    return status;
}

static fy_status synchronize(fy_device *device) {
    return fyi_cl_check(device, "finish its work", fyi_cl.Finish(fyi_cl_state(device)->queue));
}

static fy_status flush(fy_device *device) {
    return fyi_cl_check(device, "start its work", fyi_cl.Flush(fyi_cl_state(device)->queue));
}

static const char *compiler_options(const fy_device *device) {
    return fyi_cl_state(device)->build_options;
}

static void release_caches(fy_device *device) {
    fyi_cl_release_blas(device);
    fyi_cl_release_staging(device, false);
}

static bool is_any_open(void) {
    for (const fy_device *device = fyi_newest_device; device; device = device->older)
        if (device->backend == &fyi_opencl_backend && device->opened)
            return true;
    return false;
}

/* A driver may destroy a buffer, or report an event, on its own thread a little after the wait. */
static fy_status await_callbacks(void) {
    uint64_t deadline = fyi_nanoseconds() + CALLBACK_WAIT_NANOSECONDS;
    while (fyi_cl_awaited_callbacks > 0)
        if (fyi_nanoseconds() > deadline)
            return fyi_fail(
                FY_ERR_DRIVER,
                "shutdown: OpenCL still holds %d of Ferry's buffers or events, and will "
                "call into Ferry when it lets them go",
                (int)fyi_cl_awaited_callbacks);
    return FY_OK;
}

static fy_status close_device(fy_device *device) {
    fyi_cl_device *state = fyi_cl_state(device);
    bool has_queue = device->opened || state->is_adopted;
    if (has_queue) {
        fyi_cl_release_staging(device, true);
        if (state->fence_words)
            fyi_cl.ReleaseMemObject(state->fence_words);
        fyi_cl.ReleaseCommandQueue(state->queue);
        fyi_cl.ReleaseContext(state->context);
    }
    free(state);
    return has_queue && !is_any_open() ? await_callbacks() : FY_OK;
}

static void drain(void) {
    for (fy_device *device = fyi_newest_device; device; device = device->older)
        if (device->opened && device->identity.family == FYI_FAMILY_POCL &&
            !fyi_device_is_inherited(device))
            fyi_cl.Finish(fyi_cl_state(device)->queue);
}

void fyi_cl_drain_at_exit(fy_device *device) {
    if (device->identity.family == FYI_FAMILY_POCL)
        fyi_at_exit_first(FYI_EXIT_QUEUES, drain);
}

const fyi_backend fyi_opencl_backend = {
    .name = "opencl",
    .prelude = "dialect/opencl.h",
    .list = fyi_cl_list,
    .open = open_device,
    .close = close_device,
    .allocate = fyi_cl_allocate,
    .free = fyi_cl_free,
    .free_memory = fyi_cl_free_memory,
    .write = fyi_cl_write,
    .read = fyi_cl_read,
    .compile = fyi_cl_compile,
    .compiler_options = compiler_options,
    .borrow = fyi_cl_borrow,
    .give_back = fyi_cl_give_back,
    .export_kernel = fyi_cl_export_kernel,
    .release_kernel = fyi_cl_release_kernel,
    .launch = fyi_cl_launch,
    .synchronize = synchronize,
    .flush = flush,
    .fence = fyi_cl_place_fence,
    .fence_reached = fyi_cl_fence_reached,
    .fence_seconds = fyi_cl_fence_seconds,
    .fence_release = fyi_cl_fence_release,
    .gemm = fyi_cl_gemm,
    .gemm_provider = fyi_cl_gemm_provider,
#ifdef FYI_VKFFT
    .fft = &fyi_vkfft_library,
#endif
    .release_caches = release_caches,
    .sharing = &fyi_cl_sharing,
};
