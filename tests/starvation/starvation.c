/* Fails the Nth host allocation of a program, for every N. Each run must give the right result or
 * FY_ERR_MEMORY, keep its tensors whole, and leave no device memory in use. */
#include "support/support.h"

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t bytes);
void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t bytes);

/* The allocation that brings this to zero fails. */
static _Thread_local long countdown;

static bool is_refused(void) {
    return countdown > 0 && --countdown == 0;
}

void *__wrap_malloc(size_t bytes) {
    return is_refused() ? NULL : __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t size) {
    return is_refused() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t bytes) {
    return is_refused() ? NULL : __real_realloc(memory, bytes);
}

/* Returns whether the program was long enough to meet the failure. */
static bool run_starved(long failing_allocation) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 2), 1, 2, 3, 4);
    fy_tensor *reader = fy_mul(x, fy_int(2));
    float total = 0;
    fy_error_clear();
    countdown = failing_allocation;
    fy_scope scope = fy_scope_begin();
    fy_tensor *sum = fy_add(fy_transpose(x), fy_eye(test_cpu(), FY_F32, 2, 2, 0));
    fy_status written = fy_assign(fy_view(x, "0"), fy_view(sum, "1"));
    fy_tensor *product = fy_matmul(fy_reshape(fy_transpose(reader), FY_DIMS(1, 4)),
                                   fy_astype(fy_arange_int(test_cpu(), FY_I32, 0, 4, 1), FY_F32));
    fy_tensor *spread = fy_var(fy_to(reader, test_cpu()), FY_ALL_AXES, 0, false);
    fy_status read = fy_read(fy_add(product, spread), &total, sizeof total);
    fy_scope_end(scope, NULL);
    bool met = countdown == 0;
    countdown = 0;

    assert_true(written == FY_OK || written == FY_ERR_MEMORY);
    assert_true(read == FY_OK ? total == 43 : read == FY_ERR_MEMORY);
    assert_true(met || (written == FY_OK && read == FY_OK));
    assert_values(x, written == FY_OK ? 2 : 1, written == FY_OK ? 5 : 2, 3, 4);
    assert_values(reader, 2, 4, 6, 8);
    return met;
}

static void count_release(void *releases) {
    ++*(int *)releases;
}

/* Wraps, exports, imports, saves over an older file, loads and prints. */
static bool run_starved_files(long failing_allocation, const char *name) {
    static float data[] = {1.5f, 2};
    const char *path = test_path(name);
    assert_ok(fy_save(path, VECTOR(FY_F32, 7, 8)));
    int releases = 0;
    fy_wrap_options wrapping = {sizeof wrapping, .release = count_release, .context = &releases};
    bool is_archive = strstr(name, ".npz") != NULL;
    fy_save_options options = {sizeof options, FY_FILE_DEFAULT, is_archive,
                               !is_archive,    WORDS("key"),    WORDS("value")};
    char text[32];
    fy_error_clear();
    countdown = failing_allocation;
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = fy_wrap_host(FY_F32, FY_DIMS(2), data, &wrapping);
    struct DLManagedTensorVersioned *managed = fy_to_dlpack(x, NULL);
    fy_tensor *shared = managed ? fy_from_dlpack(&managed, NULL) : NULL;
    fy_status saved = fy_save_members(path, WORDS("x"), 1, &shared, &options);
    int64_t length = fy_format(fy_load(test_cpu(), path), text, sizeof text);
    bool met = countdown == 0;
    countdown = 0;
    if (managed)
        assert_made(fy_from_dlpack(&managed, NULL));
    fy_scope_end(scope, NULL);

    assert_int_equal(releases, x != NULL);
    assert_int_equal(fy_error_code(), saved == FY_OK && length > 0 ? FY_OK : FY_ERR_MEMORY);
    assert_true(met || fy_error_code() == FY_OK);
    if (length >= 0)
        assert_string_equal(text, saved == FY_OK ? "[1.5 2. ]" : "[7. 8.]");
    assert_values(fy_load(test_cpu(), path), saved == FY_OK ? 1.5 : 7, saved == FY_OK ? 2 : 8);
    return met;
}

static bool run_starved_npz(long failing_allocation) {
    return run_starved_files(failing_allocation, "starved.npz");
}

static bool run_starved_safetensors(long failing_allocation) {
    return run_starved_files(failing_allocation, "starved.safetensors");
}

static bool run_starved_sorting(long failing_allocation) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 2), 3, 1, 3, 2);
    fy_tensor *values;
    fy_tensor *inverse;
    fy_tensor *counts;
    fy_tensor *best;
    int64_t total = 0;
    fy_error_clear();
    countdown = failing_allocation;
    fy_scope scope = fy_scope_begin();
    fy_status found = fy_unique_all(x, &values, NULL, &inverse, &counts);
    bool whole = found == FY_OK ? values && inverse && counts : !values && !inverse && !counts;
    fy_top_k(inverse, 1, 0, true, &best, NULL);
    fy_histogram(fy_searchsorted(values, best, NULL), 2, NULL, &counts, NULL);
    fy_tensor *places = fy_nonzero(fy_isin(x, counts, false));
    fy_status read = fy_item_int(fy_diff(fy_cumulative_sum(places, 0, false), 0, 1, NULL), &total);
    fy_scope_end(scope, NULL);
    bool met = countdown == 0;
    countdown = 0;

    assert_true(whole);
    assert_true(read == FY_OK ? total == 1 : met && read == FY_ERR_MEMORY);
    assert_values(x, 3, 1, 3, 2);
    return met;
}

static bool run_starved_user_kernel(long failing_allocation) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3, 4);
    fy_tensor *reader = fy_mul(x, fy_int(2));
    assert_ok(fy_release_caches(fy_device_get("pocl"))); /* so that compiling is starved too */
    fy_error_clear();
    countdown = failing_allocation;
    fy_kernel *kernel =
        fy_elementwise_kernel("float *x, float *table", "x[i] += table[0];", "k", NULL);
    fy_status status = fy_kernel_run(kernel, FY_LIST(fy_view(x, "2:"), fy_view(x, "1::2")));
    bool met = countdown == 0;
    countdown = 0;
    fy_kernel_free(kernel);

    assert_true(status == FY_OK || (met && status == FY_ERR_MEMORY));
    assert_values(x, 1, 2, status == FY_OK ? 5 : 3, status == FY_OK ? 6 : 4);
    assert_values(reader, 2, 4, 6, 8);
    return met;
}

static void fail_each_allocation(bool (*run)(long failing_allocation)) {
    long failing = 0;
    for (bool met = true; met;) {
        test_context("allocation %ld", ++failing);
        fy_scope scope = fy_scope_begin();
        met = run(failing);
        fy_scope_end(scope, NULL);
        assert_int_equal(test_memory_stats(test_cpu()).used, 0);
        assert_ok(fy_release_caches(test_cpu()));
    }
    assert_true(failing > 20);
}

static void any_allocation_may_fail(void **state) {
    fail_each_allocation(run_starved);
}

static void any_allocation_may_fail_in_files_and_shared_memory(void **state) {
    fail_each_allocation(run_starved_npz);
    fail_each_allocation(run_starved_safetensors);
}

static void any_allocation_may_fail_in_sorts_and_searches(void **state) {
    fail_each_allocation(run_starved_sorting);
}

static void any_allocation_may_fail_in_a_user_kernel(void **state) {
    fail_each_allocation(run_starved_user_kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(any_allocation_may_fail),
                                       TEST(any_allocation_may_fail_in_sorts_and_searches),
                                       TEST(any_allocation_may_fail_in_a_user_kernel),
                                       TEST(any_allocation_may_fail_in_files_and_shared_memory)};
    return RUN_TESTS(tests);
}
