/* Ferry's kernel dialect in C11. The host runs CPU-shaped kernels only: no local memory, no
 * barriers. */
#ifndef FY_DIALECT_HOST_H
#define FY_DIALECT_HOST_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#define FY_HOST 1
#define FY_FP64 1
#define FY_GPU_SHAPED 0
#ifndef FY_VECTOR_BYTES
#define FY_VECTOR_BYTES 16
#endif

#ifdef __GNUC__
#define FY_FUNCTION static inline __attribute__((always_inline, unused))
#define FY_SLOW_FUNCTION static __attribute__((noinline, unused))
#define FY_ALIGNED(bytes) __attribute__((aligned(bytes)))
#else
#define FY_FUNCTION static inline
#define FY_SLOW_FUNCTION static
#define FY_ALIGNED(bytes) __declspec(align(bytes))
#endif
#define FY_GLOBAL
#define FY_LOCAL
#define FY_RESTRICT restrict

#if defined(__clang__)
#define FY_UNROLL _Pragma("unroll")
#define FY_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define FY_UNROLL _Pragma("GCC unroll 16")
#define FY_INDEPENDENT _Pragma("GCC ivdep")
#else
#define FY_UNROLL
#define FY_INDEPENDENT
#endif

#define FY_MATH_f32(name) name##f
#define FY_MATH_f64(name) name

#define FY_REINTERPRET(name, To, From)          \
    FY_FUNCTION To name(From value) {           \
        To result;                              \
        memcpy(&result, &value, sizeof result); \
        return result;                          \
    }
FY_REINTERPRET(fy_bits_of_f32, uint32_t, float)
FY_REINTERPRET(fy_f32_of_bits, float, uint32_t)
FY_REINTERPRET(fy_bits_of_f64, uint64_t, double)
FY_REINTERPRET(fy_f64_of_bits, double, uint64_t)

FY_FUNCTION uint64_t fy_multiply_high_u64(uint64_t a, uint64_t b) {
    uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t carried = (b >> 32) * (uint32_t)a + (uint32_t)middle;
    return (a >> 32) * (b >> 32) + (middle >> 32) + (carried >> 32);
}

#if defined(__FMA__) || defined(__aarch64__)
#define fy_multiply_add_f32(a, b, c) fmaf(a, b, c)
#define fy_multiply_add_f64(a, b, c) fma(a, b, c)
#else
#define fy_multiply_add_f32(a, b, c) ((a) * (b) + (c))
#define fy_multiply_add_f64(a, b, c) ((a) * (b) + (c))
#endif

/* Copies FY_STREAM_BYTES to an aligned address, past the caches where the processor can. */
#if defined(__AVX__)
#include <immintrin.h>
#define FY_STREAM_BYTES 32
#define fy_stream_store(to, from) \
    _mm256_stream_si256((__m256i *)(to), _mm256_loadu_si256((const __m256i *)(from)))
#elif defined(__SSE2__)
#include <emmintrin.h>
#define FY_STREAM_BYTES 16
#define fy_stream_store(to, from) \
    _mm_stream_si128((__m128i *)(to), _mm_loadu_si128((const __m128i *)(from)))
#else
#define FY_STREAM_BYTES 16
#define fy_stream_store(to, from) memcpy(to, from, FY_STREAM_BYTES)
#endif

/* Asks for the cache line `bytes` beyond an address, which need not be valid. */
#ifdef __GNUC__
#define fy_prefetch(address, bytes) \
    __builtin_prefetch((const void *)((uintptr_t)(address) + (uintptr_t)(bytes)))
#else
#define fy_prefetch(address, bytes) ((void)0)
#endif

#endif
