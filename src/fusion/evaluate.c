#include "fusion/evaluate.h"

#include "fusion/deferred.h"
#include "fusion/folds.h"
#include "fusion/joins.h"
#include "fusion/loops.h"
#include "fusion/overwrite.h"
#include "fusion/walk.h"
#include "fusion/work.h"

#define MAX_SHARED 8

/* The nodes that one job computes. */
typedef struct batch {
    fyi_node_walk walk;
    int count;
    fyi_node *roots[FYI_MAX_OPERANDS];
    fyi_fold_plan plan; /* its nodes are further outputs */
} batch;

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

static void finish_map(fyi_job *job) {
    forget_type_of_copy(job);
    fyi_job_simplify(job);
}

static fy_status run_map(fy_device *device, fyi_job *job) {
    finish_map(job);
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

static bool is_root(const batch *b, const fyi_node *node) {
    for (int i = 0; i < b->count; i++)
        if (b->roots[i] == node)
            return true;
    return false;
}

/* Takes the first node, which is not stored, and those of the rest that fit beside it. */
static void fill(fy_device *device, size_t count, fyi_node *const *nodes, batch *b) {
    const fy_dims *shape = &nodes[0]->layout.shape;
    fyi_walk_begin(&b->walk);
    b->count = 0;
    for (size_t i = 0; i < count; i++) {
        fyi_node *node = nodes[i];
        if (i > 0 && (fyi_node_is_stored(node) || !fyi_dims_equal(&node->layout.shape, shape) ||
                      node->extent.row_length != nodes[0]->extent.row_length || is_root(b, node) ||
                      fyi_has_joins(node)))
            continue;
        if (!fyi_walk_add(&b->walk, device, node, shape->count, b->count + 1))
            break;
        b->roots[b->count++] = node;
    }
}

/* All but the outputs. The values that the plan adds join the roots. */
static void make_job(batch *b, const target *into, fyi_job *job, fyi_claims *claims) {
    fyi_walk_to_job(&b->walk, into ? &into->layout->shape : &b->roots[0]->layout.shape, job,
                    claims);
    job->in_place = into && b->roots[0]->overwriter;
    if (job->folds)
        job->shape[job->rank - 1] = fyi_last_length(&b->plan.shape);
    for (int i = 0; i < b->plan.count; i++)
        b->roots[b->count++] = b->plan.nodes[i];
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

static fy_status run_batch(fy_device *device, batch *b, const target *into) {
    fyi_job job;
    fyi_claims claims;
    make_job(b, into, &job, &claims);
    int first = into ? 1 : 0;
    int target_value = b->roots[0]->slot;
    int values[FYI_MAX_OPERANDS];
    int count = b->count;
    for (int i = 0; i < count; i++) {
        values[i] = b->roots[i]->slot;
        b->roots[i]->references++;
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
        deliver(device, b->roots[i], i < made ? buffers[i] : NULL, status);
    for (int i = 0; i < count; i++)
        fyi_node_release(device, b->roots[i]);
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

/* Fills a batch. Each part that was stored after a node was built has become an operand, so the
 * node may no longer fit; then the largest parts that do fit are evaluated until it does. */
static fy_status fill_to_fit(fy_device *device, size_t count, fyi_node *const *nodes, batch *b) {
    for (fill(device, count, nodes, b); b->count == 0; fill(device, count, nodes, b)) {
        fyi_node *part = nodes[0];
        while (b->count == 0) {
            part = largest_computed_input(part);
            if (!part)
                return fyi_fail(FY_ERR_COMPILE,
                                "%s: %zu bytes of kernel arguments are too few for shape %s",
                                device->name, device->capabilities.argument_bytes,
                                FYI_DIMS_TEXT(&nodes[0]->layout.shape));
            fill(device, 1, &part, b);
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

/* Fills a batch that one job can compute, which the first node itself may no longer need. */
static fy_status gather(fy_device *device, size_t count, fyi_node *const *nodes,
                        fyi_purpose purpose, batch *b) {
    for (;;) {
        FYI_TRY(fill_to_fit(device, count, nodes, b));
        b->plan.folds = false;
        b->plan.count = 0;
        if (nodes[0]->extent.row_length > 0)
            fyi_plan_folds(device, &b->walk, b->count, b->roots, purpose, &b->plan);
        if (b->plan.folds || b->plan.count == 0)
            return FY_OK;
        if (b->plan.nodes[0] == nodes[0])
            FYI_TRY(fold_alone(device, nodes[0]));
        else
            FYI_TRY(while_held(evaluate_plainly, device, b->plan.count, b->plan.nodes));
    }
}

static bool is_lone_fold(size_t count, fyi_node *const *nodes) {
    return count == 1 && nodes[0]->action == FYI_FOLD &&
           nodes[0]->inputs[0]->extent.row_length == 0;
}

static fy_status evaluate_plainly(fy_device *device, size_t count, fyi_node *const *nodes) {
    for (size_t i = 0; i < count; i++) {
        if (fyi_node_is_stored(nodes[i]))
            continue;
        batch b;
        FYI_TRY(gather(device, count - i, nodes + i, FYI_TO_STORE, &b));
        if (!fyi_node_is_stored(nodes[i]))
            FYI_TRY(run_batch(device, &b, NULL));
    }
    return FY_OK;
}

/* Finds the outermost costly values in a walk that have been, or will be, wanted twice besides. The
 * roots are among the candidates only if the job will not store them. */
static int find_shared(const batch *b, bool roots_are_stored, fyi_node **shared) {
    const fyi_node_walk *walk = &b->walk;
    int uses[FYI_MAX_INSTRUCTIONS];
    bool reached[FYI_MAX_INSTRUCTIONS] = {false};
    fyi_walk_count_uses(walk, uses);
    fyi_walk_review_costs(walk);
    int count = 0;
    for (int i = walk->count - 1; i >= 0; i--) {
        fyi_node *node = walk->nodes[i];
        bool root = is_root(b, node);
        int elsewhere = node->consumers - uses[i];
        if (!root && !reached[i])
            continue;
        /* A job that folds stores the per-row values that others want as it goes. */
        bool is_output = (root && roots_are_stored) || (b->plan.folds && fyi_node_is_per_row(node));
        if (!is_output && node->extent.cost >= FYI_COSTLY && count < MAX_SHARED &&
            elsewhere + node->storages > 0 && elsewhere + node->evaluations >= 2) {
            shared[count++] = node;
            continue;
        }
        for (int k = 0; k < node->input_count; k++)
            reached[node->inputs[k]->slot] = true;
    }
    return count;
}

/* Stores the batch's shared values, and tells whether the walk is still valid. */
static fy_status store_shared(fy_device *device, const batch *b, bool roots_are_stored,
                              bool *valid) {
    fyi_node *shared[MAX_SHARED];
    bool costly = false;
    for (int i = 0; i < b->count; i++)
        costly |= b->roots[i]->extent.cost >= FYI_COSTLY;
    int count = costly ? find_shared(b, roots_are_stored, shared) : 0;
    *valid = count == 0;
    return while_held(evaluate_plainly, device, count, shared);
}

static fy_status gather_unshared(fy_device *device, size_t count, fyi_node *const *nodes,
                                 fyi_purpose purpose, batch *b) {
    bool valid;
    FYI_TRY(gather(device, count, nodes, purpose, b));
    FYI_TRY(store_shared(device, b, purpose == FYI_TO_STORE, &valid));
    return valid ? FY_OK : gather(device, count, nodes, purpose, b);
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
        if (is_lone_fold(count - i, nodes + i))
            return fold_alone(device, nodes[i]);
        batch b;
        FYI_TRY(gather_unshared(device, count - i, nodes + i, FYI_TO_STORE, &b));
        if (!fyi_node_is_stored(nodes[i]))
            FYI_TRY(run_batch(device, &b, NULL));
    }
    return FY_OK;
}

fy_status fyi_evaluate_borrowed(fy_device *device, int count, fyi_node *const *nodes) {
    return while_held(fyi_evaluate, device, count, nodes);
}

/* Planning asks only whether there is memory and how it is aligned. */
static char nothing;
static const fyi_buffer stand_in = {.memory = &nothing, .aligned = true};

/* As make_job, but it leaves no trace. */
static void sketch_job(fy_device *device, batch *b, fyi_job *job) {
    int evaluations[FYI_MAX_INSTRUCTIONS];
    for (int i = 0; i < b->walk.count; i++)
        evaluations[i] = b->walk.nodes[i]->evaluations;
    fyi_claims claims;
    make_job(b, NULL, job, &claims);
    fyi_claims_release(device, &claims);
    for (int i = 0; i < b->walk.count; i++)
        b->walk.nodes[i]->evaluations = evaluations[i];
}

/* The passes of fold_alone. */
static fy_status rehearse_fold(fy_device *device, const fyi_node *fold,
                               const fyi_rehearsal *rehearsal) {
    fyi_node *rows = fold->inputs[0];
    const fyi_operation combine = fold->operation;
    const fy_dtype dtype = fold->dtype;
    fy_dims shape = rows->layout.shape;
    int last = (int)shape.count - 1;
    batch b;
    rows->references++;
    fy_status status = gather(device, 1, &rows, FYI_TO_REDUCE, &b);
    fyi_job job;
    if (status == FY_OK)
        sketch_job(device, &b, &job);
    fyi_node_release(device, rows);
    fyi_graph_unlock(device);
    while (status == FY_OK && shape.values[last] > 1) {
        fyi_layout layout;
        shape.values[last] = fyi_divide_up(shape.values[last], FY_SEGMENT);
        fyi_layout_init(&layout, &shape);
        job.reduces = true;
        job.combine = combine;
        fyi_job_add_output(&job, job.instruction_count - 1, &stand_in, &layout);
        fyi_job_simplify_reduction(&job, last, last);
        status = rehearsal->use(device, &job, rehearsal->context);
        fyi_job_begin(&job, &shape);
        fyi_job_add_load(&job, &stand_in, dtype, &layout);
    }
    fyi_graph_lock(device);
    return status;
}

/* `place` is optional, and is where the first root would go. */
static fy_status rehearse_batch(fy_device *device, batch *b, const fyi_layout *place,
                                fy_status (*use)(fy_device *, fyi_job *, void *), void *context) {
    fyi_job job;
    sketch_job(device, b, &job);
    for (int i = 0; i < b->count; i++) {
        fyi_layout layout;
        fyi_layout_init(&layout, &b->roots[i]->layout.shape);
        fyi_job_add_output(&job, b->roots[i]->slot, &stand_in, place && i == 0 ? place : &layout);
    }
    fyi_graph_unlock(device);
    finish_map(&job);
    fy_status status = use(device, &job, context);
    fyi_graph_lock(device);
    return status;
}

fy_status fyi_rehearse_into(fy_device *device, fyi_node *node, const fyi_layout *layout,
                            const fyi_rehearsal *rehearsal) {
    if (fyi_has_joins(node))
        return fyi_joins_rehearse(device, node, layout, rehearsal);
    batch b;
    FYI_TRY(gather(device, 1, &node, FYI_TO_ASSIGN, &b));
    return rehearse_batch(device, &b, layout, rehearsal->use, rehearsal->context);
}

fy_status fyi_rehearse(fy_device *device, size_t count, fyi_node **nodes,
                       fy_status (*use)(fy_device *device, fyi_job *job, void *context),
                       void *context) {
    fyi_loops_note_prepared(device, count, nodes);
    for (size_t first = 0; first < count;) {
        if (fyi_has_joins(nodes[first])) {
            fyi_layout layout;
            fyi_layout_init(&layout, &nodes[first]->layout.shape);
            FYI_TRY(
                fyi_rehearse_into(device, nodes[first++], &layout, &(fyi_rehearsal){use, context}));
            continue;
        }
        if (fyi_node_is_stored(nodes[first])) {
            first++;
            continue;
        }
        if (is_lone_fold(count - first, nodes + first) && !nodes[first]->extent.has_deferred)
            return rehearse_fold(device, nodes[first], &(fyi_rehearsal){use, context});
        batch b;
        FYI_TRY(gather(device, count - first, nodes + first, FYI_TO_STORE, &b));
        if (fyi_node_is_stored(nodes[first]))
            continue;
        FYI_TRY(rehearse_batch(device, &b, NULL, use, context));
        /* Move the batch's nodes in front of the rest, which keep their order. */
        for (size_t i = first; i < count; i++) {
            fyi_node *node = nodes[i];
            if (!is_root(&b, node))
                continue;
            for (size_t k = i; k > first; k--)
                nodes[k] = nodes[k - 1];
            nodes[first++] = node;
        }
    }
    return FY_OK;
}

/* Fills the batch that computes a node over a shape without storing it. */
static fy_status absorb(fy_device *device, fyi_node *node, const fy_dims *shape,
                        fyi_purpose purpose, batch *b) {
    FYI_TRY(fyi_loops_settle(device, 1, &node));
    FYI_TRY(resolve_joins(device, 1, &node));
    FYI_TRY(gather_unshared(device, 1, &node, purpose, b));
    int operands = b->walk.operands + 1 + b->plan.count;
    if (fyi_job_fits(device, shape->count, operands, b->walk.scalar_words))
        return FY_OK;
    FYI_TRY(evaluate_plainly(device, 1, &node));
    return gather(device, 1, &node, purpose, b);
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
    batch b;
    FYI_TRY(absorb(device, node, &layout->shape, FYI_TO_ASSIGN, &b));
    return run_batch(device, &b, &(target){buffer, layout});
}

fy_status fyi_evaluate_reduction(fy_device *device, fyi_node *node, fyi_operation combine,
                                 int first, int last, const fyi_buffer *buffer,
                                 const fyi_layout *layout) {
    fy_dims shape = node->layout.shape;
    fyi_job job;
    fyi_claims claims;
    FYI_TRY(fyi_joins_store_reused(device, node));
    for (;;) {
        batch b;
        FYI_TRY(absorb(device, node, &shape, FYI_TO_REDUCE, &b));
        fyi_walk_to_job(&b.walk, &shape, &job, &claims);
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
