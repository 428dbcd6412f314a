/* Selection runs on the rows of a row-major matrix, whose elements it sees as a sort does. */
#ifndef FY_SELECT_ARGUMENTS_H
#define FY_SELECT_ARGUMENTS_H

#include "sort/arguments.h"

/* The tables of counts that a GPU's group has, and so the most ranks that it seeks at once. */
#define SELECT_TABLES 8

typedef struct {
    sort_order order;
    int64_t rows;
    int64_t length;
    int64_t ranks;       /* that are sought in each row */
    int64_t rank_stride; /* from one row's ranks to the next's; 0 if all share them */
    int64_t each;        /* for a group: rows on a CPU, and elements of a row on a GPU */
    int64_t chunks;      /* GPU shape: groups along a row */
    int32_t shift;       /* GPU shape: of the digit that a pass finds */
    int32_t with_positions;
} select_arguments;

#endif
