/* The arguments of the kernels of the distance transform.
 *
 * They take lines of heights, which are squared distances within the earlier axes, or infinite.
 * Element p of a line becomes the least of height[q] + (spacing (p - q))^2, and its owner is the
 * first q that gives it. */
#ifndef FY_DISTANCE_ARGUMENTS_H
#define FY_DISTANCE_ARGUMENTS_H

#define DISTANCE_COLUMNS 2048 /* the most lines that a CPU sweeps side by side */

typedef struct {
    int64_t outer;
    int64_t length;       /* of a line */
    int64_t inner;        /* the stride of its elements */
    int64_t spacing_bits; /* of a T */
    int64_t has_owners;
    int64_t share; /* a CPU's group takes so many lines */
    int64_t level; /* a GPU's launch joins spans of 2 to this power, or the whole line is one */
} distance_arguments;

#endif
