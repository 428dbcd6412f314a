/* Brings a linear filter to the types, the axes and the weights that its kernels take. */
#include "ops/image/linear.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The elements of a row from which its set-up hardly counts. */
#define LONG_ROW 128
#define SHORT_ROW 16
/* From here on equal weights are summed by a shortcut. Larger ones could overflow in it. */
#define FEWEST_FLAT_TAPS 10
#define LARGEST_FLAT_WEIGHT 1e9

static bool is_idle(const linear_problem *p, int axis) {
    return p->is_dense ? p->window.taps[axis] == 1 : p->lists[axis] == 0;
}

static void copy_axis(linear_problem *p, int to, const linear_problem *source, int from) {
    p->image.lengths[to] = source->image.lengths[from];
    p->window.taps[to] = source->window.taps[from];
    p->window.before[to] = source->window.before[from];
    p->window.borders[to] = source->window.borders[from];
    p->lists[to] = source->lists[from];
    p->is_flat[to] = source->is_flat[from];
}

static void move_axis(linear_problem *p, int to, int from) {
    copy_axis(p, to, p, from);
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

/* The type that the kernels store, or load, in place of `dtype`. */
static fy_dtype stored_type(const fyi_linear *linear, fy_dtype dtype) {
    if (fyi_is_half(dtype))
        return fyi_dtype_of(linear->weights) == FY_F32 ? dtype : FY_F64;
    return dtype == FY_I16 || dtype == FY_I8 ? FY_I16 : fyi_pixel_type(linear->device, dtype);
}

/* The result has the shape of `x`, which may be NULL, and the type that stands for `dtype`. */
static fy_tensor *launch(fyi_linear *linear, const fy_tensor *x, fy_dtype dtype) {
    if (!x || !linear->weights ||
        !(linear->x = fyi_contiguous(x, stored_type(linear, fyi_dtype_of(x)))))
        return NULL;
    linear->out =
        fyi_empty(linear->operation, linear->device, stored_type(linear, dtype), fyi_shape_of(x));
    if (!linear->out)
        return NULL;
    linear->problem.source_type = fyi_linear_code(linear->x);
    linear->problem.result_type = fyi_linear_code(linear->out);
    bool on_gpu = linear->device->capabilities.gpu_shaped;
    return (on_gpu ? fyi_linear_on_gpu : fyi_linear_on_cpu)(linear) == FY_OK ? linear->out : NULL;
}

/* Short rows, such as the channels of an image whose every axis is filtered, leave the vectors
 * empty. The order of separable axes matters only where a constant comes in between them. */
static bool is_worth_turning(const linear_problem *p, double constant) {
    bool is_ordered = false;
    for (int axis = 0; axis < 3; axis++)
        is_ordered |= p->lists[axis] && p->window.borders[axis] == IMAGE_CONSTANT && constant != 0;
    return p->image.lengths[2] * p->image.channels <= SHORT_ROW &&
           p->image.lengths[1] >= 4 * (int64_t)SHORT_ROW && !is_ordered;
}

/* Filters a copy in which the last spatial axis is the first, and the channels are planes. */
static fy_tensor *launch_turned(fyi_linear *linear, const fy_tensor *x, fy_dtype dtype) {
    linear_problem *p = &linear->problem;
    const linear_problem given = *p;
    const int64_t *lengths = given.image.lengths;
    if (p->is_dense) {
        fy_tensor *window = fy_reshape(linear->weights, fy_dims_from(3, p->window.taps));
        fy_tensor *turned = fy_permute_dims(window, FY_DIMS(2, 0, 1));
        linear->weights = turned ? fyi_contiguous(turned, FY_DEFAULT_TYPE) : NULL;
    }
    for (int axis = 0; axis < 3; axis++)
        copy_axis(p, (axis + 1) % 3, &given, axis);
    p->image.planes *= p->image.channels;
    p->image.channels = 1;
    arrange_axes(p);
    fy_dims shape =
        FY_DIMS(given.image.planes, lengths[0], lengths[1], lengths[2], given.image.channels);
    fy_scope scope = fy_scope_begin();
    fy_tensor *turned = fy_permute_dims(fy_reshape(x, shape), FY_DIMS(0, 4, 3, 1, 2));
    fy_tensor *out = fyi_finish(scope, launch(linear, turned, dtype));
    out = fy_permute_dims(out, FY_DIMS(0, 3, 4, 2, 1));
    return fy_reshape(out ? fyi_contiguous(out, FY_DEFAULT_TYPE) : NULL, *fyi_shape_of(x));
}

static fy_tensor *run(const fyi_filter *filter, const linear_problem *problem, const fy_tensor *x,
                      fy_tensor *weights) {
    if (!weights)
        return NULL;
    const fy_filter_options *options = &filter->options;
    fyi_linear linear = {filter->operation, filter->device, *problem, .weights = weights};
    linear.problem.outside = fyi_pixel_bits(options->constant, fyi_dtype_of(weights));
    arrange_axes(&linear.problem);
    bool turns = is_worth_turning(&linear.problem, options->constant);
    return fyi_as_pixels((turns ? launch_turned : launch)(&linear, x, options->dtype),
                         options->dtype);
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
