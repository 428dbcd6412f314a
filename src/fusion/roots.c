#include "fusion/roots.h"

#include "fusion/joins.h"
#include "fusion/work.h"

/* A plain copy is the same kernel for every type of one width. */
static void forget_type_of_copy(fyi_job *job) {
    fy_dtype dtype = job->instructions[0].dtype;
    if (job->instruction_count > 1 || job->instructions[0].action == FYI_INDEX ||
        fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        return;
    dtype = fyi_unsigned_type(fy_dtype_size(dtype));
    job->instructions[0].dtype = (uint8_t)dtype;
    for (int i = 0; i < job->operand_count; i++)
        job->operands[i].dtype = dtype;
}

void fyi_job_finish_map(fyi_job *job) {
    forget_type_of_copy(job);
    fyi_job_simplify(job);
}

bool fyi_roots_have(const fyi_roots *roots, const fyi_node *node) {
    for (int i = 0; i < roots->count; i++)
        if (roots->nodes[i] == node)
            return true;
    return false;
}

void fyi_roots_fill(fy_device *device, size_t count, fyi_node *const *nodes, fyi_roots *roots) {
    const fy_dims *shape = &nodes[0]->layout.shape;
    fyi_walk_begin(&roots->walk);
    roots->count = 0;
    for (size_t i = 0; i < count; i++) {
        fyi_node *node = nodes[i];
        if (i > 0 && (fyi_node_is_stored(node) || !fyi_dims_equal(&node->layout.shape, shape) ||
                      node->extent.row_length != nodes[0]->extent.row_length ||
                      fyi_roots_have(roots, node) || fyi_has_joins(node)))
            continue;
        if (!fyi_walk_add(&roots->walk, device, node, shape->count, roots->count + 1))
            break;
        roots->nodes[roots->count++] = node;
    }
}

void fyi_roots_to_job(fyi_roots *roots, const fyi_layout *into, fyi_job *job, fyi_claims *claims) {
    fyi_walk_to_job(&roots->walk, into ? &into->shape : &roots->nodes[0]->layout.shape, job,
                    claims);
    job->in_place = into && roots->nodes[0]->overwriter;
    if (job->folds)
        job->shape[job->rank - 1] = fyi_last_length(&roots->plan.shape);
    for (int i = 0; i < roots->plan.count; i++)
        roots->nodes[roots->count++] = roots->plan.nodes[i];
}

bool fyi_is_lone_fold(size_t count, fyi_node *const *nodes) {
    return count == 1 && nodes[0]->action == FYI_FOLD &&
           nodes[0]->inputs[0]->extent.row_length == 0;
}

/* `outlasts` if a tensor that stays pending leads to it. No tensor holds the past values of
 * `total = total + term`, yet each use of the total would add them up again. */
static bool is_worth_sharing(const fyi_node *node, int elsewhere, bool outlasts) {
    if (elsewhere + node->storages == 0)
        return outlasts && node->evaluations >= 2 && fyi_may_be_shared(node);
    return node->extent.cost >= FYI_COSTLY && elsewhere + node->evaluations >= 2;
}

int fyi_roots_find_shared(const fyi_roots *roots, bool roots_are_stored, fyi_node **shared) {
    const fyi_node_walk *walk = &roots->walk;
    int uses[FYI_MAX_INSTRUCTIONS];
    bool reached[FYI_MAX_INSTRUCTIONS] = {false};
    bool outlasts[FYI_MAX_INSTRUCTIONS] = {false};
    fyi_walk_count_uses(walk, uses);
    fyi_walk_review_costs(walk);
    int count = 0;
    for (int i = walk->count - 1; i >= 0; i--) {
        fyi_node *node = walk->nodes[i];
        bool root = fyi_roots_have(roots, node);
        int elsewhere = node->consumers - uses[i];
        if (!root && !reached[i])
            continue;
        /* A job that folds stores the per-row values that others want as it goes. */
        bool is_output =
            (root && roots_are_stored) || (roots->plan.folds && fyi_node_is_per_row(node));
        if (!is_output && count < FYI_MAX_SHARED &&
            is_worth_sharing(node, elsewhere, outlasts[i])) {
            shared[count++] = node;
            continue;
        }
        /* A value that has been computed before is a candidate itself. */
        bool is_new_total = !root && !is_output && node->storages > 0 && node->evaluations == 0;
        for (int k = 0; k < node->input_count; k++) {
            reached[node->inputs[k]->slot] = true;
            outlasts[node->inputs[k]->slot] |= outlasts[i] || is_new_total;
        }
    }
    return count;
}
