/* Pinned and unified memory, and copies beside the card's stream. */
#include "device/host_access.h"

#include "cuda/card.h"

#include <stdio.h>

/* Where the host cannot touch managed memory while any kernel runs, as on Windows and Jetson, it is
 * of no use here. An integrated card reaches pinned memory as fast as its own. */
static CUresult take(const fy_device *device, bool unified, fyi_host_block *block) {
    const fyi_card *card = device->state;
    int is_managed = 0;
    if (unified)
        FYI_CUDA_TRY(fyi_driver.cuDeviceGetAttribute(
            &is_managed, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, card->device));
    if (is_managed && !device->identity.is_integrated) {
        CUdeviceptr address;
        FYI_CUDA_TRY(fyi_driver.cuMemAllocManaged(&address, block->bytes, CU_MEM_ATTACH_GLOBAL));
        block->memory = (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
    } else if (!unified || device->identity.is_integrated) {
        void *pointer;
        FYI_CUDA_TRY(fyi_driver.cuMemHostAlloc(&pointer, block->bytes,
                                               unified ? CU_MEMHOSTALLOC_DEVICEMAP : 0));
        block->memory = pointer;
    }
    block->pointer = block->memory;
    return CUDA_SUCCESS;
}

static fy_status allocate(fy_device *device, bool unified, fyi_host_block *block) {
    CUresult result;
    FYI_IN_CONTEXT(result, device->state, take(device, unified, block));
    char action[64];
    snprintf(action, sizeof action, "allocating %zu bytes of host memory", block->bytes);
    return fyi_cuda_check(device, action, result);
}

static void free_block(fy_device *device, bool unified, const fyi_host_block *block) {
    const fyi_card *card = device->state;
    fyi_visit visit = fyi_cuda_enter(card);
    if (visit.result == CUDA_SUCCESS) {
        if (unified)
            fyi_driver.cuStreamSynchronize(card->stream);
        if (unified && !device->identity.is_integrated)
            fyi_driver.cuMemFree((uintptr_t)block->memory);
        else
            fyi_driver.cuMemFreeHost(block->memory);
    }
    fyi_cuda_leave(visit);
}

/* A stream of the usual kind would wait for the legacy default stream, and through it for all. */
static CUresult enqueue(fyi_card *card, const fyi_copy *copy, CUstream *stream) {
    if (!card->copy_streams[copy->is_upload]) {
        FYI_CUDA_TRY(fyi_driver.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING));
        card->copy_streams[copy->is_upload] = *stream;
    }
    *stream = card->copy_streams[copy->is_upload];
    for (size_t i = 0; i < FYI_COUNT(copy->after); i++)
        if (copy->after[i])
            FYI_CUDA_TRY(fyi_driver.cuStreamWaitEvent(*stream, copy->after[i], 0));
    CUdeviceptr address = fyi_cuda_pointer(copy->address);
    return copy->is_upload
               ? fyi_driver.cuMemcpyHtoDAsync(address, copy->data, copy->bytes, *stream)
               : fyi_driver.cuMemcpyDtoHAsync(copy->data, address, copy->bytes, *stream);
}

static fy_status start(fy_device *device, const fyi_copy *copy, void **fence) {
    fyi_visit visit = fyi_cuda_enter(device->state);
    CUstream stream = NULL;
    if (visit.result == CUDA_SUCCESS)
        visit.result = enqueue(device->state, copy, &stream);
    if (visit.result == CUDA_SUCCESS &&
        fyi_cuda_record_event(stream, CU_EVENT_DISABLE_TIMING, fence) != CUDA_SUCCESS)
        visit.result = fyi_driver.cuStreamSynchronize(stream);
    return fyi_cuda_check(device, "starting a transfer", fyi_cuda_leave(visit));
}

static fy_status follow(fy_device *device, void *fence) {
    const fyi_card *card = device->state;
    CUresult result;
    FYI_IN_CONTEXT(result, card, fyi_driver.cuStreamWaitEvent(card->stream, fence, 0));
    return fyi_cuda_check(device, "following a transfer", result);
}

const fyi_host_access fyi_cuda_host_access = {allocate, free_block, .start = start,
                                              .follow = follow};
