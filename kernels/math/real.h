/* Helpers for real numbers, as a template over f32 and f64. */

#define FY_INFINITY ((R)fy_f32_of_bits(0x7f800000u))
#define FY_NAN ((R)fy_f32_of_bits(0x7fc00000u))
#define FY_IS_INFINITE(x) (M(fabs)(x) == FY_INFINITY)
#define FY_IS_FINITE(x) (M(fabs)(x) < FY_INFINITY)
#define FY_SIGN_BIT ((U)1 << (FY_BITS - 1))
#define FY_NAME_OF_BITS(bits) FY_JOIN(FY_NAME(fy), _of_bits)(bits)

#define FY_HALF_PI K(1.5707963267948966192)
#define FY_LN2 K(0.69314718055994530942)
#define FY_LOG2_E K(1.4426950408889634074)
#define FY_LOG10_E K(0.43429448190325182765)

#include "math/fast.h"

#include "math/erf.h"

#undef FY_PAIR
#if FY_BITS == 32
#define FY_PAIR fy_c64_t
#else
#define FY_PAIR fy_c128_t
#endif

FY_FUNCTION FY_PAIR FY_NAME(fy_pair)(T real, T imag) {
    FY_PAIR z = {real, imag};
    return z;
}

FY_FUNCTION T FY_NAME(fy_flip_sign)(T a) {
    return FY_NAME_OF_BITS(FY_NAME(fy_bits_of)(a) ^ FY_SIGN_BIT);
}

/* `value`, or a NaN if `a` is one. Setting bits keeps scalar code free of branches too. */
FY_FUNCTION T FY_NAME(fy_unless_nan)(T a, T value) {
    return FY_NAME_OF_BITS(FY_NAME(fy_bits_of)(value) | (0 - (U)(a != a)));
}

/* hypot, in a form that vectorises: a power of two keeps the squares in range. */
FY_FUNCTION T FY_NAME(fy_norm)(T a, T b) {
    T x = M(fabs)(a);
    T y = M(fabs)(b);
    T larger = x > y ? x : y;
    T up = FY_PICK(0x1p90, 0x1p600);
    T down = FY_PICK(0x1p-90, 0x1p-600);
    int huge = larger > FY_PICK(0x1p50, 0x1p400);
    int tiny = larger < FY_PICK(0x1p-40, 0x1p-400);
    T scale = huge ? down : tiny ? up : K(1.0);
    T back = huge ? up : tiny ? down : K(1.0);
    T norm = M(sqrt)((x * scale) * (x * scale) + (y * scale) * (y * scale)) * back;
    return (x == FY_INFINITY) | (y == FY_INFINITY) ? FY_INFINITY : norm;
}

FY_FUNCTION T FY_NAME(fy_floor_remainder)(T a, T b) {
    T rest = M(fmod)(a, b);
    if (rest == 0)
        return M(copysign)(K(0.0), b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/* The quotient is taken after the remainder is removed, so that the two agree: 1 // 0.1 is 9. */
FY_FUNCTION T FY_NAME(fy_floor_quotient)(T a, T b) {
    if (b == 0 || !FY_IS_FINITE(a) || !FY_IS_FINITE(b))
        return M(floor)(a / b);
    T rest = M(fmod)(a, b);
    T quotient = M(rint)((a - rest) / b);
    if (rest != 0 && (rest < 0) != (b < 0))
        quotient -= 1;
    return quotient == 0 ? M(copysign)(K(0.0), a / b) : quotient;
}

FY_FUNCTION T FY_NAME(fy_logistic)(T a) {
    T small = FY_NAME(fy_fast_exp)(-M(fabs)(a));
    return (a < 0 ? small : K(1.0)) / (small + 1);
}

FY_FUNCTION T FY_NAME(fy_log_of_sum)(T a, T b) {
    T gap = a == b ? K(0.0) : M(fabs)(a - b);
    return (a > b ? a : b) + FY_NAME(fy_log_one_plus)(FY_NAME(fy_fast_exp)(-gap));
}

/* nextafter on the bits, so that it is right where subnormals are flushed. */
FY_FUNCTION T FY_NAME(fy_next)(T a, T b) {
    U from = FY_NAME(fy_bits_of)(a);
    U to = FY_NAME(fy_bits_of)(b);
    int away = ((from ^ to) < FY_SIGN_BIT) & (to > from);
    U step = from << 1 == 0 ? (to & FY_SIGN_BIT) | 1 : away ? from + 1 : from - 1;
    int same = (from == to) | ((from | to) << 1 == 0);
    return (a != a) | (b != b) ? a + b : same ? b : FY_NAME_OF_BITS(step);
}

FY_FUNCTION T FY_NAME(fy_binade)(T a) {
    T size = M(fabs)(a);
    int subnormal = size < FY_PICK(0x1p-126, 0x1p-1022);
    U field = FY_NAME(fy_bits_of)(size * (subnormal ? K(0x1p60) : K(1.0))) >> FY_FRACTION_BITS;
    T biased = FY_NAME_OF_BITS(FY_NAME(fy_bits_of)(FY_ROUNDER) + field) - FY_ROUNDER;
    T exponent = biased - (subnormal ? K(60.0) + FY_EXPONENT_BIAS : K(0.0) + FY_EXPONENT_BIAS);
    return size == 0 ? -FY_INFINITY : size < FY_INFINITY ? exponent : size;
}

/* The nearest exponent that a normal number can have. */
FY_FUNCTION T FY_NAME(fy_normal_exponent)(T exponent) {
    T below = exponent < FY_EXPONENT_BIAS ? exponent : (T)FY_EXPONENT_BIAS;
    return below > 1 - FY_EXPONENT_BIAS ? below : (T)(1 - FY_EXPONENT_BIAS);
}

/* Three factors span every ratio of two numbers. The most extreme comes last, so a product before
 * it rounds only if the result is 0 anyway. */
FY_FUNCTION T FY_NAME(fy_times_two_to)(T a, T b) {
    T exponent = M(rint)(b);
    T last = FY_NAME(fy_normal_exponent)(exponent);
    T middle = FY_NAME(fy_normal_exponent)(exponent - last);
    T first = FY_NAME(fy_normal_exponent)(exponent - last - middle);
    a *= FY_NAME(fy_two_to)(FY_NAME(fy_bits_of)(first + FY_ROUNDER));
    a *= FY_NAME(fy_two_to)(FY_NAME(fy_bits_of)(middle + FY_ROUNDER));
    a *= FY_NAME(fy_two_to)(FY_NAME(fy_bits_of)(last + FY_ROUNDER));
    return FY_NAME(fy_unless_nan)(b, a);
}
