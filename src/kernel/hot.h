/* Kernels for work that can also be done without them. The work is counted, and once it would have
 * paid for a compilation, the kernel is compiled on a thread of its own. */
#ifndef FYI_KERNEL_HOT_H
#define FYI_KERNEL_HOT_H

#include "kernel/cache.h"

fy_status fyi_hot_open(fy_device *device);
void fyi_hot_close(fy_device *device);
/* Forgets all counts and waiting compilations, and waits for the one that has begun. */
void fyi_hot_clear(fy_device *device);

/* Around a fork. The first waits for a compilation that has begun, and none begins before the
 * second. A child would inherit the compiler's locks, which Intel's runtime takes at exit. */
void fyi_hot_pause(fy_device *device);
void fyi_hot_resume(fy_device *device);

/* The work that a launch counts for, whatever its size. A large kernel, such as a product's or a
 * part of the interpreter, takes longer to compile than a job's, and must earn more. */
int64_t fyi_launch_work(const fy_device *device, bool is_large);

/* Sets `*kernel`, to be released, if it is in memory or on disk. Otherwise it counts `work`, as the
 * tuning's `hot_work` does, and sets NULL: do the work some other way. It compiles at once if this
 * work alone takes much longer than that, or if the background compilation has failed, so that the
 * error is the caller's. */
fy_status fyi_kernel_if_hot(fy_device *device, const fyi_kernel_request *request, int64_t work,
                            fyi_kernel **kernel);

#endif
