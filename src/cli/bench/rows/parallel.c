/* The device together with "cpu". Each call moves its data both ways, so these rows show what
 * crossing between devices costs. */
#include "cli/bench/row.h"

#include <math.h>

static fy_status squash(size_t index, fy_tensor *const *inputs, fy_tensor **results,
                        void *context) {
    (void)index;
    (void)context;
    results[0] = fy_tanh(inputs[0]);
    return FY_OK;
}

static fy_tensor *mapped(bench_job *job) {
    fy_device *devices[] = {job->device, fy_device_get("cpu")};
    fy_tensor *result;
    fy_parallel_map(2, devices, squash, NULL, 1, job->in, 1, &result, NULL);
    return result;
}

static double plain_tanh(const bench_host *host, int64_t i) {
    return tanh(host->in[0][i]);
}

static fy_status put_second_on_cpu(bench_job *job) {
    job->in[1] = fy_to(job->in[1], fy_device_get("cpu"));
    return fy_eval(2, job->in);
}

static fy_tensor *summed_for_both(bench_job *job) {
    fy_tensor *sums[2];
    fy_parallel_all_reduce(2, job->in, FY_COMBINE_SUM, sums);
    return sums[0];
}

static double plain_sum(const bench_host *host, int64_t i) {
    return host->in[0][i] + host->in[1][i];
}

static const bench_row rows[] = {
    {"parallel_map",
     "tanh(x), half of it on cpu",
     FY_F32,
     {20000000},
     {1000},
     .inputs = 1,
     .run = mapped,
     .expected = plain_tanh,
     .tolerance = 1e-6,
     .floor = 1},
    {"all_reduce",
     "All-reduce with cpu",
     FY_F32,
     {20000000},
     {1000},
     .inputs = 2,
     .setup = put_second_on_cpu,
     .run = summed_for_both,
     .expected = plain_sum,
     .tolerance = 1e-6},
};

BENCH_GROUP(parallel, rows);
