/* fy_distance_transform, an axis at a time, as kernels/image/distance_arguments.h describes. */
#include "base/float_mode.h"
#include "kernel/kernel.h"
#include "ops/image/image.h"

#include "image/distance_arguments.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define OPERATION "distance_transform"
/* The square of its inverse is a normal f32. */
#define WIDEST_RATIO 1e15
#define GROUP_PIXELS 32768
#define GROUPS_A_THREAD 8

enum {
    DISTANCES,
    NEAREST,
    RESULTS
};

typedef struct transform {
    fy_device *device;
    fy_dtype real;
    bool wants_nearest;
    int first_axis;
    /* In units of a power of two near the widest, so that no square overflows. */
    double spacing[3];
    double unit;
    /* What the axes so far give: the squared distances, and then the nearest pixel's positions. */
    int done;
    fy_tensor *state[4];
} transform;

static fy_status read_spacing(transform *t, const double *given, int axes) {
    double widest = 0;
    for (int i = 0; i < axes; i++) {
        t->spacing[i] = given ? given[i] : 1;
        if (!(t->spacing[i] > 0 && t->spacing[i] <= (t->real == FY_F32 ? FLT_MAX : DBL_MAX)))
            return fyi_fail(FY_ERR_ARGUMENT, OPERATION ": a spacing is not a positive, finite %s",
                            fy_dtype_name(t->real));
        widest = fmax(widest, t->spacing[i]);
    }
    t->unit = ldexp(1, ilogb(widest));
    for (int i = 0; i < axes; i++) {
        if (widest / t->spacing[i] > WIDEST_RATIO)
            return fyi_fail(FY_ERR_ARGUMENT,
                            OPERATION ": the spacings differ by more than a factor of 10^15");
        t->spacing[i] /= t->unit;
    }
    return FY_OK;
}

/* These three finish a call whose second address is for their scratch memory. */
static fy_status run_sweeps(fy_device *device, fyi_kernel_call *call, distance_arguments *a) {
    fy_tensor *steps =
        fyi_empty(OPERATION, device, FY_I32, &(fy_dims){3, {a->outer, a->length, a->inner}});
    if (!steps)
        return fyi_last_failure();
    a->share = fyi_min(fyi_even_share(device, a->inner, DISTANCE_COLUMNS / 2), DISTANCE_COLUMNS);
    call->groups = a->outer * fyi_divide_up(a->inner, a->share);
    call->file = "image/distance.cl";
    call->entry = "distance_sweeps";
    call->addresses[1] = fyi_address_of(steps);
    return fyi_kernel_run(device, call);
}

static fy_status run_stacks(fy_device *device, fyi_kernel_call *call, distance_arguments *a) {
    int64_t lines = a->outer * a->inner;
    int64_t most_groups = GROUPS_A_THREAD * fyi_max(1, device->capabilities.compute_units);
    a->share = fyi_max(fyi_divide_up(GROUP_PIXELS, a->length), fyi_divide_up(lines, most_groups));
    call->groups = fyi_divide_up(lines, a->share);
    fy_tensor *stacks =
        fyi_empty(OPERATION, device, call->dtype, &(fy_dims){3, {call->groups, 3, a->length}});
    if (!stacks)
        return fyi_last_failure();
    call->file = "image/distance.cl";
    call->entry = "distance_lines";
    call->addresses[1] = fyi_address_of(stacks);
    return fyi_kernel_run(device, call);
}

static fy_status run_items(fy_device *device, fyi_kernel_call *call, int64_t count, double reads) {
    size_t items;
    call->file = "image/distance_gpu.cl";
    call->group_size = fyi_usual_group(device);
    FYI_TRY(fyi_kernel_group_size(device, call, &items));
    call->groups = fyi_divide_up(count, (int64_t)items);
    call->steps = (double)count * reads * FYI_STEPS_PER_ACCESS;
    return fyi_kernel_run(device, call);
}

static fy_status run_trees(fy_device *device, fyi_kernel_call *call, distance_arguments *a) {
    int64_t lines = a->outer * a->inner;
    fy_tensor *crossings = fyi_empty(OPERATION, device, FY_I32, &(fy_dims){2, {lines, a->length}});
    if (!crossings)
        return fyi_last_failure();
    call->addresses[1] = fyi_address_of(crossings);
    fyi_kernel_call cross = *call;
    cross.entry = "distance_cross";
    cross.addresses[2] = (fyi_address){0};
    double probes = log2((double)a->length) + 1;
    for (a->level = 0; (a->length - 1) >> a->level > 0; a->level++) {
        int64_t nodes = (((a->length - 1) >> a->level) + 1) / 2;
        FYI_TRY(run_items(device, &cross, lines * nodes, probes * 2 * (double)(a->level + 1)));
    }
    call->entry = "distance_descend";
    return run_items(device, call, lines * a->length, probes + 2);
}

/* What the next launch reads. Before the first axis the heights are 0 or infinite, for which a CPU
 * takes the pixels as bytes. */
static fy_tensor *heights_of(const transform *t, const fy_tensor *x) {
    if (t->done > 0)
        return t->state[0];
    if (!t->device->capabilities.gpu_shaped)
        return fyi_pixel_flags(x);
    fy_tensor *zero = fy_zeros(t->device, t->real, FY_NO_DIMS);
    return fyi_contiguous(fy_where(fy_astype(x, FY_BOOL), fy_float(INFINITY), zero), t->real);
}

static fy_status along_next_axis(transform *t, const fy_tensor *x) {
    const fy_dims *shape = fyi_shape_of(x);
    int axis = t->first_axis + t->done;
    distance_arguments a = {.outer = 1,
                            .length = shape->values[axis],
                            .inner = 1,
                            .spacing_bits = (int64_t)fyi_pixel_bits(t->spacing[t->done], t->real),
                            .has_owners = t->wants_nearest};
    for (int i = 0; i < shape->count; i++)
        *(i < axis ? &a.outer : &a.inner) *= i == axis ? 1 : shape->values[i];
    fy_tensor *in = heights_of(t, x);
    fy_tensor *out = fyi_empty(OPERATION, t->device, t->real, shape);
    fy_tensor *owners = a.has_owners ? fyi_empty(OPERATION, t->device, FY_I32, shape) : out;
    if (!in || !out || !owners)
        return fyi_last_failure();
    fyi_kernel_call call = {
        .dtype = t->real,
        FYI_ARGUMENTS(distance_arguments, &a),
        .addresses = {fyi_address_of(in), {0}, fyi_address_of(out), fyi_address_of(owners)}};
    if (t->device->capabilities.gpu_shaped)
        FYI_TRY(run_trees(t->device, &call, &a));
    else
        FYI_TRY(t->done == 0 ? run_sweeps(t->device, &call, &a) : run_stacks(t->device, &call, &a));
    t->state[0] = out;
    for (int i = 0; i <= t->done && t->wants_nearest; i++)
        t->state[1 + i] =
            i < t->done ? fy_take_along_axis(t->state[1 + i], owners, axis, FY_INDEX_CLIP) : owners;
    return FY_OK;
}

/* Takes one more axis, and frees what the earlier ones left. */
static fy_status advance(transform *t, const fy_tensor *x) {
    fy_tensor *earlier[FYI_COUNT(t->state)];
    memcpy(earlier, t->state, sizeof earlier);
    fy_scope scope = fy_scope_begin();
    fy_status status = along_next_axis(t, x);
    t->done++;
    size_t count = t->wants_nearest ? 1 + (size_t)t->done : 1;
    if (status == FY_OK)
        status = fy_eval(count, t->state);
    FYI_TRY(fyi_finish_list(scope, status, count, t->state));
    for (size_t i = 0; i < FYI_COUNT(earlier); i++)
        fy_free(earlier[i]);
    return FY_OK;
}

static fy_status check(const image_layout *image, fy_device *device, fy_dtype *dtype,
                       const fy_dims *shape) {
    for (int i = 0; i < 3; i++)
        if (image->lengths[i] > INT32_MAX)
            return fyi_fail(FY_ERR_SHAPE, OPERATION ": the shape %s is too long for i32 positions",
                            FYI_DIMS_TEXT(shape));
    FYI_TRY(fyi_check_new(OPERATION, device, dtype, shape));
    if (fyi_kind_of(*dtype) != FYI_KIND_REAL)
        return fyi_fail(FY_ERR_TYPE, OPERATION ": the distances must be real floats, not %s",
                        fy_dtype_name(*dtype));
    return FY_OK;
}

static fy_status distance_transform(const fy_tensor *x, int axes, bool wants_nearest,
                                    const fy_distance_options *options, fy_tensor **results) {
    fy_distance_options chosen;
    image_layout image;
    FYI_TRY(fyi_options_read(OPERATION, options, &chosen, sizeof chosen));
    FYI_TRY(fyi_image_read(OPERATION, x, axes, chosen.channels_last, &image));
    const fy_dims *shape = fyi_shape_of(x);
    transform t = {.device = fyi_device_of(x),
                   .real = fyi_widest_float(fyi_device_of(x)),
                   .wants_nearest = wants_nearest,
                   .first_axis = (int)shape->count - chosen.channels_last - axes};
    fy_dtype dtype = chosen.dtype == FY_DEFAULT_TYPE ? t.real : chosen.dtype;
    FYI_TRY(check(&image, t.device, &dtype, shape));
    FYI_TRY(read_spacing(&t, chosen.spacing, axes));
    for (int i = 0; i <= axes && fy_size(x) == 0; i++)
        t.state[i] = fy_zeros(t.device, i == 0 ? t.real : FY_I32, *shape);
    while (t.done < axes && fy_size(x) > 0)
        FYI_TRY(advance(&t, x));
    results[DISTANCES] = fy_astype(fy_mul(fy_sqrt(t.state[0]), fy_float(t.unit)), dtype);
    if (!results[DISTANCES])
        return fyi_last_failure();
    if (wants_nearest)
        results[NEAREST] =
            fy_where(fy_isinf(t.state[0]), fy_int(-1), fy_stack((size_t)axes, t.state + 1, 0));
    return FY_OK;
}

fy_status fy_distance_transform(const fy_tensor *x, int axes, fy_tensor **distances,
                                fy_tensor **nearest, const fy_distance_options *options) {
    fy_tensor *results[RESULTS] = {NULL};
    fy_scope scope = fy_scope_begin();
    fy_status status;
    FYI_IN_DEFAULT_FLOAT_MODE(status =
                                  distance_transform(x, axes, nearest != NULL, options, results));
    return fyi_finish_several(scope, status, RESULTS, results,
                              (fy_tensor * *[]){distances, nearest});
}
