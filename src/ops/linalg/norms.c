/* Norms of matrices, and the functions that weigh singular values. */
#include "ops/linalg/decompose.h"
#include "ops/linalg/rank.h"
#include "ops/statistics/vector_norm.h"

#include <float.h>
#include <math.h>

fy_tensor *fyi_widened(const fy_tensor *x) {
    x = fyi_precise(x);
    return x ? fy_to_as(x, fyi_device_of(x), fyi_compute_type(fyi_dtype_of(x))) : NULL;
}

/* Every norm but Frobenius's is one of a vector: of sums of magnitudes, or of singular values. */
static fy_tensor *matrix_norm(const fy_tensor *x, fy_matrix_norm_kind kind) {
    static const double orders[] = {2,         INFINITY, -INFINITY, INFINITY,
                                    -INFINITY, INFINITY, -INFINITY, 1};
    if (kind == FY_NORM_FROBENIUS)
        return fyi_vector_norm(x, FY_DIMS(-2, -1), orders[kind], false);
    fy_tensor *vector = NULL;
    if (kind >= FY_NORM_MAX_SINGULAR)
        fyi_svd("matrix_norm", fyi_widened(x), false, NULL, &vector, NULL);
    else
        vector = fyi_vector_norm(x, FY_DIMS(kind >= FY_NORM_MAX_ROW_SUM ? -1 : -2), 1, false);
    return fyi_vector_norm(vector, FY_DIMS(-1), orders[kind], false);
}

fy_tensor *fy_matrix_norm(const fy_tensor *x, fy_matrix_norm_kind kind, bool keepdims) {
    if (fyi_check_matrices("matrix_norm", x, false) != FY_OK)
        return NULL;
    if ((unsigned)kind > FY_NORM_NUCLEAR)
        return fyi_fail_null(FY_ERR_ARGUMENT, "matrix_norm: %d is not a kind of norm", (int)kind);
    fy_scope scope = fy_scope_begin();
    fy_tensor *norm = matrix_norm(x, kind);
    return fyi_finish(scope,
                      fyi_result_for(x, keepdims ? fy_expand_dims(norm, FY_DIMS(-2, -1)) : norm));
}

fy_status fyi_read_tolerance(const char *operation, const fy_tensor *x,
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
    if (fyi_holds_complex(*tolerance))
        return fyi_fail(FY_ERR_TYPE, "%s: the tolerance is %s, not real", operation,
                        fy_dtype_name(fyi_dtype_of(*tolerance)));
    fy_dims stack = fyi_stack_shape(x);
    return fyi_shape_broadcast(operation, &stack, fyi_shape_of(*tolerance), &stack);
}

/* A power of two for each matrix, by which its singular values and their reciprocals fit the type.
 * It is 1 but for the ends of the range. */
static fy_tensor *scales_of(const fy_tensor *x) {
    if (!x)
        return NULL;
    double high = fyi_needs_fp64(fyi_dtype_of(x)) ? 0x1p960 : 0x1p64;
    fy_tensor *largest = fyi_vector_norm(x, FY_DIMS(-2, -1), INFINITY, true);
    return fy_where(
        fy_greater(largest, fy_float(high)), fy_float(0x1p-64),
        fy_where(fy_less(largest, fy_float(1 / high)), fy_float(0x1p64), fy_ones_like(largest)));
}

fy_tensor *fyi_significant(const fy_tensor *x, const fy_tensor *values,
                           const fy_tensor *tolerance) {
    double epsilon = fyi_dtype_of(values) == FY_F64 ? DBL_EPSILON : FLT_EPSILON;
    if (!tolerance)
        tolerance = fy_float((double)fyi_max(fy_dim(x, -2), fy_dim(x, -1)) * epsilon);
    else if (fy_ndim(tolerance) > 0)
        tolerance = fy_expand_dims(tolerance, FY_DIMS(-1));
    if (fyi_device_of(x) != fyi_device_of(values))
        tolerance = fy_to(tolerance, fyi_device_of(values));
    return fy_greater(values, fy_mul(fy_slice(values, -1, 0, 1, 1), tolerance));
}

fy_tensor *fy_matrix_rank(const fy_tensor *x, const fy_rank_options *options) {
    const fy_tensor *tolerance;
    fy_tensor *values;
    if (fyi_read_tolerance("matrix_rank", x, options, &tolerance) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *wide = fyi_widened(x);
    if (fyi_svd("matrix_rank", fy_mul(wide, scales_of(wide)), false, NULL, &values, NULL) != FY_OK)
        return fyi_finish(scope, NULL);
    fy_tensor *ranks = fy_count_nonzero(fyi_significant(x, values, tolerance), FY_DIMS(-1), false);
    return fyi_finish(scope, fy_to(ranks, fyi_device_of(x)));
}

fy_tensor *fyi_adjoint(fy_tensor *x) {
    return fy_transpose(fyi_holds_complex(x) ? fy_conj(x) : x);
}

fy_tensor *fy_pinv(const fy_tensor *x, const fy_rank_options *options) {
    const fy_tensor *tolerance;
    fy_tensor *u;
    fy_tensor *values;
    fy_tensor *vh;
    if (fyi_read_tolerance("pinv", x, options, &tolerance) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *wide = fyi_widened(x);
    fy_tensor *scales = scales_of(wide);
    if (fyi_svd("pinv", fy_mul(wide, scales), false, &u, &values, &vh) != FY_OK)
        return fyi_finish(scope, NULL);
    fy_tensor *weights =
        fy_where(fyi_significant(x, values, tolerance), fy_reciprocal(values), fy_float(0));
    fy_tensor *weighted = fy_mul(fyi_adjoint(vh), fy_expand_dims(weights, FY_DIMS(-2)));
    fy_tensor *inverse = fy_mul(fy_matmul(weighted, fyi_adjoint(u)), scales);
    return fyi_finish(scope, fyi_result_for(x, inverse));
}
