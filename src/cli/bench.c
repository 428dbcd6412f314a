/* `ferry bench`: checks and times the rows on one device. */
#include "cli/bench/measure.h"
#include "cli/commands.h"

#include <stdio.h>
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

static void print_figures(const bench_job *job, const double *times, int count) {
    char sizes[64] = "";
    for (int axis = 0; axis < job->shape.count; axis++)
        snprintf(sizes + strlen(sizes), sizeof sizes - strlen(sizes), "%s%lld", axis ? "x" : "",
                 (long long)job->shape.values[axis]);
    double median = (times[(count - 1) / 2] + times[count / 2]) / 2;
    double spread = (times[count * 3 / 4] - times[count / 4]) / median;
    bool brief = median < 1e-3;
    printf("%-18s %9.2f %s", sizes, median * (brief ? 1e6 : 1e3), brief ? "us" : "ms");
    if (count > 1)
        printf(" %5.0f%%", 100 * spread);
    else
        printf(" %6s", "-");
    if (job->operations > 0)
        printf(" %8.1f GFLOP/s", 1e-9 * job->operations / median);
    else if (job->bytes > 0)
        printf(" %8.1f GB/s", 1e-9 * job->bytes / median);
    printf("\n");
    if (job->note[0])
        printf("%8s%s\n", "", job->note);
}

/* Whether the row was right, or had to be left out. */
static bool run_row(const bench_row *row, fy_device *device, bool small) {
    static bench_trial trial;
    double times[BENCH_MAX_RUNS];
    fy_status status = bench_open(&trial, row, device, small);
    if (status == FY_OK)
        status = bench_check(&trial);
    int count = status == FY_OK ? bench_time(&trial, small ? 0 : SECONDS_A_ROW, times) : 0;
    if (count > 0)
        print_figures(&trial.job, times, count);
    else
        printf("%s: %s\n", status == FY_ERR_UNAVAILABLE ? "left out" : "FAILED",
               fy_error_message());
    bench_close(&trial);
    return count > 0 || status == FY_ERR_UNAVAILABLE;
}

static int run_rows(const options *chosen) {
    fy_device *device = chosen->device ? fy_device_get(chosen->device) : fy_device_current();
    fy_device_properties properties = {.size = sizeof properties};
    if (fy_device_info(device, &properties) != FY_OK)
        return fyi_command_fail();
    printf("Ferry %s on %s: %s, %d compute units, %s matmul\n\n", fy_version(),
           fy_device_name(device), properties.name, properties.compute_units,
           properties.matmul_provider);
    printf("%7s %-22s %-18s %12s %6s %8s\n", "", "row", "sizes", "median", "spread", "rate");
    int total = count_chosen(chosen);
    int done = 0;
    bool right = true;
    for (const bench_group *const *group = bench_groups; *group; group++) {
        for (size_t i = 0; i < (*group)->count; i++) {
            const bench_row *row = &(*group)->rows[i];
            if (!is_chosen(chosen, *group, row))
                continue;
            printf("[%2d/%2d] %-22s ", ++done, total, row->name);
            fflush(stdout);
            right &= run_row(row, device, chosen->small);
        }
    }
    return right ? FYI_EXIT_OK : FYI_EXIT_FAILED;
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
