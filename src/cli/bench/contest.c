#include "cli/bench/contest.h"

#include "base/base.h"

#include <math.h>
#include <stdio.h>

/* The candidates take turns, so that a drifting clock or load meets them all. Of two that are
 * equally fast, one has its second worst turn before the other's second best once in 600 times. */
#define TURNS 9
#define LEAST_GAIN 1.03
/* Sizes grow from the first of these until a call takes the second, or they are the row's own. */
#define FIRST_BYTES (1 << 18)
#define ENOUGH_SECONDS 0.01

static fy_status take_candidate(const bench_contest *contest, size_t candidate) {
    const fy_tuning_setting *setting = &contest->setting;
    return fy_tuning_set(contest->device, setting->name, setting->candidates[candidate]);
}

static bool is_in(const bench_contest *contest, size_t candidate) {
    return !contest->entrants[candidate].fault[0];
}

/* Only a failure of the usual value is the contest's. */
static fy_status note(bench_contest *contest, size_t candidate, const bench_row *row,
                      fy_status status) {
    if (status == FY_OK || candidate == 0)
        return status;
    bench_entrant *entrant = &contest->entrants[candidate];
    snprintf(entrant->fault, sizeof entrant->fault, "%s: %s", row->name, fy_error_message());
    fy_error_clear();
    return FY_OK;
}

static fy_status open_and_check(const bench_contest *contest, bench_trial *trial,
                                const bench_row *row, bench_sizing sizing) {
    FYI_TRY(bench_open_with(trial, row, contest->device, sizing));
    return bench_check(trial);
}

static fy_status find_sizing(const bench_contest *contest, bench_trial *trial, const bench_row *row,
                             bench_sizing *sizing) {
    *sizing = (bench_sizing){.small = contest->small, .most_bytes = FIRST_BYTES};
    FYI_TRY(take_candidate(contest, 0));
    for (;; sizing->most_bytes *= 4) {
        fy_status status = open_and_check(contest, trial, row, *sizing);
        double seconds = status == FY_OK ? contest->time(trial) : NAN;
        /* One slow call must not settle the sizes. */
        if (seconds >= ENOUGH_SECONDS)
            seconds = contest->time(trial);
        bool can_grow = trial->is_reduced;
        bench_close(trial);
        if (isnan(seconds))
            return fyi_last_failure();
        if (seconds >= ENOUGH_SECONDS || !can_grow)
            return FY_OK;
    }
}

/* Odd sizes reach the edges of tiles. With inputs of its own, a candidate cannot pass on a result
 * that another has left in memory. */
static fy_status check_edges(bench_contest *contest, bench_trial *trial, const bench_row *row,
                             bench_sizing sizing) {
    sizing.is_ragged = true;
    for (size_t i = 0; i < contest->setting.candidate_count; i++) {
        if (!is_in(contest, i))
            continue;
        FYI_TRY(take_candidate(contest, 0));
        sizing.seed = i + 1;
        fy_status opened = bench_open_with(trial, row, contest->device, sizing);
        fy_status status = opened == FY_OK ? take_candidate(contest, i) : opened;
        if (status == FY_OK)
            status = note(contest, i, row, bench_check(trial));
        bench_close(trial);
        FYI_TRY(status);
    }
    return FY_OK;
}

/* Turn -1 checks what the others time. */
static fy_status take_turns(bench_contest *contest, bench_trial *trial, double (*times)[TURNS]) {
    for (int turn = -1; turn < TURNS; turn++) {
        for (size_t i = 0; i < contest->setting.candidate_count; i++) {
            if (!is_in(contest, i))
                continue;
            FYI_TRY(take_candidate(contest, i));
            fy_status status = FY_OK;
            if (turn < 0)
                status = bench_check(trial);
            else if (isnan(times[i][turn] = contest->time(trial)))
                status = fyi_last_failure();
            FYI_TRY(note(contest, i, trial->row, status));
        }
    }
    return FY_OK;
}

/* Both are sorted. */
static bool beats(const double *times, const double *others) {
    return times[TURNS - 2] < others[1] && times[TURNS / 2] * LEAST_GAIN < others[TURNS / 2];
}

static void score(bench_contest *contest, double (*times)[TURNS]) {
    for (size_t i = 0; i < contest->setting.candidate_count; i++) {
        if (!is_in(contest, i))
            continue;
        bench_entrant *entrant = &contest->entrants[i];
        bench_sort(times[i], TURNS);
        entrant->log_speed += log(times[0][TURNS / 2] / times[i][TURNS / 2]);
        entrant->is_ahead |= beats(times[i], times[0]);
        entrant->is_behind |= beats(times[0], times[i]);
    }
    contest->rows++;
}

static fy_status try_row(bench_contest *contest, const bench_row *row) {
    static bench_trial trial;
    bench_sizing sizing;
    FYI_TRY(find_sizing(contest, &trial, row, &sizing));
    FYI_TRY(check_edges(contest, &trial, row, sizing));
    FYI_TRY(take_candidate(contest, 0));
    double times[FY_MAX_CANDIDATES][TURNS];
    fy_status status = bench_open_with(&trial, row, contest->device, sizing);
    if (status == FY_OK)
        status = take_turns(contest, &trial, times);
    bench_close(&trial);
    if (status == FY_OK)
        score(contest, times);
    return status;
}

fy_status bench_contest_add(bench_contest *contest, const bench_row *row) {
    fy_status status = try_row(contest, row);
    if (status != FY_OK)
        fyi_set_error(status, "%s: %s", row->name, fy_error_message());
    FYI_TRY(fy_tuning_set(contest->device, contest->setting.name, 0));
    return status == FY_ERR_UNAVAILABLE ? FY_OK : status;
}

double bench_contest_speed(const bench_contest *contest, size_t candidate) {
    return contest->rows > 0 ? exp(contest->entrants[candidate].log_speed / contest->rows) : 1;
}

size_t bench_contest_winner(const bench_contest *contest) {
    size_t winner = 0;
    double best = LEAST_GAIN;
    for (size_t i = 1; i < contest->setting.candidate_count; i++) {
        const bench_entrant *entrant = &contest->entrants[i];
        double speed = bench_contest_speed(contest, i);
        if (is_in(contest, i) && entrant->is_ahead && !entrant->is_behind && speed > best) {
            winner = i;
            best = speed;
        }
    }
    return winner;
}
