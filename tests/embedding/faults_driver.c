/* Each function in the backends' tables gets a stand-in here, so one that joins a table is failed
 * and counted with no more work. They all take only integers and pointers, which 64-bit Linux
 * passes as words that the caller cleans up: one signature with words to spare serves them all. */
#include "embedding/faults.h"

#include "cuda/api.h"
#include "opencl/api.h"
#include "platform/platform.h"

#include <stdatomic.h>
#include <string.h>

/* NOLINTBEGIN(performance-no-int-to-ptr,bugprone-reserved-identifier) */
typedef intptr_t word;

#define WORD_COUNT 24
#define EIGHT(X, n) X(n, 0), X(n, 1), X(n, 2), X(n, 3), X(n, 4), X(n, 5), X(n, 6), X(n, 7)
#define EACH_WORD(X) EIGHT(X, 0), EIGHT(X, 1), EIGHT(X, 2)
#define PARAMETER(high, low) word word##high##low
#define ARGUMENT(high, low) word##high##low
#define ELEMENT(high, low) words[8 * (high) + (low)]

typedef word word_function(EACH_WORD(PARAMETER));

/* How many parameters a function of OpenCL has. */
#define THIRTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, count, ...) count
#define ARITY(...) THIRTEENTH(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)

typedef struct function {
    const char *name;
    word_function *stand_in;
    int broken;    /* the code for a failure, */
    int no_memory; /* and for a lack of memory */
    int arity;     /* 0 outside OpenCL */
    bool returns_handle;
    _Atomic(word_function *) real;
} function;

static fault_plan plan;
static atomic_long asked;
static const char *first_refused;
static _Thread_local word pushed_context;
static fy_native_device lost;
static atomic_long objects;

void driver_refuse(fault_plan wanted) {
    plan = wanted;
    asked = 0;
    first_refused = NULL;
}

const char *driver_relent(void) {
    plan.first = 0;
    return first_refused;
}

void driver_lose(fy_device *device) {
    plan = (fault_plan){0};
    lost = (fy_native_device){sizeof lost};
    if (device)
        fy_device_native(device, &lost);
}

long driver_objects(void) {
    return objects;
}

static bool is_named(const function *f, const char *const *parts) {
    for (; *parts; parts++)
        if (strstr(f->name, *parts))
            return true;
    return false;
}

#define IS_NAMED(f, ...) is_named(f, (const char *const[]){__VA_ARGS__, NULL})

static bool releases(const function *f) {
    return IS_NAMED(f, "Release", "Destroy", "MemFree", "Unload");
}

/* Nobody could make up for these if they had no effect, so they have it and then report failure. */
static bool always_takes_effect(const function *f) {
    return releases(f) || IS_NAMED(f, "Finish", "WaitForEvents", "Synchronize", "PopCurrent");
}

static int objects_made(const function *f, const word *words) {
    if (f->arity > 0 && IS_NAMED(f, "Enqueue"))
        return words[f->arity - 1 - f->returns_handle] != 0;
    return IS_NAMED(f, "Create", "Instantiate", "Retain", "MemAlloc", "HostAlloc", "LoadData") -
           releases(f);
}

static bool is_on_lost_device(const function *f, const word *words) {
    if (!lost.context || IS_NAMED(f, "Current"))
        return false;
    if (f->arity > 0)
        return words[0] == (word)lost.context || words[0] == (word)lost.queue;
    return pushed_context == (word)lost.context;
}

static bool is_refused(const function *f) {
    if (plan.first == 0 || plan.of_entry != IS_NAMED(f, "GetCurrent", "PushCurrent"))
        return false;
    long number = ++asked;
    if (number == plan.first)
        first_refused = f->name;
    return plan.persists ? number >= plan.first : number == plan.first;
}

static word call(const function *f, const word *words) {
    bool fails = is_on_lost_device(f, words) || is_refused(f);
    word result = 0;
    if (!fails || always_takes_effect(f)) {
        result = f->real(EACH_WORD(ELEMENT));
        if (f->returns_handle ? result != 0 : (int)result == 0)
            atomic_fetch_add_explicit(&objects, objects_made(f, words), memory_order_relaxed);
        if (IS_NAMED(f, "PushCurrent", "PopCurrent"))
            pushed_context = IS_NAMED(f, "Push") ? words[0] : 0;
    }
    int code = plan.of_memory ? f->no_memory : f->broken;
    if (!fails || !f->returns_handle)
        return fails ? code : result;
    if (words[f->arity - 1])
        *(cl_int *)words[f->arity - 1] = code;
    return 0;
}

#define DEFINE(name, ...)                                                        \
    static word_function stand_in_##name;                                        \
    static function row_##name = {#name, stand_in_##name, __VA_ARGS__};          \
    static word stand_in_##name(EACH_WORD(PARAMETER)) {                          \
        return call(&row_##name, (const word[WORD_COUNT]){EACH_WORD(ARGUMENT)}); \
    }

#define DEFINE_OPENCL(result, name, parameters)                                            \
    DEFINE(cl##name, FYI_CL_OUT_OF_RESOURCES, FYI_CL_OUT_OF_HOST_MEMORY, ARITY parameters, \
           _Generic((result)0, cl_int                                                      \
                    : false, default                                                       \
                    : true))
#define DEFINE_DRIVER(result, name, suffix, _) \
    DEFINE(name##suffix, CUDA_ERROR_LAUNCH_FAILED, CUDA_ERROR_OUT_OF_MEMORY)
#define DEFINE_NVRTC(result, name, suffix, _) DEFINE(name##suffix, 11, NVRTC_ERROR_OUT_OF_MEMORY)
#define DEFINE_CUBLAS(result, name, suffix, _) DEFINE(name##suffix, 13, CUBLAS_STATUS_ALLOC_FAILED)
#define DEFINE_CUFFT(result, name, suffix, _) DEFINE(name##suffix, 5, CUFFT_ALLOC_FAILED)
#define DEFINE_CUSOLVER(result, name, suffix, _) \
    DEFINE(name##suffix, CUSOLVER_STATUS_EXECUTION_FAILED, CUSOLVER_STATUS_ALLOC_FAILED)
#define DEFINE_CUDNN(result, name, suffix, _) \
    DEFINE(name##suffix, 5000, CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED)

FYI_CL_FUNCTIONS(DEFINE_OPENCL)
FYI_DRIVER_FUNCTIONS(DEFINE_DRIVER)
FYI_NVRTC_FUNCTIONS(DEFINE_NVRTC)
FYI_CUBLAS_FUNCTIONS(DEFINE_CUBLAS)
FYI_CUFFT_FUNCTIONS(DEFINE_CUFFT)
FYI_CUSOLVER_FUNCTIONS(DEFINE_CUSOLVER)
FYI_CUDNN_FUNCTIONS(DEFINE_CUDNN)

#define OPENCL_ROW(result, name, _) &row_cl##name,
#define CUDA_ROW(result, name, suffix, _) &row_##name##suffix,
static function *const functions[] = {
    FYI_CL_FUNCTIONS(OPENCL_ROW) FYI_DRIVER_FUNCTIONS(CUDA_ROW) FYI_NVRTC_FUNCTIONS(CUDA_ROW)
        FYI_CUBLAS_FUNCTIONS(CUDA_ROW) FYI_CUFFT_FUNCTIONS(CUDA_ROW)
            FYI_CUSOLVER_FUNCTIONS(CUDA_ROW) FYI_CUDNN_FUNCTIONS(CUDA_ROW)};

fyi_function __real_fyi_library_symbol(void *library, const char *name);
fyi_function __wrap_fyi_library_symbol(void *library, const char *name);

fyi_function __wrap_fyi_library_symbol(void *library, const char *name) {
    fyi_function real = __real_fyi_library_symbol(library, name);
    for (size_t i = 0; real && i < FYI_COUNT(functions); i++) {
        function *f = functions[i];
        /* These return text or a version, and have no way to fail. */
        if (strcmp(f->name, name) != 0 || IS_NAMED(f, "nvrtcGetErrorString", "GetStatusName",
                                                   "cudnnGetErrorString", "CudartVersion"))
            continue;
        f->real = (word_function *)real;
        return (fyi_function)f->stand_in;
    }
    return real;
}
/* NOLINTEND(performance-no-int-to-ptr,bugprone-reserved-identifier) */
