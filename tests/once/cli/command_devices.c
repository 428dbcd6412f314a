/* The `ferry` command's own arguments, and `ferry devices`. */
#include "support/support.h"

static const char ferry[] = FERRY_BUILD_DIR "/ferry";

static test_process run(const char *const *command, const char *const *settings, int status) {
    if (!test_has_program(ferry))
        SKIP("the ferry command, which is not built");
    test_process process = test_run(command, settings);
    assert_int_equal(process.status, status);
    assert_string_equal(status == 0 ? process.errors : process.output, "");
    return process;
}

static void gives_help_and_its_version(void **state) {
    assert_contains(run(WORDS(ferry, "--help"), NULL, 0).output, "Usage", "devices [--json]");
    assert_contains(run(WORDS(ferry, "devices", "-h"), NULL, 0).output, "Usage: ferry devices");
    assert_contains(run(WORDS(ferry, "--version"), NULL, 0).output, fy_version());
}

static void refuses_what_it_does_not_know(void **state) {
    assert_contains(run(WORDS(ferry), NULL, 2).errors, "Usage");
    assert_contains(run(WORDS(ferry, "sail"), NULL, 2).errors, "\"sail\"", "Usage");
    assert_contains(run(WORDS(ferry, "devices", "--xml"), NULL, 2).errors, "\"--xml\"");
    assert_contains(run(WORDS(ferry, "devices"), WORDS("FERRY_THREADS=many"), 1).errors,
                    "FERRY_THREADS");
}

static void lists_devices_with_their_strings(void **state) {
    fy_device_properties second = test_properties(fy_device_get("pocl:1"));
    assert_contains(run(WORDS(ferry, "devices"), NULL, 0).output, "cpu: ", "pocl:0: ", second.name,
                    second.selectors, second.id, "linalg       built-in", "convolution  built-in");
}

static void says_what_to_install(void **state) {
#ifdef _WIN32
    SKIP("hiding the OpenCL drivers, which Wine does not allow");
#endif
    test_process process =
        run(WORDS(ferry, "devices"),
            WORDS(test_text("OCL_ICD_VENDORS=%s", test_path("")), "OCL_ICD_FILENAMES"), 0);
    assert_contains(process.output, "cpu: ", "opencl backend is unavailable", "pocl-opencl-icd");
}

static void writes_json_that_python_reads(void **state) {
#ifdef _WIN32
    SKIP("reading JSON with python3, on Windows");
#endif
    const char *json =
        run(WORDS(ferry, "devices", "--json"), WORDS("FERRY_CUDA_LIBRARY=a\"b\\c\td"), 0).output;
    const char *script = "import json, sys\n"
                         "found = json.loads(sys.argv[1])\n"
                         "last = found['devices'][-1]\n"
                         "print(last['selectors'][0], last['has_fp64'], last['memory_bytes'] > 0,\n"
                         "      [backend['available'] for backend in found['backends']])";
    assert_string_equal(run(WORDS("python3", "-c", script, json), NULL, 0).output,
                        "pocl:1 True True [True, True, False]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(gives_help_and_its_version),       TEST(refuses_what_it_does_not_know),
        TEST(lists_devices_with_their_strings), TEST(says_what_to_install),
        TEST(writes_json_that_python_reads),
    };
    return RUN_TESTS(tests);
}
