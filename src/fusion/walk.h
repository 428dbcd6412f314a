/* The distinct nodes of some expressions, inputs first, and the job that computes them. Everything
 * here is called with the graph's lock held, and a walk is valid only until that is dropped. */
#ifndef FYI_WALK_H
#define FYI_WALK_H

#include "fusion/graph.h"

typedef struct fyi_node_walk {
    int count;
    int operands;
    int scalar_words;
    fyi_node *nodes[FYI_MAX_INSTRUCTIONS];
} fyi_node_walk;

void fyi_walk_begin(fyi_node_walk *walk);
bool fyi_walk_has(const fyi_node_walk *walk, const fyi_node *node);

/* Adds an expression if the job would then fit the device, with `outputs` more operands and `rank`
 * axes. Otherwise it leaves the walk as it was and returns false. */
bool fyi_walk_add(fyi_node_walk *walk, const fy_device *device, fyi_node *root, int64_t rank,
                  int outputs);

/* For each node, how many of its consumers are in the walk. */
void fyi_walk_count_uses(const fyi_node_walk *walk, int *uses);

/* Whether nothing leads to the leaf but the walk's last node and `spare` references to the leaf. */
bool fyi_walk_is_private(const fyi_node_walk *walk, const fyi_node *leaf, int spare);

/* Inputs that were stored since a node was built have made it cheaper. */
void fyi_walk_review_costs(const fyi_node_walk *walk);

static inline int64_t fyi_last_length(const fy_dims *shape) {
    return shape->count > 0 ? shape->values[shape->count - 1] : 1;
}

/* In a job that folds. */
static inline bool fyi_node_is_per_row(const fyi_node *node) {
    return fyi_last_length(&node->layout.shape) == 1 && node->action != FYI_SCALAR &&
           node->action != FYI_TABLE;
}

/* The buffers that a job reads. They count as in flight until the job is queued. */
typedef struct fyi_claims {
    int count;
    fyi_buffer *buffers[FYI_MAX_OPERANDS];
} fyi_claims;

/* Fills in a job's shape, program and inputs, and claims the buffers. A node's slot
 * becomes its value, which ends the walk. */
void fyi_walk_to_job(const fyi_node_walk *walk, const fy_dims *shape, fyi_job *job,
                     fyi_claims *claims);
void fyi_claims_release(fy_device *device, fyi_claims *claims);

/* These two need no lock. */
void fyi_job_begin(fyi_job *job, const fy_dims *shape);
void fyi_job_add_output(fyi_job *job, int value, const fyi_buffer *buffer,
                        const fyi_layout *layout);

/* Each adds an instruction and returns its value. */
int fyi_job_add_load(fyi_job *job, const fyi_buffer *buffer, fy_dtype dtype,
                     const fyi_layout *layout);
int fyi_job_add_scalar(fyi_job *job, fy_dtype dtype, fyi_element element);

#endif
