/* The arithmetic on a patch, in which tap t of position p is at patch[offsets[t] + p]. Every result
 * takes its taps in order, so it does not depend on how the work was cut. */
#include "conv/box.h"
#include "conv/window.h"

#ifndef FY_CONV_TILE_H
#define FY_CONV_TILE_H

/* A filter by itself reuses no input, and needs a wider tile to keep the processor busy. */
#define CONV_LONE_VECTORS (2 * CONV_TILE_VECTORS)
#define CONV_TILE_SUMS ((int64_t)CONV_TILE_FILTERS * CONV_TILE_VECTORS)

typedef struct {
    int taps;
    int positions;
    int filters;
    int plane;
    int begins; /* there are no sums yet, so they start from the bias */
} conv_block;

#endif

/* The parts of a work-group's scratch memory. */
typedef struct {
    FY_GLOBAL int *offsets;
    FY_GLOBAL T *bias;
    FY_GLOBAL T *weights; /* CONV_PATCH_DEPTH apart */
    FY_GLOBAL T *sums;
    FY_GLOBAL T *patch;
} FY_NAME(conv_scratch);

/* Adds to a tile of sums that stays in registers. Its two sizes are constants, but Clang unrolls
 * before it inlines, so the loops have a fixed length. */
FY_FUNCTION void FY_NAME(weigh_tile)(FY_NAME(conv_scratch) s, conv_block block, int64_t filter,
                                     int64_t position, int64_t filters, int64_t vectors) {
#ifdef FY_OPENCL
#pragma OPENCL FP_CONTRACT ON
#elif defined(__clang__)
#pragma STDC FP_CONTRACT ON
#endif
    FY_GLOBAL T *out = s.sums + filter * block.plane + position;
    FY_GLOBAL const T *weights = s.weights + filter * CONV_PATCH_DEPTH;
    FY_GLOBAL const T *patch = s.patch + position;
    int64_t count = filters * vectors;
    VECTOR sums[CONV_TILE_SUMS];
    FY_UNROLL for (int64_t i = 0; i < CONV_TILE_SUMS; i++) {
        if (i >= count)
            sums[i] = ZERO_VECTOR;
        else if (block.begins)
            sums[i] = ZERO_VECTOR + s.bias[filter + i / vectors];
        else
            sums[i] = FY_NAME(load_vector)(out + i / vectors * block.plane + i % vectors * LANES);
    }
    UNROLL_BY_4 for (int64_t tap = 0; tap < block.taps; tap++) {
        FY_GLOBAL const T *inputs = patch + s.offsets[tap];
        FY_UNROLL for (int64_t i = 0; i < CONV_TILE_SUMS; i++) {
            if (i < count)
                sums[i] += weights[i / vectors * CONV_PATCH_DEPTH + tap] *
                           FY_NAME(load_vector)(inputs + i % vectors * LANES);
        }
    }
    FY_UNROLL for (int64_t i = 0; i < CONV_TILE_SUMS; i++) {
        if (i < count)
            FY_NAME(store_vector)(out + i / vectors * block.plane + i % vectors * LANES, sums[i]);
    }
}

/* A tile's inputs stay in the first-level cache while the filters stream past them. */
FY_SLOW_FUNCTION CONTRACTED void FY_NAME(weigh_patch)(const FY_NAME(conv_scratch) * scratch,
                                                      const conv_block *given) {
    FY_NAME(conv_scratch) s = *scratch;
    conv_block block = *given;
    int tiled = block.filters - block.filters % CONV_TILE_FILTERS;
    for (int at = 0; tiled > 0 && at < block.positions; at += CONV_TILE_VECTORS * LANES)
        for (int filter = 0; filter < tiled; filter += CONV_TILE_FILTERS)
            FY_NAME(weigh_tile)(s, block, filter, at, CONV_TILE_FILTERS, CONV_TILE_VECTORS);
    for (int filter = tiled; filter < block.filters; filter++)
        for (int at = 0; at < block.positions; at += CONV_LONE_VECTORS * LANES)
            FY_NAME(weigh_tile)(s, block, filter, at, 1, CONV_LONE_VECTORS);
}

FY_SLOW_FUNCTION void FY_NAME(raise_maxima)(FY_GLOBAL T *FY_RESTRICT best,
                                            FY_GLOBAL const T *FY_RESTRICT values, int count) {
    for (int i = 0; i < count; i++)
        best[i] = FY_NAME(conv_greater)(best[i], values[i]);
}

FY_FUNCTION void FY_NAME(maximize_patch)(const FY_NAME(conv_scratch) * s, const conv_block *block) {
    if (block->begins)
        FY_NAME(fill_vectors)(s->sums, block->positions, FY_NAME(conv_neutral)(CONV_MAXIMUM));
    for (int tap = 0; tap < block->taps; tap++)
        FY_NAME(raise_maxima)(s->sums, s->patch + s->offsets[tap], block->positions);
}
