#include "ops/image/resample.h"

static fy_status check_lengths(const char *operation, const fy_dims *shape,
                               const int64_t *lengths) {
    for (int axis = 0; axis < 3; axis++)
        if (lengths[axis] > FYI_LONGEST_IMAGE_AXIS)
            return fyi_fail(FY_ERR_SHAPE, "%s: the shape %s has a spatial axis longer than 2^30",
                            operation, FYI_DIMS_TEXT(shape));
    return FY_OK;
}

fy_status fyi_resampling_read(const char *operation, const fy_tensor *x, int64_t axes,
                              bool channels_last, const fy_dims *replacement, fy_dtype dtype,
                              fyi_resampling *r) {
    *r = (fyi_resampling){.operation = operation, .axes = (int)axes};
    FYI_TRY(fyi_image_read(operation, x, axes, channels_last, &r->image));
    if (!(r->device = fyi_common_device(operation, 1, &x)))
        return fyi_last_failure();
    r->shape = *fyi_shape_of(x);
    FYI_TRY(check_lengths(operation, &r->shape, r->image.lengths));
    memcpy(r->lengths, r->image.lengths, sizeof r->lengths);
    if (replacement) {
        r->shape.count -= channels_last + axes;
        if (r->shape.count + replacement->count + channels_last > FY_MAX_RANK)
            return fyi_fail(FY_ERR_SHAPE, "%s: the result would have more than %d axes", operation,
                            FY_MAX_RANK);
        for (int64_t i = 0; i < replacement->count; i++)
            r->shape.values[r->shape.count++] = replacement->values[i];
        if (channels_last)
            r->shape.values[r->shape.count++] = r->image.channels;
    }
    r->dtype = dtype == FY_DEFAULT_TYPE ? fyi_dtype_of(x) : dtype;
    FYI_TRY(fyi_check_new(operation, r->device, &r->dtype, &r->shape));
    if (fyi_kind_of(r->dtype) == FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: the result must be real, not %s", operation,
                        fy_dtype_name(r->dtype));
    bool is_wide = fyi_pixel_type(r->device, fyi_dtype_of(x)) == FY_F64 ||
                   fyi_pixel_type(r->device, r->dtype) == FY_F64;
    r->real = is_wide ? FY_F64 : FY_F32;
    return FY_OK;
}

fy_status fyi_resampling_read_lengths(const char *operation, const fy_tensor *x,
                                      const fy_dims *lengths, bool channels_last, fy_dtype dtype,
                                      fyi_resampling *r) {
    FYI_TRY(fyi_dims_check(operation, "lengths", lengths));
    FYI_TRY(fyi_resampling_read(operation, x, lengths->count, channels_last, lengths, dtype, r));
    FYI_TRY(fyi_image_list(operation, "lengths", r->axes, lengths, r->lengths));
    return check_lengths(operation, &r->shape, r->lengths);
}

fy_status fyi_resampling_needs_pixels(const fyi_resampling *r) {
    const int64_t *lengths = r->image.lengths;
    if (lengths[0] == 0 || lengths[1] == 0 || lengths[2] == 0)
        return fyi_fail(FY_ERR_SHAPE, "%s: the image has no pixels to make the shape %s from",
                        r->operation, FYI_DIMS_TEXT(&r->shape));
    return FY_OK;
}

fy_tensor *fyi_five_axes(const fyi_resampling *r, const fy_tensor *x) {
    const int64_t *lengths = r->image.lengths;
    return fy_reshape(
        x, FY_DIMS(r->image.planes, lengths[0], lengths[1], lengths[2], r->image.channels));
}

static fy_dtype kernel_type(const fyi_resampling *r, fy_dtype dtype) {
    return r->real == FY_F32 && (dtype == FY_U8 || dtype == FY_U16) ? dtype : r->real;
}

fy_tensor *fyi_readable_pixels(const fyi_resampling *r, fy_tensor *x) {
    return x ? fyi_in_type(x, kernel_type(r, fyi_pixel_type(r->device, fyi_dtype_of(x)))) : NULL;
}

fy_tensor *fyi_resampled_room(const fyi_resampling *r, const fy_tensor *x,
                              resample_pixels *pixels) {
    fy_dtype dtype = kernel_type(r, r->dtype);
    *pixels = (resample_pixels){fyi_pixel_code(fyi_dtype_of(x)), fyi_pixel_code(dtype),
                                fyi_pixel_bits(r->constant, r->real)};
    const fy_dims shape =
        FY_DIMS(r->image.planes, r->lengths[0], r->lengths[1], r->lengths[2], r->image.channels);
    return fyi_empty(r->operation, r->device, dtype, &shape);
}
