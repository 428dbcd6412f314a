/* Resizing, warping and sampling images. image.h has the rules for axes and integer results.
 *
 * A position counts pixels from the centre of the first. Sums are taken in f64 if the device has it
 * and the image or the result is f64 or an integer of 32 bits or more, and otherwise in f32. A
 * spatial axis has at most 2^30 pixels, and to resize it, so many values with their channels. */
#ifndef FERRY_RESAMPLE_H
#define FERRY_RESAMPLE_H

#include <ferry/image.h>

FY_BEGIN_DECLARATIONS

/* Along an axis that goes from n pixels to m, pixel i lies at (i + 1/2) n / m - 1/2. The edge
 * pixels repeat beyond the image. The methods are those of OpenCV and PyTorch. */
typedef enum fy_resize_method {
    FY_RESIZE_LINEAR = 0,
    FY_RESIZE_NEAREST = 1,       /* pixel i n / m, rounded down */
    FY_RESIZE_NEAREST_EXACT = 2, /* the pixel that holds the position */
    FY_RESIZE_CUBIC = 3,         /* Keys' cubic, with a = -3/4 */
    FY_RESIZE_AREA = 4           /* the mean of what the pixel covers, as OpenCV has it */
} fy_resize_method;

typedef struct fy_resize_options {
    size_t size;
    fy_resize_method method FY_OR_ZERO;
    bool channels_last FY_OR_ZERO;
    /* Pixel i lies at i (n - 1) / (m - 1), and both nearest methods round that. Not for areas. */
    bool align_corners FY_OR_ZERO;
    fy_dtype dtype FY_OR_ZERO; /* of the result; default the image's */
} fy_resize_options;

/* The image with these lengths of its spatial axes. Only FY_RESIZE_AREA smooths an image that
 * shrinks. A strided view, such as one with its channels reversed, is read where it lies. */
FY_API fy_tensor *fy_resize(const fy_tensor *x, fy_dims lengths, const fy_resize_options *options);

FY_END_DECLARATIONS

#endif
