/* The same as opencl.c, before the CUDA stand-in. A kernel's image is the name of its source. */
#include "journal.h"

#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
struct _nvrtcProgram {
    journal_name name;
};

struct CUfunc_st {
    journal_name name;
};

struct CUmod_st {
    struct CUfunc_st function;
};

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names) {
    *program = malloc(sizeof **program);
    if (!*program)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    (*program)->name = journal_source(source, "cu");
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    free(*program);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
    char joined[1024] = "";
    for (int i = 0; i < count; i++)
        snprintf(joined + strlen(joined), sizeof joined - strlen(joined), "%s ", options[i]);
    journal_build(program->name, joined);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
    *bytes = sizeof program->name;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin) {
    memcpy(cubin, &program->name, sizeof program->name);
    return NVRTC_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    *module = malloc(sizeof **module);
    if (!*module)
        return CUDA_ERROR_OUT_OF_MEMORY;
    memcpy(&(*module)->function.name, image, sizeof(journal_name));
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    free(module);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    *function = &module->function;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    journal_launch(function->name, (size_t)grid_x * grid_y * grid_z,
                   (size_t)block_x * block_y * block_z);
    return CUDA_SUCCESS;
}

/* A replay then launches its kernels one by one. */
CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    memset(to, 0, bytes);
    return CUDA_SUCCESS;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
