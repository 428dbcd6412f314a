#include "host/rows.h"

#include "dialect/host.h"

#include <string.h>

/* The elements of a slow step between two bursts of prefetches, which are too short to stall. */
#define PIECE 256

fyi_fold fyi_host_find_fold(const fyi_instruction_set *set, fyi_operation combine, fy_dtype dtype) {
    fyi_fold_kind kind = combine == FYI_OP_add       ? FYI_FOLD_ADD
                         : combine == FYI_OP_mul     ? FYI_FOLD_MUL
                         : combine == FYI_OP_minimum ? FYI_FOLD_MINIMUM
                                                     : FYI_FOLD_MAXIMUM;
    return set->folds[dtype][kind];
}

/* The job's rows in the block. */
static int row_count(const fyi_rows *b) {
    return b->program->tiling.turned ? b->columns : b->rows;
}

/* The rows of a turned block are the lanes. */
static void fold_turned(const fyi_rows *b, int value, const char *from) {
    const fyi_instruction *instruction = &b->program->job->instructions[value];
    fyi_step step =
        fyi_step_combining(b->program->set, instruction->operation, instruction->dtype, 2);
    size_t lane_bytes = (size_t)b->columns * (size_t)step.bytes;
    int reach = 1;
    while (2 * reach < b->rows)
        reach *= 2;
    for (int lanes = b->rows; reach >= 1; lanes = reach, reach /= 2) {
        char *to = reach == 1 ? b->values[value] : b->spare;
        size_t paired = (size_t)(lanes - reach);
        fyi_loop_call call = {to,
                              {from, from + (size_t)reach * lane_bytes, from, from},
                              {FYI_RUN, FYI_RUN, FYI_RUN, FYI_RUN}};
        fyi_step_run(&step, &call, (int)paired * b->columns);
        if (to != from)
            memcpy(to + paired * lane_bytes, from + paired * lane_bytes,
                   ((size_t)reach - paired) * lane_bytes);
        from = to;
    }
}

static void fold_long_row(fyi_fold fold, char *result, const char *row, int columns, size_t size) {
    fyi_element parts[FYI_MOST_SEGMENTS];
    int whole = columns / FY_SEGMENT;
    int rest = columns % FY_SEGMENT;
    fold(parts, 1, row, whole, FY_SEGMENT);
    if (rest > 0)
        fold((char *)parts + (size_t)whole * size, 1, row + (size_t)(columns - rest) * size, 1,
             rest);
    fold(result, 1, parts, 1, whole + (rest > 0));
}

static void fold_rows(const fyi_rows *b, int value) {
    const fyi_instruction *instruction = &b->program->job->instructions[value];
    const fyi_instruction_set *set = b->program->set;
    fyi_fold fold = fyi_host_find_fold(set, instruction->operation, instruction->dtype);
    size_t size = (size_t)b->program->steps[value].bytes;
    const char *from = b->values[instruction->inputs[0]];
    if (b->program->steps[instruction->inputs[0]].uniform) {
        set->moves[instruction->dtype]->gather(b->spare, from, 1, b->rows * b->columns, 0, 0);
        from = b->spare;
    }
    if (b->program->tiling.turned)
        fold_turned(b, value, from);
    else if (b->columns <= FY_SEGMENT)
        fold(b->values[value], 1, from, b->rows, b->columns);
    else
        for (size_t row = 0; row < (size_t)b->rows; row++)
            fold_long_row(fold, b->values[value] + row * size,
                          from + row * (size_t)b->columns * size, b->columns, size);
}

static void spread(const fyi_rows *b, int value) {
    const fyi_host_program *program = b->program;
    const fyi_instruction *instruction = &program->job->instructions[value];
    int input = instruction->inputs[0];
    fyi_gather gather = program->set->moves[instruction->dtype]->gather;
    int stride = !program->steps[input].uniform;
    if (program->tiling.turned)
        gather(b->values[value], b->values[input], 1, b->columns, 0, stride);
    else
        gather(b->values[value], b->values[input], b->rows, FYI_RUN, stride, 0);
}

/* Runs `count` elements, the block's from `first` on, and asks for the same of the next block. */
static void run_slowly(const fyi_rows *b, const fyi_step *step, fyi_loop_call call, int first,
                       int count) {
    const fyi_host_program *program = b->program;
    for (int end = first + count; first < end; first += PIECE) {
        for (int i = 0; i < program->ahead_count; i++) {
            int value = program->ahead[i].value;
            int size = program->steps[value].bytes;
            const char *next = b->values[value];
            for (int at = 0; at < PIECE * size; at += 64)
                fy_prefetch(next, (b->rows * b->columns + first) * size + at);
        }
        if (end - first < 2 * PIECE) {
            fyi_step_run(step, &call, end - first);
            return;
        }
        step->loop(&call, PIECE);
        call.out = (char *)call.out + (size_t)step->bytes * PIECE;
        for (int k = 0; k < FYI_LOOP_INPUTS; k++)
            if (call.advances[k])
                call.inputs[k] =
                    (const char *)call.inputs[k] + (size_t)step->input_bytes[k] * PIECE;
    }
}

static inline void run(const fyi_rows *b, int value, const fyi_loop_call *call, int first,
                       int count) {
    if (value == b->program->slow_step)
        run_slowly(b, &b->program->steps[value], *call, first, count);
    else
        fyi_step_run(&b->program->steps[value], call, count);
}

/* A loop that reads a spread takes the block's rows one at a time. */
static void run_loop(const fyi_rows *b, int value) {
    const fyi_host_program *program = b->program;
    const fyi_step *step = &program->steps[value];
    fyi_loop_call call = {.out = b->values[value], .function = step->function};
    int row_bytes[FYI_LOOP_INPUTS];
    bool by_rows = false;
    for (int k = 0; k < FYI_LOOP_INPUTS; k++) {
        int input = step->inputs[k];
        bool repeats = fyi_host_repeats(program, input);
        by_rows |= repeats;
        call.inputs[k] = b->values[input];
        call.advances[k] = step->advances[k];
        int pitch = step->advances[k] ? (repeats ? 0 : b->columns) : (repeats ? FYI_RUN : 0);
        row_bytes[k] = pitch * program->steps[input].bytes;
    }
    if (!by_rows) {
        int count = program->job->instructions[value].per_row ? row_count(b) : b->rows * b->columns;
        run(b, value, &call, 0, step->uniform && count > FYI_RUN ? FYI_RUN : count);
        return;
    }
    for (int row = 0; row < b->rows; row++) {
        run(b, value, &call, row * b->columns, b->columns);
        call.out = (char *)call.out + (size_t)b->columns * (size_t)step->bytes;
        for (int k = 0; k < FYI_LOOP_INPUTS; k++)
            call.inputs[k] = (const char *)call.inputs[k] + row_bytes[k];
    }
}

bool fyi_rows_need(const fyi_rows *block, fyi_guard guard) {
    size_t count = block->program->steps[guard.mask].uniform ? 1 : (size_t)row_count(block);
    return memchr(block->values[guard.mask], guard.side, count) != NULL;
}

void fyi_rows_compute(const fyi_rows *block, int value) {
    fyi_action action = block->program->job->instructions[value].action;
    (action == FYI_FOLD ? fold_rows : action == FYI_SPREAD ? spread : run_loop)(block, value);
}
