/* Reductions that skip NaN. Each replaces it inside an ordinary reduction, so they fuse alike. */
#include "device/queue.h"
#include "ops/basic/reduce.h"
#include "ops/statistics/vector_norm.h"

#include <math.h>

typedef struct skipping {
    const fy_tensor *x;
    fy_dims axes;
    bool keepdims;
    bool may_have_nan;
    fy_scope scope;
} skipping;

/* Opens the scope, unless it fails. */
static bool begin(skipping *s, const char *operation, const fy_tensor *x, fy_dims axes,
                  const fy_nan_options *options) {
    fy_nan_options chosen;
    uint32_t mask;
    if (!fyi_present(operation, x) ||
        fyi_options_read(operation, options, &chosen, sizeof chosen) != FY_OK ||
        fyi_axes_resolve(operation, &axes, fy_ndim(x), &mask) != FY_OK)
        return false;
    *s = (skipping){x, axes, chosen.keepdims, fyi_is_inexact(fyi_dtype_of(x)), fy_scope_begin()};
    return true;
}

static const fy_tensor *replaced(const skipping *s, const fy_tensor *values, int stand_in) {
    return s->may_have_nan ? fy_where(fy_isnan(s->x), fy_int(stand_in), values) : values;
}

fy_tensor *fy_nansum(const fy_tensor *x, fy_dims axes, const fy_nan_options *options) {
    skipping s;
    return begin(&s, "nansum", x, axes, options)
               ? fyi_finish(s.scope, fy_sum(replaced(&s, x, 0), axes, s.keepdims))
               : NULL;
}

fy_tensor *fy_nanprod(const fy_tensor *x, fy_dims axes, const fy_nan_options *options) {
    skipping s;
    return begin(&s, "nanprod", x, axes, options)
               ? fyi_finish(s.scope, fy_prod(replaced(&s, x, 1), axes, s.keepdims))
               : NULL;
}

/* Turns the bits of floats into integers in the same order, and back. */
static fy_tensor *folded(const fy_tensor *bits, int64_t greatest) {
    return fy_where(fy_less(bits, fy_int(0)), fy_bitwise_xor(bits, fy_int(greatest)), bits);
}

/* One pass: NaN becomes the integer that loses to all others, whose bits are those of a NaN. */
static fy_tensor *best_by_bits(const skipping *s, bool least, bool keepdims) {
    fy_dtype dtype = fyi_compute_type(fyi_dtype_of(s->x));
    int64_t greatest = dtype == FY_F64 ? INT64_MAX : INT32_MAX;
    fy_tensor *x = fy_astype(s->x, dtype);
    fy_tensor *bits = x ? fyi_reinterpret(x, dtype == FY_F64 ? FY_I64 : FY_I32) : NULL;
    fy_tensor *keys =
        fy_where(fy_isnan(x), fy_int(least ? greatest : -greatest - 1), folded(bits, greatest));
    fy_tensor *best = folded((least ? fy_min : fy_max)(keys, s->axes, keepdims), greatest);
    return best ? fyi_in_type(fyi_reinterpret(best, dtype), fyi_dtype_of(s->x)) : NULL;
}

/* An infinity in place of NaN takes half the arithmetic, and serves unless it wins. So a device
 * that waits cheaply tries that first. */
static fy_tensor *best_number(const skipping *s, bool least, bool keepdims) {
    if (fyi_kind_of(fyi_dtype_of(s->x)) != FYI_KIND_REAL)
        return (least ? fy_min : fy_max)(s->x, s->axes, keepdims);
    fy_device *device = fy_device_of(s->x);
    if (!device)
        return NULL;
    if (fy_size(s->x) < device->tuning.mean_waits_from || fyi_queue_is_recording(device) ||
        fyi_reduction_can_wait(s->x, &s->axes))
        return best_by_bits(s, least, keepdims);
    fy_tensor *worst = fy_float(least ? INFINITY : -INFINITY);
    fy_tensor *best =
        (least ? fy_min : fy_max)(fy_where(fy_isnan(s->x), worst, s->x), s->axes, keepdims);
    int64_t is_in_doubt;
    if (fy_item_int(fy_any(fy_equal(best, worst), FY_ALL_AXES, false), &is_in_doubt) != FY_OK)
        return NULL;
    return is_in_doubt ? best_by_bits(s, least, keepdims) : best;
}

static fy_tensor *extreme(const char *operation, const fy_tensor *x, fy_dims axes,
                          const fy_nan_options *options, bool least) {
    skipping s;
    return begin(&s, operation, x, axes, options)
               ? fyi_finish(s.scope, best_number(&s, least, s.keepdims))
               : NULL;
}

fy_tensor *fy_nanmin(const fy_tensor *x, fy_dims axes, const fy_nan_options *options) {
    return extreme("nanmin", x, axes, options, true);
}

fy_tensor *fy_nanmax(const fy_tensor *x, fy_dims axes, const fy_nan_options *options) {
    return extreme("nanmax", x, axes, options, false);
}

static fy_tensor *position(const char *operation, const fy_tensor *x, fy_dims axes,
                           const fy_nan_options *options, bool least) {
    skipping s;
    if (!begin(&s, operation, x, axes, options))
        return NULL;
    if (!s.may_have_nan)
        return fyi_finish(s.scope, (least ? fy_argmin : fy_argmax)(x, axes, s.keepdims));
    fy_tensor *best = fyi_stored(best_number(&s, least, true));
    fy_tensor *matches = fy_equal(x, best);
    /* A CPU finds the first of stored flags faster than it computes them twice. */
    if (matches && !fyi_device_of(matches)->capabilities.gpu_shaped)
        matches = fyi_stored(matches);
    fy_tensor *first = fy_argmax(matches, axes, s.keepdims);
    fy_tensor *has_none = first ? fy_isnan(fy_reshape(best, fy_shape(first))) : NULL;
    return fyi_finish(s.scope, fy_where(has_none, fy_int(-1), first));
}

fy_tensor *fy_nanargmin(const fy_tensor *x, fy_dims axes, const fy_nan_options *options) {
    return position("nanargmin", x, axes, options, true);
}

fy_tensor *fy_nanargmax(const fy_tensor *x, fy_dims axes, const fy_nan_options *options) {
    return position("nanargmax", x, axes, options, false);
}

/* In the type that is computed in. One pass sums real numbers in the real part of a complex one,
 * and counts them in its imaginary part. */
static fy_tensor *mean_of_numbers(const skipping *s, bool keepdims, fy_tensor **counts) {
    fy_dtype dtype = fyi_compute_type(fyi_dtype_of(s->x));
    const fy_tensor *terms = replaced(s, fy_astype(s->x, dtype), 0);
    fy_tensor *ones = fy_astype(fy_equal(s->x, s->x), fyi_real_type(dtype));
    if (fyi_holds_complex(s->x)) {
        *counts = fy_sum(ones, s->axes, keepdims);
        return fy_div(fy_sum(terms, s->axes, keepdims), *counts);
    }
    fy_tensor *both = fy_sum(fy_make_complex(terms, ones), s->axes, keepdims);
    *counts = fy_imag(both);
    return fy_div(fy_real(both), *counts);
}

fy_tensor *fy_nanmean(const fy_tensor *x, fy_dims axes, const fy_nan_options *options) {
    skipping s;
    if (!begin(&s, "nanmean", x, axes, options))
        return NULL;
    if (!s.may_have_nan)
        return fyi_finish(s.scope, fy_mean(x, axes, s.keepdims));
    fy_tensor *counts;
    return fyi_finish(s.scope,
                      fyi_in_type(mean_of_numbers(&s, s.keepdims, &counts), fyi_dtype_of(x)));
}

/* Two passes, as subtracting the mean first loses nothing to cancellation. */
static fy_tensor *variance_of_numbers(const skipping *s, double correction) {
    fy_tensor *counts;
    fy_tensor *mean = mean_of_numbers(s, true, &counts);
    if (!mean || (!fyi_reduction_can_wait(s->x, &s->axes) && fy_eval(1, &mean) != FY_OK))
        return NULL;
    const fy_tensor *deviations = replaced(s, fy_sub(s->x, mean), 0);
    fy_tensor *sums =
        deviations ? fy_sum(fyi_squares(deviations, NULL), s->axes, s->keepdims) : NULL;
    if (!sums)
        return NULL;
    counts = fy_reshape(counts, fy_shape(sums));
    return fy_where(fy_greater(counts, fy_float(fmax(correction, 0))),
                    fy_div(sums, fy_sub(counts, fy_float(correction))), fy_float(NAN));
}

static fy_tensor *spread(const char *operation, const fy_tensor *x, fy_dims axes, double correction,
                         const fy_nan_options *options, bool root) {
    skipping s;
    if (!begin(&s, operation, x, axes, options))
        return NULL;
    if (!s.may_have_nan)
        return fyi_finish(s.scope, (root ? fy_std : fy_var)(x, axes, correction, s.keepdims));
    fy_tensor *variance = variance_of_numbers(&s, correction);
    return fyi_finish(
        s.scope, fyi_in_type(root ? fy_sqrt(variance) : variance, fyi_real_type(fyi_dtype_of(x))));
}

fy_tensor *fy_nanvar(const fy_tensor *x, fy_dims axes, double correction,
                     const fy_nan_options *options) {
    return spread("nanvar", x, axes, correction, options, false);
}

fy_tensor *fy_nanstd(const fy_tensor *x, fy_dims axes, double correction,
                     const fy_nan_options *options) {
    return spread("nanstd", x, axes, correction, options, true);
}
