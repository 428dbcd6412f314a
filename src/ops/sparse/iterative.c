/* fy_cg and fy_gmres: checking a system, and bringing it to one type and scale. */
#include "base/float_mode.h"
#include "ops/sparse/krylov.h"
#include "ops/sparse/parts.h"

#include <inttypes.h>
#include <math.h>

#define USUAL_TOLERANCE 1e-5
#define USUAL_RESTART 20
#define STEPS_PER_UNKNOWN 10

fy_operator fy_operator_csr(const fy_csr *a) {
    return (fy_operator){FYI_OPERATOR_CSR, .csr = a};
}

fy_operator fy_operator_dense(const fy_tensor *a) {
    return (fy_operator){FYI_OPERATOR_DENSE, .dense = a};
}

fy_operator fy_operator_function(fy_linear_function function, void *context) {
    return (fy_operator){FYI_OPERATOR_FUNCTION, .function = function, .context = context};
}

/* Widens `dtype` to hold the operator's values. */
static fy_status check_operator(const char *operation, const char *what, const fy_operator *a,
                                const fy_tensor *b, fy_dtype *dtype) {
    bool is_csr = a->kind == FYI_OPERATOR_CSR;
    if (a->kind == FYI_OPERATOR_FUNCTION && a->function)
        return FY_OK;
    if (!is_csr && a->kind != FYI_OPERATOR_DENSE)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the %s is neither a matrix nor a function", operation,
                        what);
    fy_device *device =
        is_csr ? fyi_parts_device(operation, a->csr) : fyi_common_device(operation, 1, &a->dense);
    if (!device)
        return fyi_last_failure();
    if (device != fyi_device_of(b))
        return fyi_refuse_devices(operation, device, fyi_device_of(b));
    fy_dims shape = is_csr ? fy_csr_shape(a->csr) : fy_shape(a->dense);
    if (!fyi_dims_equal(&shape, &(fy_dims){2, {fy_size(b), fy_size(b)}}))
        return fyi_fail(FY_ERR_SHAPE,
                        "%s: the %s has shape %s, but must be square and suit the %" PRId64
                        " elements of the right-hand side",
                        operation, what, FYI_DIMS_TEXT(&shape), fy_size(b));
    return fyi_promote(operation, *dtype, is_csr ? fy_csr_dtype(a->csr) : fyi_dtype_of(a->dense),
                       dtype);
}

static fy_status check_system(const fyi_system *s, fy_dtype *dtype) {
    const fy_tensor *vectors[] = {s->b, s->options.start.tensor ? s->options.start.tensor : s->b};
    if (!fyi_common_device(s->operation, 2, vectors))
        return fyi_last_failure();
    if (fy_ndim(s->b) != 1)
        return fyi_fail(FY_ERR_SHAPE, "%s: the right-hand side must be a vector, not of shape %s",
                        s->operation, FYI_DIMS_TEXT(fyi_shape_of(s->b)));
    if (!fyi_dims_equal(fyi_shape_of(s->b), fyi_shape_of(vectors[1])))
        return fyi_fail(FY_ERR_SHAPE, "%s: the start has shape %s, but the right-hand side %s",
                        s->operation, FYI_DIMS_TEXT(fyi_shape_of(vectors[1])),
                        FYI_DIMS_TEXT(fyi_shape_of(s->b)));
    FYI_TRY(fyi_common_type(s->operation, 2, vectors, dtype));
    FYI_TRY(check_operator(s->operation, "matrix", &s->a, s->b, dtype));
    if (s->options.preconditioner.kind != FYI_OPERATOR_ABSENT)
        FYI_TRY(check_operator(s->operation, "preconditioner", &s->options.preconditioner, s->b,
                               dtype));
    *dtype = fyi_compute_type(fyi_inexact_type(*dtype));
    return FY_OK;
}

static fy_status settle_options(const char *operation, fy_iterative_options *o, int64_t length) {
    if (!(o->relative_tolerance >= 0 && o->absolute_tolerance >= 0))
        return fyi_fail(FY_ERR_ARGUMENT, "%s: a tolerance is negative or NaN", operation);
    if (o->max_steps < 0 || o->restart < 0 || o->check_every < 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: %s is negative", operation,
                        o->max_steps < 0 ? "max_steps"
                        : o->restart < 0 ? "restart"
                                         : "check_every");
    if (o->relative_tolerance == 0 && o->absolute_tolerance == 0)
        o->relative_tolerance = USUAL_TOLERANCE;
    if (o->max_steps == 0)
        o->max_steps = fyi_min(length, INT64_MAX / STEPS_PER_UNKNOWN) * STEPS_PER_UNKNOWN;
    if (o->restart == 0)
        o->restart = USUAL_RESTART;
    return FY_OK;
}

/* So that no product has to convert or evaluate it again. */
static bool prepare_operator(fy_operator *a, fy_dtype dtype) {
    if (a->kind == FYI_OPERATOR_CSR)
        return (a->csr = fy_csr_astype(a->csr, dtype)) != NULL;
    if (a->kind == FYI_OPERATOR_DENSE)
        a->dense = fyi_stored(fyi_in_type((fy_tensor *)a->dense, dtype));
    return a->kind != FYI_OPERATOR_DENSE || a->dense;
}

/* A power of two near the largest element. It and its inverse are normal numbers of the type. */
static double scale_of(double largest, fy_dtype dtype) {
    int exponent = 0;
    int64_t limit = fyi_needs_fp64(dtype) ? 1000 : 120;
    if (isfinite(largest))
        frexp(largest, &exponent);
    return ldexp(1, (int)fyi_max(-limit, fyi_min(exponent, limit)));
}

/* Scaling back may overflow, which the steps cannot see. */
static fy_status check_range(const fyi_system *s, const fy_tensor *x, fy_iterative_report *report) {
    int64_t is_finite = 1;
    if (s->scale > 1 && isfinite(report->residual))
        FYI_TRY(fy_item_int(fy_all(fy_isfinite(x), FY_ALL_AXES, false), &is_finite));
    if (!is_finite) {
        report->ending = FY_ITERATIVE_BROKE_DOWN;
        report->residual = INFINITY;
    }
    return FY_OK;
}

/* A start so far off that its residual's square overflows is worse than none. */
static fy_tensor *solve_scaled(fyi_system *s, fy_iterative_report *report) {
    const fy_tensor *given = s->options.start.tensor;
    fy_tensor *x = fyi_krylov_solve(s, report);
    int64_t is_finite;
    if (!x || !given || report->steps > 0 || isfinite(report->residual))
        return x;
    if (fy_item_int(fy_all(fy_isfinite(given), FY_ALL_AXES, false), &is_finite) != FY_OK)
        return NULL;
    s->start = fy_zeros_like(s->b);
    return is_finite ? fyi_krylov_solve(s, report) : x;
}

static fy_tensor *solution(fyi_system *s, fy_dtype dtype, fy_iterative_report *report) {
    fy_tensor *b = fy_astype(s->b, dtype);
    double largest = 0;
    if (fy_size(b) != 0 && fy_item_float(fy_max(fy_abs(b), FY_ALL_AXES, false), &largest) != FY_OK)
        return NULL;
    if (largest == 0)
        return fy_zeros_like(b);
    s->scale = scale_of(largest, dtype);
    fy_tensor *inverse = fy_float(1 / s->scale);
    const fy_tensor *start = s->options.start.tensor;
    s->b = fyi_contiguous(fy_mul(b, inverse), dtype);
    s->start = start ? fy_mul(fy_astype(start, dtype), inverse) : fy_zeros_like(b);
    if (!s->b || !s->start || !prepare_operator(&s->a, dtype) ||
        !prepare_operator(&s->options.preconditioner, dtype))
        return NULL;
    fy_tensor *x = solve_scaled(s, report);
    return x && fy_eval(1, &x) == FY_OK && check_range(s, x, report) == FY_OK ? x : NULL;
}

static fy_status solve(fyi_system *s, fy_tensor **x, fy_iterative_report *wanted,
                       const fy_iterative_options *options) {
    const char *operation = s->operation;
    fy_iterative_report report = {sizeof report};
    fy_dtype dtype;
    if (wanted)
        FYI_TRY(fyi_info_write(operation, wanted, &report, sizeof report));
    FYI_TRY(fyi_options_read(operation, options, &s->options, sizeof s->options));
    FYI_TRY(fyi_check_optional(operation, s->options.start));
    FYI_TRY(check_system(s, &dtype));
    FYI_TRY(settle_options(operation, &s->options, fy_size(s->b)));
    report.ending = FY_ITERATIVE_CONVERGED;
    if (!(*x = solution(s, dtype, &report)))
        return fyi_last_failure();
    report.converged = report.ending == FY_ITERATIVE_CONVERGED;
    if (wanted)
        return fyi_info_write(operation, wanted, &report, sizeof report);
    return report.converged
               ? FY_OK
               : fyi_fail(FY_ERR_NUMERIC, "%s: it did not converge in %" PRId64 " steps", operation,
                          report.steps);
}

static fy_status solve_in_scope(fyi_system system, fy_tensor **x, fy_iterative_report *report,
                                const fy_iterative_options *options) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = NULL;
    fy_status status;
    FYI_IN_DEFAULT_FLOAT_MODE(status = solve(&system, &result, report, options));
    return fyi_finish_several(scope, status, 1, &result, &x);
}

fy_status fy_cg(fy_operator a, const fy_tensor *b, fy_tensor **x, fy_iterative_report *report,
                const fy_iterative_options *options) {
    return solve_in_scope((fyi_system){"cg", true, a, .b = b}, x, report, options);
}

fy_status fy_gmres(fy_operator a, const fy_tensor *b, fy_tensor **x, fy_iterative_report *report,
                   const fy_iterative_options *options) {
    return solve_in_scope((fyi_system){"gmres", false, a, .b = b}, x, report, options);
}
