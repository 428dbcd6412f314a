/* fy_resize. Positions are exact fractions. */
#include "base/float_mode.h"
#include "kernel/kernel.h"
#include "ops/image/resample.h"

typedef struct resizing {
    fyi_resampling r;
    fy_resize_options options;
} resizing;

/* Pixel i is taken from (i scale + shift) / unit. */
typedef struct ratio {
    int64_t scale;
    int64_t shift;
    int64_t unit;
} ratio;

static bool picks(fy_resize_method method) {
    return method == FY_RESIZE_NEAREST || method == FY_RESIZE_NEAREST_EXACT;
}

static ratio ratio_to_pick(const resizing *job, int axis) {
    const int64_t from = job->r.image.lengths[axis];
    const int64_t to = job->r.lengths[axis];
    if (job->options.align_corners)
        return (ratio){2 * (from - 1), to - 1, 2 * fyi_max(to - 1, 1)};
    return (ratio){2 * from, job->options.method == FY_RESIZE_NEAREST_EXACT ? from : 0, 2 * to};
}

static void list_area(int64_t from, int64_t to, int64_t pixel, int32_t *indices, double *weights) {
    /* In these units a pixel of the image is `to` long, and one of the result `from`. */
    const int64_t start = pixel * from;
    for (int64_t index = start / to; index * to < start + from; index++) {
        *indices++ = (int32_t)index;
        *weights++ =
            (double)(fyi_min((index + 1) * to, start + from) - fyi_max(index * to, start)) /
            (double)from;
    }
}

static double keys_cubic(double distance) {
    const double a = -0.75;
    return distance <= 1 ? ((a + 2) * distance - (a + 3)) * distance * distance + 1
                         : a * (distance - 1) * (distance - 2) * (distance - 2);
}

static void list_taps(const void *context, int axis, int64_t pixel, int32_t *indices,
                      double *weights) {
    const resizing *job = context;
    const fy_resize_method method = job->options.method;
    const bool corners = job->options.align_corners;
    const int64_t from = job->r.image.lengths[axis];
    const int64_t to = job->r.lengths[axis];
    if (method == FY_RESIZE_AREA) {
        list_area(from, to, pixel, indices, weights);
        return;
    }
    if (picks(method)) {
        const ratio nearest = ratio_to_pick(job, axis);
        indices[0] = (int32_t)((pixel * nearest.scale + nearest.shift) / nearest.unit);
        return;
    }
    /* One pixel more than the position, which keeps it positive. */
    const int64_t unit = 2 * (corners ? fyi_max(to - 1, 1) : to);
    const int64_t at = unit + (corners ? 2 * pixel * (from - 1) : (2 * pixel + 1) * from - to);
    const double fraction = (double)(at % unit) / (double)unit;
    const int reach = method == FY_RESIZE_CUBIC ? 2 : 1;
    for (int tap = 1 - reach; tap <= reach; tap++) {
        double distance = tap > 0 ? tap - fraction : fraction - tap;
        /* A weight of 0 would make NaN of an infinite neighbour. */
        if (fraction == 0 && tap != 0)
            continue;
        *indices++ = (int32_t)fyi_min(fyi_max(at / unit - 1 + tap, 0), from - 1);
        *weights++ = reach == 2 ? keys_cubic(distance) : 1 - distance;
    }
}

static int64_t count_taps(fy_resize_method method, int64_t from, int64_t to) {
    if (from == to)
        return 0;
    if (method == FY_RESIZE_AREA)
        return fyi_divide_up(from, to) + (from % to != 0);
    return method == FY_RESIZE_CUBIC ? 4 : method == FY_RESIZE_LINEAR ? 2 : 1;
}

static fy_tensor *resized(const resizing *job, fy_tensor *x);

/* An area of too many pixels is the mean of its parts. */
static fy_tensor *resized_in_parts(const resizing *job, fy_tensor *x) {
    const fyi_resampling *r = &job->r;
    const int64_t longest = r->axes == 3 ? 5 : 15; /* with a tap more, within TAPS_OF_PIXEL */
    resizing finer = *job;
    finer.r.dtype = r->real;
    fy_dims parted = {8, {r->image.planes, [7] = r->image.channels}};
    for (int axis = 0; axis < 3; axis++) {
        int64_t parts = fyi_divide_up(r->image.lengths[axis], r->lengths[axis] * longest);
        finer.r.lengths[axis] *= parts;
        parted.values[1 + 2 * axis] = r->lengths[axis];
        parted.values[2 + 2 * axis] = parts;
    }
    return fy_mean(fy_reshape(resized(&finer, x), parted), FY_DIMS(2, 4, 6), false);
}

static fy_tensor *resized(const resizing *job, fy_tensor *x) {
    fyi_taps taps = {.list = list_taps, .context = job};
    int64_t product = 1;
    for (int axis = 0; axis < 3; axis++) {
        taps.counts[axis] =
            count_taps(job->options.method, job->r.image.lengths[axis], job->r.lengths[axis]);
        product *= fyi_max(taps.counts[axis], 1);
        if (taps.counts[axis] > TAPS_OF_AXIS || product > TAPS_OF_PIXEL)
            return resized_in_parts(job, x);
    }
    return fyi_sum_taps(&job->r, x, &taps);
}

/* Whether whole_pixels.cl can do the work, for which it then has the arguments. */
static bool suits_whole_pixels(const resizing *job, const fy_tensor *x, whole_arguments *s) {
    const fyi_resampling *r = &job->r;
    const fy_resize_method method = job->options.method;
    const int64_t *from = r->image.lengths;
    const int64_t *strides = fyi_layout_of(x)->strides;
    const int64_t channels = r->image.channels;
    const int64_t size = (int64_t)fy_dtype_size(r->dtype);
    *s = (whole_arguments){.rows = r->image.planes * r->lengths[0] * r->lengths[1],
                           .pixel_bytes = channels * size,
                           .row_bytes = from[2] * channels * size,
                           .halves = picks(method) ? 0 : (int32_t)size,
                           .is_reversed = channels > 1 && strides[4] == -1};
    for (int axis = 0; axis < 3; axis++) {
        const ratio nearest = ratio_to_pick(job, axis);
        s->lengths[axis] = r->lengths[axis];
        s->strides[axis] = strides[axis] * size;
        s->scales[axis] = nearest.scale;
        s->shifts[axis] = nearest.shift;
        s->units[axis] = nearest.unit;
    }
    if (strides[3] != channels || (channels > 1 && fyi_abs(strides[4]) != 1))
        return false;
    if (picks(method))
        return s->pixel_bytes <= WHOLE_PIXEL_BYTES && s->row_bytes <= INT32_MAX && !s->is_reversed;
    return (r->dtype == FY_U8 || (r->dtype == FY_F32 && !s->is_reversed)) && channels <= 4 &&
           method != FY_RESIZE_CUBIC && !job->options.align_corners && from[0] == r->lengths[0] &&
           from[1] == 2 * r->lengths[1] && from[2] == 2 * r->lengths[2];
}

static fy_tensor *resized_best(const resizing *job, fy_tensor *x) {
    const fyi_resampling *r = &job->r;
    if (!x || r->device->capabilities.gpu_shaped || fyi_dtype_of(x) != r->dtype)
        return resized(job, x);
    whole_arguments s;
    if (!(x = fyi_stored(x)) || !suits_whole_pixels(job, x, &s))
        return resized(job, x);
    fy_tensor *out = fyi_empty("resize", r->device, r->dtype, &r->shape);
    if (!out)
        return NULL;
    const fyi_kernel_call call = {.file = "image/whole_pixels.cl",
                                  .entry = "resize_whole",
                                  .dtype = FY_U8,
                                  FYI_ARGUMENTS(whole_arguments, &s),
                                  .addresses = {fyi_address_of(x), fyi_address_of(out)},
                                  .groups = fyi_divide_up(s.lengths[2], WHOLE_TILE_PIXELS) *
                                            fyi_divide_up(s.rows, WHOLE_TILE_ROWS),
                                  .steps = (double)fy_size(out) * 2 * FYI_STEPS_PER_ACCESS};
    return fyi_kernel_run(r->device, &call) == FY_OK ? out : NULL;
}

static fy_tensor *resize(const fy_tensor *x, const fy_dims *lengths,
                         const fy_resize_options *given) {
    resizing job;
    const fy_resize_options *options = &job.options;
    fyi_resampling *r = &job.r;
    if (fyi_options_read("resize", given, &job.options, sizeof job.options) != FY_OK ||
        fyi_resampling_read_lengths("resize", x, lengths, options->channels_last, options->dtype,
                                    r) != FY_OK)
        return NULL;
    if ((unsigned)options->method > FY_RESIZE_AREA)
        return fyi_fail_null(FY_ERR_ARGUMENT, "resize: %d is no fy_resize_method",
                             (int)options->method);
    if (options->method == FY_RESIZE_AREA && options->align_corners)
        return fyi_fail_null(FY_ERR_ARGUMENT, "resize: areas have no corners to align");
    if (fyi_shape_size(&r->shape) == 0)
        return fyi_empty("resize", r->device, r->dtype, &r->shape);
    if (fyi_resampling_needs_pixels(r) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, fyi_resampled(r, resized_best(&job, fyi_five_axes(r, x))));
}

fy_tensor *fy_resize(const fy_tensor *x, fy_dims lengths, const fy_resize_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = resize(x, &lengths, options));
    return result;
}
