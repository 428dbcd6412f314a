/* fy_resize. Positions are exact fractions. */
#include "base/float_mode.h"
#include "ops/image/resample.h"

typedef struct resizing {
    fyi_resampling r;
    fy_resize_options options;
} resizing;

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
    /* One pixel more than the position, which keeps it positive. */
    const int64_t unit = 2 * (corners ? fyi_max(to - 1, 1) : to);
    const int64_t at = unit + (corners ? 2 * pixel * (from - 1) : (2 * pixel + 1) * from - to);
    if (method == FY_RESIZE_NEAREST || method == FY_RESIZE_NEAREST_EXACT) {
        bool floors = method == FY_RESIZE_NEAREST && !corners;
        indices[0] = (int32_t)(floors ? pixel * from / to : (at + unit / 2) / unit - 1);
        return;
    }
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
    return fyi_finish(scope, fyi_resampled(r, resized(&job, fyi_five_axes(r, x))));
}

fy_tensor *fy_resize(const fy_tensor *x, fy_dims lengths, const fy_resize_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = resize(x, &lengths, options));
    return result;
}
