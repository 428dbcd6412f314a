#include "model.h"

static fy_dims base_shape(fy_dims shape, form how) {
    int64_t *last = &shape.values[shape.count - 1];
    int64_t length = *last;
    if (how == TRANSPOSED && shape.count > 1) {
        *last = last[-1];
        last[-1] = length;
    }
    if (how == PADDED || how == SCATTERED)
        *last = how == PADDED ? length + 3 : 2 * length;
    if (how == CROPPED || how == SHIFTED)
        *last = length / 4 * 4 + 4;
    return shape;
}

static fy_tensor *view_of(fy_tensor *base, form how, int64_t length) {
    if (how == CROPPED || how == SHIFTED)
        return fy_slice(base, -1, how == SHIFTED, length + (how == SHIFTED), 1);
    if (how == TRANSPOSED && fy_ndim(base) > 1)
        return fy_transpose(base);
    if (how == PADDED)
        return fy_slice(base, -1, 1, -2, 1);
    return how == SCATTERED ? fy_slice(fy_flip(base, FY_DIMS(0)), -1, 0, FY_OPEN, 2) : base;
}

operand make_operand(fy_dtype dtype, fy_dims shape, form how) {
    fy_dims whole = base_shape(shape, how);
    size_t count = (size_t)dims_product(whole) * type_parts(dtype);
    double *values = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = dtype == FY_BOOL ? test_random_int(0, 12) == 0
                                     : (double)test_random_int(type_is_unsigned(dtype) ? 0 : -3, 4);
    int64_t length = shape.values[shape.count - 1];
    return (operand){view_of(tensor_of(dtype, whole, values), how, length),
                     values_of(view_of(tensor_on(test_cpu(), dtype, whole, values), how, length))};
}

static double as_stored(fy_dtype dtype, double sum) {
    uint64_t element;
    if (dtype == FY_BOOL)
        return sum != 0;
    if (!type_is_integer(dtype))
        return round_to_type(type_of_part(dtype), sum);
    store_integer(dtype, &element, 0, (uint64_t)(int64_t)sum);
    return load_part(dtype, &element, 0);
}

void add_product(size_t parts, const double *a, const double *b, double *c, int64_t m, int64_t n,
                 int64_t k) {
    for (int64_t i = 0; i < m; i++) {
        for (int64_t step = 0; step < k; step++) {
            const double *x = a + (size_t)(i * k + step) * parts;
            for (int64_t j = 0; j < n; j++) {
                const double *y = b + (size_t)(step * n + j) * parts;
                double *sum = c + (size_t)(i * n + j) * parts;
                sum[0] += x[0] * y[0];
                if (parts == 2) {
                    sum[0] -= x[1] * y[1];
                    sum[1] += x[0] * y[1] + x[1] * y[0];
                }
            }
        }
    }
}

/* Which matrix of an operand the result's matrix `index` uses. */
static int64_t broadcast_index(fy_dims shape, fy_dims batch, int64_t index) {
    int64_t result = 0;
    int64_t stride = 1;
    for (int64_t back = 1; back <= shape.count - 2; back++) {
        int64_t length = shape.values[shape.count - 2 - back];
        result += index % batch.values[batch.count - back] % length * stride;
        index /= batch.values[batch.count - back];
        stride *= length;
    }
    return result;
}

void check_product(fy_dtype dtype, fy_dims a_shape, form a_form, fy_dims b_shape, form b_form) {
    test_context("%s %s in form %d @ %s in form %d", fy_dtype_name(dtype), dims_text(a_shape),
                 a_form, dims_text(b_shape), b_form);
    fy_scope scope = fy_scope_begin();
    operand a = make_operand(dtype, a_shape, a_form);
    operand b = make_operand(dtype, b_shape, b_form);
    fy_tensor *c = fy_matmul(a.tensor, b.tensor);
    assert_made(c);
    assert_type(c, dtype);
    int64_t m = a_shape.count > 1 ? a_shape.values[a_shape.count - 2] : 1;
    int64_t n = b_shape.count > 1 ? b_shape.values[b_shape.count - 1] : 1;
    int64_t k = a_shape.values[a_shape.count - 1];
    fy_dims batch = fy_shape(c);
    batch.count -= (a_shape.count > 1) + (b_shape.count > 1);
    int64_t parts = (int64_t)type_parts(dtype);
    size_t count = (size_t)(dims_product(batch) * m * n * parts);
    double *expected = test_memory(count * sizeof *expected);
    for (int64_t i = 0; i < dims_product(batch); i++)
        add_product((size_t)parts, a.values + broadcast_index(a_shape, batch, i) * m * k * parts,
                    b.values + broadcast_index(b_shape, batch, i) * k * n * parts,
                    expected + i * m * n * parts, m, n, k);
    for (size_t i = 0; i < count; i++)
        expected[i] = as_stored(dtype, expected[i]);
    assert_close(c, count, expected, 0, 0);
    fy_scope_end(scope, NULL);
}

void check_size(fy_dtype dtype, int64_t m, int64_t n, int64_t k, form a, form b) {
    check_product(dtype, FY_DIMS(m, k), a, FY_DIMS(k, n), b);
}
