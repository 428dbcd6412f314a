/* Images and windows, for kernels and their launchers. Both have three spatial axes, of which the
 * first have a length of 1 if a call has fewer. */
#ifndef FY_IMAGE_LAYOUT_H
#define FY_IMAGE_LAYOUT_H

/* A tensor seen as (planes, depth, height, width, channels). */
typedef struct {
    int64_t planes;
    int64_t lengths[3];
    int64_t channels;
} image_layout;

/* The values of fy_border. */
#define IMAGE_REFLECT 0
#define IMAGE_CONSTANT 1
#define IMAGE_NEAREST 2
#define IMAGE_MIRROR 3
#define IMAGE_WRAP 4

/* The types of image/pixel.h. */
#define IMAGE_U8 0
#define IMAGE_U16 1
#define IMAGE_I16 2
#define IMAGE_F32 3
#define IMAGE_F64 4

/* Along each axis, tap t for the pixel at p reads position p + t - before. */
typedef struct {
    int64_t taps[3];
    int64_t before[3];
    int64_t borders[3];
} image_window;

#endif
