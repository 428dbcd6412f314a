/* Determinants: products of LU's pivots, which for integers are then made whole. */
#include "ops/linalg/blocked.h"
#include "tensor/scope.h"

/* The determinant if `count` is 1; else its sign and its logarithm. */
static fy_status from_pivots(const fyi_stack *a, const fy_tensor *pivots, size_t count,
                             fy_tensor **results) {
    fy_dims shape = fyi_stack_shape(a->tensor);
    const fy_dtype types[] = {fyi_dtype_of(a->tensor), fyi_real_type(fyi_dtype_of(a->tensor))};
    for (size_t i = 0; i < count; i++) {
        results[i] = fyi_empty(a->operation, fyi_device_of(a->tensor), types[i], &shape);
        if (!results[i])
            return fyi_last_failure();
    }
    return fyi_multiply_pivots(a, pivots, results[0], count > 1 ? results[1] : NULL);
}

/* The number nearest to an f64 estimate that the determinant of the integers `x` can be. With its
 * residue modulo 2^64, that is the determinant itself unless the estimate is off by 2^63. */
static fy_tensor *made_whole(const char *operation, const fy_tensor *x, const fy_tensor *estimate) {
    /* Adding 0 takes the sign off a zero. */
    if (fy_size(x) == 0 || fy_dim(x, -1) > FYI_MOST_RESIDUE_ROWS)
        return fy_add(fy_round(estimate), fy_float(0));
    fyi_stack a;
    fy_tensor *residues;
    if (fyi_stack_copy(operation, fy_to_as(x, fyi_device_of(estimate), FY_U64), FY_U64, &a) !=
            FY_OK ||
        fyi_determinant_residues(&a, &residues) != FY_OK)
        return NULL;
    fy_tensor *low = fy_astype(fyi_reinterpret(residues, FY_I64), FY_F64);
    fy_tensor *high = fy_round(fy_mul(fy_sub(estimate, low), fy_float(0x1p-64)));
    return fy_add(fy_mul(high, fy_float(0x1p64)), low);
}

static fy_status of_integers(const fy_tensor *x, const fyi_stack *a, const fy_tensor *pivots,
                             size_t count, fy_tensor **results) {
    fy_tensor *estimate = results[0];
    if (count > 1)
        FYI_TRY(from_pivots(a, pivots, 1, &estimate));
    fy_tensor *whole = made_whole(a->operation, x, estimate);
    if (count > 1) {
        fy_tensor *fits = fy_isfinite(whole);
        results[0] = fy_where(fits, fy_sign(whole), results[0]);
        results[1] = fy_where(fits, fy_log(fy_abs(whole)), results[1]);
    } else {
        results[0] = whole;
    }
    return whole ? FY_OK : fyi_last_failure();
}

static fy_status determinant(const char *operation, const fy_tensor *x, size_t count,
                             fy_tensor **results) {
    fyi_stack a;
    fy_tensor *pivots;
    FYI_TRY(fyi_stack_to_factor(operation, x, true, &a));
    FYI_TRY(fyi_factor_lu(&a, &pivots));
    FYI_TRY(from_pivots(&a, pivots, count, results));
    if (!fyi_is_inexact(fyi_dtype_of(x)))
        FYI_TRY(of_integers(x, &a, pivots, count, results));
    for (size_t i = 0; i < count; i++)
        results[i] = fyi_result_for(x, results[i]);
    return FY_OK;
}

fy_tensor *fy_det(const fy_tensor *x) {
    fy_tensor *result = NULL;
    fy_scope scope = fy_scope_begin();
    fy_status status = determinant("det", x, 1, &result);
    return fyi_finish(scope, status == FY_OK ? result : NULL);
}

fy_status fy_slogdet(const fy_tensor *x, fy_tensor **sign, fy_tensor **logarithm) {
    fy_tensor *results[2] = {0};
    fy_scope scope = fy_scope_begin();
    fy_status status = determinant("slogdet", x, 2, results);
    return fyi_finish_several(scope, status, 2, results, (fy_tensor * *[]){sign, logarithm});
}
