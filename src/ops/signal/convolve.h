/* The two methods of fy_convolve. */
#ifndef FYI_SIGNAL_CONVOLVE_H
#define FYI_SIGNAL_CONVOLVE_H

#include "tensor/tensor.h"

/* The operands have elements, one rank, and the type of the result, unless one is real and the
 * other complex. That is f32, f64, c64, c128, or any integer type. Along the convolved axes, of
 * which there is at least one, both have several elements, and `taps` has fewer in all. */
typedef struct fyi_signal_pair {
    fy_device *device;
    fy_dtype dtype;
    const fy_tensor *x;
    const fy_tensor *taps;
    fy_dims axes;                /* in ascending order */
    uint32_t mask;               /* a bit for each of them */
    fy_dims shape;               /* of the result */
    int64_t starts[FY_MAX_RANK]; /* of the result within the full convolution */
} fyi_signal_pair;

/* With an `estimate`, the result is that wherever the bools of `doubtful` are false, and they
 * broadcast. Bools and integers may come back in a wider type, to be cast. */
fy_tensor *fyi_convolve_directly(const fyi_signal_pair *pair, const fy_tensor *estimate,
                                 const fy_tensor *doubtful);

/* Integers give f64. */
fy_tensor *fyi_convolve_by_transforms(const fyi_signal_pair *pair);

/* The products of the direct method. */
double fyi_direct_products(const fyi_signal_pair *pair);

/* What each method should take, in nanoseconds of one core of a CPU. */
double fyi_direct_cost(const fyi_signal_pair *pair);
double fyi_transforms_cost(const fyi_signal_pair *pair);

#endif
