/* Products for CPUs that would not repay packing: those with a vector, and tiny ones. */
/* host types: bool u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128 */
#include "gemm/task.h"

#ifndef DOT_LANES
#define DOT_LANES (FY_BITS <= 32 ? 32 : 16)
/* Sums restart this often, so that the error of a long one grows slowly. */
#define DOT_BLOCK 8192
#endif

/* `count` is a multiple of DOT_LANES. */
FY_FUNCTION A FY_NAME(dot_in_lanes)(FY_GLOBAL const T *a, FY_GLOBAL const T *b, int64_t count) {
    A lanes[DOT_LANES];
    for (int lane = 0; lane < DOT_LANES; lane++)
        lanes[lane] = FY_ZERO;
    for (int64_t i = 0; i < count; i += DOT_LANES)
        for (int lane = 0; lane < DOT_LANES; lane++)
            lanes[lane] =
                FY_NAME(gemm_step)(lanes[lane], FY_WIDEN(a[i + lane]), FY_WIDEN(b[i + lane]));
    for (int lane = 0; lane < DOT_LANES / 2; lane++)
        lanes[lane] = FY_ADD(lanes[lane], lanes[lane + DOT_LANES / 2]);
    for (int lane = 0; lane < DOT_LANES / 4; lane++)
        lanes[lane] = FY_ADD(lanes[lane], lanes[lane + DOT_LANES / 4]);
    A sum = lanes[0];
    for (int lane = 1; lane < DOT_LANES / 4; lane++)
        sum = FY_ADD(sum, lanes[lane]);
    return sum;
}

FY_FUNCTION A FY_NAME(dot_in_order)(FY_GLOBAL const T *a, int64_t a_stride, FY_GLOBAL const T *b,
                                    int64_t b_stride, int64_t count) {
    A sum = FY_ZERO;
    for (int64_t i = 0; i < count; i++)
        sum = FY_NAME(gemm_step)(sum, FY_WIDEN(a[i * a_stride]), FY_WIDEN(b[i * b_stride]));
    return sum;
}

FY_SLOW_FUNCTION A FY_NAME(long_dot)(FY_GLOBAL const T *a, int64_t a_stride, FY_GLOBAL const T *b,
                                     int64_t b_stride, int64_t count) {
    A sum = FY_ZERO;
    for (int64_t done = 0; done < count;) {
        int64_t length = FY_MIN(DOT_BLOCK, count - done);
        A block;
        if (a_stride == 1 && b_stride == 1 && length >= DOT_LANES) {
            length -= length % DOT_LANES;
            block = FY_NAME(dot_in_lanes)(a + done, b + done, length);
        } else {
            block = FY_NAME(dot_in_order)(a + done * a_stride, a_stride, b + done * b_stride,
                                          b_stride, length);
        }
        sum = FY_ADD(sum, block);
        done += length;
    }
    return sum;
}

/* One row of results, as a weighted sum of the rows of b, whose elements are neighbours. */
FY_FUNCTION void FY_NAME(sum_rows)(const gemm_arguments *g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
                                   FY_GLOBAL const T *b, gemm_task task) {
    A sums[GEMM_DIRECT_COLUMNS];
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

/* One row of results, each the dot product of the row of a and a column of b. */
FY_FUNCTION void FY_NAME(dot_columns)(const gemm_arguments *g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
                                      FY_GLOBAL const T *b, gemm_task task) {
    R beta = FY_NAME(gemm_factor)(g->beta);
    for (int64_t j = 0; j < task.columns; j++) {
        FY_GLOBAL const T *column = b + task.b + j * g->b.column;
        A sum = task.depth < DOT_LANES
                    ? FY_NAME(dot_in_order)(a + task.a, g->a.column, column, g->b.row, task.depth)
                    : FY_NAME(long_dot)(a + task.a, g->a.column, column, g->b.row, task.depth);
        FY_NAME(gemm_store)(g, c, task.c + j * g->c.column, sum, beta);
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
            else
                FY_NAME(dot_columns)(&g, c, a, b, task);
            task.a += g.a.row;
            task.c += g.c.row;
        }
    }
}
