/* Views. The expected values are NumPy's. */
#include "support/support.h"

static fy_tensor *counting(fy_dims shape) {
    return tensor_counting(FY_F32, shape);
}

static void slices_follow_python(void **state) {
    fy_tensor *x = counting(FY_DIMS(8));
    assert_values(fy_slice(x, 0, 2, 5, 1), 2, 3, 4);
    assert_values(fy_slice(x, -1, -3, FY_OPEN, 1), 5, 6, 7);
    assert_values(fy_slice(x, 0, -100, 100, 3), 0, 3, 6);
    assert_values(fy_slice(x, 0, FY_OPEN, FY_OPEN, -3), 7, 4, 1);
    assert_values(fy_slice(x, 0, 100, 4, -1), 7, 6, 5);
    assert_values(fy_slice(x, 0, 2, -100, -1), 2, 1, 0);
    assert_values(fy_slice(x, 0, 1, INT64_MAX, INT64_MAX), 1);
    assert_values(fy_slice(x, 0, FY_OPEN, FY_OPEN, INT64_MIN), 7);
    assert_values(fy_slice(fy_slice(x, 0, FY_OPEN, FY_OPEN, -2), 0, 1, FY_OPEN, 2), 5, 1);
    assert_shape(fy_slice(x, 0, 5, 2, 1), FY_DIMS(0));
    assert_shape(fy_slice(x, 0, -100, FY_OPEN, -1), FY_DIMS(0));
    assert_shape(fy_mul(fy_slice(x, 0, 3, 3, 1), fy_float(2)), FY_DIMS(0));
}

static void subscripts_follow_numpy(void **state) {
    fy_tensor *x = counting(FY_DIMS(2, 3, 4));
    assert_values(fy_view(counting(FY_DIMS(2, 3)), "::-1"), 3, 4, 5, 0, 1, 2);
    assert_values(fy_view(x, "1, :, -1"), 15, 19, 23);
    assert_values(fy_view(x, "..., 1"), 1, 5, 9, 13, 17, 21);
    assert_values(fy_view(x, " -1 , 1:-1 , ::-2 "), 19, 17);
    assert_values(fy_select(fy_select(x, 1, -1), 0, 0), 8, 9, 10, 11);
    assert_shape(fy_view(x, "None, 0, ..., None, 1:"), FY_DIMS(1, 3, 1, 3));
    assert_shape(fy_view(x, "1, 2, 3"), FY_NO_DIMS);
    assert_values(fy_view(x, "1, 2, 3"), 23);
    assert_shape(fy_view(x, "..."), FY_DIMS(2, 3, 4));
}

static void axes_can_be_reordered(void **state) {
    fy_tensor *x = counting(FY_DIMS(2, 3, 2));
    fy_tensor *turned = fy_permute_dims(x, FY_DIMS(2, 0, -2));
    assert_shape(turned, FY_DIMS(2, 2, 3));
    assert_dims(fy_strides(turned), FY_DIMS(1, 6, 2));
    assert_false(fy_is_contiguous(turned));
    assert_values(turned, 0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11);
    assert_same_bits(fy_moveaxis(x, FY_DIMS(-1), FY_DIMS(0)), turned);
    assert_dims(fy_strides(fy_moveaxis(x, FY_DIMS(0, 1), FY_DIMS(2, 0))), FY_DIMS(2, 1, 6));
    assert_values(fy_transpose(x), 0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11);
    assert_values(fy_flip(x, FY_DIMS(0, -1)), 7, 6, 9, 8, 11, 10, 1, 0, 3, 2, 5, 4);
    assert_values(fy_flip(x, FY_ALL_AXES), 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

static void axes_of_length_one_come_and_go(void **state) {
    fy_tensor *x = fy_expand_dims(counting(FY_DIMS(2, 3)), FY_DIMS(0, -1, 2));
    assert_shape(x, FY_DIMS(1, 2, 1, 3, 1));
    assert_true(fy_is_contiguous(x));
    assert_shape(fy_squeeze(x, FY_DIMS(-1, 0)), FY_DIMS(2, 1, 3));
    assert_shape(fy_squeeze(x, FY_ALL_AXES), FY_DIMS(2, 3));
    assert_shape(fy_squeeze(x, FY_NO_DIMS), FY_DIMS(1, 2, 1, 3, 1));
    assert_values(x, 0, 1, 2, 3, 4, 5);
}

static void reshape_shares_when_it_can_and_copies_when_not(void **state) {
    const float mark = -1;
    fy_tensor *x = counting(FY_DIMS(2, 4));
    fy_tensor *shared = fy_reshape(fy_view(x, ":, ::2"), FY_DIMS(-1));
    fy_tensor *copied = fy_reshape(fy_view(x, ":, :3"), FY_DIMS(-1));
    assert_ok(fy_write(fy_select(shared, 0, 3), &mark, sizeof mark));
    assert_ok(fy_write(fy_select(copied, 0, 0), &mark, sizeof mark));
    assert_values(x, 0, 1, 2, 3, 4, 5, -1, 7);
    assert_values(copied, -1, 1, 2, 4, 5, 6);
    assert_shape(fy_reshape(fy_view(x, "0, :1"), FY_NO_DIMS), FY_NO_DIMS);
    assert_shape(fy_reshape(fy_view(x, ":0"), FY_DIMS(-1, 7)), FY_DIMS(0, 7));
}

static void broadcasts_repeat_without_storing(void **state) {
    fy_tensor *column = counting(FY_DIMS(2, 1));
    fy_tensor *wide = fy_broadcast_to(column, FY_DIMS(2, 2, 3));
    assert_dims(fy_strides(wide), FY_DIMS(0, 1, 0));
    assert_values(wide, 0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1);
    assert_values(fy_add(column, counting(FY_DIMS(3))), 0, 1, 2, 1, 2, 3);
    assert_shape(fy_broadcast_to(column, FY_DIMS(2, 0)), FY_DIMS(2, 0));
    fy_dims shape;
    assert_ok(fy_broadcast_shapes(FY_DIMS(8, 1, 6, 1), FY_DIMS(7, 1, 0), &shape));
    assert_dims(shape, FY_DIMS(8, 7, 6, 0));
}

static void a_view_of_a_broadcast_cannot_be_written(void **state) {
    fy_tensor *base = counting(FY_DIMS(3));
    fy_tensor *wide = fy_broadcast_to(base, FY_DIMS(2, 3));
    fy_tensor *row = fy_select(wide, 0, 0);
    fy_tensor *kept = fy_retain(fy_view(row, "1:"));
    const float values[3] = {0};
    assert_refused(fy_assign(row, fy_int(7)), FY_ERR_ARGUMENT, "broadcast");
    assert_refused(fy_assign(kept, fy_int(7)), FY_ERR_ARGUMENT, "broadcast");
    assert_refused(fy_write(row, values, sizeof values), FY_ERR_ARGUMENT, "broadcast");
    assert_refused(fy_put(row, VECTOR(FY_I64, 0), fy_int(7), 0, FY_INDEX_CHECK), FY_ERR_ARGUMENT,
                   "broadcast");
    assert_refused(fy_assign(fy_view(wide, "1, 1"), fy_int(7)), FY_ERR_ARGUMENT, "broadcast");
    fy_free(kept);
    assert_ok(fy_assign(fy_copy(row), fy_int(7)));
    assert_values(base, 0, 1, 2);
    assert_ok(fy_assign(base, fy_int(5)));
    assert_values(row, 5, 5, 5);
}

static void complex_parts_are_views(void **state) {
    for (fy_dtype dtype = FY_C64; dtype <= FY_C128 && test_has_type(dtype); dtype++) {
        fy_tensor *z = fy_negative(VECTOR(dtype, -1, -2, -3, -4, -5, -6));
        fy_tensor *before = fy_add(z, z);
        assert_ok(fy_assign(fy_imag(z), fy_int(0)));
        assert_values(z, 1, 0, 3, 0, 5, 0);
        fy_tensor *last = fy_copy(fy_view(z, "2:"));
        fy_tensor *real = fy_real(z);
        assert_type(real, type_of_part(dtype));
        assert_ok(fy_assign(fy_view(fy_imag(z), "2"), fy_int(9)));
        assert_ok(fy_assign(fy_imag(fy_view(z, "1::-1")), fy_view(real, ":2")));
        assert_values(z, 1, 3, 3, 1, 5, 9);
        assert_ok(fy_assign(fy_view(z, "0"), fy_view(real, "0")));
        assert_ok(fy_put(real, VECTOR(FY_I64, 1), fy_int(8), 0, FY_INDEX_CHECK));
        assert_values(z, 1, 0, 8, 1, 5, 9);
        assert_values(fy_take(fy_imag(z), VECTOR(FY_I64, 2, 1), 0, FY_INDEX_CHECK), 9, 1);
        assert_values(fy_matmul(real, fy_imag(z)), 53);
        assert_values(before, 2, 4, 6, 8, 10, 12);
        assert_values(last, 5, 0);
    }
}

static void a_real_tensor_is_its_own_real_part(void **state) {
    fy_tensor *x = counting(FY_DIMS(2));
    assert_ok(fy_assign(fy_real(x), fy_int(4)));
    assert_values(x, 4, 4);
    assert_values(fy_imag(x), 0, 0);
    assert_refused(fy_assign(fy_imag(x), fy_int(1)), FY_ERR_ARGUMENT, "broadcast");
    assert_refused(fy_assign(fy_imag(fy_view(x, "0")), fy_int(1)), FY_ERR_ARGUMENT, "broadcast");
}

static void parts_of_a_pending_tensor_stay_fused(void **state) {
    fy_tensor *z = VECTOR(FY_C64, 1, 2, 3, 4);
    fy_counters before = test_counters(test_device());
    fy_tensor *square = fy_mul(z, z);
    assert_values(fy_sub(fy_imag(square), fy_real(square)), 7, 31);
    assert_int_equal(test_counters_since(test_device(), before).launches, 1);
}

static void views_cost_nothing(void **state) {
    fy_tensor *x = counting(FY_DIMS(4, 6));
    fy_counters before = test_counters(test_device());
    uint64_t used = test_memory_stats(test_device()).used;
    fy_tensor *view = fy_transpose(fy_view(fy_reshape(x, FY_DIMS(2, 12)), "::-1, None, 1::2"));
    assert_ok(fy_eval(1, &view));
    assert_int_equal(test_counters_since(test_device(), before).launches, 0);
    assert_int_equal(test_memory_stats(test_device()).used, used);
    fy_free(x);
    assert_values(view, 13, 15, 17, 19, 21, 23, 1, 3, 5, 7, 9, 11);
}

static void views_of_a_pending_tensor_share_it(void **state) {
    const float mark = -1;
    fy_tensor *pending = fy_mul(counting(FY_DIMS(2, 2)), fy_float(2));
    fy_tensor *turned = fy_transpose(pending);
    assert_ok(fy_write(fy_view(turned, "0, 1"), &mark, sizeof mark));
    assert_values(pending, 0, 2, -1, 6);
    assert_values(turned, 0, -1, 2, 6);
}

static void all_sixteen_axes_can_be_reversed(void **state) {
    enum {
        SIZE = 1 << FY_MAX_RANK
    };
    fy_dims shape = {.count = FY_MAX_RANK};
    fy_dims order = shape;
    double *expected = test_memory(SIZE * sizeof *expected);
    for (int axis = 0; axis < FY_MAX_RANK; axis++) {
        shape.values[axis] = 2;
        order.values[axis] = FY_MAX_RANK - 1 - axis;
        for (int i = 0; i < SIZE; i++)
            expected[i] += (i >> axis & 1) << (FY_MAX_RANK - 1 - axis);
    }
    fy_tensor *x = counting(shape);
    assert_close(fy_copy(fy_permute_dims(x, order)), SIZE, expected, 0, 0);
    assert_fails(fy_expand_dims(x, FY_DIMS(0)), FY_ERR_SHAPE, "16");
    assert_fails(fy_view(x, "None"), FY_ERR_SHAPE, "16");
}

/* The lengths leave part tiles on both sides of any tiled copy. */
static void large_transposes_of_every_width(void **state) {
    enum {
        ROWS = 517,
        COLUMNS = 263
    };
    static const fy_dtype types[] = {FY_U32, FY_U8, FY_I16, FY_I64, FY_C128};
    for (size_t k = 0; k < (test_exhaustive() ? COUNT_OF(types) : 2); k++) {
        if (!test_has_type(types[k]))
            continue;
        size_t width = fy_dtype_size(types[k]);
        fy_tensor *x = tensor_random(types[k], FY_DIMS(ROWS, COLUMNS), 0, 250);
        const char *source = bytes_of(x);
        const char *turned = bytes_of(fy_copy(fy_transpose(x)));
        for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
            if (memcmp(turned + (i % COLUMNS * ROWS + i / COLUMNS) * width, source + i * width,
                       width) != 0)
                FAIL("element %zu of %s is misplaced", i, fy_dtype_name(types[k]));
    }
}

static void bad_shapes_and_axes_are_refused(void **state) {
    fy_tensor *x = counting(FY_DIMS(2, 3));
    fy_dims shape;
    assert_fails(fy_reshape(x, FY_DIMS(4, 2)), FY_ERR_SHAPE, "(2, 3)", "(4, 2)");
    assert_fails(fy_reshape(x, FY_DIMS(4, -1)), FY_ERR_SHAPE, "(4, -1)");
    assert_fails(fy_reshape(x, FY_DIMS(-1, -1)), FY_ERR_SHAPE, "(-1, -1)");
    assert_fails(fy_reshape(fy_view(x, ":0"), FY_DIMS(0, -1)), FY_ERR_SHAPE, "(0, -1)");
    assert_null(fy_reshape(x, FY_DIMS(INT64_C(0x4000000000000001), 4, -1)));
    assert_fails(fy_slice(x, 2, 0, 1, 1), FY_ERR_INDEX, "axis 2");
    assert_fails(fy_slice(x, 0, 0, 1, 0), FY_ERR_ARGUMENT, "step");
    assert_fails(fy_select(x, 1, 3), FY_ERR_INDEX, "3");
    assert_fails(fy_select(x, 1, -4), FY_ERR_INDEX, "-4");
    assert_fails(fy_permute_dims(x, FY_DIMS(0, 0)), FY_ERR_ARGUMENT, "(0, 0)");
    assert_null(fy_permute_dims(x, FY_DIMS(0)));
    assert_null(fy_moveaxis(x, FY_DIMS(0, 1), FY_DIMS(1)));
    assert_fails(fy_transpose(fy_select(x, 0, 0)), FY_ERR_SHAPE, "(3,)");
    assert_fails(fy_flip(x, FY_DIMS(-3)), FY_ERR_INDEX, "-3");
    assert_fails(fy_squeeze(x, FY_DIMS(1)), FY_ERR_SHAPE, "(2, 3)");
    assert_fails(fy_expand_dims(x, FY_DIMS(3)), FY_ERR_INDEX, "3");
    assert_fails(fy_broadcast_to(x, FY_DIMS(2, 6)), FY_ERR_SHAPE, "(2, 3)", "(2, 6)");
    assert_fails(fy_broadcast_to(x, FY_DIMS(3)), FY_ERR_SHAPE, "(2, 3)", "(3,)");
    assert_refused(fy_broadcast_shapes(FY_DIMS(2), FY_DIMS(3), &shape), FY_ERR_SHAPE, "(2,)");
    assert_values(x, 0, 1, 2, 3, 4, 5);
}

static void bad_subscripts_are_refused(void **state) {
    fy_tensor *x = counting(FY_DIMS(2, 3));
    static const char *const malformed[] = {"x", "1:2:3:4", "1 2", ",", "0,,1", "..", "1.5", "-"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_fails(fy_view(x, malformed[i]), FY_ERR_ARGUMENT, malformed[i]);
    assert_fails(fy_view(x, "0, 3"), FY_ERR_INDEX, "3");
    assert_fails(fy_view(x, "0, 0, 0"), FY_ERR_INDEX, "view");
    assert_fails(fy_view(x, "::0"), FY_ERR_ARGUMENT, "step");
    assert_fails(fy_view(x, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_null(fy_view(x, "..., ..."));
    assert_null(fy_view(x, "99999999999999999999999"));
}

static void strided_views_stay_within_their_tensor(void **state) {
    fy_tensor *x = fy_view(counting(FY_DIMS(8)), "1:7");
    fy_tensor *windows = fy_as_strided(x, FY_DIMS(2, 4), FY_DIMS(2, 1), NULL);
    assert_values(windows, 1, 2, 3, 4, 3, 4, 5, 6);
    assert_values(fy_as_strided(fy_flip(x, FY_ALL_AXES), FY_DIMS(3), FY_DIMS(-2), NULL), 6, 4, 2);
    assert_shape(fy_as_strided(x, FY_DIMS(0, 9), FY_DIMS(9, 9), NULL), FY_DIMS(0, 9));
    assert_fails(fy_as_strided(x, FY_DIMS(2, 4), FY_DIMS(3, 1), NULL), FY_ERR_SHAPE, "beyond");
    assert_fails(fy_as_strided(x, FY_DIMS(2), FY_DIMS(-1), NULL), FY_ERR_SHAPE, "beyond");
    assert_fails(fy_as_strided(x, FY_DIMS(3), FY_DIMS(INT64_MIN), NULL), FY_ERR_SHAPE, "beyond");
    assert_fails(fy_as_strided(fy_view(x, ":0"), FY_NO_DIMS, FY_NO_DIMS, NULL), FY_ERR_SHAPE,
                 "beyond");
    assert_fails(fy_as_strided(x, FY_DIMS(2), FY_DIMS(1, 1), NULL), FY_ERR_SHAPE, "length");
    assert_fails(fy_as_strided(fy_real(fy_astype(x, FY_C64)), FY_DIMS(2), FY_DIMS(1), NULL),
                 FY_ERR_ARGUMENT, "imaginary");
}

static void strided_views_are_written_unless_they_interleave(void **state) {
    fy_tensor *x = counting(FY_DIMS(6));
    fy_tensor *windows = fy_as_strided(x, FY_DIMS(2, 3), FY_DIMS(2, 1), NULL);
    fy_tensor *pairs = fy_as_strided(x, FY_DIMS(2, 2), FY_DIMS(1, 3), NULL);
    fy_strided_options options = {sizeof options, .read_only = true};
    assert_false(fy_is_writable(fy_as_strided(x, FY_DIMS(6), FY_DIMS(1), &options)));
    assert_false(fy_is_writable(fy_view(windows, "0")));
    assert_refused(fy_assign(windows, fy_int(9)), FY_ERR_ARGUMENT, "read-only");
    assert_true(fy_is_writable(pairs));
    assert_int_equal(fy_assign(pairs, fy_int(9)), FY_OK);
    assert_values(windows, 9, 9, 2, 2, 9, 9);
}

static void views_overlap_and_copies_do_not(void **state) {
    fy_tensor *x = counting(FY_DIMS(8));
    fy_tensor *even = fy_view(x, "::2");
    assert_int_equal(fy_overlap_of(even, fy_view(x, "1::3")), FY_OVERLAP_ELEMENTS);
    assert_int_equal(fy_overlap_of(even, fy_view(x, "1::2")), FY_OVERLAP_INTERLEAVED);
    assert_int_equal(fy_overlap_of(even, fy_view(x, "7:")), FY_OVERLAP_NONE);
    assert_int_equal(fy_overlap_of(x, fy_view(x, "3:3")), FY_OVERLAP_NONE);
    assert_int_equal(fy_overlap_of(x, fy_copy(x)), FY_OVERLAP_NONE);
    assert_int_equal(fy_overlap_of(fy_int(1), fy_int(1)), FY_OVERLAP_NONE);
    assert_true(fy_same_origin(even, fy_view(x, "3:3")));
    assert_false(fy_same_origin(x, fy_copy(x)) || fy_same_origin(fy_int(1), fy_int(1)));
    assert_int_equal(fy_overlap_of(x, NULL), FY_OVERLAP_FAILED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(slices_follow_python),
        TEST(subscripts_follow_numpy),
        TEST(axes_can_be_reordered),
        TEST(axes_of_length_one_come_and_go),
        TEST(reshape_shares_when_it_can_and_copies_when_not),
        TEST(broadcasts_repeat_without_storing),
        TEST(a_view_of_a_broadcast_cannot_be_written),
        TEST(complex_parts_are_views),
        TEST(a_real_tensor_is_its_own_real_part),
        TEST(parts_of_a_pending_tensor_stay_fused),
        TEST(views_cost_nothing),
        TEST(views_of_a_pending_tensor_share_it),
        TEST(all_sixteen_axes_can_be_reversed),
        TEST(large_transposes_of_every_width),
        TEST(strided_views_stay_within_their_tensor),
        TEST(strided_views_are_written_unless_they_interleave),
        TEST(views_overlap_and_copies_do_not),
        TEST(bad_shapes_and_axes_are_refused),
        TEST(bad_subscripts_are_refused),
    };
    return RUN_TESTS(tests);
}
