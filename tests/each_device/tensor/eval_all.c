/* What fy_eval_all computes and stores, shown by the counters. */
#include "support/support.h"

#include "platform/platform.h"

enum {
    COUNT = 1000,
    BYTES = COUNT * sizeof(float)
};

static fy_counters eval_all(void) {
    fy_counters before = test_counters(test_device());
    assert_ok(fy_eval_all(test_device()));
    assert_ok(fy_synchronize(test_device()));
    return test_counters_since(test_device(), before);
}

static fy_tensor *twos(void) {
    return tensor_random(FY_F32, FY_DIMS(COUNT), 2, 2);
}

static fy_tensor *doubled(const fy_tensor *x) {
    return fy_mul(x, fy_float(2));
}

static void a_scopes_results_are_stored_and_its_temporaries_are_not(void **state) {
    fy_tensor *x = twos();
    fy_tensor *outer = doubled(doubled(x));
    assert_all(fy_sum(doubled(x), FY_ALL_AXES, false), 4 * COUNT);
    fy_scope_begin();
    fy_scope_begin();
    fy_tensor *inner = fy_reshape(doubled(doubled(doubled(x))), FY_DIMS(2, -1));
    fy_counters work = eval_all();
    assert_int_equal(work.launches, 1);
    assert_int_equal(work.computed_bytes, 2 * BYTES);
    assert_true(fy_is_ready(outer) && fy_is_ready(inner));
    assert_int_equal(eval_all().launches, 0);
    assert_all(outer, 8);
    assert_all(inner, 16);
}

static void every_tensor_outside_scopes_is_stored(void **state) {
    fy_tensor *used = fy_retain(doubled(twos()));
    fy_tensor *freed = fy_retain(doubled(used));
    fy_tensor *result = fy_retain(doubled(freed));
    fy_free(freed);
    assert_int_equal(eval_all().computed_bytes, 2 * BYTES);
    assert_true(fy_is_ready(used) && fy_is_ready(result));
    assert_all(result, 16);
    fy_free(used);
    fy_free(result);
}

static void there_may_be_many_results(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    fy_tensor *x = twos();
    fy_tensor *results[100];
    for (size_t i = 0; i < COUNT_OF(results); i++)
        results[i] = doubled(fy_slice(x, 0, 0, 500 + (int64_t)i, 1));
    assert_int_equal(eval_all().launches, COUNT_OF(results));
    for (size_t i = 0; i < COUNT_OF(results); i++)
        assert_true(fy_is_ready(results[i]));
}

static void a_huge_value_stays_pending(void **state) {
    test_needs_speed();
    fy_tensor *endless = fy_retain(fy_arange_int(test_device(), FY_I64, 0, INT64_C(1) << 45, 1));
    fy_tensor *used = fy_retain(fy_ones(test_device(), FY_F32, FY_DIMS(4200, 4200)));
    fy_scope scope = fy_scope_begin();
    fy_tensor *user = fy_retain(doubled(used));
    fy_scope_end(scope, NULL);
    /* There is room for one of the two, and the older one is not to have it. */
    uint64_t limit = test_memory_stats(test_device()).used + 3 * (uint64_t)fy_nbytes(used);
    assert_ok(fy_memory_set_limit(test_device(), limit));
    fy_counters work = eval_all();
    assert_ok(fy_memory_set_limit(test_device(), 0));
    assert_int_equal(work.computed_bytes, fy_nbytes(user));
    assert_true(fy_is_ready(user) && !fy_is_ready(used) && !fy_is_ready(endless));
    assert_int_equal(eval_all().launches, 0);
    fy_free(endless);
    fy_free(used);
    fy_free(user);
}

static void count_warning(fy_log_level level, const char *message, void *count) {
    *(int *)count += strstr(message, "stay pending") != NULL;
}

static void half_of_the_memory_is_left(void **state) {
    fy_tensor *x = twos();
    fy_tensor *results[] = {doubled(x), doubled(x), doubled(x)};
    int warnings = 0;
    assert_ok(fy_set_log_callback(FY_LOG_WARNING, count_warning, &warnings));
    assert_ok(
        fy_memory_set_limit(test_device(), test_memory_stats(test_device()).used + 5 * BYTES));
    fy_counters work = eval_all();
    assert_ok(fy_memory_set_limit(test_device(), 0));
    assert_ok(fy_set_log_callback(FY_LOG_WARNING, NULL, NULL));
    assert_int_equal(work.computed_bytes, 2 * BYTES);
    assert_int_equal(warnings, 1);
    assert_false(fy_is_ready(results[2]));
    assert_all(results[2], 4);
}

static void memory_that_runs_out_is_no_failure(void **state) {
    fy_tensor *x = fy_empty(test_device(), FY_F32, FY_DIMS(1 << 20));
    fy_tensor *y = doubled(twos());
    assert_non_null(x);
    assert_ok(fy_memory_empty_cache(test_device()));
    assert_ok(fy_memory_set_limit(test_device(), test_memory_stats(test_device()).used));
    fy_counters work = eval_all();
    assert_ok(fy_memory_set_limit(test_device(), 0));
    assert_int_equal(work.launches, 0);
    assert_int_equal(fy_error_code(), FY_OK);
    assert_all(y, 4);
}

static bool always(void *context) {
    return true;
}

static void after_a_failure_the_tensors_stay_pending(void **state) {
    fy_tensor *y = doubled(twos());
    fy_set_interrupt_check(always, NULL);
    fy_status status = fy_eval_all(test_device());
    fy_set_interrupt_check(NULL, NULL);
    assert_int_equal(status, FY_ERR_INTERRUPTED);
    assert_false(fy_is_ready(y));
    assert_int_equal(eval_all().launches, 1);
    assert_all(y, 4);
    fy_error_clear();
    assert_int_equal(fy_eval_all(NULL), FY_ERR_ARGUMENT);
}

static void *eval_all_on(void *device) {
    fy_eval_all(device);
    return NULL;
}

static void another_threads_scopes_are_left_alone(void **state) {
    fy_tensor *scoped = doubled(twos());
    fy_tensor *unscoped = fy_retain(doubled(twos()));
    fyi_thread thread;
    assert_true(fyi_thread_start(&thread, eval_all_on, test_device()));
    fyi_thread_join(thread);
    assert_ok(fy_synchronize(test_device()));
    assert_true(fy_is_ready(unscoped) && !fy_is_ready(scoped));
    fy_free(unscoped);
}

static void a_timer_finishes_what_was_made_under_it(void **state) {
    fy_tensor *x = twos();
    fy_tensor *earlier = doubled(x);
    fy_timer *timer = fy_scope_adopt(fy_timer_start(test_device()));
    fy_counters before = test_counters(test_device());
    fy_tensor *result = doubled(doubled(x));
    assert_ok(fy_timer_finish(timer));
    assert_int_equal(test_counters_since(test_device(), before).computed_bytes, BYTES);
    assert_ok(fy_synchronize(test_device()));
    assert_true(fy_is_ready(result) && !fy_is_ready(earlier));
    assert_all(result, 8);
    assert_refused(fy_timer_finish(NULL), FY_ERR_ARGUMENT, "timer_finish");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_scopes_results_are_stored_and_its_temporaries_are_not),
        TEST(every_tensor_outside_scopes_is_stored),
        TEST(there_may_be_many_results),
        TEST(a_huge_value_stays_pending),
        TEST(half_of_the_memory_is_left),
        TEST(memory_that_runs_out_is_no_failure),
        TEST(after_a_failure_the_tensors_stay_pending),
        TEST(another_threads_scopes_are_left_alone),
        TEST(a_timer_finishes_what_was_made_under_it),
    };
    return RUN_TESTS(tests);
}
