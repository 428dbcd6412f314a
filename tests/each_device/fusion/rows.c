/* Reductions along the last axis that share a job with the work around them. */
#include "support/support.h"

static fy_counters mark(void) {
    return test_counters(test_device());
}

static fy_counters since(fy_counters before) {
    return test_counters_since(test_device(), before);
}

static fy_tensor *evaluated(fy_tensor *x) {
    assert_ok(fy_eval(1, &x));
    return x;
}

/* A formula over rows. With `apart` each reduction is evaluated alone, by its own passes. */
typedef fy_tensor *(*formula)(fy_tensor *x, fy_tensor *weights, bool apart);

static fy_tensor *step(fy_tensor *x, bool apart) {
    return apart ? evaluated(x) : x;
}

static fy_tensor *sums(fy_tensor *x, bool apart) {
    return step(fy_sum(x, FY_DIMS(-1), true), apart);
}

static fy_tensor *softmax(fy_tensor *x, fy_tensor *weights, bool apart) {
    fy_tensor *powers = fy_exp(fy_sub(x, step(fy_max(x, FY_DIMS(-1), true), apart)));
    return fy_div(powers, sums(powers, apart));
}

static fy_tensor *layer_norm(fy_tensor *x, fy_tensor *weights, bool apart) {
    fy_tensor *count = fy_float((double)fy_dim(x, -1));
    fy_tensor *centred = fy_sub(x, fy_div(sums(x, apart), count));
    fy_tensor *variance = fy_div(sums(fy_square(centred), apart), count);
    return fy_mul(fy_div(centred, fy_sqrt(fy_add(variance, fy_float(1e-5)))), weights);
}

/* Library calls and limited functions of both kinds, with one scalar for both, a per-row input, and
 * positions. */
static fy_tensor *medley(fy_tensor *x, fy_tensor *weights, bool apart) {
    fy_tensor *power = fy_full(test_device(), FY_F32, (fy_dims){0}, fy_float(1.5));
    fy_tensor *first = fy_slice(x, -1, 0, 1, 1);
    fy_tensor *waves = fy_sin(fy_mul(fy_mul(x, weights), fy_float(3e5)));
    fy_tensor *total = sums(fy_pow(fy_abs(fy_add(waves, first)), power), apart);
    fy_tensor *least = step(fy_min(fy_astype(fy_mul(x, total), FY_I32), FY_DIMS(-1), true), apart);
    fy_tensor *other = sums(fy_mul(x, least), apart);
    fy_tensor *chosen = fy_where(fy_greater(first, fy_float(2.5)), other, fy_pow(total, power));
    return fy_add(fy_mul(fy_cos(chosen), waves), first);
}

static void check_formula(formula f, fy_dtype dtype, fy_dims shape, int64_t spacing) {
    test_context("%s of shape %s, %d apart", fy_dtype_name(dtype), dims_text(shape), (int)spacing);
    int64_t length = shape.values[shape.count - 1];
    shape.values[shape.count - 1] *= spacing;
    fy_tensor *x = fy_slice(tensor_random(dtype, shape, -3, 3), -1, 0, FY_OPEN, spacing);
    fy_tensor *weights = tensor_random(dtype, FY_DIMS(length), -1, 1);
    fy_tensor *expected = evaluated(f(x, weights, true));
    fy_counters before = mark();
    fy_tensor *actual = evaluated(f(x, weights, false));
    assert_same_bits(actual, expected);
    if (f == softmax)
        assert_int_equal(since(before).launches, 1);
}

static void a_chain_has_the_bits_of_separate_passes(void **state) {
    static const int64_t lengths[] = {2, 3, 17, 63, 64, 100, 1024, 1025, 2500, 5200, 16384};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        int64_t rows = lengths[i] < 1000 ? 150 : 3;
        if (test_exhaustive() || lengths[i] == 17 || lengths[i] == 5200)
            check_formula(softmax, FY_F32, FY_DIMS(rows, lengths[i]), 1);
        if (!test_exhaustive())
            continue;
        check_formula(layer_norm, FY_F32, FY_DIMS(rows, lengths[i]), 1);
        check_formula(medley, FY_F32, FY_DIMS(rows, lengths[i]), 1);
    }
    check_formula(medley, FY_F32, FY_DIMS(50, 100), 1);
}

/* On a GPU these are kept in local memory, alone or many to a group, or are too long for it; they
 * move as vectors or not; and their crews fill a subgroup, a part of one or several. */
static void rows_that_are_kept_have_those_bits_too(void **state) {
    static const int64_t shapes[][2] = {{37, 8}, {11, 200}, {11, 201}, {9, 1024}, {3, 2056}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_formula(softmax, FY_F32, fy_dims_from(2, shapes[i]), 1);
    if (!test_exhaustive())
        return;
    check_formula(softmax, FY_F16, FY_DIMS(3, 1032), 2);
    check_formula(softmax, FY_F16, FY_DIMS(2, 8192), 1);
    check_formula(softmax, FY_BF16, FY_DIMS(2, 16384), 1);
    check_formula(layer_norm, FY_BF16, FY_DIMS(513, 128), 1);
    check_formula(layer_norm, FY_BF16, FY_DIMS(7000, 10), 1);
}

static void random_shapes_and_types_change_no_bit(void **state) {
    static const formula formulas[] = {softmax, layer_norm, medley};
    static const fy_dtype dtypes[] = {FY_F32, FY_F64, FY_F16};
    for (int turn = 0; turn < (test_on_cpu() ? 150 : test_full() ? 12 : 0); turn++) {
        fy_scope scope = fy_scope_begin();
        fy_dims shape = {test_random_int(1, 4)};
        for (int64_t axis = 0; axis < shape.count; axis++)
            shape.values[axis] = test_random_int(1, 6);
        shape.values[shape.count - 1] = test_random_int(2, test_random_int(0, 2) ? 80 : 2200);
        fy_dtype dtype = dtypes[test_random_int(0, 3)];
        if (test_has_type(dtype))
            check_formula(formulas[turn % 3], dtype, shape, test_random_int(1, 3));
        fy_scope_end(scope, NULL);
    }
    if (!test_exhaustive())
        SKIP("a kernel for each random formula, without FERRY_TEST_FULL");
}

/* The quick way to an extreme passes over NaNs, and may take the elements in another order. */
static void an_extreme_keeps_its_nan_and_its_zero(void **state) {
    enum {
        LENGTH = 150
    };
    double *values = test_memory(sizeof(double[LENGTH][LENGTH]));
    double *zeros = test_memory(sizeof(double[LENGTH][LENGTH]));
    for (size_t i = 0; i < (size_t)LENGTH * LENGTH; i++) {
        values[i] = i % (LENGTH + 1) == 0 ? (double)NAN : test_random_real(-1, 1);
        zeros[i] = test_random_int(0, 2) ? 0.0 : -0.0;
    }
    assert_all(fy_max(tensor_of(FY_F32, FY_DIMS(LENGTH, LENGTH), values), FY_DIMS(1), true), NAN);
    fy_tensor *x = tensor_of(FY_F32, FY_DIMS(LENGTH, LENGTH), zeros);
    fy_tensor *turned = evaluated(fy_copy(fy_transpose(x)));
    assert_same_bits(fy_max(x, FY_DIMS(1), false), fy_max(turned, FY_DIMS(0), false));
}

static fy_tensor *standardised(const fy_tensor *x) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *centred = fy_sub(x, fy_mean(x, FY_DIMS(1), true));
    return fy_scope_end(scope, fy_div(centred, fy_std(x, FY_DIMS(1), 0, true)));
}

/* The sums of some rows overflow, and the squares of others underflow. */
static void standardising_is_one_launch_at_any_scale(void **state) {
    enum {
        ROWS = 512,
        COLUMNS = 1024
    };
    test_needs_speed();
    double *values = test_random_reals((size_t)ROWS * COLUMNS, 1, 2);
    double *expected = test_memory(sizeof(double[ROWS][COLUMNS]));
    for (size_t row = 0; row < ROWS; row++) {
        double *x = values + row * COLUMNS;
        double mean = 0, variance = 0;
        for (int i = 0; i < COLUMNS; i++) {
            x[i] = (float)(x[i] * (row % 100 == 7 ? 1e38 : row % 100 == 8 ? 1e-30 : 1));
            mean += x[i] / COLUMNS;
        }
        for (int i = 0; i < COLUMNS; i++)
            variance += (x[i] - mean) * (x[i] - mean) / COLUMNS;
        for (size_t i = 0; i < COLUMNS; i++)
            expected[row * COLUMNS + i] = (x[i] - mean) / sqrt(variance);
    }
    fy_tensor *x = tensor_of(FY_F32, FY_DIMS(ROWS, COLUMNS), values);
    fy_counters before = mark();
    fy_tensor *y = standardised(x);
    assert_int_equal(since(before).launches, 0);
    assert_close(y, (size_t)ROWS * COLUMNS, expected, 1e-6, 2e-6);
    assert_int_equal(since(before).launches, 1);
    assert_at_most(since(before).compilations, 1);
    assert_int_equal(since(before).computed_bytes, sizeof(float[ROWS][COLUMNS]));
}

static void a_fold_that_others_want_is_stored_on_the_way(void **state) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 4), 1, 1, 2, 4, 2, 2, 4, 8);
    fy_counters before = mark();
    fy_tensor *totals = sums(x, false);
    assert_values(fy_div(x, totals), 0.125, 0.125, 0.25, 0.5, 0.125, 0.125, 0.25, 0.5);
    assert_values(totals, 8, 16);
    assert_int_equal(since(before).launches, 1);
}

static fy_tensor *cosine_similarity(const fy_tensor *a, const fy_tensor *b) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *lengths =
        fy_mul(fy_vector_norm(a, FY_DIMS(1), 2, false), fy_vector_norm(b, FY_DIMS(1), 2, false));
    return fy_scope_end(scope, fy_div(fy_sum(fy_mul(a, b), FY_DIMS(1), false), lengths));
}

static void work_on_reductions_that_drop_their_axis_is_one_launch(void **state) {
    enum {
        ROWS = 300,
        COLUMNS = 130
    };
    fy_tensor *a = tensor_random(FY_F32, FY_DIMS(ROWS, COLUMNS), 0, 1);
    fy_tensor *b = tensor_random(FY_F32, FY_DIMS(ROWS, COLUMNS), 0, 1);
    fy_tensor *offsets = tensor_random(FY_F32, FY_DIMS(ROWS), 0, 1);
    const double *x = values_of(a), *y = values_of(b);
    double *expected = values_of(offsets);
    for (int row = 0; row < ROWS; row++) {
        double xy = 0, xx = 0, yy = 0;
        for (int i = 0; i < COLUMNS; i++, x++, y++) {
            xy += *x * *y;
            xx += *x * *x;
            yy += *y * *y;
        }
        expected[row] += xy / sqrt(xx * yy);
    }
    fy_tensor *column = fy_select(fy_empty(test_device(), FY_F32, FY_DIMS(ROWS, 2)), 1, 1);
    fy_counters before = mark();
    assert_ok(fy_assign(column, fy_add(cosine_similarity(a, b), offsets)));
    assert_int_equal(since(before).launches, 1);
    assert_close(column, ROWS, expected, 1e-6, 0);

    fy_tensor *small = TENSOR(FY_I32, FY_DIMS(2, 2), 1, 2, 3, 5);
    before = mark();
    fy_tensor *gaps = fy_sub(fy_max(small, FY_DIMS(1), false), fy_min(small, FY_DIMS(1), false));
    assert_shape(gaps, FY_DIMS(2));
    assert_values(fy_mul(small, fy_expand_dims(gaps, FY_DIMS(1))), 1, 2, 6, 10);
    assert_int_equal(since(before).launches, 1);
    assert_values(fy_mul(small, fy_sum(small, FY_DIMS(1), false)), 3, 16, 9, 40);
}

static void folds_of_other_rows_are_evaluated_first(void **state) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 3), 1, 2, 3, 4, 5, 6);
    fy_tensor *narrow = TENSOR(FY_F32, FY_DIMS(2, 2), 10, 20, 30, 40);
    fy_tensor *one_row = VECTOR(FY_F32, 100, 200, 300);
    fy_tensor *all = fy_add(fy_add(sums(x, false), sums(narrow, false)), sums(one_row, false));
    assert_values(fy_add(x, all), 637, 638, 639, 689, 690, 691);
    assert_values(fy_sum(fy_mul(narrow, sums(fy_negative(narrow), false)), FY_DIMS(0), false),
                  -2400, -3400);
    assert_ok(fy_assign(x, sums(fy_abs(narrow), false)));
    assert_values(x, 30, 30, 30, 70, 70, 70);
}

enum {
    SIDE = 1024
};

static void kept_sums_do_not_keep_their_rows(void **state) {
    test_needs_speed();
    fy_tensor *column = tensor_counting(FY_F32, FY_DIMS(SIDE, 1));
    fy_tensor *kept[6];
    uint64_t before = test_memory_stats(test_device()).used;
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *large = evaluated(
            fy_add(column, fy_full(test_device(), FY_F32, FY_DIMS(SIDE), fy_int((int64_t)i))));
        kept[i] = fy_scope_end(scope, fy_sum(large, FY_DIMS(1), false));
        assert_at_most(test_memory_stats(test_device()).used - before,
                       sizeof(float[SIDE][SIDE]) / 8);
    }
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        assert_true(values_of(kept[i])[5] == (double)(5 + i) * SIDE);
}

static void a_write_evaluates_sums_and_copies_no_rows(void **state) {
    test_needs_speed();
    fy_tensor *x = evaluated(fy_ones(test_device(), FY_F32, FY_DIMS(SIDE, SIDE)));
    fy_tensor *totals = sums(x, false);
    fy_counters before = mark();
    assert_ok(fy_assign(fy_select(x, 0, 3), fy_float(2)));
    assert_all(totals, SIDE);
    assert_int_equal(since(before).computed_bytes, 2 * sizeof(float[SIDE]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_chain_has_the_bits_of_separate_passes),
        TEST(rows_that_are_kept_have_those_bits_too),
        TEST(random_shapes_and_types_change_no_bit),
        TEST(an_extreme_keeps_its_nan_and_its_zero),
        TEST(standardising_is_one_launch_at_any_scale),
        TEST(a_fold_that_others_want_is_stored_on_the_way),
        TEST(work_on_reductions_that_drop_their_axis_is_one_launch),
        TEST(folds_of_other_rows_are_evaluated_first),
        TEST(kept_sums_do_not_keep_their_rows),
        TEST(a_write_evaluates_sums_and_copies_no_rows),
    };
    return RUN_TESTS(tests);
}
