/* The OpenCL backend on PoCL, and what it does to the process around it. */
#include "opencl/opencl.h"
#include "support/backend.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/wait.h>
#else
#define alarm(seconds) /* CTest's own limit ends a hang */
#endif

static fy_device *pocl(void) {
    fy_device *device = fy_device_get("pocl:0");
    assert_made(device);
    return device;
}

static int32_t read_int(fyi_address address) {
    int32_t value;
    assert_ok(pocl()->backend->read(pocl(), address, &value, sizeof value));
    return value;
}

static fyi_address new_int(int32_t value) {
    fyi_address address = backend_allocate(pocl(), sizeof value);
    assert_ok(pocl()->backend->write(pocl(), address, &value, sizeof value));
    return address;
}

/* Text that no cache has seen, so that the compiler really runs. */
static const char *fresh(const char *source) {
    return test_text("__constant ulong fresh = %llu;\n%s", (unsigned long long)fyi_nanoseconds(),
                     source);
}

#ifndef _WIN32
static void on_signal(int number) {
}

static void assert_handlers_are(const struct sigaction *expected) {
    for (int number = 1; number < 32; number++) {
        struct sigaction now;
        sigaction(number, NULL, &now);
        if (now.sa_handler != expected[number].sa_handler)
            FAIL("the handler of signal %d was replaced", number);
    }
}

static void signal_handlers_survive(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, NULL);
        return;
    }
    signal(SIGINT, on_signal);
    struct sigaction before[32];
    for (int number = 1; number < 32; number++)
        sigaction(number, NULL, &before[number]);
    assert_in_range(fy_device_count(), 3, SIZE_MAX);
    assert_handlers_are(before);
    fyi_compiled kernel;
    assert_ok(backend_compile(pocl(), fresh(OPENCL_ADD_KERNEL), &kernel));
    fyi_address x = new_int(1);
    assert_ok(backend_launch(pocl(), kernel, x, 2, 1, 1));
    assert_int_equal(read_int(x), 3);
    assert_handlers_are(before);
    fyi_cl_release_kernel(pocl(), kernel.handle);
    fyi_cl_free(pocl(), x.memory, 4);
}
#endif

static void the_compiler_speaks_only_through_the_error(void **state) {
    if (!test_is_child()) {
        test_process child = test_rerun(__func__, NULL);
        assert_null(strstr(child.errors, "generated"));
        assert_null(strstr(child.errors, "warning"));
        return;
    }
    fyi_compiled kernel;
    assert_refused(
        backend_compile(pocl(), "\n__kernel void fy_main(int x) { x = absent; }", &kernel),
        FY_ERR_COMPILE, "pocl:0", ":2:", "undeclared identifier 'absent'");
    assert_refused(
        backend_compile(pocl(), fresh("#warning loud\n__kernel void other(int x) {}"), &kernel),
        FY_ERR_COMPILE, "CL_INVALID_KERNEL_NAME");
}

static void a_saved_binary_runs_and_a_foreign_one_is_refused(void **state) {
    fyi_compiled kernel;
    assert_ok(backend_compile(pocl(), OPENCL_ADD_KERNEL, &kernel));
    void *binary;
    size_t bytes;
    assert_ok(fyi_cl_export_kernel(pocl(), kernel.handle, &binary, &bytes));
    fyi_cl_release_kernel(pocl(), kernel.handle);
    assert_ok(fyi_cl_compile(pocl(), &(fyi_program){"saved", NULL, binary, bytes}, &kernel));
    free(binary);
    fyi_address x = new_int(5);
    assert_ok(backend_launch(pocl(), kernel, x, 2, 1, 1));
    fyi_cl_release_kernel(pocl(), kernel.handle);
    assert_int_equal(read_int(x), 7);
    fyi_cl_free(pocl(), x.memory, 4);
    assert_refused(
        fyi_cl_compile(pocl(), &(fyi_program){"saved", NULL, test_memory(64), 64}, &kernel),
        FY_ERR_COMPILE, "did not load");
}

#define LAUNCHES 2000

typedef struct adder {
    fy_device *device;
    fyi_compiled kernel;
    fyi_address x;
    int32_t step;
} adder;

static void *add_many_times(void *context) {
    const adder *mine = context;
    for (int i = 0; i < LAUNCHES; i++)
        backend_launch(mine->device, mine->kernel, mine->x, mine->step, 1, 1);
    return NULL;
}

static void threads_share_a_kernel(void **state) {
    fyi_compiled kernel;
    assert_ok(backend_compile(pocl(), OPENCL_ADD_KERNEL, &kernel));
    pthread_t threads[4];
    adder adders[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        adders[i] = (adder){pocl(), kernel, new_int(0), (int32_t)i + 1};
        assert_int_equal(pthread_create(&threads[i], NULL, add_many_times, &adders[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(read_int(adders[i].x), LAUNCHES * adders[i].step);
        fyi_cl_free(pocl(), adders[i].x.memory, 4);
    }
    fyi_cl_release_kernel(pocl(), kernel.handle);
}

/* An event that holds the queue until the test completes it. */
typedef struct gate {
    cl_event event;
    cl_int (*finish)(cl_event, cl_int);
} gate;

static gate close_gate(void) {
    char reason[256];
    void *library = fyi_library_open(NULL, WORDS("libOpenCL.so.1"), reason, sizeof reason);
    if (!library)
        SKIP("holding the queue, as the loader has another name here");
    cl_event (*create)(cl_context, cl_int *) =
        (cl_event(*)(cl_context, cl_int *))fyi_library_symbol(library, "clCreateUserEvent");
    gate g = {create(fyi_cl_state(pocl())->context, NULL),
              (cl_int(*)(cl_event, cl_int))fyi_library_symbol(library, "clSetUserEventStatus")};
    assert_int_equal(
        fyi_cl.EnqueueMarkerWithWaitList(fyi_cl_state(pocl())->queue, 1, &g.event, NULL), 0);
    return g;
}

static void open_gate(gate g) {
    g.finish(g.event, FYI_CL_COMPLETE);
    fyi_cl.ReleaseEvent(g.event);
}

/* A write that waited would hang. */
static void small_writes_do_not_wait_for_the_queue(void **state) {
    fyi_address x = new_int(0);
    fyi_cl_release_staging(pocl(), false);
    gate held = close_gate();
    alarm(120);
    for (int32_t value = 1; value <= 100; value++)
        assert_ok(fyi_cl_write(pocl(), x, &value, sizeof value));
    alarm(0);
    void *fence;
    bool reached;
    assert_ok(pocl()->backend->fence(pocl(), &fence));
    assert_ok(pocl()->backend->fence_reached(pocl(), fence, false, &reached));
    assert_false(reached);
    open_gate(held);
    assert_int_equal(read_int(x), 100);
    pocl()->backend->fence_release(pocl(), fence);
    fyi_cl_free(pocl(), x.memory, 4);
}

/* The wait goes behind Ferry's back, so that only the timer's own fence can tell. */
static void a_timer_has_passed_whatever_comes_after_it(void **state) {
    fy_timer *later = fy_scope_adopt(fy_timer_start(pocl()));
    fy_timer *earlier = fy_scope_adopt(fy_timer_start(pocl()));
    fy_tensor *counted = fy_arange_int(pocl(), FY_I32, 0, 9, 1);
    assert_ok(fy_eval(1, &counted));
    assert_ok(fy_timer_stop(earlier));
    assert_int_equal(fyi_cl.Finish(fyi_cl_state(pocl())->queue), 0);
    gate held = close_gate();
    bool passed[2] = {false, true};
    alarm(120);
    assert_ok(fy_timer_poll(earlier, &passed[0]));
    assert_ok(fy_timer_stop(later));
    assert_ok(fy_timer_poll(later, &passed[1]));
    alarm(0);
    open_gate(held);
    assert_true(passed[0] && !passed[1]);
}

/* A fence that was placed now would stand behind the gate, so only what Ferry knows can tell. */
static void a_passed_timer_shows_that_its_work_is_done(void **state) {
    fy_timer *timer = fy_scope_adopt(fy_timer_start(pocl()));
    fy_tensor *counted = fy_arange_int(pocl(), FY_I32, 0, 9, 1);
    assert_ok(fy_eval(1, &counted));
    assert_ok(fy_timer_stop(timer));
    assert_int_equal(fyi_cl.Finish(fyi_cl_state(pocl())->queue), 0);
    gate held = close_gate();
    bool passed = false;
    bool idle[2] = {false, true};
    alarm(120);
    assert_ok(fy_timer_poll(timer, &passed));
    bool is_ready = fy_is_ready(counted);
    assert_ok(fy_device_poll(pocl(), &idle[0]));
    assert_ok(fy_assign(counted, fy_add(counted, counted)));
    assert_ok(fy_eval(1, &counted));
    assert_ok(fy_device_poll(pocl(), &idle[1]));
    alarm(0);
    open_gate(held);
    assert_true(passed && is_ready && idle[0] && !idle[1]);
    while (!idle[1])
        assert_ok(fy_device_poll(pocl(), &idle[1]));
    assert_true(fy_is_ready(counted));
    assert_refused(fy_device_poll(pocl(), NULL), FY_ERR_ARGUMENT, "NULL");
}

static void staged_writes_wrap_around_into_own_pages(void **state) {
    const size_t bytes = (size_t)5 << 20;
    unsigned char *model = test_memory(bytes);
    unsigned char *data = test_memory(bytes);
    fyi_address x = backend_allocate(pocl(), bytes);
    for (size_t done = 0; done < bytes;) {
        size_t part = (size_t)fyi_min(test_random_int(1, 70000), (int64_t)(bytes - done));
        for (size_t i = 0; i < part; i++)
            data[i] = model[done + i] = (unsigned char)((done + i) % 251);
        assert_ok(fyi_cl_write(pocl(), (fyi_address){x.memory, done}, data, part));
        done += part;
    }
    assert_ok(fyi_cl_read(pocl(), x, data, bytes));
    assert_true(memcmp(data, model, bytes) == 0);
    /* The pages must outlive the buffer's handle while a write to them is queued. */
    assert_ok(fyi_cl_write(pocl(), x, data, 60000));
    fyi_cl_free(pocl(), x.memory, bytes);
    assert_ok(fy_synchronize(pocl()));
}

static void exit_waits_for_a_kernel_that_is_still_compiling(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, NULL);
        return;
    }
    static fyi_compiled kernel;
    assert_ok(backend_compile(pocl(), fresh(OPENCL_ADD_KERNEL), &kernel));
    assert_ok(backend_launch(pocl(), kernel, new_int(0), 1, 1, 1));
}

#ifndef _WIN32
static void a_forked_child_gets_an_error_and_the_cpu(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_DEVICE=pocl,cpu"));
        return;
    }
    assert_ptr_equal(fy_device_current(), pocl());
    assert_values(fy_add(tensor_on(pocl(), FY_F32, FY_DIMS(1), &(double){1}), fy_float(1)), 2);
    fy_device *cpu = test_cpu();
    pid_t child = fork();
    if (child == 0) {
        alarm(120);
        bool refused = !fy_device_get("pocl:0") && strstr(fy_error_message(), "fork") &&
                       !fy_device_get("pocl:1");
        exit(refused && fy_device_current() == cpu ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        POSIX_TEST(signal_handlers_survive),
        TEST(the_compiler_speaks_only_through_the_error),
        TEST(a_saved_binary_runs_and_a_foreign_one_is_refused),
        TEST(threads_share_a_kernel),
        TEST(small_writes_do_not_wait_for_the_queue),
        TEST(a_timer_has_passed_whatever_comes_after_it),
        TEST(a_passed_timer_shows_that_its_work_is_done),
        TEST(staged_writes_wrap_around_into_own_pages),
        TEST(exit_waits_for_a_kernel_that_is_still_compiling),
        POSIX_TEST(a_forked_child_gets_an_error_and_the_cpu),
    };
    return RUN_TESTS(tests);
}
