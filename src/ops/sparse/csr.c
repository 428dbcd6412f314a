/* CSR matrices: to and from other forms. */
#include "ops/sparse/csr.h"

#include <inttypes.h>

fy_status fyi_check_matrix(const char *operation, const fy_dims *shape) {
    FYI_TRY(fyi_shape_check(operation, shape, FY_U8));
    if (shape->count != 2)
        return fyi_fail(FY_ERR_SHAPE, "%s: a matrix has two axes, not shape %s", operation,
                        FYI_DIMS_TEXT(shape));
    return FY_OK;
}

static fy_status check_entries(const char *operation, const fy_tensor *values, const char *what,
                               const fy_tensor *indices) {
    if (fy_ndim(values) != 1 || !fyi_dims_equal(fyi_shape_of(values), fyi_shape_of(indices)))
        return fyi_fail(FY_ERR_SHAPE,
                        "%s: the values and the %s must be vectors of one length, not %s and %s",
                        operation, what, FYI_DIMS_TEXT(fyi_shape_of(values)),
                        FYI_DIMS_TEXT(fyi_shape_of(indices)));
    return FY_OK;
}

static fy_tensor *row_lengths(const fy_tensor *starts) {
    return fy_diff(starts, 1, 0, NULL);
}

fy_csr *fyi_csr_finish(fy_scope scope, const fy_dims *shape, fy_tensor *values, fy_tensor *columns,
                       fy_tensor *starts, bool is_tidy) {
    fyi_parts draft = {*shape,         fy_astype(columns, fyi_index_type(shape->values[1])),
                       starts,         values,
                       .is_csr = true, .is_tidy = is_tidy};
    bool measured =
        shape->values[0] == 0 ||
        fy_item_int(fy_max(row_lengths(starts), FY_ALL_AXES, false), &draft.longest_row) == FY_OK;
    return fyi_parts_finish(scope, measured ? &draft : NULL);
}

/* Ends the scope with a matrix, from ascending row-major positions of type i64. */
static fy_csr *finish_positions(fy_scope scope, const fy_dims *shape, fy_tensor *values,
                                const fy_tensor *positions) {
    fy_tensor *columns = fy_remainder(positions, fy_int(shape->values[1]));
    return fyi_csr_finish(scope, shape, values, columns,
                          fyi_row_starts(positions, shape->values[0], shape->values[1]), true);
}

fy_tensor *fyi_flat_positions(const fy_tensor *rows, const fy_tensor *columns, int64_t length) {
    return fy_add(fy_mul(fy_astype(rows, FY_I64), fy_int(length)), columns);
}

fy_tensor *fyi_added_up(const fy_tensor *values, fy_tensor *positions, int64_t length) {
    if (!values)
        return NULL;
    fy_tensor *sums = fy_zeros(fyi_device_of(values), fyi_dtype_of(values), FY_DIMS(length));
    if (fy_size(values) == 0)
        return sums;
    fy_status status = fy_scatter_add(sums, FY_DIMS(0), 1, &positions, values, FY_INDEX_CLIP);
    return status == FY_OK ? sums : NULL;
}

fy_csr *fyi_csr_finish_merged(fy_scope scope, const fy_dims *shape, const fy_tensor *values,
                              const fy_tensor *positions, bool drops_zeros) {
    fy_tensor *places;
    fy_tensor *entries;
    if (!values || fy_unique_inverse(positions, &places, &entries) != FY_OK)
        return fyi_parts_finish(scope, NULL);
    fy_tensor *sums = fyi_added_up(values, entries, fy_size(places));
    fy_tensor *kept = drops_zeros ? fy_flatnonzero(sums) : places;
    if (!kept || fy_size(kept) < fy_size(places)) {
        sums = fyi_taken(sums, kept);
        places = fyi_taken(places, kept);
    }
    return finish_positions(scope, shape, sums, places);
}

/* An entry's row is the number of rows that end at it or before it. */
fy_tensor *fyi_csr_rows(const fyi_parts *a) {
    fy_tensor *ends = fy_view(a->starts, "1:");
    fy_tensor *ones =
        fy_ones(fyi_device_of(a->starts), fyi_index_type(a->shape.values[0]), fy_shape(ends));
    fy_tensor *endings = fyi_added_up(ones, ends, fy_size(a->indices) + 1);
    return fy_cumulative_sum(fy_view(endings, ":-1"), 0, false);
}

fy_tensor *fyi_csr_positions(const fyi_parts *a) {
    return fyi_flat_positions(fyi_csr_rows(a), a->indices, a->shape.values[1]);
}

fy_csr *fy_csr_from_dense(const fy_tensor *x) {
    const char *operation = "csr_from_dense";
    if (!fyi_present(operation, x) || fyi_check_matrix(operation, fyi_shape_of(x)) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *flat = fy_reshape(x, FY_DIMS(fy_size(x)));
    fy_tensor *positions = fy_flatnonzero(flat);
    return finish_positions(scope, fyi_shape_of(x), fyi_taken(flat, positions), positions);
}

fy_csr *fy_csr_from_coo(const fy_tensor *values, const fy_tensor *rows, const fy_tensor *columns,
                        fy_dims shape) {
    const char *operation = "csr_from_coo";
    if (!fyi_common_device(operation, 3, (const fy_tensor *[]){values, rows, columns}) ||
        fyi_check_matrix(operation, &shape) != FY_OK ||
        check_entries(operation, values, "rows", rows) != FY_OK ||
        check_entries(operation, values, "columns", columns) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    rows = fyi_checked_indices(operation, "rows", rows, shape.values[0]);
    columns = rows ? fyi_checked_indices(operation, "columns", columns, shape.values[1]) : NULL;
    return fyi_csr_finish_merged(scope, &shape, values,
                                 fyi_flat_positions(rows, columns, shape.values[1]), false);
}

/* `starts` has elements, each from 0 to `count`. */
static fy_status check_order(const char *operation, const fy_tensor *starts, int64_t count) {
    int64_t pair[2];
    FYI_TRY(fy_item_int(fy_select(starts, 0, 0), &pair[0]));
    FYI_TRY(fy_item_int(fy_select(starts, 0, -1), &pair[1]));
    if (pair[0] != 0 || pair[1] != count)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: the starts must go from 0 to the %" PRId64
                        " entries, not from %" PRId64 " to %" PRId64,
                        operation, count, pair[0], pair[1]);
    int64_t row;
    FYI_TRY(fyi_first_true(fy_less(row_lengths(starts), fy_int(0)), &row));
    if (row < 0)
        return FY_OK;
    FYI_TRY(fy_read(fy_slice(starts, 0, row, row + 2, 1), pair, sizeof pair));
    return fyi_fail(FY_ERR_ARGUMENT,
                    "%s: the starts fall from %" PRId64 " to %" PRId64 " at row %" PRId64,
                    operation, pair[0], pair[1], row);
}

static fy_tensor *checked_starts(const char *operation, const fy_tensor *given, int64_t rows,
                                 int64_t count) {
    if (fy_size(given) - 1 != rows)
        return fyi_fail_null(FY_ERR_SHAPE,
                             "%s: the starts must be one more than the %" PRId64
                             " rows, not of shape %s",
                             operation, rows, FYI_DIMS_TEXT(fyi_shape_of(given)));
    fy_tensor *starts =
        fyi_contiguous(fyi_checked_indices(operation, "starts", given, count + 1), FY_I64);
    return starts && check_order(operation, starts, count) == FY_OK ? starts : NULL;
}

/* The first entry whose column is not above that before it in its row, or -1. Waits. */
static fy_status find_disorder(const fy_tensor *columns, fy_tensor *starts, int64_t *position) {
    fy_tensor *ones = fy_ones(fyi_device_of(starts), FY_BOOL, fy_shape(starts));
    fy_tensor *begins = fy_view(fyi_added_up(ones, starts, fy_size(columns) + 1), "1:-1");
    fy_tensor *falls = fy_less_equal(fy_view(columns, "1:"), fy_view(columns, ":-1"));
    return fyi_first_true(fy_logical_and(falls, fy_logical_not(begins)), position);
}

fy_csr *fy_csr_from_arrays(const fy_tensor *values, const fy_tensor *columns,
                           const fy_tensor *starts, fy_dims shape) {
    const char *operation = "csr_from_arrays";
    if (!fyi_common_device(operation, 3, (const fy_tensor *[]){values, columns, starts}) ||
        fyi_check_matrix(operation, &shape) != FY_OK ||
        check_entries(operation, values, "columns", columns) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *own_starts = checked_starts(operation, starts, shape.values[0], fy_size(values));
    fy_tensor *own_columns =
        own_starts ? fyi_checked_indices(operation, "columns", columns, shape.values[1]) : NULL;
    int64_t disorder;
    if (!own_columns || find_disorder(own_columns, own_starts, &disorder) != FY_OK)
        return fyi_parts_finish(scope, NULL);
    return fyi_csr_finish(scope, &shape, fy_copy(values), own_columns, own_starts, disorder < 0);
}

void fy_csr_free(fy_csr *a) {
    fyi_parts_free("csr_free", a);
}

fy_csr *fy_csr_retain(const fy_csr *a) {
    return fyi_parts_retain("csr_retain", a);
}

fy_csr *fy_csr_to(const fy_csr *a, fy_device *device) {
    return fyi_parts_to("csr_to", a, device);
}

fy_tensor *fy_csr_dense(const fy_csr *a) {
    const fyi_parts *parts = fyi_parts_of("csr_dense", a);
    if (!parts)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *positions = fyi_csr_positions(parts);
    fy_tensor *flat = fyi_added_up(parts->values, positions, fyi_shape_size(&parts->shape));
    return fyi_finish(scope, fy_reshape(flat, parts->shape));
}

fy_tensor *fy_csr_values(const fy_csr *a) {
    const fyi_parts *parts = fyi_parts_of("csr_values", a);
    return parts ? fy_copy(parts->values) : NULL;
}

fy_tensor *fy_csr_columns(const fy_csr *a) {
    const fyi_parts *parts = fyi_parts_of("csr_columns", a);
    return parts ? fy_astype(parts->indices, FY_I64) : NULL;
}

fy_tensor *fy_csr_rows(const fy_csr *a) {
    const fyi_parts *parts = fyi_parts_of("csr_rows", a);
    if (!parts)
        return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, fyi_csr_rows(parts));
}

fy_tensor *fy_csr_starts(const fy_csr *a) {
    const fyi_parts *parts = fyi_parts_of("csr_starts", a);
    return parts ? fy_copy(parts->starts) : NULL;
}

fy_device *fy_csr_device(const fy_csr *a) {
    return fyi_parts_device("csr_device", a);
}

fy_dtype fy_csr_dtype(const fy_csr *a) {
    const fyi_parts *parts = fyi_parts_of("csr_dtype", a);
    return parts ? fyi_dtype_of(parts->values) : FY_DEFAULT_TYPE;
}

fy_dims fy_csr_shape(const fy_csr *a) {
    return fyi_parts_shape("csr_shape", a);
}

int64_t fy_csr_count(const fy_csr *a) {
    return fyi_parts_count("csr_count", a);
}

int64_t fy_csr_nbytes(const fy_csr *a) {
    return fyi_parts_bytes("csr_nbytes", a);
}
