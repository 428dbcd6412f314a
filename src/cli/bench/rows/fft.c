/* Fourier transforms along the last axis, each beside its defining sum. */
#include "cli/bench/row.h"

#include <math.h>

static int64_t points_of(const bench_job *job) {
    return job->shape.values[1];
}

static fy_status make_reals(bench_job *job) {
    job->in[0] = bench_uniform(job, job->shape, -1, 1);
    job->bytes = 2 * (double)fy_nbytes(job->in[0]);
    job->operations = 2.5 * (double)fy_size(job->in[0]) * log2((double)points_of(job));
    return job->in[0] ? FY_OK : fy_error_code();
}

static fy_status make_complex(bench_job *job) {
    bench_job parts = {job->device, FY_F32};
    fy_tensor *both =
        bench_uniform(&parts, FY_DIMS(2, job->shape.values[0], points_of(job)), -1, 1);
    job->in[0] = fy_make_complex(fy_select(both, 0, 0), fy_select(both, 0, 1));
    job->bytes = 2 * (double)fy_nbytes(job->in[0]);
    job->operations = 5 * (double)fy_size(job->in[0]) * log2((double)points_of(job));
    return job->in[0] ? FY_OK : fy_error_code();
}

static fy_tensor *transform(bench_job *job) {
    return fy_fft(job->in[0], FY_FFT_WHOLE, -1, FY_FFT_BACKWARD);
}

static fy_tensor *real_transform(bench_job *job) {
    return fy_rfft(job->in[0], FY_FFT_WHOLE, -1, FY_FFT_BACKWARD);
}

/* The input has `parts` doubles an element, and the result `kept` elements a row. */
static double defining_sum(const bench_host *host, int64_t index, int64_t parts, int64_t kept) {
    int64_t points = host->shape[1];
    int64_t k = index / 2 % kept;
    const double *row = host->in[0] + index / 2 / kept * points * parts;
    double sum = 0;
    for (int64_t t = 0; t < points; t++) {
        double angle = -6.283185307179586 * (double)(k * t % points) / (double)points;
        double real = row[t * parts];
        double imag = parts == 2 ? row[2 * t + 1] : 0;
        sum += index % 2 ? real * sin(angle) + imag * cos(angle)
                         : real * cos(angle) - imag * sin(angle);
    }
    return sum;
}

static double plain_transform(const bench_host *host, int64_t index) {
    return defining_sum(host, index, 2, host->shape[1]);
}

static double plain_real_transform(const bench_host *host, int64_t index) {
    return defining_sum(host, index, 1, host->shape[1] / 2 + 1);
}

/* An element's error follows the size of a typical one, which is about the floor. */
static const bench_row rows[] = {
    {.name = "fft",
     .title = "FFT of rows, c64",
     .dtype = FY_C64,
     .shape = {4096, 1024},
     .small = {9, 64},
     .setup = make_complex,
     .run = transform,
     .expected = plain_transform,
     .tolerance = 2e-6,
     .floor = 32,
     .targets = {{"SciPy", 0.7, 0.7}}},
    {.name = "fft_real",
     .title = "FFT of real rows, f32",
     .dtype = FY_F32,
     .shape = {4096, 1024},
     .small = {9, 64},
     .setup = make_reals,
     .run = real_transform,
     .expected = plain_real_transform,
     .tolerance = 2e-6,
     .floor = 32,
     .targets = {{"SciPy", 0.7, 0.7}}},
    {.name = "fft_prime",
     .title = "FFT of rows of a prime length, c64",
     .dtype = FY_C64,
     .shape = {1024, 1009},
     .small = {9, 67},
     .setup = make_complex,
     .run = transform,
     .expected = plain_transform,
     .tolerance = 4e-6,
     .floor = 32},
};

BENCH_GROUP(fft, rows);
