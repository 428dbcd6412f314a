/* Partitions, quantiles and lexsort, beside a plain sort. */
#include "support/samples.h"

/* Longer than any row that a GPU sorts, and than its chunks. */
#define LONG_ROW 20011

static void check_partition(sample s, size_t count, const int64_t *ranks, int axis, bool as_view) {
    test_context("%s %s, %zu ranks", fy_dtype_name(s.dtype), dims_text(s.shape), count);
    fy_tensor *x = sample_upload(s, as_view);
    fy_tensor *result = fy_partition(x, count, ranks, axis);
    fy_tensor *positions = fy_argpartition(x, count, ranks, axis);
    assert_type(result, s.dtype);
    assert_shape(result, s.shape);
    assert_type(positions, FY_I64);
    sample values = sample_read(result);
    const int64_t *places = bytes_of(positions);
    int64_t length = s.shape.values[axis];
    int64_t stride = stride_of(s.shape, axis);
    bool *seen = test_memory((size_t)s.count);
    for (int64_t row = 0; row < s.count / length; row++) {
        int64_t first = row / stride * stride * length + row % stride;
        const int64_t *order = sample_order(s, first, stride, length, false);
        for (int64_t i = 0, at = first; i < length; i++, at += stride) {
            assert_in_range(places[at], 0, length - 1);
            int64_t source = first + places[at] * stride;
            if (seen[source] || !sample_identical(values, at, s, source))
                FAIL("element %lld has the wrong source", (long long)at);
            seen[source] = true;
            for (size_t k = 0; k < count; k++) {
                int64_t rank = (ranks[k] + length) % length;
                int side = sample_compare(values, at, s, first + order[rank] * stride);
                if ((side < 0 && i >= rank) || (side > 0 && i <= rank))
                    FAIL("element %lld is on the wrong side of %lld", (long long)at,
                         (long long)rank);
            }
        }
    }
}

static void partitions_every_type(void **state) {
    test_needs_speed();
    const int64_t ranks[] = {9000, -1, 0, 9001, 17, 9000, -300, 15000, 4000, 12345};
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_F64; dtype++)
        for (int turn = 0; turn < 3 && COVERS(dtype, FY_F32); turn++) {
            const size_t counts[] = {COUNT_OF(ranks), 3, 1};
            check_partition(sample_new(dtype, FY_DIMS(2, LONG_ROW), (sample_style)turn),
                            counts[turn], ranks, 1, false);
        }
}

/* Just long enough for a GPU to select in, with more ranks than a group seeks at once. */
static void partitions_the_shortest_selected_row(void **state) {
    const int64_t ranks[] = {0, 7, 7, 900, 4096, 4097, 6000, -2, -1};
    check_partition(sample_new(FY_F32, FY_DIMS(8193), ANY_BITS), COUNT_OF(ranks), ranks, 0, false);
}

static void partitions_rows_of_any_length(void **state) {
    if (!test_exhaustive())
        SKIP("a GPU sorts short rows, and CPUs share one kernel");
    for (int turn = 0; turn < 60; turn++) {
        int64_t length = test_random_int(1, 1200);
        int64_t ranks[] = {test_random_int(-length, length), test_random_int(0, length)};
        check_partition(sample_new(FY_F32, FY_DIMS(2, length, 3), (sample_style)(turn % 3)),
                        (size_t)(1 + turn % 2), ranks, 1, turn % 4 == 0);
    }
}

static void partitions_patterns(void **state) {
    test_needs_speed();
    sample s = sample_new(FY_F32, FY_DIMS(5, LONG_ROW), SMALL_RANGE);
    for (int64_t i = 0; i < LONG_ROW; i++) {
        const int64_t rows[] = {i, -i, 7, i % 128, llabs(i - LONG_ROW / 2)};
        for (size_t row = 0; row < COUNT_OF(rows); row++)
            store_part(FY_F32, s.data, row * LONG_ROW + (size_t)i, (double)rows[row]);
    }
    check_partition(s, 2, (int64_t[]){LONG_ROW / 2, 3}, 1, false);
}

/* Rows with no NaN, with some, and with nothing else. */
static void interpolates_between_sorted_elements(void **state) {
    test_needs_speed();
    const double fractions[] = {0.5, 0, 1, 0.013, 0.75};
    const int64_t lengths[] = {LONG_ROW, 1, 6, 700};
    for (size_t turn = 0; turn < (test_exhaustive() ? 8 : 2); turn++) {
        int64_t length = lengths[turn / 2];
        fy_quantile_options options = {sizeof options, .skip_nan = turn % 2};
        sample s = sample_new(FY_F32, FY_DIMS(3, length), SMALL_RANGE);
        for (int64_t i = length; i < s.count; i++)
            if (i % 3 == 0 || i >= 2 * length)
                store_part(FY_F32, s.data, (size_t)i, NAN);
        double expected[COUNT_OF(fractions)][3];
        for (int64_t row = 0; row < 3; row++) {
            const int64_t *order = sample_order(s, row * length, 1, length, false);
            const float *elements = (float *)s.data + row * length;
            int64_t n = length;
            while (n > 0 && isnan(elements[order[n - 1]]))
                n = options.skip_nan ? n - 1 : 0;
            for (size_t i = 0; i < COUNT_OF(fractions); i++) {
                double place = fractions[i] * (double)(n > 0 ? n - 1 : 0);
                double low = elements[order[(int64_t)place]];
                double high = elements[order[(int64_t)ceil(place)]];
                expected[i][row] = n > 0 ? low + (high - low) * fmod(place, 1) : (double)NAN;
            }
        }
        fy_tensor *x = sample_upload(s, false);
        fy_tensor *result = fy_quantile(x, COUNT_OF(fractions), fractions, FY_DIMS(1), &options);
        assert_shape(result, FY_DIMS(COUNT_OF(fractions), 3));
        assert_close(result, 3 * COUNT_OF(fractions), (double *)expected, 1e-6, 1e-4);
        assert_close(fy_median(x, FY_DIMS(-1), &options), 3, expected[0], 0, 0);
    }
}

static void picks_elements_of_every_type(void **state) {
    test_needs_speed();
    fy_quantile_options options = {sizeof options, FY_QUANTILE_LOWER, .skip_nan = true};
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_F64; dtype++) {
        if (!COVERS(dtype, FY_I64))
            continue;
        test_context("%s", fy_dtype_name(dtype));
        sample s = sample_new(dtype, FY_DIMS(LONG_ROW), ANY_BITS);
        const int64_t *order = sample_order(s, 0, 1, LONG_ROW, false);
        int64_t last = LONG_ROW - 1;
        while (sample_is_nan(s, order[last]))
            last--;
        fy_tensor *result =
            fy_quantile(sample_upload(s, false), 2, (double[]){0.25, 1}, FY_ALL_AXES, &options);
        assert_type(result, dtype);
        assert_true(sample_equal(sample_read(result), 0, s, order[last / 4]));
        assert_true(sample_equal(sample_read(result), 1, s, order[last]));
    }
}

static void sorts_by_several_keys(void **state) {
    if (!test_exhaustive())
        SKIP("the composition is the same on every device");
    const fy_dtype types[] = {FY_F32, FY_BOOL, FY_F32};
    sample keys[3];
    fy_tensor *tensors[3];
    for (int k = 0; k < 3; k++) {
        keys[k] = sample_new(types[k], FY_DIMS(500), MANY_TIES);
        tensors[k] = sample_upload(keys[k], false);
    }
    const int64_t *order = bytes_of(fy_lexsort(3, tensors, 0));
    for (int i = 1; i < 500; i++) {
        assert_in_range(order[i], 0, 499);
        int side = 0;
        for (int k = 2; k >= 0 && side == 0; k--)
            side = sample_compare(keys[k], order[i - 1], keys[k], order[i]);
        assert_true(side < 0 || (side == 0 && order[i - 1] < order[i]));
    }
}

static void takes_tensors_without_elements(void **state) {
    fy_tensor *none = fy_zeros(test_device(), FY_I32, FY_DIMS(2, 0));
    assert_shape(fy_argpartition(none, 1, (int64_t[]){5}, 1), FY_DIMS(2, 0));
    assert_shape(fy_lexsort(FY_LIST(none, none), 0), FY_DIMS(2, 0));
    assert_values(fy_median(none, FY_DIMS(1), NULL), NAN, NAN);
    assert_shape(fy_quantile(none, 1, (double[]){1}, FY_DIMS(0), NULL), FY_DIMS(1, 0));
    assert_shape(fy_quantile(VECTOR(FY_F32, 1), 0, NULL, FY_ALL_AXES, NULL), FY_DIMS(0));
    fy_quantile_options picking = {sizeof picking, FY_QUANTILE_HIGHER};
    assert_fails(fy_median(none, FY_ALL_AXES, &picking), FY_ERR_SHAPE, "median", "empty");
}

static void refuses_bad_arguments(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *z = fy_zeros(test_device(), FY_C64, FY_DIMS(3));
    assert_fails(fy_partition(x, 1, (int64_t[]){3}, 0), FY_ERR_ARGUMENT, "rank 3", "length 3");
    assert_fails(fy_argpartition(x, 1, NULL, 0), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_partition(z, 1, (int64_t[]){0}, 0), FY_ERR_TYPE, "no order");
    assert_fails(fy_quantile(x, 1, (double[]){NAN}, FY_ALL_AXES, NULL), FY_ERR_ARGUMENT, "0 to 1");
    assert_fails(fy_quantile(x, 1, NULL, FY_ALL_AXES, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_median(z, FY_ALL_AXES, NULL), FY_ERR_TYPE, "no order");
    fy_quantile_options options = {sizeof options, (fy_quantile_method)13};
    assert_fails(fy_median(x, FY_ALL_AXES, &options), FY_ERR_ARGUMENT, "13", "method");
    options = (fy_quantile_options){sizeof options, .dtype = FY_I32};
    assert_fails(fy_median(x, FY_ALL_AXES, &options), FY_ERR_TYPE, "real float");
    assert_fails(fy_median(fy_reshape(x, FY_DIMS(2)), FY_ALL_AXES, NULL), FY_ERR_SHAPE, "reshape");
    assert_fails(fy_lexsort(0, NULL, 0), FY_ERR_ARGUMENT, "one key");
    assert_fails(fy_lexsort(FY_LIST(x, fy_view(x, "1:")), 0), FY_ERR_SHAPE, "key 1");
    assert_fails(fy_lexsort(FY_LIST(x, z), 0), FY_ERR_TYPE, "no order");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(partitions_every_type),
                                       TEST(partitions_the_shortest_selected_row),
                                       TEST(partitions_rows_of_any_length),
                                       TEST(partitions_patterns),
                                       TEST(interpolates_between_sorted_elements),
                                       TEST(picks_elements_of_every_type),
                                       TEST(sorts_by_several_keys),
                                       TEST(takes_tensors_without_elements),
                                       TEST(refuses_bad_arguments)};
    return RUN_TESTS(tests);
}
