/* Convolution and pooling by their definitions, in double precision, and cases to try. */
#ifndef TEST_CONV_MODEL_H
#define TEST_CONV_MODEL_H

#include "support/support.h"

typedef struct window_axis {
    int64_t input;
    int64_t taps;
    int64_t stride;
    int64_t padding;
    int64_t dilation;
} window_axis;

/* With one axis, the rows are {1, 1, 1, 0, 1}. A pooling has `groups` channels. */
typedef struct window_case {
    int axes;
    int64_t batch;
    int64_t groups;
    int64_t inputs; /* channels of a group */
    int64_t outputs;
    window_axis rows;
    window_axis columns;
    bool has_bias;
    bool same_padding;
    bool low_memory;
    bool ceil_mode;
    bool exclude_padding;
} window_case;

#define ONE_ROW \
    { 1, 1, 1, 0, 1 }

/* An axis whose window fits. */
window_axis random_axis(int64_t longest, int64_t most_taps, bool is_pooling);

void name_case(const window_case *c, fy_dtype dtype);
fy_dims input_shape(const window_case *c);
fy_dims weights_shape(const window_case *c);
fy_conv_options conv_options(const window_case *c, const fy_tensor *bias);
fy_tensor *run_convolution(const window_case *c, const fy_tensor *x, const fy_tensor *weights,
                           const fy_tensor *bias);

/* These compare the shape, the type and each element, to within what rounding can explain. */
void check_convolution(const window_case *c, const fy_tensor *result, const fy_tensor *x,
                       const fy_tensor *weights, const fy_tensor *bias);
void check_poolings(const window_case *c, const fy_tensor *x);

/* The same on random operands. */
void try_convolution(const window_case *c, fy_dtype dtype);

/* The same values in a view with no stride of 1, some of them negative. It runs no kernel. */
fy_tensor *scattered(const fy_tensor *x);

#endif
