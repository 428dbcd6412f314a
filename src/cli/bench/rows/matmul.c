/* Matrix products. */
#include "cli/bench/row.h"

static fy_status count_product(bench_job *job) {
    job->operations = 2 * (double)fy_size(job->in[0]) * (double)job->shape.values[0];
    return FY_OK;
}

static fy_status bypass_libraries(bench_job *job) {
    job->state = job->device;
    job->in[1] = bench_uniform(job, FY_DIMS(job->shape.values[1], job->shape.values[0]), 0, 1);
    count_product(job);
    return fy_tuning_set(job->device, "library_work", FY_NO_LIBRARY_WORK);
}

static void restore_libraries(void *device) {
    fy_tuning_set(device, "library_work", 0);
}

static fy_status make_vector(bench_job *job) {
    job->in[1] = bench_uniform(job, FY_DIMS(job->shape.values[1]), 0, 1);
    return job->in[1] ? FY_OK : fy_error_code();
}

static fy_tensor *product(bench_job *job) {
    return fy_matmul(job->in[0], job->in[1]);
}

static double plain_product(const bench_host *host, int64_t i) {
    int64_t depth = host->shape[1];
    int64_t columns = host->count[1] / depth;
    double total = 0;
    for (int64_t k = 0; k < depth; k++)
        total += host->in[0][i / columns * depth + k] * host->in[1][k * columns + i % columns];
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
    {.name = "matmul_f16",
     .title = "Matmul, f16",
     .dtype = FY_F16,
     .shape = {2048, 2048},
     .small = {64, 64},
     .inputs = 2,
     .setup = count_product,
     .run = product,
     .expected = plain_product,
     .tolerance = 1e-3,
     .targets = {{"row:matmul_f32", .gpu = 1}}},
    {.name = "matmul_built_in",
     .title = "Matmul with no library, f32",
     .dtype = FY_F32,
     .shape = {2048, 2048},
     .small = {1028, 36}, /* with enough results for a GPU's large tile */
     .inputs = 1,
     .setup = bypass_libraries,
     .release = restore_libraries,
     .run = product,
     .expected = plain_product,
     .tolerance = 1e-5,
     .targets = {{"row:matmul_f32", .gpu = 0.6}}},
    {.name = "matvec",
     .title = "Matrix times vector",
     .dtype = FY_F32,
     .shape = {8192, 4096},
     .small = {128, 128},
     .inputs = 1,
     .passes = 1,
     .setup = make_vector,
     .run = product,
     .expected = plain_product,
     .tolerance = 1e-5,
     .targets = {NEAR_BANDWIDTH}},
};

BENCH_GROUP(matmul, rows);
