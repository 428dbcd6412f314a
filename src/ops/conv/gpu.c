/* Launches the two algorithms for GPUs. */
#include "ops/conv/algorithms.h"

#include "kernel/kernel.h"
#include "ops/conv/taps.h"
#include "ops/matmul/matmul.h"

#include <stdio.h>

#define FILTERS_PER_ITEM 8
/* For the sums that wait between the parts of a large window. */
#define DIRECT_WORKSPACE ((int64_t)4 << 20)

/* Unfolding moves each tap of each window twice, which only many filters repay. */
#define PRODUCT_FILTERS 16
#define PRODUCT_DEPTH 8
#define PRODUCT_COLUMNS 64
#define PRODUCT_WORKSPACE ((int64_t)256 << 20)

/* That a work-item takes in one launch. */
static int64_t most_taps(const fy_device *device) {
    return device->tuning.item_turns / FILTERS_PER_ITEM;
}

static int64_t depth_of(const conv_geometry *shape) {
    return shape->group_inputs * shape->rows.taps * shape->columns.taps;
}

static int64_t positions_of(const conv_geometry *shape) {
    return shape->rows.output * shape->columns.output;
}

static fy_status take_windows(fy_device *device, fyi_kernel_call *call, conv_direct_arguments *a,
                              double tap_steps) {
    const conv_geometry *shape = &a->problem.shape;
    const int64_t lengths[] = {shape->group_inputs, shape->rows.taps, shape->columns.taps};
    FYI_TRY(fyi_kernel_group_size(device, call, &call->group_size));
    call->groups = fyi_divide_up(a->items, (int64_t)call->group_size);
    call->steps =
        (double)a->items * (double)fyi_min(depth_of(shape), most_taps(device)) * tap_steps;
    a->taps = (conv_window_part){0};
    while (fyi_conv_next_taps(lengths, most_taps(device), &a->taps)) {
        a->resumes = !fyi_conv_taps_are_first(&a->taps);
        a->pauses = !fyi_conv_taps_are_last(lengths, &a->taps);
        FYI_TRY(fyi_kernel_run(device, call));
    }
    return FY_OK;
}

fy_status fyi_conv_directly(fy_device *device, const fyi_windows *conv,
                            const fyi_address *addresses, fyi_manner manner) {
    const conv_problem *p = &conv->problem;
    int filters = p->shape.group_outputs >= FILTERS_PER_ITEM / 2 ? FILTERS_PER_ITEM : 1;
    char defines[64];
    snprintf(defines, sizeof defines, "#define CONV_OPERATION %d\n#define CONV_FILTERS %d\n",
             p->operation == CONV_MEAN_OF_INPUTS ? CONV_MEAN : p->operation, filters);
    int64_t items =
        conv->results / p->shape.group_outputs * fyi_divide_up(p->shape.group_outputs, filters);
    fy_dtype summed = fyi_compute_type(conv->dtype);
    int64_t together = items;
    fyi_address waiting = addresses[0];
    if (depth_of(&p->shape) > most_taps(device)) {
        together = fyi_min(items, DIRECT_WORKSPACE / filters / (int64_t)fy_dtype_size(summed));
        fy_tensor *sums =
            fyi_empty(conv->operation, device, summed, &(fy_dims){2, {filters, together}});
        if (!sums)
            return fyi_last_failure();
        waiting = fyi_address_of(sums);
        manner.ending = NULL;
    }
    conv_direct_arguments a = {*p};
    fyi_kernel_call call = {
        .file = "conv/direct_gpu.cl",
        .entry = "conv_direct_gpu",
        .dtype = conv->dtype,
        .defines = defines,
        FYI_ARGUMENTS(conv_direct_arguments, &a),
        .addresses = {addresses[0], addresses[1], addresses[2], addresses[3], waiting},
        .manner = manner,
        .group_size = fyi_usual_group(device)};
    /* A weight is the same for neighbouring work-items, and so comes from a cache. */
    double tap_steps = FYI_STEPS_PER_ACCESS + filters * (FYI_STEPS_PER_BYTE + fyi_steps_of(summed));
    for (; a.first_item < items; a.first_item += together) {
        a.items = fyi_min(together, items - a.first_item);
        FYI_TRY(take_windows(device, &call, &a, tap_steps));
    }
    return FY_OK;
}

int64_t fyi_conv_product_workspace(const fy_device *device, const conv_geometry *shape,
                                   fy_dtype dtype) {
    const fyi_capabilities *has = &device->capabilities;
    if (!has->gpu_shaped || shape->group_outputs < PRODUCT_FILTERS ||
        depth_of(shape) < PRODUCT_DEPTH ||
        shape->rows.taps * shape->columns.taps > device->tuning.item_turns)
        return 0;
    int64_t workspace = fyi_min(PRODUCT_WORKSPACE, (int64_t)(has->max_allocation / 4));
    int64_t windows = workspace / (int64_t)fy_dtype_size(dtype) / shape->groups / depth_of(shape);
    return windows >= fyi_min(PRODUCT_COLUMNS, positions_of(shape)) ? workspace : 0;
}

/* Matrices for each image and each group. */
typedef struct stack {
    fyi_matrices by_image;
    int64_t group_stride;
} stack;

static fyi_matrices slice_of(stack s, bool batches_images, int64_t index, size_t element) {
    fyi_matrices matrices = s.by_image;
    int64_t stride = batches_images ? s.group_stride : matrices.batch_stride;
    matrices.address.offset += (size_t)(index * stride) * element;
    if (!batches_images)
        matrices.batch_stride = s.group_stride;
    return matrices;
}

/* A product has one batch axis, which takes the images or the groups, whichever are more. */
static fy_status multiply(const fyi_conv *conv, const conv_unfold_arguments *part, stack windows) {
    const conv_geometry *shape = &conv->problem.shape;
    size_t element = fy_dtype_size(fyi_dtype_of(conv->out));
    int64_t depth = depth_of(shape);
    int64_t positions = positions_of(shape);
    int64_t group = shape->group_outputs * positions;
    stack filters = {{fyi_address_of(conv->weights), 0, depth, 1}, shape->group_outputs * depth};
    stack out = {{fyi_address_of(conv->out), shape->groups * group, positions, 1}, group};
    out.by_image.address.offset +=
        (size_t)(part->first_image * shape->groups * group + part->first_position) * element;
    bool batches_images = part->images >= shape->groups;
    for (int64_t i = 0; i < fyi_min(part->images, shape->groups); i++) {
        fyi_gemm gemm = {.dtype = fyi_dtype_of(conv->out),
                         .batch = fyi_max(part->images, shape->groups),
                         .m = shape->group_outputs,
                         .n = part->positions,
                         .k = depth,
                         .alpha = 1,
                         .beta = conv->problem.has_bias,
                         .a = slice_of(filters, batches_images, i, element),
                         .b = slice_of(windows, batches_images, i, element),
                         .c = slice_of(out, batches_images, i, element)};
        FYI_TRY(fyi_gemm_run(fyi_device_of(conv->out), &gemm));
    }
    return FY_OK;
}

static fy_status unfold_and_multiply(const fyi_conv *conv, const conv_unfold_arguments *part,
                                     const fy_tensor *matrices) {
    const conv_geometry *shape = &conv->problem.shape;
    fy_device *device = fyi_device_of(matrices);
    int64_t items = part->images * shape->groups * shape->group_inputs * part->positions;
    fyi_kernel_call call = {.file = "conv/unfold_gpu.cl",
                            .entry = "conv_unfold_gpu",
                            .dtype = fyi_unsigned_type(fy_dtype_size(fyi_dtype_of(matrices))),
                            FYI_ARGUMENTS(conv_unfold_arguments, part),
                            .addresses = {fyi_address_of(matrices), fyi_address_of(conv->x)},
                            .groups = fyi_divide_up(items, device->tuning.group_size),
                            .group_size = fyi_usual_group(device),
                            .steps = (double)(items * shape->rows.taps * shape->columns.taps) * 2 *
                                     FYI_STEPS_PER_ACCESS};
    FYI_TRY(fyi_kernel_run(device, &call));
    int64_t group = depth_of(shape) * part->positions;
    stack windows = {{fyi_address_of(matrices), shape->groups * group, part->positions, 1}, group};
    return multiply(conv, part, windows);
}

/* The product adds to the bias, so that f16 and bf16 are rounded once. */
static fy_status start_from_bias(const fyi_conv *conv) {
    const conv_geometry *shape = &conv->problem.shape;
    fy_dims planes = {3, {shape->batch, fy_size(conv->bias), positions_of(shape)}};
    return fy_assign(fy_reshape(conv->out, planes), fy_expand_dims(conv->bias, FY_DIMS(1)));
}

fy_status fyi_conv_by_product(const fyi_conv *conv, int64_t workspace) {
    const conv_problem *p = &conv->problem;
    const conv_geometry *shape = &p->shape;
    int64_t positions = positions_of(shape);
    if (p->has_bias)
        FYI_TRY(start_from_bias(conv));
    conv_unfold_arguments part = {*p, 0, shape->batch, 0, positions};
    if (shape->rows.input == 1 && fyi_conv_axis_is_plain(&shape->rows) &&
        fyi_conv_axis_is_plain(&shape->columns)) {
        fyi_matrices images = {fyi_address_of(conv->x), p->x.outer, p->x.channel, p->x.column};
        return multiply(conv, &part, (stack){images, shape->group_inputs * p->x.channel});
    }
    int64_t window = shape->groups * depth_of(shape);
    int64_t windows =
        fyi_max(1, workspace / (int64_t)fy_dtype_size(fyi_dtype_of(conv->out)) / window);
    int64_t images = fyi_min(shape->batch, fyi_max(1, windows / positions));
    int64_t columns = fyi_min(positions, windows);
    fy_tensor *matrices =
        fyi_empty(conv->operation, fyi_device_of(conv->out), fyi_dtype_of(conv->out),
                  &(fy_dims){3, {images, window, columns}});
    if (!matrices)
        return fyi_last_failure();
    for (; part.first_image < shape->batch; part.first_image += images) {
        part.images = fyi_min(images, shape->batch - part.first_image);
        for (part.first_position = 0; part.first_position < positions;
             part.first_position += columns) {
            part.positions = fyi_min(columns, positions - part.first_position);
            FYI_TRY(unfold_and_multiply(conv, &part, matrices));
        }
    }
    return FY_OK;
}
