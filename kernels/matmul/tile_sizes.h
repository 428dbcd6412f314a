/* The local memory of a tile on a GPU, on which its kernels and their launcher agree. */
#ifndef FY_GEMM_TILE_SIZES_H
#define FY_GEMM_TILE_SIZES_H

/* The elements of a strip. One for each bank is spare, by which its steps are staggered. */
#define GEMM_BANKS 32
#define GEMM_STRIP_ELEMENTS(lines, depth) ((lines) * (depth) + GEMM_BANKS)

/* A strip of each operand is multiplied while another is filled. */
#define GEMM_TILE_ELEMENTS(rows, columns, depth) \
    (2 * (GEMM_STRIP_ELEMENTS(rows, depth) + GEMM_STRIP_ELEMENTS(columns, depth)))

#endif
