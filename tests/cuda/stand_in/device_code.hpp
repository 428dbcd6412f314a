// What NVRTC provides without headers, for the CPU. This comes before a kernel's source, and
// STAND_IN_EXPORT after it. It includes no system header, which keeps compilations short.
#include "kernel_abi.h"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ static __attribute__((section("shared_memory")))

typedef unsigned long size_t;
typedef long ptrdiff_t;

extern "C" stand_in_machine stand_in_state;
#define threadIdx stand_in_state.thread
#define blockIdx stand_in_state.block
#define blockDim stand_in_state.block_size
#define gridDim stand_in_state.grid_size
#define __syncthreads() stand_in_state.barrier()
#define __shfl_xor_sync(lanes, word, difference) stand_in_state.exchange(lanes, word, difference)

// The compiler's address and alignment checks call into the driver.
#define STAND_IN_ALIAS(from, to) asm(".set " #from ", " #to);
#define STAND_IN_ACCESS(size)                                          \
    STAND_IN_ALIAS(__asan_load##size##_noabort, stand_in_access##size) \
    STAND_IN_ALIAS(__asan_store##size##_noabort, stand_in_access##size)
STAND_IN_ACCESS(1)
STAND_IN_ACCESS(2)
STAND_IN_ACCESS(4)
STAND_IN_ACCESS(8)
STAND_IN_ACCESS(16)
STAND_IN_ACCESS(N)
STAND_IN_ALIAS(__ubsan_handle_type_mismatch_v1, stand_in_misaligned)

// Each has a double form, a float form named with an f, and a float overload.
#define STAND_IN_MATH(name, doubles, floats, arguments) \
    extern "C" double name doubles noexcept;            \
    extern "C" float name##f floats noexcept;           \
    inline float name floats {                          \
        return name##f arguments;                       \
    }
#define UNARY(name) STAND_IN_MATH(name, (double), (float a), (a))
#define BINARY(name) STAND_IN_MATH(name, (double, double), (float a, float b), (a, b))
// clang-format off
UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(ceil)
UNARY(cos) UNARY(cosh) UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp10) UNARY(exp2) UNARY(expm1)
UNARY(fabs) UNARY(floor) UNARY(lgamma) UNARY(log) UNARY(log10) UNARY(log1p) UNARY(log2) UNARY(logb)
UNARY(nearbyint) UNARY(rint) UNARY(round) UNARY(sin) UNARY(sinh) UNARY(sqrt) UNARY(tan) UNARY(tanh)
UNARY(tgamma) UNARY(trunc)
BINARY(atan2) BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot)
BINARY(nextafter) BINARY(pow) BINARY(remainder)
STAND_IN_MATH(fma, (double, double, double), (float a, float b, float c), (a, b, c))
STAND_IN_MATH(ldexp, (double, int), (float a, int b), (a, b))
STAND_IN_MATH(frexp, (double, int *), (float a, int *b), (a, b))
#undef UNARY
#undef BINARY

inline double rsqrt(double a) { return 1 / sqrt(a); }
inline float rsqrtf(float a) { return (float)rsqrt(a); }
inline float rsqrt(float a) { return rsqrtf(a); }
inline float __expf(float a) { return expf(a); }
inline float __fdividef(float a, float b) { return a / b; }
inline float pow(float a, int b) { return powf(a, b); }
inline double pow(double a, int b) { return pow(a, (double)b); }
inline void sincosf(float a, float *sine, float *cosine) { *sine = sinf(a); *cosine = cosf(a); }
// NVRTC's overloads and no more, so that a call which is ambiguous there is so here.
#define FOR_REAL(V)                                                \
    inline bool isnan(V a) { return __builtin_isnan(a); }          \
    inline bool isinf(V a) { return __builtin_isinf(a); }          \
    inline bool isfinite(V a) { return __builtin_isfinite(a); }    \
    inline bool signbit(V a) { return __builtin_signbit(a); }
#define EXTREMES(V, X)                                             \
    inline auto min(V a, X b) { return b != b || a < b ? a : b; }  \
    inline auto max(V a, X b) { return b != b || a > b ? a : b; }
#define FOR_PAIR(V, X)                                             \
    inline V abs(V a) { return a <= 0 ? 0 - a : a; }               \
    EXTREMES(V, V) EXTREMES(V, X) EXTREMES(X, V) EXTREMES(X, X)
FOR_REAL(float) FOR_REAL(double) FOR_PAIR(float, double) FOR_PAIR(int, unsigned)
FOR_PAIR(long, unsigned long) FOR_PAIR(long long, unsigned long long)
inline double abs(double a) { return fabs(a); }
#undef FOR_REAL
#undef EXTREMES
#undef FOR_PAIR

inline unsigned __float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
inline int __float_as_int(float a) { return __builtin_bit_cast(int, a); }
inline float __uint_as_float(unsigned a) { return __builtin_bit_cast(float, a); }
inline float __int_as_float(int a) { return __builtin_bit_cast(float, a); }
inline long long __double_as_longlong(double a) { return __builtin_bit_cast(long long, a); }
inline double __longlong_as_double(long long a) { return __builtin_bit_cast(double, a); }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}
inline int __popc(unsigned a) { return __builtin_popcount(a); }
inline int __popcll(unsigned long long a) { return __builtin_popcountll(a); }
inline int __clz(int a) { return a ? __builtin_clz(a) : 32; }
inline int __clzll(long long a) { return a ? __builtin_clzll(a) : 64; }

#define VECTORS(name, V)                                                               \
    struct alignas(2 * sizeof(V)) name##2 { V x, y; };                                 \
    struct name##3 { V x, y, z; };                                                     \
    struct alignas(16) name##4 { V x, y, z, w; };                                      \
    inline name##2 make_##name##2(V x, V y) { return {x, y}; }                         \
    inline name##3 make_##name##3(V x, V y, V z) { return {x, y, z}; }                 \
    inline name##4 make_##name##4(V x, V y, V z, V w) { return {x, y, z, w}; }
VECTORS(int, int) VECTORS(uint, unsigned) VECTORS(float, float) VECTORS(double, double)
#undef VECTORS

// Threads take turns, so plain updates are atomic.
template <class V, class X> V atomicExch(V *p, X a) { V old = *p; *p = (V)a; return old; }
template <class V, class X> V atomicAdd(V *p, X a) { return atomicExch(p, *p + a); }
template <class V, class X> V atomicSub(V *p, X a) { return atomicExch(p, *p - a); }
inline unsigned atomicInc(unsigned *p, unsigned a) { return atomicExch(p, *p >= a ? 0 : *p + 1); }
template <class V, class X> V atomicOr(V *p, X a) { return atomicExch(p, *p | a); }
template <class V, class X> V atomicMin(V *p, X a) { return atomicExch(p, min(*p, (V)a)); }
template <class V, class X> V atomicMax(V *p, X a) { return atomicExch(p, max(*p, (V)a)); }
template <class V, class X, class Y> V atomicCAS(V *p, X expected, Y a) {
    return atomicExch(p, *p == (V)expected ? (V)a : *p);
}
// clang-format on

// The linker defines these if the kernel has shared memory.
extern "C" char __start_shared_memory[] __attribute__((weak, visibility("hidden")));
extern "C" char __stop_shared_memory[] __attribute__((weak, visibility("hidden")));

template <auto Kernel, class = decltype(Kernel)> struct stand_in_entry;

template <auto Kernel, class... Parameters> struct stand_in_entry<Kernel, void (*)(Parameters...)> {
    template <unsigned... Indices>
    __attribute__((no_sanitize("address", "undefined"))) static void run(void **values) {
        Kernel(*(Parameters *)values[Indices]...);
    }

    static void describe(stand_in_kernel *kernel) {
        static const unsigned sizes[] = {sizeof(Parameters)..., 0};
        static const unsigned alignments[] = {alignof(Parameters)..., 0};
        *kernel = {run<__integer_pack(sizeof...(Parameters))...>,
                   sizeof...(Parameters),
                   sizes,
                   alignments,
                   __start_shared_memory,
                   __stop_shared_memory};
    }
};

#define STAND_IN_EXPORT(name)                                                                      \
    extern "C" __attribute__((visibility("default"))) void describe_##name(stand_in_kernel *out) { \
        stand_in_entry<name>::describe(out);                                                       \
    }
