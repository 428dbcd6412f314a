/* Noticing a long call, and stopping it. */
#ifndef FERRY_INTERRUPT_H
#define FERRY_INTERRUPT_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* Whether the running call should stop. It is asked often, so it should be quick. It may call
 * Ferry, and is not asked again meanwhile. A scope of the running call may own the handles that it
 * makes, so keep one with fy_retain. */
typedef bool (*fy_interrupt_check)(void *context);

/* Sets the calling thread's check; NULL removes it. The thread's calls ask it before each kernel
 * and transfer, and every few milliseconds of a wait of seconds for a device. If it says so they
 * fail with FY_ERR_INTERRUPTED, which leaves every tensor as it was: a write that has begun is
 * finished, and pending tensors stay pending. Queued kernels cannot be called back, so a thread
 * with a check waits rather than queue more than about a second of work. The threads of a parallel
 * call stop when the check of their caller says so. */
FY_API void fy_set_interrupt_check(fy_interrupt_check check, void *context);

/* Sets a function, for all threads, with which a binding can keep its interpreter's lock through
 * the calls that turn out to be brief; NULL removes it. An elementwise call, a product, or a read
 * or write of elements calls it before it compiles, waits for a device or another thread, or runs a
 * kernel that is not tiny. It may be called often, with Ferry's locks held, so it must
 * not wait or call Ferry, except to set an interrupt check. */
FY_API void fy_set_delay_notice(void (*notice)(void));

FY_END_DECLARATIONS

#endif
