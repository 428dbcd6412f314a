/* Whether a result is near enough to its reference. */
#include "table.h"

#include <float.h>

#define SHOWN_DIFFERENCES 4

/* A complex function is built from several real ones, and its error is measured against the larger
 * part of the result. */
#define COMPLEX_EXTRA_ULPS 4
#define COMPLEX_ULP_FACTOR 3

static bool is_whole_type(fy_dtype dtype) {
    return dtype == FY_BOOL || type_is_integer(dtype);
}

static long double ulp(fy_dtype dtype, long double value) {
    long double magnitude = fminl(fmaxl(fabsl(value), type_tiny(dtype)), type_huge(dtype));
    return ldexpl(type_epsilon(dtype), ilogbl(magnitude));
}

static long double larger_part(number z) {
    long double real = isfinite(creall(z)) ? fabsl(creall(z)) : 0;
    return fmaxl(real, isfinite(cimagl(z)) ? fabsl(cimagl(z)) : 0);
}

static long double allowed_error(const operation *op, fy_dtype input, fy_dtype output,
                                 number expected) {
    long double scale = fmaxl(larger_part(expected), op->flags & CANCELS ? 1 : 0);
    double ulps = op->ulps;
    bool is_formula = ulps > 0 || op->flags & TEXTBOOK || strcmp(op->name, "abs") == 0;
    if (type_is_complex(input) && is_formula)
        ulps = COMPLEX_ULP_FACTOR * ulps + COMPLEX_EXTRA_ULPS;
    if (fy_dtype_size(output) == 2)
        return ulps > 0 ? ulps * ulp(FY_F32, scale) + ulp(output, scale) / 2 : 0;
    /* The reference is rounded too: to 64 bits on x86, and to 53 where long double is double. */
    if (type_of_part(output) == FY_F64)
        ulps = fmax(ulps, 0.5) + (ulps > 0 ? 2 : 0.5) * (double)(LDBL_EPSILON / DBL_EPSILON);
    return ulps * ulp(output, scale);
}

static bool part_is_right(fy_dtype dtype, long double value, long double expected,
                          long double allowed, bool signed_zero) {
    long double rounded = round_to_type(dtype, expected);
    if (isnan(value) || isnan(expected))
        return isnan(value) && isnan(expected);
    if (value == rounded)
        return !signed_zero || expected != 0 || !signbit(value) == !signbit(expected);
    if (isinf(value))
        value = copysignl(type_huge(dtype) + ulp(dtype, value), value);
    return fabsl(value - expected) <= allowed;
}

static bool is_denormal(fy_dtype dtype, number z) {
    long double tiny = type_of_part(dtype) == FY_F64 ? 0 : FLT_MIN;
    return (creall(z) != 0 && fabsl(creall(z)) < tiny) ||
           (cimagl(z) != 0 && fabsl(cimagl(z)) < tiny);
}

static bool is_moderate(number z) {
    return z == 0 || (is_finite(z) && larger_part(z) >= 0x1p-4L && larger_part(z) <= 4);
}

/* Whether anything is promised about this element. */
static bool is_specified(const operation *op, fy_dtype dtype, const element *operands,
                         number expected) {
    bool textbook = type_is_complex(dtype) && op->flags & TEXTBOOK;
    bool denormal = is_denormal(dtype, expected);
    for (int i = 0; i < op->operand_count; i++) {
        if (textbook && !(is_moderate(operands[i].number) && is_finite(expected)))
            return false;
        denormal |= is_denormal(dtype, operands[i].number);
    }
    return !denormal || !test_flushes_denormals();
}

static number without_signs(number z, const bool *any_sign) {
    return complex_of(any_sign[0] ? fabsl(creall(z)) : creall(z),
                      any_sign[1] ? fabsl(cimagl(z)) : cimagl(z));
}

static bool number_is_right(const operation *op, fy_dtype input, number value, number expected,
                            bool signed_zero) {
    fy_dtype output = operation_result(op, input);
    long double allowed = allowed_error(op, input, output, expected);
    return part_is_right(output, creall(value), creall(expected), allowed, signed_zero) &&
           (!type_is_complex(output) ||
            part_is_right(output, cimagl(value), cimagl(expected), allowed, signed_zero));
}

/* Integers reach a floating function as the default float. */
static fy_dtype convert_operands(const operation *op, fy_dtype dtype, element *operands) {
    if (!is_whole_type(dtype) || (op->result != FLOATING && op->result != COMPLEX))
        return dtype;
    for (int i = 0; i < MAX_OPERANDS; i++)
        operands[i].number = type_is_signed(dtype) ? (float)(int64_t)operands[i].integer
                                                   : (float)operands[i].integer;
    return FY_F32;
}

static bool matches_reference(const operation *op, fy_dtype dtype, const element *given,
                              element value, element *expected) {
    element operands[MAX_OPERANDS];
    memcpy(operands, given, sizeof operands);
    dtype = convert_operands(op, dtype, operands);
    *expected = op->reference(dtype, operands);
    fy_dtype output = operation_result(op, dtype);
    if (!is_specified(op, dtype, operands, expected->number))
        return true;
    if (output == FY_BOOL)
        return value.integer == (expected->integer != 0 || expected->number != 0);
    if (is_whole_type(output))
        return (value.integer ^ expected->integer) << (64 - 8 * fy_dtype_size(output)) == 0;
    if (!type_is_complex(dtype) || op->result != FLOATING)
        return number_is_right(op, dtype, value.number, expected->number,
                               !(op->flags & (type_is_complex(dtype) ? TEXTBOOK : ANY_ZERO)));
    /* Some signs are open where an operand is not finite; the special cases fix the others. */
    bool any_sign[2] = {!is_finite(operands[0].number), !is_finite(operands[0].number)};
    return number_is_right(op, dtype, without_signs(value.number, any_sign),
                           without_signs(expected->number, any_sign), false);
}

static bool matches_special(const special_case *special, fy_dtype dtype, element value) {
    if (special->op->result == TRUTH)
        return value.integer == (special->result != 0);
    return number_is_right(special->op, dtype, without_signs(value.number, special->any_sign),
                           without_signs(special->result, special->any_sign), true);
}

static const char *element_text(fy_dtype dtype, element value) {
    double real = (double)creall(value.number);
    if (is_whole_type(dtype))
        return test_text("%lld", (long long)value.integer + (real != 0));
    if (type_is_complex(dtype))
        return test_text("(%.17g, %.17g)", real, (double)cimagl(value.number));
    return test_text("%.17g", real);
}

static void show_difference(const operation *op, fy_dtype dtype, const element *operands,
                            element value, element expected) {
    fy_dtype output = operation_result(op, dtype);
    printf("%s.%s of", op->name, fy_dtype_name(dtype));
    for (int i = 0; i < op->operand_count; i++)
        printf(" %s", element_text(dtype, operands[i]));
    printf(" is %s and should be %s\n", element_text(output, value),
           element_text(output, expected));
}

bool result_is_right(const operation *op, const sample *inputs, const fy_tensor *result) {
    fy_dtype output = operation_result(op, inputs->dtype);
    test_context("%s.%s", op->name, fy_dtype_name(inputs->dtype));
    assert_type(result, output);
    assert_int_equal(fy_size(result), inputs->count);
    const void *data = bytes_of(result);
    size_t wrong = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        element value = element_load(output, data, i);
        element expected;
        bool right = matches_reference(op, inputs->dtype, inputs->operands[i], value, &expected);
        if (right && i < inputs->special_count && inputs->specials[i].op == op) {
            expected = (element){inputs->specials[i].result};
            right = matches_special(&inputs->specials[i], inputs->dtype, value);
        }
        if (!right && wrong++ < SHOWN_DIFFERENCES)
            show_difference(op, inputs->dtype, inputs->operands[i], value, expected);
    }
    if (wrong > SHOWN_DIFFERENCES)
        printf("and %zu more\n", wrong - SHOWN_DIFFERENCES);
    return wrong == 0;
}
