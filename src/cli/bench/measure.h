/* Setting up, checking and timing a row: what `ferry bench` and ci/bench share. */
#ifndef FYI_BENCH_MEASURE_H
#define FYI_BENCH_MEASURE_H

#include "cli/bench/row.h"

enum {
    BENCH_PROBES = 2000,
    BENCH_MAX_RUNS = 25
};

/* Ended by NULL. */
extern const bench_group *const bench_groups[];

typedef struct bench_trial {
    const bench_row *row;
    bench_job job;
    fy_scope scope;
    double first; /* the seconds of the first call, which compiles */
    /* The places in the result that are checked, counted in doubles, and what they should hold. */
    int64_t result_count;
    int64_t probes;
    int64_t places[BENCH_PROBES];
    double expected[BENCH_PROBES];
} bench_trial;

/* Makes the inputs. FY_ERR_UNAVAILABLE means that the device cannot have this row. Call bench_close
 * whatever it returns. */
fy_status bench_open(bench_trial *trial, const bench_row *row, fy_device *device, bool small);
void bench_close(bench_trial *trial);

/* Makes the first call, and fails if its result is not the reference's, or if it leaves other
 * results pending. */
fy_status bench_check(bench_trial *trial);

/* Times calls for about `seconds`, at least one, and stores their times in ascending order. Returns
 * how many, or 0 on failure, as when the counters show that a call ran no kernel. */
int bench_time(bench_trial *trial, double seconds, double times[BENCH_MAX_RUNS]);

void bench_sort(double *values, int64_t count);

#endif
