#include "base/float_mode.h"
#include "ops/basic/elementwise.h"

#include <inttypes.h>
#include <math.h>

fy_tensor *fy_empty(fy_device *device, fy_dtype dtype, fy_dims shape) {
    return fyi_empty("empty", device, dtype, &shape);
}

static fy_tensor *filled(const char *operation, fy_device *device, fy_dtype dtype,
                         const fy_dims *shape, bool one) {
    return fyi_convert(operation, fy_bool(one), device, dtype, shape);
}

fy_tensor *fy_zeros(fy_device *device, fy_dtype dtype, fy_dims shape) {
    return filled("zeros", device, dtype, &shape, false);
}

fy_tensor *fy_ones(fy_device *device, fy_dtype dtype, fy_dims shape) {
    return filled("ones", device, dtype, &shape, true);
}

fy_tensor *fy_full(fy_device *device, fy_dtype dtype, fy_dims shape, const fy_tensor *value) {
    if (!fyi_present("full", device) || !fyi_present("full", value) ||
        fyi_dims_check("full", "shape", &shape) != FY_OK)
        return NULL;
    if (fyi_device_of(value) && fyi_device_of(value) != device)
        return fyi_fail_null(FY_ERR_DEVICE, "full: the value is on %s, not %s; move it with fy_to",
                             fyi_device_of(value)->name, device->name);
    if (!fyi_shape_broadcasts_to(fyi_shape_of(value), &shape))
        return fyi_fail_null(FY_ERR_SHAPE, "full: shape %s does not broadcast to %s",
                             FYI_DIMS_TEXT(fyi_shape_of(value)), FYI_DIMS_TEXT(&shape));
    return fyi_convert("full", value, device,
                       dtype == FY_DEFAULT_TYPE ? fyi_dtype_of(value) : dtype, &shape);
}

fy_tensor *fy_empty_like(const fy_tensor *x) {
    return fy_empty(fy_device_of(x), fy_dtype_of(x), fy_shape(x));
}

fy_tensor *fy_zeros_like(const fy_tensor *x) {
    return fy_zeros(fy_device_of(x), fy_dtype_of(x), fy_shape(x));
}

fy_tensor *fy_ones_like(const fy_tensor *x) {
    return fy_ones(fy_device_of(x), fy_dtype_of(x), fy_shape(x));
}

fy_tensor *fy_full_like(const fy_tensor *x, const fy_tensor *value) {
    return fy_full(fy_device_of(x), fy_dtype_of(x), fy_shape(x), value);
}

/* 0 to count - 1 in a type; 32-bit indices convert faster. */
static fy_tensor *counting(fy_device *device, fy_dtype dtype, int64_t count) {
    fyi_layout layout = {{1, {count}}, {1}, 0};
    return fy_astype(fyi_indices_as(device, count <= INT32_MAX ? FY_I32 : FY_I64, &layout), dtype);
}

static fy_status check_range(fy_device *device, fy_dtype *dtype, uint64_t count) {
    if (count > INT64_MAX)
        return fyi_fail(FY_ERR_OVERFLOW, "arange: the range has too many values to address");
    FYI_TRY(fyi_check_new("arange", device, dtype, &(fy_dims){1, {(int64_t)count}}));
    if (*dtype == FY_BOOL)
        return fyi_fail(FY_ERR_TYPE, "arange: it does not take bool");
    return FY_OK;
}

/* Each value is `start` plus a multiple of the step, modulo 2**64, read as a number of `kind`. */
static fy_tensor *whole_range(fy_device *device, fy_dtype dtype, fyi_kind kind, uint64_t start,
                              uint64_t stop, int64_t step) {
    if (step == 0)
        return fyi_fail_null(FY_ERR_ARGUMENT, "arange: the step is 0");
    bool is_signed = kind == FYI_KIND_SIGNED;
    uint64_t low = step > 0 ? start : stop;
    uint64_t high = step > 0 ? stop : start;
    uint64_t stride = step > 0 ? (uint64_t)step : 0 - (uint64_t)step;
    bool some = is_signed ? (int64_t)low < (int64_t)high : low < high;
    uint64_t count = some ? (high - low - 1) / stride + 1 : 0;
    fy_dtype wide = is_signed ? FY_I64 : FY_U64;
    dtype = dtype == FY_DEFAULT_TYPE ? wide : dtype;
    if (check_range(device, &dtype, count) != FY_OK)
        return NULL;
    fyi_number first = {kind, start};
    fyi_number last = {kind, start + (count - 1) * (uint64_t)step};
    if (count > 0 && (fyi_number_check_fits("arange", &first, dtype) != FY_OK ||
                      fyi_number_check_fits("arange", &last, dtype) != FY_OK))
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *steps = fy_mul(counting(device, FY_I64, (int64_t)count), fy_int(step));
    fy_tensor *values = fy_astype(fy_add(steps, fy_int((int64_t)start)), wide);
    return fyi_finish(scope, fy_astype(values, dtype));
}

fy_tensor *fy_arange_int(fy_device *device, fy_dtype dtype, int64_t start, int64_t stop,
                         int64_t step) {
    return whole_range(device, dtype, FYI_KIND_SIGNED, (uint64_t)start, (uint64_t)stop, step);
}

fy_tensor *fy_arange_uint(fy_device *device, fy_dtype dtype, uint64_t start, uint64_t stop,
                          int64_t step) {
    return whole_range(device, dtype, FYI_KIND_UNSIGNED, start, stop, step);
}

static bool is_uint64(double value) {
    return value == trunc(value) && value >= 0 && value < 0x1p64;
}

static bool is_int64(double value) {
    return value == trunc(value) && value >= -0x1p63 && value < 0x1p63;
}

static fy_tensor *arange(fy_device *device, fy_dtype dtype, double start, double stop,
                         double step) {
    if (fyi_dtype_resolve("arange", &dtype) != FY_OK)
        return NULL;
    if (step == 0 || !isfinite(start) || !isfinite(stop) || !isfinite(step))
        return fyi_fail_null(
            FY_ERR_ARGUMENT,
            "arange: start %g, stop %g and step %g must be finite, and the step not 0", start, stop,
            step);
    if (!fyi_is_inexact(dtype)) {
        double end = step > 0 ? ceil(stop) : floor(stop);
        if (is_uint64(start) && is_uint64(end) && is_int64(step) && dtype == FY_U64)
            return fy_arange_uint(device, dtype, (uint64_t)start, (uint64_t)end, (int64_t)step);
        if (!is_int64(start) || !is_int64(end) || !is_int64(step))
            return fyi_fail_null(
                FY_ERR_ARGUMENT,
                "arange: %s needs a whole start and step within 64 bits, not %g to %g by %g",
                fy_dtype_name(dtype), start, stop, step);
        return fy_arange_int(device, dtype, (int64_t)start, (int64_t)end, (int64_t)step);
    }
    bool some = step > 0 ? start < stop : start > stop;
    double steps = some ? fmax(ceil((stop - start) / step), 1) : 0;
    uint64_t count = steps < 0x1p63 ? (uint64_t)steps : UINT64_MAX;
    if (check_range(device, &dtype, count) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *index = counting(device, fyi_compute_type(fyi_real_type(dtype)), (int64_t)count);
    /* A range may be wider than the type's largest value, and halving it is exact. */
    double scale = fabs(stop - start) > 1e38 ? 2 : 1;
    fy_tensor *offsets = fy_mul(index, fy_float(count > 1 ? step / scale : 0));
    fy_tensor *values = fy_add(offsets, fy_float(start / scale));
    return fyi_finish(scope,
                      fy_astype(scale > 1 ? fy_mul(values, fy_float(scale)) : values, dtype));
}

fy_tensor *fy_arange(fy_device *device, fy_dtype dtype, double start, double stop, double step) {
    fy_tensor *range;
    FYI_IN_DEFAULT_FLOAT_MODE(range = arange(device, dtype, start, stop, step));
    return range;
}

static fy_tensor *linspace(fy_device *device, fy_dtype dtype, double start, double stop,
                           int64_t count, bool endpoint) {
    if (fyi_check_new("linspace", device, &dtype, &(fy_dims){1, {count}}) != FY_OK)
        return NULL;
    if (!fyi_is_inexact(dtype))
        return fyi_fail_null(FY_ERR_TYPE, "linspace: it takes a float or complex type, not %s",
                             fy_dtype_name(dtype));
    int64_t steps = endpoint ? count - 1 : count;
    double step = count > 1 ? (stop / 2 - start / 2) / (double)steps * 2 : 0;
    fy_dtype real = fyi_compute_type(fyi_real_type(dtype));
    fy_scope scope = fy_scope_begin();
    /* Each half is measured from its own end, so both ends are exact and nothing overflows. */
    fy_tensor *index = counting(device, FY_I64, count);
    fy_tensor *near_start = fy_less(index, fy_int(fyi_max((steps + 1) / 2, 1)));
    fy_tensor *from_end = fy_where(near_start, index, fy_sub(index, fy_int(steps)));
    fy_tensor *end =
        fy_where(near_start, fy_full(device, real, FY_NO_DIMS, fy_float(start)), fy_float(stop));
    fy_tensor *offsets = fy_mul(fy_astype(from_end, real), fy_float(steps > 1 ? step : 0));
    return fyi_finish(scope, fy_astype(fy_add(end, offsets), dtype));
}

fy_tensor *fy_linspace(fy_device *device, fy_dtype dtype, double start, double stop, int64_t count,
                       bool endpoint) {
    fy_tensor *range;
    FYI_IN_DEFAULT_FLOAT_MODE(range = linspace(device, dtype, start, stop, count, endpoint));
    return range;
}

fy_tensor *fy_eye(fy_device *device, fy_dtype dtype, int64_t rows, int64_t columns,
                  int64_t diagonal) {
    fyi_layout column_less_row = {{2, {rows, columns}}, {-1, 1}, 0};
    if (fyi_check_new("eye", device, &dtype, &column_less_row.shape) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *on_diagonal = fy_equal(fyi_indices(device, &column_less_row), fy_int(diagonal));
    return fyi_finish(scope, fy_astype(on_diagonal, dtype));
}
