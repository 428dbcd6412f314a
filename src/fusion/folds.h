/* A reduction along the last axis as a node, and the choice of the folds that share a job.
 * Everything here is called with the graph's lock held. */
#ifndef FYI_FOLDS_H
#define FYI_FOLDS_H

#include "fusion/walk.h"

/* Whether a job could reduce the rows of a node on its way, no slower than a pass of its own. */
bool fyi_fold_can_wait(const fy_device *device, fyi_node *rows);

/* A reference to the fold of such a node, whose last axis has length 1. It may drop the lock. */
fyi_node *fyi_build_fold(fy_device *device, fyi_operation combine, fyi_node *rows);

/* Whether a job over `shape` would compute the node once a row, from folds of those rows. */
bool fyi_is_folded_from(const fyi_node *node, const fy_dims *shape);

/* What a job does with the value of its first root. */
typedef enum fyi_purpose {
    FYI_TO_STORE,
    FYI_TO_ASSIGN,
    FYI_TO_REDUCE /* which leaves no room for folds */
} fyi_purpose;

typedef struct fyi_fold_plan {
    bool folds;    /* the job can run as it is, and has folds */
    fy_dims shape; /* of that job */
    int count;
    /* If it folds, values of one a row that it should store too, as others want them. Otherwise
     * those to be evaluated before the walk is made again. */
    fyi_node *nodes[FYI_MAX_OPERANDS];
} fyi_fold_plan;

/* For a walk whose roots have one shape. */
void fyi_plan_folds(const fy_device *device, const fyi_node_walk *walk, int root_count,
                    fyi_node *const *roots, fyi_purpose purpose, fyi_fold_plan *plan);

#endif
