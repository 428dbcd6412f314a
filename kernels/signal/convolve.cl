/* Direct convolution, in either shape. */
/* host types: f32 f64 i32 i64 */
/* host code: compact */
#include "signal/arguments.h"

#ifndef EACH_ROW_OF_TAPS
#define LAST (CONVOLVE_AXES - 1)

typedef struct {
    int64_t x;    /* the offsets of the first row of taps that meets the signal */
    int64_t taps; /* likewise */
    int64_t out;  /* of the piece's row */
    int64_t begin;
    int counts[LAST]; /* of the taps that meet the signal */
} convolve_piece;

/* A CPU has many outputs for each call, and one copy then serves all the types. */
#if FY_GPU_SHAPED
#define SHARED_FUNCTION FY_FUNCTION
#else
#define SHARED_FUNCTION FY_SLOW_FUNCTION
#endif

SHARED_FUNCTION convolve_piece locate_piece(const convolve_arguments *s, int64_t index) {
    int64_t row = index / s->row_pieces;
    convolve_piece piece = {s->x_offset, s->tap_offset, s->out_offset + row * s->axes[LAST].outputs,
                            (index - row * s->row_pieces) * s->span};
    FY_UNROLL for (int i = LAST - 1; i >= 0; i--) {
        const convolve_axis axis = s->axes[i];
        int64_t rest = row < axis.outputs ? 0 : row / axis.outputs;
        int64_t output = row - rest * axis.outputs;
        int64_t at = output + axis.first;
        int64_t low = -FY_MIN(at, 0);
        piece.counts[i] = (int)FY_MAX(0, FY_MIN(axis.taps, axis.length - at) - low);
        piece.x += (at + low) * axis.x_stride;
        piece.taps += low * axis.tap_stride + output * axis.own_stride;
        row = rest;
    }
    return piece;
}

#define EACH_ROW_OF_TAPS(piece)                        \
    for (int i0 = 0; i0 < (piece).counts[0]; i0++)     \
        for (int i1 = 0; i1 < (piece).counts[1]; i1++) \
            for (int i2 = 0; i2 < (piece).counts[2]; i2++)
#define ROW_OFFSET(axes, stride) \
    (i0 * (axes)[0].stride + i1 * (axes)[1].stride + i2 * (axes)[2].stride)
#endif

#if FY_GPU_SHAPED

/* A work-item's outputs lie `chunk` apart, so that neighbours read neighbouring samples. */
FY_FUNCTION void FY_NAME(sum_pieces)(fy_work work, const convolve_arguments *s,
                                     const FY_GLOBAL T *x, const FY_GLOBAL T *taps,
                                     const FY_GLOBAL uint8_t *wanted, FY_GLOBAL T *out) {
    const convolve_axis axis = s->axes[LAST];
    const int apart = (int)s->chunk;
    const int64_t index = work.group * (work.items / apart) + work.item / apart;
    if (index >= s->pieces)
        return;
    const convolve_piece piece = locate_piece(s, index);
    const int64_t begin = piece.begin + work.item % apart;
    T sums[CONVOLVE_ITEM_OUTPUTS];
    /* The taps that meet the signal are none for an output that is not wanted. */
    int lows[CONVOLVE_ITEM_OUTPUTS];
    int highs[CONVOLVE_ITEM_OUTPUTS];
    int writes = 0;
    int low = (int)axis.taps;
    int high = 0;
    FY_UNROLL for (int i = 0; i < CONVOLVE_ITEM_OUTPUTS; i++) {
        const int64_t output = begin + i * apart;
        const int64_t at = output + axis.first;
        sums[i] = 0;
        lows[i] = highs[i] = 0;
        if (output < axis.outputs && (!s->picks || wanted[piece.out + output])) {
            writes |= 1 << i;
            lows[i] = (int)FY_MIN(axis.taps, -FY_MIN(at, 0));
            highs[i] = (int)FY_MAX(0, FY_MIN(axis.taps, axis.length - at));
            low = FY_MIN(low, lows[i]);
            high = FY_MAX(high, highs[i]);
        }
    }
    if (!writes)
        return;
    EACH_ROW_OF_TAPS(piece) {
        const int64_t samples = piece.x + ROW_OFFSET(s->axes, x_stride) + begin + axis.first;
        const int64_t weights = piece.taps + ROW_OFFSET(s->axes, tap_stride);
        for (int j = low; j < high; j++) {
            const T weight = taps[weights + j * axis.tap_stride];
            FY_UNROLL for (int i = 0; i < CONVOLVE_ITEM_OUTPUTS; i++) {
                if (j < lows[i] || j >= highs[i])
                    continue;
#if FY_IS_REAL
                sums[i] = FY_NAME(fy_multiply_add)(x[samples + j + i * apart], weight, sums[i]);
#else
                sums[i] = FY_ADD(sums[i], FY_MUL(x[samples + j + i * apart], weight));
#endif
            }
        }
    }
    FY_UNROLL for (int i = 0; i < CONVOLVE_ITEM_OUTPUTS; i++) {
        const int64_t at = piece.out + begin + i * apart;
        if (writes >> i & 1)
            out[at] = s->adds ? FY_ADD(out[at], sums[i]) : sums[i];
    }
}

#else

#include "compiler.h"
#include "matmul/registers.h"

#ifndef BLOCK
#define BLOCK_VECTORS 8
#define BLOCK (BLOCK_VECTORS * LANES)
#endif

/* The taps from `low` to `high` of each row, for those of `count` outputs that they reach. */
FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION void
FY_NAME(add_edge)(const convolve_arguments *s, const convolve_piece *piece, int64_t at, int count,
                  int64_t low, int64_t high, const FY_GLOBAL LANE *x, const FY_GLOBAL LANE *taps,
                  LANE *FY_RESTRICT sums) {
    const convolve_axis axis = s->axes[LAST];
    EACH_ROW_OF_TAPS(*piece) {
        const int64_t samples = piece->x + ROW_OFFSET(s->axes, x_stride) + at;
        const int64_t weights = piece->taps + ROW_OFFSET(s->axes, tap_stride);
        for (int64_t j = low; j < high; j++) {
            const LANE weight = taps[weights + j * axis.tap_stride];
            const int64_t end = FY_MIN(count, axis.length - at - j);
            for (int64_t i = -FY_MIN(at + j, 0); i < end; i++)
                sums[i] += x[samples + j + i] * weight;
        }
    }
}

/* The sums of up to BLOCK outputs. They stay in registers for the taps that meet the signal all
 * along the block. */
FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION void
FY_NAME(sum_block)(const convolve_arguments *s, const convolve_piece *piece, int64_t begin,
                   int count, const FY_GLOBAL LANE *x, const FY_GLOBAL LANE *taps,
                   const FY_GLOBAL uint8_t *wanted, FY_GLOBAL LANE *out) {
#ifdef FY_OPENCL
#pragma OPENCL FP_CONTRACT ON
#elif defined(__clang__)
#pragma STDC FP_CONTRACT ON
#endif
    const convolve_axis axis = s->axes[LAST];
    const int64_t at = begin + axis.first;
    const int64_t low = FY_MAX(0, 1 - count - at);
    const int64_t high = FY_MAX(low, FY_MIN(axis.taps, axis.length - at));
    const int64_t from = FY_MIN(FY_MAX(-at, low), high);
    const int64_t to = FY_MIN(FY_MAX(axis.length - BLOCK - at + 1, from), high);
    VECTOR sums[BLOCK_VECTORS];
    FY_UNROLL for (int i = 0; i < BLOCK_VECTORS; i++) sums[i] = ZERO_VECTOR;
    EACH_ROW_OF_TAPS(*piece) {
        const int64_t samples = piece->x + ROW_OFFSET(s->axes, x_stride) + at;
        const int64_t weights = piece->taps + ROW_OFFSET(s->axes, tap_stride);
        for (int64_t j = from; j < to; j++) {
            const LANE weight = taps[weights + j * axis.tap_stride];
            FY_UNROLL for (int i = 0; i < BLOCK_VECTORS; i++) {
                sums[i] += FY_NAME(load_vector)(x + (samples + j) + i * LANES) * weight;
            }
        }
    }
    if (count == BLOCK && from == low && to == high && !s->adds) {
        FY_UNROLL for (int i = 0; i < BLOCK_VECTORS; i++) {
            FY_NAME(store_vector)(out + begin + i * LANES, sums[i]);
        }
        return;
    }
    union {
        VECTOR vectors[BLOCK_VECTORS];
        LANE lanes[BLOCK];
    } spilled;
    FY_UNROLL for (int i = 0; i < BLOCK_VECTORS; i++) spilled.vectors[i] = sums[i];
    if (low < from)
        FY_NAME(add_edge)(s, piece, at, count, low, from, x, taps, spilled.lanes);
    if (to < high)
        FY_NAME(add_edge)(s, piece, at, count, to, high, x, taps, spilled.lanes);
    if (!s->adds) {
        for (int i = 0; i < count; i++)
            out[begin + i] = spilled.lanes[i];
        return;
    }
    for (int i = 0; i < count; i++)
        if (!s->picks || wanted[piece->out + begin + i])
            out[begin + i] += spilled.lanes[i];
}

FY_FUNCTION void FY_NAME(sum_pieces)(fy_work work, const convolve_arguments *s,
                                     const FY_GLOBAL T *x, const FY_GLOBAL T *taps,
                                     const FY_GLOBAL uint8_t *wanted, FY_GLOBAL T *out) {
    const int64_t last = FY_MIN(s->pieces, (work.group + 1) * s->chunk);
    for (int64_t index = work.group * s->chunk; index < last; index++) {
        const convolve_piece piece = locate_piece(s, index);
        const int64_t end = FY_MIN(s->axes[LAST].outputs, piece.begin + s->span);
        for (int64_t begin = piece.begin; begin < end; begin += BLOCK) {
            const int count = (int)FY_MIN(BLOCK, end - begin);
            int is_wanted = !s->picks;
            for (int i = 0; i < count && !is_wanted; i++)
                is_wanted = wanted[piece.out + begin + i];
            if (is_wanted)
                FY_NAME(sum_block)
            (s, &piece, begin, count, (const FY_GLOBAL LANE *)x, (const FY_GLOBAL LANE *)taps,
             wanted, (FY_GLOBAL LANE *)out + piece.out);
        }
    }
}

#endif

FY_ENTRY(convolve)
(fy_work work, convolve_arguments s, const FY_GLOBAL T *x, const FY_GLOBAL T *taps,
 const FY_GLOBAL uint8_t *wanted, FY_GLOBAL T *out) {
    FY_NAME(sum_pieces)(work, &s, x, taps, wanted, out);
}
