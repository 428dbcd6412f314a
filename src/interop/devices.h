/* Devices as outside code names them: by API and index, or by their native handles. */
#ifndef FYI_INTEROP_DEVICES_H
#define FYI_INTEROP_DEVICES_H

#include "device/sharing.h"

/* Of an open device. */
fy_native_device fyi_native_device(const fy_device *device);

/* The open device for DLPack's type and id. OpenCL's ids mean nothing between libraries, so there
 * the context of `memory` decides, unless that is NULL. */
fy_device *fyi_device_for_dlpack(const char *operation, int type, int id, void *memory);

/* For fy_shutdown. */
void fyi_forget_adopted_devices(void);

#endif
