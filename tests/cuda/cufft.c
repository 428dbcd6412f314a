/* The cuFFT hook on the stand-in: which transforms reach it, its plans, and its failures. */
#include "support/support.h"

#include "stand_in/stand_in.h"

/* Returns how many calls of cuFFT it took. */
static long calls_for(const fy_tensor *x, int axis) {
    long before = stand_in_count.transforms;
    fy_tensor *y = fy_ifft(x, FY_FFT_WHOLE, axis, FY_FFT_FORWARD);
    fy_tensor *wanted = fy_ifft(fy_to(x, test_cpu()), FY_FFT_WHOLE, axis, FY_FFT_FORWARD);
    double error = 32 * sqrt((double)fy_dim(x, axis)) * type_epsilon(fy_dtype_of(x));
    assert_close(y, 2 * (size_t)fy_size(x), values_of(wanted), 0, error);
    return stand_in_count.transforms - before;
}

static fy_tensor *rows(void) {
    return tensor_random(FY_C64, FY_DIMS(256, 64), -1, 1);
}

static void large_transforms_reach_the_library(void **state) {
    assert_string_equal(fy_fft_provider(test_device()), "cuFFT");
    fy_tensor *x = tensor_random(FY_C128, FY_DIMS(301, 67), -1, 1);
    assert_int_equal(calls_for(x, 1), 1);
    assert_int_equal(calls_for(fy_view(x, "1:"), 0), 1);
    assert_int_equal(calls_for(tensor_random(FY_C64, FY_DIMS(2, 8, 32769), -1, 1), 1), 2);
    assert_int_equal(calls_for(tensor_random(FY_C64, FY_DIMS(64, 16, 16), -1, 1), 1), 0);
    assert_int_equal(calls_for(tensor_random(FY_C64, FY_DIMS(4, 64), -1, 1), 1), 0);
}

/* Returns how many calls of cuFFT the two directions took. The input is not aligned. */
static long calls_for_reals(fy_dtype dtype, int64_t lines, int64_t n) {
    fy_tensor *all = tensor_random(dtype, FY_DIMS(lines * n + 1), -1, 1);
    fy_tensor *x = fy_reshape(fy_view(all, "1:"), FY_DIMS(lines, n));
    long before = stand_in_count.transforms;
    fy_tensor *half = fy_rfft(x, n, 1, FY_FFT_FORWARD);
    fy_tensor *wanted = fy_rfft(fy_to(x, test_cpu()), n, 1, FY_FFT_FORWARD);
    double error = 32 * type_epsilon(dtype);
    assert_ok(fy_assign(fy_imag(fy_view(half, ":, 0")), fy_float(3)));
    assert_close(fy_irfft(half, n, 1, FY_FFT_FORWARD), (size_t)fy_size(x), values_of(x), 0, error);
    assert_ok(fy_assign(fy_imag(fy_view(half, ":, 0")), fy_float(0)));
    assert_close(half, 2 * (size_t)fy_size(half), values_of(wanted), 0, error);
    return stand_in_count.transforms - before;
}

static void reals_reach_it_unless_the_built_in_kernel_must_halve_them(void **state) {
    assert_int_equal(calls_for_reals(FY_F32, 256, 64), 2);
    assert_int_equal(calls_for_reals(FY_F64, 223, 74), 2);
    assert_int_equal(calls_for_reals(FY_F32, 245, 67), 2);
    assert_int_equal(calls_for_reals(FY_F32, 219, 75), 0);
}

/* cuFFT overwrites half a spectrum, which each replay must therefore be given afresh. */
static void an_inverse_of_reals_can_be_replayed(void **state) {
    fy_tensor *half = tensor_random(FY_C64, FY_DIMS(256, 33), -1, 1);
    fy_tensor *wanted = fy_irfft(half, 64, 1, FY_FFT_FORWARD);
    fy_tensor *found = tensor_random(FY_F32, FY_DIMS(256, 64), -1, 1);
    fy_recording *step = fy_scope_adopt(fy_record_begin(test_device()));
    fy_scope scope = fy_scope_begin();
    assert_ok(fy_assign(found, fy_irfft(half, 64, 1, FY_FFT_FORWARD)));
    fy_scope_end(scope, NULL);
    assert_ok(fy_record_end(step));
    long before = stand_in_count.transforms;
    assert_ok(fy_replay(step, 2));
    assert_same_bits(found, wanted);
    assert_int_equal(stand_in_count.transforms, before + 2);
    assert_true(isfinite(values_of(found)[0]));
}

static void plans_are_kept_and_outlive_their_work(void **state) {
    assert_ok(fy_memory_empty_cache(test_device()));
    assert_made(fy_fft(rows(), FY_FFT_WHOLE, 1, FY_FFT_BACKWARD));
    assert_made(fy_fft(rows(), FY_FFT_WHOLE, 1, FY_FFT_BACKWARD));
    assert_int_equal(stand_in_count.fft_plans, 1);
    assert_ok(fy_memory_empty_cache(test_device()));
    assert_int_equal(stand_in_count.fft_plans, 0);
    assert_int_equal(stand_in_count.broken_rules, 0);
}

static void a_lack_of_memory_fails_and_a_refusal_falls_back(void **state) {
    assert_ok(fy_memory_empty_cache(test_device()));
    setenv("FERRY_STAND_IN_FFT_ERROR", "2", 1);
    assert_fails(fy_fft(rows(), 64, 1, FY_FFT_BACKWARD), FY_ERR_MEMORY, "cuFFT", "256 lines of 64");
    setenv("FERRY_STAND_IN_FFT_ERROR", "8", 1);
    assert_int_equal(calls_for(rows(), 1), 0);
    unsetenv("FERRY_STAND_IN_FFT_ERROR");
    assert_int_equal(stand_in_count.fft_plans, 0);
}

static void without_the_library_the_built_in_kernel_runs(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_CUFFT_LIBRARY=/no/such/cufft"));
        return;
    }
    assert_string_equal(fy_fft_provider(test_device()), "built-in");
    assert_int_equal(calls_for(rows(), 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(large_transforms_reach_the_library),
        TEST(reals_reach_it_unless_the_built_in_kernel_must_halve_them),
        TEST(an_inverse_of_reals_can_be_replayed),
        TEST(plans_are_kept_and_outlive_their_work),
        TEST(a_lack_of_memory_fails_and_a_refusal_falls_back),
        TEST(without_the_library_the_built_in_kernel_runs),
    };
    return RUN_TESTS(tests);
}
