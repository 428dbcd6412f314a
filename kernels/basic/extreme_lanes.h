/* Vectors for finding the greatest element, as a template over T. Compilers do not vectorise these
 * searches reliably, so they are written with GNU vectors; without those, a vector has one lane. */
#undef BITS_OF
#undef VALUES_OF
#define VALUES FY_NAME(extreme_values)
#define BITS FY_NAME(extreme_bits)

/* A driver that does not compile for the processor itself may lack vectors of 32 lanes. */
#if (defined(__GNUC__) || defined(__clang__)) && FY_VECTOR_BYTES >= 16 && \
    (defined(FY_HOST) || defined(__x86_64__) || defined(__aarch64__))
#define VECTOR_BYTES FY_MIN(FY_VECTOR_BYTES, EXTREME_VECTOR_BYTES)
typedef T VALUES __attribute__((vector_size(VECTOR_BYTES)));
typedef U BITS __attribute__((vector_size(VECTOR_BYTES)));
#define LANES (VECTOR_BYTES / (int)sizeof(T))
#define MASK(comparison) ((BITS)(comparison))
#define BITS_OF(values) ((BITS)(values))
#define VALUES_OF(bits) ((VALUES)(bits))

FY_FUNCTION VALUES FY_NAME(load_lanes)(const FY_GLOBAL T *x) {
    typedef T unaligned __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
    return *(const FY_GLOBAL unaligned *)x;
}

/* Rotates or exchanges lanes so that each meets one that was `bytes` away. */
FY_FUNCTION BITS FY_NAME(partners)(BITS bits, int bytes) {
    typedef uint32_t words __attribute__((vector_size(VECTOR_BYTES)));
    const words w = (words)bits;
    const int step = bytes / 4;
    if (step == 0)
        return (BITS)(w >> 8 * bytes | w << (32 - 8 * bytes));
#if VECTOR_BYTES == 32
    const words moved = {w[step],     w[1 ^ step], w[2 ^ step], w[3 ^ step],
                         w[4 ^ step], w[5 ^ step], w[6 ^ step], w[7 ^ step]};
#else
    const words moved = {w[step], w[1 ^ step], w[2 ^ step], w[3 ^ step]};
#endif
    return (BITS)moved;
}

/* OpenCL C would not fill in the rest of {0}. */
FY_FUNCTION BITS FY_NAME(zero_lanes)(void) {
    typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
#if VECTOR_BYTES == 32
    const words zeros = {0, 0, 0, 0};
#else
    const words zeros = {0, 0};
#endif
    return (BITS)zeros;
}

#define LANE_OF(vector, lane) (vector)[lane]
#else
typedef T VALUES;
typedef U BITS;
#define VECTOR_BYTES ((int)sizeof(T))
#define LANES 1
#define MASK(comparison) ((U)(0 - (U)(comparison)))
#if FY_IS_REAL
#define BITS_OF(values) FY_NAME(fy_bits_of)(values)
#define VALUES_OF(bits) FY_NAME_OF_BITS(bits)
#else
#define BITS_OF(values) ((U)(values))
#define VALUES_OF(bits) ((T)(bits))
#endif

FY_FUNCTION VALUES FY_NAME(load_lanes)(const FY_GLOBAL T *x) {
    return *x;
}

FY_FUNCTION BITS FY_NAME(partners)(BITS bits, int bytes) {
    (void)bytes;
    return bits;
}

FY_FUNCTION BITS FY_NAME(zero_lanes)(void) {
    return 0;
}

#define LANE_OF(vector, lane) (vector)
#endif

FY_FUNCTION BITS FY_NAME(nan_lanes)(VALUES values) {
#if FY_IS_REAL
    return MASK(values != values);
#else
    return BITS_OF(values) & 0;
#endif
}

/* Gives `best` where either is a NaN. Clang finds the instruction for this, and GCC does not. */
FY_FUNCTION VALUES FY_NAME(greater_lanes)(VALUES best, VALUES values) {
#if defined(FY_HOST) && defined(__GNUC__) && defined(__AVX2__) && FY_VECTOR_BYTES >= 32 && \
    FY_CODE != FY_CODE_i64
#define MAXIMUM_i8(a, b) _mm256_max_epi8((__m256i)(a), (__m256i)(b))
#define MAXIMUM_i16(a, b) _mm256_max_epi16((__m256i)(a), (__m256i)(b))
#define MAXIMUM_i32(a, b) _mm256_max_epi32((__m256i)(a), (__m256i)(b))
#define MAXIMUM_f32 _mm256_max_ps
#define MAXIMUM_f64 _mm256_max_pd
    return (VALUES)FY_NAME(MAXIMUM)(values, best);
#else
    const BITS greater = MASK(values > best);
    return VALUES_OF((BITS_OF(values) & greater) | (BITS_OF(best) & ~greater));
#endif
}

/* Puts the greatest in every lane, or a NaN if there is one and they are looked for. */
FY_FUNCTION VALUES FY_NAME(fold_lanes)(VALUES best, int with_nans) {
    FY_UNROLL for (int level = 4; level >= 0; level--) {
        if (1 << level >= VECTOR_BYTES || 1 << level < (int)sizeof(T))
            continue;
        const VALUES others = VALUES_OF(FY_NAME(partners)(BITS_OF(best), 1 << level));
        best = FY_NAME(greater_lanes)(best, others);
        if (with_nans)
            best = VALUES_OF(BITS_OF(best) | FY_NAME(nan_lanes)(others));
    }
    return best;
}
