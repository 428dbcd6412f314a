/* Moments and softmax. */
#include "cli/bench/row.h"

#include <math.h>

static fy_tensor *mean_square(bench_job *job) {
    return fy_mean(fy_pow(fy_sub(job->in[0], fy_float(0.5)), fy_int(2)), FY_ALL_AXES, false);
}

static double plain_mean_square(const bench_host *host, int64_t index) {
    (void)index;
    double total = 0;
    for (int64_t i = 0; i < host->count[0]; i++)
        total += (host->in[0][i] - 0.5) * (host->in[0][i] - 0.5);
    return total / (double)host->count[0];
}

static fy_tensor *softmax(bench_job *job) {
    return fy_softmax(job->in[0], 1);
}

static double plain_softmax(const bench_host *host, int64_t i) {
    double total = 0;
    for (int64_t column = 0; column < host->shape[1]; column++)
        total += exp(host->in[0][i - i % host->shape[1] + column]);
    return exp(host->in[0][i]) / total;
}

static const bench_row rows[] = {
    {.name = "mean_square",
     .title = "`mean((x-0.5)**2)`",
     LONG_VECTOR,
     .inputs = 1,
     .passes = 1,
     .run = mean_square,
     .expected = plain_mean_square,
     .tolerance = 1e-6,
     .targets = {{"all", 0.9, 1}, NEAR_BANDWIDTH}},
    {.name = "softmax",
     .title = "Softmax over rows",
     LARGE_MATRIX,
     .inputs = 1,
     .passes = 2,
     .run = softmax,
     .expected = plain_softmax,
     .tolerance = 2e-6,
     .targets = {{"all", 2, 2}}},
};

BENCH_GROUP(statistics, rows);
