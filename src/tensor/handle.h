/* Between handles and the graph, for the files that implement tensors. */
#ifndef FYI_HANDLE_H
#define FYI_HANDLE_H

#include "fusion/graph.h"
#include "tensor/tensor.h"

/* These are called with the device's graph locked. */

/* A handle in the innermost scope. It takes over the reference to `storage`, which may be NULL
 * after a failure. */
fy_tensor *fyi_handle_new(fy_device *device, fyi_storage *storage, fy_dtype dtype,
                          const fyi_layout *layout);

/* A handle in the innermost scope to the storage of `base`. The type is that of `base`, or of its
 * parts. */
fy_tensor *fyi_handle_of_view(const fyi_record *base, fy_dtype dtype, const fyi_layout *layout);

/* A tensor with a node's value, which is computed now if it cannot wait. It takes over the
 * reference to `node`, which may be NULL after a failure. */
fy_tensor *fyi_tensor_of_node(fy_device *device, fyi_node *node, bool now);

/* A reference to a node with the value of `x`, which has elements, in the type given. A weak
 * integer must fit that type. */
fyi_node *fyi_node_of(const char *operation, fy_device *device, const fy_tensor *x, fy_dtype dtype);

/* The same in its own type, for a record with a storage. */
fyi_node *fyi_node_of_record(const fyi_record *x);

/* Gives the storage its buffer. */
fy_status fyi_storage_evaluate(fy_device *device, fyi_storage *storage);

/* The same for the storage of `x`, unless `x` is a small contiguous view of a pending value and is
 * evaluated alone. Then `*excerpt` is a reference to its stored node, and otherwise NULL. */
fy_status fyi_evaluate_view(const fyi_record *x, fyi_node **excerpt);

/* Kernels rely on a bool being 0 or 1, and outside code may store any byte. */
static inline bool fyi_has_foreign_bools(const fyi_storage *storage, fy_dtype dtype) {
    const fyi_buffer *buffer = storage->buffer;
    return dtype == FY_BOOL && buffer && (buffer->was_shared || !buffer->block);
}

/* Whether outside code may change the memory, so that a reader cannot be deferred. */
static inline bool fyi_is_pinned(const fy_tensor *x) {
    const fyi_storage *storage = fyi_storage_of(x);
    return storage && storage->buffer && storage->buffer->pins > 0;
}

/* With or without the lock: describes one element of `x` as a 0-d view that has no handle. */
static inline void fyi_record_element(fyi_record *view, const fyi_record *x, int64_t offset) {
    view->storage = x->storage;
    view->device = x->device;
    view->dtype = x->dtype;
    view->scope_depth = x->scope_depth;
    view->is_part = x->is_part;
    view->is_sealed = x->is_sealed || fyi_layout_repeats(&x->layout);
    view->layout.shape.count = 0;
    view->layout.offset = offset;
}

/* With or without the lock: the record after `x` among those that the calling thread's scopes own,
 * innermost and newest first. NULL gives the first, and follows the last. */
const fyi_record *fyi_next_in_scopes(const fyi_record *x);

/* Without the lock: fy_free for a record of any kind. */
void fyi_handle_free(const char *operation, fyi_record *x);

/* Without the lock: a pending tensor that has one value everywhere. The arguments are checked. */
fy_tensor *fyi_constant(fy_device *device, fy_dtype dtype, const fy_dims *shape,
                        fyi_element element);

/* Without the lock: hands `run` the pending nodes of each device in turn, with its graph locked. */
typedef fy_status (*fyi_pending_action)(fy_device *device, size_t count, fyi_node **nodes,
                                        void *context);
fy_status fyi_for_pending(const char *operation, size_t count, fy_tensor *const *tensors,
                          fyi_pending_action run, void *context);

#endif
