/* Where the non-zero elements are. */
#include "kernel/kernel.h"
#include "tensor/interval.h"

#include "index/search_arguments.h"

#define CPU_CHUNK 65536

/* `flags` is a contiguous bool tensor with elements. */
static fy_tensor *list_true(const char *operation, const fy_tensor *flags) {
    fy_device *device = fyi_device_of(flags);
    fyi_address address = fyi_address_of(flags);
    nonzero_arguments n = {.count = fy_size(flags), .chunk = CPU_CHUNK, .counts_only = 1};
    fyi_kernel_call call = {.file = "index/nonzero.cl",
                            .entry = "nonzero",
                            .dtype = FY_U64,
                            FYI_ARGUMENTS(nonzero_arguments, &n),
                            .addresses = {address, address, address}};
    if (device->capabilities.gpu_shaped) {
        call.file = "index/nonzero_gpu.cl";
        call.group_size = fyi_usual_group(device);
        call.local_bytes =
            call.group_size * (sizeof(int32_t) + NONZERO_GPU_EACH * sizeof(uint16_t));
        size_t items;
        if (fyi_kernel_group_size(device, &call, &items) != FY_OK)
            return NULL;
        n.chunk = (int64_t)items * NONZERO_GPU_EACH;
    }
    call.groups = fyi_divide_up(n.count, n.chunk);
    fy_tensor *counts = fyi_empty(operation, device, FY_I64, &(fy_dims){1, {call.groups}});
    if (!counts)
        return NULL;
    call.addresses[1] = call.addresses[2] = fyi_address_of(counts);
    if (fyi_kernel_run(device, &call) != FY_OK)
        return NULL;

    fy_tensor *starts = fy_cumulative_sum(counts, 0, true);
    int64_t total;
    if (fy_item_int(fy_select(starts, 0, -1), &total) != FY_OK)
        return NULL;
    fy_tensor *positions = fyi_empty(operation, device, FY_I64, &(fy_dims){1, {total}});
    if (!positions || total == 0)
        return positions;
    n.counts_only = 0;
    call.addresses[1] = fyi_address_of(starts);
    call.addresses[2] = fyi_address_of(positions);
    return fyi_kernel_run(device, &call) == FY_OK ? fyi_known_below(positions, n.count) : NULL;
}

static fy_tensor *flat_positions(const char *operation, const fy_tensor *x) {
    fy_tensor *flags = fyi_contiguous(x, FY_BOOL);
    if (!flags)
        return NULL;
    return fy_size(flags) > 0
               ? list_true(operation, flags)
               : fyi_empty(operation, fyi_device_of(flags), FY_I64, &(fy_dims){1, {0}});
}

fy_tensor *fy_flatnonzero(const fy_tensor *x) {
    if (!fyi_present("flatnonzero", x))
        return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, flat_positions("flatnonzero", x));
}

/* The rows stay pending, so that a copy of one is known to lie within its own axis. */
static fy_tensor *coordinates_of(fy_tensor *flat, const fy_dims *shape) {
    if (fy_size(flat) == 0)
        return fyi_empty("nonzero", fyi_device_of(flat), FY_I64, &(fy_dims){2, {shape->count, 0}});
    flat = fy_reshape(flat, FY_DIMS(1, fy_size(flat)));
    fy_tensor *result = NULL;
    int64_t stride = 1;
    for (int64_t axis = shape->count - 1; axis >= 0; axis--) {
        fy_tensor *row = stride > 1 ? fy_floor_divide(flat, fy_int(stride)) : flat;
        if (axis > 0)
            row = fy_remainder(row, fy_int(shape->values[axis]));
        result = axis == shape->count - 1 ? row : fyi_join(row, result, 0);
        stride *= shape->values[axis];
    }
    return result;
}

fy_tensor *fy_nonzero(const fy_tensor *x) {
    if (!fyi_present("nonzero", x))
        return NULL;
    if (fy_ndim(x) == 0)
        return fyi_fail_null(FY_ERR_SHAPE, "nonzero: a 0-d tensor has no coordinates");
    fy_scope scope = fy_scope_begin();
    fy_tensor *flat = flat_positions("nonzero", x);
    return fyi_finish(scope, flat ? coordinates_of(flat, fyi_shape_of(x)) : NULL);
}
