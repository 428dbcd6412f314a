/* The decimal digits of floats, independent of the locale. */
#ifndef FYI_DECIMAL_H
#define FYI_DECIMAL_H

#include <ferry/dtype.h>

#define FYI_MAX_DIGITS 17

/* d.ddd times ten to the exponent, without trailing zeros. Zero is the one digit 0. */
typedef struct fyi_decimal {
    char digits[FYI_MAX_DIGITS + 1];
    int count;
    int exponent;
} fyi_decimal;

/* A finite magnitude rounded to 1 to FYI_MAX_DIGITS significant digits. */
fyi_decimal fyi_decimal_rounded(double magnitude, int count);

/* The fewest digits that tell a finite magnitude from the other values of its real type. */
fyi_decimal fyi_decimal_shortest(double magnitude, fy_dtype dtype);

/* The digit that stands for ten to the given power. */
char fyi_decimal_digit(const fyi_decimal *decimal, int power);

/* The nearest value of a real type. */
double fyi_round_to_type(double value, fy_dtype dtype);

#endif
