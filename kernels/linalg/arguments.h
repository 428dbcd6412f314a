/* What the linear algebra kernels take. Strides count elements. No struct ends in padding, which
 * rusticl leaves out of an argument's size. */
#ifndef FY_LINALG_ARGUMENTS_H
#define FY_LINALG_ARGUMENTS_H

#include "matmul/arguments.h"

/* Matrices are cut at multiples of this. On a CPU it is the most columns in a panel, and the most
 * rows in a triangle, that one launch takes. */
#define LINALG_BLOCK 32
/* A CPU substitutes into this many bytes of each row at once. */
#define LINALG_STRIP_BYTES 128

/* Work-item i of the launch runs tasks i * each to (i + 1) * each - 1. */
typedef struct {
    int64_t count;
    int64_t each;
} linalg_tasks;

/* `width` columns of column-major matrices, from diagonal element `first` down. A task is a matrix.
 */
typedef struct {
    linalg_tasks tasks;
    int64_t rows; /* of a whole matrix */
    int64_t matrix_stride;
    int64_t pivot_stride;
    int64_t first;
    int32_t width;
    int32_t cholesky; /* else LU */
} panel_arguments;

/* One column of column-major matrices, from diagonal element `first` down. A task is a candidate
 * for the pivot, or an element to divide by it. */
#define LINALG_RIVALS 64 /* that one work-item compares */
typedef struct {
    linalg_tasks tasks;
    int64_t rows; /* of a whole matrix */
    int64_t matrix_stride;
    int64_t pivot_stride;
    int64_t candidate_stride;
    int64_t first;
    int64_t rivals;  /* for each matrix, before this round */
    int64_t winners; /* and after it */
} column_arguments;

/* An operation on rows `first` to `end` - 1 of b. A task is a strip of the columns of a matrix. */
typedef struct {
    linalg_tasks tasks;
    gemm_strides a;
    gemm_strides b;
    int64_t columns;
    int64_t strip;
    int64_t first;
    int64_t end;
    int64_t unit_diagonal;
} rows_arguments;

/* A task is a matrix. */
typedef struct {
    linalg_tasks tasks;
    int64_t matrix_stride;
    int64_t step;
    int64_t length;
    int32_t positive;  /* what a pivot must be, rather than just not zero */
    int32_t logarithm; /* of the determinant, with its sign */
} diagonal_arguments;

#endif
