/* bincount, and searches in evenly spaced lists. */
#include "support/samples.h"

static void check_bincount(fy_dtype dtype, int64_t count, int64_t bins, fy_dtype weighted) {
    test_context("%lld of %s", (long long)count, fy_dtype_name(dtype));
    double *elements = test_memory((size_t)count * sizeof(double));
    double *weights = test_memory((size_t)count * sizeof(double));
    double *expected = test_memory((size_t)bins * sizeof(double));
    for (int64_t i = 0; i < count; i++) {
        elements[i] = (double)(i == count / 2 ? bins - 1 : test_random_int(0, bins));
        weights[i] = weighted ? (double)test_random_int(-3, 4) : 1;
        expected[(int64_t)elements[i]] += weights[i];
    }
    fy_bincount_options options = {sizeof options};
    if (weighted)
        options.weights = fy_given(tensor_of(weighted, FY_DIMS(count), weights));
    fy_tensor *result = fy_bincount(tensor_of(dtype, FY_DIMS(count), elements), &options);
    assert_type(result, type_is_float(weighted) ? weighted : FY_I64);
    assert_close(result, (size_t)bins, expected, 0, 0);
}

static void counts_every_type(void **state) {
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_U64; dtype++)
        if (COVERS(dtype, FY_I32))
            check_bincount(dtype, 999, dtype == FY_BOOL ? 2 : 100, FY_DEFAULT_TYPE);
    if (test_exhaustive()) {
        check_bincount(FY_I32, 999, 50, FY_F16);
        check_bincount(FY_I32, 999, 50, FY_I8);
    }
}

static void counts_in_lanes_with_some_left_over(void **state) {
    test_needs_speed();
    check_bincount(FY_I32, 100003, 300, FY_DEFAULT_TYPE);
    check_bincount(FY_I32, 100003, 300, FY_F32);
}

static void checks_its_arguments(void **state) {
    fy_bincount_options options = {sizeof options, .min_length = 3};
    assert_values(fy_bincount(TENSOR(FY_I32, FY_DIMS(2, 1), 1, 1), &options), 0, 2, 0);
    assert_values(fy_bincount(fy_zeros(test_device(), FY_I32, FY_DIMS(0)), &options), 0, 0, 0);
    assert_shape(fy_bincount(fy_zeros(test_device(), FY_I32, FY_DIMS(0)), NULL), FY_DIMS(0));
    assert_fails(fy_bincount(VECTOR(FY_I32, 1, -2), &options), FY_ERR_ARGUMENT, "negative", "-2");
    assert_fails(fy_bincount(VECTOR(FY_F32, 1), NULL), FY_ERR_TYPE, "integers");
    if (test_exhaustive()) {
        assert_fails(fy_bincount(VECTOR(FY_U64, 0x1p63), NULL), FY_ERR_ARGUMENT, "no tensor");
        assert_values(fy_bincount(fy_int(1), NULL), 0, 1);
    }
    options.weights = fy_given(VECTOR(FY_F32, 1, 2));
    assert_fails(fy_bincount(VECTOR(FY_I32, 1), &options), FY_ERR_SHAPE, "weights");
    options.min_length = -1;
    assert_fails(fy_bincount(VECTOR(FY_I32, 1, 2), &options), FY_ERR_ARGUMENT, "negative");
}

/* Each list is even, or even but for a stretch where a guess must be found wrong. */
static void guesses_only_right_places(void **state) {
    enum {
        LENGTH = 40,
        COUNT = 500
    };
    for (fy_dtype dtype = FY_I8; dtype <= FY_F64; dtype++)
        for (int turn = 0; turn < 4 && COVERS(dtype, FY_F32); turn++) {
            double low = type_is_unsigned(dtype) ? 5 : -60;
            double list[LENGTH];
            double values[COUNT];
            double expected[COUNT] = {0};
            for (int i = 0; i < LENGTH; i++)
                list[i] = low + 3 * (turn >= 2 && i > 30 && i < 34 ? 30 : i);
            for (int i = 0; i < COUNT; i++) {
                bool is_nan = type_is_float(dtype) && i % 50 == 0;
                values[i] = is_nan ? (double)NAN : low - 5 + floor(i / 3.9);
                for (int j = 0; j < LENGTH; j++)
                    expected[i] += turn % 2 ? !(list[j] > values[i]) : !(list[j] >= values[i]);
            }
            test_context("%s, turn %d", fy_dtype_name(dtype), turn);
            fy_searchsorted_options options = {sizeof options, .right = turn % 2};
            assert_close(fy_searchsorted(tensor_of(dtype, FY_DIMS(LENGTH), list),
                                         tensor_of(dtype, FY_DIMS(COUNT), values), &options),
                         COUNT, expected, 0, 0);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(counts_every_type),
                                       TEST(counts_in_lanes_with_some_left_over),
                                       TEST(checks_its_arguments), TEST(guesses_only_right_places)};
    return RUN_TESTS(tests);
}
