/* Chooses and launches the kernels under kernels/sort/. */
#include "device/queue.h"
#include "kernel/fit.h"
#include "kernel/kernel.h"
#include "ops/sort/sort.h"

#define CPU_GROUP_ELEMENTS 16384 /* the fewest that are worth a thread */
#define CPU_GROUPS_A_CORE 4
#define CPU_SHORT_ROW 2048 /* the longest for a network, if there are rows for half its lanes */
#define CPU_LONE_SHORT_ROW 128
#define CPU_WIDE_DIGIT_ROW 4096
#define CPU_BEST_CHUNK 262144
#define CPU_BEST_SHARE 16 /* a heap beats a sort if it keeps no more than one in this many */

/* A sort under way. Each step reads `now` and writes `next`, and the two then change places. */
typedef struct sorting {
    const char *operation;
    fy_device *device;
    sort_arguments arguments;
    fyi_sorted now;
    fyi_sorted next;
    bool now_is_input;
    size_t group_size; /* in the GPU shape */
} sorting;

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

static fy_status allocate(const sorting *s, const fy_dims *shape, fyi_sorted *result) {
    *result = (fyi_sorted){fyi_empty(s->operation, s->device, fyi_dtype_of(s->now.values), shape)};
    if (result->values && s->arguments.positions)
        result->positions = fyi_empty(s->operation, s->device, FY_I64, shape);
    bool made = s->arguments.positions ? result->positions : result->values;
    return made ? FY_OK : fyi_last_failure();
}

static void put_addresses(fyi_address *addresses, fyi_sorted elements) {
    addresses[0] = fyi_address_of(elements.values);
    addresses[1] = elements.positions ? fyi_address_of(elements.positions) : addresses[0];
}

static int64_t tile_length(const sorting *s) {
    return (int64_t)s->group_size * SORT_GPU_EACH(fy_dtype_size(fyi_dtype_of(s->now.values)));
}

static fyi_kernel_call call_of(const sorting *s, const char *file, const char *entry) {
    fyi_kernel_call call = {.file = file,
                            .entry = entry,
                            .dtype = fyi_unsigned_type(fy_dtype_size(fyi_dtype_of(s->now.values))),
                            .argument_type = "sort_arguments",
                            .arguments = &s->arguments,
                            .argument_bytes = sizeof s->arguments};
    if (s->device->capabilities.gpu_shaped) {
        call.group_size = s->group_size;
        size_t key_bytes = call.dtype == FY_U64 ? 8 : 4;
        call.local_bytes =
            (size_t)(SORT_PADDED(tile_length(s)) + 1) * (key_bytes + sizeof(uint16_t));
    }
    return call;
}

/* Runs a kernel whose first four pointers are `now` and `next`, which has rows of `length`. */
static fy_status step(sorting *s, fyi_kernel_call call, int64_t groups, int64_t length) {
    fy_dims shape = *fyi_shape_of(s->now.values);
    shape.values[shape.count - 1] = length;
    if (!s->next.values || fy_dim(s->next.values, -1) != length)
        FYI_TRY(allocate(s, &shape, &s->next));
    put_addresses(call.addresses, s->now);
    put_addresses(call.addresses + 2, s->next);
    call.groups = groups;
    FYI_TRY(fyi_kernel_run(s->device, &call));
    fyi_sorted used = s->now_is_input ? (fyi_sorted){0} : s->now;
    s->now = s->next;
    s->next = used;
    s->now_is_input = false;
    s->arguments.length = length;
    s->arguments.positions = s->now.positions ? SORT_GIVEN_POSITIONS : SORT_NO_POSITIONS;
    return FY_OK;
}

static void cut_into_chunks(sort_arguments *a, int64_t chunk) {
    a->chunk = chunk;
    a->chunks = fyi_divide_up(a->length, chunk);
}

static int bits_for(uint64_t greatest) {
    int bits = 0;
    while (bits < 64 && greatest >> bits)
        bits++;
    return bits;
}

/* Sorts each chunk and keeps its first `kept`. Equal elements of a row stay in order. */
static fy_status sort_chunks(sorting *s, int64_t kept) {
    sort_arguments *a = &s->arguments;
    bool gpu_shaped = s->device->capabilities.gpu_shaped;
    int64_t groups;
    if (gpu_shaped) {
        a->shift = bits_for((uint64_t)fyi_min(a->length, tile_length(s)) - 1);
        cut_into_chunks(a, (int64_t)1 << a->shift);
        a->each = tile_length(s) / a->chunk;
        groups = fyi_divide_up(a->rows, a->each) * a->chunks;
    } else {
        cut_into_chunks(a, fyi_min(a->length, CPU_BEST_CHUNK));
        a->each = fyi_divide_up(CPU_GROUP_ELEMENTS, a->chunk);
        groups = fyi_divide_up(a->rows * a->chunks, a->each);
    }
    a->kept = fyi_min(kept, a->chunk);
    a->kept_length =
        (a->chunks - 1) * a->kept + fyi_min(a->kept, a->length - (a->chunks - 1) * a->chunk);
    const char *file = gpu_shaped ? "sort/merge_gpu.cl" : "sort/best.cl";
    return step(s, call_of(s, file, "sort_chunks"), groups, a->kept_length);
}

/* Lowers `*size` to the group that a kernel with this many pointers takes. */
static fy_status limit_group(const sorting *s, const char *entry, int pointers, size_t *size) {
    fyi_kernel_call call = call_of(s, "sort/merge_gpu.cl", entry);
    if (call.local_bytes > s->device->capabilities.local_bytes && *size > 1) {
        *size /= 2;
        return FY_OK;
    }
    for (int i = 0; i < pointers; i++)
        call.addresses[i] = fyi_address_of(s->now.values);
    return fyi_kernel_group_size(s->device, &call, size);
}

/* A tile's length follows from the size of a group. */
static fy_status plan_tiles(void *context, size_t *size) {
    sorting *s = context;
    s->group_size = *size;
    FYI_TRY(limit_group(s, "sort_chunks", 4, size));
    bool merges = *size == s->group_size && s->arguments.length > tile_length(s);
    return merges ? limit_group(s, "sort_merge", 5, size) : FY_OK;
}

static fy_status sort_by_merging(sorting *s) {
    sort_arguments *a = &s->arguments;
    FYI_TRY(sort_chunks(s, tile_length(s)));
    if (a->chunks == 1)
        return FY_OK;
    int64_t tiles = a->rows * a->chunks;
    fy_tensor *shares = fyi_empty(s->operation, s->device, FY_I64, &(fy_dims){1, {tiles}});
    if (!shares)
        return fyi_last_failure();
    fyi_kernel_call merge = call_of(s, "sort/merge_gpu.cl", "sort_merge");
    fyi_kernel_call share = call_of(s, "sort/merge_gpu.cl", "sort_share");
    share.addresses[0] = share.addresses[1] = merge.addresses[4] = fyi_address_of(shares);
    share.group_size = (size_t)s->device->tuning.small_group_size;
    share.local_bytes = 0;
    FYI_TRY(fyi_kernel_group_size(s->device, &share, &share.group_size));
    share.groups = fyi_divide_up(tiles, (int64_t)share.group_size);
    for (a->run = a->chunk; a->run < a->length; a->run *= 2) {
        share.addresses[0] = fyi_address_of(s->now.values);
        FYI_TRY(fyi_kernel_run(s->device, &share));
        FYI_TRY(step(s, merge, tiles, a->length));
    }
    return FY_OK;
}

static int64_t group_limit(const sorting *s) {
    return CPU_GROUPS_A_CORE * (int64_t)s->device->capabilities.compute_units;
}

/* Gives each group a multiple of rows, and returns the number of groups. */
static int64_t share_rows(sorting *s, int64_t multiple) {
    sort_arguments *a = &s->arguments;
    int64_t each = fyi_max(fyi_divide_up(CPU_GROUP_ELEMENTS, a->length),
                           fyi_divide_up(a->rows, group_limit(s)));
    a->each = fyi_divide_up(each, multiple) * multiple;
    return fyi_divide_up(a->rows, a->each);
}

static fy_status sort_short_rows(sorting *s) {
    int64_t length = s->arguments.length;
    int64_t groups = share_rows(s, SORT_LANES);
    fyi_kernel_call call = call_of(s, "sort/network.cl", "sort_rows");
    fy_tensor *slots = fyi_empty(s->operation, s->device, call.dtype == FY_U64 ? FY_I64 : FY_I32,
                                 &(fy_dims){3, {groups, length, 2 * SORT_LANES}});
    if (!slots)
        return fyi_last_failure();
    call.addresses[4] = fyi_address_of(slots);
    return step(s, call, groups, length);
}

static fy_status sort_cached_rows(sorting *s) {
    sort_arguments *a = &s->arguments;
    a->digit_bits = a->length >= CPU_WIDE_DIGIT_ROW ? SORT_DIGIT_BITS : 8;
    int64_t groups = share_rows(s, 1);
    fyi_sorted spare;
    FYI_TRY(allocate(s, &(fy_dims){2, {groups, a->length}}, &spare));
    fyi_kernel_call call = call_of(s, "sort/radix.cl", "sort_rows");
    put_addresses(call.addresses + 4, spare);
    return step(s, call, groups, a->length);
}

/* Wide integers seldom use all their bits, and measuring their range costs less than one pass. */
static fy_status count_key_bits(sorting *s, int *bits) {
    const fy_tensor *x = s->now.values;
    size_t bytes = fy_dtype_size(fyi_dtype_of(x));
    *bits = 8 * (int)bytes;
    if (!fyi_is_integer(fyi_dtype_of(x)) || bytes < 4 || fyi_queue_is_recording(s->device))
        return FY_OK;
    uint64_t keys[2];
    for (int i = 0; i < 2; i++) {
        fyi_element extreme;
        FYI_TRY(fy_read((i ? fy_max : fy_min)(x, FY_ALL_AXES, false), &extreme, bytes));
        uint64_t value = fyi_number_from(fyi_dtype_of(x), &extreme).integer;
        keys[i] = (value ^ s->arguments.order.flip) & UINT64_MAX >> (64 - *bits);
    }
    s->arguments.order.least = keys[0] < keys[1] ? keys[0] : keys[1];
    *bits = bits_for((keys[0] < keys[1] ? keys[1] - keys[0] : keys[0] - keys[1]) | 1);
    return FY_OK;
}

static fy_status sort_long_rows(sorting *s) {
    sort_arguments *a = &s->arguments;
    int bits;
    FYI_TRY(count_key_bits(s, &bits));
    a->digit_bits = (int32_t)fyi_divide_up(bits, fyi_divide_up(bits, SORT_DIGIT_BITS));
    int64_t chunks =
        fyi_min(a->length / CPU_GROUP_ELEMENTS, fyi_divide_up(group_limit(s), a->rows));
    cut_into_chunks(a, fyi_divide_up(a->length, fyi_max(1, chunks)));
    int64_t groups = a->rows * a->chunks;
    fy_tensor *counts =
        fyi_empty(s->operation, s->device, FY_I64, &(fy_dims){1, {groups << a->digit_bits}});
    if (!counts)
        return fyi_last_failure();
    for (a->shift = 0; a->shift < bits; a->shift += a->digit_bits) {
        fyi_kernel_call count = call_of(s, "sort/radix.cl", "sort_count");
        count.addresses[0] = fyi_address_of(s->now.values);
        count.addresses[1] = fyi_address_of(counts);
        count.groups = groups;
        FYI_TRY(fyi_kernel_run(s->device, &count));
        fy_tensor *starts = fy_cumulative_sum(counts, 0, true);
        if (!starts)
            return fyi_last_failure();
        fyi_kernel_call distribute = call_of(s, "sort/radix.cl", "sort_distribute");
        distribute.addresses[4] = fyi_address_of(starts);
        FYI_TRY(step(s, distribute, groups, a->length));
        fy_free(starts);
    }
    return FY_OK;
}

static bool narrowing_pays(const sorting *s, int64_t kept) {
    if (s->device->capabilities.gpu_shaped)
        return 2 * kept <= fyi_min(s->arguments.length, tile_length(s));
    return kept <= SORT_MOST_KEPT && kept * CPU_BEST_SHARE <= s->arguments.length;
}

static fy_status run(sorting *s, int64_t kept) {
    if (s->device->capabilities.gpu_shaped)
        FYI_TRY(fyi_plan_until_it_fits(fyi_usual_group(s->device), plan_tiles, s));
    while (narrowing_pays(s, kept)) {
        FYI_TRY(sort_chunks(s, kept));
        if (s->arguments.chunks == 1)
            return FY_OK;
    }
    if (s->device->capabilities.gpu_shaped)
        return sort_by_merging(s);
    int64_t length = s->arguments.length;
    if (length <= (s->arguments.rows >= SORT_LANES / 2 ? CPU_SHORT_ROW : CPU_LONE_SHORT_ROW))
        return sort_short_rows(s);
    return length <= s->device->tuning.sorted_alone ? sort_cached_rows(s) : sort_long_rows(s);
}

fy_status fyi_sort_rows(const fy_tensor *x, fyi_sort_request request, fyi_sorted *result) {
    fy_tensor *input = fyi_contiguous(x, FY_DEFAULT_TYPE);
    if (!input)
        return fyi_last_failure();
    sorting s = {
        .operation = request.operation,
        .device = fyi_device_of(input),
        .arguments = {.order = fyi_order_of(fyi_dtype_of(input), request.descending),
                      .rows = fy_size(input) / fy_dim(input, -1),
                      .length = fy_dim(input, -1),
                      .positions = request.with_positions ? SORT_NEW_POSITIONS : SORT_NO_POSITIONS},
        .now = {input},
        .now_is_input = true};
    FYI_TRY(run(&s, request.kept));
    fy_free(input);
    fy_free(s.next.values);
    fy_free(s.next.positions);
    *result = s.now;
    return FY_OK;
}
