/* Binary search, and the histograms that are built on it. */
#include "ops/search.h"

#include "kernel/kernel.h"
#include "ops/elementwise.h"
#include "platform/float_mode.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define CPU_CHUNK 8192
#define CPU_GROUPS_A_CORE 4
#define GPU_GROUP_SIZE 256
#define GPU_HISTOGRAM_CHUNK 8192
#define MOST_FOR_A_ROW ((int64_t)1 << 31) /* of values, so that 32-bit counts cannot overflow */

/* Runs an entry of bisect.cl. `s` says how the values are shared out. */
static fy_status bisect(const char *entry, search_arguments s, size_t local_bytes,
                        const fy_tensor *sorted, const fy_tensor *values, fy_tensor *out) {
    sorted = fyi_contiguous(sorted, FY_DEFAULT_TYPE);
    values = sorted ? fyi_contiguous(values, FY_DEFAULT_TYPE) : NULL;
    if (!values)
        return fyi_last_failure();
    s.order = fyi_order_of(fyi_dtype_of(values), false);
    s.length = fy_size(sorted);
    s.count = fy_size(values);
    bool gpu_shaped = fyi_device_of(out)->capabilities.gpu_shaped;
    int probes = 2;
    for (int64_t left = s.length; left > 1; left /= 2)
        probes++;
    fyi_kernel_call call = {
        .file = "search/bisect.cl",
        .entry = entry,
        .dtype = fyi_unsigned_type(fy_dtype_size(fyi_dtype_of(values))),
        FYI_ARGUMENTS(search_arguments, &s),
        .addresses = {fyi_address_of(sorted), fyi_address_of(values), fyi_address_of(out)},
        .groups = fyi_divide_up(s.count, s.chunk),
        .group_size = gpu_shaped ? GPU_GROUP_SIZE : 0,
        .local_bytes = gpu_shaped ? local_bytes : 0,
        .steps = (double)s.count * probes * FYI_STEPS_PER_ACCESS};
    return fyi_kernel_run(fyi_device_of(out), &call);
}

fy_tensor *fyi_search(const char *operation, const fy_tensor *sorted, const fy_tensor *values,
                      int side) {
    if (!sorted || !values)
        return NULL;
    fy_device *device = fyi_device_of(values);
    if (fy_size(sorted) == 0 || fy_size(values) == 0)
        return fy_full(device, FY_I64, fy_shape(values), fy_int(side == SEARCH_EXACT ? -1 : 0));
    fy_tensor *out = fyi_empty(operation, device, FY_I64, fyi_shape_of(values));
    search_arguments s = {.chunk = device->capabilities.gpu_shaped ? GPU_GROUP_SIZE : CPU_CHUNK,
                          .side = side};
    return out && bisect("search", s, 0, sorted, values, out) == FY_OK ? out : NULL;
}

static fy_status check_sorter(const fy_tensor *sorted, const fy_tensor *sorter) {
    if (!fyi_is_integer(fyi_dtype_of(sorter)))
        return fyi_fail(FY_ERR_TYPE, "searchsorted: the sorter must hold integers, not %s",
                        fy_dtype_name(fyi_dtype_of(sorter)));
    if (!fyi_dims_equal(fyi_shape_of(sorted), fyi_shape_of(sorter)))
        return fyi_fail(FY_ERR_SHAPE, "searchsorted: the sorter has shape %s, and the list %s",
                        FYI_DIMS_TEXT(fyi_shape_of(sorter)), FYI_DIMS_TEXT(fyi_shape_of(sorted)));
    return FY_OK;
}

static fy_status check_search(const char *operation, const char *list_name, const fy_tensor *list,
                              const fy_tensor *values, fy_device **device, fy_dtype *dtype) {
    FYI_TRY(fyi_check_pair(operation, list, values, device, dtype));
    if (fy_ndim(list) != 1)
        return fyi_fail(FY_ERR_SHAPE, "%s: the %s must have one axis, not shape %s", operation,
                        list_name, FYI_DIMS_TEXT(fyi_shape_of(list)));
    return fyi_check_ordered(operation, *dtype);
}

fy_tensor *fyi_operand(const char *operation, const fy_tensor *x, fy_device *device,
                       fy_dtype dtype) {
    if (!x)
        return NULL;
    if (fyi_storage_of(x) && fyi_dtype_of(x) == dtype)
        return fyi_view(x, fyi_layout_of(x));
    return fyi_convert(operation, x, device, dtype, fyi_shape_of(x));
}

fy_tensor *fy_searchsorted(const fy_tensor *sorted, const fy_tensor *values,
                           const fy_searchsorted_options *options) {
    const char *operation = "searchsorted";
    fy_searchsorted_options chosen;
    fy_device *device;
    fy_dtype dtype;
    if (check_search(operation, "sorted list", sorted, values, &device, &dtype) != FY_OK ||
        fyi_options_read(operation, options, &chosen, sizeof chosen) != FY_OK ||
        fyi_check_optional(operation, chosen.sorter) != FY_OK ||
        (chosen.sorter.tensor && check_sorter(sorted, chosen.sorter.tensor) != FY_OK))
        return NULL;
    fy_scope scope = fy_scope_begin();
    if (chosen.sorter.tensor)
        sorted = fy_take(sorted, chosen.sorter.tensor, 0, FY_INDEX_CHECK);
    return fyi_finish(scope, fyi_search(operation, fyi_operand(operation, sorted, device, dtype),
                                        fyi_operand(operation, values, device, dtype),
                                        chosen.right ? SEARCH_RIGHT : SEARCH_LEFT));
}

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
        s.chunk = fyi_min(fyi_max(share, fyi_max(CPU_CHUNK, bins)), MOST_FOR_A_ROW);
        s.groups_a_row = 1;
    }
    fy_dims shape = {2, {fyi_divide_up(count, s.chunk * s.groups_a_row), bins}};
    fy_tensor *rows = fyi_empty("histogram", device, FY_U32, &shape);
    if (fy_assign(rows, fy_int(0)) != FY_OK ||
        bisect("histogram", s, HISTOGRAM_LOCAL_BINS * sizeof(uint32_t), edges, values, rows) !=
            FY_OK)
        return NULL;
    return fy_sum(fy_astype(rows, FY_I64), FY_DIMS(0), false);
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
    if (check_search(operation, "edges", edges, x, &device, &dtype) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    if (check_edges(operation, edges) != FY_OK)
        return fyi_finish(scope, NULL);
    return fyi_finish(scope, count_into_bins(fyi_operand(operation, x, device, dtype),
                                             fyi_operand(operation, edges, device, dtype)));
}

static fy_status find_range(const fy_tensor *x, const double *given, double *range) {
    range[0] = given ? given[0] : 0;
    range[1] = given ? given[1] : 1;
    if (!given && fy_size(x) > 0) {
        FYI_TRY(fy_item_float(fy_min(x, FY_ALL_AXES, false), &range[0]));
        FYI_TRY(fy_item_float(fy_max(x, FY_ALL_AXES, false), &range[1]));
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
static fy_tensor *equal_edges(fy_device *device, fy_dtype dtype, int64_t bins,
                              const double *range) {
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
    return fy_to(fy_astype(on_host, dtype), device);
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
    x = fyi_contiguous(x, dtype);
    if (!x)
        return fyi_last_failure();
    double range[2];
    FYI_TRY(find_range(x, given, range));
    *edges = equal_edges(device, dtype, bins, range);
    *counts = count_into_bins(x, *edges);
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
