/* Linear algebra. Each problem is made from its answer, which stays as the last input. */
#include "cli/bench/row.h"

#include <math.h>

/* Random, with a diagonal that keeps it well conditioned. */
static fy_tensor *matrices(bench_job *job, double operations_per_cube) {
    int64_t side = job->shape.values[job->shape.count - 1];
    fy_tensor *random = bench_uniform(job, job->shape, -1, 1);
    fy_tensor *identity = fy_eye(job->device, job->dtype, side, side, 0);
    job->operations = operations_per_cube * (double)fy_size(random) * (double)side;
    return fy_add(random, fy_mul(identity, fy_float(4 * sqrt((double)side))));
}

static fy_status made(const fy_tensor *x) {
    return x ? FY_OK : fy_error_code();
}

/* Rolling the rows makes every step of the factorisation swap two. */
static fy_status set_up_system(bench_job *job) {
    fy_dims column = job->shape;
    column.values[column.count - 1] = 1;
    job->in[0] = fy_roll(matrices(job, 2.0 / 3), FY_DIMS(1), FY_DIMS(-2));
    job->in[2] = bench_uniform(job, column, -1, 1);
    job->in[1] = fy_matmul(job->in[0], job->in[2]);
    return made(job->in[1]);
}

static fy_tensor *solve(bench_job *job) {
    return fy_solve(job->in[0], job->in[1]);
}

static double known_solution(const bench_host *host, int64_t index) {
    return host->in[2][index];
}

static fy_status set_up_definite(bench_job *job) {
    job->in[1] = fy_tril(matrices(job, 1.0 / 3), 0);
    job->in[0] = fy_matmul(job->in[1], fy_transpose(job->in[1]));
    return made(job->in[0]);
}

static fy_tensor *cholesky(bench_job *job) {
    return fy_cholesky(job->in[0], false);
}

static double known_factor(const bench_host *host, int64_t index) {
    return host->in[1][index];
}

/* Orthogonal and symmetric, on "cpu". */
static fy_tensor *reflections(const bench_job *job) {
    const bench_job host = {fy_device_get("cpu"), job->dtype};
    fy_dims column = job->shape;
    int64_t side = column.values[column.count - 1];
    column.values[column.count - 1] = 1;
    fy_tensor *v = bench_uniform(&host, column, -1, 1);
    fy_tensor *scale = fy_div(fy_float(2), fy_sum(fy_square(v), FY_DIMS(-2), true));
    return fy_sub(fy_eye(host.device, job->dtype, side, side, 0),
                  fy_mul(fy_mul(v, scale), fy_transpose(v)));
}

static fy_status set_up_qr(bench_job *job) {
    fy_tensor *r = fy_triu(matrices(job, 8.0 / 3), 0);
    fy_tensor *q = fy_to(reflections(job), job->device);
    job->in[0] = fy_matmul(q, r);
    job->in[1] = fy_mul(q, fy_diagonal(r, 0));
    return made(job->in[1]);
}

/* The factors are unique but for signs, which cancel here. */
static fy_tensor *qr(bench_job *job) {
    fy_tensor *q;
    fy_tensor *r;
    fy_qr(job->in[0], false, &q, &r);
    fy_tensor *result = fy_mul(q, fy_diagonal(r, 0));
    return fy_eval(1, &r) == FY_OK ? result : NULL;
}

/* Symmetric matrices with the eigenvalues 1, 2, 3 and so on, each raised by up to a half. */
static fy_status set_up_spectra(bench_job *job) {
    const bench_job host = {fy_device_get("cpu"), job->dtype};
    int64_t side = job->shape.values[2];
    fy_tensor *values = fy_add(bench_uniform(&host, FY_DIMS(job->shape.values[0], 1, side), 0, 0.5),
                               fy_arange_int(host.device, job->dtype, 1, side + 1, 1));
    fy_tensor *q = reflections(job);
    job->in[0] = fy_to(fy_matmul(fy_mul(q, values), q), job->device);
    job->in[1] = fy_to(values, job->device);
    return made(job->in[1]);
}

static fy_tensor *eigh(bench_job *job) {
    fy_tensor *results[2];
    fy_eigh(job->in[0], &results[0], &results[1]);
    return fy_eval(2, results) == FY_OK ? results[0] : NULL;
}

static fy_tensor *svd(bench_job *job) {
    fy_tensor *results[3];
    fy_svd(job->in[0], false, &results[0], &results[1], &results[2]);
    return fy_eval(3, results) == FY_OK ? fy_flip(results[1], FY_DIMS(1)) : NULL;
}

#define SPECTRA                                                                             \
    .dtype = FY_F32, .shape = {4096, 16, 16}, .small = {20, 6, 6}, .setup = set_up_spectra, \
    .expected = known_factor, .tolerance = 1e-4
#define SOLVE .setup = set_up_system, .run = solve, .expected = known_solution, .floor = 1
#define CHOLESKY .setup = set_up_definite, .run = cholesky, .expected = known_factor, .floor = 1
#define ONE_MATRIX .shape = {2048, 2048}, .small = {70, 70}, .targets = {{"SciPy", 0.7, 0.7}}

static const bench_row rows[] = {
    {"solve_f32", "Solve, f32", FY_F32, ONE_MATRIX, SOLVE, .tolerance = 1e-4},
    {"solve_f64", "Solve, f64", FY_F64, ONE_MATRIX, SOLVE, .tolerance = 1e-12},
    {"cholesky_f32", "Cholesky, f32", FY_F32, ONE_MATRIX, CHOLESKY, .tolerance = 1e-4},
    {"cholesky_f64", "Cholesky, f64", FY_F64, ONE_MATRIX, CHOLESKY, .tolerance = 1e-12},
    {"solve_stack",
     "Solve, many small systems",
     FY_F32,
     {100000, 4, 4},
     {100, 4, 4},
     SOLVE,
     .tolerance = 1e-4},
    {"qr_f32",
     "QR, f32",
     FY_F32,
     {1024, 1024},
     {70, 70},
     .setup = set_up_qr,
     .run = qr,
     .expected = known_factor,
     .tolerance = 1e-4,
     .floor = 1},
    {"eigh_stack", "Eigenvalues and vectors, many small matrices", SPECTRA, .run = eigh},
    {"svd_stack", "SVD, many small matrices", SPECTRA, .run = svd},
};

BENCH_GROUP(linalg, rows);
