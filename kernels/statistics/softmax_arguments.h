/* The arguments of statistics/softmax.cl. */
#ifndef FY_SOFTMAX_ARGUMENTS_H
#define FY_SOFTMAX_ARGUMENTS_H

/* The CPU shape takes short rows together, up to this many. */
#define SOFTMAX_HELD 16 /* elements in the registers of a GPU's work-item */
#define SOFTMAX_BLOCK_ROWS 256

typedef struct {
    int64_t rows;
    int64_t rows_per_group;
    int32_t length;
    int32_t block_rows; /* CPU shape */
    int32_t team;       /* GPU shape: the work-items that share a row, a power of two */
    int32_t logarithm;
} softmax_arguments;

#endif
