/* Sparse products. The job's scope owns the sparse object in its state. */
#include "cli/bench/measure.h"

enum {
    TAPS = 3
};

static const fy_conv_options padded = {sizeof padded, .same_padding = true};

/* The inputs are the spikes as floats, and filters that keep the number of channels. */
static fy_status make_spikes(bench_job *job) {
    int64_t channels = job->shape.values[1];
    fy_tensor *draws = fy_to(bench_uniform(job, job->shape, 0, 1), fy_device_get("cpu"));
    fy_sparse *spikes = fy_sparse_from_dense(draws, fy_float(0.99));
    job->in[0] = fy_to(fy_astype(fy_sparse_dense(spikes), job->dtype), job->device);
    job->in[1] = bench_uniform(job, FY_DIMS(channels, channels, TAPS, TAPS), -1, 1);
    job->state = fy_sparse_to(spikes, job->device);
    return fy_error_code();
}

static fy_tensor *convolved_as_dense(bench_job *job) {
    return fy_conv2d(job->in[0], job->in[1], &padded);
}

static fy_tensor *convolved(bench_job *job) {
    return fy_sparse_conv2d(job->state, job->in[1], &padded);
}

static double plain_convolved(const bench_host *host, int64_t index) {
    int64_t channels = host->shape[1];
    int64_t height = host->shape[2];
    int64_t width = host->shape[3];
    int64_t plane = index / width / height;
    const double *image = host->in[0] + plane / channels * channels * height * width;
    const double *filter = host->in[1] + plane % channels * channels * TAPS * TAPS;
    double sum = 0;
    for (int64_t tap = 0; tap < channels * TAPS * TAPS; tap++) {
        int64_t y = index / width % height + tap / TAPS % TAPS - TAPS / 2;
        int64_t x = index % width + tap % TAPS - TAPS / 2;
        if (y >= 0 && y < height && x >= 0 && x < width)
            sum += image[(tap / TAPS / TAPS * height + y) * width + x] * filter[tap];
    }
    return sum;
}

/* A square matrix with these row lengths and random columns. The inputs are its values, columns and
 * starts, and the vector. */
static fy_status make_matrix(bench_job *job, const fy_tensor *lengths) {
    int64_t rows = job->shape.values[0];
    fy_tensor *starts = fy_astype(fy_cumulative_sum(lengths, 0, true), FY_I32);
    int64_t count;
    if (fy_item_int(fy_select(starts, 0, -1), &count) != FY_OK)
        return fy_error_code();
    fy_device *cpu = fy_device_of(starts);
    fy_tensor *columns =
        fy_astype(fy_to(bench_uniform(job, FY_DIMS(count), 0, (double)rows - 1), cpu), FY_I32);
    job->in[0] = bench_uniform(job, FY_DIMS(count), 0, 1);
    job->in[1] = fy_to(columns, job->device);
    job->in[2] = fy_to(starts, job->device);
    job->in[3] = bench_uniform(job, FY_DIMS(rows), 0, 1);
    fy_csr *a = fy_csr_from_arrays(fy_to(job->in[0], cpu), columns, starts, FY_DIMS(rows, rows));
    job->state = fy_csr_to(a, job->device);
    job->bytes = (double)(fy_csr_nbytes(a) + 2 * fy_nbytes(job->in[3]));
    return fy_error_code();
}

static fy_status make_even_matrix(bench_job *job) {
    return make_matrix(job, fy_full(fy_device_get("cpu"), FY_I64, FY_DIMS(job->shape.values[0]),
                                    fy_int(job->shape.values[1])));
}

/* Zipf's law, which the links of many graphs follow: the row of rank n has 1 / n of the columns. */
static fy_status make_uneven_matrix(bench_job *job) {
    int64_t rows = job->shape.values[0];
    fy_tensor *ranks = fy_arange_int(fy_device_get("cpu"), FY_I64, 1, rows + 1, 1);
    return make_matrix(job, fy_floor_divide(fy_int(rows), ranks));
}

static fy_tensor *multiplied(bench_job *job) {
    return fy_csr_matmul(job->state, job->in[3]);
}

static double plain_multiplied(const bench_host *host, int64_t row) {
    double sum = 0;
    for (int64_t at = (int64_t)host->in[2][row]; at < (int64_t)host->in[2][row + 1]; at++)
        sum += host->in[0][at] * host->in[3][(int64_t)host->in[1][at]];
    return sum;
}

static const bench_row rows[] = {
    {.name = "spikes_as_dense",
     .title = "Dense 3×3 convolution of 1% ones",
     .dtype = FY_F32,
     .shape = {8, 64, 56, 56},
     .small = {2, 8, 12, 12},
     .setup = make_spikes,
     .run = convolved_as_dense,
     .expected = plain_convolved,
     .tolerance = 1e-5,
     .floor = 1},
    {.name = "sparse_conv",
     .title = "Sparse 3×3 convolution of 1% ones",
     .dtype = FY_F32,
     .shape = {8, 64, 56, 56},
     .small = {2, 8, 12, 12},
     .setup = make_spikes,
     .run = convolved,
     .expected = plain_convolved,
     .tolerance = 1e-5,
     .floor = 1,
     .targets = {{"row:spikes_as_dense", 3, 3}}},
    {.name = "csr_vector",
     .title = "CSR times vector, rows × entries",
     .dtype = FY_F32,
     .shape = {100000, 32},
     .small = {500, 8},
     .setup = make_even_matrix,
     .run = multiplied,
     .expected = plain_multiplied,
     .tolerance = 1e-5,
     .targets = {{"SciPy", 1, 1}}},
    {.name = "csr_uneven",
     .title = "CSR times vector, uneven rows",
     .dtype = FY_F32,
     .shape = {200000},
     .small = {500},
     .setup = make_uneven_matrix,
     .run = multiplied,
     .expected = plain_multiplied,
     .tolerance = 1e-5,
     .targets = {{"SciPy", 1, 1}}},
};

BENCH_GROUP(sparse, rows);
