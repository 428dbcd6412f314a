/* The convolution of binary sparse images, in either kernel shape.
 *
 * The ones are ascending keys in the order (image, group, row, column, channel), and `starts` says
 * where each row's begin. The weights are in the order (group, tap row, tap column, input channel,
 * output channel). So the ones under a row of a window are a run of keys, and a key's distance from
 * the window's first key is the number of the row of weights to add. Each work-item owns the sums
 * that it adds to. With a list of sites it sums only those: see src/ops/sparse/conv.h. */
/* host types: f32 f64 */
/* widest types: f32 f64 */
#include "sparse/arguments.h"

#include "sparse/indices.h"

/* Only a CPU's vector loops need restrict, and Oclgrind cannot run what it becomes once inlined. */
#if FY_GPU_SHAPED
#define UNALIASED
#define STRIP SPARSE_GPU_STRIP
#define BLOCK ((int)(SPARSE_GPU_BLOCK_BYTES / sizeof(T)))
#else
#define UNALIASED FY_RESTRICT
#define STRIP SPARSE_CPU_STRIP
#define BLOCK ((int)(SPARSE_CPU_BLOCK_BYTES / sizeof(T)))
#endif

#ifndef FY_SPARSE_TILE
#define FY_SPARSE_TILE
typedef struct {
    int64_t image; /* counts each group of each image */
    int64_t row;
    int64_t column;
    int64_t channel; /* within the group */
    int64_t listed;  /* its site's place in the list */
    int columns;
    int channels;
} sparse_tile;
#endif

/* On a GPU the loop has a constant length, which keeps the sums in registers. */
#if FY_GPU_SHAPED
#define EACH_CHANNEL(j, tile) FY_UNROLL for (int j = 0; j < BLOCK; j++) if (j < (tile).channels)
#else
#define EACH_CHANNEL(j, tile) for (int j = 0; j < (tile).channels; j++)
#endif

FY_FUNCTION sparse_tile FY_NAME(locate_tile)(sparse_conv_arguments a,
                                             const FY_GLOBAL int64_t *sites, int64_t number) {
    const conv_geometry g = a.geometry;
    const int64_t each = a.sites > 0 ? a.sites : g.rows.output * a.strips;
    sparse_tile tile;
    tile.listed = number % each;
    number /= each;
    tile.channel = number % a.blocks * BLOCK;
    number = a.sites > 0 ? sites[tile.listed] : number / a.blocks * each + tile.listed;
    tile.column = number % a.strips * STRIP;
    number /= a.strips;
    tile.row = number % g.rows.output;
    tile.image = number / g.rows.output;
    tile.columns = (int)FY_MIN(STRIP, g.columns.output - tile.column);
    tile.channels = (int)FY_MIN(BLOCK, g.group_outputs - tile.channel);
    return tile;
}

/* Adds what `taps` neighbouring taps see of an input row, given the input column under the first of
 * them at the start of the strip, and that tap's weights. */
FY_FUNCTION void FY_NAME(add_taps)(sparse_conv_arguments a, sparse_tile tile, int64_t row,
                                   int64_t left, int64_t taps, const FY_GLOBAL int64_t *starts,
                                   const FY_GLOBAL void *keys, const FY_GLOBAL T *weights,
                                   T *UNALIASED sums) {
    const conv_geometry g = a.geometry;
    const int64_t step = g.columns.stride * g.group_inputs;
    const int64_t reach = taps * g.group_inputs;
    const int64_t origin = (row * g.columns.input + left) * g.group_inputs;
    const int64_t end = starts[row + 1];
    int64_t at = left > 0 ? sparse_bisect(a.wide, keys, starts[row], end, 0, origin) : starts[row];
    for (; at < end; at++) {
        int64_t distance = sparse_index(a.wide, keys, at) - origin;
        int column = STRIP > 1 ? (int)FY_MIN(distance / step, tile.columns - 1) : 0;
        distance -= column * step;
        if (distance >= reach && column == tile.columns - 1)
            return;
        for (; column >= 0 && distance < reach; column--, distance += step) {
            const FY_GLOBAL T *terms = weights + distance * g.group_outputs;
            T *to = sums + (STRIP > 1 ? column * tile.channels : 0);
            EACH_CHANNEL(j, tile) to[j] += terms[j];
        }
    }
}

/* Dilated taps are not neighbours, and go one at a time. */
FY_FUNCTION void FY_NAME(sum_tile)(sparse_conv_arguments a, sparse_tile tile,
                                   const FY_GLOBAL int64_t *starts, const FY_GLOBAL void *keys,
                                   const FY_GLOBAL T *weights, T *UNALIASED sums) {
    const conv_geometry g = a.geometry;
    const int64_t run = g.columns.dilation == 1 ? a.taps.end[1] - a.taps.first[1] : 1;
    const int64_t tap_size = g.group_inputs * g.group_outputs;
    const int64_t left = tile.column * g.columns.stride - g.columns.padding;
    weights += tile.image % g.groups * g.rows.taps * g.columns.taps * tap_size + tile.channel;
    for (int64_t down = a.taps.first[0]; down < a.taps.end[0]; down++) {
        const int64_t row = tile.row * g.rows.stride + down * g.rows.dilation - g.rows.padding;
        if (row < 0 || row >= g.rows.input)
            continue;
        for (int64_t across = a.taps.first[1]; across < a.taps.end[1]; across += run) {
            const int64_t column = left + across * g.columns.dilation;
            const FY_GLOBAL T *tap = weights + (down * g.columns.taps + across) * tap_size;
            const int64_t number = tile.image * g.rows.input + row;
            FY_NAME(add_taps)(a, tile, number, column, run, starts, keys, tap, sums);
        }
    }
}

FY_FUNCTION void FY_NAME(store_tile)(sparse_conv_arguments a, sparse_tile tile, const T *sums,
                                     const FY_GLOBAL T *bias, FY_GLOBAL T *UNALIASED out) {
    const conv_geometry g = a.geometry;
    const int width = (int)FY_MIN(STRIP, g.columns.output);
    const int64_t plane = a.sites > 0 ? a.sites * width : g.rows.output * g.columns.output;
    const int64_t channel = tile.image % g.groups * g.group_outputs + tile.channel;
    out += tile.channel * plane;
    out += a.sites > 0
               ? tile.listed * width
               : tile.image * g.group_outputs * plane + tile.row * g.columns.output + tile.column;
    EACH_CHANNEL(j, tile) {
        const T offset = a.has_bias ? bias[channel + j] : 0;
        for (int column = 0; column < (STRIP > 1 ? tile.columns : 1); column++) {
            const T before = FY_GPU_SHAPED && a.resumes ? out[j * plane + column] : offset;
            out[j * plane + column] = sums[column * tile.channels + j] + before;
        }
        for (int column = tile.columns; STRIP > 1 && a.sites > 0 && column < width; column++)
            out[j * plane + column] = fy_f32_of_bits(0xff800000u); /* minus infinity */
    }
}

FY_ENTRY(sparse_conv)
(fy_work work, sparse_conv_arguments a, const FY_GLOBAL int64_t *starts, const FY_GLOBAL void *keys,
 const FY_GLOBAL T *weights, const FY_GLOBAL T *bias, const FY_GLOBAL int64_t *sites,
 FY_GLOBAL T *out) {
    T FY_ALIGNED(64) sums[STRIP * BLOCK];
    /* On a GPU, what a loop over tiles would compute only once does not fit in the registers. */
    const int64_t turns = FY_GPU_SHAPED ? 1 : a.turns;
    const int64_t first = (work.group * work.items + work.item) * turns;
    for (int64_t turn = 0; turn < turns && first + turn < a.tiles; turn++) {
        const sparse_tile tile = FY_NAME(locate_tile)(a, sites, first + turn);
        for (int i = 0; i < (STRIP > 1 ? tile.columns * tile.channels : BLOCK); i++)
            sums[i] = 0;
        FY_NAME(sum_tile)(a, tile, starts, keys, weights, sums);
        FY_NAME(store_tile)(a, tile, sums, bias, out);
    }
}
