/* Launching the kernels that distributions and permutations are built on. */
#include "ops/random/random.h"

#include "tensor/interval.h"

#include <stdio.h>

/* The elements that a work-item makes. */
#define CPU_TURNS 8192
#define GPU_TURNS 8

/* Estimates for an element, in multiply-adds. */
#define REJECTION_STEPS 1000.0
#define INTEGER_STEPS 400.0

/* Sets the turns, and gives the groups that make `count` elements, or 0 after a failure. */
static int64_t groups_for(const fyi_draw *draw, const fyi_kernel_call *call, int64_t count,
                          random_arguments *arguments) {
    size_t items = 1;
    bool gpu_shaped = draw->device->capabilities.gpu_shaped;
    if (gpu_shaped && fyi_kernel_group_size(draw->device, call, &items) != FY_OK)
        return 0;
    arguments->turns = gpu_shaped ? GPU_TURNS : CPU_TURNS;
    return fyi_divide_up(count, arguments->turns * (int64_t)items);
}

/* Gives the kernel `slots` parameters, of which the first `count` are real, and then its result.
 * Each is one element, or one for every element of the draw. */
static fy_tensor *run_with(fyi_draw *draw, fyi_kernel_call call, sampler_arguments *arguments,
                           fy_dtype result, size_t slots, size_t count,
                           fy_tensor *const *parameters) {
    arguments->draw.count = fyi_shape_size(&draw->shape);
    for (size_t i = 0; i < count; i++) {
        if (!parameters[i])
            return NULL;
        arguments->strides[i] = fy_size(parameters[i]) != 1;
        const fy_tensor *stored = fyi_contiguous(
            arguments->strides[i] ? fy_broadcast_to(parameters[i], draw->shape) : parameters[i],
            call.dtype);
        if (!stored)
            return NULL;
        call.addresses[i] = fyi_address_of(stored);
    }
    fy_tensor *out = fyi_empty(draw->operation, draw->device, result, &draw->shape);
    if (!out || arguments->draw.count == 0)
        return out;
    for (size_t i = count; i < slots; i++)
        call.addresses[i] = call.addresses[0];
    call.addresses[slots] = fyi_address_of(out);
    call.group_size = fyi_usual_group(draw->device);
    call.steps *= (double)arguments->draw.count;
    call.groups = groups_for(draw, &call, arguments->draw.count, &arguments->draw);
    return call.groups ? fyi_draw_run(draw, &call, &arguments->draw, out) : NULL;
}

fy_tensor *fyi_draw_by_rejection(fyi_draw *draw, int method, size_t count,
                                 fy_tensor *const *parameters) {
    bool of_counts = method >= REJECTION_ZIPF;
    sampler_arguments arguments = {.method = method, .draw.words = 4 * REJECTION_ATTEMPTS};
    char defines[32];
    snprintf(defines, sizeof defines, "#define REJECTION_METHOD %d\n", method);
    fyi_kernel_call call = {.file = "random/rejection.cl",
                            .entry = of_counts ? "random_counts" : "random_reals",
                            .dtype = draw->real,
                            .defines = defines,
                            FYI_ARGUMENTS(sampler_arguments, &arguments),
                            .steps = REJECTION_STEPS * fyi_steps_of(draw->real)};
    return run_with(draw, call, &arguments, of_counts ? FY_I64 : draw->real, of_counts ? 3 : 1,
                    count, parameters);
}

fy_tensor *fyi_draw_up_to_each(fyi_draw *draw, const fy_tensor *spans) {
    sampler_arguments arguments = {.draw.words = 4};
    fyi_kernel_call call = {.file = "random/integers.cl",
                            .entry = "random_up_to",
                            .dtype = FY_U64,
                            FYI_ARGUMENTS(sampler_arguments, &arguments),
                            .steps = INTEGER_STEPS};
    return run_with(draw, call, &arguments, FY_U64, 1, FY_LIST((fy_tensor *)spans));
}

fy_tensor *fyi_draw_enciphered(fyi_draw *draw, int64_t length) {
    int64_t size = fyi_shape_size(&draw->shape);
    fy_tensor *out = fyi_empty(draw->operation, draw->device, FY_I64, &draw->shape);
    if (!out || size == 0)
        return out;
    permutation_arguments arguments = {.length = length, .width = fy_dim(out, -1), .low_bits = 1};
    while ((length - 1) >> arguments.low_bits >> arguments.low_bits)
        arguments.low_bits++;
    arguments.high_range = (uint32_t)((length - 1) >> arguments.low_bits) + 1;
    arguments.draw.count = size / arguments.width;
    arguments.draw.words = 4 * PERMUTATION_BLOCKS;
    fyi_kernel_call call = {.file = "random/integers.cl",
                            .entry = "random_permutation",
                            .dtype = FY_U64,
                            FYI_ARGUMENTS(permutation_arguments, &arguments),
                            .addresses = {fyi_address_of(out)},
                            .group_size = fyi_usual_group(draw->device),
                            .steps = INTEGER_STEPS * (double)size};
    arguments.groups_a_row = groups_for(draw, &call, arguments.width, &arguments.draw);
    call.groups = arguments.groups_a_row * arguments.draw.count;
    return call.groups ? fyi_known_below(fyi_draw_run(draw, &call, &arguments.draw, out), length)
                       : NULL;
}
