/* What the suites share. A suite ends with:
 *
 *     int main(void) {
 *         const struct CMUnitTest tests[] = {TEST(sums_ones), TEST(refuses_a_bad_axis)};
 *         return RUN_TESTS(tests);
 *     }
 *
 * A function here that cannot do its job fails the running test. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <ferry/ferry.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* cmocka gives every test a state argument, which few of them need. */
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define HERE __FILE__, __LINE__

/* ---- Running ---- */

/* Each test runs inside a scope of its own, with no error set and the generator restarted. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, test_begin, test_end)
int test_begin(void **state);
int test_end(void **state);

/* FERRY_TEST_FILTER, a pattern with * and ?, picks tests by name. */
#define RUN_TESTS(tests) (test_prepare(), cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL))
void test_prepare(void);

/* Whether FERRY_TEST_FULL=1 asks for the slow and exhaustive cases. */
bool test_full(void);

/* Whether FERRY_TEST_SMALL=1 asks for sizes that suit a simulator. The second then skips a test of
 * millions of elements. */
bool test_small(void);
void test_needs_speed(void);

/* FERRY_TEST_EXCLUDE lists patterns such as "pow.f64 sin.*", for faults known in a driver. */
bool test_is_excluded(const char *function, fy_dtype dtype);

/* Whether a group may have more than one work-item. */
bool test_takes_wide_groups(void);

/* SKIP ends the test; test_note_skip reports a part left out. ci/test lists the reasons. */
#define SKIP(...) (test_note_skip(__VA_ARGS__), skip())
void test_note_skip(const char *format, ...);

_Noreturn void test_fail_at(const char *file, int line, const char *format, ...);
#define FAIL(...) test_fail_at(HERE, __VA_ARGS__)

/* Names the case in hand; a failure of any check in this header prints it. */
void test_context(const char *format, ...);

/* Zeroed memory, and formatted text, that last until the test ends. */
void *test_memory(size_t bytes);
char *test_text(const char *format, ...);

/* ---- Devices ---- */

/* FERRY_TEST_DEVICE, "cpu" if unset. A device that is absent fails the test and never skips it. */
fy_device *test_device(void);
/* FERRY_TEST_SECOND_DEVICE, "cpu" if unset: the other end of moves. */
fy_device *test_second_device(void);
fy_device *test_cpu(void);
/* Tunes an open device as if its two outer caches, and its groups, had these sizes. */
void test_retune(fy_device *device, int64_t cache_bytes, int64_t group_size);
/* Changes how the device under test runs fused work, until the test ends. */
void test_set_compile_mode(fy_compile_mode mode);
void test_restore_compile_mode(void);
/* Runs a block with compiled kernels, and then on a driver with the interpreter; `way` is 0 and 1.
 */
#define FOR_EACH_WAY(way) for (int way = 0; test_take_way(way); way++)
bool test_take_way(int way);
fy_device_properties test_properties(fy_device *device);

/* Whether the device under test is "cpu", where kernels cost nothing to compile. */
bool test_on_cpu(void);
/* Whether to run a whole matrix of cases: on "cpu", or under FERRY_TEST_FULL. */
bool test_exhaustive(void);
/* False for f64 and c128 on a device without fp64. */
bool test_has_type(fy_dtype dtype);
/* Whether the device under test flushes f32 denormals to zero. It costs one kernel.
 * FERRY_TEST_NO_DENORMALS says so of a driver that flushes only in its math functions. */
bool test_flushes_denormals(void);

fy_counters test_counters(fy_device *device);
/* How far each counter has risen. */
fy_counters test_counters_since(fy_device *device, fy_counters before);
fy_memory_stats test_memory_stats(fy_device *device);

/* ---- Seeded numbers: from FERRY_TEST_SEED, or a fixed seed, afresh in each test ---- */

void test_seed(uint64_t stream);
uint64_t test_random_bits(void);
int64_t test_random_int(int64_t low, int64_t high); /* in [low, high) */
double test_random_real(double low, double high);
double *test_random_reals(size_t count, double low, double high);

/* ---- Types and elements, converted without the library's help ---- */

#define FOR_EACH_TYPE(name) for (fy_dtype name = FY_BOOL; name <= FY_C128; name++)

bool type_is_signed(fy_dtype dtype);   /* i8 to i64 */
bool type_is_unsigned(fy_dtype dtype); /* u8 to u64 */
bool type_is_integer(fy_dtype dtype);
bool type_is_float(fy_dtype dtype); /* real floats only */
bool type_is_complex(fy_dtype dtype);
fy_dtype type_of_part(fy_dtype dtype); /* f32 for c64, f64 for c128, else itself */
size_t type_parts(fy_dtype dtype);     /* 2 for complex, else 1 */

/* Of a float or complex type: the gap above 1, the least normal and the greatest finite value. */
double type_epsilon(fy_dtype dtype);
double type_tiny(fy_dtype dtype);
double type_huge(fy_dtype dtype);

/* The nearest value of a float type, halves going to even. */
double round_to_type(fy_dtype dtype, long double value);

/* Part `index` of host data; a complex element is two parts. An integer must fit its type. */
double load_part(fy_dtype dtype, const void *data, size_t index);
void store_part(fy_dtype dtype, void *data, size_t index, double value);

/* The same for bools and integers, exactly: loads extend the sign and stores wrap. */
uint64_t load_integer(fy_dtype dtype, const void *data, size_t index);
void store_integer(fy_dtype dtype, void *data, size_t index, uint64_t value);

/* ---- Tensors. Complex elements are two doubles each, here and in the checks ---- */

#define DOUBLES(...) COUNT_OF(((const double[]){__VA_ARGS__})), ((const double[]){__VA_ARGS__})

int64_t dims_product(fy_dims shape);
const char *dims_text(fy_dims dims);

/* These upload, and run no kernel. */
fy_tensor *tensor_on(fy_device *device, fy_dtype dtype, fy_dims shape, const double *values);
fy_tensor *tensor_of(fy_dtype dtype, fy_dims shape, const double *values);
fy_tensor *tensor_random(fy_dtype dtype, fy_dims shape, double low, double high);
fy_tensor *tensor_counting(fy_dtype dtype, fy_dims shape); /* 0, 1, 2, ... */

/* On the device under test: VECTOR(FY_F32, 1, 2, 3) and TENSOR(FY_I32, FY_DIMS(2, 1), 7, 8). */
#define VECTOR(dtype, ...) vector_of(dtype, DOUBLES(__VA_ARGS__))
#define TENSOR(dtype, shape, ...) fy_reshape(VECTOR(dtype, __VA_ARGS__), shape)
fy_tensor *vector_of(fy_dtype dtype, size_t count, const double *values);

/* The elements in row-major order, until the test ends. */
#define bytes_of(x) bytes_at(HERE, x)
#define values_of(x) values_at(HERE, x)
void *bytes_at(const char *file, int line, const fy_tensor *x);
double *values_at(const char *file, int line, const fy_tensor *x);

/* A hash of the elements' bits, NaN payloads aside, to compare results between processes. */
uint64_t digest_of(const fy_tensor *x);

/* ---- Checks. NaN equals NaN in all of them ---- */

/* The call gave FY_OK, or a handle; else Ferry's message is shown. */
#define assert_ok(status) check_success(HERE, #status, (status) == FY_OK)
#define assert_made(handle) check_success(HERE, #handle, (handle) != NULL)

/* The call gave NULL (assert_fails) or the code (assert_refused), and set an error with that code
 * whose message holds each of the words, of which there is at least one. */
#define assert_fails(call, code, ...) \
    (fy_error_clear(), check_error(HERE, #call, (call) == NULL, code, WORDS(__VA_ARGS__)))
#define assert_refused(call, code, ...) \
    (fy_error_clear(), check_error(HERE, #call, (call) == (code), code, WORDS(__VA_ARGS__)))
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define assert_contains(text, ...) check_contains(HERE, text, WORDS(__VA_ARGS__))
#define assert_dims(dims, expected) check_dims(HERE, dims, expected)
#define assert_shape(x, expected) check_dims(HERE, fy_shape(x), expected)
#define assert_type(x, dtype) check_type(HERE, x, dtype)

/* All the elements, exactly: assert_values(x, 1, 2, 3). */
#define assert_values(x, ...) check_close(HERE, x, DOUBLES(__VA_ARGS__), 0, 0)
/* Each part is within absolute + relative * |expected|; `count` counts doubles. */
#define assert_close(x, count, expected, relative, absolute) \
    check_close(HERE, x, count, expected, relative, absolute)
/* There is an element, and every part equals the value. */
#define assert_all(x, value) check_all(HERE, x, value)
/* The same type, shape and bits, NaN payloads aside. The devices may differ. */
#define assert_same_bits(a, b) check_same_bits(HERE, a, b)
/* For counts and sizes. */
#define assert_at_most(value, limit) check_at_most(HERE, #value, (double)(value), (double)(limit))

void check_success(const char *file, int line, const char *call, bool succeeded);
void check_error(const char *file, int line, const char *call, bool failed, fy_status code,
                 const char *const *words);
void check_contains(const char *file, int line, const char *text, const char *const *words);
void check_dims(const char *file, int line, fy_dims dims, fy_dims expected);
void check_type(const char *file, int line, const fy_tensor *x, fy_dtype dtype);
void check_close(const char *file, int line, const fy_tensor *x, size_t count,
                 const double *expected, double relative, double absolute);
void check_all(const char *file, int line, const fy_tensor *x, double value);
void check_same_bits(const char *file, int line, const fy_tensor *a, const fy_tensor *b);
void check_at_most(const char *file, int line, const char *name, double value, double limit);

/* ---- Files and processes ---- */

/* A path in a fresh folder that is removed when the program ends; "" gives the folder. */
const char *test_path(const char *name);
void test_write_file(const char *path, const void *data, size_t bytes);
/* The contents with a zero after them, until the test ends. `bytes` may be NULL. */
char *test_read_file(const char *path, size_t *bytes);

typedef struct test_process {
    int id;
    int status;         /* the exit status, or 128 plus the signal that ended it */
    const char *output; /* standard output */
    const char *errors; /* standard error */
} test_process;

/* Runs a program to its end: test_run(WORDS(path, "devices"), WORDS("FERRY_THREADS=1")). Each
 * setting is NAME=value, or NAME to remove the variable; `settings` may be NULL. */
test_process test_run(const char *const *command, const char *const *settings);

/* The same in two steps, for processes that run side by side. */
test_process test_start(const char *const *command, const char *const *settings);
void test_finish(test_process *process);

/* Runs one of this suite's tests in a fresh process with other settings, and fails if it does.
 * Its errors join this process's, as simulators report faults there and carry on.
 * There test_is_child() is true, so a test can begin with
 *     if (!test_is_child()) { test_rerun(__func__, WORDS("FERRY_FUSION=0")); return; } */
test_process test_rerun(const char *name, const char *const *settings);
/* For a child that is meant to make a simulator complain. */
test_process test_rerun_quietly(const char *name, const char *const *settings);
bool test_is_child(void);
/* The same for an empty cache folder: false after running the test there, and true in that run. */
bool test_has_own_cache(const char *name);

/* Sets LC_NUMERIC to German, on POSIX. Where that locale has to be compiled first, it runs the
 * named test in a fresh process that has it, and gives false. */
bool test_use_decimal_commas(const char *name);

/* The path of the running program. */
const char *test_program(void);
/* Whether a program was built. Here and in a command, its path has no ".exe". */
bool test_has_program(const char *path);

/* Lists a test of forks, signals or permissions, whose own code stands behind #ifndef _WIN32. */
#ifdef _WIN32
#define POSIX_TEST(function) \
    { #function, test_skip_on_windows, NULL, NULL, NULL }
void test_skip_on_windows(void **state);
#else
#define POSIX_TEST(function) TEST(function)
#endif

#endif
