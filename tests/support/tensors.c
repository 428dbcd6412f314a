/* Tensors from doubles, and back. */
#include "support/support.h"

int64_t dims_product(fy_dims shape) {
    int64_t product = 1;
    for (int64_t i = 0; i < shape.count; i++)
        product *= shape.values[i];
    return product;
}

const char *dims_text(fy_dims dims) {
    const char *text = "";
    for (int64_t i = 0; i < dims.count && i < FY_MAX_RANK; i++)
        text = test_text("%s%s%lld", text, i ? ", " : "", (long long)dims.values[i]);
    return test_text("(%s)", text);
}

fy_tensor *tensor_on(fy_device *device, fy_dtype dtype, fy_dims shape, const double *values) {
    size_t count = (size_t)dims_product(shape);
    void *data = test_memory(count * fy_dtype_size(dtype));
    for (size_t i = 0; i < count * type_parts(dtype); i++)
        store_part(dtype, data, i, values[i]);
    fy_tensor *x = fy_from_host(device, dtype, shape, data);
    assert_made(x);
    return x;
}

fy_tensor *tensor_of(fy_dtype dtype, fy_dims shape, const double *values) {
    return tensor_on(test_device(), dtype, shape, values);
}

fy_tensor *tensor_random(fy_dtype dtype, fy_dims shape, double low, double high) {
    size_t parts = (size_t)dims_product(shape) * type_parts(dtype);
    return tensor_of(dtype, shape, test_random_reals(parts, low, high));
}

fy_tensor *tensor_counting(fy_dtype dtype, fy_dims shape) {
    size_t count = (size_t)dims_product(shape);
    double *values = test_memory(count * type_parts(dtype) * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i * type_parts(dtype)] = (double)i;
    return tensor_of(dtype, shape, values);
}

fy_tensor *vector_of(fy_dtype dtype, size_t count, const double *values) {
    int64_t length = (int64_t)(count / type_parts(dtype));
    return tensor_of(dtype, FY_DIMS(length), values);
}

void *bytes_at(const char *file, int line, const fy_tensor *x) {
    check_success(file, line, "making the tensor", x != NULL);
    size_t bytes = (size_t)fy_nbytes(x);
    void *data = test_memory(bytes);
    /* An element that the read leaves out must not pass for zero. */
    memset(data, 0xa5, bytes);
    check_success(file, line, "reading the tensor", fy_read(x, data, bytes) == FY_OK);
    return data;
}

double *values_at(const char *file, int line, const fy_tensor *x) {
    const void *data = bytes_at(file, line, x);
    fy_dtype dtype = fy_dtype_of(x);
    size_t parts = (size_t)fy_size(x) * type_parts(dtype);
    double *values = test_memory(parts * sizeof *values);
    for (size_t i = 0; i < parts; i++)
        values[i] = load_part(dtype, data, i);
    return values;
}

/* FNV-1a. */
uint64_t digest_of(const fy_tensor *x) {
    const uint8_t *data = bytes_of(x);
    fy_dtype dtype = type_of_part(fy_dtype_of(x));
    size_t width = fy_dtype_size(dtype);
    size_t bytes = (size_t)fy_nbytes(x);
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < bytes; i++) {
        uint8_t byte = isnan(load_part(dtype, data, i / width)) ? 0xff : data[i];
        digest = (digest ^ byte) * UINT64_C(0x100000001b3);
    }
    return digest;
}
