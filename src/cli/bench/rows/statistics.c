/* Moments, softmax and histograms. */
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

enum {
    BINS = 256 /* a power of two, so that the edges are exact */
};

static fy_status make_edges(bench_job *job) {
    job->in[1] =
        fy_to(fy_linspace(fy_device_get("cpu"), FY_F32, 0, 1, BINS + 1, true), job->device);
    return job->in[1] ? FY_OK : fy_error_code();
}

static fy_tensor *histogram(bench_job *job) {
    return fy_histogram_by_edges(job->in[0], job->in[1]);
}

static bool plain_histogram(const bench_host *host, double *answer) {
    for (int64_t i = 0; i < host->count[0]; i++)
        answer[(int)(host->in[0][i] * BINS)]++;
    return true;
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
    {.name = "softmax_f16",
     .title = "Softmax over rows, f16",
     .dtype = FY_F16,
     .shape = {8192, 4096},
     .small = {128, 128},
     .inputs = 1,
     .passes = 2,
     .run = softmax,
     .expected = plain_softmax,
     .tolerance = 2e-3,
     .targets = {NEAR_BANDWIDTH}},
    {.name = "histogram",
     .title = "Histogram with 256 bins",
     .dtype = FY_F32,
     .shape = {1 << 24},
     .small = {1 << 14},
     .inputs = 1,
     .passes = 1,
     .setup = make_edges,
     .run = histogram,
     .solve = plain_histogram},
};

BENCH_GROUP(statistics, rows);
