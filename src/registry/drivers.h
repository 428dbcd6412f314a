/* The backends besides the host. */
#ifndef FYI_DRIVERS_H
#define FYI_DRIVERS_H

#include "device/backend.h"
#include "registry/selector.h"

typedef struct fyi_driver_row {
    const fyi_backend *backend;
    fyi_device_kind kind; /* that counts all its devices, and no others */
    unsigned other_kinds; /* a bit for each further kind that may count one of them */
    char absence[1024];   /* why it listed no device; "" if it listed one */
} fyi_driver_row;

/* In the order of preference for a card that several can run. A row without a backend ends it. */
extern fyi_driver_row fyi_drivers[];

/* The row with that `kind`, which must exist. */
const fyi_driver_row *fyi_driver_of(fyi_device_kind kind);

#endif
