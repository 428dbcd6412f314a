/* The promise of deterministic mode. Each device is compared with "cpu", and so with the others. */
#include "support/support.h"

#include <inttypes.h>

static void the_call_overrides_the_environment(void **state) {
    if (!test_is_child()) {
        assert_false(fy_is_deterministic());
        test_rerun(__func__, WORDS("FERRY_DETERMINISTIC=1"));
        return;
    }
    assert_true(fy_is_deterministic());
    fy_set_deterministic(false);
    assert_false(fy_is_deterministic());
}

/* Magnitudes so far apart that another order of additions gives other bits. */
static fy_tensor *uneven(fy_device *device, fy_dims shape) {
    test_seed(1);
    size_t count = (size_t)dims_product(shape);
    double *values = test_random_reals(count, -1, 1);
    for (size_t i = 0; i < count; i++)
        values[i] = ldexp(values[i], (int)test_random_int(-10, 10));
    return tensor_on(device, FY_F32, shape, values);
}

static const char *digests_on(fy_device *device) {
    fy_tensor *line = uneven(device, FY_DIMS(1100003));
    fy_tensor *grid = uneven(device, FY_DIMS(1030, 515));
    const fy_tensor *results[] = {
        fy_sum(line, FY_ALL_AXES, false),
        fy_sum(grid, FY_DIMS(0), false),
        fy_mean(grid, FY_DIMS(0), false),
        fy_mean(grid, FY_DIMS(1), false),
        fy_mean(fy_transpose(grid), FY_ALL_AXES, false),
    };
    const char *digests = "digests";
    for (size_t k = 0; k < COUNT_OF(results); k++)
        digests = test_text("%s %016" PRIx64, digests, digest_of(results[k]));
    return digests;
}

static void sums_and_means_have_the_same_bits_everywhere(void **state) {
    test_needs_speed();
    fy_set_deterministic(true);
    const char *digests = digests_on(test_device());
    if (test_is_child()) {
        printf("%s\n", digests);
        return;
    }
    assert_string_equal(digests, digests_on(test_cpu()));
    assert_string_equal(digests, digests_on(test_device()));
    static const char *const threads[] = {"FERRY_THREADS=1", "FERRY_THREADS=3", "FERRY_THREADS=8"};
    for (size_t k = 0; k < COUNT_OF(threads) && test_on_cpu(); k++)
        assert_contains(test_rerun(__func__, WORDS(threads[k])).output, digests);
    if (strcmp(test_properties(test_device()).platform, "Portable Computing Language") == 0)
        assert_contains(test_rerun(__func__, WORDS("POCL_MAX_PTHREAD_COUNT=3")).output, digests);
}

static void the_data_would_show_another_order(void **state) {
    fy_tensor *grid = uneven(test_cpu(), FY_DIMS(1030, 515));
    assert_true(digest_of(fy_sum(grid, FY_DIMS(0), false)) !=
                digest_of(fy_sum(fy_flip(grid, FY_DIMS(0)), FY_DIMS(0), false)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_call_overrides_the_environment),
        TEST(sums_and_means_have_the_same_bits_everywhere),
        TEST(the_data_would_show_another_order),
    };
    return RUN_TESTS(tests);
}
