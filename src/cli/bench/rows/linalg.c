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
};

BENCH_GROUP(linalg, rows);
