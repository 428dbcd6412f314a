/* Wrapping host memory, and who owns a DLPack tensor. */
#include "support/support.h"

#include "interop/dlpack.h"

typedef struct DLManagedTensorVersioned versioned;

static int releases;

static void count_release(void *context) {
    releases++;
}

static void count_deletion(versioned *managed) {
    releases++;
}

static void wrapping_copies_nothing_and_reads_at_the_call(void **state) {
    static float data[] = {1, 2, 3};
    fy_counters counters = test_counters(test_cpu());
    fy_tensor *x = fy_wrap_host(FY_F32, FY_DIMS(3), data, NULL);
    assert_int_equal(test_counters_since(test_cpu(), counters).uploaded_bytes, 0);
    fy_tensor *doubled = fy_mul(x, fy_float(2));
    fy_tensor *total = fy_sum(x, FY_ALL_AXES, false);
    fy_tensor *copy = fy_copy(x);
    data[0] = 10;
    assert_values(x, 10, 2, 3);
    assert_values(doubled, 2, 4, 6);
    assert_values(total, 6);
    assert_values(copy, 1, 2, 3);
    assert_ok(fy_assign(x, fy_flip(x, FY_ALL_AXES)));
    assert_memory_equal(data, ((float[]){3, 2, 10}), sizeof data);
}

static void two_wrappings_of_one_array_may_overlap_in_an_assignment(void **state) {
    static float data[5000];
    for (int i = 0; i < 5000; i++)
        data[i] = (float)i;
    fy_tensor *low = fy_wrap_host(FY_F32, FY_DIMS(4999), data, NULL);
    fy_tensor *high = fy_wrap_host(FY_F32, FY_DIMS(4999), data + 1, NULL);
    assert_ok(fy_assign(high, low));
    for (int i = 1; i < 5000; i++)
        assert_true(data[i] == (float)(i - 1));
}

static void immutable_memory_fuses_and_lives_as_long_as_its_readers(void **state) {
    static float data[] = {1, 2};
    fy_wrap_options options = {sizeof options, .immutable = true, .release = count_release};
    releases = 0;
    fy_counters counters = test_counters(test_cpu());
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = fy_wrap_host(FY_F32, FY_DIMS(2), data, &options);
    assert_int_not_equal(fy_assign(x, fy_float(0)), FY_OK);
    assert_contains(fy_error_message(), "read-only");
    fy_tensor *y = fy_scope_end(scope, fy_add(fy_mul(x, x), x));
    assert_int_equal(releases, 0);
    assert_values(y, 2, 6);
    assert_int_equal(test_counters_since(test_cpu(), counters).launches, 1);
    fy_free(y);
    assert_int_equal(releases, 1);
}

static void a_write_to_a_copy_never_reaches_immutable_memory(void **state) {
    static float data[] = {1, 2};
    fy_wrap_options options = {sizeof options, .immutable = true};
    fy_tensor *x = fy_wrap_host(FY_F32, FY_DIMS(2), data, &options);
    fy_tensor *copy = fy_copy(x);
    fy_free(x);
    assert_ok(fy_assign(fy_select(copy, 0, 0), fy_float(5)));
    assert_values(copy, 5, 2);
    assert_true(data[0] == 1);
}

static void free_tensor(void *tensor) {
    assert_values(fy_add(tensor, tensor), 2);
    fy_free(tensor);
    releases++;
}

static void a_release_may_call_ferry(void **state) {
    static float data[] = {3};
    fy_wrap_options options = {sizeof options, .immutable = true, .release = free_tensor,
                               .context = fy_retain(VECTOR(FY_F32, 1))};
    releases = 0;
    fy_tensor *x = fy_wrap_host(FY_F32, FY_DIMS(1), data, &options);
    fy_tensor *y = fy_mul(x, x);
    fy_free(x);
    assert_values(y, 9);
    fy_free(y);
    assert_int_equal(releases, 1);
}

static void write_last_element(void *variable) {
    fy_tensor *last = fy_select(*(fy_tensor **)variable, 0, -1);
    releases += fy_assign(last, fy_float(9)) == FY_OK;
    fy_free(last);
}

/* The write evaluates the memory's last reader, and a release in its midst would wait for it. */
static void a_release_waits_for_the_end_of_a_write(void **state) {
    static float data[] = {1, 2, 3};
    fy_tensor *doubled = NULL;
    fy_wrap_options options = {sizeof options, .immutable = true, .release = write_last_element,
                               .context = (void *)&doubled};
    releases = 0;
    fy_tensor *x = fy_wrap_host(FY_F32, FY_DIMS(3), data, &options);
    doubled = fy_mul(x, fy_float(2));
    fy_free(x);
    assert_ok(fy_assign(fy_view(doubled, ":2"), VECTOR(FY_F32, 7, 8)));
    assert_int_equal(releases, 1);
    assert_values(doubled, 7, 8, 9);
}

static void a_refused_wrapping_releases_nothing(void **state) {
    static double data[4];
    fy_wrap_options options = {sizeof options, .release = count_release};
    releases = 0;
    assert_fails(fy_wrap_host(FY_F32, FY_DIMS(2), NULL, &options), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_wrap_host(FY_F32, FY_DIMS(2), (char *)data + 1, &options), FY_ERR_ARGUMENT,
                 "aligned", "4");
    assert_fails(fy_wrap_host(FY_F32, FY_DIMS(-2), data, &options), FY_ERR_SHAPE, "(-2,)");
    options.strides = (int64_t[]){INT64_MIN, 1};
    assert_fails(fy_wrap_host(FY_F32, FY_DIMS(3, 1), data, &options), FY_ERR_OVERFLOW, "strides");
    assert_int_equal(releases, 0);
    fy_free(fy_wrap_host(FY_F32, FY_DIMS(0, 2), NULL, &options));
    assert_int_equal(releases, 1);
}

static versioned produced(void) {
    static int32_t data[] = {0, 1, 2, 3, 4};
    static int64_t shape[] = {2, 2};
    releases = 0;
    return (versioned){1, 7, NULL, count_deletion, 0, {data, 1, 0, 2, 0, 32, 1, shape, NULL, 4}};
}

static void a_second_import_fails_and_the_deleter_runs_once(void **state) {
    versioned source = produced();
    versioned *managed = &source;
    fy_tensor *x = fy_from_dlpack(&managed, NULL);
    assert_values(x, 1, 2, 3, 4);
    assert_fails(fy_from_dlpack(&managed, NULL), FY_ERR_ARGUMENT, "only once");
    assert_int_equal(releases, 0);
    fy_free(x);
    assert_int_equal(releases, 1);

    source.deleter = NULL;
    managed = &source;
    fy_free(fy_from_dlpack(&managed, NULL));
    assert_null(managed);
}

static void a_failed_import_leaves_the_tensor_with_its_owner(void **state) {
    versioned source = produced();
    versioned *managed = &source;
    source.tensor.lanes = 4;
    assert_fails(fy_from_dlpack(&managed, NULL), FY_ERR_TYPE, "4 lanes");
    source = produced();
    source.tensor.device_type = 8;
    assert_fails(fy_from_dlpack(&managed, NULL), FY_ERR_DEVICE, "device type 8");
    source = produced();
    source.tensor.rank = 17;
    assert_fails(fy_from_dlpack(&managed, NULL), FY_ERR_SHAPE, "17");
    assert_ptr_equal(managed, &source);
    assert_int_equal(releases, 0);
}

static void an_unknown_major_version_is_deleted_unread(void **state) {
    versioned source = produced();
    versioned *managed = &source;
    source.major = 2;
    memset(&source.tensor, 0xff, sizeof source.tensor);
    assert_fails(fy_from_dlpack(&managed, NULL), FY_ERR_ARGUMENT, "DLPack 2");
    assert_null(managed);
    assert_int_equal(releases, 1);
}

static void bools_written_through_a_pin_stay_bools(void **state) {
    fy_tensor *x = fy_zeros(test_cpu(), FY_BOOL, FY_DIMS(3));
    fy_native_memory memory = {.size = sizeof memory};
    fy_pin *pin = fy_pin_memory(x, &memory);
    assert_made(pin);
    memcpy((char *)memory.memory + memory.byte_offset, (unsigned char[]){0, 2, 255}, 3);
    fy_unpin(pin);
    assert_memory_equal(bytes_of(fy_logical_not(x)), ((unsigned char[]){1, 0, 0}), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(wrapping_copies_nothing_and_reads_at_the_call),
        TEST(two_wrappings_of_one_array_may_overlap_in_an_assignment),
        TEST(immutable_memory_fuses_and_lives_as_long_as_its_readers),
        TEST(a_write_to_a_copy_never_reaches_immutable_memory),
        TEST(a_release_may_call_ferry),
        TEST(a_release_waits_for_the_end_of_a_write),
        TEST(a_refused_wrapping_releases_nothing),
        TEST(a_second_import_fails_and_the_deleter_runs_once),
        TEST(a_failed_import_leaves_the_tensor_with_its_owner),
        TEST(an_unknown_major_version_is_deleted_unread),
        TEST(bools_written_through_a_pin_stay_bools),
    };
    return RUN_TESTS(tests);
}
