#include "host/step.h"

#include "host/choice.h"
#include "host/lookup.h"

#include <string.h>

void fyi_step_choose_loop(fyi_step *step, const fyi_instruction_set *set, const fyi_job *job,
                          const fyi_instruction *instruction) {
    fy_dtype operand = job->instructions[instruction->inputs[0]].dtype;
    int operand_bytes = (int)fy_dtype_size(operand);
    step->function = NULL;
    step->bytes = (int)fy_dtype_size(instruction->dtype);
    for (int i = 0; i < FYI_LOOP_INPUTS; i++) {
        step->inputs[i] = instruction->inputs[i < instruction->input_count ? i : 0];
        step->input_bytes[i] = i < 2 ? operand_bytes : 1;
    }
    if (instruction->action == FYI_CAST) {
        step->loop = set->casts[instruction->dtype][operand];
    } else if (instruction->action == FYI_GATHER) {
        step->loop = fyi_host_lookup_loop(operand, instruction->dtype);
    } else if (instruction->action == FYI_REINTERPRET) {
        fy_dtype bits = fyi_unsigned_type((size_t)operand_bytes);
        step->loop = set->casts[bits][bits];
    } else {
        step->loop = fyi_loop_of(set, instruction->operation, operand, &step->function);
    }
}

static fyi_link link_of(fyi_operation operation, fy_dtype dtype) {
    static const uint8_t links[FYI_OPERATION_COUNT] = {
        [FYI_OP_add] = FYI_LINK_ADD,           [FYI_OP_sub] = FYI_LINK_SUB,
        [FYI_OP_mul] = FYI_LINK_MUL,           [FYI_OP_div] = FYI_LINK_DIV,
        [FYI_OP_negative] = FYI_LINK_NEGATIVE, [FYI_OP_square] = FYI_LINK_SQUARE,
        [FYI_OP_minimum] = FYI_LINK_MINIMUM,   [FYI_OP_maximum] = FYI_LINK_MAXIMUM};
    return dtype == FY_F32 || dtype == FY_F64 ? links[operation] : FYI_LINK_NONE;
}

/* Gives the step the loop for its links, and tells whether there is one. */
static bool find_joint(fyi_step *step, const fyi_instruction_set *set) {
    const uint8_t *links = step->links;
    step->loop =
        set->find_joint(FYI_FORM(step->forks, links[0], links[1], links[2]), step->bytes == 8);
    for (int i = 0; i < FYI_LOOP_INPUTS; i++)
        step->input_bytes[i] = step->bytes;
    return step->loop != NULL;
}

static bool fork_from(fyi_step *step, const fyi_instruction_set *set, fyi_link link,
                      const fyi_step *left, const fyi_step *right) {
    if (left->links[1] || right->links[1])
        return false;
    bool swaps = (link == FYI_LINK_ADD || link == FYI_LINK_MUL) && left->links[0] > right->links[0];
    const fyi_step *second = swaps ? left : right;
    fyi_step joint = swaps ? *right : *left;
    joint.forks = true;
    joint.links[1] = second->links[0];
    joint.links[2] = (uint8_t)link;
    joint.inputs[2] = second->inputs[0];
    joint.inputs[3] = second->inputs[1];
    if (find_joint(&joint, set))
        *step = joint;
    return joint.loop != NULL;
}

/* `before` makes the step's input `which`. */
static bool chain_from(fyi_step *step, const fyi_instruction_set *set, fyi_link link,
                       const fyi_step *before, int which) {
    bool commutes = link == FYI_LINK_ADD || link == FYI_LINK_MUL;
    if (before->links[2] || (which == 1 && !commutes && link != FYI_LINK_SUB))
        return false;
    fyi_step joint = *before;
    int place = before->links[1] ? 2 : 1;
    joint.links[place] = (uint8_t)(which == 1 && !commutes ? FYI_LINK_SUB_FROM : link);
    /* A step of one operand must not name the value that is no longer stored. */
    joint.inputs[place + 1] =
        step->inputs[0] == step->inputs[1] ? before->inputs[0] : step->inputs[1 - which];
    if (find_joint(&joint, set))
        *step = joint;
    return joint.loop != NULL;
}

/* Makes a `where` of floats take on the comparison of such floats that is its mask. */
static void choose_from(fyi_step *step, const fyi_instruction_set *set, const fyi_job *job,
                        fyi_step *mask) {
    static const struct {
        int form;
        bool swaps_operands;
        bool swaps_sides;
    } choices[FYI_OPERATION_COUNT] = {
        [FYI_OP_equal] = {FYI_CHOICE_EQUAL},
        [FYI_OP_not_equal] = {FYI_CHOICE_EQUAL, .swaps_sides = true},
        [FYI_OP_isnan] = {FYI_CHOICE_EQUAL, .swaps_sides = true},
        [FYI_OP_less] = {FYI_CHOICE_LESS},
        [FYI_OP_less_equal] = {FYI_CHOICE_LESS_EQUAL},
        [FYI_OP_greater] = {FYI_CHOICE_LESS, .swaps_operands = true},
        [FYI_OP_greater_equal] = {FYI_CHOICE_LESS_EQUAL, .swaps_operands = true}};
    const fyi_instruction *test = &job->instructions[step->inputs[2]];
    fy_dtype dtype = job->instructions[step->inputs[0]].dtype;
    if (test->action != FYI_APPLY || !choices[test->operation].form || mask->uniform ||
        (dtype != FY_F32 && dtype != FY_F64) || job->instructions[test->inputs[0]].dtype != dtype)
        return;
    int first = choices[test->operation].swaps_operands;
    int side = choices[test->operation].swaps_sides;
    const int inputs[] = {mask->inputs[first], mask->inputs[!first], step->inputs[side],
                          step->inputs[!side]};
    for (int i = 0; i < FYI_LOOP_INPUTS; i++) {
        step->inputs[i] = inputs[i];
        step->input_bytes[i] = step->bytes;
    }
    step->loop = set->find_joint(choices[test->operation].form, dtype == FY_F64);
    mask->loop = NULL;
}

void fyi_step_join(fyi_step *steps, int value, const fyi_instruction_set *set, const fyi_job *job,
                   const int *uses) {
    const fyi_instruction *instruction = &job->instructions[value];
    fyi_step *step = &steps[value];
    /* The guards of a job that folds read its masks. */
    if (instruction->action == FYI_APPLY && instruction->operation == FYI_OP_where && !job->folds &&
        uses[step->inputs[2]] == 1)
        choose_from(step, set, job, &steps[step->inputs[2]]);
    fyi_link link = instruction->action == FYI_APPLY
                        ? link_of(instruction->operation, instruction->dtype)
                        : FYI_LINK_NONE;
    /* As the first link, a square is a product. */
    step->links[0] = (uint8_t)(link == FYI_LINK_SQUARE ? FYI_LINK_MUL : link);
    bool squares = step->links[0] == FYI_LINK_MUL && step->inputs[0] == step->inputs[1];
    fyi_step *sides[2] = {NULL, NULL};
    for (int i = 0; link && i < (squares ? 1 : instruction->input_count); i++) {
        fyi_step *input = &steps[step->inputs[i]];
        if (input->links[0] && !input->uniform &&
            uses[step->inputs[i]] == (squares ? instruction->input_count : 1))
            sides[i] = input;
    }
    if (sides[0] && sides[1] && fork_from(step, set, link, sides[0], sides[1])) {
        sides[0]->loop = sides[1]->loop = NULL;
        return;
    }
    for (int i = 0; i < 2; i++)
        if (sides[i] && chain_from(step, set, squares ? FYI_LINK_SQUARE : link, sides[i], i)) {
            sides[i]->loop = NULL;
            return;
        }
}

fyi_step fyi_step_combining(const fyi_instruction_set *set, fyi_operation operation, fy_dtype dtype,
                            int count) {
    int size = (int)fy_dtype_size(dtype);
    fyi_step step = {set->loops[dtype][operation], NULL, size, {size, size, 1, 1}};
    for (int i = 0; i < count - 1; i++)
        step.links[i] = (uint8_t)link_of(operation, dtype);
    if (count > 2)
        find_joint(&step, set);
    return step;
}

/* The last run overlaps the one before it, so it goes first and is put aside. */
void fyi_step_run_over_input(const fyi_step *step, const fyi_loop_call *call, int count) {
    size_t start = (size_t)(count - FYI_RUN);
    fyi_element aside[FYI_RUN];
    fyi_loop_call tail = *call;
    tail.out = aside;
    for (int i = 0; i < FYI_LOOP_INPUTS; i++)
        if (call->advances[i])
            tail.inputs[i] = (const char *)call->inputs[i] + start * (size_t)step->input_bytes[i];
    step->loop(&tail, FYI_RUN);
    step->loop(call, count - count % FYI_RUN);
    memcpy((char *)call->out + start * (size_t)step->bytes, aside, FYI_RUN * (size_t)step->bytes);
}
