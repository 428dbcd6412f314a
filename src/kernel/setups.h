/* What operations work out for one problem and keep between calls, such as the tables of a
 * transform or a library's plan. A device keeps those used last, within a count and a budget. */
#ifndef FYI_SETUPS_H
#define FYI_SETUPS_H

#include "device/device.h"
#include "device/resource.h"

#define FYI_MOST_SETUPS 64

/* The first number is a tag for the operation, and unused ones are 0. */
typedef struct fyi_setup_key {
    int64_t numbers[8];
} fyi_setup_key;

/* The first member of an operation's own struct. */
typedef struct fyi_setup {
    fyi_resource resource;
    fyi_setup_key key;
    void (*destroy)(struct fyi_setup *setup); /* called with no lock held */
    uint64_t bytes;                           /* of device memory */
    atomic_int users;                         /* the device is one */
    struct fyi_setup *older;
} fyi_setup;

/* The most device memory that they hold together. */
uint64_t fyi_setups_budget(const fy_device *device);

/* The setup that has the key, with one more user; or NULL. */
fyi_setup *fyi_setup_find(fy_device *device, const fyi_setup_key *key);

/* Starts one that is not kept yet. Its user is the caller. */
void fyi_setup_begin(fyi_setup *setup, fy_device *device, const fyi_setup_key *key,
                     void (*destroy)(fyi_setup *setup));

/* Keeps it, and returns it. If another thread has kept its like meanwhile, this releases it and
 * returns that one. */
fyi_setup *fyi_setup_keep(fyi_setup *setup, uint64_t bytes);

void fyi_setup_release(fyi_setup *setup);

fy_status fyi_setups_open(fy_device *device);
/* Tells whether there were any. */
bool fyi_setups_clear(fy_device *device);
void fyi_setups_close(fy_device *device);
fyi_mutex *fyi_setups_mutex(fy_device *device);

#endif
