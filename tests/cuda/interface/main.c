/* The backend's declarations against the toolkit's headers and libraries. */
#include "support/support.h"

#include "cuda/api.h"
#include "toolkit.h"

#define SYMBOL_ROW(result, name, suffix, parameters) #name #suffix,
static const char *const symbols[] = {ALL_FUNCTIONS(SYMBOL_ROW)};

static void signatures_match_the_headers(void **state) {
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (!toolkit_functions[i].same_signature)
            FAIL("%s has another signature in the toolkit", symbols[i]);
}

static void symbols_are_those_that_the_headers_link_to(void **state) {
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        const char *expected = toolkit_functions[i].symbol;
        /* The two versions of each of these have one signature. */
        if (strcmp(expected, "cuEventElapsedTime_v2") == 0)
            expected = "cuEventElapsedTime";
        if (strcmp(expected, "cuDeviceGetUuid") == 0 && toolkit_version < 13000)
            expected = "cuDeviceGetUuid_v2";
        /* Those of these differ in the struct, whose first version the backend declares. */
        if (strcmp(expected, "cuGraphAddKernelNode_v2") == 0)
            expected = "cuGraphAddKernelNode";
        if (strcmp(expected, "cuGraphExecKernelNodeSetParams_v2") == 0)
            expected = "cuGraphExecKernelNodeSetParams";
        assert_string_equal(symbols[i], expected);
    }
}

static void constants_match_the_headers(void **state) {
#define CONSTANT_ROW(name, value) {#name, name},
    const struct {
        const char *name;
        long value;
    } rows[] = {ALL_CONSTANTS(CONSTANT_ROW)};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].value != toolkit_constants[i])
            FAIL("%s is %ld, not %ld", rows[i].name, toolkit_constants[i], rows[i].value);
}

static void types_match_the_headers(void **state) {
#define TYPE_ROW(name, type) {#name, LAYOUT_OF(name)},
    const struct {
        const char *name;
        type_layout layout;
    } rows[] = {ALL_TYPES(TYPE_ROW)};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        type_layout ours = rows[i].layout;
        type_layout theirs = toolkit_types[i];
        if (ours.size != theirs.size || ours.alignment != theirs.alignment ||
            ours.kind != theirs.kind)
            FAIL("%s has another layout in the toolkit", rows[i].name);
    }
    const size_t offsets[] = {CUDNN_ROWS(MEMBERS, OFFSET_ROW) 0};
    assert_memory_equal(offsets, toolkit_offsets, sizeof offsets);
}

static void the_real_libraries_have_every_symbol(void **state) {
    fyi_driver_api driver;
    fyi_nvrtc_api nvrtc;
    fyi_cublas_api cublas;
    fyi_cufft_api cufft;
    fyi_cusolver_api cusolver;
    fyi_reason reason;
    if (!fyi_driver_load(&driver, DRIVER_STUB, &reason) ||
        !fyi_nvrtc_load(&nvrtc, REAL_NVRTC, 0, &reason) ||
        !fyi_cublas_load(&cublas, REAL_CUBLAS, 0, &reason) ||
        !fyi_cufft_load(&cufft, REAL_CUFFT, 0, &reason) ||
        !fyi_cusolver_load(&cusolver, REAL_CUSOLVER, 0, &reason))
        FAIL("%s", reason.text);
    assert_string_equal(nvrtc.nvrtcGetErrorString(NVRTC_SUCCESS), "NVRTC_SUCCESS");
    assert_string_equal(cublas.cublasGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED),
                        "CUBLAS_STATUS_NOT_SUPPORTED");
}

/* Alone in a folder, cuDNN's own file would abort the process at the first call. */
static void the_real_cudnn_is_taken_only_with_its_parts(void **state) {
#ifdef REAL_CUDNN
    fyi_cudnn_api cudnn;
    fyi_reason reason;
    if (test_is_child()) {
        size_t bytes;
        const char *data = test_read_file(REAL_CUDNN, &bytes);
        test_write_file(test_path("libcudnn.so.9"), data, bytes);
        assert_false(fyi_cudnn_load(&cudnn, test_path("libcudnn.so.9"), 99, &reason));
        assert_contains(reason.text, "cannot load libcudnn_graph.so.9");
        return;
    }
    test_rerun(__func__, NULL);
    if (!fyi_cudnn_load(&cudnn, REAL_CUDNN, 99, &reason))
        FAIL("%s", reason.text);
    assert_string_equal(cudnn.cudnnGetErrorString(CUDNN_STATUS_NOT_SUPPORTED),
                        "CUDNN_STATUS_NOT_SUPPORTED");
#else
    SKIP("cuDNN's declarations, which need its headers and files");
#endif
}

static void the_wrong_library_is_refused_by_the_missing_symbol(void **state) {
    fyi_driver_api driver;
    fyi_reason reason;
    assert_false(fyi_driver_load(&driver, REAL_NVRTC, &reason));
    assert_contains(reason.text, "nvrtc", "lacks cuInit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(signatures_match_the_headers),
        TEST(symbols_are_those_that_the_headers_link_to),
        TEST(constants_match_the_headers),
        TEST(types_match_the_headers),
        TEST(the_real_libraries_have_every_symbol),
        TEST(the_real_cudnn_is_taken_only_with_its_parts),
        TEST(the_wrong_library_is_refused_by_the_missing_symbol),
    };
    return RUN_TESTS(tests);
}
