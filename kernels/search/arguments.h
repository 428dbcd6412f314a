/* The arguments of the kernels that search, count into bins, and find non-zero or extreme elements.
 */
#ifndef FY_SEARCH_ARGUMENTS_H
#define FY_SEARCH_ARGUMENTS_H

#include "sort/arguments.h"

#define SEARCH_LEFT 0
#define SEARCH_RIGHT 1
#define SEARCH_EXACT 2 /* the first equal element, or -1 */

#define HISTOGRAM_LOCAL_BINS 2048
#define NONZERO_GPU_EACH 16 /* elements of a work-item */

typedef struct {
    sort_order order;
    int64_t length;       /* of the sorted list, at least 1 */
    int64_t count;        /* of the values */
    int64_t chunk;        /* values for a group */
    int64_t groups_a_row; /* that add to one row of a histogram's counts */
    int32_t side;
    int32_t unused;
} search_arguments;

typedef struct {
    int64_t count;
    int64_t chunk;
    int32_t counts_only; /* write each chunk's count, not the positions */
    int32_t unused;
} nonzero_arguments;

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
