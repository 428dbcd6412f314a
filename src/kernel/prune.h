/* Dropping what a kernel does not use from its source. */
#ifndef FYI_KERNEL_PRUNE_H
#define FYI_KERNEL_PRUNE_H

#include "base/text.h"
#include "device/device.h"

/* Where a user's text begins, which is at the first #line; NULL if all is Ferry's. */
const char *fyi_source_users_part(const char *source);

/* Removes, from the source that begins at `start`, the branches of conditionals that no compiler
 * would take, and the macros and the functions that nothing refers to. A function is one that
 * begins with FY_FUNCTION or FY_SLOW_FUNCTION. A user's part stays as it is. Ferry's part must have
 * no comments, and no brackets in quotes. */
void fyi_source_prune(fyi_text *source, size_t start, const fy_device *device);

#endif
