/* Finding the elements that have given ranks, and partitioning around them, without a sort. */
#include "ops/statistics/select.h"

#include "kernel/kernel.h"
#include "tensor/interval.h"

#include "statistics/arguments.h"

#include <inttypes.h>

#define CPU_GROUP_ELEMENTS 16384
#define CPU_LONGEST_SORTED 128
#define CPU_ELEMENTS_A_RANK 64 /* with fewer, selection is a slow sort */
#define GPU_LONGEST_SORTED 8192
#define GPU_MOST_RANKS (3 * SELECT_TABLES)
#define GPU_CHUNK 16384

typedef struct selection {
    const char *operation;
    fy_device *device;
    fy_tensor *x;
    fy_tensor *ranks;
    select_arguments arguments;
} selection;

/* `x` has its rows along the last axis. */
static fy_status prepare(selection *s, const char *operation, const fy_tensor *x,
                         const fy_tensor *ranks) {
    *s = (selection){operation, .x = ranks ? fyi_contiguous(x, FY_DEFAULT_TYPE) : NULL};
    if (!s->x)
        return fyi_last_failure();
    s->device = fyi_device_of(s->x);
    s->ranks = fyi_contiguous(ranks, FY_I64);
    if (!s->ranks)
        return fyi_last_failure();
    int64_t length = fy_dim(x, -1);
    int64_t count = fy_dim(ranks, -1);
    s->arguments = (select_arguments){.order = fyi_order_of(fyi_dtype_of(x), false),
                                      .rows = fy_size(x) / length,
                                      .length = length,
                                      .ranks = count,
                                      .rank_stride = fy_size(ranks) > count ? count : 0,
                                      .each = GPU_CHUNK,
                                      .chunks = fyi_divide_up(length, GPU_CHUNK)};
    return FY_OK;
}

static bool beats_sorting(const selection *s) {
    const select_arguments *a = &s->arguments;
    if (s->device->capabilities.gpu_shaped)
        return a->length > GPU_LONGEST_SORTED && a->length <= UINT32_MAX &&
               a->ranks <= GPU_MOST_RANKS;
    return a->length > CPU_LONGEST_SORTED && a->ranks * CPU_ELEMENTS_A_RANK <= a->length;
}

/* The list of operands ends at the first NULL. */
static fy_status launch(const selection *s, const char *entry, int64_t groups, double accesses,
                        fy_tensor *const operands[4]) {
    bool gpu_shaped = s->device->capabilities.gpu_shaped;
    fyi_kernel_call call = {
        .file = gpu_shaped ? "statistics/select_gpu.cl" : "statistics/select.cl",
        .entry = entry,
        .dtype = fyi_unsigned_type(fy_dtype_size(fyi_dtype_of(s->x))),
        FYI_ARGUMENTS(select_arguments, &s->arguments),
        .groups = groups,
        .group_size = fyi_usual_group(s->device),
        .local_bytes = gpu_shaped ? sizeof(uint32_t) * SELECT_TABLES * RADIX_COPY_WORDS : 0,
        .steps = accesses * FYI_STEPS_PER_ACCESS};
    for (int i = 0; i < 4 && operands[i]; i++)
        call.addresses[i] = fyi_address_of(operands[i]);
    return fyi_kernel_run(s->device, &call);
}

static fy_tensor *empty_like_x(const selection *s, fy_dtype dtype) {
    return fyi_empty(s->operation, s->device, dtype, fyi_shape_of(s->x));
}

static fy_status partition_on_cpu(selection *s, bool with_positions, fyi_sorted *result) {
    select_arguments *a = &s->arguments;
    a->with_positions = with_positions;
    a->each = fyi_even_share(s->device, a->rows, fyi_divide_up(CPU_GROUP_ELEMENTS, a->length));
    fy_tensor *ascending = fyi_contiguous(fy_sort(s->ranks, -1, false), FY_I64);
    fy_tensor *values = ascending ? empty_like_x(s, fyi_dtype_of(s->x)) : NULL;
    fy_tensor *positions = values && with_positions ? empty_like_x(s, FY_I64) : values;
    if (!positions)
        return fyi_last_failure();
    FYI_TRY(launch(s, "select_rows", fyi_divide_up(a->rows, a->each), 4 * (double)fy_size(s->x),
                   (fy_tensor *[4]){s->x, ascending, values, positions}));
    result->values = fyi_known_within(values, fyi_interval_of(s->x));
    result->positions = with_positions ? fyi_known_below(positions, a->length) : NULL;
    return FY_OK;
}

static fy_tensor *select_on_gpu(selection *s) {
    select_arguments *a = &s->arguments;
    fy_dims shape = {2, {a->rows, a->ranks}};
    fy_tensor *keys = fyi_empty(s->operation, s->device, fyi_dtype_of(s->x), &shape);
    fy_tensor *left = fyi_empty(s->operation, s->device, FY_U32, &shape);
    fy_tensor *table = fyi_empty(s->operation, s->device, FY_U32,
                                 &(fy_dims){2, {a->rows * a->ranks, RADIX_DIGITS}});
    if (!keys || !left || fy_assign(table, fy_int(0)) != FY_OK)
        return NULL;
    int64_t batches = fyi_divide_up(a->ranks, SELECT_TABLES);
    int bits = 8 * (int)fy_dtype_size(fyi_dtype_of(s->x));
    for (a->shift = bits - RADIX_GPU_BITS; a->shift >= 0; a->shift -= RADIX_GPU_BITS)
        if (launch(s, "select_count", a->rows * a->chunks * batches,
                   2 * (double)(fy_size(s->x) * batches),
                   (fy_tensor *[4]){s->x, keys, table}) != FY_OK ||
            launch(s, "select_digit", a->rows * a->ranks, 4 * (double)fy_size(table),
                   (fy_tensor *[4]){s->ranks, keys, table, left}) != FY_OK)
            return NULL;
    return keys;
}

/* One pass of a radix sort moves each element to its side of each pivot. */
static fy_status partition_on_gpu(selection *s, bool with_positions, fyi_sorted *result) {
    const select_arguments *a = &s->arguments;
    fy_tensor *pivots = select_on_gpu(s);
    fy_tensor *classes = pivots ? empty_like_x(s, FY_U8) : NULL;
    if (!classes)
        return fyi_last_failure();
    FYI_TRY(launch(s, "select_classes", a->rows * a->chunks, 2 * (double)fy_size(s->x),
                   (fy_tensor *[4]){s->x, pivots, classes}));
    result->positions = fy_argsort(fyi_known_below(classes, 2 * a->ranks + 1), -1, false);
    if (!with_positions)
        result->values = fy_take_along_axis(s->x, result->positions, -1, FY_INDEX_CLIP);
    return (with_positions ? result->positions : result->values) ? FY_OK : fyi_last_failure();
}

/* The positions, or else the values. */
static fy_tensor *partitioned(selection *s, bool with_positions) {
    fyi_sorted result = {0};
    fy_status status;
    if (!beats_sorting(s))
        status = fyi_sort_rows(
            s->x, (fyi_sort_request){s->operation, s->arguments.length, false, with_positions},
            &result);
    else if (s->device->capabilities.gpu_shaped)
        status = partition_on_gpu(s, with_positions, &result);
    else
        status = partition_on_cpu(s, with_positions, &result);
    return status != FY_OK ? NULL : with_positions ? result.positions : result.values;
}

fy_tensor *fyi_order_statistics(const char *operation, const fy_tensor *x, const fy_tensor *ranks) {
    selection s;
    if (prepare(&s, operation, x, ranks) != FY_OK)
        return NULL;
    if (s.device->capabilities.gpu_shaped && beats_sorting(&s))
        return select_on_gpu(&s);
    /* Left pending, these few would keep all the rest alive. */
    return fyi_stored(fy_take_along_axis(partitioned(&s, false), ranks, -1, FY_INDEX_CLIP));
}

static fy_status check_partition(const char *operation, const fy_tensor *x, size_t count,
                                 const int64_t *ranks, int *axis) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    FYI_TRY(fyi_axis_resolve(operation, *axis, fy_ndim(x), axis));
    FYI_TRY(fyi_check_ordered(operation, fyi_dtype_of(x)));
    if (count > 0 && !ranks)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the list of ranks is NULL", operation);
    int64_t length = fy_dim(x, *axis);
    for (size_t i = 0; i < count && fy_size(x) > 0; i++)
        if (ranks[i] < -length || ranks[i] >= length)
            return fyi_fail(FY_ERR_ARGUMENT,
                            "%s: rank %" PRId64 " is outside axis %d, which has length %" PRId64,
                            operation, ranks[i], *axis, length);
    return FY_OK;
}

static fy_tensor *partition(const char *operation, const fy_tensor *x, size_t count,
                            const int64_t *ranks, int axis, bool with_positions) {
    if (check_partition(operation, x, count, ranks, &axis) != FY_OK)
        return NULL;
    if (count == 0 || fy_size(x) == 0)
        return (with_positions ? fy_argsort : fy_sort)(x, axis, false);
    fy_scope scope = fy_scope_begin();
    fy_tensor *given = fy_from_host(fyi_device_of(x), FY_I64, FY_DIMS((int64_t)count), ranks);
    selection s;
    if (prepare(&s, operation, fy_moveaxis(x, FY_DIMS(axis), FY_DIMS(-1)),
                fy_remainder(given, fy_int(fy_dim(x, axis)))) != FY_OK)
        return fyi_finish(scope, NULL);
    fy_tensor *rows = partitioned(&s, with_positions);
    return fyi_finish(scope, axis == fy_ndim(x) - 1
                                 ? rows
                                 : fy_copy(fy_moveaxis(rows, FY_DIMS(-1), FY_DIMS(axis))));
}

fy_tensor *fy_partition(const fy_tensor *x, size_t count, const int64_t *ranks, int axis) {
    return partition("partition", x, count, ranks, axis, false);
}

fy_tensor *fy_argpartition(const fy_tensor *x, size_t count, const int64_t *ranks, int axis) {
    return partition("argpartition", x, count, ranks, axis, true);
}
