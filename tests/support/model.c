#include "support/model.h"

model model_blank(fy_dtype dtype, fy_dims shape) {
    model m = {NULL, dtype, shape, dims_product(shape), fy_dtype_size(dtype)};
    m.bytes = test_memory((size_t)m.size * m.width);
    return m;
}

model model_of(fy_tensor *tensor) {
    unsigned char *bytes = bytes_of(tensor);
    fy_dtype dtype = fy_dtype_of(tensor);
    return (model){tensor, dtype, fy_shape(tensor), fy_size(tensor), fy_dtype_size(dtype), bytes};
}

int64_t position_of(const fy_dims *shape, const fy_dims *at) {
    int64_t position = 0;
    for (int64_t axis = 0; axis < shape->count; axis++) {
        int64_t length = shape->values[axis];
        position =
            position * length + (length == 1 ? 0 : at->values[axis + at->count - shape->count]);
    }
    return position;
}

fy_dims coordinates_of(const fy_dims *shape, int64_t position) {
    fy_dims at = {shape->count};
    for (int64_t axis = shape->count - 1; axis >= 0; axis--) {
        at.values[axis] = position % shape->values[axis];
        position /= shape->values[axis];
    }
    return at;
}

fy_dims random_shape(int64_t rank, int64_t shortest, int64_t longest) {
    fy_dims shape = {rank};
    for (int64_t axis = 0; axis < rank; axis++)
        shape.values[axis] = test_random_int(shortest, longest + 1);
    return shape;
}

/* The view is laid out on the host, so making it runs no kernel. */
static model uploaded(model m, bool viewed) {
    if (!viewed || m.shape.count == 0) {
        m.tensor = fy_from_host(test_device(), m.dtype, m.shape, m.bytes);
        return m;
    }
    int64_t last = m.shape.count - 1;
    fy_dims reversed = {m.shape.count};
    fy_dims shape = {m.shape.count};
    for (int64_t axis = 0; axis <= last; axis++) {
        reversed.values[axis] = last - axis;
        shape.values[last - axis] = m.shape.values[axis];
    }
    shape.values[0] *= 2;
    model whole = model_blank(m.dtype, shape);
    for (int64_t i = 0; i < m.size; i++) {
        fy_dims at = coordinates_of(&m.shape, i);
        fy_dims there = at;
        for (int64_t axis = 0; axis <= last; axis++)
            there.values[last - axis] = at.values[axis];
        there.values[0] = shape.values[0] - 1 - 2 * there.values[0];
        memcpy(element_of(&whole, position_of(&shape, &there)), element_of(&m, i), m.width);
    }
    fy_tensor *stored = fy_from_host(test_device(), m.dtype, shape, whole.bytes);
    m.tensor = fy_permute_dims(fy_view(stored, "::-2"), reversed);
    assert_made(m.tensor);
    return m;
}

model model_random(fy_dtype dtype, fy_dims shape, bool small, bool viewed) {
    model m = model_blank(dtype, shape);
    bool inexact = type_is_float(dtype) || type_is_complex(dtype);
    for (size_t i = 0; i < (size_t)m.size * type_parts(dtype); i++) {
        if (!inexact)
            store_integer(dtype, m.bytes, i, test_random_bits() >> (dtype == FY_BOOL ? 63 : 0));
        else if (small)
            store_part(dtype, m.bytes, i, (double)test_random_int(-3, 4));
        else
            store_part(dtype, m.bytes, i, i == 1 ? (double)NAN : test_random_real(-99, 99));
    }
    return uploaded(m, viewed);
}

model model_integers(fy_dtype dtype, fy_dims shape, int64_t low, int64_t high, bool viewed) {
    model m = model_blank(dtype, shape);
    for (size_t i = 0; i < (size_t)m.size; i++)
        store_integer(dtype, m.bytes, i, (uint64_t)test_random_int(low, high));
    return uploaded(m, viewed);
}

void check_model(const char *file, int line, const fy_tensor *x, const model *expected) {
    check_success(file, line, "making the tensor", x != NULL);
    check_same_bits(file, line, x,
                    fy_from_host(test_cpu(), expected->dtype, expected->shape, expected->bytes));
}
