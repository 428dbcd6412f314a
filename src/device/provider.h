/* A library that a backend has loaded for a device, and how far it is trusted. The backend keeps
 * one for as long as the device lives; tensor/trust.h fills in the verdicts. */
#ifndef FYI_PROVIDER_H
#define FYI_PROVIDER_H

#include "base/dtype.h"

#include <stdatomic.h>

#define FYI_MOST_ROUTES 8

typedef enum fyi_verdict {
    FYI_UNTRIED,
    FYI_TRUSTED,
    FYI_SET_ASIDE
} fyi_verdict;

typedef struct fyi_provider {
    const char *name;
    atomic_uchar verdicts[FYI_MOST_ROUTES][FYI_DTYPE_COUNT];
} fyi_provider;

#endif
