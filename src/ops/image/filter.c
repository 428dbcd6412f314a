/* The linear filters' arguments and weights. */
#include "ops/image/linear.h"

#include "base/float_mode.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MOST_ORDER 32
#define MOST_RADIUS 1000000

/* A window of one size along each axis. fyi_filter_read refuses a wrong number of them. */
static fy_status read_cube(const char *operation, const fy_tensor *x, size_t axes, int64_t size,
                           const fy_filter_options *options, fyi_filter *filter) {
    if (axes > 3)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: an image has 1 to 3 spatial axes, not %zu", operation,
                        axes);
    fy_dims sizes = {(int64_t)axes, {size, size, size}};
    return fyi_filter_read(operation, x, &sizes, options, filter);
}

static fy_tensor *densely(const fyi_filter *filter, const fy_tensor *x, const fy_tensor *weights) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = fyi_filter_densely(filter, x, weights));
    return result;
}

static fy_tensor *separably(const fyi_filter *filter, const fy_tensor *x, const double *weights) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = fyi_filter_separably(filter, x, weights));
    return result;
}

fy_tensor *fy_correlate(const fy_tensor *x, const fy_tensor *weights,
                        const fy_filter_options *options) {
    fyi_filter filter;
    if (!fyi_common_device("correlate", 2, (const fy_tensor *[]){x, weights}) ||
        fyi_filter_read("correlate", x, fyi_shape_of(weights), options, &filter) != FY_OK)
        return NULL;
    if (fyi_holds_complex(weights))
        return fyi_fail_null(FY_ERR_TYPE, "correlate: the weights must be real, not %s",
                             fy_dtype_name(fyi_dtype_of(weights)));
    return densely(&filter, x, weights);
}

fy_tensor *fy_separable_filter(const fy_tensor *x, fy_dims sizes, const double *weights,
                               const fy_filter_options *options) {
    fyi_filter filter;
    if (fyi_filter_read("separable_filter", x, &sizes, options, &filter) != FY_OK)
        return NULL;
    if (!weights)
        return fyi_fail_null(FY_ERR_ARGUMENT, "separable_filter: the weights are NULL");
    return separably(&filter, x, weights);
}

/* The derivative of that order of a Gaussian is the Gaussian times a Hermite polynomial. Its sign
 * is for a convolution. */
static void sample_gaussian(double *list, int64_t taps, double sigma, int64_t order) {
    int64_t radius = taps / 2;
    double total = 0;
    for (int64_t i = 0; i < taps; i++) {
        double distance = i == radius ? 0 : (double)(i - radius) / sigma;
        double value = exp(-0.5 * distance * distance);
        total += value;
        double earlier = 0;
        for (int64_t k = 0; k < order && (value != 0 || earlier != 0); k++) {
            double next = (distance * value - (double)k * earlier / sigma) / sigma;
            earlier = value;
            value = next;
        }
        list[i] = value;
    }
    for (int64_t i = 0; i < taps; i++)
        list[i] /= total;
}

/* The mean of each window if `sigmas` is NULL, and otherwise Gaussians. */
static fy_tensor *smooth(const fyi_filter *filter, const fy_tensor *x, const double *sigmas,
                         const int64_t *orders) {
    const int64_t *taps = filter->window.taps + 3 - filter->axes;
    int64_t count = filter->window.taps[0] + filter->window.taps[1] + filter->window.taps[2];
    double *weights = fyi_allocate((size_t)count * sizeof *weights);
    if (!weights)
        return NULL;
    double *list = weights;
    for (int axis = 0; axis < filter->axes; list += taps[axis++]) {
        if (sigmas && sigmas[axis] > 0)
            sample_gaussian(list, taps[axis], sigmas[axis], orders[axis]);
        else
            for (int64_t i = 0; i < taps[axis]; i++)
                list[i] = 1 / (double)taps[axis];
    }
    fy_tensor *result = fyi_filter_separably(filter, x, weights);
    free(weights);
    return result;
}

fy_tensor *fy_uniform_filter(const fy_tensor *x, fy_dims sizes, const fy_filter_options *options) {
    fyi_filter filter;
    fy_tensor *result = NULL;
    if (fyi_filter_read("uniform_filter", x, &sizes, options, &filter) == FY_OK)
        FYI_IN_DEFAULT_FLOAT_MODE(result = smooth(&filter, x, NULL, NULL));
    return result;
}

static fy_status size_gaussian(double sigma, int64_t order, int64_t radius, double truncate,
                               int64_t *size) {
    if (!(sigma >= 0 && isfinite(sigma)))
        return fyi_fail(FY_ERR_ARGUMENT,
                        "gaussian_filter: sigma is %g, but must be finite and not "
                        "negative",
                        sigma);
    if (order < 0 || order > MOST_ORDER)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "gaussian_filter: the order %" PRId64 " is not from 0 to %d", order,
                        MOST_ORDER);
    double reach = sigma == 0 ? 0 : radius >= 0 ? (double)radius : floor(truncate * sigma + 0.5);
    if (reach > MOST_RADIUS)
        return fyi_fail(FY_ERR_ARGUMENT, "gaussian_filter: the radius %g is above %d", reach,
                        MOST_RADIUS);
    *size = 2 * (int64_t)reach + 1;
    return FY_OK;
}

static fy_tensor *gaussian(const fy_tensor *x, size_t axes, const double *sigmas,
                           const fy_gaussian_options *options) {
    const char *operation = "gaussian_filter";
    fy_gaussian_options chosen;
    fyi_filter filter;
    int64_t orders[3] = {0};
    int64_t radii[3] = {-1, -1, -1};
    if (read_cube(operation, x, axes, 1, NULL, &filter) != FY_OK ||
        fyi_options_read(operation, options, &chosen, sizeof chosen) != FY_OK ||
        fyi_image_list(operation, "order", filter.axes, &chosen.order, orders) != FY_OK ||
        fyi_image_list(operation, "radius", filter.axes, &chosen.radius, radii) != FY_OK)
        return NULL;
    if (!sigmas)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the sigmas are NULL", operation);
    if (!(chosen.truncate >= 0))
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: truncate is %g, but must not be negative",
                             operation, chosen.truncate);
    int first = 3 - filter.axes;
    fy_dims sizes = {filter.axes};
    for (int i = 0; i < filter.axes; i++)
        if (size_gaussian(sigmas[i], orders[first + i], radii[first + i],
                          chosen.truncate > 0 ? chosen.truncate : 4, &sizes.values[i]) != FY_OK)
            return NULL;
    fy_filter_options shared = {sizeof shared, chosen.border,        chosen.constant,
                                chosen.origin, chosen.channels_last, chosen.dtype};
    if (fyi_filter_read(operation, x, &sizes, &shared, &filter) != FY_OK)
        return NULL;
    return smooth(&filter, x, sigmas, orders + first);
}

fy_tensor *fy_gaussian_filter(const fy_tensor *x, size_t axes, const double *sigmas,
                              const fy_gaussian_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = gaussian(x, axes, sigmas, options));
    return result;
}

/* `middle` is the central weight of the smoothing. */
static fy_tensor *slope(const char *operation, const fy_tensor *x, size_t axes, int axis,
                        double middle, const fy_filter_options *options) {
    fyi_filter filter;
    if (read_cube(operation, x, axes, 3, options, &filter) != FY_OK)
        return NULL;
    if (axis < -filter.axes || axis >= filter.axes)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: axis %d is not among %d spatial axes", operation,
                             axis, filter.axes);
    double weights[] = {1, middle, 1, 1, middle, 1, 1, middle, 1};
    double *list = weights + (ptrdiff_t)3 * (axis < 0 ? axis + filter.axes : axis);
    list[0] = -1;
    list[1] = 0;
    return separably(&filter, x, weights);
}

fy_tensor *fy_sobel(const fy_tensor *x, size_t axes, int axis, const fy_filter_options *options) {
    return slope("sobel", x, axes, axis, 2, options);
}

fy_tensor *fy_prewitt(const fy_tensor *x, size_t axes, int axis, const fy_filter_options *options) {
    return slope("prewitt", x, axes, axis, 1, options);
}

fy_tensor *fy_laplace(const fy_tensor *x, size_t axes, const fy_filter_options *options) {
    fyi_filter filter;
    if (read_cube("laplace", x, axes, 3, options, &filter) != FY_OK)
        return NULL;
    float cross[27] = {0};
    int count = axes == 1 ? 3 : axes == 2 ? 9 : 27;
    for (int step = 1; step < count; step *= 3)
        cross[count / 2 - step] = cross[count / 2 + step] = 1;
    cross[count / 2] = (float)(-2 * filter.axes);
    fy_scope scope = fy_scope_begin();
    fy_tensor *weights = fy_from_host(filter.device, FY_F32, FY_DIMS(count), cross);
    return fyi_finish(scope, weights ? densely(&filter, x, weights) : NULL);
}
