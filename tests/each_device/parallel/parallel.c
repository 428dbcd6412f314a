/* Several devices at once: the one under test, the second one, and "cpu". */
#include "platform/platform.h"
#include "support/support.h"

#include <stdatomic.h>

enum {
    COUNT = 3
};

#define DEVICES ((fy_device *const[]){test_device(), test_second_device(), test_cpu()})

static void assert_on_devices(fy_tensor *const *parts) {
    for (size_t i = 0; i < COUNT; i++)
        assert_ptr_equal(fy_device_of(parts[i]), DEVICES[i]);
}

/* Inputs on "cpu" cost no kernels to cut. */
static fy_tensor *counting_on_cpu(fy_dtype dtype, fy_dims shape) {
    return fy_to(tensor_counting(dtype, shape), test_cpu());
}

static void splits_evenly_with_the_longer_parts_first(void **state) {
    fy_tensor *parts[COUNT];
    fy_tensor *x = counting_on_cpu(FY_F32, FY_DIMS(2, 4));
    assert_ok(fy_parallel_split(x, -1, COUNT, DEVICES, parts, NULL));
    assert_on_devices(parts);
    assert_values(parts[0], 0, 1, 4, 5);
    assert_values(parts[1], 2, 6);
    assert_values(parts[2], 3, 7);
    assert_ok(fy_parallel_split(x, 0, COUNT, DEVICES, parts, NULL));
    assert_values(parts[1], 4, 5, 6, 7);
    assert_shape(parts[2], FY_DIMS(0, 4));
}

static void splits_by_shares(void **state) {
    fy_tensor *parts[COUNT];
    fy_tensor *x = counting_on_cpu(FY_F32, FY_DIMS(8));
    fy_parallel_split_options options = {sizeof options, (double[]){1.5, 0, 0.5}};
    assert_ok(fy_parallel_split(x, 0, COUNT, DEVICES, parts, &options));
    assert_values(parts[0], 0, 1, 2, 3, 4, 5);
    assert_shape(parts[1], FY_DIMS(0));
    assert_values(parts[2], 6, 7);
    const double bad[][COUNT] = {{1, -1, 1}, {1, NAN, 1}, {1, INFINITY, 1}, {0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        options.shares = bad[i];
        assert_refused(fy_parallel_split(x, 0, COUNT, DEVICES, parts, &options), FY_ERR_ARGUMENT,
                       i < 3 ? "share 1" : "shares are 0");
        assert_null(parts[0]);
    }
}

static void copies_are_independent(void **state) {
    fy_tensor *copies[COUNT];
    fy_tensor *x = counting_on_cpu(FY_F32, FY_DIMS(2, 2));
    assert_ok(fy_parallel_broadcast(fy_transpose(x), COUNT, DEVICES, copies));
    assert_on_devices(copies);
    assert_ok(fy_write(x, (float[]){9, 9, 9, 9}, 4 * sizeof(float)));
    for (size_t i = 0; i < COUNT; i++) {
        assert_values(copies[i], 0, 2, 1, 3);
        assert_ok(fy_write(copies[i], (float[]){7, 7, 7, 7}, 4 * sizeof(float)));
    }
    assert_all(x, 9);
    assert_ok(fy_parallel_broadcast(fy_int(5), COUNT, DEVICES, copies));
    assert_on_devices(copies);
    assert_shape(copies[1], FY_NO_DIMS);
}

static void gathers_for_all_in_place(void **state) {
    fy_tensor *parts[COUNT];
    fy_tensor *x = counting_on_cpu(FY_F32, FY_DIMS(5, 2));
    assert_ok(fy_parallel_split(x, 0, COUNT, DEVICES, parts, NULL));
    assert_ok(fy_parallel_all_gather(COUNT, parts, 0, parts));
    assert_on_devices(parts);
    for (size_t i = 0; i < COUNT; i++)
        assert_values(parts[i], 0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
}

static void reduces_for_all(void **state) {
    const double values[COUNT][3] = {{1, -2, 3}, {4, 5, NAN}, {-7, 8, 9}};
    const double expected[][3] = {{-2, 11, NAN}, {-28, -80, NAN}, {-7, -2, NAN}, {4, 8, NAN}};
    fy_tensor *parts[COUNT];
    fy_tensor *results[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        parts[i] = tensor_on(DEVICES[i], FY_F32, FY_DIMS(3), values[i]);
    fy_combiner last = test_exhaustive() ? FY_COMBINE_MAX : FY_COMBINE_SUM;
    for (fy_combiner combiner = FY_COMBINE_SUM; combiner <= last; combiner++) {
        assert_ok(fy_parallel_all_reduce(COUNT, parts, combiner, results));
        assert_on_devices(results);
        for (size_t i = 0; i < COUNT; i++)
            assert_close(results[i], 3, expected[combiner - 1], 0, 0);
    }
    assert_values(parts[0], 1, -2, 3);
}

static void a_reduction_keeps_the_type(void **state) {
    const struct {
        fy_dtype dtype;
        double values[COUNT];
        double sum;
    } cases[] = {{FY_U8, {200, 100, 1}, 45},
                 {FY_BOOL, {0, 1, 1}, 1},
                 {FY_F16, {2048, 1, 1}, 2050}, /* rounding each step would give 2048 */
                 {FY_BF16, {256, 1, 1}, 258}};
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        fy_tensor *parts[COUNT];
        for (size_t i = 0; i < COUNT; i++)
            parts[i] = tensor_on(DEVICES[i], cases[n].dtype, FY_NO_DIMS, &cases[n].values[i]);
        fy_tensor *sum = fy_parallel_reduce(COUNT, parts, FY_COMBINE_SUM, test_cpu());
        assert_type(sum, cases[n].dtype);
        assert_values(sum, cases[n].sum);
    }
}

static void random_splits_join_to_the_original(void **state) {
    for (int round = 0; round < 60; round++) {
        fy_dtype dtype = (fy_dtype)test_random_int(FY_I8, FY_F32 + 1);
        fy_dims shape = {test_random_int(1, 4)};
        for (int axis = 0; axis < shape.count; axis++)
            shape.values[axis] = test_random_int(0, 6);
        size_t count = (size_t)test_random_int(1, 7);
        fy_device *devices[6];
        for (size_t i = 0; i < count; i++)
            devices[i] = DEVICES[test_random_int(0, COUNT)];
        int axis = (int)test_random_int(-shape.count, shape.count);
        fy_parallel_split_options options = {sizeof options,
                                             round % 2 ? test_random_reals(count, 0.01, 1) : NULL};
        test_context("%s %s, axis %d, in %zu", fy_dtype_name(dtype), dims_text(shape), axis, count);
        fy_tensor *x = fy_to(tensor_random(dtype, shape, 0, 100), test_cpu());
        fy_tensor *parts[6];
        assert_ok(fy_parallel_split(x, axis, count, devices, parts, &options));
        assert_same_bits(fy_parallel_gather(count, parts, axis, test_cpu()), x);
    }
}

static void large_parts_move_on_threads_and_belong_to_the_scope(void **state) {
    test_needs_speed();
    fy_tensor *x = fy_arange_int(test_cpu(), FY_I32, 0, INT64_C(1) << 22, 1);
    assert_ok(fy_eval(1, &x));
    fy_device *devices[] = {test_second_device(), test_cpu(), test_second_device()};
    uint64_t used = test_memory_stats(test_second_device()).used;
    fy_scope scope = fy_scope_begin();
    fy_tensor *parts[COUNT];
    assert_ok(fy_parallel_split(x, 0, COUNT, devices, parts, NULL));
    assert_same_bits(fy_parallel_gather(COUNT, parts, 0, test_cpu()), x);
    fy_scope_end(scope, NULL);
    assert_int_equal(test_memory_stats(test_second_device()).used, used);
}

static void refuses_parts_that_do_not_fit(void **state) {
    fy_tensor *a = tensor_counting(FY_F32, FY_DIMS(2, 3));
    fy_tensor *parts[] = {a, counting_on_cpu(FY_F32, FY_DIMS(2, 4))};
    fy_tensor *results[] = {a, a};
    assert_fails(fy_parallel_gather(2, parts, 0, test_cpu()), FY_ERR_SHAPE, "(2, 4) of part 1");
    assert_fails(fy_parallel_gather(2, parts, 2, test_cpu()), FY_ERR_INDEX, "axis 2");
    assert_fails(fy_parallel_gather(0, parts, 0, test_cpu()), FY_ERR_ARGUMENT, "empty");
    assert_refused(fy_parallel_all_reduce(2, parts, FY_COMBINE_SUM, results), FY_ERR_SHAPE,
                   "parallel_all_reduce", "(2, 4)", "(2, 3)");
    assert_null(results[1]);
    assert_refused(fy_parallel_all_gather(2, parts, 0, parts), FY_ERR_SHAPE, "other axes");
    assert_ptr_equal(parts[0], a);
    assert_refused(fy_parallel_all_gather(2, parts, 1, NULL), FY_ERR_ARGUMENT, "results");
    assert_refused(fy_parallel_all_reduce(1, parts, FY_COMBINE_CONCAT, results), FY_ERR_ARGUMENT,
                   "no reduction");
    assert_fails(fy_parallel_reduce(1, parts, (fy_combiner)9, test_cpu()), FY_ERR_ARGUMENT, "9");
    parts[1] = counting_on_cpu(FY_I32, FY_DIMS(2, 3));
    assert_fails(fy_parallel_gather(2, parts, 0, test_cpu()), FY_ERR_TYPE, "i32", "f32");
    parts[0] = fy_zeros(test_cpu(), FY_C64, FY_DIMS(2));
    assert_fails(fy_parallel_reduce(1, parts, FY_COMBINE_MAX, test_cpu()), FY_ERR_TYPE, "order");
    assert_refused(fy_parallel_broadcast(a, 0, DEVICES, results), FY_ERR_ARGUMENT, "empty");
    assert_refused(
        fy_parallel_broadcast(a, 2, (fy_device *[]){test_cpu(), fy_device_get("cpu:x")}, results),
        FY_ERR_ARGUMENT, "cpu:x");
    assert_refused(fy_parallel_split(fy_int(1), 0, 2, DEVICES, results, NULL), FY_ERR_INDEX,
                   "axis 0");
}

typedef struct meeting {
    fyi_mutex mutex;
    fyi_condition changed;
    size_t arrived;
    fy_device *current[COUNT];
} meeting;

/* It would never return if the tasks took turns. */
static fy_status meet(size_t index, void *context) {
    meeting *m = context;
    fy_scope_begin();
    fy_empty(test_cpu(), FY_U8, FY_DIMS(1000));
    fyi_lock(&m->mutex);
    m->current[index] = fy_device_current();
    m->arrived++;
    fyi_wake_all(&m->changed);
    while (m->arrived < COUNT)
        fyi_wait(&m->changed, &m->mutex);
    fyi_unlock(&m->mutex);
    return FY_OK;
}

static void tasks_run_at_once_each_on_its_device(void **state) {
    meeting m = {FYI_MUTEX_INIT, FYI_CONDITION_INIT};
    uint64_t used = test_memory_stats(test_cpu()).used;
    fy_error_set(FY_ERR_IO, "earlier");
    assert_ok(fy_parallel_run(COUNT, DEVICES, meet, &m));
    assert_memory_equal(m.current, DEVICES, sizeof m.current);
    assert_string_equal(fy_error_message(), "earlier");
    assert_int_equal(test_memory_stats(test_cpu()).used, used);
}

static fy_status fail_after_the_first(size_t index, void *message) {
    if (index == 0)
        return FY_OK;
    return index == 1 && message ? fy_error_set(FY_ERR_IO, message) : FY_ERR_FORMAT;
}

static void the_first_failure_reaches_the_caller(void **state) {
    assert_refused(fy_parallel_run(COUNT, DEVICES, fail_after_the_first, "100% lost"), FY_ERR_IO,
                   "part 1", fy_device_name(test_second_device()), "100% lost");
    assert_refused(fy_parallel_run(COUNT, DEVICES, fail_after_the_first, NULL), FY_ERR_FORMAT,
                   "part 1", "returned FY_ERR_FORMAT");
    assert_refused(fy_parallel_run(COUNT, DEVICES, NULL, NULL), FY_ERR_ARGUMENT, "task");
}

/* (x, y, weights, scale) gives x * weights * scale + y, and how many rows there were. */
static fy_status layer(size_t index, fy_tensor *const *inputs, fy_tensor **results, void *calls) {
    ++*(atomic_int *)calls;
    results[0] = fy_add(fy_mul(fy_mul(inputs[0], inputs[2]), inputs[3]), inputs[1]);
    results[1] = fy_from_host(fy_device_current(), FY_I64, FY_NO_DIMS, fy_shape(inputs[0]).values);
    return FY_OK;
}

static void maps_a_batch_with_replicated_parameters(void **state) {
    const int64_t lengths[] = {10, 2, 0};
    for (size_t n = 0; n < (test_exhaustive() ? COUNT_OF(lengths) : 1); n++) {
        int64_t rows = lengths[n];
        fy_tensor *x = counting_on_cpu(FY_F32, FY_DIMS(rows, 2));
        fy_parallel_map_options options = {
            sizeof options, .parameter_count = 2,
            .parameters = (fy_tensor *[]){VECTOR(FY_F32, 3, -1), fy_float(0.5)},
            .combiners = (fy_combiner[]){FY_COMBINE_CONCAT, FY_COMBINE_SUM}};
        fy_tensor *results[2];
        atomic_int calls = 0;
        assert_ok(
            fy_parallel_map(COUNT, DEVICES, layer, &calls, FY_LIST(x, x), 2, results, &options));
        assert_int_equal(calls, COUNT - n);
        double expected[20];
        for (int i = 0; i < 2 * rows; i++)
            expected[i] = i * (i % 2 ? -0.5 : 1.5) + i;
        assert_ptr_equal(fy_device_of(results[0]), test_cpu());
        assert_shape(results[0], FY_DIMS(rows, 2));
        assert_close(results[0], 2 * (size_t)rows, expected, 0, 0);
        assert_values(results[1], (double)rows);
    }
}

/* Part 1 gives its input reshaped, or nothing at all. */
static fy_status reshape_part_1(size_t index, fy_tensor *const *inputs, fy_tensor **results,
                                void *shape) {
    if (index != 1)
        results[0] = inputs[0];
    else if (shape)
        results[0] = fy_reshape(inputs[0], *(const fy_dims *)shape);
    return FY_OK;
}

static void maps_along_another_axis_onto_another_device(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(1, 6));
    fy_parallel_map_options options = {sizeof options, -1, (double[]){1, 4, 1},
                                       .result_device = test_cpu()};
    fy_dims shape = FY_DIMS(1, 4);
    fy_tensor *result;
    assert_ok(fy_parallel_map(COUNT, DEVICES, reshape_part_1, &shape, 1, &x, 1, &result, &options));
    assert_ptr_equal(fy_device_of(result), test_cpu());
    assert_same_bits(result, x);
}

static void a_failed_map_names_the_part_and_keeps_nothing(void **state) {
    fy_tensor *x = tensor_on(test_cpu(), FY_F32, FY_DIMS(6), (double[6]){0});
    fy_tensor *other = fy_zeros(test_cpu(), FY_F32, FY_DIMS(5));
    uint64_t used = test_memory_stats(test_cpu()).used;
    fy_tensor *result = x;
    fy_dims shape = FY_DIMS(7);
#define MAP(context, ...) \
    fy_parallel_map(COUNT, DEVICES, reshape_part_1, context, __VA_ARGS__, 1, &result, NULL)
    assert_refused(MAP(&shape, 1, &x), FY_ERR_SHAPE, "parallel_map: part 1", "reshape");
    assert_null(result);
    assert_refused(MAP(NULL, 1, &x), FY_ERR_ARGUMENT, "part 1", "result 0 NULL");
    shape = FY_DIMS(1, 2);
    assert_refused(MAP(&shape, 1, &x), FY_ERR_SHAPE, "result 0", "(1, 2)");
    assert_refused(MAP(NULL, FY_LIST(x, other)), FY_ERR_SHAPE, "batch 1", "(5");
    assert_refused(MAP(NULL, 0, NULL), FY_ERR_ARGUMENT, "no batch");
    assert_int_equal(test_memory_stats(test_cpu()).used, used);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(splits_evenly_with_the_longer_parts_first),
        TEST(splits_by_shares),
        TEST(copies_are_independent),
        TEST(gathers_for_all_in_place),
        TEST(reduces_for_all),
        TEST(a_reduction_keeps_the_type),
        TEST(random_splits_join_to_the_original),
        TEST(large_parts_move_on_threads_and_belong_to_the_scope),
        TEST(refuses_parts_that_do_not_fit),
        TEST(tasks_run_at_once_each_on_its_device),
        TEST(the_first_failure_reaches_the_caller),
        TEST(maps_a_batch_with_replicated_parameters),
        TEST(maps_along_another_axis_onto_another_device),
        TEST(a_failed_map_names_the_part_and_keeps_nothing),
    };
    return RUN_TESTS(tests);
}
