/* The matrix product on memory, for operations that are built on it. */
#ifndef FYI_MATMUL_H
#define FYI_MATMUL_H

#include "kernel/ending.h"

/* How the elements of a and b lie in memory, as kernels/matmul/arguments.h lists. Zeroed, they have
 * the product's type. Otherwise that is f32, i32 or u32, k is not 0, and only b may be in blocks.
 */
typedef struct fyi_forms {
    int a;
    int b;
} fyi_forms;

/* A matrix with fewer elements is converted, which saves a driver a kernel. So is one whose inner
 * axis is shorter, and fills too few vectors. */
#define FYI_FEWEST_NARROW 256
#define FYI_SHORTEST_NARROW 16

/* The form in which a product in one type reads an operand of another; 0 if it has none. */
int fyi_form_of(fy_dtype stored, fy_dtype product);

/* Turns the operands' common type into the one to multiply in, for a result of a valid type. */
fy_status fyi_widen_for_result(const char *operation, fy_dtype result, fy_dtype *common);

/* Queues c = alpha * a @ b + beta * c through the device's library, or else a built-in kernel.
 * Unlike the backend's hook it takes every type, any strides, and sizes of 0. c may not overlap a,
 * b or itself. For integers and bools, alpha is 1 and beta is 0 or 1. */
fy_status fyi_gemm_run(fy_device *device, const fyi_gemm *gemm);

/* The same in some manner. An ending needs a c that is all of a row-major result. A library takes
 * neither that nor forms. */
fy_status fyi_gemm_run_with(fy_device *device, const fyi_gemm *gemm, fyi_forms forms,
                            fyi_manner manner);

/* Whether a product with no size of 0 goes straight to a built-in kernel. */
bool fyi_gemm_is_built_in(fy_device *device, const fyi_gemm *gemm);

/* Whether the product is of a type and a shape that the device's library would be given, were its
 * strides suitable. */
bool fyi_gemm_wants_library(fy_device *device, const fyi_gemm *gemm);

/* Rewrites the strides of matrices in the form that the hook asks for, if they have one. */
bool fyi_matrices_normalize(fyi_matrices *x, int64_t rows, int64_t columns);

/* The built-in kernels alone; only k may be 0. */
fy_status fyi_gemm_builtin(fy_device *device, const fyi_gemm *gemm, fyi_forms forms,
                           fyi_manner manner);

/* Where the columns of b come from, if they are not in memory. */
typedef struct fyi_strips {
    fy_dtype dtype;  /* the product's, or one that has a form in it */
    int64_t columns; /* about as many as to take at a time */
    fy_status (*fill)(const void *context, int64_t first, int64_t count, const fyi_matrices *to);
    const void *context;
} fyi_strips;

/* fyi_gemm_builtin on a CPU, bit for bit, for one row of a and a b that has only its strides, which
 * leave no gaps, and at least 32 rows and columns. */
fy_status fyi_gemm_in_strips(fy_device *device, const fyi_gemm *gemm, const fyi_strips *strips);

/* The same product, computed as the transpose of b' @ a'. */
fyi_gemm fyi_gemm_transposed(const fyi_gemm *gemm);

#endif
