/* What a user's text needs on CUDA that NVRTC lacks without headers. src/user/to_cuda.c rewrites
 * the text to use it. */
/* clang-format off */
#define uchar uint8_t
#define ushort uint16_t
#define uint uint32_t
#define ulong uint64_t
typedef decltype((char *)0 - (char *)0) intptr_t;
typedef decltype(sizeof 0) uintptr_t;
namespace std {}
namespace thrust {}
namespace pycuda {}

/* A pointer for a parameter whose type only the compiler knows. */
struct fy_any_pointer {
    char *address;
    template <class V> __device__ operator V *() const { return (V *)address; }
};

/* NVRTC has math only for floats and for doubles. As in <cmath>, any other mix is of doubles. */
template <bool> struct fy_unless {};
template <> struct fy_unless<false> { typedef int holds; };
#define FY_ONE \
    template <class fy_a, typename fy_unless<__is_class(fy_a)>::holds = 0> __device__ auto
#define FY_TWO                                                                                  \
    template <class fy_a, class fy_b,                                                           \
              typename fy_unless<__is_class(fy_a) || __is_class(fy_b)>::holds = 0> __device__ auto
#define FY_UNARY(name) FY_ONE name(fy_a x) { return name(1.0 * x); }
#define FY_BINARY(name) FY_TWO name(fy_a x, fy_b y) { return name(1.0 * x, 1.0 * y); }
FY_UNARY(acos) FY_UNARY(acosh) FY_UNARY(asin) FY_UNARY(asinh) FY_UNARY(atan) FY_UNARY(atanh)
FY_UNARY(cbrt) FY_UNARY(ceil) FY_UNARY(cos) FY_UNARY(cosh) FY_UNARY(erf) FY_UNARY(erfc)
FY_UNARY(exp) FY_UNARY(exp10) FY_UNARY(exp2) FY_UNARY(expm1) FY_UNARY(fabs) FY_UNARY(floor)
FY_UNARY(isfinite) FY_UNARY(isinf) FY_UNARY(isnan) FY_UNARY(lgamma) FY_UNARY(log) FY_UNARY(log10)
FY_UNARY(log1p) FY_UNARY(log2) FY_UNARY(rint) FY_UNARY(round) FY_UNARY(rsqrt) FY_UNARY(sin)
FY_UNARY(sinh) FY_UNARY(sqrt) FY_UNARY(tan) FY_UNARY(tanh) FY_UNARY(tgamma) FY_UNARY(trunc)
FY_BINARY(atan2) FY_BINARY(copysign) FY_BINARY(fdim) FY_BINARY(fmax) FY_BINARY(fmin)
FY_BINARY(fmod) FY_BINARY(hypot) FY_BINARY(pow) FY_BINARY(remainder)
template <class fy_a, class fy_b, class fy_c, typename fy_unless<__is_class(fy_a)>::holds = 0>
__device__ double fma(fy_a x, fy_b y, fy_c z) {
    return fma((double)x, (double)y, (double)z);
}
FY_ONE abs(fy_a x) { return x < 0 ? 0 - x : +x; }
FY_TWO min(fy_a x, fy_b y) { return min((decltype(x + y))x, (decltype(x + y))y); }
FY_TWO max(fy_a x, fy_b y) { return max((decltype(x + y))x, (decltype(x + y))y); }

/* CuPy adds this, and an int64 tensor needs it. As a template it yields to the user's own. */
template <class fy_a = int> __device__ long long atomicAdd(long long *p, long long x) {
    return (long long)atomicAdd((unsigned long long *)p, (unsigned long long)x);
}

#if FY_DYNAMIC_WORDS
__shared__ __align__(16) unsigned fy_dynamic_shared[FY_DYNAMIC_WORDS];
#endif

#if FY_USES_COMPLEX
namespace fy_library {
template <class R> struct names;
template <> struct names<float> { typedef fy_c64_t stored; typedef float2 vector; };
template <> struct names<double> { typedef fy_c128_t stored; typedef double2 vector; };

template <class R> struct complex {
    typedef typename names<R>::stored stored;
    typedef typename names<R>::vector vector;
    typedef R value_type;
    union { R real, x; };
    union { R imag, y; };
    __device__ constexpr complex(R a = 0, R b = 0) : real(a), imag(b) {}
    template <class S> __device__ complex(complex<S> z) : real(z.real), imag(z.imag) {}
    __device__ complex(stored z) : real(z.real), imag(z.imag) {}
    __device__ complex(vector z) : real(z.x), imag(z.y) {}
    __device__ operator stored() const { return {real, imag}; }
    __device__ operator vector() const { return {real, imag}; }
};
}
#endif

#if FY_USES_HALF
struct __half {
    uint16_t fy_bits;
    __half() = default;
    __device__ __half(float x) : fy_bits(fy_narrow_f16(x)) {}
    __device__ operator float() const { return fy_widen_f16(fy_bits); }
};
#endif
/* clang-format on */
