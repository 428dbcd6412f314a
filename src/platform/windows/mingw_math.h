/* MinGW's own mathematical functions run on the x87, whose precision differs between threads, and
 * some are wrong for large arguments: sin, cos, pow and fma. The build puts this file before the
 * host's loops, which sends their calls to the system's C library. */
#ifndef FYI_MINGW_MATH_H
#define FYI_MINGW_MATH_H

#define FYI_BOTH_WIDTHS(X, name, count) X(double, name, count) X(float, name##f, count)

/* X(type, name, how many arguments) */
/* clang-format off */
#define FYI_SYSTEM_MATH(X)                                                                  \
    FYI_BOTH_WIDTHS(X, sin, 1) FYI_BOTH_WIDTHS(X, cos, 1) FYI_BOTH_WIDTHS(X, asinh, 1)      \
    FYI_BOTH_WIDTHS(X, atanh, 1) FYI_BOTH_WIDTHS(X, expm1, 1) FYI_BOTH_WIDTHS(X, log, 1)    \
    FYI_BOTH_WIDTHS(X, log1p, 1) FYI_BOTH_WIDTHS(X, log2, 1) FYI_BOTH_WIDTHS(X, atan2, 2)   \
    FYI_BOTH_WIDTHS(X, fma, 3) X(double, exp, 1) X(double, pow, 2) X(float, tanf, 1)        \
    X(float, asinf, 1) X(float, acosf, 1) X(float, atanf, 1) X(float, log10f, 1)
/* clang-format on */

#define FYI_PARAMETERS_1(type) (type a)
#define FYI_PARAMETERS_2(type) (type a, type b)
#define FYI_PARAMETERS_3(type) (type a, type b, type c)

#ifdef FYI_ISA
#define FYI_REDIRECT(type, name, count) \
    type name FYI_PARAMETERS_##count(type) __asm__("fyi_system_" #name);
FYI_SYSTEM_MATH(FYI_REDIRECT)
#endif

#endif
