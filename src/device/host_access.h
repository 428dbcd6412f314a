/* What a backend with memory of its own provides, so that its device can reach the host's memory
 * directly. Every function takes an open device. */
#ifndef FYI_HOST_ACCESS_H
#define FYI_HOST_ACCESS_H

#include "device/device.h"

/* Host memory as a driver knows it. */
typedef struct fyi_host_block {
    char *pointer;
    size_t bytes;
    void *memory; /* the backend's handle, if it has one */
} fyi_host_block;

/* A copy that runs beside the device's queue. Uploads run in order, and so do downloads. */
typedef struct fyi_copy {
    bool is_upload;
    fyi_address address;
    char *data; /* pinned */
    size_t bytes;
    void *after[2]; /* fences that it waits for; either may be NULL */
} fyi_copy;

typedef struct fyi_host_access {
    /* Fills in a block of which the size is set: for copies, or if `unified` as memory that kernels
     * and the host can both use at any time. It leaves the pointer NULL, and succeeds, where it has
     * nothing better than ordinary pages. */
    fy_status (*allocate)(fy_device *device, bool unified, fyi_host_block *block);
    /* No copy uses it, but queued kernels may. Never sets an error. */
    void (*free)(fy_device *device, bool unified, const fyi_host_block *block);

    /* Optional, with the backend's `borrow`: whether kernels would work on these very pages. It may
     * move the block's start down within its page. */
    bool (*can_borrow)(const fy_device *device, fyi_host_block *block, bool read_only);
    /* Lets the host use a borrowed block, after a wait for the queue, or else kernels again. */
    fy_status (*hand_over)(fy_device *device, const fyi_host_block *block, bool to_host);

    /* Sets the copy on its way, and gives a fence that follows it, or NULL if it is done. After a
     * failure it has not begun. One thread calls it at a time. */
    fy_status (*start)(fy_device *device, const fyi_copy *copy, void **fence);
    /* Makes what joins the queue from here on wait for such a fence. */
    fy_status (*follow)(fy_device *device, void *fence);
} fyi_host_access;

#endif
