#ifndef FYI_HOST_LAUNCH_H
#define FYI_HOST_LAUNCH_H

#include "device/device.h"

/* The backend's `launch`, for an entry point of a kernel file. */
fy_status fyi_host_launch(fy_device *device, void *kernel, const fyi_launch *grid);

#endif
