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

/* The rest see an image as the B-spline of an order from 0 to 5 that passes through its pixels, as
 * SciPy does. Order 0 takes the nearest pixel, the later of two, and order 1 is linear. A higher
 * one first makes an image of floats with fy_spline_filter. */
typedef struct fy_spline_options {
    size_t size;
    fy_border border FY_OR_ZERO;
    /* The image ends at the centres of its outer pixels. FY_BORDER_CONSTANT then begins there with
     * a step, and FY_BORDER_WRAP has a period of one pixel less. These are SciPy's "constant" and
     * "wrap"; without it they are "grid-constant" and "grid-wrap". */
    bool ends_at_centres FY_OR_ZERO;
    bool is_filtered FY_OR_ZERO; /* the image holds the spline's coefficients already */
    bool channels_last FY_OR_ZERO;
    double constant FY_OR_ZERO;  /* the k of FY_BORDER_CONSTANT */
    double origin[3] FY_OR_ZERO; /* for fy_warp_affine, along each spatial axis in turn */
    fy_dtype dtype FY_OR_ZERO;   /* of the result; default the image's */
} fy_spline_options;

/* The spline's coefficients along `axes` spatial axes, by default in the type of the sums. A pixel
 * reaches as far as it counts in that type: 14 pixels for a cubic in f32, and 45 at most.
 *
 * As in SciPy, FY_BORDER_NEAREST is taken as reflecting, and FY_BORDER_CONSTANT and a wrap that
 * ends at the centres as mirroring; and on a reflected axis of n pixels the spline misses them by
 * about 0.07^n of their size for a cubic, and 0.19^n for order 5. */
FY_API fy_tensor *fy_spline_filter(const fy_tensor *x, size_t axes, int order,
                                   const fy_spline_options *options);

/* The image at the positions, whose first axis lists the spatial axes. Their other axes stand in
 * the result where the spatial ones were.
 *
 * A position that is not finite gives NaN above order 0 if the border is FY_BORDER_NEAREST, or a
 * constant that does not end at the centres. At order 0, FY_BORDER_NEAREST takes NaN for 0. It
 * gives the constant in every other case, as does one beyond 2^63 (2^37 without f64) on a border
 * that repeats. */
FY_API fy_tensor *fy_sample(const fy_tensor *x, const fy_tensor *positions, int order,
                            const fy_spline_options *options);

/* An image with these k lengths, whose pixel p is `x` at M (p - origin) + t. `matrix` is host
 * memory with k rows of k + 1 finite numbers: a row of M and then that of t. Positions are computed
 * in f64. A device without it has them to 2^-24 of a pixel, and refuses any beyond 2^37. */
FY_API fy_tensor *fy_warp_affine(const fy_tensor *x, const double *matrix, fy_dims lengths,
                                 int order, const fy_spline_options *options);

FY_END_DECLARATIONS

#endif
