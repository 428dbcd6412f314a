/* Linear algebra. ferry.linalg gives these their public signatures. */
#include "binding.h"

#define OF_MATRICES(X, name) X(ARRAY, name, "t", "x, /", fy_##name(TENSOR(0)))
#define PAIR_OF_MATRICES(X, name) \
    X(PAIR, name, "t", "x, /", fy_##name(TENSOR(0), &results[0], &results[1]))
#define WITH_TOLERANCE(X, name) \
    X(ARRAY, name, "to", "x, rtol, /", fy_##name(TENSOR(0), OPTIONS(fy_rank_options, GIVEN(1))))

static fy_tensor *qr_triangle(const fy_tensor *x) {
    fy_tensor *r;
    fy_qr(x, false, NULL, &r);
    return r;
}

#define FUNCTIONS(X)                                                                               \
    OF_MATRICES(X, inv)                                                                            \
    OF_MATRICES(X, det)                                                                            \
    OF_MATRICES(X, svdvals)                                                                        \
    OF_MATRICES(X, eigvalsh)                                                                       \
    OF_MATRICES(X, eigvals)                                                                        \
    PAIR_OF_MATRICES(X, lu)                                                                        \
    PAIR_OF_MATRICES(X, lu_factor)                                                                 \
    PAIR_OF_MATRICES(X, slogdet)                                                                   \
    PAIR_OF_MATRICES(X, eigh)                                                                      \
    PAIR_OF_MATRICES(X, eig)                                                                       \
    WITH_TOLERANCE(X, matrix_rank)                                                                 \
    WITH_TOLERANCE(X, pinv)                                                                        \
    X(ARRAY, solve, "tt", "a, b, /", fy_solve(TENSOR(0), TENSOR(1)))                               \
    X(ARRAY, solve_triangular, "ttbb", "a, b, upper, unit_diagonal, /",                            \
      fy_solve_triangular(TENSOR(0), TENSOR(1), OPTIONS(fy_triangular_options, FLAG(2), FLAG(3)))) \
    X(ARRAY, lu_solve, "ttt", "lu, pivots, b, /", fy_lu_solve(TENSOR(0), TENSOR(1), TENSOR(2)))    \
    X(ARRAY, cholesky, "tb", "x, upper, /", fy_cholesky(TENSOR(0), FLAG(1)))                       \
    X(ARRAY, matrix_power, "ti", "x, n, /", fy_matrix_power(TENSOR(0), INTEGER(1)))                \
    X(PAIR, qr, "tb", "x, complete, /", fy_qr(TENSOR(0), FLAG(1), &results[0], &results[1]))       \
    X(ARRAY, qr_triangle, "t", "x, /", qr_triangle(TENSOR(0)))                                     \
    X(THREE, svd, "tb", "x, full_matrices, /",                                                     \
      fy_svd(TENSOR(0), FLAG(1), &results[0], &results[1], &results[2]))                           \
    X(FOUR, lstsq, "tto", "a, b, rtol, /",                                                         \
      fy_lstsq(TENSOR(0), TENSOR(1), &results[0], &results[1], &results[2], &results[3],           \
               OPTIONS(fy_rank_options, GIVEN(2))))                                                \
    X(ARRAY, vector_norm, "txfb", "x, axes, order, keepdims, /",                                   \
      fy_vector_norm(TENSOR(0), DIMS(1), REAL(2), FLAG(3)))                                        \
    X(ARRAY, matrix_norm, "tab", "x, kind, keepdims, /",                                           \
      fy_matrix_norm(TENSOR(0), (fy_matrix_norm_kind)INT(1), FLAG(2)))                             \
    X(VERSION, diagonal, "tc", "x, offset, /", fy_diagonal(TENSOR(0), INTEGER(1)))                 \
    X(ARRAY, trace, "tc", "x, offset, /", fy_trace(TENSOR(0), INTEGER(1)))                         \
    X(ARRAY, outer, "tt", "x1, x2, /", fy_outer(TENSOR(0), TENSOR(1)))                             \
    X(ARRAY, cross, "tta", "x1, x2, axis, /", fy_cross(TENSOR(0), TENSOR(1), INT(2)))

#define RETURN_THREE(expression) RETURN_ARRAYS(3, expression)
#define RETURN_FOUR(expression) RETURN_ARRAYS(4, expression)

FUNCTIONS(DEFINE_ROW)

BINDING(linalg_provider) {
    BEGIN_CALL("v");
    const char *name = fy_linalg_provider(DEVICE(0));
    return end_call(&call, name != NULL) ? PyUnicode_FromString(name) : NULL;
}

PyMethodDef linalg_functions[] = {FUNCTIONS(ROW_ENTRY) ENTRY(linalg_provider, "device, /"){NULL}};
