/* What the ways of running a job that folds have in common. */
#ifndef FYI_ROWS_H
#define FYI_ROWS_H

#include "codegen/job.h"

#define FYI_MOST_SEGMENTS 16
#define FYI_LONGEST_ROW (FYI_MOST_SEGMENTS * FY_SEGMENT)
/* A CPU's block has at most one row for so many of the elements that it has room for. */
#define FYI_ROOM_PER_ROW 8

/* Whether the device has room for a job with rows of `length`. `element_bytes` is what all its
 * values take for one element of a CPU's block, and `fold_bytes` that of all its folds. */
bool fyi_rows_fit(const fy_device *device, int64_t length, size_t element_bytes, size_t fold_bytes);

/* The most elements in a CPU's block of whole rows. */
int fyi_rows_block(int64_t length);

/* A value that only one side of a per-row `where` needs is of no use to rows that all take the
 * other side. That makes a second fold, for the rare sum that overflows, cost next to nothing. */
typedef struct fyi_guard {
    int16_t mask; /* an earlier value with no guard of its own; -1 if it is always needed */
    bool side;    /* it is needed if the mask has this in some row */
} fyi_guard;

void fyi_find_guards(const fyi_job *job, fyi_guard *guards);

static inline bool fyi_guards_equal(fyi_guard a, fyi_guard b) {
    return a.mask == b.mask && a.side == b.side;
}

#endif
