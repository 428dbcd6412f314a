/* Finding NVIDIA's libraries and their symbols. */
#include "cuda/api.h"

#include "platform/platform.h"
#include "platform/symbols.h"

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#define DRIVER_FILE "nvcuda.dll"
#define NVRTC_FILE "nvrtc64_%d0_0.dll"
#define NVRTC_11_FILE "nvrtc64_112_0.dll"
#define BUILTINS_FILE "nvrtc-builtins64_%d%d.dll"
#define CUBLAS_FILE "cublas64_%d.dll"
#define CUFFT_FILE "cufft64_%d.dll"
#else
#define DRIVER_FILE "libcuda.so.1"
#define NVRTC_FILE "libnvrtc.so.%d"
#define NVRTC_11_FILE "libnvrtc.so.11.2"
#define BUILTINS_FILE "libnvrtc-builtins.so.%d.%d"
#define CUBLAS_FILE "libcublas.so.%d"
#define CUFFT_FILE "libcufft.so.%d"
#endif

enum {
    PATH_BYTES = 1024
};

#define DRIVER_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_driver_api, name)},
#define NVRTC_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_nvrtc_api, name)},
#define CUBLAS_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_cublas_api, name)},
#define CUFFT_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_cufft_api, name)},

static const fyi_symbol driver_symbols[] = {FYI_DRIVER_FUNCTIONS(DRIVER_SYMBOL){0}};
static const fyi_symbol nvrtc_symbols[] = {FYI_NVRTC_FUNCTIONS(NVRTC_SYMBOL){0}};
static const fyi_symbol cublas_symbols[] = {FYI_CUBLAS_FUNCTIONS(CUBLAS_SYMBOL){0}};
static const fyi_symbol cufft_symbols[] = {FYI_CUFFT_FUNCTIONS(CUFFT_SYMBOL){0}};

static bool load(void *api, const fyi_symbol *symbols, const char *path, fyi_reason *reason) {
    void *library = fyi_library_open(path, NULL, reason->text, sizeof reason->text);
    if (!library)
        return false;
    const char *missing = fyi_library_bind(library, symbols, api);
    if (missing)
        snprintf(reason->text, sizeof reason->text, "%.120s lacks %s", path, missing);
    return !missing;
}

/* The file in one of the two folders where NVIDIA's installer puts a toolkit. */
static bool installed_path(const char *file, int toolkit, bool second, char path[PATH_BYTES]) {
#ifdef _WIN32
    /* No fixed folder will do, as any user may make one at the root of a drive. CUDA 13 moved the
     * libraries down a level. */
    (void)toolkit;
    const char *root = fyi_system_variable("CUDA_PATH");
    return root && *root &&
           snprintf(path, PATH_BYTES, "%s\\bin\\%s%s", root, second ? "x64\\" : "", file) <
               PATH_BYTES;
#else
    if (second)
        snprintf(path, PATH_BYTES, "/usr/local/cuda-%d/lib64/%s", toolkit, file);
    else
        snprintf(path, PATH_BYTES, "/usr/local/cuda/lib64/%s", file);
    return true;
#endif
}

/* Tries the system's search path, then the toolkit's own folders, which may be off that path.
 * `path` receives the one that loaded. */
static bool load_from_toolkit(void *api, const fyi_symbol *symbols, const char *file, int toolkit,
                              char path[PATH_BYTES], fyi_reason *reason) {
    snprintf(path, PATH_BYTES, "%s", file);
    bool loaded = load(api, symbols, path, reason);
    fyi_reason less_telling;
    for (int second = 0; second < 2 && !loaded; second++)
        loaded =
            installed_path(file, toolkit, second, path) && load(api, symbols, path, &less_telling);
    return loaded;
}

/* NVRTC opens its builtins by bare name at the first compilation, and so misses them in a folder
 * off the search path, unless they are loaded already. */
static void load_builtins_beside(const fyi_nvrtc_api *api, const char *path) {
    int folder_length = (int)strlen(path);
    while (folder_length > 0 && !strchr("/\\", path[folder_length - 1]))
        folder_length--;
    int major;
    int minor;
    if (folder_length == 0 || api->nvrtcVersion(&major, &minor) != NVRTC_SUCCESS)
        return;
    char builtins[PATH_BYTES];
    snprintf(builtins, sizeof builtins, "%.*s" BUILTINS_FILE, folder_length, path, major, minor);
    fyi_reason ignored;
    fyi_library_open(builtins, NULL, ignored.text, sizeof ignored.text);
}

bool fyi_driver_load(fyi_driver_api *api, const char *path, fyi_reason *reason) {
    return load(api, driver_symbols, path ? path : DRIVER_FILE, reason);
}

bool fyi_nvrtc_load(fyi_nvrtc_api *api, const char *path, int toolkit, fyi_reason *reason) {
    char file[32] = NVRTC_11_FILE;
    if (toolkit > 11)
        snprintf(file, sizeof file, NVRTC_FILE, toolkit);
    char found[PATH_BYTES];
    bool loaded = path ? load(api, nvrtc_symbols, path, reason)
                       : load_from_toolkit(api, nvrtc_symbols, file, toolkit, found, reason);
    if (loaded)
        load_builtins_beside(api, path ? path : found);
    return loaded;
}

bool fyi_cublas_load(fyi_cublas_api *api, const char *path, int toolkit, fyi_reason *reason) {
    char file[32];
    snprintf(file, sizeof file, CUBLAS_FILE, toolkit);
    char found[PATH_BYTES];
    return path ? load(api, cublas_symbols, path, reason)
                : load_from_toolkit(api, cublas_symbols, file, toolkit, found, reason);
}

/* cuFFT's own version is one behind its toolkit's. */
bool fyi_cufft_load(fyi_cufft_api *api, const char *path, int toolkit, fyi_reason *reason) {
    char file[32];
    snprintf(file, sizeof file, CUFFT_FILE, toolkit - 1);
    char found[PATH_BYTES];
    return path ? load(api, cufft_symbols, path, reason)
                : load_from_toolkit(api, cufft_symbols, file, toolkit, found, reason);
}
