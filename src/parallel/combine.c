/* From several devices to one, and back to all. */
#include "parallel/parallel.h"

#include <stdlib.h>

fy_status fyi_combiner_check(const char *operation, fy_combiner combiner, bool may_concat) {
    if (combiner == FY_COMBINE_CONCAT && !may_concat)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: FY_COMBINE_CONCAT is no reduction; gather the parts",
                        operation);
    if ((unsigned)combiner > FY_COMBINE_MAX)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: %d is not a combiner", operation, (int)combiner);
    return FY_OK;
}

static fy_status check_parts(const char *operation, size_t count, fy_tensor *const *parts,
                             fy_combiner combiner, int axis) {
    FYI_TRY(fyi_check_list(operation, "parts", count, parts));
    if (count == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the list of parts is empty", operation);
    bool joins = combiner == FY_COMBINE_CONCAT;
    const fy_dims *first = fyi_shape_of(parts[0]);
    if (joins)
        FYI_TRY(fyi_axis_resolve(operation, axis, first->count, &axis));
    for (size_t i = 1; i < count; i++) {
        fy_dims shape = *fyi_shape_of(parts[i]);
        if (joins)
            shape.values[axis] = first->values[axis];
        if (!fyi_dims_equal(&shape, first))
            return fyi_fail(FY_ERR_SHAPE, "%s: shape %s of part %zu does not match %s%s", operation,
                            FYI_DIMS_TEXT(fyi_shape_of(parts[i])), i, FYI_DIMS_TEXT(first),
                            joins ? " on the other axes" : "");
        if (fyi_dtype_of(parts[i]) != fyi_dtype_of(parts[0]))
            return fyi_fail(FY_ERR_TYPE, "%s: part %zu has type %s, and part 0 has %s", operation,
                            i, fy_dtype_name(fyi_dtype_of(parts[i])),
                            fy_dtype_name(fyi_dtype_of(parts[0])));
    }
    if (combiner >= FY_COMBINE_MIN && fyi_holds_complex(parts[0]))
        return fyi_fail(FY_ERR_TYPE, "%s: complex numbers (%s) have no order", operation,
                        fy_dtype_name(fyi_dtype_of(parts[0])));
    return FY_OK;
}

static fy_tensor *fold(size_t count, fy_tensor *const *parts, fy_combiner combiner) {
    static fy_tensor *(*const steps[])(const fy_tensor *, const fy_tensor *) = {
        [FY_COMBINE_SUM] = fy_add,
        [FY_COMBINE_PROD] = fy_mul,
        [FY_COMBINE_MIN] = fy_minimum,
        [FY_COMBINE_MAX] = fy_maximum,
    };
    fy_dtype dtype = fyi_dtype_of(parts[0]);
    bool narrow = dtype == FY_F16 || dtype == FY_BF16;
    fy_tensor *result = narrow ? fy_astype(parts[0], FY_F32) : parts[0];
    for (size_t i = 1; i < count; i++)
        result = steps[combiner](result, parts[i]);
    /* Left pending, it would keep a copy of every part alive. */
    result = fy_astype(result, dtype);
    return fy_eval(1, &result) == FY_OK ? result : NULL;
}

fy_tensor *fyi_combine(const char *operation, size_t count, fy_tensor *const *parts,
                       fy_combiner combiner, int axis, fy_device *device) {
    if (check_parts(operation, count, parts, combiner, axis) != FY_OK ||
        !fyi_present(operation, device))
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor **moved = fyi_allocate_zeroed(count, sizeof *moved);
    fy_device **devices = moved ? fyi_allocate_zeroed(count, sizeof *devices) : NULL;
    fy_tensor *result = NULL;
    for (size_t i = 0; devices && i < count; i++) {
        moved[i] = parts[i];
        devices[i] = fyi_device_of(parts[i]) != device ? device : NULL;
    }
    /* Every device gets its pending work before the first is waited for. */
    if (devices && fy_eval(count, parts) == FY_OK &&
        fyi_move_each(operation, count, moved, devices) == FY_OK)
        result = combiner == FY_COMBINE_CONCAT ? fy_concat(count, moved, axis)
                                               : fold(count, moved, combiner);
    free(devices);
    free(moved);
    return fyi_finish(scope, result);
}

fy_tensor *fy_parallel_gather(size_t count, fy_tensor *const *parts, int axis, fy_device *device) {
    return fyi_combine("parallel_gather", count, parts, FY_COMBINE_CONCAT, axis, device);
}

fy_tensor *fy_parallel_reduce(size_t count, fy_tensor *const *parts, fy_combiner combiner,
                              fy_device *device) {
    if (fyi_combiner_check("parallel_reduce", combiner, false) != FY_OK)
        return NULL;
    return fyi_combine("parallel_reduce", count, parts, combiner, 0, device);
}

/* One device combines and the others get copies, so that their bits agree whatever their makers. */
static fy_status combine_and_spread(const char *operation, size_t count, fy_tensor *const *parts,
                                    fy_combiner combiner, int axis, fy_tensor **copies) {
    fy_device **devices = fyi_allocate_zeroed(count, sizeof *devices);
    if (!devices)
        return FY_ERR_MEMORY;
    fy_tensor *whole = fyi_combine(operation, count, parts, combiner, axis, fy_device_of(parts[0]));
    for (size_t i = 0; i < count; i++) {
        copies[i] = whole;
        devices[i] = i > 0 ? fy_device_of(parts[i]) : NULL;
    }
    fy_status status =
        whole ? fyi_move_each(operation, count, copies, devices) : fyi_last_failure();
    free(devices);
    return status;
}

/* `status` is that of the checks so far. */
static fy_status combine_for_all(const char *operation, fy_status status, size_t count,
                                 fy_tensor *const *parts, fy_combiner combiner, int axis,
                                 fy_tensor **results) {
    if (status == FY_OK)
        status = check_parts(operation, count, parts, combiner, axis);
    if (status == FY_OK && !results)
        status = fyi_fail(FY_ERR_ARGUMENT, "%s: the list for the results is NULL", operation);
    fy_scope scope = fy_scope_begin();
    fy_tensor **copies = status == FY_OK ? fyi_allocate_zeroed(count, sizeof *copies) : NULL;
    if (status == FY_OK)
        status = copies ? combine_and_spread(operation, count, parts, combiner, axis, copies)
                        : FY_ERR_MEMORY;
    status = fyi_finish_list(scope, status, count, copies);
    for (size_t i = 0; results && i < count && (status == FY_OK || results != parts); i++)
        results[i] = copies ? copies[i] : NULL;
    free(copies);
    return status;
}

fy_status fy_parallel_all_gather(size_t count, fy_tensor *const *parts, int axis,
                                 fy_tensor **results) {
    return combine_for_all("parallel_all_gather", FY_OK, count, parts, FY_COMBINE_CONCAT, axis,
                           results);
}

fy_status fy_parallel_all_reduce(size_t count, fy_tensor *const *parts, fy_combiner combiner,
                                 fy_tensor **results) {
    const char *operation = "parallel_all_reduce";
    return combine_for_all(operation, fyi_combiner_check(operation, combiner, false), count, parts,
                           combiner, 0, results);
}
