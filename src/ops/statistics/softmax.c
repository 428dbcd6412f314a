#include "kernel/kernel.h"
#include "ops/statistics/integers.h"

#include "statistics/softmax_arguments.h"

/* Longer rows go through reductions, which share one row among all the processors. */
#define LONGEST_ROW 16384
#define CPU_GROUP 32768

static bool is_real(const char *operation, const fy_tensor *x) {
    if (!fyi_present(operation, x))
        return false;
    if (fyi_holds_complex(x))
        fyi_set_error(FY_ERR_TYPE, "%s: it does not take %s", operation,
                      fy_dtype_name(fyi_dtype_of(x)));
    return !fyi_holds_complex(x);
}

static fy_status launch(const fy_tensor *x, const fy_tensor *out, int length, bool logarithm) {
    softmax_arguments arguments = {
        .rows = fy_size(x) / length, .length = length, .team = 1, .logarithm = logarithm};
    fyi_kernel_call call = {.file = "statistics/softmax.cl",
                            .entry = "softmax_rows",
                            .dtype = fyi_dtype_of(x),
                            FYI_ARGUMENTS(softmax_arguments, &arguments),
                            .addresses = {fyi_address_of(x), fyi_address_of(out)}};
    if (fyi_device_of(x)->capabilities.gpu_shaped) {
        size_t items;
        call.group_size = fyi_usual_group(fyi_device_of(x));
        call.local_bytes = 2 * fy_dtype_size(fyi_dtype_of(x)) * call.group_size;
        FYI_TRY(fyi_kernel_group_size(fyi_device_of(x), &call, &items));
        while (arguments.team < (int)items && arguments.team * SOFTMAX_HELD < length)
            arguments.team *= 2;
        arguments.rows_per_group = (int)items / arguments.team;
    } else {
        int64_t elements = fyi_device_of(x)->tuning.block_bytes / 2;
        arguments.block_rows = (int)fyi_min(fyi_divide_up(elements, length), SOFTMAX_BLOCK_ROWS);
        arguments.rows_per_group = CPU_GROUP / length;
    }
    call.groups = fyi_divide_up(arguments.rows, arguments.rows_per_group);
    return fyi_kernel_run(fyi_device_of(x), &call);
}

static fy_tensor *by_rows(const char *operation, const fy_tensor *x, fy_dtype dtype, int length,
                          bool logarithm) {
    fy_tensor *rows = fyi_contiguous(x, dtype);
    fy_tensor *out = rows ? fyi_empty(operation, fyi_device_of(x), dtype, fyi_shape_of(x)) : NULL;
    return out && launch(rows, out, length, logarithm) == FY_OK ? out : NULL;
}

static fy_tensor *by_reductions(const fy_tensor *x, fy_dtype dtype, int axis, bool logarithm) {
    fy_tensor *values = fy_astype(x, dtype);
    fy_tensor *shifted = fy_sub(values, fy_max(values, FY_DIMS(axis), true));
    fy_tensor *sums = fy_sum(fy_exp(shifted), FY_DIMS(axis), true);
    return logarithm ? fy_sub(shifted, fy_log(sums)) : fy_div(fy_exp(shifted), sums);
}

/* The choice of method looks only at the shape, so a view and its copy give the same bits. */
static fy_tensor *softmax(const char *operation, const fy_tensor *x, int axis, bool logarithm) {
    if (!is_real(operation, x) || fyi_axis_resolve(operation, axis, fy_ndim(x), &axis) != FY_OK)
        return NULL;
    fy_dtype dtype = fyi_inexact_type(fyi_dtype_of(x));
    const fy_dims *shape = fyi_shape_of(x);
    if (fy_size(x) == 0)
        return fyi_empty(operation, fyi_device_of(x), dtype, shape);
    bool in_rows = shape->values[axis] <= LONGEST_ROW;
    for (int later = axis + 1; later < shape->count; later++)
        in_rows &= shape->values[later] == 1;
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
    fy_tensor *result = in_rows
                            ? by_rows(operation, x, computed, (int)shape->values[axis], logarithm)
                            : by_reductions(x, computed, axis, logarithm);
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
    if (fy_eval(1, &shift) != FY_OK)
        return fyi_finish(scope, NULL);
    fy_tensor *sums = fy_sum(fy_exp(fy_sub(values, shift)), axes, keepdims);
    fy_tensor *result = fy_add(fy_log(sums), fy_reshape(shift, fy_shape(sums)));
    return fyi_finish(scope, fy_astype(result, dtype));
}
