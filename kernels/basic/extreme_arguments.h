/* The arguments of the kernel that finds extreme elements. */
#ifndef FY_EXTREME_ARGUMENTS_H
#define FY_EXTREME_ARGUMENTS_H

#define EXTREME_COLUMNS 512
#define EXTREME_VECTOR_BYTES 32 /* a row that is shorter must be turned */

/* A task is one piece of a row of `length` by `inner` elements: some of its columns, or if it has
 * only one or is folded, a part of its length. */
typedef struct {
    uint64_t flip;
    int64_t length;
    int64_t inner;
    int64_t fold; /* above 1, so many steps of the length are taken at once, as more columns */
    int64_t piece;
    int64_t pieces; /* of a row */
    int64_t tasks;
    int64_t each;    /* tasks for a group */
    int32_t turned;  /* there is one row, and each of its columns is contiguous */
    int32_t merging; /* a task is then a row, whose parts have been searched */
} extreme_arguments;

#endif
