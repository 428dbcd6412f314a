/* Arithmetic on CSR matrices, composed of operations on their arrays. */
#include "ops/sparse/csr.h"

#include <inttypes.h>

/* Ends the scope with the entries of `a` holding other values. */
static fy_csr *finish_with_values(fy_scope scope, const fyi_parts *a, fy_tensor *values) {
    fyi_parts draft = *a;
    draft.values = values;
    return fyi_parts_finish(scope, &draft);
}

fy_csr *fy_csr_with_values(const fy_csr *a, const fy_tensor *values) {
    const char *operation = "csr_with_values";
    const fyi_parts *parts = fyi_parts_of(operation, a);
    if (!parts || !fyi_common_device(operation, 2, (const fy_tensor *[]){parts->values, values}))
        return NULL;
    if (!fyi_dims_equal(fyi_shape_of(values), fyi_shape_of(parts->values)))
        return fyi_fail_null(
            FY_ERR_SHAPE, "%s: values of shape %s are not one for each of %" PRId64 " entries",
            operation, FYI_DIMS_TEXT(fyi_shape_of(values)), fy_size(parts->values));
    fy_scope scope = fy_scope_begin();
    return finish_with_values(scope, parts, fy_copy(values));
}

fy_csr *fy_csr_astype(const fy_csr *a, fy_dtype dtype) {
    const fyi_parts *parts = fyi_parts_of("csr_astype", a);
    if (!parts)
        return NULL;
    fy_scope scope = fy_scope_begin();
    return finish_with_values(scope, parts, fyi_in_type(parts->values, dtype));
}

/* The element of a factor that broadcasts to the matrix, for each entry. */
static const fy_tensor *at_entries(const fyi_parts *a, const fy_tensor *factor) {
    if (fy_ndim(factor) == 0)
        return factor;
    fy_tensor *flat = fy_reshape(factor, FY_DIMS(fy_size(factor)));
    if (fy_size(factor) == 1)
        return flat;
    bool by_rows = fy_ndim(factor) == 2 && fy_dim(factor, 0) != 1;
    return fyi_taken(flat, !by_rows                 ? a->indices
                           : fy_dim(factor, 1) == 1 ? fyi_csr_rows(a)
                                                    : fyi_csr_positions(a));
}

fy_csr *fy_csr_scale(const fy_csr *a, const fy_tensor *factor) {
    const char *operation = "csr_scale";
    const fyi_parts *parts = fyi_parts_of(operation, a);
    if (!parts || !fyi_common_device(operation, 2, (const fy_tensor *[]){parts->values, factor}))
        return NULL;
    if (!fyi_shape_broadcasts_to(fyi_shape_of(factor), &parts->shape))
        return fyi_fail_null(FY_ERR_SHAPE, "%s: a factor of shape %s does not broadcast to %s",
                             operation, FYI_DIMS_TEXT(fyi_shape_of(factor)),
                             FYI_DIMS_TEXT(&parts->shape));
    fy_scope scope = fy_scope_begin();
    return finish_with_values(scope, parts, fy_mul(parts->values, at_entries(parts, factor)));
}

fy_csr *fy_csr_transpose(const fy_csr *a) {
    const fyi_parts *parts = fyi_parts_of("csr_transpose", a);
    if (!parts)
        return NULL;
    fy_dims shape = {2, {parts->shape.values[1], parts->shape.values[0]}};
    fy_scope scope = fy_scope_begin();
    fy_tensor *order = fy_argsort(parts->indices, 0, false);
    return fyi_csr_finish(scope, &shape, fyi_taken(parts->values, order),
                          fyi_taken(fyi_csr_rows(parts), order),
                          fyi_row_starts(fyi_taken(parts->indices, order), shape.values[0], 1));
}

static fy_status check_pair(const char *operation, const fy_csr *a, const fy_csr *b,
                            const fyi_parts **parts, fy_dtype *dtype) {
    parts[0] = fyi_parts_of(operation, a);
    parts[1] = parts[0] ? fyi_parts_of(operation, b) : NULL;
    return parts[1] ? fyi_check_pair(operation, parts[0]->values, parts[1]->values, dtype)
                    : fyi_last_failure();
}

static fy_csr *refuse_shapes(const char *operation, const fyi_parts **parts, const char *reason) {
    return fyi_fail_null(FY_ERR_SHAPE, "%s: shapes %s and %s %s", operation,
                         FYI_DIMS_TEXT(&parts[0]->shape), FYI_DIMS_TEXT(&parts[1]->shape), reason);
}

static fy_csr *combine(const char *operation, const fy_csr *a, const fy_csr *b, bool subtracts) {
    const fyi_parts *parts[2];
    fy_dtype dtype;
    if (check_pair(operation, a, b, parts, &dtype) != FY_OK)
        return NULL;
    if (!fyi_dims_equal(&parts[0]->shape, &parts[1]->shape))
        return refuse_shapes(operation, parts, "differ");
    if (subtracts && dtype == FY_BOOL)
        return fyi_fail_null(FY_ERR_TYPE, "%s: it does not take bool", operation);
    fy_scope scope = fy_scope_begin();
    fy_tensor *second = fyi_in_type(parts[1]->values, dtype);
    fy_tensor *values = fy_concat(
        FY_LIST(fyi_in_type(parts[0]->values, dtype), subtracts ? fy_negative(second) : second), 0);
    fy_tensor *positions =
        fy_concat(FY_LIST(fyi_csr_positions(parts[0]), fyi_csr_positions(parts[1])), 0);
    return fyi_csr_finish_merged(scope, &parts[0]->shape, values, positions, true);
}

fy_csr *fy_csr_add(const fy_csr *a, const fy_csr *b) {
    return combine("csr_add", a, b, false);
}

fy_csr *fy_csr_sub(const fy_csr *a, const fy_csr *b) {
    return combine("csr_sub", a, b, true);
}

/* Each entry of the left matrix meets the entries of one row of the right. */
fy_csr *fy_csr_product(const fy_csr *a, const fy_csr *b) {
    const char *operation = "csr_product";
    const fyi_parts *parts[2];
    fy_dtype dtype;
    if (check_pair(operation, a, b, parts, &dtype) != FY_OK)
        return NULL;
    const fyi_parts *left = parts[0];
    const fyi_parts *right = parts[1];
    fy_dims shape = {2, {left->shape.values[0], right->shape.values[1]}};
    if (left->shape.values[1] != right->shape.values[0])
        return refuse_shapes(operation, parts, "do not align");
    if (fyi_check_matrix(operation, &shape) != FY_OK)
        return NULL;
    fy_device *device = fyi_device_of(left->values);
    fy_scope scope = fy_scope_begin();
    fy_tensor *firsts = fyi_taken(right->starts, left->indices);
    fy_tensor *counts = fy_sub(fyi_taken(fy_view(right->starts, "1:"), left->indices), firsts);
    fy_tensor *of_left = fy_repeat(fy_arange_int(device, FY_I64, 0, fy_csr_count(a), 1), counts, 0);
    if (!of_left)
        return fyi_parts_finish(scope, NULL);
    fy_tensor *shifts = fy_sub(firsts, fy_view(fy_cumulative_sum(counts, 0, true), ":-1"));
    fy_tensor *of_right =
        fy_add(fy_arange_int(device, FY_I64, 0, fy_size(of_left), 1), fyi_taken(shifts, of_left));
    fy_tensor *terms = fy_mul(fyi_taken(left->values, of_left), fyi_taken(right->values, of_right));
    fy_tensor *positions = fyi_flat_positions(fyi_taken(fyi_csr_rows(left), of_left),
                                              fyi_taken(right->indices, of_right), shape.values[1]);
    return fyi_csr_finish_merged(scope, &shape, terms, positions, true);
}

/* Adds up one value for each entry by rows: the product of a single column with the number 1. */
static fy_tensor *sums_of_rows(const fyi_parts *a, fy_tensor *values) {
    if (!values)
        return NULL;
    fy_device *device = fyi_device_of(values);
    fyi_parts column = *a;
    column.shape.values[1] = 1;
    fy_scope scope = fy_scope_begin();
    column.indices = fy_zeros(device, FY_I32, fy_shape(values));
    fy_csr *matrix = finish_with_values(scope, &column, values);
    return fy_csr_matmul(matrix, fy_ones(device, fyi_dtype_of(values), FY_DIMS(1)));
}

fy_tensor *fy_csr_sum(const fy_csr *a, int axis) {
    const fyi_parts *parts = fyi_parts_of("csr_sum", a);
    if (!parts || fyi_axis_resolve("csr_sum", axis, 2, &axis) != FY_OK)
        return NULL;
    fy_dtype dtype = fyi_dtype_of(parts->values);
    if (!fyi_is_inexact(dtype))
        dtype = fyi_kind_of(dtype) == FYI_KIND_UNSIGNED ? FY_U64 : FY_I64;
    fy_scope scope = fy_scope_begin();
    fy_tensor *values = fyi_in_type(parts->values, fyi_compute_type(dtype));
    fy_tensor *sums = axis == 1 ? sums_of_rows(parts, values)
                                : fyi_added_up(values, parts->indices, parts->shape.values[1]);
    return fyi_finish(scope, fyi_in_type(sums, dtype));
}

/* The rows that a diagonal crosses, from `first` up to `end`. */
typedef struct crossing {
    int64_t first;
    int64_t end;
} crossing;

static crossing rows_of_diagonal(const fy_dims *shape, int64_t offset) {
    if (offset <= -shape->values[0] || offset >= shape->values[1])
        return (crossing){0, 0};
    int64_t first = fyi_max(0, -offset);
    return (crossing){
        first, first + fyi_min(shape->values[0] - first, shape->values[1] - fyi_max(0, offset))};
}

fy_tensor *fy_csr_diagonal(const fy_csr *a, int64_t offset) {
    const fyi_parts *parts = fyi_parts_of("csr_diagonal", a);
    if (!parts)
        return NULL;
    crossing rows = rows_of_diagonal(&parts->shape, offset);
    fy_scope scope = fy_scope_begin();
    fy_tensor *is_on = fy_equal(fy_sub(parts->indices, fyi_csr_rows(parts)), fy_int(offset));
    fy_tensor *sums =
        sums_of_rows(parts, fy_where(is_on, parts->values, fy_zeros_like(parts->values)));
    return fyi_finish(scope, fy_copy(fy_slice(sums, 0, rows.first, rows.end, 1)));
}

static fy_status check_diagonals(const char *operation, size_t count, fy_tensor *const *diagonals,
                                 const int64_t *offsets, const fy_dims *shape) {
    if (count == 0 || !offsets)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: it needs at least one diagonal and its offset",
                        operation);
    FYI_TRY(fyi_check_list(operation, "diagonals", count, diagonals));
    FYI_TRY(fyi_check_matrix(operation, shape));
    for (size_t i = 0; i < count; i++) {
        crossing rows = rows_of_diagonal(shape, offsets[i]);
        if (i > 0 && offsets[i] <= offsets[i - 1])
            return fyi_fail(FY_ERR_ARGUMENT,
                            "%s: the offsets must ascend, but %" PRId64 " follows %" PRId64,
                            operation, offsets[i], offsets[i - 1]);
        if (!fyi_shape_broadcasts_to(fyi_shape_of(diagonals[i]),
                                     &(fy_dims){1, {rows.end - rows.first}}))
            return fyi_fail(FY_ERR_SHAPE,
                            "%s: diagonal %" PRId64 " has %" PRId64 " elements, not shape %s",
                            operation, offsets[i], rows.end - rows.first,
                            FYI_DIMS_TEXT(fyi_shape_of(diagonals[i])));
    }
    return FY_OK;
}

/* In a table with a column for each diagonal, the entries lie in their order. */
fy_csr *fy_csr_from_diagonals(size_t count, fy_tensor *const *diagonals, const int64_t *offsets,
                              fy_dims shape) {
    const char *operation = "csr_from_diagonals";
    const fy_tensor *const *operands = (const fy_tensor *const *)diagonals;
    if (check_diagonals(operation, count, diagonals, offsets, &shape) != FY_OK)
        return NULL;
    fy_device *device = fyi_common_device(operation, count, operands);
    fy_dtype dtype;
    if (!device || fyi_common_type(operation, count, operands, &dtype) != FY_OK)
        return NULL;
    int64_t width = (int64_t)count;
    fy_scope scope = fy_scope_begin();
    fy_tensor *table = fy_zeros(device, dtype, FY_DIMS(shape.values[0], width));
    for (int64_t i = 0; i < width; i++) {
        crossing rows = rows_of_diagonal(&shape, offsets[i]);
        fy_tensor *column = fy_slice(fy_select(table, 1, i), 0, rows.first, rows.end, 1);
        if (fy_assign(column, diagonals[i]) != FY_OK)
            return fyi_parts_finish(scope, NULL);
    }
    fy_tensor *places = fy_flatnonzero(table);
    fy_tensor *shifts = fyi_taken(fy_from_host(device, FY_I64, FY_DIMS(width), offsets),
                                  fy_remainder(places, fy_int(width)));
    return fyi_csr_finish(scope, &shape,
                          fyi_taken(fy_reshape(table, FY_DIMS(fy_size(table))), places),
                          fy_add(fy_floor_divide(places, fy_int(width)), shifts),
                          fyi_row_starts(places, shape.values[0], width));
}
