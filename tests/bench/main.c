/* Times the workloads on one device, checks their results, and prints a line of JSON for each. */
#include "workload.h"

#include "platform/platform.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_RUNS = 1000,
    WARM_RUNS = 2,
    PROBES = 2000
};

typedef struct options {
    const char *device;
    int runs;
    bool small;
    bool list;
} options;

static double *host_copy(const fy_tensor *x) {
    fy_tensor *wide = fy_to_as(x, fy_device_get("cpu"), FY_F64);
    double *values = wide ? malloc((size_t)fy_nbytes(wide)) : NULL;
    if (values && fy_read(wide, values, (size_t)fy_nbytes(wide)) != FY_OK) {
        free(values);
        values = NULL;
    }
    fy_free(wide);
    return values;
}

/* Compares elements spread over the result, with the first and the last, against plain C. */
static bool is_right(const workload *work, inputs in, const fy_tensor *result) {
    double *copies[] = {host_copy(in.x), host_copy(in.y), host_copy(result)};
    outcome out = {copies[0], copies[1], copies[2], work->rows, work->columns, fy_size(in.x)};
    bool right = out.x && out.y && out.result;
    if (right && work->prepare)
        work->prepare(copies[0], out.size);
    int64_t size = fy_size(result);
    int64_t probes = size < PROBES ? size : PROBES;
    for (int64_t probe = 0; right && probe < probes; probe++) {
        int64_t index = probes > 1 ? probe * (size - 1) / (probes - 1) : 0;
        double expected = work->expected(&out, index);
        right = fabs(out.result[index] - expected) <= work->tolerance * fabs(expected);
        if (!right)
            fprintf(stderr, "%s: element %lld is %.9g and should be %.9g\n", work->name,
                    (long long)index, out.result[index], expected);
    }
    for (int i = 0; i < 3; i++)
        free(copies[i]);
    return right;
}

/* The seconds of one call, or NaN on failure. */
static double time_once(const workload *work, inputs in, fy_device *device) {
    int calls = work->calls ? work->calls : 1;
    bool working = true;
    uint64_t start = fyi_nanoseconds();
    for (int call = 0; call < calls && working; call++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *result = work->run(in);
        working = fy_eval(1, &result) == FY_OK;
        fy_scope_end(scope, NULL);
    }
    working = working && fy_synchronize(device) == FY_OK;
    return working ? 1e-9 * (double)(fyi_nanoseconds() - start) / calls : NAN;
}

static bool measure(const workload *work, fy_device *device, int runs) {
    fy_dims shape = work->rows ? FY_DIMS(work->rows, work->columns) : FY_DIMS(work->columns);
    inputs in;
    fy_seed(1);
    in.x = fy_random_uniform(fy_generator_global(), device, work->dtype, shape);
    in.y = fy_random_uniform(fy_generator_global(), device, work->dtype, shape);
    if (fy_eval(FY_LIST(in.x, in.y)) != FY_OK || fy_synchronize(device) != FY_OK)
        return false;
    double all[WARM_RUNS + MAX_RUNS];
    for (int run = 0; run < WARM_RUNS + runs; run++) {
        all[run] = time_once(work, in, device);
        if (isnan(all[run]))
            return false;
    }
    if (!is_right(work, in, work->run(in)))
        return false;
    double *times = all + WARM_RUNS;
    sort_doubles(times, runs);
    printf("{\"name\": \"%s\", \"device\": \"%s\", \"first\": %.4g, \"median\": %.4g, \"times\": [",
           work->name, fy_device_name(device), all[0], times[runs / 2]);
    for (int run = 0; run < runs; run++)
        printf("%s%.4g", run ? ", " : "", times[run]);
    printf("]}\n");
    return true;
}

static bool run_workload(workload work, const options *chosen) {
    if (chosen->small && work.columns > 100) {
        work.rows /= 32;
        work.columns /= work.rows ? 32 : 1000;
    }
    if (chosen->list) {
        printf("{\"name\": \"%s\", \"dtype\": \"%s\", \"rows\": %lld, \"columns\": %lld, "
               "\"calls\": %d}\n",
               work.name, fy_dtype_name(work.dtype), (long long)work.rows, (long long)work.columns,
               work.calls ? work.calls : 1);
        return true;
    }
    fy_error_clear();
    fy_device *device = chosen->device ? fy_device_get(chosen->device) : fy_device_current();
    fy_device_properties properties = {.size = sizeof properties};
    if (fy_device_info(device, &properties) == FY_OK && !properties.has_fp64 &&
        work.dtype == FY_F64) {
        fprintf(stderr, "%s: left out, as %s has no fp64\n", work.name, fy_device_name(device));
        return true;
    }
    fy_scope scope = fy_scope_begin();
    bool right = measure(&work, device, chosen->runs);
    fy_scope_end(scope, NULL);
    if (!right)
        fprintf(stderr, "%s failed. %s\n", work.name, fy_error_message());
    fflush(stdout);
    return right;
}

static const workload *workload_named(const char *name) {
    for (size_t i = 0; i < workload_count; i++)
        if (strcmp(workloads[i].name, name) == 0)
            return &workloads[i];
    return NULL;
}

static int usage(void) {
    fprintf(stderr, "usage: ferry_bench [--device NAME] [--runs 1..1000] [--small] [--list] "
                    "[WORKLOAD...]\nThe workloads:");
    for (size_t i = 0; i < workload_count; i++)
        fprintf(stderr, " %s", workloads[i].name);
    fprintf(stderr, "\n");
    return 2;
}

int main(int argc, char **argv) {
    options chosen = {.runs = 9};
    int next = 1;
    for (; next < argc && argv[next][0] == '-'; next++) {
        if (strcmp(argv[next], "--small") == 0)
            chosen.small = true;
        else if (strcmp(argv[next], "--list") == 0)
            chosen.list = true;
        else if (strcmp(argv[next], "--device") == 0 && next + 1 < argc)
            chosen.device = argv[++next];
        else if (strcmp(argv[next], "--runs") == 0 && next + 1 < argc)
            chosen.runs = (int)strtol(argv[++next], NULL, 10);
        else
            return usage();
    }
    if (chosen.runs < 1 || chosen.runs > MAX_RUNS)
        return usage();
    bool right = true;
    for (size_t i = 0; next == argc && i < workload_count; i++)
        right &= run_workload(workloads[i], &chosen);
    for (; next < argc; next++) {
        const workload *work = workload_named(argv[next]);
        if (!work)
            return usage();
        right &= run_workload(*work, &chosen);
    }
    return !right;
}
