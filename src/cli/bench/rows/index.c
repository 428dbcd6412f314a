/* Picking elements by position, and adding to them. */
#include "cli/bench/row.h"

/* The length is a power of two, so the product is exact. */
static fy_tensor *taken(bench_job *job) {
    fy_tensor *indices = fy_astype(fy_mul(job->in[1], fy_int(fy_size(job->in[0]))), FY_I64);
    return fy_take(job->in[0], indices, 0, FY_INDEX_CHECK);
}

static double plain_taken(const bench_host *host, int64_t i) {
    return host->in[0][(int64_t)(host->in[1][i] * (double)host->count[0])];
}

enum {
    PLACES = 4096
};

/* The values become whole numbers below 16, whose sums are exact in any order. */
static fy_status make_additions(bench_job *job, fy_dtype dtype) {
    job->in[0] = fy_astype(fy_floor(fy_mul(job->in[0], fy_int(16))), dtype);
    job->in[1] = fy_astype(fy_mul(job->in[1], fy_int(PLACES)), FY_I64);
    if (!job->in[0] || !job->in[1])
        return fy_error_code();
    job->bytes = (double)(fy_nbytes(job->in[0]) + fy_nbytes(job->in[1]));
    return FY_OK;
}

static fy_status make_integers(bench_job *job) {
    return make_additions(job, FY_I32);
}

static fy_status make_floats(bench_job *job) {
    return make_additions(job, FY_F32);
}

static fy_tensor *added_at(bench_job *job) {
    fy_tensor *sums = fy_zeros(job->device, fy_dtype_of(job->in[0]), FY_DIMS(PLACES));
    fy_status status = fy_scatter_add(sums, FY_DIMS(0), 1, &job->in[1], job->in[0], FY_INDEX_CHECK);
    return status == FY_OK ? sums : NULL;
}

static bool plain_added_at(const bench_host *host, double *answer) {
    for (int64_t i = 0; i < host->count[0]; i++)
        answer[(int)host->in[1][i]] += host->in[0][i];
    return true;
}

#define ADD_AT                                                                             \
    .dtype = FY_F32, .shape = {1 << 22}, .small = {1 << 14}, .inputs = 2, .run = added_at, \
    .solve = plain_added_at, .targets = {{"CuPy", .gpu = 0.7}}

static const bench_row rows[] = {
    {.name = "take",
     .title = "Take at random indices",
     .dtype = FY_F32,
     .shape = {1 << 22},
     .small = {1 << 12},
     .inputs = 2,
     .run = taken,
     .expected = plain_taken},
    {"add_at_i32", "Add at random indices into 4,096 places, i32", ADD_AT, .setup = make_integers},
    {"add_at_f32", "Add at random indices into 4,096 places, f32", ADD_AT, .setup = make_floats},
};

BENCH_GROUP(index, rows);
