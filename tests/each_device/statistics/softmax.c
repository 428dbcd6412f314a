/* Softmax, its logarithm and logsumexp, against long double. */
#include "support/support.h"

static void check_axis(const fy_tensor *x, int axis) {
    fy_dtype dtype = type_is_float(fy_dtype_of(x)) ? fy_dtype_of(x) : FY_F32;
    test_context("%s %s, axis %d", fy_dtype_name(fy_dtype_of(x)), dims_text(fy_shape(x)), axis);
    size_t size = (size_t)fy_size(x);
    size_t length = (size_t)fy_dim(x, axis);
    size_t inner = 1;
    for (int later = axis + 1; later < fy_ndim(x); later++)
        inner *= (size_t)fy_dim(x, later);
    const double *values = values_of(x);
    double *shares = test_memory(size * sizeof *shares);
    double *logarithms = test_memory(size * sizeof *logarithms);
    double *totals = test_memory(size / length * sizeof *totals);
    for (size_t row = 0; row < size / length; row++) {
        size_t start = row / inner * inner * length + row % inner;
        long double sum = 0;
        for (size_t i = start; i < start + length * inner; i += inner)
            sum += expl(values[i]);
        totals[row] = (double)logl(sum);
        for (size_t i = start; i < start + length * inner; i += inner) {
            shares[i] = (double)(expl(values[i]) / sum);
            logarithms[i] = (double)(values[i] - logl(sum));
        }
    }
    /* Subtracting the greatest of values up to 8 apart costs up to 4 in the last place of exp. */
    double error = fy_dtype_size(dtype) == 2 ? type_epsilon(dtype) : 12 * type_epsilon(dtype);
    fy_tensor *result = fy_softmax(x, axis);
    assert_type(result, dtype);
    assert_close(result, size, shares, error, type_tiny(dtype) * type_epsilon(dtype));
    assert_close(fy_log_softmax(x, axis), size, logarithms, error, error);
    if (test_exhaustive() || axis == 0)
        assert_close(fy_logsumexp(x, FY_DIMS(axis), false), size / length, totals, error, error);
}

static void rows_of_every_length(void **state) {
    const int64_t shapes[][2] = {{5, 1}, {700, 3}, {9, 32}, {300, 131}, {3, 4099}, {2, 16384}};
    FOR_EACH_TYPE (dtype) {
        if (type_is_complex(dtype) || !test_has_type(dtype) ||
            (!test_exhaustive() && dtype != FY_F32))
            continue;
        double low = type_is_float(dtype) || type_is_signed(dtype) ? -4 : 0;
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            fy_tensor *x = tensor_random(FY_F32, fy_dims_from(2, shapes[i]), low, 4);
            check_axis(fy_astype(x, dtype), 1);
        }
    }
}

static void other_axes_long_rows_and_views(void **state) {
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(37, 41), -4, 4);
    check_axis(x, 0);
    assert_same_bits(fy_softmax(fy_view(x, "::-1"), -1), fy_view(fy_softmax(x, -1), "::-1"));
    if (!test_exhaustive())
        return;
    check_axis(tensor_random(FY_F32, FY_DIMS(2, 50001), -4, 4), 1);
    for (int axis = 0; axis < 3; axis++)
        check_axis(fy_transpose(tensor_random(FY_F16, FY_DIMS(5, 6, 7), -4, 4)), axis);
}

static void extreme_values(void **state) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(6, 2), 3e38, 3e38, -3e38, -INFINITY, NAN, 1, 1, NAN,
                          INFINITY, 1, -INFINITY, -INFINITY);
    fy_tensor *columns = fy_copy(fy_transpose(x));
    assert_values(fy_softmax(x, 1), 0.5, 0.5, 1, 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN);
    assert_same_bits(fy_transpose(fy_softmax(columns, 0)), fy_softmax(x, 1));
    assert_values(fy_view(fy_log_softmax(x, 1), "1"), 0, -INFINITY);
    assert_values(fy_logsumexp(columns, FY_DIMS(0), false), 3e38f, -3e38f, NAN, NAN, INFINITY,
                  -INFINITY);
}

static void empty_tensors_and_refusals(void **state) {
    fy_tensor *empty = fy_empty(test_device(), FY_F32, FY_DIMS(2, 0));
    assert_shape(fy_softmax(empty, 1), FY_DIMS(2, 0));
    assert_shape(fy_logsumexp(empty, FY_DIMS(0), true), FY_DIMS(1, 0));
    assert_values(fy_logsumexp(empty, FY_DIMS(1), false), -INFINITY, -INFINITY);
    assert_fails(fy_softmax(empty, 2), FY_ERR_INDEX, "softmax", "axis 2");
    assert_fails(fy_log_softmax(VECTOR(FY_C64, 1, 2), 0), FY_ERR_TYPE, "c64");
    assert_fails(fy_logsumexp(VECTOR(FY_C64, 1, 2), FY_ALL_AXES, false), FY_ERR_TYPE, "c64");
}

static void stored_rows_take_one_kernel(void **state) {
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(8, 100), -4, 4);
    fy_counters before = test_counters(test_device());
    assert_ok(fy_eval(FY_LIST(fy_softmax(x, -1))));
    assert_int_equal(test_counters_since(test_device(), before).launches, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rows_of_every_length), TEST(other_axes_long_rows_and_views), TEST(extreme_values),
        TEST(empty_tensors_and_refusals), TEST(stored_rows_take_one_kernel)};
    return RUN_TESTS(tests);
}
