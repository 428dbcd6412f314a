/* Giving everything back, before a plug-in that holds Ferry is unloaded. */
#ifndef FERRY_SHUTDOWN_H
#define FERRY_SHUTDOWN_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* Waits for queued work, joins Ferry's threads, closes every device, lost ones too, and frees all
 * of Ferry's memory. A plug-in that links Ferry statically must call it before it is unloaded, and
 * not from a destructor or DllMain; no other program needs to. Drivers stay loaded.
 *
 * No other thread may be in Ferry. While a tensor, pin, exported tensor, timer, recording or
 * block of fy_host_allocate is alive, it fails with FY_ERR_ARGUMENT and has only released the
 * caches. FY_ERR_DRIVER means that all is closed but a driver may still call into Ferry, which must
 * then stay loaded.
 *
 * Ferry can be used again afterwards. Device handles from before, and their strings, are invalid,
 * and each thread's current device is the default again. The settings, the log callback and the
 * state of the generators stay. */
FY_API fy_status fy_shutdown(void);

FY_END_DECLARATIONS

#endif
