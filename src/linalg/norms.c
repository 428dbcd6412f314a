/* Norms, and the functions that weigh singular values. */
#include "linalg/decompose.h"
#include "linalg/stack.h"

#include <float.h>
#include <math.h>

static fy_tensor *widened(const fy_tensor *x) {
    return fy_to_as(x, fy_device_of(x), fyi_compute_type(fyi_inexact_type(fyi_dtype_of(x))));
}

/* Ends the scope of a function of `x` whose result is real. */
static fy_tensor *finish_norm(fy_scope scope, const fy_tensor *x, fy_tensor *norm) {
    return fyi_finish(scope, fyi_in_type(norm, fyi_real_type(fyi_inexact_type(fyi_dtype_of(x)))));
}

static fy_tensor *extreme(const fy_tensor *sizes, fy_dims axes, bool largest, bool keepdims) {
    if (fy_size(sizes) == 0)
        return fy_full_like(fy_sum(sizes, axes, keepdims), fy_float(largest ? 0 : INFINITY));
    return largest ? fy_max(sizes, axes, keepdims) : fy_min(sizes, axes, keepdims);
}

static fy_tensor *norm_of(const fy_tensor *x, fy_dims axes, double order, bool keepdims) {
    if (order == 0)
        return fy_count_nonzero(x, axes, keepdims);
    fy_tensor *sizes = fy_abs(fy_astype(x, fyi_compute_type(fyi_inexact_type(fyi_dtype_of(x)))));
    if (isinf(order))
        return extreme(sizes, axes, order > 0, keepdims);
    if (order == 1)
        return fy_sum(sizes, axes, keepdims);
    if (order == 2)
        return fy_sqrt(fy_sum(fy_square(sizes), axes, keepdims));
    return fy_pow(fy_sum(fy_pow(sizes, fy_float(order)), axes, keepdims), fy_float(1 / order));
}

fy_tensor *fy_vector_norm(const fy_tensor *x, fy_dims axes, double order, bool keepdims) {
    uint32_t mask;
    if (!fyi_present("vector_norm", x) ||
        fyi_axes_resolve("vector_norm", &axes, fy_ndim(x), &mask) != FY_OK)
        return NULL;
    if (isnan(order))
        return fyi_fail_null(FY_ERR_ARGUMENT, "vector_norm: the order is NaN");
    fy_scope scope = fy_scope_begin();
    return finish_norm(scope, x, norm_of(x, axes, order, keepdims));
}

/* Every norm but Frobenius's is one of a vector: of sums of magnitudes, or of singular values. */
static fy_tensor *matrix_norm(const fy_tensor *x, fy_matrix_norm_kind kind) {
    static const double orders[] = {2,         INFINITY, -INFINITY, INFINITY,
                                    -INFINITY, INFINITY, -INFINITY, 1};
    if (kind == FY_NORM_FROBENIUS)
        return norm_of(x, FY_DIMS(-2, -1), orders[kind], false);
    fy_tensor *vector = NULL;
    if (kind >= FY_NORM_MAX_SINGULAR)
        fyi_svd("matrix_norm", widened(x), false, NULL, &vector, NULL);
    else
        vector = norm_of(x, FY_DIMS(kind >= FY_NORM_MAX_ROW_SUM ? -1 : -2), 1, false);
    return vector ? norm_of(vector, FY_DIMS(-1), orders[kind], false) : NULL;
}

fy_tensor *fy_matrix_norm(const fy_tensor *x, fy_matrix_norm_kind kind, bool keepdims) {
    if (fyi_check_matrices("matrix_norm", x, false) != FY_OK)
        return NULL;
    if ((unsigned)kind > FY_NORM_NUCLEAR)
        return fyi_fail_null(FY_ERR_ARGUMENT, "matrix_norm: %d is not a kind of norm", (int)kind);
    fy_scope scope = fy_scope_begin();
    fy_tensor *norm = matrix_norm(x, kind);
    return finish_norm(scope, x, keepdims ? fy_expand_dims(norm, FY_DIMS(-2, -1)) : norm);
}

static fy_status read_tolerance(const char *operation, const fy_tensor *x,
                                const fy_rank_options *given, const fy_tensor **tolerance) {
    fy_rank_options options;
    FYI_TRY(fyi_check_matrices(operation, x, false));
    FYI_TRY(fyi_options_read(operation, given, &options, sizeof options));
    FYI_TRY(fyi_check_optional(operation, options.relative_tolerance));
    *tolerance = options.relative_tolerance.tensor;
    if (!*tolerance)
        return FY_OK;
    if (!fyi_common_device(operation, 2, (const fy_tensor *[]){x, *tolerance}))
        return fyi_last_failure();
    if (fyi_kind_of(fyi_dtype_of(*tolerance)) == FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: the tolerance is %s, not real", operation,
                        fy_dtype_name(fyi_dtype_of(*tolerance)));
    fy_dims stack = fyi_stack_shape(x);
    return fyi_shape_broadcast(operation, &stack, fyi_shape_of(*tolerance), &stack);
}

/* Which of the singular values of `x` count. */
static fy_tensor *significant(const fy_tensor *x, const fy_tensor *values,
                              const fy_tensor *tolerance) {
    double epsilon = fyi_dtype_of(values) == FY_F64 ? DBL_EPSILON : FLT_EPSILON;
    if (!tolerance)
        tolerance = fy_float((double)fyi_max(fy_dim(x, -2), fy_dim(x, -1)) * epsilon);
    else if (fy_ndim(tolerance) > 0)
        tolerance = fy_expand_dims(tolerance, FY_DIMS(-1));
    return fy_greater(values, fy_mul(fy_slice(values, -1, 0, 1, 1), tolerance));
}

fy_tensor *fy_matrix_rank(const fy_tensor *x, const fy_rank_options *options) {
    const fy_tensor *tolerance;
    fy_tensor *values;
    if (read_tolerance("matrix_rank", x, options, &tolerance) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    if (fyi_svd("matrix_rank", widened(x), false, NULL, &values, NULL) != FY_OK)
        return fyi_finish(scope, NULL);
    return fyi_finish(scope,
                      fy_count_nonzero(significant(x, values, tolerance), FY_DIMS(-1), false));
}

static fy_tensor *adjoint(fy_tensor *x) {
    return fy_transpose(fyi_kind_of(fyi_dtype_of(x)) == FYI_KIND_COMPLEX ? fy_conj(x) : x);
}

fy_tensor *fy_pinv(const fy_tensor *x, const fy_rank_options *options) {
    const fy_tensor *tolerance;
    fy_tensor *u;
    fy_tensor *values;
    fy_tensor *vh;
    if (read_tolerance("pinv", x, options, &tolerance) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    if (fyi_svd("pinv", widened(x), false, &u, &values, &vh) != FY_OK)
        return fyi_finish(scope, NULL);
    fy_tensor *weights =
        fy_where(significant(x, values, tolerance), fy_reciprocal(values), fy_float(0));
    fy_tensor *weighted = fy_mul(adjoint(vh), fy_expand_dims(weights, FY_DIMS(-2)));
    fy_tensor *inverse = fy_matmul(weighted, adjoint(u));
    return fyi_finish(scope, fyi_in_type(inverse, fyi_inexact_type(fyi_dtype_of(x))));
}
