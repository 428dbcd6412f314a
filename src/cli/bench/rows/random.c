/* Random numbers. */
#include "cli/bench/row.h"

/* The input was the first draw after this seed, so the timed call must give it again. */
static fy_tensor *uniform(bench_job *job) {
    fy_seed(1);
    return fy_random_uniform(fy_generator_global(), job->device, FY_F32, job->shape);
}

static double plain_input(const bench_host *host, int64_t i) {
    return host->in[0][i];
}

static const bench_row rows[] = {
    {.name = "uniform",
     .title = "Uniform random numbers",
     LONG_VECTOR,
     .inputs = 1,
     .passes = 1,
     .run = uniform,
     .expected = plain_input,
     .targets = {{"all", 3, 3}}},
};

BENCH_GROUP(random, rows);
