#include "host/rows.h"

#include <string.h>

fyi_fold fyi_host_find_fold(const fyi_instruction_set *set, fyi_operation combine, fy_dtype dtype) {
    fyi_fold_kind kind = combine == FYI_OP_add       ? FYI_FOLD_ADD
                         : combine == FYI_OP_mul     ? FYI_FOLD_MUL
                         : combine == FYI_OP_minimum ? FYI_FOLD_MINIMUM
                                                     : FYI_FOLD_MAXIMUM;
    return set->folds[dtype][kind];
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
    if (b->columns <= FY_SEGMENT) {
        fold(b->values[value], 1, from, b->rows, b->columns);
        return;
    }
    for (size_t row = 0; row < (size_t)b->rows; row++)
        fold_long_row(fold, b->values[value] + row * size, from + row * (size_t)b->columns * size,
                      b->columns, size);
}

static void spread(const fyi_rows *b, int value) {
    const fyi_host_program *program = b->program;
    const fyi_instruction *instruction = &program->job->instructions[value];
    int input = instruction->inputs[0];
    program->set->moves[instruction->dtype]->gather(
        b->values[value], b->values[input], b->rows,
        fyi_host_repeats(program, value) ? FYI_RUN : b->columns, !program->steps[input].uniform, 0);
}

/* A loop that reads a run of copies for each row takes the rows one at a time. */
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
        row_bytes[k] = (repeats             ? FYI_RUN
                        : step->advances[k] ? b->columns
                                            : 0) *
                       program->steps[input].bytes;
    }
    if (!by_rows) {
        int count = program->job->instructions[value].per_row ? b->rows : b->rows * b->columns;
        fyi_step_run(step, &call, step->uniform && count > FYI_RUN ? FYI_RUN : count);
        return;
    }
    for (int row = 0; row < b->rows; row++) {
        fyi_step_run(step, &call, b->columns);
        call.out = (char *)call.out + (size_t)b->columns * (size_t)step->bytes;
        for (int k = 0; k < FYI_LOOP_INPUTS; k++)
            call.inputs[k] = (const char *)call.inputs[k] + row_bytes[k];
    }
}

static bool is_needed(const fyi_rows *b, fyi_guard guard) {
    size_t rows = guard.mask < 0 || b->program->steps[guard.mask].uniform ? 1 : (size_t)b->rows;
    return guard.mask < 0 || memchr(b->values[guard.mask], guard.side, rows);
}

bool fyi_rows_compute(const fyi_rows *block, int value) {
    if (!is_needed(block, block->program->guards[value]))
        return false;
    fyi_action action = block->program->job->instructions[value].action;
    (action == FYI_FOLD ? fold_rows : action == FYI_SPREAD ? spread : run_loop)(block, value);
    return true;
}
