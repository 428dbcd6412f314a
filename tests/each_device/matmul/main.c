/* Matrix products: each kernel and library, views, and bad input. */
#include "model.h"

#include "ops/matmul/matmul.h"
#include "tensor/tensor.h"

#include <unistd.h>

#define NO_LIBRARIES                                                         \
    "FERRY_BLAS_LIBRARY=/nonexistent", "FERRY_CLBLAST_LIBRARY=/nonexistent", \
        "FERRY_CUBLAS_LIBRARY=/nonexistent"

/* Whether the test has just been run in a process that has only the built-in kernels. */
static bool ran_without_libraries(const char *test) {
    if (!test_is_child())
        test_rerun(test, WORDS(NO_LIBRARIES));
    return !test_is_child();
}

/* Each kernel, on both sides of its tile sizes, and with its inner axis cut into parts. */
static void check_each_path(fy_dtype dtype) {
    static const int64_t sizes[][3] = {{3, 4, 5},     {1, 1100, 70},  {70, 1, 300}, {67, 81, 35},
                                       {37, 3, 41},   {13, 270, 519}, {40, 33, 1},  {1, 1, 140000},
                                       {9, 35, 9000}, {1, 20, 9000},  {171, 1, 27}, {90, 1, 3},
                                       {1, 6, 1001},  {50, 3, 300},   {5, 45, 40}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_size(dtype, sizes[i][0], sizes[i][1], sizes[i][2], PLAIN, PLAIN);
        check_size(dtype, sizes[i][0], sizes[i][1], sizes[i][2], TRANSPOSED, TRANSPOSED);
    }
}

static void check_each_pair_of_forms(fy_dtype dtype) {
    for (form a = PLAIN; a < FORMS; a++)
        for (form b = PLAIN; b < FORMS; b++)
            check_size(dtype, 43, 70, 29, a, b);
}

static void multiplies_known_matrices(void **state) {
    fy_tensor *a = TENSOR(FY_F32, FY_DIMS(2, 3), 1, 2, 3, 4, 5, 6);
    fy_tensor *row = VECTOR(FY_F32, 1, -1);
    fy_tensor *column = VECTOR(FY_F32, 1, 0, 2);
    assert_values(fy_matmul(a, fy_transpose(a)), 14, 32, 32, 77);
    assert_values(fy_matmul(a, column), 7, 16);
    assert_values(fy_matmul(row, a), -3, -3, -3);
    assert_values(fy_matmul(column, column), 5);
    assert_shape(fy_matmul(a, column), FY_DIMS(2));
    assert_shape(fy_matmul(row, a), FY_DIMS(3));
    assert_shape(fy_matmul(column, column), FY_NO_DIMS);
    assert_shape(fy_matmul(tensor_counting(FY_F32, FY_DIMS(5, 1, 2, 3)),
                           tensor_counting(FY_F32, FY_DIMS(4, 3, 6))),
                 FY_DIMS(5, 4, 2, 6));
}

static const fyi_backend *real_backend;
static int library_products;
static int tf32_requests;

static fy_status count_product(fy_device *device, const fyi_gemm *gemm, bool *done) {
    fy_status status = real_backend->gemm(device, gemm, done);
    library_products += *done;
    tf32_requests += gemm->allow_tf32;
    return status;
}

static int products_done_by_the_library(const fy_tensor *a) {
    real_backend = test_device()->backend;
    fyi_backend counting = *real_backend;
    counting.gemm = count_product;
    library_products = tf32_requests = 0;
    test_device()->backend = &counting;
    fy_matmul(a, a);
    fy_matmul_with(a, fy_transpose(a), &(fy_matmul_options){sizeof(fy_matmul_options), true});
    test_device()->backend = real_backend;
    return library_products;
}

/* Has the library take small products too, even if it has narrower vectors than the CPU could use.
 * Returns the real tuning. */
static fyi_tuning favour_the_library(void) {
    fyi_tuning *tuning = &test_device()->tuning;
    fyi_tuning real = *tuning;
    tuning->library_reuse = tuning->cached_library_reuse = tuning->library_work = 1;
    if (test_on_cpu())
        tuning->vector_bytes = fyi_min(tuning->vector_bytes, 32);
    return real;
}

static void the_cpu_keeps_products_that_would_not_repay_copies(void **state) {
    if (test_device() != test_cpu() || !test_device()->backend->gemm_provider(test_device()))
        SKIP("the choice between the built-in kernels and a BLAS");
    static const struct {
        fyi_gemm gemm;
        bool library;
    } cases[] = {{{FY_F32, 1, 20, 20, 20}, false},      {{FY_F32, 1, 40, 40, 40}, true},
                 {{FY_F64, 1, 1 << 20, 64, 64}, false}, {{FY_F64, 1, 2000, 2000, 128}, true},
                 {{FY_F32, 1, 2000, 2000, 16}, false},  {{FY_C64, 1, 20, 20, 20}, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %d", (int)i);
        assert_int_equal(fyi_gemm_wants_library(test_device(), &cases[i].gemm), cases[i].library);
    }
}

static void a_blas_with_narrower_vectors_gets_only_complex_products(void **state) {
    if (!test_on_cpu() || test_cpu()->tuning.vector_bytes < 64 ||
        strcmp(test_properties(test_cpu()).matmul_provider, "OpenBLAS") != 0)
        SKIP("OpenBLAS's AVX2 kernels beside AVX-512, one of which this device lacks");
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("OPENBLAS_CORETYPE=Haswell", "FERRY_BLAS_LIBRARY"));
        return;
    }
    fy_tensor *a = tensor_counting(FY_F32, FY_DIMS(200, 200));
    assert_int_equal(products_done_by_the_library(a), 0);
    assert_int_equal(products_done_by_the_library(fy_astype(a, FY_C64)), 2);
}

static void uses_the_library_that_it_names(void **state) {
    test_needs_speed();
    fyi_tuning real = favour_the_library();
    const char *provider = test_properties(test_device()).matmul_provider;
    if (test_device()->identity.family == FYI_FAMILY_POCL)
        assert_string_equal(provider,
                            test_device()->capabilities.gpu_shaped ? "CLBlast" : "built-in");
    assert_int_equal(products_done_by_the_library(tensor_counting(FY_F32, FY_DIMS(40, 40))),
                     strcmp(provider, "built-in") != 0 ? 2 : 0);
    assert_int_equal(tf32_requests, library_products / 2);
    check_each_pair_of_forms(FY_F32);
    check_size(FY_F32, 40, 33, 1, PLAIN, PLAIN);
    check_size(FY_F32, 40, 33, 1, TRANSPOSED, TRANSPOSED);
    test_device()->tuning = real;
}

static void libraries_take_each_float_type_and_batches(void **state) {
    test_needs_speed();
    if (!test_exhaustive())
        SKIP("a driver's library compiles for seconds a type; FERRY_TEST_FULL=1 runs this");
    fyi_tuning real = favour_the_library();
    for (fy_dtype dtype = FY_F16; dtype <= FY_C128; dtype++) {
        if (!test_has_type(dtype))
            continue;
        check_each_pair_of_forms(dtype);
        check_product(dtype, FY_DIMS(3, 130, 140), PADDED, FY_DIMS(3, 140, 135), TRANSPOSED);
        check_product(dtype, FY_DIMS(130, 140), PLAIN, FY_DIMS(2, 140, 135), PLAIN);
    }
    check_size(FY_F32, 256, 257, 258, SCATTERED, SCATTERED);
    test_device()->tuning = real;
}

static void built_in_kernels_take_each_type(void **state) {
    test_needs_speed();
    if (ran_without_libraries(__func__))
        return;
    assert_string_equal(test_properties(test_device()).matmul_provider, "built-in");
    fy_dtype complex_type = test_device()->capabilities.fp64 ? FY_C128 : FY_C64;
    FOR_EACH_TYPE (dtype) {
        bool covering =
            dtype == FY_F32 || dtype == FY_F16 || dtype == FY_I8 || dtype == complex_type;
        if (test_has_type(dtype) && (covering || test_exhaustive()))
            check_each_path(dtype);
    }
}

static void built_in_kernels_take_views_and_large_tiles(void **state) {
    test_needs_speed();
    if (ran_without_libraries(__func__))
        return;
    check_each_pair_of_forms(FY_F32);
    check_size(FY_F32, 1030, 1027, 9, PLAIN, TRANSPOSED);
    check_size(FY_F32, 1700, 260, 3, PADDED, PLAIN);
    check_size(FY_F32, 130, 140, 600, TRANSPOSED, PADDED);
}

/* Operands that are read in place or packed, short tiles, edges, and rows that tiles overrun. */
static void random_thin_products(void **state) {
    test_needs_speed();
    if (ran_without_libraries(__func__))
        return;
    for (int i = 0; i < 400; i++) {
        int64_t sides[3] = {test_random_int(1, 20), test_random_int(1, 20), test_random_int(1, 70)};
        sides[i % 3] = test_random_int(1, 600);
        check_size(test_exhaustive() && i % 2 ? FY_I64 : FY_F32, sides[0], sides[1], sides[2],
                   (form)test_random_int(0, FORMS), (form)test_random_int(0, FORMS));
    }
    check_size(FY_F32, 13, 8300, 8, PLAIN, PLAIN);
    for (int i = 0; i < 12; i++)
        check_size(FY_F32, test_random_int(2, 13), test_random_int(1024, 1400),
                   test_random_int(1, 90), (form)test_random_int(0, FORMS), i % 2 ? PLAIN : PADDED);
}

/* Keeps the built-in kernels in this process, where a simulator's reports are seen. Returns the
 * real tuning. */
static fyi_tuning shun_the_library(void) {
    fyi_tuning real = test_device()->tuning;
    test_device()->tuning.library_work = FY_NO_LIBRARY_WORK;
    return real;
}

/* Rows of whole quads begin aligned, or not, and end within a tile and within a quad. */
static void check_alignments(fy_dtype dtype, int64_t m, int64_t n, int64_t k) {
    static const form forms[] = {PLAIN, TRANSPOSED, CROPPED, SHIFTED};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        check_size(dtype, m, n, k, forms[i], forms[i]);
        check_size(dtype, m, n, k, forms[i], forms[(i + 1) % COUNT_OF(forms)]);
    }
    check_size(dtype, m, n - 1, k - 3, CROPPED, CROPPED);
}

static void operands_of_any_alignment(void **state) {
    fyi_tuning real = shun_the_library();
    FOR_EACH_TYPE (dtype) {
        if (!test_has_type(dtype) || !(dtype == FY_F32 || dtype == FY_F16 || test_exhaustive()))
            continue;
        check_alignments(dtype, 36, 28, 20);
        check_alignments(dtype, 1, 132, 132);
        if (dtype != FY_F16 || test_exhaustive())
            check_alignments(dtype, 3, 76, 80);
    }
    check_size(FY_F32, 1, 1, 20001, PLAIN, PLAIN);
    check_size(FY_I8, 36, 28, 20, PLAIN, PLAIN);
    test_device()->tuning = real;
}

/* A GPU takes these for products that fill it. */
static void flat_and_tall_tiles(void **state) {
    fyi_tuning real = shun_the_library();
    test_device()->tuning.product_tiles = 1;
    for (form how = PLAIN; how <= TRANSPOSED; how++) {
        check_size(FY_F32, 12, 72, 24, how, how);
        check_size(FY_F32, 71, 13, 23, how, how);
    }
    if (test_exhaustive()) {
        check_alignments(FY_F32, 12, 72, 24);
        check_alignments(FY_F32, 72, 12, 24);
    }
    test_device()->tuning = real;
}

static uint64_t digest_in_tiles(const fy_tensor *a, const fy_tensor *b, int64_t rows,
                                int64_t columns, int64_t depth) {
    fyi_tuning *tuning = &test_device()->tuning;
    fyi_tuning real = *tuning;
    tuning->product_rows = rows;
    tuning->product_columns = columns;
    tuning->product_depth = depth;
    tuning->product_tiles = 1;
    uint64_t digest = digest_of(fy_matmul(a, b));
    *tuning = real;
    return digest;
}

static void the_tile_changes_no_bit(void **state) {
    if (!test_device()->capabilities.gpu_shaped)
        SKIP("the tiles of the GPU shape");
    /* No library takes a reversed operand. */
    fy_tensor *a = fy_flip(tensor_random(FY_F32, FY_DIMS(125, 20), -1, 1), FY_DIMS(0));
    fy_tensor *b = tensor_random(FY_F32, FY_DIMS(20, 120), -1, 1);
    uint64_t usual = digest_of(fy_matmul(a, b));
    for (int tile = 0; tile < (test_full() ? 8 : 1); tile++) {
        test_context("tile %d", tile);
        assert_int_equal(
            digest_in_tiles(a, b, tile & 1 ? 4 : 8, tile & 2 ? 4 : 8, tile & 4 ? 16 : 8), usual);
    }
}

/* A second launch adds up the parts of a long inner axis, which are few beside the matrix. */
static void a_few_vectors_take_a_gpu_little_workspace(void **state) {
    if (!test_device()->capabilities.gpu_shaped)
        SKIP("the counts of the GPU shape");
    test_needs_speed();
    fy_tensor *matrix = tensor_random(FY_F32, FY_DIMS(1024, 1024), -1, 1);
    fy_tensor *layouts[] = {matrix, fy_transpose(matrix)};
    for (int i = 0; i < 4; i++) {
        int64_t rows = i < 2 ? 1 : 4;
        fy_tensor *vectors = tensor_random(FY_F32, FY_DIMS(rows, 1024), -1, 1);
        assert_ok(fy_memory_reset_peaks(test_device()));
        fy_counters before = test_counters(test_device());
        assert_made(fy_matmul(vectors, layouts[i % 2]));
        assert_ok(fy_synchronize(test_device()));
        assert_at_most(test_counters_since(test_device(), before).launches, i % 2 ? 1 : 2);
        fy_memory_stats stats = test_memory_stats(test_device());
        assert_at_most(stats.peak_used - stats.used, rows * 1024 * 1024 * sizeof(float) / 32);
    }
}

static fy_dims random_stack(fy_dims batch, int64_t rows, int64_t columns) {
    fy_dims shape = {0};
    for (int64_t axis = test_random_int(0, batch.count + 1); axis < batch.count; axis++)
        shape.values[shape.count++] = test_random_int(0, 3) ? batch.values[axis] : 1;
    shape.values[shape.count++] = rows;
    shape.values[shape.count++] = columns;
    return shape;
}

static void random_batches_broadcast(void **state) {
    test_needs_speed();
    if (ran_without_libraries(__func__))
        return;
    static const int64_t lengths[] = {1, 2, 3, 7, 16, 35};
    for (int i = 0; i < 200; i++) {
        fy_dims batch =
            FY_DIMS(test_random_int(1, 4), test_random_int(1, 3), test_random_int(1, 5));
        int64_t k = lengths[test_random_int(0, 6)];
        fy_dims a = i % 7 ? random_stack(batch, lengths[test_random_int(0, 6)], k) : FY_DIMS(k);
        fy_dims b = i % 5 ? random_stack(batch, k, lengths[test_random_int(0, 6)]) : FY_DIMS(k);
        check_product(FY_F32, a, (form)test_random_int(0, FORMS), b,
                      (form)test_random_int(0, FORMS));
    }
}

static void results_ignore_the_thread_count(void **state) {
    test_needs_speed();
    if (ran_without_libraries(__func__))
        return;
    static const int64_t sizes[][3] = {
        {200, 300, 400}, {10, 10, 50000}, {1, 700, 900}, {30000, 5, 20}, {900, 1, 700}};
    int *units = &test_device()->capabilities.compute_units;
    int real_units = *units;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        fy_tensor *a = tensor_random(FY_F32, FY_DIMS(sizes[i][0], sizes[i][2]), -1, 1);
        fy_tensor *b = tensor_random(FY_F32, FY_DIMS(sizes[i][2], sizes[i][1]), -1, 1);
        fy_tensor *usual = fy_matmul(a, b);
        for (*units = 1; *units < 40; *units = *units * 3 + 2)
            assert_same_bits(fy_matmul(a, b), usual);
        *units = real_units;
    }
}

static void check_small_groups(void) {
    check_size(FY_F32, 67, 81, 35, PLAIN, TRANSPOSED);
    check_size(FY_F32, 1, 1, 40000, PLAIN, PLAIN);
}

static void takes_small_work_groups(void **state) {
    if (test_is_child()) {
        check_small_groups();
    } else if (test_device()->capabilities.gpu_shaped) {
        test_rerun(__func__, WORDS(NO_LIBRARIES, "POCL_MAX_WORK_GROUP_SIZE=1"));
        test_rerun(__func__, WORDS(NO_LIBRARIES, "POCL_MAX_WORK_GROUP_SIZE=8"));
    } else {
        check_small_groups();
    }
}

static void reads_views_where_they_lie(void **state) {
    fy_tensor *a = make_operand(FY_F32, FY_DIMS(40, 50), TRANSPOSED).tensor;
    fy_tensor *b = make_operand(FY_F32, FY_DIMS(50, 60), SCATTERED).tensor;
    fy_tensor *repeated = fy_broadcast_to(VECTOR(FY_F32, 2), FY_DIMS(40, 50));
    fy_counters before = test_counters(test_device());
    assert_made(fy_matmul(a, b));
    fy_tensor *squares = fy_matmul(repeated, fy_transpose(repeated));
    assert_int_equal(test_counters_since(test_device(), before).launches, 2);
    assert_all(squares, 200);
}

static void fill_the_pool_with_nan(fy_dims shape) {
    double *values = test_memory((size_t)dims_product(shape) * sizeof *values);
    for (int64_t i = 0; i < dims_product(shape); i++)
        values[i] = NAN;
    fy_scope scope = fy_scope_begin();
    for (int i = 0; i < 4; i++)
        tensor_of(FY_F32, shape, values);
    fy_scope_end(scope, NULL);
}

static void never_reads_the_old_output(void **state) {
    for (int64_t n = 2; n <= 50; n += 48) {
        fy_tensor *ones = fy_ones(test_device(), FY_F32, FY_DIMS(n, n));
        assert_ok(fy_eval(1, &ones));
        fill_the_pool_with_nan(FY_DIMS(n, n));
        assert_all(fy_matmul(ones, ones), (double)n);
        fill_the_pool_with_nan(FY_DIMS(n));
        assert_all(fy_matmul(ones, fy_select(ones, 0, 0)), (double)n);
    }
}

static void takes_empty_axes(void **state) {
    fy_tensor *wide = fy_ones(test_device(), FY_F32, FY_DIMS(0, 3));
    fy_tensor *tall = fy_ones(test_device(), FY_F32, FY_DIMS(2, 0));
    fill_the_pool_with_nan(FY_DIMS(2, 3));
    assert_values(fy_matmul(tall, wide), 0, 0, 0, 0, 0, 0);
    assert_shape(fy_matmul(wide, tensor_counting(FY_F32, FY_DIMS(3, 4))), FY_DIMS(0, 4));
    assert_shape(
        fy_matmul(fy_ones(test_device(), FY_F32, FY_DIMS(0, 2, 3)), VECTOR(FY_F32, 1, 2, 3)),
        FY_DIMS(0, 2));
}

static void keeps_nan_and_infinity_in_their_place(void **state) {
    double a[20 * 20] = {[0] = INFINITY, [399] = NAN};
    double expected[20 * 20] = {0};
    for (int j = 0; j < 20; j++) {
        expected[j] = INFINITY;
        expected[380 + j] = NAN;
    }
    fy_tensor *ones = fy_ones(test_device(), FY_F32, FY_DIMS(20, 20));
    assert_close(fy_matmul(tensor_of(FY_F32, FY_DIMS(20, 20), a), ones), 400, expected, 0, 0);
}

static void is_accurate_on_real_numbers(void **state) {
    test_needs_speed();
    static const int64_t sizes[][3] = {
        {50, 60, 700}, {1, 1, 1000000}, {1, 40, 20000}, {8, 8, 100000}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int64_t m = sizes[i][0], n = sizes[i][1], k = sizes[i][2];
        fy_tensor *a = tensor_random(FY_F32, FY_DIMS(m, k), 0, 1);
        fy_tensor *b = tensor_random(FY_F32, FY_DIMS(k, n), 0, 1);
        double *expected = test_memory((size_t)(m * n) * sizeof *expected);
        add_product(1, values_of(a), values_of(b), expected, m, n, k);
        assert_close(fy_matmul(a, b), (size_t)(m * n), expected, 3e-6, 0);
    }
}

static void promotes_wraps_and_takes_pending_operands(void **state) {
    fy_tensor *mixed = fy_matmul(VECTOR(FY_I32, 1, 2), fy_mul(VECTOR(FY_F32, 1, 2), fy_float(0.5)));
    assert_type(mixed, FY_F32);
    assert_values(mixed, 2.5);
    int64_t power = 1162261467; /* 3^19 */
    int64_t square;
    fy_tensor *large = VECTOR(FY_I64, (double)power, (double)power, (double)power);
    assert_ok(fy_item_int(fy_matmul(large, large), &square));
    assert_true(square == 4052555153018976267);
    assert_values(fy_matmul(VECTOR(FY_I8, 100, 100), VECTOR(FY_I8, 1, 1)), -56);
}

static void small_products_ignore_the_layout_on_a_driver(void **state) {
    if (!test_device()->backend->compile)
        SKIP("a driver's products of little work");
    static const int64_t sizes[][3] = {{4, 64, 64}, {1, 1, 1500}, {1, 30, 70}, {5, 1, 9}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int64_t m = sizes[i][0], n = sizes[i][1], k = sizes[i][2];
        fy_tensor *a = fy_transpose(tensor_random(FY_F32, FY_DIMS(k, m), -1, 1));
        fy_tensor *b = fy_transpose(tensor_random(FY_F32, FY_DIMS(n, k), -1, 1));
        fy_tensor *a_copy = tensor_of(FY_F32, FY_DIMS(m, k), values_of(a));
        fy_tensor *b_copy = tensor_of(FY_F32, FY_DIMS(k, n), values_of(b));
        assert_same_bits(fy_matmul(a, b), fy_matmul(a_copy, b_copy));
    }
}

static void a_sum_of_negative_zeros_is_zero(void **state) {
    assert_same_bits(fy_matmul(TENSOR(FY_F32, FY_DIMS(1, 2), -1, -2), VECTOR(FY_F32, 0, 0)),
                     VECTOR(FY_F32, 0));
}

static void tf32_stays_within_its_precision(void **state) {
    fy_tensor *a = tensor_random(FY_F32, FY_DIMS(48, 48), 0, 1);
    fy_matmul_options options = {.size = sizeof options, .allow_tf32 = true};
    assert_close(fy_matmul_with(a, a, &options), (size_t)48 * 48, values_of(fy_matmul(a, a)), 2e-3,
                 0);
}

static fyi_matrices matrices_of(const fy_tensor *x) {
    return (fyi_matrices){fyi_address_of(x), 0, fy_strides(x).values[0], fy_strides(x).values[1]};
}

static void check_update(int64_t m, int64_t n, int64_t k, form c_form) {
    test_context("updating %d by %d in form %d, depth %d", (int)m, (int)n, c_form, (int)k);
    operand a = make_operand(FY_F32, FY_DIMS(m, k), PADDED);
    operand b = make_operand(FY_F32, FY_DIMS(k, n), PADDED);
    operand c = make_operand(FY_F32, FY_DIMS(m, n), c_form);
    double *expected = test_memory((size_t)(m * n) * sizeof *expected);
    add_product(1, a.values, b.values, expected, m, n, k);
    for (int64_t i = 0; i < m * n; i++)
        expected[i] = -2 * expected[i] + 0.5 * c.values[i];
    fyi_gemm gemm = {FY_F32,
                     1,
                     m,
                     n,
                     k,
                     -2,
                     0.5,
                     matrices_of(a.tensor),
                     matrices_of(b.tensor),
                     matrices_of(c.tensor)};
    assert_ok(fyi_gemm_run(test_device(), &gemm));
    assert_close(c.tensor, (size_t)(m * n), expected, 0, 0);
}

static void updates_a_view_with_alpha_and_beta(void **state) {
    test_needs_speed();
    for (form how = PLAIN; how < FORMS; how++) {
        check_update(45, 70, 300, how);
        check_update(40, 5, 20, how);
        check_update(44, 72, 21, how);
        check_update(3, 72, 21, how);
        check_update(30, 1, 50, how);
        check_update(5, 6, 20000, how);
        check_update(20, 30, 0, how);
    }
    if (!test_is_child())
        test_rerun(__func__, WORDS(NO_LIBRARIES));
}

/* An axis of length 1 may have any stride, and so stands in for a matrix of gigabytes. */
static void takes_strides_beyond_32_bits(void **state) {
    for (int64_t m = 2; m <= 40; m += 38) {
        operand a = make_operand(FY_F32, FY_DIMS(m, 1), PLAIN);
        operand b = make_operand(FY_F32, FY_DIMS(1, 44), PLAIN);
        fy_tensor *c = make_operand(FY_F32, FY_DIMS(m, 44), PLAIN).tensor;
        double expected[40 * 44] = {0};
        add_product(1, a.values, b.values, expected, m, 44, 1);
        fyi_gemm gemm = {
            FY_F32,        1, m, 44, 1, 1, 0, matrices_of(a.tensor), matrices_of(b.tensor),
            matrices_of(c)};
        gemm.a.column_stride = gemm.b.row_stride = INT64_C(1) << 32;
        assert_ok(fyi_gemm_builtin(test_device(), &gemm, (fyi_forms){0}, (fyi_manner){0}));
        assert_close(c, (size_t)m * 44, expected, 0, 0);
    }
}

#ifndef _WIN32
static double resident_megabytes(void) {
    char *end;
    strtol(test_read_file("/proc/self/statm", NULL), &end, 10);
    return strtod(end, NULL) * (double)sysconf(_SC_PAGESIZE) / 0x1p20;
}

/* Each round could leak the megabytes of a result, a workspace or a compiled program. */
static void releasing_after_each_product_keeps_memory_flat(void **state) {
    test_needs_speed();
    if (access("/proc/self/statm", R_OK) != 0)
        SKIP("no /proc to read the process's memory from");
    if (!test_exhaustive())
        SKIP("each round compiles again on a driver; FERRY_TEST_FULL=1 runs this");
    const double *values = test_random_reals((size_t)512 * 64, -1, 1);
    fy_tensor *a = tensor_of(FY_F32, FY_DIMS(512, 64), values);
    double settled = 0;
    for (int round = 0; round < 110; round++) {
        fy_scope scope = fy_scope_begin();
        assert_made(fy_matmul(a, fy_transpose(a)));
        assert_ok(fy_synchronize(test_device()));
        fy_scope_end(scope, NULL);
        assert_ok(fy_release_caches(test_device()));
        fy_memory_stats stats = test_memory_stats(test_device());
        assert_int_equal(stats.reserved, stats.used);
        if (round == 9)
            settled = resident_megabytes();
    }
    assert_at_most(resident_megabytes() - settled, 32);
}
#endif

static void refuses_what_does_not_fit(void **state) {
    fy_tensor *a = tensor_counting(FY_F32, FY_DIMS(3, 2));
    assert_fails(fy_matmul(a, a), FY_ERR_SHAPE, "matmul: shapes (3, 2) and (3, 2) do not align");
    assert_fails(fy_matmul(a, fy_float(2)), FY_ERR_SHAPE, "(3, 2)", "()", "fy_mul");
    assert_fails(fy_matmul(tensor_counting(FY_F32, FY_DIMS(2, 1, 1)),
                           tensor_counting(FY_F32, FY_DIMS(3, 1, 1))),
                 FY_ERR_SHAPE, "(2, 1, 1)", "(3, 1, 1)", "broadcast");
    assert_fails(fy_matmul(VECTOR(FY_U64, 1), VECTOR(FY_I64, 1)), FY_ERR_TYPE, "u64", "i64");
    assert_fails(fy_matmul(fy_matmul(a, a), a), FY_ERR_SHAPE, "do not align");
    assert_fails(fy_matmul_with(a, a, &(fy_matmul_options){0}), FY_ERR_ARGUMENT, "size");
    fy_tensor *long_column = fy_broadcast_to(VECTOR(FY_F32, 1), FY_DIMS(INT64_C(1) << 40, 1));
    fy_error_clear();
    assert_null(fy_matmul(long_column, fy_transpose(long_column)));
    assert_contains(fy_error_message(), "matmul", "1099511627776");
    fy_tensor *elsewhere = fy_ones(test_second_device(), FY_F32, FY_DIMS(2));
    if (test_second_device() != test_device())
        assert_fails(fy_matmul(a, elsewhere), FY_ERR_DEVICE, fy_device_name(test_second_device()));
}

static void tensordot_pairs_axes(void **state) {
    /* The example of NumPy's manual. */
    fy_tensor *a = tensor_counting(FY_F32, FY_DIMS(3, 4, 5));
    fy_tensor *b = tensor_counting(FY_F32, FY_DIMS(4, 3, 2));
    fy_tensor *c = fy_tensordot(a, b, FY_DIMS(1, 0), FY_DIMS(0, -2));
    assert_shape(c, FY_DIMS(5, 2));
    assert_values(c, 4400, 4730, 4532, 4874, 4664, 5018, 4796, 5162, 4928, 5306);
    fy_tensor *pair = VECTOR(FY_F32, 1, 2);
    fy_tensor *outer = fy_tensordot(pair, VECTOR(FY_F32, 3, 4, 5), FY_NO_DIMS, FY_NO_DIMS);
    assert_shape(outer, FY_DIMS(2, 3));
    assert_values(outer, 3, 4, 5, 6, 8, 10);
    assert_values(fy_tensordot(a, a, FY_ALL_AXES, FY_ALL_AXES), 70210);
    assert_values(fy_tensordot(pair, fy_float(3), FY_NO_DIMS, FY_NO_DIMS), 3, 6);
    fy_tensor *empty = fy_ones(test_device(), FY_F32, FY_DIMS(0, 2));
    assert_values(fy_tensordot(empty, empty, FY_DIMS(0), FY_DIMS(0)), 0, 0, 0, 0);

    assert_fails(fy_tensordot(a, b, FY_DIMS(0, 1), FY_DIMS(0, 1)), FY_ERR_SHAPE, "(3, 4, 5)",
                 "(4, 3, 2)");
    assert_fails(fy_tensordot(a, b, FY_DIMS(0), FY_NO_DIMS), FY_ERR_SHAPE, "do not match");
    assert_fails(fy_tensordot(a, b, FY_DIMS(3), FY_DIMS(0)), FY_ERR_INDEX, "tensordot", "3");
    fy_tensor *deep = tensor_counting(FY_F32, FY_DIMS(1, 1, 1, 1, 1, 1, 1, 1, 1));
    assert_fails(fy_tensordot(deep, deep, FY_NO_DIMS, FY_NO_DIMS), FY_ERR_SHAPE, "18 axes");
}

static void vecdot_conjugates_and_broadcasts(void **state) {
    fy_tensor *a = tensor_counting(FY_F32, FY_DIMS(2, 3));
    assert_values(fy_vecdot(a, VECTOR(FY_F32, 1, 10, 100), -1), 210, 543);
    assert_values(fy_vecdot(a, TENSOR(FY_F32, FY_DIMS(2, 1), 1, 10), -2), 30, 41, 52);
    assert_values(fy_vecdot(VECTOR(FY_C64, 1, 2), VECTOR(FY_C64, 3, 4), -1), 11, -2);
    fy_tensor *wrapped = fy_vecdot(VECTOR(FY_I8, 100, 100), VECTOR(FY_I8, 1, 1), 0);
    assert_type(wrapped, FY_I8);
    assert_values(wrapped, -56);
    /* The products overflow f16, and their sum does not. */
    assert_values(fy_vecdot(VECTOR(FY_F16, 300, 300), VECTOR(FY_F16, 300, -299), -1), 300);
    assert_fails(fy_vecdot(a, VECTOR(FY_F32, 1), -1), FY_ERR_SHAPE, "(2, 3)", "(1,)");
    assert_fails(fy_vecdot(a, VECTOR(FY_F32, 1, 2), -2), FY_ERR_INDEX, "vecdot", "-2");
}

/* Libraries take other routes for matrices that are large and a whole number of tiles. */
static void large_batches_keep_their_offsets(void **state) {
    test_needs_speed();
    if (!test_full())
        SKIP("batches of large products, which run under FERRY_TEST_FULL=1");
    int64_t n = test_properties(test_device()).is_gpu ? 2048 : 1024;
    fy_tensor *identity = fy_eye(test_device(), FY_F32, n, n, 0);
    fy_tensor *identities = fy_stack(FY_LIST(identity, identity), 0);
    fy_tensor *all = tensor_counting(FY_F32, FY_DIMS(3, n, n));
    assert_same_bits(fy_matmul(identities, fy_view(all, "1:")), fy_view(all, "1:"));
    assert_same_bits(fy_matmul(identities, fy_view(all, "::2")), fy_view(all, "::2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(multiplies_known_matrices),
        TEST(the_cpu_keeps_products_that_would_not_repay_copies),
        TEST(a_blas_with_narrower_vectors_gets_only_complex_products),
        TEST(uses_the_library_that_it_names),
        TEST(libraries_take_each_float_type_and_batches),
        TEST(built_in_kernels_take_each_type),
        TEST(built_in_kernels_take_views_and_large_tiles),
        TEST(random_thin_products),
        TEST(operands_of_any_alignment),
        TEST(flat_and_tall_tiles),
        TEST(the_tile_changes_no_bit),
        TEST(a_few_vectors_take_a_gpu_little_workspace),
        TEST(random_batches_broadcast),
        TEST(results_ignore_the_thread_count),
        TEST(takes_small_work_groups),
        TEST(reads_views_where_they_lie),
        TEST(never_reads_the_old_output),
        TEST(takes_empty_axes),
        TEST(keeps_nan_and_infinity_in_their_place),
        TEST(is_accurate_on_real_numbers),
        TEST(promotes_wraps_and_takes_pending_operands),
        TEST(small_products_ignore_the_layout_on_a_driver),
        TEST(a_sum_of_negative_zeros_is_zero),
        TEST(tf32_stays_within_its_precision),
        TEST(updates_a_view_with_alpha_and_beta),
        TEST(takes_strides_beyond_32_bits),
        POSIX_TEST(releasing_after_each_product_keeps_memory_flat),
        TEST(refuses_what_does_not_fit),
        TEST(tensordot_pairs_axes),
        TEST(vecdot_conjugates_and_broadcasts),
        TEST(large_batches_keep_their_offsets),
    };
    int failures = RUN_TESTS(tests);
    return failures + run_einsum_tests();
}
