/* Elementwise functions that are formulas over those of the table, and so fuse as they do. */
#include "tensor/tensor.h"

#include <math.h>

#define PI 3.14159265358979323846
#define LOG2_E 1.4426950408889634074

typedef enum domain {
    INTEGERS,
    ORDERED,
    REALS, /* these two take bools and integers as the default float */
    INEXACT
} domain;

/* A call in progress, whose scope is open. */
typedef struct formula {
    fy_scope scope;
    fy_device *device;
    fy_dtype dtype;
    fy_dims shape;
    /* The operands in that type, or NULL after a failure, which the calls on them pass on. */
    const fy_tensor *a;
    const fy_tensor *b;
} formula;

static fy_status check(formula *f, const char *name, domain takes, const fy_tensor *const *pair) {
    f->device = fyi_common_device(name, 2, pair);
    if (!f->device)
        return fyi_last_failure();
    FYI_TRY(fyi_common_type(name, 2, pair, &f->dtype));
    if (takes >= REALS)
        f->dtype = fyi_inexact_type(f->dtype);
    if (takes == INTEGERS ? !fyi_is_integer(f->dtype)
                          : takes != INEXACT && fyi_kind_of(f->dtype) == FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: it does not take %s", name, fy_dtype_name(f->dtype));
    return fyi_shape_broadcast(name, fyi_shape_of(pair[0]), fyi_shape_of(pair[1]), &f->shape);
}

static const fy_tensor *in_type(const formula *f, const char *name, const fy_tensor *x,
                                fy_dtype dtype) {
    return !fyi_is_weak(x) && fyi_dtype_of(x) == dtype
               ? x
               : fyi_convert(name, x, f->device, dtype, fyi_shape_of(x));
}

/* A function of one operand gives it twice. */
static formula begin(const char *name, domain takes, const fy_tensor *a, const fy_tensor *b) {
    formula f = {fy_scope_begin()};
    if (check(&f, name, takes, (const fy_tensor *[]){a, b}) != FY_OK)
        return f;
    f.a = in_type(&f, name, a, f.dtype);
    f.b = b == a || !f.a ? f.a : in_type(&f, name, b, f.dtype);
    f.a = f.b ? f.a : NULL;
    return f;
}

/* The same for several steps that round, which f16 and bf16 take in f32. */
static formula begin_wide(const char *name, domain takes, const fy_tensor *a, const fy_tensor *b) {
    formula f = begin(name, takes, a, b);
    if (f.a && fyi_is_half(f.dtype)) {
        f.a = fy_astype(f.a, FY_F32);
        f.b = fy_astype(f.b, FY_F32);
    }
    return f;
}

static fy_tensor *end(const formula *f, fy_tensor *result) {
    return fyi_finish(f->scope, fyi_in_type(result, f->dtype));
}

static fy_status end_pair(const formula *f, fy_tensor **results, fy_tensor **first,
                          fy_tensor **second) {
    fy_status status = results[0] && results[1] ? FY_OK : fyi_last_failure();
    return fyi_finish_several(f->scope, status, 2, results, (fy_tensor * *[]){first, second});
}

fy_tensor *fy_fmax(const fy_tensor *a, const fy_tensor *b) {
    formula f = begin("fmax", ORDERED, a, b);
    if (!fyi_is_inexact(f.dtype))
        return end(&f, fy_maximum(f.a, f.b));
    return end(&f, fy_where(fy_logical_or(fy_less(f.a, f.b), fy_isnan(f.a)), f.b, f.a));
}

fy_tensor *fy_fmin(const fy_tensor *a, const fy_tensor *b) {
    formula f = begin("fmin", ORDERED, a, b);
    if (!fyi_is_inexact(f.dtype))
        return end(&f, fy_minimum(f.a, f.b));
    return end(&f, fy_where(fy_logical_or(fy_greater(f.a, f.b), fy_isnan(f.a)), f.b, f.a));
}

fy_tensor *fy_lcm(const fy_tensor *a, const fy_tensor *b) {
    formula f = begin("lcm", INTEGERS, a, b);
    return end(&f, fy_mul(fy_abs(fy_floor_divide(f.a, fy_gcd(f.a, f.b))), fy_abs(f.b)));
}

fy_tensor *fy_heaviside(const fy_tensor *x, const fy_tensor *at_zero) {
    formula f = begin("heaviside", REALS, x, at_zero);
    fy_tensor *zero = fy_int(0);
    return end(&f, fy_where(fy_equal(f.a, zero), f.b, fy_maximum(fy_sign(f.a), zero)));
}

fy_tensor *fy_logaddexp2(const fy_tensor *a, const fy_tensor *b) {
    formula f = begin_wide("logaddexp2", REALS, a, b);
    fy_tensor *greater = fy_maximum(f.a, f.b);
    fy_tensor *gap = fy_sub(fy_minimum(f.a, f.b), greater);
    fy_tensor *excess = fy_mul(fy_log1p(fy_exp2(gap)), fy_float(LOG2_E));
    return end(&f, fy_add(greater, fy_where(fy_equal(f.a, f.b), fy_int(1), excess)));
}

fy_status fy_frexp(const fy_tensor *x, fy_tensor **fraction, fy_tensor **exponent) {
    formula f = begin("frexp", REALS, x, x);
    fy_tensor *binade = fy_logb(f.a);
    fy_tensor *power = fy_where(fy_isfinite(binade), fy_add(binade, fy_int(1)), fy_int(0));
    fy_tensor *results[] = {fy_ldexp(f.a, fy_negative(power)), fy_astype(power, FY_I32)};
    return end_pair(&f, results, fraction, exponent);
}

fy_status fy_modf(const fy_tensor *x, fy_tensor **fraction, fy_tensor **whole) {
    formula f = begin("modf", REALS, x, x);
    fy_tensor *truncated = fy_trunc(f.a);
    fy_tensor *rest = fy_where(fy_isinf(f.a), fy_int(0), fy_sub(f.a, truncated));
    fy_tensor *results[] = {fy_copysign(rest, f.a), truncated};
    return end_pair(&f, results, fraction, whole);
}

fy_tensor *fy_spacing(const fy_tensor *x) {
    formula f = begin("spacing", REALS, x, x);
    fy_tensor *outwards = fy_copysign(fy_float(INFINITY), fy_add(f.a, fy_int(0)));
    return end(&f, fy_sub(fy_nextafter(f.a, outwards), f.a));
}

fy_tensor *fy_rsqrt(const fy_tensor *x) {
    formula f = begin_wide("rsqrt", INEXACT, x, x);
    return end(&f, fy_reciprocal(fy_sqrt(f.a)));
}

/* Whole numbers are taken out first, which is exact, so the zeros lie where they should. */
fy_tensor *fy_sinc(const fy_tensor *x) {
    formula f = begin_wide("sinc", INEXACT, x, x);
    fy_tensor *nearest = fy_round(fy_real(f.a));
    fy_tensor *half = fy_mul(nearest, fy_float(0.5));
    fy_tensor *sine = fy_sin(fy_mul(fy_sub(f.a, nearest), fy_float(PI)));
    sine = fy_where(fy_equal(half, fy_floor(half)), sine, fy_negative(sine));
    fy_tensor *ratio = fy_div(sine, fy_mul(f.a, fy_float(PI)));
    return end(&f, fy_where(fy_equal(f.a, fy_int(0)), fy_int(1), ratio));
}

fy_tensor *fy_expit(const fy_tensor *x) {
    formula f = begin("expit", REALS, x, x);
    return end(&f, fy_sigmoid(f.a));
}

/* Near a half the odds are near 1, so the second term restores what rounding them lost. */
fy_tensor *fy_logit(const fy_tensor *p) {
    formula f = begin_wide("logit", REALS, p, p);
    fy_tensor *one = fy_int(1);
    fy_tensor *against = fy_sub(one, f.a);
    fy_tensor *odds = fy_div(f.a, against);
    fy_tensor *lead = fy_sub(fy_add(f.a, f.a), one);
    fy_tensor *lost = fy_div(fy_sub(lead, fy_mul(fy_sub(odds, one), against)), f.a);
    fy_tensor *is_central = fy_less(fy_abs(lead), fy_float(0.5));
    return end(&f, fy_add(fy_log(odds), fy_where(is_central, lost, fy_int(0))));
}

fy_tensor *fy_xlogy(const fy_tensor *x, const fy_tensor *y) {
    formula f = begin_wide("xlogy", REALS, x, y);
    fy_tensor *zero = fy_int(0);
    fy_tensor *vanishes = fy_logical_and(fy_equal(f.a, zero), fy_equal(f.b, f.b));
    return end(&f, fy_where(vanishes, zero, fy_mul(f.a, fy_log(f.b))));
}

/* A real operand among the options, or else the number. NULL after a failure. */
static const fy_tensor *option_or(formula *f, const char *name, fy_optional given, double number) {
    if (!f->a || fyi_check_optional(name, given) != FY_OK)
        return NULL;
    const fy_tensor *x = given.tensor;
    if (!x)
        return fy_float(number);
    if (!fyi_common_device(name, 2, (const fy_tensor *[]){f->a, x}) ||
        fyi_shape_broadcast(name, &f->shape, fyi_shape_of(x), &f->shape) != FY_OK)
        return NULL;
    return fyi_holds_complex(x) ? fyi_fail_null(FY_ERR_TYPE, "%s: an option is complex", name) : x;
}

fy_tensor *fy_isclose(const fy_tensor *a, const fy_tensor *b, const fy_isclose_options *options) {
    fy_isclose_options given;
    if (fyi_options_read("isclose", options, &given, sizeof given) != FY_OK)
        return NULL;
    formula f = begin("isclose", INEXACT, a, b);
    const fy_tensor *relative = option_or(&f, "isclose", given.relative_tolerance, 1e-5);
    const fy_tensor *absolute = option_or(&f, "isclose", given.absolute_tolerance, 1e-8);
    fy_tensor *allowed = fy_add(absolute, fy_mul(relative, fy_abs(f.b)));
    fy_tensor *within = fy_less_equal(fy_abs(fy_sub(f.a, f.b)), allowed);
    fy_tensor *close = fy_logical_or(fy_logical_and(within, fy_isfinite(f.b)), fy_equal(f.a, f.b));
    if (given.equal_nan)
        close = fy_logical_or(close, fy_logical_and(fy_isnan(f.a), fy_isnan(f.b)));
    return fyi_finish(f.scope, close);
}

static fy_tensor *made_finite(const fy_tensor *x, const fy_tensor *const *substitutes) {
    fy_tensor *infinite = fy_where(fy_signbit(x), substitutes[2], substitutes[1]);
    return fy_where(fy_isfinite(x), x, fy_where(fy_isnan(x), substitutes[0], infinite));
}

fy_tensor *fy_nan_to_num(const fy_tensor *x, const fy_nan_to_num_options *options) {
    const char *name = "nan_to_num";
    fy_nan_to_num_options given;
    if (!fyi_present(name, x) || fyi_options_read(name, options, &given, sizeof given) != FY_OK)
        return NULL;
    formula f = begin(name, fyi_holds_complex(x) ? INEXACT : ORDERED, x, x);
    fy_dtype real = fyi_real_type(f.dtype);
    fy_float_limits limits = {sizeof limits};
    if (f.a && fyi_is_inexact(real) && fy_finfo(real, &limits) != FY_OK)
        return end(&f, NULL);
    const fy_tensor *substitutes[] = {option_or(&f, name, given.nan, 0),
                                      option_or(&f, name, given.positive_infinity, limits.max),
                                      option_or(&f, name, given.negative_infinity, limits.min)};
    if (!substitutes[0] || !substitutes[1] || !substitutes[2])
        return end(&f, NULL);
    if (!fyi_is_inexact(real))
        return end(&f, fyi_convert(name, f.a, f.device, real, &f.shape));
    for (size_t i = 0; i < FYI_COUNT(substitutes); i++)
        substitutes[i] = in_type(&f, name, substitutes[i], real);
    if (real == f.dtype)
        return end(&f, made_finite(f.a, substitutes));
    return end(&f, fy_make_complex(made_finite(fy_real(f.a), substitutes),
                                   made_finite(fy_imag(f.a), substitutes)));
}
