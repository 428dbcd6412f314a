/* isin and the unique family. */
#include "support/samples.h"

static void check_isin(sample x, sample set, bool invert, bool as_view) {
    test_context("%s, %s in %s", fy_dtype_name(x.dtype), dims_text(x.shape), dims_text(set.shape));
    fy_tensor *result = fy_isin(sample_upload(x, as_view), sample_upload(set, as_view), invert);
    const uint8_t *found = bytes_of(result);
    assert_type(result, FY_BOOL);
    assert_shape(result, x.shape);
    for (int64_t i = 0; i < x.count; i++) {
        bool member = false;
        for (int64_t j = 0; j < set.count; j++)
            member |= sample_equal(x, i, set, j);
        if (found[i] != (member != invert))
            FAIL("element %lld is %d", (long long)i, found[i]);
    }
}

static void finds_members_of_every_type(void **state) {
    FOR_EACH_TYPE (dtype) {
        for (int turn = 0; turn < (test_exhaustive() ? 6 : 2) && COVERS(dtype, FY_F32); turn++) {
            const int64_t set_rows[] = {2, 200, 0, 15, 2, 3};
            sample_style style = turn == 1 ? SMALL_RANGE : MANY_TIES;
            check_isin(sample_new(dtype, FY_DIMS(turn == 4 ? 0 : 9, 31), style),
                       sample_new(dtype, FY_DIMS(set_rows[turn], 2), style), turn > 2, turn > 3);
        }
    }
}

static void finds_scalars_and_other_types(void **state) {
    if (!test_exhaustive())
        SKIP("the conversions are the same on every device");
    assert_values(fy_isin(VECTOR(FY_I8, 1, 2, 3), VECTOR(FY_F32, 2, 2.5), false), 0, 1, 0);
    assert_values(fy_isin(VECTOR(FY_I8, 1, 2, 3), fy_int(3), true), 1, 1, 0);
    assert_values(fy_isin(fy_int(3), VECTOR(FY_I8, 1, 2, 3), false), 1);
    assert_values(fy_unique_values(fy_int(3)), 3);
    assert_values(fy_flatnonzero(fy_float(2)), 0);
    if (test_exhaustive())
        assert_values(fy_isin(VECTOR(FY_U64, 1, 0x1p63), VECTOR(FY_I64, 1, -0x1p63), false), 1, 0);
}

/* Together these properties leave one answer, up to the order of the NaNs. */
static void check_unique(sample s, bool as_view) {
    test_context("%s %s", fy_dtype_name(s.dtype), dims_text(s.shape));
    fy_tensor *x = sample_upload(s, as_view);
    fy_tensor *results[4];
    assert_ok(fy_unique_all(x, &results[0], &results[1], &results[2], &results[3]));
    sample values = sample_read(results[0]);
    assert_type(results[0], s.dtype);
    assert_shape(results[0], FY_DIMS(values.count));
    assert_type(results[2], FY_I64);
    assert_shape(results[2], s.shape);
    const int64_t *inverse = bytes_of(results[2]);
    int64_t *counts = test_memory((size_t)values.count * sizeof *counts);
    int64_t *firsts = test_memory((size_t)values.count * sizeof *firsts);
    for (int64_t i = s.count - 1; i >= 0; i--) {
        assert_in_range(inverse[i], 0, values.count - 1);
        assert_int_equal(sample_compare(s, i, values, inverse[i]), 0);
        counts[inverse[i]]++;
        firsts[inverse[i]] = i;
    }
    for (int64_t i = 0; i < values.count; i++) {
        assert_true(sample_identical(values, i, s, firsts[i]));
        assert_true(sample_is_nan(values, i) ? counts[i] == 1 : counts[i] > 0);
        assert_true(i == 0 || sample_is_nan(values, i) ||
                    sample_compare(values, i - 1, values, i) < 0);
    }
    check_positions(results[1], values.shape, firsts);
    check_positions(results[3], values.shape, counts);

    fy_tensor *again[2];
    assert_same_bits(fy_unique_values(x), results[0]);
    assert_ok(fy_unique_counts(x, &again[0], &again[1]));
    assert_same_bits(again[0], results[0]);
    assert_same_bits(again[1], results[3]);
    assert_ok(fy_unique_inverse(x, NULL, &again[1]));
    assert_same_bits(again[1], results[2]);
}

static void finds_distinct_values_of_every_type(void **state) {
    test_needs_speed();
    FOR_EACH_TYPE (dtype) {
        if (!COVERS(dtype, FY_F32))
            continue;
        check_unique(sample_new(dtype, FY_DIMS(7, 43), MANY_TIES), test_exhaustive());
        check_unique(sample_new(dtype, FY_DIMS(4500), SMALL_RANGE), false);
        check_unique(sample_new(dtype, FY_DIMS(2, 0), MANY_TIES), false);
        if (test_exhaustive())
            check_unique(sample_new(dtype, FY_NO_DIMS, MANY_TIES), false);
    }
}

static void unique_passes_errors_on(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *values = x;
    fy_tensor *counts = x;
    assert_refused(fy_unique_counts(fy_reshape(x, FY_DIMS(2)), &values, &counts), FY_ERR_SHAPE,
                   "reshape");
    assert_true(!values && !counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(finds_members_of_every_type), TEST(finds_scalars_and_other_types),
        TEST(finds_distinct_values_of_every_type), TEST(unique_passes_errors_on)};
    return RUN_TESTS(tests);
}
