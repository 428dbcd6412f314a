/* The arguments of the kernels that resample images. */
#ifndef FY_IMAGE_RESAMPLE_ARGUMENTS_H
#define FY_IMAGE_RESAMPLE_ARGUMENTS_H

#include "image/layout.h"

/* A table gives each pixel along an axis its taps: indices into the image, and weights. */
#define TAP_CONSTANT (-1) /* an index that stands for the constant */
#define TAP_ABSENT (-2)   /* and one that pads a short list */
#define TAPS_OF_AXIS 24   /* the most along one axis */
#define TAPS_OF_PIXEL 256 /* the most of their product */

/* A CPU makes a row a tile at a time, from the chunks of the image's rows that the tile needs. */
#define TAPS_CHUNK 32
#define TAPS_TILE 256
#define TAPS_MOST_CHUNKS 36
/* The two slots after the chunks' hold what TAP_CONSTANT and TAP_ABSENT stand for. */
#define TAPS_SLOT_OF(index) (TAPS_MOST_CHUNKS * TAPS_CHUNK - 1 - (index))
#define TAPS_GROUP_TILES 8
#define TAPS_GROUP_ROWS 32

typedef struct {
    int32_t first; /* element of the result's row */
    int32_t count;
    int32_t first_chunk;
    int32_t chunks;
} taps_tile;

/* The types are those of image/pixel.h. Either is T, or else u8 or u16 where T is f32. */
typedef struct {
    int64_t image_type;
    int64_t result_type;
    uint64_t fill; /* the bits of a T */
} resample_pixels;

/* The type, in a form from which a compiler sees what it cannot be. */
#define KERNEL_TYPE(type) (FY_BITS == 64 ? IMAGE_F64 : (type) <= IMAGE_U16 ? (type)&1 : IMAGE_F32)
#define CONSTANT_OF(pixels) FY_JOIN(FY_NAME(fy), _of_bits)((U)(pixels).fill)

typedef struct {
    resample_pixels pixels;
    image_layout result;
    int64_t strides[5]; /* of the image */
    int64_t taps[3];
    int64_t tables[3]; /* where each begins; tap t of entry i lies t entries[axis] + i further */
    int64_t entries[3];
    int64_t rows;
    int64_t row_length;

    /* On a CPU, a row is a pixel's channels if `row_axes` is 3. If it is 2, the last table has an
     * entry for each element of a row, and its indices are slots among the tile's chunks. */
    int64_t row_axes;
    int64_t lowest;       /* the place in a row of the image from which the chunks count */
    int64_t chunk_length; /* TAPS_CHUNK, unless a row spans less */
    int64_t tiles;
} taps_arguments;

#define WHOLE_TILE_PIXELS 2048
#define WHOLE_TILE_ROWS 64
#define WHOLE_PIXEL_BYTES 16 /* the most in a pixel that is picked */

typedef struct {
    int64_t lengths[3]; /* of the result */
    int64_t rows;
    int64_t strides[3]; /* of the image's planes, slices and rows, in bytes */
    int64_t pixel_bytes;
    int64_t row_bytes;
    /* Pixel i comes from (i scale + shift) / unit, and if it `halves` from the next ones too. */
    int64_t scales[3];
    int64_t shifts[3];
    int64_t units[3];
    int32_t halves;      /* the size of an element, u8 or f32, or else 0 */
    int32_t is_reversed; /* whether the channels of an image to halve run backwards */
} whole_arguments;

#define SPLINE_MOST_TAPS 6

/* A work-item takes so many pixels of a row, and so many of their channels at a time. */
#define WARP_CPU_PIXELS 64
#define WARP_CPU_CHANNELS 32
#define WARP_GPU_CHANNELS 4

/* Without f64, a position is an integer with so many bits of fraction. */
#define WARP_FRACTION_BITS 24
#define WARP_AFFINE (-1)

typedef struct {
    int64_t order;
    int64_t border;
    int64_t ends_at_centres;
    int64_t tap_border; /* for the taps of a position that has been folded */
} spline_rule;

typedef struct {
    resample_pixels pixels;
    spline_rule rule;
    image_layout image;
    int64_t lengths[3]; /* of the result */
    int64_t first_axis;
    int64_t position_type; /* or WARP_AFFINE */
    int64_t padding;       /* which the image has gained on each side */
    int64_t margin;        /* if not 0, the image is flat beyond so many pixels from its edges */

    /* The bits of doubles, or without f64 positions, of which `fine` has 32 more bits. The rows
     * follow one another, as Mesa miscounts the size of an array of arrays. */
    uint64_t matrix[3 * 4];
    uint64_t origin[3];
    uint32_t fine[3 * 4];

    /* A group has a tile of rows, and of parts of a row that a work-item takes at once. */
    int64_t parts;
    int64_t tile_parts;
    int64_t tile_rows;
    int64_t ahead; /* how much further in the image a matrix reads a few rows on, or 0 */
} warp_arguments;

#endif
