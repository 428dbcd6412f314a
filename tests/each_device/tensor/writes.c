/* What a write copies to keep its readers' values, shown by the counters. */
#include "platform/platform.h"
#include "support/support.h"

static fy_counters mark(void) {
    return test_counters(test_device());
}

static fy_counters since(fy_counters before) {
    return test_counters_since(test_device(), before);
}

static double *sums_of(const fy_tensor *a, const fy_tensor *b) {
    double *sums = values_of(a);
    const double *others = values_of(b);
    for (int64_t i = 0; i < fy_size(a); i++)
        sums[i] += others[i];
    return sums;
}

/* The lengths leave every kind of tail, which a loop must not add to twice. */
static void an_update_is_one_job_in_place(void **state) {
    static const int64_t lengths[] = {2, 31, 33, 64, 100, 1031, 70001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        size_t count = (size_t)lengths[i];
        test_context("%zu elements", count);
        fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(lengths[i] + 3));
        fy_tensor *part = fy_slice(x, 0, 2, -1, 1);
        fy_tensor *y = tensor_random(FY_I32, FY_DIMS(lengths[i]), 1, 100);
        const double *expected = sums_of(part, y);
        fy_counters before = mark();
        fy_tensor *sum = fy_add(part, y);
        assert_ok(fy_assign(part, sum));
        assert_int_equal(since(before).computed_bytes, count * sizeof(int32_t));
        assert_close(part, count, expected, 0, 0);
        assert_int_equal(since(before).launches, 1);
        assert_ok(fy_assign(x, fy_int(0)));
        assert_close(sum, count, expected, 0, 0);
    }
}

static void a_block_that_is_done_again_reads_the_old_values(void **state) {
    enum {
        COUNT = 300
    };
    double *values = test_random_reals(COUNT, -3, 3);
    values[7] = values[COUNT - 1] = 1e6;
    fy_tensor *x = tensor_of(FY_F32, FY_DIMS(COUNT), values);
    values = values_of(x);
    assert_ok(fy_assign(x, fy_sin(x)));
    for (size_t i = 0; i < COUNT; i++)
        values[i] = sin(values[i]);
    assert_close(x, COUNT, values, 0, 1e-6);
}

static void whatever_else_reads_the_old_values_keeps_them(void **state) {
    fy_tensor *y = VECTOR(FY_I32, 10, 20, 30);
    fy_tensor *x = VECTOR(FY_I32, 1, 2, 3);
    fy_tensor *copy = fy_copy(x);
    assert_ok(fy_assign(x, fy_add(x, y)));
    assert_values(copy, 1, 2, 3);

    x = VECTOR(FY_I32, 1, 2, 3);
    fy_tensor *inner = fy_add(x, y);
    assert_ok(fy_assign(x, fy_add(inner, y)));
    assert_values(x, 21, 42, 63);
    assert_values(inner, 11, 22, 33);

    x = VECTOR(FY_I32, 1, 2, 3);
    fy_tensor *sum = fy_add(x, y);
    fy_tensor *outer = fy_add(sum, y);
    assert_ok(fy_assign(x, sum));
    assert_values(outer, 21, 42, 63);

    x = VECTOR(FY_I32, 1, 2, 3);
    assert_ok(fy_assign(x, fy_add(x, fy_flip(x, FY_DIMS(0)))));
    assert_values(x, 4, 4, 4);
}

typedef struct reading {
    const fy_tensor *sum;
    int64_t greatest;
    fy_status status;
} reading;

static void *read_greatest(void *context) {
    reading *r = context;
    fy_tensor *greatest = fy_max(r->sum, FY_ALL_AXES, false);
    r->status = fy_item_int(greatest, &r->greatest);
    fy_free(greatest);
    return NULL;
}

static void another_thread_may_read_the_source_meanwhile(void **state) {
    test_needs_speed();
    fy_tensor *x = fy_zeros(test_device(), FY_I32, FY_DIMS(1 << 18));
    assert_ok(fy_eval(1, &x));
    for (int round = 1; round <= 60; round++) {
        fy_tensor *sum = fy_add(x, fy_int(1));
        reading r = {sum};
        fyi_thread thread;
        assert_true(fyi_thread_start(&thread, read_greatest, &r));
        fy_status status = fy_assign(x, sum);
        fyi_thread_join(thread);
        assert_ok(status);
        assert_ok(r.status);
        assert_int_equal(r.greatest, round);
        fy_free(sum);
    }
    assert_all(x, 60);
}

static fy_tensor *random_slice(fy_tensor *x, fy_dims shape) {
    for (int axis = 0; axis < shape.count; axis++) {
        int64_t step = test_random_int(1, 4);
        int64_t reach = (shape.values[axis] - 1) * step + 1;
        int64_t start = test_random_int(0, fy_dim(x, axis) - reach + 1);
        x = fy_slice(x, axis, start, start + reach, step);
        if (test_random_int(0, 4) == 0)
            x = fy_flip(x, FY_DIMS(axis));
    }
    return x;
}

static void only_slices_that_share_an_element_are_copied(void **state) {
    int apart = 0;
    int rounds = test_exhaustive() ? 600 : 40;
    for (int round = 0; round < rounds; round++) {
        test_context("round %d", round);
        fy_scope scope = fy_scope_begin();
        fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(7, 8, 11));
        fy_dims shape =
            FY_DIMS(test_random_int(2, 4), test_random_int(1, 4), test_random_int(2, 5));
        fy_tensor *to = random_slice(x, shape);
        fy_tensor *from = random_slice(x, shape);
        size_t count = (size_t)dims_product(shape);
        const double *written = values_of(to);
        const double *read = values_of(from);
        double *expected = values_of(x);
        bool shared = false;
        for (size_t i = 0; i < count; i++) {
            expected[(size_t)written[i]] = read[i];
            for (size_t k = 0; k < count; k++)
                shared |= written[i] == read[k];
        }
        fy_counters before = mark();
        assert_ok(fy_assign(to, from));
        assert_int_equal(since(before).computed_bytes == count * sizeof(int32_t), !shared);
        assert_close(x, (size_t)fy_size(x), expected, 0, 0);
        apart += !shared;
        fy_scope_end(scope, NULL);
    }
    assert_in_range(apart, 1, rounds - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_update_is_one_job_in_place),
        TEST(a_block_that_is_done_again_reads_the_old_values),
        TEST(whatever_else_reads_the_old_values_keeps_them),
        TEST(another_thread_may_read_the_source_meanwhile),
        TEST(only_slices_that_share_an_element_are_copied),
    };
    return RUN_TESTS(tests);
}
