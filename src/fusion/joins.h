/* Evaluating expressions that join values along an axis. No job has a join: the result is split
 * into boxes in which none is left, and each box is a job. Called with the graph's lock held, which
 * these drop. */
#ifndef FYI_JOINS_H
#define FYI_JOINS_H

#include "fusion/graph.h"

/* The outermost join in an expression, or NULL. */
fyi_node *fyi_first_join(fyi_node *node);

static inline bool fyi_has_joins(fyi_node *node) {
    return node->extent.joins && fyi_first_join(node);
}

/* Leaves a node without joins: it is evaluated, or else they are. */
fy_status fyi_joins_resolve(fy_device *device, fyi_node *node);

/* fyi_evaluate_into for a node that has joins. */
fy_status fyi_joins_evaluate_into(fy_device *device, fyi_node *node, const fyi_buffer *buffer,
                                  const fyi_layout *layout);

#endif
