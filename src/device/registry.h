/* The devices of the machine. The lists are made on first use, and then never change. */
#ifndef FYI_REGISTRY_H
#define FYI_REGISTRY_H

#include "device/numbering.h"

/* "cpu", not yet opened. Loads no driver. */
fy_device *fyi_host_device(void);

/* The rest load every driver, even while the CPU is forced, and set no error. */
size_t fyi_driver_device_count(void);
fy_device *fyi_driver_device_at(size_t index);
const fyi_listing *fyi_listings(size_t *count);

/* The device "kind:index", or NULL. */
fy_device *fyi_numbered_device(fyi_device_kind kind, int index);

/* Why the backend listed no device, or NULL if it listed one. */
const char *fyi_opencl_absence(void);
const char *fyi_cuda_absence(void);

#endif
