/* The convolution of binary sparse images, whole or at some of its sites. A site is a strip of one
 * output row for all the channels of a group, and sites count in the order (image, group, row,
 * strip). Temporaries and results belong to the caller's scope. */
#ifndef FYI_SPARSE_CONV_H
#define FYI_SPARSE_CONV_H

#include "ops/sparse/windows.h"

#include "sparse/arguments.h"

typedef struct fyi_sparse_conv {
    fy_device *device;
    conv_geometry geometry;
    fy_dims shape;  /* of the result */
    fy_dtype dtype; /* likewise; the sums have its fyi_compute_type */
    int64_t strip;  /* the columns of a site */
    const fy_tensor *keys;
    const fy_tensor *starts;
    const fy_tensor *filters;
    const fy_tensor *bias; /* may be NULL */
} fyi_sparse_conv;

/* Checks the arguments. Unless the result is empty, it lays them out as kernels/sparse/conv.cl
 * describes. */
fy_status fyi_sparse_conv_prepare(const char *operation, int axes, const fy_sparse *x,
                                  const fy_tensor *weights, const fy_conv_options *given,
                                  fyi_sparse_conv *c);

/* Fills `out` with all the sums if `sites` is NULL. Otherwise that is a stored i64 vector, and
 * `out` has shape (a group's outputs, sites, strip), with minus infinity beyond the end of a row.
 */
fy_status fyi_sparse_conv_run(const fyi_sparse_conv *c, const fy_tensor *sites,
                              const fy_tensor *out);

#endif
