/* Order filters and morphology, with SciPy's results. ferry/image.h says which axes are spatial.
 *
 * The filters only choose among a window's values, so they are exact in every real type, read each
 * where it lies, and give the same bits on every device. -0 counts as less than 0. A minimum or a
 * maximum is NaN if its window holds one, and a rank counts NaN as the greatest value. */
#ifndef FERRY_MORPHOLOGY_H
#define FERRY_MORPHOLOGY_H

#include <ferry/image.h>

FY_BEGIN_DECLARATIONS

/* A window's pixels. The arrays are in host memory and row-major, with an element for each place in
 * the shape, and are free for reuse when a call returns. With the shape alone it is a box, whose
 * minimum or maximum takes time as the logarithm of its size. */
typedef struct fy_footprint {
    fy_dims shape;
    const bool *members FY_OR_ZERO;   /* the places that count; NULL for all */
    const double *heights FY_OR_ZERO; /* for grey morphology, and not NaN; NULL for 0 */
} fy_footprint;

/* The least or the greatest value under the footprint, which needs a member and has no heights. */
FY_API fy_tensor *fy_minimum_filter(const fy_tensor *x, fy_footprint footprint,
                                    const fy_filter_options *options);
FY_API fy_tensor *fy_maximum_filter(const fy_tensor *x, fy_footprint footprint,
                                    const fy_filter_options *options);

/* Element `rank` of the n values under the footprint, in ascending order. A negative rank counts
 * from the greatest, and the median is element n / 2. The shape may have up to 2^24 places. */
FY_API fy_tensor *fy_rank_filter(const fy_tensor *x, fy_footprint footprint, int64_t rank,
                                 const fy_filter_options *options);
FY_API fy_tensor *fy_median_filter(const fy_tensor *x, fy_footprint footprint,
                                   const fy_filter_options *options);

/* An erosion is the least of each value less its height. A dilation is the greatest of each value
 * plus its height, under the footprint turned about the origin. Integer images go through a float
 * type unless the heights are whole, the constant fits, and the result has their type. */
FY_API fy_tensor *fy_grey_erosion(const fy_tensor *x, fy_footprint footprint,
                                  const fy_filter_options *options);
FY_API fy_tensor *fy_grey_dilation(const fy_tensor *x, fy_footprint footprint,
                                   const fy_filter_options *options);

/* An opening erodes and then dilates, and a closing does the reverse. The image between the two has
 * the type of `x`. */
FY_API fy_tensor *fy_grey_opening(const fy_tensor *x, fy_footprint footprint,
                                  const fy_filter_options *options);
FY_API fy_tensor *fy_grey_closing(const fy_tensor *x, fy_footprint footprint,
                                  const fy_filter_options *options);

/* As `iterations`: until nothing changes. The call then waits for the device, ever more seldom, and
 * fails if the image comes back to an earlier state instead. It needs no wait, and its time does
 * not depend on how far a change travels, if the footprint is symmetric about an origin that is a
 * member, and is at most 3 long on each axis. */
#define FY_UNTIL_STABLE (-1)

typedef struct fy_binary_options {
    size_t size;
    /* 0 means 1. Outside a recording, a call with over 256 waits to see whether it can stop. */
    int64_t iterations FY_OR_ZERO;
    /* broadcast to the image; pixels where it is 0 keep their values */
    fy_optional mask FY_OR_ZERO;
    bool border FY_OR_ZERO;    /* the value beyond the edges */
    fy_dims origin FY_OR_ZERO; /* as in fy_filter_options */
    bool channels_last FY_OR_ZERO;
} fy_binary_options;

/* These take any value but 0 as true, and give bools. An erosion is true where all the pixels under
 * the footprint are, and a dilation where any is under the turned one. The footprint has no
 * heights, and may have no members. An opening or a closing runs all the iterations of its first
 * half, and then those of its second. */
FY_API fy_tensor *fy_binary_erosion(const fy_tensor *x, fy_footprint footprint,
                                    const fy_binary_options *options);
FY_API fy_tensor *fy_binary_dilation(const fy_tensor *x, fy_footprint footprint,
                                     const fy_binary_options *options);
FY_API fy_tensor *fy_binary_opening(const fy_tensor *x, fy_footprint footprint,
                                    const fy_binary_options *options);
FY_API fy_tensor *fy_binary_closing(const fy_tensor *x, fy_footprint footprint,
                                    const fy_binary_options *options);

FY_END_DECLARATIONS

#endif
