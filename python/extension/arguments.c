/* From Python objects to the library's arguments, and from its results back. */
#include "binding.h"

#include <stdatomic.h>

PyObject *array_from(fy_tensor *tensor) {
    if (!tensor)
        return raise_error();
    array_object *array = PyObject_New(array_object, array_type);
    if (!array) {
        fy_free(tensor);
        return NULL;
    }
    array->tensor = tensor;
    array->weak_references = NULL;
    return &array->base;
}

/* Steals `item`. If that is NULL the tuple is dropped. */
static void fill_tuple(PyObject **tuple, size_t position, PyObject *item) {
    if (!item || PyTuple_SetItem(*tuple, (Py_ssize_t)position, item) < 0)
        Py_CLEAR(*tuple);
}

PyObject *arrays_from(size_t count, fy_tensor **tensors) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; i < count; i++) {
        if (tuple)
            fill_tuple(&tuple, i, array_from(tensors[i]));
        else
            fy_free(tensors[i]);
    }
    return tuple;
}

PyObject *handle_from(void *pointer, const char *name, PyCapsule_Destructor destructor) {
    return pointer ? PyCapsule_New(pointer, name, destructor) : raise_error();
}

PyObject *tuple_from_dims(fy_dims dims) {
    if (dims.count < 0 || dims.count > FY_MAX_RANK)
        return raise_error();
    PyObject *tuple = PyTuple_New((Py_ssize_t)dims.count);
    for (int i = 0; tuple && i < dims.count; i++)
        fill_tuple(&tuple, (size_t)i, PyLong_FromLongLong(dims.values[i]));
    return tuple;
}

static bool parse_integer(PyObject *object, int64_t *value) {
    *value = PyLong_AsLongLong(object);
    return *value != -1 || !PyErr_Occurred();
}

bool parse_dims(PyObject *object, fy_dims *dims) {
    bool single = is_array(object) ? fy_ndim(tensor_of(object)) == 0 : !PySequence_Check(object);
    if (single) {
        dims->count = 1;
        return parse_integer(object, &dims->values[0]);
    }
    PyObject *tuple = PySequence_Tuple(object);
    if (!tuple)
        return false;
    dims->count = PyTuple_Size(tuple);
    bool parsed = dims->count <= FY_MAX_RANK;
    if (!parsed)
        PyErr_Format(PyExc_ValueError, "%zd dimensions are more than the %d that an array can have",
                     (Py_ssize_t)dims->count, FY_MAX_RANK);
    for (int i = 0; parsed && i < dims->count; i++)
        parsed = parse_integer(PyTuple_GetItem(tuple, i), &dims->values[i]);
    Py_DECREF(tuple);
    return parsed;
}

static PyObject *integer_operand(PyObject *object, PyObject *peer) {
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (!overflow)
        return array_from(fy_int(value));
    if (peer && fy_isdtype(fy_dtype_of(tensor_of(peer)), FY_KIND_REAL | FY_KIND_COMPLEX)) {
        double real = PyLong_AsDouble(object);
        return PyErr_Occurred() ? NULL : array_from(fy_float(real));
    }
    unsigned long long natural = PyLong_AsUnsignedLongLong(object);
    if (!PyErr_Occurred())
        return array_from(fy_uint(natural));
    PyErr_Clear();
    return PyErr_Format(PyExc_OverflowError, "the integer %R does not fit in 64 bits", object);
}

static PyObject *plain_operand(PyObject *object, PyObject *peer) {
    if (is_array(object))
        return Py_NewRef(object);
    if (PyBool_Check(object))
        return array_from(fy_bool(object == Py_True));
    if (PyLong_Check(object))
        return integer_operand(object, peer);
    if (PyFloat_Check(object))
        return array_from(fy_float(PyFloat_AsDouble(object)));
    if (PyComplex_Check(object))
        return array_from(
            fy_complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object)));
    return Py_NewRef(Py_NotImplemented);
}

PyObject *as_operand(PyObject *object, PyObject *peer) {
    PyObject *operand = plain_operand(object, peer);
    if (operand != Py_NotImplemented)
        return operand;
    Py_DECREF(operand);
    PyObject *converted =
        PyObject_CallFunctionObjArgs(hooks.convert, object, peer ? peer : Py_None, NULL);
    operand = converted ? plain_operand(converted, peer) : NULL;
    Py_XDECREF(converted);
    return operand;
}

PyObject *require_operand(PyObject *object, PyObject *peer) {
    PyObject *operand = as_operand(object, peer);
    if (operand != Py_NotImplemented)
        return operand;
    Py_DECREF(operand);
    return PyErr_Format(PyExc_TypeError, "expected an array or a number, not %R", Py_TYPE(object));
}

bool is_cpu(const fy_device *device) {
    static const fy_device *cpu;
    if (!cpu && device && strcmp(fy_device_name(device), "cpu") == 0)
        cpu = device;
    return device && device == cpu;
}

static bool is_small(const fy_tensor *x) {
    return fy_size(x) <= MOST_SMALL_ELEMENTS && is_cpu(fy_device_of(x));
}

PyThreadState *release_unless_small(const fy_tensor *a, const fy_tensor *b) {
    return is_small(a) && (!b || is_small(b)) ? NULL : PyEval_SaveThread();
}

void reacquire(PyThreadState *thread) {
    if (thread)
        PyEval_RestoreThread(thread);
    deliver_log();
}

/* Numbers and lists follow a call's first array, or a later one of a wider float type. */
static PyObject *choose_peer(PyObject *peer, PyObject *object) {
    if (!is_array(object))
        return peer;
    fy_dtype dtype = fy_dtype_of(tensor_of(object));
    return !peer || (dtype >= FY_F16 && dtype > fy_dtype_of(tensor_of(peer))) ? object : peer;
}

/* Owns `object` until the call ends. */
static PyObject *keep(library_call *call, PyObject *object) {
    if (object)
        call->kept[call->kept_count++] = object;
    return object;
}

static bool parse_text(PyObject *object, const char **text) {
    if (PyBytes_Check(object))
        return PyBytes_AsStringAndSize(object, (char **)text, NULL) == 0;
    return PyArg_Parse(object, "s", text);
}

/* Makes room for a pointer to each item, and returns a list of the items that no other thread can
 * change. */
static PyObject *parse_list(library_call *call, PyObject *object, argument *value) {
    PyObject *list = keep(call, PySequence_List(object));
    if (!list)
        return NULL;
    Py_ssize_t count = PyList_Size(list);
    PyObject *room =
        keep(call, PyByteArray_FromStringAndSize(NULL, count * (Py_ssize_t)sizeof(void *)));
    if (!room)
        return NULL;
    value->list.count = (size_t)count;
    value->list.items = PyByteArray_AsString(room);
    return list;
}

static bool parse_texts(library_call *call, PyObject *object, argument *value) {
    PyObject *list = parse_list(call, object, value);
    for (size_t i = 0; list && i < value->list.count; i++)
        if (!parse_text(PyList_GetItem(list, (Py_ssize_t)i), (const char **)value->list.items + i))
            return false;
    return list != NULL;
}

static bool parse_tensors(library_call *call, PyObject *object, argument *value) {
    PyObject *list = parse_list(call, object, value);
    if (!list)
        return false;
    Py_ssize_t count = PyList_Size(list);
    PyObject *peer = NULL;
    for (Py_ssize_t i = 0; i < count; i++)
        peer = choose_peer(peer, PyList_GetItem(list, i));
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *operand = require_operand(PyList_GetItem(list, i), peer);
        if (!operand || PyList_SetItem(list, i, operand) < 0)
            return false;
        ((fy_tensor **)value->list.items)[i] = tensor_of(operand);
    }
    return true;
}

static fy_dtype known_dtype(PyObject *object) {
    int dtype = FY_C128;
    while (dtype > FY_DEFAULT_TYPE && hooks.dtypes[dtype] != object)
        dtype--;
    return (fy_dtype)dtype;
}

static bool parse_dtype(library_call *call, PyObject *object, argument *value) {
    value->integer = known_dtype(object);
    if (value->integer != FY_DEFAULT_TYPE || object == Py_None)
        return true;
    PyObject *found = keep(call, PyObject_CallFunctionObjArgs(hooks.find_dtype, object, NULL));
    value->integer = known_dtype(found);
    return found != NULL;
}

static bool parse_handle(PyObject *object, const char *name, argument *value) {
    value->pointer = PyCapsule_GetPointer(object, name);
    return value->pointer != NULL;
}

static atomic_bool current_is_known;

void forget_current_device(void) {
    current_is_known = false;
}

fy_device *current_device(void) {
    /* The first search for the default device loads the drivers, which can take seconds. */
    PyThreadState *thread = current_is_known ? NULL : PyEval_SaveThread();
    fy_device *device = fy_device_current();
    if (thread) {
        PyEval_RestoreThread(thread);
        current_is_known = device != NULL;
    }
    return device;
}

static bool parse_device(library_call *call, PyObject *object, argument *value) {
    if (object == Py_None)
        return (value->pointer = current_device()) || raise_error();
    if (PyLong_Check(object) && !(object = keep(call, PyUnicode_FromFormat("gpu:%S", object))))
        return false;
    if (PyUnicode_Check(object)) {
        const char *name = NULL;
        if (!parse_text(object, &name))
            return false;
        /* Opening a driver can take seconds. */
        PyThreadState *thread = PyEval_SaveThread();
        value->pointer = fy_device_get(name);
        PyEval_RestoreThread(thread);
        return value->pointer || raise_error();
    }
    PyObject *handle = PyCapsule_CheckExact(object)
                           ? object
                           : keep(call, PyObject_GetAttrString(object, "_device_handle"));
    if (handle)
        return parse_handle(handle, "ferry.device", value);
    PyErr_Clear();
    PyErr_Format(PyExc_TypeError, "a device is a ferry.Device, a string or a GPU's number, not %R",
                 Py_TYPE(object));
    return false;
}

static bool parse_number(library_call *call, char letter, PyObject *object, argument *value) {
    switch (letter) {
    case 'a':
        if (!parse_integer(object, &value->integer))
            return false;
        return value->integer == (int)value->integer ||
               PyErr_Format(PyExc_OverflowError, "%R is out of range", object);
    case 'b':
        value->integer = PyObject_IsTrue(object);
        break;
    case 'f':
        value->real = PyFloat_AsDouble(object);
        break;
    case 'p':
        value->pointer = PyLong_AsVoidPtr(object);
        break;
    case 'u':
        if (!(object = keep(call, PyNumber_Index(object))))
            return false;
        value->natural = PyLong_AsUnsignedLongLong(object);
        break;
    default:
        return parse_integer(object, &value->integer);
    }
    return !PyErr_Occurred();
}

static bool parse_argument(library_call *call, char letter, PyObject *object, PyObject *peer,
                           argument *value) {
    switch (letter) {
    case 'o':
    case 't':
        value->tensor = NULL;
        if (letter == 'o' && object == Py_None)
            return true;
        if (!(object = keep(call, require_operand(object, peer))))
            return false;
        value->tensor = tensor_of(object);
        return true;
    case 'w':
        value->tensor = is_array(object) ? tensor_of(object) : NULL;
        return value->tensor ||
               PyErr_Format(PyExc_TypeError, "only a Ferry array can be written, not %R",
                            Py_TYPE(object));
    case 'c':
        value->integer = PyNumber_AsSsize_t(object, NULL);
        return !PyErr_Occurred();
    case 'l':
        return parse_tensors(call, object, value);
    case 'x':
        value->dims = FY_ALL_AXES;
        return object == Py_None || parse_dims(object, &value->dims);
    case 'd':
        return parse_dims(object, &value->dims);
    case 'y':
        return parse_dtype(call, object, value);
    case 'v':
        return parse_device(call, object, value);
    case 's':
        value->text = NULL;
        return object == Py_None || parse_text(object, &value->text);
    case 'B':
        value->text = PyBytes_AsString(object);
        return value->text != NULL;
    case 'S':
        return parse_texts(call, object, value);
    case 'g':
        return parse_handle(object, "ferry.generator", value);
    case 'k':
        return parse_handle(object, "ferry.kernel", value);
    case 'm':
        return parse_handle(object, "ferry.timer", value);
    case 'Z':
        return parse_handle(object, "ferry.sparse", value);
    case 'R':
        return parse_handle(object, "ferry.csr", value);
    case 'F':
        return parse_handle(object, "ferry.file", value);
    default:
        return parse_number(call, letter, object, value);
    }
}

static void drop_arguments(library_call *call) {
    for (int i = 0; i < call->kept_count; i++)
        Py_DECREF(call->kept[i]);
}

bool begin_call(library_call *call, const char *signature, PyObject *const *objects,
                Py_ssize_t count) {
    bool brief = *signature == '!';
    signature += brief;
    if (strlen(signature) != (size_t)count) {
        PyErr_Format(PyExc_TypeError, "expected %zu arguments, got %zd", strlen(signature), count);
        return false;
    }
    PyObject *peer = NULL;
    for (Py_ssize_t i = 0; i < count; i++)
        peer = choose_peer(peer, objects[i]);
    call->kept_count = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!parse_argument(call, signature[i], objects[i], peer, &call->values[i])) {
            drop_arguments(call);
            return false;
        }
    }
    call->thread = brief && is_cpu(call->values[0].pointer) ? NULL : PyEval_SaveThread();
    return true;
}

bool end_call(library_call *call, bool succeeded) {
    if (call->thread)
        PyEval_RestoreThread(call->thread);
    if (!succeeded)
        raise_error();
    drop_arguments(call);
    deliver_log();
    return succeeded;
}
