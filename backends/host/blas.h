/* The host's matrix products through a tuned CBLAS, loaded on first use. These are the backend's
 * `gemm` and `gemm_provider`. */
#ifndef FYI_HOST_BLAS_H
#define FYI_HOST_BLAS_H

#include "device/backend.h"

fy_status fyi_blas_gemm(fy_device *device, const fyi_gemm *gemm, bool *done);
const char *fyi_blas_provider(fy_device *device);

/* The library itself, or NULL. Tuned ones hold LAPACK too. */
void *fyi_blas_library(void);
/* Whether a library takes 64-bit integers under the usual names, which Ferry cannot call. */
bool fyi_blas_has_wide_integers(void *library);

#endif
