/* Which pairs of neighbours must be joined, for a row of pixels or for one. */
#ifndef FY_LABEL_LINKS_H
#define FY_LABEL_LINKS_H

#include "image/count_bits.h"
#include "image/label_arguments.h"

/* A bit for each pixel: whether the one to its left is set, it is, and the one to its right is. */
typedef struct {
    uint64_t left;
    uint64_t middle;
    uint64_t right;
} label_pixels;

/* The pixels of `own` to join to the one `step` to their right in `other`, which is that earlier
 * row. A link is left out if one nearby and the links along the two rows imply it. */
FY_FUNCTION uint64_t label_links(int structure, int row, int step, label_pixels own,
                                 label_pixels other) {
    const int in_row = structure >> 3 * row;
    if (!(in_row >> (step + 1) & 1))
        return 0;
    const uint64_t along = 0 - (uint64_t)(structure >> LABEL_LEFT & 1);
    if (step == 0)
        return own.middle & other.middle & ~(own.left & other.left & along);
    const uint64_t straight = along & (0 - (uint64_t)(in_row >> 1 & 1));
    const uint64_t beside = step < 0 ? own.left : own.right;
    return own.middle & (step < 0 ? other.left : other.right) &
           ~((other.middle | beside) & straight);
}

#endif
