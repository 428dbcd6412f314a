/* From a device string to an open device. */
#ifndef FYI_SELECT_H
#define FYI_SELECT_H

#include "device/device.h"

#define FYI_FORCED_CPU "the CPU is forced (FERRY_FORCE_CPU, fy_configure or fy_set_force_cpu)"

/* `current` gives the device that a name with no index prefers, or NULL, and leaves the thread's
 * error alone. It is called only for such a name, and may itself be NULL. */
fy_device *fyi_device_select(const char *name, fy_device *(*current)(void));

/* Opens a device, unless it is unusable or the CPU is forced. */
fy_status fyi_device_admit(fy_device *device);

#endif
