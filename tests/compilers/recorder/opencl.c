/* Stands before the ICD loader, which it is linked to, and records kernels in place of compiling
 * and running them. Whatever is read back is zero, so that each run takes the same paths. */
#include "journal.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
struct _cl_program {
    journal_name name;
};

struct _cl_kernel {
    journal_name name;
};

static void *give(void *object, cl_int refusal, cl_int *code) {
    if (code)
        *code = object ? CL_SUCCESS : refusal;
    return object;
}

/* A library's kernels are refused, so that Ferry's own take their place. */
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *code) {
    bool is_ferrys = count == 1 && !lengths && strstr(texts[0], "fy_main");
    cl_program program = is_ferrys ? malloc(sizeof *program) : NULL;
    if (program)
        program->name = journal_source(texts[0], "cl");
    return give(program, CL_INVALID_VALUE, code);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
    journal_build(program->name, options);
    return CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t capacity, void *out,
                        size_t *needed) {
    return CL_INVALID_VALUE;
}

cl_int clReleaseProgram(cl_program program) {
    free(program);
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code) {
    cl_kernel kernel = malloc(sizeof *kernel);
    if (kernel)
        kernel->name = program->name;
    return give(kernel, CL_OUT_OF_HOST_MEMORY, code);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, size_t capacity, void *out,
                                size_t *needed) {
    if (what != CL_KERNEL_WORK_GROUP_SIZE)
        return CL_INVALID_VALUE;
    return clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, capacity, out, needed);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    return CL_SUCCESS;
}

cl_int clReleaseKernel(cl_kernel kernel) {
    free(kernel);
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              const size_t *offsets, const size_t *items, const size_t *group,
                              cl_uint count, const cl_event *after, cl_event *event) {
    size_t groups = 1;
    size_t group_size = 1;
    for (cl_uint axis = 0; axis < axes; axis++) {
        groups *= items[axis] / group[axis];
        group_size *= group[axis];
    }
    journal_launch(kernel->name, groups, group_size);
    return clEnqueueMarkerWithWaitList(queue, count, after, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem from, cl_bool waits, size_t offset,
                           size_t bytes, void *to, cl_uint count, const cl_event *after,
                           cl_event *event) {
    memset(to, 0, bytes);
    return clEnqueueMarkerWithWaitList(queue, count, after, event);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
