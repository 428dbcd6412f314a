/* Roll, and the triangles of matrices. */
#include "tensor/tensor.h"

/* A pass copies two pieces for each of its axes, in every combination. */
#define AXES_PER_PASS 3

/* Takes up to `budget` of the shifts from `axis` on. */
static fy_status copy_rolled(fy_tensor *to, const fy_tensor *from, const int64_t *shifts, int axis,
                             int budget) {
    if (!to || !from)
        return fyi_last_failure();
    while (axis < fy_ndim(to) && shifts[axis] == 0)
        axis++;
    if (axis == fy_ndim(to) || budget == 0)
        return fy_assign(to, from);
    int64_t shift = shifts[axis];
    FYI_TRY(copy_rolled(fy_slice(to, axis, shift, FY_OPEN, 1), fy_slice(from, axis, 0, -shift, 1),
                        shifts, axis + 1, budget - 1));
    return copy_rolled(fy_slice(to, axis, 0, shift, 1), fy_slice(from, axis, -shift, FY_OPEN, 1),
                       shifts, axis + 1, budget - 1);
}

/* Each shift is from 0 to less than the length of its axis. */
static fy_tensor *rolled(const fy_tensor *x, const int64_t *shifts) {
    fy_tensor *out = NULL;
    for (int axis = 0, moved = 0; axis < fy_ndim(x); axis++) {
        if (shifts[axis] == 0 || moved++ % AXES_PER_PASS != 0)
            continue;
        const fy_tensor *from = out ? out : x;
        out = fyi_empty("roll", fyi_device_of(x), fyi_dtype_of(x), fyi_shape_of(x));
        if (copy_rolled(out, from, shifts, axis, AXES_PER_PASS) != FY_OK)
            return NULL;
    }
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
