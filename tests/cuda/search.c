/* Where the CUDA libraries are found. They are of release 99, so that the system has none. */
#include "support/support.h"

#include "cuda/api.h"
#include "platform/folder.h"
#include "platform/platform.h"

#define RELEASE 99

static void copy(const char *from, const char *folder, const char *name) {
    size_t bytes;
    const char *data = test_read_file(from, &bytes);
    test_write_file(test_text("%s/%s", folder, name), data, bytes);
}

static const char *install(const char *place) {
    const char *folder = test_path(place);
    assert_ok(fyi_folder_make(folder));
    copy(MISPLACED_BUILTINS, folder, "libnvrtc-builtins.so.99.1");
    for (const char *const *name =
             WORDS("libnvrtc.so.99", "libcublas.so.99", "libcufft.so.98", "libcusolver.so.98");
         *name; name++)
        copy(MISPLACED_LIBRARY, folder, *name);
    return folder;
}

static void check_folder(fyi_function function) {
    char path[2048];
    assert_true(fyi_library_path(function, path, sizeof path));
    assert_contains(path, getenv("EXPECTED_FOLDER"));
}

static void check_nvrtc(void) {
    fyi_nvrtc_api nvrtc;
    fyi_reason reason;
    if (!fyi_nvrtc_load(&nvrtc, NULL, RELEASE, &reason))
        FAIL("%s", reason.text);
    check_folder((fyi_function)nvrtc.nvrtcVersion);
    assert_int_equal(nvrtc.nvrtcCompileProgram(NULL, 0, NULL), NVRTC_SUCCESS);
}

static void each_usual_place_is_searched(void **state) {
    if (test_is_child()) {
        fyi_cublas_api cublas;
        fyi_cufft_api cufft;
        fyi_cusolver_api cusolver;
        fyi_reason reason;
        check_nvrtc();
        assert_true(fyi_cublas_load(&cublas, NULL, RELEASE, &reason));
        assert_true(fyi_cufft_load(&cufft, NULL, RELEASE, &reason));
        assert_true(fyi_cusolver_load(&cusolver, NULL, RELEASE, &reason));
        return;
    }
    static const char *const places[][3] = {
        {"FERRY_PACKAGE_PATH=/absent::", "site [1]*", "nvidia/cu99/lib"},
        {"VIRTUAL_ENV=", "venv", "lib/python3.14t/site-packages/nvidia/cuda_nvrtc/lib"},
        {"CONDA_PREFIX=", "conda-pip", "lib/python3.12/site-packages/nvidia/cu99/lib"},
        {"CONDA_PREFIX=", "conda", "lib"},
        {"CUDA_HOME=", "home", "lib64"},
        {"CUDA_PATH=", "path", "lib"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *folder = install(test_text("%s/%s", places[i][1], places[i][2]));
        test_context("%s", folder);
        test_rerun(__func__, WORDS(test_text("%s%s", places[i][0], test_path(places[i][1])),
                                   test_text("EXPECTED_FOLDER=%s", folder)));
    }
}

static void an_environments_library_goes_before_the_systems(void **state) {
    if (test_is_child()) {
        check_nvrtc();
        return;
    }
    test_rerun(__func__, WORDS(test_text("LD_LIBRARY_PATH=%s", install("system")),
                               test_text("FERRY_PACKAGE_PATH=%s", test_path("site")),
                               test_text("EXPECTED_FOLDER=%s", install("site/nvidia/cu99/lib"))));
}

/* As after `import torch`. */
static void an_nvrtc_that_is_loaded_already_gets_its_builtins(void **state) {
    if (!test_is_child()) {
        install("other/nvidia/cu99/lib");
        test_rerun(__func__, WORDS(test_text("FERRY_PACKAGE_PATH=%s", test_path("other")),
                                   test_text("EXPECTED_FOLDER=%s", install("loaded"))));
        return;
    }
    const char *path = test_text("%s/libnvrtc.so.99", getenv("EXPECTED_FOLDER"));
    assert_non_null(fyi_library_open(path, NULL, NULL, 0));
    check_nvrtc();
}

static void ignoring_the_environment_shuts_its_folders_out(void **state) {
    if (!test_is_child()) {
        install("ignored/lib");
        test_rerun(__func__, WORDS(test_text("CUDA_HOME=%s", test_path("ignored")),
                                   test_text("CONDA_PREFIX=%s", test_path("ignored"))));
        return;
    }
    fyi_nvrtc_api nvrtc;
    fyi_reason reason;
    assert_ok(fy_configure(&(fy_config){sizeof(fy_config), .ignore_environment = true}));
    assert_false(fyi_nvrtc_load(&nvrtc, NULL, RELEASE, &reason));
    assert_contains(reason.text, "libnvrtc.so.99");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(each_usual_place_is_searched),
                                       TEST(an_environments_library_goes_before_the_systems),
                                       TEST(an_nvrtc_that_is_loaded_already_gets_its_builtins),
                                       TEST(ignoring_the_environment_shuts_its_folders_out)};
    return RUN_TESTS(tests);
}
