/* The objects in an image: numbering them, measuring them, and their distance from the background.
 * A pixel that is not 0 belongs to an object. ferry/image.h says which axes are the spatial ones.
 */
#ifndef FERRY_LABELS_H
#define FERRY_LABELS_H

#include <ferry/image.h>

FY_BEGIN_DECLARATIONS

/* Give at most one of the connectivity and the structure. */
typedef struct fy_label_options {
    size_t size;
    /* Along how many axes at once a neighbour may be a step away: from 1, the default, to all. */
    int connectivity FY_OR_ZERO;
    /* On the host, 3, 3x3 or 3x3x3 flags in row-major order, for which of the pixels around the
     * middle one are its neighbours. They must read the same backwards. */
    const bool *structure FY_OR_ZERO;
    bool channels_last FY_OR_ZERO;
} fy_label_options;

/* The connected components of images with `axes` spatial axes, each of fewer than 2^31 - 1 pixels.
 * `labels` is i32 in the shape of `x`: 0 for the background, and from 1 for each image's objects,
 * in the row-major order of their first pixels. `count` is i64, with the number of objects in each
 * image, and has the axes of `x` that are not spatial. Either output may be NULL. It never waits.
 */
FY_API fy_status fy_label(const fy_tensor *x, int axes, fy_tensor **labels, fy_tensor **count,
                          const fy_label_options *options);

/* A vector whose element i, from 0 to `last`, is the sum of the values that have the label i.
 * `labels` holds integers or bools, and those outside that range are passed over. The real `values`
 * broadcast to its shape, so fy_int(1) gives the areas. Integers have the type that fy_sum gives
 * them, and floats are summed in f64 if the device has it, else in f32. It never waits. */
FY_API fy_tensor *fy_label_sums(const fy_tensor *values, const fy_tensor *labels, int64_t last);

/* In the same way, a matrix whose row i is the centre of mass of label i: the mean of its pixels'
 * positions along every axis of `labels`, by their weights. It is f64 if the device has it, else
 * f32, and NaN for a label that no pixel has. */
FY_API fy_tensor *fy_label_centers(const fy_tensor *weights, const fy_tensor *labels, int64_t last);

typedef struct fy_distance_options {
    size_t size;
    /* On the host, the distance between neighbours along each spatial axis; default 1. They are
     * positive and finite, and within a factor of 10^15 of one another. */
    const double *spacing FY_OR_ZERO;
    bool channels_last FY_OR_ZERO;
    /* of the distances, a real float; default f64 if the device has it, else f32 */
    fy_dtype dtype FY_OR_ZERO;
} fy_distance_options;

/* The exact Euclidean distance from each pixel to the nearest that is 0, in images with `axes`
 * spatial axes, each shorter than 2^31. `nearest` is i32, with a first axis of `axes` in front of
 * those of `x`, and holds that pixel's position. Of several as near, it is the first along the last
 * spatial axis, then along the one before. An image without a 0 gives infinity and -1. Either
 * output may be NULL, and without `nearest` it is faster. It never waits. */
FY_API fy_status fy_distance_transform(const fy_tensor *x, int axes, fy_tensor **distances,
                                       fy_tensor **nearest, const fy_distance_options *options);

FY_END_DECLARATIONS

#endif
