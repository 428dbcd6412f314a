/* A spline at positions that a tensor lists or a matrix gives, in either shape. A GPU's work-item
 * has one pixel, and knows ORDER and FIRST_AXIS. A CPU's has a block of them from one row. */
/* host types: f32 f64 */
/* host code: compact */
#include "image/pixel.h"
#include "image/spline.h"

#if FY_GPU_SHAPED
#define BLOCK 1
#define CHANNELS WARP_GPU_CHANNELS
#define STAGE FY_FUNCTION
#define UNROLLED FY_UNROLL
#else
#define BLOCK WARP_CPU_PIXELS
#define CHANNELS WARP_CPU_CHANNELS
#define STAGE FY_SLOW_FUNCTION
#define UNROLLED
#define ORDER ((int)s->rule.order)
#define FIRST_AXIS ((int)s->first_axis)
#endif
#define TAPS_ALONG(axis) ((axis) < FIRST_AXIS ? 1 : ORDER + 1)
#define WARP_BLOCK FY_NAME(warp_block)

#ifndef FY_IMAGE_WARP_POSITIONS
#define FY_IMAGE_WARP_POSITIONS

/* Where a block begins in the result, and how many of its pixels lie within that. */
typedef struct {
    int64_t plane;
    int32_t pixel[3];
    int32_t count;
} warp_place;

STAGE int64_t tap_beyond(const warp_arguments *s, int axis, int64_t tap) {
    return fy_border_index(tap, s->image.lengths[axis], s->rule.tap_border);
}

FY_FUNCTION int64_t pixel_in_plane(const warp_arguments *s, const warp_place *place) {
    return (place->pixel[0] * s->lengths[1] + place->pixel[1]) * s->lengths[2] + place->pixel[2];
}

FY_FUNCTION int64_t listed_at(const warp_arguments *s, const warp_place *place, int axis) {
    const int64_t pixels = s->lengths[0] * s->lengths[1] * s->lengths[2];
    return (axis - FIRST_AXIS) * pixels + pixel_in_plane(s, place);
}

#if FY_FP64
FY_FUNCTION position read_position(const FY_GLOBAL void *positions, int64_t type, int64_t at) {
    return fy_read_pixel_f64(positions, type, at);
}

/* The order of the sum is SciPy's, so that a position falls on the same side of an edge. */
FY_FUNCTION position affine_position(const warp_arguments *s, const warp_place *place, int axis,
                                     int32_t further) {
    double at = fy_f64_of_bits(s->matrix[4 * axis + 3]);
    FY_UNROLL for (int i = 0; i < 3; i++) {
        const int32_t pixel = place->pixel[i] + (i == 2 ? further : 0);
        at += (pixel - fy_f64_of_bits(s->origin[i])) * fy_f64_of_bits(s->matrix[4 * axis + i]);
    }
    return at;
}
#else
FY_FUNCTION position read_position(const FY_GLOBAL void *positions, int64_t type, int64_t at) {
    const float value = ((const FY_GLOBAL float *)positions)[at];
    const uint32_t bits = fy_bits_of_f32(value);
    if ((bits & 0x7f800000u) == 0x7f800000u)
        return bits == 0x7f800000u ? 2 * FARTHEST : -2 * FARTHEST;
    const float scaled = floor(value * (float)ONE_PIXEL);
    return (position)FY_MAX(FY_MIN(scaled, (float)FARTHEST), -(float)FARTHEST);
}

FY_FUNCTION position affine_position(const warp_arguments *s, const warp_place *place, int axis,
                                     int32_t further) {
    uint64_t coarse = s->matrix[4 * axis + 3];
    uint64_t fine = (uint64_t)s->fine[4 * axis + 3] + 0x80000000u;
    FY_UNROLL for (int i = 0; i < 3; i++) {
        const uint64_t pixel = (uint64_t)(place->pixel[i] + (i == 2 ? further : 0));
        coarse += pixel * s->matrix[4 * axis + i];
        fine += pixel * s->fine[4 * axis + i];
    }
    return (position)(coarse + (fine >> 32));
}
#endif

/* The block's positions along an axis. Those beyond its count are harmless. */
STAGE void find_positions(const warp_arguments *s, const FY_GLOBAL void *FY_RESTRICT positions,
                          const warp_place *place, int axis, position *FY_RESTRICT at) {
    const int64_t type = s->position_type;
    const position padding = PIXELS(s->padding);
    const int64_t first = listed_at(s, place, axis);
    if (type == WARP_AFFINE)
        for (int i = 0; i < BLOCK; i++)
            at[i] = affine_position(s, place, axis, i);
    else if (BLOCK == 1 || place->count < BLOCK)
        for (int i = 0; i < BLOCK; i++)
            at[i] = read_position(positions, type, first + FY_MIN(i, place->count - 1)) + padding;
    else if (type == IMAGE_F32)
        for (int i = 0; i < BLOCK; i++)
            at[i] = read_position(positions, IMAGE_F32, first + i) + padding;
    else
        for (int i = 0; i < BLOCK; i++)
            at[i] = read_position(positions, IMAGE_F64, first + i) + padding;
}
#endif

/* An axis starts with one tap, at 0 and of weight 1, which those before FIRST_AXIS keep. */
typedef struct {
    T FY_ALIGNED(32) weights[3][SPLINE_MOST_TAPS * BLOCK];
    int32_t first_taps[3][BLOCK];
} WARP_BLOCK;

/* Some channels of pixel `i`, whose taps may lie anywhere. `first` is the first of them in the
 * first pixel of the plane. */
STAGE void FY_NAME(sample_pixel)(const warp_arguments *s, const WARP_BLOCK *block, int i,
                                 const FY_GLOBAL void *x, int64_t first, int channels,
                                 T *FY_RESTRICT sums) {
    const T fill = CONSTANT_OF(s->pixels);
    const int32_t least =
        FY_MIN(FY_MIN(block->first_taps[0][i], block->first_taps[1][i]), block->first_taps[2][i]);
    const T start = least <= GIVES_NAN        ? (T)fy_f32_of_bits(0x7fc00000u)
                    : least <= GIVES_CONSTANT ? fill
                                              : -K(0.0);
    const int room = FY_GPU_SHAPED ? CHANNELS : channels;
    UNROLLED for (int channel = 0; channel < room; channel++) sums[channel] = start;
    if (least <= GIVES_CONSTANT)
        return;
    int64_t taps[3][SPLINE_MOST_TAPS];
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        UNROLLED for (int tap = 0; tap < TAPS_ALONG(axis); tap++) {
            const int64_t at = block->first_taps[axis][i] + tap;
            /* Mesa 22.3 gets a test of each end wrong here. */
            taps[axis][tap] =
                (uint64_t)at < (uint64_t)s->image.lengths[axis] ? at : tap_beyond(s, axis, at);
        }
    }
    for (int z = 0; z < TAPS_ALONG(0); z++)
        for (int y = 0; y < TAPS_ALONG(1); y++) {
            const int64_t row =
                (taps[0][z] * s->image.lengths[1] + taps[1][y]) * s->image.lengths[2];
            const T share = block->weights[0][z * BLOCK + i] * block->weights[1][y * BLOCK + i];
            UNROLLED for (int tap = 0; tap <= ORDER; tap++) {
                const T weight = share * block->weights[2][tap * BLOCK + i];
                const int is_inside = (taps[0][z] | taps[1][y] | taps[2][tap]) >= 0;
                const int64_t at = first + (row + taps[2][tap]) * s->image.channels;
                UNROLLED for (int channel = 0; channel < room; channel++) {
                    T value = fill;
                    if (is_inside && channel < channels)
                        value = FY_NAME(fy_read_pixel)(x, KERNEL_TYPE(s->pixels.image_type),
                                                       at + channel);
                    sums[channel] += weight * value;
                }
            }
        }
}

#if FY_GPU_SHAPED
/* A part of a row is a few channels of a pixel. */
FY_FUNCTION void FY_NAME(warp_part)(const warp_arguments *s, WARP_BLOCK *block, warp_place place,
                                    int64_t part, const FY_GLOBAL void *x,
                                    const FY_GLOBAL void *positions, FY_GLOBAL void *out) {
    const int64_t all = s->image.channels;
    const int64_t pixel = all <= CHANNELS ? part : part / ((all + CHANNELS - 1) / CHANNELS);
    const int64_t channel = (part - pixel * ((all + CHANNELS - 1) / CHANNELS)) * CHANNELS;
    const int channels = (int)FY_MIN(CHANNELS, all - channel);
    place.pixel[2] = (int32_t)pixel;
    place.count = 1;
    FY_UNROLL for (int axis = FIRST_AXIS; axis < 3; axis++) {
        position at;
        T fraction;
        find_positions(s, positions, &place, axis, &at);
        at = fold_position(&s->rule, at, s->image.lengths[axis]);
        block->first_taps[axis][0] = FY_NAME(first_tap)(at, ORDER, &fraction);
        FY_NAME(spline_weights)(&fraction, 1, ORDER, block->weights[axis]);
    }
    T sums[CHANNELS];
    const int64_t plane = s->image.lengths[0] * s->image.lengths[1] * s->image.lengths[2];
    FY_NAME(sample_pixel)(s, block, 0, x, place.plane * plane * all + channel, channels, sums);
    const int64_t pixels = s->lengths[0] * s->lengths[1] * s->lengths[2];
    const int64_t first = (place.plane * pixels + pixel_in_plane(s, &place)) * all + channel;
    FY_UNROLL for (int i = 0; i < CHANNELS; i++) {
        if (i < channels)
            FY_NAME(fy_write_pixel)(out, KERNEL_TYPE(s->pixels.result_type), first + i, sums[i]);
    }
}
#else
#include "image/warp_cpu.h"
#endif

FY_ENTRY(warp)
(fy_work work, warp_arguments given, const FY_GLOBAL void *x, const FY_GLOBAL void *positions,
 FY_GLOBAL void *out) {
    const warp_arguments *s = &given;
    const int64_t across = (s->parts + s->tile_parts - 1) / s->tile_parts;
    const int64_t down = (s->lengths[1] + s->tile_rows - 1) / s->tile_rows;
    const int64_t left = work.group % across * s->tile_parts;
    const int64_t top = work.group / across % down * s->tile_rows;
    const int64_t slice = work.group / across / down;
    warp_place place = {slice / s->lengths[0], {(int32_t)(slice % s->lengths[0]), 0, 0}, 0};
    WARP_BLOCK block;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < BLOCK; i++) {
            block.first_taps[axis][i] = 0;
            block.weights[axis][i] = 1;
        }
    }
#if !FY_GPU_SHAPED
    WARP_LOADS loads;
    FY_NAME(list_loads)(s, &loads);
#endif
    for (int at = work.item; at < (int)(s->tile_rows * s->tile_parts); at += work.items) {
        const int64_t part = left + at % (int)s->tile_parts;
        place.pixel[1] = (int32_t)top + at / (int)s->tile_parts;
        if (part >= s->parts || place.pixel[1] >= s->lengths[1])
            continue;
#if FY_GPU_SHAPED
        FY_NAME(warp_part)(s, &block, place, part, x, positions, out);
#else
        FY_NAME(warp_part)(s, &loads, &block, place, part, x, positions, out);
#endif
    }
}
