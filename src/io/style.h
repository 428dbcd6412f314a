/* Single elements as text, by NumPy's rules. */
#ifndef FYI_STYLE_H
#define FYI_STYLE_H

#include "base/dtype.h"
#include "base/text.h"

/* The notation and column widths that the floats of one array share. */
typedef struct fyi_float_style {
    fy_dtype dtype;
    bool plus; /* positive numbers have a sign too */
    bool scientific;
    int whole_width; /* with the sign */
    int fraction_width;
    int exponent_width;
} fyi_float_style;

typedef struct fyi_style {
    fy_dtype dtype;
    int integer_width;
    fyi_float_style real;
    fyi_float_style imaginary;
} fyi_style;

/* The style that lines up these elements. */
fyi_style fyi_style_fit(fy_dtype dtype, const void *elements, size_t count);
void fyi_style_add(fyi_text *text, const fyi_style *style, const void *element);

/* An element on its own, with all the digits that tell it from its neighbours. */
void fyi_scalar_add(fyi_text *text, fy_dtype dtype, const void *element);

#endif
