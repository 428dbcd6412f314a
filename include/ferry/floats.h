/* Further elementwise functions of floats. They broadcast, promote and fuse as those of
 * elementwise.h do, and take integers as the default float. A result whose pointer is NULL is
 * left out. */
#ifndef FERRY_FLOATS_H
#define FERRY_FLOATS_H

#include <ferry/special.h>
#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

/* x is fraction * 2^exponent, where the fraction's magnitude is at least a half and below 1, and
 * the exponent is i32. A zero, an infinity or a NaN is its own fraction, with an exponent of 0. */
FY_API fy_status fy_frexp(const fy_tensor *x, fy_tensor **fraction, fy_tensor **exponent);

/* x is fraction + whole, and both have its sign. An infinity has no fraction. */
FY_API fy_status fy_modf(const fy_tensor *x, fy_tensor **fraction, fy_tensor **whole);

/* The step to the next value of the type away from zero. From a zero it is upwards. */
FY_API fy_tensor *fy_spacing(const fy_tensor *x);

/* 1 / sqrt(x) */
FY_API fy_tensor *fy_rsqrt(const fy_tensor *x);

/* sin(pi x) / (pi x), which is 1 at 0. It takes complex numbers too. */
FY_API fy_tensor *fy_sinc(const fy_tensor *x);

typedef struct fy_isclose_options {
    size_t size;
    fy_optional relative_tolerance FY_OR_ZERO; /* 1e-5 if absent */
    fy_optional absolute_tolerance FY_OR_ZERO; /* 1e-8 if absent */
    bool equal_nan FY_OR_ZERO;                 /* two NaNs are close */
} fy_isclose_options;

/* Whether a == b, or b is finite and |a - b| <= absolute + relative * |b|. It takes complex numbers
 * too. The tolerances are real, and broadcast with the operands. */
FY_API fy_tensor *fy_isclose(const fy_tensor *a, const fy_tensor *b,
                             const fy_isclose_options *options);

/* Each is real, broadcasts with `x`, and is cast to its type. */
typedef struct fy_nan_to_num_options {
    size_t size;
    fy_optional nan FY_OR_ZERO;               /* 0 if absent */
    fy_optional positive_infinity FY_OR_ZERO; /* the highest finite value if absent */
    fy_optional negative_infinity FY_OR_ZERO; /* the lowest */
} fy_nan_to_num_options;

/* Replaces what is not finite, in each part of a complex number. Integers and bools are copied. */
FY_API fy_tensor *fy_nan_to_num(const fy_tensor *x, const fy_nan_to_num_options *options);

FY_END_DECLARATIONS

#endif
