/* Operations on the rows of matrices with any strides. Columns are independent, so a work-item
 * takes a strip of them: a few vectors' worth. */
/* host types: f32 f64 c64 c128; host code: compact */
#include "linalg/scalar.h"

#ifndef STRIP
#define STRIP (LINALG_STRIP_BYTES * 8 / FY_BITS)

typedef struct {
    int64_t a; /* the first element of each operand */
    int64_t b;
    int columns;
} rows_task;

FY_FUNCTION rows_task rows_task_at(const rows_arguments *g, int64_t index) {
    int64_t column = gemm_peel(&index, gemm_tile_count(g->columns, g->strip)) * g->strip;
    rows_task task = {index * g->a.batch, index * g->b.batch + column * g->b.column,
                      (int)FY_MIN(g->strip, g->columns - column)};
    return task;
}
#endif

/* Swaps each row with the one that its pivot names, in turn. */
FY_ENTRY(linalg_swap)
(fy_work work, rows_arguments g, FY_GLOBAL const int32_t *pivots, FY_GLOBAL T *b) {
    int64_t end = linalg_end_task(work, g.tasks);
    for (int64_t index = linalg_first_task(work, g.tasks); index < end; index++) {
        rows_task task = rows_task_at(&g, index);
        for (int64_t i = g.first; i < g.end; i++) {
            FY_GLOBAL T *own = b + task.b + i * g.b.row;
            FY_GLOBAL T *other = b + task.b + pivots[task.a + i] * g.b.row;
            for (int c = 0; c < task.columns; c++) {
                T moved = own[c * g.b.column];
                own[c * g.b.column] = other[c * g.b.column];
                other[c * g.b.column] = moved;
            }
        }
    }
}

/* Takes the rows before i, which are solved, out of row i. */
FY_FUNCTION void FY_NAME(eliminate)(T *x, int width, FY_GLOBAL const T *row, int64_t stride,
                                    int i) {
    T sums[STRIP];
    for (int c = 0; c < width; c++)
        sums[c] = x[i * width + c];
    for (int k = 0; k < i; k++) {
        T weight = FY_NAME(negated)(row[k * stride]);
        for (int c = 0; c < width; c++)
            sums[c] = FY_NAME(gemm_step)(sums[c], weight, x[k * width + c]);
    }
    for (int c = 0; c < width; c++)
        x[i * width + c] = sums[c];
}

/* Solves in x, a private copy of each strip whose rows are `width` long. */
FY_FUNCTION void FY_NAME(substitute_strips)(fy_work work, const rows_arguments *g,
                                            FY_GLOBAL const T *a, FY_GLOBAL T *b, T *x, int width) {
    int rows = (int)g->end;
    for (int i = 0; i < rows * width; i++)
        x[i] = FY_ZERO;
    int64_t end = linalg_end_task(work, g->tasks);
    for (int64_t index = linalg_first_task(work, g->tasks); index < end; index++) {
        rows_task task = rows_task_at(g, index);
        int columns = width == 1 ? 1 : task.columns;
        for (int c = 0; c < columns; c++)
            for (int i = 0; i < rows; i++)
                x[i * width + c] = b[task.b + i * g->b.row + c * g->b.column];
        for (int i = 0; i < rows; i++) {
            FY_GLOBAL const T *row = a + task.a + i * g->a.row;
            FY_NAME(eliminate)(x, width, row, g->a.column, i);
            for (int c = 0; c < (g->unit_diagonal ? 0 : columns); c++)
                x[i * width + c] = QUOTIENT(x[i * width + c], row[i * g->a.column]);
        }
        for (int c = 0; c < columns; c++)
            for (int i = 0; i < rows; i++)
                b[task.b + i * g->b.row + c * g->b.column] = x[i * width + c];
    }
}

/* Solves a @ x = b in place for a lower triangle of `end` rows, at most LINALG_BLOCK. An upper
 * triangle is a lower one read backwards. */
FY_ENTRY(linalg_substitute)
(fy_work work, rows_arguments g, FY_GLOBAL const T *a, FY_GLOBAL T *b) {
    T x[LINALG_BLOCK * STRIP];
    if (g.columns == 1)
        FY_NAME(substitute_strips)(work, &g, a, b, x, 1);
    else
        FY_NAME(substitute_strips)(work, &g, a, b, x, STRIP);
}
