/* The work that a backend with host memory can hand to a library of factorisations. */
#ifndef FYI_FACTORING_H
#define FYI_FACTORING_H

#include <ferry/dtype.h>

/* With k = min(m, n). A result in brackets may be NULL. */
typedef enum fyi_method {
    FYI_LU,       /* a becomes the factors; gives k i32 pivots, counted from 0 */
    FYI_CHOLESKY, /* a becomes the lower factor, with a diagonal that is not positive if it fails */
    FYI_SUBSTITUTE, /* a is a triangle and is kept; the row-major (n, count) result is solved */
    FYI_QR,         /* r is left in a's upper triangle; gives [q of (m, count)] */
    FYI_SVD,        /* gives k real values, [u of (m, count), vh of (n if `full` else k, n)] */
    FYI_EIGH,       /* gives n real values, [the vectors] */
    FYI_EIG         /* gives n complex values, [the complex vectors] */
} fyi_method;

typedef enum fyi_fault {
    FYI_NO_FAULT,
    FYI_NOT_FINITE,
    FYI_NO_CONVERGENCE
} fyi_fault;

/* `batch` column-major matrices of m by n with no gaps, in f32, f64, c64 or c128, and no size 0.
 * The results are stored likewise, and `a` is destroyed. The matrices of FYI_LU and FYI_CHOLESKY
 * are finite. */
typedef struct fyi_factoring {
    const char *operation;
    fyi_method method;
    fy_dtype dtype;
    int64_t batch;
    int64_t m;
    int64_t n;
    int64_t count;
    void *a;
    void *results[3];
    bool full;
    bool upper; /* these three describe the triangle of FYI_SUBSTITUTE */
    bool unit_diagonal;
    bool row_major;

    /* A fault in the data ends the work and is reported here, with FY_OK. */
    fyi_fault fault;
    int64_t faulty_matrix;
} fyi_factoring;

#endif
