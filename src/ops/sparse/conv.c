/* The convolution of binary sparse images. kernels/sparse/conv.cl describes the layouts. */
#include "ops/sparse/conv.h"

#include "kernel/kernel.h"
#include "ops/conv/taps.h"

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
    a->tiles =
        a->blocks * (a->sites > 0 ? a->sites : g->batch * g->groups * g->rows.output * a->strips);
    a->turns = gpu_shaped ? 1 : CPU_SUMS_PER_GROUP / sums;
    /* A work-item's tile takes many registers. */
    call->group_size = (fyi_usual_group(device) + 1) / 2;
    size_t items;
    FYI_TRY(fyi_kernel_group_size(device, call, &items));
    call->groups = fyi_divide_up(a->tiles, a->turns * (int64_t)items);
    return FY_OK;
}

fy_status fyi_sparse_conv_run(const fyi_sparse_conv *c, const fy_tensor *sites,
                              const fy_tensor *out) {
    const conv_geometry *g = &c->geometry;
    sparse_conv_arguments a = {*g, .sites = sites ? fy_size(sites) : 0,
                               .wide = fyi_dtype_of(c->keys) == FY_I64,
                               .has_bias = c->bias != NULL};
    fyi_kernel_call call = {
        .file = "sparse/conv.cl",
        .entry = "sparse_conv",
        .dtype = fyi_dtype_of(out),
        FYI_ARGUMENTS(sparse_conv_arguments, &a),
        .addresses = {fyi_address_of(c->starts), fyi_address_or(c->keys, c->starts),
                      fyi_address_or(c->filters, c->starts), fyi_address_or(c->bias, c->starts),
                      fyi_address_or(sites, c->starts), fyi_address_of(out)}};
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

static fy_status type_of_result(const char *operation, const fy_tensor *weights,
                                const fy_tensor *bias, fy_dtype *dtype) {
    FYI_TRY(fyi_common_type(operation, bias ? 2 : 1, (const fy_tensor *[]){weights, bias}, dtype));
    if (fyi_kind_of(*dtype) == FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: it does not take %s", operation, fy_dtype_name(*dtype));
    *dtype = fyi_inexact_type(*dtype);
    return FY_OK;
}

static fy_status lay_out(fyi_sparse_conv *c, const fy_tensor *positions, const fy_tensor *weights,
                         const fy_tensor *bias) {
    const conv_geometry *g = &c->geometry;
    c->strip = fyi_min(g->columns.output,
                       c->device->capabilities.gpu_shaped ? SPARSE_GPU_STRIP : SPARSE_CPU_STRIP);
    c->keys = channels_last(positions, g);
    c->starts = fyi_stored(fyi_row_starts(c->keys, g->batch * g->groups * g->rows.input,
                                          g->columns.input * g->group_inputs));
    c->filters = outputs_last(weights, g, fyi_compute_type(c->dtype));
    c->bias = bias ? fyi_contiguous(bias, fyi_compute_type(c->dtype)) : NULL;
    return c->starts && c->filters && (!bias || c->bias) ? FY_OK : fyi_last_failure();
}

fy_status fyi_sparse_conv_prepare(const char *operation, int axes, const fy_sparse *x,
                                  const fy_tensor *weights, const fy_conv_options *given,
                                  fyi_sparse_conv *c) {
    fy_conv_options options;
    const fyi_parts *parts = fyi_parts_of(operation, x);
    if (!parts)
        return fyi_last_failure();
    FYI_TRY(fyi_options_read(operation, given, &options, sizeof options));
    FYI_TRY(fyi_check_optional(operation, options.bias));
    const fy_tensor *bias = options.bias.tensor;
    const fy_tensor *operands[] = {parts->indices, weights, bias};
    c->device = fyi_common_device(operation, bias ? 3 : 2, operands);
    if (!c->device)
        return fyi_last_failure();
    FYI_TRY(type_of_result(operation, weights, bias, &c->dtype));
    fy_dims folded = fyi_batch_folded(axes, &parts->shape);
    fy_status status = fyi_conv_resolve(operation, axes, &folded, fyi_shape_of(weights), &options,
                                        &c->geometry, &c->shape);
    FYI_TRY(fyi_batch_unfold(status, axes, &parts->shape, &c->shape));
    FYI_TRY(fyi_shape_check(operation, &c->shape, FY_U8));
    return fyi_shape_size(&c->shape) > 0 ? lay_out(c, parts->indices, weights, bias) : FY_OK;
}

static fy_tensor *convolve(const char *operation, int axes, const fy_sparse *x,
                           const fy_tensor *weights, const fy_conv_options *options) {
    fyi_sparse_conv c;
    fy_scope scope = fy_scope_begin();
    if (fyi_sparse_conv_prepare(operation, axes, x, weights, options, &c) != FY_OK)
        return fyi_finish(scope, NULL);
    fy_tensor *out = fyi_empty(operation, c.device, fyi_compute_type(c.dtype), &c.shape);
    if (!out || (fy_size(out) > 0 && fyi_sparse_conv_run(&c, NULL, out) != FY_OK))
        return fyi_finish(scope, NULL);
    return fyi_finish(scope, fyi_in_type(out, c.dtype));
}

fy_tensor *fy_sparse_conv1d(const fy_sparse *x, const fy_tensor *weights,
                            const fy_conv_options *options) {
    return convolve("sparse_conv1d", 1, x, weights, options);
}

fy_tensor *fy_sparse_conv2d(const fy_sparse *x, const fy_tensor *weights,
                            const fy_conv_options *options) {
    return convolve("sparse_conv2d", 2, x, weights, options);
}
