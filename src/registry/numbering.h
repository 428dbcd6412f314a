/* Which device each "kind:N" stands for. A pure function of the devices' identities. */
#ifndef FYI_NUMBERING_H
#define FYI_NUMBERING_H

#include "device/device.h"
#include "registry/drivers.h"

/* A device that a driver listed. */
typedef struct fyi_listing {
    fy_device *device;
    const fyi_driver_row *driver;
    int index[FYI_NUMBERED_KINDS]; /* FYI_NO_INDEX in the kinds that do not count it */
    char note[400];
} fyi_listing;

/* Sorts the listings for display, and fills their indices and notes, and their devices' names,
 * ids and selectors. */
void fyi_number_devices(fyi_listing *listings, size_t count);

#endif
