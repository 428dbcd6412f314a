/* The host's factorisations through LAPACK, loaded on first use. These are the backend's `factor`
 * and `factor_library`. */
#ifndef FYI_HOST_LAPACK_H
#define FYI_HOST_LAPACK_H

#include "device/backend.h"
#include "device/factoring.h"
#include "device/provider.h"

fy_status fyi_lapack_factor(fy_device *device, fyi_factoring *task);
fyi_provider *fyi_lapack_tuned(fy_device *device);

#endif
