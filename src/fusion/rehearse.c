#include "fusion/rehearse.h"

#include "fusion/evaluate.h"
#include "fusion/joins.h"
#include "fusion/loops.h"

/* Planning asks only whether there is memory and how it is aligned. */
static char nothing;
static const fyi_buffer stand_in = {.memory = &nothing, .aligned = true};

/* As fyi_roots_to_job, but it leaves no trace. */
static void sketch_job(fy_device *device, fyi_roots *roots, fyi_job *job) {
    int evaluations[FYI_MAX_INSTRUCTIONS];
    const int count = roots->walk.count;
    for (int i = 0; i < count; i++)
        evaluations[i] = roots->walk.nodes[i]->evaluations;
    fyi_claims claims;
    fyi_roots_to_job(roots, NULL, job, &claims);
    fyi_claims_release(device, &claims);
    for (int i = 0; i < count; i++)
        roots->walk.nodes[i]->evaluations = evaluations[i];
}

/* The passes that evaluate a lone fold. */
static fy_status rehearse_fold(fy_device *device, const fyi_node *fold,
                               const fyi_rehearsal *rehearsal) {
    fyi_node *rows = fold->inputs[0];
    const fyi_operation combine = fold->operation;
    const fy_dtype dtype = fold->dtype;
    fy_dims shape = rows->layout.shape;
    int last = (int)shape.count - 1;
    fyi_roots roots;
    rows->references++;
    fy_status status = fyi_evaluate_gather(device, 1, &rows, FYI_TO_REDUCE, &roots);
    fyi_job job;
    if (status == FY_OK)
        sketch_job(device, &roots, &job);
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
static fy_status rehearse_roots(fy_device *device, fyi_roots *roots, const fyi_layout *place,
                                const fyi_rehearsal *rehearsal) {
    fyi_job job;
    sketch_job(device, roots, &job);
    for (int i = 0; i < roots->count; i++) {
        fyi_layout layout;
        fyi_layout_init(&layout, &roots->nodes[i]->layout.shape);
        fyi_job_add_output(&job, roots->nodes[i]->slot, &stand_in,
                           place && i == 0 ? place : &layout);
    }
    fyi_graph_unlock(device);
    fyi_job_finish_map(&job);
    fy_status status = rehearsal->use(device, &job, rehearsal->context);
    fyi_graph_lock(device);
    return status;
}

fy_status fyi_rehearse_into(fy_device *device, fyi_node *node, const fyi_layout *layout,
                            const fyi_rehearsal *rehearsal) {
    if (fyi_has_joins(node))
        return fyi_joins_rehearse(device, node, layout, rehearsal);
    fyi_roots roots;
    FYI_TRY(fyi_evaluate_gather(device, 1, &node, FYI_TO_ASSIGN, &roots));
    return rehearse_roots(device, &roots, layout, rehearsal);
}

fy_status fyi_rehearse(fy_device *device, size_t count, fyi_node **nodes,
                       const fyi_rehearsal *rehearsal) {
    fyi_loops_note_prepared(device, count, nodes);
    for (size_t first = 0; first < count;) {
        if (fyi_has_joins(nodes[first])) {
            fyi_layout layout;
            fyi_layout_init(&layout, &nodes[first]->layout.shape);
            FYI_TRY(fyi_rehearse_into(device, nodes[first++], &layout, rehearsal));
            continue;
        }
        if (fyi_node_is_stored(nodes[first])) {
            first++;
            continue;
        }
        if (fyi_is_lone_fold(count - first, nodes + first) && !nodes[first]->extent.has_deferred)
            return rehearse_fold(device, nodes[first], rehearsal);
        fyi_roots roots;
        FYI_TRY(fyi_evaluate_gather(device, count - first, nodes + first, FYI_TO_STORE, &roots));
        if (fyi_node_is_stored(nodes[first]))
            continue;
        FYI_TRY(rehearse_roots(device, &roots, NULL, rehearsal));
        /* Move the job's roots in front of the rest, which keep their order. */
        for (size_t i = first; i < count; i++) {
            fyi_node *node = nodes[i];
            if (!fyi_roots_have(&roots, node))
                continue;
            for (size_t k = i; k > first; k--)
                nodes[k] = nodes[k - 1];
            nodes[first++] = node;
        }
    }
    return FY_OK;
}
