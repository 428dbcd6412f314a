/* The report that ends `ferry bench`. */
#ifndef FYI_BENCH_REPORT_H
#define FYI_BENCH_REPORT_H

#include "cli/bench/row.h"

typedef struct bench_result {
    const bench_row *row;
    bench_job job; /* for its sizes, amounts and note: the tensors are gone */
    fy_status status;
    char problem[512];
    double median;
    double spread; /* between the quartiles, over the median; NaN for a single call */
    double launches;
} bench_result;

/* Whether `peak` is one of the rows whose best rate the rate of `result` is a share of. */
bool bench_is_peak_for(const bench_row *peak, const bench_result *result);

fy_status bench_report(fy_device *device, const bench_result *results, size_t count);

#endif
