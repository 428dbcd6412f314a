#include "io/decimal.h"

#include "base/dtype.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A whole number times a power of ten. Its text has no decimal point, so no locale affects it. */
typedef struct scaled {
    uint64_t whole;
    int power;
} scaled;

static scaled nearest(double magnitude, int count) {
    char text[64];
    snprintf(text, sizeof text, "%.*e", count - 1, magnitude);
    scaled result = {0};
    const char *next = text;
    for (; *next != 'e'; next++)
        if (*next >= '0' && *next <= '9')
            result.whole = result.whole * 10 + (uint64_t)(*next - '0');
    result.power = (int)strtol(next + 1, NULL, 10) - (count - 1);
    return result;
}

double fyi_round_to_type(double value, fy_dtype dtype) {
    fyi_number number = {.kind = FYI_KIND_REAL, .real = value};
    fyi_element element = fyi_number_as(&number, dtype);
    return fyi_number_from(dtype, &element).real;
}

static double read_back(scaled number, fy_dtype dtype) {
    char text[64];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", number.whole, number.power);
    return dtype == FY_F32 ? strtof(text, NULL) : fyi_round_to_type(strtod(text, NULL), dtype);
}

static fyi_decimal digits_of(scaled number) {
    fyi_decimal decimal;
    decimal.count = snprintf(decimal.digits, sizeof decimal.digits, "%" PRIu64, number.whole);
    decimal.exponent = number.whole > 0 ? number.power + decimal.count - 1 : 0;
    while (decimal.count > 1 && decimal.digits[decimal.count - 1] == '0')
        decimal.digits[--decimal.count] = '\0';
    return decimal;
}

fyi_decimal fyi_decimal_rounded(double magnitude, int count) {
    return digits_of(nearest(magnitude, count));
}

fyi_decimal fyi_decimal_shortest(double magnitude, fy_dtype dtype) {
    for (int count = 1; count < FYI_MAX_DIGITS; count++) {
        scaled candidate = nearest(magnitude, count);
        double back = read_back(candidate, dtype);
        /* Above a power of two the values lie further apart, so the next number up may do. */
        if (back < magnitude) {
            candidate.whole++;
            back = read_back(candidate, dtype);
        }
        if (back == magnitude)
            return digits_of(candidate);
    }
    return fyi_decimal_rounded(magnitude, FYI_MAX_DIGITS);
}

char fyi_decimal_digit(const fyi_decimal *decimal, int power) {
    int index = decimal->exponent - power;
    return (char)(index >= 0 && index < decimal->count ? decimal->digits[index] : '0');
}
