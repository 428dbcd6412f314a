/* What the kernels of linear filters are told. Their T is the type of the sums and the weights. */
#ifndef FY_IMAGE_LINEAR_ARGUMENTS_H
#define FY_IMAGE_LINEAR_ARGUMENTS_H

#include "image/layout.h"

typedef struct {
    image_layout image;
    image_window window;
    int64_t is_dense; /* there is a weight for each tap of the window, and 0 leaves it out */
    /* Otherwise where each axis's list begins among the weights; 0 for an axis that is left alone,
     * as the first weight is a 1 that belongs to no list. */
    int64_t lists[3];
    int64_t is_flat[3]; /* the list is long, and its weights are equal */
    int64_t source_type;
    int64_t result_type;
    uint64_t outside; /* the border's constant, as the bits of a T */
} linear_problem;

/* Two more types of pixel, for sums of f32. */
#define LINEAR_F16 (IMAGE_F64 + 1)
#define LINEAR_BF16 (IMAGE_F64 + 2)

/* A sum writes whole multiples of at most this many elements. */
#define LINEAR_CHUNK 128
/* A flat list is summed four taps at a time, then four of those sums, and so on. */
#define LINEAR_MOST_LEVELS 10

typedef struct {
    linear_problem problem;
    int64_t strip; /* a task's columns */
    int64_t band;  /* and its rows */
    int64_t tasks;
    int64_t levels;
    /* The strip is the whole row, so its borders are written out once, after the sum down. */
    int64_t pads_late;
    /* A group's scratch memory has lines so far apart, and room for so many taps. */
    int64_t pitch;
    int64_t lines;
    int64_t taps;
} linear_cpu_arguments;

/* A tile's width counts elements, not pixels. */
typedef struct {
    linear_problem problem;
    int64_t height;
    int64_t width;
} linear_tile_arguments;

/* Some of a window's taps, for `count` elements from `first`. The window is dense, or has one axis.
 * The source and the result may be buffers that begin at an element of the image. */
typedef struct {
    linear_problem problem;
    int64_t first;
    int64_t count;
    int64_t source_first;
    int64_t result_first;
    int64_t first_tap;
    int64_t end_tap;
    int64_t first_weight;
} linear_pass_arguments;

#endif
