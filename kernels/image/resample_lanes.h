/* Vectors of T for resampling on a CPU: read from pixels, and written as pixels. */
#include "fft/lanes.h"
#include "image/packing.h"
#include "image/pixel.h"
#include "image/resample_arguments.h"

#ifndef VECTOR
#define VECTOR V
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
#endif

#if LANES == 1
typedef T LOOSE_VECTOR;
#else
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

/* A chunk of them. */
FY_FUNCTION void FY_NAME(write_bytes)(FY_GLOBAL uint8_t *FY_RESTRICT to,
                                      const T *FY_RESTRICT from) {
#if defined(__AVX2__) && LANES == 8
    pack_bytes(to, (const packing_floats *)from);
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
