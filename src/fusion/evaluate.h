/* Running expressions. Each function is called with the graph's lock held, drops it while a kernel
 * compiles or runs, and holds it again on return. The caller holds references to the nodes. */
#ifndef FYI_EVALUATE_H
#define FYI_EVALUATE_H

#include "fusion/roots.h"

/* Gives each node a buffer of its own, computing those of one shape in one job where they fit. */
fy_status fyi_evaluate(fy_device *device, size_t count, fyi_node *const *nodes);

/* The same for nodes to which the caller has no references, so that they may be gone on return. */
fy_status fyi_evaluate_borrowed(fy_device *device, int count, fyi_node *const *nodes);

/* Fills the roots of one job, after evaluating the parts that the job cannot take. The first node
 * may be among those. */
fy_status fyi_evaluate_gather(fy_device *device, size_t count, fyi_node *const *nodes,
                              fyi_purpose purpose, fyi_roots *roots);

/* Computes a node into a view of a buffer, which its shape broadcasts to and no leaf overlaps,
 * but for one that fyi_overwrite_begin has allowed. */
fy_status fyi_evaluate_into(fy_device *device, fyi_node *node, const fyi_buffer *buffer,
                            const fyi_layout *layout);

/* Reduces axes `first` to `last` of a node into a row-major buffer, whose shape has the number of
 * segments on axis `last` and 1 on the others of them. */
fy_status fyi_evaluate_reduction(fy_device *device, fyi_node *node, fyi_operation combine,
                                 int first, int last, const fyi_buffer *buffer,
                                 const fyi_layout *layout);

/* Copies between two views of one shape. Called without the lock. */
fy_status fyi_copy_view(fy_device *device, fy_dtype dtype, const fyi_buffer *to,
                        const fyi_layout *to_layout, const fyi_buffer *from,
                        const fyi_layout *from_layout);

#endif
