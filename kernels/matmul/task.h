/* What the matrix product kernels share: finding a task's operands, and storing a result. */
#include "ending.h"
#include "matmul/arguments.h"

#ifndef FY_GEMM_TASK_H
#define FY_GEMM_TASK_H

/* Whether the type, as it is stored, can be a lane of the vectors that products are summed in. */
#define GEMM_HOLDS_LANES (!FY_IS_COMPLEX && FY_BITS >= 32)

typedef struct {
    int64_t a; /* the first element of each operand */
    int64_t b;
    int64_t c;
    int64_t rows;
    int64_t columns;
    int64_t depth;
} gemm_task;

/* Takes the fastest-changing coordinate off an index. Most counts are 1, and division is slow. */
FY_FUNCTION int64_t gemm_peel(int64_t *index, int64_t count) {
    if (count == 1)
        return 0;
    int64_t coordinate = *index % count;
    *index /= count;
    return coordinate;
}

FY_FUNCTION int64_t gemm_tile_count(int64_t length, int64_t tile) {
    return length <= tile ? 1 : tile == 1 ? length : (length + tile - 1) / tile;
}

FY_FUNCTION gemm_task gemm_task_at(const gemm_arguments *g, int64_t index) {
    int64_t column = gemm_peel(&index, gemm_tile_count(g->n, g->tile_columns)) * g->tile_columns;
    int64_t row = gemm_peel(&index, gemm_tile_count(g->m, g->tile_rows)) * g->tile_rows;
    int64_t part = gemm_peel(&index, g->parts);
    int64_t inner = part * g->span;
    gemm_task task;
    task.a = index * g->a.batch + row * g->a.row + inner * g->a.column;
    task.b = index * g->b.batch + inner * g->b.row + column * g->b.column;
    task.c = index * g->c.batch + row * g->c.row + column * g->c.column + part * g->part_stride;
    task.rows = FY_MIN(g->tile_rows, g->m - row);
    task.columns = FY_MIN(g->tile_columns, g->n - column);
    task.depth = FY_MIN(g->span, g->k - inner);
    return task;
}

/* FY_END for a tile of c, whose rows or columns are runs of memory. */
#define GEMM_END(g, tile)                                              \
    FY_END((tile).c, (g).c.column == 1 ? (tile).rows : (tile).columns, \
           (g).c.column == 1 ? (g).c.row : (g).c.column,               \
           (g).c.column == 1 ? (tile).columns : (tile).rows)

/* Where a group's even share of the tasks begins. */
FY_FUNCTION int64_t gemm_share(int64_t tasks, int64_t group, int64_t groups) {
    return tasks / groups * group + FY_MIN(group, tasks % groups);
}

#endif

FY_FUNCTION R FY_NAME(gemm_factor)(uint64_t bits) {
#if FY_CODE == FY_CODE_f64 || FY_CODE == FY_CODE_c128
    return fy_f64_of_bits(bits);
#else
    return fy_f32_of_bits((uint32_t)bits);
#endif
}

/* The factors of an integer or bool product are 0 or 1. */
FY_FUNCTION A FY_NAME(gemm_scale)(A value, R factor) {
#if FY_IS_COMPLEX
    value.real *= factor;
    value.imag *= factor;
    return value;
#elif FY_IS_REAL
    return value * factor;
#else
    return factor != 0 ? value : FY_ZERO;
#endif
}

/* sum + a * b */
FY_FUNCTION A FY_NAME(gemm_step)(A sum, A a, A b) {
#if FY_IS_REAL && FY_BITS <= 32
    return fy_multiply_add_f32(a, b, sum);
#elif FY_IS_REAL && FY_GPU_SHAPED
    return fma(a, b, sum);
#else
    return FY_ADD(sum, FY_MUL(a, b));
#endif
}

/* c[index] = alpha * sum + beta * c[index], which is not read when beta is 0. */
FY_FUNCTION void FY_NAME(gemm_store)(const gemm_arguments *g, FY_GLOBAL T *c, int64_t index, A sum,
                                     R beta) {
    A value = FY_NAME(gemm_scale)(sum, FY_NAME(gemm_factor)(g->alpha));
#if FY_IS_HALF
    if (g->staged) {
        FY_GLOBAL A *partial = (FY_GLOBAL A *)c + index;
        *partial = beta != 0 ? value + *partial : value;
        return;
    }
#endif
    if (beta != 0)
        value = FY_ADD(value, FY_NAME(gemm_scale)(FY_WIDEN(c[index]), beta));
    c[index] = FY_NARROW(value);
}
