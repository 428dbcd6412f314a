/* The arguments of the sparse kernels, and the sizes that their launchers must know. */
#ifndef FY_SPARSE_ARGUMENTS_H
#define FY_SPARSE_ARGUMENTS_H

#include "conv/geometry.h"

/* A work-item of a convolution sums a strip of one output row, for a block of channels. */
#define SPARSE_CPU_STRIP 64
#define SPARSE_CPU_BLOCK_BYTES 256
#define SPARSE_GPU_STRIP 1
#define SPARSE_GPU_BLOCK_BYTES 64

typedef struct {
    conv_geometry geometry;
    int64_t strips; /* in an output row */
    int64_t blocks; /* in a group of channels */
    int64_t tiles;  /* pairs of a strip and a block, in all */
    int64_t turns;  /* tiles for a work-item */
    int64_t sites;  /* the length of their list, or 0 for the whole result */
    int32_t wide;   /* the keys are i64, not i32 */
    int32_t has_bias;
    /* A large window takes several launches, between which the sums wait in the result. */
    conv_window_part taps; /* rows and columns */
    int64_t resumes;
} sparse_conv_arguments;

/* A unit is what one sum is made for: a row, or in the first pass a block of entries. */
typedef struct {
    int64_t rows;
    int64_t width;      /* of the dense matrix and of the result */
    int64_t row_length; /* an index less its row times this is a row of the dense matrix */
    int64_t units;
    int64_t share;  /* CPU shape: the entries plus the rows that a group takes */
    int32_t shift;  /* a block has 2^shift entries */
    int32_t blocks; /* whether this is the first pass */
    int32_t wide;   /* the indices are i64, not i32 */
    int32_t has_values;
    int32_t lanes; /* GPU shape: work-items side by side along the width */
    /* Work-items that share the entries of a unit. It is 1 in the CPU shape, where a constant would
     * lead GCC to gather instructions, which are slower than single loads. */
    int32_t team;
} sparse_rows_arguments;

#endif
