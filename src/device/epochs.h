/* How far into a device's queue a copy beside it has to wait. The queue's work falls into numbered
 * epochs, each of which ends with a fence or a wait, and memory notes the last that used it. */
#ifndef FYI_EPOCHS_H
#define FYI_EPOCHS_H

#include "device/device.h"

#define FYI_EPOCH_FENCES 16

/* The fences that end the latest epochs, oldest first. Their holder has a lock for them. */
typedef struct fyi_epochs {
    size_t count;
    struct {
        uint64_t epoch;
        void *fence;
    } ends[FYI_EPOCH_FENCES];
} fyi_epochs;

/* That of all the work that has been queued so far, or is in the batch. It is above 0. */
static inline uint64_t fyi_epoch_now(const fy_device *device) {
    return device->epochs_ended + 1;
}

/* Ends it, before a wait for the whole queue; the second follows such a wait that succeeded. */
static inline uint64_t fyi_epoch_end(fy_device *device) {
    return ++device->epochs_ended;
}
void fyi_epoch_finish(fy_device *device, uint64_t epoch);

/* Notes work on the memory, once that has been queued. */
static inline void fyi_note_use(fyi_resource *memory) {
    fyi_raise(&memory->last_use, fyi_epoch_now(memory->device));
}

/* The same where the memory is not known: every later copy waits for the work. */
static inline void fyi_note_unknown_use(fy_device *device) {
    fyi_raise(&device->unknown_use, fyi_epoch_now(device));
}

/* Ends the present epoch with a fence. */
fy_status fyi_epochs_divide(fy_device *device, fyi_epochs *epochs);

/* The earliest fence that follows an epoch's work, or NULL if that is done. It stays the list's. */
fy_status fyi_epochs_fence(fy_device *device, fyi_epochs *epochs, uint64_t epoch, void **fence);

/* Releases the fences up to that of an epoch. */
void fyi_epochs_forget(fy_device *device, fyi_epochs *epochs, uint64_t epoch);

#endif
