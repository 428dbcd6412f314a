/* searchsorted, histogram and nonzero. */
#include "support/samples.h"

/* The elements of a vector in ascending order, without the NaNs unless they are wanted. */
static sample ascending(sample s, bool with_nans) {
    const int64_t *order = sample_order(s, 0, 1, s.count, false);
    size_t bytes = fy_dtype_size(s.dtype);
    sample result = sample_new(s.dtype, s.shape, ANY_BITS);
    for (size_t i = 0; i < (size_t)s.count; i++)
        memcpy((char *)result.data + i * bytes, (char *)s.data + (size_t)order[i] * bytes, bytes);
    while (!with_nans && result.count > 0 && sample_is_nan(result, result.count - 1))
        result.shape.values[0] = --result.count;
    return result;
}

static int64_t *expected_places(sample list, sample values, bool right) {
    int64_t *places = test_memory((size_t)values.count * sizeof *places);
    for (int64_t i = 0; i < values.count; i++)
        for (int64_t j = 0; j < list.count; j++)
            places[i] += sample_compare(list, j, values, i) < (right ? 1 : 0);
    return places;
}

static void searches_every_type(void **state) {
    const int64_t lengths[] = {0, 1, 2, 31, 64};
    FOR_EACH_TYPE (dtype) {
        if (type_is_complex(dtype) || !COVERS(dtype, FY_F32, FY_I64))
            continue;
        for (int turn = 0; turn < 4 * (int)COUNT_OF(lengths); turn++) {
            sample_style style = turn % 2 ? ANY_BITS : MANY_TIES;
            fy_searchsorted_options options = {sizeof options, .right = turn / 2 % 2};
            sample list = ascending(sample_new(dtype, FY_DIMS(lengths[turn / 4]), style), true);
            sample values = sample_new(dtype, FY_DIMS(turn == 9 ? 0 : 7, 43), style);
            bool as_view = test_exhaustive() && turn % 3 == 0;
            test_context("%s, turn %d", fy_dtype_name(dtype), turn);
            check_positions(fy_searchsorted(sample_upload(list, as_view),
                                            sample_upload(values, as_view), &options),
                            values.shape, expected_places(list, values, options.right));
        }
    }
}

static void searches_many_values(void **state) {
    sample list = ascending(sample_new(FY_F32, FY_DIMS(50), SMALL_RANGE), true);
    sample values = sample_new(FY_F32, FY_DIMS(8300), SMALL_RANGE);
    check_positions(fy_searchsorted(sample_upload(list, false), sample_upload(values, false), NULL),
                    values.shape, expected_places(list, values, false));
}

static void searches_with_a_sorter_and_other_types(void **state) {
    fy_tensor *list = VECTOR(FY_F32, 30, 10, 20);
    fy_searchsorted_options options = {sizeof options, fy_given(VECTOR(FY_I64, 1, 2, 0))};
    assert_values(fy_searchsorted(list, VECTOR(FY_F32, 20, 25, 99), &options), 1, 2, 3);
    check_positions(fy_searchsorted(VECTOR(FY_I64, 1, 2, 3), fy_float(2.5), NULL), FY_NO_DIMS,
                    (int64_t[]){2});
    options.sorter = fy_given(list);
    assert_fails(fy_searchsorted(list, list, &options), FY_ERR_TYPE, "sorter", "f32");
    options.sorter = fy_given(VECTOR(FY_I64, 1, 0));
    assert_fails(fy_searchsorted(list, list, &options), FY_ERR_SHAPE, "(2", "(3");
    options.sorter = fy_given(VECTOR(FY_I64, 1, 0, 3));
    assert_fails(fy_searchsorted(list, list, &options), FY_ERR_INDEX, "3");
    assert_fails(fy_searchsorted(fy_view(list, "None"), list, NULL), FY_ERR_SHAPE, "(1, 3)");
    assert_fails(fy_searchsorted(list, fy_complex(1, 1), NULL), FY_ERR_TYPE, "c64");
}

static int64_t *expected_counts(sample values, sample edges) {
    int64_t bins = edges.count - 1;
    int64_t *counts = test_memory((size_t)bins * sizeof *counts);
    for (int64_t i = 0; i < values.count; i++)
        for (int64_t bin = 0; bin < bins; bin++)
            counts[bin] += sample_compare(values, i, edges, bin) >= 0 &&
                           sample_compare(values, i, edges, bin + 1) < (bin == bins - 1 ? 1 : 0);
    return counts;
}

static void check_by_edges(fy_dtype dtype, int64_t count, int64_t edge_count, sample_style style) {
    sample edges = ascending(sample_new(dtype, FY_DIMS(edge_count), style), false);
    sample values = sample_new(dtype, FY_DIMS(2, count), style);
    test_context("%s, %d values, %d edges", fy_dtype_name(dtype), (int)count, (int)edges.count);
    fy_tensor *x = sample_upload(values, test_exhaustive());
    check_positions(fy_histogram_by_edges(x, sample_upload(edges, false)), FY_DIMS(edges.count - 1),
                    expected_counts(values, edges));
}

static void counts_between_edges(void **state) {
    FOR_EACH_TYPE (dtype) {
        if (type_is_complex(dtype) || !COVERS(dtype, FY_F32))
            continue;
        check_by_edges(dtype, 200, 12, MANY_TIES);
        check_by_edges(dtype, 200, 9, ANY_BITS);
        check_by_edges(dtype, 0, 3, SMALL_RANGE);
        check_by_edges(dtype, 5, 1, SMALL_RANGE);
    }
    check_by_edges(FY_F32, 4201, 7, SMALL_RANGE);
    check_by_edges(FY_F32, 150, 2100, SMALL_RANGE);
}

/* More bins than a group's table has slots, and one bin with half of all the values. */
static void many_counts_take_few_launches(void **state) {
    test_needs_speed();
    enum {
        BINS = 4096,
        COUNT = 1 << 20
    };
    float *values = test_memory(COUNT * sizeof *values);
    int64_t *expected = test_memory(BINS * sizeof *expected);
    for (int64_t i = 0; i < COUNT; i++) {
        int64_t bin = i % 2 ? 3000 : test_random_int(0, BINS);
        values[i] = (float)bin + 0.5f;
        expected[bin]++;
    }
    fy_tensor *x = fy_from_host(test_device(), FY_F32, FY_DIMS(COUNT), values);
    fy_tensor *counts;
    fy_counters before = test_counters(test_device());
    assert_ok(fy_histogram(x, BINS, (double[]){0, BINS}, &counts, NULL));
    assert_ok(fy_eval(1, &counts));
    if (!test_on_cpu())
        assert_at_most(test_counters_since(test_device(), before).launches, 4);
    check_positions(counts, FY_DIMS(BINS), expected);
}

/* The expected numbers are NumPy's. */
static void counts_in_equal_bins(void **state) {
    fy_tensor *counts;
    fy_tensor *edges;
    FOR_EACH_TYPE (dtype) {
        if (type_is_complex(dtype) || !COVERS(dtype, FY_F32))
            continue;
        test_context("%s", fy_dtype_name(dtype));
        assert_ok(fy_histogram(VECTOR(dtype, 1, 0, 1, 1, 0), 4, NULL, &counts, &edges));
        check_positions(counts, FY_DIMS(4), (int64_t[]){2, 0, 0, 3});
        assert_values(edges, 0, 0.25, 0.5, 0.75, 1);
        bool narrow = (type_is_float(dtype) && dtype != FY_F64) || !test_has_type(FY_F64);
        assert_type(edges, narrow ? FY_F32 : FY_F64);
    }
    fy_tensor *x = VECTOR(FY_F32, 0.1, 0.3, 0.7, 1, -0.0, 1.5, NAN, -INFINITY);
    assert_ok(fy_histogram(x, 10, (double[]){0, 1}, &counts, NULL));
    assert_values(counts, 1, 1, 0, 1, 0, 0, 0, 1, 0, 1);
    assert_ok(fy_histogram(VECTOR(FY_F32, 5, 5), 2, NULL, &counts, &edges));
    assert_values(counts, 0, 2);
    assert_values(edges, 4.5, 5, 5.5);
    assert_ok(fy_histogram(fy_view(x, ":0"), 2, NULL, &counts, &edges));
    assert_values(counts, 0, 0);
    assert_values(edges, 0, 0.5, 1);
}

static void histograms_refuse_bad_arguments(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 3, 2);
    fy_tensor *counts = x;
    assert_refused(fy_histogram(x, 0, NULL, &counts, NULL), FY_ERR_ARGUMENT, "bins, not 0");
    assert_null(counts);
    assert_refused(fy_histogram(x, 2, (double[]){2, 1}, &counts, NULL), FY_ERR_ARGUMENT,
                   "from 2 to 1", "descends");
    assert_refused(fy_histogram(VECTOR(FY_F32, 1, NAN, 2), 2, NULL, &counts, NULL), FY_ERR_ARGUMENT,
                   "not finite");
    assert_refused(fy_histogram(VECTOR(FY_C64, 1, 2), 2, NULL, &counts, NULL), FY_ERR_TYPE, "c64");
    assert_fails(fy_histogram_by_edges(x, x), FY_ERR_ARGUMENT, "edge 1 is 3", "next is 2");
    assert_fails(fy_histogram_by_edges(x, VECTOR(FY_F32, 0, 1, NAN)), FY_ERR_ARGUMENT, "edge 1");
    assert_fails(fy_histogram_by_edges(x, fy_view(x, ":0")), FY_ERR_SHAPE, "one edge");
}

static void check_nonzero(sample s, bool as_view, bool with_coordinates) {
    test_context("%s %s", fy_dtype_name(s.dtype), dims_text(s.shape));
    sample zero = {s.dtype, .data = test_memory(16)};
    int64_t *flat = test_memory((size_t)s.count * sizeof *flat);
    int64_t count = 0;
    for (int64_t i = 0; i < s.count; i++)
        if (!sample_equal(s, i, zero, 0))
            flat[count++] = i;
    fy_tensor *x = sample_upload(s, as_view);
    check_positions(fy_flatnonzero(x), FY_DIMS(count), flat);
    if (!with_coordinates)
        return;
    int64_t *rows = test_memory((size_t)(count * s.shape.count) * sizeof *rows);
    for (int axis = 0; axis < s.shape.count; axis++)
        for (int64_t i = 0; i < count; i++)
            rows[axis * count + i] = flat[i] / stride_of(s.shape, axis) % s.shape.values[axis];
    check_positions(fy_nonzero(x), FY_DIMS(s.shape.count, count), rows);
}

static void lists_nonzero_elements(void **state) {
    FOR_EACH_TYPE (dtype) {
        if (COVERS(dtype, FY_F32))
            check_nonzero(sample_new(dtype, FY_DIMS(3, 5, 41), MANY_TIES), dtype % 2, true);
    }
    check_nonzero(sample_new(FY_BOOL, FY_DIMS(4, 0), ANY_BITS), false, true);
    check_nonzero(sample_new(FY_BOOL, FY_NO_DIMS, ANY_BITS), false, false);
    sample flags = sample_new(FY_BOOL, FY_DIMS(70001), ANY_BITS);
    check_nonzero(flags, false, true);
    for (int value = 1; value >= 0; value--) {
        memset(flags.data, value, (size_t)flags.count);
        check_nonzero(flags, false, true);
    }
    store_integer(FY_BOOL, flags.data, 70000, 1);
    check_nonzero(flags, false, true);
    assert_fails(fy_nonzero(fy_bool(true)), FY_ERR_SHAPE, "nonzero", "0-d");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(searches_every_type),
                                       TEST(searches_many_values),
                                       TEST(searches_with_a_sorter_and_other_types),
                                       TEST(counts_between_edges),
                                       TEST(counts_in_equal_bins),
                                       TEST(many_counts_take_few_launches),
                                       TEST(histograms_refuse_bad_arguments),
                                       TEST(lists_nonzero_elements)};
    return RUN_TESTS(tests);
}
