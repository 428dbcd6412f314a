/* Host memory, assignment, and moves between devices. */
#include "support/support.h"

static fy_tensor *counting(fy_dims shape) {
    return tensor_counting(FY_F32, shape);
}

static void write_first(fy_tensor *x, float value) {
    assert_ok(fy_write(fy_select(x, 0, 0), &value, sizeof value));
}

static void every_type_returns_with_its_bits(void **state) {
    enum {
        COUNT = 37
    };
    FOR_EACH_TYPE (dtype) {
        if (!test_has_type(dtype))
            continue;
        size_t bytes = COUNT * fy_dtype_size(dtype);
        uint8_t *data = test_memory(bytes + 1);
        for (size_t i = 0; i <= bytes; i++)
            data[i] = (uint8_t)test_random_int(0, dtype == FY_BOOL ? 2 : 256);
        /* Host memory need not be aligned. */
        fy_tensor *x = fy_from_host(test_device(), dtype, FY_DIMS(COUNT), data + 1);
        assert_memory_equal(bytes_of(x), data + 1, bytes);
        assert_ok(fy_write(x, data, bytes));
        assert_memory_equal(bytes_of(fy_to(x, test_cpu())), data, bytes);
    }
}

static void an_upload_outlives_its_source(void **state) {
    enum {
        COUNT = 1 << 22
    };
    uint8_t *source = test_memory(COUNT);
    memset(source, 1, COUNT);
    fy_tensor *x = fy_from_host(test_device(), FY_U8, FY_DIMS(COUNT), source);
    memset(source, 2, COUNT);
    assert_all(x, 1);
    assert_ok(fy_write(x, source, COUNT));
    memset(source, 3, COUNT);
    assert_all(x, 2);
}

static void host_memory_may_have_strides(void **state) {
    float host[6] = {0};
    fy_tensor *odd = fy_view(VECTOR(FY_F32, 1, 2, 3, 4, 5, 6), "::2");
    assert_ok(fy_read_strided(odd, host, 5 * sizeof(float), FY_DIMS(2)));
    assert_memory_equal(host, ((const float[]){1, 0, 3, 0, 5, 0}), sizeof host);
    fy_tensor *x = counting(FY_DIMS(2, 3));
    assert_ok(fy_read_strided(x, host, sizeof host, FY_DIMS(1, -2)));
    assert_memory_equal(host, ((const float[]){2, 5, 1, 4, 0, 3}), sizeof host);
    assert_ok(fy_write_strided(x, host, sizeof host, FY_DIMS(-3, 1)));
    assert_values(x, 4, 0, 3, 2, 5, 1);
    assert_ok(fy_write_strided(fy_view(x, ":, ::2"), host, 2 * sizeof(float), FY_DIMS(0, 1)));
    assert_values(x, 2, 0, 5, 2, 5, 5);
}

static void wrong_byte_counts_are_refused(void **state) {
    float host[8] = {0};
    fy_tensor *x = counting(FY_DIMS(2, 3));
    assert_refused(fy_read(x, host, 20), FY_ERR_SHAPE, "20", "24");
    assert_refused(fy_read(x, host, 28), FY_ERR_SHAPE, "28", "24");
    assert_refused(fy_write(x, host, 20), FY_ERR_SHAPE, "20", "24");
    assert_refused(fy_read(x, NULL, 24), FY_ERR_ARGUMENT, "NULL");
    assert_refused(fy_write(x, NULL, 24), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_from_host(test_device(), FY_F32, FY_DIMS(1), NULL), FY_ERR_ARGUMENT, "NULL");
    assert_refused(fy_read_strided(x, host, 24, FY_DIMS(4, 1)), FY_ERR_SHAPE, "24");
    assert_refused(fy_write_strided(x, host, 24, FY_DIMS(-4, 1)), FY_ERR_SHAPE, "24");
    assert_int_not_equal(fy_read_strided(x, host, 24, FY_DIMS(1)), FY_OK);
    assert_int_not_equal(fy_read_strided(x, host, 24, FY_DIMS(INT64_MAX, INT64_MIN)), FY_OK);
    assert_int_not_equal(fy_write_strided(x, host, 24, FY_DIMS(INT64_C(1) << 62, 1)), FY_OK);
    assert_memory_equal(host, ((const float[8]){0}), sizeof host);
    assert_values(x, 0, 1, 2, 3, 4, 5);
}

static void single_elements_convert(void **state) {
    double real;
    int64_t integer;
    assert_ok(fy_item_float(fy_select(VECTOR(FY_F16, 1, -2.5), 0, 1), &real));
    assert_true(real == -2.5);
    assert_ok(fy_item_int(TENSOR(FY_F32, FY_DIMS(1, 1), -1e30), &integer));
    assert_true(integer == INT64_MIN);
    assert_ok(fy_item_int(fy_int(INT64_MAX - 1), &integer));
    assert_true(integer == INT64_MAX - 1);
    assert_refused(fy_item_float(VECTOR(FY_F32, 1, 2), &real), FY_ERR_SHAPE, "(2,)");
    assert_refused(fy_item_float(VECTOR(FY_C64, 1, 2), &real), FY_ERR_TYPE, "c64");
}

static void assignment_broadcasts_and_casts(void **state) {
    fy_tensor *x = counting(FY_DIMS(3, 4));
    assert_ok(fy_assign(fy_view(x, "1:, ::-2"), VECTOR(FY_I16, -1, -2)));
    assert_values(x, 0, 1, 2, 3, 4, -2, 6, -1, 8, -2, 10, -1);
    assert_ok(fy_assign(fy_view(x, "0"), fy_int(9)));
    assert_ok(fy_assign(fy_view(x, "2:2"), fy_int(5)));
    assert_values(x, 9, 9, 9, 9, 4, -2, 6, -1, 8, -2, 10, -1);
}

static void overlapping_assignments_read_the_old_values(void **state) {
    enum {
        SIDE = 64,
        COUNT = 100003
    };
    fy_tensor *x = counting(FY_DIMS(SIDE, SIDE));
    assert_ok(fy_assign(x, fy_add(x, fy_transpose(x))));
    const double *values = values_of(x);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_int_equal(values[i], (SIDE + 1) * (i / SIDE + i % SIDE));

    fy_tensor *line = counting(FY_DIMS(COUNT));
    assert_ok(fy_assign(fy_view(line, "1:"), fy_view(line, ":-1")));
    assert_ok(fy_assign(line, fy_flip(line, FY_ALL_AXES)));
    assert_ok(fy_assign(line, line));
    values = values_of(line);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(values[i], i < COUNT - 1 ? COUNT - 2 - i : 0);
}

static void pending_readers_keep_the_old_values(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 3, 4);
    fy_tensor *doubled = fy_mul(x, fy_float(2));
    fy_tensor *copy = fy_copy(x);
    fy_tensor *same_type = fy_astype(x, FY_F32);
    assert_ok(fy_assign(fy_select(x, 0, 0), fy_int(0)));
    assert_values(doubled, 6, 8);
    assert_values(copy, 3, 4);
    assert_values(same_type, 3, 4);
    assert_values(x, 0, 4);
}

static void bad_assignments_change_nothing(void **state) {
    fy_tensor *x = VECTOR(FY_U8, 1, 2, 3);
    fy_tensor *repeated = fy_broadcast_to(fy_view(x, ":1"), FY_DIMS(9));
    assert_refused(fy_assign(repeated, fy_add(repeated, fy_int(1))), FY_ERR_ARGUMENT, "broadcast");
    assert_refused(fy_write(repeated, test_memory(9), 9), FY_ERR_ARGUMENT, "broadcast");
    assert_refused(fy_assign(x, VECTOR(FY_U8, 1, 2)), FY_ERR_SHAPE, "(2,)", "(3,)");
    assert_refused(fy_assign(x, fy_int(-1)), FY_ERR_OVERFLOW, "-1", "u8");
    assert_refused(fy_assign(x, VECTOR(FY_C64, 1, 2)), FY_ERR_TYPE, "c64", "u8");
    assert_refused(fy_assign(x, fy_select(x, 0, 5)), FY_ERR_INDEX, "5");
    assert_int_not_equal(fy_assign(fy_int(1), fy_int(2)), FY_OK);
    assert_values(x, 1, 2, 3);
}

static void moves_keep_the_two_sides_apart(void **state) {
    fy_device *targets[] = {test_device(), test_second_device(), test_cpu()};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        test_context("to %s", fy_device_name(targets[i]));
        fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
        fy_tensor *first = fy_to(x, targets[i]);
        fy_tensor *second = fy_to(x, targets[i]);
        assert_ptr_equal(fy_device_of(first), targets[i]);
        write_first(first, 8);
        write_first(x, 7);
        assert_values(x, 7, 2, 3);
        assert_values(first, 8, 2, 3);
        assert_values(second, 1, 2, 3);
        assert_values(fy_to(first, test_device()), 8, 2, 3);
    }
}

static void moves_take_views_pending_values_and_casts(void **state) {
    fy_device *other = test_second_device();
    fy_tensor *x = counting(FY_DIMS(2, 3));
    assert_values(fy_to(fy_view(x, "::-1, ::2"), other), 3, 5, 0, 2);
    assert_values(fy_to(fy_mul(x, fy_float(2)), other), 0, 2, 4, 6, 8, 10);
    assert_shape(fy_to(fy_view(x, ":0"), other), FY_DIMS(0, 3));
    assert_values(fy_to(fy_float(1.5), other), 1.5);
    fy_tensor *narrow = fy_to_as(VECTOR(FY_F32, -1.5, 300), other, FY_I8);
    assert_type(narrow, FY_I8);
    assert_values(narrow, -1, 127);
    fy_tensor *wide = fy_to_as(x, test_cpu(), FY_F64);
    assert_type(wide, FY_F64);
    assert_same_bits(fy_to_as(wide, test_device(), FY_F32), x);
}

static void a_move_on_one_device_copies_nothing(void **state) {
    fy_tensor *x = counting(FY_DIMS(1000));
    fy_counters before = test_counters(test_device());
    uint64_t used = test_memory_stats(test_device()).used;
    fy_tensor *same = fy_to(x, test_device());
    assert_ok(fy_eval(1, &same));
    assert_int_equal(test_counters_since(test_device(), before).launches, 0);
    assert_int_equal(test_memory_stats(test_device()).used, used);
}

static void the_counters_show_each_transfer(void **state) {
    fy_counters before = test_counters(test_device());
    fy_tensor *x = counting(FY_DIMS(100));
    assert_values(fy_view(x, "98:"), 98, 99);
    fy_counters rise = test_counters_since(test_device(), before);
    assert_int_equal(rise.uploads, 1);
    assert_int_equal(rise.uploaded_bytes, 400);
    assert_int_equal(rise.downloads, 1);
    assert_int_equal(rise.downloaded_bytes, 8);
}

static void operands_on_two_devices_are_refused(void **state) {
    fy_device *other = test_on_cpu() ? test_second_device() : test_cpu();
    if (other == test_device())
        SKIP("FERRY_TEST_SECOND_DEVICE names no second device");
    fy_tensor *here = VECTOR(FY_F32, 1, 2);
    fy_tensor *there = fy_to(here, other);
    const char *name = fy_device_name(test_device());
    assert_fails(fy_add(here, there), FY_ERR_DEVICE, name, fy_device_name(other));
    assert_fails(fy_full_like(here, there), FY_ERR_DEVICE, name, fy_device_name(other));
    assert_refused(fy_assign(here, there), FY_ERR_DEVICE, name, fy_device_name(other));
}

static void readiness_follows_evaluation(void **state) {
    fy_tensor *y = fy_mul(VECTOR(FY_F32, 1, 2), fy_float(2));
    assert_ok(fy_synchronize(test_device()));
    assert_false(fy_is_ready(y));
    assert_ok(fy_eval(FY_LIST(y, y)));
    assert_ok(fy_synchronize(test_device()));
    assert_true(fy_is_ready(y));
}

static void an_element_is_a_value(void **state) {
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(2, 3));
    fy_tensor *first = fy_element(x, 2, (int64_t[]){0, 0});
    fy_tensor *last = fy_element(fy_view(x, "::-1"), 2, (int64_t[]){0, -1});
    fy_counters before = test_counters(test_device());
    int64_t value;
    assert_ok(fy_item_int(last, &value));
    assert_int_equal(value, 5);
    assert_int_equal(test_counters_since(test_device(), before).launches, 0);
    assert_ok(fy_assign(fy_view(x, "0, 0"), last));
    assert_ok(fy_assign(fy_view(x, "1, 2"), first));
    assert_ok(fy_assign(first, fy_int(9)));
    assert_values(x, 5, 1, 2, 3, 4, 0);
    assert_values(first, 9);
    assert_values(last, 5);
    assert_shape(last, FY_NO_DIMS);
    assert_values(fy_element(fy_add(x, x), 2, (int64_t[]){1, 1}), 8);
    assert_values(fy_element(fy_ones_like(x), 2, (int64_t[]){1, 1}), 1);
    assert_fails(fy_element(x, 2, (int64_t[]){0, 3}), FY_ERR_INDEX, "index 3", "axis 1");
    assert_fails(fy_element(x, 1, (int64_t[]){0}), FY_ERR_INDEX, "(2, 3)");
    assert_fails(fy_element(x, 2, NULL), FY_ERR_ARGUMENT, "NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_element_is_a_value),
        TEST(every_type_returns_with_its_bits),
        TEST(an_upload_outlives_its_source),
        TEST(host_memory_may_have_strides),
        TEST(wrong_byte_counts_are_refused),
        TEST(single_elements_convert),
        TEST(assignment_broadcasts_and_casts),
        TEST(overlapping_assignments_read_the_old_values),
        TEST(pending_readers_keep_the_old_values),
        TEST(bad_assignments_change_nothing),
        TEST(moves_keep_the_two_sides_apart),
        TEST(moves_take_views_pending_values_and_casts),
        TEST(a_move_on_one_device_copies_nothing),
        TEST(the_counters_show_each_transfer),
        TEST(operands_on_two_devices_are_refused),
        TEST(readiness_follows_evaluation),
    };
    return RUN_TESTS(tests);
}
