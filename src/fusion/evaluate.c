#include "fusion/evaluate.h"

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
} batch;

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
                      is_root(b, node)))
            continue;
        if (!fyi_walk_add(&b->walk, device, node, shape->count, b->count + 1))
            break;
        b->roots[b->count++] = node;
    }
}

static fy_status run_batch(fy_device *device, const batch *b) {
    fyi_layout layout;
    fyi_layout_init(&layout, &b->roots[0]->layout.shape);
    size_t size = (size_t)fyi_shape_size(&layout.shape);
    fyi_job job;
    fyi_claims claims;
    fyi_walk_to_job(&b->walk, &layout.shape, &job, &claims);
    int values[FYI_MAX_OPERANDS];
    for (int i = 0; i < b->count; i++)
        values[i] = b->roots[i]->slot;

    fyi_graph_unlock(device);
    fyi_buffer *buffers[FYI_MAX_OPERANDS];
    int made = 0;
    for (; made < b->count; made++) {
        buffers[made] = fyi_buffer_new(device, size * fy_dtype_size(b->roots[made]->dtype));
        if (!buffers[made])
            break;
        fyi_job_add_output(&job, values[made], buffers[made], &layout);
    }
    fy_status status = made == b->count ? run_map(device, &job) : fyi_last_failure();
    fyi_graph_lock(device);

    fyi_claims_release(device, &claims);
    /* A value that failed is still owed. */
    for (int i = 0; status != FY_OK && i < b->count; i++)
        b->roots[i]->evaluations -= b->roots[i]->evaluations > 0;
    for (int i = 0; i < made; i++) {
        /* Another thread may have got there first. */
        if (status == FY_OK && !fyi_node_is_stored(b->roots[i]))
            fyi_node_settle(device, b->roots[i], buffers[i], &layout);
        fyi_buffer_release(device, buffers[i]);
    }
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
static fy_status gather(fy_device *device, size_t count, fyi_node *const *nodes, batch *b) {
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
        part->references++;
        fy_status status = run_batch(device, b);
        fyi_node_release(device, part);
        FYI_TRY(status);
    }
    return FY_OK;
}

static fy_status evaluate_plainly(fy_device *device, size_t count, fyi_node *const *nodes) {
    for (size_t i = 0; i < count; i++) {
        if (fyi_node_is_stored(nodes[i]))
            continue;
        batch b;
        FYI_TRY(gather(device, count - i, nodes + i, &b));
        FYI_TRY(run_batch(device, &b));
    }
    return FY_OK;
}

/* Finds the outermost costly values in a walk that have been, or will be, wanted twice besides. The
 * roots are among the candidates only if the job will not store them. */
static int find_shared(const batch *b, bool roots_are_stored, fyi_node **shared) {
    const fyi_node_walk *walk = &b->walk;
    int uses[FYI_MAX_INSTRUCTIONS] = {0};
    bool reached[FYI_MAX_INSTRUCTIONS] = {false};
    for (int i = 0; i < walk->count; i++) {
        fyi_node *node = walk->nodes[i];
        int64_t cost = fyi_node_own_cost(node);
        for (int k = 0; k < node->input_count; k++) {
            uses[node->inputs[k]->slot]++;
            cost += node->inputs[k]->extent.cost;
        }
        /* Inputs that were stored since the node was built have made it cheaper. */
        node->extent.cost = (int)fyi_min(node->extent.cost, cost);
    }
    int count = 0;
    for (int i = walk->count - 1; i >= 0; i--) {
        fyi_node *node = walk->nodes[i];
        bool root = is_root(b, node);
        int elsewhere = node->consumers - uses[i];
        if (!root && !reached[i])
            continue;
        if (!(root && roots_are_stored) && node->extent.cost >= FYI_COSTLY && count < MAX_SHARED &&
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
    for (int i = 0; i < count; i++)
        shared[i]->references++;
    fy_status status = evaluate_plainly(device, (size_t)count, shared);
    for (int i = 0; i < count; i++)
        fyi_node_release(device, shared[i]);
    return status;
}

static fy_status resolve_joins(fy_device *device, size_t count, fyi_node *const *nodes) {
    for (size_t i = 0; i < count; i++)
        if (fyi_has_joins(nodes[i]))
            FYI_TRY(fyi_joins_resolve(device, nodes[i]));
    return FY_OK;
}

fy_status fyi_evaluate(fy_device *device, size_t count, fyi_node *const *nodes) {
    for (size_t i = 0; i < count; i++)
        fyi_overwrite_await(device, nodes[i]);
    FYI_TRY(fyi_loops_settle(device, count, nodes));
    FYI_TRY(resolve_joins(device, count, nodes));
    for (size_t i = 0; i < count; i++) {
        if (fyi_node_is_stored(nodes[i]))
            continue;
        batch b;
        bool valid;
        FYI_TRY(gather(device, count - i, nodes + i, &b));
        FYI_TRY(store_shared(device, &b, true, &valid));
        if (!valid && fyi_node_is_stored(nodes[i]))
            continue;
        if (!valid)
            FYI_TRY(gather(device, count - i, nodes + i, &b));
        FYI_TRY(run_batch(device, &b));
    }
    return FY_OK;
}

static fy_status rehearse_batch(fy_device *device, const batch *b,
                                fy_status (*use)(fy_device *, fyi_job *, void *), void *context) {
    /* Planning asks only whether there is memory and how it is aligned. */
    static char nothing;
    const fyi_buffer stand_in = {.memory = &nothing, .aligned = true};
    fyi_layout layout;
    fyi_layout_init(&layout, &b->roots[0]->layout.shape);
    int evaluations[FYI_MAX_INSTRUCTIONS];
    for (int i = 0; i < b->walk.count; i++)
        evaluations[i] = b->walk.nodes[i]->evaluations;
    fyi_job job;
    fyi_claims claims;
    fyi_walk_to_job(&b->walk, &layout.shape, &job, &claims);
    fyi_claims_release(device, &claims);
    for (int i = 0; i < b->walk.count; i++)
        b->walk.nodes[i]->evaluations = evaluations[i];
    for (int i = 0; i < b->count; i++)
        fyi_job_add_output(&job, b->roots[i]->slot, &stand_in, &layout);
    fyi_graph_unlock(device);
    finish_map(&job);
    fy_status status = use(device, &job, context);
    fyi_graph_lock(device);
    return status;
}

fy_status fyi_rehearse(fy_device *device, size_t count, fyi_node **nodes,
                       fy_status (*use)(fy_device *device, fyi_job *job, void *context),
                       void *context) {
    fyi_loops_note_prepared(device, count, nodes);
    FYI_TRY(resolve_joins(device, count, nodes));
    for (size_t first = 0; first < count;) {
        if (fyi_node_is_stored(nodes[first])) {
            first++;
            continue;
        }
        batch b;
        FYI_TRY(gather(device, count - first, nodes + first, &b));
        FYI_TRY(rehearse_batch(device, &b, use, context));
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

/* Makes the job that computes a node over a shape without storing it. Its value is the last. */
static fy_status absorb(fy_device *device, fyi_node *node, const fy_dims *shape, fyi_job *job,
                        fyi_claims *claims) {
    batch b;
    bool valid;
    FYI_TRY(fyi_loops_settle(device, 1, &node));
    FYI_TRY(resolve_joins(device, 1, &node));
    FYI_TRY(gather(device, 1, &node, &b));
    FYI_TRY(store_shared(device, &b, false, &valid));
    if (!valid)
        FYI_TRY(gather(device, 1, &node, &b));
    if (!fyi_job_fits(device, shape->count, b.walk.operands + 1, b.walk.scalar_words)) {
        FYI_TRY(run_batch(device, &b));
        FYI_TRY(gather(device, 1, &node, &b));
    }
    fyi_walk_to_job(&b.walk, shape, job, claims);
    return FY_OK;
}

fy_status fyi_evaluate_into(fy_device *device, fyi_node *node, const fyi_buffer *buffer,
                            const fyi_layout *layout) {
    fyi_job job;
    fyi_claims claims;
    if (fyi_has_joins(node))
        return fyi_joins_evaluate_into(device, node, buffer, layout);
    FYI_TRY(absorb(device, node, &layout->shape, &job, &claims));
    job.in_place = node->overwriter != NULL;
    fyi_graph_unlock(device);
    fyi_job_add_output(&job, job.instruction_count - 1, buffer, layout);
    fy_status status = run_map(device, &job);
    fyi_graph_lock(device);
    fyi_claims_release(device, &claims);
    return status;
}

fy_status fyi_evaluate_reduction(fy_device *device, fyi_node *node, fyi_operation combine,
                                 int first, int last, const fyi_buffer *buffer,
                                 const fyi_layout *layout) {
    fy_dims shape = node->layout.shape;
    fyi_job job;
    fyi_claims claims;
    for (;;) {
        FYI_TRY(absorb(device, node, &shape, &job, &claims));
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
