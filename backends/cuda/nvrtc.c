#include "cuda/nvrtc.h"

#include "platform/config.h"
#include "platform/platform.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    RELEASE_COUNT = FYI_NEWEST_TOOLKIT - FYI_OLDEST_TOOLKIT + 1,
    MAX_ARCHITECTURES = 64
};

typedef struct release {
    bool tried;
    fyi_reason reason; /* why it did not load */
    fyi_nvrtc_api api;
    int version;
    int architecture_count;               /* 0 if it did not load */
    int architectures[MAX_ARCHITECTURES]; /* rising */
} release;

static fyi_mutex releases_mutex = FYI_MUTEX_INIT;
static release releases[RELEASE_COUNT]; /* the newest first */

static void load_release(release *nvrtc, const char *path, int toolkit) {
    if (!fyi_nvrtc_load(&nvrtc->api, path, toolkit, &nvrtc->reason))
        return;
    int major;
    int minor;
    int count;
    if (nvrtc->api.nvrtcVersion(&major, &minor) != NVRTC_SUCCESS ||
        nvrtc->api.nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count < 1 ||
        count > MAX_ARCHITECTURES ||
        nvrtc->api.nvrtcGetSupportedArchs(nvrtc->architectures) != NVRTC_SUCCESS) {
        snprintf(nvrtc->reason.text, sizeof nvrtc->reason.text, "it lists no architectures");
        return;
    }
    nvrtc->version = 1000 * major + 10 * minor;
    nvrtc->architecture_count = count;
}

/* NULL if it is not installed. Each is a large library, and is loaded only when asked for. A
 * configured path shuts out the others. */
static const release *release_at(int index) {
    const char *path = fyi_config()->nvrtc_library;
    release *nvrtc = &releases[index];
    fyi_lock(&releases_mutex);
    if (!nvrtc->tried && (!path || index == 0))
        load_release(nvrtc, path, FYI_NEWEST_TOOLKIT - index);
    nvrtc->tried = true;
    fyi_unlock(&releases_mutex);
    return nvrtc->architecture_count > 0 ? nvrtc : NULL;
}

static fyi_reason missing(void) {
    fyi_reason reason;
    snprintf(
        reason.text, sizeof reason.text,
        "NVRTC is missing (%.90s); install the CUDA toolkit or pip's nvidia-cuda-nvrtc, or set "
        "FERRY_NVRTC_LIBRARY",
        releases[0].reason.text);
    return reason;
}

/* 0 if there is none. */
static int newest_up_to(const release *nvrtc, int architecture) {
    int newest = 0;
    for (int i = 0; i < nvrtc->architecture_count && nvrtc->architectures[i] <= architecture; i++)
        newest = nvrtc->architectures[i];
    return newest;
}

static bool target_with(const release *nvrtc, int architecture, int driver_version,
                        fyi_cuda_target *target, fyi_reason *reason) {
    int major = FYI_CUDA_MAJOR(nvrtc->version);
    int minor = FYI_CUDA_MINOR(nvrtc->version);
    int nearest = newest_up_to(nvrtc, architecture);
    if (nearest == 0) {
        snprintf(reason->text, sizeof reason->text,
                 "NVRTC %d.%d is too new for compute capability %d.%d (its oldest is %d.%d); "
                 "install the NVRTC of an older CUDA toolkit",
                 major, minor, architecture / 10, architecture % 10, nvrtc->architectures[0] / 10,
                 nvrtc->architectures[0] % 10);
        return false;
    }
    /* A driver loads the CUBINs of its whole major release, but no PTX newer than itself. */
    bool ptx = nearest != architecture;
    if (ptx ? nvrtc->version > driver_version : major > FYI_CUDA_MAJOR(driver_version)) {
        snprintf(reason->text, sizeof reason->text,
                 "NVRTC %d.%d is too new for the driver, which supports CUDA %d.%d; update the "
                 "driver",
                 major, minor, FYI_CUDA_MAJOR(driver_version), FYI_CUDA_MINOR(driver_version));
        return false;
    }
    *target = (fyi_cuda_target){&nvrtc->api, nvrtc->version, nearest, ptx};
    return true;
}

bool fyi_nvrtc_choose(int architecture, int driver_version, fyi_cuda_target *target,
                      fyi_reason *reason) {
    bool installed = false;
    for (int i = 0; i < RELEASE_COUNT; i++) {
        const release *nvrtc = release_at(i);
        if (nvrtc && target_with(nvrtc, architecture, driver_version, target, reason))
            return true;
        installed = installed || nvrtc;
    }
    if (!installed)
        *reason = missing();
    return false;
}

/* The oldest architecture above `previous` in any release; 0 if there is none. */
static int next_architecture(int previous) {
    int next = 0;
    for (int i = 0; i < RELEASE_COUNT; i++) {
        const release *nvrtc = release_at(i);
        for (int j = 0; nvrtc && j < nvrtc->architecture_count; j++) {
            int candidate = nvrtc->architectures[j];
            if (candidate > previous && (next == 0 || candidate < next))
                next = candidate;
        }
    }
    return next;
}

fy_status fyi_nvrtc_architectures(int *architectures, size_t capacity, size_t *count) {
    *count = 0;
    for (int next = next_architecture(0); next != 0; next = next_architecture(next)) {
        if (*count < capacity)
            architectures[*count] = next;
        ++*count;
    }
    if (*count > 0)
        return FY_OK;
    fyi_reason reason = missing();
    return fyi_fail(FY_ERR_UNAVAILABLE, "%s", reason.text);
}

static fy_status fail(const fyi_nvrtc_api *nvrtc, const char *label, nvrtcResult result,
                      const char *log) {
    return fyi_fail(result == NVRTC_ERROR_OUT_OF_MEMORY ? FY_ERR_MEMORY : FY_ERR_COMPILE,
                    "compiling %s: %s\n%s", label, nvrtc->nvrtcGetErrorString(result), log);
}

/* Copies out the log, the PTX or the CUBIN. */
static fy_status fetch(const fyi_nvrtc_api *nvrtc, const char *label, nvrtcProgram program,
                       nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                       nvrtcResult (*get)(nvrtcProgram, char *), fyi_cuda_image *output) {
    nvrtcResult result = get_size(program, &output->bytes);
    if (result != NVRTC_SUCCESS)
        return fail(nvrtc, label, result, "");
    output->data = fyi_allocate_zeroed(output->bytes + 1, 1);
    if (!output->data)
        return FY_ERR_MEMORY;
    result = get(program, output->data);
    if (result == NVRTC_SUCCESS)
        return FY_OK;
    free(output->data);
    output->data = NULL;
    return fail(nvrtc, label, result, "");
}

static fy_status build(const fyi_cuda_target *target, const char *label, nvrtcProgram program,
                       fyi_cuda_image *image) {
    const fyi_nvrtc_api *nvrtc = target->nvrtc;
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s_%d",
             target->ptx ? "compute" : "sm", target->architecture);
    const char *options[] = {
        architecture,
        "--fmad=false", /* fused and unfused results must agree bit for bit */
        "--std=c++17",
        "--device-as-default-execution-space", /* for tables, and helpers in user kernels */
        "--disable-warnings",
#ifdef __linux__
        "--modify-stack-limit=false", /* or it calls setrlimit, for the whole process */
#endif
        "--minimal", /* compiles sooner; last, because it came with 12.4 */
    };
    int count = (int)FYI_COUNT(options) - (target->version < 12040);
    nvrtcResult result = nvrtc->nvrtcCompileProgram(program, count, options);
    if (result == NVRTC_SUCCESS && target->ptx)
        return fetch(nvrtc, label, program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, image);
    if (result == NVRTC_SUCCESS)
        return fetch(nvrtc, label, program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, image);

    fyi_cuda_image log;
    FYI_TRY(fetch(nvrtc, label, program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog,
                  &log));
    fy_status status = fail(nvrtc, label, result, log.data);
    free(log.data);
    return status;
}

fy_status fyi_nvrtc_compile(const fyi_cuda_target *target, const char *label, const char *source,
                            fyi_cuda_image *image) {
    const fyi_nvrtc_api *nvrtc = target->nvrtc;
    nvrtcProgram program;
    nvrtcResult result = nvrtc->nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL);
    if (result != NVRTC_SUCCESS)
        return fail(nvrtc, label, result, "");
    fy_status status = build(target, label, program, image);
    nvrtc->nvrtcDestroyProgram(&program);
    return status;
}
