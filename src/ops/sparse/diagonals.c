/* Reading a diagonal of a CSR matrix, and making one of diagonals. */
#include "ops/sparse/runs.h"

#include <inttypes.h>
#include <stdlib.h>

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

static fy_tensor *looked_up(const fyi_parts *parts, crossing rows, int64_t offset) {
    fy_device *device = fyi_device_of(parts->values);
    fy_dtype dtype = fyi_type_of_words(fyi_dtype_of(parts->values));
    sparse_diagonal_arguments a = {rows.first,
                                   rows.end - rows.first,
                                   offset,
                                   device->capabilities.gpu_shaped ? 1 : fyi_run_share(device),
                                   fyi_words_in(dtype),
                                   fyi_dtype_of(parts->indices) == FY_I64};
    fy_tensor *out = fyi_empty("csr_diagonal", device, dtype, &(fy_dims){1, {a.length}});
    fyi_kernel_call call = {"sparse/entries.cl", "sparse_diagonal", FY_U32,
                            FYI_ARGUMENTS(sparse_diagonal_arguments, &a),
                            .steps = (double)a.length * 16 * FYI_STEPS_PER_ACCESS};
    const fy_tensor *operands[] = {fyi_stored(parts->starts), fyi_stored(parts->indices),
                                   fyi_contiguous(parts->values, dtype), out};
    if (fyi_run_items(call, fyi_divide_up(a.length, a.share), FYI_COUNT(operands), operands) !=
        FY_OK)
        return NULL;
    return fyi_in_type(out, fyi_dtype_of(parts->values));
}

fy_tensor *fy_csr_diagonal(const fy_csr *a, int64_t offset) {
    const fyi_parts *parts = fyi_parts_of("csr_diagonal", a);
    if (!parts)
        return NULL;
    crossing rows = rows_of_diagonal(&parts->shape, offset);
    fy_scope scope = fy_scope_begin();
    if (parts->is_tidy || rows.first == rows.end)
        return fyi_finish(scope, looked_up(parts, rows, offset));
    fy_tensor *is_on = fy_equal(fy_sub(parts->indices, fyi_csr_rows(parts)), fy_int(offset));
    fy_tensor *sums =
        fyi_sums_of_rows(parts, fy_where(is_on, parts->values, fy_zeros_like(parts->values)));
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

/* Gives the drafting its operands: the list of bands, and all their values in one vector. */
static fy_status list_bands(fy_device *device, fyi_drafting *d, fy_tensor *const *diagonals,
                            const int64_t *offsets, sparse_band *bands) {
    int64_t count = d->arguments.bands;
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++) {
        crossing rows = rows_of_diagonal(&d->shape, offsets[i]);
        bands[i] = (sparse_band){offsets[i], rows.first, rows.end - rows.first, total,
                                 fy_size(diagonals[i]) > 1};
        total += fy_size(diagonals[i]);
    }
    fy_tensor *values = fyi_empty(d->operation, device, d->dtype, &(fy_dims){1, {total}});
    for (int64_t i = 0; i < count; i++) {
        int64_t end = bands[i].base + fy_size(diagonals[i]);
        FYI_TRY(fy_assign(fy_slice(values, 0, bands[i].base, end, 1), diagonals[i]));
    }
    fy_dims shape = {2, {count, sizeof *bands / sizeof(int64_t)}};
    d->operands[1] = fyi_stored(fy_from_host(device, FY_I64, shape, bands));
    d->operands[2] = fyi_contiguous(values, d->drafted);
    return FY_OK;
}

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
    if (shape.values[0] > INT64_MAX / 2 / width)
        return fyi_fail_null(FY_ERR_MEMORY, "%s: %" PRId64 " rows are too many", operation,
                             shape.values[0]);
    fyi_drafting drafting = {operation,
                             shape,
                             dtype,
                             fyi_type_of_words(dtype),
                             "sparse/entries.cl",
                             "sparse_bands",
                             FY_U32,
                             .steps = shape.values[0] * width,
                             .room = shape.values[0] * width,
                             .work = 4,
                             {.share = fyi_run_share(device), .bands = width},
                             .count = 3};
    sparse_band *bands = fyi_allocate(count * sizeof *bands);
    if (!bands)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_status status = list_bands(device, &drafting, diagonals, offsets, bands);
    free(bands);
    return status == FY_OK ? fyi_csr_finish_drafted(scope, device, &drafting)
                           : fyi_parts_finish(scope, NULL);
}
