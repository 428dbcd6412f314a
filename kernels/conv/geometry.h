/* How a window moves over a batch of images, for kernels and their launchers. A 1-D operation has
 * images and windows of one row. */
#ifndef FY_CONV_GEOMETRY_H
#define FY_CONV_GEOMETRY_H

/* Tap t of output position o reads input position o * stride + t * dilation - padding, which is
 * padding if it lies outside 0 to input - 1. */
typedef struct {
    int64_t input;
    int64_t output;
    int64_t taps;
    int64_t stride;
    int64_t padding; /* before the input */
    int64_t dilation;
} conv_axis;

/* Output channel o belongs to group o / group_outputs, and reads that group's input channels. */
typedef struct {
    int64_t batch;
    int64_t groups;
    int64_t group_inputs;
    int64_t group_outputs;
    conv_axis rows;
    conv_axis columns;
} conv_geometry;

/* A part of a window: from `first` up to `end` along each of three axes. */
typedef struct {
    int64_t first[3];
    int64_t end[3];
} conv_window_part;

#endif
