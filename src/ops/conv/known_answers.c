/* Whether a device's library gives the bits of "cpu" for fixed convolutions. The operands are whole
 * numbers whose sums f32 holds exactly, in any order. But TF32 does not hold the inputs of f32, nor
 * do f16 and bf16 their own sums, so a library that rounds anything but the result is found out. */
#include "ops/conv/library.h"

#include "ops/conv/shapes.h"

#define IMAGES 2
#define GROUP_INPUTS 16
#define GROUP_OUTPUTS 16

/* From 0 up to `limit`, with no pattern. */
static fy_tensor *noise(fy_dims shape, double limit) {
    fy_tensor *places =
        fy_arange(fy_device_get("cpu"), FY_F64, 1, (double)(fyi_shape_size(&shape) + 1), 1);
    fy_tensor *waves = fy_abs(fy_sin(fy_square(fy_reshape(places, shape))));
    return fy_round(fy_mul(waves, fy_float(limit)));
}

static fy_tensor *on_device(const fyi_route *route, const fy_tensor *x) {
    return fy_to(fyi_contiguous(x, route->dtype), route->device);
}

static fy_status check_one(const fyi_route *route, fy_conv_options options, bool *right) {
    int64_t filters = options.groups * GROUP_OUTPUTS;
    double largest = fyi_is_half(route->dtype) ? 15 : route->dtype == FY_F32 ? 4095 : 0x1p40;
    fy_dims images = FY_DIMS(IMAGES, options.groups * GROUP_INPUTS, 9, 12);
    fy_dims windows = FY_DIMS(filters, GROUP_INPUTS, 3, 3);
    fy_tensor *x = noise(images, largest);
    fy_tensor *weights = noise(windows, 15);
    fy_tensor *bias = route->number ? noise(FY_DIMS(filters), 255) : NULL;
    if (route->number)
        options.bias = fy_given(bias);
    fy_tensor *wanted = fy_astype(fy_conv2d(x, weights, &options), route->dtype);
    if (!wanted)
        return fyi_last_failure();
    fyi_convolution conv = {"conv2d", route->dtype, .x = on_device(route, x),
                            .weights = on_device(route, weights),
                            .bias = bias ? on_device(route, bias) : NULL};
    if (!conv.x || !conv.weights || (bias && !conv.bias))
        return fyi_last_failure();
    fy_dims shape;
    fy_tensor *got;
    FYI_TRY(fyi_conv_resolve("conv2d", 2, &images, &windows, &options, &conv.shape, &shape));
    FYI_TRY(fyi_conv_library_attempt(&conv, &got));
    got = fy_reshape(fy_to(got, fy_device_get("cpu")), shape);
    return fy_read(fy_all(fy_equal(got, wanted), FY_ALL_AXES, false), right, sizeof *right);
}

/* A library may decline all but the usual kind of window. */
fy_status fyi_conv_library_knows_answer(const fyi_route *route, bool *right) {
    fy_conv_options options = {sizeof options, .padding = FY_DIMS(1), .groups = 1};
    FYI_TRY(check_one(route, options, right));
    if (!*right)
        return FY_OK;
    options = (fy_conv_options){sizeof options, .stride = FY_DIMS(2, 1), .padding = FY_DIMS(0, 2),
                                .dilation = FY_DIMS(1, 2), .groups = 2};
    fy_status status = check_one(route, options, right);
    return status == FY_ERR_UNAVAILABLE ? FY_OK : status;
}
