/* Evaluation, timers, recordings, memory, caches and settings. */
#include "binding.h"

DEFINE_DESTRUCTOR(timer, fy_timer_free)
DEFINE_DESTRUCTOR(recording, fy_recording_free)

#define RETURN_TIMER(made) RETURN_HANDLE("ferry.timer", destroy_timer, made)
#define RETURN_RECORDING(made) RETURN_HANDLE("ferry.recording", destroy_recording, made)

#define FUNCTIONS(X)                                                                              \
    X(TEXT, version, "", "/", fy_version())                                                       \
    X(NOTHING, set_deterministic, "b", "deterministic, /", fy_set_deterministic(FLAG(0)))         \
    X(BOOL, is_deterministic, "", "/", fy_is_deterministic())                                     \
    X(STATUS, synchronize, "v", "device, /", fy_synchronize(DEVICE(0)))                           \
    X(STATUS, eval_all, "v", "device, /", fy_eval_all(DEVICE(0)))                                 \
    X(STATUS, eval_list, "l", "arrays, /", fy_eval(LIST(0)))                                      \
    X(STATUS, prepare, "l", "arrays, /", fy_prepare(LIST(0)))                                     \
    X(BOOL, is_ready, "t", "x, /", fy_is_ready(TENSOR(0)))                                        \
    X(PRINTED, generated_source, "t", "x, /", fy_generated_source(TENSOR(0), text, capacity))     \
    X(TIMER, timer_start, "v", "device, /", fy_timer_start(DEVICE(0)))                            \
    X(STATUS, timer_finish, "m", "timer, /", fy_timer_finish(POINTER(0)))                         \
    X(STATUS, timer_stop, "m", "timer, /", fy_timer_stop(POINTER(0)))                             \
    X(RECORDING, record_begin, "v", "device, /", fy_record_begin(DEVICE(0)))                      \
    X(STATUS, record_end, "r", "recording, /", fy_record_end(POINTER(0)))                         \
    X(STATUS, replay, "ri", "recording, count, /", fy_replay(POINTER(0), INTEGER(1)))             \
    X(BOOL, is_recording, "", "/", fy_is_recording())                                             \
    X(STATUS, reset_peaks, "v", "device, /", fy_memory_reset_peaks(DEVICE(0)))                    \
    X(STATUS, empty_cache, "v", "device, /", fy_memory_empty_cache(DEVICE(0)))                    \
    X(STATUS, set_caching, "vb", "device, enabled, /", fy_memory_set_caching(DEVICE(0), FLAG(1))) \
    X(STATUS, set_limit, "vu", "device, limit, /", fy_memory_set_limit(DEVICE(0), NATURAL(1)))    \
    X(STATUS, release_caches, "v", "device, /", fy_release_caches(DEVICE(0)))                     \
    X(PRINTED, memory_summary, "v", "device, /", fy_memory_summary(DEVICE(0), text, capacity))    \
    X(STATUS, cache_clear, "", "/", fy_cache_clear())

FUNCTIONS(DEFINE_ROW)

BINDING(eval) {
    if (count == 1 && is_array(objects[0])) {
        fy_tensor *x = tensor_of(objects[0]);
        PyThreadState *thread = is_light(objects[0]) ? NULL : release_gil();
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

BINDING(timer_seconds) {
    BEGIN_CALL("m");
    double seconds;
    fy_status status = fy_timer_seconds(POINTER(0), &seconds);
    return end_call(&call, status == FY_OK) ? PyFloat_FromDouble(seconds) : NULL;
}

BINDING(timer_between) {
    BEGIN_CALL("mm");
    double seconds;
    fy_status status = fy_timer_between(POINTER(0), POINTER(1), &seconds);
    return end_call(&call, status == FY_OK) ? PyFloat_FromDouble(seconds) : NULL;
}

BINDING(timer_poll) {
    BEGIN_CALL("m");
    bool passed;
    fy_status status = fy_timer_poll(POINTER(0), &passed);
    return end_call(&call, status == FY_OK) ? PyBool_FromLong(passed) : NULL;
}

BINDING(device_poll) {
    BEGIN_CALL("v");
    bool idle;
    fy_status status = fy_device_poll(DEVICE(0), &idle);
    return end_call(&call, status == FY_OK) ? PyBool_FromLong(idle) : NULL;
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
    return Py_BuildValue("NKKKN", PyUnicode_DecodeFSDefault(stats.directory), stats.kernels,
                         stats.bytes, stats.limit, PyBool_FromLong(stats.enabled));
}

/* The arguments are the fields of fy_config, in order. */
BINDING(configure) {
    BEGIN_CALL("bbbabssssssssssssssubbsass");
    fy_config config = {sizeof config,
                        FLAG(0),
                        FLAG(1),
                        FLAG(2),
                        INT(3),
                        FLAG(4) ? FY_KERNEL_SHAPE_GPU : FY_KERNEL_SHAPE_DEFAULT,
                        TEXT(5),
                        TEXT(6),
                        TEXT(7),
                        TEXT(8),
                        TEXT(9),
                        TEXT(10),
                        TEXT(11),
                        TEXT(12),
                        TEXT(13),
                        TEXT(14),
                        TEXT(15),
                        TEXT(16),
                        TEXT(17),
                        TEXT(18),
                        NATURAL(19),
                        FLAG(20),
                        FLAG(21),
                        TEXT(22),
                        (fy_compile_mode)INT(23),
                        TEXT(24),
                        TEXT(25)};
    RETURN_STATUS(fy_configure(&config));
}

#define OTHER_ENTRIES                                                                           \
    DOCUMENTED_ENTRY(                                                                           \
        eval, "/, *arrays",                                                                     \
        "Queues the work that pending arrays need, computing those of one shape together.")     \
    ENTRY(timer_seconds, "timer, /")                                                            \
    ENTRY(timer_between, "first, second, /")                                                    \
    ENTRY(device_poll, "device, /")                                                             \
    ENTRY(timer_poll, "timer, /")                                                               \
    ENTRY(memory_info, "device, /")                                                             \
    ENTRY(cache_info, "/")                                                                      \
    ENTRY(configure,                                                                            \
          "ignore_environment, no_fusion, force_cpu, threads, gpu_kernel_shape, device, "       \
          "cache_directory, opencl, clblast, blas, lapack, sleef, cuda, nvrtc, cublas, cufft, " \
          "zlib, jansson, trace_file, cache_limit, no_cache, deterministic, package_path, "     \
          "compile, cusolver, cudnn, /")

PyMethodDef runtime_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
