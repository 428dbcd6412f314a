/* From one device to several. */
#include "parallel/parallel.h"

#include <math.h>
#include <stdlib.h>

/* Below this, starting threads takes longer than moving one part after another. */
#define CONCURRENT_BYTES (INT64_C(4) << 20)

typedef struct moves {
    fy_tensor *const *sources;
    fy_device *const *devices;
    fy_tensor **moved; /* by threads that have no scope */
} moves;

static fy_status move_one(size_t index, void *context) {
    const moves *m = context;
    m->moved[index] = fy_to(m->sources[index], m->devices[index]);
    return m->moved[index] ? FY_OK : fyi_last_failure();
}

static fy_status move_at_once(const char *operation, size_t count, fy_tensor **tensors,
                              fy_device *const *devices) {
    moves m = {tensors, devices, fyi_allocate_zeroed(count, sizeof(fy_tensor *))};
    if (!m.moved)
        return FY_ERR_MEMORY;
    fy_status status = fyi_run_on_each(operation, count, devices, move_one, &m);
    for (size_t i = 0; i < count; i++)
        if (m.moved[i])
            tensors[i] = fy_scope_adopt(m.moved[i]);
    free(m.moved);
    return status;
}

fy_status fyi_move_each(const char *operation, size_t count, fy_tensor **tensors,
                        fy_device *const *devices) {
    size_t large = 0;
    for (size_t i = 0; i < count; i++) {
        if (!devices[i])
            continue;
        if (!fyi_present(operation, tensors[i]))
            return fyi_last_failure();
        large +=
            fyi_device_of(tensors[i]) != devices[i] && fy_nbytes(tensors[i]) >= CONCURRENT_BYTES;
    }
    /* While the CPU is forced no other device can be current, yet tensors may still move to it. */
    if (large > 1 && !fy_is_cpu_forced())
        return move_at_once(operation, count, tensors, devices);
    for (size_t i = 0; i < count; i++)
        if (devices[i] && !(tensors[i] = fy_to(tensors[i], devices[i])))
            return fyi_fail(fyi_last_failure(), "%s: part %zu, on %s: %s", operation, i,
                            devices[i]->name, fy_error_message());
    return FY_OK;
}

static fy_status bounds_by_shares(const char *operation, int64_t length, size_t count,
                                  const double *shares, int64_t *bounds) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += shares[i];
        if (shares[i] < 0 || !isfinite(total))
            return fyi_fail(FY_ERR_ARGUMENT, "%s: share %zu is %s", operation, i,
                            shares[i] < 0 ? "negative" : "NaN or too large");
    }
    if (total == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: all %zu shares are 0", operation, count);
    double so_far = 0;
    for (size_t i = 0; i < count; i++) {
        so_far += shares[i];
        double end = round(so_far / total * (double)length);
        bounds[i + 1] = end < (double)length && i + 1 < count ? (int64_t)end : length;
    }
    return FY_OK;
}

fy_status fyi_split_bounds(const char *operation, int64_t length, size_t count,
                           const double *shares, int64_t *bounds) {
    bounds[0] = 0;
    if (shares)
        return bounds_by_shares(operation, length, count, shares, bounds);
    int64_t parts = (int64_t)count;
    for (int64_t i = 0; i < parts; i++)
        bounds[i + 1] = bounds[i] + length / parts + (i < length % parts);
    return FY_OK;
}

static fy_status check_spread(const char *operation, const fy_tensor *x, size_t count,
                              fy_device *const *devices, fy_tensor **results) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    if (!results)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the list for the results is NULL", operation);
    return fyi_devices_check(operation, count, devices);
}

static fy_status split(const fy_tensor *x, int axis, size_t count, fy_device *const *devices,
                       fy_tensor **parts, const fy_parallel_split_options *given) {
    const char *operation = "parallel_split";
    fy_parallel_split_options options;
    FYI_TRY(check_spread(operation, x, count, devices, parts));
    FYI_TRY(fyi_options_read(operation, given, &options, sizeof options));
    FYI_TRY(fyi_axis_resolve(operation, axis, fy_ndim(x), &axis));
    int64_t *bounds = fyi_allocate_zeroed(count + 1, sizeof *bounds);
    if (!bounds)
        return FY_ERR_MEMORY;
    fy_status status = fyi_split_bounds(operation, fy_dim(x, axis), count, options.shares, bounds);
    for (size_t i = 0; i < count && status == FY_OK; i++)
        parts[i] = fy_slice(x, axis, bounds[i], bounds[i + 1], 1);
    free(bounds);
    return status == FY_OK ? fyi_move_each(operation, count, parts, devices) : status;
}

fy_status fy_parallel_split(const fy_tensor *x, int axis, size_t count, fy_device *const *devices,
                            fy_tensor **results, const fy_parallel_split_options *options) {
    fy_scope scope = fy_scope_begin();
    return fyi_finish_list(scope, split(x, axis, count, devices, results, options), count, results);
}

static fy_status broadcast(const fy_tensor *x, size_t count, fy_device *const *devices,
                           fy_tensor **copies) {
    FYI_TRY(check_spread("parallel_broadcast", x, count, devices, copies));
    /* A pending or strided tensor is packed once, not once for each device. */
    fy_tensor *packed = fyi_storage_of(x) ? fyi_contiguous(x, FY_DEFAULT_TYPE) : (fy_tensor *)x;
    for (size_t i = 0; i < count; i++)
        copies[i] = packed;
    return fyi_move_each("parallel_broadcast", count, copies, devices);
}

fy_status fy_parallel_broadcast(const fy_tensor *x, size_t count, fy_device *const *devices,
                                fy_tensor **results) {
    fy_scope scope = fy_scope_begin();
    return fyi_finish_list(scope, broadcast(x, count, devices, results), count, results);
}
