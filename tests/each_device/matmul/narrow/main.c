/* Products that read halves and bytes where they lie, and the choice of a result's type. The
 * operands hold integers, so that each result has one right answer. */
#include "narrow.h"

typedef enum layout {
    ROWS,
    COLUMNS,
    WINDOW,    /* of longer rows, from their second element */
    SCATTERED, /* steps of -1 and 2 */
    LAYOUTS
} layout;

typedef struct types {
    fy_dtype a;
    fy_dtype b;
    fy_dtype result;
} types;

static const types mixtures[] = {
    {FY_F32, FY_BF16, FY_F32}, {FY_I8, FY_U8, FY_I32},     {FY_F32, FY_F16, FY_F32},
    {FY_F16, FY_F16, FY_F32},  {FY_BF16, FY_F16, FY_F32},  {FY_BF16, FY_BF16, FY_BF16},
    {FY_F16, FY_F16, FY_F16},  {FY_F32, FY_F32, FY_F32},   {FY_I8, FY_I8, FY_I32},
    {FY_U8, FY_U8, FY_U32},    {FY_I8, FY_I32, FY_I32},    {FY_F32, FY_I8, FY_F32},
    {FY_F16, FY_U8, FY_F16},   {FY_BF16, FY_F32, FY_BF16}, {FY_I8, FY_I8, FY_I64}};

static fy_tensor *view_of(fy_tensor *base, layout how) {
    if (how == SCATTERED)
        return fy_view(base, "..., ::-1, ::2");
    return how == COLUMNS ? fy_transpose(base) : how == WINDOW ? fy_view(base, "..., 1:-2") : base;
}

/* Bytes take their whole range, and sums of up to 20,000 products still fit the type they are in.
 */
static fy_tensor *operand(types t, fy_dtype dtype, fy_dims shape, layout how, double **values) {
    int64_t *last = &shape.values[shape.count - 1];
    int64_t length = *last;
    *last = how == COLUMNS  ? last[-1]
            : how == WINDOW ? length + 3
            : how == ROWS   ? length
                            : 2 * length;
    last[-1] = how == COLUMNS ? length : last[-1];
    int64_t span = fy_dtype_size(dtype) == 1 ? 256 : type_is_integer(t.result) ? 100 : 5;
    int64_t low = type_is_unsigned(dtype) ? 0 : -span / 2;
    size_t count = (size_t)dims_product(shape);
    double *all = test_memory(count * sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = (double)test_random_int(low, low + span);
    *values = values_of(view_of(tensor_on(test_cpu(), dtype, shape, all), how));
    return view_of(tensor_of(dtype, shape, all), how);
}

static fy_tensor *product_as(const fy_tensor *a, const fy_tensor *b, fy_dtype dtype) {
    return fy_matmul_with(a, b, &(fy_matmul_options){sizeof(fy_matmul_options), .dtype = dtype});
}

/* Of (batch, m, k) and (1 or batch, k, n). */
static void check_batch(types t, fy_dims a_shape, layout a_layout, fy_dims b_shape,
                        layout b_layout) {
    test_context("%s %s in layout %d @ %s %s in layout %d as %s", fy_dtype_name(t.a),
                 dims_text(a_shape), a_layout, fy_dtype_name(t.b), dims_text(b_shape), b_layout,
                 fy_dtype_name(t.result));
    fy_scope scope = fy_scope_begin();
    double *a;
    double *b;
    fy_tensor *left = operand(t, t.a, a_shape, a_layout, &a);
    fy_tensor *c = product_as(left, operand(t, t.b, b_shape, b_layout, &b), t.result);
    assert_made(c);
    assert_type(c, t.result);
    int64_t m = a_shape.values[1];
    int64_t k = a_shape.values[2];
    int64_t n = b_shape.values[2];
    double *expected = test_memory((size_t)fy_size(c) * sizeof *expected);
    for (int64_t i = 0; i < fy_size(c); i++) {
        const double *row = a + i / n % (a_shape.values[0] * m) * k;
        const double *column = b + i / n / m % b_shape.values[0] * k * n + i % n;
        for (int64_t step = 0; step < k; step++)
            expected[i] += row[step] * column[step * n];
        if (type_is_float(t.result))
            expected[i] = round_to_type(t.result, expected[i]);
    }
    assert_close(c, (size_t)fy_size(c), expected, 0, 0);
    fy_scope_end(scope, NULL);
}

static void check_sizes(types t, int64_t m, int64_t n, int64_t k, layout a, layout b) {
    check_batch(t, FY_DIMS(1, m, k), a, FY_DIMS(1, k, n), b);
}

static void each_kernel_reads_narrow_operands(void **state) {
    check_sizes(mixtures[0], 1, 140, 132, ROWS, COLUMNS);
    if (!test_exhaustive() && !test_small())
        return;
    check_sizes(mixtures[1], 3, 67, 91, WINDOW, ROWS);
    check_sizes(mixtures[1], 19, 35, 29, WINDOW, COLUMNS);
    check_sizes(mixtures[0], 20, 36, 28, ROWS, ROWS);
}

static void random_products_of_each_mixture(void **state) {
    test_needs_speed();
    NEEDS_EVERY_KERNEL;
    for (size_t i = 0; i < COUNT_OF(mixtures); i++) {
        for (int turn = 0; turn < (test_on_cpu() ? 32 : 8); turn++) {
            int64_t sides[] = {test_random_int(1, turn % 3 ? 10 : 40), test_random_int(1, 150)};
            int64_t k = test_random_int(1, 200);
            int turns = turn % 5 == 0;
            check_sizes(mixtures[i], sides[turns], sides[!turns], k,
                        (layout)test_random_int(0, LAYOUTS), (layout)(turn % LAYOUTS));
        }
        check_batch(mixtures[i], FY_DIMS(3, 2, 70), WINDOW, FY_DIMS(1, 70, 50), COLUMNS);
        check_batch(mixtures[i], FY_DIMS(1, 2, 150), ROWS, FY_DIMS(3, 150, 20), ROWS);
        check_batch(mixtures[i], FY_DIMS(2, 18, 40), ROWS, FY_DIMS(2, 40, 30), COLUMNS);
    }
}

/* Parts of the inner axis, several tiles for a group, and several slabs and blocks of panels. */
static void long_axes_are_cut(void **state) {
    test_needs_speed();
    NEEDS_EVERY_KERNEL;
    for (layout how = ROWS; how <= COLUMNS; how++) {
        check_sizes(mixtures[5], 2, 19, 17001, ROWS, how);
        check_sizes(mixtures[8], 1, 1, 20000, ROWS, how);
        check_sizes(mixtures[2], 3, 9001, 17, ROWS, how);
        check_sizes(mixtures[7], 5, 131, 517, WINDOW, how);
        check_sizes(mixtures[3], 17, 270, 531, how, how);
    }
    fy_tensor *stack =
        fy_reshape(fy_ones(test_device(), FY_F16, FY_DIMS(3 * 400)), FY_DIMS(3, 20, 20));
    fy_tensor *rows = fy_reshape(VECTOR(FY_F32, 1, 2), FY_DIMS(2, 1, 1, 1));
    fy_tensor *scaled = fy_mul(stack, fy_reshape(VECTOR(FY_F16, 1, 2, 3), FY_DIMS(3, 1, 1)));
    fy_tensor *result =
        fy_matmul(fy_mul(rows, fy_ones(test_device(), FY_F32, FY_DIMS(20))), scaled);
    assert_values(fy_view(result, ":, :, 0, 7"), 20, 40, 60, 40, 80, 120);
}

/* Each f16 and bf16 is the mean of 16 copies of itself. */
static void every_half_widens_exactly(void **state) {
    test_needs_speed();
    if (!test_on_cpu())
        SKIP("the host's own conversions");
    fy_tensor *bits = fy_reshape(tensor_counting(FY_U16, FY_DIMS(65536)), FY_DIMS(1, 65536));
    for (fy_dtype dtype = FY_F16; dtype <= FY_BF16; dtype++) {
        fy_tensor *weights = fy_reinterpret(bits, dtype);
        fy_tensor *expected = fy_add(fy_astype(weights, FY_F32), fy_float(0));
        fy_tensor *shares = fy_full(test_device(), FY_F32, FY_DIMS(1, 16), fy_float(0.0625));
        assert_same_bits(fy_matmul(shares, fy_broadcast_to(weights, FY_DIMS(16, 65536))), expected);
    }
}

void assert_takes_little_memory(fy_tensor *(*call)(const fy_tensor *, const fy_tensor *),
                                const fy_tensor *x, const fy_tensor *weights, int64_t elements) {
    assert_ok(fy_eval(1, (fy_tensor **)&x));
    assert_ok(fy_eval(1, (fy_tensor **)&weights));
    assert_ok(fy_memory_reset_peaks(test_device()));
    uint64_t used = test_memory_stats(test_device()).used;
    fy_tensor *result = call(x, weights);
    assert_ok(fy_eval(1, &result));
    /* A CPU packs a panel for each thread. A widened copy has four bytes an element. */
    uint64_t panels = (uint64_t)test_properties(test_device()).compute_units << 20;
    bool packs = fy_size(x) > 16 * fy_shape(x).values[fy_ndim(x) - 1];
    assert_at_most(test_memory_stats(test_device()).peak_used - used,
                   (uint64_t)elements / 4 + (packs ? panels : 0));
    fy_free(result);
}

static fy_tensor *as_i32(const fy_tensor *a, const fy_tensor *b) {
    return product_as(a, b, FY_I32);
}

static void no_widened_matrix_is_stored(void **state) {
    test_needs_speed();
    NEEDS_EVERY_KERNEL;
    const int64_t side = 2048;
    const fy_dims shapes[] = {FY_DIMS(side), FY_DIMS(1, 1, side), FY_DIMS(5, side),
                              FY_DIMS(20, side)};
    fy_tensor *halves = fy_ones(test_device(), FY_BF16, FY_DIMS(side, side));
    fy_tensor *bytes = fy_ones(test_device(), FY_I8, FY_DIMS(side, side));
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        test_context("%s", dims_text(shapes[i]));
        fy_tensor *x = fy_ones(test_device(), FY_F32, shapes[i]);
        assert_takes_little_memory(fy_matmul, x, i % 2 ? halves : fy_transpose(halves),
                                   side * side);
        assert_takes_little_memory(as_i32, fy_astype(x, FY_I8), i % 2 ? fy_transpose(bytes) : bytes,
                                   side * side);
    }
}

static void the_result_has_the_type_that_is_asked_for(void **state) {
    NEEDS_EVERY_KERNEL;
    fy_tensor *bytes = VECTOR(FY_I8, -128, 127, 100);
    assert_values(fy_matmul(bytes, bytes), 17);
    assert_values(product_as(bytes, bytes, FY_I32), 42513);
    assert_values(product_as(bytes, bytes, FY_F32), 42513);
    fy_tensor *halves = VECTOR(FY_F16, 300, 1, 0.5);
    assert_values(product_as(halves, halves, FY_F32), 90001.25);
    assert_values(product_as(halves, halves, FY_I32), 90001);
    fy_tensor *flags = VECTOR(FY_BOOL, 1, 0, 1);
    assert_values(product_as(flags, flags, FY_U8), 2);
    assert_values(product_as(VECTOR(FY_F32, 1025.25, -1), VECTOR(FY_F32, 1, 1025), FY_F16), 0.25);
    assert_type(product_as(fy_view(bytes, ":0"), fy_view(bytes, ":0"), FY_I32), FY_I32);
    assert_fails(product_as(bytes, bytes, (fy_dtype)99), FY_ERR_TYPE, "matmul");
    fy_tensor *complex_numbers = VECTOR(FY_C64, 1, 2);
    assert_fails(product_as(complex_numbers, complex_numbers, FY_F32), FY_ERR_TYPE, "matmul",
                 "complex");

    /* The first version's struct ended with its padding, which may hold anything. */
    fy_matmul_options old;
    memset(&old, 0xff, sizeof old);
    old.size = 2 * sizeof(size_t);
    old.allow_tf32 = false;
    assert_type(fy_matmul_with(bytes, bytes, &old), FY_I8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_kernel_reads_narrow_operands),
        TEST(random_products_of_each_mixture),
        TEST(long_axes_are_cut),
        TEST(every_half_widens_exactly),
        TEST(no_widened_matrix_is_stored),
        TEST(the_result_has_the_type_that_is_asked_for),
    };
    return RUN_TESTS(tests) + run_block_tests();
}
