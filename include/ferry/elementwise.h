/* Elementwise operations. */
#ifndef FERRY_ELEMENTWISE_H
#define FERRY_ELEMENTWISE_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* Operands broadcast and promote as in the Array API standard, whose special cases hold. The calls
 * are deferred and fused into one kernel, with the results of running each at once, bit for bit. */

/* Arithmetic. Integers wrap around. On bools, add is "or" and mul is "and". */
FY_API fy_tensor *fy_add(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_sub(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_mul(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_negative(const fy_tensor *x);
FY_API fy_tensor *fy_positive(const fy_tensor *x);
FY_API fy_tensor *fy_square(const fy_tensor *x);

/* The magnitude, which is real for a complex number. */
FY_API fy_tensor *fy_abs(const fy_tensor *x);

/* -1, 0 or 1; x / |x| for a complex number. */
FY_API fy_tensor *fy_sign(const fy_tensor *x);

/* True division: integers give the default float. */
FY_API fy_tensor *fy_div(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_reciprocal(const fy_tensor *x);

/* Division that rounds down, and what it leaves, which has the divisor's sign. An integer divided
 * by zero gives 0 from both. */
FY_API fy_tensor *fy_floor_divide(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_remainder(const fy_tensor *a, const fy_tensor *b);

/* What a division that rounds towards zero leaves, which has the sign of `a`. */
FY_API fy_tensor *fy_fmod(const fy_tensor *a, const fy_tensor *b);

/* The greatest common divisor and the least common multiple of the magnitudes of integers. */
FY_API fy_tensor *fy_gcd(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_lcm(const fy_tensor *a, const fy_tensor *b);

/* Exact for integers, where a negative exponent gives the true result truncated: 0 unless the base
 * is 1 or -1. */
FY_API fy_tensor *fy_pow(const fy_tensor *a, const fy_tensor *b);

/* A NaN in any operand gives NaN. */
FY_API fy_tensor *fy_maximum(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_minimum(const fy_tensor *a, const fy_tensor *b);

/* A NaN in one operand gives the other. */
FY_API fy_tensor *fy_fmax(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_fmin(const fy_tensor *a, const fy_tensor *b);

/* A weak integer bound may lie beyond the type on its own side: a u8 can be clipped to 300. */
FY_API fy_tensor *fy_clip(const fy_tensor *x, const fy_tensor *low, const fy_tensor *high);

/* Rounding keeps the type. fy_round takes halves to the even neighbour. */
FY_API fy_tensor *fy_floor(const fy_tensor *x);
FY_API fy_tensor *fy_ceil(const fy_tensor *x);
FY_API fy_tensor *fy_trunc(const fy_tensor *x);
FY_API fy_tensor *fy_round(const fy_tensor *x);

/* Math functions, real and complex. Integers give the default float. */
FY_API fy_tensor *fy_sqrt(const fy_tensor *x);
FY_API fy_tensor *fy_exp(const fy_tensor *x);
FY_API fy_tensor *fy_expm1(const fy_tensor *x);
FY_API fy_tensor *fy_log(const fy_tensor *x);
FY_API fy_tensor *fy_log1p(const fy_tensor *x);
FY_API fy_tensor *fy_log2(const fy_tensor *x);
FY_API fy_tensor *fy_log10(const fy_tensor *x);
FY_API fy_tensor *fy_sin(const fy_tensor *x);
FY_API fy_tensor *fy_cos(const fy_tensor *x);
FY_API fy_tensor *fy_tan(const fy_tensor *x);
FY_API fy_tensor *fy_asin(const fy_tensor *x);
FY_API fy_tensor *fy_acos(const fy_tensor *x);
FY_API fy_tensor *fy_atan(const fy_tensor *x);
FY_API fy_tensor *fy_sinh(const fy_tensor *x);
FY_API fy_tensor *fy_cosh(const fy_tensor *x);
FY_API fy_tensor *fy_tanh(const fy_tensor *x);
FY_API fy_tensor *fy_asinh(const fy_tensor *x);
FY_API fy_tensor *fy_acosh(const fy_tensor *x);
FY_API fy_tensor *fy_atanh(const fy_tensor *x);

/* Math functions of real numbers. Integers give the default float. */
FY_API fy_tensor *fy_erf(const fy_tensor *x);
FY_API fy_tensor *fy_sigmoid(const fy_tensor *x);
FY_API fy_tensor *fy_cbrt(const fy_tensor *x);
FY_API fy_tensor *fy_exp2(const fy_tensor *x);
FY_API fy_tensor *fy_atan2(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_hypot(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_logaddexp(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_logaddexp2(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_copysign(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_nextafter(const fy_tensor *a, const fy_tensor *b);

/* floor(log2(|x|)), exactly. */
FY_API fy_tensor *fy_logb(const fy_tensor *x);

/* a * 2^round(b), rounded once. Infinite exponents count as very large ones. */
FY_API fy_tensor *fy_ldexp(const fy_tensor *a, const fy_tensor *b);

/* 0 below zero, 1 above it, and `at_zero` there. */
FY_API fy_tensor *fy_heaviside(const fy_tensor *x, const fy_tensor *at_zero);

/* The parts of complex numbers, as views that can be written. A tensor that is not complex is its
 * own real part, and its imaginary part is a broadcast zero. */
FY_API fy_tensor *fy_real(const fy_tensor *x);
FY_API fy_tensor *fy_imag(const fy_tensor *x);

FY_API fy_tensor *fy_conj(const fy_tensor *x);

/* real + imaginary * i, from two real tensors. */
FY_API fy_tensor *fy_make_complex(const fy_tensor *real, const fy_tensor *imaginary);

/* Comparisons and tests, which give bool. Integers are compared exactly with floats and with each
 * other, whatever their types, weak ones included. A weak float first takes the type of a float
 * tensor. Complex numbers have no order. */
FY_API fy_tensor *fy_equal(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_not_equal(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_less(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_less_equal(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_greater(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_greater_equal(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_isnan(const fy_tensor *x);
FY_API fy_tensor *fy_isinf(const fy_tensor *x);
FY_API fy_tensor *fy_isfinite(const fy_tensor *x);
FY_API fy_tensor *fy_signbit(const fy_tensor *x);

/* Logic on any type, where non-zero is true. */
FY_API fy_tensor *fy_logical_and(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_logical_or(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_logical_xor(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_logical_not(const fy_tensor *x);

/* Bits of integers and bools. A shift by the type's width or more, or by a negative count, shifts
 * every bit out. */
FY_API fy_tensor *fy_bitwise_and(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_bitwise_or(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_bitwise_xor(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_bitwise_left_shift(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_bitwise_right_shift(const fy_tensor *a, const fy_tensor *b);
FY_API fy_tensor *fy_bitwise_invert(const fy_tensor *x);

/* The number of 1 bits in the magnitude of an integer, in its own type. */
FY_API fy_tensor *fy_bitwise_count(const fy_tensor *x);

/* `a` where the condition is non-zero, else `b`. */
FY_API fy_tensor *fy_where(const fy_tensor *condition, const fy_tensor *a, const fy_tensor *b);

FY_END_DECLARATIONS

#endif
