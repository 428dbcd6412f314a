/* Reading, writing and finding elements by position. subscript.c has x[key]. */
#include "binding.h"

#define MODE(n) ((fy_index_mode)INT(n))
#define SCATTER(X, how)                                                    \
    X(STATUS, scatter_##how, "wdHea", "x, axes, indices, values, mode, /", \
      fy_scatter_##how(TENSOR(0), DIMS(1), LIST(2), TENSOR(3), MODE(4)))

#define FUNCTIONS(X)                                                                              \
    X(ARRAY, take, "thaa", "x, indices, axis, mode, /",                                           \
      fy_take(TENSOR(0), TENSOR(1), INT(2), MODE(3)))                                             \
    X(ARRAY, take_along_axis, "thaa", "x, indices, axis, mode, /",                                \
      fy_take_along_axis(TENSOR(0), TENSOR(1), INT(2), MODE(3)))                                  \
    X(STATUS, put, "wheaa", "x, indices, values, axis, mode, /",                                  \
      fy_put(TENSOR(0), TENSOR(1), TENSOR(2), INT(3), MODE(4)))                                   \
    X(STATUS, put_along_axis, "wheaa", "x, indices, values, axis, mode, /",                       \
      fy_put_along_axis(TENSOR(0), TENSOR(1), TENSOR(2), INT(3), MODE(4)))                        \
    SCATTER(X, add)                                                                               \
    SCATTER(X, mul)                                                                               \
    SCATTER(X, max)                                                                               \
    SCATTER(X, min)                                                                               \
    X(ARRAY, searchsorted, "ttob", "edges, values, sorter, right, /",                             \
      fy_searchsorted(TENSOR(0), TENSOR(1), OPTIONS(fy_searchsorted_options, GIVEN(2), FLAG(3)))) \
    X(ARRAY, nonzero, "t", "x, /", fy_nonzero(TENSOR(0)))                                         \
    X(ARRAY, flatnonzero, "t", "x, /", fy_flatnonzero(TENSOR(0)))

FUNCTIONS(DEFINE_ROW)

PyMethodDef index_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
