#include "ops/conv/shapes.h"

#include "tensor/tensor.h"

#include <inttypes.h>

/* With these bounds, no position along an axis overflows. */
#define MAX_SETTING INT32_MAX
#define MAX_LENGTH ((int64_t)1 << 60)

/* What a caller says about the window, as a value for the rows and one for the columns. */
typedef struct settings {
    int64_t taps[2];
    int64_t stride[2];
    int64_t padding[2];
    int64_t dilation[2];
    bool same_padding;
    bool ceil_mode;
} settings;

static const settings defaults = {{1, 1}, {1, 1}, {0, 0}, {1, 1}, false, false};

/* An empty list leaves the values as they are, and a 1-D operation leaves that of the rows. */
static fy_status read_list(const char *operation, const char *what, int axes, const fy_dims *list,
                           int64_t least, int64_t values[2]) {
    FYI_TRY(fyi_dims_check(operation, what, list));
    if (list->count > axes)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the %s %s must have %s", operation, what,
                        FYI_DIMS_TEXT(list), axes == 1 ? "one value" : "one value or two");
    for (int i = 0; i < axes && list->count > 0; i++) {
        int64_t value = list->values[list->count == 1 ? 0 : i];
        if (value < least || value > MAX_SETTING)
            return fyi_fail(FY_ERR_ARGUMENT, "%s: the %s %s must be from %" PRId64 " to %d",
                            operation, what, FYI_DIMS_TEXT(list), least, MAX_SETTING);
        values[2 - axes + i] = value;
    }
    return FY_OK;
}

static fy_status read_steps(const char *operation, int axes, const fy_dims *stride,
                            const fy_dims *padding, const fy_dims *dilation, settings *s) {
    FYI_TRY(read_list(operation, "stride", axes, stride, 1, s->stride));
    FYI_TRY(read_list(operation, "padding", axes, padding, 0, s->padding));
    return read_list(operation, "dilation", axes, dilation, 1, s->dilation);
}

static fy_status check_input(const char *operation, int axes, const fy_dims *input) {
    if (input->count != axes + 1 && input->count != axes + 2)
        return fyi_fail(FY_ERR_SHAPE,
                        "%s: the input's shape %s is not (batch, channels, %s), with or without "
                        "the batch",
                        operation, FYI_DIMS_TEXT(input), axes == 1 ? "length" : "height, width");
    for (int64_t i = input->count - axes; i < input->count; i++)
        if (input->values[i] < 1 || input->values[i] > MAX_LENGTH)
            return fyi_fail(FY_ERR_SHAPE, "%s: axis %d of the input's shape %s is %s", operation,
                            (int)i, FYI_DIMS_TEXT(input),
                            input->values[i] < 1 ? "empty" : "too long");
    return FY_OK;
}

static conv_axis axis_of(const settings *s, int i, int64_t input) {
    conv_axis axis = {input, 0, s->taps[i], s->stride[i], s->padding[i], s->dilation[i]};
    int64_t reach = (axis.taps - 1) * axis.dilation;
    if (s->same_padding) {
        axis.padding = reach / 2;
        axis.output = input;
        return axis;
    }
    int64_t travel = input + 2 * axis.padding - reach - 1 + (s->ceil_mode ? axis.stride - 1 : 0);
    axis.output = travel < 0 ? 0 : travel / axis.stride + 1;
    if (s->ceil_mode && (axis.output - 1) * axis.stride >= input + axis.padding)
        axis.output--;
    return axis;
}

/* Completes a geometry whose channels are set. */
static fy_status place_window(const char *operation, int axes, const fy_dims *input,
                              const settings *s, conv_geometry *g, fy_dims *result) {
    int64_t last = input->count - 1;
    g->batch = input->count == axes + 2 ? input->values[0] : 1;
    g->rows = axis_of(s, 0, axes == 2 ? input->values[last - 1] : 1);
    g->columns = axis_of(s, 1, input->values[last]);
    *result = *input;
    result->values[last - axes] = g->groups * g->group_outputs;
    for (int i = 0; i < axes; i++) {
        const conv_axis *axis = i == 0 ? &g->columns : &g->rows;
        if (axis->output < 1)
            return fyi_fail(FY_ERR_SHAPE,
                            "%s: a window that spans %" PRId64 " does not fit axis %d of the "
                            "input's shape %s with padding %" PRId64,
                            operation, (axis->taps - 1) * axis->dilation + 1, (int)(last - i),
                            FYI_DIMS_TEXT(input), axis->padding);
        result->values[last - i] = axis->output;
    }
    return FY_OK;
}

static fy_status split_channels(const char *operation, int axes, const fy_dims *input,
                                const fy_dims *weights, int64_t groups, conv_geometry *g) {
    if (weights->count != axes + 2)
        return fyi_fail(FY_ERR_SHAPE,
                        "%s: the weights' shape %s is not (output channels, channels / groups, %s)",
                        operation, FYI_DIMS_TEXT(weights), axes == 1 ? "length" : "height, width");
    if (groups < 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the number of groups is %" PRId64, operation, groups);
    g->groups = fyi_max(groups, 1);
    g->group_inputs = weights->values[1];
    g->group_outputs = weights->values[0] / g->groups;
    int64_t channels = input->values[input->count - axes - 1];
    if (channels % g->groups != 0 || weights->values[0] % g->groups != 0)
        return fyi_fail(FY_ERR_SHAPE,
                        "%s: %" PRId64 " groups do not divide both %" PRId64
                        " input channels and %" PRId64 " output channels",
                        operation, g->groups, channels, weights->values[0]);
    if (channels / g->groups != g->group_inputs)
        return fyi_fail(FY_ERR_SHAPE,
                        "%s: weights of shape %s take %" PRId64 " channels a group, but the input "
                        "of shape %s has %" PRId64,
                        operation, FYI_DIMS_TEXT(weights), g->group_inputs, FYI_DIMS_TEXT(input),
                        channels / g->groups);
    return FY_OK;
}

static fy_status check_same_padding(const char *operation, const settings *s,
                                    const fy_conv_options *options) {
    if (s->stride[0] != 1 || s->stride[1] != 1)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: same padding needs a stride of 1, not %s", operation,
                        FYI_DIMS_TEXT(&options->stride));
    if (s->padding[0] != 0 || s->padding[1] != 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: same padding excludes the padding %s", operation,
                        FYI_DIMS_TEXT(&options->padding));
    return FY_OK;
}

fy_status fyi_conv_resolve(const char *operation, int axes, const fy_dims *input,
                           const fy_dims *weights, const fy_conv_options *options,
                           conv_geometry *geometry, fy_dims *result) {
    FYI_TRY(check_input(operation, axes, input));
    FYI_TRY(split_channels(operation, axes, input, weights, options->groups, geometry));
    const fy_dims *bias = options->bias.tensor ? fyi_shape_of(options->bias.tensor) : NULL;
    if (bias && (bias->count != 1 || bias->values[0] != weights->values[0]))
        return fyi_fail(FY_ERR_SHAPE, "%s: a bias of shape %s does not suit weights of shape %s",
                        operation, FYI_DIMS_TEXT(bias), FYI_DIMS_TEXT(weights));
    settings s = defaults;
    fy_dims filter = fy_dims_from((size_t)axes, weights->values + 2);
    FYI_TRY(read_list(operation, "filter size", axes, &filter, 1, s.taps));
    FYI_TRY(
        read_steps(operation, axes, &options->stride, &options->padding, &options->dilation, &s));
    s.same_padding = options->same_padding;
    if (s.same_padding)
        FYI_TRY(check_same_padding(operation, &s, options));
    return place_window(operation, axes, input, &s, geometry, result);
}

fy_status fyi_pooling_resolve(const char *operation, int axes, const fy_dims *input,
                              const fy_dims *window, const fy_pool_options *options,
                              conv_geometry *geometry, fy_dims *result) {
    FYI_TRY(check_input(operation, axes, input));
    settings s = defaults;
    FYI_TRY(read_list(operation, "window", axes, window, 1, s.taps));
    if (window->count == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the window's size is an empty list", operation);
    s.stride[0] = s.taps[0];
    s.stride[1] = s.taps[1];
    s.ceil_mode = options->ceil_mode;
    FYI_TRY(
        read_steps(operation, axes, &options->stride, &options->padding, &options->dilation, &s));
    if (s.padding[0] > s.taps[0] / 2 || s.padding[1] > s.taps[1] / 2)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the padding %s is more than half the window %s",
                        operation, FYI_DIMS_TEXT(&options->padding), FYI_DIMS_TEXT(window));
    geometry->groups = input->values[input->count - axes - 1];
    geometry->group_inputs = geometry->group_outputs = 1;
    return place_window(operation, axes, input, &s, geometry, result);
}
