/* The public transforms: their arguments, and one step for each axis. */
#include "ops/fft/lines.h"

#include "base/float_mode.h"

#include <inttypes.h>
#include <math.h>

typedef struct transform {
    const char *operation;
    fyi_fft_form form; /* along the last axis listed */
    bool inverse;      /* by name, which decides the scale and the sign of the exponent */
    fy_dims points;
    fy_dims axes;
    fy_fft_norm norm;
} transform;

static fyi_fft_form form_at(const transform *t, int64_t index) {
    return index == t->axes.count - 1 ? t->form : FYI_FFT_COMPLEX;
}

static int64_t kept_at(const transform *t, int64_t index) {
    int64_t points = t->points.values[index];
    return form_at(t, index) == FYI_FFT_TO_HALF ? points / 2 + 1 : points;
}

static fy_status resolve_axes(transform *t, int64_t rank) {
    FYI_TRY(fyi_dims_check(t->operation, "lengths", &t->points));
    if (t->axes.count == FYI_DIMS_ALL && t->points.count > 0 && t->points.count <= rank) {
        t->axes.count = t->points.count;
        for (int64_t i = 0; i < t->axes.count; i++)
            t->axes.values[i] = rank - t->axes.count + i;
    }
    uint32_t mask;
    FYI_TRY(fyi_axes_resolve(t->operation, &t->axes, rank, &mask));
    if (t->points.count == 0)
        while (t->points.count < t->axes.count)
            t->points.values[t->points.count++] = FY_FFT_WHOLE;
    if (t->points.count != t->axes.count)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: lengths %s do not pair with axes %s", t->operation,
                        FYI_DIMS_TEXT(&t->points), FYI_DIMS_TEXT(&t->axes));
    if (t->axes.count == 0 && t->form != FYI_FFT_COMPLEX)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: it needs at least one axis", t->operation);
    return FY_OK;
}

/* `shape` becomes the result's. */
static fy_status resolve_points(transform *t, fy_dims *shape) {
    for (int64_t i = 0; i < t->axes.count; i++) {
        int64_t *points = &t->points.values[i];
        int64_t *length = &shape->values[t->axes.values[i]];
        if (*points == FY_FFT_WHOLE)
            *points = form_at(t, i) == FYI_FFT_FROM_HALF ? 2 * (fyi_min(*length, INT64_MAX / 2) - 1)
                                                         : *length;
        if (*points < 1)
            return fyi_fail(FY_ERR_ARGUMENT,
                            "%s: a transform needs at least 1 point, not %" PRId64 " (axis %" PRId64
                            " has length %" PRId64 ")",
                            t->operation, *points, t->axes.values[i], *length);
        *length = kept_at(t, i);
    }
    return FY_OK;
}

static fy_status check(transform *t, const fy_tensor *x, fy_dims *shape) {
    if (t->norm != FY_FFT_BACKWARD && t->norm != FY_FFT_ORTHO && t->norm != FY_FFT_FORWARD)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: %d is no fy_fft_norm", t->operation, (int)t->norm);
    if (t->form == FYI_FFT_TO_HALF && fyi_holds_complex(x))
        return fyi_fail(FY_ERR_TYPE, "%s: it takes reals, not %s", t->operation,
                        fy_dtype_name(fyi_dtype_of(x)));
    FYI_TRY(resolve_axes(t, shape->count));
    return resolve_points(t, shape);
}

static double scale_of(const transform *t) {
    double points = 1;
    for (int64_t i = 0; i < t->points.count; i++)
        points *= (double)t->points.values[i];
    if (t->norm == FY_FFT_ORTHO)
        return 1 / sqrt(points);
    return (t->norm == FY_FFT_BACKWARD) == t->inverse ? 1 / points : 1;
}

static fy_tensor *along_axis(const transform *t, int64_t index, double scale, const fy_tensor *x) {
    fyi_fft_form form = form_at(t, index);
    bool inverse = form == FYI_FFT_COMPLEX ? t->inverse : form == FYI_FFT_FROM_HALF;
    fyi_fft_step step = {t->operation,      form, inverse, t->points.values[index],
                         kept_at(t, index), scale};
    int64_t axis = t->axes.values[index];
    fy_dims shape = fy_shape(x);
    fy_dims folded = FY_DIMS(1, shape.values[axis], 1);
    for (int64_t other = 0; other < shape.count; other++)
        if (other != axis)
            folded.values[other < axis ? 0 : 2] *= shape.values[other];
    shape.values[axis] = step.kept;
    /* The other direction of a real transform is this one with the spectrum conjugated. */
    bool mirrored = inverse != t->inverse;
    fy_scope scope = fy_scope_begin();
    fy_tensor *y = fy_reshape(mirrored && inverse ? fy_conj(x) : x, folded);
    y = fy_reshape(fyi_fft_lines(&step, y), shape);
    return fyi_finish(scope, mirrored && !inverse ? fy_conj(y) : y);
}

/* The real data is at the outside: its axis comes first on the way there, and last on the way back.
 * The first step scales, which keeps the later sums small. */
static fy_tensor *along_axes(const transform *t, const fy_tensor *x, fy_dtype dtype) {
    fy_tensor *y = fyi_dtype_of(x) == dtype ? fyi_view(x, fyi_layout_of(x)) : fy_astype(x, dtype);
    for (int64_t done = 0; y && done < t->axes.count; done++) {
        int64_t index = t->form == FYI_FFT_FROM_HALF ? done : t->axes.count - 1 - done;
        fy_tensor *next = along_axis(t, index, done == 0 ? scale_of(t) : 1, y);
        fy_free(y);
        y = next;
    }
    return y;
}

/* f32 would round wide integers, and lose the small differences between large ones. */
static fy_tensor *in_double_precision(const transform *t, const fy_tensor *x, fy_dtype result) {
    fy_device *device = fyi_device_of(x);
    const fy_tensor *moved = device->capabilities.fp64 ? x : fy_to(x, fy_device_get("cpu"));
    if (!moved)
        return NULL;
    fy_dtype dtype = t->form == FYI_FFT_FROM_HALF ? FY_C128 : FY_F64;
    return fy_to_as(along_axes(t, moved, dtype), device, result);
}

static fy_tensor *run(transform t, const fy_tensor *x) {
    if (!fyi_present(t.operation, x))
        return NULL;
    fy_dims shape = fy_shape(x);
    if (check(&t, x, &shape) != FY_OK)
        return NULL;
    fy_dtype input = fyi_compute_type(fyi_inexact_type(fyi_dtype_of(x)));
    fy_dtype spectrum = fyi_complex_type(input);
    fy_dtype result = t.form == FYI_FFT_FROM_HALF ? fyi_real_type(input) : spectrum;
    if (t.axes.count == 0)
        return fy_astype(x, result);
    if (fyi_shape_check(t.operation, &shape, spectrum) != FY_OK ||
        fyi_device_check_type(t.operation, fyi_device_of(x), result) != FY_OK)
        return NULL;
    if (fy_size(x) == 0)
        return fy_zeros(fyi_device_of(x), result, shape);
    /* Scales and the tables of plans are computed on the host. */
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    fy_scope scope = fy_scope_begin();
    fy_tensor *y = fyi_is_integer(fyi_dtype_of(x)) && fy_dtype_size(fyi_dtype_of(x)) >= 4
                       ? in_double_precision(&t, x, result)
                       : along_axes(&t, x, t.form == FYI_FFT_FROM_HALF ? spectrum : input);
    fyi_float_mode_leave(&mode);
    return fyi_finish(scope, y);
}

fy_tensor *fy_fft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm) {
    return run((transform){"fft", FYI_FFT_COMPLEX, false, FY_DIMS(n), FY_DIMS(axis), norm}, x);
}

fy_tensor *fy_ifft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm) {
    return run((transform){"ifft", FYI_FFT_COMPLEX, true, FY_DIMS(n), FY_DIMS(axis), norm}, x);
}

fy_tensor *fy_rfft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm) {
    return run((transform){"rfft", FYI_FFT_TO_HALF, false, FY_DIMS(n), FY_DIMS(axis), norm}, x);
}

fy_tensor *fy_ihfft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm) {
    return run((transform){"ihfft", FYI_FFT_TO_HALF, true, FY_DIMS(n), FY_DIMS(axis), norm}, x);
}

fy_tensor *fy_irfft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm) {
    return run((transform){"irfft", FYI_FFT_FROM_HALF, true, FY_DIMS(n), FY_DIMS(axis), norm}, x);
}

fy_tensor *fy_hfft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm) {
    return run((transform){"hfft", FYI_FFT_FROM_HALF, false, FY_DIMS(n), FY_DIMS(axis), norm}, x);
}

fy_tensor *fy_fftn(const fy_tensor *x, fy_dims lengths, fy_dims axes, fy_fft_norm norm) {
    return run((transform){"fftn", FYI_FFT_COMPLEX, false, lengths, axes, norm}, x);
}

fy_tensor *fy_ifftn(const fy_tensor *x, fy_dims lengths, fy_dims axes, fy_fft_norm norm) {
    return run((transform){"ifftn", FYI_FFT_COMPLEX, true, lengths, axes, norm}, x);
}

fy_tensor *fy_rfftn(const fy_tensor *x, fy_dims lengths, fy_dims axes, fy_fft_norm norm) {
    return run((transform){"rfftn", FYI_FFT_TO_HALF, false, lengths, axes, norm}, x);
}

fy_tensor *fy_irfftn(const fy_tensor *x, fy_dims lengths, fy_dims axes, fy_fft_norm norm) {
    return run((transform){"irfftn", FYI_FFT_FROM_HALF, true, lengths, axes, norm}, x);
}
