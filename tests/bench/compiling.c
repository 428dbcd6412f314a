/* The processor time from a new expression to its result on an OpenCL device, beside that of a bare
 * kernel from its source to its end. The driver's linker is a child process, and counts.
 *
 *     POCL_CACHE_DIR=$(mktemp -d) FERRY_CACHE_DIR=$(mktemp -d) FERRY_COMPILE=always \
 *         bench_compiling pocl:0
 *
 * A second run on the same folders gives the cost of loading. */
#include "opencl/api.h"

#include <ferry/ferry.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define RUNS 5
#define SIDE 64

static fy_tensor *(*const operations[RUNS])(const fy_tensor *, const fy_tensor *) = {
    fy_add, fy_sub, fy_mul, fy_div, fy_maximum};
static fy_native_device native = {.size = sizeof native};
static fy_tensor *x;
static fy_tensor *y;

static double seconds_of(int who) {
    struct rusage used;
    getrusage(who, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

static double seconds(void) {
    return seconds_of(RUSAGE_SELF) + seconds_of(RUSAGE_CHILDREN);
}

static cl_int launch_bare(cl_program program) {
    const size_t one = 1;
    cl_int code = fyi_cl.BuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = code == 0 ? fyi_cl.CreateKernel(program, "add", &code) : NULL;
    if (code != 0)
        return code;
    cl_mem memory = fyi_cl.CreateBuffer(native.context, 0, sizeof(float), NULL, &code);
    for (cl_uint i = 0; code == 0 && i < 3; i++)
        code = fyi_cl.SetKernelArg(kernel, i, sizeof(cl_mem), (const void *)&memory);
    if (code == 0)
        code =
            fyi_cl.EnqueueNDRangeKernel(native.queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (code == 0)
        code = fyi_cl.Finish(native.queue);
    if (memory)
        fyi_cl.ReleaseMemObject(memory);
    fyi_cl.ReleaseKernel(kernel);
    return code;
}

static bool run_bare(int run) {
    char text[512];
    int length = snprintf(text, sizeof text, "constant int run = %d;\n", run);
    FILE *file = fopen(BARE_LAUNCH_SOURCE, "r");
    if (!file)
        return false;
    size_t bytes = (size_t)length + fread(text + length, 1, sizeof text - (size_t)length, file);
    fclose(file);
    const char *source = text;
    cl_int code;
    cl_program program = fyi_cl.CreateProgramWithSource(native.context, 1, &source, &bytes, &code);
    if (code != 0)
        return false;
    code = launch_bare(program);
    fyi_cl.ReleaseProgram(program);
    return code == 0;
}

static bool finish(fy_tensor *result) {
    return fy_eval(FY_LIST(result)) == FY_OK && fyi_cl.Finish(native.queue) == 0;
}

static bool run_map(int run) {
    return finish(operations[run](fy_mul(x, fy_float(2)), y));
}

static bool run_transposed(int run) {
    return finish(operations[run](x, fy_transpose(y)));
}

static bool run_reduction(int run) {
    return finish(fy_sum(operations[run](x, y), FY_DIMS(1), false));
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    static const struct {
        const char *title;
        bool (*run)(int run);
    } rows[] = {{"a bare add", run_bare},
                {"two operations", run_map},
                {"a transposed operand", run_transposed},
                {"a sum of rows", run_reduction}};
    static const float zeros[SIDE * SIDE];
    fy_device *device = fy_device_get(argc > 1 ? argv[1] : "pocl:0");
    x = fy_from_host(device, FY_F32, FY_DIMS(SIDE, SIDE), zeros);
    y = fy_from_host(device, FY_F32, FY_DIMS(SIDE, SIDE), zeros);
    /* A driver's first compilation also reads its library of built-in functions. */
    bool ran = device && fy_device_native(device, &native) == FY_OK &&
               native.api == FY_NATIVE_OPENCL && run_bare(RUNS);
    double times[FYI_COUNT(rows)][RUNS];
    for (int run = 0; run < RUNS; run++)
        for (size_t row = 0; ran && row < FYI_COUNT(rows); row++) {
            double start = seconds();
            ran = rows[row].run(run);
            times[row][run] = seconds() - start;
        }
    if (!ran) {
        fprintf(stderr, "a kernel did not run on an OpenCL device. %s\n", fy_error_message());
        return 1;
    }
    for (size_t row = 0; row < FYI_COUNT(rows); row++) {
        qsort(times[row], RUNS, sizeof(double), ascending);
        printf("%-22s %6.1f ms, %.2f times the first\n", rows[row].title,
               1e3 * times[row][RUNS / 2], times[row][RUNS / 2] / times[0][RUNS / 2]);
    }
    return 0;
}
