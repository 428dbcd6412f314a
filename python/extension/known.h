/* A 0-d array whose value the host knows has no tensor until something asks for one. These are the
 * shortcuts that it allows. Each returns false, with no exception, if the general way is needed. */
#ifndef FERRY_PYTHON_KNOWN_H
#define FERRY_PYTHON_KNOWN_H

#include "binding.h"

/* A function of the library, and its number for fy_known_apply. */
typedef struct operation {
    const char *name; /* with "fy_" */
    unary_function unary;
    binary_function binary;
    int number; /* plus 2; 0 until it has been looked up */
} operation;

#define UNARY(function) \
    { #function, function }
#define BINARY(function) \
    { #function, NULL, function }

/* By Py_LT and its relatives. */
extern operation comparisons[Py_GE + 1];

/* apply_unary and apply_binary, by the shortcut where it applies. */
PyObject *operate_on_one(operation *function, PyObject *x);
PyObject *operate(operation *function, PyObject *hook, PyObject *left, PyObject *right);

PyObject *array_from_known(const fy_known *value);

/* `right` is NULL for a function of one operand. */
bool calculate(operation *function, PyObject *left, PyObject *right, fy_known *result);

/* The value of a 0-d array, or of one of Python's real numbers, in `room` or where it lies. */
const fy_known *known_of(PyObject *object, fy_known *room);

/* For an array that has no tensor, and whose type makes the answer a matter of copying bits. */
bool known_truth(PyObject *array, bool *truth);
bool known_integer(PyObject *array, int64_t *integer);
bool known_real(PyObject *array, double *real);

#endif
