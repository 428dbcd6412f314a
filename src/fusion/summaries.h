/* A summary is a pending value that is much smaller than what it reads, as the sums of a matrix's
 * rows are. It is evaluated rather than be the only reason to keep, or to copy, its inputs.
 *
 * Each function is called with the graph's lock held, and may drop it. */
#ifndef FYI_SUMMARIES_H
#define FYI_SUMMARIES_H

#include "fusion/graph.h"

/* Lists a node that has just been built, if it is a summary. That may evaluate an older one. */
fy_status fyi_summary_watch(fy_device *device, fyi_node *node);

/* Evaluates those that alone keep memory alive, where it can. It never fails. */
void fyi_summaries_shed(fy_device *device);

/* Evaluates those that alone read a leaf which `is_threatened` picks. */
fy_status fyi_summaries_rescue(fy_device *device,
                               bool (*is_threatened)(const fyi_node *leaf, const void *context),
                               const void *context);

#endif
