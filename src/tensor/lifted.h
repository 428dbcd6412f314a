/* A reduction that drops its axis gives a *squeezed* tensor: a view of a node that still has the
 * axis, last and of length 1. Work on such tensors is *lifted*, that is built with that axis too,
 * so that it can share a job with the folds. Called with the graph's lock held. */
#ifndef FYI_LIFTED_H
#define FYI_LIFTED_H

#include "tensor/handle.h"

bool fyi_views_all_rows(const fyi_record *x);

static inline bool fyi_is_squeezed(const fyi_record *x) {
    return x->began_pending && x->storage->node && x->storage->node->extent.row_length > 0 &&
           fyi_views_all_rows(x);
}

/* Whether work on `x` whose result has this shape is to be lifted. */
static inline bool fyi_calls_for_lifting(const fy_tensor *x, const fy_dims *shape) {
    return fyi_is_squeezed(fyi_record_of(x)) && shape->count < FY_MAX_RANK &&
           fyi_shape_size(shape) == fyi_shape_size(fyi_shape_of(x));
}

static inline void fyi_lift_layout(fyi_layout *layout) {
    layout->strides[layout->shape.count] = 1;
    layout->shape.values[layout->shape.count++] = 1;
}

/* fyi_node_of with the further axis, which a 0-d tensor needs only if it is squeezed. */
fyi_node *fyi_lifted_node_of(const char *operation, fy_device *device, const fy_tensor *x,
                             fy_dtype dtype);

/* fyi_tensor_of_node without it. */
fy_tensor *fyi_tensor_of_lifted(fy_device *device, fyi_node *node, bool now);

#endif
