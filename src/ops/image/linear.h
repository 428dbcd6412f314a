/* Running a linear filter whose arguments have been checked. */
#ifndef FYI_LINEAR_H
#define FYI_LINEAR_H

#include "ops/image/image.h"

#include "image/linear_arguments.h"

/* `weights` has the window's shape. */
fy_tensor *fyi_filter_densely(const fyi_filter *filter, const fy_tensor *x,
                              const fy_tensor *weights);

/* `weights` has a list for each of the call's axes, one after another. */
fy_tensor *fyi_filter_separably(const fyi_filter *filter, const fy_tensor *x,
                                const double *weights);

/* What the launchers of the two shapes get. The tensors are contiguous and have elements. */
typedef struct fyi_linear {
    const char *operation;
    fy_device *device;
    linear_problem problem;
    fy_tensor *x;
    fy_tensor *weights; /* in the type of the sums */
    fy_tensor *out;
} fyi_linear;

fy_status fyi_linear_on_cpu(const fyi_linear *linear);
fy_status fyi_linear_on_gpu(const fyi_linear *linear);

/* IMAGE_U8 or its like, for a type that the kernels load and store. */
static inline int fyi_linear_code(const fy_tensor *x) {
    fy_dtype dtype = fyi_dtype_of(x);
    return dtype == FY_F16 ? LINEAR_F16 : dtype == FY_BF16 ? LINEAR_BF16 : fyi_pixel_code(dtype);
}

/* The most weights that one element of the result meets. */
static inline int64_t fyi_linear_taps(const linear_problem *problem) {
    const int64_t *taps = problem->window.taps;
    return problem->is_dense ? fyi_volume(taps) : taps[0] + taps[1] + taps[2];
}

#endif
