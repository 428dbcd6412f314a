/* A region is host memory that is set aside for a device. A pinned one serves copies. Kernels use a
 * unified one, which the host and the device have by turns: the device from the first command that
 * uses it, and the host from the next fy_synchronize. Where kernels cannot work on the host's
 * pages, each change of turn copies the region to or from a mirror on the device. */
#ifndef FYI_REGION_H
#define FYI_REGION_H

#include "device/host_access.h"

typedef struct fyi_region fyi_region;

fy_status fyi_regions_open(fy_device *device);
void fyi_regions_close(fy_device *device);
fyi_mutex *fyi_regions_mutex(fy_device *device);

/* How many fy_host_allocate has made that are not gone yet. */
size_t fyi_regions_allocated(const fy_device *device);

/* A reference to the pinned region that holds all these bytes, or NULL, with no error. */
fyi_region *fyi_region_pinned(fy_device *device, const void *data, size_t bytes);
bool fyi_is_in_pinned_region(fy_device *device, const void *data, size_t bytes);

/* Host memory that a tensor wraps, and what to call, if anything, once it is no longer needed. */
typedef struct fyi_lent {
    char *data;
    size_t bytes;
    bool read_only;
    void (*release)(void *context);
    void *context;
} fyi_lent;

/* A reference to a region through which kernels reach the bytes, and where they find them. On
 * "cpu", memory that is in no region needs none, and gives NULL. */
fy_status fyi_region_unified(const char *operation, fy_device *device, const fyi_lent *lent,
                             fyi_region **region, fyi_address *address);

/* Drops a reference, with no lock held; NULL is ignored. The second then makes the call that is
 * owed, or leaves it to the region's end if this memory is what the region stands on. */
void fyi_region_release(fyi_region *region);
void fyi_region_end_loan(fyi_region *region, const fyi_lent *lent);

/* The device has a unified region between these two, and afterwards. Only call the second if the
 * first succeeded. */
fy_status fyi_region_begin_use(fyi_region *region);
void fyi_region_end_use(fyi_region *region);

/* Gives the host every unified region that is not in use. */
fy_status fyi_regions_hand_back(fy_device *device);

#endif
