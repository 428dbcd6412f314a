#include "fusion/summaries.h"

#include "device/interrupt.h"
#include "device/recorder.h"
#include "fusion/evaluate.h"
#include "fusion/walk.h"

/* A summary reads at least this many times its own size. */
#define LEAST_RATIO 4
/* Buffers that only expressions hold may add up to this. */
#define TOLERATED_BYTES (1 << 20)

/* A thread that records can evaluate only its recording's nodes, and no other thread can. */
static uint64_t own_recorder(const fy_device *device) {
    const fyi_recorder *recorder = fyi_recorder_on(device);
    return recorder ? recorder->serial : 0;
}

/* One that fails is not tried again: it stays pending, and reports to whoever wants it. */
static fy_status evaluate(fy_device *device, int count, fyi_node *const *nodes) {
    for (int i = 0; i < count; i++)
        fyi_node_forget_summary(device, nodes[i]);
    return fyi_evaluate_borrowed(device, count, nodes);
}

fy_status fyi_summary_watch(fy_device *device, fyi_node *node) {
    struct fyi_graph *graph = device->graph;
    uint64_t bytes = (uint64_t)fyi_shape_size(&node->layout.shape) * fy_dtype_size(node->dtype);
    if (node->extent.leaf_bytes / LEAST_RATIO < bytes)
        return FY_OK;
    node->recorder = own_recorder(device);
    while (graph->summary_count == FYI_SUMMARY_COUNT) {
        int oldest = 0;
        while (graph->summaries[oldest]->recorder != node->recorder)
            if (++oldest == FYI_SUMMARY_COUNT)
                return FY_OK;
        FYI_TRY(evaluate(device, 1, (fyi_node *[]){graph->summaries[oldest]}));
    }
    node->is_summary = true;
    graph->summaries[graph->summary_count++] = node;
    return FY_OK;
}

/* Marks the nodes of a walk that something other than its summaries needs. */
static void mark_needed(const fyi_node_walk *walk, bool *needed) {
    int uses[FYI_MAX_INSTRUCTIONS];
    fyi_walk_count_uses(walk, uses);
    for (int i = 0; i < walk->count; i++)
        needed[i] = false;
    for (int i = walk->count - 1; i >= 0; i--) {
        const fyi_node *node = walk->nodes[i];
        needed[i] |= node->storages > 0 || node->consumers > uses[i];
        for (int k = 0; k < node->input_count && needed[i] && !node->is_summary; k++)
            needed[node->inputs[k]->slot] = true;
    }
}

fy_status fyi_summaries_rescue(fy_device *device,
                               bool (*is_threatened)(const fyi_node *leaf, const void *context),
                               const void *context) {
    struct fyi_graph *graph = device->graph;
    fyi_node *chosen[FYI_SUMMARY_COUNT];
    int count = 0;
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    for (int i = 0; i < graph->summary_count; i++)
        if (graph->summaries[i]->recorder == own_recorder(device) &&
            !fyi_walk_add(&walk, device, graph->summaries[i], 0, 0))
            chosen[count++] = graph->summaries[i];
    bool needed[FYI_MAX_INSTRUCTIONS];
    bool burdens[FYI_MAX_INSTRUCTIONS];
    mark_needed(&walk, needed);
    for (int i = 0; i < walk.count; i++) {
        fyi_node *node = walk.nodes[i];
        burdens[i] = node->buffer && !needed[i] && is_threatened(node, context);
        for (int k = 0; k < node->input_count; k++)
            burdens[i] |= burdens[node->inputs[k]->slot];
        if (node->is_summary && burdens[i])
            chosen[count++] = node;
    }
    return evaluate(device, count, chosen);
}

static bool is_orphaned(const fyi_node *leaf, const void *context) {
    (void)context;
    return leaf->buffer->is_orphaned;
}

void fyi_summaries_shed(fy_device *device) {
    if (device->graph->summary_count == 0 || device->graph->orphaned_bytes < TOLERATED_BYTES)
        return;
    fyi_error before;
    fyi_error_save(&before);
    fyi_interrupt_hold(1);
    fyi_summaries_rescue(device, is_orphaned, NULL);
    fyi_interrupt_hold(-1);
    fyi_error_restore(&before);
}
