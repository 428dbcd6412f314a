/* Planning the jobs of an evaluation without running them. The lock is as in fusion/evaluate.h. */
#ifndef FYI_REHEARSE_H
#define FYI_REHEARSE_H

#include "fusion/graph.h"

typedef struct fyi_rehearsal {
    fy_status (*use)(fy_device *device, fyi_job *job, void *context); /* called without the lock */
    void *context;
} fyi_rehearsal;

/* For fyi_evaluate. It reorders `nodes`. */
fy_status fyi_rehearse(fy_device *device, size_t count, fyi_node **nodes,
                       const fyi_rehearsal *rehearsal);

/* For fyi_evaluate_into, with a view of the node's own shape. */
fy_status fyi_rehearse_into(fy_device *device, fyi_node *node, const fyi_layout *layout,
                            const fyi_rehearsal *rehearsal);

#endif
