/* A vendor's library runs code that nobody may have tried on this card, so each way through it must
 * give a known answer first, and Ferry's own code runs whatever it fails at. */
#ifndef FYI_TRUST_H
#define FYI_TRUST_H

#include "device/provider.h"
#include "tensor/tensor.h"

typedef struct fyi_route {
    fy_device *device;
    fyi_provider *library;
    const char *label; /* such as "LU" */
    int number;        /* below FYI_MOST_ROUTES */
    fy_dtype dtype;
} fyi_route;

/* Runs `check` unless the route has a verdict: in a scope of its own, and in earnest even while the
 * thread records. It fails only for what is no fault of the library's, such as a lack of memory. */
fy_status fyi_route_check(const fyi_route *route,
                          fy_status (*check)(const fyi_route *route, bool *right), bool *trusted);

/* Takes the status of work that was offered to the library. A refusal (FY_ERR_UNAVAILABLE) or a
 * failure of the library's (FY_ERR_DRIVER) is logged, gives the thread its `earlier` error back,
 * and becomes FY_OK with `*done` false. */
fy_status fyi_route_settle(const fyi_route *route, fy_status status, const fyi_error *earlier,
                           bool *done);

/* What a public query says of a hook that finds a library, which may be NULL. */
const char *fyi_provider_name(fy_device *device, fyi_provider *(*find)(fy_device *device));

#endif
