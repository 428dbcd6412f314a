/* fy_tensordot and fy_vecdot. */
#include "tensor/tensor.h"

#include <inttypes.h>

/* An operand's axes, sorted into those that are summed and those that stay. */
typedef struct side {
    fy_dims summed;
    fy_dims kept;
} side;

static fy_status sort_axes(const fy_tensor *x, fy_dims axes, side *result) {
    uint32_t mask;
    *result = (side){.summed = axes};
    FYI_TRY(fyi_axes_resolve("tensordot", &result->summed, fyi_shape_of(x)->count, &mask));
    for (int axis = 0; axis < fyi_shape_of(x)->count; axis++)
        if (!(mask >> axis & 1))
            result->kept.values[result->kept.count++] = axis;
    return FY_OK;
}

static fy_dims lengths_of(const fy_tensor *x, const fy_dims *axes) {
    fy_dims lengths = {.count = axes->count};
    for (int i = 0; i < axes->count; i++)
        lengths.values[i] = fyi_shape_of(x)->values[axes->values[i]];
    return lengths;
}

/* The counts add up to at most FY_MAX_RANK. */
static fy_dims joined(fy_dims first, fy_dims second) {
    for (int i = 0; i < second.count; i++)
        first.values[first.count++] = second.values[i];
    return first;
}

static fy_tensor *as_matrix(const fy_tensor *x, const fy_dims *row_axes,
                            const fy_dims *column_axes) {
    fy_dims rows = lengths_of(x, row_axes);
    fy_dims columns = lengths_of(x, column_axes);
    return fy_reshape(fy_permute_dims(x, joined(*row_axes, *column_axes)),
                      FY_DIMS(fyi_shape_size(&rows), fyi_shape_size(&columns)));
}

static fy_status check_pairs(const fy_tensor *a, const fy_tensor *b, const side *left,
                             const side *right) {
    fy_dims a_lengths = lengths_of(a, &left->summed);
    fy_dims b_lengths = lengths_of(b, &right->summed);
    if (!fyi_dims_equal(&a_lengths, &b_lengths))
        return fyi_fail(FY_ERR_SHAPE,
                        "tensordot: axes %s of shape %s do not match axes %s of shape %s",
                        FYI_DIMS_TEXT(&left->summed), FYI_DIMS_TEXT(fyi_shape_of(a)),
                        FYI_DIMS_TEXT(&right->summed), FYI_DIMS_TEXT(fyi_shape_of(b)));
    int64_t rank = left->kept.count + right->kept.count;
    if (rank > FY_MAX_RANK)
        return fyi_fail(FY_ERR_SHAPE,
                        "tensordot: the result would have %" PRId64 " axes, more than %d", rank,
                        FY_MAX_RANK);
    return FY_OK;
}

fy_tensor *fy_tensordot(const fy_tensor *a, const fy_tensor *b, fy_dims a_axes, fy_dims b_axes) {
    fy_dtype dtype;
    side left;
    side right;
    if (fyi_check_pair("tensordot", a, b, &dtype) != FY_OK ||
        sort_axes(a, a_axes, &left) != FY_OK || sort_axes(b, b_axes, &right) != FY_OK ||
        check_pairs(a, b, &left, &right) != FY_OK)
        return NULL;
    /* This keeps a weak scalar weak. */
    if (fyi_shape_of(a)->count == 0 || fyi_shape_of(b)->count == 0)
        return fy_mul(a, b);
    fy_scope scope = fy_scope_begin();
    fy_tensor *matrix =
        fy_matmul(as_matrix(a, &left.kept, &left.summed), as_matrix(b, &right.summed, &right.kept));
    fy_dims shape = joined(lengths_of(a, &left.kept), lengths_of(b, &right.kept));
    return fyi_finish(scope, fy_reshape(matrix, shape));
}

static fy_status check_vectors(const fy_tensor *a, const fy_tensor *b, int axis) {
    const fy_dims *shapes[] = {fyi_shape_of(a), fyi_shape_of(b)};
    int64_t lengths[2];
    fy_dims others[2] = {{0}, {0}};
    for (int i = 0; i < 2; i++) {
        int resolved;
        FYI_TRY(fyi_axis_resolve("vecdot", axis, shapes[i]->count, &resolved));
        lengths[i] = shapes[i]->values[resolved];
        for (int other = 0; other < shapes[i]->count; other++)
            if (other != resolved)
                others[i].values[others[i].count++] = shapes[i]->values[other];
    }
    if (lengths[0] != lengths[1] ||
        fyi_shape_broadcast("vecdot", &others[0], &others[1], &others[0]) != FY_OK)
        return fyi_fail(FY_ERR_SHAPE, "vecdot: shapes %s and %s do not align along axis %d",
                        FYI_DIMS_TEXT(shapes[0]), FYI_DIMS_TEXT(shapes[1]), axis);
    return FY_OK;
}

/* The axis goes last. An operand takes the common type first, as it would in fy_matmul. */
static fy_tensor *as_vectors(const fy_tensor *x, int axis, fy_dtype dtype) {
    fy_dtype arithmetic = fyi_compute_type(dtype);
    if (axis != -1 && axis != fyi_shape_of(x)->count - 1)
        x = fy_moveaxis(x, FY_DIMS(axis), FY_DIMS(-1));
    return fy_astype(fy_astype(x, dtype), arithmetic);
}

/* A fused reduction, which absorbs pending operands and takes any broadcast in one launch. */
fy_tensor *fy_vecdot(const fy_tensor *a, const fy_tensor *b, int axis) {
    fy_dtype dtype;
    if (fyi_check_pair("vecdot", a, b, &dtype) != FY_OK || check_vectors(a, b, axis) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *left = as_vectors(a, axis, dtype);
    if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        left = fy_conj(left);
    fy_tensor *sums = fy_sum(fy_mul(left, as_vectors(b, axis, dtype)), FY_DIMS(-1), false);
    return fyi_finish(scope, fy_astype(sums, dtype));
}
