/* Stopping a call between its kernels. */
#include "support/support.h"

#include <limits.h>

/* Says to stop once it has been asked `*context` times. */
static bool counts_down(void *context) {
    int *left = context;
    return (*left)-- <= 0;
}

static void a_call_stops_at_any_kernel_and_leaves_nothing(void **state) {
    fy_tensor *step = TENSOR(FY_F32, FY_DIMS(2, 2), 1, 1, 0, 1);
    fy_tensor *pending = fy_add(step, fy_float(0));
    fy_tensor *power = NULL;
    int stops = 0;
    for (; !power; stops++) {
        int left = stops;
        uint64_t used = test_memory_stats(test_device()).used;
        fy_set_interrupt_check(counts_down, &left);
        power = fy_matrix_power(pending, 31);
        fy_set_interrupt_check(NULL, NULL);
        if (!power) {
            assert_int_equal(fy_error_code(), FY_ERR_INTERRUPTED);
            assert_at_most(test_memory_stats(test_device()).used, used + (stops == 1 ? 512 : 0));
        }
    }
    assert_true(stops > 8);
    assert_values(power, 1, 31, 0, 1);
    assert_values(pending, 1, 1, 0, 1);
}

/* The reader makes the write two kernels: a copy of what it reads, and the write itself. */
static void a_write_is_not_stopped(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3, 4);
    fy_tensor *reader = fy_add(x, fy_float(0));
    fy_set_interrupt_check(counts_down, &(int){0});
    fy_status written = fy_assign(fy_view(x, "1:"), fy_view(x, ":-1"));
    fy_status evaluated = fy_eval(1, &reader);
    fy_set_interrupt_check(NULL, NULL);
    assert_int_equal(written, FY_OK);
    assert_int_equal(evaluated, FY_ERR_INTERRUPTED);
    assert_values(x, 1, 1, 2, 3);
    assert_values(reader, 1, 2, 3, 4);
}

static bool sums_with_ferry(void *context) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    fy_item_float(fy_select(fy_add(x, fy_float(0)), 0, 1), context);
    fy_select(x, 0, 7);
    return false;
}

static void the_check_may_call_ferry(void **state) {
    double seen = 0;
    fy_tensor *y = fy_add(VECTOR(FY_F32, 5, 6), fy_float(0));
    fy_set_interrupt_check(sums_with_ferry, &seen);
    fy_status status = fy_eval(1, &y);
    fy_set_interrupt_check(NULL, NULL);
    assert_int_equal(status, FY_OK);
    assert_int_equal(fy_error_code(), FY_OK);
    assert_true(seen == 2);
    assert_values(y, 5, 6);
}

/* More launches than a queue lets run ahead. */
static void a_check_that_never_stops_changes_nothing(void **state) {
    fy_tensor *count = VECTOR(FY_I32, 0);
    fy_set_interrupt_check(counts_down, &(int){INT_MAX});
    for (int i = 0; i < 600; i++)
        fy_assign(count, fy_add(count, fy_int(1)));
    fy_status status = fy_synchronize(test_device());
    fy_set_interrupt_check(NULL, NULL);
    assert_int_equal(status, FY_OK);
    assert_values(count, 600);
}

static void freeing_never_asks(void **state) {
    fy_tensor *large = fy_arange(test_device(), FY_F32, 0, 1 << 19, 1);
    assert_ok(fy_eval(1, &large));
    fy_tensor *end = fy_view(large, "-2:");
    fy_tensor *reader = fy_add(end, fy_float(1));
    fy_free(end);
    int left = 0;
    fy_set_interrupt_check(counts_down, &left);
    fy_free(large);
    fy_set_interrupt_check(NULL, NULL);
    assert_int_equal(left, 0);
    assert_values(reader, (1 << 19) - 1, 1 << 19);
}

static fy_status draw(void *generator) {
    return fy_eval(FY_LIST(fy_random_uniform(generator, test_device(), FY_F32, FY_DIMS(9))));
}

static void a_stopped_draw_leaves_the_generator(void **state) {
    fy_generator *generator = fy_generator_new(1);
    fy_set_interrupt_check(counts_down, &(int){0});
    fy_status status = draw(generator);
    fy_set_interrupt_check(NULL, NULL);
    fy_generator_state after = {sizeof after};
    assert_ok(fy_generator_get_state(generator, &after));
    fy_generator_free(generator);
    assert_int_equal(status, FY_ERR_INTERRUPTED);
    assert_int_equal(after.counter, 0);
}

static fy_status work_for_ever(size_t index, void *context) {
    fy_status status = FY_OK;
    while (status == FY_OK) {
        fy_scope scope = fy_scope_begin();
        status = fy_eval(FY_LIST(fy_ones(fy_device_current(), FY_F32, FY_DIMS(4))));
        fy_scope_end(scope, NULL);
    }
    ((fy_status *)context)[index] = status;
    return FY_OK;
}

static void the_threads_of_a_parallel_call_stop_with_their_caller(void **state) {
    fy_device *devices[] = {test_device(), fy_device_get("cpu")};
    fy_status ends[2] = {FY_OK, FY_OK};
    fy_set_interrupt_check(counts_down, &(int){2});
    fy_status status = fy_parallel_run(2, devices, work_for_ever, ends);
    fy_set_interrupt_check(NULL, NULL);
    assert_int_equal(status, FY_ERR_INTERRUPTED);
    assert_int_equal(ends[0], FY_ERR_INTERRUPTED);
    assert_int_equal(ends[1], FY_ERR_INTERRUPTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_call_stops_at_any_kernel_and_leaves_nothing),
        TEST(a_write_is_not_stopped),
        TEST(the_check_may_call_ferry),
        TEST(a_check_that_never_stops_changes_nothing),
        TEST(freeing_never_asks),
        TEST(a_stopped_draw_leaves_the_generator),
        TEST(the_threads_of_a_parallel_call_stop_with_their_caller),
    };
    return RUN_TESTS(tests);
}
