/* Differences between neighbours along an axis. */
#include "tensor/tensor.h"

#include <inttypes.h>

/* A scalar becomes one position along the axis. */
static fy_tensor *end_piece(const fy_tensor *x, int axis, const fy_tensor *piece, fy_dtype dtype) {
    if (fy_ndim(piece) > 0)
        return fyi_view(piece, fyi_layout_of(piece));
    fy_dims shape = *fyi_shape_of(x);
    shape.values[axis] = 1;
    return fy_full(fyi_device_of(x), dtype, shape, piece);
}

/* `x` between its ends, as a value of its own. */
static fy_tensor *extended(const fy_tensor *x, int axis, const fy_diff_options *options) {
    const fy_tensor *given[] = {options->prepend.tensor, x, options->append.tensor};
    const fy_tensor **first = given + !options->prepend.tensor;
    size_t count = 1 + (options->prepend.tensor != NULL) + (options->append.tensor != NULL);
    if (count == 1)
        return fy_to(x, fyi_device_of(x));
    fy_dtype dtype;
    if (!fyi_common_device("diff", count, first) ||
        fyi_common_type("diff", count, first, &dtype) != FY_OK)
        return NULL;
    fy_tensor *pieces[3];
    for (size_t i = 0; i < count; i++)
        pieces[i] = end_piece(x, axis, first[i], dtype);
    return fy_concat(count, pieces, axis);
}

static fy_tensor *difference(const fy_tensor *x, int axis) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *later = fy_slice(x, axis, 1, FY_OPEN, 1);
    fy_tensor *earlier = fy_slice(x, axis, 0, -1, 1);
    return fyi_finish(scope, (fyi_dtype_of(x) == FY_BOOL ? fy_not_equal : fy_sub)(later, earlier));
}

fy_tensor *fy_diff(const fy_tensor *x, int64_t n, int axis, const fy_diff_options *options) {
    fy_diff_options chosen;
    if (!fyi_present("diff", x) || fyi_axis_resolve("diff", axis, fy_ndim(x), &axis) != FY_OK ||
        fyi_options_read("diff", options, &chosen, sizeof chosen) != FY_OK ||
        fyi_check_optional("diff", chosen.prepend) != FY_OK ||
        fyi_check_optional("diff", chosen.append) != FY_OK)
        return NULL;
    if (n < 0)
        return fyi_fail_null(FY_ERR_ARGUMENT, "diff: the order %" PRId64 " is negative", n);
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = extended(x, axis, &chosen);
    if (result && (n >= fy_dim(result, axis) || fy_size(result) == 0)) {
        fy_dims shape = *fyi_shape_of(result);
        shape.values[axis] = fyi_max(shape.values[axis] - n, 0);
        return fyi_finish(scope,
                          fyi_empty("diff", fyi_device_of(result), fyi_dtype_of(result), &shape));
    }
    for (; n > 0 && result; n--) {
        fy_tensor *previous = result;
        result = difference(previous, axis);
        fy_free(previous);
    }
    return fyi_finish(scope, result);
}
