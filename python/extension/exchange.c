/* Elements from and to host memory. Whatever asarray is given comes down to a host_elements. */
#include "binding.h"

/* NumPy's PyArrayInterface, which its attribute __array_struct__ holds. */
typedef struct array_struct {
    int two;
    int rank;
    char kind;
    int item_bytes;
    int flags;
    Py_intptr_t *shape;
    Py_intptr_t *strides;
    void *data;
} array_struct;

enum {
    ROW_MAJOR = 0x1,
    ALIGNED = 0x100,
    NATIVE_ORDER = 0x200,
    WRITABLE = 0x400
};

static fy_dtype type_of_struct(const array_struct *array) {
    static const struct {
        char kind;
        int bytes;
    } codes[] = {
        [FY_BOOL] = {'b', 1}, [FY_I8] = {'i', 1},   [FY_I16] = {'i', 2}, [FY_I32] = {'i', 4},
        [FY_I64] = {'i', 8},  [FY_U8] = {'u', 1},   [FY_U16] = {'u', 2}, [FY_U32] = {'u', 4},
        [FY_U64] = {'u', 8},  [FY_F16] = {'f', 2},  [FY_F32] = {'f', 4}, [FY_F64] = {'f', 8},
        [FY_C64] = {'c', 8},  [FY_C128] = {'c', 16}};
    int dtype = FY_C128;
    while (dtype > FY_DEFAULT_TYPE &&
           (codes[dtype].kind != array->kind || codes[dtype].bytes != array->item_bytes))
        dtype--;
    return (fy_dtype)dtype;
}

/* False unless a tensor can address the elements where they lie. */
static bool describe_struct(const array_struct *array, fy_dtype own, host_elements *elements) {
    const int needed = ALIGNED | NATIVE_ORDER;
    if (array->two != 2 || (array->flags & needed) != needed)
        return false;
    if (array->rank > FY_MAX_RANK) {
        PyErr_Format(PyExc_ValueError,
                     "asarray: %d dimensions are more than the %d that an array can have",
                     array->rank, FY_MAX_RANK);
        return false;
    }
    if (own != FY_DEFAULT_TYPE && fy_dtype_size(own) != (size_t)array->item_bytes)
        return false;
    elements->dtype = own == FY_DEFAULT_TYPE ? type_of_struct(array) : own;
    if (elements->dtype == FY_DEFAULT_TYPE)
        return false;
    elements->data = array->data;
    elements->read_only = !(array->flags & WRITABLE);
    elements->is_strided = !(array->flags & ROW_MAJOR) && array->strides;
    elements->shape.count = array->rank;
    elements->size = 1;
    for (int axis = 0; axis < array->rank; axis++)
        elements->size *= elements->shape.values[axis] = array->shape[axis];
    for (int axis = 0; elements->is_strided && axis < array->rank; axis++) {
        if (array->strides[axis] % array->item_bytes != 0)
            return false;
        elements->strides[axis] = array->strides[axis] / array->item_bytes;
    }
    return true;
}

/* Like describe_lists, for a NumPy array. `own` is its type, if NumPy has no code for that. */
static bool describe_array(PyObject *object, fy_dtype own, host_elements *elements) {
    static PyObject *name;
    if (!name && !(name = PyUnicode_InternFromString("__array_struct__")))
        return false;
    PyObject *capsule = PyObject_GetAttr(object, name);
    const array_struct *array = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    if (array && describe_struct(array, own, elements)) {
        elements->owner = capsule;
        return true;
    }
    if (!capsule && PyErr_ExceptionMatches(PyExc_AttributeError))
        PyErr_Clear();
    Py_XDECREF(capsule);
    return false;
}

static bool describe(PyObject *object, fy_dtype *dtype, fy_dtype own, host_elements *elements) {
    if (is_plain_value(object))
        return describe_lists(object, dtype, elements);
    /* A NumPy scalar, which is no sequence, is not cast: it must fit the type like any number. */
    return (*dtype == FY_DEFAULT_TYPE || PySequence_Check(object)) &&
           describe_array(object, own, elements);
}

/* With `release`, the tensor takes over the reference to the owner if it is made. The device may be
 * NULL for "cpu". */
static fy_tensor *wrap_elements(const host_elements *elements, fy_device *device,
                                void (*release)(void *owner)) {
    fy_wrap_options options = {.size = sizeof options,
                               .strides = elements->is_strided ? elements->strides : NULL,
                               .read_only = elements->read_only,
                               .release = release,
                               .context = elements->owner};
    return device
               ? fy_wrap_unified(device, elements->dtype, elements->shape, elements->data, &options)
               : fy_wrap_host(elements->dtype, elements->shape, elements->data, &options);
}

/* A recording would read wrapped memory only when it is replayed, so it gets a copy. */
static fy_tensor *pack_elements(const host_elements *elements) {
    fy_device *cpu = fy_device_get("cpu");
    if (!elements->is_strided || elements->size == 0)
        return fy_from_host(cpu, elements->dtype, elements->shape, elements->data);
    int64_t size = (int64_t)fy_dtype_size(elements->dtype);
    const char *lowest = elements->data;
    int64_t bytes = size;
    for (int axis = 0; axis < elements->shape.count; axis++) {
        int64_t reach = (elements->shape.values[axis] - 1) * elements->strides[axis] * size;
        lowest += reach < 0 ? reach : 0;
        bytes += reach < 0 ? -reach : reach;
    }
    fy_tensor *packed = fy_empty(cpu, elements->dtype, elements->shape);
    fy_dims strides = fy_dims_from((size_t)elements->shape.count, elements->strides);
    if (fy_write_strided(packed, lowest, (size_t)bytes, strides) == FY_OK)
        return packed;
    fy_free(packed);
    return NULL;
}

/* A call that reads wrapped memory runs at once, so the copy needs nothing of the source. */
static fy_tensor *copy_elements(const host_elements *elements, fy_device *device, fy_dtype dtype) {
    if (!elements->is_strided && (dtype == elements->dtype || dtype == FY_DEFAULT_TYPE))
        return fy_from_host(device, elements->dtype, elements->shape, elements->data);
    fy_tensor *source =
        fy_is_recording() ? pack_elements(elements) : wrap_elements(elements, NULL, NULL);
    fy_tensor *copy = fy_to_as(source, device, dtype);
    fy_free(source);
    return copy;
}

static PyObject *none_unless_raised(void) {
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

/* A copy of a number, nested lists and tuples of numbers, or a NumPy array; None for the rest. */
BINDING(from_host) {
    if (count != 4)
        return refuse_count(4, count);
    fy_device *device = parse_device(objects[1]);
    fy_dtype dtype;
    fy_dtype own;
    if (!device || !parse_dtype(objects[2], &dtype) || !parse_dtype(objects[3], &own))
        return NULL;
    host_elements elements;
    if (!describe(objects[0], &dtype, own, &elements))
        return none_unless_raised();
    PyThreadState *thread =
        elements.size <= MOST_SMALL_ELEMENTS && is_cpu(device) ? NULL : release_gil();
    fy_tensor *x = copy_elements(&elements, device, dtype);
    reacquire(thread);
    PyObject *result = result_from(x, !thread);
    Py_DECREF(elements.owner);
    return result;
}

/* An array over the memory of a NumPy array, or None if that needs a copy. */
BINDING(share_host) {
    if (count != 3)
        return refuse_count(3, count);
    fy_device *device = objects[2] == Py_None ? NULL : parse_device(objects[2]);
    if (!device && objects[2] != Py_None)
        return NULL;
    fy_dtype own;
    host_elements elements;
    if (!parse_dtype(objects[1], &own) || !PySequence_Check(objects[0]) ||
        !describe_array(objects[0], own, &elements))
        return none_unless_raised();
    PyThreadState *thread = device && !is_cpu(device) ? release_gil() : NULL;
    fy_tensor *x = wrap_elements(&elements, device, release_owner);
    reacquire(thread);
    PyObject *result = array_from(x);
    if (!x)
        Py_DECREF(elements.owner);
    return result;
}

static PyObject *to_bytes(PyObject *self, PyObject *x) {
    if (!is_array(x))
        return PyErr_Format(PyExc_TypeError, "expected an array, not %R", Py_TYPE(x));
    size_t length = (size_t)fy_nbytes(tensor_of(x));
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)length);
    if (!bytes)
        return NULL;
    char *data = PyBytes_AsString(bytes);
    PyThreadState *thread = release_gil();
    fy_status status = fy_read(tensor_of(x), data, length);
    reacquire(thread);
    if (status == FY_OK)
        return bytes;
    Py_DECREF(bytes);
    return raise_error();
}

#define FUNCTIONS(X)                                              \
    X(ARRAY, from_bytes, "vydB", "device, dtype, shape, data, /", \
      fy_from_host(DEVICE(0), DTYPE(1), DIMS(2), TEXT(3)))        \
    X(STATUS, read, "tpu", "x, address, capacity, /",             \
      fy_read(TENSOR(0), POINTER(1), (size_t)NATURAL(2)))

FUNCTIONS(DEFINE_ROW)

#define OTHER_ENTRIES                                 \
    ENTRY(from_host, "source, device, dtype, own, /") \
    ENTRY(share_host, "source, own, device, /")       \
    PLAIN_ENTRY(to_bytes, METH_O, "x, /")

PyMethodDef exchange_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
