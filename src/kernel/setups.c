#include "kernel/setups.h"

#include "device/pool.h"

#include <stdlib.h>
#include <string.h>

#define MOST_BYTES ((uint64_t)256 << 20)

struct fyi_setups {
    fyi_mutex mutex; /* no other lock is taken under it */
    fyi_setup *newest;
};

fy_status fyi_setups_open(fy_device *device) {
    device->setups = fyi_allocate_zeroed(1, sizeof *device->setups);
    if (!device->setups)
        return FY_ERR_MEMORY;
    fyi_mutex_init(&device->setups->mutex);
    return FY_OK;
}

void fyi_setups_close(fy_device *device) {
    free(device->setups);
}

fyi_mutex *fyi_setups_mutex(fy_device *device) {
    return &device->setups->mutex;
}

uint64_t fyi_setups_budget(const fy_device *device) {
    uint64_t share = fyi_pool_budget(device) / 16;
    return share < MOST_BYTES ? share : MOST_BYTES;
}

void fyi_setup_release(fyi_setup *setup) {
    if (--setup->users == 0)
        setup->destroy(setup);
}

static void hold(fyi_resource *resource, bool held) {
    fyi_setup *setup = (fyi_setup *)resource;
    if (held)
        setup->users++;
    else
        fyi_setup_release(setup);
}

void fyi_setup_begin(fyi_setup *setup, fy_device *device, const fyi_setup_key *key,
                     void (*destroy)(fyi_setup *setup)) {
    *setup = (fyi_setup){{device, hold}, *key, destroy, .users = 1};
}

/* Keeps the newest that fit both bounds, and tells whether it dropped any. */
static bool trim(struct fyi_setups *setups, int count, uint64_t bytes) {
    fyi_setup *dropped = NULL;
    fyi_lock(&setups->mutex);
    for (fyi_setup **link = &setups->newest; *link;) {
        fyi_setup *setup = *link;
        if (count > 0 && setup->bytes <= bytes) {
            count--;
            bytes -= setup->bytes;
            link = &setup->older;
        } else {
            *link = setup->older;
            setup->older = dropped;
            dropped = setup;
        }
    }
    fyi_unlock(&setups->mutex);
    bool dropped_any = dropped != NULL;
    while (dropped) {
        fyi_setup *setup = dropped;
        dropped = setup->older;
        fyi_setup_release(setup);
    }
    return dropped_any;
}

bool fyi_setups_clear(fy_device *device) {
    /* A library's plan would be released through a driver that cannot serve this process. */
    return !fyi_device_is_inherited(device) && trim(device->setups, 0, 0);
}

/* Makes the kept setup, or else `fresh`, the newest, and gives it one more user. */
static fyi_setup *use(struct fyi_setups *setups, const fyi_setup_key *key, fyi_setup *fresh) {
    fyi_lock(&setups->mutex);
    fyi_setup **link = &setups->newest;
    while (*link && memcmp(&(*link)->key, key, sizeof *key) != 0)
        link = &(*link)->older;
    fyi_setup *setup = *link ? *link : fresh;
    if (*link)
        *link = setup->older;
    if (setup) {
        setup->older = setups->newest;
        setups->newest = setup;
        setup->users++;
    }
    fyi_unlock(&setups->mutex);
    return setup;
}

fyi_setup *fyi_setup_find(fy_device *device, const fyi_setup_key *key) {
    return use(device->setups, key, NULL);
}

fyi_setup *fyi_setup_keep(fyi_setup *setup, uint64_t bytes) {
    fy_device *device = setup->resource.device;
    setup->bytes = bytes;
    fyi_setup *kept = use(device->setups, &setup->key, setup);
    if (kept != setup)
        fyi_setup_release(setup);
    trim(device->setups, FYI_MOST_SETUPS, fyi_setups_budget(device));
    return kept;
}
