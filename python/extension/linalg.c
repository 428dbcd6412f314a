/* Linear algebra. ferry.linalg gives these their public signatures. */
#include "binding.h"

#define OF_MATRICES(X, name) X(ARRAY, name, "t", fy_##name(TENSOR(0)))
#define PAIR_OF_MATRICES(X, name) X(PAIR, name, "t", fy_##name(TENSOR(0), &results[0], &results[1]))
#define WITH_TOLERANCE(X, name) \
    X(ARRAY, name, "to", fy_##name(TENSOR(0), OPTIONS(fy_rank_options, GIVEN(1))))

#define FUNCTIONS(X)                                                                               \
    OF_MATRICES(X, inv)                                                                            \
    OF_MATRICES(X, det)                                                                            \
    OF_MATRICES(X, svdvals)                                                                        \
    OF_MATRICES(X, eigvalsh)                                                                       \
    OF_MATRICES(X, eigvals)                                                                        \
    PAIR_OF_MATRICES(X, lu_factor)                                                                 \
    PAIR_OF_MATRICES(X, slogdet)                                                                   \
    PAIR_OF_MATRICES(X, eigh)                                                                      \
    PAIR_OF_MATRICES(X, eig)                                                                       \
    WITH_TOLERANCE(X, matrix_rank)                                                                 \
    WITH_TOLERANCE(X, pinv)                                                                        \
    X(ARRAY, solve, "tt", fy_solve(TENSOR(0), TENSOR(1)))                                          \
    X(ARRAY, solve_triangular, "ttbb",                                                             \
      fy_solve_triangular(TENSOR(0), TENSOR(1), OPTIONS(fy_triangular_options, FLAG(2), FLAG(3)))) \
    X(ARRAY, lu_solve, "ttt", fy_lu_solve(TENSOR(0), TENSOR(1), TENSOR(2)))                        \
    X(ARRAY, cholesky, "tb", fy_cholesky(TENSOR(0), FLAG(1)))                                      \
    X(ARRAY, matrix_power, "ti", fy_matrix_power(TENSOR(0), INTEGER(1)))                           \
    X(PAIR, qr, "tb", fy_qr(TENSOR(0), FLAG(1), &results[0], &results[1]))                         \
    X(THREE, svd, "tb", fy_svd(TENSOR(0), FLAG(1), &results[0], &results[1], &results[2]))         \
    X(ARRAY, vector_norm, "txfb", fy_vector_norm(TENSOR(0), DIMS(1), REAL(2), FLAG(3)))            \
    X(ARRAY, matrix_norm, "tab", fy_matrix_norm(TENSOR(0), (fy_matrix_norm_kind)INT(1), FLAG(2)))  \
    X(ARRAY, diagonal, "tc", fy_diagonal(TENSOR(0), INTEGER(1)))                                   \
    X(ARRAY, trace, "tc", fy_trace(TENSOR(0), INTEGER(1)))                                         \
    X(ARRAY, outer, "tt", fy_outer(TENSOR(0), TENSOR(1)))                                          \
    X(ARRAY, cross, "tta", fy_cross(TENSOR(0), TENSOR(1), INT(2)))

#define RETURN_THREE(expression) RETURN_ARRAYS(3, expression)

FUNCTIONS(DEFINE_ROW)

PyMethodDef linalg_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
