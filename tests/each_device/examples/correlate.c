/* The correlate example, run as a user would run it, against the definition in long double. */
#include "support/support.h"

#define PROGRAM FERRY_BUILD_DIR "/examples/correlate"

enum {
    ROWS = 1001,
    COLUMNS = 7
};

static test_process run(const char *input, const char *device) {
    if (!test_has_program(PROGRAM))
        SKIP("the examples, which were not built");
    return test_run(WORDS(PROGRAM, input, test_path("out.npy"), device), NULL);
}

static test_process run_on(const fy_tensor *table) {
    assert_ok(fy_save(test_path("in.npy"), table));
    return run(test_path("in.npy"), fy_device_name(test_device()));
}

static fy_tensor *result_of(test_process process) {
    if (process.status != 0)
        FAIL("correlate ended with %d: %s", process.status, process.errors);
    return fy_load(test_cpu(), test_path("out.npy"));
}

static long double covariance(const double *table, int first, int second) {
    long double means[2] = {0};
    for (size_t row = 0; row < ROWS; row++) {
        means[0] += table[row * COLUMNS + first];
        means[1] += table[row * COLUMNS + second];
    }
    long double sum = 0;
    for (size_t row = 0; row < ROWS; row++)
        sum += (table[row * COLUMNS + first] - means[0] / ROWS) *
               (table[row * COLUMNS + second] - means[1] / ROWS);
    return sum;
}

static double tolerance(void) {
    return test_has_type(FY_F64) ? 1e-13 : 1e-5;
}

static void check_table(fy_dtype dtype, double offset) {
    double *values = test_random_reals((size_t)ROWS * COLUMNS, 0, 100);
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
        values[i] += i % COLUMNS == 0 ? offset : i % COLUMNS < 3 ? values[i - 1] / 2 : 0;
    fy_tensor *table = tensor_on(test_cpu(), dtype, FY_DIMS(ROWS, COLUMNS), values);
    values = values_of(table);
    double expected[COLUMNS * COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        for (int j = 0; j < COLUMNS; j++)
            expected[i * COLUMNS + j] =
                (double)(covariance(values, i, j) /
                         sqrtl(covariance(values, i, i) * covariance(values, j, j)));
    fy_tensor *result = result_of(run_on(table));
    assert_type(result, FY_F64);
    assert_shape(result, FY_DIMS(COLUMNS, COLUMNS));
    assert_close(result, COUNT_OF(expected), expected, 0, tolerance());
}

static void tables_of_floats_and_integers(void **state) {
    check_table(FY_F64, 1e9);
    if (test_exhaustive()) {
        check_table(FY_F32, -50);
        check_table(FY_I64, 1e9);
        check_table(FY_U8, 0);
    }
}

static void a_constant_column_gives_nan_and_a_warning(void **state) {
    const double table[] = {1, 0.1, 6, 2, 0.1, 4, 3, 0.1, 2};
    const double expected[] = {1, NAN, -1, NAN, NAN, NAN, -1, NAN, 1};
    test_process process = run_on(tensor_on(test_cpu(), FY_F64, FY_DIMS(3, 3), table));
    assert_close(result_of(process), COUNT_OF(expected), expected, 0, tolerance());
    assert_contains(process.errors, "1 of the columns");
}

static void a_vector_is_one_column_and_complex_tables_work(void **state) {
    if (!test_exhaustive())
        SKIP("more tables for the correlate example on a driver, without FERRY_TEST_FULL");
    const double table[] = {1, 0, 0, 1, 2, 0, 0, 2, 4, 0, 0, 4};
    fy_tensor *result = result_of(run_on(tensor_on(test_cpu(), FY_F64, FY_DIMS(12), table)));
    assert_shape(result, FY_DIMS(1, 1));
    assert_close(result, 1, (const double[]){1}, 0, tolerance());
    result = result_of(run_on(tensor_on(test_cpu(), FY_C64, FY_DIMS(3, 2), table)));
    assert_close(result, 8, ((const double[]){1, 0, 0, -1, 0, 1, 1, 0}), 0, tolerance());
}

static void assert_refusal(test_process process, const char *words) {
    assert_int_equal(process.status, 1);
    assert_contains(process.errors, words);
    assert_string_equal(test_read_file(test_path("out.npy"), NULL), "old");
}

static void bad_input_is_refused_and_the_output_left_alone(void **state) {
    test_write_file(test_path("out.npy"), "old", 3);
    assert_refusal(run_on(fy_zeros(test_cpu(), FY_F32, FY_DIMS(2, 2, 2))), "3 axes");
    assert_refusal(run_on(fy_zeros(test_cpu(), FY_F32, FY_DIMS(0, 2))), "one row");
    assert_refusal(run(test_path("in.npy"), "cpu:9"), "cpu:9");
    assert_refusal(run(test_path("missing.npy"), "cpu"), "missing.npy");
    assert_refusal(run(test_path("out.npy"), "cpu"), "out.npy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(tables_of_floats_and_integers),
        TEST(a_constant_column_gives_nan_and_a_warning),
        TEST(a_vector_is_one_column_and_complex_tables_work),
        TEST(bad_input_is_refused_and_the_output_left_alone),
    };
    return RUN_TESTS(tests);
}
