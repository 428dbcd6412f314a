/* Device strings, on a machine with two PoCL devices and no GPU. */
#include "registry/selector.h"
#include "support/support.h"

/* Hides any CUDA driver, which a machine with a GPU has. */
#define NO_CUDA "FERRY_CUDA_LIBRARY=no-such-library"

static void case_and_spaces_do_not_matter(void **state) {
    assert_ptr_equal(fy_device_get(" CPU\t"), test_cpu());
    assert_ptr_equal(fy_device_get("cpu:0"), test_cpu());
    assert_ptr_equal(fy_device_get("ID: Cpu"), test_cpu());
    assert_string_equal(fy_device_name(fy_device_get(" PoCL : 1 ")), "pocl:1");
    assert_string_equal(fy_device_name(fy_device_get("mps:9 , pocl:001,cpu")), "pocl:1");
}

static void bad_syntax_is_refused(void **state) {
    const char *const bad[] = {"",
                               " ",
                               "cuda:",
                               "cuda:-1",
                               "cuda:+1",
                               "cuda0",
                               "cuda:99999999999",
                               "cuda:2147483648",
                               "cuda:1.5",
                               "cuda:1 2",
                               "cuda:0x1",
                               "cu da",
                               "tpu",
                               ":0",
                               "auto:0",
                               "pocl:0:0",
                               "opencl:0:",
                               "opencl::0",
                               "opencl:0:0:0",
                               "id",
                               "id:",
                               "cpu,",
                               ",cpu",
                               "cpu,,cpu",
                               "cpu,cuda0"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        test_context("\"%s\"", bad[i]);
        assert_fails(fy_device_get(bad[i]), FY_ERR_ARGUMENT, bad[i], "not a device string");
    }
    assert_fails(fy_device_get(NULL), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_device_get(test_text("id:%05000d", 0)), FY_ERR_ARGUMENT, "156");
}

/* Whatever parses must parse to the same when it is written out plainly. */
static void random_strings_parse_or_fail_cleanly(void **state) {
    const char *const pieces[] = {"cuda", "OPENCL", "hip", "id", "auto",       ":", ":",
                                  ",",    " ",      "0",   "17", "2147483647", "-", "\xff"};
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char text[128] = "";
        for (int64_t left = test_random_int(1, 7); left > 0; left--)
            snprintf(text + strlen(text), 16, "%s", pieces[test_random_int(0, COUNT_OF(pieces))]);
        const char *cursor = text;
        fyi_selector first;
        if (fyi_selector_parse(text, &cursor, &first) != FY_OK) {
            assert_int_equal(fy_error_code(), FY_ERR_ARGUMENT);
            continue;
        }
        accepted++;
        char plain[256];
        int used =
            snprintf(plain, 200, "%s", first.id[0] ? first.id : fyi_device_kind_name(first.kind));
        if (first.platform != FYI_NO_INDEX)
            used += snprintf(plain + used, 16, ":%d", first.platform);
        if (first.index != FYI_NO_INDEX)
            snprintf(plain + used, 16, ":%d", first.index);
        fyi_selector second;
        cursor = plain;
        assert_ok(fyi_selector_parse(plain, &cursor, &second));
        assert_memory_equal(&first, &second, sizeof first);
    }
    assert_at_most(500, accepted);
}

static void every_listed_string_selects_its_device(void **state) {
    assert_ptr_equal(fy_device_at(0), test_cpu());
    assert_ptr_not_equal(fy_device_get("pocl:0"), fy_device_get("pocl:1"));
    for (size_t i = 0; i < fy_device_count(); i++) {
        fy_device *device = fy_device_at(i);
        fy_device_properties properties = test_properties(device);
        assert_true(properties.name[0] && properties.compute_units > 0);
        assert_in_range(properties.max_allocation_bytes, 1, UINT64_MAX);
        char *names =
            test_text("%s %s %s", fy_device_name(device), properties.selectors, properties.id);
        for (char *name = strtok(names, " "); name && !properties.problem[0];
             name = strtok(NULL, " "))
            assert_ptr_equal(fy_device_get(name), device);
    }
    assert_fails(fy_device_at(fy_device_count()), FY_ERR_DEVICE, "index");
}

static void a_missing_device_says_why_and_lists_the_rest(void **state) {
    assert_fails(fy_device_get("pocl:2"), FY_ERR_DEVICE, "\"pocl:2\"", "no such index", "cpu",
                 "pocl:0", "pocl:1");
    assert_fails(fy_device_get("opencl:99:0"), FY_ERR_DEVICE, "platform 99");
    assert_fails(fy_device_get("cpu:1"), FY_ERR_DEVICE, "one cpu");
    assert_fails(fy_device_get("id:gone"), FY_ERR_DEVICE, "no device has this id");
    assert_fails(fy_device_get("xpu:50, pocl:7"), FY_ERR_DEVICE, "[xpu:50]", "Intel", "[pocl:7]");
}

static void success_and_null_handles_keep_the_error(void **state) {
    assert_null(fy_device_get("tpu"));
    assert_ptr_equal(fy_device_get("xpu:50,cpu"), test_cpu());
    fy_device_properties properties = {sizeof properties};
    assert_int_equal(fy_device_info(NULL, &properties), FY_ERR_ARGUMENT);
    assert_null(fy_device_name(NULL));
    assert_contains(fy_error_message(), "tpu");
}

static void assert_only_the_cpu(const char *const *reason) {
    assert_int_equal(fy_device_count(), 1);
    assert_ptr_equal(fy_device_current(), test_cpu());
    assert_false(fy_cuda_is_available());
    assert_int_equal(fy_error_code(), FY_OK);
    assert_values(fy_add(VECTOR(FY_F32, 1, 2), fy_float(1)), 2, 3);
    assert_fails(fy_device_get("opencl"), FY_ERR_DEVICE, reason[0], reason[1], "devices are: cpu");
    assert_refused(fy_backend_check("opencl"), FY_ERR_UNAVAILABLE, reason[0], reason[1]);
    assert_fails(fy_device_get("cuda"), FY_ERR_DEVICE, "NVIDIA GPU", "CUDA");
    assert_ok(fy_backend_check("host"));
}

static void runs_with_no_opencl_library(void **state) {
    if (test_is_child())
        assert_only_the_cpu(WORDS("no-such-opencl", "FERRY_OPENCL_LIBRARY"));
    else
        test_rerun(__func__, WORDS("FERRY_OPENCL_LIBRARY=no-such-opencl", NO_CUDA));
}

static void runs_with_a_library_that_is_not_opencl(void **state) {
#ifdef __GLIBC__
    if (test_is_child())
        assert_only_the_cpu(WORDS("libm.so.6", "lacks clGetPlatformIDs"));
    else
        test_rerun(__func__, WORDS("FERRY_OPENCL_LIBRARY=libm.so.6", NO_CUDA));
#else
    SKIP("a library that is not OpenCL, as this system's names are unknown");
#endif
}

static void runs_with_no_platform(void **state) {
#ifdef _WIN32
    SKIP("hiding the OpenCL drivers, which Wine does not allow");
#endif
    if (test_is_child())
        assert_only_the_cpu(WORDS("no platform", "install"));
    else
        test_rerun(__func__, WORDS(test_text("OCL_ICD_VENDORS=%s", test_path("")),
                                   "OCL_ICD_FILENAMES", NO_CUDA));
}

static void a_bad_variable_fails_every_lookup(void **state) {
    if (test_is_child())
        assert_fails(fy_device_get("cpu"), FY_ERR_ARGUMENT, "FERRY_FORCE_CPU", "yes", "0 or 1");
    else
        test_rerun(__func__, WORDS("FERRY_FORCE_CPU=yes"));
}

static void queries_refuse_bad_arguments(void **state) {
    int major;
    int minor;
    assert_refused(fy_cuda_compute_capability(test_cpu(), &major, &minor), FY_ERR_DEVICE, "cpu");
    assert_refused(fy_cuda_compute_capability(test_cpu(), NULL, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_refused(fy_cuda_architectures(NULL, 0, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_refused(fy_backend_check("metal"), FY_ERR_ARGUMENT, "metal", "opencl");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(case_and_spaces_do_not_matter),
        TEST(bad_syntax_is_refused),
        TEST(random_strings_parse_or_fail_cleanly),
        TEST(every_listed_string_selects_its_device),
        TEST(a_missing_device_says_why_and_lists_the_rest),
        TEST(success_and_null_handles_keep_the_error),
        TEST(runs_with_no_opencl_library),
        TEST(runs_with_a_library_that_is_not_opencl),
        TEST(runs_with_no_platform),
        TEST(a_bad_variable_fails_every_lookup),
        TEST(queries_refuse_bad_arguments),
    };
    return RUN_TESTS(tests);
}
