/* Products. */
#include "binding.h"

#define FUNCTIONS(X)                                                                          \
    X(ARRAY, matmul, "ttby", "x1, x2, allow_tf32, dtype, /",                                  \
      fy_matmul_with(TENSOR(0), TENSOR(1), OPTIONS(fy_matmul_options, FLAG(2), 0, DTYPE(3)))) \
    X(ARRAY, linear, "ttoy", "x, weights, bias, dtype, /",                                    \
      fy_linear(TENSOR(0), TENSOR(1), OPTIONS(fy_linear_options, GIVEN(2), DTYPE(3))))        \
    X(ARRAY, quantize, "ta", "x, bits, /", fy_quantize(TENSOR(0), (fy_quantization)INT(1)))   \
    X(ARRAY, dequantize, "ty", "blocks, dtype, /", fy_dequantize(TENSOR(0), DTYPE(1)))        \
    X(ARRAY, tensordot, "ttdd", "x1, x2, axes1, axes2, /",                                    \
      fy_tensordot(TENSOR(0), TENSOR(1), DIMS(2), DIMS(3)))                                   \
    X(ARRAY, einsum, "ls", "operands, subscripts, /", fy_einsum(LIST(0), TEXT(1)))            \
    X(ARRAY, vecdot, "tta", "x1, x2, axis, /", fy_vecdot(TENSOR(0), TENSOR(1), INT(2)))

FUNCTIONS(DEFINE_ROW)

BINDING(einsum_path) {
    BEGIN_CALL("ls");
    fy_einsum_step steps[FY_EINSUM_MAX_OPERANDS];
    Py_ssize_t length = (Py_ssize_t)LENGTH(0) - 1;
    if (!end_call(&call, fy_einsum_path(LIST(0), TEXT(1), steps) == FY_OK))
        return NULL;
    PyObject *list = PyList_New(length);
    for (Py_ssize_t i = 0; list && i < length; i++) {
        PyObject *step = Py_BuildValue("nnd", (Py_ssize_t)steps[i].first,
                                       (Py_ssize_t)steps[i].second, steps[i].multiplications);
        if (!step || PyList_SetItem(list, i, step) < 0)
            Py_CLEAR(list);
    }
    return list;
}

PyMethodDef matmul_functions[] = {FUNCTIONS(ROW_ENTRY)
                                      ENTRY(einsum_path, "operands, subscripts, /"){NULL}};
