/* Diagonals, and products of vectors. */
#include "ops/linalg/stack.h"

static fy_tensor *diagonal(const char *operation, const fy_tensor *x, int64_t offset) {
    if (fyi_check_matrices(operation, x, false) != FY_OK)
        return NULL;
    fyi_layout layout = *fyi_layout_of(x);
    int64_t *sides = layout.shape.values + layout.shape.count - 2;
    int64_t *strides = layout.strides + layout.shape.count - 2;
    offset = fyi_max(-sides[0], fyi_min(offset, sides[1]));
    int64_t row = fyi_max(0, -offset);
    int64_t column = fyi_max(0, offset);
    sides[0] = fyi_min(sides[0] - row, sides[1] - column);
    layout.shape.count--;
    if (fyi_shape_size(&layout.shape) > 0)
        layout.offset += row * strides[0] + column * strides[1];
    strides[0] = sides[0] > 1 ? strides[0] + strides[1] : 1;
    return fyi_view(x, &layout);
}

fy_tensor *fy_diagonal(const fy_tensor *x, int64_t offset) {
    return diagonal("diagonal", x, offset);
}

fy_tensor *fy_trace(const fy_tensor *x, int64_t offset) {
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, fy_sum(diagonal("trace", x, offset), FY_DIMS(-1), false));
}

fy_tensor *fy_outer(const fy_tensor *a, const fy_tensor *b) {
    fy_dtype dtype;
    if (fyi_check_pair("outer", a, b, &dtype) != FY_OK)
        return NULL;
    if (fy_ndim(a) != 1 || fy_ndim(b) != 1)
        return fyi_fail_null(FY_ERR_SHAPE, "outer: shapes %s and %s are not both vectors",
                             FYI_DIMS_TEXT(fyi_shape_of(a)), FYI_DIMS_TEXT(fyi_shape_of(b)));
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, fy_mul(fy_expand_dims(a, FY_DIMS(1)), b));
}

static fy_status check_cross(const fy_tensor *a, const fy_tensor *b, int axis, fy_dtype *dtype) {
    const fy_tensor *operands[] = {a, b};
    fy_dims others[2] = {{0}, {0}};
    FYI_TRY(fyi_check_pair("cross", a, b, dtype));
    if (*dtype == FY_BOOL)
        return fyi_fail(FY_ERR_TYPE, "cross: it does not take bool");
    for (int i = 0; i < 2; i++) {
        const fy_dims *shape = fyi_shape_of(operands[i]);
        int resolved;
        FYI_TRY(fyi_axis_resolve("cross", axis, shape->count, &resolved));
        if (shape->values[resolved] != 3)
            return fyi_fail(FY_ERR_SHAPE, "cross: axis %d of shape %s does not have length 3", axis,
                            FYI_DIMS_TEXT(shape));
        for (int other = 0; other < shape->count; other++)
            if (other != resolved)
                others[i].values[others[i].count++] = shape->values[other];
    }
    return fyi_shape_broadcast("cross", &others[0], &others[1], &others[0]);
}

fy_tensor *fy_cross(const fy_tensor *a, const fy_tensor *b, int axis) {
    fy_dtype dtype;
    if (check_cross(a, b, axis, &dtype) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    if (fyi_is_half(dtype)) {
        a = fy_astype(a, FY_F32);
        b = fy_astype(b, FY_F32);
    }
    fy_tensor *parts[3];
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        int last = (i + 2) % 3;
        parts[i] = fy_sub(fy_mul(fy_select(a, axis, next), fy_select(b, axis, last)),
                          fy_mul(fy_select(a, axis, last), fy_select(b, axis, next)));
        parts[i] = fyi_in_type(parts[i], dtype);
    }
    return fyi_finish(scope, fy_stack(3, parts, axis));
}
