/* The checked shapes and options of a convolution or a pooling. */
#ifndef FYI_CONV_SHAPES_H
#define FYI_CONV_SHAPES_H

#include <ferry/conv.h>

#include "conv/geometry.h"

/* Checks the shapes of the input, the weights and the bias, and the options, for a window that
 * moves along 1 or 2 `axes`. The options come from fyi_options_read. Types and devices are the
 * caller's to check, and so is the size of the result, which fyi_empty does. The batch and the
 * channel counts may be 0; every length along the rows and columns is at least 1. */
fy_status fyi_conv_resolve(const char *operation, int axes, const fy_dims *input,
                           const fy_dims *weights, const fy_conv_options *options,
                           conv_geometry *geometry, fy_dims *result);

/* The same for a pooling, which has one group for each channel. */
fy_status fyi_pooling_resolve(const char *operation, int axes, const fy_dims *input,
                              const fy_dims *window, const fy_pool_options *options,
                              conv_geometry *geometry, fy_dims *result);

#endif
