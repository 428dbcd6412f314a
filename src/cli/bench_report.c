#include "cli/bench_report.h"

#include "base/base.h"
#include "cli/display.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum limit {
    SINGLES,
    DOUBLES,
    MEMORY,
    LIMIT_COUNT
} limit;

static const struct {
    const char *name;
    const char *unit;
    const char *rows[2]; /* whose best rate stands for the device's */
} limits[LIMIT_COUNT] = {
    [MEMORY] = {"copy", "GB/s", {"copy"}},
    [SINGLES] = {"f32 matmul", "GFLOP/s", {"matmul_f32", "matmul_built_in"}},
    [DOUBLES] = {"f64 matmul", "GFLOP/s", {"matmul_f64"}},
};

/* 0 if that does not limit the row. */
static double rate_of(const bench_result *result, limit kind) {
    const bench_job *job = &result->job;
    limit arithmetic = job->dtype == FY_F64 || job->dtype == FY_C128 ? DOUBLES : SINGLES;
    double amount = kind == MEMORY ? job->bytes : kind == arithmetic ? job->operations : 0;
    return result->status == FY_OK ? 1e-9 * amount / result->median : 0;
}

static bool measures(const bench_row *row, limit kind) {
    const char *const *names = limits[kind].rows;
    for (size_t i = 0; i < FYI_COUNT(limits->rows) && names[i]; i++)
        if (strcmp(names[i], row->name) == 0)
            return true;
    return false;
}

bool bench_is_peak_for(const bench_row *peak, const bench_result *result) {
    for (limit kind = 0; kind < LIMIT_COUNT; kind++)
        if (rate_of(result, kind) > 0 && measures(peak, kind))
            return true;
    return false;
}

/* The first rate that the row has, and the share of each. */
static void print_rates(const bench_result *result, const double *peaks) {
    bool is_first = true;
    for (limit kind = 0; kind < LIMIT_COUNT; kind++) {
        double rate = rate_of(result, kind);
        if (rate > 0 && is_first)
            printf(" %8.1f %-7s", rate, limits[kind].unit);
        if (rate > 0 && peaks[kind] > 0)
            printf("%s %3.0f%% of %s", is_first ? "" : ",", 100 * rate / peaks[kind],
                   limits[kind].name);
        is_first &= rate <= 0;
    }
    printf("\n");
}

static void print_row(const bench_result *result, const double *peaks) {
    printf("%-18s ", result->row->name);
    if (result->status != FY_OK) {
        printf("%s: %s\n", result->status == FY_ERR_UNAVAILABLE ? "left out" : "FAILED",
               result->problem);
        return;
    }
    const fy_dims *shape = &result->job.shape;
    char sizes[64] = "";
    for (int axis = 0; axis < shape->count; axis++)
        snprintf(sizes + strlen(sizes), sizeof sizes - strlen(sizes), "%s%lld", axis ? "x" : "",
                 (long long)shape->values[axis]);
    bool brief = result->median < 1e-3;
    printf("%-16s %8.2f %s", sizes, result->median * (brief ? 1e6 : 1e3), brief ? "us" : "ms");
    if (isnan(result->spread))
        printf(" %6s", "-");
    else
        printf(" %5.0f%%", 100 * result->spread);
    printf(" %8.*f", result->launches < 0.995 ? 2 : 0, result->launches);
    print_rates(result, peaks);
    if (result->job.note[0])
        printf("    %s\n", result->job.note);
}

fy_status bench_report(fy_device *device, const bench_result *results, size_t count) {
    double peaks[LIMIT_COUNT] = {0};
    for (const bench_result *each = results; each < results + count; each++)
        for (limit kind = 0; kind < LIMIT_COUNT; kind++)
            if (measures(each->row, kind))
                peaks[kind] = fmax(peaks[kind], rate_of(each, kind));
    /* The fences keep the columns where Markdown is shown. */
    printf("```\n");
    FYI_TRY(fyi_display_device(device));
    for (limit kind = 0; kind < LIMIT_COUNT; kind++)
        if (peaks[kind] > 0)
            printf("%-12s %.1f %s\n", limits[kind].name, peaks[kind], limits[kind].unit);
    printf("\n%-18s %-16s %11s %6s %8s %8s %7s %s\n", "row", "sizes", "median", "spread",
           "launches", "rate", "", "share");
    for (size_t i = 0; i < count; i++)
        print_row(&results[i], peaks);
    printf("```\n");
    return FY_OK;
}
