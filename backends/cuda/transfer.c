/* Copies between the host and a card, through pinned memory, and between cards. */
#include "cuda/card.h"
#include "device/region.h"

#include <string.h>

#define HALF_BYTES ((size_t)4 << 20)
#define UPLOAD_ALIGNMENT 256

static size_t piece_of(size_t bytes) {
    return bytes < HALF_BYTES ? bytes : HALF_BYTES;
}

static char *half_memory(const fyi_staging *staging, int half) {
    return staging->memory + (size_t)half * HALF_BYTES;
}

/* Whether there is pinned memory. The system may refuse it, and transfers then do without. */
static bool prepare(fyi_staging *staging) {
    if (staging->memory)
        return true;
    for (int half = 0; half < 2; half++) {
        CUevent event;
        if (staging->idle[half])
            continue;
        if (fyi_driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
            return false;
        staging->idle[half] = event;
    }
    void *memory;
    if (fyi_driver.cuMemHostAlloc(&memory, 2 * HALF_BYTES, 0) != CUDA_SUCCESS)
        return false;
    staging->memory = memory;
    staging->used = 0;
    return true;
}

/* Uploads follow one another within a half, so small ones wait for nothing until it is full. */
static CUresult upload_piece(fyi_card *card, CUdeviceptr to, const char *data, size_t bytes) {
    fyi_staging *staging = &card->staging;
    if (bytes > HALF_BYTES - staging->used) {
        FYI_CUDA_TRY(fyi_driver.cuEventRecord(staging->idle[staging->half], card->stream));
        FYI_CUDA_TRY(fyi_driver.cuEventSynchronize(staging->idle[!staging->half]));
        staging->half = !staging->half;
        staging->used = 0;
    }
    char *pinned = half_memory(staging, staging->half) + staging->used;
    memcpy(pinned, data, bytes);
    staging->used += (bytes + UPLOAD_ALIGNMENT - 1) / UPLOAD_ALIGNMENT * UPLOAD_ALIGNMENT;
    return fyi_driver.cuMemcpyHtoDAsync(to, pinned, bytes, card->stream);
}

static CUresult upload(fyi_card *card, CUdeviceptr to, const char *data, size_t bytes,
                       bool direct) {
    if (direct || !prepare(&card->staging)) {
        FYI_CUDA_TRY(fyi_driver.cuMemcpyHtoDAsync(to, data, bytes, card->stream));
        return fyi_driver.cuStreamSynchronize(card->stream);
    }
    for (size_t done = 0; done < bytes; done += HALF_BYTES)
        FYI_CUDA_TRY(upload_piece(card, to + done, data + done, piece_of(bytes - done)));
    return CUDA_SUCCESS;
}

static CUresult request_piece(fyi_card *card, int half, CUdeviceptr from, size_t bytes) {
    fyi_staging *staging = &card->staging;
    FYI_CUDA_TRY(
        fyi_driver.cuMemcpyDtoHAsync(half_memory(staging, half), from, bytes, card->stream));
    return fyi_driver.cuEventRecord(staging->idle[half], card->stream);
}

/* After a failure midway, a copy that is still queued must not meet memory that is used again. */
static CUresult drained_if_failed(const fyi_card *card, CUresult result) {
    if (result != CUDA_SUCCESS)
        fyi_driver.cuStreamSynchronize(card->stream);
    return result;
}

/* The stream runs in order, so a download may be aimed at a half that queued uploads still read. */
static CUresult download(fyi_card *card, CUdeviceptr from, char *data, size_t bytes, bool direct) {
    fyi_staging *staging = &card->staging;
    if (direct || !prepare(staging)) {
        FYI_CUDA_TRY(fyi_driver.cuMemcpyDtoHAsync(data, from, bytes, card->stream));
        return fyi_driver.cuStreamSynchronize(card->stream);
    }
    int half = 0;
    FYI_CUDA_TRY(request_piece(card, half, from, piece_of(bytes)));
    for (size_t done = 0; done < bytes; done += HALF_BYTES, half = !half) {
        size_t next = done + HALF_BYTES;
        if (next < bytes)
            FYI_CUDA_TRY(request_piece(card, !half, from + next, piece_of(bytes - next)));
        FYI_CUDA_TRY(fyi_driver.cuEventSynchronize(staging->idle[half]));
        memcpy(data + done, half_memory(staging, half), piece_of(bytes - done));
    }
    staging->used = 0;
    return CUDA_SUCCESS;
}

/* Even from pinned memory a small upload is staged, so that the host need not wait for it. */
fy_status fyi_cuda_write(fy_device *device, fyi_address to, const void *data, size_t bytes) {
    bool direct = bytes > HALF_BYTES && fyi_is_in_pinned_region(device, data, bytes);
    fyi_card *card = device->state;
    CUresult result;
    fyi_lock(&card->staging.mutex);
    FYI_IN_CONTEXT(result, card, upload(card, fyi_cuda_pointer(to), data, bytes, direct));
    fyi_unlock(&card->staging.mutex);
    return fyi_cuda_check(device, "copying from the host", result);
}

fy_status fyi_cuda_read(fy_device *device, fyi_address from, void *data, size_t bytes) {
    bool direct = fyi_is_in_pinned_region(device, data, bytes);
    fyi_card *card = device->state;
    CUresult result;
    fyi_lock(&card->staging.mutex);
    FYI_IN_CONTEXT(
        result, card,
        drained_if_failed(card, download(card, fyi_cuda_pointer(from), data, bytes, direct)));
    fyi_unlock(&card->staging.mutex);
    return fyi_cuda_check(device, "copying to the host", result);
}

void fyi_cuda_release_staging(fyi_card *card) {
    fyi_staging *staging = &card->staging;
    fyi_lock(&staging->mutex);
    if (staging->memory) {
        fyi_driver.cuStreamSynchronize(card->stream);
        fyi_driver.cuMemFreeHost(staging->memory);
        staging->memory = NULL;
    }
    fyi_unlock(&staging->mutex);
}

/* With the context of `first` current, makes later work on `second` follow all that on `first`. */
static CUresult order_streams(const fyi_card *first, const fyi_card *second) {
    CUevent event;
    FYI_CUDA_TRY(fyi_driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    CUresult result = fyi_driver.cuEventRecord(event, first->stream);
    if (result == CUDA_SUCCESS)
        FYI_IN_CONTEXT(result, second, fyi_driver.cuStreamWaitEvent(second->stream, event, 0));
    fyi_driver.cuEventDestroy(event);
    return result;
}

/* Without direct access the driver copies through the host, so a refusal costs only speed. */
static void enable_access(fyi_card *card, const fy_device *peer) {
    const fyi_card *source = peer->state;
    uint_least64_t bit = (uint_least64_t)1 << peer->identity.index % 64;
    if (atomic_fetch_or(&card->peers_tried, bit) & bit)
        return;
    int possible = 0;
    fyi_driver.cuDeviceCanAccessPeer(&possible, card->device, source->device);
    if (possible)
        fyi_driver.cuCtxEnablePeerAccess(source->context, 0);
}

static CUresult pull(fyi_card *card, CUdeviceptr to, const fy_device *peer, CUdeviceptr from,
                     size_t bytes) {
    const fyi_card *source = peer->state;
    enable_access(card, peer);
    FYI_CUDA_TRY(fyi_driver.cuMemcpyPeerAsync(to, card->context, from, source->context, bytes,
                                              card->stream));
    return drained_if_failed(card, order_streams(card, source));
}

fy_status fyi_cuda_copy_from_peer(fy_device *device, fyi_address to, fy_device *peer,
                                  fyi_address from, size_t bytes) {
    fyi_card *card = device->state;
    CUresult result;
    FYI_IN_CONTEXT(result, peer->state, order_streams(peer->state, card));
    FYI_TRY(fyi_cuda_check(peer, "copying to another card", result));
    FYI_IN_CONTEXT(result, card,
                   pull(card, fyi_cuda_pointer(to), peer, fyi_cuda_pointer(from), bytes));
    return fyi_cuda_check(device, "copying from another card", result);
}
