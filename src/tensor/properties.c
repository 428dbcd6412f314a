/* What can be asked of tensors without evaluating them. */
#include "tensor/tensor.h"

fy_device *fy_device_of(const fy_tensor *x) {
    if (!fyi_present("device_of", x))
        return NULL;
    return x->device ? x->device : fy_device_current();
}

fy_dtype fy_dtype_of(const fy_tensor *x) {
    return fyi_present("dtype_of", x) ? x->dtype : FY_DEFAULT_TYPE;
}

int fy_ndim(const fy_tensor *x) {
    return fyi_present("ndim", x) ? (int)x->layout.shape.count : -1;
}

fy_dims fy_shape(const fy_tensor *x) {
    if (!fyi_present("shape", x))
        return (fy_dims){.count = FYI_DIMS_FAILED};
    return fy_dims_from((size_t)x->layout.shape.count, x->layout.shape.values);
}

fy_dims fy_strides(const fy_tensor *x) {
    if (!fyi_present("strides", x))
        return (fy_dims){.count = FYI_DIMS_FAILED};
    return fy_dims_from((size_t)x->layout.shape.count, x->layout.strides);
}

int64_t fy_dim(const fy_tensor *x, int axis) {
    if (!fyi_present("dim", x) ||
        fyi_axis_resolve("dim", axis, x->layout.shape.count, &axis) != FY_OK)
        return -1;
    return x->layout.shape.values[axis];
}

int64_t fy_size(const fy_tensor *x) {
    return fyi_present("size", x) ? fyi_shape_size(&x->layout.shape) : -1;
}

int64_t fy_nbytes(const fy_tensor *x) {
    return fyi_present("nbytes", x) ? fy_size(x) * (int64_t)fy_dtype_size(x->dtype) : -1;
}

bool fy_is_contiguous(const fy_tensor *x) {
    return fyi_present("is_contiguous", x) && fyi_layout_is_contiguous(&x->layout);
}
