/* The loops over whole lines of a linear filter on a CPU, as a template over the sums' type. */
#include "compiler.h"
#include "image/linear_pixel.h"
#include "image/packing.h"
#include "matmul/registers.h"

#ifndef FY_IMAGE_LINEAR_LINES_H
#define FY_IMAGE_LINEAR_LINES_H

/* Enough sums to hide the latency of two multiply-adds a cycle. */
#define LINEAR_VECTORS 8

/* A line that is a weighted sum of places in the scratch memory. */
typedef struct {
    int64_t to;
    int64_t first; /* among the taps */
    int64_t end;
    int64_t extra; /* its elements beyond those of the strip */
    int64_t wrap;  /* an offset that is shifted this far begins again at 0 */
    int64_t is_last;
} linear_sum;

FY_FUNCTION int64_t linear_size_of(int64_t type) {
    return type == IMAGE_U8 ? 1 : type == IMAGE_F32 ? 4 : type == IMAGE_F64 ? 8 : 2;
}

/* No hardware prefetcher follows a strip from row to row. */
FY_FUNCTION void linear_ask_for(const FY_GLOBAL void *pixels, int64_t size, int64_t at,
                                int64_t count) {
    for (int64_t byte = 0; byte < count * size; byte += 64)
        fy_prefetch(pixels, at * size + byte);
}

#define LINEAR_WIDEN(Pixel, convert)    \
    for (int64_t i = 0; i < count; i++) \
    to[i] = convert(((const FY_GLOBAL Pixel *)from)[at + i])
#define LINEAR_NARROW(Pixel, convert)   \
    for (int64_t i = 0; i < count; i++) \
    ((FY_GLOBAL Pixel *)to)[at + i] = convert(from[i])

#endif

/* A group's scratch memory, and the images. */
typedef struct {
    FY_GLOBAL T *lines;
    FY_GLOBAL T *weights;
    FY_GLOBAL int64_t *offsets;
    int64_t taps;
    const FY_GLOBAL void *x;
    int64_t source_size;
    FY_GLOBAL void *out;
    int64_t type;
    int64_t result_size;
    int64_t row;   /* its elements */
    int64_t ahead; /* from a row of the result to the next that the ring will load */
} FY_NAME(linear_room);

/* Stores a sum's vectors as pixels, if there is a short way to. */
FY_FUNCTION int FY_NAME(store_pixels)(FY_GLOBAL void *out, int64_t type, int64_t at,
                                      const VECTOR *sums) {
    if (type == (FY_BITS == 32 ? IMAGE_F32 : IMAGE_F64)) {
        FY_UNROLL for (int64_t i = 0; i < LINEAR_VECTORS; i++) {
            FY_NAME(store_vector)((FY_GLOBAL T *)out + at + i * LANES, sums[i]);
        }
        return 1;
    }
#if defined(__AVX2__) && FY_BITS == 32 && LANES == 8
    typedef short halves __attribute__((vector_size(32)));
    if (type >= LINEAR_F16)
        return 0;
    if (type == IMAGE_U8) {
        FY_UNROLL for (int i = 0; i < LINEAR_VECTORS; i += 4) {
            pack_bytes((FY_GLOBAL uint8_t *)out + at + i * LANES, (const packing_floats *)sums + i);
        }
        return 1;
    }
    const packing_words order = {0, 1, 4, 5, 2, 3, 6, 7};
    FY_UNROLL for (int i = 0; i < LINEAR_VECTORS; i += 2) {
        const packing_words low = whole_lanes((packing_floats)sums[i]);
        const packing_words high = whole_lanes((packing_floats)sums[i + 1]);
        halves both =
            type == IMAGE_U16
                ? __builtin_ia32_packusdw256(low, high)
                : __builtin_ia32_packssdw256(low & (packing_words)(sums[i] == sums[i]),
                                             high & (packing_words)(sums[i + 1] == sums[i + 1]));
        ((FY_GLOBAL packing_words *)((FY_GLOBAL uint16_t *)out + at))[i / 2] =
            __builtin_ia32_permvarsi256((packing_words)both, order);
    }
    return 1;
#else
    return 0;
#endif
}

/* Each element takes its taps in order, so it does not depend on how the image was cut. Where the
 * sum is a row of the result, some go straight there: it returns how many. */
FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION int64_t FY_NAME(sum_line)(const FY_NAME(linear_room) * room,
                                                                  const linear_sum *sum,
                                                                  int64_t shift, int64_t count,
                                                                  int64_t row_at) {
#ifdef FY_OPENCL
#pragma OPENCL FP_CONTRACT ON
#elif defined(__clang__)
#pragma STDC FP_CONTRACT ON
#endif
    const FY_NAME(linear_room) r = *room;
    const linear_sum s = *sum;
    const int64_t chunk = (int64_t)LINEAR_VECTORS * LANES;
    int64_t stored = 0;
    for (int64_t at = 0; at < count + s.extra; at += chunk) {
        /* A few lines at a time, so that memory works beside the arithmetic. */
        if (s.is_last) {
            linear_ask_for(r.x, r.source_size, row_at + at + r.ahead, chunk);
            linear_ask_for(r.out, r.result_size, row_at + at + r.row, chunk);
        }
        VECTOR sums[LINEAR_VECTORS];
        FY_UNROLL for (int i = 0; i < LINEAR_VECTORS; i++) sums[i] = ZERO_VECTOR;
        for (int64_t tap = s.first; tap < s.end; tap++) {
            int64_t offset = r.offsets[tap] + shift;
            const FY_GLOBAL T *from = r.lines + at + (offset < s.wrap ? offset : offset - s.wrap);
            FY_UNROLL for (int64_t i = 0; i < LINEAR_VECTORS; i++) {
                sums[i] += r.weights[tap] * FY_NAME(load_vector)(from + i * LANES);
            }
        }
        if (s.is_last && at + chunk <= count &&
            FY_NAME(store_pixels)(r.out, r.type, row_at + at, sums)) {
            stored += chunk;
            continue;
        }
        FY_UNROLL for (int64_t i = 0; i < LINEAR_VECTORS; i++) {
            FY_NAME(store_vector)(r.lines + s.to + at + i * LANES, sums[i]);
        }
    }
    return stored;
}

/* sums = row * share + earlier, where `sums` may be either. */
FY_FUNCTION VECTOR FY_NAME(add_row)(FY_GLOBAL T *sums, const FY_GLOBAL T *row, T share,
                                    const FY_GLOBAL T *earlier) {
    VECTOR sum = FY_NAME(load_vector)(row) * share + FY_NAME(load_vector)(earlier);
    FY_NAME(store_vector)(sums, sum);
    return sum;
}

FY_SLOW_FUNCTION void FY_NAME(fill_line)(FY_GLOBAL T *to, T value, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        to[i] = value;
}

FY_SLOW_FUNCTION void FY_NAME(widen_line)(FY_GLOBAL T *FY_RESTRICT to,
                                          const FY_GLOBAL void *FY_RESTRICT from, int64_t type,
                                          int64_t at, int64_t count) {
#if defined(FY_HOST) && defined(__AVX2__) && FY_BITS == 32
    /* GCC would widen in two steps. */
    for (; type == IMAGE_U8 && count >= 32; count -= 32, at += 32, to += 32) {
        FY_UNROLL for (int64_t i = 0; i < 32; i += 8) {
            __m128i bytes = _mm_loadl_epi64((const __m128i *)((const uint8_t *)from + at + i));
            _mm256_storeu_ps(to + i, _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(bytes)));
        }
    }
#endif
    if (type == IMAGE_U8)
        LINEAR_WIDEN(uint8_t, (T));
    else if (type == IMAGE_U16)
        LINEAR_WIDEN(uint16_t, (T));
    else if (type == IMAGE_I16)
        LINEAR_WIDEN(int16_t, (T));
#if FY_BITS == 64
    else if (type == IMAGE_F32)
        LINEAR_WIDEN(float, (T));
#else
    else if (type == LINEAR_F16)
        LINEAR_WIDEN(uint16_t, fy_widen_f16);
    else if (type == LINEAR_BF16)
        LINEAR_WIDEN(uint16_t, fy_widen_bf16);
#endif
    else
        LINEAR_WIDEN(T, (T));
}

FY_SLOW_FUNCTION void FY_NAME(narrow_line)(FY_GLOBAL void *FY_RESTRICT to, int64_t type, int64_t at,
                                           const FY_GLOBAL T *FY_RESTRICT from, int64_t count) {
    if (type == IMAGE_U8)
        LINEAR_NARROW(uint8_t, FY_NAME(fy_round_u8));
    else if (type == IMAGE_U16)
        LINEAR_NARROW(uint16_t, FY_NAME(fy_round_u16));
    else if (type == IMAGE_I16)
        LINEAR_NARROW(int16_t, FY_NAME(fy_round_i16));
#if FY_BITS == 64
    else if (type == IMAGE_F32)
        LINEAR_NARROW(float, (float));
#else
    else if (type == LINEAR_F16)
        LINEAR_NARROW(uint16_t, fy_narrow_f16);
    else if (type == LINEAR_BF16)
        LINEAR_NARROW(uint16_t, fy_narrow_bf16);
#endif
    else
        LINEAR_NARROW(T, (T));
}
