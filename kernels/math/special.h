/* The functions of ferry/special.h, as a template over f32 and f64 that follows math/real.h. Only a
 * source that calls one includes it. Like those of math/fast.h they have no branches, calls or
 * tables, and they need no fused multiply-add. The polynomials and their ratios are minimax fits,
 * within about a quarter of the last place. */
#include "math/precision.h"

/* Three more steps of Horner's rule. */
#define FY_HORNER(p, x, a, b, c) FY_MAD(FY_MAD(FY_MAD(p, x, a), x, b), x, c)

/* |x|, or `limit` if that is smaller. A NaN stays one. */
FY_FUNCTION T FY_NAME(fy_size_up_to)(T x, T limit) {
    return limit < M(fabs)(x) ? limit : M(fabs)(x);
}

/* The first half of the digits of x. The product of two such numbers is exact. */
FY_FUNCTION T FY_NAME(fy_leading)(T x) {
    return FY_NAME_OF_BITS(FY_NAME(fy_bits_of)(x) & (0 - ((U)2 << FY_FRACTION_BITS / 2)));
}

/* factor * exp(high + low), where `low` is small and the sum would round. The exponential may lie
 * beyond the type's range, by less than half of it. */
FY_FUNCTION T FY_NAME(fy_times_exp)(T factor, T high, T low) {
    T rounded = FY_MAD(high + low, FY_LOG2_E, FY_ROUNDER);
    T k = rounded - FY_ROUNDER;
    T fraction = FY_NAME(fy_exp_series)(FY_NAME(fy_exp_rest)(high, k) + low);
    U first = FY_NAME(fy_bits_of)(FY_MAD(k, K(0.5), FY_ROUNDER));
    U second = FY_NAME(fy_bits_of)(rounded) - first;
    return FY_MAD(fraction, factor, factor) * FY_NAME(fy_two_to)(first) *
           FY_NAME(fy_two_to)(second);
}

#include "math/bessel.h"
#include "math/gamma.h"
#include "math/normal.h"
