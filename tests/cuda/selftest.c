/* `ferry selftest` on the stand-in: a sound card passes, and faulty ones do not. */
#include "support/support.h"

#include <unistd.h>

static const char ferry[] = FERRY_BUILD_DIR "/ferry";

static const char *report(const char *const *settings, int status) {
    if (access(ferry, X_OK) != 0)
        SKIP("the ferry command, which is not built");
    test_process process = test_run(WORDS(ferry, "selftest", "nvcuda:0"), settings);
    if (process.status != status || process.errors[0])
        FAIL("it ended with %d:\n%s%s", process.status, process.output, process.errors);
    return process.output;
}

static void passes_and_names_the_card(void **state) {
    assert_contains(report(NULL, 0), "Stand-in GPU 0", "sm_90", "NVRTC 13.0", "cuBLAS", "cuSOLVER",
                    " 0 failed, 0 skipped");
}

static void finds_products_of_low_precision(void **state) {
    assert_contains(report(WORDS("FERRY_STAND_IN_TF32=1"), 1), "FAILED", "values differ");
}

static void goes_on_after_an_error(void **state) {
    assert_contains(report(WORDS("FERRY_STAND_IN_MEBIBYTES=8"), 1), "FY_ERR_MEMORY on cuda:0",
                    "ok, exact", " passed, ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(passes_and_names_the_card),
        TEST(finds_products_of_low_precision),
        TEST(goes_on_after_an_error),
    };
    return RUN_TESTS(tests);
}
