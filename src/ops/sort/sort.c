/* Sorting along any axis. */
#include "ops/sort/sort.h"

#include <inttypes.h>

fy_status fyi_check_ordered(const char *operation, fy_dtype dtype) {
    if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: %s has no order", operation, fy_dtype_name(dtype));
    return FY_OK;
}

static fy_status check(const char *operation, const fy_tensor *x, int *axis) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    FYI_TRY(fyi_axis_resolve(operation, *axis, fy_ndim(x), axis));
    return fyi_check_ordered(operation, fyi_dtype_of(x));
}

/* The first `kept` of each row, moved back to `axis`, in row-major order. */
static fy_tensor *restored(fy_tensor *rows, int axis, int64_t kept) {
    if (axis == fy_ndim(rows) - 1 && fy_dim(rows, -1) == kept)
        return rows;
    return fy_copy(fy_moveaxis(fy_slice(rows, -1, 0, kept, 1), FY_DIMS(-1), FY_DIMS(axis)));
}

/* Makes the values and the positions, each only if there is a place for it. */
static fy_status sort_along(const fy_tensor *x, int axis, fyi_sort_request request,
                            fy_tensor **values, fy_tensor **positions) {
    fy_scope scope = fy_scope_begin();
    fy_dims shape = *fyi_shape_of(x);
    shape.values[axis] = request.kept;
    request.with_positions = positions != NULL;
    fyi_sorted sorted = {0};
    fy_status status = FY_OK;
    if (fyi_shape_size(&shape) == 0) {
        sorted.values = fyi_empty(request.operation, fyi_device_of(x), fyi_dtype_of(x), &shape);
        sorted.positions = fyi_empty(request.operation, fyi_device_of(x), FY_I64, &shape);
    } else {
        status = fyi_sort_rows(fy_moveaxis(x, FY_DIMS(axis), FY_DIMS(-1)), request, &sorted);
        if (status == FY_OK && values)
            sorted.values = restored(sorted.values, axis, request.kept);
        if (status == FY_OK && positions)
            sorted.positions = restored(sorted.positions, axis, request.kept);
    }
    return fyi_finish_several(scope, status, FY_LIST(sorted.values, sorted.positions),
                              (fy_tensor * *[]){values, positions});
}

static fy_status sort_whole(const char *operation, const fy_tensor *x, int axis, bool descending,
                            fy_tensor **values, fy_tensor **positions) {
    FYI_TRY(check(operation, x, &axis));
    return sort_along(x, axis, (fyi_sort_request){operation, fy_dim(x, axis), descending}, values,
                      positions);
}

fy_status fyi_sort_with_positions(const char *operation, const fy_tensor *x, int axis,
                                  fy_tensor **values, fy_tensor **positions) {
    return sort_whole(operation, x, axis, false, values, positions);
}

fy_tensor *fy_sort(const fy_tensor *x, int axis, bool descending) {
    fy_tensor *values = NULL;
    sort_whole("sort", x, axis, descending, &values, NULL);
    return values;
}

fy_tensor *fy_argsort(const fy_tensor *x, int axis, bool descending) {
    fy_tensor *positions = NULL;
    sort_whole("argsort", x, axis, descending, NULL, &positions);
    return positions;
}

fy_status fy_top_k(const fy_tensor *x, int64_t k, int axis, bool largest, fy_tensor **values,
                   fy_tensor **indices) {
    if (values)
        *values = NULL;
    if (indices)
        *indices = NULL;
    FYI_TRY(check("top_k", x, &axis));
    if (k < 0 || k > fy_dim(x, axis))
        return fyi_fail(FY_ERR_ARGUMENT, "top_k: k is %" PRId64 ", and axis %d has length %" PRId64,
                        k, axis, fy_dim(x, axis));
    return sort_along(x, axis, (fyi_sort_request){"top_k", k, largest}, values, indices);
}
