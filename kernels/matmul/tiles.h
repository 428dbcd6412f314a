/* The heart of the product on CPUs: tiles of sums that stay in vector registers. */
#include "compiler.h"
#include "matmul/registers.h"

#ifndef FY_GEMM_TILES_H
#define FY_GEMM_TILES_H

#define TILES_AHEAD_BYTES 2048

/* A grid of tiles, and where its operands lie: in panels, or in the matrices. All in lanes. */
typedef struct {
    int64_t rows;   /* the last row of tiles may be short */
    int64_t across; /* whole tiles */
    int64_t depth;
    int64_t a_tile; /* from a tile to the one below */
    int64_t a_row;
    int64_t a_step;
    int64_t b_tile; /* from a tile to the one on its right */
    int64_t b_step;
    int64_t out_row;
    int64_t b_ahead; /* from a tile of b to one that the last row of tiles asks for; or 0 */
} gemm_grid;

#endif

/* out = alpha * a @ b + beta * out */
FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION void
FY_NAME(multiply_tiles)(const gemm_grid *shared, FY_GLOBAL const LANE *a, FY_GLOBAL const LANE *b,
                        FY_GLOBAL LANE *out, LANE alpha, LANE beta) {
#ifdef FY_OPENCL
#pragma OPENCL FP_CONTRACT ON
#elif defined(__clang__)
#pragma STDC FP_CONTRACT ON
#endif
    const gemm_grid grid = *shared;
    /* Where the rows of a are one run of memory, each tile asks for its share of those to come. */
    const int64_t run = grid.a_tile == TILE_HEIGHT * grid.depth ? grid.a_tile * LANE_BYTES : 0;
    const int64_t share = grid.across > 1 ? run / grid.across : run;
    const int64_t ahead = FY_MAX(run, TILES_AHEAD_BYTES);
    for (int64_t left = grid.rows; left > 0; left -= TILE_HEIGHT) {
        /* A short tile repeats its last row, and so reads nothing beyond a. */
        FY_GLOBAL const LANE *rows[TILE_HEIGHT];
        rows[0] = a;
        FY_UNROLL for (int i = 1; i < TILE_HEIGHT; i++) {
            rows[i] = rows[i - 1] + (i < left ? grid.a_row : 0);
        }
        for (int64_t tile = 0; tile < grid.across; tile++) {
            FY_GLOBAL LANE *to = out + tile * TILE_WIDTH;
            VECTOR sums[TILE_HEIGHT][TILE_VECTORS];
            FY_UNROLL for (int i = 0; i < TILE_HEIGHT; i++) {
                fy_prefetch(to, (i * grid.out_row + TILE_WIDTH - 1) * LANE_BYTES);
                FY_UNROLL for (int j = 0; j < TILE_VECTORS; j++) sums[i][j] = ZERO_VECTOR;
            }
            for (int64_t line = 0; line < share; line += 64)
                fy_prefetch(a, ahead + tile * share + line);
            FY_GLOBAL const LANE *from = b + tile * grid.b_tile;
            for (int64_t step = 0; grid.b_ahead && left <= TILE_HEIGHT && step < grid.depth; step++)
                for (int line = 0; line < TILE_WIDTH * LANE_BYTES; line += 64)
                    fy_prefetch(from, (grid.b_ahead + step * grid.b_step) * LANE_BYTES + line);
            int64_t at = 0;
            for (int64_t step = grid.depth; step > 0; step--) {
                VECTOR line[TILE_VECTORS];
                FY_UNROLL for (int j = 0; j < TILE_VECTORS; j++) {
                    line[j] = FY_NAME(load_vector)(from + j * LANES);
                }
                FY_UNROLL for (int i = 0; i < TILE_HEIGHT; i++) {
                    FY_UNROLL for (int j = 0; j < TILE_VECTORS; j++) {
                        sums[i][j] += rows[i][at] * line[j];
                    }
                }
                at += grid.a_step;
                from += grid.b_step;
            }
            FY_UNROLL for (int i = 0; i < TILE_HEIGHT; i++) {
                FY_UNROLL for (int j = 0; j < TILE_VECTORS; j++) {
                    if (i >= left)
                        continue;
                    VECTOR value = alpha * sums[i][j];
                    if (beta != 0)
                        value += beta * FY_NAME(load_vector)(to + j * LANES);
                    FY_NAME(store_vector)(to + j * LANES, value);
                }
                to += grid.out_row;
            }
        }
        a += grid.a_tile;
        out += TILE_HEIGHT * grid.out_row;
    }
}
