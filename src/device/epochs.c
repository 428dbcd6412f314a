#include "device/epochs.h"

#include "device/queue.h"

#include <string.h>

void fyi_epoch_finish(fy_device *device, uint64_t epoch) {
    fyi_raise(&device->epochs_finished, epoch);
}

void fyi_epochs_forget(fy_device *device, fyi_epochs *epochs, uint64_t epoch) {
    size_t gone = 0;
    for (; gone < epochs->count && epochs->ends[gone].epoch <= epoch; gone++)
        device->backend->fence_release(device, epochs->ends[gone].fence);
    epochs->count -= gone;
    memmove(epochs->ends, epochs->ends + gone, epochs->count * sizeof epochs->ends[0]);
}

/* A copy that would have waited for the oldest fence waits for the next, unless it need not wait.
 */
static fy_status make_room(fy_device *device, fyi_epochs *epochs) {
    fyi_epochs_forget(device, epochs, device->epochs_finished);
    if (epochs->count < FYI_EPOCH_FENCES)
        return FY_OK;
    bool reached = false;
    FYI_TRY(device->backend->fence_reached(device, epochs->ends[0].fence, false, &reached));
    if (reached)
        fyi_epoch_finish(device, epochs->ends[0].epoch);
    fyi_epochs_forget(device, epochs, epochs->ends[0].epoch);
    return FY_OK;
}

fy_status fyi_epochs_divide(fy_device *device, fyi_epochs *epochs) {
    FYI_TRY(make_room(device, epochs));
    uint64_t epoch = fyi_epoch_end(device);
    fyi_mark end;
    FYI_TRY(fyi_queue_mark(device, &end));
    epochs->ends[epochs->count].epoch = epoch;
    epochs->ends[epochs->count++].fence = end.fence;
    return FY_OK;
}

fy_status fyi_epochs_fence(fy_device *device, fyi_epochs *epochs, uint64_t epoch, void **fence) {
    *fence = NULL;
    if (epoch <= device->epochs_finished)
        return FY_OK;
    if (epochs->count == 0 || epochs->ends[epochs->count - 1].epoch < epoch)
        FYI_TRY(fyi_epochs_divide(device, epochs));
    size_t first = 0;
    while (first + 1 < epochs->count && epochs->ends[first].epoch < epoch)
        first++;
    *fence = epochs->ends[first].fence;
    return FY_OK;
}
