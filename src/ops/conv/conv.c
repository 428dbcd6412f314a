/* The public convolutions and poolings: types, special cases, and the choice of algorithm. */
#include "ops/conv/algorithms.h"
#include "ops/conv/library.h"
#include "ops/conv/shapes.h"

/* With `low_memory`, larger weights are read where they lie, whatever their strides. */
#define LOW_MEMORY_WEIGHTS (FY_CONV_LOW_MEMORY_BYTES / 4)

/* The tensors are stored and of one type. `x` stands in for the weights and the bias where there
 * are none. */
typedef struct conv_call {
    const char *operation;
    conv_problem problem;
    const fy_tensor *x;
    const fy_tensor *weights;
    const fy_tensor *bias;
} conv_call;

/* An axis that the tensor lacks gets the stride that would continue the later ones. */
static conv_strides strides_of(const fy_tensor *x, int axes) {
    const fyi_layout *layout = fyi_layout_of(x);
    int64_t last = layout->shape.count - 1;
    conv_strides strides = {.channel = layout->strides[last - axes],
                            .column = layout->strides[last]};
    strides.row =
        axes == 2 ? layout->strides[last - 1] : layout->shape.values[last] * strides.column;
    strides.outer = last > axes ? layout->strides[0] : layout->shape.values[0] * strides.channel;
    return strides;
}

/* Whether the windows along an axis are its elements, one each. */
static bool is_plain(const conv_axis *axis) {
    return axis->taps == 1 && axis->padding == 0 && axis->output == axis->input &&
           (axis->stride == 1 || axis->input == 1);
}

/* Windows of one element see an image as one long row, if its rows follow one another. */
static void join_rows(conv_problem *p) {
    conv_geometry *shape = &p->shape;
    if (!is_plain(&shape->rows) || !is_plain(&shape->columns) ||
        p->x.row != shape->columns.input * p->x.column)
        return;
    int64_t length = shape->rows.input * shape->columns.input;
    shape->rows = (conv_axis){1, 1, 1, 1, 0, 1};
    shape->columns = (conv_axis){length, length, 1, 1, 0, 1};
}

/* A pooling treats all channels alike, so they can be images, of which a task takes several. */
static void join_channels(conv_problem *p) {
    conv_geometry *shape = &p->shape;
    if (shape->batch > 1 && p->x.outer != shape->groups * p->x.channel)
        return;
    shape->batch *= shape->groups;
    shape->groups = 1;
    p->x.outer = p->x.channel;
}

/* `axes` is 1 or 2, and the weights and the bias may be NULL. */
static conv_call describe(const char *operation, int kind, const conv_geometry *shape, int axes,
                          const fy_tensor *x, const fy_tensor *weights, const fy_tensor *bias) {
    conv_problem p = {.shape = *shape, .x = strides_of(x, axes), .operation = kind};
    if (weights)
        p.weights = strides_of(weights, axes);
    else
        join_channels(&p);
    if (bias) {
        p.has_bias = true;
        p.bias_stride = fyi_layout_of(bias)->strides[0];
    }
    join_rows(&p);
    return (conv_call){operation, p, x, weights ? weights : x, bias ? bias : x};
}

static fy_status take_windows(fy_device *device, const void *description,
                              const fyi_address *addresses, fyi_manner manner) {
    fy_scope scope = fy_scope_begin();
    fy_status status = device->capabilities.gpu_shaped
                           ? fyi_conv_on_gpu(device, description, addresses, manner)
                           : fyi_conv_by_patches(device, description, addresses, manner);
    return fyi_finish_status(scope, status);
}

static fy_tensor *run(const conv_call *conv, const fy_dims *result, bool low_memory) {
    const fy_tensor *inputs[] = {conv->x, conv->weights, conv->bias};
    fyi_windows windows = {conv->operation, conv->problem, fyi_dtype_of(conv->x),
                           fyi_shape_size(result), low_memory};
    if (fyi_check_new(conv->operation, fyi_device_of(conv->x), &windows.dtype, result) != FY_OK)
        return NULL;
    fyi_task task = {take_windows, &windows, sizeof windows, FYI_COUNT(inputs)};
    return fyi_task_result(&task, inputs, windows.dtype, result, true);
}

/* ---- Convolution ---- */

typedef struct request {
    const char *operation;
    int axes;
    fy_conv_options options;
    fy_device *device;
    fy_dtype dtype; /* that it is computed in */
    fy_dtype result_type;
    conv_geometry shape;
    fy_dims result;
} request;

static fy_status check_request(request *r, const fy_tensor *x, const fy_tensor *weights) {
    FYI_TRY(fyi_check_optional(r->operation, r->options.bias));
    const fy_tensor *operands[] = {x, weights, r->options.bias.tensor};
    size_t count = r->options.bias.tensor ? 3 : 2;
    r->device = fyi_common_device(r->operation, count, operands);
    if (!r->device)
        return fyi_last_failure();
    FYI_TRY(fyi_conv_resolve(r->operation, r->axes, fyi_shape_of(x), fyi_shape_of(weights),
                             &r->options, &r->shape, &r->result));
    FYI_TRY(fyi_common_type(r->operation, count, operands, &r->dtype));
    if (fyi_kind_of(r->dtype) == FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: it does not take %s", r->operation,
                        fy_dtype_name(r->dtype));
    r->result_type = fyi_inexact_type(r->dtype);
    r->dtype = fyi_product_type(r->result_type, count, operands);
    return fyi_check_new(r->operation, r->device, &r->dtype, &r->result);
}

static fy_tensor *stored_as(const fy_tensor *x, fy_dtype dtype) {
    return fyi_dtype_of(x) == dtype ? fyi_stored(x) : fyi_contiguous(x, dtype);
}

/* The result without input channels, or without elements. */
static fy_tensor *bias_alone(const request *r) {
    fy_tensor *out = fyi_empty(r->operation, r->device, r->dtype, &r->result);
    const fy_tensor *bias = r->options.bias.tensor;
    fy_dims column = {r->axes + 1, {r->shape.groups * r->shape.group_outputs, 1, 1}};
    fy_tensor *values = bias ? fy_reshape(fy_astype(bias, r->dtype), column) : fy_float(0);
    return fy_assign(out, values) == FY_OK ? out : NULL;
}

static fy_tensor *weigh_windows(const request *r, const fy_tensor *x, const fy_tensor *weights) {
    bool low_memory = r->options.low_memory;
    bool leaves_weights =
        low_memory && fy_size(weights) > LOW_MEMORY_WEIGHTS / (int64_t)fy_dtype_size(r->dtype);
    const fy_tensor *bias = r->options.bias.tensor;
    x = stored_as(x, r->dtype);
    if (!x)
        return NULL;
    weights = leaves_weights ? stored_as(weights, r->dtype) : fyi_contiguous(weights, r->dtype);
    if (!weights)
        return NULL;
    if (bias) {
        bias = stored_as(bias, r->dtype);
        if (!bias)
            return NULL;
    }
    conv_call conv =
        describe(r->operation, CONV_WEIGHTED_SUM, &r->shape, r->axes, x, weights, bias);
    return run(&conv, &r->result, low_memory);
}

/* A library may take any amount of memory for itself, so `low_memory` keeps it out. */
static fy_tensor *by_any_method(const request *r, const fy_tensor *x, const fy_tensor *weights) {
    fyi_convolution conv = {r->operation, r->dtype, r->shape, x, weights, r->options.bias.tensor};
    fy_tensor *planes = NULL;
    if (!r->options.low_memory && fyi_conv_by_library(&conv, &planes) != FY_OK)
        return NULL;
    return planes ? fy_reshape(planes, r->result) : weigh_windows(r, x, weights);
}

static fy_tensor *convolve(const char *operation, int axes, const fy_tensor *x,
                           const fy_tensor *weights, const fy_conv_options *options) {
    request r = {operation, axes};
    if (!fyi_present(operation, x) || !fyi_present(operation, weights) ||
        fyi_options_read(operation, options, &r.options, sizeof r.options) != FY_OK ||
        check_request(&r, x, weights) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    bool is_empty = fy_size(x) == 0 || fy_size(weights) == 0;
    fy_tensor *out = is_empty ? bias_alone(&r) : by_any_method(&r, x, weights);
    return fyi_finish(scope, r.dtype == r.result_type ? out : fy_astype(out, r.result_type));
}

fy_tensor *fy_conv1d(const fy_tensor *x, const fy_tensor *weights, const fy_conv_options *options) {
    return convolve("conv1d", 1, x, weights, options);
}

fy_tensor *fy_conv2d(const fy_tensor *x, const fy_tensor *weights, const fy_conv_options *options) {
    return convolve("conv2d", 2, x, weights, options);
}

/* ---- Pooling ---- */

static bool is_one_window(const conv_axis *axis) {
    return axis->output == 1 && axis->taps == axis->input && axis->padding == 0 &&
           axis->dilation == 1;
}

/* The greatest of each window along one axis of integers, from views of the padded input. */
static fy_tensor *maximize_axis(const fy_tensor *x, int axis, const conv_axis *windows) {
    if (!x)
        return NULL;
    int64_t travel = (windows->output - 1) * windows->stride;
    int64_t end = travel + (windows->taps - 1) * windows->dilation + 1 - windows->padding;
    fy_dims before = {fy_ndim(x)};
    fy_dims after = before;
    before.values[axis] = windows->padding;
    after.values[axis] = fyi_max(0, end - windows->input);
    fyi_number lowest = fyi_number_lowest(fyi_dtype_of(x));
    if (before.values[axis] + after.values[axis] > 0)
        x = fy_pad_constant(x, before, after,
                            lowest.integer ? fy_int((int64_t)lowest.integer) : fy_bool(false));
    /* Windows of `covered` taps, at every position, make those of twice as many. */
    int64_t covered = 1;
    for (; 2 * covered < windows->taps - 1; covered *= 2) {
        int64_t shift = covered * windows->dilation;
        x = fy_maximum(fy_slice(x, axis, 0, -shift, 1), fy_slice(x, axis, shift, FY_OPEN, 1));
    }
    fy_tensor *out = NULL;
    for (int64_t tap = 0; tap < windows->taps && (out || tap == 0); tap += covered) {
        int64_t first = fyi_min(tap, windows->taps - covered) * windows->dilation;
        fy_tensor *part = fy_slice(x, axis, first, first + travel + 1, windows->stride);
        out = tap == 0 ? part : fy_maximum(out, part);
    }
    return out;
}

static fy_tensor *maximize_integers(const fy_tensor *x, int axes, const conv_geometry *shape) {
    int last = fy_ndim(x) - 1;
    if (axes == 2)
        x = maximize_axis(x, last - 1, &shape->rows);
    return fy_copy(maximize_axis(x, last, &shape->columns));
}

static fy_tensor *pool_windows(const char *operation, int kind, int axes, const fy_tensor *x,
                               const conv_geometry *shape, const fy_dims *result) {
    fy_dtype dtype = kind == CONV_MAXIMUM ? fyi_dtype_of(x) : fyi_inexact_type(fyi_dtype_of(x));
    if (fyi_check_new(operation, fyi_device_of(x), &dtype, result) != FY_OK)
        return NULL;
    if (fy_size(x) == 0)
        return fyi_empty(operation, fyi_device_of(x), dtype, result);
    /* A reduction shares a whole image among the processors. */
    if (is_one_window(&shape->rows) && is_one_window(&shape->columns)) {
        fy_dims image = {axes, {-1, -2}};
        return kind == CONV_MAXIMUM ? fy_max(x, image, true) : fy_mean(x, image, true);
    }
    if (!fyi_is_inexact(dtype))
        return maximize_integers(x, axes, shape);
    x = stored_as(x, dtype);
    if (!x)
        return NULL;
    conv_call conv = describe(operation, kind, shape, axes, x, NULL, NULL);
    return run(&conv, result, false);
}

static fy_tensor *pool(const char *operation, int kind, int axes, const fy_tensor *x,
                       const fy_dims *window, const fy_pool_options *given) {
    fy_pool_options options;
    conv_geometry shape;
    fy_dims result;
    if (!fyi_present(operation, x) ||
        fyi_options_read(operation, given, &options, sizeof options) != FY_OK ||
        fyi_pooling_resolve(operation, axes, fyi_shape_of(x), window, &options, &shape, &result) !=
            FY_OK)
        return NULL;
    if (fyi_kind_of(fyi_dtype_of(x)) == FYI_KIND_COMPLEX)
        return fyi_fail_null(FY_ERR_TYPE, "%s: it does not take %s", operation,
                             fy_dtype_name(fyi_dtype_of(x)));
    if (kind == CONV_MEAN && options.exclude_padding)
        kind = CONV_MEAN_OF_INPUTS;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, pool_windows(operation, kind, axes, x, &shape, &result));
}

fy_tensor *fy_max_pool1d(const fy_tensor *x, fy_dims window, const fy_pool_options *options) {
    return pool("max_pool1d", CONV_MAXIMUM, 1, x, &window, options);
}

fy_tensor *fy_max_pool2d(const fy_tensor *x, fy_dims window, const fy_pool_options *options) {
    return pool("max_pool2d", CONV_MAXIMUM, 2, x, &window, options);
}

fy_tensor *fy_avg_pool1d(const fy_tensor *x, fy_dims window, const fy_pool_options *options) {
    return pool("avg_pool1d", CONV_MEAN, 1, x, &window, options);
}

fy_tensor *fy_avg_pool2d(const fy_tensor *x, fy_dims window, const fy_pool_options *options) {
    return pool("avg_pool2d", CONV_MEAN, 2, x, &window, options);
}
