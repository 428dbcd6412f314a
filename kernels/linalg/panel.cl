/* LU or Cholesky of a tall panel, a column at a time in Crout's order: a column takes the updates
 * from all those before it when its turn comes, so it is written once for every four that are read.
 *
 * A team of work-items shares the rows of a matrix. On a CPU the team is one work-item, whose loops
 * down the columns become vector code. A bad pivot stops nothing: it stays on the diagonal. */
/* host types: f32 f64 c64 c128; host code: compact */
#include "linalg/scalar.h"

#ifndef MEET
#if !FY_GPU_SHAPED
#define MEET() ((void)0)
#elif defined(FY_OPENCL)
#define MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define MEET() fy_barrier()
#endif

/* A team without a matrix must still meet the others. It starts its loops beyond their ends. */
#define IDLE ((int64_t)1 << 40)

typedef struct {
    int64_t start; /* the work-item's place in its team, or IDLE */
    int64_t step;  /* the size of the team */
    int64_t rows;
    int64_t stride; /* between columns */
} panel_share;
#endif

/* What column k is multiplied by in the update of column j. */
FY_FUNCTION T FY_NAME(weight)(FY_GLOBAL const T *a, panel_share s, int cholesky, int k, int j) {
    return FY_NAME(negated)(cholesky ? FY_NAME(conjugate)(a[j + k * s.stride])
                                     : a[k + j * s.stride]);
}

FY_FUNCTION void FY_NAME(add_columns)(FY_GLOBAL T *to, FY_GLOBAL const T *from, panel_share s,
                                      int64_t top, const T *weights, int count) {
    FY_INDEPENDENT for (int64_t i = top + s.start; i < s.rows; i += s.step) {
        T sum = to[i];
        FY_UNROLL for (int k = 0; k < count; k++) {
            sum = FY_NAME(gemm_step)(sum, from[i + k * s.stride], weights[k]);
        }
        to[i] = sum;
    }
}

FY_FUNCTION void FY_NAME(update_column)(FY_GLOBAL T *a, panel_share s, int cholesky, int j) {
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
FY_FUNCTION int FY_NAME(choose_row)(fy_work work, FY_GLOBAL const T *column, panel_share s, int j,
                                    int64_t end) {
    R best = -1;
    int row = j;
    for (int64_t i = j + s.start; i < end; i += s.step) {
        R size = FY_NAME(pivot_size)(column[i]);
        if (!(size <= best)) {
            best = size == size ? size : FY_INFINITY;
            row = (int)i;
        }
    }
#if FY_GPU_SHAPED
    FY_LOCAL R *sizes = (FY_LOCAL R *)work.shared;
    FY_LOCAL int *rows = (FY_LOCAL int *)(sizes + work.items);
    int member = work.item % (int)s.step;
    sizes[work.item] = best;
    rows[work.item] = row;
    for (int reach = (int)s.step / 2; reach > 0; reach /= 2) {
        fy_barrier();
        int own = work.item;
        int other = own + reach;
        if (member < reach && (sizes[other] > sizes[own] ||
                               (sizes[other] == sizes[own] && rows[other] < rows[own]))) {
            sizes[own] = sizes[other];
            rows[own] = rows[other];
        }
    }
    MEET();
    row = rows[work.item - member];
#else
    (void)work;
#endif
    return row;
}

/* Brings the pivot's row to row j. */
FY_FUNCTION void FY_NAME(raise_row)(FY_GLOBAL T *a, panel_share s, int width, int j, int row) {
    for (int64_t c = s.start; c < width; c += s.step) {
        T raised = a[row + c * s.stride];
        a[row + c * s.stride] = a[j + c * s.stride];
        a[j + c * s.stride] = raised;
    }
}

/* Finishes the part of row j that belongs to u. */
FY_FUNCTION void FY_NAME(update_row)(FY_GLOBAL T *a, panel_share s, int width, int j) {
    T weights[LINALG_BLOCK];
    for (int k = 0; k < j && j + 1 + s.start < width; k++)
        weights[k] = FY_NAME(negated)(a[j + k * s.stride]);
    for (int64_t c = j + 1 + s.start; c < width; c += s.step) {
        FY_GLOBAL T *column = a + c * s.stride;
        T sum = column[j];
        for (int k = 0; k < j; k++)
            sum = FY_NAME(gemm_step)(sum, weights[k], column[k]);
        column[j] = sum;
    }
}

/* Clears what lies above the diagonal. A product cannot conjugate an operand, so a complex panel
 * also leaves its conjugate transpose to its right, which later panels use and then clear. */
FY_FUNCTION void FY_NAME(finish_cholesky)(FY_GLOBAL T *a, panel_share s, int64_t first, int width) {
    for (int c = 0; c < width; c++)
        for (int64_t i = s.start - first; i < c; i += s.step)
            a[i + c * s.stride] = FY_ZERO;
#if FY_IS_COMPLEX
    for (int64_t i = width + s.start; i < s.rows; i += s.step)
        for (int c = 0; c < width; c++)
            a[c + i * s.stride] = FY_NAME(conjugate)(a[i + c * s.stride]);
#endif
}

FY_FUNCTION void FY_NAME(factor_panel)(fy_work work, panel_arguments g, panel_share s,
                                       FY_GLOBAL T *a, FY_GLOBAL int32_t *pivots) {
    for (int j = 0; j < g.width; j++) {
        FY_GLOBAL T *column = a + j * s.stride;
        if (s.start != IDLE)
            FY_NAME(update_column)(a, s, g.cholesky, j);
        int row = FY_NAME(choose_row)(work, column, s, j, g.cholesky ? 0 : s.rows);
        T pivot = s.start != IDLE ? column[row] : FY_ZERO;
        if (g.cholesky)
            pivot = FROM_PARTS(M(sqrt)(REAL_PART(pivot)), 0);
        MEET();
        if (row != j)
            FY_NAME(raise_row)(a, s, g.width, j, row);
        if (s.start == 0 && g.cholesky)
            column[j] = pivot;
        if (s.start == 0 && !g.cholesky)
            pivots[j] = (int32_t)(g.first + row);
        MEET();
        int64_t end = FY_NAME(is_zero)(pivot) ? 0 : s.rows;
        for (int64_t i = j + 1 + s.start; i < end; i += s.step)
            column[i] = QUOTIENT(column[i], pivot);
        FY_NAME(update_row)(a, s, g.cholesky ? 0 : g.width, j);
        MEET();
    }
    if (g.cholesky)
        FY_NAME(finish_cholesky)(a, s, g.first, g.width);
}

FY_ENTRY(linalg_panel)
(fy_work work, panel_arguments g, FY_GLOBAL T *a, FY_GLOBAL int32_t *pivots) {
    panel_share s = {0, 1, g.rows - g.first, g.rows};
    a += g.first + g.first * g.rows;
    pivots += g.first;
#if FY_GPU_SHAPED
    s.step = g.team;
    int64_t task = (work.group * work.items + work.item) / g.team;
    s.start = task < g.tasks.count ? work.item % g.team : IDLE;
    task = FY_MIN(task, g.tasks.count - 1);
    FY_NAME(factor_panel)(work, g, s, a + task * g.matrix_stride, pivots + task * g.pivot_stride);
#else
    int64_t end = linalg_end_task(work, g.tasks);
    for (int64_t i = linalg_first_task(work, g.tasks); i < end; i++)
        FY_NAME(factor_panel)(work, g, s, a + i * g.matrix_stride, pivots + i * g.pivot_stride);
#endif
}
