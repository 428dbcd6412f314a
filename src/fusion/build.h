/* Growing expressions within their limits. Called with the graph's lock held, which is dropped if
 * an input has to be evaluated. */
#ifndef FYI_BUILD_H
#define FYI_BUILD_H

#include "fusion/graph.h"

/* A node for one step, with a reference for the caller. The inputs broadcast to `shape`. */
fyi_node *fyi_build(fy_device *device, fyi_action action, fyi_operation operation, fy_dtype dtype,
                    const fy_dims *shape, int input_count, fyi_node *const *inputs);

/* The same for two nodes side by side, which have one type and differ only along the axis. */
fyi_node *fyi_build_join(fy_device *device, fyi_node *const *sides, int axis);

/* The node as another type; it takes over the caller's reference, which may be NULL. */
fyi_node *fyi_build_other_type(fy_device *device, fyi_node *node, fy_dtype dtype);

static inline fyi_node *fyi_build_cast(fy_device *device, fyi_node *node, fy_dtype dtype) {
    return !node || node->dtype == dtype ? node : fyi_build_other_type(device, node, dtype);
}

/* Whether a node is too costly to compute again for each element of a larger shape. */
bool fyi_is_costly_to_repeat(const fy_device *device, const fyi_node *node, const fy_dims *shape);

/* Evaluates such a node, unless a job over that shape would compute it once a row, and one that
 * has joins if it is about to be broadcast. */
fy_status fyi_store_if_repeated(fy_device *device, fyi_node *node, const fy_dims *shape);

/* Evaluates a loop's state, if it has grown long, before a new step uses it. */
fy_status fyi_trim_lasting(fy_device *device, fyi_node *node);

#endif
