/* fy_shutdown, and plug-ins that come and go. */
#include "embedding/faults.h"
#include "embedding/tour/tour.h"
#include "host/workers.h"
#include "opencl/api.h"

#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS 100

static const char *device_name(void) {
    const char *name = getenv("FERRY_TEST_DEVICE");
    return name ? name : "cpu";
}

static int entries_in(const char *path) {
    DIR *folder = opendir(path);
    assert_non_null(folder);
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

/* A thread stays listed for a moment after it has been joined. */
static void assert_threads_fall_to(int count) {
    for (int attempt = 0; attempt < 5000 && entries_in("/proc/self/task") > count; attempt++)
        usleep(1000);
    assert_at_most(entries_in("/proc/self/task"), count);
}

static bool is_loaded(const char *path) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    return library && dlclose(library) == 0;
}

static void load_compute_unload(const char *path, bool shuts_down) {
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin)
        FAIL("%s", dlerror());
    int (*compute)(const char *);
    int (*end)(void);
    *(void **)&compute = dlsym(plugin, "plugin_compute");
    *(void **)&end = dlsym(plugin, "plugin_end");
    assert_int_equal(compute(device_name()), 0);
    assert_int_equal(shuts_down ? end() : 0, 0);
    assert_int_equal(dlclose(plugin), 0);
    assert_false(is_loaded(path));
}

/* Returns the exit status of a child that runs `work`. */
static int in_a_child(int (*work)(void)) {
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        alarm(60);
        _exit(work());
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

static int do_nothing(void) {
    return 0;
}

/* In a process of its own, whose fork and exit would run any handler that the plug-in left. */
static void a_static_plug_in_leaves_nothing_behind(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, NULL);
        return;
    }
    bool on_cpu = strcmp(device_name(), "cpu") == 0;
    load_compute_unload(STATIC_PLUGIN, true);
    int threads = entries_in("/proc/self/task");
    int files = entries_in("/proc/self/fd");
    size_t bytes = 0;
    for (int round = 1; round < ROUNDS; round++) {
        load_compute_unload(STATIC_PLUGIN, true);
        bytes = round == ROUNDS / 2 ? mallinfo2().uordblks : bytes;
    }
    /* A driver's heap is its own affair. */
    if (on_cpu)
        assert_at_most(mallinfo2().uordblks, bytes);
    assert_threads_fall_to(threads);
    assert_int_equal(entries_in("/proc/self/fd"), files);
    assert_int_equal(in_a_child(do_nothing), 0);
}

static void the_shared_library_stays_when_its_plug_in_goes(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, NULL);
        return;
    }
    assert_false(is_loaded(SHARED_LIBRARY));
    for (int round = 0; round < ROUNDS; round++)
        load_compute_unload(SHARED_PLUGIN, false);
    assert_true(is_loaded(SHARED_LIBRARY));
    assert_int_equal(in_a_child(do_nothing), 0);
}

static void shutdown_joins_the_workers_and_closes_the_trace(void **state) {
    if (!test_is_child()) {
        const char *trace = test_path("trace.json");
        test_rerun(__func__, WORDS(test_text("FERRY_TRACE=%s", trace)));
        assert_contains(test_read_file(trace, NULL), "upload", "\n]\n");
        return;
    }
    assert_no_complaint(tour_take(&(tour){test_cpu(), test_cpu()}, tour_stop_named("transfers")));
    int threads = entries_in("/proc/self/task") - (fyi_worker_count() - 1);
    int files = entries_in("/proc/self/fd") - 1;
    assert_ok(fy_shutdown());
    assert_threads_fall_to(threads);
    assert_int_equal(entries_in("/proc/self/fd"), files);

    heap_totals before = heap_now();
    tour t = tour_on_test_devices(NULL);
    assert_no_complaint(tour_take(&t, tour_stop_named("assignment")));
    assert_ok(fy_shutdown());
    assert_int_equal(heap_now().bytes, before.bytes);
    assert_int_equal(driver_objects(), 0);
}

static void shutdown_refuses_while_anything_is_alive(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    assert_refused(fy_shutdown(), FY_ERR_ARGUMENT, fy_device_name(test_device()), "1 tensors");
    assert_values(x, 1, 2);
    fy_pin *pin = fy_pin_memory(x, &(fy_native_memory){sizeof(fy_native_memory)});
    fy_free(x);
    assert_refused(fy_shutdown(), FY_ERR_ARGUMENT, "1 tensors");
    fy_unpin(pin);
    fy_tensor *pending = fy_ones(test_device(), FY_F32, FY_DIMS(2));
    assert_refused(fy_shutdown(), FY_ERR_ARGUMENT, "1 tensors");
    fy_free(pending);
    fy_timer *timer = fy_timer_start(test_device());
    assert_refused(fy_shutdown(), FY_ERR_ARGUMENT, "1 timers");
    fy_timer_free(timer);
    assert_ok(fy_shutdown());
    assert_ok(fy_shutdown());
}

static void *shut_down(void *status) {
    *(fy_status *)status = fy_shutdown();
    return NULL;
}

static void shutdown_resets_the_current_device_of_other_threads(void **state) {
    assert_ok(fy_device_set_current(fy_device_get("pocl:0")));
    assert_ok(fy_device_push(fy_device_get("pocl:1")));
    fy_status status = FY_ERR_ARGUMENT;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, shut_down, &status), 0);
    pthread_join(thread, NULL);
    assert_ok(status);
    assert_ptr_equal(fy_device_current(), fy_device_default());
    assert_ok(fy_device_pop());
    assert_ptr_equal(fy_device_current(), fy_device_default());
}

static int use_only_cpu(void) {
    if (fy_shutdown() != FY_OK || fy_device_get("pocl") || !strstr(fy_error_message(), "fork"))
        return 1;
    fy_device *cpu = fy_device_get("pocl,cpu");
    return tour_take(&(tour){cpu, cpu}, tour_stop_named("transfers")) || fy_shutdown() != FY_OK;
}

static void a_shutdown_does_not_make_a_driver_safe_to_fork(void **state) {
    assert_made(fy_device_get("pocl"));
    assert_int_equal(in_a_child(use_only_cpu), 0);
    assert_ok(fy_shutdown());
    assert_int_equal(in_a_child(use_only_cpu), 0);
}

static void shutdown_says_when_the_driver_may_still_call_back(void **state) {
    if (!test_full())
        SKIP("waiting out a driver's callbacks, without FERRY_TEST_FULL");
    fy_tensor *x = fy_empty(fy_device_get("pocl"), FY_U8, FY_DIMS(1 << 22));
    fy_native_memory native = {sizeof native};
    fy_unpin(fy_pin_memory(x, &native));
    assert_int_equal(fyi_cl.RetainMemObject(native.memory), 0);
    fy_free(x);
    assert_refused(fy_shutdown(), FY_ERR_DRIVER, "still holds 1");
    assert_int_equal(fyi_cl.ReleaseMemObject(native.memory), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_static_plug_in_leaves_nothing_behind),
        TEST(the_shared_library_stays_when_its_plug_in_goes),
        TEST(shutdown_joins_the_workers_and_closes_the_trace),
        TEST(shutdown_refuses_while_anything_is_alive),
        TEST(shutdown_resets_the_current_device_of_other_threads),
        TEST(a_shutdown_does_not_make_a_driver_safe_to_fork),
        TEST(shutdown_says_when_the_driver_may_still_call_back),
    };
    return RUN_TESTS(tests);
}
