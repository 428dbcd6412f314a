/* Special functions of real numbers. They broadcast, promote and fuse as those of elementwise.h do,
 * and take integers as the default float. f16 and bf16 are computed in f32 and rounded once.
 *
 * Each states its largest error in f32 and f64, in units in the last place of the result (ULP). The
 * bound holds in the tails, beside zeros and poles, and up to overflow. It holds for subnormal
 * results too, on a device that has them. NaN and arguments outside the domain give NaN. */
#ifndef FERRY_SPECIAL_H
#define FERRY_SPECIAL_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* The gamma function, within 6 ULP. A factorial that the type can hold is exact. A zero gives the
 * infinity of its sign, and a negative whole number or -inf gives NaN. */
FY_API fy_tensor *fy_gamma(const fy_tensor *x);

/* log |gamma(x)| and its derivative, within 12 ULP. For a negative x, where their zeros come from a
 * difference, the unit is that of the largest of |f(x)|, |f(1 - x)| and 1.
 *
 * gammaln is inf at the poles, and an infinity gives itself. digamma is -inf at 0, inf at -0, and
 * NaN at negative whole numbers and -inf. */
FY_API fy_tensor *fy_gammaln(const fy_tensor *x);
FY_API fy_tensor *fy_digamma(const fy_tensor *x);

/* 1 - erf(x), and that times exp(x^2), within 14 ULP. */
FY_API fy_tensor *fy_erfc(const fy_tensor *x);
FY_API fy_tensor *fy_erfcx(const fy_tensor *x);

/* The probability that a standard normal number is below x, within 14 ULP. */
FY_API fy_tensor *fy_ndtr(const fy_tensor *x);

/* The inverses of erf and of ndtr, within 6 ULP. They are infinite at the ends of their domains. */
FY_API fy_tensor *fy_erfinv(const fy_tensor *y);
FY_API fy_tensor *fy_ndtri(const fy_tensor *p);

/* 1 / (1 + exp(-x)), which is fy_sigmoid, and its inverse log(p / (1 - p)), within 6 ULP. */
FY_API fy_tensor *fy_expit(const fy_tensor *x);
FY_API fy_tensor *fy_logit(const fy_tensor *p);

/* x log(y), within 6 ULP. It is 0 where x is, unless y is NaN. */
FY_API fy_tensor *fy_xlogy(const fy_tensor *x, const fy_tensor *y);

/* The modified Bessel functions of the first kind and orders 0 and 1, and the same times exp(-|x|),
 * within 8 ULP. At an infinity each gives its limit. */
FY_API fy_tensor *fy_i0(const fy_tensor *x);
FY_API fy_tensor *fy_i1(const fy_tensor *x);
FY_API fy_tensor *fy_i0e(const fy_tensor *x);
FY_API fy_tensor *fy_i1e(const fy_tensor *x);

FY_END_DECLARATIONS

#endif
