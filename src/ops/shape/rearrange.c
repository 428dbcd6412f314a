/* Roll, and the triangles of matrices. */
#include "tensor/tensor.h"

/* Each shift is from 0 to less than the length of its axis. */
static fy_tensor *rolled(const fy_tensor *x, const int64_t *shifts) {
    fy_tensor *out = NULL;
    for (int axis = 0; axis < fy_ndim(x) && fy_size(x) > 0; axis++)
        if (shifts[axis] != 0)
            x = out = fyi_join(fy_slice(x, axis, -shifts[axis], FY_OPEN, 1),
                               fy_slice(x, axis, 0, -shifts[axis], 1), axis);
    return out ? out : fy_copy(x);
}

static fy_status total_shifts(const fy_dims *shape, const fy_dims *shifts, const fy_dims *axes,
                              int64_t *totals) {
    FYI_TRY(fyi_dims_check("roll", "shifts", shifts));
    FYI_TRY(fyi_dims_check("roll", "axes", axes));
    if (shifts->count != 1 && shifts->count != axes->count)
        return fyi_fail(FY_ERR_ARGUMENT, "roll: shifts %s do not pair with axes %s",
                        FYI_DIMS_TEXT(shifts), FYI_DIMS_TEXT(axes));
    for (int64_t i = 0; i < axes->count; i++) {
        int axis;
        FYI_TRY(fyi_axis_resolve("roll", axes->values[i], shape->count, &axis));
        int64_t length = fyi_max(shape->values[axis], 1);
        int64_t shift = shifts->values[shifts->count == 1 ? 0 : i] % length;
        totals[axis] += shift > 0 ? shift - length : shift;
        totals[axis] += totals[axis] < 0 ? length : 0;
    }
    return FY_OK;
}

fy_tensor *fy_roll(const fy_tensor *x, fy_dims shifts, fy_dims axes) {
    if (!fyi_present("roll", x))
        return NULL;
    bool flat = axes.count == FYI_DIMS_ALL;
    fy_dims shape = flat ? FY_DIMS(fy_size(x)) : fy_shape(x);
    int64_t totals[FY_MAX_RANK] = {0};
    if (total_shifts(&shape, &shifts, flat ? &(fy_dims){1, {0}} : &axes, totals) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, fy_reshape(rolled(fy_reshape(x, shape), totals), fy_shape(x)));
}

static fy_tensor *triangle(const char *operation, const fy_tensor *x, int64_t diagonal,
                           fy_tensor *(*keeps)(const fy_tensor *, const fy_tensor *)) {
    if (!fyi_present(operation, x))
        return NULL;
    if (fy_ndim(x) < 2)
        return fyi_fail_null(FY_ERR_SHAPE, "%s: shape %s has fewer than two axes", operation,
                             FYI_DIMS_TEXT(fyi_shape_of(x)));
    int64_t rows = fy_dim(x, -2);
    int64_t columns = fy_dim(x, -1);
    fyi_layout column_less_row = {{2, {rows, columns}}, {-1, 1}, 0};
    fy_dtype dtype = fyi_max(rows, columns) <= INT32_MAX ? FY_I32 : FY_I64;
    fy_scope scope = fy_scope_begin();
    fy_tensor *kept = keeps(fyi_indices_as(fyi_device_of(x), dtype, &column_less_row),
                            fy_int(fyi_max(-rows, fyi_min(diagonal, columns))));
    return fyi_finish(scope, fy_where(kept, x, fy_bool(false)));
}

fy_tensor *fy_tril(const fy_tensor *x, int64_t diagonal) {
    return triangle("tril", x, diagonal, fy_less_equal);
}

fy_tensor *fy_triu(const fy_tensor *x, int64_t diagonal) {
    return triangle("triu", x, diagonal, fy_greater_equal);
}
