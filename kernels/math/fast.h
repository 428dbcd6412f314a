/* Elementary functions with no branches, calls or tables, so that a compiler vectorises a loop over
 * them and each lane's result depends on that lane alone. A template over f32 and f64. The
 * polynomials are Taylor series or, for f32's exponential, sine and cosine, minimax fits. Each is
 * within a quarter of the last place. */
#include "math/precision.h"

/* Adding this rounds to an integer, which then stands in the low bits of the sum. */
#define FY_ROUNDER FY_PICK(0x1.8p23, 0x1.8p52)
/* ln 2 in two parts; the first has so few bits that its product with an exponent is exact. */
#define FY_LN2_HIGH FY_PICK(0x1.62e4p-1, 0x1.62e42feep-1)
#define FY_LN2_LOW FY_PICK(0x1.7f7d1cp-20, 0x1.a39ef35793c76p-33)

/* 2 to the power of the integer in the low bits. */
FY_FUNCTION T FY_NAME(fy_two_to)(U exponent) {
    return FY_NAME_OF_BITS((exponent + FY_EXPONENT_BIAS) << FY_FRACTION_BITS);
}

/* x, or `limit` with the sign of x if that is smaller. What becomes of a NaN is left open. Integers
 * are used where one instruction compares and picks, as compilers take several for real numbers. */
FY_FUNCTION T FY_NAME(fy_capped)(T x, T limit) {
#if FY_BITS == 32
    int32_t below = FY_MIN((int32_t)fy_bits_of_f32(x), (int32_t)fy_bits_of_f32(limit));
    return fy_f32_of_bits(FY_MIN((U)below, fy_bits_of_f32(-limit)));
#else
    return M(fabs)(x) > limit ? M(copysign)(limit, x) : x;
#endif
}

/* exp(r) - 1 for |r| up to half of ln 2. */
FY_FUNCTION T FY_NAME(fy_exp_series)(T r) {
#if FY_BITS == 32
    T high = FY_MAD(1.387067838e-03f, r * r, FY_MAD(8.366265334e-03f, r, 4.166743532e-02f));
    T p = FY_MAD(high, r * r, FY_MAD(1.666654646e-01f, r, 4.999999702e-01f));
#else
    T p = FY_MAD(K(1.0) / K(6227020800.0), r, K(1.0) / 479001600);
    p = FY_MAD(p, r, K(1.0) / 39916800);
    p = FY_MAD(p, r, K(1.0) / 3628800);
    p = FY_MAD(p, r, K(1.0) / 362880);
    p = FY_MAD(p, r, K(1.0) / 40320);
    p = FY_MAD(p, r, K(1.0) / 5040);
    p = FY_MAD(p, r, K(1.0) / 720);
    p = FY_MAD(p, r, K(1.0) / 120);
    p = FY_MAD(p, r, K(1.0) / 24);
    p = FY_MAD(p, r, K(1.0) / 6);
    p = FY_MAD(p, r, K(0.5));
#endif
    return FY_MAD(p, r * r, r);
}

/* x less k times ln 2. */
FY_FUNCTION T FY_NAME(fy_exp_rest)(T x, T k) {
    return FY_MAD(k, -FY_LN2_LOW, FY_MAD(k, -FY_LN2_HIGH, x));
}

/* exp(rest) times 2^k, where `rounded` is k + FY_ROUNDER + twice the bias; or a NaN if x is one.
 * Two factors reach the subnormals and the last binade, which one could not. */
FY_FUNCTION T FY_NAME(fy_exp_of_parts)(T x, T rounded, T rest) {
    T fraction = FY_NAME(fy_exp_series)(rest);
    U exponents = FY_NAME(fy_bits_of)(rounded) << FY_FRACTION_BITS;
    U first = FY_NAME(fy_bits_of)(rounded) >> 1 << FY_FRACTION_BITS;
    U second = exponents - first;
#if FY_BITS == 32
    second |= 0 - (U)(x != x);
#else
    (void)x;
#endif
    T scale = FY_NAME_OF_BITS(first);
    return FY_MAD(fraction, scale, scale) * FY_NAME_OF_BITS(second);
}

FY_FUNCTION T FY_NAME(fy_fast_exp)(T x) {
    T rounder = FY_ROUNDER + 2 * FY_EXPONENT_BIAS;
    T capped = FY_NAME(fy_capped)(x, FY_PICK(105.0, 746.0));
    T rounded = FY_MAD(capped, FY_LOG2_E, rounder);
    return FY_NAME(fy_exp_of_parts)(x, rounded, FY_NAME(fy_exp_rest)(capped, rounded - rounder));
}

FY_FUNCTION T FY_NAME(fy_fast_exp2)(T x) {
    T rounder = FY_ROUNDER + 2 * FY_EXPONENT_BIAS;
    T capped = FY_NAME(fy_capped)(x, FY_PICK(152.0, 1077.0));
    T rounded = capped + rounder;
    return FY_NAME(fy_exp_of_parts)(x, rounded, (capped - (rounded - rounder)) * FY_LN2);
}

/* exp(x) - 1 for x from 0 to 80. Where `roughly`, the error grows with x by about x / 2 places. */
FY_FUNCTION T FY_NAME(fy_exp_less_one)(T x, int roughly) {
    T rounder = FY_ROUNDER + FY_EXPONENT_BIAS;
    T rounded = FY_MAD(x, FY_LOG2_E, rounder);
    T k = rounded - rounder;
    T rest = roughly ? FY_MAD(k, -FY_LN2, x) : FY_NAME(fy_exp_rest)(x, k);
    T scale = FY_NAME_OF_BITS(FY_NAME(fy_bits_of)(rounded) << FY_FRACTION_BITS);
    return FY_MAD(scale, FY_NAME(fy_exp_series)(rest), scale - K(1.0));
}

/* The quotient shrinks an error of the exponential faster than that grows. */
FY_FUNCTION T FY_NAME(fy_fast_tanh)(T x) {
    T twice = M(fabs)(x) * 2;
    T grown = FY_NAME(fy_exp_less_one)(K(40.0) < twice ? K(40.0) : twice, 1);
    return M(copysign)(grown / (grown + 2), x);
}

FY_FUNCTION T FY_NAME(fy_fast_sinh)(T x) {
    T grown = FY_NAME(fy_exp_less_one)(M(fabs)(x), 0);
    return M(copysign)(K(0.5) * (grown + grown / (grown + 1)), x);
}

FY_FUNCTION T FY_NAME(fy_fast_cosh)(T x) {
    T grown = FY_NAME(fy_exp_less_one)(M(fabs)(x), 0) + 1;
    return K(0.5) * grown + K(0.5) / grown;
}

/* (2 atanh(s) - 2 s) / s^3, where z is s^2 and |s| is at most 0.172. */
FY_FUNCTION T FY_NAME(fy_atanh_series)(T z) {
#if FY_BITS == 32
    T p = K(2.0) / 9;
#else
    T p = FY_MAD(K(2.0) / 21, z, K(2.0) / 19);
    p = FY_MAD(p, z, K(2.0) / 17);
    p = FY_MAD(p, z, K(2.0) / 15);
    p = FY_MAD(p, z, K(2.0) / 13);
    p = FY_MAD(p, z, K(2.0) / 11);
    p = FY_MAD(p, z, K(2.0) / 9);
#endif
    p = FY_MAD(p, z, K(2.0) / 7);
    p = FY_MAD(p, z, K(2.0) / 5);
    return FY_MAD(p, z, K(2.0) / 3);
}

FY_FUNCTION T FY_NAME(fy_fast_log)(T x) {
    int subnormal = x < FY_PICK(0x1p-126, 0x1p-1022);
    U bits = FY_NAME(fy_bits_of)(x * (subnormal ? K(0x1p60) : K(1.0)));
    /* x is 2^k times a number between the square roots of a half and of 2. */
    U root = FY_NAME(fy_bits_of)(K(0.70710678118654752));
    U shifted = bits + (FY_NAME(fy_bits_of)(K(1.0)) - root);
    T f = FY_NAME_OF_BITS((shifted & (((U)1 << FY_FRACTION_BITS) - 1)) + root) - 1;
    T biased = FY_NAME_OF_BITS(FY_NAME(fy_bits_of)(FY_ROUNDER) + (shifted >> FY_FRACTION_BITS));
    T k =
        biased - (subnormal ? FY_ROUNDER + (FY_EXPONENT_BIAS + 60) : FY_ROUNDER + FY_EXPONENT_BIAS);
    /* log(1 + f) is 2 atanh(s). */
    T s = f / (f + 2);
    T z = s * s;
    T small = FY_MAD(s, FY_MAD(FY_NAME(fy_atanh_series)(z), z, -f), k * FY_LN2_LOW);
    T result = FY_MAD(k, FY_LN2_HIGH, f + small);
    T special = x == 0 ? -FY_INFINITY : x < 0 ? FY_NAN : x;
    return (x > 0) & (x < FY_INFINITY) ? result : special;
}

/* One step of Newton's method, with a residual that is nearly exact, so that cubes come out right.
 * A tiny x is scaled up, or that residual would underflow. */
FY_FUNCTION T FY_NAME(fy_fast_cbrt)(T x) {
    int tiny = M(fabs)(x) < FY_PICK(0x1p-60, 0x1p-600);
    T size = M(fabs)(x) * (tiny ? K(0x1p120) : K(1.0));
    T guess = FY_NAME(fy_fast_exp)(FY_NAME(fy_fast_log)(size) * (K(1.0) / 3));
    T square = guess * guess;
    T excess = M(fma)(square, guess, -size) + M(fma)(guess, guess, -square) * guess;
    T root = (guess - excess / (3 * square)) * (tiny ? K(0x1p-40) : K(1.0));
    return (size > 0) & (size < FY_INFINITY) ? M(copysign)(root, x) : x;
}

/* log(1 + x) for finite x > -1: the second term restores what rounding the sum lost. */
FY_FUNCTION T FY_NAME(fy_log_one_plus)(T x) {
    T sum = x + 1;
    return FY_NAME(fy_fast_log)(sum) + (x - (sum - 1)) / sum;
}

FY_FUNCTION T FY_NAME(fy_fast_log1p)(T x) {
    T result = FY_NAME(fy_log_one_plus)(x);
    return (x == 0) | (x == FY_INFINITY) ? x : x == -1 ? -FY_INFINITY : result;
}

FY_FUNCTION T FY_NAME(fy_fast_asinh)(T x) {
    T size = M(fabs)(x);
    int large = size > K(1e9);
    T above_one = large ? size - 1 : size + size * size / (M(sqrt)(size * size + 1) + 1);
    T result = FY_NAME(fy_log_one_plus)(above_one) + (large ? FY_LN2 : K(0.0));
    return M(copysign)(size < FY_INFINITY ? result : size, x);
}

FY_FUNCTION T FY_NAME(fy_fast_acosh)(T x) {
    int large = x > K(1e9);
    T less = x - 1;
    T above_one = large ? less : less + M(sqrt)(less * (x + 1));
    T result = FY_NAME(fy_log_one_plus)(above_one) + (large ? FY_LN2 : K(0.0));
    return x < 1 ? FY_NAN : x < FY_INFINITY ? result : x;
}

/* x less the multiple of pi/2 that `rounded` holds, for |x| up to 1e5. Pi/2 comes in three parts,
 * and the products must be fused. */
FY_FUNCTION T FY_NAME(fy_quarter_turn_rest)(T x, T rounded) {
    T k = rounded - FY_ROUNDER;
    T r = M(fma)(k, -FY_PICK(0x1.921fb6p0, 0x1.921fb54442d18p0), x);
    r = M(fma)(k, -FY_PICK(-0x1.777a5cp-25, 0x1.1a62633145c07p-54), r);
    return M(fma)(k, -FY_PICK(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110), r);
}

/* These two are for |r| up to pi/4. */
FY_FUNCTION T FY_NAME(fy_sine_series)(T r) {
    T z = r * r;
#if FY_BITS == 32
    T p = FY_MAD(FY_MAD(-1.950649894e-04f, z, 8.332099766e-03f), z, -1.666665375e-01f);
#else
    T p = FY_MAD(K(1.0) / K(355687428096000.0), z, K(-1.0) / K(1307674368000.0));
    p = FY_MAD(p, z, K(1.0) / K(6227020800.0));
    p = FY_MAD(p, z, K(-1.0) / 39916800);
    p = FY_MAD(p, z, K(1.0) / 362880);
    p = FY_MAD(p, z, K(-1.0) / 5040);
    p = FY_MAD(p, z, K(1.0) / 120);
    p = FY_MAD(p, z, K(-1.0) / 6);
#endif
    return FY_MAD(p * z, r, r);
}

FY_FUNCTION T FY_NAME(fy_cosine_series)(T r) {
    T z = r * r;
#if FY_BITS == 32
    T p = FY_MAD(FY_MAD(2.441208562e-05f, z, -1.388713019e-03f), z, 4.166664183e-02f);
#else
    T p = FY_MAD(K(1.0) / K(20922789888000.0), z, K(-1.0) / K(87178291200.0));
    p = FY_MAD(p, z, K(1.0) / 479001600);
    p = FY_MAD(p, z, K(-1.0) / 3628800);
    p = FY_MAD(p, z, K(1.0) / 40320);
    p = FY_MAD(p, z, K(-1.0) / 720);
    p = FY_MAD(p, z, K(1.0) / 24);
#endif
    p = FY_MAD(p, z, K(-0.5));
    return FY_MAD(p, z, K(1.0));
}

/* The sine of |x| + turns * pi/2, negated if the top bit of `flip` is set. */
FY_FUNCTION T FY_NAME(fy_turned_sine)(T x, U turns, U flip) {
    T rounded = FY_MAD(M(fabs)(x), 1 / FY_HALF_PI, FY_ROUNDER);
    T r = FY_NAME(fy_quarter_turn_rest)(M(fabs)(x), rounded);
    U quadrant = FY_NAME(fy_bits_of)(rounded) + turns;
    U sine = FY_NAME(fy_bits_of)(FY_NAME(fy_sine_series)(r));
    U cosine = FY_NAME(fy_bits_of)(FY_NAME(fy_cosine_series)(r));
    U sign = (quadrant << (FY_BITS - 2) ^ flip) & FY_SIGN_BIT;
    /* Processors pick between vectors by the top bits of a third. */
    return FY_NAME_OF_BITS(((FY_SIGNED)(quadrant << (FY_BITS - 1)) < 0 ? cosine : sine) ^ sign);
}

FY_FUNCTION T FY_NAME(fy_fast_sin)(T x) {
    return FY_NAME(fy_turned_sine)(x, 0, FY_NAME(fy_bits_of)(x));
}

FY_FUNCTION T FY_NAME(fy_fast_cos)(T x) {
    return FY_NAME(fy_turned_sine)(x, 1, 0);
}

FY_FUNCTION T FY_NAME(fy_fast_tan)(T x) {
    return FY_NAME(fy_fast_sin)(x) / FY_NAME(fy_fast_cos)(x);
}
