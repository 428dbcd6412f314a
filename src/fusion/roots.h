/* Choosing the nodes that one job computes, and making that job. Nothing here runs anything. */
#ifndef FYI_ROOTS_H
#define FYI_ROOTS_H

#include "fusion/folds.h"
#include "fusion/walk.h"

#define FYI_MAX_SHARED 8

typedef struct fyi_roots {
    fyi_node_walk walk;
    int count;
    fyi_node *nodes[FYI_MAX_OPERANDS];
    fyi_fold_plan plan; /* its nodes are further outputs */
} fyi_roots;

/* Takes the first node, which is not stored, and those of the rest that fit beside it. */
void fyi_roots_fill(fy_device *device, size_t count, fyi_node *const *nodes, fyi_roots *roots);

bool fyi_roots_have(const fyi_roots *roots, const fyi_node *node);

/* Finds up to FYI_MAX_SHARED outermost costly values that have been, or will be, wanted twice
 * besides. The roots are among the candidates only if the job will not store them. */
int fyi_roots_find_shared(const fyi_roots *roots, bool roots_are_stored, fyi_node **shared);

/* All but the outputs. `into` is optional, and is the view that the first root goes to. The values
 * that the plan adds join the roots. */
void fyi_roots_to_job(fyi_roots *roots, const fyi_layout *into, fyi_job *job, fyi_claims *claims);

/* Simplifies a job that does not reduce, once it has its outputs. */
void fyi_job_finish_map(fyi_job *job);

/* Whether the nodes are one fold that is better run as the passes of a reduction. */
bool fyi_is_lone_fold(size_t count, fyi_node *const *nodes);

#endif
