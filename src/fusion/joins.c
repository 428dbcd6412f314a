#include "fusion/joins.h"

#include "fusion/evaluate.h"
#include "fusion/views.h"
#include "fusion/walk.h"
#include "fusion/work.h"

#include <stdlib.h>

#define MAX_BOXES 32

typedef struct box {
    fyi_node *node;
    fyi_layout place;
} box;

typedef struct boxes {
    int count; /* 0 if the expression is not to be split */
    box list[MAX_BOXES];
} boxes;

fyi_node *fyi_first_join(fyi_node *node) {
    if (node->action == FYI_CONCAT)
        return node;
    for (int i = 0; i < node->input_count && node->extent.joins; i++) {
        fyi_node *join = fyi_first_join(node->inputs[i]);
        if (join)
            return join;
    }
    node->extent.joins = 0;
    return NULL;
}

/* Each box takes a launch and nodes of its own; each join that is stored, two launches. */
static int worthwhile_boxes(const fy_device *device, fyi_node *node) {
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    if (!fyi_walk_add(&walk, device, node, 0, 0))
        return 0;
    double size = (double)fyi_shape_size(&node->layout.shape);
    double saved = 0;
    for (int i = 0; i < walk.count; i++) {
        if (!fyi_lets_views_through(walk.nodes[i]) && fyi_has_joins(walk.nodes[i]))
            return 0;
        if (walk.nodes[i]->action == FYI_CONCAT)
            saved += size * fyi_storing_work(device, walk.nodes[i]) + 2 * FYI_LAUNCH_WORK;
    }
    double more = saved / (FYI_LAUNCH_WORK + 2.0 * walk.count * FYI_NODE_WORK);
    return more < MAX_BOXES - 1 ? 1 + (int)more : MAX_BOXES;
}

static fyi_layout side_of(const fyi_layout *layout, const fyi_node *join, int side) {
    int64_t axis = fyi_join_axis(join, &layout->shape);
    int64_t seam = fyi_join_seam(join);
    return fyi_view_range(layout, axis, side * seam, side ? layout->shape.values[axis] : seam);
}

static void release_boxes(fy_device *device, boxes *b) {
    while (b->count > 0)
        fyi_node_release(device, b->list[--b->count].node);
}

/* Makes two boxes of one, or leaves none at all if that cannot be done. */
static fy_status halve(fy_device *device, boxes *b, box *whole, const fyi_node *join) {
    fyi_layout packed;
    fyi_layout_init(&packed, &whole->node->layout.shape);
    box halves[2] = {{NULL}, {NULL}};
    fy_status status = FY_OK;
    for (int side = 0; side < 2 && status == FY_OK; side++) {
        fyi_layout part = side_of(&packed, join, side);
        halves[side].place = side_of(&whole->place, join, side);
        status = fyi_view_move(device, whole->node, &part, &halves[side].node);
    }
    fyi_node_release(device, whole->node);
    *whole = halves[0];
    b->list[b->count++] = halves[1];
    if (!halves[0].node || !halves[1].node)
        release_boxes(device, b);
    return status;
}

/* A join that is the whole expression always splits, and its sides then decide for themselves. */
static fy_status split(fy_device *device, fyi_node *node, const fyi_layout *layout, boxes *b) {
    b->count = 0;
    FYI_TRY(fyi_view_charge(device, node, 1));
    node->references++;
    b->list[b->count++] = (box){node, *layout};
    if (node->action == FYI_CONCAT)
        return halve(device, b, b->list, node);
    int most = worthwhile_boxes(device, node);
    for (int i = 0; i < b->count;) {
        const fyi_node *join = fyi_first_join(b->list[i].node);
        if (!join)
            i++;
        else if (b->count < most)
            FYI_TRY(halve(device, b, &b->list[i], join));
        else
            release_boxes(device, b);
    }
    return FY_OK;
}

/* Where the join is a view, storing what it views serves the other views too. */
static fy_status store_joins(fy_device *device, fyi_node *node) {
    for (fyi_node *join; (join = fyi_first_join(node));) {
        if (join->origin &&
            fyi_shape_size(&join->origin->layout.shape) / 2 <= fyi_shape_size(&join->layout.shape))
            join = join->origin;
        join->references++;
        fy_status status = fyi_evaluate(device, 1, &join);
        fyi_node_release(device, join);
        FYI_TRY(status);
    }
    return FY_OK;
}

/* Sets `*buffer`, if it is NULL, to a new one. That is left undone if the joins are stored. */
static fy_status run_boxes(fy_device *device, fyi_node *node, fyi_buffer **buffer,
                           const fyi_layout *layout, bool *done) {
    /* Joins nest deeply, and so do these calls. */
    boxes *b = fyi_allocate(sizeof *b);
    if (!b)
        return FY_ERR_MEMORY;
    fy_status status = split(device, node, layout, b);
    *done = status == FY_OK && b->count > 0;
    if (*done && !*buffer) {
        size_t bytes = (size_t)fyi_shape_size(&layout->shape) * fy_dtype_size(node->dtype);
        fyi_graph_unlock(device);
        *buffer = fyi_buffer_new(device, bytes);
        fyi_graph_lock(device);
        status = *buffer ? FY_OK : fyi_last_failure();
    }
    for (int i = 0; i < b->count && status == FY_OK; i++)
        status = fyi_evaluate_into(device, b->list[i].node, *buffer, &b->list[i].place);
    release_boxes(device, b);
    free(b);
    return status == FY_OK && !*done ? store_joins(device, node) : status;
}

fy_status fyi_joins_resolve(fy_device *device, fyi_node *node) {
    fyi_layout layout;
    fyi_layout_init(&layout, &node->layout.shape);
    fyi_buffer *buffer = NULL;
    bool done = false;
    fy_status status = run_boxes(device, node, &buffer, &layout, &done);
    if (status == FY_OK && done && !fyi_node_is_stored(node))
        fyi_node_settle(device, node, buffer, &layout);
    fyi_buffer_release(device, buffer);
    return status;
}

fy_status fyi_joins_evaluate_into(fy_device *device, fyi_node *node, const fyi_buffer *buffer,
                                  const fyi_layout *layout) {
    bool done = false;
    FYI_TRY(run_boxes(device, node, (fyi_buffer **)&buffer, layout, &done));
    return done ? FY_OK : fyi_evaluate_into(device, node, buffer, layout);
}
