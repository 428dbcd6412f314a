/* `ferry bench`: checks and times the rows on one device, and ends with a report. */
#include "base/base.h"
#include "cli/bench/measure.h"
#include "cli/bench_report.h"
#include "cli/commands.h"
#include "cli/display.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS_A_ROW 0.5

typedef struct options {
    const char *device;
    char **names; /* of rows and groups; none means all */
    int name_count;
    bool small;
    bool list;
} options;

static bool is_chosen(const options *chosen, const bench_group *group, const bench_row *row) {
    for (int i = 0; i < chosen->name_count; i++)
        if (strcmp(chosen->names[i], group->name) == 0 || strcmp(chosen->names[i], row->name) == 0)
            return true;
    return chosen->name_count == 0;
}

static int count_chosen(const options *chosen) {
    int count = 0;
    for (const bench_group *const *group = bench_groups; *group; group++)
        for (size_t i = 0; i < (*group)->count; i++)
            count += is_chosen(chosen, *group, &(*group)->rows[i]);
    return count;
}

static bench_result run_row(const bench_row *row, fy_device *device, bool small) {
    static bench_trial trial;
    double times[BENCH_MAX_RUNS];
    bench_result result = {.row = row, .status = bench_open(&trial, row, device, small)};
    if (result.status == FY_OK)
        result.status = bench_check(&trial);
    int count = result.status == FY_OK ? bench_time(&trial, small ? 0 : SECONDS_A_ROW, times) : 0;
    if (count > 0) {
        result.job = trial.job;
        result.median = (times[(count - 1) / 2] + times[count / 2]) / 2;
        result.spread = count > 1 ? (times[count * 3 / 4] - times[count / 4]) / result.median : NAN;
        result.launches = trial.launches;
    } else {
        result.status = result.status == FY_OK ? fyi_last_failure() : result.status;
        snprintf(result.problem, sizeof result.problem, "%s", fy_error_message());
    }
    bench_close(&trial);
    return result;
}

/* Adds the rows that measure the peak for result `done`, unless they are listed already. */
static void add_peaks(bench_result *results, int done, int *count) {
    for (const bench_group *const *group = bench_groups; *group; group++) {
        for (const bench_row *row = (*group)->rows; row < (*group)->rows + (*group)->count; row++) {
            bool is_wanted = bench_is_peak_for(row, &results[done]);
            for (int i = 0; is_wanted && i < *count; i++)
                is_wanted = results[i].row != row;
            if (is_wanted)
                results[(*count)++].row = row;
        }
    }
}

static int run_rows(const options *chosen) {
    fy_device *device = chosen->device ? fy_device_get(chosen->device) : fy_device_current();
    bench_result *results =
        device ? fyi_allocate_zeroed((size_t)count_chosen(&(options){0}), sizeof *results) : NULL;
    if (!results)
        return fyi_command_fail();
    int count = 0;
    for (const bench_group *const *group = bench_groups; *group; group++)
        for (const bench_row *row = (*group)->rows; row < (*group)->rows + (*group)->count; row++)
            if (is_chosen(chosen, *group, row))
                results[count++].row = row;
    bool right = true;
    for (int i = 0; i < count; i++) {
        fyi_display_progress(i, count, fy_device_name(device), results[i].row->name);
        results[i] = run_row(results[i].row, device, chosen->small);
        right &= results[i].status == FY_OK || results[i].status == FY_ERR_UNAVAILABLE;
        add_peaks(results, i, &count);
    }
    fyi_display_clear();
    fy_status status = bench_report(device, results, (size_t)count);
    free(results);
    return status != FY_OK ? fyi_command_fail() : right ? FYI_EXIT_OK : FYI_EXIT_FAILED;
}

static int list_rows(const options *chosen) {
    for (const bench_group *const *group = bench_groups; *group; group++)
        for (const bench_row *row = (*group)->rows; row < (*group)->rows + (*group)->count; row++)
            if (is_chosen(chosen, *group, row))
                printf("%-10s %-22s %s\n", (*group)->name, row->name, row->title);
    return FYI_EXIT_OK;
}

int fyi_command_bench(int count, char **arguments) {
    options chosen = {.names = arguments};
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--small") == 0) {
            chosen.small = true;
        } else if (strcmp(arguments[i], "--list") == 0) {
            chosen.list = true;
        } else if (arguments[i][0] == '-') {
            return fyi_command_refuse("bench", arguments[i]);
        } else if (!chosen.device) {
            chosen.device = arguments[i];
        } else if (count_chosen(&(options){.names = &arguments[i], .name_count = 1}) > 0) {
            chosen.names[chosen.name_count++] = arguments[i];
        } else {
            fprintf(stderr, "ferry bench: \"%s\" is no row or group; --list names them\n",
                    arguments[i]);
            return FYI_EXIT_USAGE;
        }
    }
    return chosen.list ? list_rows(&chosen) : run_rows(&chosen);
}
