#include "bare_launch.h"

#include "opencl/api.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ARGUMENTS = 3
};

typedef struct launch {
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    fy_pin *pins[ARGUMENTS];
    cl_mem buffers[ARGUMENTS];
    fy_tensor *result;
} launch;

static fy_status build(launch *state, cl_context context) {
    char text[512] = "";
    FILE *file = fopen(BARE_LAUNCH_SOURCE, "r");
    if (!file)
        return fyi_fail(FY_ERR_IO, "cannot open %s", BARE_LAUNCH_SOURCE);
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    const char *source = text;
    cl_int code = 0;
    state->program = fyi_cl.CreateProgramWithSource(context, 1, &source, &length, &code);
    if (code == 0)
        code = fyi_cl.BuildProgram(state->program, 0, NULL, "", NULL, NULL);
    if (code == 0)
        state->kernel = fyi_cl.CreateKernel(state->program, "add", &code);
    return code == 0 ? FY_OK : fyi_fail(FY_ERR_COMPILE, "the driver gave error %d", code);
}

static fy_status setup(bench_job *job) {
    fy_native_device native = {.size = sizeof native};
    if (fy_device_native(job->device, &native) != FY_OK || native.api != FY_NATIVE_OPENCL)
        return fyi_fail(FY_ERR_UNAVAILABLE, "it is no OpenCL device");
    launch *state = job->state = fyi_allocate_zeroed(1, sizeof *state);
    if (!state)
        return FY_ERR_MEMORY;
    state->queue = native.queue;
    state->result = fy_empty_like(job->in[0]);
    fy_tensor *tensors[ARGUMENTS] = {job->in[0], job->in[1], state->result};
    for (int i = 0; i < ARGUMENTS; i++) {
        fy_native_memory memory = {.size = sizeof memory};
        state->pins[i] = fy_pin_memory(tensors[i], &memory);
        if (!state->pins[i])
            return fyi_last_failure();
        state->buffers[i] = memory.memory;
    }
    return build(state, native.context);
}

static void release(void *opaque) {
    launch *state = opaque;
    for (int i = 0; i < ARGUMENTS; i++)
        fy_unpin(state->pins[i]);
    if (state->kernel)
        fyi_cl.ReleaseKernel(state->kernel);
    if (state->program)
        fyi_cl.ReleaseProgram(state->program);
    free(state);
}

static fy_tensor *run(bench_job *job) {
    launch *state = job->state;
    size_t items = (size_t)job->shape.values[0];
    cl_int code = 0;
    for (cl_uint i = 0; code == 0 && i < ARGUMENTS; i++)
        code = fyi_cl.SetKernelArg(state->kernel, i, sizeof(cl_mem), &state->buffers[i]);
    if (code == 0)
        code = fyi_cl.EnqueueNDRangeKernel(state->queue, state->kernel, 1, NULL, &items, &items, 0,
                                           NULL, NULL);
    if (code != 0)
        fyi_set_error(FY_ERR_DRIVER, "the driver gave error %d", code);
    return code == 0 ? state->result : NULL;
}

static double plain_sum(const bench_host *host, int64_t i) {
    return (float)(host->in[0][i] + host->in[1][i]);
}

const bench_row bare_launch = {.name = "bare_launch",
                               .title = "The driver's own launch of an add",
                               .dtype = FY_F32,
                               .shape = {16},
                               .small = {16},
                               .inputs = 2,
                               .setup = setup,
                               .release = release,
                               .run = run,
                               .calls = 2000,
                               .is_uncounted = true,
                               .expected = plain_sum};
