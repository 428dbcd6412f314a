/* The table's rows as functions. The references rest on the C library's long double routines and
 * share nothing with Ferry's kernels. */
#include "table.h"

#ifdef __MINGW32__
#include "support/mingw_references.h"
#endif

number complex_of(long double real, long double imaginary) {
    union {
        long double parts[2];
        number whole;
    } value = {{real, imaginary}};
    return value.whole;
}

bool is_finite(number z) {
    return isfinite(creall(z)) && isfinite(cimagl(z));
}

static bool is_below(fy_dtype dtype, uint64_t a, uint64_t b) {
    return type_is_signed(dtype) ? (int64_t)a < (int64_t)b : a < b;
}

#define BELOW(a, b) is_below(dtype, a, b)
#define SIZE(a) (BELOW(a, 0) ? 0 - (a) : (a))

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

static uint64_t count_ones(uint64_t bits) {
    return bits == 0 ? 0 : 1 + count_ones(bits & (bits - 1));
}

static uint64_t floored_quotient(fy_dtype dtype, uint64_t a, uint64_t b) {
    if (b == 0)
        return 0;
    uint64_t dividend = BELOW(a, 0) ? 0 - a : a;
    uint64_t divisor = BELOW(b, 0) ? 0 - b : b;
    if (BELOW(a, 0) == BELOW(b, 0))
        return dividend / divisor;
    return 0 - dividend / divisor - (dividend % divisor != 0);
}

static uint64_t integer_power(fy_dtype dtype, uint64_t base, uint64_t exponent) {
    if (BELOW(exponent, 0) && base != 1 && base != UINT64_MAX)
        return 0;
    uint64_t power = 1;
    for (int bit = 63; bit >= 0; bit--)
        power *= exponent >> bit & 1 ? power * base : power;
    return power;
}

static long double real_remainder(long double x, long double y) {
    long double rest = fmodl(x, y);
    if (rest == 0)
        return copysignl(0, y);
    return (rest < 0) != (y < 0) ? rest + y : rest;
}

/* With an infinite operand the standard asks for the plain quotient. */
static long double real_floored_quotient(long double x, long double y) {
    if (!isfinite(x) || !isfinite(y) || y == 0 || x == 0)
        return x / y;
    long double rest = fmodl(x, y);
    long double whole = rintl((x - rest) / y) - (rest != 0 && (rest < 0) != (y < 0));
    return whole == 0 ? 0 : whole;
}

static long double greatest(long double x, long double y) {
    return isnan(x) || x > y ? x : y;
}

static long double log_of_sum(long double x, long double y) {
    long double high = greatest(x, y);
    return isfinite(high) ? high + log1pl(expl(-fabsl(x - y))) : high;
}

static long double binary_log_of_sum(long double x, long double y) {
    long double high = greatest(x, y);
    return isfinite(high) ? high + log1pl(exp2l(-fabsl(x - y))) / logl(2) : high;
}

static long double next_value(fy_dtype dtype, long double x, long double y) {
    if (isnan(x) || isnan(y) || x == y)
        return isnan(x) ? x : y;
    if (isinf(x))
        return copysignl(type_huge(dtype), x);
    if (dtype == FY_F64)
        return nextafter((double)x, (double)y);
    long double step =
        copysignl(fmaxl(fabsl(x), type_tiny(dtype)) * type_epsilon(dtype) / 8, y - x);
    while (round_to_type(dtype, x + step) == x)
        step *= 1.25L;
    return round_to_type(dtype, x + step);
}

static number complex_expm1(number z) {
    long double x = creall(z);
    long double y = cimagl(z);
    if (!is_finite(z) || fabsl(x) > 1)
        return cexpl(z) - 1;
    return complex_of(expm1l(x) * cosl(y) - 2 * powl(sinl(y / 2), 2), expl(x) * sinl(y));
}

static number complex_log1p(number z) {
    long double x = creall(z);
    long double y = cimagl(z);
    if (!is_finite(z) || cabsl(z) > 0.5L)
        return clogl(complex_of(1 + x, y));
    return complex_of(log1pl(x * (2 + x) + y * y) / 2, atan2l(y, 1 + x));
}

static number complex_log_base(number z, long double base) {
    number natural = clogl(z);
    return complex_of(creall(natural) / logl(base), cimagl(natural) / logl(base));
}

#define ARGUMENTS_1 operands[0]
#define ARGUMENTS_2 operands[0], operands[1]
#define ARGUMENTS_3 operands[0], operands[1], operands[2]

#define ROW(name, count, kinds, result, ulps, flags, on_integers, on_reals, on_complex)     \
    static fy_tensor *call_##name(fy_tensor *const *operands) {                             \
        return fy_##name(ARGUMENTS_##count);                                                \
    }                                                                                       \
    static element reference_##name(fy_dtype dtype, const element *operands) {              \
        uint64_t i = operands[0].integer, j = operands[1].integer, k = operands[2].integer; \
        number z = operands[0].number, w = operands[1].number;                              \
        long double x = creall(z), y = creall(w), t = creall(operands[2].number);           \
        (void)i, (void)j, (void)k, (void)x, (void)y, (void)t;                               \
        if (type_is_complex(dtype))                                                         \
            return (element){.number = (on_complex)};                                       \
        if (type_is_float(dtype))                                                           \
            return (element){.number = (on_reals)};                                         \
        return (element){.integer = (on_integers)};                                         \
    }
#include "operations.h"
#undef ROW

const operation operations[] = {
#define ROW(name, count, kinds, result, ulps, flags, ...) \
    {#name, count, kinds, result, ulps, flags, call_##name, reference_##name},
#include "operations.h"
#undef ROW
};

const size_t operation_count = COUNT_OF(operations);

bool operation_takes(const operation *op, fy_dtype dtype) {
    if (type_is_complex(dtype))
        return op->kinds & COMPLEXES;
    if (type_is_float(dtype))
        return op->kinds & REALS;
    return op->kinds & (dtype == FY_BOOL ? BOOLS : INTEGERS);
}

fy_dtype operation_result(const operation *op, fy_dtype dtype) {
    switch (op->result) {
    case FLOATING:
        return dtype == FY_BOOL || type_is_integer(dtype) ? FY_F32 : dtype;
    case PART:
        return type_of_part(dtype);
    case COMPLEX:
        return dtype == FY_F64 ? FY_C128 : FY_C64;
    case TRUTH:
        return FY_BOOL;
    default:
        return dtype;
    }
}
