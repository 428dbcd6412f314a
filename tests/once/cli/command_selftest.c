/* `ferry selftest`. tests/cuda shows that it fails on a faulty device. */
#include "support/support.h"

static const char ferry[] = FERRY_BUILD_DIR "/ferry";

static test_process run(const char *const *command, const char *const *settings, int status) {
    if (!test_has_program(ferry))
        SKIP("the ferry command, which is not built");
    test_process process = test_run(command, settings);
    if (process.status != status)
        FAIL("it ended with %d:\n%s%s", process.status, process.output, process.errors);
    return process;
}

static void on_cpu_says_what_had_no_reference(void **state) {
    assert_contains(run(WORDS(ferry, "selftest"), WORDS("FERRY_DEVICE=cpu"), 0).output,
                    fy_version(), " passed, 0 failed", "nothing to compare with");
}

static void passes_on_an_opencl_device(void **state) {
    if (!test_full())
        SKIP("the selftest on PoCL, which FERRY_TEST_FULL=1 runs");
    assert_contains(run(WORDS(ferry, "selftest", "pocl"), NULL, 0).output, " 0 failed, 0 skipped");
}

static void refuses_bad_arguments(void **state) {
    assert_contains(run(WORDS(ferry, "selftest", "cpu", "gpu"), NULL, 2).errors, "\"gpu\"");
    assert_contains(run(WORDS(ferry, "selftest", "--fast"), NULL, 2).errors, "\"--fast\"");
    assert_contains(run(WORDS(ferry, "selftest", "pocl:99"), NULL, 1).errors, "pocl:99");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(on_cpu_says_what_had_no_reference),
        TEST(passes_on_an_opencl_device),
        TEST(refuses_bad_arguments),
    };
    return RUN_TESTS(tests);
}
