/* Vectors of T for resampling on a CPU: read from pixels, transposed, and written as pixels. */
#include "image/pixel.h"
#include "image/resample_arguments.h"

#undef LANES
#undef IS_WIDE
#undef LOW_PAIRS
#undef HIGH_PAIRS
#undef LOW_HALVES
#undef HIGH_HALVES
#define IS_WIDE (FY_VECTOR_BYTES >= 32)

/* Pairs interleave within 16 bytes, which is cheaper than across them. */
#if !defined(__clang__) && !(defined(FY_HOST) && defined(__GNUC__))
#define LANES 1
#elif IS_WIDE && FY_BITS == 32
#define LANES 8
#define LOW_PAIRS 0, 8, 1, 9, 4, 12, 5, 13
#define HIGH_PAIRS 2, 10, 3, 11, 6, 14, 7, 15
#define LOW_HALVES 0, 1, 2, 3, 8, 9, 10, 11
#define HIGH_HALVES 4, 5, 6, 7, 12, 13, 14, 15
#elif IS_WIDE
#define LANES 4
#define LOW_PAIRS 0, 4, 2, 6
#define HIGH_PAIRS 1, 5, 3, 7
#define LOW_HALVES 0, 1, 4, 5
#define HIGH_HALVES 2, 3, 6, 7
#elif FY_BITS == 32
#define LANES 4
#define LOW_PAIRS 0, 4, 1, 5
#define HIGH_PAIRS 2, 6, 3, 7
#else
#define LANES 2
#define LOW_PAIRS 0, 2
#define HIGH_PAIRS 1, 3
#endif

#ifndef VECTOR
#define VECTOR FY_NAME(pixel_vector)
#define LOOSE_VECTOR FY_NAME(loose_vector)
#define LOOSE __attribute__((aligned(1), may_alias))
#define EACH_LANE(lane) FY_UNROLL for (int lane = 0; lane < LANES; lane++)
#ifdef FY_OPENCL
#define VECTOR_OF(Lane) __attribute__((ext_vector_type(LANES)))
#define SPREAD(value) ((VECTOR)(value))
#else
#define VECTOR_OF(Lane) __attribute__((vector_size(LANES * sizeof(Lane))))
#define SPREAD(value) ((value) - (VECTOR){0}) /* which keeps the sign of a zero */
#endif
/* Sums start from -0, which changes nothing that it meets. */
#define NO_SUM (-K(0.0))
#define OWN_TYPE (FY_BITS == 32 ? IMAGE_F32 : IMAGE_F64)
#define BYTES_OF(type) (FY_BITS == 64 ? 8 : (type) <= IMAGE_U16 ? (type) + 1 : 4)
#define IS_SMALL(type, small) (FY_BITS == 32 && (type) == (small))
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (U VECTOR_OF(U)){__VA_ARGS__})
#endif
#endif

#if LANES == 1
typedef T VECTOR;
typedef T LOOSE_VECTOR;
#else
typedef T VECTOR VECTOR_OF(T);
typedef T LOOSE_VECTOR VECTOR_OF(T) LOOSE;
#endif

/* `type` must be a constant. */
FY_FUNCTION VECTOR FY_NAME(read_lanes)(const FY_GLOBAL void *x, int type, int64_t at) {
#if LANES == 1
    return FY_NAME(fy_read_pixel)(x, type, at);
#else
#if FY_BITS == 32
    typedef uint8_t bytes VECTOR_OF(uint8_t) LOOSE;
    typedef uint16_t shorts VECTOR_OF(uint16_t) LOOSE;
    typedef int32_t integers VECTOR_OF(int32_t);
    const FY_GLOBAL void *u8 = (const FY_GLOBAL uint8_t *)x + at;
    const FY_GLOBAL void *u16 = (const FY_GLOBAL uint16_t *)x + at;
    /* GCC widens a short vector a lane or a half at a time. */
#if defined(FY_HOST) && defined(__AVX2__) && LANES == 8
    if (type == IMAGE_U8)
        return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64(u8)));
    if (type == IMAGE_U16)
        return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128(u16)));
#elif defined(FY_HOST) && defined(__SSE2__) && LANES == 4
    const __m128i zero = _mm_setzero_si128();
    if (type == IMAGE_U8)
        return _mm_cvtepi32_ps(_mm_unpacklo_epi16(
            _mm_unpacklo_epi8(_mm_cvtsi32_si128((int)*(const FY_GLOBAL bytes *)u8), zero), zero));
    if (type == IMAGE_U16)
        return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_loadl_epi64(u16), zero));
#endif
    if (type == IMAGE_U8)
        return __builtin_convertvector(
            __builtin_convertvector(*(const FY_GLOBAL bytes *)u8, integers), VECTOR);
    if (type == IMAGE_U16)
        return __builtin_convertvector(
            __builtin_convertvector(*(const FY_GLOBAL shorts *)u16, integers), VECTOR);
#endif
    (void)type;
    return *(const FY_GLOBAL LOOSE_VECTOR *)((const FY_GLOBAL T *)x + at);
#endif
}

FY_FUNCTION void FY_NAME(transpose_lanes)(VECTOR *rows) {
#if LANES > 1
    FY_UNROLL for (int apart = LANES / 2; apart > 0; apart /= 2) {
        EACH_LANE(row) {
            if (row & apart)
                continue;
            const VECTOR a = rows[row];
            const VECTOR b = rows[row + apart];
            rows[row] = SHUFFLE(a, b, LOW_PAIRS);
            rows[row + apart] = SHUFFLE(a, b, HIGH_PAIRS);
#if IS_WIDE
            if (apart == LANES / 2) {
                rows[row] = SHUFFLE(a, b, LOW_HALVES);
                rows[row + apart] = SHUFFLE(a, b, HIGH_HALVES);
            }
#endif
        }
    }
#endif
}

/* A chunk of them. No compiler finds the packing instructions, which saturate on their own; NaN
 * passes the minimum and becomes the least integer. */
FY_FUNCTION void FY_NAME(write_bytes)(FY_GLOBAL uint8_t *FY_RESTRICT to,
                                      const T *FY_RESTRICT from) {
#if defined(__AVX2__) && LANES == 8
    typedef int32_t words __attribute__((vector_size(32))) LOOSE;
    const words order = {0, 4, 1, 5, 2, 6, 3, 7};
    words whole[4];
    FY_UNROLL for (int i = 0; i < 4; i++) {
        whole[i] = __builtin_ia32_cvtps2dq256(
            __builtin_ia32_minps256(SPREAD(K(255.0)), ((const LOOSE_VECTOR *)from)[i]));
    }
    *(FY_GLOBAL words *)to = __builtin_ia32_permvarsi256(
        (words)__builtin_ia32_packuswb256(__builtin_ia32_packssdw256(whole[0], whole[1]),
                                          __builtin_ia32_packssdw256(whole[2], whole[3])),
        order);
#else
    for (int i = 0; i < TAPS_CHUNK; i++)
        to[i] = FY_NAME(fy_round_u8)(from[i]);
#endif
}

/* sum + x * weight, in one instruction where there is one. */
FY_FUNCTION VECTOR FY_NAME(add_product)(VECTOR sum, VECTOR x, T weight) {
#if defined(FY_HOST) && defined(__FMA__) && LANES == 8
    return _mm256_fmadd_ps(x, _mm256_set1_ps(weight), sum);
#else
#ifdef FY_OPENCL
#pragma OPENCL FP_CONTRACT ON
#endif
    return sum + x * weight;
#endif
}

/* Whole chunks, of which the last may overlap the one before, need no loop for a remainder. */
FY_SLOW_FUNCTION void FY_NAME(write_run)(FY_GLOBAL void *FY_RESTRICT out, int64_t type, int64_t at,
                                         const T *FY_RESTRICT values, int64_t count) {
    if (count < TAPS_CHUNK) {
        for (int64_t i = 0; i < count; i++)
            FY_NAME(fy_write_pixel)(out, KERNEL_TYPE(type), at + i, values[i]);
        return;
    }
    for (int64_t next = 0; next < count; next += TAPS_CHUNK) {
        const int64_t first = FY_MIN(next, count - TAPS_CHUNK);
        const T *from = values + first;
        if (IS_SMALL(type, IMAGE_U8))
            FY_NAME(write_bytes)((FY_GLOBAL uint8_t *)out + at + first, from);
        else if (IS_SMALL(type, IMAGE_U16))
            for (int i = 0; i < TAPS_CHUNK; i++)
                ((FY_GLOBAL uint16_t *)out)[at + first + i] = FY_NAME(fy_round_u16)(from[i]);
        else
            FY_UNROLL for (int i = 0; i < TAPS_CHUNK; i += LANES) {
                *(FY_GLOBAL LOOSE_VECTOR *)((FY_GLOBAL T *)out + at + first + i) =
                    *(const LOOSE_VECTOR *)(from + i);
            }
    }
}
