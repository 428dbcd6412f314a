/* The public functions of one or two operands and no options, which need no Python wrapper. */
#include "known.h"

PyObject *apply_unary(unary_function function, PyObject *x) {
    PyObject *operand = require_operand(x, NULL, hooks.operand);
    if (!operand)
        return NULL;
    PyThreadState *thread = release_unless_small(operand);
    fy_tensor *tensor = function(tensor_of(operand));
    reacquire(thread);
    PyObject *result = result_from(tensor, !thread && is_at_hand(operand));
    Py_DECREF(operand);
    return result;
}

/* `first` and `second` are the arrays that decide how much work it is. A weak scalar is not asked
 * for its device, which would open the current one. */
static PyObject *call_binary(binary_function function, const fy_tensor *a, const fy_tensor *b,
                             PyObject *first, PyObject *second) {
    PyThreadState *thread =
        place_of(first) == place_of(second) ? release_unless_small(first) : release_gil();
    fy_tensor *tensor = function(a, b);
    reacquire(thread);
    return result_from(tensor, !thread && is_at_hand(first) && is_at_hand(second));
}

static PyObject *convert_and_call(binary_function function, PyObject *hook, PyObject *left,
                                  PyObject *right) {
    PyObject *a = as_operand(left, is_array(right) ? right : NULL, hook);
    if (!a || a == Py_NotImplemented)
        return a;
    PyObject *b = as_operand(right, is_array(left) ? left : NULL, hook);
    if (!b || b == Py_NotImplemented) {
        Py_DECREF(a);
        return b;
    }
    PyObject *first = a == left ? a : b;
    PyObject *result =
        call_binary(function, tensor_of(a), tensor_of(b), first, b == right ? b : first);
    Py_DECREF(a);
    Py_DECREF(b);
    return result;
}

PyObject *apply_binary(binary_function function, PyObject *hook, PyObject *left, PyObject *right) {
    if (is_array(left) && is_array(right))
        return call_binary(function, tensor_of(left), tensor_of(right), left, right);
    PyObject *array = is_array(left) ? left : right;
    fy_tensor *number = is_array(array) ? plain_number(array == left ? right : left) : NULL;
    if (!number)
        return convert_and_call(function, hook, left, right);
    PyObject *result = array == left
                           ? call_binary(function, tensor_of(left), number, left, left)
                           : call_binary(function, number, tensor_of(right), right, right);
    fy_free(number);
    return result;
}

operation comparisons[] = {[Py_LT] = BINARY(fy_less),    [Py_LE] = BINARY(fy_less_equal),
                           [Py_EQ] = BINARY(fy_equal),   [Py_NE] = BINARY(fy_not_equal),
                           [Py_GT] = BINARY(fy_greater), [Py_GE] = BINARY(fy_greater_equal)};

PyObject *apply_comparison(int comparison, PyObject *hook, PyObject *left, PyObject *right) {
    if (is_exact_operand(left) && is_exact_operand(right))
        return operate(&comparisons[comparison], hook, left, right);
    return PyObject_CallFunction(hooks.compare, "iOOO", comparison, left, right, hook);
}

static PyObject *refuse_operands(const char *name, Py_ssize_t count) {
    return PyErr_Format(PyExc_TypeError, "%s takes 2 arguments, not %zd", name, count);
}

static PyObject *require_result(const char *name, PyObject *const *objects, PyObject *result) {
    if (result != Py_NotImplemented)
        return result;
    Py_DECREF(result);
    return PyErr_Format(PyExc_TypeError, "%s takes arrays and numbers, not %R and %R", name,
                        Py_TYPE(objects[0]), Py_TYPE(objects[1]));
}

#define UNARY_FUNCTIONS(X)                                                      \
    X(abs, fy_abs, "The magnitude.")                                            \
    X(acos, fy_acos, "The inverse cosine.")                                     \
    X(acosh, fy_acosh, "The inverse hyperbolic cosine.")                        \
    X(asin, fy_asin, "The inverse sine.")                                       \
    X(asinh, fy_asinh, "The inverse hyperbolic sine.")                          \
    X(atan, fy_atan, "The inverse tangent.")                                    \
    X(atanh, fy_atanh, "The inverse hyperbolic tangent.")                       \
    X(bitwise_count, fy_bitwise_count, "The number of 1 bits in abs(x).")       \
    X(bitwise_invert, fy_bitwise_invert, "~x.")                                 \
    X(cbrt, fy_cbrt, "The cube root.")                                          \
    X(ceil, fy_ceil, "Rounds up.")                                              \
    X(conj, fy_conj, "The complex conjugate.")                                  \
    X(cos, fy_cos, "The cosine.")                                               \
    X(cosh, fy_cosh, "The hyperbolic cosine.")                                  \
    X(digamma, fy_digamma, "The derivative of gammaln.")                        \
    X(erf, fy_erf, "The error function.")                                       \
    X(erfc, fy_erfc, "1 - erf(x), accurate in the tail.")                       \
    X(erfcx, fy_erfcx, "erfc(x) * exp(x * x).")                                 \
    X(erfinv, fy_erfinv, "The inverse of erf.")                                 \
    X(exp, fy_exp, "e to the power x.")                                         \
    X(exp2, fy_exp2, "2 to the power x.")                                       \
    X(expm1, fy_expm1, "exp(x) - 1, accurate near 0.")                          \
    X(floor, fy_floor, "Rounds down.")                                          \
    X(gamma, fy_gamma, "The gamma function.")                                   \
    X(gammaln, fy_gammaln, "log(abs(gamma(x))).")                               \
    X(i0, fy_i0, "The modified Bessel function of the first kind and order 0.") \
    X(i0e, fy_i0e, "i0(x) * exp(-abs(x)).")                                     \
    X(i1, fy_i1, "The modified Bessel function of the first kind and order 1.") \
    X(i1e, fy_i1e, "i1(x) * exp(-abs(x)).")                                     \
    X(imag, fy_imag, "The imaginary part.")                                     \
    X(isfinite, fy_isfinite, "Whether x is neither infinite nor NaN.")          \
    X(isinf, fy_isinf, "Whether x is infinite.")                                \
    X(isnan, fy_isnan, "Whether x is NaN.")                                     \
    X(log, fy_log, "The natural logarithm.")                                    \
    X(log10, fy_log10, "The logarithm to base 10.")                             \
    X(log1p, fy_log1p, "log(1 + x), accurate near 0.")                          \
    X(log2, fy_log2, "The logarithm to base 2.")                                \
    X(logb, fy_logb, "floor(log2(abs(x))), exactly.")                           \
    X(logical_not, fy_logical_not, "Whether x is zero.")                        \
    X(logit, fy_logit, "log(x / (1 - x)), the inverse of sigmoid.")             \
    X(matrix_transpose, fy_transpose, "A view with the last two axes swapped.") \
    X(ndtr, fy_ndtr, "The standard normal distribution function.")              \
    X(ndtri, fy_ndtri, "The inverse of ndtr.")                                  \
    X(negative, fy_negative, "-x.")                                             \
    X(positive, fy_positive, "+x.")                                             \
    X(real, fy_real, "The real part.")                                          \
    X(reciprocal, fy_reciprocal, "1 / x.")                                      \
    X(round, fy_round, "Rounds to the nearest whole number, halves to even.")   \
    X(sigmoid, fy_sigmoid, "1 / (1 + exp(-x)).")                                \
    X(sign, fy_sign, "-1, 0 or 1; x / abs(x) for a complex number.")            \
    X(signbit, fy_signbit, "Whether the sign bit is set.")                      \
    X(sin, fy_sin, "The sine.")                                                 \
    X(rsqrt, fy_rsqrt, "1 / sqrt(x).")                                          \
    X(sinc, fy_sinc, "sin(pi x) / (pi x).")                                     \
    X(sinh, fy_sinh, "The hyperbolic sine.")                                    \
    X(spacing, fy_spacing, "The step to the next float away from zero.")        \
    X(sqrt, fy_sqrt, "The square root.")                                        \
    X(square, fy_square, "x * x.")                                              \
    X(tan, fy_tan, "The tangent.")                                              \
    X(tanh, fy_tanh, "The hyperbolic tangent.")                                 \
    X(trunc, fy_trunc, "Rounds towards zero.")

#define BINARY_FUNCTIONS(X)                                                       \
    X(add, fy_add, "x1 + x2.")                                                    \
    X(atan2, fy_atan2, "The angle of the point (x2, x1).")                        \
    X(bitwise_and, fy_bitwise_and, "x1 & x2.")                                    \
    X(bitwise_left_shift, fy_bitwise_left_shift, "x1 << x2.")                     \
    X(bitwise_or, fy_bitwise_or, "x1 | x2.")                                      \
    X(bitwise_right_shift, fy_bitwise_right_shift, "x1 >> x2.")                   \
    X(bitwise_xor, fy_bitwise_xor, "x1 ^ x2.")                                    \
    X(copysign, fy_copysign, "The magnitude of x1 with the sign of x2.")          \
    X(divide, fy_div, "x1 / x2.")                                                 \
    X(floor_divide, fy_floor_divide, "x1 // x2.")                                 \
    X(fmax, fy_fmax, "The greater of the two; NaN loses.")                        \
    X(fmin, fy_fmin, "The lesser of the two; NaN loses.")                         \
    X(fmod, fy_fmod, "The remainder that has the sign of x1.")                    \
    X(gcd, fy_gcd, "The greatest common divisor.")                                \
    X(heaviside, fy_heaviside, "0 where x1 < 0, 1 where x1 > 0, and x2 between.") \
    X(hypot, fy_hypot, "sqrt(x1**2 + x2**2), without overflow.")                  \
    X(lcm, fy_lcm, "The least common multiple.")                                  \
    X(ldexp, fy_ldexp, "x1 * 2**x2.")                                             \
    X(logaddexp, fy_logaddexp, "log(exp(x1) + exp(x2)), without overflow.")       \
    X(logaddexp2, fy_logaddexp2, "log2(2**x1 + 2**x2), without overflow.")        \
    X(logical_and, fy_logical_and, "Whether both are non-zero.")                  \
    X(logical_or, fy_logical_or, "Whether either is non-zero.")                   \
    X(logical_xor, fy_logical_xor, "Whether exactly one is non-zero.")            \
    X(make_complex, fy_make_complex, "x1 + x2 * 1j, from two real arrays.")       \
    X(maximum, fy_maximum, "The greater of the two; NaN wins.")                   \
    X(minimum, fy_minimum, "The lesser of the two; NaN wins.")                    \
    X(multiply, fy_mul, "x1 * x2.")                                               \
    X(nextafter, fy_nextafter, "The next float after x1 towards x2.")             \
    X(pow, fy_pow, "x1 ** x2.")                                                   \
    X(remainder, fy_remainder, "x1 % x2, which has the sign of x2.")              \
    X(subtract, fy_sub, "x1 - x2.")                                               \
    X(xlogy, fy_xlogy, "x1 * log(x2), which is 0 where x1 is.")

#define COMPARISONS(X)                   \
    X(equal, Py_EQ, "x1 == x2.")         \
    X(greater, Py_GT, "x1 > x2.")        \
    X(greater_equal, Py_GE, "x1 >= x2.") \
    X(less, Py_LT, "x1 < x2.")           \
    X(less_equal, Py_LE, "x1 <= x2.")    \
    X(not_equal, Py_NE, "x1 != x2.")

#define DEFINE_UNARY(name, function, doc)                        \
    static PyObject *bound_##name(PyObject *self, PyObject *x) { \
        static operation own = UNARY(function);                  \
        return operate_on_one(&own, x);                          \
    }
#define DEFINE_WITH(apply, name, what)                                                             \
    BINDING(name) {                                                                                \
        if (count != 2)                                                                            \
            return refuse_operands(#name, count);                                                  \
        return require_result(#name, objects, apply(what, hooks.operand, objects[0], objects[1])); \
    }
#define DEFINE_BINARY(name, function, doc)                \
    static operation name##_operation = BINARY(function); \
    DEFINE_WITH(operate, name, &name##_operation)
#define DEFINE_COMPARISON(name, comparison, doc) DEFINE_WITH(apply_comparison, name, comparison)
#define UNARY_ENTRY(name, function, doc) {#name, bound_##name, METH_O, SIGNATURE(name, "x, /") doc},
#define BINARY_ENTRY(name, function, doc) DOCUMENTED_ENTRY(name, "x1, x2, /", doc)

UNARY_FUNCTIONS(DEFINE_UNARY)
BINARY_FUNCTIONS(DEFINE_BINARY)
COMPARISONS(DEFINE_COMPARISON)

PyMethodDef elementwise_functions[] = {UNARY_FUNCTIONS(UNARY_ENTRY) BINARY_FUNCTIONS(BINARY_ENTRY)
                                           COMPARISONS(BINARY_ENTRY){NULL}};
