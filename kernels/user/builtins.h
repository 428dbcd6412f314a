/* What CUDA has built in, for OpenCL. It is written in CUDA's language, and is translated with the
 * user's text, which brings in only the functions that are called (src/user/to_opencl/).
 *
 * A function without a body is one of Ferry's dialect. `fy_driver_f` is OpenCL's own `f`, and
 * `fy_opaque` declares a type that only the driver's compiler knows. */
/* clang-format off */
typedef char int8_t, fy_i8_t;
typedef short int16_t, fy_i16_t;
typedef int int32_t, fy_i32_t;
typedef long int64_t, fy_i64_t, ptrdiff_t, intptr_t;
typedef unsigned char uchar, uint8_t, fy_u8_t, fy_bool_t;
typedef unsigned short ushort, uint16_t, fy_u16_t, fy_f16_t, fy_bf16_t;
typedef unsigned uint, uint32_t, fy_u32_t;
typedef unsigned long ulong, uint64_t, fy_u64_t, size_t, uintptr_t;
typedef float fy_f32_t;
typedef double fy_f64_t;
struct fy_c64_t { float real, imag; };
struct fy_c128_t { double real, imag; };
fy_opaque fy_arguments

long fy_within(long size, long index);
long fy_global_id(int axis);
long fy_global_size(int axis);
ulong fy_local_id(int axis);
ulong fy_local_size(int axis);
ulong fy_group_id(int axis);
ulong fy_group_count(int axis);

/* CUDA's vectors are structs, and one of three parts has no fourth. */
#define FY_CUDA_VECTORS(name, part, bytes)                                                   \
    struct name##1 { part x; };                                                              \
    struct __align__(2 * bytes) name##2 { part x, y; };                                      \
    struct name##3 { part x, y, z; };                                                        \
    struct __align__(bytes < 4 ? 4 * bytes : 16) name##4 { part x, y, z, w; };               \
    name##1 make_##name##1(part x) { return {x}; }                                           \
    name##2 make_##name##2(part x, part y) { return {x, y}; }                                \
    name##3 make_##name##3(part x, part y, part z) { return {x, y, z}; }                     \
    name##4 make_##name##4(part x, part y, part z, part w) { return {x, y, z, w}; }
/* Text that knows of the backends gets OpenCL's own. */
#if FY_NAMES_BACKEND
#define FY_VECTORS(name, part, bytes) \
    fy_opaque name##2 fy_opaque name##3 fy_opaque name##4 fy_opaque name##8 fy_opaque name##16
fy_opaque half fy_opaque event_t
FY_VECTORS(half, half, 2)
#else
#define FY_VECTORS FY_CUDA_VECTORS
#endif
FY_VECTORS(char, char, 1) FY_VECTORS(uchar, uchar, 1) FY_VECTORS(short, short, 2)
FY_VECTORS(ushort, ushort, 2) FY_VECTORS(int, int, 4) FY_VECTORS(uint, uint, 4)
FY_VECTORS(long, long, 8) FY_VECTORS(ulong, ulong, 8) FY_VECTORS(float, float, 4)
FY_VECTORS(double, double, 8) FY_CUDA_VECTORS(longlong, long, 8)
FY_CUDA_VECTORS(ulonglong, ulong, 8)

#if FY_NAMES_BACKEND
struct dim3 { uint x, y, z; };
#else
typedef uint3 dim3;
#endif
#define FY_PLACE(name, of) dim3 fy_##name() { return {(uint)of(0), (uint)of(1), (uint)of(2)}; }
FY_PLACE(threadIdx, fy_local_id) FY_PLACE(blockDim, fy_local_size)
FY_PLACE(blockIdx, fy_group_id) FY_PLACE(gridDim, fy_group_count)

/* A group's threads also see each other's writes to global memory afterwards. */
void fy_synchronize() { fy_driver_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
#define __syncthreads fy_synchronize
void __threadfence_block() { fy_driver_mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
#define __ldg(address) (*(address))
#define __builtin_assume(condition) ((void)0)

void *memcpy(void *to, const void *from, size_t count) {
    for (size_t k = 0; k < count; k++)
        ((char *)to)[k] = ((const char *)from)[k];
    return to;
}
void *memset(void *to, int byte, size_t count) {
    for (size_t k = 0; k < count; k++)
        ((char *)to)[k] = byte;
    return to;
}

/* Bits. */
#define FY_FOR_INTEGER(I, U)                                    \
    I abs(I x) { return fy_driver_abs(x); }                     \
    U abs(U x) { return x; }                                    \
    I min(I a, I b) { return fy_driver_min(a, b); }             \
    U min(U a, U b) { return fy_driver_min(a, b); }             \
    I max(I a, I b) { return fy_driver_max(a, b); }             \
    U max(U a, U b) { return fy_driver_max(a, b); }
FY_FOR_INTEGER(int, uint)
FY_FOR_INTEGER(long, ulong)
long labs(long x) { return abs(x); }
long llabs(long x) { return abs(x); }
uint umin(uint a, uint b) { return min(a, b); }
uint umax(uint a, uint b) { return max(a, b); }
long llmin(long a, long b) { return min(a, b); }
long llmax(long a, long b) { return max(a, b); }
ulong ullmin(ulong a, ulong b) { return min(a, b); }
ulong ullmax(ulong a, ulong b) { return max(a, b); }
int __popc(uint x) { return fy_driver_popcount(x); }
int __popcll(ulong x) { return fy_driver_popcount(x); }
int __clz(int x) { return fy_driver_clz(x); }
int __clzll(long x) { return fy_driver_clz(x); }
int __ffs(uint x) { return 32 - __clz(x & (0 - x)); }
int __ffsll(ulong x) { return 64 - __clzll(x & (0 - x)); }
int __mulhi(int a, int b) { return fy_driver_mul_hi(a, b); }
uint __umulhi(uint a, uint b) { return fy_driver_mul_hi(a, b); }
long __mul64hi(long a, long b) { return fy_driver_mul_hi(a, b); }
ulong __umul64hi(ulong a, ulong b) { return fy_driver_mul_hi(a, b); }
uint __umul24(uint a, uint b) { return (a & 0xffffff) * (b & 0xffffff); }
int __mul24(int a, int b) { return (uint)(a << 8 >> 8) * (uint)(b << 8 >> 8); }
uint __brev(uint x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}
ulong __brevll(ulong x) { return (ulong)__brev(x) << 32 | __brev(x >> 32); }
int __float_as_int(float x) { return fy_driver_as_int(x); }
uint __float_as_uint(float x) { return fy_driver_as_uint(x); }
float __int_as_float(int x) { return fy_driver_as_float(x); }
float __uint_as_float(uint x) { return fy_driver_as_float(x); }
long __double_as_longlong(double x) { return fy_driver_as_long(x); }
double __longlong_as_double(long x) { return fy_driver_as_double(x); }

#define FY_ROUNDING(cuda, opencl, round)                                                     \
    int __float2int_##cuda(float x) { return fy_driver_convert_int_sat(round(x)); }          \
    uint __float2uint_##cuda(float x) { return fy_driver_convert_uint_sat(round(x)); }       \
    long __float2ll_##cuda(float x) { return fy_driver_convert_long_sat(round(x)); }         \
    int __double2int_##cuda(double x) { return fy_driver_convert_int_sat(round(x)); }        \
    long __double2ll_##cuda(double x) { return fy_driver_convert_long_sat(round(x)); }       \
    float __int2float_##cuda(int x) { return fy_driver_convert_float_##opencl(x); }          \
    float __uint2float_##cuda(uint x) { return fy_driver_convert_float_##opencl(x); }        \
    float __ll2float_##cuda(long x) { return fy_driver_convert_float_##opencl(x); }          \
    float __double2float_##cuda(double x) { return fy_driver_convert_float_##opencl(x); }
FY_ROUNDING(rn, rte, rint) FY_ROUNDING(rz, rtz, trunc)
FY_ROUNDING(ru, rtp, ceil) FY_ROUNDING(rd, rtn, floor)

/* C leaves these open, and whole functions count on what NVIDIA's hardware does: a long shift loses
 * every bit, and a conversion saturates. */
#ifdef __CUDACC__
#define FY_AS_HARDWARE(I, bits, least, most)                                          \
    I operator<<(I x, uint n) { return n < bits ? x << n : 0; }                       \
    I operator>>(I x, uint n) { return n < bits ? x >> n : x >> (bits - 1) >> 1; }    \
    FY_SATURATED(I, float, least, most) FY_SATURATED(I, double, least, most)          \
    I &operator<<=(I &x, uint n) { x = n < bits ? x << n : 0; return x; }             \
    I &operator>>=(I &x, uint n) { x = n < bits ? x >> n : x >> (bits - 1) >> 1; return x; }
#define FY_SATURATED(I, R, least, most) \
    I fy_saturated_##I(R x) { return x >= most ? most : x > least ? (I)x : x == x ? least : 0; }
FY_AS_HARDWARE(int, 32, INT_MIN, INT_MAX) FY_AS_HARDWARE(uint, 32, 0, UINT_MAX)
FY_AS_HARDWARE(long, 64, LONG_MIN, LONG_MAX) FY_AS_HARDWARE(ulong, 64, 0, ULONG_MAX)
#endif

/* Atomics. All but those of 32-bit integers try again until nobody has come between. Their first
 * try only guesses, as a plain load would be a race. */
#define FY_ATOMIC(I, name, own) I name(I *p, I x) { return fy_driver_atomic_##own(p, x); }
#define FY_ATOMIC_LOOP(I, Word, name, result)                                     \
    I name(I *p, I x) {                                                           \
        for (Word seen = 0;;) {                                                   \
            I old = fy_driver_as_##I(seen);                                       \
            Word found = atomicCAS((Word *)p, seen, (Word)fy_driver_as_##Word((I)(result))); \
            if (found == seen)                                                    \
                return old;                                                       \
            seen = found;                                                         \
        }                                                                         \
    }
#define FY_ATOMICS_32(I)                                                                       \
    I atomicCAS(I *p, I expected, I x) { return fy_driver_atomic_cmpxchg(p, expected, x); }    \
    FY_ATOMIC(I, atomicAdd, add) FY_ATOMIC(I, atomicSub, sub) FY_ATOMIC(I, atomicExch, xchg)   \
    FY_ATOMIC(I, atomicMin, min) FY_ATOMIC(I, atomicMax, max) FY_ATOMIC(I, atomicAnd, and)     \
    FY_ATOMIC(I, atomicOr, or) FY_ATOMIC(I, atomicXor, xor)
#define FY_ATOMICS_64(I)                                                                          \
    I atomicCAS(I *p, I expected, I x) { return fy_atomic_replace_64(p, expected, x); }           \
    FY_ATOMIC_LOOP(I, ulong, atomicAdd, (ulong)old + x) FY_ATOMIC_LOOP(I, ulong, atomicExch, x)   \
    FY_ATOMIC_LOOP(I, ulong, atomicMin, min(old, x))                                              \
    FY_ATOMIC_LOOP(I, ulong, atomicMax, max(old, x))                                              \
    FY_ATOMIC_LOOP(I, ulong, atomicAnd, old & x) FY_ATOMIC_LOOP(I, ulong, atomicOr, old | x)      \
    FY_ATOMIC_LOOP(I, ulong, atomicXor, old ^ x)
FY_ATOMICS_32(int) FY_ATOMICS_32(uint) FY_ATOMICS_64(long) FY_ATOMICS_64(ulong)
FY_ATOMIC_LOOP(uint, uint, atomicInc, old >= x ? 0 : old + 1)
FY_ATOMIC_LOOP(uint, uint, atomicDec, old == 0 || old > x ? x : old - 1)
FY_ATOMIC_LOOP(float, uint, atomicAdd, old + x)
FY_ATOMIC(float, atomicExch, xchg)
FY_ATOMIC_LOOP(double, ulong, atomicAdd, old + x)

/* Math. FY_MATH gives a function's overload for R, and for float also its name with an f. */
#define FY_MATH(R, Result, name, parameters, ...) \
    Result name parameters { __VA_ARGS__; } FY_NAMED_##R(Result name##f parameters { __VA_ARGS__; })
#define FY_NAMED_float(...) __VA_ARGS__
#define FY_NAMED_double(...)
#define FY_UNARY(R, name) FY_MATH(R, R, name, (R x), return fy_driver_##name(x))
#define FY_BINARY(R, name) FY_MATH(R, R, name, (R x, R y), return fy_driver_##name(x, y))
/* The result goes through a private variable, which every driver's function can point to. */
#define FY_SPLIT(R, name, Part) \
    FY_MATH(R, R, name, (R x, Part *to), \
            Part own; x = fy_driver_##name(x, &own); *to = own; return x)

#define FY_WITH_INTEGER(R, name, I) \
    R name(R x, I y) { return name(x, (R)y); } R name(I x, R y) { return name((R)x, y); }

#define FY_FOR_REAL(R)                                                                             \
    FY_UNARY(R, acos) FY_UNARY(R, acosh) FY_UNARY(R, asin) FY_UNARY(R, asinh) FY_UNARY(R, atan)    \
    FY_UNARY(R, atanh) FY_UNARY(R, cbrt) FY_UNARY(R, ceil) FY_UNARY(R, cos) FY_UNARY(R, cosh)      \
    FY_UNARY(R, cospi) FY_UNARY(R, erf) FY_UNARY(R, erfc) FY_UNARY(R, exp) FY_UNARY(R, exp10)      \
    FY_UNARY(R, exp2) FY_UNARY(R, expm1) FY_UNARY(R, fabs) FY_UNARY(R, floor) FY_UNARY(R, lgamma)  \
    FY_UNARY(R, log) FY_UNARY(R, log10) FY_UNARY(R, log1p) FY_UNARY(R, log2) FY_UNARY(R, logb)     \
    FY_UNARY(R, rint) FY_UNARY(R, round) FY_UNARY(R, rsqrt) FY_UNARY(R, sin) FY_UNARY(R, sinh)     \
    FY_UNARY(R, sinpi) FY_UNARY(R, sqrt) FY_UNARY(R, tan) FY_UNARY(R, tanh) FY_UNARY(R, tgamma)    \
    FY_UNARY(R, trunc) FY_BINARY(R, atan2) FY_BINARY(R, copysign) FY_BINARY(R, fdim)               \
    FY_BINARY(R, fmax) FY_BINARY(R, fmin) FY_BINARY(R, fmod) FY_BINARY(R, hypot)                   \
    FY_BINARY(R, nextafter) FY_BINARY(R, remainder) FY_SPLIT(R, frexp, int) FY_SPLIT(R, modf, R)   \
    FY_MATH(R, R, fma, (R x, R y, R z), return fy_driver_fma(x, y, z))                             \
    FY_MATH(R, R, ldexp, (R x, int n), return fy_driver_ldexp(x, n))                               \
    FY_MATH(R, R, scalbn, (R x, int n), return ldexp(x, n))                                        \
    FY_MATH(R, int, ilogb, (R x), return x == 0 || x != x ? INT_MIN : (int)fy_driver_ilogb(x))     \
    FY_MATH(R, R, nearbyint, (R x), return rint(x))                                                \
    FY_MATH(R, long, lrint, (R x), return rint(x)) FY_MATH(R, long, llrint, (R x), return rint(x)) \
    FY_MATH(R, long, lround, (R x), return round(x))                                               \
    FY_MATH(R, long, llround, (R x), return round(x))                                              \
    FY_MATH(R, R, rcbrt, (R x), return 1 / cbrt(x))                                                \
    FY_MATH(R, R, rhypot, (R x, R y), return 1 / hypot(x, y))                                      \
    FY_MATH(R, R, norm3d, (R x, R y, R z), return hypot(hypot(x, y), z))                           \
    FY_MATH(R, R, rnorm3d, (R x, R y, R z), return 1 / norm3d(x, y, z))                            \
    FY_MATH(R, R, norm4d, (R x, R y, R z, R w), return hypot(hypot(x, y), hypot(z, w)))            \
    FY_MATH(R, void, sincos, (R x, R *s, R *c), *s = sin(x); *c = cos(x))                          \
    FY_MATH(R, void, sincospi, (R x, R *s, R *c), *s = sinpi(x); *c = cospi(x))                    \
    FY_MATH(R, R, normcdf, (R x), return erfc(x * (R)-M_SQRT1_2) / 2)                              \
    FY_MATH(R, R, normcdfinv, (R x), return (R)-M_SQRT2 * erfcinv(2 * x))                          \
    FY_MATH(R, R, erfinv, (R x), return copysign(fy_inverse_erf(fabs(x), 1 - fabs(x)), x))         \
    FY_MATH(R, R, erfcinv, (R x),                                                                  \
            return x > 1 ? -fy_inverse_erf(x - 1, 2 - x) : fy_inverse_erf(1 - x, x))               \
    FY_MATH(R, R, pow, (R x, R y), return fy_power(x, y))                                          \
    R pow(R x, int n) { return fy_power(x, (R)n); }                                                \
    R abs(R x) { return fabs(x); }                                                                 \
    R min(R x, R y) { return fmin(x, y); }                                                         \
    R max(R x, R y) { return fmax(x, y); }                                                         \
    FY_WITH_INTEGER(R, min, long) FY_WITH_INTEGER(R, min, ulong)                                   \
    FY_WITH_INTEGER(R, max, long) FY_WITH_INTEGER(R, max, ulong)                                   \
    bool isnan(R x) { return x != x; }                                                             \
    bool isinf(R x) { return fy_driver_isinf(x); }                                                 \
    bool isfinite(R x) { return fy_driver_isfinite(x); }                                           \
    bool signbit(R x) { return fy_driver_signbit(x); }                                             \
    /* OpenCL's pow may be 16 units off, but programs truncate pow(10, k) to an integer. */        \
    R fy_power(R x, R y) {                                                                         \
        if (y == 2)                                                                                \
            return x * x;                                                                          \
        if (!(y >= 0 && y <= 64 && y == trunc(y) && x == trunc(x)))                                \
            return fy_driver_pow(x, y);                                                            \
        R product = 1, square = x;                                                                 \
        for (int n = y; n > 0; n >>= 1, square *= square)                                          \
            product = n & 1 ? product * square : product;                                          \
        bool is_exact = fabs(x) == 2 || fabs(product) < (sizeof(R) == 4 ? 0x1p24f : 0x1p53f);      \
        return is_exact ? product : (R)fy_driver_pow(x, y);                                        \
    }                                                                                              \
    /* Where erf is p, and so erfc is q: Hastings's estimate, then Halley's method. */             \
    R fy_inverse_erf(R p, R q) {                                                                   \
        if (!(q > 0))                                                                              \
            return q == 0 ? INFINITY : NAN;                                                        \
        R t = sqrt(1.3862944f - 2 * log(q));                                                       \
        t -= (2.515517f + t * (0.802853f + t * 0.010328f)) /                                       \
             (1 + t * (1.432788f + t * (0.189269f + t * 0.001308f)));                              \
        R x = p < 0.1f ? p * 0.886227f : t * 0.70710678f;                                          \
        for (int turn = 0; turn < 3; turn++) {                                                     \
            R step = (p < 0.5f ? p - erf(x) : erfc(x) - q) / ((R)M_2_SQRTPI * exp(-x * x));        \
            x += isfinite(step) ? step / (1 - x * step) : 0;                                       \
        }                                                                                          \
        return x;                                                                                  \
    }
FY_FOR_REAL(float)
#if FY_FP64
FY_FOR_REAL(double)
#endif

/* CUDA's quick and rough functions are the accurate ones here. */
#define FY_ROUGH(name) float __##name(float x) { return name(x); }
FY_ROUGH(expf) FY_ROUGH(exp10f) FY_ROUGH(logf) FY_ROUGH(log2f) FY_ROUGH(log10f) FY_ROUGH(sinf)
FY_ROUGH(cosf) FY_ROUGH(tanf) FY_ROUGH(tanhf)
float __powf(float x, float y) { return powf(x, y); }
void __sincosf(float x, float *s, float *c) { sincosf(x, s, c); }
float fdividef(float x, float y) { return x / y; }
float __fdividef(float x, float y) { return x / y; }
float __saturatef(float x) { return fmin(fmax(x, 0.0f), 1.0f); }
float __frsqrt_rn(float x) { return rsqrt(x); }
float __fmaf_rn(float x, float y, float z) { return fma(x, y, z); }
double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
#define FY_NEAREST(R, letter)                           \
    R __##letter##add_rn(R x, R y) { return x + y; }    \
    R __##letter##sub_rn(R x, R y) { return x - y; }    \
    R __##letter##mul_rn(R x, R y) { return x * y; }    \
    R __##letter##div_rn(R x, R y) { return x / y; }    \
    R __##letter##rcp_rn(R x) { return 1 / x; }         \
    R __##letter##sqrt_rn(R x) { return sqrt(x); }
FY_NEAREST(float, f) FY_NEAREST(double, d)

/* The constructors of what are classes in kernels/user/cuda.h. */
#define FY_CONSTRUCTORS(Z, R, suffix, Other)                    \
    Z fy_to_##Z(R x, R y) { return {x, y}; }                    \
    Z fy_to_##Z(R x) { return {x, 0}; }                         \
    Z fy_to_##Z(Other z) { return {z.real, z.imag}; }           \
    Z fy_make_##suffix(R x, R y);                               \
    Z fy_sum_##suffix(Z a, Z b);                                \
    Z fy_product_##suffix(Z a, Z b);                            \
    FY_FROM_VECTOR(Z, R##2)
#if FY_NAMES_BACKEND
#define FY_FROM_VECTOR(Z, V)
#else
#define FY_FROM_VECTOR(Z, V) \
    Z fy_to_##Z(V v) { return {v.x, v.y}; } V fy_to_##V(Z z) { return {z.real, z.imag}; }
#endif
FY_CONSTRUCTORS(fy_c64_t, float, c64, fy_c128_t)
FY_CONSTRUCTORS(fy_c128_t, double, c128, fy_c64_t)

#if FY_USES_HALF
struct __half { ushort fy_bits; };
__half fy_to___half(float x) { return {fy_narrow_f16(x)}; }
float fy_to_real(__half x) { return fy_widen_f16(x.fy_bits); }
#endif
/* clang-format on */
