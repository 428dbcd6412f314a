/* sort, argsort and top_k. */
#include "support/samples.h"

#include "device/device.h"
#include "sort/arguments.h"

typedef struct sort_case {
    fy_dims shape;
    int axis;
    int64_t k; /* for top_k; 0 sorts */
} sort_case;

/* Where each element of the result should come from along the axis. */
static int64_t *expected_positions(sample s, int axis, int64_t kept, bool descending) {
    int64_t length = s.shape.values[axis];
    int64_t inner = stride_of(s.shape, axis);
    int64_t *positions = test_memory((size_t)s.count * sizeof *positions);
    for (int64_t line = 0; line * length < s.count; line++) {
        int64_t outer = line / inner;
        int64_t first = outer * length * inner + line % inner;
        const int64_t *order = sample_order(s, first, inner, length, descending);
        for (int64_t i = 0; i < kept; i++)
            positions[(outer * kept + i) * inner + line % inner] = order[i];
    }
    return positions;
}

static void check_sort(sample s, sort_case c, bool descending, bool as_view) {
    test_context("%s %s, axis %d, k %lld, descending %d, view %d", fy_dtype_name(s.dtype),
                 dims_text(s.shape), c.axis, (long long)c.k, descending, as_view);
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = sample_upload(s, as_view);
    fy_tensor *values = c.k ? NULL : fy_sort(x, c.axis, descending);
    fy_tensor *positions = c.k ? NULL : fy_argsort(x, c.axis, descending);
    if (c.k)
        assert_ok(fy_top_k(x, c.k, c.axis, descending, &values, &positions));
    int64_t length = s.shape.values[c.axis];
    int64_t kept = c.k ? c.k : length;
    fy_dims shape = s.shape;
    shape.values[c.axis] = kept;
    const int64_t *expected = expected_positions(s, c.axis, kept, descending);
    check_positions(positions, shape, expected);

    sample found = sample_read(values);
    assert_type(values, s.dtype);
    assert_shape(values, shape);
    assert_true(fy_is_contiguous(values));
    int64_t inner = stride_of(shape, c.axis);
    for (int64_t i = 0; i < found.count; i++)
        if (!sample_identical(found, i, s,
                              (i / inner / kept * length + expected[i]) * inner + i % inner))
            FAIL("value %lld is not the one from position %lld", (long long)i,
                 (long long)expected[i]);
    if (!as_view)
        assert_memory_equal(bytes_of(x), s.data, (size_t)fy_nbytes(x));
    fy_scope_end(scope, NULL);
}

static bool sorts_type(fy_dtype dtype) {
    return !type_is_complex(dtype) && COVERS(dtype, FY_F32, FY_I64);
}

static void check_cases(fy_dtype dtype, const sort_case *cases, size_t count) {
    for (size_t i = 0; i < count && sorts_type(dtype); i++)
        for (int turn = 0; turn < 4; turn++)
            check_sort(sample_new(dtype, cases[i].shape, turn / 2 ? ANY_BITS : MANY_TIES), cases[i],
                       turn % 2, false);
}

/* Small enough for a simulator, which looks for races and stray accesses. */
static void sorts_across_tiles(void **state) {
    const sort_case cases[] = {{{1, {2051}}}, {{2, {41, 7}}, 1}, {{1, {1027}}, 0, 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_sort(sample_new(FY_F32, cases[i].shape, MANY_TIES), cases[i], i % 2, false);
}

static void sorts_rows_of_every_type(void **state) {
    test_needs_speed();
    const sort_case cases[] = {{{1, {1}}},         {{2, {600, 2}}, 1}, {{2, {41, 7}}, 1},
                               {{2, {3, 128}}, 1}, {{2, {9, 131}}, 1}, {{2, {2, 1024}}, 1},
                               {{1, {1025}}},      {{1, {5003}}},      {{1, {0}}},
                               {{2, {0, 3}}, 1},   {{2, {3, 0}}, 1}};
    FOR_EACH_TYPE (dtype) {
        check_cases(dtype, cases, COUNT_OF(cases));
    }
}

static void finds_the_best_of_every_type(void **state) {
    test_needs_speed();
    const sort_case cases[] = {{{1, {1}}, 0, 1},        {{2, {70, 33}}, 1, 2},
                               {{2, {3, 2051}}, 1, 5},  {{1, {4200}}, 0, 256},
                               {{2, {2, 700}}, 1, 257}, {{2, {4, 9}}, 1, 9}};
    FOR_EACH_TYPE (dtype) {
        if (COVERS(dtype, FY_F32))
            check_cases(dtype, cases, COUNT_OF(cases));
    }
}

static void sorts_long_rows(void **state) {
    test_needs_speed();
    const sort_case one = {{1, {66001}}};
    const sort_case two = {{2, {2, 65537}}, 1};
    FOR_EACH_TYPE (dtype) {
        if (sorts_type(dtype) && COVERS(dtype, FY_F32, FY_I64))
            check_sort(sample_new(dtype, one.shape, ANY_BITS), one, dtype % 2, false);
    }
    check_sort(sample_new(FY_F32, two.shape, MANY_TIES), two, true, false);
    check_sort(sample_new(FY_I64, one.shape, SMALL_RANGE), one, false, false);
    check_sort(sample_new(FY_I64, one.shape, SMALL_RANGE), one, true, false);
    sample same = sample_new(FY_I64, one.shape, SMALL_RANGE);
    memset(same.data, 0x80, (size_t)same.count * sizeof(int64_t));
    check_sort(same, one, true, false);
    const sort_case best = {{1, {262147}}, 0, 10};
    check_sort(sample_new(FY_F32, best.shape, SMALL_RANGE), best, true, false);
}

/* Of a GPU's radix pass. */
static int64_t tile_length(fy_dtype dtype) {
    int64_t items = test_device()->tuning.group_size;
    return RADIX_GPU_EACH(fy_dtype_size(dtype)) * (items > 0 ? items : 256);
}

/* Within reach of a simulator: two tiles, and one pass over enough chunks to need their scan. */
static void sorts_by_digits(void **state) {
    const sort_case few = {{2, {2, 4100}}, 1};
    const sort_case many = {{1, {RADIX_FEW_CHUNKS * tile_length(FY_U32) + 9}}};
    sample s = sample_new(FY_U32, many.shape, ANY_BITS);
    for (int64_t i = 0; i < s.count; i++)
        ((uint32_t *)s.data)[i] %= 13;
    check_sort(sample_new(FY_F32, few.shape, ANY_BITS), few, true, false);
    fy_tensor *x = fy_from_host(test_device(), s.dtype, s.shape, s.data);
    check_positions(fy_argsort(x, 0, false), s.shape, sample_order(s, 0, 1, s.count, false));
}

/* Lengths around whole tiles, in rows enough that a chunk has several. */
static void sorts_rows_around_whole_tiles(void **state) {
    test_needs_speed();
    for (int round = 0; round < (test_full() ? 60 : 6); round++) {
        fy_dtype dtype = round % 2 ? FY_I64 : FY_F32;
        int64_t length = tile_length(dtype) * test_random_int(2, 5) + test_random_int(-1, 2);
        sort_case c = {{2, {round % 3 ? test_random_int(1, 4) : 17, length}}, 1};
        c.k = round % 5 == 4 ? length - 1 : 0;
        check_sort(sample_new(dtype, c.shape, (sample_style)test_random_int(0, 3)), c,
                   test_random_bits() & 1, false);
    }
}

static uint64_t launches_to_sort(fy_tensor *x, fy_tensor **sorted) {
    fy_counters before = test_counters(test_device());
    *sorted = fy_sort(x, 0, false);
    assert_ok(fy_eval(1, sorted));
    fy_counters spent = test_counters_since(test_device(), before);
    assert_int_equal(spent.downloads, 0);
    return spent.launches;
}

static void a_long_sort_takes_three_launches_a_byte(void **state) {
    test_needs_speed();
    if (!test_device()->capabilities.gpu_shaped)
        SKIP("counts of launches in the GPU shape");
    const int64_t count = 3000000;
    float *shuffled = test_memory((size_t)count * sizeof *shuffled);
    int64_t *labels = test_memory((size_t)count * sizeof *labels);
    for (int64_t i = 0; i < count; i++) {
        shuffled[i] = (float)(i * 1000003 % count - 1000);
        labels[i] = i % 200 - 100;
    }
    fy_tensor *sorted;
    fy_tensor *x = fy_from_host(test_device(), FY_F32, FY_DIMS(count), shuffled);
    assert_at_most(launches_to_sort(x, &sorted), 12);
    const float *found = bytes_of(sorted);
    for (int64_t i = 0; i < count; i++)
        if (found[i] != (float)(i - 1000))
            FAIL("element %lld is %g", (long long)i, found[i]);
    /* Integers pay only for the bytes of a range that is known. */
    x = fy_from_host(test_device(), FY_I64, FY_DIMS(count / 10), labels);
    assert_at_most(launches_to_sort(x, &sorted), 3);
    const int64_t *ordered = bytes_of(sorted);
    for (int64_t i = 0; i < count / 10; i++)
        if (ordered[i] != i / 1500 - 100)
            FAIL("label %lld is %lld", (long long)i, (long long)ordered[i]);
}

static void sorts_views_along_any_axis(void **state) {
    test_needs_speed();
    for (int round = 0; round < 40; round++) {
        sort_case c = {{test_random_int(1, 4)}};
        for (int axis = 0; axis < c.shape.count; axis++)
            c.shape.values[axis] = test_random_int(2, 7);
        c.axis = (int)test_random_int(0, c.shape.count);
        c.shape.values[c.axis] = test_random_int(2, round % 2 ? 20 : 300);
        c.k = round % 3 ? 0 : test_random_int(1, c.shape.values[c.axis] + 1);
        if (test_exhaustive() || round < 3)
            check_sort(sample_new(FY_F32, c.shape, round % 3), c, test_random_bits() & 1, true);
    }
}

static void puts_nan_last_in_both_directions(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 3, NAN, -1, 2);
    assert_values(fy_sort(x, -1, false), -1, 2, 3, NAN);
    assert_values(fy_sort(x, -1, true), 3, 2, -1, NAN);
    fy_tensor *best;
    assert_ok(fy_top_k(x, 2, 0, true, &best, NULL));
    assert_values(best, 3, 2);
    assert_ok(fy_top_k(x, 0, 0, true, NULL, &best));
    check_positions(best, FY_DIMS(0), NULL);
}

static void sorts_refuse_bad_arguments(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *values = x;
    assert_fails(fy_sort(x, 1, false), FY_ERR_INDEX, "sort", "axis 1");
    assert_fails(fy_sort(fy_float(1), 0, false), FY_ERR_INDEX, "sort");
    assert_fails(fy_argsort(VECTOR(FY_C64, 1, 2), 0, false), FY_ERR_TYPE, "argsort", "c64");
    assert_fails(fy_sort(fy_reshape(x, FY_DIMS(2)), 0, false), FY_ERR_SHAPE, "reshape");
    assert_refused(fy_top_k(x, 4, 0, true, &values, NULL), FY_ERR_ARGUMENT, "k is 4", "length 3");
    assert_null(values);
    assert_refused(fy_top_k(x, -1, 0, true, NULL, NULL), FY_ERR_ARGUMENT, "k is -1");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(sorts_across_tiles),
                                       TEST(sorts_rows_of_every_type),
                                       TEST(finds_the_best_of_every_type),
                                       TEST(sorts_long_rows),
                                       TEST(sorts_views_along_any_axis),
                                       TEST(puts_nan_last_in_both_directions),
                                       TEST(sorts_by_digits),
                                       TEST(sorts_rows_around_whole_tiles),
                                       TEST(a_long_sort_takes_three_launches_a_byte),
                                       TEST(sorts_refuse_bad_arguments)};
    return RUN_TESTS(tests);
}
