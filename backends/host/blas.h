/* The host's matrix products through a tuned CBLAS, loaded on first use. These are the backend's
 * `gemm` and `gemm_provider`. */
#ifndef FYI_HOST_BLAS_H
#define FYI_HOST_BLAS_H

#include "device/backend.h"

fy_status fyi_blas_gemm(fy_device *device, const fyi_gemm *gemm, bool *done);
const char *fyi_blas_provider(fy_device *device);

#endif
