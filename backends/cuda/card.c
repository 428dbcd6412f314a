/* Contexts, errors and optional libraries. */
#include "cuda/card.h"

#include "trace/log.h"

#include <stdio.h>

fyi_driver_api fyi_driver;

fyi_visit fyi_cuda_enter(const fyi_card *card) {
    CUcontext current = NULL;
    fyi_visit visit = {fyi_driver.cuCtxGetCurrent(&current), false};
    if (visit.result == CUDA_SUCCESS && current != card->context) {
        visit.result = fyi_driver.cuCtxPushCurrent(card->context);
        visit.pushed = visit.result == CUDA_SUCCESS;
    }
    return visit;
}

CUresult fyi_cuda_leave(fyi_visit visit) {
    CUcontext popped;
    if (visit.pushed)
        fyi_driver.cuCtxPopCurrent(&popped);
    return visit.result;
}

fyi_reason fyi_cuda_describe(CUresult result) {
    const char *name = NULL;
    const char *meaning = NULL;
    fyi_driver.cuGetErrorName(result, &name);
    fyi_driver.cuGetErrorString(result, &meaning);
    fyi_reason reason = {0};
    if (name && meaning)
        snprintf(reason.text, sizeof reason.text, "%s: %s", name, meaning);
    else
        snprintf(reason.text, sizeof reason.text, "CUDA error %d", result);
    return reason;
}

/* After one of these the driver answers every call on the context with it. */
static bool is_sticky(CUresult result) {
    /* Older toolkits have no names for these: a contained fault, a leak of tensor memory, a client
     * that MPS ended, and a fault in an external device. */
    if (result == 226 || result == 721 || result == 810 || result == 911)
        return true;
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ASSERT || result == CUDA_ERROR_ECC_UNCORRECTABLE ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

fy_status fyi_cuda_check(const fy_device *device, const char *action, CUresult result) {
    if (result == CUDA_SUCCESS)
        return FY_OK;
    fyi_reason reason = fyi_cuda_describe(result);
    const char *outlook = is_sticky(result)
                              ? "; an earlier kernel may be the cause, and the device "
                                "is unusable until the process restarts"
                              : "";
    return fyi_fail(result == CUDA_ERROR_OUT_OF_MEMORY ? FY_ERR_MEMORY : FY_ERR_DRIVER,
                    "%s on %s: %s%s", action, device->name, reason.text, outlook);
}

fyi_provider *fyi_cuda_find(fy_device *device, fyi_cuda_library *library, const char *name,
                            bool (*load)(fyi_card *card, int toolkit, fyi_reason *reason)) {
    fyi_card *card = device->state;
    fyi_reason telling = {0};
    fyi_lock(&library->mutex);
    int toolkit = library->tried ? 0 : FYI_CUDA_MAJOR(card->target.version);
    for (; toolkit >= FYI_OLDEST_TOOLKIT && !library->provider.name; toolkit--) {
        fyi_reason reason = {0};
        if (load(card, toolkit, &reason))
            library->provider.name = name;
        else if (!telling.text[0] || (reason.was_found && !telling.was_found))
            telling = reason;
    }
    library->tried = true;
    fyi_unlock(&library->mutex);
    if (library->provider.name)
        return &library->provider;
    if (telling.text[0])
        fyi_log(telling.was_found ? FY_LOG_WARNING : FY_LOG_INFO, "%s: doing without %s (%s)",
                device->name, name, telling.text);
    return NULL;
}
