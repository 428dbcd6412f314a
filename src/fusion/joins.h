/* Evaluating expressions that join values along an axis. No job has a join: the result is split
 * into boxes in which none is left, and each box is a job. Called with the graph's lock held, which
 * these drop. */
#ifndef FYI_JOINS_H
#define FYI_JOINS_H

#include "fusion/evaluate.h"
#include "fusion/rehearse.h"

/* The outermost join in an expression, or NULL. */
fyi_node *fyi_first_join(fyi_node *node);

static inline bool fyi_has_joins(fyi_node *node) {
    return node->extent.joins && fyi_first_join(node);
}

/* Makes a node a leaf. If it is a view of much of another, that is what is stored, which serves its
 * other views too. */
fy_status fyi_store_with_origin(fy_device *device, fyi_node *node);

/* Stores the outermost joins for as long as tensors hold them and they have been computed before.
 * Otherwise each reduction of work on them would store that work. */
fy_status fyi_joins_store_reused(fy_device *device, fyi_node *node);

/* Leaves a node without joins: it is evaluated, or else they are. */
fy_status fyi_joins_resolve(fy_device *device, fyi_node *node);

/* fyi_evaluate_into for a node that has joins. */
fy_status fyi_joins_evaluate_into(fy_device *device, fyi_node *node, const fyi_buffer *buffer,
                                  const fyi_layout *layout);

/* And fyi_rehearse_into. Joins that are not worth their boxes are stored all the same. */
fy_status fyi_joins_rehearse(fy_device *device, fyi_node *node, const fyi_layout *layout,
                             const fyi_rehearsal *rehearsal);

#endif
