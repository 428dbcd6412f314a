/* fy_wrap_native and fy_pin_memory, with the operation's name in errors. */
#ifndef FYI_SHARE_H
#define FYI_SHARE_H

#include <ferry/interop.h>

fy_tensor *fyi_wrap_native(const char *operation, fy_device *device, fy_dtype dtype,
                           const fy_dims *shape, void *memory, const fy_wrap_options *options);

/* Returns the tensor to give to fyi_unpin. */
fy_tensor *fyi_pin_memory(const char *operation, const fy_tensor *x, fy_native_memory *native);

/* Whether the device's memory handles are addresses, to which bytes can be added. */
bool fyi_has_pointers(const fy_device *device);

#endif
