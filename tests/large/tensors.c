/* A tensor of more than 2^32 bytes, all zero but for three marks. An index that is cut to 32 bits,
 * signed or not, finds the wrong mark or none. */
#include "support/support.h"

#define COLUMNS INT64_C(65536)
#define ROWS (COLUMNS + 1)
#define COUNT (ROWS * COLUMNS)
#define FIRST INT64_C(7)
#define MIDDLE ((INT64_C(1) << 31) + 9)
#define LAST ((INT64_C(1) << 32) + 7)

static fy_tensor *marked(void) {
    fy_device *device = test_device();
    if (test_properties(device).max_allocation_bytes < (uint64_t)COUNT)
        SKIP("tensors of 4 GiB, which %s cannot hold", fy_device_name(device));
    /* An operation that wants more than one copy fails, and does not exhaust the machine. */
    assert_ok(fy_memory_set_limit(device, (uint64_t)9 << 30));
    fy_tensor *x = fy_zeros(device, FY_U8, FY_DIMS(COUNT));
    assert_ok(fy_write(fy_select(x, 0, FIRST), &(uint8_t){1}, 1));
    assert_ok(fy_assign(fy_select(x, 0, MIDDLE), fy_int(2)));
    assert_ok(fy_assign(fy_select(x, 0, LAST), fy_int(4)));
    return x;
}

static fy_tensor *at_marks(const fy_tensor *x) {
    return fy_take(x, VECTOR(FY_I64, FIRST, MIDDLE, LAST, COUNT - 1), 0, FY_INDEX_CHECK);
}

static void views_and_indices_reach_every_element(void **state) {
    fy_tensor *x = marked();
    assert_values(fy_slice(x, 0, LAST - 1, LAST + 2, 1), 0, 4, 0);
    assert_values(fy_slice(x, 0, FIRST, COUNT, LAST - FIRST), 1, 4);
    assert_values(at_marks(x), 1, 2, 4, 0);
    assert_ok(fy_put(x, VECTOR(FY_I64, COUNT - 1), VECTOR(FY_U8, 9), 0, FY_INDEX_CHECK));
    assert_values(at_marks(x), 1, 2, 4, 9);
}

static void elementwise_results_are_whole(void **state) {
    fy_tensor *x = marked();
    fy_tensor *sum = fy_add(x, fy_flip(x, FY_DIMS(0)));
    assert_ok(fy_eval(1, &sum));
    assert_values(at_marks(sum), 1, 2, 4, 0);
    assert_values(at_marks(fy_flip(sum, FY_DIMS(0))), 1, 2, 4, 0);
}

static void reductions_count_past_32_bits(void **state) {
    fy_tensor *x = marked();
    assert_values(fy_sum(fy_add(x, fy_int(1)), FY_ALL_AXES, false), COUNT + 7);
    assert_values(fy_argmax(x, FY_ALL_AXES, false), LAST);
    fy_tensor *columns = fy_max(fy_reshape(x, FY_DIMS(ROWS, COLUMNS)), FY_DIMS(0), false);
    assert_values(fy_view(columns, "6:10"), 0, 4, 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(views_and_indices_reach_every_element),
                                       TEST(elementwise_results_are_whole),
                                       TEST(reductions_count_past_32_bits)};
    return RUN_TESTS(tests);
}
