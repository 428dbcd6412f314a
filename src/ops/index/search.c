/* Binary search. */
#include "ops/index/search.h"

#include "kernel/kernel.h"
#include "ops/basic/compare.h"
#include "tensor/interval.h"

fy_status fyi_bisect(const char *entry, search_arguments s, size_t local_bytes,
                     const fy_tensor *sorted, const fy_tensor *values, fy_tensor *out) {
    sorted = fyi_contiguous(sorted, FY_DEFAULT_TYPE);
    values = sorted ? fyi_contiguous(values, FY_DEFAULT_TYPE) : NULL;
    if (!values)
        return fyi_last_failure();
    s.order = fyi_order_of(fyi_dtype_of(values), false);
    s.length = fy_size(sorted);
    s.count = fy_size(values);
    bool gpu_shaped = fyi_device_of(out)->capabilities.gpu_shaped;
    int probes = 2;
    for (int64_t left = s.length; left > 1; left /= 2)
        probes++;
    fyi_kernel_call call = {
        .file = "index/bisect.cl",
        .entry = entry,
        .dtype = fyi_unsigned_type(fy_dtype_size(fyi_dtype_of(values))),
        FYI_ARGUMENTS(search_arguments, &s),
        .addresses = {fyi_address_of(sorted), fyi_address_of(values), fyi_address_of(out)},
        .groups = fyi_divide_up(s.count, s.chunk),
        .group_size = fyi_usual_group(fyi_device_of(out)),
        .local_bytes = gpu_shaped ? local_bytes : 0,
        .steps = (double)s.count * probes * FYI_STEPS_PER_ACCESS};
    return fyi_kernel_run(fyi_device_of(out), &call);
}

fy_tensor *fyi_search(const char *operation, const fy_tensor *sorted, const fy_tensor *values,
                      int side) {
    if (!sorted || !values)
        return NULL;
    fy_device *device = fyi_device_of(values);
    if (fy_size(sorted) == 0 || fy_size(values) == 0)
        return fy_full(device, FY_I64, fy_shape(values), fy_int(side == SEARCH_EXACT ? -1 : 0));
    fy_tensor *out = fyi_empty(operation, device, FY_I64, fyi_shape_of(values));
    search_arguments s = {.chunk = device->capabilities.gpu_shaped ? device->tuning.group_size
                                                                   : FYI_SEARCH_CPU_CHUNK,
                          .side = side};
    if (!out || fyi_bisect("search", s, 0, sorted, values, out) != FY_OK)
        return NULL;
    return fyi_known_within(out, (fyi_interval){side == SEARCH_EXACT ? -1 : 0, fy_size(sorted)});
}

static fy_status check_sorter(const fy_tensor *sorted, const fy_tensor *sorter) {
    if (!fyi_is_integer(fyi_dtype_of(sorter)))
        return fyi_fail(FY_ERR_TYPE, "searchsorted: the sorter must hold integers, not %s",
                        fy_dtype_name(fyi_dtype_of(sorter)));
    if (!fyi_dims_equal(fyi_shape_of(sorted), fyi_shape_of(sorter)))
        return fyi_fail(FY_ERR_SHAPE, "searchsorted: the sorter has shape %s, and the list %s",
                        FYI_DIMS_TEXT(fyi_shape_of(sorter)), FYI_DIMS_TEXT(fyi_shape_of(sorted)));
    return FY_OK;
}

fy_status fyi_check_lookup(const char *operation, const fy_tensor *list, const fy_tensor *values,
                           fy_device **device, fy_dtype *dtype) {
    *device = fyi_common_device(operation, 2, (const fy_tensor *[]){list, values});
    if (!*device)
        return fyi_last_failure();
    if (fyi_meet_exactly(list, values))
        return fyi_check_pair(operation, list, values, dtype);
    *dtype = fyi_dtype_of(list) == FY_BOOL ? FY_U8 : fyi_dtype_of(list);
    return FY_OK;
}

fy_status fyi_check_search(const char *operation, const char *list_name, const fy_tensor *list,
                           const fy_tensor *values, fy_device **device, fy_dtype *dtype) {
    FYI_TRY(fyi_check_lookup(operation, list, values, device, dtype));
    if (fy_ndim(list) != 1)
        return fyi_fail(FY_ERR_SHAPE, "%s: the %s must have one axis, not shape %s", operation,
                        list_name, FYI_DIMS_TEXT(fyi_shape_of(list)));
    FYI_TRY(fyi_check_ordered(operation, *dtype));
    return fyi_check_ordered(operation, fyi_dtype_of(values));
}

fy_tensor *fyi_operand(const char *operation, const fy_tensor *x, fy_device *device,
                       fy_dtype dtype) {
    if (!x)
        return NULL;
    if (fyi_storage_of(x) && fyi_dtype_of(x) == dtype)
        return fyi_view(x, fyi_layout_of(x));
    return fyi_convert(operation, x, device, dtype, fyi_shape_of(x));
}

/* The elements below a value are those below its ceiling in their type, and those up to it are
 * those up to its floor. Some values have none, and NaN comes last. */
static fy_tensor *search_across_types(const char *operation, const fy_tensor *sorted,
                                      const fy_tensor *values, bool right) {
    fy_tensor *bound =
        fyi_bound_in_type(values, fyi_device_of(sorted), fyi_dtype_of(sorted), !right);
    fy_tensor *places = fyi_search(operation, sorted, bound, right ? SEARCH_RIGHT : SEARCH_LEFT);
    fy_tensor *end = fy_int(fy_size(sorted));
    if (!right)
        return fy_where(fy_greater_equal(bound, values), places, end);
    fy_tensor *outside = fy_where(fy_greater(bound, values), fy_int(0), end);
    return fy_where(fy_less_equal(bound, values), places, outside);
}

fy_tensor *fy_searchsorted(const fy_tensor *sorted, const fy_tensor *values,
                           const fy_searchsorted_options *options) {
    const char *operation = "searchsorted";
    fy_searchsorted_options chosen;
    fy_device *device;
    fy_dtype dtype;
    if (fyi_check_search(operation, "sorted list", sorted, values, &device, &dtype) != FY_OK ||
        fyi_options_read(operation, options, &chosen, sizeof chosen) != FY_OK ||
        fyi_check_optional(operation, chosen.sorter) != FY_OK ||
        (chosen.sorter.tensor && check_sorter(sorted, chosen.sorter.tensor) != FY_OK))
        return NULL;
    bool meet = fyi_meet_exactly(sorted, values);
    fy_scope scope = fy_scope_begin();
    if (chosen.sorter.tensor)
        sorted = fy_take(sorted, chosen.sorter.tensor, 0, FY_INDEX_CHECK);
    sorted = fyi_operand(operation, sorted, device, dtype);
    if (sorted && !meet)
        return fyi_finish(scope, search_across_types(operation, sorted, values, chosen.right));
    return fyi_finish(scope,
                      fyi_search(operation, sorted, fyi_operand(operation, values, device, dtype),
                                 chosen.right ? SEARCH_RIGHT : SEARCH_LEFT));
}
