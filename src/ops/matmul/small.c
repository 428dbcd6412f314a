/* A driver computes a product of little work as the sum of a broadcast product. That job needs no
 * kernel of its own, and can share a launch with its neighbours. */
#include "ops/matmul/small.h"

#include "tensor/task.h"

/* Real multiplications, or half as many complex ones. It decides how sums round. */
#define MOST_WORK 16384

bool fyi_product_is_small(const fy_device *device, fy_dtype dtype, const fy_dims *result,
                          int64_t depth) {
    int64_t most = fyi_kind_of(dtype) == FYI_KIND_COMPLEX ? MOST_WORK / 2 : MOST_WORK;
    return device->backend->compile && result->count < FY_MAX_RANK &&
           fyi_shape_size(result) <= most / depth;
}

fy_tensor *fyi_small_product(const fy_tensor *a, const fy_tensor *b, fy_dtype dtype) {
    /* Stored operands make the job's program depend on the type alone. */
    fy_tensor *rows = (fy_tensor *)fyi_task_input(a, dtype);
    fy_tensor *columns = rows ? (fy_tensor *)fyi_task_input(b, dtype) : NULL;
    if (!columns)
        return NULL;
    if (fy_ndim(b) > 1)
        columns = fy_moveaxis(columns, FY_DIMS(-2), FY_DIMS(-1));
    if (fy_ndim(a) > 1 && fy_ndim(b) > 1) {
        rows = fy_expand_dims(rows, FY_DIMS(-2));
        columns = fy_expand_dims(columns, FY_DIMS(-3));
    }
    fy_dtype summed = fyi_compute_type(dtype);
    fy_tensor *terms = fy_mul(fyi_in_type(rows, summed), fyi_in_type(columns, summed));
    /* The kernels' sums begin at +0, and so are never -0. */
    if (fyi_is_inexact(dtype))
        terms = fy_add(terms, fy_float(0));
    fy_tensor *sums = fyi_in_type(fy_sum(terms, FY_DIMS(-1), false), dtype);
    return sums ? fyi_stored(sums) : NULL;
}
