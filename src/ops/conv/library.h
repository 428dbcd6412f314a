/* Convolutions through a device's library. These work inside a scope. */
#ifndef FYI_CONV_OPS_LIBRARY_H
#define FYI_CONV_OPS_LIBRARY_H

#include "tensor/trust.h"

#include "conv/geometry.h"

/* Checked operands that have elements, in any layout and any type. The bias may be NULL. */
typedef struct fyi_convolution {
    const char *operation;
    fy_dtype dtype; /* of the work and the result */
    conv_geometry shape;
    const fy_tensor *x;
    const fy_tensor *weights;
    const fy_tensor *bias;
} fyi_convolution;

/* Gives the result as (batch, channels, positions), or succeeds with NULL where the built-in
 * kernels should run. Only the shapes and the type decide which. */
fy_status fyi_conv_by_library(const fyi_convolution *conv, fy_tensor **result);

/* For the known answers: the same whatever the size and the verdict. A refusal is a failure. */
fy_status fyi_conv_library_attempt(const fyi_convolution *conv, fy_tensor **result);

/* The check for fyi_route_check, of a route whose number is 1 if the sums start from a bias. */
fy_status fyi_conv_library_knows_answer(const fyi_route *route, bool *right);

#endif
