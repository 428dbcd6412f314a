/* Compiled kernels on disk. Nothing here fails or touches the thread's error: trouble with the
 * cache goes to the log, and costs a compilation. */
#ifndef FYI_KERNEL_DISK_H
#define FYI_KERNEL_DISK_H

#include "base/text.h"
#include "device/device.h"

/* Appends what, besides the source, decides a binary. Followed by the source, it is the key. */
void fyi_disk_begin_key(fyi_text *key, const fy_device *device);

/* Whether the cache is on, and has a folder. */
bool fyi_disk_is_enabled(void);

bool fyi_disk_load(fy_device *device, const char *label, const fyi_text *key,
                   fyi_compiled *compiled);

void fyi_disk_save(fy_device *device, const char *label, const fyi_text *key, void *handle);

#endif
