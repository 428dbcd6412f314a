/* The type ferry.numpy.ndarray: an Array whose operators follow NumPy's rules. It shares their code
 * wherever the library's rules give the same, and asks the package's ufuncs for the rest. */
#include "ndarray.h"

static PyObject *operator_hook;
PyObject *numpy_dtypes[FY_C128 + 1];
static PyObject *numpy_float64;

/* Python's numbers, which come after the 15 types. */
enum {
    WEAK_INTEGER = FY_C128 + 1,
    WEAK_REAL,
    WEAK_COMPLEX
};

/* FY_DEFAULT_TYPE for what has to be converted first. */
static int type_of_operand(PyObject *object, fy_dtype meets) {
    if (is_array(object))
        return (int)dtype_of(object);
    if (PyFloat_CheckExact(object))
        return WEAK_REAL;
    if (PyLong_CheckExact(object))
        return WEAK_INTEGER;
    if ((PyObject *)Py_TYPE(object) == numpy_float64)
        return meets == FY_F64 || meets == FY_C128 ? WEAK_REAL : FY_DEFAULT_TYPE;
    return PyComplex_CheckExact(object) ? WEAK_COMPLEX : FY_DEFAULT_TYPE;
}

/* The higher of the two types if both libraries promote them alike, or else FY_DEFAULT_TYPE. */
static fy_dtype agreed_type(fy_dtype own, int other) {
    if (other == WEAK_INTEGER)
        return own > FY_BOOL ? own : FY_DEFAULT_TYPE;
    if (other == WEAK_REAL)
        return own >= FY_F16 ? own : FY_DEFAULT_TYPE;
    if (other == WEAK_COMPLEX)
        return own >= FY_F16 ? FY_C128 : FY_DEFAULT_TYPE;
    fy_dtype low = (int)own < other ? own : (fy_dtype)other;
    fy_dtype high = (int)own < other ? (fy_dtype)other : own;
    bool agrees = low == high || low == FY_BOOL || low >= FY_F16 || high < FY_U64 ||
                  high == FY_F64 || high == FY_C128;
    return agrees && low != FY_DEFAULT_TYPE ? high : FY_DEFAULT_TYPE;
}

bool has_numpy_result(binary_function function, PyObject *left, PyObject *right) {
    PyObject *array = is_array(left) ? left : right;
    fy_dtype own = dtype_of(array);
    fy_dtype dtype = agreed_type(own, type_of_operand(array == left ? right : left, own));
    if (dtype >= FY_C64)
        return function != fy_less && function != fy_less_equal && function != fy_greater &&
               function != fy_greater_equal;
    if (dtype > FY_BOOL)
        return dtype >= FY_F16 || (function != fy_div && function != fy_pow);
    return dtype == FY_BOOL &&
           (function == fy_bitwise_and || function == fy_bitwise_or || function == fy_bitwise_xor);
}

PyObject *operate_as_numpy(const operation *function, PyObject *left, PyObject *right,
                           bool in_place) {
    return PyObject_CallFunction(operator_hook, "sOOO", function->name, left, right,
                                 in_place ? Py_True : Py_False);
}

PyObject *as_ndarrays(PyObject *tuple) {
    for (Py_ssize_t i = 0; tuple && i < PyTuple_Size(tuple); i++)
        as_ndarray(PyTuple_GetItem(tuple, i), true);
    return tuple;
}

static PyObject *refuse_object(PyObject *object) {
    return PyErr_Format(PyExc_TypeError, "expected an array, not %R", Py_TYPE(object));
}

/* Another object for the same elements. */
BINDING(to_ndarray) {
    if (count != 2)
        return refuse_count(2, count);
    if (!is_array(objects[0]))
        return refuse_object(objects[0]);
    if (!operator_hook)
        return PyErr_Format(PyExc_RuntimeError, "ferry.numpy has not been imported");
    PyObject *result =
        result_from(fy_retain(tensor_of(objects[0])), ((array_object *)objects[0])->of_light);
    return as_ndarray(result, objects[1] == Py_True);
}

/* The same as a plain Array. */
static PyObject *to_array(PyObject *self, PyObject *x) {
    return is_array(x) ? result_from(fy_retain(tensor_of(x)), ((array_object *)x)->of_light)
                       : refuse_object(x);
}

static PyObject *bound_is_scalar(PyObject *self, PyObject *x) {
    return PyBool_FromLong(is_scalar(x));
}

/* For the device of an array, or for a device. */
static PyObject *has_fp64(PyObject *self, PyObject *where) {
    static const fy_device *last_with_fp64;
    fy_device *device = is_array(where) ? fy_device_of(tensor_of(where)) : parse_device(where);
    if (!device)
        return PyErr_Occurred() ? NULL : raise_error();
    if (device == last_with_fp64)
        return Py_NewRef(Py_True);
    fy_device_properties info = {sizeof info};
    PyThreadState *thread = release_gil();
    fy_status status = fy_device_info(device, &info);
    reacquire(thread);
    if (status != FY_OK)
        return raise_error();
    if (info.has_fp64)
        last_with_fp64 = device;
    return PyBool_FromLong(info.has_fp64);
}

static PyObject *set_numpy_hooks(PyObject *self, PyObject *arguments) {
    PyObject *dtypes;
    if (!PyArg_ParseTuple(arguments, "OOO", &dtypes, &numpy_float64, &operator_hook))
        return NULL;
    Py_INCREF(arguments);
    return keep_dtypes(dtypes, numpy_dtypes) ? Py_NewRef(Py_None) : NULL;
}

#define ENTRIES                                                                      \
    ENTRY(to_ndarray, "x, is_scalar, /")                                             \
    PLAIN_ENTRY(to_array, METH_O, "x, /")                                            \
    PLAIN_ENTRY(has_fp64, METH_O, "where, /")                                        \
    PLAIN_ENTRY(set_numpy_hooks, METH_VARARGS, "dtypes, float64, operator_hook, /"){ \
        "is_scalar", bound_is_scalar, METH_O, SIGNATURE(is_scalar, "x, /")},

PyMethodDef ndarray_functions[] = {ENTRIES{NULL}};

static PyObject *get_dtype(PyObject *self, void *unused) {
    return Py_NewRef(numpy_dtypes[dtype_of(self)]);
}

static PyGetSetDef properties[] = {{"dtype", get_dtype, NULL, "The type of the elements.", NULL},
                                   {NULL}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "An array on a device that has NumPy's methods and rules of promotion."},
    {Py_tp_dealloc, array_dealloc},
    {Py_tp_getset, properties},
    {0, NULL}};

/* ferry/numpy/_methods.py adds to it. */
PyType_Spec ndarray_spec = {"ferry.numpy.ndarray", sizeof(array_object), 0,
                            Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
