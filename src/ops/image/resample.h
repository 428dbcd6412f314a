/* What resizing, warping and the spline's filter share. Between their steps an image has the five
 * axes of image_layout. */
#ifndef FYI_IMAGE_RESAMPLE_H
#define FYI_IMAGE_RESAMPLE_H

#include "ops/image/image.h"

#include "image/resample_arguments.h"

#define FYI_LONGEST_IMAGE_AXIS ((int64_t)1 << 30)

typedef struct fyi_resampling {
    const char *operation;
    fy_device *device;
    int axes;
    image_layout image;
    int64_t lengths[3]; /* of the result's spatial axes, as the kernels see them */
    fy_dims shape;      /* of the result */
    fy_dtype dtype;     /* likewise */
    fy_dtype real;      /* of the sums */
    double constant;
} fyi_resampling;

/* Checks an image of `axes` spatial axes, and a result that has the axes `replacement` in their
 * place, or the same if that is NULL. It leaves `lengths` as the image's. */
fy_status fyi_resampling_read(const char *operation, const fy_tensor *x, int64_t axes,
                              bool channels_last, const fy_dims *replacement, fy_dtype dtype,
                              fyi_resampling *r);

/* The same for a result with a length for each spatial axis, which it puts in `lengths`. */
fy_status fyi_resampling_read_lengths(const char *operation, const fy_tensor *x,
                                      const fy_dims *lengths, bool channels_last, fy_dtype dtype,
                                      fyi_resampling *r);

/* Refuses an image without pixels for a result that has some. */
fy_status fyi_resampling_needs_pixels(const fyi_resampling *r);

/* These pass on NULL: `x` with five axes, and then in a type that the kernels read. */
fy_tensor *fyi_five_axes(const fyi_resampling *r, const fy_tensor *x);
fy_tensor *fyi_readable_pixels(const fyi_resampling *r, fy_tensor *x);

/* Memory for a kernel's result, with its types and the constant in `pixels`. */
fy_tensor *fyi_resampled_room(const fyi_resampling *r, const fy_tensor *x, resample_pixels *pixels);

/* What the call returns, from five axes of any type, or NULL. */
static inline fy_tensor *fyi_resampled(const fyi_resampling *r, fy_tensor *x) {
    return fyi_as_pixels(fy_reshape(x, r->shape), r->dtype);
}

/* The counts keep within TAPS_OF_AXIS and TAPS_OF_PIXEL, and 0 leaves an axis alone. `list` gives a
 * pixel's taps, whose weights add up to 1; those that it does not set are absent. */
typedef struct fyi_taps {
    int64_t counts[3];
    void (*list)(const void *context, int axis, int64_t pixel, int32_t *indices, double *weights);
    const void *context;
} fyi_taps;

/* The sums of `x`, which may be NULL, in the result's type or else in that of the sums. */
fy_tensor *fyi_sum_taps(const fyi_resampling *r, fy_tensor *x, const fyi_taps *taps);

/* Checks an order and a spline's options, and says what they mean. */
fy_status fyi_spline_read(const char *operation, int order, const fy_spline_options *given,
                          fy_spline_options *options, spline_rule *rule);

/* The coefficients for `x`, which may be NULL, in the type of the sums. */
fy_tensor *fyi_spline_coefficients(const fyi_resampling *r, fy_tensor *x, const spline_rule *rule);

#endif
