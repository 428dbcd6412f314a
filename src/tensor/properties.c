/* What can be asked of tensors without evaluating them. */
#include "tensor/tensor.h"

fy_device *fy_device_of(const fy_tensor *x) {
    if (!fyi_present("device_of", x))
        return NULL;
    return fyi_device_of(x) ? fyi_device_of(x) : fy_device_current();
}

fy_dtype fy_dtype_of(const fy_tensor *x) {
    return fyi_present("dtype_of", x) ? fyi_dtype_of(x) : FY_DEFAULT_TYPE;
}

int fy_ndim(const fy_tensor *x) {
    return fyi_present("ndim", x) ? (int)fyi_shape_of(x)->count : -1;
}

fy_dims fy_shape(const fy_tensor *x) {
    if (!fyi_present("shape", x))
        return (fy_dims){.count = FYI_DIMS_FAILED};
    return fy_dims_from((size_t)fyi_shape_of(x)->count, fyi_shape_of(x)->values);
}

fy_dims fy_strides(const fy_tensor *x) {
    if (!fyi_present("strides", x))
        return (fy_dims){.count = FYI_DIMS_FAILED};
    return fy_dims_from((size_t)fyi_shape_of(x)->count, fyi_layout_of(x)->strides);
}

int64_t fy_dim(const fy_tensor *x, int axis) {
    if (!fyi_present("dim", x) ||
        fyi_axis_resolve("dim", axis, fyi_shape_of(x)->count, &axis) != FY_OK)
        return -1;
    return fyi_shape_of(x)->values[axis];
}

int64_t fy_size(const fy_tensor *x) {
    return fyi_present("size", x) ? fyi_shape_size(fyi_shape_of(x)) : -1;
}

int64_t fy_nbytes(const fy_tensor *x) {
    return fyi_present("nbytes", x) ? fy_size(x) * (int64_t)fy_dtype_size(fyi_dtype_of(x)) : -1;
}

bool fy_is_contiguous(const fy_tensor *x) {
    return fyi_present("is_contiguous", x) && fyi_layout_is_contiguous(fyi_layout_of(x));
}
