/* Small Hermitian eigenproblems and SVDs in the GPU shape. They work inside a scope, and wait to
 * learn whether the matrices were finite. */
#ifndef FYI_LINALG_JACOBI_H
#define FYI_LINALG_JACOBI_H

#include "ops/linalg/stack.h"

/* Whether a team's local memory holds a matrix whose shorter side is this. */
bool fyi_suits_jacobi(const fy_device *device, fy_dtype dtype, int64_t side, bool with_vectors);

/* `x` has elements, and is f32, f64, c64 or c128. The results are the values, and then the
 * eigenvectors, or u and vh. */
fy_status fyi_jacobi_eigh(const char *operation, const fy_tensor *x, bool with_vectors,
                          fy_tensor **results);
fy_status fyi_jacobi_svd(const char *operation, const fy_tensor *x, bool with_vectors, bool full,
                         fy_tensor **results);

#endif
