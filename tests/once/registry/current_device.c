/* The default device, the current one, and forcing the CPU. */
#include "opencl/api.h"
#include "support/support.h"

#include <pthread.h>

#define assert_current(name) assert_string_equal(fy_device_name(fy_device_current()), name)

static bool opencl_is_loaded(void) {
    return fyi_cl.GetPlatformIDs != NULL;
}

static void pushes_nest_and_pops_restore(void **state) {
    fy_device *before = fy_device_current();
    assert_ok(fy_device_push(fy_device_get("pocl:1")));
    assert_string_equal(fy_device_name(fy_device_get("pocl")), "pocl:1");
    assert_ok(fy_device_push(test_cpu()));
    assert_string_equal(fy_device_name(fy_device_get("pocl")), "pocl:0");
    assert_ok(fy_device_set_current(fy_device_get("pocl:0")));
    assert_current("pocl:0");
    assert_ok(fy_device_pop());
    assert_current("pocl:1");
    assert_refused(fy_device_push(fy_device_get("pocl:9")), FY_ERR_DEVICE, "pocl:9");
    assert_refused(fy_device_set_current(NULL), FY_ERR_ARGUMENT, "NULL");
    assert_current("pocl:1");
    assert_ok(fy_device_pop());
    assert_refused(fy_device_pop(), FY_ERR_ARGUMENT, "pushed no device");
    assert_ptr_equal(fy_device_current(), before);
}

static void pushes_have_a_limit(void **state) {
    for (int i = 0; i < 128; i++)
        assert_ok(fy_device_push(test_cpu()));
    assert_refused(fy_device_push(test_cpu()), FY_ERR_ARGUMENT, "128");
    for (int i = 0; i < 128; i++)
        assert_ok(fy_device_pop());
}

static void operations_run_where_their_operands_live(void **state) {
    assert_ok(fy_device_push(fy_device_get("pocl:1")));
    assert_ptr_equal(fy_device_of(fy_add(VECTOR(FY_F32, 1), fy_float(1))), test_cpu());
    assert_ok(fy_device_pop());
}

typedef struct visit {
    const char *name;
    fy_device *at_start;
    fy_device *at_end;
} visit;

static void *set_current(void *context) {
    visit *mine = context;
    mine->at_start = fy_device_current();
    fy_device_set_current(fy_device_get(mine->name));
    mine->at_end = fy_device_current();
    return NULL;
}

/* In a fresh process, the threads also race to list and open the devices. */
static void each_thread_has_its_own(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_DEVICE=pocl:1"));
        return;
    }
    assert_ok(fy_device_set_current(test_cpu()));
    pthread_t threads[8];
    visit visits[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        visits[i].name = i % 2 ? "pocl:0" : "pocl:1";
        assert_int_equal(pthread_create(&threads[i], NULL, set_current, &visits[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_ptr_equal(visits[i].at_start, fy_device_get("pocl:1"));
        assert_ptr_equal(visits[i].at_end, fy_device_get(visits[i].name));
    }
    assert_current("cpu");
}

static void a_missing_default_is_an_error_and_no_fallback(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_DEVICE=pocl:5"));
        return;
    }
    assert_fails(fy_device_current(), FY_ERR_DEVICE, "FERRY_DEVICE", "pocl:5");
    assert_string_equal(fy_device_name(fy_device_get("pocl")), "pocl:0");
}

static void the_cpu_loads_no_driver(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_DEVICE=cpu,cuda"));
        return;
    }
    assert_ptr_equal(fy_device_current(), fy_device_at(0));
    assert_string_equal(test_properties(fy_device_get("id:cpu")).backend, "host");
    assert_values(fy_add(VECTOR(FY_F32, 1, 2), fy_float(1)), 2, 3);
    assert_false(opencl_is_loaded());
    assert_made(fy_device_get("pocl"));
    assert_true(opencl_is_loaded());
}

static void assert_forced(void) {
    assert_true(fy_is_cpu_forced());
    assert_current("cpu");
    assert_ptr_equal(fy_device_default(), test_cpu());
    assert_ptr_equal(fy_device_get("auto"), test_cpu());
    assert_ptr_equal(fy_device_get("pocl,cpu"), test_cpu());
    assert_int_equal(fy_device_count(), 1);
    assert_fails(fy_device_get("pocl"), FY_ERR_DEVICE, "forced", "FERRY_FORCE_CPU");
    assert_fails(fy_device_at(1), FY_ERR_DEVICE, "forced");
    assert_refused(fy_backend_check("opencl"), FY_ERR_UNAVAILABLE, "forced");
}

static void the_variable_forces_the_cpu(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_FORCE_CPU=1", "FERRY_DEVICE=pocl:1"));
        return;
    }
    assert_forced();
    assert_false(opencl_is_loaded());
    fy_set_force_cpu(false);
    assert_current("pocl:1");
}

static void the_configuration_forces_the_cpu(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, NULL);
        return;
    }
    assert_ok(fy_configure(&(fy_config){sizeof(fy_config), .force_cpu = true}));
    assert_forced();
}

static void the_call_forces_the_cpu_and_spares_live_tensors(void **state) {
    fy_device *pocl = fy_device_get("pocl:0");
    fy_tensor *x = tensor_on(pocl, FY_F32, FY_DIMS(2), (const double[]){1, 2});
    assert_ok(fy_device_push(pocl));
    fy_set_force_cpu(true);
    assert_forced();
    assert_refused(fy_device_push(pocl), FY_ERR_DEVICE, "pocl:0", "forced");
    assert_values(x, 1, 2);
    fy_set_force_cpu(false);
    assert_current("pocl:0");
    assert_ok(fy_device_pop());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(pushes_nest_and_pops_restore),
        TEST(pushes_have_a_limit),
        TEST(operations_run_where_their_operands_live),
        TEST(each_thread_has_its_own),
        TEST(a_missing_default_is_an_error_and_no_fallback),
        TEST(the_cpu_loads_no_driver),
        TEST(the_variable_forces_the_cpu),
        TEST(the_configuration_forces_the_cpu),
        TEST(the_call_forces_the_cpu_and_spares_live_tensors),
    };
    return RUN_TESTS(tests);
}
