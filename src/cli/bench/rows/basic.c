/* Elementwise expressions, copies, reductions and scans. */
#include "cli/bench/row.h"

#include <math.h>

static fy_tensor *doubled(bench_job *job) {
    return fy_mul(job->in[0], fy_float(2));
}

static fy_tensor *doubled_into(bench_job *job) {
    return fy_assign(job->in[1], fy_mul(job->in[0], fy_float(2))) == FY_OK ? job->in[1] : NULL;
}

static double plain_doubled(const bench_host *host, int64_t i) {
    return 2 * host->in[0][i];
}

static fy_tensor *fused(bench_job *job) {
    fy_tensor *bell = fy_exp(fy_mul(fy_negative(job->in[0]), job->in[0]));
    return fy_add(fy_mul(bell, fy_sin(job->in[0])), fy_tanh(job->in[0]));
}

static double plain_fused(const bench_host *host, int64_t i) {
    double x = host->in[0][i];
    return exp(-x * x) * sin(x) + tanh(x);
}

static fy_tensor *sum(bench_job *job) {
    return fy_sum(job->in[0], FY_ALL_AXES, false);
}

static double plain_sum(const bench_host *host, int64_t index) {
    (void)index;
    double total = 0;
    for (int64_t i = 0; i < host->count[0]; i++)
        total += host->in[0][i];
    return total;
}

static fy_tensor *copied(bench_job *job) {
    return fy_assign(job->in[1], job->in[0]) == FY_OK ? job->in[1] : NULL;
}

static double plain_copied(const bench_host *host, int64_t i) {
    return host->in[0][i];
}

static fy_tensor *transposed(bench_job *job) {
    return fy_copy(fy_transpose(job->in[0]));
}

static double plain_transposed(const bench_host *host, int64_t i) {
    return host->in[0][i % host->shape[0] * host->shape[1] + i / host->shape[0]];
}

static fy_tensor *column_sums(bench_job *job) {
    return fy_sum(job->in[0], FY_DIMS(0), false);
}

static double plain_column_sums(const bench_host *host, int64_t column) {
    double total = 0;
    for (int64_t row = 0; row < host->shape[0]; row++)
        total += host->in[0][row * host->shape[1] + column];
    return total;
}

static fy_tensor *running_sums(bench_job *job) {
    return fy_cumulative_sum(job->in[0], 0, false);
}

static bool plain_running_sums(const bench_host *host, double *answer) {
    double total = 0;
    for (int64_t i = 0; i < host->count[0]; i++)
        answer[i] = total += host->in[0][i];
    return true;
}

static fy_tensor *added(bench_job *job) {
    return fy_add(job->in[0], job->in[1]);
}

static double plain_added(const bench_host *host, int64_t i) {
    return (float)(host->in[0][i] + host->in[1][i]);
}

static const bench_row rows[] = {
    {.name = "copy",
     .title = "Copy into an existing tensor",
     LONG_VECTOR,
     .inputs = 2,
     .passes = 2,
     .run = copied,
     .expected = plain_copied},
    {.name = "double",
     .title = "`2*x`",
     LONG_VECTOR,
     .inputs = 1,
     .passes = 2,
     .run = doubled,
     .expected = plain_doubled,
     .targets = {{"all", 2, 2}, NEAR_BANDWIDTH}},
    {.name = "double_into",
     .title = "`2*x` into an existing tensor",
     LONG_VECTOR,
     .inputs = 2,
     .passes = 2,
     .run = doubled_into,
     .expected = plain_doubled,
     .targets = {{"all", 1.2, 1.2}, NEAR_BANDWIDTH}},
    {.name = "fused",
     .title = "`exp(-x*x)*sin(x) + tanh(x)`",
     LONG_VECTOR,
     .inputs = 1,
     .passes = 2,
     .run = fused,
     .expected = plain_fused,
     .tolerance = 1e-6,
     .targets = {{"all", 3.5, 2.2}, NEAR_BANDWIDTH, {"CuPy", .gpu = 3}, {"cupy.fuse", .gpu = 1}}},
    {.name = "sum",
     .title = "`sum(x)`",
     LONG_VECTOR,
     .inputs = 1,
     .passes = 1,
     .run = sum,
     .expected = plain_sum,
     .tolerance = 1e-6,
     .targets = {{"all", 1, 1}, NEAR_BANDWIDTH}},
    {.name = "transpose",
     .title = "Transposed copy",
     LARGE_MATRIX,
     .inputs = 1,
     .passes = 2,
     .run = transposed,
     .expected = plain_transposed,
     .targets = {{"all", 3, 3}}},
    {.name = "column_sums",
     .title = "Sum over axis 0",
     LARGE_MATRIX,
     .inputs = 1,
     .passes = 1,
     .run = column_sums,
     .expected = plain_column_sums,
     .tolerance = 1e-6,
     .targets = {{"all", 1.2, 1.2}, NEAR_BANDWIDTH}},
    {.name = "cumulative_sum",
     .title = "Cumulative sum",
     LONG_VECTOR,
     .inputs = 1,
     .passes = 2,
     .run = running_sums,
     .solve = plain_running_sums,
     .tolerance = 1e-5,
     .targets = {{"all", 4, 4}}},
    {.name = "small_add",
     .title = "Add, evaluated",
     .dtype = FY_F32,
     .shape = {16},
     .small = {16},
     .inputs = 2,
     .calls = 2000,
     .run = added,
     .expected = plain_added,
     .targets = {{"all", .host = 1},
                 {"row:bare_launch", .driver = 0.5},
                 {"seconds:5e-6", .gpu = 1}}},
};

BENCH_GROUP(basic, rows);
