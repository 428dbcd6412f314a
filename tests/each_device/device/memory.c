/* The figures, the cache of blocks, limits, and running out. */
#include "support/support.h"

#define MEBIBYTE (INT64_C(1) << 20)

#define MEMORY_TEST(function) cmocka_unit_test_setup_teardown(function, begin, test_end)

static int begin(void **state) {
    fy_device *device = test_device();
    assert_ok(fy_memory_set_limit(device, 0));
    assert_ok(fy_memory_set_caching(device, true));
    assert_ok(fy_release_caches(device));
    assert_ok(fy_memory_reset_peaks(device));
    return test_begin(state);
}

static fy_memory_stats stats(void) {
    return test_memory_stats(test_device());
}

static fy_tensor *block_of(int64_t bytes) {
    return fy_empty(test_device(), FY_U8, FY_DIMS(bytes));
}

static void the_figures_follow_a_tensor(void **state) {
    assert_int_equal(stats().used, 0);
    assert_int_equal(stats().reserved, 0);
    assert_true(stats().total > 0);
    assert_true(stats().free == FY_UNKNOWN_BYTES || stats().free <= stats().total);
    fy_tensor *x = fy_empty(test_device(), FY_F32, FY_DIMS(10, 10));
    fy_memory_stats live = stats();
    assert_true(live.used >= 400 && live.used <= 4096 && live.reserved >= live.used);
    fy_free(x);
    assert_int_equal(stats().used, 0);
    assert_int_equal(stats().reserved, live.reserved);
    assert_ok(fy_memory_empty_cache(test_device()));
    assert_int_equal(stats().reserved, 0);
    assert_int_equal(stats().peak_used, live.used);
    assert_int_equal(stats().peak_reserved, live.reserved);
    assert_ok(fy_memory_reset_peaks(test_device()));
    assert_int_equal(stats().peak_used + stats().peak_reserved, 0);
}

static void a_pending_tensor_holds_its_input_until_evaluated(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(1024));
    uint64_t one = stats().used;
    fy_tensor *y = fy_add(x, x);
    fy_free(x);
    assert_int_equal(stats().used, one);
    assert_ok(fy_eval(1, &y));
    assert_int_equal(stats().used, one);
    fy_free(y);
    assert_int_equal(stats().used, 0);
}

static void freed_blocks_are_used_again_unless_caching_is_off(void **state) {
    fy_counters before = test_counters(test_device());
    for (int i = 0; i < 10; i++)
        fy_free(block_of(MEBIBYTE));
    assert_int_equal(test_counters_since(test_device(), before).allocations, 1);
    assert_ok(fy_memory_set_caching(test_device(), false));
    assert_int_equal(stats().reserved, 0);
    for (int i = 0; i < 10; i++)
        fy_free(block_of(MEBIBYTE));
    assert_int_equal(test_counters_since(test_device(), before).allocations, 11);
    assert_int_equal(stats().reserved, 0);
}

static void blocks_of_megabytes_are_rounded_up_only_if_sizes_vary(void **state) {
    const int64_t bytes = 4 * MEBIBYTE + 4096;
    for (int step = 0; step < 2; step++) {
        fy_tensor *smaller = block_of(bytes);
        fy_tensor *larger = block_of(bytes + 4096);
        fy_free(smaller);
        fy_free(larger);
        assert_int_equal(stats().reserved, 2 * bytes + 4096);
    }
    for (int64_t growing = bytes; growing <= 5 * MEBIBYTE; growing += 65536)
        fy_free(block_of(growing));
    assert_int_equal(stats().reserved, 2 * bytes + 4096 + 5 * MEBIBYTE);
}

static void beyond_the_limit_is_an_error_with_the_figures(void **state) {
    assert_ok(fy_memory_set_limit(test_device(), 8 * MEBIBYTE));
    assert_int_equal(stats().limit, 8 * MEBIBYTE);
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(MEBIBYTE / 2));
    fy_tensor *filler = block_of(5 * MEBIBYTE);
    fy_tensor *y = fy_add(x, x);
    assert_refused(fy_eval(1, &y), FY_ERR_MEMORY, fy_device_name(test_device()), "limit");
    assert_fails(block_of(9 * MEBIBYTE), FY_ERR_MEMORY, "limit");
    fy_free(filler);
    assert_values(fy_view(y, "-2:"), MEBIBYTE - 4, MEBIBYTE - 2);
    assert_at_most(stats().peak_reserved, 8 * MEBIBYTE);
}

static void a_write_that_runs_out_of_memory_loses_nothing(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(MEBIBYTE));
    fy_tensor *reader = fy_add(x, x);
    assert_ok(fy_memory_set_limit(test_device(), 5 * MEBIBYTE));
    assert_refused(fy_assign(x, fy_int(0)), FY_ERR_MEMORY, "limit");
    assert_ok(fy_memory_set_limit(test_device(), 0));
    assert_values(fy_view(x, "1:3"), 1, 2);
    assert_values(fy_view(reader, "1:3"), 2, 4);
}

static void more_than_the_device_has_is_an_error(void **state) {
    assert_fails(block_of(INT64_C(1) << 50), FY_ERR_MEMORY, fy_device_name(test_device()));
    assert_int_equal(stats().reserved, 0);
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    assert_values(fy_add(x, x), 2, 4);
}

static void a_full_cache_makes_room_and_leaves_no_error(void **state) {
    assert_ok(fy_memory_set_limit(test_device(), 16 * MEBIBYTE));
    for (int64_t bytes = MEBIBYTE; bytes <= 16 * MEBIBYTE; bytes += MEBIBYTE / 2) {
        fy_tensor *x = block_of(bytes);
        assert_made(x);
        fy_free(x);
    }
    assert_int_equal(fy_error_code(), FY_OK);
    assert_at_most(stats().peak_reserved, 16 * MEBIBYTE);
}

static void an_expression_does_not_hoard_its_inputs(void **state) {
    test_needs_speed();
    enum {
        COUNT = 1 << 20
    };
    float *ones = test_memory(COUNT * sizeof *ones);
    for (size_t i = 0; i < COUNT; i++)
        ones[i] = 1;
    assert_ok(fy_memory_set_limit(test_device(), 5 * sizeof *ones * COUNT));
    fy_tensor *total = fy_from_host(test_device(), FY_F32, FY_DIMS(COUNT), ones);
    for (int step = 0; step < 50; step++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *next = fy_add(total, fy_from_host(test_device(), FY_F32, FY_DIMS(COUNT), ones));
        fy_free(total);
        total = fy_scope_end(scope, next);
        assert_made(total);
    }
    assert_all(total, 51);
}

static void changing_sizes_keep_the_cache_small(void **state) {
    test_needs_speed();
    fy_tensor *live[4] = {0};
    for (int step = 0; step < 400; step++) {
        fy_tensor **slot = &live[test_random_int(0, COUNT_OF(live))];
        fy_free(*slot);
        *slot = block_of((int64_t)exp2(test_random_real(step % 2 ? 8 : 22, 25.5)));
        assert_made(*slot);
        fy_memory_stats now = stats();
        assert_at_most(now.reserved, now.peak_used * 3 / 2 + 64 * MEBIBYTE);
    }
}

static void releasing_the_caches_leaves_tensors_valid(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    fy_tensor *queued = fy_add(x, x);
    assert_ok(fy_eval(1, &queued));
    fy_tensor *pending = fy_add(queued, queued);
    fy_free(block_of(MEBIBYTE));
    assert_ok(fy_release_caches(test_device()));
    assert_int_equal(stats().reserved, stats().used);
    assert_values(queued, 2, 4);
    assert_values(pending, 4, 8);
}

static void the_summary_works_like_snprintf(void **state) {
    char whole[4096], cut[8];
    assert_made(block_of(3 * MEBIBYTE));
    int64_t length = fy_memory_summary(test_device(), whole, sizeof whole);
    assert_int_equal(length, strlen(whole));
    assert_contains(whole, fy_device_name(test_device()), "3145728");
    assert_int_equal(fy_memory_summary(test_device(), cut, sizeof cut), length);
    assert_int_equal(strlen(cut), sizeof cut - 1);
    assert_int_equal(fy_memory_summary(test_device(), NULL, 0), length);
    assert_true(fy_memory_summary(NULL, whole, sizeof whole) == -1);
}

static void an_older_and_shorter_struct_is_not_overrun(void **state) {
    fy_memory_stats shorter = {.size = offsetof(fy_memory_stats, used), .used = 12345};
    assert_ok(fy_memory_info(test_device(), &shorter));
    assert_int_equal(shorter.total, stats().total);
    assert_int_equal(shorter.used, 12345);
    assert_refused(fy_memory_info(test_device(), &(fy_memory_stats){0}), FY_ERR_ARGUMENT, "size");
}

static void small_readers_do_not_keep_a_large_tensor_alive(void **state) {
    test_needs_speed();
    enum {
        STEPS = 12
    };
    fy_tensor *from_overwritten[STEPS];
    fy_tensor *from_freed[STEPS];
    fy_tensor *grid = block_of(4 * MEBIBYTE);
    assert_ok(fy_memory_set_limit(test_device(), 14 * MEBIBYTE));
    for (int step = 0; step < STEPS; step++) {
        fy_tensor *fresh = block_of(4 * MEBIBYTE);
        assert_ok(fy_assign(grid, fy_int(step)));
        assert_ok(fy_assign(fresh, fy_int(100 + step)));
        from_overwritten[step] = fy_copy(fy_select(grid, 0, 7));
        fy_tensor *probe = fy_select(fresh, 0, 7);
        from_freed[step] = fy_copy(probe);
        fy_free(probe);
        fy_free(fresh);
    }
    for (int step = 0; step < STEPS; step++) {
        assert_values(from_overwritten[step], step);
        assert_values(from_freed[step], 100 + step);
    }
}

/* Each step moves the state to a new buffer, as its own update reads all of the old one. */
static void check_probes_of_a_state(int64_t length, int steps) {
    uint64_t used = test_memory_stats(test_device()).used;
    fy_tensor **probes = test_memory((size_t)steps * sizeof(fy_tensor *));
    fy_tensor *s = fy_zeros(test_device(), FY_F32, FY_DIMS(length));
    for (int step = 0; step < steps; step++) {
        fy_scope scope = fy_scope_begin();
        assert_ok(fy_assign(s, fy_add(s, fy_int(1))));
        fy_tensor *spread = fy_mul(fy_view(s, ":2000:100"), fy_int(2));
        probes[step] = fy_scope_end(scope, fy_add(spread, fy_view(s, "-20:")));
        assert_at_most(test_memory_stats(test_device()).used - used, 12 * length + 2 * MEBIBYTE);
    }
    for (int step = 0; step < steps; step++)
        assert_all(probes[step], 3 * (step + 1));
}

static void small_readers_do_not_keep_every_past_state_alive(void **state) {
    test_needs_speed();
    check_probes_of_a_state(1000000, 20);
    check_probes_of_a_state(10000, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MEMORY_TEST(the_figures_follow_a_tensor),
        MEMORY_TEST(a_pending_tensor_holds_its_input_until_evaluated),
        MEMORY_TEST(freed_blocks_are_used_again_unless_caching_is_off),
        MEMORY_TEST(blocks_of_megabytes_are_rounded_up_only_if_sizes_vary),
        MEMORY_TEST(beyond_the_limit_is_an_error_with_the_figures),
        MEMORY_TEST(a_write_that_runs_out_of_memory_loses_nothing),
        MEMORY_TEST(more_than_the_device_has_is_an_error),
        MEMORY_TEST(a_full_cache_makes_room_and_leaves_no_error),
        MEMORY_TEST(an_expression_does_not_hoard_its_inputs),
        MEMORY_TEST(small_readers_do_not_keep_a_large_tensor_alive),
        MEMORY_TEST(small_readers_do_not_keep_every_past_state_alive),
        MEMORY_TEST(changing_sizes_keep_the_cache_small),
        MEMORY_TEST(releasing_the_caches_leaves_tensors_valid),
        MEMORY_TEST(the_summary_works_like_snprintf),
        MEMORY_TEST(an_older_and_shorter_struct_is_not_overrun),
    };
    return RUN_TESTS(tests);
}
