#include "fusion/build.h"

#include "device/pool.h"
#include "fusion/evaluate.h"
#include "fusion/folds.h"
#include "fusion/joins.h"
#include "fusion/loops.h"

/* An expression is cut when it passes this many nodes. */
#define MAX_NODES 160
/* A value that outlived its scope is cut sooner. That is between the steps of a loop, so each cut
 * gives the same kernel. */
#define MAX_LASTING_NODES 80
/* Each join within another is a level of calls when it is evaluated. */
#define MAX_NESTED_JOINS 12
/* A value at least this costly is stored before it is broadcast. */
#define COSTLY_TO_REPEAT 10
/* A CPU has no arithmetic to spare, so there a division is enough if it is repeated widely. */
#define COSTLY_ON_A_CPU 3
#define MANY_ELEMENTS 65536
/* An expression may keep this much memory alive that nothing else needs, or four times its result.
 */
#define FREE_HOLDING ((uint64_t)64 << 20)

static bool shares_work(const fyi_node_walk *walk, const fyi_node *node, const fy_device *device) {
    fyi_node_walk other;
    fyi_walk_begin(&other);
    fyi_walk_add(&other, device, (fyi_node *)node, 0, 0);
    for (int i = 0; i < walk->count; i++)
        if (walk->nodes[i]->input_count > 0 && fyi_walk_has(&other, walk->nodes[i]))
            return true;
    return false;
}

/* Evaluates the nodes, and with them the lasting tensors that share their work. Otherwise each
 * variable of a loop would compute the steps that they have in common again. */
static fy_status cut(fy_device *device, int count, fyi_node *const *inputs) {
    struct fyi_graph *graph = device->graph;
    fyi_node *nodes[3 + FYI_LASTING_COUNT];
    int total = 0;
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    for (int i = 0; i < count; i++)
        if (inputs[i]->input_count > 0) {
            nodes[total++] = inputs[i];
            fyi_walk_add(&walk, device, inputs[i], 0, 0);
        }
    for (int i = 0; i < graph->lasting_count && total > 0; i++) {
        fyi_node *node = graph->lasting[i]->node;
        if (fyi_dims_equal(&node->layout.shape, &nodes[0]->layout.shape) &&
            shares_work(&walk, node, device))
            nodes[total++] = node;
    }
    return fyi_evaluate_borrowed(device, total, nodes);
}

/* Replaces a node's bounds with exact counts, and returns the bytes that only expressions need. */
static uint64_t measure(const fy_device *device, fyi_node *node) {
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    if (!fyi_walk_add(&walk, device, node, 0, 0)) {
        node->extent.instructions = FYI_MAX_INSTRUCTIONS;
        return 0;
    }
    uint64_t held = 0;
    node->extent.instructions = walk.count;
    node->extent.operands = walk.operands;
    node->extent.scalar_words = walk.scalar_words;
    node->extent.leaf_bytes = 0;
    for (int i = 0; i < walk.count; i++) {
        const fyi_node *leaf = walk.nodes[i];
        if (!leaf->buffer)
            continue;
        node->extent.leaf_bytes += leaf->buffer->bytes;
        /* Each leaf answers for its share of a buffer that no tensor holds. */
        if (leaf->buffer->owners == 0 && leaf->storages == 0)
            held += leaf->buffer->bytes / (size_t)leaf->buffer->reader_count;
    }
    return held;
}

static bool fits(const fy_device *device, const fyi_node *node) {
    const fyi_extent *extent = &node->extent;
    return extent->instructions <= MAX_NODES &&
           fyi_job_fits(device, node->layout.shape.count, extent->operands + 1,
                        extent->scalar_words);
}

static bool within_limits(const fy_device *device, fyi_node *node) {
    uint64_t result = (uint64_t)fyi_shape_size(&node->layout.shape) * fy_dtype_size(node->dtype);
    uint64_t allowed = result > FREE_HOLDING / 4 ? 4 * result : FREE_HOLDING;
    uint64_t share = fyi_pool_budget(device) / 4;
    allowed = allowed < share ? allowed : share;
    if (fits(device, node) && node->extent.leaf_bytes <= allowed)
        return true;
    return measure(device, node) <= allowed && fits(device, node);
}

fy_status fyi_trim_lasting(fy_device *device, fyi_node *node) {
    if (node->extent.instructions > MAX_LASTING_NODES)
        measure(device, node);
    if (node->extent.instructions <= MAX_LASTING_NODES ||
        (node->extent.has_steps && !node->ends_step))
        return FY_OK;
    if (!node->ends_step)
        fyi_loops_note_long(device, node);
    return cut(device, 1, &node);
}

bool fyi_is_costly_to_repeat(const fy_device *device, const fyi_node *node, const fy_dims *shape) {
    if (node->extent.cost < COSTLY_ON_A_CPU)
        return false;
    int64_t own = fyi_shape_size(&node->layout.shape);
    int64_t whole = fyi_shape_size(shape);
    bool slows_a_cpu =
        !device->capabilities.gpu_shaped && whole >= MANY_ELEMENTS && own > 1 && own <= whole / 8;
    return own != whole && (node->extent.cost >= COSTLY_TO_REPEAT || slows_a_cpu);
}

fy_status fyi_store_if_repeated(fy_device *device, fyi_node *node, const fy_dims *shape) {
    bool stores = fyi_has_joins(node) ? fyi_shape_size(&node->layout.shape) != fyi_shape_size(shape)
                                      : fyi_is_costly_to_repeat(device, node, shape) &&
                                            !fyi_is_folded_from(node, shape);
    if (!stores)
        return FY_OK;
    return fyi_evaluate(device, 1, &node);
}

static fyi_node *build_within_limits(fy_device *device, fyi_action action, fyi_operation operation,
                                     fy_dtype dtype, const fy_dims *shape, int input_count,
                                     fyi_node *const *inputs) {
    for (;;) {
        fyi_node *node =
            fyi_node_compute(device, action, operation, dtype, shape, input_count, inputs);
        if (!node || within_limits(device, node))
            return node;
        /* A cut in the middle of a loop's step would fall somewhere else each time. */
        fyi_node *step = fyi_last_step(device, node);
        fyi_node_release(device, node);
        if (!step)
            break;
        if (cut(device, 1, &step) != FY_OK)
            return NULL;
    }
    if (cut(device, input_count, inputs) != FY_OK)
        return NULL;
    return fyi_node_compute(device, action, operation, dtype, shape, input_count, inputs);
}

fyi_node *fyi_build(fy_device *device, fyi_action action, fyi_operation operation, fy_dtype dtype,
                    const fy_dims *shape, int input_count, fyi_node *const *inputs) {
    for (int i = 0; i < input_count; i++)
        if (fyi_store_if_repeated(device, inputs[i], shape) != FY_OK)
            return NULL;
    return build_within_limits(device, action, operation, dtype, shape, input_count, inputs);
}

fyi_node *fyi_build_join(fy_device *device, fyi_node *const *sides, int axis) {
    /* Steps between joins would be made again for each box of whatever uses the outer one. */
    bool larger = sides[1]->layout.shape.values[axis] > sides[0]->layout.shape.values[axis];
    for (int i = 0; i < 2; i++) {
        fyi_node *side = sides[i == 0 ? larger : !larger];
        if ((side->action != FYI_CONCAT || side->extent.joins >= MAX_NESTED_JOINS) &&
            fyi_has_joins(side) && fyi_store_with_origin(device, side) != FY_OK)
            return NULL;
    }
    fy_dims shape = sides[0]->layout.shape;
    shape.values[axis] += sides[1]->layout.shape.values[axis];
    fyi_node *join = build_within_limits(device, FYI_CONCAT, 0, sides[0]->dtype, &shape, 2, sides);
    if (join)
        join->later_axes = (int)shape.count - 1 - axis;
    return join;
}

fyi_node *fyi_build_other_type(fy_device *device, fyi_node *node, fy_dtype dtype) {
    fyi_node *cast;
    fy_dims shape = node->layout.shape;
    if (node->action == FYI_SCALAR) {
        fyi_number number = fyi_number_from(node->dtype, node->element.bytes);
        cast = fyi_node_scalar(device, dtype, fyi_number_as(&number, dtype), &shape);
    } else {
        cast = fyi_build(device, FYI_CAST, 0, dtype, &shape, 1, &node);
    }
    fyi_node_release(device, node);
    return cast;
}
