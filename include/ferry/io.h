/* Text and files. Paths are UTF-8. */
#ifndef FERRY_IO_H
#define FERRY_IO_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* The tensor as NumPy's str() would show it, whatever the locale. Like snprintf, it writes at most
 * `capacity` bytes, ends them with a zero, and returns the length of the whole text; -1 on failure.
 */
FY_API int64_t fy_format(const fy_tensor *x, char *text, size_t capacity);

/* Writes that text and a newline to standard output. */
FY_API fy_status fy_print(const fy_tensor *x);

/* The tensor in a file, on a device. */
FY_API fy_tensor *fy_load(fy_device *device, const char *path);

/* Writes a .npy file. A failure leaves any old file at `path` whole. */
FY_API fy_status fy_save(const char *path, const fy_tensor *x);

FY_END_DECLARATIONS

#endif
