/* Complex arithmetic and functions with the special cases of the Array API standard, as a template
 * over c64 and c128. The inverse functions use Kahan's formulas, which respect the branch cuts. */

#define FY_MAKE(real, imag) FY_NAME(fy_make)(real, imag)
/* Beyond this, adding 1 to a square changes nothing. */
#define FY_LARGE K(1e9)

FY_FUNCTION T FY_NAME(fy_make)(R real, R imag) {
    return FY_REAL(fy_pair)(real, imag);
}

FY_FUNCTION T FY_NAME(fy_sum)(T a, T b) {
    return FY_MAKE(a.real + b.real, a.imag + b.imag);
}

/* GCC's vectoriser fuses a difference of products beside a sum of products even with contraction
 * off, so the minus sign is hidden from it. */
FY_FUNCTION T FY_NAME(fy_product)(T a, T b) {
    R opposite = FY_REAL(fy_flip_sign)(a.imag);
    return FY_MAKE(a.real * b.real + opposite * b.imag, a.real * b.imag + a.imag * b.real);
}

FY_FUNCTION T FY_NAME(fy_scaled)(T z, R factor) {
    return FY_MAKE(z.real * factor, z.imag * factor);
}

/* Times i, and divided by i. */
FY_FUNCTION T FY_NAME(fy_turn)(T z) {
    return FY_MAKE(-z.imag, z.real);
}

FY_FUNCTION T FY_NAME(fy_turn_back)(T z) {
    return FY_MAKE(z.imag, -z.real);
}

FY_FUNCTION int FY_NAME(fy_is_large)(T z) {
    return (M(fabs)(z.real) > FY_LARGE) | (M(fabs)(z.imag) > FY_LARGE);
}

/* A power of two that takes a number away from both ends of the range, where the sum of its parts
 * would overflow or lose bits. With `inverse`, its reciprocal. */
FY_FUNCTION R FY_NAME(fy_safe_scale)(T z, int inverse) {
    R size = M(fabs)(z.real) + M(fabs)(z.imag);
    R for_small = size < K(0x1p-100) ? (inverse ? K(0x1p-60) : K(0x1p60)) : K(1.0);
    return size > FY_LARGE ? (inverse ? K(2.0) : K(0.5)) : for_small;
}

/* Smith's method: dividing by the larger part first avoids squaring. */
FY_FUNCTION T FY_NAME(fy_quotient)(T a, T b) {
    R back = FY_NAME(fy_safe_scale)(a, 1) * FY_NAME(fy_safe_scale)(b, 0);
    a = FY_NAME(fy_scaled)(a, FY_NAME(fy_safe_scale)(a, 0));
    b = FY_NAME(fy_scaled)(b, FY_NAME(fy_safe_scale)(b, 0));
    int steep = M(fabs)(b.imag) > M(fabs)(b.real);
    R larger = steep ? b.imag : b.real;
    R smaller = steep ? -b.real : b.imag;
    R x = steep ? a.imag : a.real;
    R y = steep ? -a.real : a.imag;
    int zero = (larger == 0) & (smaller == 0);
    R ratio = smaller / larger;
    R divisor = zero ? K(0.0) : larger + smaller * ratio;
    R opposite = FY_REAL(fy_flip_sign)(x); /* as in fy_product */
    return FY_MAKE((zero ? x : x + y * ratio) / divisor * back,
                   (zero ? y : y + opposite * ratio) / divisor * back);
}

FY_FUNCTION T FY_NAME(fy_direction)(T z) {
    z = FY_NAME(fy_scaled)(z, FY_NAME(fy_safe_scale)(z, 0));
    R norm = FY_REAL(fy_norm)(z.real, z.imag);
    if (z.real != z.real || z.imag != z.imag)
        return FY_MAKE(FY_NAN, FY_NAN);
    return norm == 0 ? FY_ZERO : FY_MAKE(z.real / norm, z.imag / norm);
}

/* a * b, except that an exact zero in b wins over an infinity or a NaN in a. */
FY_FUNCTION R FY_NAME(fy_times_or_zero)(R a, R b) {
    return b == 0 ? M(copysign)(K(1.0), a == a ? a : K(1.0)) * b : a * b;
}

FY_SLOW_FUNCTION T FY_NAME(fy_sqrt)(T z) {
    if (FY_IS_INFINITE(z.imag))
        return FY_MAKE(FY_INFINITY, z.imag);
    if (FY_IS_INFINITE(z.real))
        return z.real > 0 ? FY_MAKE(z.real, z.imag * 0)
                          : FY_MAKE(M(fabs)(z.imag * 0), M(copysign)(z.real, z.imag));
    if (z.real == 0 && z.imag == 0)
        return FY_MAKE(0, z.imag);
    int large = FY_NAME(fy_is_large)(z);
    T scaled = FY_NAME(fy_scaled)(z, large ? K(0.25) : K(0x1p60));
    R sum = M(fabs)(scaled.real) + FY_REAL(fy_norm)(scaled.real, scaled.imag);
    R root = M(sqrt)(sum / 2) * (large ? K(2.0) : K(0x1p-30));
    R other = z.imag / (2 * root);
    return z.real >= 0 ? FY_MAKE(root, other) : FY_MAKE(M(fabs)(other), M(copysign)(root, z.imag));
}

/* factor * exp(x) * (cosine + i sine), which is finite a little beyond where exp(x) is. */
FY_FUNCTION T FY_NAME(fy_grown)(R x, R factor, R cosine, R sine) {
    R first = M(exp)(x > 80 ? x / 2 : x);
    R second = (x > 80 ? first : K(1.0)) * factor;
    return FY_MAKE(first * cosine * second, sine == 0 ? sine : first * sine * second);
}

FY_SLOW_FUNCTION T FY_NAME(fy_exp)(T z) {
    if (FY_IS_INFINITE(z.real) && !FY_IS_FINITE(z.imag))
        return z.real < 0 ? FY_ZERO : FY_MAKE(z.real, FY_NAN);
    return FY_NAME(fy_grown)(z.real, 1, M(cos)(z.imag), M(sin)(z.imag));
}

FY_SLOW_FUNCTION T FY_NAME(fy_expm1)(T z) {
    T whole = FY_NAME(fy_exp)(z);
    if (!(M(fabs)(z.real) < 1))
        return FY_MAKE(whole.real - 1, whole.imag);
    R half_sine = M(sin)(z.imag / 2);
    R real = M(expm1)(z.real) * M(cos)(z.imag) - 2 * half_sine * half_sine;
    return FY_MAKE(real + 0, whole.imag);
}

FY_SLOW_FUNCTION T FY_NAME(fy_log)(T z) {
    R x = FY_MAX(M(fabs)(z.real), M(fabs)(z.imag));
    R y = FY_MIN(M(fabs)(z.real), M(fabs)(z.imag));
    R angle = M(atan2)(z.imag, z.real);
    if (x > K(0.5) && x < 2 && angle == angle)
        return FY_MAKE(M(log1p)(M(fma)(y, y, (x - 1) * (x + 1))) / 2, angle);
    R shift = x > FY_LARGE ? K(-1.0) : x < 1 / FY_LARGE ? K(60.0) : K(0.0);
    T scaled = FY_NAME(fy_scaled)(z, shift < 0 ? K(0.5) : shift > 0 ? K(0x1p60) : K(1.0));
    return FY_MAKE(M(log)(FY_REAL(fy_norm)(scaled.real, scaled.imag)) - shift * FY_LN2, angle);
}

FY_SLOW_FUNCTION T FY_NAME(fy_log1p)(T z) {
    if (M(fabs)(z.real) < K(0.5) && M(fabs)(z.imag) < K(0.5))
        return FY_MAKE(M(log1p)(z.real * (z.real + 2) + z.imag * z.imag) / 2,
                       M(atan2)(z.imag, z.real + 1));
    return FY_NAME(fy_log)(FY_MAKE(z.real + 1, z.imag));
}

FY_SLOW_FUNCTION T FY_NAME(fy_power)(T a, T b) {
    /* Small whole powers by multiplication, which is exact where it can be. */
    if (b.imag == 0 && M(fabs)(b.real) < 100 && b.real == M(floor)(b.real)) {
        T result = FY_MAKE(1, 0);
        int started = 0;
        for (int rest = (int)M(fabs)(b.real); rest != 0; rest >>= 1) {
            if (rest & 1)
                result = started++ ? FY_MUL(result, a) : a;
            a = FY_MUL(a, a);
        }
        return b.real < 0 ? FY_NAME(fy_quotient)(FY_MAKE(1, 0), result) : result;
    }
    if (a.real == 0 && a.imag == 0)
        return b.real > 0 ? FY_ZERO : FY_MAKE(FY_NAN, FY_NAN);
    return FY_NAME(fy_exp)(FY_MUL(b, FY_NAME(fy_log)(a)));
}

FY_SLOW_FUNCTION T FY_NAME(fy_sinh)(T z) {
    R sine = M(sin)(z.imag);
    R cosine = M(cos)(z.imag);
    if (!FY_IS_FINITE(z.imag) && (z.real == 0 || FY_IS_INFINITE(z.real)))
        return FY_MAKE(z.real, FY_NAN);
    if (M(fabs)(z.real) > 80)
        return FY_NAME(fy_grown)(M(fabs)(z.real), K(0.5), z.real < 0 ? -cosine : cosine, sine);
    return FY_MAKE(M(sinh)(z.real) * cosine, FY_NAME(fy_times_or_zero)(M(cosh)(z.real), sine));
}

FY_SLOW_FUNCTION T FY_NAME(fy_cosh)(T z) {
    R sine = M(sin)(z.imag);
    R cosine = M(cos)(z.imag);
    if (!FY_IS_FINITE(z.imag) && z.real == 0)
        return FY_MAKE(FY_NAN, 0);
    if (!FY_IS_FINITE(z.imag) && FY_IS_INFINITE(z.real))
        return FY_MAKE(FY_INFINITY, FY_NAN);
    if (M(fabs)(z.real) > 80)
        return FY_NAME(fy_grown)(M(fabs)(z.real), K(0.5), cosine, z.real < 0 ? -sine : sine);
    return FY_MAKE(M(cosh)(z.real) * cosine, FY_NAME(fy_times_or_zero)(M(sinh)(z.real), sine));
}

FY_SLOW_FUNCTION T FY_NAME(fy_tanh)(T z) {
    R unit = M(copysign)(K(1.0), z.real);
    if (FY_IS_INFINITE(z.real))
        return FY_MAKE(unit, M(copysign)(K(0.0), z.imag));
    if (z.imag == 0)
        return FY_MAKE(M(tanh)(z.real), z.imag);
    if (!FY_IS_FINITE(z.imag))
        return FY_MAKE(z.real == 0 ? z.real : FY_NAN, FY_NAN);
    R sine = M(sin)(z.imag);
    R cosine = M(cos)(z.imag);
    if (M(fabs)(z.real) > 22)
        return FY_MAKE(unit, 4 * sine * cosine * M(exp)(-2 * M(fabs)(z.real)));
    R grown = M(sinh)(z.real);
    R divisor = grown * grown + cosine * cosine;
    return FY_MAKE(grown * M(cosh)(z.real) / divisor, sine * cosine / divisor);
}

FY_SLOW_FUNCTION T FY_NAME(fy_acosh)(T z) {
    if (FY_NAME(fy_is_large)(z))
        return FY_MAKE(FY_NAME(fy_log)(z).real + FY_LN2, M(atan2)(z.imag, z.real));
    if (z.real == 0 && z.imag != z.imag)
        return FY_MAKE(FY_NAN, FY_HALF_PI);
    T below = FY_NAME(fy_sqrt)(FY_MAKE(z.real - 1, z.imag));
    T above = FY_NAME(fy_sqrt)(FY_MAKE(z.real + 1, z.imag));
    return FY_MAKE(M(asinh)(below.real * above.real + below.imag * above.imag),
                   2 * M(atan2)(below.imag, above.real));
}

FY_FUNCTION T FY_NAME(fy_acos)(T z) {
    T turned = FY_NAME(fy_acosh)(z);
    return FY_MAKE(M(fabs)(turned.imag), -M(copysign)(turned.real, z.imag));
}

FY_SLOW_FUNCTION T FY_NAME(fy_asinh)(T z) {
    R x = M(fabs)(z.real);
    if (FY_NAME(fy_is_large)(z))
        return FY_MAKE(M(copysign)(FY_NAME(fy_log)(z).real + FY_LN2, z.real), M(atan2)(z.imag, x));
    if (z.imag == 0)
        return FY_MAKE(M(asinh)(z.real), z.imag);
    T below = FY_NAME(fy_sqrt)(FY_MAKE(1 - z.imag, x));
    T above = FY_NAME(fy_sqrt)(FY_MAKE(1 + z.imag, x));
    R real = M(asinh)(below.real * above.imag + below.imag * above.real);
    return FY_MAKE(M(copysign)(real, z.real),
                   M(atan2)(z.imag, below.real * above.real + below.imag * above.imag));
}

FY_SLOW_FUNCTION T FY_NAME(fy_atanh)(T z) {
    R x = M(fabs)(z.real);
    R y = z.imag;
    if (FY_NAME(fy_is_large)(z)) {
        R norm = FY_REAL(fy_norm)(x / 2, y / 2);
        R real = norm == FY_INFINITY ? K(0.0) : x / 4 / norm / norm;
        R imag = FY_HALF_PI - (norm == FY_INFINITY ? K(0.0) : M(fabs)(y) / 4 / norm / norm);
        return FY_MAKE(M(copysign)(real, z.real), y != y ? y : M(copysign)(imag, y));
    }
    if (x == 0)
        return FY_MAKE(z.real, M(atan)(y));
    R real = x == 1 && M(fabs)(y) < 1 ? (M(log)(FY_REAL(fy_norm)(2, y)) - M(log)(M(fabs)(y))) / 2
                                      : M(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    R imag = x == 1 && y == 0 ? y : M(atan2)(2 * y, (1 - x) * (1 + x) - y * y) / 2;
    return FY_MAKE(M(copysign)(real, z.real), imag);
}
