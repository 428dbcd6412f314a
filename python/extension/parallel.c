/* Several devices: the collectives, and Python functions as tasks. */
#include "binding.h"

/* The items of a tuple as a C array, which the caller frees. */
static void *parse_items(PyObject *tuple, size_t item_bytes, bool (*parse)(PyObject *, void *)) {
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0)
        return NULL;
    char *items = calloc((size_t)count + 1, item_bytes);
    if (!items)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!parse(PyTuple_GetItem(tuple, i), items + (size_t)i * item_bytes)) {
            free(items);
            return NULL;
        }
    }
    return items;
}

static bool parse_device_item(PyObject *object, void *item) {
    return (*(fy_device **)item = parse_device(object)) != NULL;
}

static bool parse_share(PyObject *object, void *item) {
    *(double *)item = PyFloat_AsDouble(object);
    return !PyErr_Occurred();
}

/* What a call with a result on each of a tuple of devices needs. */
typedef struct spread {
    size_t count;
    fy_device **devices;
    fy_tensor **results;
    double *shares;
} spread;

static bool begin_spread(spread *s, PyObject *devices, PyObject *shares) {
    *s = (spread){.devices = parse_items(devices, sizeof(fy_device *), parse_device_item)};
    if (!s->devices)
        return false;
    s->count = (size_t)PyTuple_Size(devices);
    if (shares != Py_None && !(s->shares = parse_items(shares, sizeof(double), parse_share)))
        return false;
    if (s->shares && PyTuple_Size(shares) != PyTuple_Size(devices))
        return PyErr_Format(PyExc_ValueError, "there are %zd shares for %zu devices",
                            PyTuple_Size(shares), s->count);
    s->results = calloc(s->count + 1, sizeof *s->results);
    return s->results || PyErr_NoMemory();
}

static void drop_spread(spread *s) {
    free(s->devices);
    free(s->results);
    free(s->shares);
}

static PyObject *end_spread(spread *s, bool succeeded) {
    PyObject *tuple = succeeded ? arrays_from(s->count, s->results) : NULL;
    drop_spread(s);
    return tuple;
}

static PyObject *parallel_split(PyObject *self, PyObject *arguments) {
    PyObject *objects[2];
    PyObject *devices;
    PyObject *shares;
    if (!PyArg_ParseTuple(arguments, "OOOO", &objects[0], &objects[1], &devices, &shares))
        return NULL;
    spread s;
    library_call call;
    if (!begin_spread(&s, devices, shares) || !begin_call(&call, "ta", objects, 2))
        return end_spread(&s, false);
    fy_parallel_split_options options = {sizeof options, s.shares};
    fy_status status =
        fy_parallel_split(TENSOR(0), INT(1), s.count, s.devices, s.results, &options);
    return end_spread(&s, end_call(&call, status == FY_OK));
}

static PyObject *parallel_broadcast(PyObject *self, PyObject *arguments) {
    PyObject *x;
    PyObject *devices;
    if (!PyArg_ParseTuple(arguments, "OO", &x, &devices))
        return NULL;
    spread s;
    library_call call;
    if (!begin_spread(&s, devices, Py_None) || !begin_call(&call, "t", &x, 1))
        return end_spread(&s, false);
    fy_status status = fy_parallel_broadcast(TENSOR(0), s.count, s.devices, s.results);
    return end_spread(&s, end_call(&call, status == FY_OK));
}

/* The package's task keeps its own results and exceptions, so only a failure to call it is left. */
static fy_status call_task(size_t index, void *task) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *result = PyObject_CallFunction(task, "n", (Py_ssize_t)index);
    fy_status status = FY_OK;
    if (!result) {
        PyErr_WriteUnraisable(task);
        status = fy_error_set(FY_ERR_MEMORY, "Python could not call the function");
    }
    Py_XDECREF(result);
    PyGILState_Release(state);
    return status;
}

static PyObject *parallel_run(PyObject *self, PyObject *arguments) {
    PyObject *devices;
    PyObject *task;
    if (!PyArg_ParseTuple(arguments, "OO", &devices, &task))
        return NULL;
    spread s;
    library_call call;
    bool succeeded = begin_spread(&s, devices, Py_None) && begin_call(&call, "", NULL, 0) &&
                     end_call(&call, fy_parallel_run(s.count, s.devices, call_task, task) == FY_OK);
    drop_spread(&s);
    return succeeded ? Py_NewRef(Py_None) : NULL;
}

/* The results take the places of the parts in the call's own list. */
#define RETURN_IN_PLACE(expression)                                                       \
    fy_status status = expression;                                                        \
    regain_gil(call.thread);                                                              \
    PyObject *tuple = status == FY_OK ? arrays_from(LENGTH(0), ITEMS(0)) : raise_error(); \
    call.thread = release_gil();                                                          \
    end_call(&call, true);                                                                \
    return tuple

#define COMBINER(n) ((fy_combiner)INT(n))
#define FUNCTIONS(X)                                               \
    X(ARRAY, parallel_gather, "lav", "parts, axis, device, /",     \
      fy_parallel_gather(LIST(0), INT(1), DEVICE(2)))              \
    X(ARRAY, parallel_reduce, "lav", "parts, combiner, device, /", \
      fy_parallel_reduce(LIST(0), COMBINER(1), DEVICE(2)))         \
    X(IN_PLACE, parallel_all_gather, "la", "parts, axis, /",       \
      fy_parallel_all_gather(LIST(0), INT(1), ITEMS(0)))           \
    X(IN_PLACE, parallel_all_reduce, "la", "parts, combiner, /",   \
      fy_parallel_all_reduce(LIST(0), COMBINER(1), ITEMS(0)))

FUNCTIONS(DEFINE_ROW)

#define OTHER_ENTRIES                                                        \
    PLAIN_ENTRY(parallel_split, METH_VARARGS, "x, axis, devices, shares, /") \
    PLAIN_ENTRY(parallel_broadcast, METH_VARARGS, "x, devices, /")           \
    PLAIN_ENTRY(parallel_run, METH_VARARGS, "devices, task, /")

PyMethodDef parallel_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
