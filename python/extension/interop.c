/* Shared memory: wrapping, pinning and DLPack. */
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

#define FUNCTIONS(X)                                                                             \
    X(VERSIONED, to_dlpack, "tbb", "x, copy, read_only, /",                                      \
      mark_read_only(fy_to_dlpack(TENSOR(0), EXPORT(1)), FLAG(2)))                               \
    X(LEGACY, to_dlpack_legacy, "tb", "x, copy, /", fy_to_dlpack_legacy(TENSOR(0), EXPORT(1)))   \
    X(DEVICE, device_from_dlpack, "aa", "kind, index, /", fy_device_from_dlpack(INT(0), INT(1))) \
    X(DEVICE, device_from_opencl, "pp", "context, queue, /",                                     \
      fy_device_from_opencl(POINTER(0), POINTER(1)))

FUNCTIONS(DEFINE_ROW)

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

void release_owner(void *owner) {
    if (!Py_IsInitialized())
        return;
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF((PyObject *)owner);
    PyGILState_Release(state);
}

BINDING(wrap) {
    if (count != 9)
        return refuse_count(9, count);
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

#define OTHER_ENTRIES                                                                            \
    PLAIN_ENTRY(from_dlpack, METH_O, "capsule, /")                                               \
    ENTRY(wrap,                                                                                  \
          "device, dtype, shape, address, strides, byte_offset, read_only, immutable, owner, /") \
    ENTRY(pin, "x, /")                                                                           \
    ENTRY(device_native, "device, /")

PyMethodDef interop_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
