#include "ops/fft/roots.h"

#include <math.h>

#define QUARTER_TURN 1.57079632679489661923

/* Whole quarter turns are taken off in integers. The angle that is left is at most an eighth of a
 * turn, so its rounding costs less than that of the result, and 1, i, -1 and -i are exact. */
void fyi_store_root(fy_dtype dtype, void *array, int64_t index, int64_t power, int64_t order,
                    bool inverse) {
    int64_t quarters = (4 * power + order / 2) / order;
    double angle = QUARTER_TURN * ((double)(4 * power - quarters * order) / (double)order);
    double cosine = cos(angle);
    double sine = sin(angle);
    const double cycle[] = {cosine, -sine, -cosine, sine};
    double real = cycle[quarters % 4];
    double imaginary = cycle[(quarters + (inverse ? 3 : 1)) % 4];
    if (dtype == FY_C128) {
        ((double *)array)[2 * index] = real;
        ((double *)array)[2 * index + 1] = imaginary;
    } else {
        ((float *)array)[2 * index] = (float)real;
        ((float *)array)[2 * index + 1] = (float)imaginary;
    }
}
