/* What the operators need of ferry.numpy. */
#ifndef FERRY_PYTHON_NDARRAY_H
#define FERRY_PYTHON_NDARRAY_H

#include "known.h"

/* Whether the library's function gives what NumPy's operator would. One operand is an Array. */
bool has_numpy_result(binary_function function, PyObject *left, PyObject *right);

static inline bool needs_ufunc(const operation *function, PyObject *left, PyObject *right) {
    return (is_ndarray(left) || is_ndarray(right)) &&
           !has_numpy_result(function->binary, left, right);
}

/* The operator by the package's ufunc, or NotImplemented. */
PyObject *operate_as_numpy(const operation *function, PyObject *left, PyObject *right,
                           bool in_place);

#endif
