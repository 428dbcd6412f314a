#include "device/users.h"

#include "device/device.h"

_Thread_local bool fyi_is_guest;
static atomic_int calls_with_guests;

void fyi_guests_arrive(void) {
    calls_with_guests++;
}

void fyi_guests_leave(void) {
    calls_with_guests--;
}

fy_status fyi_device_join(fy_device *device) {
    FYI_TRY(fyi_device_open(device));
    const void *user = device->user;
    if (user == &fyi_is_guest || user == device || (user && fyi_is_guest))
        return FY_OK;
    fyi_lock(&device->open_mutex);
    if (!fyi_is_guest)
        device->user = device->user ? (const void *)device : &fyi_is_guest;
    fyi_unlock(&device->open_mutex);
    return FY_OK;
}

bool fyi_device_claim(fy_device *device) {
    fyi_lock(&device->open_mutex);
    if (device->user != &fyi_is_guest) {
        fyi_unlock(&device->open_mutex);
        return false;
    }
    /* A guest that arrives after the count is read finds no user, and waits for the lock. */
    device->user = NULL;
    if (calls_with_guests == 0)
        return true;
    fyi_device_release(device);
    return false;
}

void fyi_device_release(fy_device *device) {
    device->user = &fyi_is_guest;
    fyi_unlock(&device->open_mutex);
}
