/* fy_interp. */
#include "base/float_mode.h"
#include "kernel/kernel.h"
#include "ops/index/search.h"

#include "statistics/interp_arguments.h"

#include <math.h>

enum {
    QUERIES,
    POINTS,
    VALUES,
    LEFT,
    RIGHT,
    OPERANDS
};

/* An end that was not given stands in the list as the values. */
static fy_status check(const fy_tensor *const *operands, const fy_interp_options *options) {
    const fy_dims *points = fyi_shape_of(operands[POINTS]);
    const fy_dims *values = fyi_shape_of(operands[VALUES]);
    if (points->count != 1 || points->values[0] == 0 || !fyi_dims_equal(points, values))
        return fyi_fail(FY_ERR_SHAPE,
                        "interp: the points and the values have shapes %s and %s, but must be "
                        "vectors of one length, which is not 0",
                        FYI_DIMS_TEXT(points), FYI_DIMS_TEXT(values));
    if (fyi_holds_complex(operands[QUERIES]) || fyi_holds_complex(operands[POINTS]))
        return fyi_fail(FY_ERR_TYPE, "interp: only the values may be complex");
    const fy_tensor *ends[] = {options->left.tensor, options->right.tensor};
    for (size_t i = 0; i < FYI_COUNT(ends); i++)
        if (ends[i] && fy_size(ends[i]) != 1)
            return fyi_fail(FY_ERR_SHAPE, "interp: the value beyond an end has shape %s",
                            FYI_DIMS_TEXT(fyi_shape_of(ends[i])));
    if (!isfinite(options->period))
        return fyi_fail(FY_ERR_ARGUMENT, "interp: the period is not finite");
    return FY_OK;
}

/* The last element, the vector, and its first element, moved by the period. */
static fy_tensor *extended(fy_tensor *x, double period) {
    return fy_concat(FY_LIST(fy_sub(fy_view(x, "-1:"), fy_float(period)), x,
                             fy_add(fy_view(x, ":1"), fy_float(period))),
                     0);
}

static void wrap_around(fy_tensor **operands, double period) {
    operands[QUERIES] = fy_remainder(operands[QUERIES], fy_float(period));
    fy_tensor *points = fy_remainder(operands[POINTS], fy_float(period));
    fy_tensor *order = fy_argsort(points, 0, false);
    operands[POINTS] = extended(fy_take(points, order, 0, FY_INDEX_CHECK), period);
    operands[VALUES] = extended(fy_take(operands[VALUES], order, 0, FY_INDEX_CHECK), 0);
}

/* The operands are contiguous, and have the types that the kernel reads. */
static fy_tensor *run(fy_device *device, fy_tensor *const *operands) {
    fy_tensor *out = fyi_empty("interp", device, fyi_dtype_of(operands[VALUES]),
                               fyi_shape_of(operands[QUERIES]));
    if (!out)
        return NULL;
    interp_arguments s = {.length = fy_size(operands[POINTS]),
                          .count = fy_size(out),
                          .chunk = device->capabilities.gpu_shaped ? device->tuning.group_size
                                                                   : FYI_SEARCH_CPU_CHUNK,
                          .parts = fyi_holds_complex(out) ? 2 : 1};
    fyi_kernel_call call = {.file = "statistics/interp.cl",
                            .entry = "interpolate",
                            .dtype = fyi_dtype_of(operands[POINTS]),
                            FYI_ARGUMENTS(interp_arguments, &s),
                            .groups = fyi_divide_up(s.count, s.chunk),
                            .group_size = fyi_usual_group(device),
                            .steps = (double)s.count * (6 + log2((double)s.length)) *
                                     FYI_STEPS_PER_ACCESS};
    for (int i = 0; i < OPERANDS; i++)
        call.addresses[i] = fyi_address_of(operands[i]);
    call.addresses[OPERANDS] = fyi_address_of(out);
    return fyi_kernel_run(device, &call) == FY_OK ? out : NULL;
}

static fy_tensor *interpolate(fy_device *device, const fy_tensor *const *given, fy_dtype dtype,
                              const fy_interp_options *options) {
    /* Large integers, such as times, would lose their differences in f32. */
    bool has_integers =
        fyi_is_integer(fyi_dtype_of(given[QUERIES])) || fyi_is_integer(fyi_dtype_of(given[POINTS]));
    fy_dtype real =
        has_integers && device->capabilities.fp64 ? FY_F64 : fyi_real_type(fyi_compute_type(dtype));
    fy_dtype of_values = fyi_kind_of(dtype) == FYI_KIND_COMPLEX ? fyi_complex_type(real) : real;
    fy_tensor *operands[OPERANDS];
    for (int i = 0; i < OPERANDS; i++) {
        operands[i] = fyi_operand("interp", given[i], device, i < VALUES ? real : of_values);
        if (!operands[i])
            return NULL;
    }
    if (options->period != 0)
        wrap_around(operands, fabs(options->period));
    const fy_tensor *ends[] = {options->left.tensor, options->right.tensor};
    for (int i = 0; i < OPERANDS; i++) {
        operands[i] = i < LEFT || ends[i - LEFT] ? fyi_contiguous(operands[i], FY_DEFAULT_TYPE)
                                                 : fy_select(operands[VALUES], 0, LEFT - i);
        if (!operands[i])
            return NULL;
    }
    return fyi_in_type(run(device, operands), dtype);
}

static fy_tensor *interp(const fy_tensor *x, const fy_tensor *points, const fy_tensor *values,
                         const fy_interp_options *options) {
    fy_interp_options chosen;
    if (fyi_options_read("interp", options, &chosen, sizeof chosen) != FY_OK ||
        fyi_check_optional("interp", chosen.left) != FY_OK ||
        fyi_check_optional("interp", chosen.right) != FY_OK)
        return NULL;
    const fy_tensor *operands[] = {x, points, values,
                                   chosen.left.tensor ? chosen.left.tensor : values,
                                   chosen.right.tensor ? chosen.right.tensor : values};
    fy_device *device = fyi_common_device("interp", OPERANDS, operands);
    fy_dtype dtype;
    if (!device || check(operands, &chosen) != FY_OK ||
        fyi_common_type("interp", OPERANDS, operands, &dtype) != FY_OK)
        return NULL;
    dtype = fyi_inexact_type(dtype);
    if (fy_size(x) == 0)
        return fyi_empty("interp", device, dtype, fyi_shape_of(x));
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, interpolate(device, operands, dtype, &chosen));
}

fy_tensor *fy_interp(const fy_tensor *x, const fy_tensor *points, const fy_tensor *values,
                     const fy_interp_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = interp(x, points, values, options));
    return result;
}
