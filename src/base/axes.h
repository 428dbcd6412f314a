/* Bringing the axes that several operands share to their fewest, and into the order of memory. */
#ifndef FYI_AXES_H
#define FYI_AXES_H

#include <stdint.h>

/* It points into the caller's own lists, which the functions change in place. No length is 0. */
typedef struct fyi_axes {
    int rank;
    int64_t *lengths;
    int operand_count;
    int64_t *const *strides; /* a list for each operand */
} fyi_axes;

/* Among the axes from `first` up to `end`, drops those of length 1 and joins the neighbours that
 * every operand steps through as one. Later axes move down. Each operand's elements stay the same,
 * in the same row-major order. Returns how many of those axes are left. */
int fyi_axes_merge(fyi_axes *axes, int first, int end);

/* Sorts the axes before `end` by the falling size of one operand's strides. Equals keep their
 * order. */
void fyi_axes_sort(const fyi_axes *axes, int end, int leader);

void fyi_axes_swap(const fyi_axes *axes, int a, int b);

#endif
