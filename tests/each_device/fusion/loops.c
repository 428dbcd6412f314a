/* Loops settle on a few kernels, whatever they read or branch on, even where every program is
 * compiled. The binding's tests have the same loops without scopes. */
#include "support/support.h"

enum {
    COUNT = 1000
};

/* Runs the test in a process that has no kernels yet, and tells whether this is that process. */
static bool starts_cold(const char *name) {
    if (test_is_child() || test_on_cpu())
        return true;
    test_rerun(name, WORDS("FERRY_COMPILE=always", "FERRY_CACHE=0"));
    return false;
}

static void replace(fy_tensor **variable, fy_scope scope, fy_tensor *value) {
    fy_free(*variable);
    *variable = fy_scope_keep(scope, value);
}

static void a_loop_that_is_read_now_and_then_settles(void **state) {
    if (!starts_cold(__func__))
        return;
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(COUNT), -1, 1);
    fy_tensor *v = tensor_random(FY_F32, FY_DIMS(COUNT), -1, 1);
    double *plain_x = values_of(x);
    double *plain_v = values_of(v);
    fy_counters before = test_counters(test_device());
    for (int step = 1; step <= 120; step++) {
        fy_scope scope = fy_scope_begin();
        replace(&v, scope, fy_sub(v, fy_mul(x, fy_float(0.0625))));
        replace(&x, scope, fy_add(x, fy_mul(v, fy_float(0.0625))));
        fy_scope_end(scope, NULL);
        for (int i = 0; i < COUNT; i++) {
            plain_v[i] -= plain_x[i] / 16;
            plain_x[i] += plain_v[i] / 16;
        }
        if (step % 7 == 0 || step % 11 == 0)
            assert_close(x, COUNT, plain_x, 0, 1e-5);
    }
    assert_at_most(test_counters_since(test_device(), before).compilations, 5);
}

static void a_loop_that_branches_settles(void **state) {
    if (!starts_cold(__func__))
        return;
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(COUNT), -1, 1);
    double *plain = values_of(x);
    fy_counters before = test_counters(test_device());
    for (int step = 0; step < 600; step++) {
        int64_t choice = test_random_int(0, 3);
        fy_scope scope = fy_scope_begin();
        replace(&x, scope,
                choice == 0   ? fy_add(fy_mul(x, fy_float(0.875)), fy_int(1))
                : choice == 1 ? fy_negative(x)
                              : fy_abs(fy_sub(x, fy_float(0.5))));
        fy_scope_end(scope, NULL);
        for (int i = 0; i < COUNT; i++)
            plain[i] = choice == 0   ? plain[i] * 0.875 + 1
                       : choice == 1 ? -plain[i]
                                     : fabs(plain[i] - 0.5);
    }
    assert_close(x, COUNT, plain, 0, 1e-5);
    assert_at_most(test_counters_since(test_device(), before).compilations, 4);
}

static void a_regular_loop_keeps_many_steps_in_a_job(void **state) {
    enum {
        STEPS = 4000
    };
    fy_tensor *x = VECTOR(FY_I32, 0, 1);
    fy_counters warm = {0};
    for (int step = 0; step < STEPS; step++) {
        if (step == STEPS / 2)
            warm = test_counters(test_device());
        fy_scope scope = fy_scope_begin();
        replace(&x, scope, fy_add(x, fy_int(1)));
        fy_scope_end(scope, NULL);
    }
    assert_at_most(test_counters_since(test_device(), warm).computed_bytes,
                   STEPS / 2 / 20 * 2 * sizeof(int32_t));
    assert_values(x, STEPS, STEPS + 1);
}

static void a_long_loop_on_much_data_stores_few_steps(void **state) {
    enum {
        MANY = 100000
    };
    fy_tensor *x = fy_zeros(test_device(), FY_I32, FY_DIMS(MANY));
    assert_ok(fy_eval(1, &x));
    fy_counters before = test_counters(test_device());
    for (int step = 0; step < 100; step++) {
        fy_scope scope = fy_scope_begin();
        replace(&x, scope, fy_add(x, fy_int(1)));
        fy_scope_end(scope, NULL);
    }
    assert_all(x, 100);
    assert_at_most(test_counters_since(test_device(), before).computed_bytes,
                   3 * sizeof(int32_t) * MANY);
}

static void residual_layers_settle(void **state) {
    if (!starts_cold(__func__))
        return;
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(4, 64), -1, 1);
    fy_tensor *w = tensor_random(FY_F32, FY_DIMS(64, 64), -0.1, 0.1);
    fy_counters before = test_counters(test_device());
    fy_counters warm = before;
    for (int layer = 0; layer < 30; layer++) {
        if (layer == 10)
            warm = test_counters(test_device());
        fy_scope scope = fy_scope_begin();
        fy_tensor *power = fy_mean(fy_square(x), FY_DIMS(-1), true);
        fy_tensor *normal = fy_div(x, fy_sqrt(fy_add(power, fy_float(1e-6))));
        replace(&x, scope, fy_add(x, fy_tanh(fy_matmul(normal, w))));
        fy_scope_end(scope, NULL);
    }
    assert_int_equal(test_counters_since(test_device(), warm).compilations, 0);
    assert_ok(fy_eval(1, &x));
    assert_at_most(test_counters_since(test_device(), before).compilations, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_loop_that_is_read_now_and_then_settles),
        TEST(a_loop_that_branches_settles),
        TEST(a_regular_loop_keeps_many_steps_in_a_job),
        TEST(a_long_loop_on_much_data_stores_few_steps),
        TEST(residual_layers_settle),
    };
    return RUN_TESTS(tests);
}
