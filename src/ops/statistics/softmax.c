#include "ops/basic/reduce.h"
#include "ops/statistics/integers.h"

static bool is_real(const char *operation, const fy_tensor *x) {
    if (!fyi_present(operation, x))
        return false;
    if (fyi_holds_complex(x))
        fyi_set_error(FY_ERR_TYPE, "%s: it does not take %s", operation,
                      fy_dtype_name(fyi_dtype_of(x)));
    return !fyi_holds_complex(x);
}

/* Along the last axis, all of this is one job. */
static fy_tensor *normalised(const fy_tensor *values, int axis, bool logarithm) {
    fy_tensor *shifted = fy_sub(values, fy_max(values, FY_DIMS(axis), true));
    fy_tensor *powers = fy_exp(shifted);
    fy_tensor *sums = fy_sum(powers, FY_DIMS(axis), true);
    return logarithm ? fy_sub(shifted, fy_log(sums)) : fy_mul(powers, fy_div(fy_float(1), sums));
}

static fy_tensor *softmax(const char *operation, const fy_tensor *x, int axis, bool logarithm) {
    if (!is_real(operation, x) || fyi_axis_resolve(operation, axis, fy_ndim(x), &axis) != FY_OK)
        return NULL;
    fy_dtype dtype = fyi_inexact_type(fyi_dtype_of(x));
    const fy_dims *shape = fyi_shape_of(x);
    if (fy_size(x) == 0)
        return fyi_empty(operation, fyi_device_of(x), dtype, shape);
    fy_scope scope = fy_scope_begin();
    fy_dtype computed = fyi_compute_type(dtype);
    /* Only the differences matter, and those of large integers would not survive as floats. */
    if (fyi_is_integer(fyi_dtype_of(x)) &&
        fyi_digits_of(fyi_dtype_of(x)) > fyi_digits_of(computed)) {
        fy_tensor *gaps = fyi_integer_distance(x, fy_max(x, FY_DIMS(axis), true));
        x = fy_sub(fy_float(0), fy_astype(gaps, computed));
        if (!x)
            return fyi_finish(scope, NULL);
    }
    fy_tensor *result = normalised(fy_astype(x, computed), axis, logarithm);
    return fyi_finish(scope, computed == dtype ? result : fy_astype(result, dtype));
}

fy_tensor *fy_softmax(const fy_tensor *x, int axis) {
    return softmax("softmax", x, axis, false);
}

fy_tensor *fy_log_softmax(const fy_tensor *x, int axis) {
    return softmax("log_softmax", x, axis, true);
}

fy_tensor *fy_logsumexp(const fy_tensor *x, fy_dims axes, bool keepdims) {
    uint32_t mask;
    if (!is_real("logsumexp", x) ||
        fyi_axes_resolve("logsumexp", &axes, fy_ndim(x), &mask) != FY_OK)
        return NULL;
    fy_dtype dtype = fyi_inexact_type(fyi_dtype_of(x));
    fy_scope scope = fy_scope_begin();
    fy_tensor *values = fy_astype(x, fyi_compute_type(dtype));
    if (fy_size(x) == 0)
        return fyi_finish(scope, fy_astype(fy_log(fy_sum(values, axes, keepdims)), dtype));
    /* An infinite shift would turn the right answer, which is that infinity, into NaN. */
    fy_tensor *greatest = fy_max(values, axes, true);
    fy_tensor *shift = fy_where(fy_isfinite(greatest), greatest, fy_float(0));
    if (!shift || (!fyi_reduction_can_wait(values, &axes) && fy_eval(1, &shift) != FY_OK))
        return fyi_finish(scope, NULL);
    fy_tensor *sums = fy_sum(fy_exp(fy_sub(values, shift)), axes, keepdims);
    fy_tensor *result = fy_add(fy_log(sums), fy_reshape(shift, fy_shape(sums)));
    return fyi_finish(scope, fy_astype(result, dtype));
}
