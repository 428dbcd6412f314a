/* Layers of an image network. The sizes are those of the input, whose images are square. */
#include "cli/bench/row.h"

#include <math.h>

enum {
    FILTERS = 64
};

/* The padding is half the window. A depthwise layer has one filter for each channel. */
typedef struct layer {
    int64_t taps;
    int64_t stride;
    bool is_depthwise;
} layer;

static const layer plain = {3, 1, false};
static const layer pointwise = {1, 1, false};
static const layer stem = {7, 2, false};
static const layer depthwise = {3, 1, true};
static const layer pooling = {3, 2, true};

static int64_t outputs_of(layer l, int64_t length) {
    return (length - 1) / l.stride + 1;
}

static fy_status make_filters(bench_job *job, layer l) {
    const int64_t *shape = job->shape.values;
    fy_dims filters = l.is_depthwise ? FY_DIMS(shape[1], 1, l.taps, l.taps)
                                     : FY_DIMS(FILTERS, shape[1], l.taps, l.taps);
    job->in[1] = bench_uniform(job, filters, 0, 1);
    if (!job->in[1])
        return fy_error_code();
    int64_t windows = shape[0] * outputs_of(l, shape[2]) * outputs_of(l, shape[3]);
    job->operations = 2 * (double)windows * (double)fy_size(job->in[1]);
    return FY_OK;
}

static fy_tensor *convolved(bench_job *job, layer l) {
    fy_conv_options options = {.size = sizeof options,
                               .stride = FY_DIMS(l.stride),
                               .padding = FY_DIMS(l.taps / 2),
                               .groups = l.is_depthwise ? job->shape.values[1] : 1};
    return fy_conv2d(job->in[0], job->in[1], &options);
}

/* With no weights it gives the greatest element, as no input is negative. */
static double plain_window(const bench_host *host, int64_t index, layer l) {
    int64_t height = host->shape[2];
    int64_t width = host->shape[3];
    int64_t column = index % outputs_of(l, width);
    int64_t row = index / outputs_of(l, width) % outputs_of(l, height);
    int64_t plane = index / outputs_of(l, width) / outputs_of(l, height);
    int64_t channels = l.is_depthwise ? 1 : host->shape[1];
    int64_t first = l.is_depthwise ? plane : plane / FILTERS * channels;
    int64_t filter = plane % (l.is_depthwise ? host->shape[1] : FILTERS);
    int64_t depth = channels * l.taps * l.taps;
    double result = 0;
    for (int64_t tap = 0; tap < depth; tap++) {
        int64_t y = row * l.stride + tap / l.taps % l.taps - l.taps / 2;
        int64_t x = column * l.stride + tap % l.taps - l.taps / 2;
        if (y < 0 || y >= height || x < 0 || x >= width)
            continue;
        double value = host->in[0][((first + tap / l.taps / l.taps) * height + y) * width + x];
        result =
            host->in[1] ? result + value * host->in[1][filter * depth + tap] : fmax(result, value);
    }
    return result;
}

#define DEFINE_LAYER(name)                                                 \
    static fy_status set_up_##name(bench_job *job) {                       \
        return make_filters(job, name);                                    \
    }                                                                      \
    static fy_tensor *run_##name(bench_job *job) {                         \
        return convolved(job, name);                                       \
    }                                                                      \
    static double expected_##name(const bench_host *host, int64_t index) { \
        return plain_window(host, index, name);                            \
    }
DEFINE_LAYER(plain)
DEFINE_LAYER(pointwise)
DEFINE_LAYER(stem)
DEFINE_LAYER(depthwise)

static fy_tensor *run_pooling(bench_job *job) {
    fy_pool_options options = {sizeof options, FY_DIMS(pooling.stride), FY_DIMS(pooling.taps / 2)};
    return fy_max_pool2d(job->in[0], FY_DIMS(pooling.taps), &options);
}

static double expected_pooling(const bench_host *host, int64_t index) {
    return plain_window(host, index, pooling);
}

#define LAYER(name)                                                           \
    .dtype = FY_F32, .small = {2, 3, 12, 12}, .inputs = 1, .run = run_##name, \
    .expected = expected_##name, .targets = {{"PyTorch", 0.7, 0.7}}
#define CONVOLUTION(name) LAYER(name), .setup = set_up_##name, .tolerance = 1e-5

static const bench_row rows[] = {
    {"conv_3x3", "3×3 convolution to 64 channels", .shape = {8, 64, 56, 56}, CONVOLUTION(plain)},
    {"conv_1x1", "1×1 convolution to 64 channels", .shape = {8, 256, 56, 56},
     CONVOLUTION(pointwise)},
    {"conv_stem", "7×7 convolution with stride 2 to 64 channels", .shape = {8, 3, 224, 224},
     CONVOLUTION(stem)},
    {"conv_depthwise", "3×3 depthwise convolution", .shape = {8, 128, 56, 56},
     CONVOLUTION(depthwise)},
    {"max_pool", "3×3 max pooling with stride 2", .shape = {8, 64, 112, 112}, LAYER(pooling)},
};

BENCH_GROUP(conv, rows);
