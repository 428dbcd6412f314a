/* Generators, user kernels, timers and files, each held by a capsule that frees it. */
#include "binding.h"

#define DEFINE_DESTRUCTOR(name, function)                        \
    static void destroy_##name(PyObject *capsule) {              \
        function(PyCapsule_GetPointer(capsule, "ferry." #name)); \
    }
DEFINE_DESTRUCTOR(generator, fy_generator_free)
DEFINE_DESTRUCTOR(kernel, fy_kernel_free)
DEFINE_DESTRUCTOR(timer, fy_timer_free)
DEFINE_DESTRUCTOR(file, fy_file_close)

#define RETURN_GENERATOR(made) RETURN_HANDLE("ferry.generator", destroy_generator, made)
#define RETURN_KERNEL(made) RETURN_HANDLE("ferry.kernel", destroy_kernel, made)
#define RETURN_TIMER(made) RETURN_HANDLE("ferry.timer", destroy_timer, made)
#define RETURN_FILE(made) RETURN_HANDLE("ferry.file", destroy_file, made)

#define PREAMBLE(n) (&(fy_kernel_options){sizeof(fy_kernel_options), TEXT(n)})
#define DRAW POINTER(0), DEVICE(1), DTYPE(2), DIMS(3)

#define RESOURCES(X)                                                                              \
    X(GENERATOR, generator_global, "", fy_generator_global())                                     \
    X(GENERATOR, generator_new, "u", fy_generator_new(NATURAL(0)))                                \
    X(NATURAL, seed, "u", fy_seed(NATURAL(0)))                                                    \
    X(NATURAL, seed_from_entropy, "", fy_seed_from_entropy())                                     \
    X(STATUS, generator_set_state, "guuu",                                                        \
      fy_generator_set_state(                                                                     \
          POINTER(0),                                                                             \
          &(fy_generator_state){sizeof(fy_generator_state), NATURAL(1), NATURAL(2), NATURAL(3)})) \
    X(ARRAY, random_uniform, "gvyd", fy_random_uniform(DRAW))                                     \
    X(ARRAY, random_normal, "gvyd", fy_random_normal(DRAW))                                       \
    X(ARRAY, random_integers, "gvydtt", fy_random_integers_inclusive(DRAW, TENSOR(4), TENSOR(5))) \
    X(KERNEL, elementwise_kernel, "ssss",                                                         \
      fy_elementwise_kernel(TEXT(0), TEXT(1), TEXT(2), PREAMBLE(3)))                              \
    X(KERNEL, raw_kernel, "ssss", fy_raw_kernel(TEXT(0), TEXT(1), TEXT(2), PREAMBLE(3)))          \
    X(KERNEL, reduction_kernel, "sssssss",                                                        \
      fy_reduction_kernel(                                                                        \
          TEXT(0), &(fy_reduction){sizeof(fy_reduction), TEXT(1), TEXT(2), TEXT(3), TEXT(4)},     \
          TEXT(5), PREAMBLE(6)))                                                                  \
    X(STATUS, kernel_run, "kH", fy_kernel_run(POINTER(0), LIST(1)))                               \
    X(ARRAY, kernel_reduce, "kxbH", fy_kernel_reduce(POINTER(0), DIMS(1), FLAG(2), LIST(3)))      \
    X(STATUS, kernel_launch, "kddH", fy_kernel_launch(POINTER(0), DIMS(1), DIMS(2), LIST(3)))     \
    X(TIMER, timer_start, "v", fy_timer_start(DEVICE(0)))                                         \
    X(STATUS, timer_stop, "m", fy_timer_stop(POINTER(0)))                                         \
    X(FILE, file_open, "s", fy_file_open(TEXT(0)))                                                \
    X(ARRAY, file_read, "Fvs", fy_file_read(POINTER(0), DEVICE(1), TEXT(2)))                      \
    X(ARRAY, file_read_rows, "Fvsii",                                                             \
      fy_file_read_rows(POINTER(0), DEVICE(1), TEXT(2), INTEGER(3), INTEGER(4)))

RESOURCES(DEFINE_ROW)

BINDING(generator_get_state) {
    BEGIN_CALL("g");
    fy_generator_state state = {sizeof state};
    if (!end_call(&call, fy_generator_get_state(POINTER(0), &state) == FY_OK))
        return NULL;
    return Py_BuildValue("KKK", state.seed, state.stream, state.counter);
}

BINDING(timer_seconds) {
    BEGIN_CALL("m");
    double seconds;
    fy_status status = fy_timer_seconds(POINTER(0), &seconds);
    return end_call(&call, status == FY_OK) ? PyFloat_FromDouble(seconds) : NULL;
}

/* (path, names, arrays, format, compress, metadata keys, metadata values) */
BINDING(save) {
    BEGIN_CALL("sSlabSS");
    if (LENGTH(1) != LENGTH(2) || LENGTH(5) != LENGTH(6)) {
        end_call(&call, true);
        return PyErr_Format(PyExc_ValueError, "save: there are not as many names as values");
    }
    fy_save_options options = {sizeof options, (fy_file_format)INT(3), FLAG(4), LIST(5), ITEMS(6)};
    RETURN_STATUS(fy_save_members(TEXT(0), ITEMS(1), LIST(2), &options));
}

BINDING(file_info) {
    BEGIN_CALL("F");
    fy_file_properties info = {sizeof info};
    if (!end_call(&call, fy_file_info(POINTER(0), &info) == FY_OK))
        return NULL;
    PyObject *metadata = PyDict_New();
    for (size_t i = 0; metadata && i < info.metadata_count; i++) {
        PyObject *value = PyUnicode_FromString(info.metadata_values[i]);
        if (!value || PyDict_SetItemString(metadata, info.metadata_keys[i], value) < 0)
            Py_CLEAR(metadata);
        Py_XDECREF(value);
    }
    return Py_BuildValue("inN", (int)info.format, (Py_ssize_t)info.member_count, metadata);
}

BINDING(file_member) {
    BEGIN_CALL("Fu");
    fy_member_properties info = {sizeof info};
    if (!end_call(&call, fy_file_member_info(POINTER(0), (size_t)NATURAL(1), &info) == FY_OK))
        return NULL;
    PyObject *dtype = info.dtype == FY_DEFAULT_TYPE ? Py_None : hooks.dtypes[info.dtype];
    return Py_BuildValue("sONz", info.name, dtype, tuple_from_dims(info.shape), info.unsupported);
}

#define OTHER_ENTRIES \
    ENTRY(generator_get_state) ENTRY(timer_seconds) ENTRY(save) ENTRY(file_info) ENTRY(file_member)

PyMethodDef resource_functions[] = {RESOURCES(ROW_ENTRY) OTHER_ENTRIES{NULL}};
