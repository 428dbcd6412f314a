/* Histograms, by binary search among the edges. */
#include "base/float_mode.h"
#include "ops/basic/compare.h"
#include "ops/index/search.h"

#include "index/arguments.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define CPU_GROUPS_A_CORE 4
#define GPU_HISTOGRAM_CHUNK 8192
#define MOST_FOR_A_ROW ((int64_t)1 << 31) /* of values, so that 32-bit counts cannot overflow */

/* The edges ascend, and have the type of the values. */
static fy_tensor *count_into_bins(const fy_tensor *values, const fy_tensor *edges) {
    if (!values || !edges)
        return NULL;
    fy_device *device = fyi_device_of(values);
    int64_t bins = fy_size(edges) - 1;
    int64_t count = fy_size(values);
    if (bins == 0 || count == 0)
        return fy_zeros(device, FY_I64, FY_DIMS(bins));
    search_arguments s = {.side = SEARCH_RIGHT,
                          .chunk = GPU_HISTOGRAM_CHUNK,
                          .groups_a_row = MOST_FOR_A_ROW / GPU_HISTOGRAM_CHUNK};
    if (!device->capabilities.gpu_shaped) {
        /* A chunk no shorter than its row of counts keeps the time and the memory linear. */
        int64_t share = count / device->capabilities.compute_units / CPU_GROUPS_A_CORE + 1;
        s.chunk = fyi_min(fyi_max(share, fyi_max(FYI_SEARCH_CPU_CHUNK, bins)), MOST_FOR_A_ROW);
        s.groups_a_row = 1;
    }
    fy_dims shape = {2, {fyi_divide_up(count, s.chunk * s.groups_a_row), bins}};
    fy_tensor *rows = fyi_empty("histogram", device, FY_U32, &shape);
    if (fy_assign(rows, fy_int(0)) != FY_OK ||
        fyi_bisect("histogram", s, TALLY_BYTES(sizeof(uint32_t)), edges, values, rows) != FY_OK)
        return NULL;
    return fy_sum(fy_astype(rows, FY_I64), FY_DIMS(0), false);
}

/* For edges on "cpu" that the type of the values may not hold. Each bin begins at the ceiling of
 * its edge and the last one ends at the floor of its own, which leaves some bins at the top empty.
 */
static fy_tensor *count_across_types(const char *operation, const fy_tensor *x, fy_device *device,
                                     const fy_tensor *edges) {
    fy_device *host = fy_device_of(edges);
    fy_dtype dtype = fyi_dtype_of(x) == FY_BOOL ? FY_U8 : fyi_dtype_of(x);
    fy_tensor *starts = fy_view(edges, ":-1");
    fy_tensor *last = fy_view(edges, "-1:");
    fy_tensor *top = fyi_bound_in_type(last, host, dtype, false);
    fy_tensor *reached = fy_logical_and(fy_less_equal(starts, top), fy_less_equal(top, last));
    int64_t bins;
    if (fy_item_int(fy_count_nonzero(reached, FY_ALL_AXES, false), &bins) != FY_OK)
        return NULL;
    fy_tensor *lows = fyi_bound_in_type(fy_slice(starts, 0, 0, bins, 1), host, dtype, true);
    fy_tensor *counts = count_into_bins(fyi_operand(operation, x, device, dtype),
                                        fy_to(fy_concat(FY_LIST(lows, top), 0), device));
    if (bins == fy_size(starts))
        return counts;
    return fy_pad(counts, FY_DIMS(0), FY_DIMS(fy_size(starts) - bins), FY_PAD_ZEROS);
}

static fy_status check_edges(const char *operation, const fy_tensor *edges) {
    if (fy_size(edges) == 0)
        return fyi_fail(FY_ERR_SHAPE, "%s: there must be at least one edge", operation);
    fy_tensor *ascending = fy_less_equal(fy_view(edges, ":-1"), fy_view(edges, "1:"));
    int64_t all;
    FYI_TRY(fy_item_int(fy_all(ascending, FY_ALL_AXES, false), &all));
    if (all)
        return FY_OK;
    int64_t first;
    double pair[2];
    FYI_TRY(fy_item_int(fy_argmin(ascending, FY_ALL_AXES, false), &first));
    for (int i = 0; i < 2; i++)
        FYI_TRY(fy_item_float(fy_select(edges, 0, first + i), &pair[i]));
    return fyi_fail(FY_ERR_ARGUMENT,
                    "%s: the edges must ascend, but edge %" PRId64 " is %g and the next is %g",
                    operation, first, pair[0], pair[1]);
}

fy_tensor *fy_histogram_by_edges(const fy_tensor *x, const fy_tensor *edges) {
    const char *operation = "histogram_by_edges";
    fy_device *device;
    fy_dtype dtype;
    if (fyi_check_search(operation, "edges", edges, x, &device, &dtype) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    if (check_edges(operation, edges) != FY_OK)
        return fyi_finish(scope, NULL);
    if (!fyi_meet_exactly(x, edges))
        return fyi_finish(
            scope, count_across_types(operation, x, device, fy_to(edges, fy_device_get("cpu"))));
    return fyi_finish(scope, count_into_bins(fyi_operand(operation, x, device, dtype),
                                             fyi_operand(operation, edges, device, dtype)));
}

/* Rounded outwards, so that the range holds an integer that no double does. */
static fy_status read_extreme(const fy_tensor *x, bool highest, double *end) {
    fy_device *host = fy_device_get("cpu");
    fy_tensor *extreme = fy_to((highest ? fy_max : fy_min)(x, FY_ALL_AXES, false), host);
    return fy_item_float(fyi_bound_in_type(extreme, host, FY_F64, highest), end);
}

static fy_status find_range(const fy_tensor *x, const double *given, double *range) {
    range[0] = given ? given[0] : 0;
    range[1] = given ? given[1] : 1;
    if (!given && fy_size(x) > 0) {
        FYI_TRY(read_extreme(x, false, &range[0]));
        FYI_TRY(read_extreme(x, true, &range[1]));
    }
    if (!isfinite(range[0]) || !isfinite(range[1]) || range[0] > range[1])
        return fyi_fail(FY_ERR_ARGUMENT, "histogram: the range%s, from %g to %g, %s",
                        given ? "" : " of the elements", range[0], range[1],
                        isfinite(range[0]) && isfinite(range[1]) ? "descends" : "is not finite");
    if (range[0] == range[1]) {
        range[0] -= 0.5;
        range[1] += 0.5;
    }
    return FY_OK;
}

/* Made on the host in double precision, so that every device has the same edges as NumPy. */
static fy_tensor *equal_edges(int64_t bins, const double *range) {
    double *edges = fyi_allocate_zeroed((size_t)bins + 1, sizeof *edges);
    if (!edges)
        return NULL;
    /* Halving is exact, and keeps the width of the widest range finite. */
    double scale = isfinite(range[1] - range[0]) ? 1 : 2;
    double width = (range[1] / scale - range[0] / scale) / (double)bins;
    for (int64_t i = 0; i < bins; i++)
        edges[i] = fmin(((double)i * width + range[0] / scale) * scale, range[1]);
    edges[bins] = range[1];
    fy_tensor *on_host = fy_from_host(fy_device_get("cpu"), FY_F64, FY_DIMS(bins + 1), edges);
    free(edges);
    return on_host;
}

static fy_status histogram(const fy_tensor *x, int64_t bins, const double *given,
                           fy_tensor **counts, fy_tensor **edges) {
    if (!fyi_present("histogram", x))
        return fyi_last_failure();
    FYI_TRY(fyi_check_ordered("histogram", fyi_dtype_of(x)));
    if (bins < 1 || bins > INT32_MAX)
        return fyi_fail(FY_ERR_ARGUMENT, "histogram: it takes 1 to %d bins, not %" PRId64,
                        INT32_MAX, bins);
    fy_device *device = fy_device_of(x);
    if (!device)
        return fyi_last_failure();
    bool narrow = fyi_compute_type(fyi_dtype_of(x)) == FY_F32 || !device->capabilities.fp64;
    fy_dtype dtype = narrow ? FY_F32 : FY_F64;
    bool has_floats = fyi_is_inexact(fyi_dtype_of(x));
    x = fyi_contiguous(x, has_floats ? dtype : FY_DEFAULT_TYPE);
    if (!x)
        return fyi_last_failure();
    double range[2];
    FYI_TRY(find_range(x, given, range));
    fy_tensor *on_host = equal_edges(bins, range);
    *edges = fy_to(fy_astype(on_host, dtype), device);
    if (!*edges)
        return fyi_last_failure();
    *counts = has_floats ? count_into_bins(x, *edges)
                         : count_across_types("histogram", x, device, on_host);
    return *counts ? FY_OK : fyi_last_failure();
}

fy_status fy_histogram(const fy_tensor *x, int64_t bins, const double *range, fy_tensor **counts,
                       fy_tensor **edges) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *results[2] = {0};
    fy_status status;
    FYI_IN_DEFAULT_FLOAT_MODE(status = histogram(x, bins, range, &results[0], &results[1]));
    return fyi_finish_several(scope, status, 2, results, (fy_tensor * *[]){counts, edges});
}
