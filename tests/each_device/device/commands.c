/* Commands that are kept, and submitted again after all that they were made from has gone. */
#include "device/queue.h"
#include "support/support.h"
#include "tensor/tensor.h"

#define PI 3.14159265358979323846

static fyi_commands list;

static int end(void **state) {
    fyi_queue_record(NULL);
    fyi_commands_truncate(&list, 0);
    return test_end(state);
}

#define KEEPING_TEST(function) cmocka_unit_test_setup_teardown(function, test_begin, end)

static void begin_keeping(void) {
    list = (fyi_commands){test_device()};
    fyi_queue_record(&list);
}

/* Behind the back of the tensor's storage, which might move to another buffer. */
static double *refill(const fy_tensor *x) {
    size_t count = (size_t)fy_size(x) * type_parts(fy_dtype_of(x));
    double *values = test_memory(count * sizeof *values);
    float *floats = test_memory(count * sizeof *floats);
    for (size_t i = 0; i < count; i++)
        values[i] = floats[i] = (float)test_random_int(-4, 5);
    assert_ok(fyi_queue_write(test_device(), fyi_address_of(x), floats, count * sizeof *floats));
    return values;
}

/* Keeps the work of `compute`, and drops its temporaries, its kernels and its plans. */
static fy_tensor *keep(fy_tensor *(*compute)(const fy_tensor *x), const fy_tensor *x) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *first = compute(x); /* a library may check itself when it is first used */
    assert_ok(fy_eval(1, &first));
    begin_keeping();
    fy_tensor *y = compute(x);
    assert_ok(fy_eval(1, &y));
    fyi_queue_record(NULL);
    fy_scope_end(scope, y);
    assert_ok(fy_release_caches(test_device()));
    return y;
}

static void submit_again(void) {
    fy_counters before = test_counters(test_device());
    assert_ok(fyi_queue_submit_all(&list));
    fy_counters spent = test_counters_since(test_device(), before);
    assert_int_equal(spent.launches + spent.uploads, list.count);
    assert_int_equal(spent.compilations + spent.cache_loads + spent.allocations, 0);
}

static fy_tensor *running_total(const fy_tensor *x) {
    fy_tensor *weights = tensor_counting(FY_F32, fy_shape(x));
    return fy_cumulative_sum(fy_add(fy_mul(x, weights), fy_int(1)), 0, false);
}

static void uploads_jobs_and_kernel_files_run_again(void **state) {
    enum {
        COUNT = 1500
    };
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(COUNT), -1, 1);
    fy_tensor *y = keep(running_total, x);
    assert_true(list.count >= 3);
    for (int round = 0; round < 3; round++) {
        double *totals = refill(x);
        for (int i = 0; i < COUNT; i++)
            totals[i] = totals[i] * i + 1 + (i > 0 ? totals[i - 1] : 0);
        submit_again();
        assert_close(y, COUNT, totals, 0, 0);
    }
}

static fy_tensor *column_sums(const fy_tensor *x) {
    return fy_sum(x, FY_DIMS(0), false);
}

static void a_reduction_across_rows_runs_again(void **state) {
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(1000, 8), -1, 1);
    fy_tensor *y = keep(column_sums, x);
    for (int round = 0; round < 3; round++) {
        const double *values = refill(x);
        double sums[8] = {0};
        for (int i = 0; i < 8000; i++)
            sums[i % 8] += values[i];
        submit_again();
        assert_close(y, COUNT_OF(sums), sums, 0, 0);
    }
}

static fy_tensor *cube(const fy_tensor *x) {
    return fy_matmul(fy_matmul(x, x), x);
}

static double *times(const double *a, const double *b, int n) {
    double *c = test_memory((size_t)n * (size_t)n * sizeof *c);
    for (int i = 0; i < n * n; i++)
        for (int k = 0; k < n; k++)
            c[i] += a[i - i % n + k] * b[k * n + i % n];
    return c;
}

static void products_run_again(void **state) {
    enum {
        SIDE = 96
    };
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(SIDE, SIDE), -1, 1);
    fy_tensor *y = keep(cube, x);
    const double *a = refill(x);
    submit_again();
    assert_close(y, (size_t)SIDE * SIDE, times(times(a, a, SIDE), a, SIDE), 0, 0);
}

static fy_tensor *transform(const fy_tensor *x) {
    return fy_fft(x, FY_FFT_WHOLE, -1, FY_FFT_BACKWARD);
}

static void transforms_run_again(void **state) {
    test_needs_speed();
    const size_t rows = 1024, length = 16;
    fy_tensor *x = tensor_random(FY_C64, FY_DIMS((int64_t)rows, (int64_t)length), -1, 1);
    fy_tensor *y = keep(transform, x);
    const double *from = refill(x);
    double *to = test_memory(2 * rows * length * sizeof *to);
    for (size_t i = 0; i < rows * length; i++)
        for (size_t k = 0; k < length; k++) {
            const double *z = from + 2 * (i - i % length + k);
            double angle = -2 * PI * (double)(k * (i % length)) / (double)length;
            to[2 * i] += z[0] * cos(angle) - z[1] * sin(angle);
            to[2 * i + 1] += z[0] * sin(angle) + z[1] * cos(angle);
        }
    submit_again();
    assert_close(y, 2 * rows * length, to, 0, 1e-4);
}

static void a_list_holds_its_memory_until_it_is_emptied(void **state) {
    uint64_t used = test_memory_stats(test_device()).used;
    fy_scope scope = fy_scope_begin();
    keep(running_total, tensor_random(FY_F32, FY_DIMS(1024), -1, 1));
    fy_scope_end(scope, NULL);
    assert_true(test_memory_stats(test_device()).used >= used + 3 * UINT64_C(4096));
    submit_again();
    fyi_commands_truncate(&list, 0);
    assert_int_equal(test_memory_stats(test_device()).used, used);
}

static void what_cannot_be_kept_does_not_run(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    float read = 7;
    begin_keeping();
    assert_refused(fyi_queue_read(test_device(), fyi_address_of(x), &read, sizeof read),
                   FY_ERR_ARGUMENT, "download", "answer");
    assert_true(read == 7);
    fyi_address unowned = {fyi_address_of(x).memory};
    assert_refused(fyi_queue_write(test_device(), unowned, &read, sizeof read), FY_ERR_DEVICE,
                   "upload", "cannot be kept");
    assert_int_equal(list.count, 0);
    fyi_queue_record(NULL);
    assert_values(x, 1, 2, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        KEEPING_TEST(uploads_jobs_and_kernel_files_run_again),
        KEEPING_TEST(a_reduction_across_rows_runs_again),
        KEEPING_TEST(products_run_again),
        KEEPING_TEST(transforms_run_again),
        KEEPING_TEST(a_list_holds_its_memory_until_it_is_emptied),
        KEEPING_TEST(what_cannot_be_kept_does_not_run),
    };
    return RUN_TESTS(tests);
}
