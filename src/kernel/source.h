/* Assembling device source from the files under kernels/, which are embedded in the library. */
#ifndef FYI_SOURCE_H
#define FYI_SOURCE_H

#include "base/text.h"
#include "device/device.h"
#include "kernel/family.h"

/* Appends a file, with each of its `#include "path"` lines replaced by that file. The first
 * has the common files alone, as the second has for a family of NULL. */
void fyi_source_include(fyi_text *source, const char *path);
void fyi_source_include_from(fyi_text *source, const fyi_kernel_family *family, const char *path);

/* Comes first: no group of the kernel will have more work-items than this. */
void fyi_source_limit_group(fyi_text *source, const fy_device *device, size_t items);

/* In place of that, where every group will have this power of two along axis 0, halved until the
 * device takes it. The second gives the size that the source then depends on, or 0 for none. */
void fyi_source_fix_group(fyi_text *source, const fy_device *device, size_t items);
size_t fyi_source_fixed_group(const fy_device *device, size_t items);

/* Begins a program: the device's facts as macros, its dialect, and the math helpers for the types
 * whose bits (1 << dtype) are set. */
void fyi_source_begin(fyi_text *source, const fy_device *device, uint32_t dtypes);

/* Makes the type the T of the text that follows. */
void fyi_source_select_type(fyi_text *source, fy_dtype dtype);

#endif
