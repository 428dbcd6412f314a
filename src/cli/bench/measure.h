/* Setting up, checking and timing a row: what `ferry bench`, `ferry tune` and ci/bench share. */
#ifndef FYI_BENCH_MEASURE_H
#define FYI_BENCH_MEASURE_H

#include "cli/bench/row.h"

enum {
    BENCH_PROBES = 2000,
    BENCH_MAX_RUNS = 25
};

/* Ended by NULL. */
extern const bench_group *const bench_groups[];

/* The row named first in a list with spaces between, which then begins after it. NULL at its end or
 * at a name that no row has. */
const bench_row *bench_next_row(const char **names);

typedef struct bench_sizing {
    bool small;
    uint64_t most_bytes; /* in a tensor of the row's shape; 0 for as many as the memory allows */
    bool is_ragged;      /* the long axes are one shorter */
    uint64_t seed;
} bench_sizing;

typedef struct bench_trial {
    const bench_row *row;
    bench_job job;
    fy_scope scope;
    double first;    /* the seconds of the first call, which compiles */
    double launches; /* of a call, in the last timing */
    bool is_reduced; /* by `most_bytes` */
    /* The places in the result that are checked, counted in doubles, and what they should hold. */
    int64_t result_count;
    int64_t probes;
    int64_t places[BENCH_PROBES];
    double expected[BENCH_PROBES];
} bench_trial;

/* Makes the inputs. FY_ERR_UNAVAILABLE means that the device cannot have this row. Call bench_close
 * whatever it returns. */
fy_status bench_open(bench_trial *trial, const bench_row *row, fy_device *device, bool small);
fy_status bench_open_with(bench_trial *trial, const bench_row *row, fy_device *device,
                          bench_sizing sizing);
void bench_close(bench_trial *trial);

/* Makes the first call, and fails if its result is not the reference's, or if it leaves other
 * results pending. */
fy_status bench_check(bench_trial *trial);

/* Times calls for about `seconds`, at least one, and stores their times in ascending order. Returns
 * how many, or 0 on failure, as when the counters show that a call ran no kernel. */
int bench_time(bench_trial *trial, double seconds, double times[BENCH_MAX_RUNS]);

void bench_sort(double *values, int64_t count);

#endif
