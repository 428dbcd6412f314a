/* Means, variances and standard deviations. Only the result must fit the type. */
#include "device/queue.h"
#include "ops/basic/reduce.h"
#include "ops/statistics/integers.h"
#include "ops/statistics/vector_norm.h"

#include <math.h>

/* Its square brings the sum of 2^40 terms into range. */
#define SHRINK 0x1p-20

typedef struct moment {
    fy_dims axes;
    bool keepdims;
    int64_t count;  /* of the elements behind each result */
    double divisor; /* NaN if it would not be positive */
    bool squares;   /* of the values are summed, not the values */
} moment;

static fy_status describe(const char *operation, const fy_tensor *x, double correction, moment *m) {
    uint32_t mask;
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    FYI_TRY(fyi_axes_resolve(operation, &m->axes, fy_ndim(x), &mask));
    m->count = 1;
    for (int64_t i = 0; i < m->axes.count; i++)
        m->count *= fyi_shape_of(x)->values[m->axes.values[i]];
    double divisor = (double)m->count - correction;
    m->divisor = m->count > 0 && divisor > 0 ? divisor : (double)NAN;
    return FY_OK;
}

/* The sums of shrunken terms serve where the plain ones have overflowed. */
static fy_tensor *either(const moment *m, const fy_tensor *plain, const fy_tensor *shrunken) {
    fy_tensor *divisor = fy_float(m->divisor);
    fy_tensor *grown = fy_mul(fy_div(shrunken, divisor), fy_float(1 / (SHRINK * SHRINK)));
    return fy_where(fy_isfinite(plain), fy_div(plain, divisor), grown);
}

/* One pass sums the terms in the real part of a complex number, and shrunken terms in its imaginary
 * part. */
static fy_tensor *average_at_two_scales(const moment *m, const fy_tensor *x) {
    if (!x)
        return NULL;
    if (fyi_holds_complex(x) && !m->squares)
        return fy_make_complex(average_at_two_scales(m, fy_real(x)),
                               average_at_two_scales(m, fy_imag(x)));
    fy_tensor *terms = m->squares
                           ? fy_make_complex(fyi_squares(x, NULL), fyi_squares(x, fy_float(SHRINK)))
                           : fy_make_complex(x, fy_mul(x, fy_float(SHRINK * SHRINK)));
    fy_tensor *sums = fy_sum(terms, m->axes, m->keepdims);
    return either(m, fy_real(sums), fy_imag(sums));
}

static fy_tensor *plain_sums(const moment *m, const fy_tensor *x) {
    return fy_sum(m->squares ? fyi_squares(x, NULL) : x, m->axes, m->keepdims);
}

/* The same by two folds, of which a CPU skips the second where the first sums are finite. */
static fy_tensor *average_of_rows(const moment *m, const fy_tensor *x) {
    fy_tensor *sums = plain_sums(m, x);
    fy_tensor *shrunken =
        m->squares ? fyi_squares(x, fy_float(SHRINK)) : fy_mul(x, fy_float(SHRINK * SHRINK));
    return either(m, sums, fy_sum(shrunken, m->axes, m->keepdims));
}

/* `x` has the type that is computed in. With `may_overflow` false, no sum of its terms can. */
static fy_tensor *average(const moment *m, const fy_tensor *x, bool may_overflow) {
    if (!x)
        return NULL;
    if (may_overflow && (m->squares || !fyi_holds_complex(x)) &&
        fyi_guard_joins_rows(x, &m->axes, fyi_device_of(x)->tuning.mean_waits_from))
        return average_of_rows(m, x);
    /* A recording cannot wait. Both ways give the same bits, but for a complex division. */
    bool may_wait = !fyi_queue_is_recording(fyi_device_of(x));
    if (may_overflow && (fy_size(x) < fyi_device_of(x)->tuning.mean_waits_from ||
                         (!may_wait && (m->squares || !fyi_holds_complex(x)))))
        return average_at_two_scales(m, x);
    fy_tensor *sums = plain_sums(m, x);
    double total = 0;
    if (sums && may_overflow) {
        fy_tensor *all = fy_size(sums) == 1 ? sums : fy_sum(sums, FY_ALL_AXES, false);
        if (!may_wait)
            return fy_where(fy_isfinite(fy_abs(all)), fy_div(sums, fy_float(m->divisor)),
                            average_at_two_scales(m, x));
        if (fy_item_float(fyi_holds_complex(sums) ? fy_abs(all) : all, &total) != FY_OK)
            return NULL;
    }
    return isfinite(total) ? fy_div(sums, fy_float(m->divisor)) : average_at_two_scales(m, x);
}

static bool has_integers(const fy_tensor *x) {
    return !fyi_is_inexact(fyi_dtype_of(x)) && fy_size(x) > 0;
}

static bool may_overflow(const fy_tensor *x) {
    return fyi_dtype_of(x) != FY_F16 && fy_size(x) > 0;
}

/* On a device, in the type that is computed in. */
static const fy_tensor *widened(const fy_tensor *x) {
    fy_dtype dtype = fyi_compute_type(fyi_inexact_type(fyi_dtype_of(x)));
    return fyi_dtype_of(x) == dtype && !fyi_is_weak(x) ? x : fy_astype(x, dtype);
}

fy_tensor *fy_mean(const fy_tensor *x, fy_dims axes, bool keepdims) {
    moment m = {axes, keepdims};
    if (describe("mean", x, 0, &m) != FY_OK)
        return NULL;
    fy_dtype dtype = fyi_inexact_type(fyi_dtype_of(x));
    fy_scope scope = fy_scope_begin();
    fy_tensor *mean = has_integers(x)
                          ? fyi_integer_mean(x, m.axes, keepdims, m.count, fyi_compute_type(dtype))
                          : average(&m, widened(x), may_overflow(x));
    return fyi_finish(scope, fyi_in_type(mean, dtype));
}

static fy_tensor *spread_of_integers(const moment *m, const fy_tensor *x, bool root) {
    fy_dtype dtype = fyi_compute_type(fy_default_float());
    /* The squares of 64-bit integers would overflow f32. */
    double scale = fy_dtype_size(fyi_dtype_of(x)) == 8 ? 0x1p-32 : 1;
    fy_tensor *sums = fyi_integer_squares(x, m->axes, m->keepdims, m->count, dtype, scale);
    fy_tensor *variance = fy_div(sums, fy_float(m->divisor));
    return root ? fy_mul(fy_sqrt(variance), fy_float(1 / scale))
                : fy_mul(variance, fy_float(1 / (scale * scale)));
}

/* Two passes, as subtracting the mean first loses nothing to cancellation. */
static fy_tensor *spread_of_floats(const moment *m, const fy_tensor *x, bool root) {
    const fy_tensor *values = widened(x);
    moment first = {m->axes, true, m->count, m->count > 0 ? (double)m->count : (double)NAN};
    fy_tensor *mean = average(&first, values, may_overflow(x));
    if (!mean || (!fyi_reduction_can_wait(values, &m->axes) && fy_eval(1, &mean) != FY_OK))
        return NULL;
    if (root && may_overflow(x))
        return fyi_root_mean_square(values, mean, m->axes, m->divisor, m->keepdims);
    fy_tensor *variance = average(m, fy_sub(values, mean), may_overflow(x));
    return root ? fy_sqrt(variance) : variance;
}

static fy_tensor *spread(const char *operation, const fy_tensor *x, fy_dims axes, double correction,
                         bool keepdims, bool root) {
    moment m = {axes, keepdims, .squares = true};
    if (describe(operation, x, correction, &m) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = (has_integers(x) ? spread_of_integers : spread_of_floats)(&m, x, root);
    return fyi_finish(scope, fyi_in_type(result, fyi_real_type(fyi_inexact_type(fyi_dtype_of(x)))));
}

fy_tensor *fy_var(const fy_tensor *x, fy_dims axes, double correction, bool keepdims) {
    return spread("var", x, axes, correction, keepdims, false);
}

fy_tensor *fy_std(const fy_tensor *x, fy_dims axes, double correction, bool keepdims) {
    return spread("std", x, axes, correction, keepdims, true);
}
