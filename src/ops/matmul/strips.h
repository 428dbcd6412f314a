/* A vector times a large matrix that is not in memory, as a CPU takes it: each strip of the matrix
 * is computed into the cache and multiplied there. The bits are those of storing it first. */
#ifndef FYI_MATMUL_STRIPS_H
#define FYI_MATMUL_STRIPS_H

#include "device/device.h"

/* `gemm` has the type and the sizes. Tells whether the product suits, and if so sets `*result`,
 * which is NULL after a failure. The temporaries belong to the caller's scope. */
bool fyi_multiply_in_strips(const fy_tensor *a, const fy_tensor *b, const fyi_gemm *gemm,
                            const fy_dims *shape, fy_tensor **result);

#endif
