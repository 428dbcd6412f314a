/* Moves a patch of an image into a group's scratch memory, as keys and with its borders written
 * out, and a tile of results back. That memory is local on a GPU, and in the cache on a CPU. */
#include "image/order_keys.h"

#ifndef FY_IMAGE_ORDER_PATCH_H
#define FY_IMAGE_ORDER_PATCH_H

#if defined(__clang__) && !FY_GPU_SHAPED
#define ORDER_VECTORS _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#else
#define ORDER_VECTORS FY_INDEPENDENT
#endif

/* On a GPU, teams of ORDER_LANES work-items take a line each. */
#if FY_GPU_SHAPED
#define ORDER_SPACE FY_LOCAL
#define ORDER_FUNCTION FY_FUNCTION
#define ORDER_INDEX int
#define ORDER_UNROLL FY_UNROLL
#define ORDER_LANES FY_MIN(work.items, 32)
#define ORDER_EACH_LINE(line, count) \
    for (int line = work.item / ORDER_LANES; line < (count); line += work.items / ORDER_LANES)
#define ORDER_ALONG(i, count) for (int i = work.item % ORDER_LANES; i < (count); i += ORDER_LANES)
#define ORDER_ALONG_OR_PAST ORDER_ALONG
#define ORDER_EACH(i, count) for (int i = work.item; i < (count); i += work.items)
#else
#define ORDER_SPACE FY_GLOBAL
#define ORDER_FUNCTION FY_SLOW_FUNCTION
#define ORDER_INDEX int64_t
#define ORDER_UNROLL
#define ORDER_EACH_LINE(line, count) for (int64_t line = 0; line < (count); line++)
#define ORDER_ALONG(i, count) for (int64_t i = 0; i < (count); i++)
/* Whole blocks leave no tail to compile. The buffers have room, and the extra keys are not used. */
#define ORDER_BLOCK_KEYS (ORDER_BLOCK * 8 / FY_BITS)
#define ORDER_CHUNK_KEYS (ORDER_CHUNK * 8 / FY_BITS)
#define ORDER_BLOCKS(count) (((count) + ORDER_BLOCK_KEYS - 1) & -ORDER_BLOCK_KEYS)
#define ORDER_EACH(i, count) ORDER_VECTORS for (int64_t i = 0; i != ORDER_BLOCKS(count); i++)
#define ORDER_ALONG_OR_PAST ORDER_EACH
#endif

typedef struct {
    int64_t first[ORDER_AXES];
    int64_t lines; /* of the patch */
} order_tile;

ORDER_FUNCTION void order_find_tile(const order_arguments *a, int64_t index, order_tile *tile) {
    tile->lines = 1;
    ORDER_UNROLL for (int i = ORDER_LINE_AXIS; i >= 0; i--) {
        order_axis axis = a->axes[i];
        tile->first[i] = order_peel(&index, (axis.length + axis.tile - 1) / axis.tile) * axis.tile;
        tile->lines *= i == ORDER_LINE_AXIS ? 1 : axis.patch;
    }
}

/* Where the image's line for a line of the patch begins, or -1 for a line of the constant. */
ORDER_FUNCTION int64_t order_source(const order_arguments *a, const order_tile *tile,
                                    int64_t line) {
    int64_t offset = 0;
    int64_t stride = a->axes[ORDER_LINE_AXIS].length * a->unit;
    int64_t signs = 0;
    ORDER_UNROLL for (int i = ORDER_LINE_AXIS - 1; i >= 0; i--) {
        order_axis axis = a->axes[i];
        int64_t position = tile->first[i] + order_peel(&line, axis.patch) - axis.before;
        int64_t place = fy_border_index(position, axis.length, axis.border);
        signs |= place;
        offset += place * stride;
        stride *= axis.length;
    }
    return signs < 0 ? -1 : offset;
}

/* Where the results in a line of the patch go, or -1 if it has none. */
ORDER_FUNCTION int64_t order_target(const order_arguments *a, const order_tile *tile,
                                    int64_t line) {
    int64_t offset = tile->first[ORDER_LINE_AXIS] * a->unit;
    int64_t stride = a->axes[ORDER_LINE_AXIS].length * a->unit;
    int has_results = 1;
    ORDER_UNROLL for (int i = ORDER_LINE_AXIS - 1; i >= 0; i--) {
        order_axis axis = a->axes[i];
        int64_t at = order_peel(&line, axis.patch);
        has_results &= (at < axis.tile) & (tile->first[i] + at < axis.length);
        offset += (tile->first[i] + at) * stride;
        stride *= axis.length;
    }
    return has_results ? offset : -1;
}

/* While a CPU computes a tile, memory would stand idle. So it asks, a little at a time, for the
 * rows that the results will go to, and for the new rows of the next patch. These count bytes. */
typedef struct {
    const FY_GLOBAL void *x;
    const FY_GLOBAL void *out;
    int64_t source; /* of the first row, in each of those */
    int64_t target;
    int64_t at;
    int64_t row_end;
    int64_t end;
    int64_t row;
    int64_t pitch;
    int64_t each_time;
} order_ahead;

#if !FY_GPU_SHAPED
FY_SLOW_FUNCTION void order_look_ahead(const order_arguments *a, const order_tile *tile,
                                       const order_tile *next, int width, order_ahead *ahead) {
    const order_axis rows = a->axes[ORDER_LINE_AXIS - 1];
    ahead->pitch = a->axes[ORDER_LINE_AXIS].length * a->unit * width;
    ahead->row = ahead->row_end = a->axes[ORDER_LINE_AXIS].tile * a->unit * width;
    ahead->source =
        order_target(a, next, 0) * width + (rows.patch - rows.tile - rows.before) * ahead->pitch;
    ahead->target = order_target(a, tile, 0) * width;
    ahead->at = 0;
    ahead->end = rows.tile * ahead->pitch;
    ahead->each_time = a->method == ORDER_STEPS ? ORDER_CHUNK / a->entries + 1 : ORDER_CHUNK / 2;
}

FY_FUNCTION void order_fetch(order_ahead *ahead) {
    int64_t at = ahead->at;
    if (at >= ahead->end)
        return;
    for (int64_t end = FY_MIN(at + ahead->each_time, ahead->row_end); at < end; at += 64) {
        fy_prefetch(ahead->x, ahead->source + at);
        fy_prefetch(ahead->out, ahead->target + at);
    }
    if (at >= ahead->row_end) {
        ahead->row_end += ahead->pitch;
        at = ahead->row_end - ahead->row;
    }
    ahead->at = at;
}
#endif

#endif

ORDER_FUNCTION void FY_NAME(order_load)(fy_work work, const order_arguments *a,
                                        const order_tile *tile, const FY_GLOBAL T *x,
                                        ORDER_SPACE T *patch) {
    (void)work;
    const order_keys keys = a->keys;
    const order_axis axis = a->axes[ORDER_LINE_AXIS];
    const ORDER_INDEX unit = (ORDER_INDEX)a->unit;
    const int64_t first = tile->first[ORDER_LINE_AXIS] - axis.before;
    const int64_t start = FY_MIN(FY_MAX(-first, 0), axis.patch);
    const int64_t end = FY_MIN(FY_MAX(axis.length - first, start), axis.patch);
    const ORDER_INDEX inside = (ORDER_INDEX)(end - start);
    const T outside = FY_NAME(order_key)(keys, (T)keys.outside);
    ORDER_EACH_LINE(line, tile->lines) {
        const int64_t source = order_source(a, tile, line);
        const int64_t from = source + (first + start) * unit;
        ORDER_SPACE T *to = patch + line * (ORDER_INDEX)a->pitch;
        if (source < 0) {
            ORDER_ALONG_OR_PAST(i, axis.patch * unit) {
                to[i] = outside;
            }
            continue;
        }
        ORDER_VECTORS ORDER_ALONG(i, inside * unit) {
            to[start * unit + i] = FY_NAME(order_key)(keys, x[from + i]);
        }
        for (ORDER_INDEX channel = 0; channel < unit; channel++) {
            ORDER_ALONG(i, axis.patch - inside) {
                ORDER_INDEX at = i < start ? i : i + inside;
                int64_t place = fy_border_index(first + at, axis.length, axis.border);
                to[at * unit + channel] =
                    place < 0 ? outside
                              : FY_NAME(order_key)(keys, x[source + place * unit + channel]);
            }
        }
    }
}

ORDER_FUNCTION void FY_NAME(order_store)(fy_work work, const order_arguments *a,
                                         const order_tile *tile, const ORDER_SPACE T *results,
                                         FY_GLOBAL T *out) {
    (void)work;
    const order_keys keys = a->keys;
    const order_axis axis = a->axes[ORDER_LINE_AXIS];
    const int64_t count = FY_MIN(axis.tile, axis.length - tile->first[ORDER_LINE_AXIS]) * a->unit;
    ORDER_EACH_LINE(line, tile->lines) {
        const int64_t target = order_target(a, tile, line);
        const ORDER_SPACE T *from = results + line * a->pitch;
        if (target < 0)
            continue;
        ORDER_VECTORS ORDER_ALONG(i, count) {
            T key = from[i];
#if FY_GPU_SHAPED
            T earlier = a->accumulates ? FY_NAME(order_key)(keys, out[target + i]) : key;
            key = a->has_floats ? FY_NAME(order_float_least)(key, earlier) : FY_MIN(key, earlier);
#endif
            out[target + i] = FY_NAME(order_value)(keys, key);
        }
    }
}
