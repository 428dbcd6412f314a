/* The matrix product on memory, for operations that are built on it. */
#ifndef FYI_MATMUL_H
#define FYI_MATMUL_H

#include "device/device.h"

/* Queues c = alpha * a @ b + beta * c through the device's library, or else a built-in kernel.
 * Unlike the backend's hook it takes every type, any strides, and sizes of 0. c may not overlap a,
 * b or itself. For integers and bools, alpha is 1 and beta is 0 or 1. */
fy_status fyi_gemm_run(fy_device *device, const fyi_gemm *gemm);

/* Whether the product is of a type and a shape that the device's library would be given, were its
 * strides suitable. */
bool fyi_gemm_wants_library(fy_device *device, const fyi_gemm *gemm);

/* Rewrites the strides of matrices in the form that the hook asks for, if they have one. */
bool fyi_matrices_normalize(fyi_matrices *x, int64_t rows, int64_t columns);

/* The built-in kernels alone; only k may be 0. */
fy_status fyi_gemm_builtin(fy_device *device, const fyi_gemm *gemm);

/* The same product, computed as the transpose of b' @ a'. */
fyi_gemm fyi_gemm_transposed(const fyi_gemm *gemm);

#endif
