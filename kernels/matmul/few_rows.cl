/* A few rows times a large matrix on a CPU, which memory bounds. The matrix is read once, where it
 * lies, and widened in registers. A group's scratch memory holds what it has gathered, a task's
 * rows, widened, their sums, and those of a slab. */
/* host types: u32 f16 bf16 f32 */
#include "matmul/task.h"

#ifndef ABREAST
#include "matmul/few_dots.h"

#define ABREAST 2 /* vectors of columns */

/* Adds `count` rows of b, from `step` on and `share` apart, times their elements of each row of a.
 */
FY_FUNCTION void add_rows(const few_task *task, int64_t step, int64_t share, int count, int form,
                          int floats) {
    FY_GLOBAL const uint8_t *lines[STREAMS];
    EACH_OF(i, count, STREAMS) lines[i] = task->b + (step + i * share) * task->b_pitch;
    const int64_t bytes = FORM_OFFSET(form, task->columns);
    const int64_t ahead = bytes == task->b_pitch ? AHEAD_BYTES
                          : bytes < AHEAD_BYTES  ? 2 * task->b_pitch
                                                 : task->b_pitch;
    for (int64_t column = 0; column + ABREAST * WIDE <= task->columns; column += ABREAST * WIDE) {
        wide weights[STREAMS][ABREAST];
        EACH_OF(i, count, STREAMS) {
            fy_prefetch(lines[i], ahead + FORM_OFFSET(form, column));
            FY_UNROLL for (int j = 0; j < ABREAST; j++) {
                weights[i][j] = load_widened(lines[i], column + j * WIDE, form, floats);
            }
        }
        FY_GLOBAL const uint32_t *x = task->x + step;
        FY_GLOBAL uint32_t *to = task->sums + column;
        KEEP_AS_LOOP for (int64_t row = task->rows; row > 0; row--) {
            wide sums[ABREAST];
            FY_UNROLL for (int j = 0; j < ABREAST; j++) sums[j] = load_wide(to + j * WIDE);
            EACH_OF(i, count, STREAMS) {
                const wide factor = SPREAD(x[i * share]);
                FY_UNROLL for (int j = 0; j < ABREAST; j++) {
                    sums[j] = add_product(sums[j], factor, weights[i][j], floats);
                }
            }
            FY_UNROLL for (int j = 0; j < ABREAST; j++) store_wide(to + j * WIDE, sums[j]);
            x += task->x_pitch;
            to += task->sums_pitch;
        }
    }
}

/* For a matrix whose columns are neighbours. Each stream runs through its own share of its rows. */
FY_FUNCTION void sum_rows(const few_task *shared, int form, int floats) {
    const few_task task = *shared;
    const int64_t share = task.depth / STREAMS;
    for (int64_t step = 0; step < share; step++)
        add_rows(&task, step, share, STREAMS, form, floats);
    for (int64_t step = share * STREAMS; step < task.depth; step++)
        add_rows(&task, step, 0, 1, form, floats);
}

/* Adds the gathered vectors, times the rows from `step` on, to the sums of their columns. */
FY_FUNCTION void add_gathered(const few_task *task, int64_t column, int64_t step, int64_t count,
                              int floats) {
    for (int64_t row = 0; row < task->rows; row++) {
        FY_GLOBAL const uint32_t *x = task->x + row * task->x_pitch + step;
        FY_GLOBAL uint32_t *to = task->sums + row * task->sums_pitch + column;
        wide sum = SPREAD(0u);
        KEEP_AS_LOOP for (int64_t i = 0; i < count; i++) {
            sum = add_product(sum, SPREAD(x[i]), load_wide(task->gathered + i * WIDE), floats);
        }
        store_wide(to, add_wide(load_wide(to), sum, floats));
    }
}

/* The steps, or else the columns, that fill no vectors. */
FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION void add_edge(const few_task *task, int along_steps,
                                                      int form, int floats) {
    const int64_t element = FORM_BITS(form) / 8;
    const int64_t begin = along_steps ? task->depth - task->depth % WIDE : 0;
    const int64_t first = along_steps ? 0 : task->columns - task->columns % (ABREAST * WIDE);
    scattered x;
    x.line_pitch = along_steps ? task->b_pitch : element;
    x.step_pitch = along_steps ? element : task->b_pitch;
    for (int64_t step = begin; step < task->depth; step += GEMM_GATHERED_STEPS) {
        x.steps = FY_MIN(GEMM_GATHERED_STEPS, task->depth - step);
        for (int64_t column = first; column < task->columns; column += WIDE) {
            x.first = task->b + column * x.line_pitch + step * x.step_pitch;
            x.lines = task->columns - column;
            gather_steps(task->gathered, WIDE, &x, form, floats);
            if (floats)
                add_gathered(task, column, step, x.steps, 1);
            else
                add_gathered(task, column, step, x.steps, 0);
        }
    }
}

#ifdef FY_HOST
#define ALONG_STEPS(g) ((g)->b_along_steps)
#else
#define ALONG_STEPS(g) GEMM_ALONG_STEPS
#endif

/* Runs one of the two macros with the form as a constant, unless it is blocks. */
#define WITH_ELEMENTS(form, floats, OF_FLOATS, OF_INTEGERS) \
    if (floats) {                                           \
        IF_FORM(form, GEMM_PLAIN, OF_FLOATS)                \
        WITH_HALF_FORM(form, OF_FLOATS)                     \
        WITH_INTEGER_FORM(form, OF_FLOATS)                  \
    } else {                                                \
        IF_FORM(form, GEMM_PLAIN, OF_INTEGERS)              \
        WITH_INTEGER_FORM(form, OF_INTEGERS)                \
    }

FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION void sum_across(const gemm_arguments *g,
                                                        const few_task *task, int floats){
#define FLOAT_ROWS(form) sum_rows(task, form, 1)
#define INTEGER_ROWS(form) sum_rows(task, form, 0)
    WITH_ELEMENTS(FORM_OF(g, b, B), floats, FLOAT_ROWS, INTEGER_ROWS)}

FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION
    void sum_along(const gemm_arguments *g, const few_task *task, int floats){
#define FLOAT_DOTS(form) multiply_columns(task, form, 1, 0)
#define INTEGER_DOTS(form) multiply_columns(task, form, 0, 0)
        WITH_ELEMENTS(FORM_OF(g, b, B), floats, FLOAT_DOTS, INTEGER_DOTS)
            WITH_BLOCK_FORM(FORM_OF(g, b, B), FLOAT_DOTS)}

FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION
    void sum_in_pairs(const gemm_arguments *g, const few_task *task){
#define PAIR_DOTS(form) multiply_columns(task, form, 1, 1)
        WITH_BLOCK_FORM(FORM_OF(g, b, B), PAIR_DOTS)}

/* Widens the rows, and tells whether it has also rounded them for blocks. */
FY_FUNCTION int prepare_rows(const gemm_arguments *g, const few_task *task,
                             FY_GLOBAL const uint8_t *a, int64_t first, int floats) {
    for (int rounds = MULTIPLIES_PAIRS && GEMM_IN_BLOCKS(FORM_OF(g, b, B));; rounds = 0) {
        for (int64_t row = 0; row < task->rows; row++)
            widen_run(task->x + row * task->x_pitch, a, first + row * g->a.row, g->a.column,
                      task->depth, FORM_OF(g, a, A), floats);
#if MULTIPLIES_PAIRS
        if (rounds && !round_rows(task, FORM_OF(g, b, B)))
            continue;
#endif
        return rounds;
    }
}

FY_FUNCTION void sum_slab(const gemm_arguments *g, const few_task *slab, int floats) {
    for (int64_t i = 0; i < slab->rows * slab->sums_pitch; i += WIDE)
        store_wide(slab->sums + i, SPREAD(0u));
    if (ALONG_STEPS(g))
        sum_along(g, slab, floats);
    else if (slab->columns >= ABREAST * WIDE)
        sum_across(g, slab, floats);
    add_edge(slab, ALONG_STEPS(g), FORM_OF(g, b, B), floats);
}

/* A lane's sum restarts as often as in packed.cl, so that the error of a long one grows slowly. The
 * slabs are even, and the first is summed where the totals are. */
FY_SLOW_FUNCTION NO_VECTORS void sum_slabs(const gemm_arguments *g, const few_task *task,
                                           int floats) {
    const int64_t words = task->rows * task->sums_pitch;
    const int64_t count =
        gemm_tile_count(task->depth, GEMM_PACK_DEPTH(4) * (ALONG_STEPS(g) ? WIDE : 1));
    const int64_t each = gemm_tile_count(task->depth, count * BLOCK_VALUES) * BLOCK_VALUES;
    few_task slab = *task;
    for (int64_t step = 0; step < task->depth; step += each, slab.sums = task->sums + words) {
        slab.x = task->x + step;
        slab.b =
            task->b + (ALONG_STEPS(g) ? FORM_OFFSET(FORM_OF(g, b, B), step) : step * task->b_pitch);
        slab.depth = FY_MIN(each, task->depth - step);
        sum_slab(g, &slab, floats);
        for (int64_t i = 0; step > 0 && i < words; i += WIDE)
            store_wide(task->sums + i,
                       add_wide(load_wide(task->sums + i), load_wide(slab.sums + i), floats));
    }
}
#endif

FY_SLOW_FUNCTION NO_VECTORS void FY_NAME(store_sums)(const gemm_arguments *g, FY_GLOBAL T *c,
                                                     int64_t first, const few_task *task) {
    const R beta = FY_NAME(gemm_factor)(g->beta);
    const int copies =
        FY_BITS == 32 && g->c.column == 1 && beta == 0 && FY_NAME(gemm_factor)(g->alpha) == 1;
    const int64_t copied = copies ? task->columns - task->columns % WIDE : 0;
    for (int64_t row = 0; row < task->rows; row++, first += g->c.row) {
        FY_GLOBAL const uint32_t *sums = task->sums + row * task->sums_pitch;
        for (int64_t j = 0; j < copied; j += WIDE)
            store_wide((FY_GLOBAL uint32_t *)(c + first + j), load_wide(sums + j));
        for (int64_t j = copied; j < task->columns; j++) {
            const A sum = FY_IS_REAL ? (A)fy_f32_of_bits(sums[j]) : (A)sums[j];
            FY_NAME(gemm_store)(g, c, first + j * g->c.column, sum, beta);
        }
    }
}

FY_ENTRY(gemm_few_rows)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const uint8_t *a,
 FY_GLOBAL const uint8_t *b, FY_GLOBAL uint32_t *scratch FY_AND_ENDING) {
    const int form = FORM_OF(&g, b, B);
    few_task few;
    few.gathered = scratch + work.group * (g.scratch_bytes / 4);
    few.x = few.gathered + GEMM_GATHERED_WORDS;
    few.x_pitch = GEMM_RUN_WORDS(FY_MIN(g.span, g.k));
    few.sums = few.x + g.m * few.x_pitch;
    few.sums_pitch = GEMM_RUN_WORDS(g.tile_columns);
    few.b_pitch = FORM_OFFSET(form, ALONG_STEPS(&g) ? g.b.column : g.b.row);
    few.rows = g.m;
    int in_pairs = 0;
    const int64_t begin = gemm_share(g.tasks, work.group, work.groups);
    const int64_t end = gemm_share(g.tasks, work.group + 1, work.groups);
    for (int64_t index = begin; index < end; index++) {
        const gemm_task task = gemm_task_at(&g, index);
        few.b = b + FORM_OFFSET(form, task.b);
        few.columns = task.columns;
        few.depth = task.depth;
        if (index == begin || index % gemm_tile_count(g.n, g.tile_columns) == 0)
            in_pairs = prepare_rows(&g, &few, a, task.a, FY_IS_REAL);
        if (MULTIPLIES_PAIRS && in_pairs)
            sum_in_pairs(&g, &few);
        else
            sum_slabs(&g, &few, FY_IS_REAL);
        FY_NAME(store_sums)(&g, c, task.c, &few);
        GEMM_END(g, task);
    }
}
