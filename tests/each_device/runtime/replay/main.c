/* Recording and replaying. Most steps here share a few kernels: they add f32 vectors. */
#include "replay.h"

#include "platform/platform.h"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

static void add_to(fy_tensor *x, const fy_tensor *y) {
    assert_ok(fy_assign(x, fy_add(x, y)));
}

static void a_recording_runs_nothing_and_a_replay_plans_nothing(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *y = VECTOR(FY_F32, 10, 20, 30);
    fy_counters before = test_counters(test_device());
    RECORD(step, add_to(x, y); assert_true(fy_is_recording()));
    assert_false(fy_is_recording());
    fy_counters spent = test_counters_since(test_device(), before);
    assert_int_equal(spent.launches + spent.uploads + spent.computed_bytes, 0);
    assert_ok(fy_replay(step, 0));
    assert_values(x, 1, 2, 3);
    assert_ok(fy_memory_empty_cache(test_device()));
    before = test_counters(test_device());
    assert_ok(fy_replay(step, 1000));
    spent = test_counters_since(test_device(), before);
    assert_int_equal(spent.compilations + spent.cache_loads + spent.allocations, 0);
    assert_in_range(spent.launches, 1, 1000);
    assert_int_equal(spent.computed_bytes, 1000 * fy_nbytes(x));
    assert_values(x, 10001, 20002, 30003);
}

static void calls_that_follow_a_recording_compile_nothing(void **state) {
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(200, 200), -1, 1);
    assert_ok(fy_release_caches(test_device()));
    RECORD(step, assert_ok(fy_eval(FY_LIST(fy_sum(x, FY_DIMS(0), false), fy_matmul(x, x)))));
    fy_recording_free(step);
    fy_counters before = test_counters(test_device());
    assert_ok(fy_eval(FY_LIST(fy_sum(x, FY_DIMS(0), false), fy_matmul(x, x))));
    fy_counters spent = test_counters_since(test_device(), before);
    assert_int_equal(spent.compilations + spent.cache_loads, 0);
}

static void numbers_and_elements_are_read_afresh(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *rate = fy_full(test_device(), FY_F32, FY_NO_DIMS, fy_int(2));
    double seen;
    assert_ok(fy_item_float(fy_select(x, 0, 2), &seen));
    RECORD(step, assert_ok(fy_assign(fy_select(x, 0, 2),
                                     fy_add(fy_element(x, 1, (int64_t[]){0}), rate))));
    for (int round = 0; round < 3; round++) {
        assert_ok(fy_replay(step, 1));
        assert_ok(fy_item_float(fy_select(x, 0, 2), &seen));
        assert_true(seen == 3 + 11 * round);
        add_to(fy_select(x, 0, 0), fy_int(1));
        add_to(rate, fy_int(10));
    }
}

static void a_result_has_no_value_until_a_replay(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_recording *first = begin_recording();
    fy_tensor *y = fy_add(x, x);
    assert_ok(fy_record_end(first));
    float data[3];
    double number;
    assert_false(fy_is_ready(y));
    assert_refused(fy_read(y, data, sizeof data), FY_ERR_ARGUMENT, "until that is replayed");
    assert_refused(fy_item_float(fy_select(y, 0, 1), &number), FY_ERR_ARGUMENT, "replayed");
    assert_refused(fy_assign(fy_select(y, 0, 1), fy_int(1)), FY_ERR_ARGUMENT, "replayed");
    assert_fails(fy_element(y, 1, (int64_t[]){0}), FY_ERR_ARGUMENT, "replayed");
    assert_fails(fy_add(y, x), FY_ERR_ARGUMENT, "replayed");
    assert_fails(fy_matmul(y, x), FY_ERR_ARGUMENT, "replayed");
    assert_fails(fy_pin_memory(y, &(fy_native_memory){sizeof(fy_native_memory)}), FY_ERR_ARGUMENT,
                 "replayed");
    RECORD(second, add_to(x, y));
    assert_refused(fy_replay(second, 1), FY_ERR_ARGUMENT, "another recording");
    for (int round = 0; round < 2; round++) {
        assert_ok(fy_replay(first, 1));
        assert_ok(fy_replay(second, 1));
    }
    fy_recording_free(first);
    assert_values(y, 6, 12, 18);
    assert_values(x, 9, 18, 27);
}

static fy_status wait_for_data(int way, fy_tensor *x, const fy_tensor *indices) {
    float data[3];
    double number;
    fy_native_memory native = {sizeof native};
    const void *made = NULL;
    if (way == 0)
        return fy_read(x, data, sizeof data);
    if (way == 1)
        return fy_item_float(fy_select(x, 0, 0), &number);
    if (way == 2)
        return fy_read_strided(x, data, sizeof data, FY_DIMS(-1));
    if (way == 3)
        return fy_save(test_path("x.npy"), x);
    if (way == 4)
        made = fy_take(x, indices, 0, FY_INDEX_CHECK);
    if (way == 5)
        made = fy_pin_memory(x, &native);
    if (way == 6)
        made = fy_to(x, test_second_device());
    if (way == 7)
        made = fy_nonzero(x);
    if (way == 8)
        made = fy_solve(fy_view(x, "None, :1"), fy_view(x, ":1"));
    return made ? FY_OK : fy_error_code();
}

static void a_wait_fails_the_recording_and_changes_nothing(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *indices = VECTOR(FY_I64, 2, 0);
    fy_tensor *pending = fy_add(x, x);
    fy_generator *generator = fy_scope_adopt(fy_generator_new(1));
    for (int way = 0; way < (test_exhaustive() ? 9 : 7); way++) {
        if (way == 6 && test_second_device() == test_device())
            continue;
        test_context("way %d", way);
        fy_recording *step = begin_recording();
        fy_tensor *drawn = fy_random_normal(generator, test_device(), FY_F32, FY_DIMS(3));
        add_to(x, drawn);
        add_to(pending, x);
        assert_refused(wait_for_data(way, x, indices), FY_ERR_ARGUMENT, "must wait for data");
        assert_refused(fy_record_end(step), FY_ERR_ARGUMENT, "record_end", "must wait for data");
        assert_refused(fy_replay(step, 1), FY_ERR_ARGUMENT, "replay", "must wait for data");
        assert_fails(fy_add(drawn, x), FY_ERR_ARGUMENT, "failed", "no value");
        assert_values(x, 1, 2, 3);
        assert_values(pending, 2, 4, 6);
        assert_int_equal(counter_of(generator), 0);
    }
}

static void an_abandoned_recording_changes_nothing_and_keeps_nothing(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    uint64_t used = test_memory_stats(test_device()).used;
    fy_tensor *reader = fy_add(x, x);
    fy_scope scope = fy_scope_begin();
    begin_recording();
    add_to(x, x);
    assert_ok(fy_assign(fy_select(x, 0, 1), fy_int(7)));
    assert_ok(fy_write(x, (float[]){7, 8, 9}, 3 * sizeof(float)));
    fy_tensor *left = fy_scope_end(scope, fy_add(x, x));
    assert_false(fy_is_recording());
    assert_ok(fy_eval_all(test_device()));
    assert_refused(fy_eval(1, &left), FY_ERR_ARGUMENT, "no value");
    assert_values(x, 1, 2, 3);
    assert_values(reader, 2, 4, 6);
    fy_free(left);
    fy_free(reader);
    assert_int_equal(test_memory_stats(test_device()).used, used);
}

static void draws_are_those_of_the_plain_calls(void **state) {
    fy_generator *generator = fy_generator_new(5);
    fy_generator *twin = fy_scope_adopt(fy_generator_new(5));
    fy_recording *step = begin_recording();
    fy_generator *inner = fy_scope_adopt(fy_generator_new(6));
    fy_generator *sources[] = {generator, fy_generator_global(), generator, inner};
    fy_tensor *drawn[4];
    for (int i = 0; i < 4; i++)
        drawn[i] = fy_random_normal(sources[i], test_device(), FY_F32, FY_DIMS(7 + i));
    assert_ok(fy_record_end(step));
    fy_generator_free(generator);
    for (uint64_t round = 0; round < 3; round++) {
        fy_seed(round);
        assert_ok(fy_replay(step, 1));
        fy_generator *twins[] = {twin, fy_scope_adopt(fy_generator_new(round)), twin,
                                 fy_scope_adopt(fy_generator_new(6))};
        for (int i = 0; i < 4; i++)
            assert_same_bits(drawn[i],
                             fy_random_normal(twins[i], test_device(), FY_F32, FY_DIMS(7 + i)));
        assert_int_equal(counter_of(fy_generator_global()), counter_of(twins[1]));
    }
    step = begin_recording();
    fy_seed(9);
    assert_refused(fy_record_end(step), FY_ERR_ARGUMENT, "seed", "cannot be recorded");
    assert_int_equal(counter_of(fy_generator_global()), 2);
}

static void temporaries_share_memory_that_nothing_else_gets(void **state) {
    enum {
        COUNT = 1 << 14
    };
    fy_tensor *ones = fy_ones(test_device(), FY_F32, FY_DIMS(COUNT));
    fy_tensor *x = fy_zeros_like(ones);
    assert_ok(fy_eval(FY_LIST(ones, x)));
    uint64_t used = test_memory_stats(test_device()).used;
    assert_ok(fy_memory_reset_peaks(test_device()));
    fy_recording *step = begin_recording();
    fy_tensor *sum = fy_copy(x);
    for (int i = 0; i < 50; i++) {
        fy_tensor *next = fy_add(sum, ones);
        assert_ok(fy_eval(1, &next));
        fy_free(sum);
        sum = next;
    }
    assert_ok(fy_assign(x, sum));
    fy_free(sum);
    assert_ok(fy_record_end(step));
    assert_at_most(test_memory_stats(test_device()).peak_used - used, 3 * fy_nbytes(x));
    fy_tensor *others[4];
    for (int i = 0; i < 4; i++)
        assert_ok(fy_eval(1, (fy_tensor *[]){others[i] = fy_add(ones, ones)}));
    fy_free(ones);
    assert_ok(fy_replay(step, 3));
    assert_all(x, 150);
    for (int i = 0; i < 4; i++)
        assert_all(others[i], 2);
}

static void host_data_is_that_of_the_recording(void **state) {
    float data[] = {1, 2, 3};
    fy_tensor *x = VECTOR(FY_F32, 0, 0, 0);
    fy_tensor *reversed = VECTOR(FY_F32, 0, 0, 0);
    assert_ok(fy_save(test_path("data.npy"), VECTOR(FY_F32, 100, 200, 300)));
    fy_recording *step = begin_recording();
    fy_tensor *uploaded = fy_from_host(test_device(), FY_F32, FY_DIMS(3), data);
    fy_tensor *loaded = fy_load(test_device(), test_path("data.npy"));
    assert_ok(fy_write_strided(reversed, data, sizeof data, FY_DIMS(-1)));
    add_to(uploaded, loaded);
    add_to(loaded, reversed);
    add_to(x, uploaded);
    add_to(x, fy_to(fy_from_host(test_cpu(), FY_F32, FY_DIMS(3), data), test_device()));
    assert_ok(fy_record_end(step));
    data[0] = -1;
    assert_values(reversed, 0, 0, 0);
    assert_ok(fy_replay(step, 2));
    assert_values(loaded, 103, 202, 301);
    assert_values(x, 204, 408, 612);
}

static void shared_memory_is_used_where_it_lies(void **state) {
    if (!test_on_cpu())
        SKIP("replays on memory that the host shares, which only cpu has");
    float *outside = test_memory(3 * sizeof *outside);
    fy_tensor *x = fy_wrap_host(FY_F32, FY_DIMS(3), outside, NULL);
    fy_tensor *y = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *flags = VECTOR(FY_BOOL, 1, 1, 1);
    RECORD(step, add_to(x, fy_where(flags, y, x)); assert_ok(fy_assign(y, fy_view(x, "::-1"))));
    fy_native_memory native = {sizeof native};
    fy_pin *pin = fy_pin_memory(y, &native);
    outside[0] = 10;
    ((float *)native.memory)[1] = 5;
    assert_ok(fy_replay(step, 1));
    assert_memory_equal(outside, ((float[]){11, 5, 3}), 3 * sizeof *outside);
    assert_memory_equal(native.memory, ((float[]){3, 5, 11}), 3 * sizeof *outside);
    fy_unpin(pin);
    fy_unpin(fy_pin_memory(flags, &native));
    assert_refused(fy_replay(step, 1), FY_ERR_ARGUMENT, "bools", "shared");
    assert_values(y, 3, 5, 11);
}

static void other_devices_run_but_send_nothing_that_may_change(void **state) {
    if (test_second_device() == test_device())
        SKIP("recording beside another device, as there is only one");
    fy_tensor *there = tensor_on(test_second_device(), FY_F32, FY_DIMS(3), (double[]){1, 2, 3});
    fy_recording *step = begin_recording();
    add_to(there, there);
    assert_values(there, 2, 4, 6);
    assert_fails(fy_to(there, test_device()), FY_ERR_ARGUMENT, "to:", "another device");
    assert_refused(fy_record_end(step), FY_ERR_ARGUMENT, "another device");
}

typedef struct bystander {
    fy_recording *recording;
    fy_tensor *x;
    fy_tensor *drafted;
    fy_status statuses[4];
    float seen[3];
} bystander;

static void *stand_by(void *context) {
    bystander *b = context;
    fy_scope scope = fy_scope_begin();
    b->statuses[0] = fy_assign(b->x, fy_add(b->x, b->x));
    b->statuses[1] = fy_eval_all(fy_device_of(b->x));
    b->statuses[2] = fy_read(b->drafted, b->seen, sizeof b->seen);
    b->statuses[3] = fy_record_end(b->recording);
    fy_read(b->x, b->seen, sizeof b->seen);
    fy_scope_end(scope, NULL);
    return NULL;
}

static void other_threads_see_nothing_of_a_recording(void **state) {
    bystander b = {.x = VECTOR(FY_F32, 1, 2, 3)};
    b.recording = begin_recording();
    add_to(b.x, b.x);
    b.drafted = fy_retain(fy_add(b.x, b.x));
    fyi_thread thread;
    assert_true(fyi_thread_start(&thread, stand_by, &b));
    fyi_thread_join(thread);
    fy_scope_adopt(b.drafted);
    add_to(b.x, b.drafted);
    assert_ok(fy_record_end(b.recording));
    const fy_status expected[] = {FY_OK, FY_OK, FY_ERR_ARGUMENT, FY_ERR_ARGUMENT};
    assert_memory_equal(b.statuses, expected, sizeof expected);
    assert_memory_equal(b.seen, ((float[]){2, 4, 6}), sizeof b.seen);
    assert_ok(fy_replay(b.recording, 1));
    assert_values(b.x, 12, 24, 36);
    assert_values(b.drafted, 8, 16, 24);
}

static void *replay_often(void *recording) {
    for (int i = 0; i < 200; i++)
        if (fy_replay(recording, 1) != FY_OK)
            return recording;
    return NULL;
}

static void threads_replay_into_parts_of_the_same_tensors(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 0, 0, 0, 0, 0, 0);
    fy_tensor *y = VECTOR(FY_F32, 0, 0, 0, 0, 0, 0);
    fy_tensor *rise = VECTOR(FY_F32, 1, 2, 3);
    RECORD(front, add_to(fy_view(x, ":3"), rise); add_to(fy_view(y, ":3"), rise));
    RECORD(back, add_to(fy_view(y, "3:"), rise); add_to(fy_view(x, "3:"), rise));
    fyi_thread thread;
    assert_true(fyi_thread_start(&thread, replay_often, back));
    void *failed = replay_often(front);
    fyi_thread_join(thread);
    assert_null(failed);
    assert_values(x, 200, 400, 600, 200, 400, 600);
    assert_same_bits(x, y);
}

typedef struct watcher {
    fy_recording *recording;
    fy_tensor *x;
    double seen;
    fy_status again;
} watcher;

static bool stop_past_twenty(void *context) {
    watcher *w = context;
    w->again = fy_replay(w->recording, 1);
    return fy_item_float(w->x, &w->seen) != FY_OK || w->seen > 20;
}

static void an_interrupt_leaves_whole_steps(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 0, 0, 0);
    fy_tensor *y = VECTOR(FY_F32, 0, 0, 0);
    fy_tensor *ones = VECTOR(FY_F32, 1, 1, 1);
    watcher w = {begin_recording(), fy_select(x, 0, 0)};
    add_to(x, ones);
    add_to(y, ones);
    fy_tensor *sum = fy_add(x, y);
    assert_ok(fy_record_end(w.recording));
    fy_set_interrupt_check(stop_past_twenty, &w);
    fy_status status = fy_replay(w.recording, INT64_MAX);
    fy_set_interrupt_check(NULL, NULL);
    assert_int_equal(status, FY_ERR_INTERRUPTED);
    assert_int_equal(w.again, FY_ERR_ARGUMENT);
    assert_in_range(w.seen, 21, 40);
    assert_all(y, w.seen);
    assert_all(sum, 2 * w.seen);
    assert_ok(fy_replay(w.recording, 2));
    assert_all(x, w.seen + 2);
}

static void misuse_is_refused(void **state) {
    assert_fails(fy_record_begin(NULL), FY_ERR_ARGUMENT, "record_begin");
    assert_refused(fy_record_end(NULL), FY_ERR_ARGUMENT, "record_end");
    assert_refused(fy_replay((fy_recording *)VECTOR(FY_F32, 1), 1), FY_ERR_ARGUMENT, "a recording");
    fy_recording_free(NULL);
    RECORD(empty, assert_fails(fy_record_begin(test_cpu()), FY_ERR_ARGUMENT, "recording already"));
    assert_ok(fy_replay(empty, 3));
    assert_refused(fy_replay(empty, -1), FY_ERR_ARGUMENT, "replay", "negative");
    assert_refused(fy_record_end(empty), FY_ERR_ARGUMENT, "ended already");
    assert_refused(fy_shutdown(), FY_ERR_ARGUMENT, "1 recordings");
    fy_recording *outer = begin_recording();
    assert_refused(fy_replay(empty, 1), FY_ERR_ARGUMENT, "do not nest");
    assert_refused(fy_record_end(outer), FY_ERR_ARGUMENT, "do not nest");
    fy_recording_free(empty);
    assert_refused(fy_replay(empty, 1), FY_ERR_ARGUMENT, "freed");
}

#ifndef _WIN32
static void a_forked_child_replays_on_cpu_and_frees_the_rest(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    RECORD(step, add_to(x, x));
    bool on_cpu = test_on_cpu();
    pid_t child = fork();
    if (child == 0) {
        float data[3];
        bool ran = fy_replay(step, 2) == FY_OK;
        bool right = !ran || (fy_read(x, data, sizeof data) == FY_OK && data[2] == 12);
        fy_recording_free(step);
        _exit(ran == on_cpu && right ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_ok(fy_replay(step, 1));
    assert_values(x, 2, 4, 6);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_recording_runs_nothing_and_a_replay_plans_nothing),
        TEST(numbers_and_elements_are_read_afresh),
        TEST(a_result_has_no_value_until_a_replay),
        TEST(a_wait_fails_the_recording_and_changes_nothing),
        TEST(an_abandoned_recording_changes_nothing_and_keeps_nothing),
        TEST(draws_are_those_of_the_plain_calls),
        TEST(temporaries_share_memory_that_nothing_else_gets),
        TEST(host_data_is_that_of_the_recording),
        TEST(shared_memory_is_used_where_it_lies),
        TEST(other_devices_run_but_send_nothing_that_may_change),
        TEST(other_threads_see_nothing_of_a_recording),
        TEST(threads_replay_into_parts_of_the_same_tensors),
        TEST(an_interrupt_leaves_whole_steps),
        POSIX_TEST(a_forked_child_replays_on_cpu_and_frees_the_rest),
        TEST(random_steps_replay_as_they_run),
        TEST(whole_operations_replay_as_they_run),
        TEST(user_kernels_replay_as_they_run),
        TEST(calls_that_follow_a_recording_compile_nothing),
        TEST(misuse_is_refused),
    };
    return RUN_TESTS(tests);
}
