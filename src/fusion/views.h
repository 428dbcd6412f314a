/* Views of pending values. A view is a layout over a node's elements in row-major order, and it
 * moves down to the leaves: the same steps, on views of the same buffers. Called with the graph's
 * lock held. */
#ifndef FYI_VIEWS_H
#define FYI_VIEWS_H

#include "fusion/graph.h"

bool fyi_lets_views_through(const fyi_node *node);

/* Sets `*view` to a reference to a node with the value of a view that has elements, or to NULL if
 * the view cannot move. It evaluates nothing. */
fy_status fyi_view_move(fy_device *device, fyi_node *node, const fyi_layout *layout,
                        fyi_node **view);

/* The same, but also NULL once it is less work to store the node than to compute its views. It may
 * evaluate parts of the node, and so drop the lock. */
fy_status fyi_view_if_cheaper(fy_device *device, fyi_node *node, const fyi_layout *layout,
                              fyi_node **view);

/* Notes that views will compute this share of a node's elements, and evaluates the costly parts
 * that would otherwise be computed a third time. */
fy_status fyi_view_charge(fy_device *device, fyi_node *node, double share);

/* Whether a view is so much less than the node that it is worth evaluating alone. */
static inline bool fyi_view_is_small(const fyi_node *node, const fyi_layout *layout) {
    int64_t size = fyi_shape_size(&layout->shape);
    return size > 0 && size <= fyi_shape_size(&node->layout.shape) / FYI_SMALL_SHARE;
}

/* Whether a layout is all of a node, as it is. */
static inline bool fyi_view_is_whole(const fyi_node *node, const fyi_layout *layout) {
    return layout->offset == 0 && fyi_dims_equal(&layout->shape, &node->layout.shape) &&
           fyi_layout_is_contiguous(layout);
}

/* The positions from `start` up to `end` of an axis. */
static inline fyi_layout fyi_view_range(const fyi_layout *layout, int64_t axis, int64_t start,
                                        int64_t end) {
    fyi_layout part;
    fyi_layout_copy(&part, layout);
    part.offset += start * part.strides[axis];
    part.shape.values[axis] = end - start;
    return part;
}

#endif
