/* Keeping the kernels of a loop to a fixed set, on a device that compiles them.
 *
 * The steps that a loop has left pending are a chain. Its first chain is one job, and so is any
 * that it repeats enough. But a loop that branches, or is read now and then, seldom makes the same
 * chain twice, so any other is run a step at a time.
 *
 * A step ends at a result that outlives a scope of the caller's, or takes over from a tensor that
 * is freed, as in `x = f(x)`. That is a guess, and it only ever moves the places where values are
 * stored. Everything here is called with the graph's lock held. */
#ifndef FYI_LOOPS_H
#define FYI_LOOPS_H

#include "fusion/graph.h"

/* For a storage that a scope of the caller's has kept. */
void fyi_loops_note_kept(fy_device *device, const fyi_storage *storage);

/* For a storage that a call reads. */
static inline void fyi_loops_note_use(const fy_device *device, fyi_storage *storage) {
    if (storage->first_result == 0)
        storage->first_result = device->graph->results_made + 1;
}

/* For a storage that has been read and is about to be freed. */
void fyi_loops_note_death(fy_device *device, const fyi_storage *storage);

/* For a node that has grown too long, and in which no step has ended. */
void fyi_loops_note_long(fy_device *device, fyi_node *node);

/* The latest pending end of a step, if most of the node lies within it; else NULL. */
fyi_node *fyi_last_step(const fy_device *device, fyi_node *node);

/* Comes before the nodes are computed, and evaluates their steps if they are not to be one job. It
 * drops the lock then. */
fy_status fyi_loops_settle(fy_device *device, size_t count, fyi_node *const *nodes);

/* Makes sure that the nodes will be one job, as their kernel is being prepared. */
void fyi_loops_note_prepared(fy_device *device, size_t count, fyi_node *const *nodes);

#endif
