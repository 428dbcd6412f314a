/* The three ways to run a job on a driver: interpreted, batched and compiled in the background. */
#include "codegen/part_choice.h"
#include "device/device.h"
#include "support/support.h"

#include <signal.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/wait.h>
#endif

#define PATIENCE_NANOSECONDS (UINT64_C(600) * 1000000000)

static void needs_a_driver(fy_compile_mode mode) {
    if (test_on_cpu())
        SKIP("the interpreter kernel, as cpu has loops of its own");
    test_set_compile_mode(mode);
}

/* A view of new random values, with its axes in any order, of any step, or broadcast. */
static fy_tensor *scrambled(fy_dims shape, fy_tensor **on_cpu) {
    fy_dims stored = shape;
    fy_dims order = {shape.count};
    int64_t steps[FY_MAX_RANK];
    int64_t turn = test_random_int(0, 3) ? 0 : test_random_int(0, shape.count);
    for (int64_t axis = 0; axis < shape.count; axis++) {
        steps[axis] = (const int64_t[]){1, 1, 1, 1, 2, -1, 0}[test_random_int(0, 7)];
        order.values[axis] = (axis + turn) % shape.count;
        stored.values[order.values[axis]] =
            steps[axis] ? shape.values[axis] * llabs(steps[axis]) : 1;
    }
    double *values = test_random_reals((size_t)dims_product(stored), -2, 2);
    fy_tensor *both[2];
    for (int i = 0; i < 2; i++) {
        fy_tensor *x = tensor_on(i ? test_cpu() : test_device(), FY_F32, stored, values);
        x = fy_permute_dims(x, order);
        for (int axis = 0; axis < shape.count; axis++)
            x = steps[axis] ? fy_slice(x, axis, FY_OPEN, FY_OPEN, steps[axis]) : x;
        both[i] = fy_broadcast_to(x, shape);
    }
    *on_cpu = both[1];
    return both[0];
}

/* Lengths on either side of a run, the lanes, a block and a segment. */
static fy_dims awkward_shape(int64_t most) {
    static const int64_t lengths[] = {1, 2, 3, 7, 31, 33, 64, 65, 130, 1023, 1024, 1025, 2100};
    for (;;) {
        fy_dims shape = {test_random_int(1, 5)};
        for (int64_t axis = 0; axis < shape.count; axis++)
            shape.values[axis] = lengths[test_random_int(0, COUNT_OF(lengths))];
        if (dims_product(shape) <= most)
            return shape;
    }
}

/* Only what every device rounds alike. */
static fy_tensor *program(int kind, fy_tensor *a, fy_tensor *b, int axis) {
    fy_tensor *mixed = fy_where(fy_less(a, b), fy_mul(a, fy_float(0.3)), fy_sub(b, fy_square(a)));
    switch (kind) {
    case 0:
        return mixed;
    case 1:
        return fy_copy(a);
    case 2:
        return fy_sum(mixed, FY_DIMS(axis), false);
    case 3:
        return fy_max(a, FY_DIMS(axis), false);
    case 4:
        return fy_sum(a, FY_ALL_AXES, false);
    case 5:
        mixed = fy_sub(mixed, fy_max(mixed, FY_DIMS(-1), true));
        return fy_mul(mixed, fy_add(fy_sum(fy_mul(mixed, b), FY_DIMS(-1), true), fy_int(1)));
    case 6:
        return fy_mul(fy_sum(a, FY_DIMS(-1), false), fy_min(mixed, FY_DIMS(-1), false));
    default:
        mixed = fy_flip(fy_copy(mixed), FY_DIMS(axis));
        assert_ok(fy_eval(1, &mixed));
        assert_ok(fy_assign(mixed, fy_add(mixed, b)));
        return mixed;
    }
}

static void random_layouts_have_the_bits_of_the_host(void **state) {
    needs_a_driver(FY_COMPILE_NEVER);
    bool is_slow = getenv("FERRY_TEST_SMALL") != NULL;
    for (int round = 0; round < (is_slow ? 24 : test_full() ? 2000 : 240); round++) {
        fy_scope scope = fy_scope_begin();
        fy_dims shape = awkward_shape(is_slow ? 2100 : round % 5 ? 5000 : 150000);
        int axis = (int)test_random_int(0, shape.count);
        fy_tensor *host[2];
        fy_tensor *a = scrambled(shape, &host[0]);
        fy_tensor *b = scrambled(shape, &host[1]);
        test_context("round %d, shape %s, axis %d", round, dims_text(shape), axis);
        assert_same_bits(program(round % 8, a, b, axis),
                         program(round % 8, host[0], host[1], axis));
        fy_scope_end(scope, NULL);
    }
}

static void reductions_of_functions_have_the_same_bits_both_ways(void **state) {
    needs_a_driver(FY_COMPILE_NEVER);
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(37, 1100), 0.1, 3);
    fy_tensor *results[2][3];
    FOR_EACH_WAY (way) {
        fy_tensor *y = fy_add(fy_sin(fy_mul(x, fy_int(50000))), fy_pow(x, fy_float(1.7)));
        results[way][0] = fy_sum(y, FY_DIMS(0), false);
        results[way][1] = fy_softmax(x, -1);
        results[way][2] = fy_sum(fy_div(fy_exp(x), fy_sqrt(x)), FY_DIMS(1), false);
        assert_ok(fy_eval(3, results[way]));
    }
    for (int i = 0; i < 3; i++)
        assert_same_bits(results[1][i], results[0][i]);
}

/* With no kernel in memory; the suites keep none on disk. */
static fy_counters start_cold(void) {
    assert_ok(fy_release_caches(test_device()));
    for (int part = 0; part < FYI_PART_COUNT; part++)
        test_device()->part_choice->used[part] = false;
    test_device()->part_choice->last = 0;
    return test_counters(test_device());
}

static void twenty_small_expressions_compile_three_kernels_at_most(void **state) {
    fy_tensor *(*const functions[])(const fy_tensor *) = {fy_exp, fy_abs, fy_tanh, fy_sqrt,
                                                          fy_log1p};
    double (*const references[])(double) = {exp, fabs, tanh, sqrt, log1p};
    fy_tensor *(*const joins[])(const fy_tensor *, const fy_tensor *) = {fy_add, fy_sub, fy_mul,
                                                                         fy_div};
    needs_a_driver(FY_COMPILE_DEFAULT);
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(50), 1, 2);
    const double *values = values_of(x);
    fy_counters before = start_cold();
    for (size_t k = 0; k < 20; k++) {
        double expected[50];
        for (int i = 0; i < 50; i++) {
            double y = references[k / 4](values[i]);
            expected[i] = (const double[]){y + 3, y - 3, y * 3, y / 3}[k % 4];
        }
        assert_close(joins[k % 4](functions[k / 4](x), fy_int(3)), 50, expected, 1e-6, 1e-6);
    }
    assert_in_range(test_counters_since(test_device(), before).compilations, 1, 3);
}

static void a_recurrence_shares_its_launches(void **state) {
    needs_a_driver(FY_COMPILE_DEFAULT);
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(300), -1, 1);
    double *expected = values_of(x);
    assert_ok(fy_assign(x, fy_negative(fy_negative(x))));
    assert_ok(fy_synchronize(test_device()));
    fy_counters before = test_counters(test_device());
    for (int j = 1; j < 300; j++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *sum = fy_add(fy_select(x, 0, j), fy_select(x, 0, j - 1));
        assert_ok(fy_assign(fy_select(x, 0, j), fy_mul(sum, fy_float(0.5))));
        expected[j] = (float)(expected[j] + expected[j - 1]) / 2;
        fy_scope_end(scope, NULL);
    }
    assert_close(x, 300, expected, 0, 0);
    assert_in_range(test_counters_since(test_device(), before).launches, 1, 20);
}

/* A driver may end a work-item's loops early, which only a long walk shows. */
static void long_walks_reach_their_end(void **state) {
    needs_a_driver(FY_COMPILE_NEVER);
    test_needs_speed();
    const fy_dtype dtypes[] = {FY_F32, FY_I16};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        fy_tensor *many = fy_ones(test_device(), dtypes[i], FY_DIMS(500000));
        fy_tensor *few = fy_ones(test_device(), dtypes[i], FY_DIMS(2));
        assert_ok(fy_eval(FY_LIST(many, few)));
        assert_ok(fy_assign(many, fy_add(many, many)));
        assert_values(fy_min(many, FY_ALL_AXES, false), 2);
        for (int step = 0; step < 1000; step++) {
            assert_ok(fy_assign(few, fy_add(fy_abs(fy_negative(few)), fy_int(1))));
            assert_ok(fy_eval(1, &few));
        }
        assert_values(few, 1001, 1001);
    }
}

static void jobs_of_two_classes_come_to_share_their_launches(void **state) {
    test_needs_speed();
    needs_a_driver(FY_COMPILE_DEFAULT);
    fy_tensor *reals = VECTOR(FY_F32, 0, 1);
    fy_tensor *integers = VECTOR(FY_I32, 0, 1);
    start_cold();
    int steps = 0;
    for (uint64_t start = fyi_nanoseconds(), launches = 100; launches > 5;) {
        assert_true(fyi_nanoseconds() - start < PATIENCE_NANOSECONDS);
        fy_counters before = test_counters(test_device());
        for (int i = 0; i < 50; i++, steps++) {
            fy_scope scope = fy_scope_begin();
            assert_ok(fy_assign(reals, fy_sub(fy_int(1), reals)));
            assert_ok(fy_assign(integers, fy_add(integers, fy_int(1))));
            fy_scope_end(scope, NULL);
        }
        launches = test_counters_since(test_device(), before).launches;
        /* Once the part that serves both has been ordered, this loop would only slow it down. */
        fyi_thread_sleep(steps > 40000 ? 20000000 : 0);
    }
    assert_values(reals, 0, 1);
    assert_values(integers, steps, steps + 1);
}

static void a_batch_takes_any_number_of_buffers_even_freed_ones(void **state) {
    needs_a_driver(FY_COMPILE_DEFAULT);
    fy_tensor *total = VECTOR(FY_F32, 0, 0, 0);
    fy_tensor *parts[100];
    for (int caching = 1; caching >= 0; caching--) {
        assert_ok(fy_memory_set_caching(test_device(), caching));
        for (int i = 0; i < 100; i++)
            parts[i] = VECTOR(FY_F32, i, 1, -i);
        for (int i = 0; i < 100; i++) {
            fy_tensor *sum = fy_add(total, parts[i]);
            assert_ok(fy_assign(total, sum));
            fy_free(sum);
            fy_free(parts[i]);
        }
    }
    assert_ok(fy_memory_set_caching(test_device(), true));
    assert_values(total, 9900, 200, -9900);
}

/* As outside code would, on the device's queue and with no call to Ferry. */
static float read_behind_its_back(fy_native_memory native) {
    float value = -1;
    fyi_address place = {native.memory, native.byte_offset};
    assert_ok(test_device()->backend->read(test_device(), place, &value, sizeof value));
    return value;
}

static void work_on_pinned_memory_is_on_the_queue_when_the_call_returns(void **state) {
    needs_a_driver(FY_COMPILE_DEFAULT);
    fy_tensor *x = VECTOR(FY_F32, 1, 1);
    assert_ok(fy_assign(x, fy_add(x, x)));
    fy_native_memory native = {.size = sizeof native};
    fy_pin *pin = fy_pin_memory(x, &native);
    assert_made(pin);
    assert_true(read_behind_its_back(native) == 2);
    assert_ok(fy_assign(x, fy_int(7)));
    assert_true(read_behind_its_back(native) == 7);
    fy_unpin(pin);
}

#define LARGE (test_small() ? 5000 : 200000)

static void add_and_check(fy_tensor *ones, int value) {
    assert_all(fy_add(fy_mul(ones, fy_int(value)), ones), value + 1);
}

/* Returns a tensor of ones, on which add_and_check is one call short of hot. */
static fy_tensor *warm_up(void) {
    needs_a_driver(FY_COMPILE_DEFAULT);
    fy_tensor *ones = fy_ones(test_device(), FY_F32, FY_DIMS(LARGE));
    start_cold();
    assert_ok(fy_eval(1, &ones));
    fy_counters before = test_counters(test_device());
    for (int value = 0; value < 3; value++)
        add_and_check(ones, value);
    assert_int_equal(test_counters_since(test_device(), before).compilations, 0);
    return ones;
}

static void make_hot(fy_tensor *ones) {
    int64_t usual = test_device()->tuning.hot_work;
    test_device()->tuning.hot_work = INT64_C(10) * LARGE;
    fy_tensor *y = fy_add(fy_mul(ones, fy_int(3)), ones);
    fy_status status = fy_eval(1, &y);
    test_device()->tuning.hot_work = usual;
    assert_ok(status);
    assert_all(y, 4);
}

static void a_hot_program_is_compiled_once_while_its_work_goes_on(void **state) {
    fy_tensor *ones = warm_up();
    fy_counters before = test_counters(test_device());
    make_hot(ones);
    for (uint64_t start = fyi_nanoseconds();
         test_counters_since(test_device(), before).compilations == 0; fyi_thread_sleep(1000000))
        assert_true(fyi_nanoseconds() - start < PATIENCE_NANOSECONDS);
    for (int value = 0; value < 20; value++)
        add_and_check(ones, value);
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    add_and_check(ones, 9);
    assert_int_equal(test_counters_since(test_device(), before).compilations, 1);
}

static void preparing_a_reduction_that_has_run_compiles_its_kernel(void **state) {
    fy_tensor *ones = fy_reshape(warm_up(), FY_DIMS(-1, 100));
    fy_tensor *sums = fy_sum(fy_negative(ones), FY_DIMS(0), false);
    fy_counters before = test_counters(test_device());
    assert_ok(fy_prepare(1, &sums));
    /* A kernel that turns out to allow only groups of 1 is compiled again for those. */
    int kernels = test_takes_wide_groups() ? 1 : 2;
    assert_int_equal(test_counters_since(test_device(), before).compilations, kernels);
    /* So much work would wait for a kernel that it lacked. */
    int64_t usual = test_device()->tuning.hot_work;
    test_device()->tuning.hot_work = 1;
    sums = fy_sum(fy_negative(ones), FY_DIMS(0), false);
    test_device()->tuning.hot_work = usual;
    assert_all(sums, -LARGE / 100.0);
    assert_int_equal(test_counters_since(test_device(), before).compilations, kernels);
    assert_refused(fy_set_compile_mode(test_device(), (fy_compile_mode)3), FY_ERR_ARGUMENT, "3");
}

/* In a fresh process, whose driver has to compile the hot program. */
static bool is_compiling_in_a_child(const char *name) {
    needs_a_driver(FY_COMPILE_DEFAULT);
    if (!test_is_child()) {
        /* Oclgrind counts its compiler's warnings aloud, in spite of -w. */
        const char *errors = test_rerun(name, WORDS("FERRY_CACHE=0")).errors;
        for (int length = 0; sscanf(errors, "%*d warnings generated. %n", &length), length > 0;
             length = 0)
            errors += length;
        assert_string_equal(errors, "");
        return false;
    }
    fy_tensor *ones = warm_up();
    fy_tensor *y = ones;
    /* A program that the driver's own cache is unlikely to have. */
    for (int bit = 0; bit < 20; bit++)
        y = getpid() >> bit & 1 ? fy_abs(y) : fy_square(y);
    test_device()->tuning.hot_work = INT64_C(10) * LARGE;
    assert_all(y, 1);
    return true;
}

static void exit_is_clean_during_a_compilation(void **state) {
    if (is_compiling_in_a_child(__func__))
        exit(0);
}

static void shutdown_is_clean_during_a_compilation(void **state) {
    if (!is_compiling_in_a_child(__func__))
        return;
    test_end(state);
    exit(fy_shutdown() != FY_OK);
}

#ifndef _WIN32
static void a_child_forked_during_a_compilation_works_and_exits(void **state) {
    if (!is_compiling_in_a_child(__func__))
        return;
    fy_device *cpu = test_cpu();
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        alarm(60);
        double sum = 0;
        fy_item_float(fy_sum(fy_ones(cpu, FY_F32, FY_DIMS(9)), FY_ALL_AXES, false), &sum);
        exit(sum != 9);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    exit(0);
}
#endif

static fy_status refuse_to_compile(fy_device *device, const fyi_program *program,
                                   fyi_compiled *kernel) {
    return fyi_fail(FY_ERR_COMPILE, "%s: planted", program->label);
}

static const fyi_backend *sound_backend;

static fy_status refuse_the_interpreter(fy_device *device, const fyi_program *program,
                                        fyi_compiled *kernel) {
    return (strcmp(program->label, "interpreter") == 0
                ? refuse_to_compile
                : sound_backend->compile)(device, program, kernel);
}

static void a_driver_that_refuses_the_interpreter_compiles_each_job(void **state) {
    needs_a_driver(FY_COMPILE_DEFAULT);
    start_cold();
    static fyi_backend failing;
    sound_backend = test_device()->backend;
    failing = *sound_backend;
    failing.compile = refuse_the_interpreter;
    test_device()->backend = &failing;
    fy_tensor *y = fy_negative(VECTOR(FY_F32, 1, 2));
    fy_status status = fy_eval(1, &y);
    test_device()->backend = sound_backend;
    assert_true(atomic_exchange(&test_device()->part_choice->failed[FYI_PART_F32], false));
    assert_ok(status);
    assert_int_equal(fy_error_code(), FY_OK);
    assert_values(y, -1, -2);
}

static void a_failed_compilation_is_the_error_of_a_later_call(void **state) {
    fy_tensor *ones = warm_up();
    const fyi_backend *real = test_device()->backend;
    static fyi_backend failing;
    failing = *real;
    failing.compile = refuse_to_compile;
    test_device()->backend = &failing;
    make_hot(ones);
    fy_tensor *y = NULL;
    fy_status status = FY_OK;
    for (uint64_t start = fyi_nanoseconds();
         status == FY_OK && fyi_nanoseconds() - start < PATIENCE_NANOSECONDS;) {
        fyi_thread_sleep(1000000);
        y = fy_add(fy_mul(ones, fy_int(5)), ones);
        status = fy_eval(1, &y);
    }
    test_device()->backend = real;
    assert_int_equal(status, FY_ERR_COMPILE);
    assert_contains(fy_error_message(), "add", "planted");
    assert_all(y, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(random_layouts_have_the_bits_of_the_host),
        TEST(reductions_of_functions_have_the_same_bits_both_ways),
        TEST(twenty_small_expressions_compile_three_kernels_at_most),
        TEST(a_recurrence_shares_its_launches),
        TEST(long_walks_reach_their_end),
        TEST(jobs_of_two_classes_come_to_share_their_launches),
        TEST(a_batch_takes_any_number_of_buffers_even_freed_ones),
        TEST(work_on_pinned_memory_is_on_the_queue_when_the_call_returns),
        TEST(a_hot_program_is_compiled_once_while_its_work_goes_on),
        TEST(a_failed_compilation_is_the_error_of_a_later_call),
        TEST(preparing_a_reduction_that_has_run_compiles_its_kernel),
        TEST(a_driver_that_refuses_the_interpreter_compiles_each_job),
        TEST(exit_is_clean_during_a_compilation),
        TEST(shutdown_is_clean_during_a_compilation),
        POSIX_TEST(a_child_forked_during_a_compilation_works_and_exits),
    };
    return RUN_TESTS(tests);
}
