/* Integers beside floats, and beside integers of another sign, near the limits of both. The
 * reference is long double, which holds every value of every type. */
#include "support/support.h"

#include <float.h>

enum {
    COUNT = 160,
    COMPARISONS = 6
};

static const double epoch = 1700000000;

typedef struct numbers {
    fy_dtype dtype;
    size_t count;
    long double values[COUNT];
} numbers;

static long double lowest_of(fy_dtype dtype) {
    return type_is_signed(dtype) ? -ldexpl(1, 8 * (int)fy_dtype_size(dtype) - 1) : 0;
}

static long double highest_of(fy_dtype dtype) {
    return dtype == FY_BOOL ? 1 : ldexpl(1, 8 * (int)fy_dtype_size(dtype)) + lowest_of(dtype) - 1;
}

static long double in_type(fy_dtype dtype, long double value) {
    if (type_is_float(dtype))
        return isfinite(value) ? round_to_type(dtype, value) : value;
    return isnan(value) ? 0 : fminl(fmaxl(floorl(value), lowest_of(dtype)), highest_of(dtype)) + 0;
}

/* Close to a power of two at which some type runs out of digits or of range. */
static long double near_a_limit(void) {
    static const int powers[] = {0, 1, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64};
    static const long double specials[] = {NAN, INFINITY, -INFINITY, 0, 1e30L, -0.5L};
    if (test_random_int(0, 12) == 0)
        return specials[test_random_int(0, COUNT_OF(specials))];
    long double power = ldexpl(1, powers[test_random_int(0, COUNT_OF(powers))]);
    long double step = test_random_int(0, 4) ? 0.5L : power / 0x1p24L;
    return (power + step * (long double)test_random_int(-4, 5)) * (test_random_int(0, 3) ? 1 : -1);
}

static numbers numbers_of(fy_dtype dtype, size_t count) {
    if (LDBL_MANT_DIG < 64)
        SKIP("long double does not hold 64-bit integers here");
    numbers made = {dtype, count};
    for (size_t i = 0; i < count; i++)
        made.values[i] = in_type(dtype, near_a_limit());
    return made;
}

/* Ascending, with NaN last. */
static int order(const void *first, const void *second) {
    long double a = *(const long double *)first;
    long double b = *(const long double *)second;
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

static numbers sorted_numbers(fy_dtype dtype, size_t count) {
    numbers made = numbers_of(dtype, count);
    qsort(made.values, count, sizeof made.values[0], order);
    return made;
}

static fy_tensor *upload(const numbers *n) {
    void *data = test_memory(n->count * fy_dtype_size(n->dtype));
    for (size_t i = 0; i < n->count; i++) {
        long double value = n->values[i];
        if (type_is_float(n->dtype))
            store_part(n->dtype, data, i, (double)value);
        else
            store_integer(n->dtype, data, i,
                          value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
    }
    return fy_from_host(test_device(), n->dtype, FY_DIMS((int64_t)n->count), data);
}

static fy_tensor *weak(fy_dtype dtype, long double value) {
    return dtype == FY_F64   ? fy_float((double)value)
           : dtype == FY_I64 ? fy_int((int64_t)value)
                             : fy_uint((uint64_t)value);
}

/* Every pair where kernels cost nothing, and elsewhere one of each mechanism. */
static void for_each_pair(void (*check)(fy_dtype, fy_dtype)) {
    static const fy_dtype few[][2] = {{FY_I64, FY_F32}, {FY_F32, FY_I32}};
    for (size_t i = 0; i < COUNT_OF(few) && !test_exhaustive(); i++)
        check(few[i][0], few[i][1]);
    for (fy_dtype a = FY_BOOL; a <= FY_F64 && test_exhaustive(); a++)
        for (fy_dtype b = FY_BOOL; b <= FY_F64; b++) {
            test_context("%s with %s", fy_dtype_name(a), fy_dtype_name(b));
            bool rare = !test_on_cpu() && test_random_int(0, 6) != 0;
            if (test_has_type(a) && test_has_type(b) && !rare)
                check(a, b);
        }
}

static void check_comparisons(const fy_tensor *a, const fy_tensor *b, size_t count,
                              const long double *left, size_t left_step, const long double *right,
                              size_t right_step) {
    fy_tensor *results[COMPARISONS] = {fy_less(a, b),          fy_less_equal(a, b),
                                       fy_equal(a, b),         fy_greater(a, b),
                                       fy_greater_equal(a, b), fy_not_equal(a, b)};
    assert_ok(fy_eval(COMPARISONS, results));
    double expected[COMPARISONS][COUNT];
    for (size_t i = 0; i < count; i++) {
        long double x = left[i * left_step];
        long double y = right[i * right_step];
        const bool truths[COMPARISONS] = {(x < y), x <= y, x == y, (x > y), x >= y, x != y};
        for (int k = 0; k < COMPARISONS; k++)
            expected[k][i] = truths[k];
    }
    for (int k = 0; k < COMPARISONS; k++)
        assert_close(results[k], count, expected[k], 0, 0);
}

static void compare_tensors(fy_dtype first, fy_dtype second) {
    numbers a = numbers_of(first, COUNT);
    numbers b = numbers_of(second, COUNT);
    for (size_t i = 0; i < COUNT; i += 2)
        b.values[i] = in_type(second, a.values[i]);
    check_comparisons(upload(&a), upload(&b), COUNT, a.values, 1, b.values, 1);
}

static void tensors_compare_exactly(void **state) {
    for_each_pair(compare_tensors);
    fy_tensor *large = VECTOR(FY_I32, 0x1p24, 0x1p24 + 1, 0x1p24);
    assert_values(fy_equal(large, VECTOR(FY_C64, 0x1p24, 0, 0x1p24, 0, 0x1p24, 1)), 1, 0, 0);
    assert_fails(fy_less(large, fy_complex(1, 0)), FY_ERR_TYPE, "less", "c64");
    assert_fails(fy_less(large, VECTOR(FY_F32, 1, 2)), FY_ERR_SHAPE, "less", "(3,) and (2,)");
}

static void weak_scalars_compare_exactly(void **state) {
    assert_values(fy_greater(VECTOR(FY_I64, epoch, epoch + 1), fy_float(epoch + 0.5)), 0, 1);
    assert_values(fy_less(VECTOR(FY_U8, 0, 255), fy_int(256)), 1, 1);
    assert_values(fy_equal(VECTOR(FY_F32, 0.1), fy_float(0.1)), 1);
    if (!test_on_cpu())
        return; /* The rest tests choices that the host makes. */
    const fy_dtype kinds[] = {FY_I64, FY_U64, FY_F64};
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_F64; dtype++)
        for (int turn = 0; turn < 300; turn++) {
            fy_dtype kind = kinds[turn % (type_is_float(dtype) ? 2 : 3)];
            numbers x = numbers_of(dtype, 40);
            long double number = in_type(kind, near_a_limit());
            x.values[0] = in_type(dtype, number);
            test_context("%s with %Lg", fy_dtype_name(dtype), number);
            check_comparisons(upload(&x), weak(kind, number), x.count, x.values, 1, &number, 0);
            check_comparisons(weak(kind, number), upload(&x), x.count, &number, 0, x.values, 1);
        }
    fy_device *current = fy_device_current();
    assert_ok(fy_device_set_current(test_cpu()));
    assert_values(fy_less(fy_float(epoch + 0.5), fy_int((int64_t)epoch + 1)), 1);
    assert_values(fy_less(fy_int(-1), fy_uint(UINT64_MAX)), 1);
    assert_ok(fy_device_set_current(current));
    assert_values(fy_not_equal(VECTOR(FY_I64, epoch, epoch + 1), fy_complex(epoch, 0)), 0, 1);
    assert_values(fy_clip(VECTOR(FY_U8, 0, 255), fy_int(-1), fy_int(300)), 0, 255);
    assert_fails(fy_clip(VECTOR(FY_U8, 0), fy_int(300), fy_int(400)), FY_ERR_OVERFLOW, "300");
}

static void search_pair(fy_dtype first, fy_dtype second) {
    numbers list = sorted_numbers(first, 60);
    numbers values = numbers_of(second, COUNT);
    double expected[3][COUNT] = {{0}};
    for (size_t i = 0; i < COUNT; i++)
        for (size_t j = 0; j < list.count; j++) {
            expected[0][i] += order(&list.values[j], &values.values[i]) < 0;
            expected[1][i] += order(&list.values[j], &values.values[i]) <= 0;
            expected[2][i] = expected[2][i] != 0 || list.values[j] == values.values[i];
        }
    for (int right = 0; right < 2; right++) {
        fy_searchsorted_options options = {sizeof options, .right = right};
        assert_close(fy_searchsorted(upload(&list), upload(&values), &options), COUNT,
                     expected[right], 0, 0);
    }
    assert_close(fy_isin(upload(&values), upload(&list), false), COUNT, expected[2], 0, 0);
}

static void searches_are_exact(void **state) {
    for_each_pair(search_pair);
    fy_tensor *times = VECTOR(FY_I64, epoch, epoch + 1, epoch + 2);
    assert_values(fy_searchsorted(times, fy_float(epoch + 0.5), NULL), 1);
    if (!test_exhaustive())
        return;
    assert_values(fy_searchsorted(VECTOR(FY_U8, 0, 255), fy_int(256), NULL), 2);
    assert_values(
        fy_searchsorted(VECTOR(FY_U8, 0, 255), fy_int(-1),
                        &(fy_searchsorted_options){sizeof(fy_searchsorted_options), .right = true}),
        0);
    assert_values(fy_isin(VECTOR(FY_U8, 0, 255), fy_int(256), false), 0, 0);
    assert_values(fy_isin(fy_float(epoch + 0.5), times, true), 1);
    assert_values(fy_isin(times, VECTOR(FY_C64, epoch, 0), false), 1, 0, 0);
    assert_values(fy_isin(VECTOR(FY_C64, epoch, 0, epoch, 1), times, false), 1, 0);
}

static void count_pair(fy_dtype first, fy_dtype second) {
    for (int turn = 0; turn < (test_on_cpu() ? 12 : 1); turn++) {
        numbers x = numbers_of(first, COUNT);
        numbers edges = sorted_numbers(second, turn % 2 ? 3 : 20);
        while (edges.count > 0 && isnan(edges.values[edges.count - 1]))
            edges.count--;
        if (edges.count == 0)
            continue;
        size_t bins = edges.count - 1;
        double expected[COUNT] = {0};
        for (size_t i = 0; i < COUNT; i++)
            for (size_t bin = 0; bin < bins; bin++)
                expected[bin] += x.values[i] >= edges.values[bin] &&
                                 (x.values[i] < edges.values[bin + 1] ||
                                  (bin == bins - 1 && x.values[i] == edges.values[bins]));
        assert_close(fy_histogram_by_edges(upload(&x), upload(&edges)), bins, expected, 0, 0);
    }
}

static void histograms_are_exact(void **state) {
    for_each_pair(count_pair);
    fy_tensor *counts;
    fy_tensor *times = VECTOR(FY_I64, epoch, epoch + 10, epoch + 20);
    assert_ok(fy_histogram(times, 3, (double[]){epoch - 0.5, epoch + 29.5}, &counts, NULL));
    assert_values(counts, 1, 1, 1);
    /* No double holds either extreme. */
    const int64_t ends[] = {-(INT64_C(1) << 60) - 1, 5, (INT64_C(1) << 60) + 1};
    assert_ok(fy_histogram(fy_from_host(test_device(), FY_I64, FY_DIMS(3), ends), 2, NULL, &counts,
                           NULL));
    assert_values(counts, 1, 2);
}

/* Offsets from the first element keep the reference's own sums exact or small. */
static void check_statistics(const numbers *x) {
    long double sum = 0;
    long double squares = 0;
    long double count = (long double)x->count;
    for (size_t i = 0; i < x->count; i++)
        sum += x->values[i] - x->values[0];
    for (size_t i = 0; i < x->count; i++)
        squares += powl(x->values[i] - x->values[0] - sum / count, 2);
    const double mean = (double)(x->values[0] + sum / count);
    const double deviation = (double)sqrtl(squares / (count - 1));
    double epsilon = type_epsilon(fy_default_float());
    assert_close(fy_mean(upload(x), FY_ALL_AXES, false), 1, &mean, epsilon, 0);
    assert_close(fy_std(upload(x), FY_ALL_AXES, 1, false), 1, &deviation, 2 * epsilon, 0);
}

static void statistics_of_integers_lose_only_their_rounding(void **state) {
    fy_tensor *same = VECTOR(FY_I64, epoch + 1, epoch + 1, epoch + 1);
    assert_values(fy_std(same, FY_ALL_AXES, 0, false), 0);
    assert_values(fy_mean(same, FY_ALL_AXES, false), (float)(epoch + 1));
    assert_values(fy_mean(VECTOR(FY_I64, 0x1p62, 3, -0x1p62), FY_ALL_AXES, false), 1);
    for (fy_dtype dtype = test_on_cpu() ? FY_BOOL : FY_I64; dtype <= FY_U64; dtype++)
        for (int turn = 0; turn < 40 && (test_on_cpu() || dtype == FY_I64); turn++) {
            numbers x = numbers_of(dtype, test_on_cpu() ? (size_t)test_random_int(2, COUNT) : 3);
            for (size_t i = 1; i < x.count; i++) {
                long double spread = turn % 2 ? 2 : ldexpl(1, turn + turn / 2);
                x.values[i] = in_type(dtype, x.values[0] + spread * test_random_real(-1, 1));
            }
            test_context("%s, turn %d", fy_dtype_name(dtype), turn);
            check_statistics(&x);
        }
}

static void statistics_of_integers_take_any_axes_and_any_count(void **state) {
    fy_tensor *rows = TENSOR(FY_I32, FY_DIMS(2, 2), epoch, epoch + 3, -epoch, -epoch - 1);
    assert_values(fy_var(rows, FY_DIMS(1), 0, false), 2.25, 0.25);
    if (!test_exhaustive())
        return;
    assert_values(fy_mean(rows, FY_DIMS(0), true), 0, 1);
    assert_shape(fy_var(rows, FY_DIMS(0), 0, true), FY_DIMS(1, 2));
    assert_values(fy_std(VECTOR(FY_U64, 0, 0x1p64 - 0x1p40), FY_ALL_AXES, 0, false),
                  0x1p63 - 0x1p39);
    assert_values(fy_mean(VECTOR(FY_I64, 1, 2, 2), FY_ALL_AXES, false), (float)(5.0 / 3));
    test_needs_speed();
    fy_tensor *many = fy_broadcast_to(VECTOR(FY_U8, 255, 255, 252), FY_DIMS(7000001, 3));
    assert_values(fy_mean(many, FY_ALL_AXES, false), 254);
}

static void softmax_subtracts_integers_first(void **state) {
    const double shares[] = {1 / (1 + exp(1)), 1 / (1 + exp(-1)), 0};
    assert_close(fy_softmax(VECTOR(FY_I64, epoch, epoch + 1, -0x1p63), 0), 3, shares, 1e-6, 0);
}

static void integers_do_not_pass_through_a_half(void **state) {
    fy_tensor *large = VECTOR(FY_I32, 100000);
    fy_tensor *quotient = fy_div(large, VECTOR(FY_F16, 10));
    assert_type(quotient, FY_F16);
    assert_values(quotient, 10000);
    if (!test_exhaustive())
        return;
    fy_tensor *small = VECTOR(FY_F16, 0.125);
    assert_values(fy_mul(small, fy_int(100000)), 12496);
    assert_values(fy_sub(VECTOR(FY_I16, 257), VECTOR(FY_BF16, 256)), 1);
    fy_tensor *row = fy_view(large, "None");
    fy_tensor *products[] = {fy_matmul(large, small), fy_csr_matmul(fy_csr_from_dense(row), small),
                             fy_conv1d(fy_view(row, "None"), fy_view(small, "None, None"), NULL)};
    for (size_t i = 0; i < COUNT_OF(products); i++) {
        assert_type(products[i], FY_F16);
        assert_values(products[i], 12496);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(tensors_compare_exactly),
        TEST(weak_scalars_compare_exactly),
        TEST(searches_are_exact),
        TEST(histograms_are_exact),
        TEST(statistics_of_integers_lose_only_their_rounding),
        TEST(statistics_of_integers_take_any_axes_and_any_count),
        TEST(softmax_subtracts_integers_first),
        TEST(integers_do_not_pass_through_a_half),
    };
    return RUN_TESTS(tests);
}
