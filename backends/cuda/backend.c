/* The CUDA backend: opening a card, its memory and its fences. */
#include "backends.h"
#include "cuda/card.h"

#include <ferry/memory.h>

#include <stdio.h>
#include <stdlib.h>

/* The primary context is the one that the CUDA runtime uses, and the stream is of the kind that is
 * ordered with the legacy default stream, so memory can be shared with PyTorch and CuPy. */
static fy_status open_card(fy_device *device) {
    fyi_card *card = device->state;
    CUresult result = CUDA_SUCCESS;
    if (!card->context) {
        CUcontext context;
        result = fyi_driver.cuDevicePrimaryCtxRetain(&context, card->device);
        card->context = result == CUDA_SUCCESS ? context : NULL;
    }
    if (result == CUDA_SUCCESS && !card->stream)
        FYI_IN_CONTEXT(result, card, fyi_driver.cuStreamCreate(&card->stream, CU_STREAM_DEFAULT));
    return fyi_cuda_check(device, "opening a context", result);
}

static fy_status allocate(fy_device *device, size_t bytes, void **memory) {
    CUdeviceptr pointer = 0;
    CUresult result;
    FYI_IN_CONTEXT(result, device->state, fyi_driver.cuMemAlloc(&pointer, bytes));
    if (result == CUDA_SUCCESS) {
        *memory = (void *)(uintptr_t)pointer; /* NOLINT(performance-no-int-to-ptr) */
        return FY_OK;
    }
    char action[48];
    snprintf(action, sizeof action, "allocating %zu bytes", bytes);
    return fyi_cuda_check(device, action, result);
}

static void free_memory_block(fy_device *device, void *memory, size_t bytes) {
    (void)bytes;
    fyi_card *card = device->state;
    fyi_visit visit = fyi_cuda_enter(card);
    if (visit.result == CUDA_SUCCESS) {
        /* cuMemFree usually waits for queued work, but does not promise to. */
        fyi_driver.cuStreamSynchronize(card->stream);
        fyi_driver.cuMemFree((uintptr_t)memory);
    }
    fyi_cuda_leave(visit);
}

static uint64_t free_memory(fy_device *device) {
    size_t available = 0;
    size_t total = 0;
    CUresult result;
    FYI_IN_CONTEXT(result, device->state, fyi_driver.cuMemGetInfo(&available, &total));
    return result == CUDA_SUCCESS ? available : FY_UNKNOWN_BYTES;
}

static fy_status synchronize(fy_device *device) {
    fyi_card *card = device->state;
    CUresult result;
    FYI_IN_CONTEXT(result, card, fyi_driver.cuStreamSynchronize(card->stream));
    return fyi_cuda_check(device, "waiting", result);
}

/* Windows, also under WSL, holds launches back in batches until something asks after them. */
static fy_status flush(fy_device *device) {
    fyi_card *card = device->state;
    CUresult result;
    FYI_IN_CONTEXT(result, card, fyi_driver.cuStreamQuery(card->stream));
    return result == CUDA_ERROR_NOT_READY ? FY_OK : fyi_cuda_check(device, "starting work", result);
}

CUresult fyi_cuda_record_event(CUstream stream, unsigned flags, void **fence) {
    CUevent event;
    FYI_CUDA_TRY(fyi_driver.cuEventCreate(&event, flags));
    CUresult result = fyi_driver.cuEventRecord(event, stream);
    if (result != CUDA_SUCCESS) {
        fyi_driver.cuEventDestroy(event);
        return result;
    }
    /* As in flush. A fault shows when the fence is checked. */
    fyi_driver.cuStreamQuery(stream);
    *fence = event;
    return CUDA_SUCCESS;
}

static fy_status place_fence(fy_device *device, void **fence) {
    fyi_card *card = device->state;
    CUresult result;
    FYI_IN_CONTEXT(result, card, fyi_cuda_record_event(card->stream, CU_EVENT_DEFAULT, fence));
    return fyi_cuda_check(device, "recording an event", result);
}

static fy_status fence_reached(fy_device *device, void *fence, bool wait, bool *reached) {
    CUresult result;
    FYI_IN_CONTEXT(result, device->state,
                   wait ? fyi_driver.cuEventSynchronize(fence) : fyi_driver.cuEventQuery(fence));
    *reached = result == CUDA_SUCCESS;
    return result == CUDA_ERROR_NOT_READY ? FY_OK : fyi_cuda_check(device, "waiting", result);
}

static fy_status fence_seconds(fy_device *device, void *from, void *to, double *seconds) {
    float milliseconds = 0;
    CUresult result;
    FYI_IN_CONTEXT(result, device->state, fyi_driver.cuEventElapsedTime(&milliseconds, from, to));
    *seconds = milliseconds * 1e-3;
    return fyi_cuda_check(device, "timing", result);
}

static void fence_release(fy_device *device, void *fence) {
    fyi_visit visit = fyi_cuda_enter(device->state);
    if (visit.result == CUDA_SUCCESS)
        fyi_driver.cuEventDestroy(fence);
    fyi_cuda_leave(visit);
}

static void release_caches(fy_device *device) {
    fyi_visit visit = fyi_cuda_enter(device->state);
    if (visit.result == CUDA_SUCCESS) {
        fyi_cuda_release_blas(device->state);
        fyi_cuda_release_solver(device->state);
        fyi_cuda_release_cudnn(device->state);
        fyi_cuda_release_staging(device->state);
    }
    fyi_cuda_leave(visit);
}

static void destroy_stream(const fyi_card *card) {
    fyi_visit visit = fyi_cuda_enter(card);
    if (visit.result == CUDA_SUCCESS) {
        for (size_t half = 0; half < FYI_COUNT(card->staging.idle); half++)
            if (card->staging.idle[half])
                fyi_driver.cuEventDestroy(card->staging.idle[half]);
        for (size_t i = 0; i < FYI_COUNT(card->copy_streams); i++)
            if (card->copy_streams[i])
                fyi_driver.cuStreamDestroy(card->copy_streams[i]);
        fyi_driver.cuStreamDestroy(card->stream);
    }
    fyi_cuda_leave(visit);
}

static fy_status close_card(fy_device *device) {
    fyi_card *card = device->state;
    if (card->stream)
        destroy_stream(card);
    if (card->context)
        fyi_driver.cuDevicePrimaryCtxRelease(card->device);
    free(card);
    return FY_OK;
}

const fyi_backend fyi_cuda_backend = {
    .name = "cuda",
    .prelude = "dialect/cuda.h",
    .list = fyi_cuda_list,
    .open = open_card,
    .close = close_card,
    .allocate = allocate,
    .free = free_memory_block,
    .free_memory = free_memory,
    .write = fyi_cuda_write,
    .read = fyi_cuda_read,
    .copy_from_peer = fyi_cuda_copy_from_peer,
    .compile = fyi_cuda_compile,
    .export_kernel = fyi_cuda_export_kernel,
    .release_kernel = fyi_cuda_release_kernel,
    .launch = fyi_cuda_launch,
    .sequencer = &fyi_cuda_graphs,
    .synchronize = synchronize,
    .flush = flush,
    .fence = place_fence,
    .fence_reached = fence_reached,
    .fence_seconds = fence_seconds,
    .fence_release = fence_release,
    .gemm = fyi_cuda_gemm,
    .gemm_provider = fyi_cuda_gemm_provider,
    .factor = fyi_cuda_factor,
    .factor_library = fyi_cuda_factor_library,
    .factor_workspace = fyi_cuda_factor_workspace,
    .conv = &fyi_cudnn_library,
    .release_caches = release_caches,
    .architectures = fyi_nvrtc_architectures,
    .sharing = &fyi_cuda_sharing,
    .host_access = &fyi_cuda_host_access,
};
