/* What reaches VkFFT, and what becomes of its faults. */
#include "support/support.h"

#include "embedding/faults.h"
#include "opencl/api.h"
#include "ops/fft/lines.h"
#include "ops/fft/plans.h"

#include <locale.h>

/* Whether the library took the transform of this shape, and gave the known answer. */
static bool is_accepted(const fy_tensor *x, bool inverse) {
    fyi_fft_step step = {"fft", FYI_FFT_COMPLEX, inverse, fy_dim(x, 1), fy_dim(x, 1), 1};
    fyi_fft_plan *plan;
    assert_ok(fyi_fft_library_plan(&step, x, &plan));
    if (plan)
        fyi_fft_plan_release(plan);
    return plan != NULL;
}

static fy_tensor *transform(const fy_tensor *x, bool inverse) {
    return inverse ? fy_ifft(x, FY_FFT_WHOLE, 1, FY_FFT_FORWARD)
                   : fy_fft(x, FY_FFT_WHOLE, 1, FY_FFT_BACKWARD);
}

static void assert_transform_of(const fy_tensor *y, const fy_tensor *x, bool inverse) {
    double error = 32 * sqrt((double)fy_dim(x, 1)) * type_epsilon(fy_dtype_of(x));
    const double *wanted = values_of(transform(fy_to(x, test_cpu()), inverse));
    assert_close(y, 2 * (size_t)fy_size(x), wanted, 0, error);
}

/* The input lies at an offset in its buffer. */
static void check_shape(fy_dtype dtype, fy_dims shape, bool inverse, bool accepted) {
    test_context("%s %s", fy_dtype_name(dtype), dims_text(shape));
    shape.values[0]++;
    fy_tensor *x = fy_view(tensor_random(dtype, shape, -1, 1), "1:");
    uint64_t digest = digest_of(x);
    assert_transform_of(transform(x, inverse), x, inverse);
    assert_int_equal(digest_of(x), digest);
    if (is_accepted(x, inverse) != accepted)
        FAIL("VkFFT was %s", accepted ? "not used" : "used");
    assert_ok(fy_memory_empty_cache(test_device()));
}

static void check_rows(bool accepted) {
    check_shape(FY_C64, FY_DIMS(137, 120, 1), false, accepted);
}

static void rows_columns_and_long_lines_are_accepted(void **state) {
    assert_string_equal(fy_fft_provider(test_device()), "VkFFT");
    check_rows(true);
    check_shape(FY_C64, FY_DIMS(3, 77, 75), true, true);
    check_shape(FY_C64, FY_DIMS(2, 16384, 1), false, true);
    if (test_has_type(FY_C128))
        check_shape(FY_C128, FY_DIMS(17, 1001, 1), true, true);
    check_shape(FY_C64, FY_DIMS(500, 34, 1), false, false);
}

static void check_reals(fy_dtype dtype, int64_t lines, int64_t n) {
    test_context("%d lines of %d %s", (int)lines, (int)n, fy_dtype_name(dtype));
    double *values = test_random_reals((size_t)((lines + 1) * n), -1, 1);
    values[n + 1] = (double)NAN;
    fy_tensor *x = fy_view(tensor_of(dtype, FY_DIMS(lines + 1, n, 1), values), "1:");
    fy_tensor *half = fy_rfft(x, n, 1, FY_FFT_BACKWARD);
    fy_tensor *wanted = fy_rfft(fy_to(fy_view(x, "1:"), test_cpu()), n, 1, FY_FFT_BACKWARD);
    double error = 32 * type_epsilon(dtype);
    assert_close(fy_view(half, "1:"), 2 * (size_t)fy_size(wanted), values_of(wanted), 0,
                 error * sqrt((double)n));
    uint64_t digest = digest_of(half);
    assert_close(fy_view(fy_irfft(half, n, 1, FY_FFT_BACKWARD), "1:"), (size_t)((lines - 1) * n),
                 values + 2 * n, 0, error);
    assert_int_equal(digest_of(half), digest);
    for (int inverse = 0; inverse < 2; inverse++) {
        fyi_fft_step step = {"fft", inverse ? FYI_FFT_FROM_HALF : FYI_FFT_TO_HALF, inverse, n};
        fyi_fft_plan *plan;
        assert_ok(fyi_fft_library_plan(&step, x, &plan));
        if (!plan)
            FAIL("VkFFT was not used for %s", inverse ? "irfft" : "rfft");
        fyi_fft_plan_release(plan);
    }
}

/* The first line has a NaN, which the others must not get. */
static void reals_are_given_as_reals(void **state) {
    check_reals(FY_F32, 138, 120);
    if (!test_full())
        SKIP("odd and long real lines in VkFFT, without FERRY_TEST_FULL");
    check_reals(FY_F32, 220, 75);
    check_reals(FY_F32, 2, 32768);
}

static void a_plan_too_large_to_keep_is_not_used(void **state) {
    assert_ok(fy_memory_set_limit(test_device(), 1900000));
    check_shape(FY_C64, FY_DIMS(2, 16384, 1), false, false);
    assert_ok(fy_memory_set_limit(test_device(), 0));
}

static void the_locale_is_neither_felt_nor_changed(void **state) {
    if (!test_use_decimal_commas(__func__))
        return;
    check_rows(true);
    assert_string_equal(test_text("%.1f", 1.5), "1,5");
    setlocale(LC_NUMERIC, "C");
}

/* ---- Faults planted between VkFFT and the driver, which Ferry's own kernels do not meet ---- */

static fyi_cl_functions driver;

static cl_program with_broken_source(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *code) {
    const char *other = "__kernel void other(void) {}";
    bool is_vkfft = strstr(texts[0], "VkFFT_main");
    return driver.CreateProgramWithSource(context, count, is_vkfft ? &other : texts,
                                          is_vkfft ? NULL : lengths, code);
}

static cl_int failing_build(cl_program program, cl_uint count, const cl_device_id *ids,
                            const char *options, void (*done)(cl_program, void *), void *context) {
    if (strcmp(options, "-w") == 0)
        return FYI_CL_BUILD_PROGRAM_FAILURE;
    return driver.BuildProgram(program, count, ids, options, done, context);
}

/* Only VkFFT launches along three axes. */
static cl_int dropping_a_group(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                               const size_t *offsets, const size_t *items, const size_t *group,
                               cl_uint waits, const cl_event *events, cl_event *event) {
    size_t fewer[3] = {items[0], axes == 3 ? items[1] - group[1] : 1, axes == 3 ? items[2] : 1};
    return driver.EnqueueNDRangeKernel(queue, kernel, axes, offsets, fewer, group, waits, events,
                                       event);
}

static void a_failed_or_wrong_kernel_yields_to_the_built_in_one_silently(void **state) {
    if (!test_is_child()) {
        test_process child = test_rerun(__func__, NULL);
        assert_null(strstr(child.output, "VkFFT_main"));
        assert_null(strstr(child.errors, "VkFFT_main"));
        return;
    }
    check_rows(true);
    driver = fyi_cl;
    fyi_cl.CreateProgramWithSource = with_broken_source;
    check_rows(false);
    fyi_cl = driver;
    fyi_cl.BuildProgram = failing_build;
    check_rows(false);
    fyi_cl = driver;
    fyi_cl.EnqueueNDRangeKernel = dropping_a_group;
    check_rows(false);
    fyi_cl = driver;
    assert_int_equal(fy_error_code(), FY_OK);
}

/* Returns whether the run met the fault. */
static bool run_with_fault(const fy_tensor *x, bool of_driver, long first) {
    test_context("%s %ld", of_driver ? "driver call" : "allocation", first);
    fy_scope scope = fy_scope_begin();
    (of_driver ? driver_refuse : heap_refuse)((fault_plan){first, .of_memory = true});
    fy_tensor *y = transform(x, false);
    bool met = of_driver ? driver_relent() != NULL : heap_relent();
    if (y)
        assert_transform_of(y, x, false);
    else if (!met || (!of_driver && fy_error_code() != FY_ERR_MEMORY))
        FAIL("%s", fy_error_message());
    fy_scope_end(scope, NULL);
    assert_ok(fy_memory_empty_cache(test_device()));
    return met;
}

static void any_allocation_or_driver_call_may_fail(void **state) {
    assert_ok(fy_shutdown());
    long objects = driver_objects();
    fy_tensor *x = tensor_random(FY_C64, FY_DIMS(137, 120, 1), -1, 1);
    long runs = 0;
    for (int of_driver = 0; of_driver < 2; of_driver++)
        for (long first = 1; run_with_fault(x, of_driver, first); first++)
            runs++;
    printf("%ld runs met a fault\n", runs);
    assert_true(runs > 100);
    fy_free(x);
    assert_ok(fy_shutdown());
    assert_int_equal(driver_objects(), objects);
}

/* Each allocation of VkFFT's own, with nothing else on the heap to blur the count. */
static void a_plan_that_fails_leaks_nothing(void **state) {
    fy_device *device = test_device();
    check_rows(true);
    const fyi_fft_problem problem = {FY_C64, 137, 120, 1};
    fyi_fft_prepared prepared = {0};
    long blocks = heap_now().blocks;
    long first = 0;
    while (!prepared.handle) {
        heap_refuse((fault_plan){++first});
        fy_status status = fyi_fft_library_of(device)->prepare(device, &problem, &prepared);
        assert_int_equal(status, heap_relent() ? FY_ERR_MEMORY : FY_OK);
        if (status == FY_OK)
            fyi_fft_library_of(device)->release(device, prepared.handle);
        assert_int_equal(heap_now().blocks, blocks);
    }
    assert_true(first > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rows_columns_and_long_lines_are_accepted),
        TEST(reals_are_given_as_reals),
        TEST(a_plan_too_large_to_keep_is_not_used),
        TEST(the_locale_is_neither_felt_nor_changed),
        TEST(a_failed_or_wrong_kernel_yields_to_the_built_in_one_silently),
        TEST(a_plan_that_fails_leaks_nothing),
        TEST(any_allocation_or_driver_call_may_fail),
    };
    return RUN_TESTS(tests);
}
