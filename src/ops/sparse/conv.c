/* The convolution of binary sparse images. kernels/sparse/conv.cl describes the layouts. */
#include "kernel/kernel.h"
#include "ops/conv/shapes.h"
#include "ops/conv/taps.h"
#include "ops/sparse/parts.h"

#include "sparse/arguments.h"

#define CPU_SUMS_PER_GROUP 32768
#define GPU_TURNS_PER_ONE 8

/* The positions of the ones, had the channels of each group been the last axis. */
static fy_tensor *channels_last(const fy_tensor *positions, const conv_geometry *g) {
    int64_t pixels = g->rows.input * g->columns.input;
    if (g->group_inputs == 1 || pixels == 1 || fy_size(positions) == 0)
        return fyi_stored(positions);
    fy_tensor *plane = fy_floor_divide(positions, fy_int(pixels));
    fy_tensor *channel = fy_remainder(plane, fy_int(g->group_inputs));
    fy_tensor *pixel = fy_sub(positions, fy_mul(plane, fy_int(pixels)));
    fy_tensor *image = fy_mul(fy_sub(plane, channel), fy_int(pixels));
    fy_tensor *keys = fy_add(image, fy_add(fy_mul(pixel, fy_int(g->group_inputs)), channel));
    return fyi_stored(fy_sort(keys, 0, false));
}

static fy_tensor *outputs_last(const fy_tensor *weights, const conv_geometry *g, fy_dtype dtype) {
    fy_dims split = {
        4, {g->groups, g->group_outputs, g->group_inputs, g->rows.taps * g->columns.taps}};
    return fyi_contiguous(fy_permute_dims(fy_reshape(weights, split), FY_DIMS(0, 3, 2, 1)), dtype);
}

static fy_status share_out(fy_device *device, fyi_kernel_call *call, sparse_conv_arguments *a) {
    const conv_geometry *g = &a->geometry;
    bool gpu_shaped = device->capabilities.gpu_shaped;
    int64_t strip = gpu_shaped ? SPARSE_GPU_STRIP : SPARSE_CPU_STRIP;
    int64_t block_bytes = gpu_shaped ? SPARSE_GPU_BLOCK_BYTES : SPARSE_CPU_BLOCK_BYTES;
    int64_t block = block_bytes / (int64_t)fy_dtype_size(call->dtype);
    int64_t sums = fyi_min(strip, g->columns.output) * fyi_min(block, g->group_outputs);
    a->strips = fyi_divide_up(g->columns.output, strip);
    a->blocks = fyi_divide_up(g->group_outputs, block);
    a->tiles = g->batch * g->groups * a->blocks * g->rows.output * a->strips;
    a->turns = gpu_shaped ? 1 : CPU_SUMS_PER_GROUP / sums;
    /* A work-item's tile takes many registers. */
    call->group_size = (fyi_usual_group(device) + 1) / 2;
    size_t items;
    FYI_TRY(fyi_kernel_group_size(device, call, &items));
    call->groups = fyi_divide_up(a->tiles, a->turns * (int64_t)items);
    return FY_OK;
}

/* `out` has elements, and its type is that of the sums. The bias may be NULL. */
static fy_status launch(const fy_tensor *positions, const fy_tensor *weights, const fy_tensor *bias,
                        const conv_geometry *g, const fy_tensor *out) {
    fy_tensor *keys = channels_last(positions, g);
    fy_tensor *starts = fyi_stored(fyi_row_starts(keys, g->batch * g->groups * g->rows.input,
                                                  g->columns.input * g->group_inputs));
    fy_tensor *filters = outputs_last(weights, g, fyi_dtype_of(out));
    fy_tensor *offsets = bias ? fyi_contiguous(bias, fyi_dtype_of(out)) : NULL;
    if (!starts || !filters || (bias && !offsets))
        return fyi_last_failure();
    sparse_conv_arguments a = {*g, .wide = fyi_dtype_of(keys) == FY_I64, .has_bias = bias != NULL};
    fyi_kernel_call call = {.file = "sparse/conv.cl",
                            .entry = "sparse_conv",
                            .dtype = fyi_dtype_of(out),
                            FYI_ARGUMENTS(sparse_conv_arguments, &a),
                            .addresses = {fyi_address_of(starts), fyi_address_or(keys, starts),
                                          fyi_address_or(filters, starts),
                                          fyi_address_or(offsets, starts), fyi_address_of(out)}};
    FYI_TRY(share_out(fyi_device_of(out), &call, &a));
    const int64_t lengths[] = {g->rows.taps, g->columns.taps, 1};
    int64_t channels = fyi_max(1, g->group_inputs);
    int64_t most = fyi_max(1, fyi_device_of(out)->tuning.item_turns / GPU_TURNS_PER_ONE / channels);
    /* As if every input under a window were a one. */
    call.steps = (double)fy_size(out) * (double)fyi_min(lengths[0] * lengths[1], most) *
                 (double)channels * FYI_STEPS_PER_BYTE;
    while (fyi_conv_next_taps(lengths, most, &a.taps)) {
        a.resumes = !fyi_conv_taps_are_first(&a.taps);
        FYI_TRY(fyi_kernel_run(fyi_device_of(out), &call));
    }
    return FY_OK;
}

/* The axes before the channels act as one batch. */
static fy_status resolve(const char *operation, int axes, const fy_dims *input,
                         const fy_dims *weights, const fy_conv_options *options, conv_geometry *g,
                         fy_dims *result) {
    int64_t leading = input->count - axes - 1;
    if (leading <= 1)
        return fyi_conv_resolve(operation, axes, input, weights, options, g, result);
    fy_dims batch = fy_dims_from((size_t)leading, input->values);
    fy_dims folded = fy_dims_from((size_t)axes + 2, input->values + leading - 1);
    folded.values[0] = fyi_shape_size(&batch);
    fy_dims images;
    fy_status status = fyi_conv_resolve(operation, axes, &folded, weights, options, g, &images);
    if (status != FY_OK)
        return fyi_fail(status, "%s (the leading axes of %s are one batch)", fy_error_message(),
                        FYI_DIMS_TEXT(input));
    *result = *input;
    for (int i = 0; i <= axes; i++)
        result->values[leading + i] = images.values[1 + i];
    return FY_OK;
}

static fy_status type_of_result(const char *operation, const fy_tensor *weights,
                                const fy_tensor *bias, fy_dtype *dtype) {
    FYI_TRY(fyi_common_type(operation, bias ? 2 : 1, (const fy_tensor *[]){weights, bias}, dtype));
    if (fyi_kind_of(*dtype) == FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: it does not take %s", operation, fy_dtype_name(*dtype));
    *dtype = fyi_inexact_type(*dtype);
    return FY_OK;
}

static fy_tensor *convolve(const char *operation, int axes, const fy_sparse *x,
                           const fy_tensor *weights, const fy_conv_options *given) {
    fy_conv_options options;
    const fyi_parts *parts = fyi_parts_of(operation, x);
    if (!parts || fyi_options_read(operation, given, &options, sizeof options) != FY_OK ||
        fyi_check_optional(operation, options.bias) != FY_OK)
        return NULL;
    const fy_tensor *bias = options.bias.tensor;
    const fy_tensor *operands[] = {parts->indices, weights, bias};
    fy_device *device = fyi_common_device(operation, bias ? 3 : 2, operands);
    conv_geometry g;
    fy_dims shape;
    fy_dtype dtype;
    if (!device || type_of_result(operation, weights, bias, &dtype) != FY_OK ||
        resolve(operation, axes, &parts->shape, fyi_shape_of(weights), &options, &g, &shape) !=
            FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *out = fyi_empty(operation, device, fyi_compute_type(dtype), &shape);
    if (!out || (fy_size(out) > 0 && launch(parts->indices, weights, bias, &g, out) != FY_OK))
        return fyi_finish(scope, NULL);
    return fyi_finish(scope, fyi_dtype_of(out) == dtype ? out : fy_astype(out, dtype));
}

fy_tensor *fy_sparse_conv1d(const fy_sparse *x, const fy_tensor *weights,
                            const fy_conv_options *options) {
    return convolve("sparse_conv1d", 1, x, weights, options);
}

fy_tensor *fy_sparse_conv2d(const fy_sparse *x, const fy_tensor *weights,
                            const fy_conv_options *options) {
    return convolve("sparse_conv2d", 2, x, weights, options);
}
