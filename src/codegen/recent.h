/* The last few reductions that a device has interpreted for want of their kernels. Most reductions
 * run when they are called, so only these can tell fy_prepare what to compile for such a result. */
#ifndef FYI_RECENT_H
#define FYI_RECENT_H

#include "codegen/job.h"

fy_status fyi_recent_open(fy_device *device);
void fyi_recent_close(fy_device *device);

/* One that wants no kernel is kept only as the next pass of the one before it. */
void fyi_recent_note(fy_device *device, const fyi_job *job, bool wants_kernel);

/* Compiles the one that last wrote to the memory, and the passes before it. */
fy_status fyi_recent_compile(fy_device *device, const void *memory);

#endif
