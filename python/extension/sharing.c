/* Raw memory: copies, wrapping, pinning and DLPack. */
#include "binding.h"

static const char versioned_name[] = "dltensor_versioned";
static const char legacy_name[] = "dltensor";

/* Importing a tensor and freeing it runs its deleter. */
static void destroy_unused_dlpack(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, versioned_name)) {
        struct DLManagedTensorVersioned *managed = PyCapsule_GetPointer(capsule, versioned_name);
        fy_free(fy_from_dlpack(&managed, NULL));
    } else if (PyCapsule_IsValid(capsule, legacy_name)) {
        struct DLManagedTensor *managed = PyCapsule_GetPointer(capsule, legacy_name);
        fy_free(fy_from_dlpack_legacy(&managed, NULL));
    }
}

/* The start of DLPack's DLManagedTensorVersioned. */
typedef struct dlpack_header {
    uint32_t version[2];
    void *manager;
    void (*deleter)(void *self);
    uint64_t flags;
} dlpack_header;

static struct DLManagedTensorVersioned *mark_read_only(struct DLManagedTensorVersioned *managed,
                                                       bool read_only) {
    if (managed)
        ((dlpack_header *)managed)->flags |= read_only;
    return managed;
}

#define RETURN_VERSIONED(made) RETURN_HANDLE(versioned_name, destroy_unused_dlpack, made)
#define RETURN_LEGACY(made) RETURN_HANDLE(legacy_name, destroy_unused_dlpack, made)
#define EXPORT(n) (&(fy_dlpack_export_options){sizeof(fy_dlpack_export_options), FLAG(n)})

#define SHARING(X)                                                                              \
    X(ARRAY, from_bytes, "vydB", fy_from_host(DEVICE(0), DTYPE(1), DIMS(2), TEXT(3)))           \
    X(STATUS, read, "tpu", fy_read(TENSOR(0), POINTER(1), (size_t)NATURAL(2)))                  \
    X(VERSIONED, to_dlpack, "tbb", mark_read_only(fy_to_dlpack(TENSOR(0), EXPORT(1)), FLAG(2))) \
    X(LEGACY, to_dlpack_legacy, "tb", fy_to_dlpack_legacy(TENSOR(0), EXPORT(1)))                \
    X(DEVICE, device_from_dlpack, "aa", fy_device_from_dlpack(INT(0), INT(1)))                  \
    X(DEVICE, device_from_opencl, "pp", fy_device_from_opencl(POINTER(0), POINTER(1)))

SHARING(DEFINE_ROW)

static PyObject *from_dlpack(PyObject *self, PyObject *capsule) {
    bool versioned = PyCapsule_IsValid(capsule, versioned_name);
    const char *name = versioned ? versioned_name : legacy_name;
    if (!PyCapsule_IsValid(capsule, name))
        return PyErr_Format(PyExc_BufferError, "%R is not an unused DLPack capsule", capsule);
    struct DLManagedTensorVersioned *managed =
        versioned ? PyCapsule_GetPointer(capsule, name) : NULL;
    struct DLManagedTensor *legacy = versioned ? NULL : PyCapsule_GetPointer(capsule, name);
    fy_tensor *x =
        versioned ? fy_from_dlpack(&managed, NULL) : fy_from_dlpack_legacy(&legacy, NULL);
    if (!managed && !legacy)
        PyCapsule_SetName(capsule, versioned ? "used_dltensor_versioned" : "used_dltensor");
    return x ? array_from(x) : PyErr_Format(PyExc_BufferError, "%s", fy_error_message());
}

static void release_owner(void *owner) {
    if (!Py_IsInitialized())
        return;
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF((PyObject *)owner);
    PyGILState_Release(state);
}

/* (device, dtype, shape, address, strides, byte offset, read-only, immutable, owner) */
BINDING(wrap) {
    if (count != 9)
        return PyErr_Format(PyExc_TypeError, "expected 9 arguments, got %zd", count);
    library_call call;
    if (!begin_call(&call, "vydpdubb", objects, 8))
        return NULL;
    fy_wrap_options options = {.size = sizeof options,
                               .strides = DIMS(4).count > 0 ? DIMS(4).values : NULL,
                               .byte_offset = (size_t)NATURAL(5),
                               .read_only = FLAG(6),
                               .immutable = FLAG(7),
                               .release = release_owner,
                               .context = objects[8]};
    fy_tensor *x = fy_wrap_native(DEVICE(0), DTYPE(1), DIMS(2), POINTER(3), &options);
    if (!end_call(&call, x != NULL))
        return NULL;
    Py_INCREF(objects[8]);
    return array_from(x);
}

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

/* FY_DEFAULT_TYPE unless the elements are of one of Ferry's types, aligned, in the machine's byte
 * order and in row-major order. */
static fy_dtype plain_type(const array_struct *array) {
    static const char kinds[] = " biiiiuuuuf ffcc";
    const int plain = 0x1 | 0x100 | 0x200;
    if (array->two != 2 || array->rank > FY_MAX_RANK || (array->flags & plain) != plain)
        return FY_DEFAULT_TYPE;
    int dtype = FY_C128;
    while (dtype > FY_DEFAULT_TYPE && (kinds[dtype] != array->kind ||
                                       fy_dtype_size((fy_dtype)dtype) != (size_t)array->item_bytes))
        dtype--;
    return (fy_dtype)dtype;
}

static PyObject *copy_array_struct(const array_struct *array, fy_dtype dtype) {
    fy_dims shape;
    int64_t size = 1;
    for (shape.count = 0; shape.count < array->rank; shape.count++)
        size *= shape.values[shape.count] = array->shape[shape.count];
    fy_device *device = current_device();
    PyThreadState *thread = is_cpu(device) && size <= MOST_SMALL_ELEMENTS ? NULL : release_gil();
    fy_tensor *x = fy_from_host(device, dtype, shape, array->data);
    reacquire(thread);
    return array_from(x);
}

/* A copy on the current device of a NumPy array that needs no rearranging; None for any other. */
static PyObject *from_plain_numpy(PyObject *self, PyObject *object) {
    static PyObject *name;
    if (!name && !(name = PyUnicode_InternFromString("__array_struct__")))
        return NULL;
    PyObject *capsule = PyObject_GetAttr(object, name);
    const array_struct *array = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    PyObject *result = NULL;
    if (array) {
        fy_dtype dtype = plain_type(array);
        result = dtype != FY_DEFAULT_TYPE ? copy_array_struct(array, dtype) : Py_NewRef(Py_None);
    }
    Py_XDECREF(capsule);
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

static void destroy_pin(PyObject *capsule) {
    fy_unpin(PyCapsule_GetPointer(capsule, "ferry.pin"));
}

BINDING(pin) {
    BEGIN_CALL("t");
    fy_native_memory native = {sizeof native};
    fy_pin *pin = fy_pin_memory(TENSOR(0), &native);
    if (!end_call(&call, pin != NULL))
        return NULL;
    return Py_BuildValue("NNnN", handle_from(pin, "ferry.pin", destroy_pin),
                         PyLong_FromVoidPtr(native.memory), (Py_ssize_t)native.byte_offset,
                         PyBool_FromLong(native.read_only));
}

BINDING(device_native) {
    BEGIN_CALL("v");
    fy_native_device native = {sizeof native};
    if (!end_call(&call, fy_device_native(DEVICE(0), &native) == FY_OK))
        return NULL;
    return Py_BuildValue("iiNNN", (int)native.api, native.index, PyLong_FromVoidPtr(native.device),
                         PyLong_FromVoidPtr(native.context), PyLong_FromVoidPtr(native.queue));
}

PyMethodDef sharing_functions[] = {{"from_dlpack", from_dlpack, METH_O, NULL},
                                   {"to_bytes", to_bytes, METH_O, NULL},
                                   {"from_plain_numpy", from_plain_numpy, METH_O, NULL},
                                   SHARING(ROW_ENTRY) ENTRY(wrap) ENTRY(pin)
                                       ENTRY(device_native){NULL}};
