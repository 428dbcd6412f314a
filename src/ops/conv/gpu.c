/* Launches the two algorithms for GPUs. */
#include "ops/conv/algorithms.h"

#include "kernel/kernel.h"
#include "ops/conv/taps.h"
#include "ops/matmul/tiles.h"

#include <stdio.h>

#define FILTERS_PER_ITEM 8
/* For the sums that wait between the parts of a large window. */
#define DIRECT_WORKSPACE ((int64_t)4 << 20)

/* The fewest filters of a group, and weights of a filter, that repay a tile. */
#define PRODUCT_FILTERS 9
#define PRODUCT_DEPTH 8
/* Two such distances add up within 32 bits. */
#define NARROW_REACH (INT32_MAX / 2)

/* That a work-item takes in one launch. */
static int64_t most_taps(const fy_device *device) {
    return device->tuning.item_turns / FILTERS_PER_ITEM;
}

static int64_t depth_of(const conv_geometry *shape) {
    return shape->group_inputs * shape->rows.taps * shape->columns.taps;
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

static fy_status run_directly(fy_device *device, const fyi_windows *conv,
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

/* The tile's loop turns with the taps, and it reads the weights as a matrix. */
static bool suits_product(const fy_device *device, const conv_problem *p) {
    const conv_geometry *shape = &p->shape;
    const int64_t lengths[] = {shape->columns.taps, shape->rows.taps, shape->group_inputs,
                               shape->groups * shape->group_outputs};
    const int64_t strides[] = {p->weights.column, p->weights.row, p->weights.channel,
                               p->weights.outer};
    if (p->operation != CONV_WEIGHTED_SUM || shape->group_outputs < PRODUCT_FILTERS ||
        depth_of(shape) < PRODUCT_DEPTH || depth_of(shape) > device->tuning.item_turns)
        return false;
    int64_t row_major = 1;
    for (size_t i = 0; i < FYI_COUNT(lengths); i++) {
        if (lengths[i] > 1 && strides[i] != row_major)
            return false;
        row_major *= lengths[i];
    }
    return true;
}

/* More than the distance from an image's first element to any window's tap, in the padding too. */
static double reach_along(const conv_axis *axis, int64_t stride) {
    double span = (double)axis->input + 2 * (double)axis->padding +
                  (double)axis->taps * (double)axis->dilation + (double)axis->stride;
    return span * (double)fyi_max(1, fyi_abs(stride));
}

static bool needs_wide_indices(const fyi_windows *conv) {
    const conv_problem *p = &conv->problem;
    double reach = (double)(p->shape.batch - 1) * (double)fyi_abs(p->x.outer) +
                   (double)(p->shape.groups * p->shape.group_inputs) *
                       (double)fyi_max(1, fyi_abs(p->x.channel)) +
                   reach_along(&p->shape.rows, p->x.row) +
                   reach_along(&p->shape.columns, p->x.column);
    return reach > NARROW_REACH || conv->results > NARROW_REACH;
}

static fy_status run_as_product(fy_device *device, const fyi_windows *conv,
                                const fyi_address *addresses, fyi_manner manner) {
    const conv_geometry *shape = &conv->problem.shape;
    bool is_wide = needs_wide_indices(conv);
    bool has_whole_weights =
        depth_of(shape) % 4 == 0 && fyi_quads_begin_at(addresses[2], conv->dtype);
    fyi_tiling tiling = {.count = shape->groups,
                         .m = shape->group_outputs,
                         .n = shape->batch * shape->rows.output * shape->columns.output,
                         .k = depth_of(shape),
                         .access = fyi_quads_defines(has_whole_weights, is_wide),
                         .step_bytes = 4 * (is_wide ? sizeof(int64_t) : sizeof(int32_t))};
    fyi_kernel_call call = {.file = "conv/product_gpu.cl",
                            .entry = "conv_product_gpu",
                            .dtype = conv->dtype,
                            FYI_ARGUMENTS(conv_problem, &conv->problem),
                            .addresses = {addresses[0], addresses[1], addresses[2], addresses[3]},
                            .manner = manner};
    FYI_TRY(fyi_tiling_plan(device, &tiling, &call));
    return fyi_kernel_run(device, &call);
}

fy_status fyi_conv_on_gpu(fy_device *device, const fyi_windows *conv, const fyi_address *addresses,
                          fyi_manner manner) {
    return suits_product(device, &conv->problem) ? run_as_product(device, conv, addresses, manner)
                                                 : run_directly(device, conv, addresses, manner);
}
