/* Factorisations through the library of a device that has memory of its own. These work inside a
 * scope. Each succeeds with `*done` false, and its input as it was, where other code should run:
 * the device has no such library, the matrices are small or many, or their values are unsafe. */
#ifndef FYI_LINALG_LIBRARY_H
#define FYI_LINALG_LIBRARY_H

#include "ops/linalg/stack.h"
#include "tensor/trust.h"

/* These two take a result of fyi_stack_copy, wait for the device, and are done only if every pivot
 * is good. */
fy_status fyi_library_lu(fyi_stack *a, fy_tensor **pivots, bool *done);
fy_status fyi_library_cholesky(fyi_stack *a, bool *done);

typedef struct fyi_library_job {
    const char *operation;
    fyi_method method;
    bool full;
    bool with_vectors;
    /* In the type of the work and in any layout: q and r; values, u and vh; values and vectors. */
    fy_tensor *results[3];
} fyi_library_job;

/* FYI_QR, which does not wait, FYI_SVD or FYI_EIGH of a caller's matrices, whose shape has been
 * checked. Any other method is left undone. */
fy_status fyi_library_decompose(fyi_library_job *job, const fy_tensor *x, bool *done);

/* For the known answers: any of the five methods, whatever the size and the verdict. `x` has the
 * type of the work. LU gives the factors and the pivots, and Cholesky the factor. */
fy_status fyi_library_attempt(fyi_library_job *job, const fy_tensor *x);

/* The check for fyi_route_check, of a route whose number is its method. */
fy_status fyi_library_knows_answer(const fyi_route *route, bool *right);

#endif
