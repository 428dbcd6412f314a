/* Finding NVIDIA's libraries and their symbols. */
#include "cuda/api.h"

#include "platform/config.h"
#include "platform/library_search.h"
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
#define CUBLASLT_FILE "cublasLt64_%d.dll"
#define CUSOLVER_FILE "cusolver64_%d.dll"
#define CUDNN_FILE "cudnn%s64_9.dll"
#else
#define DRIVER_FILE "libcuda.so.1"
#define NVRTC_FILE "libnvrtc.so.%d"
#define NVRTC_11_FILE "libnvrtc.so.11.2"
#define BUILTINS_FILE "libnvrtc-builtins.so.%d.%d"
#define CUBLAS_FILE "libcublas.so.%d"
#define CUFFT_FILE "libcufft.so.%d"
#define CUBLASLT_FILE "libcublasLt.so.%d"
#define CUSOLVER_FILE "libcusolver.so.%d"
#define CUDNN_FILE "libcudnn%s.so.9"
#endif

/* Where the libraries lie in pip's packages, and in a toolkit. On Windows, CUDA 13 moved them down
 * a level. */
#ifdef _WIN32
static const char *const package_folders[] = {"nvidia/*/bin", "nvidia/*/bin/x86_64", "torch/lib"};
static const char *const toolkit_folders[] = {"bin", "bin/x64"};
#else
static const char *const package_folders[] = {"nvidia/*/lib"};
static const char *const toolkit_folders[] = {"lib64", "lib"};
#endif

#define DRIVER_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_driver_api, name)},
#define NVRTC_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_nvrtc_api, name)},
#define CUBLAS_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_cublas_api, name)},
#define CUFFT_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_cufft_api, name)},
#define CUSOLVER_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_cusolver_api, name)},
#define CUDNN_SYMBOL(result, name, suffix, _) {#name #suffix, offsetof(fyi_cudnn_api, name)},

static const fyi_symbol driver_symbols[] = {FYI_DRIVER_FUNCTIONS(DRIVER_SYMBOL){0}};
static const fyi_symbol nvrtc_symbols[] = {FYI_NVRTC_FUNCTIONS(NVRTC_SYMBOL){0}};
static const fyi_symbol cublas_symbols[] = {FYI_CUBLAS_FUNCTIONS(CUBLAS_SYMBOL){0}};
static const fyi_symbol cufft_symbols[] = {FYI_CUFFT_FUNCTIONS(CUFFT_SYMBOL){0}};
static const fyi_symbol cusolver_symbols[] = {FYI_CUSOLVER_FUNCTIONS(CUSOLVER_SYMBOL){0}};
static const fyi_symbol cudnn_symbols[] = {FYI_CUDNN_FUNCTIONS(CUDNN_SYMBOL){0}};

typedef struct wanted_library {
    void *api;
    const fyi_symbol *symbols;
    fyi_reason *reason; /* of the failure that tells the most */
    bool was_found;     /* though perhaps without a symbol */
} wanted_library;

static bool refuse(fyi_reason *reason, const char *subject, const char *verb, const char *object) {
    snprintf(reason->text, sizeof reason->text, "%.120s %s %.48s", subject, verb, object);
    reason->was_found = true;
    return false;
}

static bool bind_symbols(wanted_library *wanted, void *library, const char *path) {
    if (!library)
        return false;
    const char *missing = fyi_library_bind(library, wanted->symbols, wanted->api);
    wanted->was_found = true;
    return !missing || refuse(wanted->reason, path, "lacks", missing);
}

static bool load_and_explain(const char *path, wanted_library *wanted) {
    size_t room = wanted->was_found ? 0 : sizeof wanted->reason->text;
    return bind_symbols(wanted, fyi_library_open(path, NULL, wanted->reason->text, room), path);
}

static bool load_if_there(const char *path, void *wanted) {
    return bind_symbols(wanted, fyi_library_open(path, NULL, NULL, 0), path);
}

static bool search_packages(const fyi_library_search *search) {
    for (size_t i = 0; i < FYI_COUNT(package_folders); i++)
        if (fyi_search_packages(search, package_folders[i]))
            return true;
    return false;
}

static bool search_toolkit(const fyi_library_search *search, const char *root) {
    for (size_t i = 0; i < FYI_COUNT(toolkit_folders); i++)
        if (fyi_search_under(search, root, toolkit_folders[i]))
            return true;
    return false;
}

static bool search_installed(const fyi_library_search *search, int toolkit) {
#ifdef _WIN32
    /* No fixed folder will do, as any user may make one at the root of a drive. */
    (void)search, (void)toolkit;
    return false;
#else
    char numbered[32];
    snprintf(numbered, sizeof numbered, "/usr/local/cuda-%d", toolkit);
    return search_toolkit(search, "/usr/local/cuda") || search_toolkit(search, numbered) ||
           search_toolkit(search, "/opt/cuda");
#endif
}

/* A process holds one library of each name, and PyTorch or JAX may come later and need the very one
 * that was installed with it. So an environment's libraries go before the system's. */
static bool load(wanted_library *wanted, const char *path, const char *file, int toolkit) {
    if (path)
        return load_and_explain(path, wanted);
    const fyi_library_search search = {file, load_if_there, wanted};
    return bind_symbols(wanted, fyi_library_find_loaded(file), file) || search_packages(&search) ||
           fyi_search_conda(&search) || load_and_explain(file, wanted) ||
           search_toolkit(&search, fyi_environment("CUDA_HOME")) ||
           search_toolkit(&search, fyi_environment("CUDA_PATH")) ||
           search_installed(&search, toolkit);
}

/* The file in the folder of the library that holds a function; NULL if it does not load. */
static void *open_beside(fyi_function function, const char *file) {
    char path[FYI_LIBRARY_PATH_BYTES];
    if (!fyi_library_path(function, path, sizeof path))
        return NULL;
    size_t folder = strlen(path);
    while (folder > 0 && !strchr("/\\", path[folder - 1]))
        folder--;
    snprintf(path + folder, sizeof path - folder, "%s", file);
    return fyi_library_open(path, NULL, NULL, 0);
}

/* For a library that another will ask for by its bare name. */
static bool preload(const char *file, int toolkit) {
    static const fyi_symbol none[] = {{0}};
    return load(&(wanted_library){NULL, none, &(fyi_reason){.was_found = false}}, NULL, file,
                toolkit);
}

/* NVRTC opens its builtins by bare name at the first compilation, and so misses them in a folder
 * off the search path, unless they are loaded already. Whoever loaded NVRTC, they lie beside it. */
static void load_builtins(const fyi_nvrtc_api *api) {
    char file[48];
    int major;
    int minor;
    if (api->nvrtcVersion(&major, &minor) != NVRTC_SUCCESS)
        return;
    snprintf(file, sizeof file, BUILTINS_FILE, major, minor);
    open_beside((fyi_function)api->nvrtcVersion, file);
}

bool fyi_driver_load(fyi_driver_api *api, const char *path, fyi_reason *reason) {
    return load_and_explain(path ? path : DRIVER_FILE,
                            &(wanted_library){api, driver_symbols, reason});
}

bool fyi_nvrtc_load(fyi_nvrtc_api *api, const char *path, int toolkit, fyi_reason *reason) {
    char file[32] = NVRTC_11_FILE;
    if (toolkit > 11)
        snprintf(file, sizeof file, NVRTC_FILE, toolkit);
    bool loaded = load(&(wanted_library){api, nvrtc_symbols, reason}, path, file, toolkit);
    if (loaded)
        load_builtins(api);
    return loaded;
}

bool fyi_cublas_load(fyi_cublas_api *api, const char *path, int toolkit, fyi_reason *reason) {
    char file[32];
    snprintf(file, sizeof file, CUBLAS_FILE, toolkit);
    return load(&(wanted_library){api, cublas_symbols, reason}, path, file, toolkit);
}

/* cuFFT's own version is one behind its toolkit's. */
bool fyi_cufft_load(fyi_cufft_api *api, const char *path, int toolkit, fyi_reason *reason) {
    char file[32];
    snprintf(file, sizeof file, CUFFT_FILE, toolkit - 1);
    return load(&(wanted_library){api, cufft_symbols, reason}, path, file, toolkit);
}

/* pip gives each library a folder of its own. On Linux cuSOLVER's search path names those of the
 * libraries that it needs, but Windows has no such path. */
static void preload_for_cusolver(int toolkit) {
#ifdef _WIN32
    char files[4][32] = {[3] = "cusparse64_12.dll"};
    snprintf(files[0], sizeof files[0], "nvJitLink_%d0_0.dll", toolkit);
    snprintf(files[1], sizeof files[1], CUBLASLT_FILE, toolkit);
    snprintf(files[2], sizeof files[2], CUBLAS_FILE, toolkit);
    for (size_t i = 0; i < FYI_COUNT(files); i++)
        preload(files[i], toolkit);
#else
    (void)toolkit;
#endif
}

/* cuSOLVER's version is one behind its toolkit's from 12 on. That of 11 is too old to be used. */
bool fyi_cusolver_load(fyi_cusolver_api *api, const char *path, int toolkit, fyi_reason *reason) {
    char file[32];
    snprintf(file, sizeof file, CUSOLVER_FILE, toolkit > 12 ? toolkit - 1 : 11);
    if (!path)
        preload_for_cusolver(toolkit);
    return load(&(wanted_library){api, cusolver_symbols, reason}, path, file, toolkit);
}

static void *open_for_cudnn(const fyi_cudnn_api *api, const char *file) {
    void *loaded = fyi_library_find_loaded(file);
    return loaded ? loaded : open_beside((fyi_function)api->cudnnGetErrorString, file);
}

/* cuDNN's own file only passes each call on to a part that it loads at that moment, and aborts the
 * process if the part or the function is not there. The parts are in the order of their needs. */
static bool load_cudnn_parts(const fyi_cudnn_api *api, fyi_reason *reason) {
    static const char *const names[] = {"_graph",     "_ops",
                                        "_cnn",       "_engines_precompiled",
                                        "_heuristic", "_engines_runtime_compiled"};
    void *parts[FYI_COUNT(names)];
    for (size_t i = 0; i < FYI_COUNT(names); i++) {
        char file[64];
        snprintf(file, sizeof file, CUDNN_FILE, names[i]);
        parts[i] = open_for_cudnn(api, file);
        if (!parts[i])
            return refuse(reason, "cuDNN", "cannot load", file);
    }
    for (const fyi_symbol *symbol = cudnn_symbols; symbol->name; symbol++) {
        size_t i = 0;
        while (i < FYI_COUNT(parts) && !fyi_library_symbol(parts[i], symbol->name))
            i++;
        if (i == FYI_COUNT(parts))
            return refuse(reason, "no part of cuDNN", "has", symbol->name);
    }
    return true;
}

/* Its engines load cuBLASLt in the same way. */
bool fyi_cudnn_load(fyi_cudnn_api *api, const char *path, int toolkit, fyi_reason *reason) {
    char file[32];
    snprintf(file, sizeof file, CUDNN_FILE, "");
    if (!load(&(wanted_library){api, cudnn_symbols, reason}, path, file, toolkit) ||
        !load_cudnn_parts(api, reason))
        return false;
    if (api->cudnnOpsVersionCheck() != CUDNN_STATUS_SUCCESS ||
        api->cudnnCnnVersionCheck() != CUDNN_STATUS_SUCCESS)
        return refuse(reason, "cuDNN", "has", "parts of different versions");
    int own_toolkit = (int)(api->cudnnGetCudartVersion() / 1000);
    if (own_toolkit > toolkit)
        return refuse(reason, "cuDNN", "is for", "a newer toolkit than the card's NVRTC");
    snprintf(file, sizeof file, CUBLASLT_FILE, own_toolkit);
    return open_for_cudnn(api, file) || preload(file, own_toolkit) ||
           refuse(reason, "cuDNN", "cannot load", file);
}
