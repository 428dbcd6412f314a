#include "fusion/loops.h"

#include "fusion/evaluate.h"
#include "fusion/walk.h"

/* A chain of this many steps shows a loop. */
#define LEAST_STEPS 3
/* A chain gets a kernel once its steps have stored this many elements, where a launch counts as the
 * second number. */
#define WORTH_A_KERNEL (64.0 * 1024 * 1024)
#define LAUNCH_ELEMENTS 65536
/* A long chain on so few operands is taken for a loop whose steps are single calls. */
#define FEW_OPERANDS 4
/* A step may be this much larger than all that it reads, and still be stored. */
#define MOST_GROWTH ((uint64_t)1 << 20)

typedef struct chain {
    uint64_t signature;
    bool continues; /* it starts from what a loop has stored */
    bool repeats;   /* it adds steps to some that have been computed, and not stored */
    double elements;
    int count;
    fyi_node *steps[FYI_MAX_INSTRUCTIONS]; /* earliest first */
} chain;

static bool compiles(const fy_device *device) {
    return !device->backend->run_job;
}

void fyi_loops_note_kept(fy_device *device, const fyi_storage *storage) {
    if (compiles(device) && storage->node && storage->node->input_count > 0)
        storage->node->ends_step = true;
}

static bool is_carried(const fyi_storage *storage) {
    if (storage->node)
        return storage->node->ends_step && storage->node->extent.continues_loop;
    return storage->buffer && storage->buffer->is_carried;
}

/* A temporary is freed as soon as one result has been made from it. So is the variable of
 * `x = sin(x)`, which only its past gives away. */
void fyi_loops_note_death(fy_device *device, const fyi_storage *storage) {
    const struct fyi_graph *graph = device->graph;
    if (!compiles(device) || (graph->results_made <= storage->first_result && !is_carried(storage)))
        return;
    for (int i = 0; i < graph->lasting_count; i++) {
        const fyi_storage *heir = graph->lasting[i];
        if (heir->result < storage->first_result || heir->node->consumers > 0)
            return;
        if (!heir->node->ends_step) {
            heir->node->ends_step = true;
            /* The first step has taken over from nothing, if the caller keeps the loop's input. */
            if (storage->node && storage->node->evaluations > 0)
                storage->node->ends_step = heir->node->extent.has_steps = true;
            return;
        }
    }
}

static void carry(fyi_node *node) {
    if (node->input_count > 0)
        node->ends_step = node->extent.continues_loop = true;
}

void fyi_loops_note_long(fy_device *device, fyi_node *node) {
    if (compiles(device) && node->extent.operands <= FEW_OPERANDS)
        carry(node);
}

static bool is_pending_step(const fyi_node *node) {
    uint64_t bytes = (uint64_t)fyi_shape_size(&node->layout.shape) * fy_dtype_size(node->dtype);
    return node->ends_step && node->input_count > 0 &&
           bytes <= 2 * node->extent.leaf_bytes + MOST_GROWTH;
}

fyi_node *fyi_last_step(const fy_device *device, fyi_node *node) {
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    if (!node->ends_step && !node->extent.has_steps)
        return NULL;
    fyi_walk_add(&walk, device, node, 0, 0);
    for (int i = walk.count - 1; i >= 0; i--)
        if (is_pending_step(walk.nodes[i]) && 2 * walk.nodes[i]->extent.instructions >= walk.count)
            return walk.nodes[i];
    return NULL;
}

static uint64_t mix(uint64_t signature, uint64_t word) {
    signature = (signature ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return signature ^ signature >> 32;
}

/* Returns whether there are several steps. */
static bool find_chain(const fy_device *device, size_t count, fyi_node *const *nodes, chain *c) {
    bool has_steps = false;
    for (size_t i = 0; i < count; i++)
        has_steps |= nodes[i]->extent.has_steps;
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    for (size_t i = 0; i < count && has_steps; i++)
        fyi_walk_add(&walk, device, nodes[i], 0, 0);
    c->signature = 0;
    c->continues = c->repeats = false;
    bool computed = false;
    c->elements = c->count = 0;
    for (int i = 0; i < walk.count; i++) {
        fyi_node *node = walk.nodes[i];
        c->signature = mix(c->signature, node->action << 16 | node->operation << 8 | node->dtype);
        for (int k = 0; k < node->input_count; k++)
            c->signature = mix(c->signature, (uint64_t)node->inputs[k]->slot);
        c->continues |= node->buffer && node->buffer->is_carried;
        if (!is_pending_step(node))
            continue;
        c->repeats |= computed && node->evaluations == 0;
        computed |= node->evaluations > 0 && (node->storages == 0 || c->count > 0);
        c->elements += (double)fyi_max(fyi_shape_size(&node->layout.shape), LAUNCH_ELEMENTS);
        c->steps[c->count++] = node;
    }
    return c->count > 1;
}

/* Returns whether the chain had earned a kernel before. It has a second place in the table for when
 * the first is held by one that has. */
static bool add_credit(struct fyi_graph *graph, const chain *c, double elements) {
    fyi_chain_record *record = &graph->chains[c->signature % FYI_CHAIN_COUNT];
    if (record->signature != c->signature) {
        if (record->elements >= WORTH_A_KERNEL)
            record = &graph->chains[c->signature / FYI_CHAIN_COUNT % FYI_CHAIN_COUNT];
        if (record->signature != c->signature)
            *record = (fyi_chain_record){c->signature, 0};
    }
    bool has_earned = record->elements >= WORTH_A_KERNEL;
    record->elements += elements;
    return has_earned;
}

static fy_status run_steps(fy_device *device, const chain *c) {
    for (int i = 0; i < c->count; i++) {
        c->steps[i]->references++;
        carry(c->steps[i]);
    }
    fy_status status = FY_OK;
    for (int i = 0; i < c->count; i++) {
        if (status == FY_OK)
            status = fyi_evaluate(device, 1, &c->steps[i]);
        fyi_node_release(device, c->steps[i]);
    }
    return status;
}

/* Makes the loop's first chain of the steps that tensors still hold, if those are few. */
static fy_status store_variables(fy_device *device, const chain *c) {
    fyi_node *variables[FYI_LASTING_COUNT];
    int count = 0;
    for (int i = 0; i < c->count; i++) {
        if (c->steps[i]->storages == 0)
            continue;
        if (count == FYI_LASTING_COUNT)
            return run_steps(device, c);
        variables[count++] = c->steps[i];
    }
    for (int i = 0; i < c->count; i++)
        c->steps[i]->evaluations = 0;
    return fyi_evaluate_borrowed(device, count, variables);
}

fy_status fyi_loops_settle(fy_device *device, size_t count, fyi_node *const *nodes) {
    chain c;
    if (!compiles(device) || !find_chain(device, count, nodes, &c))
        return FY_OK;
    if (c.repeats && !c.continues && c.count >= LEAST_STEPS)
        return store_variables(device, &c);
    struct fyi_graph *graph = device->graph;
    bool is_new = (c.continues || c.repeats) && !add_credit(graph, &c, c.elements);
    /* What a regular loop leaves over at its end is worth one kernel, if the steps are large. */
    bool is_rest = graph->loop_is_regular && c.elements > (double)c.count * LAUNCH_ELEMENTS;
    if (is_new && !is_rest) {
        graph->loop_is_regular = false;
        return run_steps(device, &c);
    }
    if (c.continues || c.repeats || c.count >= LEAST_STEPS) {
        graph->loop_is_regular = !is_new;
        add_credit(graph, &c, WORTH_A_KERNEL);
        for (size_t i = 0; i < count; i++)
            carry(nodes[i]);
    }
    return FY_OK;
}

void fyi_loops_note_prepared(fy_device *device, size_t count, fyi_node *const *nodes) {
    chain c;
    if (find_chain(device, count, nodes, &c))
        add_credit(device->graph, &c, WORTH_A_KERNEL);
}
