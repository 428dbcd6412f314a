/* Causal attention. The sizes are those of the keys: heads, positions and width. */
#include "cli/bench/row.h"

#include <math.h>

/* The heads that a key head serves. */
enum {
    SHARERS = 4
};

static fy_status set_up(bench_job *job, int64_t queries) {
    const int64_t *n = job->shape.values;
    job->in[0] = bench_uniform(job, FY_DIMS(1, n[0] * SHARERS, queries, n[2]), -2, 2);
    job->in[1] = bench_uniform(job, FY_DIMS(1, n[0], n[1], n[2]), -2, 2);
    job->in[2] = bench_uniform(job, FY_DIMS(1, n[0], n[1], n[2]), 0, 1);
    return fy_error_code();
}

static fy_status set_up_prompt(bench_job *job) {
    const int64_t *n = job->shape.values;
    job->operations = 2 * (double)(n[0] * SHARERS * n[1] * n[2]) * (double)(n[1] + 1);
    return set_up(job, n[1]);
}

static fy_status set_up_token(bench_job *job) {
    const int64_t *n = job->shape.values;
    job->bytes = 2 * (double)(n[0] * n[1] * n[2]) * (double)fy_dtype_size(job->dtype);
    return set_up(job, 1);
}

static fy_tensor *run(bench_job *job) {
    const fy_attention_options causal = {sizeof causal, .causal = true};
    return fy_attention(job->in[0], job->in[1], job->in[2], &causal);
}

static double expected(const bench_host *host, int64_t index) {
    int64_t keys = host->shape[1];
    int64_t width = host->shape[2];
    int64_t queries = host->count[0] / (host->shape[0] * SHARERS * width);
    int64_t row = index / width;
    int64_t first = row / queries / SHARERS * keys;
    double sum = 0;
    double total = 0;
    for (int64_t key = first; key <= first + keys - queries + row % queries; key++) {
        double score = 0;
        for (int64_t i = 0; i < width; i++)
            score += host->in[0][row * width + i] * host->in[1][key * width + i];
        double weight = exp(score / sqrt((double)width));
        sum += weight * host->in[2][key * width + index % width];
        total += weight;
    }
    return sum / total;
}

#define ATTENTION(kind)                                                             \
    .small = {2, 20, 16}, .setup = set_up_##kind, .run = run, .expected = expected, \
    .targets = {{"PyTorch", 1}}

static const bench_row rows[] = {
    {"attention_prompt",
     "attention within a prompt",
     FY_F32,
     {2, 2048, 64},
     ATTENTION(prompt),
     .tolerance = 1e-5},
    {"attention_token",
     "a token's attention to a cache",
     FY_F32,
     {8, 4096, 128},
     ATTENTION(token),
     .tolerance = 1e-5},
    {"attention_token_f16",
     "a token's attention to a cache of f16",
     FY_F16,
     {8, 4096, 128},
     ATTENTION(token),
     .tolerance = 1e-3},
};

BENCH_GROUP(nn, rows);
