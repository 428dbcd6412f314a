/* Python numbers and nested lists, to and from arrays. Both pass through f32 or the widest type of
 * their kind, from which the library casts. */
#include "known.h"

static fy_dtype carrier_of(fy_dtype dtype) {
    if (dtype == FY_F32)
        return FY_F32;
    if (dtype >= FY_F16)
        return dtype >= FY_C64 ? FY_C128 : FY_F64;
    if (dtype >= FY_I8)
        return dtype >= FY_U8 ? FY_U64 : FY_I64;
    return FY_BOOL;
}

typedef struct cursor {
    const fy_dims *shape;
    fy_dtype dtype;
    fy_dtype wide;
    char *next;
    size_t step;
} cursor;

static bool is_nested(PyObject *object) {
    return PyList_CheckExact(object) || PyTuple_CheckExact(object);
}

/* Borrowed. No Python code runs during a walk, so the lists cannot change. */
static PyObject *item_at(PyObject *sequence, Py_ssize_t i) {
    return PyList_CheckExact(sequence) ? PyList_GetItem(sequence, i) : PyTuple_GetItem(sequence, i);
}

static fy_dtype type_of_number(PyObject *object) {
    if (PyFloat_CheckExact(object))
        return FY_F64;
    if (PyLong_CheckExact(object))
        return FY_I64;
    if (PyBool_Check(object))
        return FY_BOOL;
    return PyComplex_CheckExact(object) ? FY_C128 : FY_DEFAULT_TYPE;
}

/* Widens `at->wide` to hold every number. False with no exception for something else in a list. */
static bool survey(cursor *at, PyObject *object, int depth) {
    bool nested = is_nested(object);
    fy_dtype dtype = nested ? FY_BOOL : type_of_number(object);
    if (dtype == FY_DEFAULT_TYPE)
        return false;
    if (nested != (depth < at->shape->count) ||
        (nested && Py_SIZE(object) != at->shape->values[depth])) {
        PyErr_Format(PyExc_ValueError, "asarray: the lists differ in length at depth %d", depth);
        return false;
    }
    if (!nested && dtype > at->wide)
        at->wide = dtype;
    for (Py_ssize_t i = 0; nested && i < Py_SIZE(object); i++)
        if (!survey(at, item_at(object, i), depth + 1))
            return false;
    return true;
}

static bool store_integer(cursor *at, PyObject *object, const fy_integer_limits *limits) {
    bool fits;
    if (at->wide == FY_U64) {
        uint64_t value = *(uint64_t *)at->next = PyLong_AsUnsignedLongLong(object);
        fits = value <= limits->max;
    } else {
        int64_t value = *(int64_t *)at->next = PyLong_AsLongLong(object);
        fits = value >= limits->min && value <= (int64_t)limits->max;
    }
    if (fits && !PyErr_Occurred())
        return true;
    PyErr_Clear();
    PyErr_Format(PyExc_OverflowError, "asarray: %R does not fit in %S", object,
                 hooks.dtypes[limits->dtype]);
    return false;
}

/* A float is truncated, and then must fit like any integer. */
static bool store_whole_part(cursor *at, PyObject *object, const fy_integer_limits *limits) {
    PyObject *whole = PyNumber_Long(object);
    bool stored = whole && store_integer(at, whole, limits);
    Py_XDECREF(whole);
    return stored;
}

static double real_for(const cursor *at, PyObject *object) {
    return PyFloat_CheckExact(object) ? PyFloat_AsDouble(object) : double_for(object, at->dtype);
}

static bool store(cursor *at, PyObject *object, const fy_integer_limits *limits) {
    if (is_nested(object)) {
        for (Py_ssize_t i = 0; i < Py_SIZE(object); i++)
            if (!store(at, item_at(object, i), limits))
                return false;
        return true;
    }
    double *parts = (double *)at->next;
    if (at->wide == FY_BOOL) {
        *at->next = (char)PyObject_IsTrue(object);
    } else if (at->wide == FY_F32) {
        *(float *)at->next = (float)real_for(at, object);
    } else if (at->wide == FY_F64) {
        parts[0] = real_for(at, object);
    } else if (at->wide == FY_C128) {
        bool is_complex = PyComplex_CheckExact(object);
        parts[0] = is_complex ? PyComplex_RealAsDouble(object) : real_for(at, object);
        parts[1] = is_complex ? PyComplex_ImagAsDouble(object) : 0;
    } else if (PyFloat_CheckExact(object) ? !store_whole_part(at, object, limits)
                                          : !store_integer(at, object, limits)) {
        return false;
    }
    at->next += at->step;
    return !PyErr_Occurred();
}

static fy_dtype default_for(fy_dtype wide) {
    if (wide == FY_C128)
        return fy_default_float() == FY_F64 ? FY_C128 : FY_C64;
    return wide == FY_F64 || wide == FY_DEFAULT_TYPE ? fy_default_float() : wide;
}

static bool lay_out(PyObject *object, cursor *at, host_elements *elements) {
    fy_integer_limits limits = {sizeof limits};
    if (at->dtype >= FY_I8 && at->dtype < FY_F16)
        fy_iinfo(at->dtype, &limits);
    at->step = fy_dtype_size(at->wide);
    if (elements->size > PY_SSIZE_T_MAX / 32)
        return PyErr_NoMemory();
    /* The first byte of a bytes object is aligned for a pointer, so a double may need a gap. */
    elements->owner = PyBytes_FromStringAndSize(
        NULL, (Py_ssize_t)((size_t)elements->size * at->step + sizeof(double)));
    if (!elements->owner)
        return false;
    char *room = PyBytes_AsString(elements->owner);
    elements->data = at->next = room + (0 - (uintptr_t)room) % sizeof(double);
    elements->dtype = at->wide;
    if (!store(at, object, &limits))
        Py_CLEAR(elements->owner);
    return elements->owner != NULL;
}

/* After an overflow of int64, which stays the error unless uint64 holds all the integers. */
static bool lay_out_unsigned(PyObject *object, cursor *at, host_elements *elements) {
    PyObject *type;
    PyObject *value;
    PyObject *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    at->dtype = at->wide = FY_U64;
    bool fits = lay_out(object, at, elements);
    PyErr_Restore(type, value, traceback);
    if (fits)
        PyErr_Clear();
    return fits;
}

bool is_plain_value(PyObject *object) {
    return is_nested(object) || type_of_number(object) != FY_DEFAULT_TYPE;
}

bool describe_lists(PyObject *object, fy_dtype *dtype, host_elements *elements) {
    fy_dims *shape = &elements->shape;
    shape->count = 0;
    for (PyObject *inner = object; is_nested(inner);) {
        if (shape->count == FY_MAX_RANK) {
            PyErr_Format(PyExc_ValueError, "asarray: lists nest more than %d deep", FY_MAX_RANK);
            return false;
        }
        shape->values[shape->count++] = Py_SIZE(inner);
        inner = Py_SIZE(inner) > 0 ? item_at(inner, 0) : Py_None;
    }
    cursor at = {.shape = shape, .wide = FY_DEFAULT_TYPE};
    if (!survey(&at, object, 0))
        return false;
    elements->read_only = elements->is_strided = false;
    elements->size = 1;
    for (int axis = 0; axis < shape->count; axis++)
        elements->size *= shape->values[axis];
    at.dtype = *dtype == FY_DEFAULT_TYPE ? default_for(at.wide) : *dtype;
    /* Complex numbers that the type cannot hold stay so, for the library's cast to refuse. */
    if (at.dtype == FY_BOOL || at.wide != FY_C128 || at.dtype >= FY_C64)
        at.wide = carrier_of(at.dtype);
    bool done = lay_out(object, &at, elements);
    if (!done && *dtype == FY_DEFAULT_TYPE && at.dtype == FY_I64)
        done = lay_out_unsigned(object, &at, elements);
    *dtype = at.dtype;
    return done;
}

static inline PyObject *load_number(fy_dtype wide, const void *value) {
    switch (wide) {
    case FY_BOOL:
        return PyBool_FromLong(*(const char *)value);
    case FY_I64:
        return PyLong_FromLongLong(*(const int64_t *)value);
    case FY_U64:
        return PyLong_FromUnsignedLongLong(*(const uint64_t *)value);
    case FY_F32:
        return PyFloat_FromDouble(*(const float *)value);
    case FY_F64:
        return PyFloat_FromDouble(*(const double *)value);
    default:
        return PyComplex_FromDoubles(((const double *)value)[0], ((const double *)value)[1]);
    }
}

/* Lists for the last `rank` axes of x, from the numbers at `*next`, which it moves past them. */
static PyObject *load(const fy_tensor *x, int rank, fy_dtype wide, const char **next) {
    if (rank == 0)
        return load_number(wide, *next);
    Py_ssize_t length = (Py_ssize_t)fy_dim(x, -rank);
    size_t step = rank == 1 ? fy_dtype_size(wide) : 0;
    PyObject *list = PyList_New(length);
    for (Py_ssize_t i = 0; list && i < length; i++, *next += step) {
        PyObject *item = rank == 1 ? load_number(wide, *next) : load(x, rank - 1, wide, next);
        if (!item || PyList_SetItem(list, i, item) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static fy_status download(const fy_tensor *x, fy_dtype wide, void *data) {
    size_t bytes = (size_t)fy_size(x) * fy_dtype_size(wide);
    if (fy_dtype_of(x) == wide)
        return fy_read(x, data, bytes);
    if (fy_size(x) == 1 && wide == FY_F64)
        return fy_item_float(x, data);
    if (fy_size(x) == 1 && (wide == FY_I64 || wide == FY_U64))
        return fy_item_int(x, data);
    fy_tensor *host = fy_to(x, fy_device_get("cpu"));
    fy_tensor *widened = fy_astype(host, wide);
    fy_status status = fy_read(widened, data, bytes);
    fy_free(widened);
    fy_free(host);
    return status;
}

static PyObject *lists_from(PyObject *self, int rank) {
    const fy_tensor *x = tensor_of(self);
    fy_dtype wide = carrier_of(fy_dtype_of(x));
    double few[64];
    size_t size = (size_t)fy_size(x);
    char *data = size <= 32 ? (char *)few : PyMem_Calloc(size, fy_dtype_size(wide));
    if (!data)
        return PyErr_NoMemory();
    PyThreadState *thread = size <= MOST_SMALL_ELEMENTS && is_at_hand(self) ? NULL : release_gil();
    fy_status status = download(x, wide, data);
    reacquire(thread);
    PyObject *result = status == FY_OK ? load(x, rank, wide, &(const char *){data}) : raise_error();
    if (data != (char *)few)
        PyMem_Free(data);
    return result;
}

PyObject *array_tolist(PyObject *self, PyObject *unused) {
    return lists_from(self, fy_ndim(tensor_of(self)));
}

PyObject *array_item(PyObject *self, PyObject *unused) {
    double real = 0;
    int64_t integer = 0;
    if (known_integer(self, &integer))
        return PyLong_FromLongLong(integer);
    if (known_real(self, &real))
        return PyFloat_FromDouble(real);
    const fy_tensor *x = tensor_of(self);
    if (!has_one_element(self))
        return PyErr_Format(PyExc_ValueError, "item: the array has %lld elements, not one",
                            (long long)fy_size(x));
    fy_dtype dtype = fy_dtype_of(x);
    if (dtype > FY_F64)
        return lists_from(self, 0);
    PyThreadState *thread = is_at_hand(self) ? NULL : release_gil();
    fy_status status = dtype >= FY_F16 ? fy_item_float(x, &real) : fy_item_int(x, &integer);
    reacquire(thread);
    if (status != FY_OK)
        return raise_error();
    if (dtype >= FY_F16)
        return PyFloat_FromDouble(real);
    if (dtype == FY_U64)
        return PyLong_FromUnsignedLongLong((uint64_t)integer);
    return dtype == FY_BOOL ? PyBool_FromLong(integer != 0) : PyLong_FromLongLong(integer);
}
