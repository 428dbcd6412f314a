/* fy_convolve: its arguments, the choice of a method, and the check of what transforms give. */
#include "ops/signal/convolve.h"

#include "base/float_mode.h"
#include "device/queue.h"

typedef struct request {
    fy_convolve_options options;
    fy_dtype result_type;
    fyi_signal_pair pair;
} request;

static fy_status check_operands(request *r, const fy_tensor *a, const fy_tensor *b) {
    const fy_tensor *operands[] = {a, b};
    r->pair.device = fyi_common_device("convolve", 2, operands);
    if (!r->pair.device)
        return fyi_last_failure();
    FYI_TRY(fyi_common_type("convolve", 2, operands, &r->result_type));
    r->pair.dtype = fyi_compute_type(r->result_type);
    if ((unsigned)r->options.mode > FY_CONVOLVE_VALID)
        return fyi_fail(FY_ERR_ARGUMENT, "convolve: %d is no fy_convolve_mode",
                        (int)r->options.mode);
    if ((unsigned)r->options.method > FY_CONVOLVE_FFT)
        return fyi_fail(FY_ERR_ARGUMENT, "convolve: %d is no fy_convolve_method",
                        (int)r->options.method);
    if (fy_ndim(a) != fy_ndim(b))
        return fyi_fail(FY_ERR_SHAPE, "convolve: shapes %s and %s differ in rank",
                        FYI_DIMS_TEXT(fyi_shape_of(a)), FYI_DIMS_TEXT(fyi_shape_of(b)));
    /* A broadcast may be so long that sums of lengths would overflow. */
    FYI_TRY(fyi_shape_check("convolve", fyi_shape_of(a), FY_C128));
    return fyi_shape_check("convolve", fyi_shape_of(b), FY_C128);
}

/* Gives the number of results along a chosen axis. */
static int64_t place_window(fy_convolve_mode mode, int64_t n, int64_t m, int64_t *start) {
    if (mode == FY_CONVOLVE_SAME) {
        *start = (m - 1) / 2;
        return n;
    }
    *start = mode == FY_CONVOLVE_VALID ? fyi_min(n, m) - 1 : 0;
    return n == 0 || m == 0 ? 0 : n + m - 1 - 2 * *start;
}

/* The operands stay as they were given, except that the larger becomes `x`. */
static fy_status resolve(request *r, const fy_tensor *a, const fy_tensor *b,
                         const fy_convolve_options *options) {
    FYI_TRY(fyi_options_read("convolve", options, &r->options, sizeof r->options));
    FYI_TRY(check_operands(r, a, b));
    const fy_dims *first = fyi_shape_of(a);
    const fy_dims *second = fyi_shape_of(b);
    fy_dims chosen = r->options.axes.count == 0 ? FY_ALL_AXES : r->options.axes;
    uint32_t mask;
    FYI_TRY(fyi_axes_resolve("convolve", &chosen, first->count, &mask));
    fyi_signal_pair *pair = &r->pair;
    pair->shape.count = first->count;
    bool is_longer[2] = {false, false};
    double ratio = 1;
    for (int axis = 0; axis < first->count; axis++) {
        int64_t n = first->values[axis];
        int64_t m = second->values[axis];
        bool is_chosen = mask >> axis & 1;
        if (!is_chosen && n != m && n != 1 && m != 1)
            return fyi_fail(FY_ERR_SHAPE, "convolve: shapes %s and %s do not broadcast on axis %d",
                            FYI_DIMS_TEXT(first), FYI_DIMS_TEXT(second), axis);
        pair->shape.values[axis] = is_chosen
                                       ? place_window(r->options.mode, n, m, &pair->starts[axis])
                                   : n == 1 ? m
                                            : n;
        if (is_chosen && n > 1 && m > 1) {
            pair->axes.values[pair->axes.count++] = axis;
            pair->mask |= 1u << axis;
            is_longer[m > n] |= m != n;
            ratio *= (double)n / (double)m;
        }
    }
    if (r->options.mode == FY_CONVOLVE_VALID && is_longer[0] && is_longer[1])
        return fyi_fail(FY_ERR_SHAPE, "convolve: neither of shapes %s and %s fits within the other",
                        FYI_DIMS_TEXT(first), FYI_DIMS_TEXT(second));
    pair->x = ratio >= 1 ? a : b;
    pair->taps = ratio >= 1 ? b : a;
    FYI_TRY(fyi_shape_check("convolve", &pair->shape, FY_C128));
    return fyi_check_new("convolve", pair->device, &pair->dtype, &pair->shape);
}

static bool is_empty(const fyi_signal_pair *pair) {
    return fy_size(pair->x) == 0 || fy_size(pair->taps) == 0;
}

static fy_convolve_method choose(const request *r) {
    const fyi_signal_pair *pair = &r->pair;
    if (is_empty(pair) || pair->axes.count == 0 ||
        (!fyi_is_inexact(pair->dtype) && !pair->device->capabilities.fp64))
        return FY_CONVOLVE_DIRECT;
    if (r->options.method != FY_CONVOLVE_AUTO)
        return r->options.method;
    return fyi_direct_cost(pair) <= fyi_transforms_cost(pair) ? FY_CONVOLVE_DIRECT
                                                              : FY_CONVOLVE_FFT;
}

/* Along an axis where either operand has one element, the other may be cut to the result's part. */
static fy_tensor *prepared(const fyi_signal_pair *pair, const fy_tensor *operand,
                           const fy_tensor *other) {
    fy_range ranges[FY_MAX_RANK];
    for (int axis = 0; axis < pair->shape.count; axis++) {
        int64_t start = pair->starts[axis];
        ranges[axis] = fy_dim(other, axis) == 1
                           ? (fy_range){start, start + pair->shape.values[axis], 1}
                           : (fy_range){0, FY_OPEN, 1};
    }
    fy_dtype dtype = fyi_holds_complex(operand) ? pair->dtype : fyi_real_type(pair->dtype);
    if (fyi_is_weak(operand))
        return fyi_convert("convolve", operand, pair->device, dtype, fyi_shape_of(operand));
    return fyi_in_type(fy_subscript(operand, (size_t)pair->shape.count, ranges), dtype);
}

static fy_tensor *squared_norm(const fy_tensor *x) {
    return fy_sum(fy_square(fy_astype(x, FY_F64)), FY_ALL_AXES, false);
}

/* The error of a convolution by transforms of n points is below the product of the norms times
 * 16 log2(n) roundings, so below a half if that product is below 2^42. */
static fy_tensor *checked_transforms(const fyi_signal_pair *pair) {
    fy_tensor *estimate = fyi_convolve_by_transforms(pair);
    if (!estimate)
        return NULL;
    fy_tensor *doubtful;
    if (fyi_is_inexact(pair->dtype)) {
        doubtful = fy_logical_not(fy_isfinite(estimate));
    } else {
        estimate = fy_astype(fy_round(estimate), FY_I64);
        doubtful = fy_greater_equal(fy_mul(squared_norm(pair->x), squared_norm(pair->taps)),
                                    fy_float(0x1p84));
    }
    /* The direct kernel skips what is not in doubt, so to ask only saves its launches. */
    fy_device *device = pair->device;
    bool asks = !device->capabilities.gpu_shaped ||
                fyi_direct_products(pair) > 16 * (double)device->tuning.launch_steps;
    int64_t has_doubts = 1;
    if (!estimate || !doubtful ||
        (asks && !fyi_queue_is_recording(device) &&
         fy_item_int(fy_any(doubtful, FY_ALL_AXES, false), &has_doubts) != FY_OK))
        return NULL;
    return has_doubts ? fyi_convolve_directly(pair, estimate, doubtful) : estimate;
}

static fy_tensor *compute(const request *r) {
    fyi_signal_pair pair = r->pair;
    if (is_empty(&pair))
        return fy_zeros(pair.device, pair.dtype, pair.shape);
    pair.x = prepared(&r->pair, r->pair.x, r->pair.taps);
    pair.taps = prepared(&r->pair, r->pair.taps, r->pair.x);
    if (!pair.x || !pair.taps)
        return NULL;
    if (pair.axes.count == 0)
        return fy_mul(pair.x, pair.taps);
    if (choose(r) == FY_CONVOLVE_DIRECT)
        return fyi_convolve_directly(&pair, NULL, NULL);
    return r->options.method == FY_CONVOLVE_FFT && fyi_is_inexact(pair.dtype)
               ? fyi_convolve_by_transforms(&pair)
               : checked_transforms(&pair);
}

static fy_tensor *convolve(const fy_tensor *a, const fy_tensor *b,
                           const fy_convolve_options *options) {
    request r = {0};
    if (resolve(&r, a, b, options) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = fyi_in_type(compute(&r), r.result_type);
    return fyi_finish(scope, !result || fy_is_contiguous(result) ? result : fy_copy(result));
}

fy_tensor *fy_convolve(const fy_tensor *a, const fy_tensor *b, const fy_convolve_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = convolve(a, b, options));
    return result;
}

fy_status fy_convolve_choice(const fy_tensor *a, const fy_tensor *b, fy_convolve_method *method,
                             const fy_convolve_options *options) {
    if (!method)
        return fyi_fail(FY_ERR_ARGUMENT, "convolve_choice: the pointer for the method is NULL");
    request r = {0};
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    fy_status status = resolve(&r, a, b, options);
    *method = status == FY_OK ? choose(&r) : FY_CONVOLVE_AUTO;
    fyi_float_mode_leave(&mode);
    return status;
}
