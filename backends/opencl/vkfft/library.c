/* Fourier transforms through VkFFT 1.2.26, a header that writes a kernel for each problem. */
#define CL_TARGET_OPENCL_VERSION 120
#define CL_SILENCE_DEPRECATION
#define VKFFT_BACKEND 3

/* Everything that VkFFT includes comes first, so that the macros below reach only its own code. */
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <memory.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends.h"
#include "device/fft_library.h"
#include "opencl/vkfft/guard.h"

/* VkFFT would print failed kernels, and switch the whole process's locale while it writes one. */
#undef printf
#undef sprintf
#define printf(...) ((void)0)
#define setlocale(category, name) NULL
#define sprintf fyi_vkfft_format
#define malloc(bytes) fyi_vkfft_allocate(bytes)
#define calloc(count, size) fyi_vkfft_allocate((count) * (size))
#define free(memory) fyi_vkfft_free(memory)

#define clBuildProgram(program, ...) fyi_vkfft_build(program)
#define clCreateBuffer(context, ...) fyi_vkfft_create_buffer(__VA_ARGS__)
#define clGetDeviceInfo(id, query, bytes, answer, size) \
    fyi_vkfft_device_info(id, query, bytes, answer)
#define clEnqueueNDRangeKernel(...) fyi_vkfft_note(fyi_cl.EnqueueNDRangeKernel(__VA_ARGS__))
#define clSetKernelArg(...) fyi_vkfft_note(fyi_cl.SetKernelArg(__VA_ARGS__))
/* The log would only be printed. */
#define clGetProgramBuildInfo(program, id, query, bytes, log, size) skip_log(size)
#define clCreateCommandQueue fyi_cl.CreateCommandQueue
#define clCreateKernel fyi_cl.CreateKernel
#define clCreateProgramWithBinary fyi_cl.CreateProgramWithBinary
#define clCreateProgramWithSource fyi_cl.CreateProgramWithSource
#define clEnqueueWriteBuffer fyi_cl.EnqueueWriteBuffer
#define clFinish fyi_cl.Finish
#define clGetProgramInfo fyi_cl.GetProgramInfo
#define clReleaseCommandQueue fyi_cl.ReleaseCommandQueue
#define clReleaseKernel fyi_cl.ReleaseKernel
#define clReleaseMemObject fyi_cl.ReleaseMemObject
#define clReleaseProgram fyi_cl.ReleaseProgram

static void skip_log(size_t *size) {
    if (size)
        *size = 0;
}

#include <vkFFT.h>

#undef free

/* VkFFT keeps the addresses of the memory handles, and reads them at each launch. */
typedef struct plan {
    fyi_vkfft_guard guard;
    fyi_fft_problem problem;
    VkFFTApplication application;
    VkFFTLaunchParams launch;
    VkFFTResult result;
    cl_mem input;
    cl_mem buffer;
    cl_mem workspace;
    uint64_t bytes;
    uint64_t input_bytes;
} plan;

/* On a processor the built-in kernel is several times as fast. */
static const char *name(fy_device *device) {
    return device->capabilities.gpu_shaped ? "VkFFT" : NULL;
}

/* Lengths with a prime above 13 come back padded, from the convolution that all devices share.
 * VkFFT counts bytes in 32 bits, and its kernels are not built for Intel's larger buffers. */
static bool is_suitable(const fy_device *device, int64_t length, uint64_t bytes) {
    for (int factor = 2; factor <= 13; factor++)
        while (length % factor == 0)
            length /= factor;
    return length == 1 && bytes <= UINT32_MAX && bytes <= fyi_cl_state(device)->ordinary_allocation;
}

/* VkFFT's input buffer holds the reals in both directions. */
static bool is_turned(const plan *p) {
    return p->problem.is_real && p->problem.inverse;
}

static void initialize(void *context) {
    plan *p = context;
    fyi_cl_device *state = fyi_cl_state(p->guard.device);
    bool strided = p->problem.inner > 1;
    VkFFTConfiguration configuration = {
        .FFTdim = strided ? 2 : 1,
        .size = {(uint64_t)(strided ? p->problem.inner : p->problem.length),
                 (uint64_t)(strided ? p->problem.length : 1), 1},
        .omitDimension = {strided},
        .numberBatches = (uint64_t)p->problem.outer,
        .device = &state->id,
        .context = &state->context,
        .doublePrecision = p->problem.dtype == FY_C128,
        /* Otherwise it calls native_sin, whose error has no bound. */
        .useLUT = 1,
        .makeForwardPlanOnly = !p->problem.inverse,
        .makeInversePlanOnly = p->problem.inverse,
        .isInputFormatted = 1,
        .performR2C = p->problem.is_real,
        /* Otherwise two lines share one transform, and with it their NaNs and their errors. */
        .disableMergeSequencesR2C = p->problem.is_real,
        .inputBufferStride = {p->problem.is_real ? (uint64_t)p->problem.length : 0},
        .inverseReturnToInputBuffer = is_turned(p),
        .userTempBuffer = 1,
        .specifyOffsetsAtLaunch = 1,
        .inputBuffer = &p->input,
        .buffer = &p->buffer,
        .tempBuffer = &p->workspace,
        .inputBufferSize = &p->input_bytes,
        .bufferSize = &p->bytes,
        .tempBufferSize = &p->bytes,
    };
    p->result = initializeVkFFT(&p->application, configuration);
}

static void release(fy_device *device, void *handle) {
    (void)device;
    plan *p = handle;
    deleteVkFFT(&p->application);
    fyi_vkfft_guard_end(&p->guard);
    free(p);
}

static fy_status prepare(fy_device *device, const fyi_fft_problem *problem,
                         fyi_fft_prepared *prepared) {
    uint64_t across = (uint64_t)(problem->outer * problem->inner) * fy_dtype_size(problem->dtype);
    uint64_t bytes = across * (uint64_t)fyi_fft_side_length(problem, !problem->inverse);
    if (!is_suitable(device, problem->length, bytes))
        return FY_OK;
    plan *p = fyi_allocate_zeroed(1, sizeof *p);
    if (!p)
        return FY_ERR_MEMORY;
    fyi_vkfft_guard_init(&p->guard, device);
    p->problem = *problem;
    p->bytes = bytes;
    p->input_bytes = across * (uint64_t)problem->length / (problem->is_real ? 2 : 1);
    fy_status status = fyi_vkfft_guarded(&p->guard, initialize, p);
    if (status != FY_OK || p->result != VKFFT_SUCCESS) {
        release(device, p);
        return status;
    }
    const VkFFTPlan *kernels =
        problem->inverse ? p->application.localFFTPlan_inverse : p->application.localFFTPlan;
    bool several = kernels->numAxisUploads[problem->inner > 1] > 1;
    *prepared = (fyi_fft_prepared){p, several ? (size_t)bytes : 0, p->guard.device_bytes, true};
    return FY_OK;
}

static void append(void *context) {
    plan *p = context;
    p->result = VkFFTAppend(&p->application, p->problem.inverse ? 1 : -1, &p->launch);
}

static fy_status run(fy_device *device, void *handle, fyi_address from, fyi_address to,
                     fyi_address workspace) {
    plan *p = handle;
    fyi_address input = is_turned(p) ? to : from;
    fyi_address buffer = is_turned(p) ? from : to;
    p->input = input.memory;
    p->buffer = buffer.memory;
    p->workspace = workspace.memory;
    p->launch = (VkFFTLaunchParams){.commandQueue = &fyi_cl_state(device)->queue,
                                    .inputBufferOffset = input.offset,
                                    .bufferOffset = buffer.offset,
                                    .tempBufferOffset = workspace.offset};
    fyi_cl_enter(device);
    FYI_TRY(fyi_cl_leave(device, fyi_vkfft_guarded(&p->guard, append, p)));
    FYI_TRY(fyi_cl_check(device, "transform with VkFFT", p->guard.failure));
    if (p->result != VKFFT_SUCCESS)
        return fyi_fail(FY_ERR_DRIVER, "fft on %s: VkFFT gave error %d for %" PRId64 " points",
                        device->name, (int)p->result, p->problem.length);
    return FY_OK;
}

const fyi_fft_library fyi_vkfft_library = {name, prepare, run, release};
