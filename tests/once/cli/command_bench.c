/* The report of `ferry bench`. Its figures are compared only with each other. */
#include "support/support.h"

static const char ferry[] = FERRY_BUILD_DIR "/ferry";

static double number_before(const char *line, const char *unit) {
    const char *at = strstr(line, unit);
    assert_non_null(at);
    while (at[-1] != ' ')
        at--;
    return strtod(at, NULL);
}

/* Each figure is rounded to its last digit. */
static void assert_share(const char *report, const char *row, const char *unit, const char *peak) {
    const char *line = strstr(report, test_text("\n%s ", row));
    assert_non_null(line);
    double rate = number_before(line, unit);
    double best = number_before(strstr(report, test_text("\n%s ", peak)), unit);
    double share = number_before(line, test_text("%% of %s", peak));
    assert_at_most(100 * (rate - 0.05) / (best + 0.05), share + 0.5);
    assert_at_most((share - 0.5) * (best - 0.05), 100 * (rate + 0.05));
}

static void ends_with_the_device_and_shares_of_its_own_peaks(void **state) {
    if (!test_has_program(ferry))
        SKIP("the ferry command, which is not built");
    test_process process =
        test_run(WORDS(ferry, "bench", "--small", "cpu", "sum", "conv_3x3", "solve_f64"), NULL);
    assert_int_equal(process.status, 0);
    const char *report = strstr(process.output, "```\n");
    assert_non_null(report);
    assert_string_equal(strstr(report + 1, "```"), "```\n");
    assert_contains(report, fy_version(), test_properties(test_cpu()).name, "driver", "tuning",
                    "launches", "\nmatmul_f32 ", "\nmatmul_built_in ");
    assert_share(report, "sum", " GB/s", "copy");
    assert_share(report, "conv_3x3", " GFLOP/s", "f32 matmul");
    assert_share(report, "solve_f64", " GFLOP/s", "f64 matmul");
    assert_null(strstr(report, "\nsort "));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(ends_with_the_device_and_shares_of_its_own_peaks)};
    return RUN_TESTS(tests);
}
