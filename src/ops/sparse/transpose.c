/* The transpose of a CSR matrix: a stable sort of its entries by column. */
#include "ops/sparse/runs.h"

#define LEAST_PART 65536 /* entries */

/* Each part counts in a table of its own, so there are no more than the entries repay. */
static fy_csr *finish_counted(fy_scope scope, const fyi_parts *from, const fy_dims *shape) {
    const char *operation = "csr_transpose";
    fy_device *device = fyi_device_of(from->values);
    fy_dtype dtype = fyi_type_of_words(fyi_dtype_of(from->values));
    int64_t count = fy_size(from->values);
    int64_t columns = shape->values[0];
    int64_t parts = fyi_max(
        1, fyi_min(device->capabilities.compute_units, count / fyi_max(columns, LEAST_PART)));
    sparse_transpose_arguments a = {shape->values[1], columns, parts, fyi_words_in(dtype)};
    fy_tensor *starts = fyi_empty(operation, device, FY_I64, &(fy_dims){1, {columns + 1}});
    fy_tensor *rows = fyi_empty(operation, device, FY_I32, fyi_shape_of(from->values));
    fy_tensor *values = fyi_empty(operation, device, dtype, fyi_shape_of(from->values));
    const fy_tensor *operands[] = {
        fyi_stored(from->starts),
        fyi_stored(from->indices),
        fyi_contiguous(from->values, dtype),
        fyi_empty(operation, device, FY_I32, &(fy_dims){2, {parts, columns}}),
        starts,
        rows,
        values};
    fyi_kernel_call call = {"sparse/transpose.cl", "sparse_transpose", FY_U32,
                            FYI_ARGUMENTS(sparse_transpose_arguments, &a),
                            .steps = (double)(4 * count + columns) * FYI_STEPS_PER_ACCESS};
    for (a.stage = TRANSPOSE_COUNT; a.stage <= TRANSPOSE_PLACE; a.stage++)
        if (fyi_run_items(call, a.stage == TRANSPOSE_SCAN ? 1 : parts, FYI_COUNT(operands),
                          operands) != FY_OK)
            return fyi_parts_finish(scope, NULL);
    return fyi_csr_finish(scope, shape, fyi_in_type(values, fyi_dtype_of(from->values)), rows,
                          starts, from->is_tidy);
}

/* A GPU has too many work-items for a table each, and sorts by digits instead. */
fy_csr *fy_csr_transpose(const fy_csr *a) {
    const fyi_parts *parts = fyi_parts_of("csr_transpose", a);
    if (!parts)
        return NULL;
    fy_dims shape = {2, {parts->shape.values[1], parts->shape.values[0]}};
    fy_scope scope = fy_scope_begin();
    if (!fyi_device_of(parts->values)->capabilities.gpu_shaped &&
        fyi_max(fy_csr_count(a), fyi_max(shape.values[0], shape.values[1])) <= INT32_MAX)
        return finish_counted(scope, parts, &shape);
    fy_tensor *order = fy_argsort(parts->indices, 0, false);
    return fyi_csr_finish(
        scope, &shape, fyi_taken(parts->values, order), fyi_taken(fyi_csr_rows(parts), order),
        fyi_row_starts(fyi_taken(parts->indices, order), shape.values[0], 1), parts->is_tidy);
}
