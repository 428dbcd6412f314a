/* What the operations on images share.
 *
 * A call's window, or its list of sizes, has one to three axes. The image's spatial axes are as
 * many of its last, or with `channels_last` of those before the last. The axes in front of them,
 * such as a batch or channels that come first, hold separate images.
 *
 * Images may have any real type. u8, u16, f32 and f64 are read where they lie, and the others
 * through a wider type. An integer result is rounded to the nearest value, ties to even, and
 * saturates at the ends of its type; NaN gives 0. */
#ifndef FERRY_IMAGE_H
#define FERRY_IMAGE_H

#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

/* What lies beyond an image's edge, by SciPy's names. The pattern repeats as far as is needed. */
typedef enum fy_border {
    FY_BORDER_REFLECT = 0,  /* b a | a b c | c b */
    FY_BORDER_CONSTANT = 1, /* k k | a b c | k k */
    FY_BORDER_NEAREST = 2,  /* a a | a b c | c c */
    FY_BORDER_MIRROR = 3,   /* c b | a b c | b a */
    FY_BORDER_WRAP = 4      /* b c | a b c | a b */
} fy_border;

/* Where a filter's window lies. A list has one value for each spatial axis, or one for all. */
typedef struct fy_filter_options {
    size_t size;
    fy_dims border FY_OR_ZERO;  /* fy_border values; default FY_BORDER_REFLECT */
    double constant FY_OR_ZERO; /* the k of FY_BORDER_CONSTANT */
    /* Element n / 2 + origin of a window of n lies over the pixel that it gives; default 0. */
    fy_dims origin FY_OR_ZERO;
    bool channels_last FY_OR_ZERO;
    fy_dtype dtype FY_OR_ZERO; /* of the result; default the image's */
} fy_filter_options;

FY_END_DECLARATIONS

#endif
