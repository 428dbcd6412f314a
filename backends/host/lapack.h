/* The host's factorisations through LAPACK, loaded on first use. These are the backend's `factor`
 * and `factors_fast`. */
#ifndef FYI_HOST_LAPACK_H
#define FYI_HOST_LAPACK_H

#include "device/backend.h"
#include "device/factoring.h"

fy_status fyi_lapack_factor(fy_device *device, fyi_factoring *task);
bool fyi_lapack_is_tuned(fy_device *device);

#endif
