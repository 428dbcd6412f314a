/* Estimates that decide between computing a value again and storing it. They count additions, and
 * never time, so a program makes the same choices in every run. */
#ifndef FYI_WORK_H
#define FYI_WORK_H

#include "fusion/graph.h"

/* A value at least this costly is stored once it would be computed a third time. */
#define FYI_COSTLY 24
/* So is a past value of a running total that reads this many operands, which it keeps alive. */
#define FYI_MANY_TERMS 4
/* Making a node and its instruction. */
#define FYI_NODE_WORK 1000
#define FYI_LAUNCH_WORK (24 * FYI_NODE_WORK)

static inline bool fyi_may_be_shared(const fyi_node *node) {
    return node->extent.cost >= FYI_COSTLY || node->extent.operands >= FYI_MANY_TERMS;
}

/* For each element: storing a value and loading it again. An addition of the host's, which passes
 * through a block of memory, is worth several in a compiled kernel. */
static inline int fyi_storing_work(const fy_device *device, const fyi_node *node) {
    int64_t bytes = fyi_shape_size(&node->layout.shape) * (int64_t)fy_dtype_size(node->dtype);
    bool is_cached = !device->capabilities.gpu_shaped && bytes <= device->tuning.second_cache_bytes;
    return (device->backend->run_job ? 4 : 16) / (is_cached ? 2 : 1);
}

#endif
