/* Cuts an order filter into the tiles of kernels/image/order.cl. The cut changes the speed, and
 * never the result. */
#include "kernel/kernel.h"
#include "ops/image/order.h"
#include "ops/sort/sort.h"

#include <math.h>
#include <stdio.h>

#define GPU_PATCH_KEYS 4096
#define GPU_LOCAL_BYTES 32768
#define GPU_LINE_COST 16            /* in keys */
#define CPU_LINE_COST 1024          /* in bytes */
#define CPU_LEAST_PATCH 16384       /* in bytes: less is not worth a thread */
#define CPU_SCRATCH_BYTES (8 << 20) /* that the threads may always have between them */
#define TILE_COST 1024              /* in keys */
#define PADDED_BLOCKS 16
#define MUCH_CHEAPER 0.8

order_keys fyi_order_keys(const fyi_order *order) {
    fyi_kind kind = fyi_kind_of(order->dtype);
    uint64_t sign = (uint64_t)1 << (8 * fy_dtype_size(order->dtype) - 1);
    order_keys keys = {.flip = order->prefers_greatest ? UINT64_MAX : 0};
    double constant = order->constant;
    if (kind == FYI_KIND_REAL && order->heights) {
        keys.flip &= sign;
    } else if (kind == FYI_KIND_REAL) {
        uint64_t nans = sign - 1 - fyi_order_of(order->dtype, false).infinity;
        keys.magnitude = sign - 1;
        keys.shift = order->puts_nan_last ? 0 - nans : nans;
    } else {
        keys.flip ^= kind == FYI_KIND_SIGNED ? 0 : sign;
        constant = kind == FYI_KIND_BOOL ? constant > 0.5 : rint(constant);
    }
    keys.outside = fyi_pixel_bits(constant, order->dtype);
    return keys;
}

fyi_order fyi_order_settled(fyi_order order) {
    image_window *window = &order.window;
    int64_t *lists[] = {order.image.lengths, window->taps, window->before, window->borders};
    while (window->taps[2] == 1 && fyi_volume(window->taps) > 1) {
        order.image.channels *= order.image.lengths[2];
        for (size_t i = 0; i < FYI_COUNT(lists); i++) {
            lists[i][2] = lists[i][1];
            lists[i][1] = lists[i][0];
            lists[i][0] = i < 2;
        }
    }
    return order;
}

static int64_t element_count(const fyi_order *order) {
    return order->image.planes * fyi_volume(order->image.lengths) * order->image.channels;
}

static int64_t local_bytes(const fyi_order *order) {
    int64_t wanted = 3 * GPU_PATCH_KEYS * (int64_t)fy_dtype_size(order->dtype);
    return fyi_min(fyi_min(wanted, GPU_LOCAL_BYTES),
                   (int64_t)order->device->capabilities.local_bytes / 1024 * 768);
}

fyi_patch_limits fyi_order_limits(const fyi_order *order, int buffers) {
    const fy_device *device = order->device;
    int64_t width = (int64_t)fy_dtype_size(order->dtype);
    if (device->capabilities.gpu_shaped) {
        int64_t most = fyi_min(GPU_PATCH_KEYS, local_bytes(order) / width / buffers);
        return (fyi_patch_limits){most, most, GPU_LINE_COST, 1};
    }
    int64_t share = element_count(order) / fyi_max(1, device->capabilities.compute_units);
    int64_t cached = device->tuning.second_cache_bytes / 2 / buffers / width;
    return (fyi_patch_limits){fyi_max(CPU_LEAST_PATCH / width, fyi_min(share, cached)), 1 << 30,
                              CPU_LINE_COST / width, ORDER_BLOCK / width};
}

/* The keys in a patch, and their cost for each result. */
static double cost_of(const order_arguments *a, int64_t line_cost, double *size) {
    double results = *size = (double)a->unit;
    for (int i = 0; i < ORDER_AXES; i++) {
        *size *= (double)a->axes[i].patch;
        results *= (double)a->axes[i].tile;
    }
    double lines = *size / (double)(a->axes[ORDER_LINE_AXIS].patch * a->unit);
    return (*size + lines * (double)line_cost + TILE_COST) / results;
}

static void resize(order_axis *axis, int64_t tile) {
    axis->patch += tile - axis->tile;
    axis->tile = tile;
}

/* Doubles the side of the tile that saves most, and says whether there was one. */
static bool grow(order_arguments *a, fyi_patch_limits limits) {
    double size;
    double present = cost_of(a, limits.line_cost, &size);
    double least = present;
    order_axis *best = NULL;
    for (order_axis *axis = a->axes; axis < a->axes + ORDER_AXES; axis++) {
        int64_t tile = axis->tile;
        if (tile == axis->length)
            continue;
        resize(axis, fyi_min(2 * tile, axis->length));
        double cost = cost_of(a, limits.line_cost, &size);
        resize(axis, tile);
        if (cost <= least && size <= (double)limits.most &&
            (size <= (double)limits.preferred || cost < MUCH_CHEAPER * present)) {
            least = cost;
            best = axis;
        }
    }
    if (best)
        resize(best, fyi_min(2 * best->tile, best->length));
    return best != NULL;
}

/* A vector that straddles two cache lines is read twice, so long lines are padded. */
static int64_t pitch_of(int64_t keys, int64_t alignment) {
    return keys < PADDED_BLOCKS * alignment ? keys : fyi_divide_up(keys, alignment) * alignment;
}

fyi_tiling fyi_order_tiling(const fyi_order *order, const image_window *window,
                            fyi_patch_limits limits) {
    const image_layout *image = &order->image;
    bool cuts_channels = image->channels > ORDER_MOST_UNIT;
    int first = cuts_channels ? 1 : 2; /* of the window's axes */
    fyi_tiling tiling = {.redundancy = 1};
    order_arguments *a = &tiling.arguments;
    a->keys = fyi_order_keys(order);
    a->has_floats = order->heights && fyi_is_inexact(order->dtype);
    a->unit = cuts_channels ? 1 : image->channels;
    a->axes[0] = (order_axis){1, 1, 1};
    a->axes[first - 1] = (order_axis){image->planes, 1, 1};
    a->axes[ORDER_LINE_AXIS] = (order_axis){image->channels, 1, 1};
    for (int i = 0; i < 3; i++)
        a->axes[first + i] = (order_axis){image->lengths[i], 1, window->taps[i], window->before[i],
                                          window->borders[i]};
    while (grow(a, limits))
        continue;
    a->tiles = 1;
    a->size = a->span = a->unit;
    for (int i = ORDER_LINE_AXIS; i >= 0; i--) {
        order_axis *axis = &a->axes[i];
        int64_t tiles = fyi_divide_up(axis->length, axis->tile);
        resize(axis, fyi_divide_up(axis->length, tiles));
        if (i >= first && i < first + 3)
            tiling.strides[i - first] = a->size;
        a->tiles *= tiles;
        a->span += (axis->tile - 1) * a->size;
        a->size *= axis->patch;
        if (i == ORDER_LINE_AXIS)
            a->size = a->pitch = pitch_of(a->size, limits.alignment);
        tiling.redundancy *= (double)axis->patch / (double)axis->tile;
    }
    a->inner_axis = first + 2;
    for (int i = 0; i < 2; i++) {
        a->sides[i] = window->taps[i + 1];
        a->strides[i] = tiling.strides[i + 1];
    }
    /* A CPU's loops run on past a buffer's keys, by less than a slot. */
    int64_t slot = ORDER_SLOT / (int64_t)fy_dtype_size(order->dtype);
    tiling.buffer = order->device->capabilities.gpu_shaped ? a->size : (a->size / slot + 2) * slot;
    return tiling;
}

fy_tensor *fyi_order_table(const fyi_order *order, const void *table, int64_t bytes) {
    return fy_from_host(order->device, FY_I64, FY_DIMS(bytes / 8), table);
}

fy_dtype fyi_order_key_type(fy_dtype dtype) {
    return (fy_dtype)(fyi_unsigned_type(fy_dtype_size(dtype)) - FY_U8 + FY_I8);
}

fy_status fyi_order_launch(const fyi_order *order, const order_arguments *arguments,
                           const fy_tensor *table, const fy_tensor *x, fy_tensor *out) {
    fy_device *device = order->device;
    if (!table)
        return fyi_last_failure();
    char defines[32];
    snprintf(defines, sizeof defines, "#define ORDER_METHOD %d", (int)arguments->method);
    double keys = (double)arguments->tiles * (double)arguments->size;
    fyi_kernel_call call = {.file = "image/order.cl",
                            .entry = "order_tiles",
                            .dtype = fyi_order_key_type(order->dtype),
                            .defines = defines,
                            FYI_ARGUMENTS(order_arguments, arguments),
                            .addresses = {fyi_address_of(x), fyi_address_of(table),
                                          fyi_address_of(out), fyi_address_of(out)},
                            .groups = arguments->tiles,
                            .group_size = fyi_usual_group(device),
                            .steps = keys * (2 * FYI_STEPS_PER_ACCESS +
                                             4.0 * ORDER_SOURCES * (double)arguments->entries)};
    if (device->capabilities.gpu_shaped) {
        call.local_bytes = (size_t)local_bytes(order);
        return fyi_kernel_run(device, &call);
    }
    int64_t room =
        fyi_max(element_count(order), CPU_SCRATCH_BYTES / (int64_t)fy_dtype_size(order->dtype));
    int64_t threads = fyi_min(device->capabilities.compute_units, room / arguments->scratch);
    call.groups = fyi_min(call.groups, fyi_max(1, threads));
    fy_dims shape = {2, {call.groups, arguments->scratch}};
    fy_tensor *scratch = fyi_empty(order->operation, device, call.dtype, &shape);
    if (!scratch)
        return fyi_last_failure();
    call.addresses[3] = fyi_address_of(scratch);
    fy_status status = fyi_kernel_run(device, &call);
    fy_free(scratch);
    return status;
}
