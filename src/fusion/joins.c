#include "fusion/joins.h"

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

/* What becomes of the boxes. With neither, they go into a new buffer. */
typedef struct sink {
    fyi_buffer *buffer;
    const fyi_rehearsal *rehearsal;
} sink;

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

static bool has_earlier_seam(const fyi_node_walk *walk, int index) {
    const fyi_node *join = walk->nodes[index];
    for (int i = 0; i < index; i++) {
        const fyi_node *other = walk->nodes[i];
        if (other->action == FYI_CONCAT && other->later_axes == join->later_axes &&
            fyi_join_seam(other) == fyi_join_seam(join))
            return true;
    }
    return false;
}

/* Each box takes a launch and nodes of its own; each join that is stored, two launches. */
static bool is_worth_splitting(const fy_device *device, fyi_node *node) {
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    if (!fyi_walk_add(&walk, device, node, 0, 0))
        return false;
    int seams[FY_MAX_RANK] = {0};
    double box_count = 1;
    double saved = 0;
    for (int i = 0; i < walk.count; i++) {
        fyi_node *part = walk.nodes[i];
        if (!fyi_lets_views_through(part) && fyi_has_joins(part))
            return false;
        if (part->action != FYI_CONCAT)
            continue;
        saved += (double)fyi_shape_size(&part->layout.shape) * fyi_storing_work(device, part) +
                 2 * FYI_LAUNCH_WORK;
        if (!has_earlier_seam(&walk, i))
            box_count += box_count / ++seams[part->later_axes];
    }
    return box_count <= MAX_BOXES &&
           (box_count - 1) * (FYI_LAUNCH_WORK + 2.0 * walk.count * FYI_NODE_WORK) <= saved;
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

static fy_status split(fy_device *device, fyi_node *node, const fyi_layout *layout, boxes *b) {
    b->count = 0;
    node->references++;
    b->list[b->count++] = (box){node, *layout};
    for (int i = 0; i < b->count;) {
        const fyi_node *join = fyi_first_join(b->list[i].node);
        if (!join)
            i++;
        else if (b->count < MAX_BOXES)
            FYI_TRY(halve(device, b, &b->list[i], join));
        else
            release_boxes(device, b);
    }
    return FY_OK;
}

fy_status fyi_store_with_origin(fy_device *device, fyi_node *node) {
    if (node->origin &&
        fyi_shape_size(&node->origin->layout.shape) / 3 <= fyi_shape_size(&node->layout.shape))
        node = node->origin;
    return fyi_evaluate_borrowed(device, 1, &node);
}

static fy_status store_joins(fy_device *device, fyi_node *node) {
    for (fyi_node *join; (join = fyi_first_join(node));)
        FYI_TRY(fyi_store_with_origin(device, join));
    return FY_OK;
}

fy_status fyi_joins_store_reused(fy_device *device, fyi_node *node) {
    for (fyi_node *join;
         (join = fyi_first_join(node)) && join->storages > 0 && join->viewed_share >= 1;)
        FYI_TRY(fyi_store_with_origin(device, join));
    return FY_OK;
}

static fy_status run_sides(fy_device *device, const fyi_node *join, sink *to,
                           const fyi_layout *layout);

static fy_status run_box(fy_device *device, const box *b, sink *to) {
    /* Joins nest, and the other two calls take much more of the stack. */
    if (b->node->action == FYI_CONCAT)
        return run_sides(device, b->node, to, &b->place);
    return to->rehearsal ? fyi_rehearse_into(device, b->node, &b->place, to->rehearsal)
                         : fyi_evaluate_into(device, b->node, to->buffer, &b->place);
}

static fy_status run_boxes(fy_device *device, int count, const box *list, sink *to,
                           const fy_dims *shape) {
    if (!to->buffer && !to->rehearsal) {
        size_t bytes = (size_t)fyi_shape_size(shape) * fy_dtype_size(list->node->dtype);
        fyi_graph_unlock(device);
        to->buffer = fyi_buffer_new(device, bytes);
        fyi_graph_lock(device);
        if (!to->buffer)
            return fyi_last_failure();
    }
    fy_status status = FY_OK;
    for (const box *b = list; b < list + count && status == FY_OK; b++)
        status = run_box(device, b, to);
    return status;
}

/* The sides of a join are its boxes, and each decides about its own joins. */
static fy_status run_sides(fy_device *device, const fyi_node *join, sink *to,
                           const fyi_layout *layout) {
    box sides[2];
    for (int side = 0; side < 2; side++) {
        sides[side].node = join->inputs[side];
        sides[side].node->references++;
        sides[side].place = side_of(layout, join, side);
    }
    fy_status status = run_boxes(device, 2, sides, to, &layout->shape);
    fyi_node_release(device, sides[0].node);
    fyi_node_release(device, sides[1].node);
    return status;
}

/* Computes the node into the sink and sets `*done`, or else stores its joins. */
static fy_status run(fy_device *device, fyi_node *node, sink *to, const fyi_layout *layout,
                     bool *done) {
    *done = node->action == FYI_CONCAT;
    if (*done)
        return run_sides(device, node, to, layout);
    if (!is_worth_splitting(device, node))
        return store_joins(device, node);
    if (!to->rehearsal)
        FYI_TRY(fyi_view_charge(device, node, 1));
    /* Joins nest deeply, and so do these calls. */
    boxes *b = fyi_allocate(sizeof *b);
    if (!b)
        return FY_ERR_MEMORY;
    fy_status status = split(device, node, layout, b);
    *done = b->count > 0;
    if (status == FY_OK)
        status = *done ? run_boxes(device, b->count, b->list, to, &layout->shape)
                       : store_joins(device, node);
    release_boxes(device, b);
    free(b);
    return status;
}

fy_status fyi_joins_resolve(fy_device *device, fyi_node *node) {
    fyi_layout layout;
    fyi_layout_init(&layout, &node->layout.shape);
    sink to = {NULL};
    bool done = false;
    fy_status status = run(device, node, &to, &layout, &done);
    if (status == FY_OK && done && !fyi_node_is_stored(node))
        fyi_node_settle(device, node, to.buffer, &layout);
    fyi_buffer_release(device, to.buffer);
    return status;
}

fy_status fyi_joins_evaluate_into(fy_device *device, fyi_node *node, const fyi_buffer *buffer,
                                  const fyi_layout *layout) {
    bool done = false;
    FYI_TRY(run(device, node, &(sink){(fyi_buffer *)buffer}, layout, &done));
    return done ? FY_OK : fyi_evaluate_into(device, node, buffer, layout);
}

fy_status fyi_joins_rehearse(fy_device *device, fyi_node *node, const fyi_layout *layout,
                             const fyi_rehearsal *rehearsal) {
    bool done = false;
    FYI_TRY(run(device, node, &(sink){NULL, rehearsal}, layout, &done));
    return done ? FY_OK : fyi_rehearse_into(device, node, layout, rehearsal);
}
