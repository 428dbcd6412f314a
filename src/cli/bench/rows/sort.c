/* Sorting. */
#include "cli/bench/measure.h"

#include <string.h>

static fy_tensor *sorted(bench_job *job) {
    return fy_sort(job->in[0], 0, false);
}

static bool plain_sorted(const bench_host *host, double *answer) {
    memcpy(answer, host->in[0], (size_t)host->count[0] * sizeof *answer);
    bench_sort(answer, host->count[0]);
    return true;
}

static const bench_row rows[] = {
    {.name = "sort",
     .title = "Sort",
     .dtype = FY_F32,
     .shape = {10000000},
     .small = {10000},
     .inputs = 1,
     .passes = 2,
     .run = sorted,
     .solve = plain_sorted,
     .targets = {{"all", 1, 0.7}}},
};

BENCH_GROUP(sort, rows);
