/* The devices of the machine. The lists are made on first use, and stay until fy_shutdown. */
#ifndef FYI_REGISTRY_H
#define FYI_REGISTRY_H

#include "registry/numbering.h"

/* "cpu", not yet opened. Loads no driver. */
fy_device *fyi_host_device(void);

/* For fy_shutdown, which frees the devices. Inherited ones stay listed. */
void fyi_forget_listed_devices(void);

/* Loads every driver, even while the CPU is forced, and lists their devices. It fails only for want
 * of host memory; then none is listed, and the next call tries again. */
fy_status fyi_list_drivers(void);

/* The rest call that, and find no device if it fails. */
size_t fyi_driver_device_count(void);
fy_device *fyi_driver_device_at(size_t index);
const fyi_listing *fyi_listings(size_t *count);

/* The device "kind:index", or NULL. */
fy_device *fyi_numbered_device(fyi_device_kind kind, int index);

#endif
