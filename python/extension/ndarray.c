/* The type ferry.numpy.ndarray: an Array whose operators follow NumPy's rules. It shares their code
 * wherever the library's rules give the same, and asks the package's ufuncs for the rest. */
#include "ndarray.h"

static PyObject *operator_hook;
PyObject *numpy_dtypes[FY_C128 + 1];
static PyObject *numpy_float64;
static PyObject *scalar_classes[FY_C128 + 1];

/* Python's numbers, which come after the 15 types. */
enum {
    WEAK_INTEGER = FY_C128 + 1,
    WEAK_REAL,
    WEAK_COMPLEX
};

/* NumPy rounds an integer to the float type that it meets, where the library may keep it exact. */
static bool needs_rounding(PyObject *integer, fy_dtype meets) {
    int digits = meets == FY_F64 || meets == FY_C128 ? 53 : meets >= FY_F32 ? 24 : 11;
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(integer, &overflow);
    return overflow || value > 1LL << digits || value < -(1LL << digits);
}

/* FY_DEFAULT_TYPE for what has to be converted first. */
static int type_of_operand(PyObject *object, fy_dtype meets) {
    if (is_array(object))
        return (int)dtype_of(object);
    if (PyFloat_CheckExact(object))
        return WEAK_REAL;
    if (PyLong_CheckExact(object))
        return meets >= FY_F16 && needs_rounding(object, meets) ? FY_DEFAULT_TYPE : WEAK_INTEGER;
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

static bool is_natural(PyObject *object) {
    int overflow;
    return PyLong_CheckExact(object) && PyLong_AsLongAndOverflow(object, &overflow) >= 0;
}

bool has_numpy_result(binary_function function, PyObject *left, PyObject *right) {
    PyObject *array = is_array(left) ? left : right;
    if (function == fy_matmul && !(is_array(left) && is_array(right)))
        return false;
    fy_dtype own = dtype_of(array);
    fy_dtype dtype = agreed_type(own, type_of_operand(array == left ? right : left, own));
    if (dtype >= FY_C64)
        return function != fy_less && function != fy_less_equal && function != fy_greater &&
               function != fy_greater_equal;
    if (dtype >= FY_F16)
        return function != fy_floor_divide;
    if (dtype > FY_BOOL)
        return function != fy_div && (function != fy_pow || is_natural(right));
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

/* Takes over a new view, and gives the same with memory of its own. */
static PyObject *detached(PyObject *view) {
    PyThreadState *thread = release_gil();
    fy_tensor *copy = fy_copy(((array_object *)view)->tensor);
    reacquire(thread);
    PyObject *result = as_ndarray(array_from(copy), false);
    Py_DECREF(view);
    return result;
}

PyObject *with_owner(PyObject *result, PyObject *source) {
    array_object *view = (array_object *)result;
    array_object *whole = (array_object *)source;
    if (!view || !view->tensor || !whole->tensor || !fy_same_origin(view->tensor, whole->tensor))
        return result;
    /* A scalar never changes. A view that repeats it cannot be written. */
    if (whole->is_scalar && !view->is_scalar && fy_size(view->tensor) == 1)
        return detached(result);
    if (!whole->owner) {
        PyObject *owner = PyWeakref_NewRef(source, NULL);
        if (!owner) {
            Py_DECREF(result);
            return NULL;
        }
        /* Making it may have run a finalizer that took a view too. */
        Py_XDECREF(whole->owner);
        whole->owner = owner;
    }
    view->owner = Py_NewRef(whole->owner);
    return result;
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

/* Each object becomes what the other was, and keeps its weak references. */
BINDING(exchange_elements) {
    if (count != 2)
        return refuse_count(2, count);
    if (!is_ndarray(objects[0]) || !is_ndarray(objects[1]))
        return refuse_object(objects[is_ndarray(objects[0])]);
    array_object *both[] = {(array_object *)objects[0], (array_object *)objects[1]};
    array_object before[] = {*both[0], *both[1]};
    for (int i = 0; i < 2; i++) {
        *both[i] = before[1 - i];
        both[i]->base = before[i].base;
        both[i]->weak_references = before[i].weak_references;
    }
    return Py_NewRef(Py_None);
}

static PyObject *bound_is_scalar(PyObject *self, PyObject *x) {
    return PyBool_FromLong(is_scalar(x));
}

/* -1 with an exception if the device is NULL or does not answer. */
static int device_has_fp64(fy_device *device) {
    static const fy_device *last_asked[2]; /* by the answer */
    if (device && (device == last_asked[1] || device == last_asked[0]))
        return device == last_asked[1];
    fy_device_properties info = {sizeof info};
    PyThreadState *thread = device ? release_gil() : NULL;
    fy_status status = device ? fy_device_info(device, &info) : FY_ERR_DEVICE;
    reacquire(thread);
    if (status != FY_OK && !PyErr_Occurred())
        raise_error();
    if (status != FY_OK)
        return -1;
    last_asked[info.has_fp64] = device;
    return info.has_fp64;
}

/* The device of an array, which gets no tensor for that, or a device. */
static fy_device *device_at(PyObject *where) {
    if (!is_array(where))
        return parse_device(where);
    const array_object *array = (array_object *)where;
    return array->tensor ? fy_device_of(array->tensor) : array->known.device;
}

static PyObject *has_fp64(PyObject *self, PyObject *where) {
    int answer = device_has_fp64(device_at(where));
    return answer < 0 ? NULL : PyBool_FromLong(answer);
}

/* All that a ufunc's choice of types depends on: the type of each ndarray's elements, the class of
 * each other operand, and whether the device has fp64. It is quick to hash. */
static PyObject *operand_kinds(PyObject *self, PyObject *operands) {
    Py_ssize_t count = PyTuple_Size(operands);
    PyObject *kinds = count < 0 ? NULL : PyTuple_New(count + 1);
    PyObject *where = Py_None;
    for (Py_ssize_t i = 0; kinds && i < count; i++) {
        PyObject *x = PyTuple_GetItem(operands, i);
        where = where == Py_None && is_array(x) ? x : where;
        PyTuple_SetItem(kinds, i,
                        is_ndarray(x) ? PyLong_FromLong(dtype_of(x))
                                      : Py_NewRef((PyObject *)Py_TYPE(x)));
    }
    PyObject *fp64 = kinds ? has_fp64(self, where) : NULL;
    if (fp64)
        PyTuple_SetItem(kinds, count, fp64);
    else
        Py_CLEAR(kinds);
    return kinds;
}

/* A real number as a float64 ndarray that has no tensor. The device has fp64. */
BINDING(float64_scalar) {
    if (count != 2)
        return refuse_count(2, count);
    double real = PyFloat_AsDouble(objects[0]);
    fy_known value = {PyErr_Occurred() ? NULL : device_at(objects[1]), FY_F64};
    if (device_has_fp64(value.device) < 0)
        return NULL;
    memcpy(value.element, &real, sizeof real);
    return as_ndarray(array_from_known(&value), true);
}

static PyObject *set_numpy_hooks(PyObject *self, PyObject *arguments) {
    PyObject *dtypes, *classes;
    if (!PyArg_ParseTuple(arguments, "OOOO", &dtypes, &classes, &numpy_float64, &operator_hook))
        return NULL;
    Py_INCREF(arguments);
    bool kept = keep_dtypes(dtypes, numpy_dtypes) && keep_dtypes(classes, scalar_classes);
    return kept ? Py_NewRef(Py_None) : NULL;
}

#define ENTRIES                                                                               \
    ENTRY(to_ndarray, "x, is_scalar, /")                                                      \
    PLAIN_ENTRY(to_array, METH_O, "x, /")                                                     \
    ENTRY(float64_scalar, "value, where, /")                                                  \
    PLAIN_ENTRY(operand_kinds, METH_O, "operands, /")                                         \
    ENTRY(exchange_elements, "a, b, /")                                                       \
    PLAIN_ENTRY(has_fp64, METH_O, "where, /")                                                 \
    PLAIN_ENTRY(set_numpy_hooks, METH_VARARGS, "dtypes, classes, float64, operator_hook, /"){ \
        "is_scalar", bound_is_scalar, METH_O, SIGNATURE(is_scalar, "x, /")},

PyMethodDef ndarray_functions[] = {ENTRIES{NULL}};

static PyObject *get_dtype(PyObject *self, void *unused) {
    return Py_NewRef(numpy_dtypes[dtype_of(self)]);
}

/* isinstance asks this after the type, so a scalar can pass for a number and an array need not. */
static PyObject *get_class(PyObject *self, void *unused) {
    return Py_NewRef(is_scalar(self) ? scalar_classes[dtype_of(self)] : (PyObject *)Py_TYPE(self));
}

static PyObject *get_owner(PyObject *self, void *unused) {
    PyObject *owner = ((array_object *)self)->owner;
    return Py_NewRef(owner ? owner : Py_None);
}

/* Where the library refuses, NumPy may differ. The package has the last word. */
static int ndarray_set(PyObject *self, PyObject *key, PyObject *value) {
    int status = array_set(self, key, value);
    if (status == 0 || !value)
        return status;
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    PyObject *done = PyObject_CallMethod(self, "_assign_after_refusal", "OOO", key, value, error);
    Py_XDECREF(type);
    Py_XDECREF(error);
    Py_XDECREF(traceback);
    Py_XDECREF(done);
    return done ? 0 : -1;
}

static PyGetSetDef properties[] = {{"dtype", get_dtype, NULL, "The type of the elements.", NULL},
                                   {"__class__", get_class, NULL, NULL, NULL},
                                   {"_owner", get_owner, NULL, NULL, NULL},
                                   {NULL}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "An array on a device that has NumPy's methods and rules of promotion."},
    {Py_tp_dealloc, array_dealloc},
    {Py_tp_getset, properties},
    {Py_mp_ass_subscript, ndarray_set},
    {0, NULL}};

/* ferry/numpy/_ndarray.py adds to it. */
PyType_Spec ndarray_spec = {
    "ferry.numpy.ndarray", sizeof(array_object), 0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
