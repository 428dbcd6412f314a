#include "fusion/evaluate.h"

#include "fusion/deferred.h"
#include "fusion/joins.h"
#include "fusion/loops.h"
#include "fusion/overwrite.h"
#include "fusion/work.h"

/* Where a job puts its first root, in place of a buffer of its own. */
typedef struct target {
    const fyi_buffer *buffer;
    const fyi_layout *layout;
} target;

static fy_status evaluate_plainly(fy_device *device, size_t count, fyi_node *const *nodes);

static fy_status while_held(fy_status (*evaluate)(fy_device *, size_t, fyi_node *const *),
                            fy_device *device, int count, fyi_node *const *nodes) {
    for (int i = 0; i < count; i++)
        nodes[i]->references++;
    fy_status status = evaluate(device, (size_t)count, nodes);
    for (int i = 0; i < count; i++)
        fyi_node_release(device, nodes[i]);
    return status;
}

static fy_status run_map(fy_device *device, fyi_job *job) {
    fyi_job_finish_map(job);
    return fyi_job_submit(device, job, FYI_JOB_RUN);
}

fy_status fyi_copy_view(fy_device *device, fy_dtype dtype, const fyi_buffer *to,
                        const fyi_layout *to_layout, const fyi_buffer *from,
                        const fyi_layout *from_layout) {
    fyi_job job;
    fyi_job_begin(&job, &to_layout->shape);
    fyi_job_add_output(&job, fyi_job_add_load(&job, from, dtype, from_layout), to, to_layout);
    return run_map(device, &job);
}

/* Adds a row-major output with a buffer of its own, which it returns. It needs no lock. */
static fyi_buffer *add_result(fy_device *device, fyi_job *job, int value) {
    fy_dims shape;
    shape.count = job->rank;
    for (int axis = 0; axis < job->rank; axis++)
        shape.values[axis] = job->shape[axis];
    if (job->instructions[value].per_row)
        shape.values[shape.count - 1] = 1;
    fyi_layout layout;
    fyi_layout_init(&layout, &shape);
    size_t size = fy_dtype_size(job->instructions[value].dtype);
    fyi_buffer *buffer = fyi_buffer_new(device, (size_t)fyi_shape_size(&shape) * size);
    if (buffer)
        fyi_job_add_output(job, value, buffer, &layout);
    return buffer;
}

/* Ends the computing of a node into a row-major buffer, whose reference it takes over. */
static void deliver(fy_device *device, fyi_node *node, fyi_buffer *buffer, fy_status status) {
    /* A value that failed is still owed. Another thread may have got there first. */
    if (status != FY_OK) {
        node->evaluations -= node->evaluations > 0;
    } else if (!fyi_node_is_stored(node)) {
        fyi_layout layout;
        fyi_layout_init(&layout, &node->layout.shape);
        fyi_node_settle(device, node, buffer, &layout);
    }
    fyi_buffer_release(device, buffer);
}

static fy_status run_roots(fy_device *device, fyi_roots *roots, const target *into) {
    fyi_job job;
    fyi_claims claims;
    fyi_roots_to_job(roots, into ? into->layout : NULL, &job, &claims);
    int first = into ? 1 : 0;
    int target_value = roots->nodes[0]->slot;
    int values[FYI_MAX_OPERANDS];
    int count = roots->count;
    for (int i = 0; i < count; i++) {
        values[i] = roots->nodes[i]->slot;
        roots->nodes[i]->references++;
    }

    fyi_graph_unlock(device);
    fyi_buffer *buffers[FYI_MAX_OPERANDS];
    if (into)
        fyi_job_add_output(&job, target_value, into->buffer, into->layout);
    int made = first;
    while (made < count && (buffers[made] = add_result(device, &job, values[made])))
        made++;
    fy_status status = made == count ? run_map(device, &job) : fyi_last_failure();
    fyi_graph_lock(device);

    fyi_claims_release(device, &claims);
    for (int i = first; i < count; i++)
        deliver(device, roots->nodes[i], i < made ? buffers[i] : NULL, status);
    for (int i = 0; i < count; i++)
        fyi_node_release(device, roots->nodes[i]);
    return status;
}

static fyi_node *largest_computed_input(const fyi_node *node) {
    fyi_node *largest = NULL;
    for (int i = 0; i < node->input_count; i++) {
        fyi_node *input = node->inputs[i];
        if (input->input_count > 0 &&
            (!largest || input->extent.instructions > largest->extent.instructions))
            largest = input;
    }
    return largest;
}

/* Fills the roots. Each part that was stored after a node was built has become an operand, so the
 * node may no longer fit; then the largest parts that do fit are evaluated until it does. */
static fy_status fill_to_fit(fy_device *device, size_t count, fyi_node *const *nodes,
                             fyi_roots *roots) {
    for (fyi_roots_fill(device, count, nodes, roots); roots->count == 0;
         fyi_roots_fill(device, count, nodes, roots)) {
        fyi_node *part = nodes[0];
        while (roots->count == 0) {
            part = largest_computed_input(part);
            if (!part)
                return fyi_fail(FY_ERR_COMPILE,
                                "%s: %zu bytes of kernel arguments are too few for shape %s",
                                device->name, device->capabilities.argument_bytes,
                                FYI_DIMS_TEXT(&nodes[0]->layout.shape));
            fyi_roots_fill(device, 1, &part, roots);
        }
        FYI_TRY(while_held(evaluate_plainly, device, 1, &part));
    }
    return FY_OK;
}

/* One pass of a reduction along the last axis. Returns the buffer of its results. */
static fyi_buffer *fold_once(fy_device *device, fyi_node *rows, fyi_operation combine,
                             fyi_layout *layout) {
    fy_dims shape;
    fyi_dims_copy(&shape, &rows->layout.shape);
    int last = (int)shape.count - 1;
    shape.values[last] = fyi_divide_up(shape.values[last], FY_SEGMENT);
    fyi_layout_init(layout, &shape);
    fyi_graph_unlock(device);
    fyi_buffer *buffer =
        fyi_buffer_new(device, (size_t)fyi_shape_size(&shape) * fy_dtype_size(rows->dtype));
    fyi_graph_lock(device);
    if (!buffer ||
        fyi_evaluate_reduction(device, rows, combine, last, last, buffer, layout) == FY_OK)
        return buffer;
    fyi_buffer_release(device, buffer);
    return NULL;
}

/* Evaluates a fold by the passes of any other reduction. */
static fy_status fold_alone(fy_device *device, fyi_node *fold) {
    fyi_node *rows = fold->inputs[0];
    fyi_operation combine = fold->operation;
    fyi_layout layout;
    rows->references++;
    fyi_buffer *buffer = fold_once(device, rows, combine, &layout);
    fyi_node_release(device, rows);
    if (buffer && fyi_last_length(&layout.shape) > 1) {
        fyi_node *parts = fyi_node_load(device, buffer, fold->dtype, &layout);
        fyi_buffer_release(device, buffer);
        buffer = parts ? fold_once(device, parts, combine, &layout) : NULL;
        fyi_node_release(device, parts);
    }
    fy_status status = buffer ? FY_OK : fyi_last_failure();
    deliver(device, fold, buffer, status);
    return status;
}

fy_status fyi_evaluate_gather(fy_device *device, size_t count, fyi_node *const *nodes,
                              fyi_purpose purpose, fyi_roots *roots) {
    for (;;) {
        FYI_TRY(fill_to_fit(device, count, nodes, roots));
        roots->plan.folds = false;
        roots->plan.count = 0;
        if (nodes[0]->extent.row_length > 0)
            fyi_plan_folds(device, &roots->walk, roots->count, roots->nodes, purpose, &roots->plan);
        if (roots->plan.folds || roots->plan.count == 0)
            return FY_OK;
        if (roots->plan.nodes[0] == nodes[0])
            FYI_TRY(fold_alone(device, nodes[0]));
        else
            FYI_TRY(while_held(evaluate_plainly, device, roots->plan.count, roots->plan.nodes));
    }
}

static fy_status evaluate_plainly(fy_device *device, size_t count, fyi_node *const *nodes) {
    for (size_t i = 0; i < count; i++) {
        if (fyi_node_is_stored(nodes[i]))
            continue;
        fyi_roots roots;
        FYI_TRY(fyi_evaluate_gather(device, count - i, nodes + i, FYI_TO_STORE, &roots));
        if (!fyi_node_is_stored(nodes[i]))
            FYI_TRY(run_roots(device, &roots, NULL));
    }
    return FY_OK;
}

/* Stores the walk's shared values, and tells whether the walk is still valid. */
static fy_status store_shared(fy_device *device, const fyi_roots *roots, bool roots_are_stored,
                              bool *valid) {
    fyi_node *shared[FYI_MAX_SHARED];
    bool costly = false;
    for (int i = 0; i < roots->count; i++)
        costly |= fyi_may_be_shared(roots->nodes[i]);
    int count = costly ? fyi_roots_find_shared(roots, roots_are_stored, shared) : 0;
    *valid = count == 0;
    return while_held(evaluate_plainly, device, count, shared);
}

static fy_status gather_unshared(fy_device *device, size_t count, fyi_node *const *nodes,
                                 fyi_purpose purpose, fyi_roots *roots) {
    bool valid;
    FYI_TRY(fyi_evaluate_gather(device, count, nodes, purpose, roots));
    FYI_TRY(store_shared(device, roots, purpose == FYI_TO_STORE, &valid));
    return valid ? FY_OK : fyi_evaluate_gather(device, count, nodes, purpose, roots);
}

static fy_status resolve_joins(fy_device *device, size_t count, fyi_node *const *nodes) {
    for (size_t i = 0; i < count; i++) {
        FYI_TRY(fyi_deferred_resolve(device, nodes[i]));
        if (fyi_has_joins(nodes[i]))
            FYI_TRY(fyi_joins_resolve(device, nodes[i]));
    }
    return FY_OK;
}

fy_status fyi_evaluate(fy_device *device, size_t count, fyi_node *const *nodes) {
    for (size_t i = 0; i < count; i++)
        fyi_overwrite_await(device, nodes[i]);
    FYI_TRY(fyi_loops_settle(device, count, nodes));
    for (size_t i = 0; i < count; i++)
        FYI_TRY(fyi_deferred_evaluate(device, nodes[i]));
    FYI_TRY(resolve_joins(device, count, nodes));
    for (size_t i = 0; i < count; i++) {
        if (fyi_node_is_stored(nodes[i]))
            continue;
        if (fyi_is_lone_fold(count - i, nodes + i))
            return fold_alone(device, nodes[i]);
        fyi_roots roots;
        FYI_TRY(gather_unshared(device, count - i, nodes + i, FYI_TO_STORE, &roots));
        if (!fyi_node_is_stored(nodes[i]))
            FYI_TRY(run_roots(device, &roots, NULL));
    }
    return FY_OK;
}

fy_status fyi_evaluate_borrowed(fy_device *device, int count, fyi_node *const *nodes) {
    return while_held(fyi_evaluate, device, count, nodes);
}

/* Fills the roots of the job that computes a node over a shape without storing it. */
static fy_status absorb(fy_device *device, fyi_node *node, const fy_dims *shape,
                        fyi_purpose purpose, fyi_roots *roots) {
    FYI_TRY(fyi_loops_settle(device, 1, &node));
    FYI_TRY(resolve_joins(device, 1, &node));
    FYI_TRY(gather_unshared(device, 1, &node, purpose, roots));
    int operands = roots->walk.operands + 1 + roots->plan.count;
    if (fyi_job_fits(device, shape->count, operands, roots->walk.scalar_words))
        return FY_OK;
    FYI_TRY(evaluate_plainly(device, 1, &node));
    return fyi_evaluate_gather(device, 1, &node, purpose, roots);
}

fy_status fyi_evaluate_into(fy_device *device, fyi_node *node, const fyi_buffer *buffer,
                            const fyi_layout *layout) {
    bool done;
    FYI_TRY(fyi_deferred_evaluate_into(device, node, buffer, layout, &done));
    if (done)
        return FY_OK;
    if (fyi_has_joins(node))
        return fyi_joins_evaluate_into(device, node, buffer, layout);
    /* A job would fold the same rows for each repetition. */
    if (node->extent.row_length > 0 &&
        fyi_shape_size(&node->layout.shape) != fyi_shape_size(&layout->shape))
        FYI_TRY(fyi_evaluate(device, 1, &node));
    fyi_roots roots;
    FYI_TRY(absorb(device, node, &layout->shape, FYI_TO_ASSIGN, &roots));
    return run_roots(device, &roots, &(target){buffer, layout});
}

fy_status fyi_evaluate_reduction(fy_device *device, fyi_node *node, fyi_operation combine,
                                 int first, int last, const fyi_buffer *buffer,
                                 const fyi_layout *layout) {
    fy_dims shape = node->layout.shape;
    fyi_job job;
    fyi_claims claims;
    FYI_TRY(fyi_joins_store_reused(device, node));
    for (;;) {
        fyi_roots roots;
        FYI_TRY(absorb(device, node, &shape, FYI_TO_REDUCE, &roots));
        fyi_walk_to_job(&roots.walk, &shape, &job, &claims);
        job.reduces = true;
        job.combine = combine;
        fyi_job_add_output(&job, job.instruction_count - 1, buffer, layout);
        if (fyi_job_simplify_reduction(&job, first, last))
            break;
        /* Once the input is stored in row-major order, neighbouring axes merge. */
        fyi_claims_release(device, &claims);
        FYI_TRY(evaluate_plainly(device, 1, &node));
    }
    fyi_graph_unlock(device);
    fy_status status = fyi_job_submit(device, &job, FYI_JOB_RUN);
    fyi_graph_lock(device);
    fyi_claims_release(device, &claims);
    return status;
}
