/* Vectors, and the size of a tile of sums that stays in vector registers.
 *
 * They hold lanes, which are reals or wrapping integers. A complex number is two lanes: a row
 * of a gives a row of real parts and a row of imaginary ones, and b stays interleaved. */
#undef LANE
#undef LANE_BYTES
#undef LANES_EACH
#if FY_CODE == FY_CODE_f64 || FY_CODE == FY_CODE_c128
#define LANE double
#define LANE_BYTES 8
#elif FY_IS_REAL || FY_IS_COMPLEX
#define LANE float
#define LANE_BYTES 4
#elif FY_BITS == 64
#define LANE uint64_t
#define LANE_BYTES 8
#else
#define LANE uint32_t
#define LANE_BYTES 4
#endif
#define LANES_EACH (FY_IS_COMPLEX ? 2 : 1)

#undef LANES
#if defined(FY_HOST) && !defined(__GNUC__)
#define LANES 1
#elif FY_VECTOR_BYTES / LANE_BYTES >= 16
#define LANES 16
#elif FY_VECTOR_BYTES / LANE_BYTES == 8
#define LANES 8
#elif FY_VECTOR_BYTES / LANE_BYTES == 4
#define LANES 4
#else
#define LANES 2
#endif

#ifndef TILE_HEIGHT
#define TILE_HEIGHT GEMM_ROW_MULTIPLE
/* Twelve sums fit sixteen registers, and twenty-four fit thirty-two. */
#if FY_VECTOR_BYTES >= 64 || defined(__aarch64__)
#define TILE_VECTORS 4
#else
#define TILE_VECTORS 2
#endif
#define TILE_WIDTH (TILE_VECTORS * LANES)
#define VECTOR FY_NAME(gemm_vector)
#ifdef FY_OPENCL
#define ZERO_VECTOR ((VECTOR)(0))
#else
#define ZERO_VECTOR ((VECTOR){0})
#endif

/* Contraction is off everywhere else, and no dialect has a portable vector multiply-add. */
#if defined(FY_HOST) && defined(__GNUC__) && !defined(__clang__)
#define CONTRACTED __attribute__((optimize("fp-contract=fast")))
#else
#define CONTRACTED
#endif

#ifdef __clang__
#define UNROLL_BY_4 _Pragma("unroll 4")
#elif defined(FY_HOST) && defined(__GNUC__)
#define UNROLL_BY_4 _Pragma("GCC unroll 4")
#else
#define UNROLL_BY_4
#endif

#endif

#ifdef FY_OPENCL
typedef FY_JOIN(LANE, LANES) VECTOR;
#elif LANES > 1
typedef LANE VECTOR __attribute__((vector_size(LANES * LANE_BYTES)));
#else
typedef LANE VECTOR;
#endif

FY_FUNCTION VECTOR FY_NAME(load_vector)(FY_GLOBAL const LANE *from) {
#ifdef FY_OPENCL
    return FY_JOIN(vload, LANES)(0, from);
#else
    VECTOR value;
    memcpy(&value, from, sizeof value);
    return value;
#endif
}

FY_FUNCTION void FY_NAME(store_vector)(FY_GLOBAL LANE *to, VECTOR value) {
#ifdef FY_OPENCL
    FY_JOIN(vstore, LANES)(value, 0, to);
#else
    memcpy(to, &value, sizeof value);
#endif
}
