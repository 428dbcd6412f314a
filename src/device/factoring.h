/* The work that a backend can hand to a library of factorisations.
 *
 * On a device with host memory it is done by the time the call returns, as each method says below.
 * On any other it is only queued, so the backend cannot look at the data: the caller vouches for
 * it, and gets what LAPACK's routines leave, as the notes after "Queued" say. */
#ifndef FYI_FACTORING_H
#define FYI_FACTORING_H

#include "device/backend.h"

/* With k = min(m, n). A result in brackets may have no memory. */
typedef enum fyi_method {
    /* a becomes the factors; gives k i32 pivots, counted from 0. Queued: i64, counted from 1 */
    FYI_LU,
    /* a becomes the lower factor, with a diagonal that is not positive if it fails. Queued: the
     * upper triangle is left undefined, and the code tells of a failure */
    FYI_CHOLESKY,
    /* a is a triangle and is kept; the row-major (n, count) result is solved. Never queued */
    FYI_SUBSTITUTE,
    /* r is left in a's upper triangle; gives [q of (m, count)]. Queued: the reflections are left
     * below r, and it gives their k weights */
    FYI_QR,
    /* Only queued: a begins with `count` reflections, whose weights are in the first result, and
     * becomes the first n columns of their product */
    FYI_FORM_Q,
    /* gives k real values, [u of (m, count), vh of (n if `full` else k, n)]. Queued: m >= n */
    FYI_SVD,
    /* gives n real values, [the vectors]. Queued: a becomes the vectors if `count` is not 0 */
    FYI_EIGH,
    /* gives n complex values, [the complex vectors]. Never queued */
    FYI_EIG
} fyi_method;

typedef enum fyi_fault {
    FYI_NO_FAULT,
    FYI_NOT_FINITE,
    FYI_NO_CONVERGENCE
} fyi_fault;

/* `batch` column-major matrices of m by n with no gaps, in f32, f64, c64 or c128, and no size 0.
 * The results are stored likewise, and `a` is destroyed. The matrices of FYI_LU and FYI_CHOLESKY
 * are finite, and so are those of a queued FYI_SVD or FYI_EIGH. */
typedef struct fyi_factoring {
    const char *operation;
    fyi_method method;
    fy_dtype dtype;
    int64_t batch;
    int64_t m;
    int64_t n;
    int64_t count;
    fyi_address a;
    fyi_address results[3];
    bool full;
    bool upper; /* these three describe the triangle of FYI_SUBSTITUTE */
    bool unit_diagonal;
    bool row_major;

    /* With host memory, a fault in the data ends the work and is reported here, with FY_OK. */
    fyi_fault fault;
    int64_t faulty_matrix;

    /* Queued work leaves an i32 code for each matrix, which is 0 if all went well. */
    fyi_address codes;
    fyi_address workspace;
    size_t workspace_bytes;
} fyi_factoring;

#endif
