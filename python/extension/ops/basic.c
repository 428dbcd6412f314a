/* Creation, casts, choices, reductions and scans. elementwise.c has the rest of the family. */
#include "binding.h"

#define FILLED(X, name) \
    X(ARRAY, name, "!vyd", "device, dtype, shape, /", fy_##name(DEVICE(0), DTYPE(1), DIMS(2)))
#define SCAN(X, name) \
    X(ARRAY, name, "!tab", "x, axis, include_initial, /", fy_##name(TENSOR(0), INT(1), FLAG(2)))

#define FUNCTIONS(X)                                                                              \
    FILLED(X, empty)                                                                              \
    FILLED(X, zeros)                                                                              \
    FILLED(X, ones)                                                                               \
    X(ARRAY, full, "!vyde", "device, dtype, shape, value, /",                                     \
      fy_full(DEVICE(0), DTYPE(1), DIMS(2), TENSOR(3)))                                           \
    X(ARRAY, arange, "vyfff", "device, dtype, start, stop, step, /",                              \
      fy_arange(DEVICE(0), DTYPE(1), REAL(2), REAL(3), REAL(4)))                                  \
    X(ARRAY, arange_int, "vyiii", "device, dtype, start, stop, step, /",                          \
      fy_arange_int(DEVICE(0), DTYPE(1), INTEGER(2), INTEGER(3), INTEGER(4)))                     \
    X(ARRAY, linspace, "vyffib", "device, dtype, start, stop, count, endpoint, /",                \
      fy_linspace(DEVICE(0), DTYPE(1), REAL(2), REAL(3), INTEGER(4), FLAG(5)))                    \
    X(ARRAY, eye, "vyiic", "device, dtype, rows, columns, diagonal, /",                           \
      fy_eye(DEVICE(0), DTYPE(1), INTEGER(2), INTEGER(3), INTEGER(4)))                            \
    X(VERSION, astype, "!ey", "x, dtype, /", fy_astype(TENSOR(0), DTYPE(1)))                      \
    X(VERSION, to, "tvy", "x, device, dtype, /", fy_to_as(TENSOR(0), DEVICE(1), DTYPE(2)))        \
    X(VERSION, copy, "!t", "x, /", fy_copy(TENSOR(0)))                                            \
    X(ARRAY, where, "!ttt", "condition, x1, x2, /", fy_where(TENSOR(0), TENSOR(1), TENSOR(2)))    \
    X(ARRAY, clip, "!ttt", "x, low, high, /", fy_clip(TENSOR(0), TENSOR(1), TENSOR(2)))           \
    X(VERSION, reinterpret, "ty", "x, dtype, /", fy_reinterpret(TENSOR(0), DTYPE(1)))             \
    X(PAIR, frexp, "!t", "x, /", fy_frexp(TENSOR(0), &results[0], &results[1]))                   \
    X(PAIR, modf, "!t", "x, /", fy_modf(TENSOR(0), &results[0], &results[1]))                     \
    X(ARRAY, isclose, "!ttttb", "x1, x2, relative, absolute, equal_nan, /",                       \
      fy_isclose(TENSOR(0), TENSOR(1), OPTIONS(fy_isclose_options, GIVEN(2), GIVEN(3), FLAG(4)))) \
    X(ARRAY, nan_to_num, "!tooo", "x, nan, positive, negative, /",                                \
      fy_nan_to_num(TENSOR(0), OPTIONS(fy_nan_to_num_options, GIVEN(1), GIVEN(2), GIVEN(3))))     \
    REDUCTION(X, sum)                                                                             \
    REDUCTION(X, prod)                                                                            \
    REDUCTION(X, min)                                                                             \
    REDUCTION(X, max)                                                                             \
    REDUCTION(X, argmin)                                                                          \
    REDUCTION(X, argmax)                                                                          \
    REDUCTION(X, any)                                                                             \
    REDUCTION(X, all)                                                                             \
    REDUCTION(X, count_nonzero)                                                                   \
    X(ARRAY, cumulative_max, "!ta", "x, axis, /", fy_cumulative_max(TENSOR(0), INT(1)))           \
    X(ARRAY, cumulative_min, "!ta", "x, axis, /", fy_cumulative_min(TENSOR(0), INT(1)))           \
    SCAN(X, cumulative_sum)                                                                       \
    SCAN(X, cumulative_prod)

FUNCTIONS(DEFINE_ROW)

PyMethodDef basic_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
