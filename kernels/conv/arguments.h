/* What the convolution and pooling kernels take, and the sizes that they and their launchers agree
 * on. */
#ifndef FY_CONV_ARGUMENTS_H
#define FY_CONV_ARGUMENTS_H

#include "conv/geometry.h"

/* What becomes of a window. */
#define CONV_WEIGHTED_SUM 0
#define CONV_MAXIMUM 1
#define CONV_MEAN 2           /* with the padding */
#define CONV_MEAN_OF_INPUTS 3 /* without it */

/* In elements. The outer axis is the image of an input, and the filter of the weights. */
typedef struct {
    int64_t outer;
    int64_t channel;
    int64_t row;
    int64_t column;
} conv_strides;

/* The result is row-major. A pooling has no weights and no bias. */
typedef struct {
    conv_geometry shape;
    conv_strides x;
    conv_strides weights;
    int64_t bias_stride;
    int32_t has_bias;
    int32_t operation;
} conv_problem;

/* ---- The CPU shape ---- */

/* The register tile has this many filters, and is this many vectors wide. */
#define CONV_TILE_FILTERS 4
#define CONV_TILE_VECTORS 3
/* The width of every tile divides this on every processor. */
#define CONV_POSITION_MULTIPLE 96
/* The most taps, over all its channels, that a patch serves. */
#define CONV_PATCH_DEPTH 208

/* One kernel computes in f32 for three types of tensor. */
#define CONV_STORED_AS_COMPUTED 0
#define CONV_STORED_F16 1
#define CONV_STORED_BF16 2

/* How a patch holds one axis of the input. Copy c has every stride-th element from where tap c
 * begins, so tap t finds its inputs side by side in copy t % copies, from t / copies * shift on. */
typedef struct {
    int64_t outputs; /* of a task */
    int64_t taps;    /* of a patch */
    int64_t copies;
    int64_t shift;
    int64_t length; /* of a copy: the outputs, and what the shifts add */
} conv_patch_axis;

/* A task computes some filters of one group, over some images, rows and columns. The last five
 * fields place the parts of a work-group's scratch memory, which begins with an int for each tap;
 * they count elements. */
typedef struct {
    conv_problem problem;
    conv_patch_axis rows;
    conv_patch_axis columns;
    int64_t images;
    int64_t filters;
    int64_t channels; /* of a patch; 1 unless it has all their taps */
    int64_t tasks;
    int64_t stored;
    int64_t plane; /* from one copy of a channel to the next, and between the sums of two filters */
    int64_t bias_at;
    int64_t weights_at;
    int64_t sums_at;
    int64_t patch_at;
    int64_t scratch;
} conv_patch_arguments;

/* ---- The GPU shape ---- */

/* Takes some of the taps (channels, rows and columns) for a run of work-items. Between the parts of
 * a window, their sums wait in a workspace. */
typedef struct {
    conv_problem problem;
    conv_window_part taps;
    int64_t first_item;
    int64_t items;
    int32_t resumes;
    int32_t pauses;
} conv_direct_arguments;

#endif
