/* fy_spline_filter. The filter is a recursion, but its response dies away within a few dozen
 * pixels, so it runs as a separable filter: in parallel even along one line. */
#include "base/float_mode.h"
#include "ops/image/resample.h"

#include <math.h>

#define LONGEST_RADIUS 45
#define LONGEST_WINDOW (2 * LONGEST_RADIUS + 1)

fy_status fyi_spline_read(const char *operation, int order, const fy_spline_options *given,
                          fy_spline_options *options, spline_rule *rule) {
    FYI_TRY(fyi_options_read(operation, given, options, sizeof *options));
    if (order < 0 || order >= SPLINE_MOST_TAPS)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the order must be from 0 to 5, not %d", operation,
                        order);
    const fy_border border = options->border;
    if ((unsigned)border > FY_BORDER_WRAP)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: %d is no fy_border", operation, (int)border);
    bool at_centres =
        options->ends_at_centres && (border == FY_BORDER_CONSTANT || border == FY_BORDER_WRAP);
    *rule = (spline_rule){order, border, at_centres, at_centres ? FY_BORDER_MIRROR : border};
    return FY_OK;
}

/* Of the order / 2 poles, the one that dies away slowest comes first. The spline's samples, as a
 * polynomial in u = z + 1/z, are u + 6, u + 4, u^2 + 76 u + 228 and u^2 + 26 u + 64. */
static double pole(int64_t order, int which) {
    double u = order == 2 ? -6 : -4;
    if (order > 3) {
        const double half = order == 4 ? 38 : 13;
        const double last = order == 4 ? 228 : 64;
        const double larger = -half - sqrt(half * half - last);
        u = which == 0 ? last / larger : larger;
    }
    return 2 / (u - sqrt(u * u - 4));
}

/* The coefficients of a reflected line that is 1 at one place and else 0. */
static void respond(int64_t order, int64_t length, int64_t place, double *line) {
    for (int64_t i = 0; i < length; i++)
        line[i] = i == place;
    for (int which = 0; which < order / 2; which++) {
        const double z = pole(order, which);
        const double across = pow(z, (double)length);
        double before = 0;
        double power = 1;
        /* The last term should have line[0]. SciPy's has the sum so far, as it sums in place. */
        for (int64_t i = 0; i < length; i++) {
            before += power * (line[i] + across * (i < length - 1 ? line[length - 1 - i] : before));
            power *= z;
        }
        line[0] += before * z / (1 - across * across);
        for (int64_t i = 1; i < length; i++)
            line[i] += z * line[i - 1];
        line[length - 1] *= z / (z - 1);
        for (int64_t i = length - 2; i >= 0; i--)
            line[i] = z * (line[i + 1] - line[i]);
        for (int64_t i = 0; i < length; i++)
            line[i] *= (1 - z) * (1 - 1 / z);
    }
}

typedef struct responses {
    int64_t length;
    double of_pixel[TAPS_OF_AXIS][TAPS_OF_AXIS];
} responses;

static void list_responses(const void *context, int axis, int64_t pixel, int32_t *indices,
                           double *weights) {
    const responses *all = context;
    (void)axis;
    for (int32_t i = 0; i < all->length; i++) {
        indices[i] = i;
        weights[i] = all->of_pixel[i][pixel];
    }
}

/* An axis so short that SciPy's start shows gets its whole matrix. */
static fy_tensor *filter_short_axis(const fyi_resampling *r, fy_tensor *x, int64_t order,
                                    int axis) {
    responses all = {r->image.lengths[axis]};
    for (int64_t i = 0; i < all.length; i++)
        respond(order, all.length, i, all.of_pixel[i]);
    fyi_resampling pass = *r;
    pass.dtype = r->real;
    memcpy(pass.lengths, r->image.lengths, sizeof pass.lengths);
    fyi_taps taps = {.list = list_responses, .context = &all};
    taps.counts[axis] = all.length;
    return fyi_sum_taps(&pass, x, &taps);
}

fy_tensor *fyi_spline_coefficients(const fyi_resampling *r, fy_tensor *x, const spline_rule *rule) {
    const int64_t border = rule->tap_border == FY_BORDER_NEAREST    ? FY_BORDER_REFLECT
                           : rule->tap_border == FY_BORDER_CONSTANT ? FY_BORDER_MIRROR
                                                                    : rule->tap_border;
    const double digits = fyi_digits_of(r->real) + 1;
    const int64_t radius = (int64_t)ceil(-digits / log2(-pole(rule->order, 0)));
    double weights[3 * LONGEST_WINDOW];
    int64_t count = 0;
    fy_dims sizes = {0};
    for (int axis = 3 - r->axes; axis < 3; axis++) {
        const int64_t length = r->image.lengths[axis];
        bool is_short = length == 1 || (border == FY_BORDER_REFLECT && length <= radius / 2 + 1);
        if (is_short && length > 1)
            x = filter_short_axis(r, x, rule->order, axis);
        int64_t size = is_short ? 1 : 2 * radius + 1;
        weights[count] = 1;
        if (!is_short)
            respond(rule->order, size, radius, weights + count);
        /* A filter does less work for weights that are exactly symmetric. */
        for (int64_t i = 0; i < size / 2; i++)
            weights[count + i] = weights[count + size - 1 - i];
        sizes.values[sizes.count++] = size;
        count += size;
    }
    const fy_filter_options options = {sizeof options, FY_DIMS(border), .channels_last = true,
                                       .dtype = r->real};
    return fy_separable_filter(x, sizes, weights, &options);
}

static fy_tensor *spline_filter(const fy_tensor *x, size_t axes, int order,
                                const fy_spline_options *given) {
    fy_spline_options options;
    spline_rule rule;
    fyi_resampling r;
    if (fyi_spline_read("spline_filter", order, given, &options, &rule) != FY_OK ||
        fyi_resampling_read("spline_filter", x, (int64_t)axes, options.channels_last, NULL,
                            options.dtype, &r) != FY_OK)
        return NULL;
    if (options.dtype == FY_DEFAULT_TYPE)
        r.dtype = r.real;
    if (fy_size(x) == 0)
        return fyi_empty(r.operation, r.device, r.dtype, &r.shape);
    fy_scope scope = fy_scope_begin();
    fy_tensor *image = fyi_five_axes(&r, x);
    bool has_work = order > 1 && !options.is_filtered;
    return fyi_finish(scope, fyi_resampled(&r, has_work ? fyi_spline_coefficients(&r, image, &rule)
                                                        : fy_copy(image)));
}

fy_tensor *fy_spline_filter(const fy_tensor *x, size_t axes, int order,
                            const fy_spline_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = spline_filter(x, axes, order, options));
    return result;
}
