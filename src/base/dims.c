#include "base/dims.h"

#include "base/base.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

fy_dims fy_dims_from(size_t count, const int64_t *values) {
    fy_dims dims = {.count = count > INT64_MAX ? INT64_MAX : (int64_t)count};
    if (count > 0 && !values)
        dims.count = FYI_DIMS_MISSING;
    else if (count > 0 && count <= FY_MAX_RANK)
        memcpy(dims.values, values, count * sizeof *values);
    return dims;
}

fy_dims fy_all_axes(void) {
    return (fy_dims){.count = FYI_DIMS_ALL};
}

fyi_dims_text fyi_dims_format(const fy_dims *dims) {
    fyi_dims_text out = {"("};
    size_t length = 1;
    for (int64_t i = 0; i < dims->count && i < FY_MAX_RANK; i++)
        length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%" PRId64,
                                   i > 0 ? ", " : "", dims->values[i]);
    snprintf(out.text + length, sizeof out.text - length, dims->count == 1 ? ",)" : ")");
    return out;
}

fy_status fyi_dims_check(const char *operation, const char *what, const fy_dims *dims) {
    if (dims->count >= 0 && dims->count <= FY_MAX_RANK)
        return FY_OK;
    if (dims->count == FYI_DIMS_FAILED) {
        fyi_keep_error(operation);
        return fyi_last_failure();
    }
    if (dims->count == FYI_DIMS_ALL)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: FY_ALL_AXES cannot serve as the %s", operation, what);
    if (dims->count == FYI_DIMS_MISSING)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the %s came from a NULL pointer", operation, what);
    return fyi_fail(FY_ERR_SHAPE, "%s: %" PRId64 " values in the %s; a tensor has 0 to %d axes",
                    operation, dims->count, what, FY_MAX_RANK);
}

fy_status fyi_shape_check(const char *operation, const fy_dims *shape, fy_dtype dtype) {
    FYI_TRY(fyi_dims_check(operation, "shape", shape));
    /* Lengths of 0 are passed over, so that the strides of an empty tensor fit too. */
    int64_t bytes = (int64_t)fy_dtype_size(dtype);
    for (int64_t i = 0; i < shape->count; i++) {
        int64_t length = shape->values[i];
        if (length < 0)
            return fyi_fail(FY_ERR_SHAPE, "%s: shape %s has a negative length", operation,
                            FYI_DIMS_TEXT(shape));
        if ((length | bytes) > INT32_MAX && length > 0 && bytes > INT64_MAX / length)
            return fyi_fail(FY_ERR_OVERFLOW, "%s: shape %s of %s is too large to address",
                            operation, FYI_DIMS_TEXT(shape), fy_dtype_name(dtype));
        bytes *= fyi_max(length, 1);
    }
    return FY_OK;
}

static int64_t length_from_end(const fy_dims *shape, int64_t position) {
    return position <= shape->count ? shape->values[shape->count - position] : 1;
}

fy_status fyi_shape_broadcast(const char *operation, const fy_dims *a, const fy_dims *b,
                              fy_dims *result) {
    fy_dims shape = a->count > b->count ? *a : *b;
    for (int64_t position = 1; position <= shape.count; position++) {
        int64_t left = length_from_end(a, position);
        int64_t right = length_from_end(b, position);
        if (left != right && left != 1 && right != 1)
            return fyi_fail(FY_ERR_SHAPE, "%s: shapes %s and %s do not broadcast", operation,
                            FYI_DIMS_TEXT(a), FYI_DIMS_TEXT(b));
        shape.values[shape.count - position] = left == 1 ? right : left;
    }
    *result = shape;
    return FY_OK;
}

bool fyi_shape_broadcasts_to(const fy_dims *from, const fy_dims *to) {
    for (int64_t position = 1; position <= from->count; position++) {
        int64_t length = length_from_end(from, position);
        if (length != 1 && length != length_from_end(to, position))
            return false;
    }
    return from->count <= to->count;
}

fy_status fyi_axis_resolve(const char *operation, int64_t axis, int64_t rank, int *resolved) {
    if (axis < -rank || axis >= rank)
        return fyi_fail(FY_ERR_INDEX, "%s: axis %" PRId64 " is out of range for %" PRId64 " axes",
                        operation, axis, rank);
    *resolved = (int)(axis < 0 ? axis + rank : axis);
    return FY_OK;
}

fy_status fyi_axes_resolve(const char *operation, fy_dims *axes, int64_t rank, uint32_t *mask) {
    if (axes->count == FYI_DIMS_ALL)
        for (axes->count = 0; axes->count < rank; axes->count++)
            axes->values[axes->count] = axes->count;
    FYI_TRY(fyi_dims_check(operation, "axes", axes));
    fy_dims given = *axes;
    *mask = 0;
    for (int64_t i = 0; i < axes->count; i++) {
        int axis;
        FYI_TRY(fyi_axis_resolve(operation, axes->values[i], rank, &axis));
        if (*mask & 1u << axis)
            return fyi_fail(FY_ERR_ARGUMENT, "%s: axis %d is repeated in %s", operation, axis,
                            FYI_DIMS_TEXT(&given));
        *mask |= 1u << axis;
        axes->values[i] = axis;
    }
    return FY_OK;
}

void fyi_layout_span(const fyi_layout *layout, int64_t *lowest, int64_t *highest) {
    *lowest = layout->offset;
    *highest = layout->offset;
    for (int64_t i = 0; i < layout->shape.count; i++) {
        int64_t reach = (layout->shape.values[i] - 1) * layout->strides[i];
        *(reach < 0 ? lowest : highest) += reach;
    }
}
