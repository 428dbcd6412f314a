/* Picking elements by position. */
#include "cli/bench/row.h"

/* The length is a power of two, so the product is exact. */
static fy_tensor *taken(bench_job *job) {
    fy_tensor *indices = fy_astype(fy_mul(job->in[1], fy_int(fy_size(job->in[0]))), FY_I64);
    return fy_take(job->in[0], indices, 0, FY_INDEX_CHECK);
}

static double plain_taken(const bench_host *host, int64_t i) {
    return host->in[0][(int64_t)(host->in[1][i] * (double)host->count[0])];
}

static const bench_row rows[] = {
    {.name = "take",
     .title = "Take at random indices",
     .dtype = FY_F32,
     .shape = {1 << 22},
     .small = {1 << 12},
     .inputs = 2,
     .run = taken,
     .expected = plain_taken},
};

BENCH_GROUP(index, rows);
