/* Elementwise work that shares a launch with a product or a convolution, and products that never
 * store an operand. Each is compared with the same calls run one at a time. */
#include "support/support.h"

#include "device/device.h"

/* No library's products take an ending. */
static int begin(void **state) {
    int failed = test_begin(state);
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    test_device()->tuning.library_work = INT64_C(1) << 40;
    return failed;
}

#define FUSED_TEST(function) cmocka_unit_test_setup_teardown(function, begin, test_end)

static fy_tensor *random_of(fy_dtype dtype, fy_dims shape) {
    return tensor_random(dtype, shape, type_is_signed(dtype) ? -9 : -1,
                         type_is_signed(dtype) ? 9 : 1);
}

static fy_tensor *evaluated(fy_tensor *x) {
    assert_ok(fy_eval(1, &x));
    return x;
}

static uint64_t launches_since(fy_counters before) {
    return test_counters_since(test_device(), before).launches;
}

static fy_tensor *rectified(fy_tensor *product, const fy_tensor *bias) {
    return fy_maximum(fy_add(product, bias), fy_int(0));
}

typedef fy_tensor *two_operands(const fy_tensor *a, const fy_tensor *b);

/* The temporaries are gone before the evaluation, as they are in Python. */
static void check_ending(two_operands *make, fy_tensor *a, fy_tensor *b, fy_dims bias_shape) {
    fy_tensor *product = evaluated(make(a, b));
    fy_tensor *bias = random_of(fy_dtype_of(a), bias_shape);
    fy_counters before = test_counters(test_device());
    evaluated(make(a, b));
    uint64_t alone = launches_since(before);
    before = test_counters(test_device());
    fy_scope scope = fy_scope_begin();
    fy_tensor *fused = evaluated(fy_scope_end(scope, rectified(make(a, b), bias)));
    assert_int_equal(launches_since(before), alone);
    assert_same_bits(fused, rectified(product, bias));
}

static void check_product(fy_dtype dtype, fy_dims a, fy_dims b, fy_dims bias) {
    test_context("%s by %s, plus %s", dims_text(a), dims_text(b), dims_text(bias));
    check_ending(fy_matmul, random_of(dtype, a), random_of(dtype, b), bias);
}

static void each_kernel_of_products_takes_an_ending(void **state) {
    check_product(FY_F32, FY_DIMS(67, 35), FY_DIMS(35, 81), FY_DIMS(81));
    check_product(FY_F32, FY_DIMS(700, 41), FY_DIMS(41, 3), FY_DIMS(700, 1));
    check_product(FY_F32, FY_DIMS(300, 70), FY_DIMS(70), FY_DIMS(300));
    check_product(FY_F32, FY_DIMS(9, 5000), FY_DIMS(5000, 35), FY_DIMS(35));
    if (!test_exhaustive())
        return;
    check_product(FY_F32, FY_DIMS(8, 70), FY_DIMS(70, 1100), FY_DIMS(1100));
    check_product(FY_F32, FY_DIMS(3000, 9), FY_DIMS(9, 700), FY_DIMS(700));
    check_product(FY_F16, FY_DIMS(40, 600), FY_DIMS(600, 50), FY_DIMS(50));
    check_product(FY_I32, FY_DIMS(67, 35), FY_DIMS(35, 81), FY_DIMS(81));
}

static void random_products_take_random_broadcasts(void **state) {
    for (int i = 0; i < (test_exhaustive() ? 300 : 0); i++) {
        int64_t sides[] = {test_random_int(2, 6), test_random_int(4, 40), test_random_int(4, 40),
                           test_random_int(1, 70)};
        sides[1 + i % 2] = test_random_int(4, 700);
        sides[3] = fyi_max(sides[3], 16384 / (sides[0] * sides[1] * sides[2]) + 1);
        fy_dims bias = FY_DIMS(sides[0], sides[1], sides[2]);
        for (int axis = 0; axis < 3; axis++)
            bias.values[axis] = test_random_int(0, 2) ? bias.values[axis] : 1;
        check_product(FY_F32, FY_DIMS(i % 3 == 0 ? 1 : sides[0], sides[1], sides[3]),
                      FY_DIMS(i % 3 == 1 ? 1 : sides[0], sides[3], sides[2]), bias);
    }
    if (!test_exhaustive())
        SKIP("a kernel for each rank of an ending; FERRY_TEST_FULL=1 runs this");
}

static fy_tensor *convolved(const fy_tensor *x, const fy_tensor *weights) {
    return fy_conv2d(x, weights, NULL);
}

static void convolutions_take_an_ending(void **state) {
    static const int64_t sizes[][3] = {{3, 12, 13}, {1, 40, 3000}, {9, 5, 4}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        check_ending(convolved,
                     random_of(FY_F32, FY_DIMS(sizes[i][0], 2, sizes[i][1], sizes[i][2])),
                     random_of(FY_F32, FY_DIMS(5, 2, 3, 3)), FY_DIMS(5, 1, 1));
    /* On a GPU, so many filters make a product. */
    check_ending(convolved, random_of(FY_F32, FY_DIMS(3, 2, 7, 9)),
                 random_of(FY_F32, FY_DIMS(20, 2, 3, 3)), FY_DIMS(20, 1, 1));
}

typedef struct layer {
    fy_tensor *x;
    fy_tensor *weights;
    fy_tensor *bias;
    fy_tensor *product;
} layer;

static layer make_layer(void) {
    layer l = {random_of(FY_F32, FY_DIMS(600, 40)), random_of(FY_F32, FY_DIMS(40, 40)),
               random_of(FY_F32, FY_DIMS(40))};
    l.product = evaluated(fy_matmul(l.x, l.weights));
    return l;
}

static void a_product_that_only_its_ending_wants_takes_no_memory(void **state) {
    layer l = make_layer();
    assert_ok(fy_memory_reset_peaks(test_device()));
    uint64_t used = test_memory_stats(test_device()).used;
    evaluated(fy_matmul(l.x, l.weights));
    uint64_t alone = test_memory_stats(test_device()).peak_used - used;
    used = test_memory_stats(test_device()).used;
    fy_scope scope = fy_scope_begin();
    evaluated(fy_scope_end(scope, rectified(fy_matmul(l.x, l.weights), l.bias)));
    assert_at_most(test_memory_stats(test_device()).peak_used - used, alone);
}

static void a_product_that_is_kept_is_computed_once(void **state) {
    layer l = make_layer();
    fy_counters before = test_counters(test_device());
    fy_tensor *kept = fy_matmul(l.x, l.weights);
    fy_tensor *result = evaluated(rectified(kept, l.bias));
    assert_ok(fy_eval_all(test_device()));
    assert_same_bits(kept, l.product);
    assert_int_equal(launches_since(before), 1);
    assert_same_bits(result, rectified(l.product, l.bias));
}

static void an_ending_writes_into_a_view_or_in_place(void **state) {
    layer l = make_layer();
    fy_tensor *expected = evaluated(rectified(l.product, l.bias));
    fy_tensor *turned = fy_transpose(random_of(FY_F32, FY_DIMS(40, 600)));
    fy_counters before = test_counters(test_device());
    assert_ok(fy_assign(turned, rectified(fy_matmul(l.x, l.weights), l.bias)));
    assert_int_equal(launches_since(before), 1);
    assert_same_bits(turned, expected);

    fy_tensor *sum = evaluated(fy_copy(l.x));
    expected = evaluated(rectified(l.product, l.x));
    assert_ok(fy_assign(sum, rectified(fy_matmul(l.x, l.weights), sum)));
    assert_same_bits(sum, expected);
    assert_ok(fy_assign(l.x, rectified(fy_matmul(l.x, l.weights), l.x)));
    assert_same_bits(l.x, expected);
}

static void a_write_to_an_operand_comes_after_the_product(void **state) {
    layer l = make_layer();
    uint64_t computed = test_counters(test_device()).computed_bytes;
    fy_tensor *product = fy_matmul(l.x, l.weights);
    assert_ok(fy_assign(fy_view(l.x, "0, :2"), fy_float(7)));
    assert_at_most(test_counters(test_device()).computed_bytes - computed, 8);
    assert_same_bits(product, l.product);
}

/* Asking through the public function would launch what is held back. */
static uint64_t launched(void) {
    return test_device()->counters.launches;
}

static void a_product_counts_as_queued(void **state) {
    layer l = make_layer();
    uint64_t before = launched();
    for (int i = 0; i < 5; i++)
        fy_free(fy_matmul(l.x, l.weights));
    assert_ok(fy_synchronize(test_device()));
    assert_int_equal(launched() - before, 5);

    fy_matmul(l.x, l.weights);
    fy_timer *timer = fy_timer_start(test_device());
    assert_int_equal(launched() - before, 6);
    fy_matmul(l.x, l.weights);
    assert_ok(fy_timer_stop(timer));
    assert_int_equal(launched() - before, 7);
    fy_timer_free(timer);

    fy_tensor *polled = fy_matmul(l.x, l.weights);
    assert_true(fy_is_pending(polled));
    assert_int_equal(launched() - before, 7);
    fy_is_ready(polled);
    assert_false(fy_is_pending(polled));
    assert_int_equal(launched() - before, 8);
    fy_matmul(l.x, l.weights);
    assert_int_equal(test_counters(test_device()).launches - before, 9);
}

static void a_freed_product_keeps_no_memory(void **state) {
    uint64_t used = test_memory_stats(test_device()).used;
    fy_scope scope = fy_scope_begin();
    layer l = make_layer();
    assert_made(fy_matmul(l.x, l.weights));
    fy_scope_end(scope, NULL);
    assert_int_equal(test_memory_stats(test_device()).used, used);
}

static void preparing_compiles_the_kernel_and_runs_nothing(void **state) {
    layer l = make_layer();
    test_restore_compile_mode();
    fy_counters before = test_counters(test_device());
    fy_tensor *result = fy_add(l.x, fy_tanh(fy_matmul(l.x, l.weights)));
    assert_ok(fy_prepare(1, &result));
    assert_int_equal(launches_since(before), 0);
    before = test_counters(test_device());
    evaluated(result);
    assert_int_equal(launches_since(before), 1);
    assert_int_equal(test_counters_since(test_device(), before).compilations, 0);
    assert_same_bits(result, fy_add(l.x, fy_tanh(l.product)));
}

static void an_ending_that_is_not_compiled_runs_as_a_job(void **state) {
    layer l = make_layer();
    test_set_compile_mode(FY_COMPILE_NEVER);
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = fy_scope_end(scope, fy_sub(l.bias, fy_matmul(l.x, l.weights)));
    assert_same_bits(result, fy_sub(l.bias, l.product));
}

/* The types are those of the matrix and of the vector. */
static void check_strips(const fy_dtype *types, int64_t rows, int64_t columns, bool turned,
                         bool on_the_right) {
    test_context("%d by %d, turned %d, side %d", (int)rows, (int)columns, turned, on_the_right);
    fy_scope scope = fy_scope_begin();
    fy_tensor *matrix = random_of(types[0], FY_DIMS(rows, columns));
    fy_tensor *vector = random_of(types[1], FY_DIMS(turned != on_the_right ? rows : columns));
    fy_tensor *products[2];
    for (int stores = 0; stores < 2; stores++) {
        fy_tensor *scaled = fy_mul(matrix, fy_float(1.1));
        scaled = stores ? evaluated(scaled) : scaled;
        scaled = turned ? fy_transpose(scaled) : scaled;
        assert_ok(fy_memory_reset_peaks(test_device()));
        uint64_t used = test_memory_stats(test_device()).used;
        products[stores] =
            evaluated(on_the_right ? fy_matmul(vector, scaled) : fy_matmul(scaled, vector));
        assert_at_most(test_memory_stats(test_device()).peak_used - used,
                       (uint64_t)(rows * columns) * fy_dtype_size(types[0]) / 2);
    }
    assert_same_bits(products[0], products[1]);
    fy_scope_end(scope, NULL);
}

static void a_cheap_matrix_meets_a_vector_without_being_stored(void **state) {
    test_needs_speed();
    if (test_device()->capabilities.gpu_shaped)
        SKIP("strips that stay in a CPU's cache");
    fyi_tuning *tuning = &test_device()->tuning;
    int64_t real = tuning->last_cache_bytes;
    tuning->last_cache_bytes = 1 << 20;
    const fy_dtype types[][2] = {{FY_F32, FY_F32}, {FY_F16, FY_F16}, {FY_BF16, FY_F32}};
    for (int i = 0; i < 12; i++) {
        bool turned = i % 2;
        int64_t results = 4096 + test_random_int(0, i < 6 ? 9 : 500);
        check_strips(types[0], results, test_random_int(65, 300), turned, turned);
        check_strips(types[0], test_random_int(65, 128), results, turned, !turned);
    }
    check_strips(types[0], 403, 3301, false, false);
    for (int i = 0; i < (test_exhaustive() ? 4 : 0); i++) {
        check_strips(types[1 + i % 2], 8192 + 5 * i, 75, i / 2, i / 2);
        check_strips(types[1 + i % 2], 75, 8192 + 5 * i, i / 2, !(i / 2));
    }
    tuning->last_cache_bytes = real;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FUSED_TEST(each_kernel_of_products_takes_an_ending),
        FUSED_TEST(random_products_take_random_broadcasts),
        FUSED_TEST(convolutions_take_an_ending),
        FUSED_TEST(a_product_that_only_its_ending_wants_takes_no_memory),
        FUSED_TEST(a_product_that_is_kept_is_computed_once),
        FUSED_TEST(an_ending_writes_into_a_view_or_in_place),
        FUSED_TEST(a_write_to_an_operand_comes_after_the_product),
        FUSED_TEST(a_product_counts_as_queued),
        FUSED_TEST(a_freed_product_keeps_no_memory),
        FUSED_TEST(preparing_compiles_the_kernel_and_runs_nothing),
        FUSED_TEST(an_ending_that_is_not_compiled_runs_as_a_job),
        FUSED_TEST(a_cheap_matrix_meets_a_vector_without_being_stored),
    };
    return RUN_TESTS(tests);
}
