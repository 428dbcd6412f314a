/* The public calls that write by indices or a mask. */
#include "ops/basic/elementwise.h"
#include "ops/index/index.h"

/* A masked write to rows this short goes over all of them rather than find the true ones. */
#define SHORT_ROW 4

/* As in NumPy, the values may have more axes than their places if those have length 1. */
static fy_dims without_leading_ones(const fy_tensor *values, int64_t rank) {
    const fy_dims *shape = fyi_shape_of(values);
    int64_t skipped = 0;
    while (shape->count - skipped > rank && shape->values[skipped] == 1)
        skipped++;
    return fy_dims_from((size_t)(shape->count - skipped), shape->values + skipped);
}

/* The values with the type and the device of `x`, in a shape that broadcasts to `places`. */
static fy_tensor *fitted(const char *operation, const fy_tensor *x, const fy_tensor *values,
                         const fy_dims *places) {
    fy_device *device = fyi_common_device(operation, 2, (const fy_tensor *[]){x, values});
    if (!device)
        return NULL;
    fy_dims shape = without_leading_ones(values, places->count);
    if (!fyi_shape_broadcasts_to(&shape, places))
        return fyi_fail_null(FY_ERR_SHAPE, "%s: values of shape %s do not broadcast to %s",
                             operation, FYI_DIMS_TEXT(fyi_shape_of(values)), FYI_DIMS_TEXT(places));
    if (fyi_is_weak(values) || fyi_dtype_of(values) != fyi_dtype_of(x))
        values = fyi_convert(operation, values, device, fyi_dtype_of(x), fyi_shape_of(values));
    return fy_reshape(values, shape);
}

/* Ends the scope in which the selection was made with `status`. */
static fy_status write_selected(fy_scope scope, fy_status status, fy_tensor *x,
                                const fyi_selection *selection, const fy_tensor *values,
                                int action) {
    if (status == FY_OK && fyi_is_weak(x))
        status =
            fyi_fail(FY_ERR_ARGUMENT, "%s: a weak scalar cannot be written", selection->operation);
    if (status == FY_OK) {
        values = fitted(selection->operation, x, values, &selection->layout.shape);
        status = values ? fyi_scatter(x, selection, values, action) : fyi_last_failure();
    }
    return fyi_finish_status(scope, status);
}

fy_status fy_put(fy_tensor *x, const fy_tensor *indices, const fy_tensor *values, int axis,
                 fy_index_mode mode) {
    if (!fyi_present("put", values))
        return fyi_last_failure();
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_select_axis("put", x, indices, axis, mode, &selection);
    return write_selected(scope, status, x, &selection, values, INDEX_SCATTER);
}

fy_status fy_put_along_axis(fy_tensor *x, const fy_tensor *indices, const fy_tensor *values,
                            int axis, fy_index_mode mode) {
    if (!fyi_present("put_along_axis", values))
        return fyi_last_failure();
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_select_along("put_along_axis", x, indices, axis, mode, true, &selection);
    return write_selected(scope, status, x, &selection, values, INDEX_SCATTER);
}

static fy_status scatter(fy_tensor *x, const fy_dims *axes, size_t count, fy_tensor *const *indices,
                         const fy_tensor *values, fy_index_mode mode, int action) {
    static const char *const names[] = {[INDEX_SCATTER] = "scatter",
                                        [INDEX_ADD] = "scatter_add",
                                        [INDEX_MULTIPLY] = "scatter_mul",
                                        [INDEX_MAXIMUM] = "scatter_max",
                                        [INDEX_MINIMUM] = "scatter_min"};
    const char *operation = names[action];
    if (!fyi_present(operation, values))
        return fyi_last_failure();
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_select_axes(operation, x, axes, count, indices, mode, &selection);
    if (status == FY_OK && action >= INDEX_MAXIMUM && fyi_holds_complex(x))
        status = fyi_fail(FY_ERR_TYPE, "%s: it does not take %s", operation,
                          fy_dtype_name(fyi_dtype_of(x)));
    return write_selected(scope, status, x, &selection, values, action);
}

fy_status fy_scatter(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                     const fy_tensor *values, fy_index_mode mode) {
    return scatter(x, &axes, count, indices, values, mode, INDEX_SCATTER);
}

fy_status fy_scatter_add(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                         const fy_tensor *values, fy_index_mode mode) {
    return scatter(x, &axes, count, indices, values, mode, INDEX_ADD);
}

fy_status fy_scatter_mul(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                         const fy_tensor *values, fy_index_mode mode) {
    return scatter(x, &axes, count, indices, values, mode, INDEX_MULTIPLY);
}

fy_status fy_scatter_max(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                         const fy_tensor *values, fy_index_mode mode) {
    return scatter(x, &axes, count, indices, values, mode, INDEX_MAXIMUM);
}

fy_status fy_scatter_min(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                         const fy_tensor *values, fy_index_mode mode) {
    return scatter(x, &axes, count, indices, values, mode, INDEX_MINIMUM);
}

/* Sets `*done` if every true element gets the same row, which is then an elementwise choice. */
static fy_status put_everywhere(fy_tensor *x, const fy_tensor *given, const fy_tensor *values,
                                bool *done) {
    const char *operation = "put_masked";
    const fy_tensor *placed = fyi_present(operation, x) ? fyi_placed(x) : NULL;
    fy_tensor *mask = placed ? fyi_checked_mask(operation, placed, given, 0) : NULL;
    if (!mask)
        return fyi_last_failure();
    fy_dims lined_up = *fyi_shape_of(mask);
    fy_dims row = fy_dims_from((size_t)(fy_ndim(x) - lined_up.count),
                               fyi_shape_of(x)->values + lined_up.count);
    *done = fyi_storage_of(x) && fy_size(mask) > 0 &&
            without_leading_ones(values, row.count).count <= row.count &&
            (!fyi_device_of(mask)->capabilities.host_memory || fyi_shape_size(&row) <= SHORT_ROW);
    if (!*done)
        return FY_OK;
    while (lined_up.count < fy_ndim(x))
        lined_up.values[lined_up.count++] = 1;
    if (fyi_device_of(mask) != fyi_device_of(x))
        mask = fy_to(mask, fyi_device_of(x));
    if (row.count > 0)
        mask = fy_reshape(mask, lined_up);
    return fy_assign(x, fy_where(mask, fitted(operation, x, values, &row), x));
}

fy_status fy_put_masked(fy_tensor *x, const fy_tensor *mask, const fy_tensor *values) {
    if (!fyi_present("put_masked", values))
        return fyi_last_failure();
    fyi_selection selection;
    bool done = false;
    fy_scope scope = fy_scope_begin();
    fy_status status = put_everywhere(x, mask, values, &done);
    if (status != FY_OK || done)
        return fyi_finish_status(scope, status);
    status = fyi_select_masked("put_masked", x, mask, &selection);
    return write_selected(scope, status, x, &selection, values, INDEX_SCATTER);
}
