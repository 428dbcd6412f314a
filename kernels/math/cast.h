/* fy_cast_<source>_<T> for every source type, as a template over T. */

#undef FY_FROM_INTEGER
#undef FY_FROM_F32
#undef FY_FROM_F64
#undef FY_FROM_COMPLEX
#undef FY_HIGHEST
#undef FY_LOWEST
#undef FY_TRUNCATE

#if FY_IS_BOOL
#define FY_FROM_INTEGER(a) (T)((a) != 0)
#define FY_FROM_F32(a) (T)((a) != 0)
#define FY_FROM_F64(a) (T)((a) != 0)
#define FY_FROM_COMPLEX(a, part) (T)(((a).real != 0) | ((a).imag != 0))
#elif FY_IS_COMPLEX
#define FY_FROM_INTEGER(a) FY_NAME(fy_make)((R)(a), 0)
#define FY_FROM_F32(a) FY_FROM_INTEGER(a)
#define FY_FROM_F64(a) FY_FROM_INTEGER(a)
#define FY_FROM_COMPLEX(a, part) FY_NAME(fy_make)((R)(a).real, (R)(a).imag)
#else
#define FY_FROM_COMPLEX(a, part) FY_NAME(part)((a).real)
#if FY_IS_HALF
#define FY_FROM_INTEGER(a)                                                      \
    FY_NARROW(sizeof(a) < 4            ? (float)(a)                             \
              : ((a) > 0) | ((a) == 0) ? fy_round_integer_to_odd((uint64_t)(a)) \
                                       : -fy_round_integer_to_odd(0 - (uint64_t)(a)))
#define FY_FROM_F32(a) FY_NARROW(a)
#define FY_FROM_F64(a) FY_NARROW(fy_round_to_odd(a))
#elif FY_IS_REAL
#define FY_FROM_INTEGER(a) (T)(a)
#define FY_FROM_F32(a) (T)(a)
#define FY_FROM_F64(a) (T)(a)
#else
#define FY_HIGHEST ((T)((U)-1 >> FY_IS_SIGNED))
#define FY_LOWEST ((T)~FY_HIGHEST)
/* The compiler of Intel's CPU runtime crashes on a loop that casts a float to 64 bits and back. */
#if defined(FY_INTEL_CPU) && FY_BITS == 64
#define FY_TRUNCATE(a) (FY_IS_SIGNED ? (T)convert_long(a) : (T)convert_ulong(a))
#else
#define FY_TRUNCATE(a) (T)(a)
#endif
/* The highest value plus 1 is a power of two, which every float type holds exactly. */
#define FY_SATURATE(a, Real)                                \
    ((a) >= 2 * (Real)(FY_HIGHEST / 2 + 1) ? FY_HIGHEST     \
     : (a) > (Real)FY_LOWEST               ? FY_TRUNCATE(a) \
     : (a) == (a)                          ? FY_LOWEST      \
                                           : (T)0)
#define FY_FROM_INTEGER(a) (T)(a)
#define FY_FROM_F32(a) FY_SATURATE(a, float)
#define FY_FROM_F64(a) FY_SATURATE(a, double)
#endif
#endif

#define FY_CAST(source, expression)                              \
    FY_FUNCTION T FY_NAME(fy_cast_##source)(fy_##source##_t a) { \
        return expression;                                       \
    }

FY_CAST(bool, FY_FROM_INTEGER((int32_t)(a != 0)))
FY_CAST(i8, FY_FROM_INTEGER(a))
FY_CAST(i16, FY_FROM_INTEGER(a))
FY_CAST(i32, FY_FROM_INTEGER(a))
FY_CAST(i64, FY_FROM_INTEGER(a))
FY_CAST(u8, FY_FROM_INTEGER(a))
FY_CAST(u16, FY_FROM_INTEGER(a))
FY_CAST(u32, FY_FROM_INTEGER(a))
FY_CAST(u64, FY_FROM_INTEGER(a))
FY_CAST(f32, FY_FROM_F32(a))
FY_CAST(f16, FY_NAME(fy_cast_f32)(fy_widen_f16(a)))
FY_CAST(bf16, FY_NAME(fy_cast_f32)(fy_widen_bf16(a)))
FY_CAST(c64, FY_FROM_COMPLEX(a, fy_cast_f32))
#if FY_FP64
FY_CAST(f64, FY_FROM_F64(a))
FY_CAST(c128, FY_FROM_COMPLEX(a, fy_cast_f64))
#endif
