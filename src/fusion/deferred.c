#include "fusion/deferred.h"

#include "codegen/ending.h"
#include "device/interrupt.h"
#include "device/queue.h"
#include "fusion/walk.h"

#include <stdlib.h>
#include <string.h>

typedef struct fyi_deferred {
    int references; /* its node's, and one for each thread that runs it */
    bool is_prepared;
    fyi_task task;
    fyi_address inputs[FYI_MAX_TASK_INPUTS];
    uint64_t description[];
} fyi_deferred;

/* One run of a deferred node's task, and of the job that follows it if there is a `root`. */
typedef struct launch {
    fyi_node *node;
    fyi_node *root;
    bool only_compiles;
    const fyi_buffer *destination; /* optional, with its layout: where the root goes */
    const fyi_layout *layout;
    bool shares_buffer; /* only the root wants the node, and takes its place in memory */
    int operand;        /* of the job, that reads the node */
    fyi_claims claims;
    fyi_job job;
} launch;

void fyi_task_claim(const fyi_task *task, const fyi_address *inputs) {
    for (int i = 0; i < task->input_count; i++) {
        ((fyi_buffer *)inputs[i].owner)->references++;
        ((fyi_buffer *)inputs[i].owner)->in_flight++;
    }
}

void fyi_task_release(fy_device *device, const fyi_task *task, const fyi_address *inputs) {
    for (int i = 0; i < task->input_count; i++) {
        ((fyi_buffer *)inputs[i].owner)->in_flight--;
        fyi_buffer_release(device, (fyi_buffer *)inputs[i].owner);
    }
}

void fyi_deferred_release(fy_device *device, fyi_deferred *deferred) {
    if (--deferred->references > 0)
        return;
    fyi_task_release(device, &deferred->task, deferred->inputs);
    free(deferred);
}

fyi_node *fyi_defer(fy_device *device, const fyi_task *task, const fyi_address *inputs,
                    fy_dtype dtype, const fy_dims *shape) {
    while (device->graph->held_back)
        if (fyi_deferred_run(device) != FY_OK)
            return NULL;
    fyi_deferred *deferred = fyi_allocate(sizeof *deferred + task->description_bytes);
    fyi_node *node =
        deferred ? fyi_node_compute(device, FYI_DEFERRED, 0, dtype, shape, 0, NULL) : NULL;
    if (!node) {
        free(deferred);
        return NULL;
    }
    *deferred = (fyi_deferred){1, false, *task};
    deferred->task.description =
        memcpy(deferred->description, task->description, task->description_bytes);
    memcpy(deferred->inputs, inputs, (size_t)task->input_count * sizeof *inputs);
    fyi_task_claim(task, inputs);
    fyi_layout_init(&node->layout, shape);
    node->deferred = deferred;
    node->extent.operands = 1;
    node->extent.leaf_bytes = (uint64_t)fyi_shape_size(shape) * fy_dtype_size(dtype);
    node->extent.has_deferred = true;
    node->references++;
    device->graph->held_back = node;
    return node;
}

/* ---- Launching ---- */

static fyi_buffer *buffer_for(fy_device *device, const launch *l, fy_dtype dtype,
                              const fyi_layout *packed) {
    /* Compiling asks only whether there is memory. */
    return fyi_buffer_new(device, (size_t)(l->only_compiles ? 1 : fyi_shape_size(&packed->shape)) *
                                      fy_dtype_size(dtype));
}

/* Without the lock. The buffers are for the node and for the root. */
static fy_status run_task(fy_device *device, launch *l, const fyi_deferred *deferred,
                          const fyi_layout *packed, fyi_buffer *buffers[2], bool *ended) {
    buffers[0] = buffer_for(device, l, l->node->dtype, packed);
    if (!buffers[0])
        return fyi_last_failure();
    fyi_address addresses[1 + FYI_MAX_TASK_INPUTS] = {
        {buffers[0]->memory, 0, &buffers[0]->resource}};
    memcpy(addresses + 1, deferred->inputs, (size_t)deferred->task.input_count * sizeof *addresses);
    fyi_manner manner = {l->only_compiles};
    if (!l->root)
        return deferred->task.run(device, deferred->description, addresses, manner);

    const fyi_buffer *output = l->shares_buffer ? buffers[0] : l->destination;
    if (!output)
        output = buffers[1] = buffer_for(device, l, l->root->dtype, packed);
    if (!output)
        return fyi_last_failure();
    fyi_job *job = &l->job;
    job->operands[l->operand].memory = buffers[0]->memory;
    job->operands[l->operand].owner = &buffers[0]->resource;
    fyi_job_add_output(job, job->instruction_count - 1, output, l->layout ? l->layout : packed);
    uint64_t words[FYI_MAX_ENDING_BYTES / 8];
    fyi_ending ending;
    fyi_ending_of_job(device, job, words, &ending);
    manner.ending = &ending;
    fy_status status = deferred->task.run(device, deferred->description, addresses, manner);
    fyi_text_free(&ending.key);
    *ended = status == FY_OK && ending.was_taken;
    if (*ended && !l->only_compiles)
        device->counters.computed_bytes +=
            (uint64_t)fyi_job_size(job) * fy_dtype_size(l->root->dtype);
    return status;
}

/* A node that has failed, or given its place to the root, is no longer held back. It stays
 * deferred, for whoever still has it. */
static fy_status run_launch(fy_device *device, launch *l, bool *ended) {
    fyi_node *node = l->node;
    fyi_deferred *deferred = node->deferred;
    fyi_layout packed;
    fyi_layout_init(&packed, &node->layout.shape);
    if (device->graph->held_back == node && !l->only_compiles)
        device->graph->held_back = NULL;
    else
        node->references++;
    deferred->references++;
    deferred->is_prepared |= l->only_compiles;
    fyi_buffer *buffers[2] = {NULL, NULL};
    *ended = false;
    fyi_graph_unlock(device);
    fy_status status = run_task(device, l, deferred, &packed, buffers, ended);
    fyi_graph_lock(device);

    /* Another thread may have got there first. */
    if (status == FY_OK && !l->only_compiles) {
        if (*ended && !l->destination && !fyi_node_is_stored(l->root))
            fyi_node_settle(device, l->root, buffers[!l->shares_buffer], &packed);
        if (!(*ended && l->shares_buffer) && node->action == FYI_DEFERRED)
            fyi_node_settle(device, node, buffers[0], &packed);
    }
    if (l->root) {
        l->root->evaluations = *ended && !l->only_compiles;
        fyi_claims_release(device, &l->claims);
    }
    fyi_buffer_release(device, buffers[0]);
    fyi_buffer_release(device, buffers[1]);
    fyi_deferred_release(device, deferred);
    fyi_node_release(device, node);
    return status;
}

/* It leaves the job alone, which takes long to clear. */
static void begin_launch(launch *l, fyi_node *node, bool only_compiles) {
    memset(l, 0, offsetof(launch, claims));
    l->node = node;
    l->only_compiles = only_compiles;
}

static fy_status run_plainly(fy_device *device, fyi_node *node, bool only_compiles) {
    launch l;
    bool ended;
    begin_launch(&l, node, only_compiles);
    return run_launch(device, &l, &ended);
}

fy_status fyi_deferred_run(fy_device *device) {
    fyi_node *node = device->graph->held_back;
    return node ? run_plainly(device, node, false) : FY_OK;
}

fy_status fyi_deferred_run_reader(fy_device *device, const fyi_buffer *buffer) {
    const fyi_node *node = device->graph->held_back;
    for (int i = 0; node && i < node->deferred->task.input_count; i++)
        if (node->deferred->inputs[i].owner == &buffer->resource)
            return fyi_deferred_run(device);
    return FY_OK;
}

void fyi_deferred_let_go(fy_device *device) {
    const fyi_node *node = device->graph->held_back;
    bool is_last_reader = false;
    for (int i = 0; node && i < node->deferred->task.input_count; i++) {
        const fyi_buffer *buffer = (const fyi_buffer *)node->deferred->inputs[i].owner;
        is_last_reader |= !buffer->block && buffer->owners == 0;
    }
    if (!is_last_reader || fyi_queue_is_recording(device) || fyi_device_is_inherited(device))
        return;
    fyi_error before;
    fyi_error_save(&before);
    fyi_interrupt_hold(1);
    fyi_deferred_run(device);
    fyi_interrupt_hold(-1);
    fyi_error_restore(&before);
}

fy_status fyi_deferred_catch_up(fy_device *device) {
    if (fyi_queue_is_recording(device) || fyi_device_is_inherited(device))
        return FY_OK;
    fyi_graph_lock(device);
    const fyi_node *node = device->graph->held_back;
    fy_status status = node && !node->deferred->is_prepared ? fyi_deferred_run(device) : FY_OK;
    fyi_graph_unlock(device);
    return status;
}

bool fyi_deferred_abandon(fy_device *device) {
    fyi_graph_lock(device);
    fyi_node *node = device->graph->held_back;
    bool is_unwanted = node && node->references == 1;
    if (is_unwanted) {
        device->graph->held_back = NULL;
        fyi_node_release(device, node);
    }
    fyi_graph_unlock(device);
    return is_unwanted;
}

fy_status fyi_deferred_resolve(fy_device *device, fyi_node *root) {
    if (!root->extent.has_deferred)
        return FY_OK;
    if (root->action == FYI_DEFERRED)
        return run_plainly(device, root, false);
    for (int i = 0; i < root->input_count; i++) {
        fyi_node *input = root->inputs[i];
        input->references++;
        fy_status status = fyi_deferred_resolve(device, input);
        fyi_node_release(device, input);
        FYI_TRY(status);
    }
    root->extent.has_deferred = false;
    return FY_OK;
}

/* ---- Endings ---- */

/* A part that has been computed before may be worth storing, which only a job of its own does. */
static bool suits_an_ending(const fyi_node *node) {
    if (node->input_count == 0)
        return node->action == FYI_LOAD || node->action == FYI_INDEX || node->action == FYI_SCALAR;
    return node->evaluations == 0 && (node->action == FYI_APPLY || node->action == FYI_CAST ||
                                      node->action == FYI_REINTERPRET);
}

/* Makes the launch's job, if the root can be the ending of the node that is held back. */
static bool plan_ending(fy_device *device, launch *l, fyi_node *root) {
    fyi_node *node = l->node;
    if (!node || root == node || !fyi_dims_equal(&root->layout.shape, &node->layout.shape))
        return false;
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    if (!fyi_walk_add(&walk, device, root, root->layout.shape.count, 1) ||
        !fyi_walk_has(&walk, node) || walk.operands >= FYI_MAX_ENDING_MEMORIES)
        return false;
    for (int i = 0; i < walk.count; i++)
        if (walk.nodes[i] != node && !suits_an_ending(walk.nodes[i]))
            return false;
    l->root = root;
    l->shares_buffer = !l->destination &&
                       fy_dtype_size(root->dtype) == fy_dtype_size(node->dtype) &&
                       fyi_walk_is_private(&walk, node, 1);
    fyi_walk_to_job(&walk, &root->layout.shape, &l->job, &l->claims);
    l->operand = l->job.instructions[node->slot].inputs[0];
    l->job.instructions[node->slot].action = FYI_LOAD;
    l->job.in_place = l->shares_buffer || root->overwriter;
    for (int i = 0; i < walk.count && l->only_compiles; i++)
        walk.nodes[i]->evaluations = 0;
    return true;
}

fy_status fyi_deferred_evaluate(fy_device *device, fyi_node *root) {
    bool done;
    return fyi_deferred_evaluate_into(device, root, NULL, NULL, &done);
}

fy_status fyi_deferred_evaluate_into(fy_device *device, fyi_node *root, const fyi_buffer *buffer,
                                     const fyi_layout *layout, bool *done) {
    *done = false;
    if (!root->extent.has_deferred)
        return FY_OK;
    launch l;
    begin_launch(&l, device->graph->held_back, false);
    l.destination = buffer;
    l.layout = layout;
    if ((!layout || fyi_dims_equal(&layout->shape, &root->layout.shape)) &&
        plan_ending(device, &l, root))
        FYI_TRY(run_launch(device, &l, done));
    return fyi_deferred_resolve(device, root);
}

fy_status fyi_deferred_prepare(fy_device *device, fyi_node *root, bool *done) {
    *done = root->action == FYI_DEFERRED;
    if (*done)
        return run_plainly(device, root, true);
    launch l;
    begin_launch(&l, device->graph->held_back, true);
    return root->extent.has_deferred && plan_ending(device, &l, root) ? run_launch(device, &l, done)
                                                                      : FY_OK;
}
