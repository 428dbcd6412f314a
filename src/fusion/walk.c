#include "fusion/walk.h"

#include <string.h>

void fyi_walk_begin(fyi_node_walk *walk) {
    walk->count = 0;
    walk->operands = 0;
    walk->scalar_words = 0;
}

bool fyi_walk_has(const fyi_node_walk *walk, const fyi_node *node) {
    return node->slot < walk->count && walk->nodes[node->slot] == node;
}

static bool visit(fyi_node_walk *walk, fyi_node *node) {
    if (fyi_walk_has(walk, node))
        return true;
    /* A mask that is known first can spare a job the folds that no row chooses. */
    if (node->input_count == 3 && node->extent.row_length > 0 && !visit(walk, node->inputs[2]))
        return false;
    for (int i = 0; i < node->input_count; i++)
        if (!visit(walk, node->inputs[i]))
            return false;
    if (walk->count == FYI_MAX_INSTRUCTIONS)
        return false;
    if (node->input_count == 0) {
        walk->operands += node->extent.operands;
        walk->scalar_words += node->extent.scalar_words;
    }
    node->slot = walk->count;
    walk->nodes[walk->count++] = node;
    return true;
}

bool fyi_walk_add(fyi_node_walk *walk, const fy_device *device, fyi_node *root, int64_t rank,
                  int outputs) {
    int count = walk->count;
    int operands = walk->operands;
    int scalar_words = walk->scalar_words;
    if (visit(walk, root) &&
        fyi_job_fits(device, rank, walk->operands + outputs, walk->scalar_words))
        return true;
    walk->count = count;
    walk->operands = operands;
    walk->scalar_words = scalar_words;
    return false;
}

void fyi_walk_count_uses(const fyi_node_walk *walk, int *uses) {
    memset(uses, 0, (size_t)walk->count * sizeof *uses);
    for (int i = 0; i < walk->count; i++)
        for (int k = 0; k < walk->nodes[i]->input_count; k++)
            uses[walk->nodes[i]->inputs[k]->slot]++;
}

void fyi_walk_review_costs(const fyi_node_walk *walk) {
    for (int i = 0; i < walk->count; i++) {
        fyi_node *node = walk->nodes[i];
        int64_t cost = fyi_node_own_cost(node);
        int64_t operands = 0;
        for (int k = 0; k < node->input_count; k++) {
            cost += node->inputs[k]->extent.cost;
            operands += node->inputs[k]->extent.operands;
        }
        node->extent.cost = (int)fyi_min(node->extent.cost, cost);
        if (node->input_count > 0)
            node->extent.operands = (int)fyi_min(node->extent.operands, operands);
    }
}

bool fyi_walk_is_private(const fyi_node_walk *walk, const fyi_node *leaf, int spare) {
    int uses[FYI_MAX_INSTRUCTIONS];
    bool needs_leaf[FYI_MAX_INSTRUCTIONS];
    fyi_walk_count_uses(walk, uses);
    for (int i = 0; i < walk->count - 1; i++) {
        const fyi_node *node = walk->nodes[i];
        needs_leaf[i] = node == leaf;
        for (int k = 0; k < node->input_count; k++)
            needs_leaf[i] |= needs_leaf[node->inputs[k]->slot];
        if (needs_leaf[i] && node->references != uses[i] + (node == leaf ? spare : 0))
            return false;
    }
    return true;
}

void fyi_job_begin(fyi_job *job, const fy_dims *shape) {
    job->rank = (int)shape->count;
    for (int axis = 0; axis < job->rank; axis++)
        job->shape[axis] = shape->values[axis];
    job->instruction_count = 0;
    job->input_count = 0;
    job->operand_count = 0;
    job->scalar_words = 0;
    job->reduces = job->folds = job->in_place = false;
    job->custom = NULL;
}

static fyi_operand *add_operand(fyi_job *job, const fyi_buffer *buffer, fy_dtype dtype,
                                const fyi_layout *layout) {
    fyi_operand *operand = &job->operands[job->operand_count++];
    operand->memory = buffer ? buffer->memory : NULL;
    operand->owner = (fyi_resource *)buffer;
    operand->aligned = buffer && buffer->aligned;
    operand->dtype = dtype;
    operand->offset = layout->offset;
    fyi_layout_broadcast_strides(layout, job->rank, operand->strides);
    return operand;
}

int fyi_job_add_load(fyi_job *job, const fyi_buffer *buffer, fy_dtype dtype,
                     const fyi_layout *layout) {
    job->instructions[job->instruction_count] =
        (fyi_instruction){.action = buffer ? FYI_LOAD : FYI_INDEX,
                          .dtype = (uint8_t)dtype,
                          .inputs = {(uint16_t)job->input_count++}};
    add_operand(job, buffer, dtype, layout);
    return job->instruction_count++;
}

void fyi_job_add_output(fyi_job *job, int value, const fyi_buffer *buffer,
                        const fyi_layout *layout) {
    add_operand(job, buffer, job->instructions[value].dtype, layout)->value = value;
}

static void add_table(fyi_job *job, const fyi_node *table) {
    const fyi_layout start = {.offset = table->layout.offset};
    job->instructions[fyi_job_add_load(job, table->buffer, table->dtype, &start)].action =
        FYI_TABLE;
}

int fyi_job_add_scalar(fyi_job *job, fy_dtype dtype, fyi_element element) {
    job->instructions[job->instruction_count] = (fyi_instruction){
        .action = FYI_SCALAR, .dtype = (uint8_t)dtype, .inputs = {(uint16_t)job->scalar_words}};
    for (size_t word = 0; word * 8 < fy_dtype_size(dtype); word++)
        job->scalars[job->scalar_words++] = element.words[word];
    return job->instruction_count++;
}

static bool reads_spread(const fyi_node *node, int input) {
    return fyi_node_is_per_row(node->inputs[input]) && !fyi_node_is_per_row(node);
}

/* The spread of a value is the instruction after it. */
static void add_step(fyi_job *job, const fyi_node *node) {
    fyi_instruction step = {(uint8_t)node->action, (uint8_t)node->operation, (uint8_t)node->dtype,
                            (uint8_t)node->input_count};
    for (int i = 0; i < node->input_count; i++)
        step.inputs[i] = (uint16_t)(node->inputs[i]->slot + (job->folds && reads_spread(node, i)));
    job->instructions[job->instruction_count++] = step;
}

static void find_spreads(const fyi_node_walk *walk, bool *spreads) {
    memset(spreads, 0, FYI_MAX_INSTRUCTIONS);
    for (int i = 0; i < walk->count; i++) {
        const fyi_node *node = walk->nodes[i];
        for (int k = 0; k < node->input_count; k++)
            spreads[node->inputs[k]->slot] |= reads_spread(node, k);
    }
}

static void mark_per_row(fyi_job *job, const fyi_node *node, bool spreads) {
    job->instructions[node->slot].per_row = fyi_node_is_per_row(node);
    if (spreads)
        job->instructions[job->instruction_count++] =
            (fyi_instruction){FYI_SPREAD, 0, (uint8_t)node->dtype, 1, {(uint16_t)node->slot}};
}

void fyi_walk_to_job(const fyi_node_walk *walk, const fy_dims *shape, fyi_job *job,
                     fyi_claims *claims) {
    fyi_job_begin(job, shape);
    claims->count = 0;
    bool folds = false;
    for (int i = 0; i < walk->count; i++)
        folds |= walk->nodes[i]->action == FYI_FOLD;
    job->folds = folds;
    bool spreads[FYI_MAX_INSTRUCTIONS];
    if (folds)
        find_spreads(walk, spreads);
    for (int i = 0; i < walk->count; i++) {
        fyi_node *node = walk->nodes[i];
        node->slot = job->instruction_count;
        if (node->action == FYI_LOAD || node->action == FYI_INDEX || node->action == FYI_DEFERRED)
            fyi_job_add_load(job, node->buffer, node->dtype, &node->layout);
        else if (node->action == FYI_TABLE)
            add_table(job, node);
        else if (node->action == FYI_SCALAR)
            fyi_job_add_scalar(job, node->dtype, node->element);
        else
            add_step(job, node);
        if (folds)
            mark_per_row(job, node, spreads[i]);
        if (node->buffer) {
            node->buffer->references++;
            node->buffer->in_flight++;
            claims->buffers[claims->count++] = node->buffer;
        }
        node->evaluations += node->evaluations < 2;
    }
}

void fyi_claims_release(fy_device *device, fyi_claims *claims) {
    for (int i = 0; i < claims->count; i++) {
        claims->buffers[i]->in_flight--;
        fyi_buffer_release(device, claims->buffers[i]);
    }
    claims->count = 0;
}
