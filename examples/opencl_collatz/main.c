/* An application with its own OpenCL context and kernel. Ferry makes the kernel's input and sums up
 * its output, on the application's queue and with no copy. */
#include <ferry/ferry.h>

#define CL_TARGET_OPENCL_VERSION 120
#define CL_SILENCE_DEPRECATION
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <stdio.h>
#include <stdlib.h>

#define COUNT 100000

typedef struct application {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
} application;

static void require(bool condition, const char *failure) {
    if (!condition) {
        fprintf(stderr, "opencl_collatz: %s\n", failure);
        exit(1);
    }
}

static cl_device_id first_device(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(16, platforms, &count);
    cl_device_id device = NULL;
    for (cl_uint i = 0; !device && i < count && i < 16; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    require(device != NULL, "there is no OpenCL device");
    return device;
}

static application start_application(void) {
    static char text[4096];
    FILE *file = fopen(KERNEL_FILE, "r");
    require(file && fread(text, 1, sizeof text - 1, file) > 0, "cannot read " KERNEL_FILE);
    fclose(file);

    cl_device_id device = first_device();
    application app;
    app.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    app.queue = clCreateCommandQueue(app.context, device, 0, NULL);
    const char *source = text;
    cl_program program = clCreateProgramWithSource(app.context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    app.kernel = clCreateKernel(program, "collatz", NULL);
    require(app.kernel != NULL, "the kernel did not build");
    clReleaseProgram(program);
    return app;
}

/* `numbers` is a contiguous vector of i64. */
static fy_tensor *collatz_steps(const application *app, const fy_tensor *numbers) {
    fy_native_memory input = {sizeof input};
    fy_pin *pin = fy_pin_memory(numbers, &input);
    if (!pin)
        return NULL;
    size_t count = (size_t)fy_size(numbers);
    cl_long offset = (cl_long)(input.byte_offset / sizeof(cl_long));
    cl_mem output =
        clCreateBuffer(app->context, CL_MEM_READ_WRITE, count * sizeof(cl_int), NULL, NULL);
    clSetKernelArg(app->kernel, 0, sizeof(cl_mem), &input.memory);
    clSetKernelArg(app->kernel, 1, sizeof offset, &offset);
    clSetKernelArg(app->kernel, 2, sizeof(cl_mem), &output);
    /* One in-order queue carries Ferry's work and ours, so nothing has to wait. */
    cl_int code =
        clEnqueueNDRangeKernel(app->queue, app->kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
    require(code == CL_SUCCESS, "the kernel did not start");
    fy_unpin(pin);

    fy_tensor *steps =
        fy_wrap_native(fy_device_of(numbers), FY_I32, FY_DIMS(fy_size(numbers)), output, NULL);
    clReleaseMemObject(output); /* the tensor has its own reference */
    return steps;
}

int main(void) {
    application app = start_application();
    fy_device *device = fy_device_from_opencl(app.context, app.queue);

    fy_scope scope = fy_scope_begin();
    fy_tensor *steps = collatz_steps(&app, fy_arange_int(device, FY_I64, 1, COUNT, 1));
    int64_t position = 0;
    int64_t longest = 0;
    bool done = fy_item_int(fy_argmax(steps, FY_ALL_AXES, false), &position) == FY_OK &&
                fy_item_int(fy_select(steps, 0, position), &longest) == FY_OK;
    require(done, fy_error_message());
    printf("Below %d, %d takes the most Collatz steps: %d\n", COUNT, (int)position + 1,
           (int)longest);
    fy_scope_end(scope, NULL);

    clReleaseKernel(app.kernel);
    clReleaseCommandQueue(app.queue);
    clReleaseContext(app.context);
    return 0;
}
