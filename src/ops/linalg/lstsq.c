/* Least squares. The triangle r of the QR factors of [a b] poses the same problem in few rows, so
 * a tall q is never formed. */
#include "ops/linalg/decompose.h"
#include "ops/linalg/rank.h"

#include <math.h>

/* A block has at least this many rows for each column, or factoring the triangles again would add
 * much work. */
#define BLOCK_HEIGHT 16
/* The columns of b that are worth factoring beside a matrix that has fewer. */
#define FEW_COLUMNS 32

enum {
    SOLUTION,
    RESIDUALS,
    RANK,
    VALUES,
    RESULTS
};

/* The r of a matrix. A tall one is cut into blocks that stay in the cache, and whose triangles
 * together have the same r. */
static fy_tensor *triangle_of(fy_tensor *x) {
    if (!x)
        return NULL;
    int64_t m = fy_dim(x, 0);
    int64_t n = fy_dim(x, 1);
    int64_t fitting = fyi_device_of(x)->tuning.second_cache_bytes / 2 /
                      (n * (int64_t)fy_dtype_size(fyi_dtype_of(x)));
    int64_t height = fyi_max(fitting, BLOCK_HEIGHT * n);
    int64_t blocks = m / height;
    fy_tensor *r;
    if (blocks < 2) {
        fy_qr(x, false, NULL, &r);
        return r;
    }
    fy_qr(fy_reshape(fy_slice(x, 0, 0, blocks * height, 1), FY_DIMS(blocks, height, n)), false,
          NULL, &r);
    fy_tensor *rest = fy_slice(x, 0, blocks * height, m, 1);
    return triangle_of(fy_concat(FY_LIST(fy_reshape(r, FY_DIMS(blocks * n, n)), rest), 0));
}

typedef struct problem {
    const fy_tensor *given; /* the caller's matrix */
    const fy_tensor *tolerance;
    fy_tensor *a;
    fy_tensor *b;
    fy_tensor *results[RESULTS];
} problem;

/* A triangle of full rank needs no singular vectors. Otherwise this leaves no solution. */
static fy_status try_substitution(problem *p) {
    int64_t n = fy_dim(p->a, 1);
    fy_tensor *triangle = fy_slice(p->a, 0, 0, n, 1);
    FYI_TRY(fyi_svd("lstsq", triangle, false, NULL, &p->results[VALUES], NULL));
    fy_tensor *counted = fyi_significant(p->given, p->results[VALUES], p->tolerance);
    fy_tensor *has_pivots = fy_not_equal(fy_diagonal(triangle, 0), fy_int(0));
    int64_t is_regular = 0;
    FYI_TRY(
        fy_item_int(fy_all(fy_logical_and(counted, has_pivots), FY_ALL_AXES, false), &is_regular));
    if (!is_regular)
        return FY_OK;
    fy_triangular_options upper = {sizeof upper, .upper = true};
    p->results[SOLUTION] = fy_solve_triangular(triangle, fy_slice(p->b, 0, 0, n, 1), &upper);
    return p->results[SOLUTION] ? FY_OK : fyi_last_failure();
}

static fy_status solve_by_svd(problem *p) {
    fy_tensor *u;
    fy_tensor *vh;
    FYI_TRY(fyi_svd("lstsq", p->a, false, &u, &p->results[VALUES], &vh));
    fy_tensor *values = p->results[VALUES];
    fy_tensor *counted = fy_view(fyi_significant(p->given, values, p->tolerance), ":, None");
    fy_tensor *weights = fy_div(fy_matmul(fyi_adjoint(u), p->b), fy_view(values, ":, None"));
    p->results[SOLUTION] = fy_matmul(fyi_adjoint(vh), fy_where(counted, weights, fy_int(0)));
    return p->results[SOLUTION] ? FY_OK : fyi_last_failure();
}

static fy_status solve(problem *p) {
    /* Factored together, a column of b that is not finite would spoil the others. */
    fy_tensor *is_finite = fy_all(fy_isfinite(p->b), FY_DIMS(0), false);
    p->b = fy_where(is_finite, p->b, fy_int(0));
    if (!p->a || !p->b)
        return fyi_last_failure();
    int64_t n = fy_dim(p->a, 1);
    if (n > 0 && fy_dim(p->a, 0) >= n && fy_dim(p->b, 1) <= fyi_max(n, FEW_COLUMNS)) {
        fy_tensor *r = triangle_of(fy_concat(FY_LIST(p->a, p->b), 1));
        p->a = fy_slice(r, 1, 0, n, 1);
        p->b = fy_slice(r, 1, n, FY_OPEN, 1);
        FYI_TRY(p->a && p->b ? try_substitution(p) : fyi_last_failure());
    }
    if (!p->results[SOLUTION])
        FYI_TRY(solve_by_svd(p));
    fy_tensor *misses = fy_abs(fy_sub(p->b, fy_matmul(p->a, p->results[SOLUTION])));
    p->results[RESIDUALS] = fy_sum(fy_square(misses), FY_DIMS(0), false);
    for (int i = SOLUTION; i <= RESIDUALS; i++)
        p->results[i] = fy_where(is_finite, p->results[i], fy_float(NAN));
    p->results[RANK] = fy_count_nonzero(fyi_significant(p->given, p->results[VALUES], p->tolerance),
                                        FY_ALL_AXES, false);
    return FY_OK;
}

/* With a = r' @ q', the shortest solution is q times that of a square problem. */
static fy_status solve_wide(problem *p) {
    fy_tensor *q;
    fy_tensor *r;
    FYI_TRY(fy_qr(fyi_adjoint(p->a), false, &q, &r));
    p->a = fyi_adjoint(r);
    FYI_TRY(solve(p));
    p->results[SOLUTION] = fy_matmul(q, p->results[SOLUTION]);
    return FY_OK;
}

static fy_status compute(problem *p, const fy_tensor *b, const fy_rank_options *options) {
    const fy_tensor *a = p->given;
    fy_dtype dtype;
    FYI_TRY(fyi_check_pair("lstsq", a, b, &dtype));
    if (fy_ndim(a) != 2 || fy_ndim(b) < 1 || fy_ndim(b) > 2 || fy_dim(a, 0) != fy_dim(b, 0))
        return fyi_fail(FY_ERR_SHAPE, "lstsq: shapes %s and %s are not (m, n), and (m) or (m, k)",
                        FYI_DIMS_TEXT(fyi_shape_of(a)), FYI_DIMS_TEXT(fyi_shape_of(b)));
    FYI_TRY(fyi_read_tolerance("lstsq", a, options, &p->tolerance));
    if (p->tolerance && fy_ndim(p->tolerance) > 0)
        return fyi_fail(FY_ERR_SHAPE, "lstsq: the tolerance has shape %s, and is not one number",
                        FYI_DIMS_TEXT(fyi_shape_of(p->tolerance)));
    const fy_tensor *typed = fy_astype(a, dtype);
    p->a = fyi_widened(typed);
    p->b = fyi_widened(fy_astype(fy_ndim(b) == 1 ? fy_view(b, ":, None") : b, dtype));
    FYI_TRY(p->a && fy_dim(a, 1) > 2 * fy_dim(a, 0) ? solve_wide(p) : solve(p));
    if (fy_ndim(b) == 1)
        p->results[SOLUTION] = fy_select(p->results[SOLUTION], 1, 0);
    for (int i = 0; i < RESULTS; i++) {
        p->results[i] = i == RANK ? fy_to(p->results[i], fyi_device_of(a))
                                  : fyi_result_for(typed, p->results[i]);
        if (!p->results[i])
            return fyi_last_failure();
    }
    return FY_OK;
}

fy_status fy_lstsq(const fy_tensor *a, const fy_tensor *b, fy_tensor **solution,
                   fy_tensor **residuals, fy_tensor **rank, fy_tensor **values,
                   const fy_rank_options *options) {
    problem p = {a};
    fy_scope scope = fy_scope_begin();
    return fyi_finish_several(scope, compute(&p, b, options), RESULTS, p.results,
                              (fy_tensor * *[]){solution, residuals, rank, values});
}
