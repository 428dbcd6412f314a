#include "io/style.h"

#include "io/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY_PRECISION 8
#define SMALLEST_POSITIONAL 1e-4
#define WIDEST_POSITIONAL_RATIO 1000.0

static const char *sign_of(double value, bool plus) {
    if (signbit(value) && !isnan(value))
        return "-";
    return plus ? "+" : "";
}

/* From here up, positional notation would show digits that the type does not have. */
static double positional_limit(fy_dtype dtype, bool scalar) {
    if (dtype == FY_F64)
        return scalar ? 1e16 : 1e8;
    return dtype == FY_F32 ? 1e6 : 1e3;
}

/* The power of ten of the digit before the point. */
static int units_power(const fyi_decimal *decimal, bool scientific) {
    return scientific ? decimal->exponent : 0;
}

static int whole_digits(const fyi_decimal *decimal, bool scientific) {
    return (int)fyi_max(decimal->exponent - units_power(decimal, scientific), 0) + 1;
}

static int fraction_digits(const fyi_decimal *decimal, bool scientific) {
    return (int)fyi_max(decimal->count - 1 - decimal->exponent + units_power(decimal, scientific),
                        0);
}

static void add_digits(fyi_text *text, const fyi_decimal *decimal, bool scientific, int fraction,
                       bool point) {
    int units = units_power(decimal, scientific);
    for (int i = whole_digits(decimal, scientific) - 1; i >= -fraction; i--) {
        char digit = fyi_decimal_digit(decimal, units + i);
        fyi_text_append(text, &digit, 1);
        if (i == 0 && point)
            fyi_text_append(text, ".", 1);
    }
}

static void add_exponent(fyi_text *text, const fyi_decimal *decimal, int width) {
    fyi_text_add(text, "e%+0*d", width + 1, decimal->exponent);
}

static fyi_decimal array_digits(double value, const fyi_float_style *style) {
    fyi_decimal decimal = fyi_decimal_shortest(fabs(value), style->dtype);
    int excess = fraction_digits(&decimal, style->scientific) - ARRAY_PRECISION;
    return excess > 0 ? fyi_decimal_rounded(fabs(value), decimal.count - excess) : decimal;
}

/* The real or the imaginary parts of an array. */
typedef struct parts {
    fy_dtype dtype;
    const char *first;
    size_t stride;
    size_t count;
} parts;

static double part_at(const parts *values, size_t index) {
    return fyi_number_from(values->dtype, values->first + index * values->stride).real;
}

static bool needs_scientific(const parts *values) {
    double least = INFINITY;
    double greatest = 0;
    for (size_t i = 0; i < values->count; i++) {
        double magnitude = fabs(part_at(values, i));
        if (isfinite(magnitude) && magnitude > 0) {
            least = fmin(least, magnitude);
            greatest = fmax(greatest, magnitude);
        }
    }
    return greatest >= positional_limit(values->dtype, false) ||
           least < fyi_round_to_type(SMALLEST_POSITIONAL, values->dtype) ||
           fyi_round_to_type(greatest / least, values->dtype) > WIDEST_POSITIONAL_RATIO;
}

static int width_from_point(const fyi_float_style *style) {
    return 1 + style->fraction_width + (style->scientific ? 2 + style->exponent_width : 0);
}

static void widen(int *width, size_t needed) {
    *width = (int)fyi_max(*width, (int64_t)needed);
}

static fyi_float_style fit_floats(const parts *values, bool plus) {
    fyi_float_style style = {values->dtype, plus, needs_scientific(values)};
    int special_width = 0;
    for (size_t i = 0; i < values->count; i++) {
        double value = part_at(values, i);
        size_t sign = strlen(sign_of(value, plus));
        if (!isfinite(value)) {
            widen(&special_width, sign + strlen("nan"));
            continue;
        }
        fyi_decimal decimal = array_digits(value, &style);
        widen(&style.whole_width, sign + (size_t)whole_digits(&decimal, style.scientific));
        widen(&style.fraction_width, (size_t)fraction_digits(&decimal, style.scientific));
        widen(&style.exponent_width, abs(decimal.exponent) < 100 ? 2 : 3);
    }
    style.whole_width = (int)fyi_max(style.whole_width, special_width - width_from_point(&style));
    return style;
}

static void add_spaces(fyi_text *text, int count) {
    fyi_text_add(text, "%*s", (int)fyi_max(count, 0), "");
}

static void add_float(fyi_text *text, const fyi_float_style *style, double value,
                      const char *suffix) {
    const char *sign = sign_of(value, style->plus);
    int room = style->whole_width - (int)strlen(sign);
    if (!isfinite(value)) {
        add_spaces(text, room + width_from_point(style) - (int)strlen("nan"));
        fyi_text_add(text, "%s%s%s", sign, isnan(value) ? "nan" : "inf", suffix);
        return;
    }
    fyi_decimal decimal = array_digits(value, style);
    int fraction = fraction_digits(&decimal, style->scientific);
    /* Scientific notation fills the column with further true digits, not with zeros. */
    if (style->scientific && fraction < style->fraction_width) {
        fraction = style->fraction_width;
        decimal = fyi_decimal_rounded(fabs(value), 1 + fraction);
    }
    add_spaces(text, room - whole_digits(&decimal, style->scientific));
    fyi_text_add(text, "%s", sign);
    add_digits(text, &decimal, style->scientific, fraction, true);
    if (style->scientific)
        add_exponent(text, &decimal, style->exponent_width);
    fyi_text_add(text, "%s", suffix);
    add_spaces(text, style->fraction_width - fraction);
}

typedef struct word {
    char text[24];
} word;

static word integer_word(const fyi_number *number) {
    word result;
    if (number->kind == FYI_KIND_BOOL)
        snprintf(result.text, sizeof result.text, "%s", number->integer ? "True" : "False");
    else if (number->kind == FYI_KIND_SIGNED)
        snprintf(result.text, sizeof result.text, "%" PRId64, (int64_t)number->integer);
    else
        snprintf(result.text, sizeof result.text, "%" PRIu64, number->integer);
    return result;
}

fyi_style fyi_style_fit(fy_dtype dtype, const void *elements, size_t count) {
    fyi_style style = {dtype, dtype == FY_BOOL ? (int)strlen("False") : 0};
    parts values = {fyi_real_type(dtype), elements, fy_dtype_size(dtype), count};
    if (fyi_is_inexact(dtype))
        style.real = fit_floats(&values, false);
    if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX) {
        values.first += values.stride / 2;
        style.imaginary = fit_floats(&values, true);
    }
    for (size_t i = 0; fyi_is_integer(dtype) && i < count; i++) {
        fyi_number number = fyi_number_from(dtype, values.first + i * values.stride);
        word digits = integer_word(&number);
        widen(&style.integer_width, strlen(digits.text));
    }
    return style;
}

void fyi_style_add(fyi_text *text, const fyi_style *style, const void *element) {
    fyi_number number = fyi_number_from(style->dtype, element);
    if (fyi_is_inexact(style->dtype)) {
        add_float(text, &style->real, number.real, "");
        if (number.kind == FYI_KIND_COMPLEX)
            add_float(text, &style->imaginary, number.imaginary, "j");
    } else {
        word digits = integer_word(&number);
        fyi_text_add(text, "%*s", style->integer_width, digits.text);
    }
}

static void add_scalar_float(fyi_text *text, double value, fy_dtype dtype, bool plus,
                             int least_fraction) {
    fyi_text_add(text, "%s", sign_of(value, plus));
    if (!isfinite(value)) {
        fyi_text_add(text, "%s", isnan(value) ? "nan" : "inf");
        return;
    }
    double magnitude = fabs(value);
    bool scientific = magnitude >= positional_limit(dtype, true) ||
                      (magnitude > 0 && magnitude < SMALLEST_POSITIONAL);
    fyi_decimal decimal = fyi_decimal_shortest(magnitude, dtype);
    int fraction = fraction_digits(&decimal, scientific);
    if (!scientific && fraction < least_fraction)
        fraction = least_fraction;
    add_digits(text, &decimal, scientific, fraction, fraction > 0);
    if (scientific)
        add_exponent(text, &decimal, 2);
}

void fyi_scalar_add(fyi_text *text, fy_dtype dtype, const void *element) {
    fyi_number number = fyi_number_from(dtype, element);
    if (number.kind == FYI_KIND_REAL) {
        add_scalar_float(text, number.real, dtype, false, 1);
    } else if (number.kind == FYI_KIND_COMPLEX) {
        bool both = number.real != 0 || signbit(number.real);
        if (both) {
            fyi_text_add(text, "(");
            add_scalar_float(text, number.real, fyi_real_type(dtype), false, 0);
        }
        add_scalar_float(text, number.imaginary, fyi_real_type(dtype), both, 0);
        fyi_text_add(text, both ? "j)" : "j");
    } else {
        word digits = integer_word(&number);
        fyi_text_add(text, "%s", digits.text);
    }
}
