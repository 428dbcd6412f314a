/* The case table: one row an elementwise function.
 *
 *   ROW(name, operands, the kinds of type it takes, its result's type, error allowed, flags,
 *       its value on integers i, j, k, on reals x, y, t, and on complex numbers z, w)
 *
 * Integers are 64 bits with the sign extended, and wrap to the type afterwards; the rest is long
 * double. Errors are in units in the last place, at OpenCL's limits where it has one. A function
 * whose result is FLOATING treats integers as reals. */
/* clang-format off */
ROW(add, 2, ANY, SAME, 0, 0, i + j, x + y, z + w)
ROW(sub, 2, NUMBERS, SAME, 0, 0, i - j, x - y, z - w)
ROW(mul, 2, ANY, SAME, 0, TEXTBOOK, i * j, x * y, z * w)
ROW(negative, 1, NUMBERS, SAME, 0, 0, 0 - i, -x, -z)
ROW(positive, 1, NUMBERS, SAME, 0, 0, i, x, z)
ROW(square, 1, ANY, SAME, 0, TEXTBOOK, i * i, x * x, z * z)
ROW(abs, 1, ANY, PART, 0, 0, BELOW(i, 0) ? 0 - i : i, fabsl(x), cabsl(z))
ROW(sign, 1, NUMBERS, SAME, 0, TEXTBOOK | ANY_ZERO, BELOW(i, 0) ? UINT64_MAX : i != 0,
    isnan(x) ? x : (x > 0) - (x < 0), z == 0 ? 0 : z / cabsl(z))
ROW(div, 2, ANY, FLOATING, 2.5, TEXTBOOK, 0, x / y, z / w)
ROW(reciprocal, 1, ANY, FLOATING, 2.5, TEXTBOOK, 0, 1 / x, 1 / z)
ROW(floor_divide, 2, INTEGERS | REALS, SAME, 4, 0, floored_quotient(dtype, i, j),
    real_floored_quotient(x, y), 0)
ROW(remainder, 2, INTEGERS | REALS, SAME, 0, 0, j ? i - floored_quotient(dtype, i, j) * j : 0,
    real_remainder(x, y), 0)
ROW(fmod, 2, INTEGERS | REALS, SAME, 0, 0,
    j ? (BELOW(i, 0) ? UINT64_MAX : 1) * (SIZE(i) % SIZE(j)) : 0, fmodl(x, y), 0)
ROW(gcd, 2, INTEGERS, SAME, 0, 0, common_divisor(SIZE(i), SIZE(j)), 0, 0)
ROW(lcm, 2, INTEGERS, SAME, 0, 0, i ? SIZE(i) / common_divisor(SIZE(i), SIZE(j)) * SIZE(j) : 0, 0, 0)
ROW(pow, 2, NUMBERS, SAME, 16, TEXTBOOK, integer_power(dtype, i, j), powl(x, y),
    w == 0 ? 1 : cpowl(z, w))
ROW(maximum, 2, ORDERED, SAME, 0, ANY_ZERO, BELOW(i, j) ? j : i, greatest(x, y), 0)
ROW(minimum, 2, ORDERED, SAME, 0, ANY_ZERO, BELOW(i, j) ? i : j, -greatest(-x, -y), 0)
ROW(fmax, 2, ORDERED, SAME, 0, ANY_ZERO, BELOW(i, j) ? j : i, isnan(x) || y > x ? y : x, 0)
ROW(fmin, 2, ORDERED, SAME, 0, ANY_ZERO, BELOW(i, j) ? i : j, isnan(x) || y < x ? y : x, 0)
ROW(clip, 3, ORDERED, SAME, 0, ANY_ZERO, BELOW(k, i) || BELOW(k, j) ? k : BELOW(i, j) ? j : i,
    -greatest(-greatest(x, y), -t), 0)

ROW(floor, 1, ORDERED, SAME, 0, 0, i, floorl(x), 0)
ROW(ceil, 1, ORDERED, SAME, 0, 0, i, ceill(x), 0)
ROW(trunc, 1, ORDERED, SAME, 0, 0, i, truncl(x), 0)
ROW(round, 1, ANY, SAME, 0, 0, i, rintl(x), complex_of(rintl(creall(z)), rintl(cimagl(z))))

ROW(sqrt, 1, ANY, FLOATING, 3, 0, 0, sqrtl(x), csqrtl(z))
ROW(exp, 1, ANY, FLOATING, 3, 0, 0, expl(x), cexpl(z))
ROW(expm1, 1, ANY, FLOATING, 3, 0, 0, expm1l(x), complex_expm1(z))
ROW(log, 1, ANY, FLOATING, 3, 0, 0, logl(x), clogl(z))
ROW(log1p, 1, ANY, FLOATING, 2, 0, 0, log1pl(x), complex_log1p(z))
ROW(log2, 1, ANY, FLOATING, 3, 0, 0, log2l(x), complex_log_base(z, 2))
ROW(log10, 1, ANY, FLOATING, 3, 0, 0, log10l(x), complex_log_base(z, 10))
ROW(sin, 1, ANY, FLOATING, 4, 0, 0, sinl(x), csinl(z))
ROW(cos, 1, ANY, FLOATING, 4, 0, 0, cosl(x), ccosl(z))
ROW(tan, 1, ANY, FLOATING, 5, 0, 0, tanl(x), ctanl(z))
ROW(asin, 1, ANY, FLOATING, 4, 0, 0, asinl(x), casinl(z))
ROW(acos, 1, ANY, FLOATING, 4, 0, 0, acosl(x), cacosl(z))
ROW(atan, 1, ANY, FLOATING, 5, 0, 0, atanl(x), catanl(z))
ROW(sinh, 1, ANY, FLOATING, 4, 0, 0, sinhl(x), csinhl(z))
ROW(cosh, 1, ANY, FLOATING, 4, 0, 0, coshl(x), ccoshl(z))
ROW(tanh, 1, ANY, FLOATING, 5, 0, 0, tanhl(x), ctanhl(z))
ROW(asinh, 1, ANY, FLOATING, 4, 0, 0, asinhl(x), casinhl(z))
ROW(acosh, 1, ANY, FLOATING, 4, 0, 0, acoshl(x), cacoshl(z))
ROW(atanh, 1, ANY, FLOATING, 5, 0, 0, atanhl(x), catanhl(z))

ROW(erf, 1, ORDERED, FLOATING, 16, 0, 0, erfl(x), 0)
ROW(sigmoid, 1, ORDERED, FLOATING, 7, 0, 0, x < 0 ? expl(x) / (1 + expl(x)) : 1 / (1 + expl(-x)), 0)
ROW(cbrt, 1, ORDERED, FLOATING, 2, 0, 0, cbrtl(x), 0)
ROW(exp2, 1, ORDERED, FLOATING, 3, 0, 0, exp2l(x), 0)
ROW(logb, 1, ORDERED, FLOATING, 0, 0, 0, logbl(x), 0)
ROW(ldexp, 2, ORDERED, FLOATING, 0, 0, 0,
    isnan(y) ? y : ldexpl(x, (int)rintl(fmaxl(-4000, fminl(y, 4000)))), 0)
ROW(heaviside, 2, ORDERED, FLOATING, 0, 0, 0, isnan(x) ? x : x == 0 ? y : x > 0, 0)
ROW(logaddexp2, 2, ORDERED, FLOATING, 6, CANCELS | ANY_ZERO, 0, binary_log_of_sum(x, y), 0)
ROW(atan2, 2, ORDERED, FLOATING, 6, 0, 0, atan2l(x, y), 0)
ROW(hypot, 2, ORDERED, FLOATING, 4, 0, 0, hypotl(x, y), 0)
ROW(logaddexp, 2, ORDERED, FLOATING, 6, CANCELS | ANY_ZERO, 0, log_of_sum(x, y), 0)
ROW(copysign, 2, ORDERED, FLOATING, 0, 0, 0, copysignl(x, y), 0)
ROW(nextafter, 2, ORDERED, FLOATING, 0, 0, 0, next_value(dtype, x, y), 0)

ROW(real, 1, ANY, PART, 0, 0, i, x, creall(z))
ROW(imag, 1, ANY, PART, 0, 0, 0, 0, cimagl(z))
ROW(conj, 1, ANY, SAME, 0, 0, i, x, conjl(z))
ROW(make_complex, 2, ORDERED, COMPLEX, 0, 0, 0, complex_of(x, y), 0)

ROW(equal, 2, ANY, TRUTH, 0, 0, i == j, x == y, z == w)
ROW(not_equal, 2, ANY, TRUTH, 0, 0, i != j, x != y, z != w)
ROW(less, 2, ORDERED, TRUTH, 0, 0, BELOW(i, j), x < y, 0)
ROW(less_equal, 2, ORDERED, TRUTH, 0, 0, !BELOW(j, i), x <= y, 0)
ROW(greater, 2, ORDERED, TRUTH, 0, 0, BELOW(j, i), x > y, 0)
ROW(greater_equal, 2, ORDERED, TRUTH, 0, 0, !BELOW(i, j), x >= y, 0)
ROW(isnan, 1, ANY, TRUTH, 0, 0, 0, isnan(x), isnan(creall(z)) || isnan(cimagl(z)))
ROW(isinf, 1, ANY, TRUTH, 0, 0, 0, isinf(x), isinf(creall(z)) || isinf(cimagl(z)))
ROW(isfinite, 1, ANY, TRUTH, 0, 0, 1, isfinite(x), is_finite(z))
ROW(signbit, 1, ORDERED, TRUTH, 0, 0, BELOW(i, 0), signbit(x), 0)

ROW(logical_and, 2, ANY, TRUTH, 0, 0, i && j, x != 0 && y != 0, z != 0 && w != 0)
ROW(logical_or, 2, ANY, TRUTH, 0, 0, i || j, x != 0 || y != 0, z != 0 || w != 0)
ROW(logical_xor, 2, ANY, TRUTH, 0, 0, !i != !j, (x != 0) != (y != 0), (z != 0) != (w != 0))
ROW(logical_not, 1, ANY, TRUTH, 0, 0, !i, x == 0, z == 0)

ROW(bitwise_and, 2, BOOLS | INTEGERS, SAME, 0, 0, i & j, 0, 0)
ROW(bitwise_or, 2, BOOLS | INTEGERS, SAME, 0, 0, i | j, 0, 0)
ROW(bitwise_xor, 2, BOOLS | INTEGERS, SAME, 0, 0, i ^ j, 0, 0)
ROW(bitwise_left_shift, 2, INTEGERS, SAME, 0, 0, j < 64 ? i << j : 0, 0, 0)
ROW(bitwise_right_shift, 2, INTEGERS, SAME, 0, 0,
    BELOW(i, 0) ? ~(j < 64 ? ~i >> j : 0) : j < 64 ? i >> j : 0, 0, 0)
ROW(bitwise_count, 1, INTEGERS, SAME, 0, 0, count_ones(SIZE(i)), 0, 0)
ROW(bitwise_invert, 1, BOOLS | INTEGERS, SAME, 0, 0, dtype == FY_BOOL ? !i : ~i, 0, 0)

ROW(where, 3, ANY, SAME, 0, 0, i ? j : k, x != 0 ? y : t, z != 0 ? w : operands[2].number)
/* clang-format on */
