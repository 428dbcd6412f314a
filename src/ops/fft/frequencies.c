/* The frequencies of a spectrum's elements, and their order. */
#include "tensor/tensor.h"

#include <inttypes.h>

static fy_tensor *frequencies(const char *operation, fy_device *device, fy_dtype dtype, int64_t n,
                              double spacing, bool half) {
    if (!fyi_present(operation, device))
        return NULL;
    if (n < 1 || spacing == 0)
        return fyi_fail_null(FY_ERR_ARGUMENT,
                             "%s: it needs at least 1 sample and a spacing other than 0, not "
                             "%" PRId64 " and %g",
                             operation, n, spacing);
    fy_dims shape = FY_DIMS(half ? n / 2 + 1 : n);
    if (fyi_check_new(operation, device, &dtype, &shape) != FY_OK)
        return NULL;
    if (fyi_kind_of(dtype) != FYI_KIND_REAL)
        return fyi_fail_null(FY_ERR_TYPE, "%s: it makes real floats, not %s", operation,
                             fy_dtype_name(dtype));
    fy_scope scope = fy_scope_begin();
    fy_tensor *cycles = fy_arange_int(device, FY_I64, 0, shape.values[0], 1);
    if (!half)
        cycles = fy_where(fy_less(cycles, fy_int(n - n / 2)), cycles, fy_sub(cycles, fy_int(n)));
    fy_tensor *result =
        fy_div(fy_astype(cycles, fyi_compute_type(dtype)), fy_float((double)n * spacing));
    return fyi_finish(scope, fyi_is_half(dtype) ? fy_astype(result, dtype) : result);
}

fy_tensor *fy_fftfreq(fy_device *device, fy_dtype dtype, int64_t n, double spacing) {
    return frequencies("fftfreq", device, dtype, n, spacing, false);
}

fy_tensor *fy_rfftfreq(fy_device *device, fy_dtype dtype, int64_t n, double spacing) {
    return frequencies("rfftfreq", device, dtype, n, spacing, true);
}

static fy_tensor *shift(const char *operation, const fy_tensor *x, fy_dims axes, int direction) {
    uint32_t mask;
    if (!fyi_present(operation, x) ||
        fyi_axes_resolve(operation, &axes, fy_ndim(x), &mask) != FY_OK)
        return NULL;
    fy_dims shifts = axes;
    for (int64_t i = 0; i < axes.count; i++)
        shifts.values[i] = direction * (fy_dim(x, (int)axes.values[i]) / 2);
    return fy_roll(x, shifts, axes);
}

fy_tensor *fy_fftshift(const fy_tensor *x, fy_dims axes) {
    return shift("fftshift", x, axes, 1);
}

fy_tensor *fy_ifftshift(const fy_tensor *x, fy_dims axes) {
    return shift("ifftshift", x, axes, -1);
}
