/* A device's parts: what each layer below keeps for it. */
#ifndef FYI_PARTS_H
#define FYI_PARTS_H

#include "device/device.h"

/* Gives a device that a backend has made its parts, and adds it to the list of all. If that fails,
 * the device is closed and freed. */
fy_status fyi_device_assemble(fy_device *device);

/* Closes and frees a device that has no tensors and whose caches have been released. */
fy_status fyi_device_dismantle(fy_device *device);

#endif
