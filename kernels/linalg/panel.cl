/* LU or Cholesky of a tall panel, a column at a time in Crout's order: a column takes the updates
 * from all those before it when its turn comes, so it is written once for every four that are read.
 *
 * One work-item takes a matrix, and its loops down the columns become vector code. A bad pivot
 * stops nothing: it stays on the diagonal. */
/* host types: f32 f64 c64 c128; host code: compact */
#include "linalg/scalar.h"

#ifndef LINALG_PANEL_SHAPE
#define LINALG_PANEL_SHAPE
typedef struct {
    int64_t rows;
    int64_t stride; /* between columns */
} panel_shape;
#endif

/* What column k is multiplied by in the update of column j. */
FY_FUNCTION T FY_NAME(weight)(FY_GLOBAL const T *a, panel_shape s, int cholesky, int k, int j) {
    return FY_NAME(negated)(cholesky ? FY_NAME(conjugate)(a[j + k * s.stride])
                                     : a[k + j * s.stride]);
}

FY_FUNCTION void FY_NAME(add_columns)(FY_GLOBAL T *to, FY_GLOBAL const T *from, panel_shape s,
                                      int64_t top, const T *weights, int count) {
    FY_INDEPENDENT for (int64_t i = top; i < s.rows; i++) {
        T sum = to[i];
        FY_UNROLL for (int k = 0; k < count; k++) {
            sum = FY_NAME(gemm_step)(sum, from[i + k * s.stride], weights[k]);
        }
        to[i] = sum;
    }
}

FY_FUNCTION void FY_NAME(update_column)(FY_GLOBAL T *a, panel_shape s, int cholesky, int j) {
    T weights[4];
    int k = 0;
    for (; k + 4 <= j; k += 4) {
        FY_UNROLL for (int i = 0; i < 4; i++) weights[i] =
            FY_NAME(weight)(a, s, cholesky, k + i, j);
        FY_NAME(add_columns)(a + j * s.stride, a + k * s.stride, s, j, weights, 4);
    }
    for (; k < j; k++) {
        weights[0] = FY_NAME(weight)(a, s, cholesky, k, j);
        FY_NAME(add_columns)(a + j * s.stride, a + k * s.stride, s, j, weights, 1);
    }
}

/* The first row from j to `end` - 1 with the largest element, where NaN is the largest of all. */
FY_FUNCTION int FY_NAME(choose_row)(FY_GLOBAL const T *column, int j, int64_t end) {
    R best = -1;
    int row = j;
    for (int64_t i = j; i < end; i++) {
        R size = FY_NAME(pivot_size)(column[i]);
        if (!(size <= best)) {
            best = size == size ? size : FY_INFINITY;
            row = (int)i;
        }
    }
    return row;
}

/* Brings the pivot's row to row j. */
FY_FUNCTION void FY_NAME(raise_row)(FY_GLOBAL T *a, panel_shape s, int width, int j, int row) {
    for (int64_t c = 0; c < width; c++) {
        T raised = a[row + c * s.stride];
        a[row + c * s.stride] = a[j + c * s.stride];
        a[j + c * s.stride] = raised;
    }
}

/* Finishes the part of row j that belongs to u. */
FY_FUNCTION void FY_NAME(update_row)(FY_GLOBAL T *a, panel_shape s, int width, int j) {
    T weights[LINALG_BLOCK];
    for (int k = 0; k < j && j + 1 < width; k++)
        weights[k] = FY_NAME(negated)(a[j + k * s.stride]);
    for (int64_t c = j + 1; c < width; c++) {
        FY_GLOBAL T *column = a + c * s.stride;
        T sum = column[j];
        for (int k = 0; k < j; k++)
            sum = FY_NAME(gemm_step)(sum, weights[k], column[k]);
        column[j] = sum;
    }
}

/* Clears what lies above the diagonal. A product cannot conjugate an operand, so a complex panel
 * also leaves its conjugate transpose to its right, which later panels use and then clear. */
FY_FUNCTION void FY_NAME(finish_cholesky)(FY_GLOBAL T *a, panel_shape s, int64_t first, int width) {
    for (int c = 0; c < width; c++)
        for (int64_t i = -first; i < c; i++)
            a[i + c * s.stride] = FY_ZERO;
#if FY_IS_COMPLEX
    for (int64_t i = width; i < s.rows; i++)
        for (int c = 0; c < width; c++)
            a[c + i * s.stride] = FY_NAME(conjugate)(a[i + c * s.stride]);
#endif
}

FY_FUNCTION void FY_NAME(factor_panel)(panel_arguments g, panel_shape s, FY_GLOBAL T *a,
                                       FY_GLOBAL int32_t *pivots) {
    for (int j = 0; j < g.width; j++) {
        FY_GLOBAL T *column = a + j * s.stride;
        FY_NAME(update_column)(a, s, g.cholesky, j);
        int row = FY_NAME(choose_row)(column, j, g.cholesky ? 0 : s.rows);
        if (row != j)
            FY_NAME(raise_row)(a, s, g.width, j, row);
        if (g.cholesky)
            column[j] = FROM_PARTS(M(sqrt)(REAL_PART(column[j])), 0);
        else
            pivots[j] = (int32_t)(g.first + row);
        T pivot = column[j];
        int64_t end = FY_NAME(is_zero)(pivot) ? 0 : s.rows;
        for (int64_t i = j + 1; i < end; i++)
            column[i] = QUOTIENT(column[i], pivot);
        FY_NAME(update_row)(a, s, g.cholesky ? 0 : g.width, j);
    }
    if (g.cholesky)
        FY_NAME(finish_cholesky)(a, s, g.first, g.width);
}

FY_ENTRY(linalg_panel)
(fy_work work, panel_arguments g, FY_GLOBAL T *a, FY_GLOBAL int32_t *pivots) {
    panel_shape s = {g.rows - g.first, g.rows};
    a += g.first + g.first * g.rows;
    pivots += g.first;
    int64_t end = linalg_end_task(work, g.tasks);
    for (int64_t i = linalg_first_task(work, g.tasks); i < end; i++)
        FY_NAME(factor_panel)(g, s, a + i * g.matrix_stride, pivots + i * g.pivot_stride);
}
