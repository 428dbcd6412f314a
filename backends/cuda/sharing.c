/* Sharing the context, the stream and memory with outside code. */
#include "device/sharing.h"

#include "cuda/card.h"

#include <inttypes.h>

typedef struct allocation {
    int ordinal;
    CUdeviceptr start;
    size_t bytes;
} allocation;

static void describe(const fy_device *device, fy_native_device *native) {
    const fyi_card *card = device->state;
    native->device = NULL;
    native->context = card->context;
    native->queue = card->stream;
}

/* For memory mapped piece by piece, as some allocators do, this is the whole reserved range. */
static CUresult find_allocation(CUdeviceptr pointer, allocation *found) {
    FYI_CUDA_TRY(fyi_driver.cuPointerGetAttribute(&found->ordinal,
                                                  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, pointer));
    FYI_CUDA_TRY(fyi_driver.cuPointerGetAttribute(&found->start,
                                                  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, pointer));
    return fyi_driver.cuPointerGetAttribute(&found->bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                            pointer);
}

/* A stray pointer would ruin the context at the first launch, so it is refused here. */
static fy_status claim_pointer(const char *operation, fy_device *device, fyi_claim *claim) {
    CUdeviceptr first = (uintptr_t)claim->memory + (CUdeviceptr)claim->first;
    allocation found = {0};
    CUresult result;
    FYI_IN_CONTEXT(result, device->state, find_allocation(first, &found));
    if (result == CUDA_ERROR_INVALID_VALUE)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: %#llx is not in CUDA memory", operation, first);
    FYI_TRY(fyi_cuda_check(device, operation, result));
    if (found.ordinal != device->identity.index)
        return fyi_fail(FY_ERR_DEVICE, "%s: the memory is on cuda:%d, not on %s", operation,
                        found.ordinal, device->name);
    uint64_t begin = first - found.start;
    uint64_t end = begin + (uint64_t)(claim->end - claim->first);
    if (end > found.bytes)
        return fyi_fail(FY_ERR_INDEX,
                        "%s: the elements lie in bytes %" PRIu64 " to %" PRIu64
                        " of an allocation of %zu bytes",
                        operation, begin, end, found.bytes);
    return FY_OK;
}

const fyi_sharing fyi_cuda_sharing = {
    .api = FY_NATIVE_CUDA,
    .has_pointers = true,
    .describe = describe,
    .claim = claim_pointer,
};
