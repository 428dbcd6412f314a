/* Views in another type, against the same bytes on the host. */
#include "support/support.h"

#define BYTES 331

/* Random writes through views of every width. The bytes, and copies of them that were left pending,
 * must follow a model. The length is odd, so the wider views leave some out. */
static void writes_reach_every_view_and_no_copy(void **state) {
    static const fy_dtype types[] = {FY_U8, FY_I16, FY_U32, FY_I64};
    unsigned char model[BYTES] = {0};
    fy_tensor *bytes = fy_zeros(test_device(), FY_U8, FY_DIMS(BYTES));
    for (int turn = 0; turn < 120; turn++) {
        fy_dtype dtype = types[test_random_int(0, COUNT_OF(types))];
        int64_t size = (int64_t)fy_dtype_size(dtype);
        int64_t length = BYTES / size;
        fy_tensor *view = fy_reinterpret(fy_slice(bytes, 0, 0, length * size, 1), dtype);
        fy_tensor *before = turn % 3 == 0 ? fy_copy(bytes) : NULL;
        unsigned char old[BYTES];
        memcpy(old, model, BYTES);
        int64_t start = test_random_int(0, length);
        int64_t stop = turn % 2 ? start + 1 : test_random_int(start, length) + 1;
        int64_t value = test_random_int(0, 256);
        assert_ok(fy_assign(fy_slice(view, 0, start, stop, 1), fy_int(value)));
        for (int64_t i = start; i < stop; i++)
            store_integer(dtype, model, (size_t)i, (uint64_t)value);
        int64_t place = test_random_int(0, BYTES);
        int64_t seen;
        assert_ok(fy_item_int(fy_select(bytes, 0, place), &seen));
        assert_int_equal(seen, model[place]);
        assert_memory_equal(bytes_of(bytes), model, BYTES);
        if (before)
            assert_memory_equal(bytes_of(before), old, BYTES);
    }
}

static void an_element_across_the_edge_of_a_window_is_seen(void **state) {
    fy_tensor *bytes = fy_zeros(test_device(), FY_U8, FY_DIMS(BYTES));
    fy_tensor *words = fy_reinterpret(fy_view(bytes, ":328"), FY_I64);
    int64_t seen;
    assert_ok(fy_item_int(fy_select(bytes, 0, -1), &seen));
    assert_ok(fy_assign(fy_select(words, 0, (BYTES - 256) / 8), fy_int(-1)));
    assert_ok(fy_item_int(fy_select(bytes, 0, BYTES - 256), &seen));
    assert_int_equal(seen, 255);
}

static void floats_and_complex_numbers_show_their_bits(void **state) {
    fy_tensor *x = fy_add(TENSOR(FY_F32, FY_DIMS(2, 2), 0, 1, -3, 3), fy_int(1));
    assert_values(fy_reinterpret(fy_transpose(x), FY_U32), 0x3f800000, 0xc0000000, 0x40000000,
                  0x40800000);
    fy_tensor *z = fy_reinterpret(x, FY_C64);
    assert_shape(z, FY_DIMS(2, 1));
    assert_ok(fy_assign(fy_reinterpret(fy_imag(z), FY_I32), fy_int(0x3f000000)));
    assert_values(x, 1, 0.5, -2, 0.5);
    assert_values(fy_reinterpret(fy_view(z, "::-1"), FY_F32), -2, 0.5, 1, 0.5);
    assert_shape(fy_reinterpret(fy_view(x, ":0"), FY_U8), FY_DIMS(0, 8));
}

static void any_byte_is_a_bool(void **state) {
    fy_tensor *flags = VECTOR(FY_BOOL, 1, 0, 0);
    assert_ok(fy_assign(fy_view(fy_reinterpret(flags, FY_U8), "1"), fy_int(6)));
    assert_values(fy_logical_not(flags), 0, 0, 1);
    assert_values(fy_sum(fy_reinterpret(VECTOR(FY_U8, 7, 0, 2), FY_BOOL), FY_ALL_AXES, false), 2);
}

static void a_write_ends_a_known_range(void **state) {
    fy_tensor *indices = fy_arange_int(test_device(), FY_I32, 0, 3, 1);
    assert_ok(fy_assign(fy_view(fy_reinterpret(indices, FY_U8), "1"), fy_int(1)));
    assert_fails(fy_take(VECTOR(FY_F32, 1, 2, 3), indices, 0, FY_INDEX_CHECK), FY_ERR_INDEX, "256");
}

static void what_no_layout_expresses_is_refused(void **state) {
    fy_tensor *x = tensor_counting(FY_U8, FY_DIMS(3, 5));
    assert_fails(fy_reinterpret(x, FY_U16), FY_ERR_SHAPE, "reinterpret", "multiple of 2");
    assert_fails(fy_reinterpret(fy_view(x, ":, :4"), FY_U16), FY_ERR_SHAPE, "copy");
    assert_fails(fy_reinterpret(fy_view(x, "0, 1:"), FY_U16), FY_ERR_SHAPE, "copy");
    assert_fails(fy_reinterpret(fy_view(x, "0, :4:2"), FY_U16), FY_ERR_SHAPE, "contiguous");
    assert_fails(fy_reinterpret(fy_view(x, "0, 0"), FY_U16), FY_ERR_SHAPE, "no axes");
    assert_refused(
        fy_assign(fy_reinterpret(fy_broadcast_to(x, FY_DIMS(2, 3, 5)), FY_I8), fy_int(0)),
        FY_ERR_ARGUMENT, "broadcast");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(writes_reach_every_view_and_no_copy),
                                       TEST(an_element_across_the_edge_of_a_window_is_seen),
                                       TEST(floats_and_complex_numbers_show_their_bits),
                                       TEST(any_byte_is_a_bool),
                                       TEST(a_write_ends_a_known_range),
                                       TEST(what_no_layout_expresses_is_refused)};
    return RUN_TESTS(tests);
}
