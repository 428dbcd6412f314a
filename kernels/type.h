/* Selects the type that a template is written over. Define FY_TYPE as a suffix such as _f32, then
 * include this file; it may be included again for another type.
 *
 *   T             the stored type
 *   A             the type of its arithmetic: float for f16 and bf16, else T
 *   U             the unsigned integer as wide as T, for all but c128
 *   W             for integers, an unsigned type of at least 32 bits, in which arithmetic wraps
 *   R             for floats and complex numbers, the real type of A
 *   M(name)       the math function for R: M(sqrt)(x)
 *   K(literal)    a constant of type R, which is no double unless R is
 *   FY_NAME(name) the name with the type's suffix
 *   FY_REAL(name) the name with the suffix of R
 *   FY_BITS, FY_IS_BOOL, FY_IS_INTEGER, FY_IS_SIGNED, FY_IS_REAL, FY_IS_HALF, FY_IS_COMPLEX
 *   FY_WIDEN(t), FY_NARROW(a)       from T to A, and back
 *   FY_ZERO, FY_ADD(a, b), FY_MUL(a, b)   arithmetic on A, for every type */
#ifndef FY_TYPE_H
#define FY_TYPE_H

/* The width in bits, plus 256 times the kind. */
#define FY_CODE_bool (8 + 256 * 0)
#define FY_CODE_i8 (8 + 256 * 1)
#define FY_CODE_i16 (16 + 256 * 1)
#define FY_CODE_i32 (32 + 256 * 1)
#define FY_CODE_i64 (64 + 256 * 1)
#define FY_CODE_u8 (8 + 256 * 2)
#define FY_CODE_u16 (16 + 256 * 2)
#define FY_CODE_u32 (32 + 256 * 2)
#define FY_CODE_u64 (64 + 256 * 2)
#define FY_CODE_f16 (16 + 256 * 3)
#define FY_CODE_bf16 (16 + 256 * 3)
#define FY_CODE_f32 (32 + 256 * 3)
#define FY_CODE_f64 (64 + 256 * 3)
#define FY_CODE_c64 (64 + 256 * 4)
#define FY_CODE_c128 (128 + 256 * 4)

#define FY_CODE FY_JOIN(FY_CODE, FY_TYPE)
#define FY_BITS (FY_CODE % 256)
#define FY_IS_BOOL (FY_CODE / 256 == 0)
#define FY_IS_SIGNED (FY_CODE / 256 == 1)
#define FY_IS_INTEGER (FY_IS_SIGNED || FY_CODE / 256 == 2)
#define FY_IS_REAL (FY_CODE / 256 == 3)
#define FY_IS_HALF (FY_IS_REAL && FY_BITS == 16)
#define FY_IS_COMPLEX (FY_CODE / 256 == 4)

#define FY_NAME(name) FY_JOIN(name, FY_TYPE)
#define FY_REAL(name) FY_JOIN(name, FY_REAL_TYPE)
#define T FY_JOIN(FY_NAME(fy), _t)
#define R FY_JOIN(FY_REAL(fy), _t)
#define M(name) FY_REAL(FY_MATH)(name)
#endif

#undef U
#undef W
#if FY_BITS == 8
#define U uint8_t
#elif FY_BITS == 16
#define U uint16_t
#elif FY_BITS == 32
#define U uint32_t
#else
#define U uint64_t
#endif
#if FY_BITS <= 32
#define W uint32_t
#else
#define W uint64_t
#endif

#undef FY_REAL_TYPE
#undef K
#if FY_CODE == FY_CODE_f64 || FY_CODE == FY_CODE_c128
#define FY_REAL_TYPE _f64
#define K(literal) literal
#else
#define FY_REAL_TYPE _f32
#define K(literal) literal##f
#endif

#undef A
#undef FY_WIDEN
#undef FY_NARROW
#if FY_IS_HALF
#define A float
#define FY_WIDEN(t) FY_NAME(fy_widen)(t)
#define FY_NARROW(a) FY_NAME(fy_narrow)(a)
#else
#define A T
#define FY_WIDEN(t) (t)
#define FY_NARROW(a) (a)
#endif

#undef FY_ZERO
#undef FY_ADD
#undef FY_MUL
#if FY_IS_COMPLEX
#define FY_ZERO FY_NAME(fy_make)(0, 0)
#define FY_ADD(a, b) FY_NAME(fy_sum)(a, b)
#define FY_MUL(a, b) FY_NAME(fy_product)(a, b)
#elif FY_IS_REAL
#define FY_ZERO ((A)0)
#define FY_ADD(a, b) ((a) + (b))
#define FY_MUL(a, b) ((a) * (b))
#elif FY_IS_INTEGER
#define FY_ZERO ((A)0)
#define FY_ADD(a, b) ((T)((W)(a) + (W)(b)))
#define FY_MUL(a, b) ((T)((W)(a) * (W)(b)))
#else
#define FY_ZERO ((A)0)
#define FY_ADD(a, b) ((T)((a) | (b)))
#define FY_MUL(a, b) ((T)((a) & (b)))
#endif
