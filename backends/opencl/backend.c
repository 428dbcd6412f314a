/* The OpenCL backend's table and its contexts. */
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

static fy_status prepare(fy_device *device) {
    FYI_TRY(fyi_cl_open_queues(device));
    return fyi_cl_prepare_fences(device);
}

static fy_status create_context(fy_device *device) {
    fyi_cl_device *state = fyi_cl_state(device);
    const intptr_t properties[] = {FYI_CL_CONTEXT_PLATFORM, (intptr_t)state->platform, 0};
    cl_int code;
    state->context = fyi_cl.CreateContext(properties, 1, &state->id, NULL, NULL, &code);
    FYI_TRY(fyi_cl_check(device, "create a context", code));
    fy_status status = prepare(device);
    if (status != FY_OK) {
        fyi_cl_close_queues(device);
        fyi_cl.ReleaseContext(state->context);
    }
    return status;
}

static fy_status open_device(fy_device *device) {
    if (device->identity.unusable[0])
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s cannot be used: %s", device->name,
                        device->identity.unusable);
    if (fyi_cl_state(device)->is_adopted)
        return prepare(device);
    fyi_signals_save();
    fy_status status = create_context(device);
    fyi_signals_restore();
    return status;
}

static fy_status synchronize(fy_device *device) {
    return fyi_cl_check(device, "finish its work", fyi_cl.Finish(fyi_cl_present_queue(device)));
}

static fy_status flush(fy_device *device) {
    return fyi_cl_check(device, "start its work", fyi_cl.Flush(fyi_cl_present_queue(device)));
}

/* Defines a member of the table that makes a call while the device keeps its queue. */
#define IN_QUEUE(name, parameters, call)   \
    static fy_status name parameters {     \
        fyi_cl_enter(device);              \
        return fyi_cl_leave(device, call); \
    }

/* clang-format off */
IN_QUEUE(allocate, (fy_device *device, size_t bytes, void **memory),
         fyi_cl_allocate(device, bytes, memory))
IN_QUEUE(give_back, (fy_device *device, void *memory, size_t bytes),
         fyi_cl_give_back(device, memory, bytes))
IN_QUEUE(write_memory, (fy_device *device, fyi_address to, const void *data, size_t bytes),
         fyi_cl_write(device, to, data, bytes))
IN_QUEUE(read_memory, (fy_device *device, fyi_address from, void *data, size_t bytes),
         fyi_cl_read(device, from, data, bytes))
IN_QUEUE(launch, (fy_device *device, void *kernel, const fyi_launch *grid),
         fyi_cl_launch(device, kernel, grid))
IN_QUEUE(place_fence, (fy_device *device, void **fence), fyi_cl_place_fence(device, fence))
IN_QUEUE(gemm, (fy_device *device, const fyi_gemm *product, bool *done),
         fyi_cl_gemm(device, product, done))
/* clang-format on */

static const char *compiler_options(const fy_device *device) {
    return fyi_cl_state(device)->build_options;
}

static void release_caches(fy_device *device) {
    fyi_cl_enter(device);
    fyi_cl_release_blas(device);
    fyi_cl_release_staging(device, false);
    fyi_cl_leave(device, FY_OK);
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
        fyi_cl_close_queues(device);
        if (state->is_adopted)
            fyi_cl.ReleaseCommandQueue(state->queue);
        fyi_cl.ReleaseContext(state->context);
    }
    free(state);
    return has_queue && !is_any_open() ? await_callbacks() : FY_OK;
}

static void drain(void) {
    for (fy_device *device = fyi_newest_device; device; device = device->older)
        if (device->opened && device->identity.has_generic_driver &&
            !fyi_device_is_inherited(device))
            fyi_cl.Finish(fyi_cl_present_queue(device));
}

void fyi_cl_drain_at_exit(fy_device *device) {
    if (device->identity.has_generic_driver)
        fyi_at_exit_first(FYI_EXIT_QUEUES, drain);
}

const fyi_backend fyi_opencl_backend = {
    .name = "opencl",
    .prelude = "dialect/opencl.h",
    .list = fyi_cl_list,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .free = fyi_cl_free,
    .free_memory = fyi_cl_free_memory,
    .write = write_memory,
    .read = read_memory,
    .compile = fyi_cl_compile,
    .compiler_options = compiler_options,
    .borrow = fyi_cl_borrow,
    .give_back = give_back,
    .export_kernel = fyi_cl_export_kernel,
    .release_kernel = fyi_cl_release_kernel,
    .launch = launch,
    .synchronize = synchronize,
    .flush = flush,
    .fence = place_fence,
    .fence_reached = fyi_cl_fence_reached,
    .keep_time = fyi_cl_keep_time,
    .fence_seconds = fyi_cl_fence_seconds,
    .fence_release = fyi_cl_fence_release,
    .gemm = gemm,
    .gemm_provider = fyi_cl_gemm_provider,
    .release_caches = release_caches,
    .sharing = &fyi_cl_sharing,
    .host_access = &fyi_cl_host_access,
};
