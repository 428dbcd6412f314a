/* The arguments of the kernels that search, count into bins, and find non-zero elements. */
#ifndef FY_SEARCH_ARGUMENTS_H
#define FY_SEARCH_ARGUMENTS_H

#include "sort/arguments.h"

#define SEARCH_LEFT 0
#define SEARCH_RIGHT 1
#define SEARCH_EXACT 2 /* the first equal element, or -1 */

/* The lists in which a place is guessed first. A float counts the elements of the longest. */
#define SEARCH_SHORTEST_GUESSED 8
#define SEARCH_LONGEST_GUESSED (1 << 24)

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

#endif
