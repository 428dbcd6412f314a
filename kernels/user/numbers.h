/* The functions of CUDA's headers for complex numbers and halves. Both backends take them in CUDA's
 * language. The arithmetic is that of Ferry's own operations (kernels/math/complex.h). */
/* clang-format off */
#if FY_USES_COMPLEX
/* With a real number of type S, giving Y, whose parts are R. */
#define FY_WITH_REAL(Z, S, Y, R)                                                    \
    FY_FUNCTION Y operator+(Z a, S b) { return Y((R)a.real + (R)b, a.imag); }       \
    FY_FUNCTION Y operator-(Z a, S b) { return Y((R)a.real - (R)b, a.imag); }       \
    FY_FUNCTION Y operator*(Z a, S b) { return Y(a.real * (R)b, a.imag * (R)b); }   \
    FY_FUNCTION Y operator/(Z a, S b) { return Y(a.real / (R)b, a.imag / (R)b); }   \
    FY_FUNCTION Y operator+(S a, Z b) { return b + a; }                             \
    FY_FUNCTION Y operator-(S a, Z b) { return Y((R)a - b.real, -b.imag); }         \
    FY_FUNCTION Y operator*(S a, Z b) { return b * a; }                             \
    FY_FUNCTION Y operator/(S a, Z b) { return Y((R)a) / Y(b); }                    \
    FY_FUNCTION bool operator==(S a, Z b) { return Y((R)a) == Y(b); }               \
    FY_FUNCTION bool operator!=(S a, Z b) { return !(a == b); }                     \
    FY_FUNCTION Y pow(S a, Z b) { return pow(Y((R)a), Y(b)); }                      \
    FY_WITH_ANY(Z, S, Y)
#define FY_WITH_ANY(Z, S, Y)                                                \
    FY_FUNCTION bool operator==(Z a, S b) { return fy_same(Y(a), Y(b)); }   \
    FY_FUNCTION bool operator!=(Z a, S b) { return !(a == b); }             \
    FY_FUNCTION Y pow(Z a, S b) { return fy_raised(Y(a), Y(b)); }           \
    FY_FUNCTION Z &operator+=(Z &a, S b) { a = Z(a + b); return a; }        \
    FY_FUNCTION Z &operator-=(Z &a, S b) { a = Z(a - b); return a; }        \
    FY_FUNCTION Z &operator*=(Z &a, S b) { a = Z(a * b); return a; }        \
    FY_FUNCTION Z &operator/=(Z &a, S b) { a = Z(a / b); return a; }
#define FY_WITH_COMPLEX(Z, S, Y, suffix)                                                       \
    FY_FUNCTION Y operator+(Z a, S b) { return Y(a.real + b.real, a.imag + b.imag); }          \
    FY_FUNCTION Y operator-(Z a, S b) { return Y(a.real - b.real, a.imag - b.imag); }          \
    FY_FUNCTION Y operator*(Z a, S b) { return fy_product_##suffix(Y(a), Y(b)); }              \
    FY_FUNCTION Y operator/(Z a, S b) { return fy_quotient_##suffix(Y(a), Y(b)); }             \
    FY_WITH_ANY(Z, S, Y)
#define FY_OF_COMPLEX(Z, suffix, name) FY_FUNCTION Z name(Z z) { return fy_##name##_##suffix(z); }
/* A circular function is its hyperbolic one, a quarter turn away. */
#define FY_TURNED(Z, name) \
    FY_FUNCTION Z name(Z z) { z = name##h(Z(-z.imag, z.real)); return Z(z.imag, -z.real); }

#define FY_COMPLEX(Z, R, suffix)                                                                 \
    FY_FUNCTION bool fy_same(Z a, Z b) { return a.real == b.real && a.imag == b.imag; }          \
    FY_FUNCTION Z fy_raised(Z a, Z b) { return fy_power_##suffix(a, b); }                        \
    FY_FUNCTION Z operator+(Z z) { return z; }                                                   \
    FY_FUNCTION Z operator-(Z z) { return Z(-z.real, -z.imag); }                                 \
    FY_WITH_COMPLEX(Z, Z, Z, suffix) FY_WITH_REAL(Z, float, Z, R)                                \
    FY_WITH_REAL(Z, int, Z, R) FY_WITH_REAL(Z, unsigned, Z, R) FY_WITH_REAL(Z, long long, Z, R)  \
    FY_WITH_REAL(Z, size_t, Z, R) FY_WITH_LONG(Z, R)                                             \
    FY_FUNCTION R real(Z z) { return z.real; }                                                   \
    FY_FUNCTION R imag(Z z) { return z.imag; }                                                   \
    FY_FUNCTION R abs(Z z) { return ::hypot(z.real, z.imag); }                                   \
    FY_FUNCTION R arg(Z z) { return ::atan2(z.imag, z.real); }                                   \
    FY_FUNCTION R norm(Z z) { return z.real * z.real + z.imag * z.imag; }                        \
    FY_FUNCTION Z conj(Z z) { return Z(z.real, -z.imag); }                                       \
    FY_FUNCTION Z polar(R size, R angle) { return Z(size * ::cos(angle), size * ::sin(angle)); } \
    FY_FUNCTION bool isnan(Z z) { return z.real != z.real || z.imag != z.imag; }                 \
    FY_OF_COMPLEX(Z, suffix, sqrt) FY_OF_COMPLEX(Z, suffix, exp) FY_OF_COMPLEX(Z, suffix, log)   \
    FY_OF_COMPLEX(Z, suffix, sinh) FY_OF_COMPLEX(Z, suffix, cosh) FY_OF_COMPLEX(Z, suffix, tanh) \
    FY_OF_COMPLEX(Z, suffix, asinh) FY_OF_COMPLEX(Z, suffix, acosh)                              \
    FY_OF_COMPLEX(Z, suffix, atanh) FY_OF_COMPLEX(Z, suffix, acos)                               \
    FY_TURNED(Z, sin) FY_TURNED(Z, tan) FY_TURNED(Z, asin) FY_TURNED(Z, atan)                    \
    FY_FUNCTION Z cos(Z z) { return cosh(Z(-z.imag, z.real)); }                                  \
    FY_FUNCTION Z log10(Z z) { return fy_scaled_##suffix(log(z), (R)M_LOG10E); }

/* C++ tells long from long long. Its namespace keeps names like `real` free for the user. */
#ifdef FY_CUDA
#define FY_WITH_LONG(Z, R) FY_WITH_REAL(Z, long, Z, R)
namespace fy_library {
#else
#define FY_WITH_LONG(Z, R)
#endif
FY_COMPLEX(complex<float>, float, c64)
#if FY_FP64
FY_COMPLEX(complex<double>, double, c128)
FY_WITH_COMPLEX(complex<float>, complex<double>, complex<double>, c128)
FY_WITH_COMPLEX(complex<double>, complex<float>, complex<double>, c128)
FY_WITH_REAL(complex<float>, double, complex<double>, double)
FY_WITH_REAL(complex<double>, double, complex<double>, double)
#endif
#ifdef FY_CUDA
}
using fy_library::polar;
#endif
#endif

#if FY_USES_CUCOMPLEX
#define FY_CUCOMPLEX(Z, R, f)                                            \
    typedef complex<R> Z;                                                \
    FY_FUNCTION Z make_##Z(R x, R y) { return Z(x, y); }                 \
    FY_FUNCTION R cuCreal##f(Z z) { return z.real; }                     \
    FY_FUNCTION R cuCimag##f(Z z) { return z.imag; }                     \
    FY_FUNCTION R cuCabs##f(Z z) { return abs(z); }                      \
    FY_FUNCTION Z cuConj##f(Z z) { return conj(z); }                     \
    FY_FUNCTION Z cuCadd##f(Z a, Z b) { return a + b; }                  \
    FY_FUNCTION Z cuCsub##f(Z a, Z b) { return a - b; }                  \
    FY_FUNCTION Z cuCmul##f(Z a, Z b) { return a * b; }                  \
    FY_FUNCTION Z cuCdiv##f(Z a, Z b) { return a / b; }                  \
    FY_FUNCTION Z cuCfma##f(Z a, Z b, Z c) { return a * b + c; }
FY_CUCOMPLEX(cuFloatComplex, float, f)
typedef cuFloatComplex cuComplex;
FY_FUNCTION cuComplex make_cuComplex(float x, float y) { return cuComplex(x, y); }
#if FY_FP64
FY_CUCOMPLEX(cuDoubleComplex, double, )
FY_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return z; }
FY_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return z; }
#endif
#endif

#if FY_USES_HALF
typedef __half half;
FY_FUNCTION float __half2float(half x) { return x; }
FY_FUNCTION half __float2half(float x) { return x; }
FY_FUNCTION half __float2half_rn(float x) { return x; }
#define FY_HALF_OPERATOR(sign, name)                                                     \
    FY_FUNCTION half operator sign(half a, half b) { return (float)a sign (float)b; }    \
    FY_FUNCTION half &operator sign##=(half &a, half b) { a = a sign b; return a; }      \
    FY_FUNCTION half name(half a, half b) { return a sign b; }
#define FY_HALF_COMPARISON(sign) \
    FY_FUNCTION bool operator sign(half a, half b) { return (float)a sign (float)b; }
FY_HALF_OPERATOR(+, __hadd) FY_HALF_OPERATOR(-, __hsub)
FY_HALF_OPERATOR(*, __hmul) FY_HALF_OPERATOR(/, __hdiv)
FY_HALF_COMPARISON(<) FY_HALF_COMPARISON(<=) FY_HALF_COMPARISON(==)
FY_HALF_COMPARISON(>) FY_HALF_COMPARISON(>=) FY_HALF_COMPARISON(!=)
FY_FUNCTION half operator-(half x) { return -(float)x; }
#endif
/* clang-format on */
