/* Products. */
#include "binding.h"

#define FUNCTIONS(X)                                                             \
    X(ARRAY, matmul, "ttb", "x1, x2, allow_tf32, /",                             \
      fy_matmul_with(TENSOR(0), TENSOR(1), OPTIONS(fy_matmul_options, FLAG(2)))) \
    X(ARRAY, tensordot, "ttdd", "x1, x2, axes1, axes2, /",                       \
      fy_tensordot(TENSOR(0), TENSOR(1), DIMS(2), DIMS(3)))                      \
    X(ARRAY, vecdot, "tta", "x1, x2, axis, /", fy_vecdot(TENSOR(0), TENSOR(1), INT(2)))

FUNCTIONS(DEFINE_ROW)

PyMethodDef matmul_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
