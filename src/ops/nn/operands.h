/* Checking and preparing the operands of layers. */
#ifndef FYI_NN_OPERANDS_H
#define FYI_NN_OPERANDS_H

#include "tensor/tensor.h"

/* Checks that the operands are real and on one device, and gives the type of the layer's result. */
static inline fy_status fyi_layer_type(const char *operation, size_t count,
                                       const fy_tensor *const *operands, fy_dtype *dtype) {
    if (!fyi_common_device(operation, count, operands))
        return fyi_last_failure();
    FYI_TRY(fyi_common_type(operation, count, operands, dtype));
    if (fyi_kind_of(*dtype) == FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: it does not take %s", operation, fy_dtype_name(*dtype));
    *dtype = fyi_inexact_type(*dtype);
    return FY_OK;
}

/* Checks an option that may be absent: it is on the device of `peer`, is real, and broadcasts to
 * the shape. `what` names it. */
static inline fy_status fyi_check_layer_option(const char *operation, const char *what,
                                               fy_optional option, const fy_tensor *peer,
                                               const fy_dims *shape) {
    FYI_TRY(fyi_check_optional(operation, option));
    if (!option.tensor)
        return FY_OK;
    fy_dtype unused;
    FYI_TRY(fyi_layer_type(operation, 2, (const fy_tensor *[]){peer, option.tensor}, &unused));
    if (!fyi_shape_broadcasts_to(fyi_shape_of(option.tensor), shape))
        return fyi_fail(FY_ERR_SHAPE, "%s: the shape of the %s, %s, does not broadcast to %s",
                        operation, what, FYI_DIMS_TEXT(fyi_shape_of(option.tensor)),
                        FYI_DIMS_TEXT(shape));
    return FY_OK;
}

/* `x` on a device and in the type in which results of `dtype` are computed. */
static inline const fy_tensor *fyi_widened(const fy_tensor *x, fy_dtype dtype) {
    dtype = fyi_compute_type(dtype);
    return fyi_dtype_of(x) == dtype && !fyi_is_weak(x) ? x : fy_astype(x, dtype);
}

/* `x` in memory and in that type, copied only if it must be converted. */
static inline fy_tensor *fyi_stored_as(const fy_tensor *x, fy_device *device, fy_dtype dtype) {
    bool is_ready = !fyi_is_weak(x) && fyi_dtype_of(x) == dtype;
    return fyi_stored(is_ready ? x : fyi_convert("evaluate", x, device, dtype, fyi_shape_of(x)));
}

/* The same for a tensor that has axes, and is also copied if a row's elements are no neighbours. */
static inline fy_tensor *fyi_stored_rows(const fy_tensor *x, fy_dtype dtype) {
    const fyi_layout *layout = fyi_layout_of(x);
    int64_t last = layout->shape.count - 1;
    bool has_rows = layout->strides[last] == 1 || layout->shape.values[last] <= 1;
    return has_rows && fyi_dtype_of(x) == dtype ? fyi_stored(x) : fyi_contiguous(x, dtype);
}

#endif
