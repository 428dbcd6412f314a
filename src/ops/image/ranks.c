/* Chooses the method of a rank filter, and makes its table. */
#include "kernel/kernel.h"
#include "ops/image/order.h"

#include <stdlib.h>

/* The most taps for which a network is the faster way. A CPU's depends on the width of a key. */
#define MOST_NETWORK_TAPS 128
#define MOST_PAIRS 1471 /* to sort as many */
#define GPU_NETWORK_TAPS 49
static const int64_t cpu_network_taps[] = {[1] = MOST_NETWORK_TAPS, [2] = 110, [4] = 72, [8] = 49};

#define SLIDING_PATCH 4096        /* keys: a larger one takes longer to search */
#define HISTOGRAM_PATCH (1 << 18) /* likewise, or the columns' counts leave the cache */
#define HISTOGRAM_TAPS 100        /* up to which a network is faster */
#define HISTOGRAM_LEAST_ROWS 8    /* with fewer, a patch could be too wide for its counts */

typedef struct ranking {
    fyi_order order;
    int64_t taps;
    int64_t rank;
    fyi_run *runs;
    int64_t run_count;
    uint8_t pairs[MOST_PAIRS][2];
    int first_pair; /* they run from here to the end */
} ranking;

/* Batcher's merge exchange, without the pairs that cannot change what arrives at the rank. */
static void make_network(ranking *r) {
    int taps = (int)r->taps;
    int count = 0;
    int top = 1;
    while (2 * top < taps)
        top *= 2;
    for (int bit = top; bit > 0; bit /= 2) {
        for (int reach = 2 * top; reach > bit; reach /= 2) {
            int gap = reach > top ? bit : reach - bit;
            for (int i = 0; i + gap < taps; i++) {
                if ((i & bit) == (reach > top ? 0 : bit)) {
                    r->pairs[count][0] = (uint8_t)i;
                    r->pairs[count++][1] = (uint8_t)(i + gap);
                }
            }
        }
    }
    bool matters[MOST_NETWORK_TAPS] = {0};
    matters[r->rank] = true;
    r->first_pair = MOST_PAIRS;
    while (count-- > 0) {
        uint8_t low = r->pairs[count][0];
        uint8_t high = r->pairs[count][1];
        if (matters[low] || matters[high]) {
            matters[low] = matters[high] = true;
            r->pairs[--r->first_pair][0] = low;
            r->pairs[r->first_pair][1] = high;
        }
    }
}

/* ---- The CPU shape ---- */

static int cpu_method(const ranking *r) {
    const int64_t *sides = r->order.window.taps;
    size_t width = fy_dtype_size(r->order.dtype);
    bool is_rectangle = !r->order.members && sides[0] == 1;
    if (is_rectangle && sides[1] == sides[2] && (sides[2] == 3 || sides[2] == 5) &&
        r->rank == r->taps / 2 && r->order.image.channels <= ORDER_MOST_UNIT)
        return sides[2] == 3 ? ORDER_MEDIAN_3 : ORDER_MEDIAN_5;
    if (is_rectangle && width == 1 && sides[1] >= HISTOGRAM_LEAST_ROWS &&
        r->taps > HISTOGRAM_TAPS && r->taps <= INT16_MAX)
        return ORDER_HISTOGRAMS;
    return r->taps <= cpu_network_taps[width] ? ORDER_NETWORK : ORDER_SLIDE;
}

/* The taps' offsets, and then for each run those of the key that a step loses and the one it gains.
 */
static void list_taps(const ranking *r, const fyi_tiling *tiling, int64_t *table) {
    int64_t *ends = table + r->taps;
    for (const fyi_run *run = r->runs; run < r->runs + r->run_count; run++) {
        int64_t offset = *ends++ = fyi_tiling_offset(tiling, run->at);
        for (int64_t i = 0; i < run->length; i++, offset += tiling->strides[2])
            *table++ = offset;
        *ends++ = offset;
    }
}

/* A key is read from the patch until a pair has put it in its slot. The last pair has the rank. */
static void list_pairs(const ranking *r, const order_arguments *a, int64_t *places,
                       int64_t *table) {
    int64_t slot = ORDER_SLOT / (int64_t)fy_dtype_size(r->order.dtype);
    for (int i = r->first_pair; i < MOST_PAIRS; i++, table += 4) {
        for (int side = 0; side < 2; side++) {
            int key = r->pairs[i][side];
            table[side] = places[key];
            table[2 + side] = places[key] =
                i == MOST_PAIRS - 1 && key == r->rank ? a->result : a->spare + key * slot;
        }
    }
}

static int64_t spare_bytes(const order_arguments *a, int64_t width) {
    if (a->method == ORDER_SLIDE)
        return (a->size / 64 + 1) * 8 + 2 * a->size * (int64_t)sizeof(int);
    if (a->method == ORDER_HISTOGRAMS)
        return (a->strides[0] + 3) * ORDER_BINS * (int64_t)sizeof(int16_t);
    int64_t sorted_columns = 5 * (ORDER_CHUNK + 4 * ORDER_MOST_UNIT * width + ORDER_BLOCK);
    return fyi_max(a->taps * ORDER_SLOT, sorted_columns);
}

static fy_status rank_on_cpu(ranking *r, const fy_tensor *x, fy_tensor *out) {
    const fyi_order *order = &r->order;
    int64_t width = (int64_t)fy_dtype_size(order->dtype);
    int method = cpu_method(r);
    fyi_patch_limits limits = fyi_order_limits(order, 2);
    if (method == ORDER_SLIDE)
        limits.preferred = fyi_max(SLIDING_PATCH, 8 * r->taps);
    if (method == ORDER_HISTOGRAMS)
        limits.preferred = fyi_min(HISTOGRAM_PATCH, 2 * limits.preferred);
    if (method != ORDER_MEDIAN_3 && method != ORDER_MEDIAN_5)
        limits.line_cost = method == ORDER_NETWORK ? limits.line_cost / 8 : 2;
    if (method > ORDER_NETWORK) /* these would sort or count the padding */
        limits.alignment = 1;
    fyi_tiling tiling = fyi_order_tiling(order, &order->window, limits);
    order_arguments *a = &tiling.arguments;
    a->method = method;
    a->taps = r->taps;
    a->rank = r->rank;
    a->entries = r->run_count;
    a->result = tiling.buffer;
    a->spare = 2 * tiling.buffer;
    a->scratch = a->spare + fyi_divide_up(spare_bytes(a, width), ORDER_BLOCK) * ORDER_BLOCK / width;

    int64_t words = r->taps + 2 * r->run_count;
    bool has_network = method <= ORDER_NETWORK;
    if (has_network) {
        make_network(r);
        a->entries = MOST_PAIRS - r->first_pair;
    }
    int64_t pair_words = has_network ? 4 * a->entries : 0;
    int64_t *list = fyi_allocate_zeroed((size_t)(pair_words + words), sizeof *list);
    if (!list)
        return FY_ERR_MEMORY;
    list_taps(r, &tiling, list + pair_words);
    if (has_network)
        list_pairs(r, a, list + pair_words, list);
    fy_tensor *table = fyi_order_table(order, list, (pair_words + words) * 8);
    free(list);
    return fyi_order_launch(order, a, table, x, out);
}

/* ---- The GPU shape ---- */

static fy_tensor *table_of_taps(const ranking *r) {
    const image_layout *image = &r->order.image;
    rank_tap *taps = fyi_allocate_zeroed((size_t)r->taps, sizeof *taps);
    if (!taps)
        return NULL;
    rank_tap *tap = taps;
    for (const fyi_run *run = r->runs; run < r->runs + r->run_count; run++) {
        for (int64_t column = 0; column < run->length; column++, tap++) {
            /* It wraps only for a window that is larger than the image, and then is not used. */
            uint64_t offset = 0;
            for (int i = 0; i < 3; i++) {
                tap->at[i] = (int32_t)(run->at[i] + (i == 2 ? column : 0));
                offset = offset * (uint64_t)image->lengths[i] +
                         (uint64_t)(tap->at[i] - r->order.window.before[i]);
            }
            tap->offset = (int64_t)(offset * (uint64_t)image->channels);
        }
    }
    fy_tensor *table = fyi_order_table(&r->order, taps, r->taps * (int64_t)sizeof *taps);
    free(taps);
    return table;
}

static void write_network(ranking *r, fyi_text *defines) {
    make_network(r);
    fyi_text_add(defines, "#define RANK_TAPS %d\n#define RANK %d\n#define RANK_NETWORK",
                 (int)r->taps, (int)r->rank);
    for (int i = r->first_pair; i < MOST_PAIRS; i++)
        fyi_text_add(defines, " X(%d, %d)", r->pairs[i][0], r->pairs[i][1]);
}

static fy_status rank_on_gpu(ranking *r, const fy_tensor *x, fy_tensor *out) {
    const fyi_order *order = &r->order;
    fy_device *device = order->device;
    rank_arguments a = {order->image, order->window, fyi_order_keys(order),
                        fy_size(out), r->taps,       r->rank};
    /* A tap near an edge takes four reads. */
    int64_t turns = fyi_max(1, device->tuning.item_turns / 2);
    fy_dims three_each = {2, {3, a.count}};
    fy_tensor *table = table_of_taps(r);
    fy_tensor *counts =
        r->taps > turns ? fyi_empty(order->operation, device, FY_I32, &three_each) : out;
    if (!table || !counts)
        return fyi_last_failure();
    fyi_kernel_call call = {.file = "image/rank_gpu.cl",
                            .entry = "rank_pixels",
                            .dtype = fyi_order_key_type(order->dtype),
                            FYI_ARGUMENTS(rank_arguments, &a),
                            .addresses = {fyi_address_of(x), fyi_address_of(table),
                                          fyi_address_of(out), fyi_address_of(counts)},
                            .group_size = fyi_usual_group(device)};
    fyi_text defines = {0};
    int64_t bits = 8 * (int64_t)fy_dtype_size(order->dtype);
    int64_t bits_a_launch = 2 * fyi_max(1, turns / r->taps);
    if (r->taps <= GPU_NETWORK_TAPS) {
        write_network(r, &defines);
        bits_a_launch = bits;
    }
    call.defines = defines.data;
    size_t items = 1;
    fy_status status =
        defines.failed ? FY_ERR_MEMORY : fyi_kernel_group_size(device, &call, &items);
    call.groups = fyi_divide_up(a.count, (int64_t)items);
    for (a.high_bit = bits; status == FY_OK && a.high_bit > 0; a.high_bit = a.low_bit) {
        a.low_bit = fyi_max(0, a.high_bit - bits_a_launch);
        for (a.first_tap = 0; status == FY_OK && a.first_tap < a.taps; a.first_tap = a.end_tap) {
            a.end_tap = defines.data ? a.taps : fyi_min(a.taps, a.first_tap + turns);
            int64_t reads = (a.end_tap - a.first_tap) * (a.high_bit - a.low_bit) / 2;
            call.steps = (double)a.count * (double)reads * FYI_STEPS_PER_BYTE;
            status = fyi_kernel_run(device, &call);
        }
    }
    fyi_text_free(&defines);
    return status;
}

fy_tensor *fyi_order_rank(const fyi_order *order, const fy_tensor *x, int64_t taps, int64_t rank) {
    ranking r = {fyi_order_settled(*order), taps, rank};
    fy_tensor *out = fyi_empty(order->operation, order->device, order->dtype, fyi_shape_of(x));
    r.runs =
        out ? fyi_order_runs(&r.order, (int64_t[3]){0}, r.order.window.taps, &r.run_count) : NULL;
    if (!r.runs)
        return NULL;
    fy_status status =
        order->device->capabilities.gpu_shaped ? rank_on_gpu(&r, x, out) : rank_on_cpu(&r, x, out);
    free(r.runs);
    return status == FY_OK ? out : NULL;
}
