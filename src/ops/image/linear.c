/* Brings a linear filter to the types, the axes and the weights that its kernels take. */
#include "ops/image/linear.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The elements of a row from which its set-up hardly counts. */
#define LONG_ROW 128
/* From here on equal weights are summed by a shortcut. Larger ones could overflow in it. */
#define FEWEST_FLAT_TAPS 10
#define LARGEST_FLAT_WEIGHT 1e9

static bool is_idle(const linear_problem *p, int axis) {
    return p->is_dense ? p->window.taps[axis] == 1 : p->lists[axis] == 0;
}

static void move_axis(linear_problem *p, int to, int from) {
    p->image.lengths[to] = p->image.lengths[from];
    p->window.taps[to] = p->window.taps[from];
    p->window.before[to] = p->window.before[from];
    p->window.borders[to] = p->window.borders[from];
    p->lists[to] = p->lists[from];
    p->is_flat[to] = p->is_flat[from];
    p->image.lengths[from] = p->window.taps[from] = 1;
    p->window.before[from] = p->lists[from] = p->is_flat[from] = 0;
}

/* Idle axes at the back join the channels, and many channels become a row. Idle axes at the front
 * join the next, so that a task has many rows. */
static void arrange_axes(linear_problem *p) {
    image_layout *image = &p->image;
    for (int i = 0; i < 3 && is_idle(p, 2); i++) {
        image->channels *= image->lengths[2];
        move_axis(p, 2, 1);
        move_axis(p, 1, 0);
    }
    if (is_idle(p, 0)) {
        image->planes *= image->lengths[0];
        image->lengths[0] = 1;
    }
    if (is_idle(p, 0) && image->channels >= LONG_ROW) {
        move_axis(p, 0, 1);
        move_axis(p, 1, 2);
        image->lengths[2] = image->channels;
        image->channels = 1;
    }
    if (is_idle(p, 0) && is_idle(p, 1)) {
        image->lengths[1] *= image->planes * image->lengths[0];
        image->planes = image->lengths[0] = 1;
    }
}

static fy_dtype type_of_sums(const fyi_filter *filter, const fy_tensor *x) {
    bool is_wide = fyi_pixel_type(filter->device, fyi_dtype_of(x)) == FY_F64 ||
                   fyi_pixel_type(filter->device, filter->options.dtype) == FY_F64;
    return is_wide ? FY_F64 : FY_F32;
}

static uint64_t bits_of(double value, fy_dtype dtype) {
    float narrow = (float)value;
    uint32_t low;
    uint64_t bits;
    memcpy(&low, &narrow, sizeof low);
    memcpy(&bits, &value, sizeof bits);
    return dtype == FY_F64 ? bits : low;
}

/* The type that the kernels store, or load, in place of `dtype`. */
static fy_dtype stored_type(const fy_device *device, fy_dtype dtype) {
    return dtype == FY_I16 || dtype == FY_I8 ? FY_I16 : fyi_pixel_type(device, dtype);
}

static fy_tensor *run(const fyi_filter *filter, const linear_problem *problem, const fy_tensor *x,
                      fy_tensor *weights) {
    fy_device *device = filter->device;
    fy_dtype source = stored_type(device, fyi_dtype_of(x));
    fy_dtype result = stored_type(device, filter->options.dtype);
    fyi_linear linear = {filter->operation, device, *problem, .weights = weights};
    if (!weights || !(linear.x = fyi_contiguous(x, source)) ||
        !(linear.out = fyi_empty(filter->operation, device, result, fyi_shape_of(x))))
        return NULL;
    linear.problem.source_type = fyi_pixel_code(source);
    linear.problem.result_type = fyi_pixel_code(result);
    linear.problem.outside = bits_of(filter->options.constant, fyi_dtype_of(weights));
    arrange_axes(&linear.problem);
    fy_status status =
        device->capabilities.gpu_shaped ? fyi_linear_on_gpu(&linear) : fyi_linear_on_cpu(&linear);
    return status == FY_OK ? fyi_as_pixels(linear.out, filter->options.dtype) : NULL;
}

static fy_tensor *empty_result(const fyi_filter *filter, const fy_tensor *x) {
    return fyi_empty(filter->operation, filter->device, filter->options.dtype, fyi_shape_of(x));
}

fy_tensor *fyi_filter_densely(const fyi_filter *filter, const fy_tensor *x,
                              const fy_tensor *weights) {
    if (fy_size(x) == 0)
        return empty_result(filter, x);
    linear_problem problem = {filter->image, filter->window, .is_dense = true};
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope,
                      run(filter, &problem, x, fyi_contiguous(weights, type_of_sums(filter, x))));
}

/* Adds a list to `to`, which is zero. In a window of more than twice the axis's length, taps that
 * always read the same pixel become one, which bounds the kernels' work and memory. */
static void fold_list(linear_problem *p, int axis, const double *list, double *to) {
    int64_t length = p->image.lengths[axis];
    int64_t taps = p->window.taps[axis];
    int64_t before = p->window.before[axis];
    int64_t border = p->window.borders[axis];
    bool repeats = border != IMAGE_CONSTANT && border != IMAGE_NEAREST;
    int64_t kept = taps;
    int64_t kept_before = before;
    if (taps > 2 * length + 1 && repeats) {
        kept = border == IMAGE_WRAP ? length : fyi_max(1, 2 * (length - (border == IMAGE_MIRROR)));
        kept_before = kept / 2;
    } else if (taps > 2 * length + 1) {
        kept_before = fyi_min(before, length);
        kept = kept_before + 1 + fyi_min(taps - 1 - before, length);
    }
    for (int64_t tap = 0; tap < taps; tap++) {
        int64_t place = tap - before + kept_before;
        to[repeats ? (place % kept + kept) % kept : fyi_max(0, fyi_min(place, kept - 1))] +=
            list[tap];
    }
    p->window.taps[axis] = kept;
    p->window.before[axis] = kept_before;
}

static bool is_flat(const double *list, int64_t taps) {
    int64_t equal = 1;
    while (equal < taps && list[equal] == list[0])
        equal++;
    return equal == taps && taps >= FEWEST_FLAT_TAPS && fabs(list[0]) <= LARGEST_FLAT_WEIGHT;
}

static fy_tensor *upload(fy_device *device, fy_dtype dtype, double *values, int64_t count) {
    for (int64_t i = 0; dtype == FY_F32 && i < count; i++) {
        float narrow = (float)values[i];
        memcpy((char *)values + (size_t)i * sizeof narrow, &narrow, sizeof narrow);
    }
    return fy_from_host(device, dtype, FY_DIMS(count), values);
}

fy_tensor *fyi_filter_separably(const fyi_filter *filter, const fy_tensor *x,
                                const double *weights) {
    if (fy_size(x) == 0)
        return empty_result(filter, x);
    linear_problem problem = {filter->image, filter->window};
    double *lists = fyi_allocate_zeroed((size_t)fyi_linear_taps(&problem) + 1, sizeof *lists);
    if (!lists)
        return NULL;
    lists[0] = 1;
    int64_t count = 1;
    for (int axis = 3 - filter->axes; axis < 3; weights += filter->window.taps[axis++]) {
        if (problem.window.taps[axis] == 1 && weights[0] == 1)
            continue;
        fold_list(&problem, axis, weights, lists + count);
        problem.lists[axis] = count;
        problem.is_flat[axis] = is_flat(lists + count, problem.window.taps[axis]);
        count += problem.window.taps[axis];
    }
    fy_scope scope = fy_scope_begin();
    fy_tensor *uploaded = upload(filter->device, type_of_sums(filter, x), lists, count);
    free(lists);
    return fyi_finish(scope, run(filter, &problem, x, uploaded));
}
