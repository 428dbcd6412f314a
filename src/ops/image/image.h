/* Reading the arguments that operations on images share. */
#ifndef FYI_IMAGE_H
#define FYI_IMAGE_H

#include "tensor/tensor.h"

#include "image/layout.h"

/* Sees a tensor as real images of `axes` spatial axes. It fails for a NULL tensor too. */
fy_status fyi_image_read(const char *operation, const fy_tensor *x, int64_t axes,
                         bool channels_last, image_layout *image);

/* Reads a list of one value for each of `axes` axes, or one for all, into the last of `values`. An
 * empty list leaves them as they are. */
fy_status fyi_image_list(const char *operation, const char *what, int64_t axes, const fy_dims *list,
                         int64_t values[3]);

static inline int64_t fyi_volume(const int64_t sides[3]) {
    return sides[0] * sides[1] * sides[2];
}

static inline fy_dtype fyi_widest_float(const fy_device *device) {
    return device->capabilities.fp64 ? FY_F64 : FY_F32;
}

/* A number's bits in a real type, by the rules of fy_astype, for a kernel's arguments. */
uint64_t fyi_pixel_bits(double value, fy_dtype dtype);

/* `x` in row-major order, with a byte for each pixel that is 0 only where the pixel is. */
fy_tensor *fyi_pixel_flags(const fy_tensor *x);

/* The type in which a kernel reads an image: u8, u16, f32 or f64. It holds every value, except of
 * integers beyond the digits of the device's widest float. */
fy_dtype fyi_pixel_type(const fy_device *device, fy_dtype dtype);

/* IMAGE_U8 or its like, for kernels/image/pixel.h; -1 for a type that it lacks. */
int fyi_pixel_code(fy_dtype dtype);

/* `x`, which may be NULL, in a result's type, rounded and saturated as ferry/image.h says. It is a
 * new and pending handle only if that is another type. */
fy_tensor *fyi_as_pixels(fy_tensor *x, fy_dtype dtype);

/* What a filter knows of its call. */
typedef struct fyi_filter {
    const char *operation;
    fy_device *device;
    int axes;
    image_layout image;
    image_window window;
    fy_filter_options options; /* with the result's type resolved */
} fyi_filter;

/* Checks an image, a window's size along each spatial axis, and the options. */
fy_status fyi_filter_read(const char *operation, const fy_tensor *x, const fy_dims *sizes,
                          const fy_filter_options *options, fyi_filter *filter);

#endif
