/* What the matrix product kernels take, and the sizes that they and their launcher agree on. */
#ifndef FY_GEMM_ARGUMENTS_H
#define FY_GEMM_ARGUMENTS_H

#include "matmul/blocks.h"

/* The packed kernel's register tile divides these on every processor. */
#define GEMM_ROW_MULTIPLE 6
#define GEMM_COLUMN_MULTIPLE 64
/* It packs this much of the inner axis at a time. Sums round there, so no cache may change it. */
#define GEMM_PACK_DEPTH(element_bytes) ((element_bytes) <= 4 ? 512 : 256)
/* Room for one register tile of any type. */
#define GEMM_SPILL_BYTES 2048

/* The sums that the direct CPU kernel keeps for one row of a tile. */
#define GEMM_DIRECT_BYTES 16384
/* With so many, it sums the rows of b if their elements are neighbours. No cut of the columns then
 * changes a result. */
#define GEMM_FEWEST_SUMMED_COLUMNS 8
/* The columns of its tile, if they are not neighbours in b. */
#define GEMM_DIRECT_COLUMNS 80

/* How an operand's elements lie in memory. Any but a plain one is widened as it is read, to the
 * float or the 32-bit integer of the sums. Strides count elements in blocks too, where a line
 * begins a block and runs along the inner axis. */
#define GEMM_PLAIN 0
#define GEMM_F16 1
#define GEMM_BF16 2
#define GEMM_I8 3
#define GEMM_U8 4
#define GEMM_Q8 5
#define GEMM_Q4 6
#define GEMM_IN_BLOCKS(form) ((form) >= GEMM_Q8)
#define FORM_BITS(form) \
    ((form) == GEMM_PLAIN ? 32 : (form) <= GEMM_BF16 ? 16 : (form) == GEMM_Q4 ? 4 : 8)

/* From element 0 to another, or to its block. */
#define FORM_OFFSET(form, index)                                          \
    (GEMM_IN_BLOCKS(form) ? ((index) >> 5) * BLOCK_BYTES(FORM_BITS(form)) \
                          : (index) * (FORM_BITS(form) / 8))

/* The words that the kernel for few rows keeps for a row, or for its sums. An odd multiple of 32
 * spreads the rows over the sets of a cache. */
#define GEMM_RUN_WORDS(count) (((count) + 31) / 32 * 32 | 32)
/* It gathers so many vectors at a time from an edge of the matrix, in room for the widest. */
#define GEMM_GATHERED_STEPS 32
#define GEMM_GATHERED_WORDS 256

/* In elements. */
typedef struct {
    int64_t batch;
    int64_t row;
    int64_t column;
} gemm_strides;

/* c = alpha * a @ b + beta * c. The inner axis is cut into `parts` of length `span`, whose results
 * lie `part_stride` apart; a task is one tile of one part of one matrix. */
typedef struct {
    int64_t batch;
    int64_t m;
    int64_t n;
    int64_t k;
    gemm_strides a;
    gemm_strides b;
    gemm_strides c;
    int64_t parts;
    int64_t span;
    int64_t part_stride;
    int64_t tile_rows;
    int64_t tile_columns;
    int64_t tasks;
    int64_t block_columns; /* of b, that the packed kernel takes at a time */
    int64_t slab_depth;    /* of the inner axis, likewise */
    int64_t b_ahead;       /* the columns by which it asks for b ahead of time; or 0 */
    int64_t scratch_bytes; /* for each of its groups */
    int64_t b_panels;      /* the byte of those where the block of b begins */
    uint64_t alpha;        /* the bits of a double for f64 and c128, else of a float */
    uint64_t beta;
    int32_t a_in_place; /* the packed kernel reads it where it lies */
    int32_t b_in_place;
    int32_t a_along_steps; /* the tiled GPU kernel reads it along the inner axis */
    int32_t b_along_steps;
    int32_t a_form; /* a driver's kernel has these as GEMM_A_FORM and GEMM_B_FORM */
    int32_t b_form;
    int32_t staged; /* c holds partial sums in the type of the arithmetic */
    int32_t team;   /* work-items that share a task in the other GPU kernels; a power of two */
} gemm_arguments;

#endif
