/* Every elementwise operation, once. This table yields the enum, the public functions, the device
 * source and the host loops; whoever includes it defines the macros.
 *
 *   FY_OPERATION(name, form, rule, cost, definitions)
 *
 * form         UNARY and BINARY become the public function fy_<name>; SELECT takes a and b and a
 *              bool `mask`, and has a function of its own. VIEW is unary too, and its function
 *              gives a view, which expressions read through this operation.
 * rule         SAME: the result has the operands' common type T. FLOAT: the same, once bools and
 *              integers have become the default float. TEST: gives bool. LOGIC: on operands cast to
 *              bool. PART: gives the real type of a complex T. PAIR: gives the complex type of T.
 * cost         rough time beside an addition, which decides when a value is worth storing.
 * definitions  an expression in a and b for each kind of type that the operation takes, using the
 *              macros of type.h: BOOLS, INTEGERS, REALS, COMPLEXES; EXACT for the first two and
 *              ORDERED for the first three. In place of REALS,
 *              LIBRARY(f) is the C math function f, which CPUs take from a vector library, and
 *              FAST(f, limit) is the same except that CPUs use fy_fast_f where |a| <= limit (0 for
 *              everywhere). SPECIAL(f) is fy_special_f of math/special.h, which a driver compiles
 *              only for a program that calls one of them. */

/* clang-format off */
FY_OPERATION(add, BINARY, SAME, 1, ORDERED(FY_ADD(a, b)) COMPLEXES(FY_ADD(a, b)))
FY_OPERATION(sub, BINARY, SAME, 1,
    INTEGERS((T)((W)a - (W)b))
    REALS(a - b)
    COMPLEXES(FY_NAME(fy_make)(a.real - b.real, a.imag - b.imag)))
FY_OPERATION(mul, BINARY, SAME, 1, ORDERED(FY_MUL(a, b)) COMPLEXES(FY_MUL(a, b)))
FY_OPERATION(div, BINARY, FLOAT, 3, REALS(a / b) COMPLEXES(FY_NAME(fy_quotient)(a, b)))
FY_OPERATION(negative, UNARY, SAME, 1,
    INTEGERS((T)(0 - (W)a))
    REALS(-a)
    COMPLEXES(FY_NAME(fy_make)(-a.real, -a.imag)))
FY_OPERATION(positive, UNARY, SAME, 1, INTEGERS(a) REALS(a) COMPLEXES(a))
FY_OPERATION(square, UNARY, SAME, 1, ORDERED(FY_MUL(a, a)) COMPLEXES(FY_MUL(a, a)))
FY_OPERATION(abs, UNARY, PART, 1,
    BOOLS(a)
    INTEGERS(FY_NAME(fy_is_negative)(a) ? (T)(0 - (W)a) : a)
    REALS(M(fabs)(a))
    COMPLEXES(FY_REAL(fy_norm)(a.real, a.imag)))
FY_OPERATION(sign, UNARY, SAME, 1,
    INTEGERS((T)((a > 0) - FY_NAME(fy_is_negative)(a)))
    REALS(a > 0 ? K(1.0) : a < 0 ? K(-1.0) : a == 0 ? K(0.0) : a)
    COMPLEXES(FY_NAME(fy_direction)(a)))
FY_OPERATION(reciprocal, UNARY, FLOAT, 3,
    REALS(K(1.0) / a)
    COMPLEXES(FY_NAME(fy_quotient)(FY_NAME(fy_make)(1, 0), a)))
FY_OPERATION(floor_divide, BINARY, SAME, 30,
    INTEGERS(FY_NAME(fy_floor_quotient)(a, b))
    REALS(FY_NAME(fy_floor_quotient)(a, b)))
FY_OPERATION(remainder, BINARY, SAME, 30,
    INTEGERS(FY_NAME(fy_floor_remainder)(a, b))
    REALS(FY_NAME(fy_floor_remainder)(a, b)))
FY_OPERATION(fmod, BINARY, SAME, 30,
    INTEGERS(FY_NAME(fy_truncated_remainder)(a, b))
    REALS(M(fmod)(a, b)))
FY_OPERATION(gcd, BINARY, SAME, 100, INTEGERS(FY_NAME(fy_common_divisor)(a, b)))
FY_OPERATION(pow, BINARY, SAME, 40,
    INTEGERS(FY_NAME(fy_power)(a, b))
    LIBRARY(pow)
    COMPLEXES(FY_NAME(fy_power)(a, b)))
FY_OPERATION(maximum, BINARY, SAME, 1,
    EXACT(a > b ? a : b)
    REALS(FY_NAME(fy_unless_nan)(a, a > b ? a : b)))
FY_OPERATION(minimum, BINARY, SAME, 1,
    EXACT(a < b ? a : b)
    REALS(FY_NAME(fy_unless_nan)(a, a < b ? a : b)))

FY_OPERATION(floor, UNARY, SAME, 1, EXACT(a) REALS(M(floor)(a)))
FY_OPERATION(ceil, UNARY, SAME, 1, EXACT(a) REALS(M(ceil)(a)))
FY_OPERATION(trunc, UNARY, SAME, 1, EXACT(a) REALS(M(trunc)(a)))
FY_OPERATION(round, UNARY, SAME, 1,
    EXACT(a)
    REALS(M(rint)(a))
    COMPLEXES(FY_NAME(fy_make)(M(rint)(a.real), M(rint)(a.imag))))

FY_OPERATION(sqrt, UNARY, FLOAT, 4, REALS(M(sqrt)(a)) COMPLEXES(FY_NAME(fy_sqrt)(a)))
FY_OPERATION(exp, UNARY, FLOAT, 12, FAST(exp, 0) COMPLEXES(FY_NAME(fy_exp)(a)))
FY_OPERATION(expm1, UNARY, FLOAT, 30, LIBRARY(expm1) COMPLEXES(FY_NAME(fy_expm1)(a)))
FY_OPERATION(log, UNARY, FLOAT, 16, FAST(log, 0) COMPLEXES(FY_NAME(fy_log)(a)))
FY_OPERATION(log1p, UNARY, FLOAT, 20, FAST(log1p, 0) COMPLEXES(FY_NAME(fy_log1p)(a)))
FY_OPERATION(log2, UNARY, FLOAT, 30,
    LIBRARY(log2)
    COMPLEXES(FY_NAME(fy_scaled)(FY_NAME(fy_log)(a), FY_LOG2_E)))
FY_OPERATION(log10, UNARY, FLOAT, 30,
    LIBRARY(log10)
    COMPLEXES(FY_NAME(fy_scaled)(FY_NAME(fy_log)(a), FY_LOG10_E)))
FY_OPERATION(sin, UNARY, FLOAT, 16,
    FAST(sin, 100000)
    COMPLEXES(FY_NAME(fy_turn_back)(FY_NAME(fy_sinh)(FY_NAME(fy_turn)(a)))))
FY_OPERATION(cos, UNARY, FLOAT, 16,
    FAST(cos, 100000)
    COMPLEXES(FY_NAME(fy_cosh)(FY_NAME(fy_turn)(a))))
FY_OPERATION(tan, UNARY, FLOAT, 20,
    FAST(tan, 100000)
    COMPLEXES(FY_NAME(fy_turn_back)(FY_NAME(fy_tanh)(FY_NAME(fy_turn)(a)))))
FY_OPERATION(asin, UNARY, FLOAT, 30,
    LIBRARY(asin)
    COMPLEXES(FY_NAME(fy_turn_back)(FY_NAME(fy_asinh)(FY_NAME(fy_turn)(a)))))
FY_OPERATION(acos, UNARY, FLOAT, 30, LIBRARY(acos) COMPLEXES(FY_NAME(fy_acos)(a)))
FY_OPERATION(atan, UNARY, FLOAT, 30,
    LIBRARY(atan)
    COMPLEXES(FY_NAME(fy_turn_back)(FY_NAME(fy_atanh)(FY_NAME(fy_turn)(a)))))
FY_OPERATION(sinh, UNARY, FLOAT, 30, FAST(sinh, 80) COMPLEXES(FY_NAME(fy_sinh)(a)))
FY_OPERATION(cosh, UNARY, FLOAT, 30, FAST(cosh, 80) COMPLEXES(FY_NAME(fy_cosh)(a)))
FY_OPERATION(tanh, UNARY, FLOAT, 16, FAST(tanh, 0) COMPLEXES(FY_NAME(fy_tanh)(a)))
FY_OPERATION(asinh, UNARY, FLOAT, 40, FAST(asinh, 0) COMPLEXES(FY_NAME(fy_asinh)(a)))
FY_OPERATION(acosh, UNARY, FLOAT, 40, FAST(acosh, 0) COMPLEXES(FY_NAME(fy_acosh)(a)))
FY_OPERATION(atanh, UNARY, FLOAT, 40, LIBRARY(atanh) COMPLEXES(FY_NAME(fy_atanh)(a)))
FY_OPERATION(erf, UNARY, FLOAT, 30, FAST(erf, 0))
FY_OPERATION(sigmoid, UNARY, FLOAT, 16, REALS(FY_NAME(fy_logistic)(a)))
FY_OPERATION(cbrt, UNARY, FLOAT, 40, FAST(cbrt, 0))
FY_OPERATION(exp2, UNARY, FLOAT, 20, FAST(exp2, 0))
FY_OPERATION(logb, UNARY, FLOAT, 8, REALS(FY_NAME(fy_binade)(a)))
FY_OPERATION(ldexp, BINARY, FLOAT, 20, REALS(FY_NAME(fy_times_two_to)(a, b)))
FY_OPERATION(atan2, BINARY, FLOAT, 40, LIBRARY(atan2))
FY_OPERATION(hypot, BINARY, FLOAT, 10, REALS(FY_NAME(fy_norm)(a, b)))
FY_OPERATION(logaddexp, BINARY, FLOAT, 40, REALS(FY_NAME(fy_log_of_sum)(a, b)))
FY_OPERATION(copysign, BINARY, FLOAT, 1, REALS(M(copysign)(a, b)))
FY_OPERATION(nextafter, BINARY, FLOAT, 4, REALS(FY_NAME(fy_next)(a, b)))

FY_OPERATION(gamma, UNARY, FLOAT, 80, SPECIAL(gamma))
FY_OPERATION(gammaln, UNARY, FLOAT, 70, SPECIAL(gammaln))
FY_OPERATION(digamma, UNARY, FLOAT, 60, SPECIAL(digamma))
FY_OPERATION(erfc, UNARY, FLOAT, 35, SPECIAL(erfc))
FY_OPERATION(erfcx, UNARY, FLOAT, 35, SPECIAL(erfcx))
FY_OPERATION(ndtr, UNARY, FLOAT, 35, SPECIAL(ndtr))
FY_OPERATION(erfinv, UNARY, FLOAT, 50, SPECIAL(erfinv))
FY_OPERATION(ndtri, UNARY, FLOAT, 50, SPECIAL(ndtri))
FY_OPERATION(i0, UNARY, FLOAT, 45, SPECIAL(i0))
FY_OPERATION(i0e, UNARY, FLOAT, 45, SPECIAL(i0e))
FY_OPERATION(i1, UNARY, FLOAT, 45, SPECIAL(i1))
FY_OPERATION(i1e, UNARY, FLOAT, 45, SPECIAL(i1e))

FY_OPERATION(real, VIEW, PART, 1, ORDERED(a) COMPLEXES(a.real))
FY_OPERATION(imag, VIEW, PART, 1, ORDERED(FY_ZERO) COMPLEXES(a.imag))
FY_OPERATION(conj, UNARY, SAME, 1, ORDERED(a) COMPLEXES(FY_NAME(fy_make)(a.real, -a.imag)))
FY_OPERATION(make_complex, BINARY, PAIR, 1, REALS(FY_NAME(fy_pair)(a, b)))

FY_OPERATION(equal, BINARY, TEST, 1,
    ORDERED(a == b)
    COMPLEXES((a.real == b.real) & (a.imag == b.imag)))
FY_OPERATION(not_equal, BINARY, TEST, 1,
    ORDERED(a != b)
    COMPLEXES((a.real != b.real) | (a.imag != b.imag)))
FY_OPERATION(less, BINARY, TEST, 1, ORDERED(a < b))
FY_OPERATION(less_equal, BINARY, TEST, 1, ORDERED(a <= b))
FY_OPERATION(greater, BINARY, TEST, 1, ORDERED(a > b))
FY_OPERATION(greater_equal, BINARY, TEST, 1, ORDERED(a >= b))
FY_OPERATION(isnan, UNARY, TEST, 1,
    EXACT(0)
    REALS(a != a)
    COMPLEXES((a.real != a.real) | (a.imag != a.imag)))
FY_OPERATION(isinf, UNARY, TEST, 1,
    EXACT(0)
    REALS(FY_IS_INFINITE(a))
    COMPLEXES(FY_IS_INFINITE(a.real) | FY_IS_INFINITE(a.imag)))
FY_OPERATION(isfinite, UNARY, TEST, 1,
    EXACT(1)
    REALS(FY_IS_FINITE(a))
    COMPLEXES(FY_IS_FINITE(a.real) & FY_IS_FINITE(a.imag)))
FY_OPERATION(signbit, UNARY, TEST, 1,
    BOOLS(0)
    INTEGERS(FY_NAME(fy_is_negative)(a))
    REALS(FY_NAME(fy_bits_of)(a) >> (FY_BITS - 1)))

FY_OPERATION(logical_and, BINARY, LOGIC, 1, BOOLS(a & b))
FY_OPERATION(logical_or, BINARY, LOGIC, 1, BOOLS(a | b))
FY_OPERATION(logical_xor, BINARY, LOGIC, 1, BOOLS(a ^ b))
FY_OPERATION(logical_not, UNARY, LOGIC, 1, BOOLS(a ^ 1))
FY_OPERATION(bitwise_and, BINARY, SAME, 1, EXACT(a & b))
FY_OPERATION(bitwise_or, BINARY, SAME, 1, EXACT(a | b))
FY_OPERATION(bitwise_xor, BINARY, SAME, 1, EXACT(a ^ b))
FY_OPERATION(bitwise_invert, UNARY, SAME, 1, BOOLS(a ^ 1) INTEGERS((T)~a))
FY_OPERATION(bitwise_count, UNARY, SAME, 8, INTEGERS(FY_NAME(fy_count_ones)(a)))
FY_OPERATION(bitwise_left_shift, BINARY, SAME, 1,
    INTEGERS((U)b < FY_BITS ? (T)((W)a << (b & (FY_BITS - 1))) : FY_ZERO))
FY_OPERATION(bitwise_right_shift, BINARY, SAME, 1,
    INTEGERS((U)b < FY_BITS ? (T)(a >> (b & (FY_BITS - 1))) : (T)(0 - FY_NAME(fy_is_negative)(a))))

FY_OPERATION(where, SELECT, SAME, 1,
    ORDERED(mask ? a : b)
    COMPLEXES(FY_NAME(fy_make)(mask ? a.real : b.real, mask ? a.imag : b.imag)))
/* clang-format on */
