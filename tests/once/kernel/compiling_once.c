/* How often PoCL compiles for one kernel, as its own cache shows. */
#include "kernel/cache.h"
#include "opencl/opencl.h"
#include "platform/folder.h"
#include "support/backend.h"

#ifndef _WIN32
#include <glob.h>
#endif

static fy_device *pocl(void) {
    fy_device *device = fy_device_get("pocl:0");
    assert_made(device);
    return device;
}

/* Runs the test again with empty caches, and tells whether this is that run. */
static bool in_empty_caches(const char *name, const char *shape, const char *cache) {
    if (!test_is_child())
        test_rerun(name, WORDS(test_text("POCL_CACHE_DIR=%s", test_path(name)),
                               test_text("FERRY_CACHE_DIR=%s/ferry", test_path(name)),
                               "POCL_KERNEL_CACHE=1", "FERRY_COMPILE=always", shape, cache));
    return test_is_child();
}

static fyi_cl_functions driver;
static int failed_builds;

static cl_int FYI_CL_CALL counted_build(cl_program program, cl_uint count, const cl_device_id *ids,
                                        const char *options,
                                        void(FYI_CL_CALL *done)(cl_program, void *),
                                        void *context) {
    cl_int code = driver.BuildProgram(program, count, ids, options, done, context);
    failed_builds += code != 0;
    return code;
}

static void count_failed_builds(void) {
    pocl();
    driver = fyi_cl;
    fyi_cl.BuildProgram = counted_build;
}

#ifndef _WIN32
static glob_t files_of_code(void) {
    glob_t found = {0};
    glob(test_text("%s/*/*/fy_main/*/fy_main.so", getenv("POCL_CACHE_DIR")), 0, NULL, &found);
    return found;
}

/* Files with the same bytes count once. */
static size_t count_machine_code(void) {
    glob_t found = files_of_code();
    const char **contents = test_memory((found.gl_pathc + 1) * sizeof *contents);
    size_t *sizes = test_memory((found.gl_pathc + 1) * sizeof *sizes);
    size_t count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        contents[count] = test_read_file(found.gl_pathv[i], &sizes[count]);
        size_t same = 0;
        while (sizes[same] != sizes[count] ||
               memcmp(contents[same], contents[count], sizes[same]) != 0)
            same++;
        count += same == count;
    }
    globfree(&found);
    return count;
}

/* The first grid is wide enough for PoCL to want other code than for a small one. */
static void run_each_kind_of_kernel(void) {
    count_failed_builds();
    fy_tensor *wide =
        tensor_on(pocl(), FY_F32, FY_DIMS(1 << 19), test_memory(sizeof(double) << 19));
    assert_all(fy_cos(wide), 1);
    fy_tensor *x = tensor_on(pocl(), FY_F32, FY_DIMS(2, 2), (const double[]){1, 2, 3, 4});
    assert_values(fy_add(x, fy_transpose(x)), 2, 5, 5, 8);
    assert_values(fy_sum(x, FY_DIMS(0, 1), false), 10);
    assert_all(fy_random_integers(fy_generator_global(), pocl(), FY_I32, FY_DIMS(4), 7, 8), 7);
    assert_in_range(test_counters(pocl()).compilations, 4, 8);
    assert_int_equal(count_machine_code(), test_counters(pocl()).compilations);
    assert_int_equal(failed_builds, 0);
}

static void saved_kernels_for_a_cpu_compile_once(void **state) {
    if (in_empty_caches(__func__, "FERRY_KERNEL_SHAPE", "FERRY_CACHE=1"))
        run_each_kind_of_kernel();
}

static void unsaved_kernels_for_a_gpu_compile_once(void **state) {
    if (in_empty_caches(__func__, "FERRY_KERNEL_SHAPE=gpu", "FERRY_CACHE=0"))
        run_each_kind_of_kernel();
}

static void a_prepared_kernel_is_whole_and_outlives_pocls_files(void **state) {
    if (!in_empty_caches(__func__, "FERRY_KERNEL_SHAPE", "FERRY_CACHE=0"))
        return;
    fy_tensor *x = tensor_on(pocl(), FY_F32, FY_DIMS(2), (const double[]){2, 3});
    fy_tensor *squares = fy_mul(x, x);
    assert_ok(fy_prepare(FY_LIST(squares)));
    assert_int_equal(count_machine_code(), 1);
    glob_t found = files_of_code();
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_ok(fyi_file_remove(found.gl_pathv[i]));
    globfree(&found);
    assert_values(squares, 4, 9);
}
#endif

static void write_text(fyi_text *source, const fy_device *device, const void *context) {
    fyi_text_add(source, "%s\n", (const char *)context);
}

static void finding_compiles_nothing_and_leaves_no_error(void **state) {
    if (!in_empty_caches(__func__, "FERRY_KERNEL_SHAPE", "FERRY_CACHE=1"))
        return;
    count_failed_builds();
    /* The function is one that only PoCL's whole header declares. */
    const char *source = "__kernel void fy_main(__global int *x) { *x = popcount(*x); }";
    const fyi_kernel_request request = {"bits", "bits", 4, write_text, source, 1};
    assert_null(fyi_kernel_find(pocl(), &request));
    assert_null(fyi_kernel_find_or_load(pocl(), &request));
    assert_int_equal(test_counters(pocl()).compilations, 0);
    assert_int_equal(fy_error_code(), FY_OK);

    fyi_kernel *kernel = fyi_kernel_acquire(pocl(), &request);
    assert_made(kernel);
    assert_int_equal(failed_builds, 1);
    assert_ptr_equal(fyi_kernel_find(pocl(), &request), kernel);
    fyi_kernel_release(kernel);
    fyi_kernel_release(kernel);

    fyi_kernel_cache_clear(pocl());
    assert_null(fyi_kernel_find(pocl(), &request));
    kernel = fyi_kernel_find_or_load(pocl(), &request);
    assert_made(kernel);
    fyi_kernel_release(kernel);
    assert_int_equal(test_counters(pocl()).compilations, 1);
    assert_int_equal(test_counters(pocl()).cache_loads, 1);
}

static size_t shared_length(const void *binary, size_t bytes, size_t group_size) {
    fyi_text shared = {0};
    fyi_pocl_share_code(binary, bytes, group_size, &shared);
    size_t length = shared.length;
    if (length > 0)
        assert_int_equal(shared_length(shared.data, length, group_size), 0);
    fyi_text_free(&shared);
    return length;
}

static void only_a_binary_that_is_understood_is_added_to(void **state) {
    fyi_compiled kernel;
    assert_ok(backend_compile(pocl(), OPENCL_ADD_KERNEL, &kernel));
    void *binary;
    size_t bytes;
    assert_ok(fyi_cl_export_kernel(pocl(), kernel.handle, &binary, &bytes));
    fyi_cl_release_kernel(pocl(), kernel.handle);
    assert_in_range(shared_length(binary, bytes, 32), bytes + 1, SIZE_MAX);
    for (int turn = 0; turn < 50; turn++)
        assert_int_equal(shared_length(binary, (size_t)test_random_int(0, (int64_t)bytes), 32), 0);
    *(char *)binary ^= 1;
    assert_int_equal(shared_length(binary, bytes, 32), 0);
    free(binary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        POSIX_TEST(saved_kernels_for_a_cpu_compile_once),
        POSIX_TEST(unsaved_kernels_for_a_gpu_compile_once),
        POSIX_TEST(a_prepared_kernel_is_whole_and_outlives_pocls_files),
        TEST(finding_compiles_nothing_and_leaves_no_error),
        TEST(only_a_binary_that_is_understood_is_added_to),
    };
    return RUN_TESTS(tests);
}
