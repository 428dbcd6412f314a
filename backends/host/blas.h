/* The host's matrix products through a tuned CBLAS, loaded on first use. These are the backend's
 * `gemm` and `gemm_provider`. */
#ifndef FYI_HOST_BLAS_H
#define FYI_HOST_BLAS_H

#include "device/backend.h"
#include "host/blas_library.h"

fy_status fyi_blas_gemm(fy_device *device, const fyi_gemm *gemm, bool *done);
const char *fyi_blas_provider(fy_device *device);
bool fyi_blas_declines(const fy_device *device, fy_dtype dtype);

/* The library itself, or NULL. Tuned ones hold LAPACK too. */
const fyi_blas_library *fyi_blas_in_use(void);

#endif
