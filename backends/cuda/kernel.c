/* Loading and launching kernels. */
#include "cuda/card.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct cuda_kernel {
    CUmodule module;
    CUfunction function;
    fyi_cuda_image image; /* kept for the disk cache: the driver does not give it back */
} cuda_kernel;

static fy_status copy_image(const void *data, size_t bytes, fyi_cuda_image *image) {
    image->data = fyi_allocate_zeroed(bytes + 1, 1);
    if (!image->data)
        return FY_ERR_MEMORY;
    memcpy(image->data, data, bytes);
    image->bytes = bytes;
    return FY_OK;
}

static CUresult load_module(cuda_kernel *kernel, int *max_threads) {
    FYI_CUDA_TRY(fyi_driver.cuModuleLoadData(&kernel->module, kernel->image.data));
    CUresult result =
        fyi_driver.cuModuleGetFunction(&kernel->function, kernel->module, FYI_KERNEL_SYMBOL);
    if (result == CUDA_SUCCESS)
        result = fyi_driver.cuFuncGetAttribute(max_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                               kernel->function);
    if (result != CUDA_SUCCESS)
        fyi_driver.cuModuleUnload(kernel->module);
    return result;
}

static fy_status build(fy_device *device, const fyi_program *program, cuda_kernel *kernel,
                       int *max_threads) {
    fyi_card *card = device->state;
    if (program->binary)
        FYI_TRY(copy_image(program->binary, program->binary_bytes, &kernel->image));
    else
        FYI_TRY(fyi_nvrtc_compile(&card->target, program->label, program->source, &kernel->image));
    CUresult result;
    FYI_IN_CONTEXT(result, card, load_module(kernel, max_threads));
    char action[96];
    snprintf(action, sizeof action, "loading %s", program->label);
    return fyi_cuda_check(device, action, result);
}

fy_status fyi_cuda_compile(fy_device *device, const fyi_program *program, fyi_compiled *compiled) {
    cuda_kernel *kernel = fyi_allocate_zeroed(1, sizeof *kernel);
    if (!kernel)
        return FY_ERR_MEMORY;
    int max_threads = 0;
    fy_status status = build(device, program, kernel, &max_threads);
    if (status != FY_OK) {
        free(kernel->image.data);
        free(kernel);
        return status;
    }
    *compiled = (fyi_compiled){.handle = kernel, .max_group_size = (size_t)max_threads};
    return FY_OK;
}

fy_status fyi_cuda_export_kernel(fy_device *device, void *handle, void **binary, size_t *bytes) {
    (void)device;
    const cuda_kernel *kernel = handle;
    fyi_cuda_image copy;
    FYI_TRY(copy_image(kernel->image.data, kernel->image.bytes, &copy));
    *binary = copy.data;
    *bytes = copy.bytes;
    return FY_OK;
}

void fyi_cuda_release_kernel(fy_device *device, void *handle) {
    fyi_card *card = device->state;
    cuda_kernel *kernel = handle;
    fyi_visit visit = fyi_cuda_enter(card);
    if (visit.result == CUDA_SUCCESS) {
        fyi_driver.cuStreamSynchronize(card->stream);
        fyi_driver.cuModuleUnload(kernel->module);
    }
    fyi_cuda_leave(visit);
    free(kernel->image.data);
    free(kernel);
}

/* A size beyond `unsigned` must not wrap to one that the driver takes. */
static unsigned saturate(size_t size) {
    return size < UINT_MAX ? (unsigned)size : UINT_MAX;
}

static fy_status fail_launch(const fy_device *device, const fyi_launch *launch, CUresult result) {
    char action[192];
    snprintf(action, sizeof action, "launching (%zu, %zu, %zu) blocks of (%zu, %zu, %zu) threads",
             launch->groups[0], launch->groups[1], launch->groups[2], launch->group_size[0],
             launch->group_size[1], launch->group_size[2]);
    return fyi_cuda_check(device, action, result);
}

static size_t parameter_bytes(const fyi_launch *launch) {
    return launch->memory_count * sizeof(CUdeviceptr) + launch->argument_bytes;
}

CUresult fyi_cuda_describe_call(const void *kernel, const fyi_launch *launch, fyi_cuda_call *call) {
    if (parameter_bytes(launch) > FYI_CUDA_ARGUMENT_BYTES)
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; i < launch->memory_count; i++)
        call->parameters[i] = (void *)&launch->memories[i];
    call->parameters[launch->memory_count] = launch->arguments;
    call->node = (CUDA_KERNEL_NODE_PARAMS_v1){((const cuda_kernel *)kernel)->function,
                                              .parameters = call->parameters};
    for (int axis = 0; axis < 3; axis++) {
        call->node.grid[axis] = saturate(launch->groups[axis]);
        call->node.block[axis] = saturate(launch->group_size[axis]);
    }
    return CUDA_SUCCESS;
}

/* Takes no lock and allocates nothing: the driver copies the parameters before it returns. */
fy_status fyi_cuda_launch(fy_device *device, void *handle, const fyi_launch *launch) {
    fyi_cuda_call call;
    if (fyi_cuda_describe_call(handle, launch, &call) != CUDA_SUCCESS)
        return fyi_fail(FY_ERR_ARGUMENT, "launching on %s: %zu bytes of arguments; the limit is %d",
                        device->name, parameter_bytes(launch), FYI_CUDA_ARGUMENT_BYTES);
    const fyi_card *card = device->state;
    const unsigned *grid = call.node.grid;
    const unsigned *block = call.node.block;
    CUresult result;
    FYI_IN_CONTEXT(result, card,
                   fyi_driver.cuLaunchKernel(call.node.function, grid[0], grid[1], grid[2],
                                             block[0], block[1], block[2], 0, card->stream,
                                             call.parameters, NULL));
    return result == CUDA_SUCCESS ? FY_OK : fail_launch(device, launch, result);
}
