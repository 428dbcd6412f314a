#include "ops/image/image.h"

#include <inttypes.h>

_Static_assert(IMAGE_REFLECT == FY_BORDER_REFLECT && IMAGE_CONSTANT == FY_BORDER_CONSTANT &&
                   IMAGE_NEAREST == FY_BORDER_NEAREST && IMAGE_MIRROR == FY_BORDER_MIRROR &&
                   IMAGE_WRAP == FY_BORDER_WRAP,
               "the kernels number the borders as the API does");

/* With this bound, a window's volume fits in 64 bits. */
#define MAX_TAPS ((1 << 21) - 1)

fy_status fyi_image_read(const char *operation, const fy_tensor *x, int64_t axes,
                         bool channels_last, image_layout *image) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    if (axes < 1 || axes > 3)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: an image has 1 to 3 spatial axes, not %" PRId64,
                        operation, axes);
    if (fyi_holds_complex(x))
        return fyi_fail(FY_ERR_TYPE, "%s: an image must be real, not %s", operation,
                        fy_dtype_name(fyi_dtype_of(x)));
    const fy_dims *shape = fyi_shape_of(x);
    int64_t first = shape->count - channels_last - axes;
    if (first < 0)
        return fyi_fail(FY_ERR_SHAPE, "%s: the shape %s is too short for %" PRId64 " spatial %s%s",
                        operation, FYI_DIMS_TEXT(shape), axes, axes == 1 ? "axis" : "axes",
                        channels_last ? " and the channels" : "");
    *image = (image_layout){1, {1, 1, 1}, channels_last ? shape->values[shape->count - 1] : 1};
    for (int64_t i = 0; i < first; i++)
        image->planes *= shape->values[i];
    for (int64_t i = 0; i < axes; i++)
        image->lengths[3 - axes + i] = shape->values[first + i];
    return FY_OK;
}

fy_status fyi_image_list(const char *operation, const char *what, int64_t axes, const fy_dims *list,
                         int64_t values[3]) {
    FYI_TRY(fyi_dims_check(operation, what, list));
    if (list->count > 1 && list->count != axes)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: the %s %s must have one value, or one for each of %" PRId64
                        " spatial axes",
                        operation, what, FYI_DIMS_TEXT(list), axes);
    for (int64_t i = 0; i < axes && list->count > 0; i++)
        values[3 - axes + i] = list->values[list->count == 1 ? 0 : i];
    return FY_OK;
}

uint64_t fyi_pixel_bits(double value, fy_dtype dtype) {
    return fyi_number_as(&(fyi_number){.kind = FYI_KIND_REAL, .real = value}, dtype).words[0];
}

fy_tensor *fyi_pixel_flags(const fy_tensor *x) {
    return fyi_contiguous(x, fy_dtype_size(fyi_dtype_of(x)) == 1 ? FY_DEFAULT_TYPE : FY_BOOL);
}

fy_dtype fyi_pixel_type(const fy_device *device, fy_dtype dtype) {
    if (dtype == FY_U8 || dtype == FY_U16 || dtype == FY_F32)
        return dtype;
    if (dtype == FY_BOOL)
        return FY_U8;
    return fy_dtype_size(dtype) > 2 ? fyi_widest_float(device) : FY_F32;
}

int fyi_pixel_code(fy_dtype dtype) {
    static const fy_dtype types[] = {[IMAGE_U8] = FY_U8,
                                     [IMAGE_U16] = FY_U16,
                                     [IMAGE_I16] = FY_I16,
                                     [IMAGE_F32] = FY_F32,
                                     [IMAGE_F64] = FY_F64};
    int code = (int)FYI_COUNT(types) - 1;
    while (code >= 0 && types[code] != dtype)
        code--;
    return code;
}

/* Those of the greatest value of a bool or an integer. */
static int count_digits(fy_dtype dtype) {
    int bits = dtype == FY_BOOL ? 1 : 8 * (int)fy_dtype_size(dtype);
    return bits - (fyi_kind_of(dtype) == FYI_KIND_SIGNED);
}

fy_tensor *fyi_as_pixels(fy_tensor *x, fy_dtype dtype) {
    if (!x || fyi_dtype_of(x) == dtype || fyi_kind_of(dtype) == FYI_KIND_REAL)
        return fyi_in_type(x, dtype);
    fy_dtype own = fyi_dtype_of(x);
    if (fyi_kind_of(own) == FYI_KIND_REAL)
        return dtype == FY_BOOL ? fy_greater(x, fy_float(0.5)) : fy_astype(fy_round(x), dtype);
    /* A cast saturates only from a float, which would lose the digits of large integers. */
    bool is_narrower = count_digits(dtype) < count_digits(own);
    int64_t highest = is_narrower ? INT64_MAX >> (63 - count_digits(dtype)) : 0;
    bool is_signed = fyi_kind_of(dtype) == FYI_KIND_SIGNED;
    if (is_narrower)
        x = fy_minimum(x, fy_int(highest));
    if (fyi_kind_of(own) == FYI_KIND_SIGNED && (is_narrower || !is_signed))
        x = fy_maximum(x, fy_int(is_signed ? -highest - 1 : 0));
    return fy_astype(x, dtype);
}

static fy_status read_window(const fy_dims *sizes, fyi_filter *filter) {
    const char *operation = filter->operation;
    const fy_filter_options *options = &filter->options;
    image_window *window = &filter->window;
    int64_t origins[3] = {0};
    *window = (image_window){.taps = {1, 1, 1}};
    FYI_TRY(fyi_image_list(operation, "window", filter->axes, sizes, window->taps));
    FYI_TRY(fyi_image_list(operation, "origin", filter->axes, &options->origin, origins));
    FYI_TRY(fyi_image_list(operation, "border", filter->axes, &options->border, window->borders));
    for (int i = 0; i < 3; i++) {
        int64_t taps = window->taps[i];
        if (taps < 1 || taps > MAX_TAPS)
            return fyi_fail(FY_ERR_ARGUMENT, "%s: the window %s must have lengths from 1 to %d",
                            operation, FYI_DIMS_TEXT(sizes), MAX_TAPS);
        if (origins[i] < -(taps / 2) || origins[i] > (taps - 1) / 2)
            return fyi_fail(FY_ERR_ARGUMENT, "%s: the origin %s lies outside the window %s",
                            operation, FYI_DIMS_TEXT(&options->origin), FYI_DIMS_TEXT(sizes));
        if (window->borders[i] < FY_BORDER_REFLECT || window->borders[i] > FY_BORDER_WRAP)
            return fyi_fail(FY_ERR_ARGUMENT, "%s: %" PRId64 " is no fy_border", operation,
                            window->borders[i]);
        window->before[i] = taps / 2 + origins[i];
    }
    return FY_OK;
}

fy_status fyi_filter_read(const char *operation, const fy_tensor *x, const fy_dims *sizes,
                          const fy_filter_options *options, fyi_filter *filter) {
    fy_filter_options *chosen = &filter->options;
    FYI_TRY(fyi_options_read(operation, options, chosen, sizeof *chosen));
    FYI_TRY(fyi_dims_check(operation, "window", sizes));
    FYI_TRY(fyi_image_read(operation, x, sizes->count, chosen->channels_last, &filter->image));
    filter->operation = operation;
    filter->device = fyi_common_device(operation, 1, &x);
    filter->axes = (int)sizes->count;
    FYI_TRY(read_window(sizes, filter));
    if (chosen->dtype == FY_DEFAULT_TYPE)
        chosen->dtype = fyi_dtype_of(x);
    FYI_TRY(fyi_check_new(operation, filter->device, &chosen->dtype, fyi_shape_of(x)));
    if (fyi_kind_of(chosen->dtype) == FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: the result must be real, not %s", operation,
                        fy_dtype_name(chosen->dtype));
    return FY_OK;
}
