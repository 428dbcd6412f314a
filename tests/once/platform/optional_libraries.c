/* Ferry with all of its optional libraries, without each, and without any. */
#include "support/support.h"

static const char *const libraries[] = {"OPENCL", "CLBLAST",  "BLAS",  "SLEEF", "CUDA",
                                        "NVRTC",  "CUBLAS",   "CUFFT", "ZLIB",  "JANSSON",
                                        "LAPACK", "CUSOLVER", "CUDNN"};

static bool is_absent(const char *library) {
    const char *path = getenv(test_text("FERRY_%s_LIBRARY", library));
    return path && strcmp(path, "absent") == 0;
}

static void check_format(const char *name, const char *library) {
    const char *path = test_path(name);
    fy_error_clear();
    fy_tensor *x = fy_save(path, VECTOR(FY_I32, 1, 2)) == FY_OK ? fy_load(test_cpu(), path) : NULL;
    if (library && is_absent(library))
        check_error(HERE, name, x == NULL, FY_ERR_UNAVAILABLE, WORDS(library));
    else
        assert_values(x, 1, 2);
}

static void use_each_library(void) {
    assert_close(fy_log2(VECTOR(FY_F32, 1, 8, 0.5)), 3, ((double[]){0, 3, -1}), 1e-6, 0);
    fy_tensor *ones = fy_ones(test_cpu(), FY_F32, FY_DIMS(200, 200));
    assert_all(fy_matmul(ones, ones), 200);
    check_format("x.npy", NULL);
    check_format("x.npz", "ZLIB");
    check_format("x.safetensors", "JANSSON");
    if (is_absent("LAPACK"))
        assert_fails(fy_svdvals(TENSOR(FY_F32, FY_DIMS(1, 1), 2)), FY_ERR_UNAVAILABLE, "LAPACK");
    if (is_absent("OPENCL"))
        assert_fails(fy_device_get("pocl"), FY_ERR_DEVICE, "FERRY_OPENCL_LIBRARY");
    if (is_absent("CUDA"))
        assert_fails(fy_device_get("nvcuda"), FY_ERR_DEVICE, "nvcuda");
}

static void only_what_needs_an_absent_library_fails(void **state) {
    use_each_library();
    if (test_is_child())
        return;
    const char *all[COUNT_OF(libraries) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        all[i] = test_text("FERRY_%s_LIBRARY=absent", libraries[i]);
        test_context("%s", all[i]);
        test_rerun(__func__, WORDS(all[i]));
    }
    test_context("with none");
    test_rerun(__func__, all);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(only_what_needs_an_absent_library_fails)};
    return RUN_TESTS(tests);
}
