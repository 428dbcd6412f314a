#include "host/step.h"

#include <string.h>

void fyi_step_choose_loop(fyi_step *step, const fyi_instruction_set *set, const fyi_job *job,
                          const fyi_instruction *instruction) {
    fy_dtype operand = job->instructions[instruction->inputs[0]].dtype;
    int operand_bytes = (int)fy_dtype_size(operand);
    step->function = NULL;
    step->bytes = (int)fy_dtype_size(instruction->dtype);
    for (int i = 0; i < 3; i++) {
        step->inputs[i] = instruction->inputs[i < instruction->input_count ? i : 0];
        step->input_bytes[i] = i < 2 ? operand_bytes : 1;
    }
    if (instruction->action == FYI_CAST) {
        step->loop = set->casts[instruction->dtype][operand];
    } else if (instruction->action == FYI_REINTERPRET) {
        fy_dtype bits = fyi_unsigned_type((size_t)operand_bytes);
        step->loop = set->casts[bits][bits];
    } else {
        const fyi_operation_info *info = &fyi_operations[instruction->operation];
        if (info->function && !info->fast && fyi_kind_of(operand) == FYI_KIND_REAL)
            step->function = fyi_host_find_vector_function(instruction->operation, operand);
        step->loop = step->function ? set->library_loops[operand == FY_F64][info->arity - 1]
                                    : set->loops[operand][instruction->operation];
    }
}

/* -1 for an instruction that is no part of any pair. */
static int pair_step_of(const fyi_instruction *instruction) {
    if (instruction->action != FYI_APPLY ||
        (instruction->dtype != FY_F32 && instruction->dtype != FY_F64))
        return -1;
    switch (instruction->operation) {
    case FYI_OP_add:
        return FYI_PAIR_ADD;
    case FYI_OP_sub:
        return FYI_PAIR_SUB;
    case FYI_OP_mul:
    case FYI_OP_square:
        return FYI_PAIR_MUL;
    default:
        return -1;
    }
}

bool fyi_step_pair(fyi_step *second, const fyi_instruction_set *set, const fyi_job *job,
                   const fyi_instruction *instruction, int which) {
    const fyi_instruction *first = &job->instructions[instruction->inputs[which]];
    int inner = pair_step_of(first);
    int outer = pair_step_of(instruction);
    if (inner < 0 || outer < 0 || instruction->input_count != 2)
        return false;
    if (outer == FYI_PAIR_SUB && which == 1)
        outer = FYI_PAIR_SUB_FROM;
    second->loop = set->pairs[instruction->dtype == FY_F64][inner * FYI_PAIR_STEPS + outer];
    second->inputs[0] = first->inputs[0];
    second->inputs[1] = first->inputs[first->input_count - 1];
    second->inputs[2] = instruction->inputs[1 - which];
    second->input_bytes[2] = second->bytes;
    return true;
}

/* A loop takes what is left after its whole runs one element at a time. One more run, which
 * overlaps the last, is faster. It goes first, and is put aside if the loop overwrites an input. */
void fyi_step_run_with_tail(const fyi_step *step, const fyi_loop_call *call, int count) {
    size_t start = (size_t)(count - FYI_RUN);
    char *end = (char *)call->out + start * (size_t)step->bytes;
    bool overwrites = false;
    fyi_loop_call tail = {.function = call->function};
    for (int i = 0; i < 3; i++) {
        size_t skipped = call->advances[i] ? start * (size_t)step->input_bytes[i] : 0;
        tail.inputs[i] = (const char *)call->inputs[i] + skipped;
        tail.advances[i] = call->advances[i];
        overwrites |= call->inputs[i] == call->out;
    }
    fyi_element aside[FYI_RUN];
    tail.out = overwrites ? (void *)aside : end;
    step->loop(&tail, FYI_RUN);
    step->loop(call, count - count % FYI_RUN);
    if (overwrites)
        memcpy(end, aside, FYI_RUN * (size_t)step->bytes);
}
