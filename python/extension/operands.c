/* Python's numbers as weak scalars. The package's hooks convert all other operands. */
#include "binding.h"

#include <math.h>

static bool is_integer_type(fy_dtype dtype) {
    return dtype >= FY_I8 && dtype < FY_F16;
}

/* An integer that lies between two doubles takes the odd one, which no narrower type rounds as a
 * tie. */
double double_for(PyObject *number, fy_dtype dtype) {
    double nearest = PyFloat_AsDouble(number);
    uint64_t bits;
    memcpy(&bits, &nearest, sizeof bits);
    if (fabs(nearest) < 0x1p53 || dtype == FY_F64 || dtype == FY_C128 || bits % 2 == 1)
        return nearest;
    PyObject *rounded = PyFloat_FromDouble(nearest);
    if (rounded && PyObject_RichCompareBool(number, rounded, Py_NE) == 1) {
        bool is_above = PyObject_RichCompareBool(number, rounded, Py_GT) == 1;
        nearest = nextafter(nearest, is_above ? INFINITY : -INFINITY);
    }
    Py_XDECREF(rounded);
    return nearest;
}

static bool as_uint64(PyObject *integer, uint64_t *value) {
    *value = PyLong_AsUnsignedLongLong(integer);
    bool fits = !PyErr_Occurred();
    PyErr_Clear();
    return fits;
}

fy_tensor *plain_number(PyObject *object) {
    if (PyFloat_CheckExact(object))
        return fy_float(PyFloat_AsDouble(object));
    if (!PyLong_CheckExact(object))
        return NULL;
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    return overflow ? NULL : fy_int(value);
}

bool is_exact_operand(PyObject *object) {
    if (is_array(object) || PyFloat_Check(object))
        return true;
    if (!PyLong_Check(object))
        return PyComplex_Check(object);
    int overflow;
    PyLong_AsLongLongAndOverflow(object, &overflow);
    return !overflow || as_uint64(object, &(uint64_t){0});
}

static PyObject *integer_operand(PyObject *object, fy_dtype meets) {
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (!overflow)
        return array_from(fy_int(value));
    uint64_t natural;
    if (as_uint64(object, &natural))
        return array_from(fy_uint(natural));
    if (meets < FY_F16)
        return PyErr_Format(PyExc_OverflowError, "the integer %R does not fit in 64 bits", object);
    double real = double_for(object, meets);
    return PyErr_Occurred() ? NULL : array_from(fy_float(real));
}

static PyObject *plain_operand(PyObject *object, fy_dtype meets) {
    if (is_array(object))
        return Py_NewRef(object);
    if (PyBool_Check(object))
        return array_from(fy_bool(object == Py_True));
    if (PyLong_Check(object))
        return integer_operand(object, meets);
    if (PyFloat_Check(object))
        return array_from(fy_float(PyFloat_AsDouble(object)));
    if (PyComplex_Check(object))
        return array_from(
            fy_complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object)));
    return Py_NewRef(Py_NotImplemented);
}

PyObject *as_operand(PyObject *object, PyObject *peer, PyObject *hook) {
    if (is_array(object))
        return Py_NewRef(object);
    fy_dtype meets = peer ? fy_dtype_of(tensor_of(peer)) : FY_DEFAULT_TYPE;
    PyObject *operand = plain_operand(object, meets);
    if (operand != Py_NotImplemented)
        return operand;
    Py_DECREF(operand);
    PyObject *converted = PyObject_CallFunctionObjArgs(hook, object, peer ? peer : Py_None, NULL);
    operand = converted ? plain_operand(converted, meets) : NULL;
    Py_XDECREF(converted);
    return operand;
}

static PyObject *require(PyObject *operand, PyObject *object) {
    if (operand != Py_NotImplemented)
        return operand;
    Py_DECREF(operand);
    return PyErr_Format(PyExc_TypeError, "expected an array or a number, not %R", Py_TYPE(object));
}

PyObject *require_operand(PyObject *object, PyObject *peer, PyObject *hook) {
    return require(as_operand(object, peer, hook), object);
}

/* A float is truncated here, so that the library checks it as it does an integer. */
static PyObject *plain_values(PyObject *object, fy_dtype dtype) {
    if (!is_integer_type(dtype) || !PyFloat_Check(object))
        return plain_operand(object, dtype);
    PyObject *whole = PyLong_FromDouble(PyFloat_AsDouble(object));
    PyObject *values = whole ? integer_operand(whole, dtype) : NULL;
    Py_XDECREF(whole);
    return values;
}

PyObject *require_values(PyObject *object, PyObject *where, fy_dtype dtype) {
    PyObject *values = plain_values(object, dtype);
    if (values != Py_NotImplemented)
        return values;
    Py_DECREF(values);
    PyObject *type = dtype == FY_DEFAULT_TYPE ? Py_None : hooks.dtypes[dtype];
    PyObject *converted = PyObject_CallFunctionObjArgs(hooks.values, object, where, type, NULL);
    values = converted ? plain_values(converted, dtype) : NULL;
    Py_XDECREF(converted);
    return require(values, object);
}
