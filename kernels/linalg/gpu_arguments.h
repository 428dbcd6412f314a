/* What the kernels of the GPU shape take, in which a team of work-items shares each task. Strides
 * count elements, and no struct ends in padding. */
#ifndef FY_LINALG_GPU_ARGUMENTS_H
#define FY_LINALG_GPU_ARGUMENTS_H

#include "linalg/arguments.h"

/* The most columns in a panel of LU or Cholesky, and the most rows in a triangle. */
#define LINALG_WIDEST_PANEL 128
#define LINALG_TALLEST_TRIANGLE 256

/* A slab is as many neighbouring columns as a work-item holds of one row in its registers. */
#define LINALG_SLAB(element_bytes) (32 / (element_bytes))
#define LINALG_WIDE_SLAB(element_bytes) ((element_bytes) > 8 ? 4 : 8)
#define LINALG_QR_SLAB 4
/* The rows of a panel's slab that each work-item keeps in local memory. */
#define LINALG_HELD_ROWS 3
/* Between the columns of a right side in local memory, so that a slab's rows spread over banks. */
#define LINALG_SIDE_PITCH (LINALG_TALLEST_TRIANGLE + 4)
/* Jacobi's method gives up after so many. Clusters of f64 values, the slowest case, take half. */
#define LINALG_MOST_SWEEPS 36

typedef struct {
    int64_t count; /* of the tasks */
    int64_t size;  /* a power of two, and at most the group's */
} linalg_teams;

/* A block of column-major matrices, whose corner is on the diagonal. A task is a matrix. */
typedef struct {
    linalg_teams teams;
    int64_t matrix_stride;
    int64_t column_stride;
    int64_t pivot_stride;
    int32_t first; /* the corner's row in the whole matrix */
    int32_t rows;
    int32_t width;
    int32_t cholesky; /* else LU */
} gpu_panel_arguments;

/* The swaps of rows `first` to `end` - 1. A task is a slab of a matrix. */
typedef struct {
    linalg_teams teams;
    gemm_strides b;
    int64_t pivot_stride;
    int64_t columns; /* without the gap */
    int64_t gap_at;  /* `gap` columns from this one on are left as they are */
    int64_t gap;
    int32_t first;
    int32_t end;
} gpu_swap_arguments;

/* A lower triangle and its right sides. A task is a wide slab of those. */
typedef struct {
    linalg_teams teams;
    gemm_strides a;
    gemm_strides b;
    int64_t columns;
    /* Unless this is 0, the triangle is conjugated, and the adjoint of the solution is stored too,
     * so many elements from b. */
    int64_t mirror;
    int32_t rows;
    int32_t unit_diagonal;
} gpu_triangle_arguments;

/* A task is a column of a square column-major matrix. */
typedef struct {
    linalg_teams teams;
    int64_t side;
} gpu_clear_arguments;

/* A panel of QR, from the diagonal down. A task is a chunk of the rows of a matrix. */
typedef struct {
    linalg_teams teams;
    int64_t rows;
    int64_t column_stride; /* of a and of v */
    int64_t a_stride;      /* between matrices */
    int64_t v_stride;
    int64_t t_stride;
    int64_t v_conjugates; /* how far on the conjugates of complex elements lie */
    int64_t t_conjugates;
    int64_t chunk_rows;
    int32_t t_rows;
    int32_t chunks;
    int32_t width;
    int32_t lanes; /* the work-items that share the rows of a slab */
    int32_t first_step;
    int32_t end_step;
} reflect_arguments;

/* The elements in which the chunks of a matrix report on one column. */
#define LINALG_REPORT_LENGTH(chunks, width) ((chunks) * ((width) + 1) + (width))

/* Square row-major matrices. A task is one basis of a matrix, or the matrix if none is wanted. */
typedef struct {
    linalg_teams teams;
    int32_t side;
    int32_t team_bytes; /* of local memory */
    int32_t hermitian;  /* else it is an SVD */
    int32_t bases;
} jacobi_arguments;

typedef enum {
    JACOBI_SOUND = -1,
    JACOBI_NOT_FINITE,
    JACOBI_UNSETTLED
} jacobi_outcome;

#endif
