/* Checking and timing the candidates of one setting against its usual value, for `ferry tune`. */
#ifndef FYI_BENCH_CONTEST_H
#define FYI_BENCH_CONTEST_H

#include "cli/bench/measure.h"

typedef struct bench_entrant {
    char fault[512];  /* why it is out; "" while it is not */
    double log_speed; /* the sum over the rows of the logarithm of its speed over the usual one's */
    bool is_ahead;    /* in some row, by more than the noise */
    bool is_behind;   /* likewise */
} bench_entrant;

/* Set the first four, and zero the rest. */
typedef struct bench_contest {
    fy_device *device;
    fy_tuning_setting setting;
    bool small;
    /* The seconds of a call with the present tuning, or NaN on failure. */
    double (*time)(bench_trial *trial);

    int rows;                                  /* that have been timed */
    bench_entrant entrants[FY_MAX_CANDIDATES]; /* one for each candidate */
} bench_contest;

/* Adds a row's outcome, unless the device cannot have the row. It fails if the usual value does,
 * and otherwise puts out the candidates that do. It takes back any fy_tuning_set of the setting. */
fy_status bench_contest_add(bench_contest *contest, const bench_row *row);

/* The geometric mean, over the rows, of a candidate's speed over the usual value's. */
double bench_contest_speed(const bench_contest *contest, size_t candidate);

/* The fastest candidate that is ahead somewhere, behind nowhere and never wrong; or else 0, which
 * is the usual value. */
size_t bench_contest_winner(const bench_contest *contest);

#endif
