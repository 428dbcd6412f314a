#include "platform/config.h"

#include "base/base.h"
#include "platform/folder.h"
#include "platform/platform.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_THREADS 1024
#define STRING_BYTES 4096

static const struct {
    size_t offset;
    const char *variable;
} strings[] = {
    {offsetof(fy_config, device), "FERRY_DEVICE"},
    {offsetof(fy_config, cache_directory), "FERRY_CACHE_DIR"},
    {offsetof(fy_config, opencl_library), "FERRY_OPENCL_LIBRARY"},
    {offsetof(fy_config, clblast_library), "FERRY_CLBLAST_LIBRARY"},
    {offsetof(fy_config, blas_library), "FERRY_BLAS_LIBRARY"},
    {offsetof(fy_config, lapack_library), "FERRY_LAPACK_LIBRARY"},
    {offsetof(fy_config, sleef_library), "FERRY_SLEEF_LIBRARY"},
    {offsetof(fy_config, cuda_library), "FERRY_CUDA_LIBRARY"},
    {offsetof(fy_config, nvrtc_library), "FERRY_NVRTC_LIBRARY"},
    {offsetof(fy_config, cublas_library), "FERRY_CUBLAS_LIBRARY"},
    {offsetof(fy_config, cufft_library), "FERRY_CUFFT_LIBRARY"},
    {offsetof(fy_config, cusolver_library), "FERRY_CUSOLVER_LIBRARY"},
    {offsetof(fy_config, cudnn_library), "FERRY_CUDNN_LIBRARY"},
    {offsetof(fy_config, zlib_library), "FERRY_ZLIB_LIBRARY"},
    {offsetof(fy_config, jansson_library), "FERRY_JANSSON_LIBRARY"},
    {offsetof(fy_config, trace_file), "FERRY_TRACE"},
    {offsetof(fy_config, package_path), "FERRY_PACKAGE_PATH"},
};

static fyi_mutex mutex = FYI_MUTEX_INIT;
static fy_config settings;
/* Not on the heap, as the settings outlast fy_shutdown. */
static char kept_strings[FYI_COUNT(strings)][STRING_BYTES];
static atomic_bool fixed;
static char complaint[256];
static atomic_int chosen_determinism = -1; /* until fy_set_deterministic */

static char **string_field(fy_config *config, size_t index) {
    return (char **)((char *)config + strings[index].offset);
}

static fy_status check_strings(fy_config *config) {
    for (size_t i = 0; i < FYI_COUNT(strings); i++) {
        const char *text = *string_field(config, i);
        if (text && strlen(text) >= STRING_BYTES)
            return fyi_fail(FY_ERR_ARGUMENT,
                            "configure: the setting for %s has %zu bytes; the limit is %d",
                            strings[i].variable, strlen(text), STRING_BYTES - 1);
    }
    return FY_OK;
}

static void keep_string(size_t index, const char *text) {
    *string_field(&settings, index) =
        text ? memmove(kept_strings[index], text, strlen(text) + 1) : NULL;
}

fy_status fy_configure(const fy_config *config) {
    fy_config wanted;
    FYI_TRY(fyi_options_read("configure", config, &wanted, sizeof wanted));
    if (wanted.thread_count < 0 || wanted.thread_count > MAX_THREADS)
        return fyi_fail(FY_ERR_ARGUMENT, "configure: the thread count %d is not in 0 to %d",
                        wanted.thread_count, MAX_THREADS);
    if ((unsigned)wanted.kernel_shape > FY_KERNEL_SHAPE_GPU)
        return fyi_fail(FY_ERR_ARGUMENT, "configure: %d is not a kernel shape",
                        (int)wanted.kernel_shape);
    if ((unsigned)wanted.compile > FY_COMPILE_NEVER)
        return fyi_fail(FY_ERR_ARGUMENT, "configure: %d is not a mode of compiling",
                        (int)wanted.compile);
    FYI_TRY(check_strings(&wanted));
    fyi_lock(&mutex);
    bool late = fixed;
    if (!late) {
        settings = wanted;
        for (size_t i = 0; i < FYI_COUNT(strings); i++)
            keep_string(i, *string_field(&wanted, i));
    }
    fyi_unlock(&mutex);
    if (late)
        return fyi_fail(FY_ERR_ARGUMENT, "configure: the settings are in use already; call it "
                                         "before anything that uses a device");
    return FY_OK;
}

static const char *variable(const char *name) {
    const char *value = settings.ignore_environment ? NULL : fyi_system_variable(name);
    return value && *value ? value : NULL;
}

static void complain(const char *name, const char *expected) {
    snprintf(complaint, sizeof complaint, "%s is \"%.64s\"; it takes %s", name, variable(name),
             expected);
}

static bool is_switched(const char *name, const char *position) {
    const char *value = variable(name);
    if (value && strcmp(value, "0") != 0 && strcmp(value, "1") != 0)
        complain(name, "0 or 1");
    return value && strcmp(value, position) == 0;
}

/* 0 if the variable is unset. */
static uint64_t byte_count(const char *name) {
    static const char units[] = "KMG";
    const char *value = variable(name);
    if (!value)
        return 0;
    char *end;
    long long count = strtoll(value, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (end[unit != NULL] == '\0' && count > 0 && count < INT64_MAX >> shift)
        return (uint64_t)count << shift;
    complain(name, "a number of bytes above 0, such as 500000, 64M or 2G");
    return 0;
}

static fy_compile_mode compile_mode(void) {
    static const char *const names[] = {"default", "always", "never"};
    const char *value = variable("FERRY_COMPILE");
    for (size_t mode = 0; value && mode < FYI_COUNT(names); mode++)
        if (strcmp(value, names[mode]) == 0)
            return (fy_compile_mode)mode;
    if (value)
        complain("FERRY_COMPILE", "always, never or default");
    return FY_COMPILE_DEFAULT;
}

static void read_environment(void) {
    for (size_t i = 0; i < FYI_COUNT(strings); i++) {
        const char *value = variable(strings[i].variable);
        if (*string_field(&settings, i))
            continue;
        if (value && strlen(value) >= STRING_BYTES)
            complain(strings[i].variable, "fewer than 4096 bytes");
        else
            keep_string(i, value);
    }
    settings.no_fusion |= is_switched("FERRY_FUSION", "0");
    settings.force_cpu |= is_switched("FERRY_FORCE_CPU", "1");
    settings.no_cache |= is_switched("FERRY_CACHE", "0");
    settings.deterministic |= is_switched("FERRY_DETERMINISTIC", "1");
    if (settings.cache_limit == 0)
        settings.cache_limit = byte_count("FERRY_CACHE_LIMIT");
    if (settings.compile == FY_COMPILE_DEFAULT)
        settings.compile = compile_mode();

    const char *shape = variable("FERRY_KERNEL_SHAPE");
    if (shape && strcmp(shape, "gpu") == 0)
        settings.kernel_shape = FY_KERNEL_SHAPE_GPU;
    else if (shape && strcmp(shape, "default") != 0)
        complain("FERRY_KERNEL_SHAPE", "gpu or default");

    const char *threads = variable("FERRY_THREADS");
    if (threads && settings.thread_count == 0) {
        char *end;
        long count = strtol(threads, &end, 10);
        if (*end || count < 0 || count > MAX_THREADS)
            complain("FERRY_THREADS", "a number from 0 to 1024");
        else
            settings.thread_count = (int)count;
    }
}

const fy_config *fyi_config(void) {
    if (!atomic_load_explicit(&fixed, memory_order_acquire)) {
        fyi_lock(&mutex);
        if (!fixed)
            read_environment();
        fixed = true;
        fyi_unlock(&mutex);
    }
    return &settings;
}

fy_status fyi_config_check(void) {
    fyi_config();
    return complaint[0] ? fyi_fail(FY_ERR_ARGUMENT, "%s", complaint) : FY_OK;
}

const char *fyi_environment(const char *name) {
    fyi_config();
    return variable(name);
}

static char default_cache_directory[STRING_BYTES];

static void find_default_cache_directory(void) {
    fyi_folder_for_cache(default_cache_directory, sizeof default_cache_directory);
}

const char *fyi_cache_directory(void) {
    static fyi_once once = FYI_ONCE_INIT;
    const char *chosen = fyi_config()->cache_directory;
    if (chosen && *chosen)
        return chosen;
    fyi_call_once(&once, find_default_cache_directory);
    return default_cache_directory;
}

void fyi_config_choose_determinism(bool deterministic) {
    chosen_determinism = deterministic;
}

bool fy_is_deterministic(void) {
    int chosen = chosen_determinism;
    return chosen < 0 ? fyi_config()->deterministic : chosen;
}
