/* Running sums, products and extremes, and diff. */
#include "support/samples.h"

typedef struct scan_case {
    fy_dims shape;
    int axis;
} scan_case;

/* A running total: wrapping for integers, and in doubles for floats. */
typedef struct total {
    uint64_t integer;
    double real;
    double imaginary;
} total;

static bool is_inexact(fy_dtype dtype) {
    return type_is_float(dtype) || type_is_complex(dtype);
}

/* Floats whose sums or products are exact in any order, so that only the last rounding remains. */
static sample scan_input(fy_dtype dtype, fy_dims shape, bool product) {
    sample s = sample_new(dtype, shape, ANY_BITS);
    size_t parts = type_parts(dtype);
    for (size_t i = 0; i < (size_t)s.count; i++) {
        size_t unit_part = test_random_bits() % parts;
        for (size_t part = 0; part < parts && is_inexact(dtype); part++) {
            double unit = part != unit_part ? 0 : test_random_bits() & 1 ? 1 : -1;
            store_part(dtype, s.data, i * parts + part,
                       product ? unit : (double)test_random_int(-9, 10));
        }
        if (product && type_is_integer(dtype))
            store_integer(dtype, s.data, i, load_integer(dtype, s.data, i) | 1);
    }
    return s;
}

static total advanced(total t, sample s, size_t i, bool product) {
    if (!is_inexact(s.dtype)) {
        uint64_t value = load_integer(s.dtype, s.data, i);
        return (total){product ? t.integer * value : t.integer + value};
    }
    double a = load_part(s.dtype, s.data, i * type_parts(s.dtype));
    double b = type_is_complex(s.dtype) ? load_part(s.dtype, s.data, 2 * i + 1) : 0;
    if (product)
        return (total){0, t.real * a - t.imaginary * b, t.real * b + t.imaginary * a};
    return (total){0, t.real + a, t.imaginary + b};
}

static void store_total(sample s, size_t i, total t) {
    if (!is_inexact(s.dtype))
        store_integer(s.dtype, s.data, i, t.integer);
    else
        store_part(s.dtype, s.data, i * type_parts(s.dtype), t.real);
    if (type_is_complex(s.dtype))
        store_part(s.dtype, s.data, 2 * i + 1, t.imaginary);
}

static sample expected_scan(sample s, int axis, bool product, bool initial) {
    fy_dims shape = s.shape;
    int64_t length = shape.values[axis];
    int64_t inner = stride_of(shape, axis);
    shape.values[axis] += initial;
    fy_dtype dtype = is_inexact(s.dtype) ? s.dtype : type_is_unsigned(s.dtype) ? FY_U64 : FY_I64;
    sample result = sample_new(dtype, shape, ANY_BITS);
    for (int64_t line = 0; line * (length + initial) < result.count; line++) {
        int64_t from = line / inner * length * inner + line % inner;
        int64_t to = line / inner * (length + initial) * inner + line % inner;
        total t = {product, product};
        store_total(result, (size_t)to, t);
        for (int64_t i = 0; i < length; i++) {
            t = advanced(t, s, (size_t)(from + i * inner), product);
            store_total(result, (size_t)(to + (i + initial) * inner), t);
        }
    }
    return result;
}

static void check_equal(const fy_tensor *x, sample expected) {
    sample found = sample_read(x);
    assert_type(x, expected.dtype);
    assert_shape(x, expected.shape);
    for (int64_t i = 0; i < found.count; i++)
        if (sample_compare(found, i, expected, i) != 0)
            FAIL("element %lld is %g and should be %g", (long long)i,
                 load_part(found.dtype, found.data, (size_t)i * type_parts(found.dtype)),
                 load_part(found.dtype, expected.data, (size_t)i * type_parts(found.dtype)));
}

static void check_scans(fy_dtype dtype, scan_case c, bool as_view) {
    for (int turn = 0; turn < 4; turn++) {
        bool product = turn / 2;
        bool initial = turn % 2;
        test_context("%s %s, axis %d, product %d, initial %d", fy_dtype_name(dtype),
                     dims_text(c.shape), c.axis, product, initial);
        sample s = scan_input(dtype, c.shape, product);
        fy_tensor *x = sample_upload(s, as_view);
        check_equal((product ? fy_cumulative_prod : fy_cumulative_sum)(x, c.axis, initial),
                    expected_scan(s, c.axis, product, initial));
    }
}

static void scans_every_type(void **state) {
    const scan_case cases[] = {{{1, {1}}},          {{2, {300, 3}}, 1}, {{2, {3, 37}}, 1},
                               {{2, {2, 4099}}, 1}, {{2, {5, 261}}, 0}, {{3, {2, 131, 3}}, 1},
                               {{1, {0}}},          {{2, {3, 0}}, 1},   {{2, {0, 3}}, 1}};
    FOR_EACH_TYPE (dtype) {
        for (size_t i = 0; i < COUNT_OF(cases) && COVERS(dtype, FY_F32, FY_I64); i++)
            check_scans(dtype, cases[i], false);
    }
    check_scans(FY_F32, (scan_case){{3, {4, 9, 5}}, 1}, true);
}

/* Long enough that the totals need a scan of several segments themselves. */
static void scans_long_lines(void **state) {
    test_needs_speed();
    check_scans(FY_I64, (scan_case){{2, {16500, 2}}, 0}, false);
    int64_t length = 4200001;
    fy_tensor *ones = fy_ones(test_device(), FY_F32, FY_DIMS(length));
    const float *sums = bytes_of(fy_cumulative_sum(ones, 0, true));
    for (int64_t i = 0; i <= length; i++)
        if (sums[i] != (float)i)
            FAIL("sum %lld is %.9g", (long long)i, (double)sums[i]);
}

/* A plain f32 loop is 1% out by the end. */
static void long_sums_stay_accurate(void **state) {
    test_needs_speed();
    size_t length = 1000000;
    double *expected = test_memory(length * sizeof *expected);
    for (size_t i = 0; i < length; i++)
        expected[i] = (double)0.1f * (double)(i + 1);
    fy_tensor *tenths = fy_full(test_device(), FY_F32, FY_DIMS((int64_t)length), fy_float(0.1));
    assert_close(fy_cumulative_sum(tenths, 0, false), length, expected, 4e-6, 0);
}

static void scans_keep_special_values(void **state) {
    assert_values(fy_cumulative_sum(VECTOR(FY_F32, 1, INFINITY, 2, -INFINITY, 3), 0, false), 1,
                  INFINITY, INFINITY, NAN, NAN);
    assert_values(fy_cumulative_prod(VECTOR(FY_F32, 2, -3, NAN, 0), -1, true), 1, 2, -6, NAN, NAN);
    const double *zeros = values_of(fy_cumulative_sum(VECTOR(FY_F32, -0.0, -0.0, 0), 0, true));
    assert_true(!signbit(zeros[0]) && signbit(zeros[1]) && signbit(zeros[2]) && !signbit(zeros[3]));
}

static void sums_ignore_the_thread_count(void **state) {
    if (!test_on_cpu())
        SKIP("only cpu has a thread count to set");
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(300007), -1, 1);
    const char *digest =
        test_text("digest %llx", (unsigned long long)digest_of(fy_cumulative_sum(x, 0, false)));
    if (test_is_child()) {
        puts(digest);
        return;
    }
    assert_contains(test_rerun(__func__, WORDS("FERRY_THREADS=1")).output, digest);
    assert_contains(test_rerun(__func__, WORDS("FERRY_THREADS=5")).output, digest);
}

static sample expected_difference(sample s, int axis) {
    int64_t inner = stride_of(s.shape, axis);
    fy_dims shape = s.shape;
    shape.values[axis]--;
    sample result = sample_new(s.dtype, shape, ANY_BITS);
    size_t parts = type_parts(s.dtype);
    for (size_t i = 0; i < (size_t)result.count * parts; i++) {
        size_t step = (size_t)inner * parts;
        size_t at = i + i / (step * (size_t)shape.values[axis]) * step;
        if (is_inexact(s.dtype)) {
            store_part(s.dtype, result.data, i,
                       load_part(s.dtype, s.data, at + step) - load_part(s.dtype, s.data, at));
            continue;
        }
        uint64_t change =
            load_integer(s.dtype, s.data, at + step) - load_integer(s.dtype, s.data, at);
        store_integer(s.dtype, result.data, i, s.dtype == FY_BOOL ? change != 0 : change);
    }
    return result;
}

static void differences_every_type(void **state) {
    FOR_EACH_TYPE (dtype) {
        for (int axis = 0; axis < (test_exhaustive() ? 3 : 1) && COVERS(dtype, FY_F32); axis++) {
            sample expected = scan_input(dtype, FY_DIMS(3, 4, 5), false);
            fy_tensor *x = sample_upload(expected, axis == 1);
            for (int64_t n = 0; n < 3; n++) {
                test_context("%s, axis %d, order %d", fy_dtype_name(dtype), axis, (int)n);
                check_equal(fy_diff(x, n, axis, NULL), expected);
                expected = expected_difference(expected, axis);
            }
        }
    }
}

static void differences_take_ends(void **state) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 2), 1, 4, NAN, 16);
    fy_diff_options ends = {sizeof ends, fy_given(fy_int(0)),
                            fy_given(TENSOR(FY_F32, FY_DIMS(2, 1), 10, 20))};
    assert_values(fy_diff(x, 1, -1, &ends), 1, 3, 6, NAN, NAN, 4);
    assert_shape(fy_diff(x, INT64_MAX, 1, &ends), FY_DIMS(2, 0));
    assert_shape(fy_diff(fy_view(x, ":0"), 1, 1, NULL), FY_DIMS(0, 1));
    fy_tensor *same = fy_diff(x, 0, 0, NULL);
    assert_ok(fy_write(x, (float[]){0, 0, 0, 0}, 4 * sizeof(float)));
    assert_values(same, 1, 4, NAN, 16);
    assert_fails(fy_diff(x, 1, 0, &ends), FY_ERR_SHAPE, "(2, 1)");
}

static bool comes_after(sample s, size_t i, size_t best, bool least) {
    if (!is_inexact(s.dtype)) {
        uint64_t flip = type_is_signed(s.dtype) ? UINT64_C(1) << 63 : 0;
        return ((load_integer(s.dtype, s.data, i) ^ flip) <
                (load_integer(s.dtype, s.data, best) ^ flip)) == least;
    }
    double value = load_part(s.dtype, s.data, i);
    double held = load_part(s.dtype, s.data, best);
    return !isnan(held) && (isnan(value) || (value < held) == least);
}

static void check_extremes(fy_dtype dtype, fy_dims shape, int axis, bool least) {
    test_context("%s along %d, least %d", fy_dtype_name(dtype), axis, least);
    sample s = sample_new(dtype, shape, ANY_BITS);
    for (size_t i = 0; i < (size_t)s.count && is_inexact(dtype); i++)
        store_part(dtype, s.data, i,
                   i == (size_t)s.count * 7 / 8 ? NAN
                                                : test_random_real(0.5, 9) * (least ? 1 : -1));
    sample expected = sample_new(dtype, shape, ANY_BITS);
    int64_t length = shape.values[axis];
    int64_t inner = stride_of(shape, axis);
    size_t size = fy_dtype_size(dtype);
    for (int64_t line = 0; line * length < s.count; line++) {
        size_t best = (size_t)(line / inner * length * inner + line % inner);
        for (size_t i = best, left = (size_t)length; left > 0; left--, i += (size_t)inner) {
            best = comes_after(s, i, best, least) ? i : best;
            memcpy((char *)expected.data + i * size, (char *)s.data + best * size, size);
        }
    }
    fy_tensor *x = fy_from_host(test_device(), dtype, shape, s.data);
    assert_same_bits(least ? fy_cumulative_min(x, axis) : fy_cumulative_max(x, axis),
                     fy_from_host(test_device(), dtype, shape, expected.data));
}

static void running_extremes_match_a_loop(void **state) {
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_F64; dtype++) {
        bool is_chosen = test_exhaustive() || dtype == FY_I64 || dtype == FY_U64 || dtype == FY_F32;
        for (int least = 0; least < 2 && is_chosen && test_has_type(dtype); least++) {
            check_extremes(dtype, FY_DIMS(2, 9001), 1, least);
            check_extremes(dtype, FY_DIMS(2, 300, 5), 1, least);
            check_extremes(dtype, FY_DIMS(3, 0), 0, least);
        }
    }
    assert_fails(fy_cumulative_max(VECTOR(FY_C64, 1, 2), 0), FY_ERR_TYPE, "cumulative_max", "c64");
}

static void scans_refuse_bad_arguments(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    assert_fails(fy_cumulative_sum(x, -2, false), FY_ERR_INDEX, "cumulative_sum", "-2");
    assert_fails(fy_cumulative_prod(fy_int(1), 0, false), FY_ERR_INDEX, "cumulative_prod");
    assert_fails(fy_diff(x, -1, 0, NULL), FY_ERR_ARGUMENT, "diff", "-1");
    assert_fails(fy_diff(x, 1, 1, NULL), FY_ERR_INDEX, "diff");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(scans_every_type),
                                       TEST(scans_long_lines),
                                       TEST(long_sums_stay_accurate),
                                       TEST(scans_keep_special_values),
                                       TEST(sums_ignore_the_thread_count),
                                       TEST(differences_every_type),
                                       TEST(differences_take_ends),
                                       TEST(running_extremes_match_a_loop),
                                       TEST(scans_refuse_bad_arguments)};
    return RUN_TESTS(tests);
}
