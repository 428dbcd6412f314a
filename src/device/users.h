/* Which threads plan work for a device. They read its tuning without a lock, and a plan may read a
 * value twice. So only the sole user may change it, and after a second has come nobody does.
 *
 * A device's `user` is NULL, the address of that thread's fyi_is_guest, or the device itself. */
#ifndef FYI_USERS_H
#define FYI_USERS_H

#include <ferry/device.h>

/* Set in a thread that lives within one call of another, and so counts only until that returns. */
extern _Thread_local bool fyi_is_guest;

/* These go around such a call. */
void fyi_guests_arrive(void);
void fyi_guests_leave(void);

/* Opens the device, and counts this thread among its users. */
fy_status fyi_device_join(fy_device *device);

/* If this thread is the sole user, takes the device's `open_mutex`, keeps newcomers waiting until
 * the release, and gives true. */
bool fyi_device_claim(fy_device *device);
void fyi_device_release(fy_device *device);

#endif
