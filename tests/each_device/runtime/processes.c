/* Threads, fork and exit. cmocka's checks belong to the main thread, so the others return a
 * verdict. */
#include "support/support.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/wait.h>
#endif

enum {
    THREADS = 4,
    COUNT = 70001
};

typedef struct worker {
    pthread_t thread;
    bool (*work)(fy_tensor *shared, int index);
    fy_tensor *shared;
    int index;
    bool right;
    char error[256];
} worker;

static void *run_worker(void *argument) {
    worker *self = argument;
    fy_scope scope = fy_scope_begin();
    self->right = self->work(self->shared, self->index);
    snprintf(self->error, sizeof self->error, "%s", fy_error_message());
    fy_scope_end(scope, NULL);
    return NULL;
}

static void run_on_threads(bool (*work)(fy_tensor *shared, int index), fy_tensor *shared) {
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.work = work, .shared = shared, .index = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++)
        if (!workers[i].right)
            FAIL("thread %d went wrong; its error is \"%s\"", i, workers[i].error);
}

static bool holds_only(const fy_tensor *x, float value) {
    float *values = x ? malloc((size_t)fy_nbytes(x)) : NULL;
    bool right = values && fy_read(x, values, (size_t)fy_nbytes(x)) == FY_OK;
    for (int64_t i = 0; right && i < fy_size(x); i++)
        right = values[i] == value;
    free(values);
    return right;
}

static fy_tensor *stored_ones(fy_device *device, int64_t count) {
    fy_tensor *ones = fy_ones(device, FY_F32, FY_DIMS(count));
    return fy_eval(1, &ones) == FY_OK ? ones : NULL;
}

static bool read_twos(fy_tensor *shared, int index) {
    return holds_only(shared, 2);
}

static void threads_share_one_pending_tensor(void **state) {
    for (int round = 0; round < 50; round++) {
        fy_tensor *ones = stored_ones(test_device(), round % 2 ? 3 : COUNT);
        run_on_threads(read_twos, fy_add(ones, fy_int(1)));
    }
}

static bool update_own_row(fy_tensor *shared, int index) {
    fy_tensor *row = fy_select(shared, 0, index);
    for (int step = 1; step <= 100; step++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *next = fy_add(row, fy_int(1));
        bool right =
            fy_assign(row, next) == FY_OK && (step % 10 || holds_only(next, (float)step + 1));
        fy_scope_end(scope, NULL);
        if (!right)
            return false;
    }
    return true;
}

static void threads_write_separate_parts_of_one_tensor(void **state) {
    fy_tensor *rows =
        fy_reshape(stored_ones(test_device(), INT64_C(1000) * THREADS), FY_DIMS(THREADS, -1));
    run_on_threads(update_own_row, rows);
    assert_all(rows, 101);
}

static bool compute_or_release(fy_tensor *shared, int index) {
    bool right = true;
    for (int step = 0; step < 20 && right; step++) {
        if (index == 0)
            right = (step == 10 ? fy_release_caches
                                : fy_memory_empty_cache)(fy_device_of(shared)) == FY_OK;
        fy_tensor *sum = fy_sum(fy_add(shared, fy_int(index)), FY_ALL_AXES, false);
        right = right && holds_only(sum, (float)(COUNT * (index + 1)));
    }
    return right;
}

static void threads_compute_while_another_releases_the_caches(void **state) {
    test_needs_speed();
    run_on_threads(compute_or_release, stored_ones(test_device(), COUNT));
}

static bool fail_in_own_way(fy_tensor *shared, int index) {
    char number[16];
    snprintf(number, sizeof number, "%d", 100 + index);
    bool clean = fy_error_code() == FY_OK;
    return clean && !fy_select(shared, 0, 100 + index) && strstr(fy_error_message(), number);
}

static void each_thread_has_its_own_error(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1);
    assert_null(fy_select(x, 0, 55));
    run_on_threads(fail_in_own_way, x);
    assert_contains(fy_error_message(), "55");
}

#ifndef _WIN32
static int work_after_fork(fy_tensor *inherited, fy_device *cpu, bool with_threads) {
    alarm(60);
    fy_tensor *fresh = fy_add(stored_ones(cpu, with_threads ? INT64_C(1) << 20 : 1000), fy_int(1));
    if (!holds_only(fresh, 2))
        return 1;
    bool computed = holds_only(fy_add(inherited, fy_int(1)), 2);
    if (fy_device_of(inherited) == cpu)
        return computed ? 0 : 2;
    if (computed || !strstr(fy_error_message(), "fork"))
        return 3;
    fy_free(inherited);
    return 0;
}

static void after_a_fork_cpu_works_and_a_driver_says_why_not(void **state) {
    fy_device *cpu = test_cpu();
    assert_all(stored_ones(cpu, INT64_C(1) << 20), 1);
    /* qemu 7.2 aborts if a child starts a thread in the place of one that its parent had. */
    bool with_threads = !getenv("FERRY_TEST_EMULATOR");
    if (!with_threads)
        test_note_skip("starting threads after a fork, on which qemu aborts");
    fy_tensor *x = stored_ones(test_device(), with_threads ? COUNT : 1000);
    assert_made(x);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        /* cmocka's handler would carry on with the remaining tests. */
        signal(SIGSEGV, SIG_DFL);
        _exit(work_after_fork(x, cpu, with_threads));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_all(fy_add(x, fy_int(1)), 2);
}
#endif

static void exit_is_clean_with_live_tensors_and_queued_work(void **state) {
    test_needs_speed();
    if (!test_is_child()) {
        /* With nothing cached, PoCL is still compiling at the exit. */
        const char *cache = test_text("POCL_CACHE_DIR=%s", test_path("pocl"));
        assert_string_equal(test_rerun(__func__, WORDS(cache)).errors, "");
        return;
    }
    fy_free(stored_ones(test_device(), 1000));
    fy_tensor *x = stored_ones(test_device(), INT64_C(1) << 22);
    for (int step = 0; step < 20; step++)
        assert_ok(fy_assign(x, fy_add(x, fy_int(1))));
    exit(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(threads_share_one_pending_tensor),
        TEST(threads_write_separate_parts_of_one_tensor),
        TEST(threads_compute_while_another_releases_the_caches),
        TEST(each_thread_has_its_own_error),
        POSIX_TEST(after_a_fork_cpu_works_and_a_driver_says_why_not),
        TEST(exit_is_clean_with_live_tensors_and_queued_work),
    };
    return RUN_TESTS(tests);
}
