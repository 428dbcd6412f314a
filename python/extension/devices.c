/* Finding and choosing devices, and what they are. */
#include "binding.h"

#define FUNCTIONS(X)                                                                         \
    X(DEVICE, device_get, "v", "device, /", DEVICE(0))                                       \
    X(DEVICE, device_at, "u", "index, /", fy_device_at((size_t)NATURAL(0)))                  \
    X(DEVICE, device_of, "t", "x, /", fy_device_of(TENSOR(0)))                               \
    X(DEVICE, device_default, "", "/", fy_device_default())                                  \
    X(NATURAL, device_count, "", "/", fy_device_count())                                     \
    X(TEXT, device_name, "v", "device, /", fy_device_name(DEVICE(0)))                        \
    X(STATUS, device_set_current, "v", "device, /", fy_device_set_current(DEVICE(0)))        \
    X(STATUS, device_push, "v", "device, /", fy_device_push(DEVICE(0)))                      \
    X(STATUS, device_pop, "", "/", (forget_current_device(), fy_device_pop()))               \
    X(STATUS, check_user_kernels, "v", "device, /", fy_device_check_user_kernels(DEVICE(0))) \
    X(STATUS, backend_check, "s", "backend, /", fy_backend_check(TEXT(0)))                   \
    X(NOTHING, set_force_cpu, "b", "force, /",                                               \
      (forget_current_device(), fy_set_force_cpu(FLAG(0))))                                  \
    X(BOOL, is_cpu_forced, "", "/", fy_is_cpu_forced())                                      \
    X(BOOL, cuda_is_available, "", "/", fy_cuda_is_available())                              \
    X(NATURAL, cuda_device_count, "", "/", fy_cuda_device_count())

FUNCTIONS(DEFINE_ROW)

BINDING(device_info) {
    BEGIN_CALL("v");
    fy_device_properties info = {sizeof info};
    if (!end_call(&call, fy_device_info(DEVICE(0), &info) == FY_OK))
        return NULL;
    return Py_BuildValue("sssssssssKKiNNss", info.name, info.vendor, info.backend, info.platform,
                         info.driver_version, info.architecture, info.id, info.selectors,
                         info.matmul_provider, info.memory_bytes, info.max_allocation_bytes,
                         info.compute_units, PyBool_FromLong(info.is_gpu),
                         PyBool_FromLong(info.has_fp64), info.problem, info.note);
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

#define OTHER_ENTRIES                      \
    ENTRY(device_info, "device, /")        \
    ENTRY(counters, "device, /")           \
    ENTRY(compute_capability, "device, /") \
    ENTRY(cuda_architectures, "/")

PyMethodDef device_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
