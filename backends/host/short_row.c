/* A job of one short row, where choosing tiles and sharing blocks would take longer than the work.
 * Each value gets a place of its own, and goes through the same loop as in any other job. */
#include "backends.h"
#include "base/float_mode.h"
#include "host/program.h"

#include <string.h>

#define MAX_VALUES 32
#define SCRATCH_BYTES 16384
/* Of all the steps together. For more, joining their loops pays for a program. */
#define MAX_STEP_ELEMENTS 2048

static char *first_element(const fyi_operand *operand) {
    return (char *)operand->memory + operand->offset * (int64_t)fy_dtype_size(operand->dtype);
}

/* Returns where an input's elements are: at `place`, unless they lie packed already. */
static const void *fetch(const fyi_instruction_set *set, const fyi_job *job,
                         const fyi_instruction *instruction, void *place, int count) {
    const fyi_type_moves *moves = set->moves[instruction->dtype];
    if (instruction->action == FYI_SCALAR) {
        fyi_element element;
        memcpy(&element, &job->scalars[instruction->inputs[0]], fy_dtype_size(instruction->dtype));
        moves->gather(place, &element, 1, count, 0, 0);
        return place;
    }
    const fyi_operand *operand = &job->operands[instruction->inputs[0]];
    if (!operand->memory)
        moves->count(place, operand->offset, 1, count, 0, operand->strides[1]);
    else if (operand->strides[1] == 1 || instruction->action == FYI_TABLE)
        return first_element(operand);
    else
        moves->gather(place, first_element(operand), 1, count, 0, operand->strides[1]);
    return place;
}

/* Whether FYI_RUN copies of an input can stand for its whole row. */
static bool is_repeated(const fyi_job *job, const fyi_instruction *instruction) {
    return instruction->action == FYI_SCALAR ||
           (instruction->action == FYI_LOAD &&
            job->operands[instruction->inputs[0]].strides[1] == 0);
}

/* Gives each value its length and its place in scratch memory, if the row is short enough. */
static bool lay_out(const fyi_job *job, int count, int *lengths, int *places) {
    int steps = 0;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        lengths[value] = count > FYI_RUN && is_repeated(job, instruction) ? FYI_RUN : count;
        steps += instruction->input_count > 0;
        /* Only an operation's loop takes copies, and only beside an input that varies. */
        bool takes_copies = false;
        for (int i = 0; i < instruction->input_count && instruction->action == FYI_APPLY; i++)
            takes_copies |= lengths[instruction->inputs[i]] == count;
        for (int i = 0; i < instruction->input_count && !takes_copies; i++)
            lengths[instruction->inputs[i]] = count;
    }
    for (int i = job->input_count; i < job->operand_count; i++)
        lengths[job->operands[i].value] = count;
    int bytes = 0;
    for (int value = 0; value < job->instruction_count; value++) {
        places[value] = bytes;
        bytes += (lengths[value] * (int)fy_dtype_size(job->instructions[value].dtype) + 63) & -64;
    }
    return bytes <= SCRATCH_BYTES && steps * count <= MAX_STEP_ELEMENTS;
}

bool fyi_host_run_short_row(const fyi_instruction_set *set, const fyi_job *job) {
    int count = (int)fyi_min(job->shape[1], SCRATCH_BYTES + 1);
    int lengths[MAX_VALUES];
    int places[MAX_VALUES];
    if (job->reduces || job->folds || job->rank > 2 || job->shape[0] > 1 ||
        job->instruction_count > MAX_VALUES || !lay_out(job, count, lengths, places))
        return false;
    const fyi_operand *last = &job->operands[job->operand_count - 1];
    int direct = last->strides[1] == 1 ? last->value : -1;
    _Alignas(64) char scratch[SCRATCH_BYTES];
    const void *values[MAX_VALUES];
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        void *place = value == direct ? first_element(last) : scratch + places[value];
        if (instruction->input_count == 0) {
            values[value] = fetch(set, job, instruction, place, lengths[value]);
            continue;
        }
        fyi_step step;
        fyi_step_choose_loop(&step, set, job, instruction);
        fyi_loop_call call = {place, .function = step.function};
        for (int i = 0; i < FYI_LOOP_INPUTS; i++) {
            call.inputs[i] = values[step.inputs[i]];
            call.advances[i] = lengths[step.inputs[i]] == count ? FYI_RUN : 0;
        }
        fyi_step_run(&step, &call, count);
        values[value] = place;
    }
    for (const fyi_operand *output = &job->operands[job->input_count]; output <= last; output++) {
        char *to = first_element(output);
        if (values[output->value] != to)
            set->moves[output->dtype]->scatter(to, values[output->value], 1, count, 0,
                                               output->strides[1], 0);
    }
    return true;
}

bool fyi_host_calculate(fyi_operation operation, fy_dtype dtype, const fyi_element *inputs,
                        fyi_element *result) {
    fyi_loop_call call = {result, {inputs, inputs + 1, inputs + 2, inputs}};
    fyi_loop loop = fyi_loop_of(fyi_host_instruction_set(), operation, dtype, &call.function);
    if (!loop)
        return false;
    *result = (fyi_element){0};
    if (fyi_is_inexact(dtype))
        FYI_IN_DEFAULT_FLOAT_MODE(loop(&call, 1));
    else
        loop(&call, 1);
    return true;
}
