/* Products for CPUs that would not repay packing: those with a vector, and tiny ones. */
/* host types: bool u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128 */
#include "gemm/task.h"

#ifndef DOT_LANES
#define DOT_LANES (FY_BITS <= 32 ? 16 : 8)
/* Dot products that run side by side: one stream does not keep the memory busy. */
#define DOT_STREAMS 4
/* Sums restart this often, so that the error of a long one grows slowly. */
#define PLAIN_BLOCK 256
#define DOT_BLOCK (PLAIN_BLOCK * DOT_LANES)

/* GCC unrolls a short loop before it vectorises, and then finds no vectors in the sums. */
#if defined(FY_HOST) && defined(__GNUC__) && !defined(__clang__)
#define KEEP_AS_LOOP _Pragma("GCC unroll 1")
#else
#define KEEP_AS_LOOP
#endif
#endif

/* Adds DOT_STREAMS dot products to `sums`; each begins a step further into a and b than the last.
 * `count` is a multiple of DOT_LANES. */
FY_SLOW_FUNCTION void FY_NAME(add_dots)(A *sums, FY_GLOBAL const T *a, int64_t a_step,
                                        FY_GLOBAL const T *b, int64_t b_step, int64_t count) {
    for (int64_t begin = 0; begin < count; begin += DOT_BLOCK) {
        A lanes[DOT_STREAMS * DOT_LANES];
        for (int lane = 0; lane < DOT_STREAMS * DOT_LANES; lane++)
            lanes[lane] = FY_ZERO;
        for (int64_t i = begin; i < FY_MIN(begin + DOT_BLOCK, count); i += DOT_LANES) {
            FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) {
                A *own = lanes + dot * DOT_LANES;
                FY_GLOBAL const T *x = a + dot * a_step + i;
                FY_GLOBAL const T *y = b + dot * b_step + i;
                KEEP_AS_LOOP for (int j = 0; j < DOT_LANES; j++) {
                    own[j] = FY_NAME(gemm_step)(own[j], FY_WIDEN(x[j]), FY_WIDEN(y[j]));
                }
            }
        }
        for (int dot = 0; dot < DOT_STREAMS; dot++) {
            A *own = lanes + dot * DOT_LANES;
            A sum = FY_ZERO;
            for (int j = 0; j < DOT_LANES / 2; j++)
                sum = FY_ADD(sum, FY_ADD(own[j], own[j + DOT_LANES / 2]));
            sums[dot] = FY_ADD(sums[dot], sum);
        }
    }
}

/* The dot product of the task's row of a and first column of b, from step `begin` on. */
FY_FUNCTION A FY_NAME(dot_in_order)(const gemm_arguments *g, FY_GLOBAL const T *a,
                                    FY_GLOBAL const T *b, gemm_task task, int64_t begin) {
    A sum = FY_ZERO;
    for (int64_t i = begin; i < task.depth; i++) {
        A weight = FY_WIDEN(a[task.a + i * g->a.column]);
        sum = FY_NAME(gemm_step)(sum, weight, FY_WIDEN(b[task.b + i * g->b.row]));
    }
    return sum;
}

/* One row of results, as a weighted sum of the rows of b, whose elements are neighbours. */
FY_FUNCTION void FY_NAME(sum_rows)(const gemm_arguments *g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
                                   FY_GLOBAL const T *b, gemm_task task) {
    A sums[GEMM_DIRECT_BYTES / sizeof(A)];
    for (int64_t j = 0; j < task.columns; j++)
        sums[j] = FY_ZERO;
    int64_t step = 0;
    for (; step + 4 <= task.depth; step += 4) {
        FY_GLOBAL const T *rows = b + task.b + step * g->b.row;
        A weights[4];
        FY_UNROLL for (int i = 0; i < 4; i++) {
            weights[i] = FY_WIDEN(a[task.a + (step + i) * g->a.column]);
        }
        for (int64_t j = 0; j < task.columns; j++) {
            A sum = FY_MUL(weights[0], FY_WIDEN(rows[j]));
            FY_UNROLL for (int i = 1; i < 4; i++) {
                sum = FY_NAME(gemm_step)(sum, weights[i], FY_WIDEN(rows[i * g->b.row + j]));
            }
            sums[j] = FY_ADD(sums[j], sum);
        }
    }
    for (; step < task.depth; step++) {
        FY_GLOBAL const T *row = b + task.b + step * g->b.row;
        A weight = FY_WIDEN(a[task.a + step * g->a.column]);
        for (int64_t j = 0; j < task.columns; j++)
            sums[j] = FY_NAME(gemm_step)(sums[j], weight, FY_WIDEN(row[j]));
    }
    R beta = FY_NAME(gemm_factor)(g->beta);
    for (int64_t j = 0; j < task.columns; j++)
        FY_NAME(gemm_store)(g, c, task.c + j * g->c.column, sums[j], beta);
}

/* One row of results, each the dot product of the row of a and a column of b, where both are
 * contiguous. The streams are neighbouring columns, or else the pieces of one. */
FY_FUNCTION void FY_NAME(long_dots)(const gemm_arguments *g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
                                    FY_GLOBAL const T *b, gemm_task task) {
    R beta = FY_NAME(gemm_factor)(g->beta);
    for (int64_t j = 0; j < task.columns;) {
        int pieces = j + DOT_STREAMS <= task.columns ? 1 : DOT_STREAMS;
        int64_t length = task.depth / pieces / DOT_LANES * DOT_LANES;
        A sums[DOT_STREAMS];
        for (int dot = 0; dot < DOT_STREAMS; dot++)
            sums[dot] = FY_ZERO;
        int64_t a_step = pieces > 1 ? length : 0;
        int64_t b_step = pieces > 1 ? length : g->b.column;
        FY_NAME(add_dots)(sums, a + task.a, a_step, b + task.b, b_step, length);
        for (int dot = 1; dot < pieces; dot++)
            sums[0] = FY_ADD(sums[0], sums[dot]);
        for (int dot = 0; dot < DOT_STREAMS; dot += pieces, j++) {
            A rest = FY_NAME(dot_in_order)(g, a, b, task, length * pieces);
            FY_NAME(gemm_store)(g, c, task.c + j * g->c.column, FY_ADD(sums[dot], rest), beta);
            task.b += g->b.column;
        }
    }
}

/* The same for any strides. */
FY_FUNCTION void FY_NAME(plain_dots)(const gemm_arguments *g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
                                     FY_GLOBAL const T *b, gemm_task task) {
    R beta = FY_NAME(gemm_factor)(g->beta);
    for (int64_t j = 0; j < task.columns; j++) {
        gemm_task block = task;
        block.depth = FY_MIN(task.depth, PLAIN_BLOCK);
        A sum = FY_NAME(dot_in_order)(g, a, b, block, 0);
        while (block.depth < task.depth) {
            int64_t begin = block.depth;
            block.depth = FY_MIN(task.depth, begin + PLAIN_BLOCK);
            sum = FY_ADD(sum, FY_NAME(dot_in_order)(g, a, b, block, begin));
        }
        FY_NAME(gemm_store)(g, c, task.c + j * g->c.column, sum, beta);
        task.b += g->b.column;
    }
}

FY_ENTRY(gemm_direct)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const T *a, FY_GLOBAL const T *b) {
    int64_t end = gemm_share(g.tasks, work.group + 1, work.groups);
    for (int64_t index = gemm_share(g.tasks, work.group, work.groups); index < end; index++) {
        gemm_task task = gemm_task_at(&g, index);
        for (int64_t i = 0; i < task.rows; i++) {
            if (g.b.column == 1 && task.columns >= 8)
                FY_NAME(sum_rows)(&g, c, a, b, task);
            else if (g.a.column == 1 && g.b.row == 1 && task.depth >= 2 * DOT_LANES)
                FY_NAME(long_dots)(&g, c, a, b, task);
            else
                FY_NAME(plain_dots)(&g, c, a, b, task);
            task.a += g.a.row;
            task.c += g.c.row;
        }
    }
}
