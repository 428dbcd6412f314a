/* What the host knows of integers that it has not seen: the two numbers between which they lie.
 * That spares a checked index its wait, and a sort its idle passes.
 *
 * A computed node has the interval that follows from its inputs'. A buffer has that of the value
 * which filled it, until a write begins. Kernels read where such indices point without a test, so
 * whatever changes a buffer that has held a value must begin a write.
 *
 * Functions that take a node or a buffer are called with the graph's lock held. */
#ifndef FYI_INTERVAL_H
#define FYI_INTERVAL_H

#include "base/dims.h"
#include "base/dtype.h"

/* As an end, this and its negative stand for every number beyond them too. */
#define FYI_FAR (INT64_C(1) << 61)

typedef struct fyi_interval {
    int64_t lowest;
    int64_t highest;
} fyi_interval;

struct fyi_node;
struct fyi_buffer;

static inline bool fyi_is_bounded(fyi_interval a) {
    return a.lowest > -FYI_FAR && a.highest < FYI_FAR;
}

static inline bool fyi_lies_in(fyi_interval inner, fyi_interval outer) {
    return inner.lowest >= outer.lowest && inner.highest <= outer.highest;
}

static inline fyi_interval fyi_hull(fyi_interval a, fyi_interval b) {
    return (fyi_interval){fyi_min(a.lowest, b.lowest), fyi_max(a.highest, b.highest)};
}

/* All the values of a type. For floats that is everything, and no interval says more of them. */
fyi_interval fyi_interval_of_type(fy_dtype dtype);

/* From one integer or bool to another. */
fyi_interval fyi_interval_between(const fyi_number *lowest, const fyi_number *highest);

fyi_interval fyi_node_interval(const struct fyi_node *node);

/* For a node of integers that has just been given its inputs. */
void fyi_node_infer_interval(struct fyi_node *node);

/* Adds to what is known of a node that has inputs. */
void fyi_node_narrow_interval(struct fyi_node *node, fyi_interval known);

fyi_interval fyi_buffer_interval(const struct fyi_buffer *buffer, fy_dtype dtype);

/* Says this of all the elements, unless outside code has had the memory. */
void fyi_buffer_set_interval(struct fyi_buffer *buffer, fy_dtype dtype, fyi_interval known);

#endif
