/* warp.cl's work on a block of pixels. Each stage is a loop over the block that vectorises. The few
 * pixels that lie outside the image, or have a tap there, are then put right one at a time.
 *
 * A gather of single elements is slow, so a load is a vector of neighbours: the channels of one
 * tap, or in a grey image all the taps of one row. */
#include "compiler.h"
#include "image/move_pixels.h"
#include "image/resample_lanes.h"

#undef HAS_SHORT_CUT
#define HAS_SHORT_CUT (FY_FP64 && FY_BITS == 32)
#define LONGEST_STEP 1048576.0
#define WARP_LOADS FY_NAME(warp_loads)
#define MOST_LOADS (SPLINE_MOST_TAPS * SPLINE_MOST_TAPS * SPLINE_MOST_TAPS)

/* Nearest and bilinear warps are so short that the general loops would double their cost. */
#define BY_VECTORS 0
#define BY_COPYING 1
#define BY_CORNERS 2

typedef struct {
    int count;
    int has_rows;   /* whether a load is the taps of a row */
    int32_t safest; /* the last pixel from whose place the loads stay in the plane, or -1 */
    int method;
    int64_t unit; /* what an element counts for in an offset */
    int64_t offsets[MOST_LOADS];
    int32_t taps[MOST_LOADS][3]; /* where a load's weights lie in the block */
    /* How far a matrix moves along each axis from a block's first pixel to each other one. */
    int32_t whole_steps[3][BLOCK];
    T part_steps[3][BLOCK];
} WARP_LOADS;

NO_VECTORS STAGE void FY_NAME(list_loads)(const warp_arguments *s, WARP_LOADS *loads) {
    const int64_t *lengths = s->image.lengths;
    const int64_t channels = s->image.channels;
    loads->has_rows = channels == 1 && ORDER > 0 && ORDER < LANES;
    loads->count = 0;
    int64_t offset = 0;
    for (int z = 0; z < TAPS_ALONG(0); z++)
        for (int y = 0; y < TAPS_ALONG(1); y++)
            for (int tap = 0; tap <= (loads->has_rows ? 0 : ORDER); tap++, loads->count++) {
                offset = ((z * lengths[1] + y) * lengths[2] + tap) * channels;
                loads->offsets[loads->count] = offset;
                loads->taps[loads->count][0] = z * BLOCK;
                loads->taps[loads->count][1] = y * BLOCK;
                loads->taps[loads->count][2] = tap * BLOCK;
            }
    const int64_t type = KERNEL_TYPE(s->pixels.image_type);
    const int64_t size = lengths[0] * lengths[1] * lengths[2] * channels;
    loads->method = BY_VECTORS;
    if (ORDER == 0 && type == KERNEL_TYPE(s->pixels.result_type) &&
        channels * BYTES_OF(type) <= WHOLE_PIXEL_BYTES && size * BYTES_OF(type) <= 0x7fffffff)
        loads->method = BY_COPYING;
    if (FY_BITS == 32 && ORDER == 1 && FIRST_AXIS == 1 && channels <= LANES && type != IMAGE_U16)
        loads->method = BY_CORNERS;
    loads->unit = loads->method == BY_COPYING ? BYTES_OF(type) : 1;
    const int64_t room = size - offset - (channels + WHOLE_PIXEL_BYTES - 1);
    loads->safest = size > 0x7fffffff || room < 0 ? -1 : (int32_t)(room * loads->unit);
#if HAS_SHORT_CUT
    for (int axis = FIRST_AXIS; axis < 3 && s->position_type == WARP_AFFINE; axis++) {
        const double step = fy_f64_of_bits(s->matrix[4 * axis + 2]);
        const double bounded = FY_MAX(FY_MIN(step, LONGEST_STEP), -LONGEST_STEP);
        for (int i = 0; i < BLOCK; i++) {
            loads->whole_steps[axis][i] = (int32_t)(i * bounded);
            loads->part_steps[axis][i] = (T)(i * bounded - (int32_t)(i * bounded));
        }
    }
#endif
}

#include "image/warp_cpu_taps.h"

FY_FUNCTION void FY_NAME(weigh_loads)(const WARP_LOADS *loads, const WARP_BLOCK *block, int at,
                                      VECTOR *FY_RESTRICT weights) {
    for (int load = 0; load < loads->count; load++) {
        const int32_t *taps = loads->taps[load];
        weights[load] = *(const LOOSE_VECTOR *)(block->weights[0] + taps[0] + at) *
                        *(const LOOSE_VECTOR *)(block->weights[1] + taps[1] + at);
        if (!loads->has_rows)
            weights[load] *= *(const LOOSE_VECTOR *)(block->weights[2] + taps[2] + at);
    }
}

FY_FUNCTION void FY_NAME(sum_loads)(const WARP_LOADS *loads, const FY_GLOBAL void *x, int type,
                                    int64_t first, const uint32_t *offsets, const T *weights,
                                    VECTOR *sums) {
    EACH_LANE(i) sums[i] = SPREAD(NO_SUM);
    int load = 0;
    do {
        const FY_GLOBAL char *from =
            (const FY_GLOBAL char *)x + (first + loads->offsets[load]) * BYTES_OF(type);
        EACH_LANE(i) {
            sums[i] = FY_NAME(add_product)(sums[i], FY_NAME(read_lanes)(from, type, offsets[i]),
                                           weights[i]);
        }
        weights += LANES;
    } while (++load < loads->count);
}

/* A pixel's last vector runs into the next pixel's first, so the first are written last. */
STAGE void FY_NAME(sample_block)(const warp_arguments *s, const WARP_LOADS *loads,
                                 const WARP_BLOCK *block, const uint32_t *offsets,
                                 const FY_GLOBAL void *x, int64_t first, int channels,
                                 T *FY_RESTRICT values) {
    const int64_t type = KERNEL_TYPE(s->pixels.image_type);
    VECTOR products[MOST_LOADS];
    const T *weights = (const T *)products;
    for (int at = 0; at < BLOCK; at += LANES) {
        FY_NAME(weigh_loads)(loads, block, at, products);
        for (int channel = (channels - 1) & -LANES; channel >= 0; channel -= LANES) {
            VECTOR sums[LANES];
            const int64_t from = first + channel;
            if (IS_SMALL(type, IMAGE_U8))
                FY_NAME(sum_loads)(loads, x, IMAGE_U8, from, offsets + at, weights, sums);
            else if (IS_SMALL(type, IMAGE_U16))
                FY_NAME(sum_loads)(loads, x, IMAGE_U16, from, offsets + at, weights, sums);
            else
                FY_NAME(sum_loads)(loads, x, OWN_TYPE, from, offsets + at, weights, sums);
            if (!loads->has_rows) {
                T *to = values + at * channels + channel;
                EACH_LANE(i) * (LOOSE_VECTOR *)(to + i * channels) = sums[i];
                continue;
            }
            FY_NAME(fft_transpose)(sums);
            VECTOR sum = SPREAD(NO_SUM);
            EACH_LANE(tap) {
                if (tap < 2 || (tap < SPLINE_MOST_TAPS && tap <= ORDER))
                    sum +=
                        sums[tap] * *(const LOOSE_VECTOR *)(block->weights[2] + tap * BLOCK + at);
            }
            *(LOOSE_VECTOR *)(values + at) = sum;
        }
    }
}

/* Puts a grey image's pairs of pixels side by side. GCC would make slow gathers of this. */
NO_VECTORS STAGE void FY_NAME(move_pairs)(uint32_t *bytes, T *floats,
                                          const FY_GLOBAL uint8_t *upper,
                                          const FY_GLOBAL uint8_t *lower, const uint32_t *offsets,
                                          int type) {
    for (int64_t first = 0; first < BLOCK; first += 4, bytes += 4, floats += 8)
        FY_UNROLL for (int64_t i = 0; i < 4; i++) {
            const int64_t at = offsets[first + i];
            if (type == IMAGE_U8) {
                MOVE((uint8_t *)(bytes + i), upper + at, 2);
                MOVE((uint8_t *)(bytes + i) + 2, lower + at, 2);
            } else {
                MOVE((uint8_t *)(floats + 2 * i), upper + at * sizeof(T), 2 * sizeof(T));
                MOVE((uint8_t *)(floats + 2 * (BLOCK + i)), lower + at * sizeof(T), 2 * sizeof(T));
            }
        }
}

/* Bilinear, from the fractions. Bytes are taken from their word as on a little-endian machine. */
FY_FUNCTION void FY_NAME(mix_corners)(const T *down, const T *across, const uint32_t *offsets,
                                      const FY_GLOBAL uint8_t *upper, int64_t row, int type,
                                      int64_t channels, T *FY_RESTRICT values) {
    const FY_GLOBAL uint8_t *lower = upper + row * BYTES_OF(type);
    T FY_ALIGNED(32) corners[4 * BLOCK];
    if (channels > 1) {
        for (int i = 0; i < BLOCK; i++) {
            corners[i] = (1 - down[i]) * (1 - across[i]);
            corners[BLOCK + i] = (1 - down[i]) * across[i];
            corners[2 * BLOCK + i] = down[i] * (1 - across[i]);
            corners[3 * BLOCK + i] = down[i] * across[i];
        }
        const FY_GLOBAL uint8_t *from[4] = {upper, upper + channels * BYTES_OF(type), lower,
                                            lower + channels * BYTES_OF(type)};
        for (int i = 0; i < BLOCK; i++, values += channels) {
            VECTOR sum = FY_NAME(read_lanes)(upper, type, offsets[i]) * corners[i];
            FY_UNROLL for (int k = 1; k < 4; k++) {
                sum = FY_NAME(add_product)(sum, FY_NAME(read_lanes)(from[k], type, offsets[i]),
                                           corners[k * BLOCK + i]);
            }
            *(LOOSE_VECTOR *)values = sum;
        }
        return;
    }
    uint32_t FY_ALIGNED(32) bytes[BLOCK];
    FY_NAME(move_pairs)(bytes, corners, upper, lower, offsets, type);
    for (int i = 0; i < BLOCK; i++) {
        T rows[2];
        FY_UNROLL for (int k = 0; k < 2; k++) {
            const T *pair = corners + 2 * (k * BLOCK + i);
            const T left = type == IMAGE_U8 ? (T)(int32_t)(bytes[i] >> 16 * k & 255) : pair[0];
            const T right =
                type == IMAGE_U8 ? (T)(int32_t)(bytes[i] >> (16 * k + 8) & 255) : pair[1];
            rows[k] = FY_NAME(fy_multiply_add)(right, across[i], left * (1 - across[i]));
        }
        values[i] = FY_NAME(fy_multiply_add)(rows[1], down[i], rows[0] * (1 - down[i]));
    }
}

STAGE void FY_NAME(sample_corners)(const warp_arguments *s, const T *down, const T *across,
                                   const uint32_t *offsets, const FY_GLOBAL uint8_t *plane,
                                   T *FY_RESTRICT values) {
    const int64_t channels = s->image.channels;
    const int64_t row = s->image.lengths[2] * channels;
    if (KERNEL_TYPE(s->pixels.image_type) == IMAGE_U8)
        FY_NAME(mix_corners)(down, across, offsets, plane, row, IMAGE_U8, channels, values);
    else
        FY_NAME(mix_corners)(down, across, offsets, plane, row, OWN_TYPE, channels, values);
}

/* A turned image is read across its rows, and a tile is written a short run at a time. A processor
 * foresees neither, so this asks for what the block a few rows below will need. */
FY_FUNCTION void FY_NAME(fetch_ahead)(const warp_arguments *s, const WARP_LOADS *loads,
                                      const uint32_t *offsets, const FY_GLOBAL uint8_t *plane,
                                      const FY_GLOBAL uint8_t *result) {
    const int64_t size = BYTES_OF(KERNEL_TYPE(s->pixels.image_type));
    const int64_t scale = loads->method == BY_COPYING ? 1 : size;
    const int64_t step = s->image.channels * size > 4 ? 2 : 4;
    for (int64_t i = 0; i < BLOCK; i += step)
        fy_prefetch(plane, s->ahead * size + offsets[i] * scale);
    const int64_t pixel = s->image.channels * BYTES_OF(KERNEL_TYPE(s->pixels.result_type));
    for (int64_t line = 0; line < FY_MIN(pixel, WHOLE_PIXEL_BYTES); line++)
        fy_prefetch(result, pixel * s->lengths[2] + line * BLOCK);
}

/* A part of a row is a block of pixels. */
FY_FUNCTION void FY_NAME(warp_part)(const warp_arguments *s, const WARP_LOADS *loads,
                                    WARP_BLOCK *block, warp_place place, int64_t part,
                                    const FY_GLOBAL uint8_t *x, const FY_GLOBAL void *positions,
                                    FY_GLOBAL uint8_t *out) {
    T FY_ALIGNED(32) values[BLOCK * CHANNELS + LANES];
    T FY_ALIGNED(32) fractions[3][BLOCK];
    uint32_t FY_ALIGNED(32) offsets[BLOCK];
    int32_t FY_ALIGNED(32) at_edge[BLOCK];
    place.pixel[2] = (int32_t)part * BLOCK;
    place.count = (int32_t)FY_MIN(BLOCK, s->lengths[2] - place.pixel[2]);
    int kind = BLOCK_IS_DEEP;
    for (int axis = FIRST_AXIS; axis < 3 && kind != BLOCK_IS_CONSTANT; axis++) {
        const int own = FY_NAME(split_block)(s, loads, positions, &place, axis,
                                             block->first_taps[axis], fractions[axis]);
        kind = FY_MIN(kind, own);
    }
    int marks = 0;
    if (kind != BLOCK_IS_CONSTANT) {
        marks = FY_NAME(find_offsets)(s, loads, block, kind == BLOCK_IS_DEEP, offsets, at_edge);
        for (int axis = FIRST_AXIS; axis < 3 && (marks > 0 || loads->method == BY_VECTORS); axis++)
            FY_NAME(spline_weights)(fractions[axis], BLOCK, ORDER, block->weights[axis]);
    }
    const int method = kind != BLOCK_IS_CONSTANT && marks < BLOCK ? loads->method : -1;

    const int64_t all = s->image.channels;
    const int64_t *lengths = s->image.lengths;
    const int64_t type = KERNEL_TYPE(s->pixels.result_type);
    const int64_t first = place.plane * lengths[0] * lengths[1] * lengths[2] * all;
    const int64_t pixels = s->lengths[0] * s->lengths[1] * s->lengths[2];
    const FY_GLOBAL uint8_t *plane = x + first * BYTES_OF(KERNEL_TYPE(s->pixels.image_type));
    out += (place.plane * pixels + pixel_in_plane(s, &place)) * all * BYTES_OF(type);
    if (method >= 0 && s->ahead != 0)
        FY_NAME(fetch_ahead)(s, loads, offsets, plane, out);
    for (int64_t channel = 0; channel < all; channel += CHANNELS) {
        const int channels = (int)FY_MIN(CHANNELS, all - channel);
        if (method == BY_COPYING)
            move_pixels(out, plane, offsets, BLOCK, place.count, all * loads->unit);
        else if (FY_BITS == 32 && method == BY_CORNERS)
            FY_NAME(sample_corners)(s, fractions[1], fractions[2], offsets, plane, values);
        else if (method == BY_VECTORS)
            FY_NAME(sample_block)(s, loads, block, offsets, x, first + channel, channels, values);
        for (int i = 0; kind == BLOCK_IS_CONSTANT && i < BLOCK * channels; i += LANES)
            *(LOOSE_VECTOR *)(values + i) = SPREAD(CONSTANT_OF(s->pixels));
        for (int i = 0, left = marks; left > 0; i++, left--) {
            while (!at_edge[i])
                i++;
            if (i >= place.count)
                break;
            FY_NAME(sample_pixel)(s, block, i, x, first + channel, channels, values + i * channels);
            if (method == BY_COPYING)
                FY_NAME(write_run)(out, type, i * all, values + i * channels, channels);
        }
        for (int i = 0; channels < all && i < place.count; i++)
            FY_NAME(write_run)(out, type, i * all + channel, values + i * channels, channels);
        if (method != BY_COPYING && channels == all)
            FY_NAME(write_run)(out, type, 0, values, place.count * channels);
    }
}
