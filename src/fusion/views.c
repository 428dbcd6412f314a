#include "fusion/views.h"

#include "base/axes.h"
#include "device/pool.h"
#include "fusion/build.h"
#include "fusion/evaluate.h"
#include "fusion/walk.h"
#include "fusion/work.h"

/* How many of a node's newest views are compared with a wanted one. */
#define VIEWS_TO_SEARCH 24
/* Each earlier view of a node makes the next count as this many more nodes, as it shows that the
 * program is going through the value piece by piece. */
#define NODES_PER_EARLIER_VIEW 8
#define MOST_EARLIER_VIEWS 64
/* For each element, in additions: a load that is not contiguous, and the slivers of a join. */
#define STRIDED_WORK 3
#define JOIN_WORK 4

/* Finds the elements that a view picks from an array of `shape`, where that array lies at
 * `strides`. Returns false if no layout reaches them. */
static bool compose(const fyi_layout *view, const fy_dims *shape, const int64_t *strides,
                    fyi_layout *result) {
    int64_t lengths[FY_MAX_RANK];
    int64_t steps[FY_MAX_RANK];
    for (int64_t axis = 0; axis < shape->count; axis++) {
        lengths[axis] = shape->values[axis];
        steps[axis] = strides[axis];
    }
    fyi_axes axes = {(int)shape->count, lengths, 1, (int64_t *[]){steps}};
    int rank = fyi_axes_merge(&axes, 0, axes.rank);
    int64_t second[FY_MAX_RANK]; /* the element after the first, along each axis of the view */
    for (int64_t i = 0; i < view->shape.count; i++) {
        second[i] = view->offset + (view->shape.values[i] > 1 ? view->strides[i] : 0);
        result->strides[i] = 0;
    }
    fyi_dims_copy(&result->shape, &view->shape);
    result->offset = 0;
    int64_t first = view->offset;
    for (int axis = rank - 1; axis >= 0; axis--) {
        int64_t length = lengths[axis];
        int64_t start = axis > 0 ? first % length : first;
        int64_t room[2] = {start, length - 1 - start};
        for (int64_t i = 0; i < view->shape.count; i++) {
            int64_t step = (axis > 0 ? second[i] % length : second[i]) - start;
            if (step != 0 && view->shape.values[i] - 1 > room[step > 0] / fyi_abs(step))
                return false;
            room[step > 0] -= (view->shape.values[i] - 1) * fyi_abs(step);
            result->strides[i] += step * steps[axis];
            second[i] /= length;
        }
        result->offset += start * steps[axis];
        first /= length;
    }
    return true;
}

/* The same view of a row-major array that is broadcast to `shape`. */
static bool compose_with_input(const fyi_layout *view, const fy_dims *shape, const fyi_node *input,
                               fyi_layout *result) {
    fyi_layout packed;
    int64_t strides[FY_MAX_RANK];
    fyi_layout_init(&packed, &input->layout.shape);
    fyi_layout_broadcast_strides(&packed, shape->count, strides);
    return compose(view, shape, strides, result);
}

/* A view of a view is listed with the value that both come from, where other ways to the same
 * elements find it. */
static fyi_node *origin_of(fyi_node *node, const fyi_layout *layout, fyi_layout *in_origin) {
    if (node->origin && compose(layout, &node->layout.shape, node->layout.strides, in_origin)) {
        in_origin->offset += node->layout.offset;
        return node->origin;
    }
    fyi_layout_copy(in_origin, layout);
    return node;
}

static fyi_node *find_view(fyi_node *origin, const fyi_layout *layout) {
    fyi_node *view = origin->views;
    for (int i = 0; view && i < VIEWS_TO_SEARCH; i++, view = view->next_view)
        if (fyi_layout_equal(&view->layout, layout)) {
            view->references++;
            return view;
        }
    return NULL;
}

/* Each of the functions that move a view returns a reference, or NULL. */
typedef struct mover {
    fy_device *device;
    bool is_blocked; /* so a NULL is no failure */
} mover;

static fyi_node *move(mover *m, fyi_node *node, const fyi_layout *layout);

static fyi_node *blocked(mover *m) {
    m->is_blocked = true;
    return NULL;
}

static fyi_node *move_to_leaf(mover *m, const fyi_node *leaf, const fyi_layout *layout) {
    if (leaf->action == FYI_SCALAR)
        return fyi_node_scalar(m->device, leaf->dtype, leaf->element, &layout->shape);
    fyi_layout read;
    if (!compose(layout, &leaf->layout.shape, leaf->layout.strides, &read))
        return blocked(m);
    read.offset += leaf->layout.offset;
    return leaf->buffer ? fyi_node_load(m->device, leaf->buffer, leaf->dtype, &read)
                        : fyi_node_index(m->device, leaf->dtype, &read);
}

static fyi_node *move_to_input(mover *m, const fyi_node *node, fyi_node *input,
                               const fyi_layout *layout) {
    if (input->layout.shape.count == 0 || input->action == FYI_TABLE) {
        input->references++;
        return input;
    }
    if (fyi_dims_equal(&input->layout.shape, &node->layout.shape))
        return move(m, input, layout);
    fyi_layout own;
    if (!compose_with_input(layout, &node->layout.shape, input, &own))
        return blocked(m);
    for (int64_t axis = 0; axis < own.shape.count; axis++)
        if (own.strides[axis] == 0)
            own.shape.values[axis] = 1;
    return move(m, input, &own);
}

/* The bounds count a shared part for each use, so they are held where the next call measures. */
static fyi_node *remake(mover *m, const fyi_node *node, const fy_dims *shape,
                        fyi_node *const *inputs) {
    fyi_node *made = fyi_node_compute(m->device, node->action, node->operation, node->dtype, shape,
                                      node->input_count, inputs);
    if (!made)
        return NULL;
    fyi_extent *extent = &made->extent;
    extent->instructions = (int)fyi_min(extent->instructions, FYI_MAX_INSTRUCTIONS);
    extent->operands = (int)fyi_min(extent->operands, FYI_MAX_INSTRUCTIONS);
    extent->scalar_words = (int)fyi_min(extent->scalar_words, FYI_MAX_INSTRUCTIONS);
    extent->has_steps |= node->ends_step;
    fyi_node_narrow_interval(made, fyi_node_interval(node));
    return made;
}

static fyi_node *move_through_step(mover *m, const fyi_node *node, const fyi_layout *layout) {
    fyi_node *inputs[3];
    int made = 0;
    while (made < node->input_count &&
           (inputs[made] = move_to_input(m, node, node->inputs[made], layout)))
        made++;
    fyi_node *view = made == node->input_count ? remake(m, node, &layout->shape, inputs) : NULL;
    for (int i = 0; i < made; i++)
        fyi_node_release(m->device, inputs[i]);
    return view;
}

/* For a view that lies within one side of a join. */
static fyi_node *move_to_side(mover *m, const fyi_node *join, int side, const fyi_layout *layout) {
    int64_t axis = fyi_join_axis(join, &join->layout.shape);
    fyi_layout packed;
    fyi_layout own;
    fyi_layout_init(&packed, &join->inputs[side]->layout.shape);
    if (!compose(layout, &join->layout.shape, packed.strides, &own))
        return blocked(m);
    own.offset -= side * fyi_join_seam(join) * packed.strides[axis];
    return move(m, join->inputs[side], &own);
}

/* `along` gives each element's position on the joined axis. Returns the one axis of the view on
 * which that changes, or -1. */
static int crossing_axis(const fyi_layout *along) {
    int found = -1;
    for (int axis = 0; axis < along->shape.count; axis++) {
        if (along->strides[axis] != 0 && found >= 0)
            return -1;
        found = along->strides[axis] != 0 ? axis : found;
    }
    return found;
}

static fyi_node *move_through_join(mover *m, const fyi_node *join, const fyi_layout *layout) {
    int64_t unit[FY_MAX_RANK] = {0};
    unit[fyi_join_axis(join, &join->layout.shape)] = 1;
    fyi_layout along;
    if (!compose(layout, &join->layout.shape, unit, &along))
        return blocked(m);
    int64_t seam = fyi_join_seam(join);
    int64_t lowest;
    int64_t highest;
    fyi_layout_span(&along, &lowest, &highest);
    if (highest < seam || lowest >= seam)
        return move_to_side(m, join, lowest >= seam, layout);
    int axis = crossing_axis(&along);
    if (axis < 0)
        return blocked(m);
    bool reversed = along.strides[axis] < 0;
    int64_t distance = reversed ? along.offset - seam + 1 : seam - along.offset;
    int64_t count = fyi_divide_up(distance, fyi_abs(along.strides[axis]));
    fyi_layout before = fyi_view_range(layout, axis, 0, count);
    fyi_layout after = fyi_view_range(layout, axis, count, layout->shape.values[axis]);
    fyi_node *sides[2] = {move_to_side(m, join, reversed, &before)};
    sides[1] = sides[0] ? move_to_side(m, join, !reversed, &after) : NULL;
    fyi_node *view = sides[1] ? remake(m, join, &layout->shape, sides) : NULL;
    if (view)
        view->later_axes = (int)layout->shape.count - 1 - axis;
    fyi_node_release(m->device, sides[0]);
    fyi_node_release(m->device, sides[1]);
    return view;
}

bool fyi_lets_views_through(const fyi_node *node) {
    switch (node->action) {
    case FYI_LOAD:
    case FYI_INDEX:
    case FYI_SCALAR:
    case FYI_CAST:
    case FYI_REINTERPRET:
    case FYI_APPLY:
    case FYI_TABLE:
    case FYI_GATHER:
    case FYI_CONCAT:
        return true;
    default:
        return false;
    }
}

static fyi_node *move(mover *m, fyi_node *node, const fyi_layout *layout) {
    if (fyi_view_is_whole(node, layout)) {
        node->references++;
        return node;
    }
    if (!fyi_lets_views_through(node))
        return blocked(m);
    if (node->input_count == 0)
        return move_to_leaf(m, node, layout);
    fyi_layout in_origin;
    fyi_node *origin = origin_of(node, layout, &in_origin);
    fyi_node *view = find_view(origin, &in_origin);
    if (view)
        return view;
    view = node->action == FYI_CONCAT ? move_through_join(m, node, layout)
                                      : move_through_step(m, node, layout);
    if (view && view->input_count > 0 && view->references == 1 && !view->origin)
        fyi_node_list_view(origin, view, &in_origin);
    return view;
}

fy_status fyi_view_move(fy_device *device, fyi_node *node, const fyi_layout *layout,
                        fyi_node **view) {
    mover m = {device, false};
    *view = move(&m, node, layout);
    return *view || m.is_blocked ? FY_OK : fyi_last_failure();
}

/* The times that a node's elements have been or will be computed without being kept. */
static double times_computed(const fyi_node *node) {
    return node->viewed_share + node->evaluations;
}

static fyi_node *overused_part(const fyi_node_walk *walk) {
    int uses[FYI_MAX_INSTRUCTIONS];
    fyi_walk_count_uses(walk, uses);
    fyi_walk_review_costs(walk);
    for (int i = walk->count - 2; i >= 0; i--) {
        fyi_node *node = walk->nodes[i];
        if (node->extent.cost >= FYI_COSTLY && times_computed(node) >= 2 &&
            node->storages + node->consumers > uses[i])
            return node;
    }
    return NULL;
}

/* What no view moves through. */
static fyi_node *obstacle(const fyi_node_walk *walk) {
    for (int i = walk->count - 1; i >= 0; i--)
        if (!fyi_lets_views_through(walk->nodes[i]))
            return walk->nodes[i];
    return NULL;
}

/* Evaluates what `choose` picks from the node's walk until it picks nothing, and leaves that walk.
 * It is empty if the node is too large for one. */
static fy_status evaluate_each(fy_device *device, fyi_node *node, fyi_node_walk *walk,
                               fyi_node *(*choose)(const fyi_node_walk *)) {
    for (;;) {
        fyi_walk_begin(walk);
        fyi_node *part = fyi_walk_add(walk, device, node, 0, 0) ? choose(walk) : NULL;
        if (!part)
            return FY_OK;
        FYI_TRY(fyi_evaluate_borrowed(device, 1, &part));
    }
}

static void charge(const fyi_node_walk *walk, double share) {
    for (int i = 0; i < walk->count; i++)
        walk->nodes[i]->viewed_share += share;
}

fy_status fyi_view_charge(fy_device *device, fyi_node *node, double share) {
    fyi_node_walk walk;
    FYI_TRY(evaluate_each(device, node, &walk, overused_part));
    charge(&walk, share);
    return FY_OK;
}

static bool is_strided(const fyi_layout *layout) {
    int64_t axis = layout->shape.count - 1;
    while (axis >= 0 && layout->shape.values[axis] == 1)
        axis--;
    return axis >= 0 && fyi_abs(layout->strides[axis]) > 1;
}

static double work_of_element(const fyi_node_walk *walk, const fyi_layout *view) {
    const fyi_node *root = walk->nodes[walk->count - 1];
    double size = (double)fyi_shape_size(&root->layout.shape);
    /* A strided view of the stored value would take one such load too. */
    double work = is_strided(view) ? -STRIDED_WORK : 0;
    for (int i = 0; i < walk->count; i++) {
        const fyi_node *node = walk->nodes[i];
        int own = fyi_node_own_cost(node);
        if (node->action == FYI_LOAD && (is_strided(view) || is_strided(&node->layout)))
            own += STRIDED_WORK;
        if (root->action == FYI_CONCAT)
            work += own * (double)fyi_shape_size(&node->layout.shape) / size;
        else
            work += node->action == FYI_CONCAT ? JOIN_WORK : own;
    }
    return work > 1 ? work : 1;
}

/* Compares the work of all the node's views so far, and this one, with that of storing it. */
static bool is_cheaper(const fy_device *device, const fyi_node_walk *walk, const fyi_layout *view,
                       double share) {
    const fyi_node *node = walk->nodes[walk->count - 1];
    double size = (double)fyi_shape_size(&node->layout.shape);
    if (size * (double)fy_dtype_size(node->dtype) > (double)fyi_pool_budget(device) / 2)
        return true;
    /* A loop that carries its value through views would make another program of every step. */
    if (node->ends_step + node->extent.has_steps + node->extent.continues_loop >= 2)
        return false;
    double work = work_of_element(walk, view);
    double times = times_computed(node) + (node->evaluations == 0 && node->consumers > 0) + share;
    double earlier = (double)fyi_min(node->view_count, MOST_EARLIER_VIEWS);
    double nodes = (node->view_count + 1.0) * (walk->count + earlier * NODES_PER_EARLIER_VIEW / 2);
    return times * size * work + nodes * FYI_NODE_WORK <=
           size * (work + fyi_storing_work(device, node)) + FYI_LAUNCH_WORK;
}

fy_status fyi_view_if_cheaper(fy_device *device, fyi_node *node, const fyi_layout *layout,
                              fyi_node **view) {
    if (node->action == FYI_SCALAR)
        return fyi_view_move(device, node, layout, view);
    fyi_layout in_origin;
    *view = find_view(origin_of(node, layout, &in_origin), &in_origin);
    if (*view)
        return FY_OK;
    double share =
        (double)fyi_shape_size(&layout->shape) / (double)fyi_shape_size(&node->layout.shape);
    if (share > 1) {
        FYI_TRY(fyi_store_if_repeated(device, node, &layout->shape));
        share = 1;
    }
    /* For a large view, one job that takes in the obstacle and the rest is less work. */
    fyi_node_walk walk;
    if (fyi_view_is_small(node, layout))
        FYI_TRY(evaluate_each(device, node, &walk, obstacle));
    FYI_TRY(evaluate_each(device, node, &walk, overused_part));
    if (walk.count == 0 || fyi_node_is_stored(node) || !is_cheaper(device, &walk, layout, share))
        return FY_OK;
    FYI_TRY(fyi_view_move(device, node, layout, view));
    if (*view) {
        charge(&walk, share);
        node->view_count += node->view_count < INT32_MAX;
    }
    return FY_OK;
}
