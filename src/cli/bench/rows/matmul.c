/* Matrix products. */
#include "cli/bench/row.h"

#include <math.h>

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

static const bench_row rows[] = {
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
};

BENCH_GROUP(matmul, rows);
