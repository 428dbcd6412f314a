/* What a backend with memory of its own provides, so that outside code can share it. */
#ifndef FYI_SHARING_H
#define FYI_SHARING_H

#include "device/device.h"

#include <ferry/interop.h>

/* Bytes `first` up to `end` of a caller's memory handle. */
typedef struct fyi_claim {
    void *memory;
    int64_t first;
    int64_t end;
    bool read_only; /* the backend sets it if the memory cannot be written */
} fyi_claim;

typedef struct fyi_sharing {
    fy_native_api api;
    bool has_pointers; /* a handle is an address, to which bytes can be added */

    /* These take an open device. The first fills the three handles. */
    void (*describe)(const fy_device *device, fy_native_device *native);
    /* Checks that the device's kernels can use those bytes, and takes a reference if the memory is
     * counted. `release` drops it, and is NULL if it is not. */
    fy_status (*claim)(const char *operation, fy_device *device, fyi_claim *claim);
    void (*release)(void *memory);

    /* Optional: the context that a memory handle belongs to; NULL if it cannot be told. */
    void *(*context_of)(void *memory);
    /* Optional: a closed device without a name, which will work on the application's queue. */
    fy_device *(*adopt)(const char *operation, void *context, void *queue);
} fyi_sharing;

#endif
