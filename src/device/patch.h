/* Writes of single elements, joined into one upload for each piece of memory. A device's batch
 * holds them, under its lock, and sends them after its pieces and before any later work. */
#ifndef FYI_PATCH_H
#define FYI_PATCH_H

#include "device/device.h"

#define FYI_MAX_PATCHES 4

/* What a stretch of a device's memory holds once all the work so far is done. */
typedef struct fyi_stretch {
    size_t start;
    size_t bytes;
    unsigned char *data;
} fyi_stretch;

typedef struct fyi_patch {
    void *memory;
    fyi_stretch copy; /* valid between these two, which count from the memory's start: */
    size_t begin;
    size_t end;
} fyi_patch;

typedef struct fyi_patches {
    atomic_size_t count;
    fyi_patch list[FYI_MAX_PATCHES];
} fyi_patches;

/* Notes a write of `size` bytes at `to`, which lies within `around`. That fills the gaps between
 * writes. False, with no error, if there is no room. */
bool fyi_patches_add(fyi_patches *patches, fyi_address to, const void *element, size_t size,
                     const fyi_stretch *around);

/* After a failure, those that were not sent remain. */
fy_status fyi_patches_send(fy_device *device, fyi_patches *patches);

/* For memory that is being freed; NULL stands for all. */
void fyi_patches_forget(fyi_patches *patches, const void *memory);

#endif
