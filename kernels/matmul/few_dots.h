/* A few rows times columns whose steps are neighbours. STREAMS columns are read side by side, each
 * from its own share of them, as one stream does not keep the memory busy. They meet up to
 * PASS_ROWS rows in a pass, and are in the cache for any further passes. */
#ifndef FY_GEMM_FEW_DOTS_H
#define FY_GEMM_FEW_DOTS_H

#include "matmul/gather.h"

#define STREAMS 4
#define PASS_ROWS 3
#define CACHE_LINE 64
/* How far ahead each stream asks for memory, at least. */
#define AHEAD_BYTES 1024

#define EACH_STREAM FY_UNROLL for (int stream = 0; stream < STREAMS; stream++)
/* Clang unrolls before it inlines, and so only up to a bound that is no argument. */
#define EACH_OF(index, count, most) \
    FY_UNROLL for (int index = 0; index < (most); index++) if (index < (count))
#define EACH_ROW EACH_OF(row, rows, PASS_ROWS)

/* A task, with its rows widened. */
typedef struct {
    FY_GLOBAL uint32_t *x;
    FY_GLOBAL uint32_t *sums;
    FY_GLOBAL uint32_t *gathered; /* room for GEMM_GATHERED_STEPS vectors */
    FY_GLOBAL const uint8_t *b;
    int64_t x_pitch;
    int64_t sums_pitch;
    int64_t b_pitch; /* in bytes, between the lines that are runs of memory */
    int64_t rows;
    int64_t columns;
    int64_t depth;
} few_task;

typedef struct {
    FY_GLOBAL const uint32_t *x; /* its first row */
    FY_GLOBAL const uint8_t *columns[STREAMS];
    /* The passes share the asking for later columns, each from `ahead` bytes beyond these columns
     * and by `pace` bytes for BLOCK_VALUES steps. */
    int64_t ahead;
    int64_t pace;
} few_pass;

/* GCC fuses this only in a caller that is ONE_CONTRACTED_VERSION. */
FY_FUNCTION wide add_product(wide sum, wide x, wide y, int floats) {
#ifdef FY_OPENCL
#pragma OPENCL FP_CONTRACT ON
#elif defined(__clang__)
#pragma STDC FP_CONTRACT ON
#endif
    return floats ? sum + x * y : OF_WORDS(WORDS_OF(sum) + WORDS_OF(x) * WORDS_OF(y));
}

FY_FUNCTION wide add_wide(wide x, wide y, int floats) {
    return floats ? x + y : OF_WORDS(WORDS_OF(x) + WORDS_OF(y));
}

FY_FUNCTION void ask_ahead(const few_pass *pass, int64_t ahead, int form) {
    EACH_STREAM {
        fy_prefetch(pass->columns[stream], ahead);
        if (FORM_OFFSET(form, BLOCK_VALUES) > CACHE_LINE)
            fy_prefetch(pass->columns[stream], ahead + CACHE_LINE);
    }
}

/* Lane i of each four is the total of those four lanes of stream i. */
#if WIDE > 1
FY_FUNCTION wide total_fours(const wide *sums, int floats) {
    wide halves[2];
    FY_UNROLL for (int i = 0; i < 2; i++) {
        halves[i] =
            add_wide(IN_FOURS(sums[2 * i], sums[2 * i + 1], 0, WIDE, 1, WIDE + 1),
                     IN_FOURS(sums[2 * i], sums[2 * i + 1], 2, WIDE + 2, 3, WIDE + 3), floats);
    }
    return add_wide(IN_FOURS(halves[0], halves[1], 0, 1, WIDE, WIDE + 1),
                    IN_FOURS(halves[0], halves[1], 2, 3, WIDE + 2, WIDE + 3), floats);
}

FY_FUNCTION void store_fours(FY_GLOBAL uint32_t *to, int64_t share, wide fours, int floats) {
#if WIDE == 8
    fours = add_wide(fours, SHUFFLED(fours, fours, 4, 5, 6, 7, 0, 1, 2, 3), floats);
#endif
    (void)floats;
    EACH_STREAM to[stream * share] = WORDS_OF(fours)[stream];
}
#endif

FY_FUNCTION void add_step(wide sums[][STREAMS], const few_task *task, const few_pass *pass,
                          int64_t step, int rows, int form, int floats) {
    wide x[PASS_ROWS];
    EACH_ROW x[row] = load_wide(pass->x + row * task->x_pitch + step);
    EACH_STREAM {
        const wide weights = load_widened(pass->columns[stream], step, form, floats);
        EACH_ROW sums[row][stream] = add_product(sums[row][stream], x[row], weights, floats);
    }
}

FY_FUNCTION void add_widened(wide sums[][STREAMS], const few_task *task, const few_pass *pass,
                             int rows, int form, int floats) {
    int64_t ahead = pass->ahead;
    const int64_t whole = task->depth - task->depth % WIDE;
    for (int64_t begin = 0; begin < whole; begin += BLOCK_VALUES, ahead += pass->pace) {
        ask_ahead(pass, ahead, form);
        const int64_t end = FY_MIN(begin + BLOCK_VALUES, whole);
        KEEP_AS_LOOP for (int64_t step = begin; step < end; step += WIDE)
            add_step(sums, task, pass, step, rows, form, floats);
    }
}

#include "matmul/few_blocks.h"

/* `in_pairs` tells that the rows have been rounded as few_blocks.h describes. */
FY_FUNCTION void run_pass(FY_GLOBAL uint32_t *to, int64_t share, const few_task *task,
                          const few_pass *pass, int rows, int form, int floats, int in_pairs) {
#if MULTIPLIES_PAIRS
    if (in_pairs) {
        wide fours[PASS_ROWS];
        EACH_ROW fours[row] = SPREAD(0u);
        add_pairs(fours, task, pass, rows, form);
        EACH_ROW store_fours(to + row * task->sums_pitch, share, fours[row], 1);
        return;
    }
#endif
    (void)in_pairs;
    wide sums[PASS_ROWS][STREAMS];
    EACH_ROW EACH_STREAM sums[row][stream] = SPREAD(0u);
    add_widened(sums, task, pass, rows, form, floats);
    EACH_ROW {
#if WIDE > 1
        store_fours(to + row * task->sums_pitch, share, total_fours(sums[row], floats), floats);
#else
        EACH_STREAM to[row * task->sums_pitch + stream * share] = WORDS_OF(sums[row][stream]);
#endif
    }
}

/* The last column stands in for those that are missing, whose sums have room too. */
FY_FUNCTION void multiply_columns(const few_task *shared, int form, int floats, int in_pairs) {
    const few_task task = *shared;
    /* Blocks that could be multiplied in pairs are seldom widened. */
    const int most = MULTIPLIES_PAIRS && GEMM_IN_BLOCKS(form) && !in_pairs ? 1 : PASS_ROWS;
    const int64_t share = (task.columns + STREAMS - 1) / STREAMS;
    const int64_t passes = (task.rows + most - 1) / most;
    const int64_t bytes = FORM_OFFSET(form, task.depth);
    const int64_t ahead = passes == 1 && bytes == task.b_pitch
                              ? AHEAD_BYTES
                              : (AHEAD_BYTES + bytes - 1) / bytes * task.b_pitch;
    const int64_t each = bytes / passes;
    few_pass pass;
    pass.pace = (FORM_OFFSET(form, BLOCK_VALUES) + passes - 1) / passes;
    for (int64_t column = 0; column < share; column++) {
        EACH_STREAM pass.columns[stream] =
            task.b + FY_MIN(column + stream * share, task.columns - 1) * task.b_pitch;
        pass.ahead = ahead;
        for (int64_t row = 0; row < task.rows; pass.ahead += each) {
            const int64_t left = task.rows - row;
            const int rows = left == most + 1 && most > 2 ? 2 : (int)FY_MIN(left, most);
            FY_GLOBAL uint32_t *to = task.sums + row * task.sums_pitch + column;
            pass.x = task.x + row * task.x_pitch;
            if (most == 1 || rows == 1)
                run_pass(to, share, &task, &pass, 1, form, floats, in_pairs);
            else if (rows == 2)
                run_pass(to, share, &task, &pass, 2, form, floats, in_pairs);
            else
                run_pass(to, share, &task, &pass, PASS_ROWS, form, floats, in_pairs);
            row += rows;
        }
    }
}

#endif
