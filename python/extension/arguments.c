/* From Python objects to the library's arguments, and from its results back. */
#include "binding.h"

#include <stdatomic.h>

fy_tensor *outside_scopes(fy_tensor *tensor) {
    if (suspended_calls == 0 || !tensor)
        return tensor;
    fy_tensor *unscoped = fy_retain(tensor);
    fy_free(tensor);
    return unscoped;
}

PyObject *array_from(fy_tensor *tensor) {
    tensor = outside_scopes(tensor);
    if (!tensor)
        return raise_error();
    array_object *array = array_allocate();
    if (!array) {
        fy_free(tensor);
        return NULL;
    }
    array->tensor = tensor;
    array->rank = fy_ndim(tensor);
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

/* Numbers and lists follow a call's first array that is not of bools, or a later one of a wider
 * float type. */
static PyObject *choose_peer(PyObject *peer, PyObject *object) {
    if (!is_array(object))
        return peer;
    fy_dtype dtype = fy_dtype_of(tensor_of(object));
    fy_dtype before = peer ? fy_dtype_of(tensor_of(peer)) : FY_DEFAULT_TYPE;
    return dtype > before && (before <= FY_BOOL || dtype >= FY_F16) ? object : peer;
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

static bool parse_tensors(library_call *call, PyObject *object, PyObject *hook, argument *value) {
    PyObject *list = parse_list(call, object, value);
    if (!list)
        return false;
    Py_ssize_t count = PyList_Size(list);
    PyObject *peer = NULL;
    for (Py_ssize_t i = 0; i < count; i++)
        peer = choose_peer(peer, PyList_GetItem(list, i));
    for (Py_ssize_t i = 0; i < count; i++) {
        call->has_ndarray |= is_ndarray(PyList_GetItem(list, i));
        PyObject *operand = require_operand(PyList_GetItem(list, i), peer, hook);
        if (!operand || PyList_SetItem(list, i, operand) < 0)
            return false;
        ((fy_tensor **)value->list.items)[i] = tensor_of(operand);
    }
    return true;
}

static fy_dtype known_dtype(PyObject *object) {
    int dtype = FY_C128;
    while (dtype > FY_DEFAULT_TYPE && hooks.dtypes[dtype] != object &&
           numpy_dtypes[dtype] != object)
        dtype--;
    return (fy_dtype)dtype;
}

bool parse_dtype(PyObject *object, fy_dtype *dtype) {
    *dtype = object == Py_None ? FY_DEFAULT_TYPE : known_dtype(object);
    if (*dtype != FY_DEFAULT_TYPE || object == Py_None)
        return true;
    PyObject *found = PyObject_CallFunctionObjArgs(hooks.find_dtype, object, NULL);
    *dtype = found ? known_dtype(found) : FY_DEFAULT_TYPE;
    Py_XDECREF(found);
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

static fy_device *current_device(void) {
    /* The first search for the default device loads the drivers, which can take seconds. */
    PyThreadState *thread = current_is_known ? NULL : release_gil();
    fy_device *device = fy_device_current();
    if (thread) {
        regain_gil(thread);
        current_is_known = device != NULL;
    }
    return device;
}

static fy_device *require_device(fy_device *device) {
    if (!device)
        raise_error();
    return device;
}

static fy_device *device_named(PyObject *text) {
    const char *name = NULL;
    if (!parse_text(text, &name))
        return NULL;
    /* Opening a driver can take seconds. */
    PyThreadState *thread = release_gil();
    fy_device *device = fy_device_get(name);
    regain_gil(thread);
    return require_device(device);
}

fy_device *parse_device(PyObject *object) {
    if (object == Py_None)
        return require_device(current_device());
    if (PyCapsule_CheckExact(object))
        return PyCapsule_GetPointer(object, "ferry.device");
    if (PyUnicode_Check(object))
        return device_named(object);
    PyObject *simpler = PyLong_Check(object) ? PyUnicode_FromFormat("gpu:%S", object)
                                             : PyObject_GetAttrString(object, "_device_handle");
    if (!simpler) {
        PyErr_Clear();
        PyErr_Format(PyExc_TypeError,
                     "a device is a ferry.Device, a string or a GPU's number, not %R",
                     Py_TYPE(object));
        return NULL;
    }
    fy_device *device = PyUnicode_Check(simpler) ? device_named(simpler)
                                                 : PyCapsule_GetPointer(simpler, "ferry.device");
    Py_DECREF(simpler);
    return device;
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
    case 'h':
    case 'o':
    case 't':
        value->tensor = NULL;
        if (letter == 'o' && object == Py_None)
            return true;
        object = require_operand(object, peer, letter == 'h' ? hooks.host_operand : hooks.operand);
        if (!keep(call, object))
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
    case 'H':
    case 'l':
        return parse_tensors(call, object, letter == 'H' ? hooks.host_operand : hooks.operand,
                             value);
    case 'x':
        value->dims = FY_ALL_AXES;
        return object == Py_None || parse_dims(object, &value->dims);
    case 'd':
        return parse_dims(object, &value->dims);
    case 'y':
        return parse_dtype(object, &value->dtype);
    case 'v':
        return (value->pointer = parse_device(object)) != NULL;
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
    case 'T':
        return parse_handle(object, "ferry.transfer", value);
    case 'r':
        return parse_handle(object, "ferry.recording", value);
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

/* The other arguments have been parsed. */
static bool parse_elements(library_call *call, const char *letters, PyObject *const *objects,
                           Py_ssize_t position) {
    PyObject *object = objects[position];
    if (!is_array(object)) {
        const char *type = strchr(letters, 'y');
        const char *device = strchr(letters, 'v');
        PyObject *first = is_array(objects[0]) ? objects[0] : Py_None;
        fy_dtype dtype =
            type ? call->values[type - letters].dtype : fy_dtype_of(call->values[0].tensor);
        object = require_values(object, device ? objects[device - letters] : first, dtype);
        if (!keep(call, object))
            return false;
    }
    call->values[position].tensor = tensor_of(object);
    return true;
}

static bool parse_arguments(library_call *call, const char *letters, PyObject *const *objects,
                            Py_ssize_t count) {
    PyObject *peer = NULL;
    for (Py_ssize_t i = 0; i < count; i++)
        peer = letters[i] == 'h' ? peer : choose_peer(peer, objects[i]);
    Py_ssize_t elements = -1;
    for (Py_ssize_t i = 0; i < count; i++) {
        call->has_ndarray |= is_ndarray(objects[i]) && strchr("htoe", letters[i]);
        if (letters[i] == 'e')
            elements = i;
        else if (!parse_argument(call, letters[i], objects[i], peer, &call->values[i]))
            return false;
    }
    return elements < 0 || parse_elements(call, letters, objects, elements);
}

static void drop_arguments(library_call *call) {
    for (int i = 0; i < call->kept_count; i++)
        Py_DECREF(call->kept[i]);
}

PyObject *refuse_count(size_t expected, Py_ssize_t count) {
    return PyErr_Format(PyExc_TypeError, "expected %zu arguments, got %zd", expected, count);
}

/* Numbers alone would go to the current device, and a list may be of any length. */
static bool is_light_call(const library_call *call, const char *letters, PyObject *const *objects) {
    bool is_on_cpu = false;
    for (size_t i = 0; letters[i]; i++) {
        if (letters[i] == 'v') {
            is_on_cpu = is_cpu(call->values[i].pointer);
            if (!is_on_cpu)
                return false;
        } else if (letters[i] == 't' || letters[i] == 'e') {
            PyObject *operand = objects[i];
            if (is_array(operand) ? !is_light(operand)
                                  : !PyFloat_CheckExact(operand) && !PyLong_CheckExact(operand))
                return false;
            is_on_cpu |= is_array(operand);
        }
    }
    return is_on_cpu;
}

bool begin_call(library_call *call, const char *letters, PyObject *const *objects,
                Py_ssize_t count) {
    bool brief = *letters == '!';
    letters += brief;
    if (strlen(letters) != (size_t)count)
        return refuse_count(strlen(letters), count);
    call->kept_count = 0;
    call->has_ndarray = false;
    if (!parse_arguments(call, letters, objects, count)) {
        drop_arguments(call);
        return false;
    }
    call->thread = brief && is_light_call(call, letters, objects) ? NULL : release_gil();
    return true;
}

bool end_call(library_call *call, bool succeeded) {
    if (call->thread)
        regain_gil(call->thread);
    if (!succeeded)
        raise_error();
    drop_arguments(call);
    deliver_log();
    return succeeded;
}

PyObject *end_with_array(library_call *call, fy_tensor *result) {
    PyObject *array = end_call(call, result != NULL) ? result_from(result, !call->thread) : NULL;
    return call->has_ndarray ? as_ndarray(array, true) : array;
}

PyObject *end_with_arrays(library_call *call, fy_status status, size_t count, fy_tensor **results) {
    PyObject *tuple = end_call(call, status == FY_OK) ? arrays_from(count, results) : NULL;
    return call->has_ndarray ? as_ndarrays(tuple) : tuple;
}

PyObject *end_with_text(library_call *call, char *text, int64_t length) {
    PyObject *result = NULL;
    if (end_call(call, length >= 0))
        result =
            text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)length, "replace") : PyErr_NoMemory();
    free(text);
    return result;
}
