/* Devices, evaluation, memory, caches and settings. */
#include "binding.h"

#define RUNTIME(X)                                                                       \
    X(TEXT, version, "", fy_version())                                                   \
    X(DEVICE, device_get, "v", DEVICE(0))                                                \
    X(DEVICE, device_at, "u", fy_device_at((size_t)NATURAL(0)))                          \
    X(DEVICE, device_of, "t", fy_device_of(TENSOR(0)))                                   \
    X(DEVICE, device_default, "", fy_device_default())                                   \
    X(NATURAL, device_count, "", fy_device_count())                                      \
    X(TEXT, device_name, "v", fy_device_name(DEVICE(0)))                                 \
    X(STATUS, device_set_current, "v", fy_device_set_current(DEVICE(0)))                 \
    X(STATUS, device_push, "v", fy_device_push(DEVICE(0)))                               \
    X(STATUS, device_pop, "", (forget_current_device(), fy_device_pop()))                \
    X(STATUS, check_user_kernels, "v", fy_device_check_user_kernels(DEVICE(0)))          \
    X(STATUS, backend_check, "s", fy_backend_check(TEXT(0)))                             \
    X(NOTHING, set_force_cpu, "b", (forget_current_device(), fy_set_force_cpu(FLAG(0)))) \
    X(BOOL, is_cpu_forced, "", fy_is_cpu_forced())                                       \
    X(NOTHING, set_deterministic, "b", fy_set_deterministic(FLAG(0)))                    \
    X(BOOL, is_deterministic, "", fy_is_deterministic())                                 \
    X(BOOL, cuda_is_available, "", fy_cuda_is_available())                               \
    X(NATURAL, cuda_device_count, "", fy_cuda_device_count())                            \
    X(STATUS, synchronize, "v", fy_synchronize(DEVICE(0)))                               \
    X(STATUS, prepare, "l", fy_prepare(LIST(0)))                                         \
    X(BOOL, is_ready, "t", fy_is_ready(TENSOR(0)))                                       \
    X(STATUS, reset_peaks, "v", fy_memory_reset_peaks(DEVICE(0)))                        \
    X(STATUS, empty_cache, "v", fy_memory_empty_cache(DEVICE(0)))                        \
    X(STATUS, set_caching, "vb", fy_memory_set_caching(DEVICE(0), FLAG(1)))              \
    X(STATUS, set_limit, "vu", fy_memory_set_limit(DEVICE(0), NATURAL(1)))               \
    X(STATUS, release_caches, "v", fy_release_caches(DEVICE(0)))                         \
    X(STATUS, cache_clear, "", fy_cache_clear())                                         \
    X(STATUS, eval_list, "l", fy_eval(LIST(0)))                                          \
    X(PRINTED, memory_summary, "v", fy_memory_summary(DEVICE(0), text, capacity))        \
    X(PRINTED, format, "t", fy_format(TENSOR(0), text, capacity))                        \
    X(PRINTED, generated_source, "t", fy_generated_source(TENSOR(0), text, capacity))

/* For the calls that work like snprintf. */
#define RETURN_PRINTED(expression)         \
    size_t capacity = 4096;                \
    char *text = NULL;                     \
    int64_t length = 0;                    \
    do {                                   \
        free(text);                        \
        capacity += (size_t)length;        \
        text = malloc(capacity);           \
        length = text ? (expression) : 0;  \
    } while (length >= (int64_t)capacity); \
    return end_with_text(&call, text, length)

static PyObject *end_with_text(library_call *call, char *text, int64_t length) {
    PyObject *result = NULL;
    if (end_call(call, length >= 0))
        result =
            text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)length, "replace") : PyErr_NoMemory();
    free(text);
    return result;
}

RUNTIME(DEFINE_ROW)

BINDING(eval) {
    if (count == 1 && is_array(objects[0])) {
        fy_tensor *x = tensor_of(objects[0]);
        PyThreadState *thread = release_gil();
        fy_status status = fy_eval(1, &x);
        reacquire(thread);
        return status == FY_OK ? Py_NewRef(Py_None) : raise_error();
    }
    PyObject *arrays = PyList_New(count);
    if (!arrays)
        return NULL;
    for (Py_ssize_t i = 0; i < count; i++)
        PyList_SetItem(arrays, i, Py_NewRef(objects[i]));
    PyObject *result = bound_eval_list(self, &arrays, 1);
    Py_DECREF(arrays);
    return result;
}

static PyObject *boolean(bool value) {
    return value ? Py_True : Py_False;
}

BINDING(device_info) {
    BEGIN_CALL("v");
    fy_device_properties info = {sizeof info};
    if (!end_call(&call, fy_device_info(DEVICE(0), &info) == FY_OK))
        return NULL;
    return Py_BuildValue("sssssssssKKiOOss", info.name, info.vendor, info.backend, info.platform,
                         info.driver_version, info.architecture, info.id, info.selectors,
                         info.matmul_provider, info.memory_bytes, info.max_allocation_bytes,
                         info.compute_units, boolean(info.is_gpu), boolean(info.has_fp64),
                         info.problem, info.note);
}

BINDING(counters) {
    BEGIN_CALL("v");
    fy_counters totals = {sizeof totals};
    if (!end_call(&call, fy_device_counters(DEVICE(0), &totals) == FY_OK))
        return NULL;
    return Py_BuildValue("KKKKKKKKK", totals.launches, totals.compilations, totals.uploads,
                         totals.uploaded_bytes, totals.downloads, totals.downloaded_bytes,
                         totals.computed_bytes, totals.allocations, totals.cache_loads);
}

BINDING(memory_info) {
    BEGIN_CALL("v");
    fy_memory_stats stats = {sizeof stats};
    if (!end_call(&call, fy_memory_info(DEVICE(0), &stats) == FY_OK))
        return NULL;
    PyObject *available = stats.free == FY_UNKNOWN_BYTES ? Py_NewRef(Py_None)
                                                         : PyLong_FromUnsignedLongLong(stats.free);
    return Py_BuildValue("KNKKKKK", stats.total, available, stats.used, stats.reserved,
                         stats.peak_used, stats.peak_reserved, stats.limit);
}

BINDING(cache_info) {
    BEGIN_CALL("");
    fy_cache_stats stats = {sizeof stats};
    if (!end_call(&call, fy_cache_info(&stats) == FY_OK))
        return NULL;
    return Py_BuildValue("NKKKO", PyUnicode_DecodeFSDefault(stats.directory), stats.kernels,
                         stats.bytes, stats.limit, boolean(stats.enabled));
}

BINDING(compute_capability) {
    BEGIN_CALL("v");
    int major;
    int minor;
    fy_status status = fy_cuda_compute_capability(DEVICE(0), &major, &minor);
    return end_call(&call, status == FY_OK) ? Py_BuildValue("ii", major, minor) : NULL;
}

BINDING(cuda_architectures) {
    BEGIN_CALL("");
    int found[256];
    size_t capacity = sizeof found / sizeof found[0];
    size_t length;
    if (!end_call(&call, fy_cuda_architectures(found, capacity, &length) == FY_OK))
        return NULL;
    PyObject *list = PyList_New((Py_ssize_t)(length < capacity ? length : capacity));
    for (Py_ssize_t i = 0; list && i < PyList_Size(list); i++) {
        PyObject *number = PyLong_FromLong(found[i]);
        if (!number || PyList_SetItem(list, i, number) < 0)
            Py_CLEAR(list);
    }
    return list;
}

/* The arguments are the fields of fy_config, in order. */
BINDING(configure) {
    BEGIN_CALL("bbbabssssssssssssssubbs");
    fy_config config = {
        sizeof config, FLAG(0),  FLAG(1),
        FLAG(2),       INT(3),   FLAG(4) ? FY_KERNEL_SHAPE_GPU : FY_KERNEL_SHAPE_DEFAULT,
        TEXT(5),       TEXT(6),  TEXT(7),
        TEXT(8),       TEXT(9),  TEXT(10),
        TEXT(11),      TEXT(12), TEXT(13),
        TEXT(14),      TEXT(15), TEXT(16),
        TEXT(17),      TEXT(18), NATURAL(19),
        FLAG(20),      FLAG(21), TEXT(22)};
    RETURN_STATUS(fy_configure(&config));
}

#define EVAL_DOC                        \
    "eval($module, /, *arrays)\n--\n\n" \
    "Queues the work that pending arrays need, computing those of one shape together."
#define OTHER_ENTRIES                \
    DOCUMENTED_ENTRY(eval, EVAL_DOC) \
    ENTRY(device_info)               \
    ENTRY(counters)                  \
    ENTRY(memory_info)               \
    ENTRY(cache_info)                \
    ENTRY(compute_capability)        \
    ENTRY(cuda_architectures)        \
    ENTRY(configure)

PyMethodDef runtime_functions[] = {RUNTIME(ROW_ENTRY) OTHER_ENTRIES{NULL}};
