/* Sorting. */
#include "binding.h"

#define SORT(X, name) \
    X(ARRAY, name, "!tab", "x, axis, descending, /", fy_##name(TENSOR(0), INT(1), FLAG(2)))

#define FUNCTIONS(X)                                 \
    SORT(X, sort)                                    \
    SORT(X, argsort)                                 \
    X(PAIR, top_k, "tiab", "x, k, axis, largest, /", \
      fy_top_k(TENSOR(0), INTEGER(1), INT(2), FLAG(3), &results[0], &results[1]))

FUNCTIONS(DEFINE_ROW)

PyMethodDef sort_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
