/* The file of a device's saved choices, in the kernel cache's folder. */
#ifndef FYI_TUNING_FILE_H
#define FYI_TUNING_FILE_H

#include "device/device.h"

typedef struct fyi_tuning_path {
    char text[4096 + 32];
} fyi_tuning_path;

/* Fails if the user has no folder for a cache. */
fy_status fyi_tuning_file_path(const fy_device *device, fyi_tuning_path *path);

/* All zeros unless the file is whole, and of this driver and version. It leaves the thread's error
 * alone, and tells the log why it ignores a file. */
fyi_tuning fyi_tuning_file_read(const fy_device *device);

fy_status fyi_tuning_file_write(const fy_device *device, fyi_tuning saved);
fy_status fyi_tuning_file_remove(const fy_device *device);

#endif
