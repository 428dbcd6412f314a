/* Modules and launches. */
#include "stand_in.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CUfunc_st {
    CUcontext context; /* NULL once the module is unloaded */
    stand_in_kernel kernel;
};

/* Unloaded modules are kept, so that a later use is caught. */
struct CUmod_st {
    struct CUmod_st *older;
    void *library;
    struct CUfunc_st function;
};

typedef struct launch {
    CUfunction function;
    stand_in_index grid;
    stand_in_index block;
    _Alignas(16) char values[MAX_PARAMETER_BYTES];
    void *parameters[];
} launch;

static CUmodule newest_module;

/* A CUBIN runs on its own major architecture, from its minor one up; PTX on anything newer. */
static CUresult check_image(const char *image, const char **path) {
    bool ptx = strncmp(image, "stand-in compute ", 17) == 0;
    if (!ptx && strncmp(image, "stand-in sm ", 12) != 0)
        return CUDA_ERROR_INVALID_IMAGE;
    char *rest;
    long architecture = strtol(image + (ptx ? 17 : 12), &rest, 10);
    long version = strtol(rest, &rest, 10);
    *path = rest + (*rest == ' ');
    int card = current_context()->architecture;
    REQUIRE(architecture <= card && (ptx || architecture / 10 == card / 10),
            CUDA_ERROR_NO_BINARY_FOR_GPU, "code for %ld on a card of %d", architecture, card);
    REQUIRE(!ptx || version <= driver_version(), CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
            "PTX of CUDA %ld under driver %d", version, driver_version());
    REQUIRE(version / 1000 <= driver_version() / 1000, CUDA_ERROR_INVALID_IMAGE,
            "a CUBIN of CUDA %ld under driver %d", version, driver_version());
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    IN_CONTEXT;
    const char *path;
    TRY(check_image(image, &path));
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "stand-in driver: %s\n", dlerror());
        return CUDA_ERROR_INVALID_IMAGE;
    }
    *module = allocate_or_abort(sizeof **module);
    **module = (struct CUmod_st){newest_module, library, {.context = current_context()}};
    newest_module = *module;
    stand_in_count.modules++;
    return CUDA_SUCCESS;
}

static CUresult check_function(const char *name, CUfunction function) {
    REQUIRE(function && function->context == current_context(), CUDA_ERROR_INVALID_HANDLE,
            "%s: the module is unloaded, or of another context", name);
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    IN_CONTEXT;
    TRY(check_function(__func__, &module->function));
    dlclose(module->library);
    module->function.context = NULL;
    stand_in_count.modules--;
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    IN_CONTEXT;
    TRY(check_function(__func__, &module->function));
    char symbol[128];
    snprintf(symbol, sizeof symbol, "describe_%s", name);
    void (*describe)(stand_in_kernel *);
    *(void **)&describe = dlsym(module->library, symbol);
    if (!describe)
        return CUDA_ERROR_NOT_FOUND;
    describe(&module->function.kernel);
    *function = &module->function;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    IN_CONTEXT;
    TRY(check_function(__func__, function));
    REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, CUDA_ERROR_INVALID_VALUE,
            "the stand-in lacks function attribute %d", attribute);
    *value = MAX_KERNEL_THREADS;
    return CUDA_SUCCESS;
}

CUresult run_launch(void *work) {
    launch *job = work;
    REQUIRE(job->function->context, CUDA_ERROR_LAUNCH_FAILED,
            "a module was unloaded while its kernel was queued");
    return run_grid(&job->function->kernel, job->parameters, job->grid, job->block);
}

static bool is_within(stand_in_index size, unsigned x, unsigned y, unsigned z) {
    return size.x - 1 < x && size.y - 1 < y && size.z - 1 < z;
}

static CUresult check_limits(const stand_in_kernel *kernel, stand_in_index grid,
                             stand_in_index block) {
    REQUIRE(is_within(grid, INT_MAX, 65535, 65535), CUDA_ERROR_INVALID_VALUE,
            "a grid of (%u, %u, %u)", grid.x, grid.y, grid.z);
    unsigned threads = block.x * block.y * block.z;
    REQUIRE(is_within(block, 1024, 1024, 64) && threads <= MAX_BLOCK_THREADS,
            CUDA_ERROR_INVALID_VALUE, "a block of (%u, %u, %u)", block.x, block.y, block.z);
    REQUIRE(threads <= MAX_KERNEL_THREADS, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
            "a block of %u threads, above the kernel's limit", threads);
    REQUIRE(kernel->shared_end - kernel->shared_begin <= MAX_SHARED_BYTES, CUDA_ERROR_INVALID_VALUE,
            "%td bytes of shared memory", kernel->shared_end - kernel->shared_begin);
    return CUDA_SUCCESS;
}

/* As in the real driver, the kernel's own sizes decide how much of each parameter is read. */
static bool copy_parameters(launch *job, void **given) {
    const stand_in_kernel *kernel = &job->function->kernel;
    size_t offset = 0;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        size_t alignment = kernel->alignments[i];
        offset = (offset + alignment - 1) / alignment * alignment;
        if (offset + kernel->sizes[i] > MAX_PARAMETER_BYTES || !given || !given[i])
            return false;
        job->parameters[i] = memcpy(job->values + offset, given[i], kernel->sizes[i]);
        offset += kernel->sizes[i];
    }
    return true;
}

static size_t bytes_of_launch(CUfunction function) {
    return sizeof(launch) + function->kernel.parameter_count * sizeof(void *);
}

CUresult make_launch(const char *name, const CUDA_KERNEL_NODE_PARAMS_v1 *given, launch **made) {
    TRY(check_function(name, given->func));
    REQUIRE(given->sharedMemBytes == 0 && !given->extra, CUDA_ERROR_INVALID_VALUE,
            "the stand-in lacks dynamic shared memory and `extra`");
    stand_in_index grid = {given->gridDimX, given->gridDimY, given->gridDimZ};
    stand_in_index block = {given->blockDimX, given->blockDimY, given->blockDimZ};
    TRY(check_limits(&given->func->kernel, grid, block));

    launch *job = allocate_or_abort(bytes_of_launch(given->func));
    job->function = given->func;
    job->grid = grid;
    job->block = block;
    if (!copy_parameters(job, given->kernelParams)) {
        free(job);
        rule_broken(CUDA_ERROR_INVALID_VALUE, "parameters missing, or above 4096 bytes");
        return CUDA_ERROR_INVALID_VALUE;
    }
    *made = job;
    return CUDA_SUCCESS;
}

launch *copy_launch(launch *original) {
    size_t bytes = bytes_of_launch(original->function);
    launch *copy = memcpy(allocate_or_abort(bytes), original, bytes);
    copy_parameters(copy, original->parameters);
    return copy;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    IN_CONTEXT;
    TRY(check_stream(__func__, stream));
    CUDA_KERNEL_NODE_PARAMS_v1 given = {function, grid_x,  grid_y,       grid_z,     block_x,
                                        block_y,  block_z, shared_bytes, parameters, extra};
    launch *job = NULL;
    TRY(make_launch(__func__, &given, &job));
    enqueue(stream, run_launch, job);
    stand_in_count.launches++;
    return CUDA_SUCCESS;
}
