/* Single operations and short expressions, each beside its definition in plain C. */
#include "cli/bench/measure.h"

#include <math.h>
#include <string.h>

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

/* The input was the first draw after this seed, so the timed call must give it again. */
static fy_tensor *uniform(bench_job *job) {
    fy_seed(1);
    return fy_random_uniform(fy_generator_global(), job->device, FY_F32, job->shape);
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

static fy_tensor *sorted(bench_job *job) {
    return fy_sort(job->in[0], 0, false);
}

static bool plain_sorted(const bench_host *host, double *answer) {
    memcpy(answer, host->in[0], (size_t)host->count[0] * sizeof *answer);
    bench_sort(answer, host->count[0]);
    return true;
}

static fy_status count_product(bench_job *job) {
    job->operations = 2 * pow((double)job->shape.values[0], 3);
    return FY_OK;
}

static fy_tensor *product(bench_job *job) {
    return fy_matmul(job->in[0], job->in[1]);
}

static double plain_product(const bench_host *host, int64_t i) {
    int64_t side = host->shape[1];
    double total = 0;
    for (int64_t k = 0; k < side; k++)
        total += host->in[0][i - i % side + k] * host->in[1][k * side + i % side];
    return total;
}

static fy_tensor *added(bench_job *job) {
    return fy_add(job->in[0], job->in[1]);
}

static double plain_added(const bench_host *host, int64_t i) {
    return (float)(host->in[0][i] + host->in[1][i]);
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

/* The length is a power of two, so the product is exact. */
static fy_tensor *taken(bench_job *job) {
    fy_tensor *indices = fy_astype(fy_mul(job->in[1], fy_int(fy_size(job->in[0]))), FY_I64);
    return fy_take(job->in[0], indices, 0, FY_INDEX_CHECK);
}

static double plain_taken(const bench_host *host, int64_t i) {
    return host->in[0][(int64_t)(host->in[1][i] * (double)host->count[0])];
}

#define LONG_VECTOR FY_F32, .shape = {50000000}, .small = {50000}
#define LARGE_MATRIX FY_F32, .shape = {4096, 4096}, .small = {128, 128}
#define NEAR_BANDWIDTH \
    { "bandwidth", .gpu = 0.9 }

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
    {.name = "mean_square",
     .title = "`mean((x-0.5)**2)`",
     LONG_VECTOR,
     .inputs = 1,
     .passes = 1,
     .run = mean_square,
     .expected = plain_mean_square,
     .tolerance = 1e-6,
     .targets = {{"all", 0.9, 1}, NEAR_BANDWIDTH}},
    {.name = "uniform",
     .title = "Uniform random numbers",
     LONG_VECTOR,
     .inputs = 1,
     .passes = 1,
     .run = uniform,
     .expected = plain_copied,
     .targets = {{"all", 3, 3}}},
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
    {.name = "softmax",
     .title = "Softmax over rows",
     LARGE_MATRIX,
     .inputs = 1,
     .passes = 2,
     .run = softmax,
     .expected = plain_softmax,
     .tolerance = 2e-6,
     .targets = {{"all", 2, 2}}},
    {.name = "cumulative_sum",
     .title = "Cumulative sum",
     LONG_VECTOR,
     .inputs = 1,
     .passes = 2,
     .run = running_sums,
     .solve = plain_running_sums,
     .tolerance = 1e-5,
     .targets = {{"all", 4, 4}}},
    {.name = "sort",
     .title = "Sort",
     .dtype = FY_F32,
     .shape = {10000000},
     .small = {10000},
     .inputs = 1,
     .run = sorted,
     .solve = plain_sorted,
     .targets = {{"all", 1, 0.7}}},
    {.name = "take",
     .title = "Take at random indices",
     .dtype = FY_F32,
     .shape = {1 << 22},
     .small = {1 << 12},
     .inputs = 2,
     .run = taken,
     .expected = plain_taken},
    {.name = "matmul_f32",
     .title = "Matmul, f32",
     .dtype = FY_F32,
     .shape = {2048, 2048},
     .small = {64, 64},
     .inputs = 2,
     .setup = count_product,
     .run = product,
     .expected = plain_product,
     .tolerance = 1e-5,
     .targets = {{"all", 0.95, 0.9}, {"CuPy", .gpu = 0.97}}},
    {.name = "matmul_f64",
     .title = "Matmul, f64",
     .dtype = FY_F64,
     .shape = {2048, 2048},
     .small = {64, 64},
     .inputs = 2,
     .setup = count_product,
     .run = product,
     .expected = plain_product,
     .tolerance = 1e-13,
     .targets = {{"all", 0.95, 0.9}, {"CuPy", .gpu = 0.97}}},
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

BENCH_GROUP(core, rows);
