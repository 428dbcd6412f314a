/* Linear filters of images. image.h has the rules for axes, borders and integer results.
 *
 * A result has the image's shape. Sums are taken in f64 if the device has it and the image or the
 * result is f64 or an integer of 32 bits or more, and otherwise in f32. They are rounded to the
 * result's type once, at the end. A NaN or an infinity reaches only the windows that hold it.
 *
 * Beside the result, a filter holds up to two copies of a strided image or of one with a very short
 * last axis, and on a CPU the rows under each thread's window. i16, f16 and bf16 are read and
 * written where they lie, too. */
#ifndef FERRY_FILTER_H
#define FERRY_FILTER_H

#include <ferry/image.h>

FY_BEGIN_DECLARATIONS

/* The sum of each pixel's window times `weights`, which are real, have one to three axes, and are
 * on the image's device. A weight of 0 leaves its pixel out, even if that is NaN. To convolve, flip
 * the weights. The cost grows with their number. */
FY_API fy_tensor *fy_correlate(const fy_tensor *x, const fy_tensor *weights,
                               const fy_filter_options *options);

/* Correlates along each spatial axis in turn, from the first. `weights` is host memory with one
 * list after another, and `sizes` has their lengths. Each axis meets FY_BORDER_CONSTANT afresh: the
 * constant has not been through the lists before it. */
FY_API fy_tensor *fy_separable_filter(const fy_tensor *x, fy_dims sizes, const double *weights,
                                      const fy_filter_options *options);

/* The mean of each window. On a CPU its cost hardly grows with the last two of the sizes. */
FY_API fy_tensor *fy_uniform_filter(const fy_tensor *x, fy_dims sizes,
                                    const fy_filter_options *options);

/* The first six are as in fy_filter_options. */
typedef struct fy_gaussian_options {
    size_t size;
    fy_dims border FY_OR_ZERO;
    double constant FY_OR_ZERO;
    fy_dims origin FY_OR_ZERO;
    bool channels_last FY_OR_ZERO;
    fy_dtype dtype FY_OR_ZERO;
    fy_dims order FY_OR_ZERO; /* of the derivative along each axis, up to 32; default 0 */
    /* of the window; one that is negative or absent comes from `truncate` */
    fy_dims radius FY_OR_ZERO;
    double truncate FY_OR_ZERO; /* the radius in standard deviations, which is rounded; default 4 */
} fy_gaussian_options;

/* Convolves with a sampled Gaussian whose weights add up to 1, or with its derivatives. There is a
 * standard deviation, in pixels, for each of `axes` spatial axes; 0 leaves that axis alone. */
FY_API fy_tensor *fy_gaussian_filter(const fy_tensor *x, size_t axes, const double *sigmas,
                                     const fy_gaussian_options *options);

/* The next pixel less the one before, along `axis` of the `axes` spatial ones, smoothed along the
 * others by (1, 2, 1) or by (1, 1, 1). These are separable filters. An unsigned image needs a
 * signed `dtype` to keep the slopes that fall. */
FY_API fy_tensor *fy_sobel(const fy_tensor *x, size_t axes, int axis,
                           const fy_filter_options *options);
FY_API fy_tensor *fy_prewitt(const fy_tensor *x, size_t axes, int axis,
                             const fy_filter_options *options);

/* The sum of the second differences, (1, -2, 1), along the spatial axes. */
FY_API fy_tensor *fy_laplace(const fy_tensor *x, size_t axes, const fy_filter_options *options);

FY_END_DECLARATIONS

#endif
