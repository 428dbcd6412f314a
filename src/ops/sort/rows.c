/* Chooses among the kernels under kernels/sort/, and launches all but a GPU's radix passes. */
#include "device/queue.h"
#include "kernel/fit.h"
#include "kernel/kernel.h"
#include "ops/sort/steps.h"
#include "tensor/interval.h"

#define CPU_GROUP_ELEMENTS 16384 /* the fewest that are worth a thread */
#define CPU_GROUPS_A_CORE 4
#define CPU_SHORT_ROW 2048 /* the longest for a network, if there are rows for half its lanes */
#define CPU_LONE_SHORT_ROW 128
#define CPU_WIDE_DIGIT_ROW 4096
#define CPU_BEST_CHUNK 262144
#define CPU_BEST_SHARE 16 /* a heap beats a sort if it keeps no more than one in this many */

sort_order fyi_order_of(fy_dtype dtype, bool descending) {
    uint64_t sign = (uint64_t)1 << (8 * fy_dtype_size(dtype) - 1);
    if (fyi_kind_of(dtype) == FYI_KIND_REAL) {
        static const uint64_t infinities[FYI_DTYPE_COUNT] = {[FY_F16] = 0x7c00,
                                                             [FY_BF16] = 0x7f80,
                                                             [FY_F32] = 0x7f800000,
                                                             [FY_F64] = 0x7ffull << 52};
        return (sort_order){.infinity = infinities[dtype], .flip = descending ? sign : 0};
    }
    uint64_t flip = fyi_kind_of(dtype) == FYI_KIND_SIGNED ? sign : 0;
    return (sort_order){.flip = descending ? flip ^ (2 * sign - 1) : flip};
}

static int64_t tile_length(const fyi_sorting *s) {
    return (int64_t)s->group_size * SORT_GPU_EACH(fy_dtype_size(fyi_dtype_of(s->now.values)));
}

static fyi_kernel_call call_on_chunks(const fyi_sorting *s) {
    if (!s->device->capabilities.gpu_shaped)
        return fyi_sort_call(s, "sort/best.cl", "sort_chunks");
    fyi_kernel_call call = fyi_sort_call(s, "sort/tile_gpu.cl", "sort_chunks");
    size_t key_bytes = call.dtype == FY_U64 ? 8 : 4;
    call.local_bytes = (size_t)(SORT_PADDED(tile_length(s)) + 1) * (key_bytes + sizeof(uint16_t));
    return call;
}

/* Sorts each chunk and keeps its first `kept`. Equal elements of a row stay in order. */
static fy_status sort_chunks(fyi_sorting *s, int64_t kept) {
    sort_arguments *a = &s->arguments;
    bool gpu_shaped = s->device->capabilities.gpu_shaped;
    int64_t groups;
    if (gpu_shaped) {
        a->shift = fyi_bits_for((uint64_t)fyi_min(a->length, tile_length(s)) - 1);
        fyi_sort_cut(a, (int64_t)1 << a->shift);
        a->each = tile_length(s) / a->chunk;
        groups = fyi_divide_up(a->rows, a->each) * a->chunks;
    } else {
        fyi_sort_cut(a, fyi_min(a->length, CPU_BEST_CHUNK));
        a->each = fyi_divide_up(CPU_GROUP_ELEMENTS, a->chunk);
        groups = fyi_divide_up(a->rows * a->chunks, a->each);
    }
    a->kept = fyi_min(kept, a->chunk);
    a->kept_length =
        (a->chunks - 1) * a->kept + fyi_min(a->kept, a->length - (a->chunks - 1) * a->chunk);
    return fyi_sort_step(s, call_on_chunks(s), groups, a->kept_length);
}

/* A tile's length follows from the size of a group. */
static fy_status plan_tiles(void *context, size_t *size) {
    fyi_sorting *s = context;
    s->group_size = *size;
    return fyi_sort_fit_group(s, call_on_chunks(s), 4, size);
}

static int64_t group_limit(const fyi_sorting *s) {
    return CPU_GROUPS_A_CORE * (int64_t)s->device->capabilities.compute_units;
}

/* Gives each group a multiple of rows, and returns the number of groups. */
static int64_t share_rows(fyi_sorting *s, int64_t multiple) {
    sort_arguments *a = &s->arguments;
    int64_t each = fyi_max(fyi_divide_up(CPU_GROUP_ELEMENTS, a->length),
                           fyi_divide_up(a->rows, group_limit(s)));
    a->each = fyi_divide_up(each, multiple) * multiple;
    return fyi_divide_up(a->rows, a->each);
}

static fy_status sort_short_rows(fyi_sorting *s) {
    int64_t length = s->arguments.length;
    int64_t groups = share_rows(s, SORT_LANES);
    fyi_kernel_call call = fyi_sort_call(s, "sort/network.cl", "sort_rows");
    fy_tensor *slots = fyi_empty(s->operation, s->device, call.dtype == FY_U64 ? FY_I64 : FY_I32,
                                 &(fy_dims){3, {groups, length, 2 * SORT_LANES}});
    if (!slots)
        return fyi_last_failure();
    call.addresses[4] = fyi_address_of(slots);
    return fyi_sort_step(s, call, groups, length);
}

static fy_status sort_cached_rows(fyi_sorting *s) {
    sort_arguments *a = &s->arguments;
    a->digit_bits = a->length >= CPU_WIDE_DIGIT_ROW ? SORT_DIGIT_BITS : 8;
    int64_t groups = share_rows(s, 1);
    fyi_sorted spare;
    FYI_TRY(fyi_sort_allocate(s, &(fy_dims){2, {groups, a->length}}, &spare));
    fyi_kernel_call call = fyi_sort_call(s, "sort/radix.cl", "sort_rows");
    fyi_sort_addresses(call.addresses + 4, spare);
    return fyi_sort_step(s, call, groups, a->length);
}

/* Wide integers seldom use all their bits, and measuring their range costs less than one pass. */
static fy_status measure_values(fyi_sorting *s, int *bits) {
    const fy_tensor *x = s->now.values;
    size_t bytes = fy_dtype_size(fyi_dtype_of(x));
    if (!fyi_is_integer(fyi_dtype_of(x)) || bytes < 4 || *bits <= SORT_DIGIT_BITS ||
        fyi_queue_is_recording(s->device))
        return FY_OK;
    uint64_t ends[2];
    for (int i = 0; i < 2; i++) {
        fyi_element extreme;
        FYI_TRY(fy_read((i ? fy_max : fy_min)(x, FY_ALL_AXES, false), &extreme, bytes));
        ends[i] = fyi_number_from(fyi_dtype_of(x), &extreme).integer;
    }
    *bits = fyi_sort_narrow_keys(s, ends[0], ends[1]);
    return FY_OK;
}

static fy_status sort_long_rows(fyi_sorting *s) {
    sort_arguments *a = &s->arguments;
    int bits = fyi_sort_key_bits(s);
    FYI_TRY(measure_values(s, &bits));
    a->digit_bits = (int32_t)fyi_divide_up(bits, fyi_divide_up(bits, SORT_DIGIT_BITS));
    int64_t chunks =
        fyi_min(a->length / CPU_GROUP_ELEMENTS, fyi_divide_up(group_limit(s), a->rows));
    fyi_sort_cut(a, fyi_divide_up(a->length, fyi_max(1, chunks)));
    int64_t groups = a->rows * a->chunks;
    fy_tensor *counts =
        fyi_empty(s->operation, s->device, FY_I64, &(fy_dims){1, {groups << a->digit_bits}});
    if (!counts)
        return fyi_last_failure();
    for (a->shift = 0; a->shift < bits; a->shift += a->digit_bits) {
        fyi_kernel_call count = fyi_sort_call(s, "sort/radix.cl", "sort_count");
        count.addresses[0] = fyi_address_of(s->now.values);
        count.addresses[1] = fyi_address_of(counts);
        count.groups = groups;
        FYI_TRY(fyi_kernel_run(s->device, &count));
        fy_tensor *starts = fy_cumulative_sum(counts, 0, true);
        if (!starts)
            return fyi_last_failure();
        fyi_kernel_call distribute = fyi_sort_call(s, "sort/radix.cl", "sort_distribute");
        distribute.addresses[4] = fyi_address_of(starts);
        FYI_TRY(fyi_sort_step(s, distribute, groups, a->length));
        fy_free(starts);
    }
    return FY_OK;
}

static bool narrowing_pays(const fyi_sorting *s, int64_t kept) {
    if (s->device->capabilities.gpu_shaped)
        return 2 * kept <= fyi_min(s->arguments.length, tile_length(s));
    return kept <= SORT_MOST_KEPT && kept * CPU_BEST_SHARE <= s->arguments.length;
}

static bool needs_tiles(const fyi_sorting *s, int64_t kept) {
    return narrowing_pays(s, kept) || s->arguments.length <= tile_length(s);
}

static fy_status run(fyi_sorting *s, int64_t kept) {
    bool gpu_shaped = s->device->capabilities.gpu_shaped;
    if (gpu_shaped && needs_tiles(s, kept))
        FYI_TRY(fyi_plan_until_it_fits(s->group_size, plan_tiles, s));
    while (narrowing_pays(s, kept)) {
        FYI_TRY(sort_chunks(s, kept));
        if (s->arguments.chunks == 1)
            return FY_OK;
    }
    if (gpu_shaped)
        return needs_tiles(s, kept) ? sort_chunks(s, tile_length(s)) : fyi_sort_by_digits(s);
    int64_t length = s->arguments.length;
    if (length <= (s->arguments.rows >= SORT_LANES / 2 ? CPU_SHORT_ROW : CPU_LONE_SHORT_ROW))
        return sort_short_rows(s);
    return length <= s->device->tuning.sorted_alone ? sort_cached_rows(s) : sort_long_rows(s);
}

fy_status fyi_sort_rows(const fy_tensor *x, fyi_sort_request request, fyi_sorted *result) {
    fy_tensor *input = fyi_contiguous(x, FY_DEFAULT_TYPE);
    if (!input)
        return fyi_last_failure();
    fyi_sorting s = {
        .operation = request.operation,
        .device = fyi_device_of(input),
        .arguments = {.order = fyi_order_of(fyi_dtype_of(input), request.descending),
                      .rows = fy_size(input) / fy_dim(input, -1),
                      .length = fy_dim(input, -1),
                      .positions = request.with_positions ? SORT_NEW_POSITIONS : SORT_NO_POSITIONS},
        .now = {input},
        .now_is_input = true,
        .values = fyi_interval_of(input),
        .group_size = fyi_usual_group(fyi_device_of(input))};
    FYI_TRY(run(&s, request.kept));
    fyi_known_within(s.now.values, s.values);
    fyi_known_below(s.now.positions, fy_dim(input, -1));
    fy_free(input);
    fy_free(s.next.values);
    fy_free(s.next.positions);
    *result = s.now;
    return FY_OK;
}
