/* Each kind of BLAS and LAPACK build that users have, as posing.c plays it. */
#include "support/support.h"

#include "host/blas.h"
#include "platform/folder.h"

#include <pthread.h>

#define ORDER 48 /* above the size that is left to the built-in kernels */

static const char *build_named(const char *name) {
    return test_text("%s/libposing_%s.so", POSING_FOLDER, name);
}

static const char *install(const char *build, const char *place, const char *file) {
    const char *folder = test_path(place);
    size_t bytes;
    const char *data = test_read_file(build_named(build), &bytes);
    assert_ok(fyi_folder_make(folder));
    test_write_file(test_text("%s/%s", folder, file), data, bytes);
    return folder;
}

/* Row i has i + 1 in column ORDER - 1 - i, so that LU must swap rows. */
static fy_tensor *antidiagonal(void) {
    double *values = test_memory(sizeof(double) * ORDER * ORDER);
    for (int i = 0; i < ORDER; i++)
        values[i * ORDER + ORDER - 1 - i] = i + 1;
    return tensor_of(FY_F64, FY_DIMS(ORDER, ORDER), values);
}

static void check_lapack(void) {
    double falling[ORDER];
    double inverses[ORDER];
    for (int i = 0; i < ORDER; i++) {
        falling[i] = ORDER - i;
        inverses[i] = 1 / falling[i];
    }
    assert_close(fy_svdvals(antidiagonal()), ORDER, falling, 1e-13, 0);
    fy_tensor *ones = fy_ones(test_cpu(), FY_F64, FY_DIMS(ORDER));
    assert_close(fy_solve(antidiagonal(), ones), ORDER, inverses, 1e-13, 0);
}

/* The backend's own call, since products this small are not given to the library. */
static bool library_multiplies(void) {
    double a[] = {1, 2, 3, 4};
    double c[4] = {0};
    fyi_gemm gemm = {FY_F64, 1, 2, 2, 2, 1, 0, {{a}, 0, 2, 1}, {{a}, 0, 2, 1}, {{c}, 0, 2, 1}};
    bool done;
    return fyi_blas_gemm(test_cpu(), &gemm, &done) == FY_OK && done && c[0] == 7 && c[1] == 10 &&
           c[2] == 15 && c[3] == 22;
}

static void every_naming_and_width_of_integer_serves(void **state) {
    if (test_is_child()) {
        assert_true(library_multiplies());
        check_lapack();
        return;
    }
    for (const char *const *name = WORDS("accelerate", "wide", "scipy", "numpy", "numpy1"); *name;
         name++) {
        test_context("%s", *name);
        test_rerun(__func__, WORDS(test_text("FERRY_BLAS_LIBRARY=%s", build_named(*name)),
                                   test_text("FERRY_LAPACK_LIBRARY=%s", build_named(*name))));
    }
}

static void a_wide_blas_without_lapack_is_recognised(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS(test_text("FERRY_BLAS_LIBRARY=%s", build_named("wide_blas"))));
        return;
    }
    assert_true(fyi_blas_in_use()->is_wide);
    assert_true(library_multiplies());
}

/* As liblapack.dll does not. */
static void lapack_need_not_export_the_blas(void **state) {
    if (test_is_child())
        check_lapack();
    else
        test_rerun(__func__, WORDS(test_text("FERRY_LAPACK_LIBRARY=%s", build_named("dll"))));
}

/* The library path leads to libraries without functions, in place of the system's. */
static const char *hide_the_systems(const char *place) {
    const char *folder = NULL;
    for (const char *const *file =
             WORDS("libopenblasp.so.0", "libopenblas.so.0", "libopenblas.so", "libopenblaso.so.0",
                   "libmkl_rt.so.3", "libmkl_rt.so.2", "liblapack.so.3", "liblapack.so");
         *file; file++)
        folder = install("empty", place, *file);
    return test_text("LD_LIBRARY_PATH=%s", folder);
}

static void pip_and_conda_serve_where_the_system_has_none(void **state) {
    if (test_is_child()) {
        assert_true(library_multiplies());
        assert_string_equal(test_properties(test_cpu()).matmul_provider, "OpenBLAS");
        check_lapack();
        return;
    }
    static const char *const places[][4] = {
        {"FERRY_PACKAGE_PATH", "numpy", "numpy.libs", "libscipy_openblas64_-32a4b2a6.so"},
        {"FERRY_PACKAGE_PATH", "scipy", "scipy.libs", "libscipy_openblas-6cdc3b4a.so"},
        {"VIRTUAL_ENV", "scipy", "lib/python3.13/site-packages/scipy_openblas32/lib",
         "libscipy_openblas.so"},
        {"CONDA_PREFIX", "wide", "lib", "libmkl_rt.so.3"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *root = test_text("root%zu", i);
        test_context("%s",
                     install(places[i][1], test_text("%s/%s", root, places[i][2]), places[i][3]));
        test_rerun(__func__, WORDS(hide_the_systems("none"),
                                   test_text("%s=%s", places[i][0], test_path(root))));
    }
}

static void a_library_with_threads_goes_before_one_without(void **state) {
    if (test_is_child()) {
        assert_false(fyi_blas_in_use()->is_serial);
        assert_true(library_multiplies());
        return;
    }
    for (const char *const *file = WORDS("libopenblasp.so.0", "libopenblaso.so.0"); *file; file++) {
        const char *path = hide_the_systems(*file);
        install("serial", *file, "libopenblas.so.0");
        install("wide", *file, *file);
        test_rerun(__func__, WORDS(path));
    }
}

static void *decompose_often(void *matrix) {
    bool succeeded = true;
    for (int i = 0; i < 200; i++) {
        fy_tensor *values = fy_svdvals(matrix);
        succeeded &= values != NULL;
        fy_free(values);
    }
    return succeeded ? matrix : NULL;
}

static void a_library_without_threads_has_one_caller_and_no_products(void **state) {
    if (!test_is_child()) {
        const char *path = hide_the_systems("serial");
        install("serial", "serial", "libopenblas.so.0");
        test_rerun(__func__, WORDS(path, "FERRY_THREADS=2", "CONDA_PREFIX", "VIRTUAL_ENV"));
        return;
    }
    assert_string_equal(test_properties(test_cpu()).matmul_provider, "built-in");
    check_lapack();
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, decompose_often, antidiagonal()), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_naming_and_width_of_integer_serves),
        TEST(a_wide_blas_without_lapack_is_recognised),
        TEST(lapack_need_not_export_the_blas),
        TEST(pip_and_conda_serve_where_the_system_has_none),
        TEST(a_library_with_threads_goes_before_one_without),
        TEST(a_library_without_threads_has_one_caller_and_no_products),
    };
    return RUN_TESTS(tests);
}
