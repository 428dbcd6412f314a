/* Products for CPUs that would not repay packing: those with a vector, and tiny ones. */
/* host types: bool u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128 */
#include "matmul/task.h"

#include "matmul/lanes.h"

#ifndef DOT_STREAMS
/* Runs of b that are read side by side: one stream does not keep the memory busy. */
#define DOT_STREAMS 4
/* Sums restart this often, so that the error of a long one grows slowly. */
#define PLAIN_BLOCK 256
#define DOT_BLOCK (PLAIN_BLOCK * DOT_LANES * (GEMM_HOLDS_LANES ? 2 : 1))
/* Up to this length, adding up its lanes is much of a dot product's work. */
#define SHORT_DOT 128
#define TINY_DOT (FY_BITS <= 32 ? 32 : 16)
#endif

/* Stores results that lie `stride` apart in c. */
FY_SLOW_FUNCTION NO_VECTORS void FY_NAME(store_run)(const gemm_arguments *g,
                                                    FY_GLOBAL T *FY_RESTRICT c, int64_t index,
                                                    int64_t stride, const A *sums, int64_t count) {
    R beta = FY_NAME(gemm_factor)(g->beta);
    for (int64_t j = 0; j < count; j++)
        FY_NAME(gemm_store)(g, c, index + j * stride, sums[j], beta);
}

/* Stores part of a row of c, with vectors in the usual case. */
FY_FUNCTION void FY_NAME(store_row)(const gemm_arguments *g, FY_GLOBAL T *FY_RESTRICT c,
                                    int64_t index, const A *FY_RESTRICT sums, int64_t count) {
    if (!GEMM_HOLDS_LANES || g->c.column != 1 || g->beta != 0) {
        FY_NAME(store_run)(g, c, index, g->c.column, sums, count);
        return;
    }
    R alpha = FY_NAME(gemm_factor)(g->alpha);
    for (int64_t j = 0; j < count; j++)
        c[index + j] = FY_NARROW(FY_NAME(gemm_scale)(sums[j], alpha));
}

/* Adds the products of the next DOT_LANES elements to the sums of each stream. */
FY_FUNCTION void FY_NAME(step_streams)(DOT_SUMS *sums, FY_GLOBAL const T *a, int64_t a_step,
                                       FY_GLOBAL const T *b, int64_t b_step) {
    FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) {
        FY_NAME(add_products)(sums + dot, a + dot * a_step, b + dot * b_step);
    }
}

/* Adds the dot products of a multiple of DOT_LANES neighbouring elements to the totals. */
FY_FUNCTION void FY_NAME(add_block)(A *totals, FY_GLOBAL const T *a, int64_t a_step,
                                    FY_GLOBAL const T *b, int64_t b_step, int64_t count) {
    DOT_SUMS even[DOT_STREAMS];
    DOT_SUMS odd[DOT_STREAMS];
    FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) {
        FY_NAME(clear_sums)(even + dot);
        FY_NAME(clear_sums)(odd + dot);
    }
    /* The other types have enough to do between two additions to a sum. */
    for (; GEMM_HOLDS_LANES && count >= 2 * DOT_LANES; count -= 2 * DOT_LANES) {
        FY_NAME(step_streams)(even, a, a_step, b, b_step);
        FY_NAME(step_streams)(odd, a + DOT_LANES, a_step, b + DOT_LANES, b_step);
        a += 2 * DOT_LANES;
        b += 2 * DOT_LANES;
    }
    for (int64_t done = 0; done < count; done += DOT_LANES)
        FY_NAME(step_streams)(even, a + done, a_step, b + done, b_step);
    FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) {
        if (GEMM_HOLDS_LANES)
            FY_NAME(add_sums)(even + dot, odd + dot);
        totals[dot] = FY_ADD(totals[dot], FY_NAME(total_of_sums)(even + dot));
    }
}

/* DOT_STREAMS dot products; each begins a step further into a and b than the last. */
FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION void
FY_NAME(side_by_side)(const gemm_arguments *g, A *results, FY_GLOBAL const T *a, int64_t a_step,
                      FY_GLOBAL const T *b, int64_t b_step, int64_t length) {
    int64_t count = g->a.column == 1 && g->b.row == 1 ? length - length % DOT_LANES : 0;
    A sums[DOT_STREAMS];
    FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) sums[dot] = FY_ZERO;
    for (int64_t begin = 0; begin < count; begin += DOT_BLOCK) {
        int64_t block = FY_MIN(DOT_BLOCK, count - begin);
        /* Streams that share their run of a load it once. */
        if (FY_BITS >= 32 && a_step == 0)
            FY_NAME(add_block)(sums, a + begin, 0, b + begin, b_step, block);
        else
            FY_NAME(add_block)(sums, a + begin, a_step, b + begin, b_step, block);
    }
    for (int64_t begin = count; begin < length; begin += PLAIN_BLOCK) {
        A rests[DOT_STREAMS];
        FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) rests[dot] = FY_ZERO;
        KEEP_AS_LOOP for (int64_t i = begin; i < FY_MIN(begin + PLAIN_BLOCK, length); i++) {
            FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) {
                A weight = FY_WIDEN(a[dot * a_step + i * g->a.column]);
                rests[dot] = FY_NAME(gemm_step)(rests[dot], weight,
                                                FY_WIDEN(b[dot * b_step + i * g->b.row]));
            }
        }
        FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) sums[dot] =
            FY_ADD(sums[dot], rests[dot]);
    }
    FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) results[dot] = sums[dot];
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
FY_SLOW_FUNCTION ONE_VERSION void FY_NAME(sum_rows)(const gemm_arguments *g, FY_GLOBAL T *c,
                                                    FY_GLOBAL const T *a, FY_GLOBAL const T *b,
                                                    gemm_task task) {
    A sums[GEMM_DIRECT_BYTES / sizeof(A)];
    for (int64_t j = 0; j < task.columns; j++)
        sums[j] = FY_ZERO;
    /* Each stream runs through its own share of the rows, as long runs prefetch best. */
    int64_t share = task.depth / DOT_STREAMS;
    for (int64_t step = 0; step < share; step++) {
        FY_GLOBAL const T *rows = b + task.b + step * g->b.row;
        A weights[DOT_STREAMS];
        FY_UNROLL for (int i = 0; i < DOT_STREAMS; i++) {
            weights[i] = FY_WIDEN(a[task.a + (step + i * share) * g->a.column]);
        }
        for (int64_t j = 0; j < task.columns; j++) {
            A sum = FY_MUL(weights[0], FY_WIDEN(rows[j]));
            FY_UNROLL for (int i = 1; i < DOT_STREAMS; i++) {
                sum = FY_NAME(gemm_step)(sum, weights[i], FY_WIDEN(rows[i * share * g->b.row + j]));
            }
            sums[j] = FY_ADD(sums[j], sum);
        }
    }
    for (int64_t step = share * DOT_STREAMS; step < task.depth; step++) {
        FY_GLOBAL const T *row = b + task.b + step * g->b.row;
        A weight = FY_WIDEN(a[task.a + step * g->a.column]);
        for (int64_t j = 0; j < task.columns; j++)
            sums[j] = FY_NAME(gemm_step)(sums[j], weight, FY_WIDEN(row[j]));
    }
    FY_NAME(store_row)(g, c, task.c, sums, task.columns);
}

/* One row of results, each the dot product of the row of a and a column of b. Each stream runs
 * through its own share of the columns, as long runs prefetch best; the streams of a column that is
 * left over are its pieces. */
FY_SLOW_FUNCTION NO_VECTORS void FY_NAME(long_dots)(const gemm_arguments *g, FY_GLOBAL T *c,
                                                    FY_GLOBAL const T *a, FY_GLOBAL const T *b,
                                                    gemm_task task) {
    A sums[DOT_STREAMS];
    int64_t share = task.columns / DOT_STREAMS;
    for (int64_t j = 0; j < share; j++) {
        FY_NAME(side_by_side)
        (g, sums, a + task.a, 0, b + task.b + j * g->b.column, share * g->b.column, task.depth);
        FY_NAME(store_run)(g, c, task.c + j * g->c.column, share * g->c.column, sums, DOT_STREAMS);
    }
    int64_t piece = task.depth / DOT_STREAMS;
    task.b += share * DOT_STREAMS * g->b.column;
    for (int64_t j = share * DOT_STREAMS; j < task.columns; j++, task.b += g->b.column) {
        FY_NAME(side_by_side)
        (g, sums, a + task.a, piece * g->a.column, b + task.b, piece * g->b.row, piece);
        A sum = FY_NAME(dot_in_order)(g, a, b, task, piece * DOT_STREAMS);
        for (int dot = 0; dot < DOT_STREAMS; dot++)
            sum = FY_ADD(sum, sums[dot]);
        FY_NAME(store_run)(g, c, task.c + j * g->c.column, 0, &sum, 1);
    }
}

/* The lanes of the dot products of a with DOT_STREAMS contiguous columns of b. */
FY_FUNCTION void FY_NAME(fill_lanes)(A *lanes, FY_GLOBAL const T *a, FY_GLOBAL const T *b,
                                     int64_t b_step, int64_t count) {
    DOT_SUMS sums[DOT_STREAMS];
    FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) FY_NAME(clear_sums)(sums + dot);
    for (int64_t done = 0; done < count; done += DOT_LANES)
        FY_NAME(step_streams)(sums, a + done, 0, b + done, b_step);
    FY_UNROLL for (int dot = 0; dot < DOT_STREAMS; dot++) {
        FY_NAME(spill_sums)(lanes + dot * DOT_LANES, sums + dot);
    }
}

/* One row of results from many short columns, whose lanes are added up all together. */
FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION void
FY_NAME(short_dots)(const gemm_arguments *g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
                    FY_GLOBAL const T *b, gemm_task task) {
    A lanes[2][GEMM_DIRECT_COLUMNS * DOT_LANES];
    int columns = (int)task.columns;
    int64_t whole = g->a.column == 1 && g->b.row == 1 ? task.depth - task.depth % DOT_LANES : 0;
    int side = 0;
    for (int j = 0; whole > 0 && j < columns; j += DOT_STREAMS) {
        int first = FY_MIN(j, columns - DOT_STREAMS);
        FY_NAME(fill_lanes)
        (lanes[0] + first * DOT_LANES, a + task.a, b + task.b + first * g->b.column, g->b.column,
         whole);
    }
    KEEP_AS_LOOP for (int each = whole > 0 ? DOT_LANES / 2 : 0; each > 0; each /= 2, side = !side) {
        FY_INDEPENDENT for (int i = 0; i < columns * each; i++) lanes[!side][i] =
            FY_ADD(lanes[side][2 * i], lanes[side][2 * i + 1]);
    }
    A *sums = lanes[side];
    for (int j = 0; whole == 0 && j < columns; j++)
        sums[j] = FY_ZERO;
    KEEP_AS_LOOP for (int64_t step = whole; step < task.depth; step++) {
        A weight = FY_WIDEN(a[task.a + step * g->a.column]);
        FY_GLOBAL const T *y = b + task.b + step * g->b.row;
        for (int j = 0; j < columns; j++)
            sums[j] = FY_NAME(gemm_step)(sums[j], weight, FY_WIDEN(y[j * g->b.column]));
    }
    FY_NAME(store_row)(g, c, task.c, sums, columns);
}

/* All the rows of a task that has a few short columns. */
FY_SLOW_FUNCTION NO_VECTORS void FY_NAME(tiny_dots)(const gemm_arguments *FY_RESTRICT g,
                                                    FY_GLOBAL T *FY_RESTRICT c,
                                                    FY_GLOBAL const T *a, FY_GLOBAL const T *b,
                                                    const gemm_task *FY_RESTRICT task) {
    R beta = FY_NAME(gemm_factor)(g->beta);
    gemm_task dot = *task;
    for (int64_t i = 0; i < task->rows; i++, dot.a += g->a.row, dot.c += g->c.row) {
        dot.b = task->b;
        for (int64_t j = 0; j < task->columns; j++, dot.b += g->b.column) {
            A sum = FY_NAME(dot_in_order)(g, a, b, dot, 0);
            FY_NAME(gemm_store)(g, c, dot.c + j * g->c.column, sum, beta);
        }
    }
}

FY_ENTRY(gemm_direct)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
 FY_GLOBAL const T *b FY_AND_ENDING) {
    int64_t end = gemm_share(g.tasks, work.group + 1, work.groups);
    for (int64_t index = gemm_share(g.tasks, work.group, work.groups); index < end; index++) {
        gemm_task task = gemm_task_at(&g, index);
        int by_rows = g.b.column == 1 && g.n >= GEMM_FEWEST_SUMMED_COLUMNS;
        int all_together = GEMM_HOLDS_LANES && task.columns >= 8 && task.depth <= SHORT_DOT;
        int is_tiny = !by_rows && !all_together && task.depth < TINY_DOT;
        if (is_tiny)
            FY_NAME(tiny_dots)(&g, c, a, b, &task);
        gemm_task row = task;
        for (int64_t i = 0; !is_tiny && i < task.rows; i++) {
            if (by_rows)
                FY_NAME(sum_rows)(&g, c, a, b, row);
            else if (all_together)
                FY_NAME(short_dots)(&g, c, a, b, row);
            else
                FY_NAME(long_dots)(&g, c, a, b, row);
            row.a += g.a.row;
            row.c += g.c.row;
        }
        GEMM_END(g, task);
    }
}
