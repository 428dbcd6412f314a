#include "support/samples.h"

static bool is_exact(fy_dtype dtype) {
    return dtype == FY_BOOL || type_is_integer(dtype);
}

static void store_random(sample s, size_t part, sample_style style) {
    fy_dtype dtype = type_of_part(s.dtype);
    size_t bytes = fy_dtype_size(dtype);
    uint64_t top = (uint64_t)1 << (8 * bytes - 1);
    uint64_t bits = test_random_bits();
    int64_t whole = test_random_int(type_is_unsigned(dtype) ? 0 : -1500, 1500);
    if (dtype == FY_BOOL) {
        store_integer(dtype, s.data, part, bits & 1);
    } else if (style == ANY_BITS) {
        memcpy((char *)s.data + part * bytes, &bits, bytes);
    } else if (is_exact(dtype)) {
        const uint64_t few[] = {0, 1, 2, 3, top - 1, top, top + 1, UINT64_MAX};
        store_integer(dtype, s.data, part, style == MANY_TIES ? few[bits % 8] : (uint64_t)whole);
    } else {
        const double few[] = {0,        -0.0,      1,   -1,   2.5,
                              INFINITY, -INFINITY, NAN, -NAN, type_huge(dtype)};
        store_part(dtype, s.data, part, style == MANY_TIES ? few[bits % 10] : (double)whole);
    }
}

sample sample_new(fy_dtype dtype, fy_dims shape, sample_style style) {
    sample s = {dtype, shape, dims_product(shape)};
    s.data = test_memory((size_t)s.count * fy_dtype_size(dtype));
    for (size_t part = 0; part < (size_t)s.count * type_parts(dtype); part++)
        store_random(s, part, style);
    return s;
}

sample sample_read(const fy_tensor *x) {
    void *data = bytes_of(x);
    return (sample){fy_dtype_of(x), fy_shape(x), fy_size(x), data};
}

fy_tensor *sample_upload(sample s, bool as_view) {
    size_t bytes = fy_dtype_size(s.dtype);
    char *stored = test_memory((size_t)(s.count + 1) * bytes);
    for (int64_t i = 0; i < s.count; i++)
        memcpy(stored + (size_t)(as_view ? s.count - i : i + 1) * bytes,
               (char *)s.data + (size_t)i * bytes, bytes);
    fy_tensor *whole = fy_from_host(test_device(), s.dtype, FY_DIMS(s.count + 1), stored);
    fy_tensor *x = fy_reshape(fy_view(whole, "1:"), s.shape);
    x = as_view ? fy_flip(x, FY_ALL_AXES) : x;
    assert_made(x);
    return x;
}

bool sample_is_nan(sample s, int64_t i) {
    size_t parts = type_parts(s.dtype);
    return !is_exact(s.dtype) && (isnan(load_part(s.dtype, s.data, (size_t)i * parts)) ||
                                  isnan(load_part(s.dtype, s.data, (size_t)(i + 1) * parts - 1)));
}

int sample_compare(sample a, int64_t i, sample b, int64_t j) {
    if (is_exact(a.dtype)) {
        uint64_t x = load_integer(a.dtype, a.data, (size_t)i);
        uint64_t y = load_integer(b.dtype, b.data, (size_t)j);
        bool less = type_is_signed(a.dtype) ? (int64_t)x < (int64_t)y : x < y;
        return x == y ? 0 : less ? -1 : 1;
    }
    if (sample_is_nan(a, i) || sample_is_nan(b, j))
        return sample_is_nan(a, i) - sample_is_nan(b, j);
    size_t parts = type_parts(a.dtype);
    for (size_t part = 0; part < parts; part++) {
        double x = load_part(a.dtype, a.data, (size_t)i * parts + part);
        double y = load_part(b.dtype, b.data, (size_t)j * parts + part);
        if (x != y)
            return x < y ? -1 : 1;
    }
    return 0;
}

bool sample_equal(sample a, int64_t i, sample b, int64_t j) {
    return sample_compare(a, i, b, j) == 0 && !sample_is_nan(a, i);
}

bool sample_identical(sample a, int64_t i, sample b, int64_t j) {
    size_t bytes = fy_dtype_size(a.dtype);
    return !memcmp((char *)a.data + (size_t)i * bytes, (char *)b.data + (size_t)j * bytes, bytes) ||
           (sample_is_nan(a, i) && sample_is_nan(b, j));
}

static struct {
    sample s;
    int64_t first;
    int64_t stride;
    bool descending;
} line;

static int compare_places(const void *left, const void *right) {
    int64_t i = line.first + *(const int64_t *)left * line.stride;
    int64_t j = line.first + *(const int64_t *)right * line.stride;
    int order = sample_compare(line.s, i, line.s, j);
    if (line.descending && !sample_is_nan(line.s, i) && !sample_is_nan(line.s, j))
        order = -order;
    return order ? order : (i > j) - (i < j);
}

int64_t *sample_order(sample s, int64_t first, int64_t stride, int64_t length, bool descending) {
    int64_t *order = test_memory((size_t)length * sizeof *order);
    for (int64_t i = 0; i < length; i++)
        order[i] = i;
    line.s = s;
    line.first = first;
    line.stride = stride;
    line.descending = descending;
    qsort(order, (size_t)length, sizeof *order, compare_places);
    return order;
}

int64_t stride_of(fy_dims shape, int axis) {
    return dims_product(fy_dims_from((size_t)(shape.count - axis - 1), shape.values + axis + 1));
}

bool covers(fy_dtype dtype, const fy_dtype *listed) {
    while (*listed && *listed != dtype)
        listed++;
    return test_has_type(dtype) && (*listed || test_exhaustive());
}

void check_positions(const fy_tensor *x, fy_dims shape, const int64_t *expected) {
    assert_made(x);
    assert_type(x, FY_I64);
    assert_shape(x, shape);
    const int64_t *found = bytes_of(x);
    for (int64_t i = 0; i < dims_product(shape); i++)
        if (found[i] != expected[i])
            FAIL("element %lld is %lld and should be %lld", (long long)i, (long long)found[i],
                 (long long)expected[i]);
}
