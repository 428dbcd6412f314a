/* The cuSOLVER hook on the stand-in: what reaches it, its results, and its failures. */
#include "log.h"

#include "stand_in/stand_in.h"

#define SIDE 128

#define FOR_EACH_WORK_TYPE(name)                          \
    for (fy_dtype name = FY_F32; name <= FY_C128; name++) \
        if (test_full() || name == FY_F32 || name == FY_C128)

/* How many calls of cuSOLVER there have been since this was last asked. */
static long calls(void) {
    static long counted;
    long before = counted;
    counted = stand_in_count.factorisations;
    return counted - before;
}

/* References are worked out on "cpu", in c128. */
static fy_tensor *wide(const fy_tensor *x) {
    return fy_astype(fy_to(x, test_cpu()), FY_C128);
}

static fy_tensor *adjoint(const fy_tensor *x) {
    return fy_conj(fy_transpose(x));
}

static fy_tensor *placed(const fy_tensor *x, fy_dtype dtype) {
    return fy_to(fy_astype(type_is_complex(dtype) ? x : fy_real(x), dtype), test_device());
}

static fy_tensor *identity(int64_t side) {
    return fy_eye(test_cpu(), FY_C128, side, side, 0);
}

static fy_tensor *noise(fy_dtype dtype, fy_dims shape) {
    return wide(tensor_random(dtype, shape, -1, 1));
}

static fy_tensor *definite(fy_dtype dtype, fy_dims shape) {
    fy_tensor *x = noise(dtype, shape);
    return fy_add(fy_add(x, adjoint(x)), fy_mul(identity(fy_dim(x, -1)), fy_float(64)));
}

static fy_tensor *with_element(const fy_tensor *x, const char *place, double value) {
    fy_tensor *copy = fy_copy(x);
    assert_ok(fy_assign(fy_view(copy, place), fy_float(value)));
    return copy;
}

static void check_near(const fy_tensor *got, const fy_tensor *wanted, fy_dtype dtype) {
    double error = values_of(fy_max(fy_abs(fy_sub(got, wanted)), FY_ALL_AXES, false))[0];
    double largest = values_of(fy_max(fy_abs(wanted), FY_ALL_AXES, false))[0];
    assert_at_most(error / largest, 256 * type_epsilon(dtype));
}

static void check_orthonormal(const fy_tensor *columns) {
    check_near(fy_matmul(adjoint(wide(columns)), wide(columns)), identity(fy_dim(columns, -1)),
               fy_dtype_of(columns));
}

/* The rows are reversed, so that LU has to swap them. */
static void check_solve(fy_dtype dtype, fy_dims shape, double scale) {
    fy_tensor *a =
        placed(fy_mul(fy_flip(definite(dtype, shape), FY_DIMS(-2)), fy_float(scale)), dtype);
    fy_tensor *b = placed(fy_mul(noise(dtype, FY_DIMS(fy_dim(a, -1), 2)), fy_float(scale)), dtype);
    check_near(fy_matmul(wide(a), wide(fy_solve(a, b))), wide(b), dtype);
}

/* The other triangle, and the imaginary parts of the diagonal, are not to be read. */
static fy_tensor *with_rubbish(const fy_tensor *x, fy_dtype dtype) {
    fy_tensor *rubbish = fy_triu(fy_full(test_cpu(), FY_C128, fy_shape(x), fy_float(NAN)), 1);
    fy_tensor *imaginary = fy_make_complex(fy_float(0), fy_real(identity(fy_dim(x, -1))));
    return placed(fy_add(fy_add(x, rubbish), imaginary), dtype);
}

static void check_cholesky(fy_dtype dtype, fy_dims shape) {
    fy_tensor *x = definite(dtype, shape);
    fy_tensor *l = wide(fy_cholesky(with_rubbish(x, dtype), false));
    assert_all(fy_triu(l, 1), 0);
    check_near(fy_matmul(l, adjoint(l)), x, dtype);
}

static void check_qr(const fy_tensor *x, bool complete) {
    fy_tensor *q;
    fy_tensor *r;
    assert_ok(fy_qr(x, complete, &q, &r));
    int64_t rows = fy_dim(x, -2);
    assert_int_equal(fy_dim(q, -1), complete || rows < fy_dim(x, -1) ? rows : fy_dim(x, -1));
    assert_all(fy_tril(wide(r), -1), 0);
    check_orthonormal(q);
    fy_tensor *sizes = fy_max(fy_abs(wide(x)), FY_DIMS(-2), true);
    check_near(fy_div(fy_matmul(wide(q), wide(r)), sizes), fy_div(wide(x), sizes), fy_dtype_of(x));
}

static void check_svd(const fy_tensor *x, bool full) {
    fy_tensor *u;
    fy_tensor *values;
    fy_tensor *vh;
    assert_ok(fy_svd(x, full, &u, &values, &vh));
    int64_t k = fy_dim(values, -1);
    assert_int_equal(fy_dim(u, -1), full ? fy_dim(x, -2) : k);
    assert_int_equal(fy_dim(vh, -2), full ? fy_dim(x, -1) : k);
    check_orthonormal(u);
    check_orthonormal(fy_transpose(vh));
    fy_tensor *scaled =
        fy_mul(fy_slice(wide(u), -1, 0, k, 1), fy_expand_dims(wide(values), FY_DIMS(-2)));
    check_near(fy_matmul(scaled, fy_slice(wide(vh), -2, 0, k, 1)), wide(x), fy_dtype_of(x));
}

static void check_eigh(fy_dtype dtype, fy_dims shape, double scale) {
    fy_tensor *x = noise(dtype, shape);
    fy_tensor *values;
    fy_tensor *vectors;
    x = fy_mul(fy_add(x, adjoint(x)), fy_float(scale));
    assert_ok(fy_eigh(with_rubbish(x, dtype), &values, &vectors));
    check_orthonormal(vectors);
    fy_tensor *scaled = fy_mul(wide(vectors), fy_expand_dims(wide(values), FY_DIMS(-2)));
    check_near(fy_matmul(scaled, adjoint(wide(vectors))), x, dtype);
}

static fy_tensor *square(void) {
    return tensor_random(FY_F32, FY_DIMS(SIDE, SIDE), -1, 1);
}

/* This comes first. Each method has a known answer for each type. */
static void each_method_is_checked_once(void **state) {
    assert_string_equal(fy_linalg_provider(test_device()), "cuSOLVER");
    start_log();
    for (int round = 0; round < 2; round++) {
        check_solve(FY_F32, FY_DIMS(SIDE, SIDE), 1);
        assert_int_equal(calls(), round ? 1 : 2);
        check_cholesky(FY_F32, FY_DIMS(SIDE, SIDE));
        assert_int_equal(calls(), round ? 1 : 2);
        check_qr(square(), false);
        assert_int_equal(calls(), round ? 2 : 4);
        check_svd(square(), false);
        assert_int_equal(calls(), round ? 1 : 3);
        check_eigh(FY_F32, FY_DIMS(SIDE, SIDE), 1);
        assert_int_equal(calls(), round ? 1 : 3);
    }
    assert_string_equal(logged, "");
}

static void stacks_of_each_type_and_shape_are_right(void **state) {
    start_log();
    FOR_EACH_WORK_TYPE(dtype) {
        test_context("%s", fy_dtype_name(dtype));
        calls();
        check_solve(dtype, FY_DIMS(2, 257, 257), 1);
        check_cholesky(dtype, FY_DIMS(2, 257, 257));
        check_qr(tensor_random(dtype, FY_DIMS(2, 300, 240), -1, 1), true);
        check_qr(fy_transpose(tensor_random(dtype, FY_DIMS(900, 50), -1, 1)), false);
        check_svd(tensor_random(dtype, FY_DIMS(2, 50, 900), -1, 1), false);
        check_svd(tensor_random(dtype, FY_DIMS(2, 1, 260, 90), -1, 1), true);
        check_eigh(dtype, FY_DIMS(2, SIDE, SIDE), 1);
        assert_true(calls() >= 16);
    }
    assert_string_equal(logged, "");
}

static void a_wide_lu_has_the_pivots_of_the_host(void **state) {
    fy_tensor *x = tensor_random(FY_C128, FY_DIMS(120, 150), -1, 1);
    fy_tensor *got[2];
    fy_tensor *wanted[2];
    calls();
    assert_ok(fy_lu_factor(x, &got[0], &got[1]));
    assert_true(calls() > 0);
    assert_ok(fy_lu_factor(wide(x), &wanted[0], &wanted[1]));
    assert_same_bits(got[1], wanted[1]);
    check_near(wide(got[0]), wanted[0], FY_C128);
}

static void small_matrices_large_stacks_and_determinants_are_declined(void **state) {
    calls();
    check_solve(FY_F32, FY_DIMS(SIDE - 1, SIDE - 1), 1);
    check_cholesky(FY_F32, FY_DIMS(2, SIDE, SIDE));
    assert_made(fy_det(square()));
    assert_int_equal(calls(), 0);
}

static void matrices_stay_on_the_card(void **state) {
    fy_tensor *x = square();
    fy_tensor *q;
    fy_counters before = test_counters(test_device());
    assert_ok(fy_qr(x, false, &q, NULL));
    assert_int_equal(test_counters_since(test_device(), before).downloads, 0);
    fy_tensor *values = fy_svdvals(x);
    assert_at_most(test_counters_since(test_device(), before).downloaded_bytes,
                   2 * sizeof(int32_t));
    fy_tensor *squares = fy_square(wide(values));
    check_near(fy_sum(squares, FY_ALL_AXES, false), fy_sum(fy_square(wide(x)), FY_ALL_AXES, false),
               FY_F32);
    assert_same_bits(fy_svdvals(x), values);
}

static void the_ends_of_the_range_are_right(void **state) {
    fy_tensor *x = noise(FY_F32, FY_DIMS(SIDE, SIDE));
    fy_tensor *sizes = fy_exp(fy_linspace(test_cpu(), FY_F64, -83, 83, SIDE, true));
    check_qr(placed(fy_mul(x, sizes), FY_F32), false);
    check_svd(placed(fy_mul(x, fy_float(0x1p120)), FY_F32), false);
    check_eigh(FY_F32, FY_DIMS(SIDE, SIDE), 0x1p100);
    assert_all(fy_svdvals(fy_zeros(test_device(), FY_F32, FY_DIMS(SIDE, SIDE))), 0);
    start_log();
    check_solve(FY_F32, FY_DIMS(SIDE, SIDE), 0x1p121);
    assert_contains(logged, "note", "near an end of the range");
}

static void bad_values_are_reported_as_on_other_devices(void **state) {
    fy_tensor *x = definite(FY_F32, FY_DIMS(SIDE, SIDE));
    assert_fails(fy_inv(placed(with_element(x, ":, 70", 0), FY_F32)), FY_ERR_NUMERIC,
                 "inv: the matrix is singular: pivot 70 is zero");
    assert_fails(fy_cholesky(placed(with_element(x, "90, 90", -1), FY_F32), false), FY_ERR_NUMERIC,
                 "cholesky: the matrix is not positive definite: pivot 90 is not positive");
    fy_tensor *spoilt = placed(with_element(x, "9, 5", NAN), FY_F32);
    calls();
    assert_fails(fy_cholesky(spoilt, false), FY_ERR_NUMERIC, "pivot 9 is not positive");
    assert_true(isnan(values_of(fy_inv(spoilt))[0]));
    fy_tensor *stack = definite(FY_F32, FY_DIMS(2, 2, SIDE, SIDE));
    stack = placed(with_element(stack, "1, :, 9, 5", INFINITY), FY_F32);
    assert_fails(fy_svdvals(stack), FY_ERR_NUMERIC,
                 "svdvals: matrix (1, 0) of the stack holds an infinity or a NaN");
    assert_fails(fy_eigvalsh(stack), FY_ERR_NUMERIC, "eigvalsh: matrix (1, 0)", "infinity");
    assert_int_equal(calls(), 0);
    fy_tensor *r;
    assert_ok(fy_qr(spoilt, false, NULL, &r));
    assert_true(isfinite(values_of(fy_view(r, "4, 4"))[0]));
    assert_true(isnan(values_of(fy_view(r, "5, 5"))[0]));
    plant("DIVERGING", stand_in_count.iterations + 2);
    assert_fails(fy_eigvalsh(fy_view(stack, "0")), FY_ERR_NUMERIC, "eigvalsh: matrix (1",
                 "kept the iteration from converging");
}

static void a_recorded_qr_has_the_same_bits(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, NULL);
        return;
    }
    fy_tensor *x = square();
    fy_tensor *got[2];
    fy_tensor *wanted[2];
    fy_recording *step = fy_record_begin(test_device());
    assert_ok(fy_qr(x, false, &got[0], &got[1]));
    assert_ok(fy_record_end(step));
    for (int round = 0; round < 2; round++) {
        fy_tensor *earlier = fy_copy(x);
        assert_ok(fy_assign(x, square()));
        assert_ok(fy_release_caches(test_device()));
        calls();
        assert_ok(fy_replay(step, 1));
        assert_int_equal(calls(), 2);
        assert_ok(fy_qr(x, false, &wanted[0], &wanted[1]));
        assert_same_bits(got[0], wanted[0]);
        assert_same_bits(got[1], wanted[1]);
        fy_free(earlier);
    }
    fy_recording_free(step);
}

static void check_each_method(void) {
    check_solve(FY_F32, FY_DIMS(SIDE, SIDE), 1);
    check_cholesky(FY_F32, FY_DIMS(SIDE, SIDE));
    check_qr(square(), false);
    check_svd(square(), false);
    check_eigh(FY_F32, FY_DIMS(SIDE, SIDE), 1);
}

/* The error is that of TF32. The bits stand for LU, Cholesky, forming q, the SVD and eigh. */
static void wrong_answers_set_a_method_aside(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_STAND_IN_SOLVER_WRONG=59"));
        return;
    }
    start_log();
    check_each_method();
    assert_int_equal(logged_lines(), 5);
    assert_contains(logged, "warning", "cuSOLVER for LU in f32", "Cholesky", "QR", "the SVD",
                    "eigh", "does not give a known answer");
    calls();
    check_solve(FY_F32, FY_DIMS(SIDE, SIDE), 1);
    assert_int_equal(calls(), 0);
    assert_int_equal(logged_lines(), 5);
}

static void failing_calls_fall_back_with_the_matrix_intact(void **state) {
    start_log();
    plant("SOLVER_FAILING", stand_in_count.factorisations + 1);
    check_solve(FY_F32, FY_DIMS(SIDE, SIDE), 1);
    assert_contains(logged, "warning", "cuSOLVER gave error 2 for (128, 128) in f32");
    plant("SOLVER_FAILING", stand_in_count.factorisations + 1);
    check_svd(square(), false);
    plant("SOLVER_SIZE_ERROR", 9);
    check_cholesky(FY_F32, FY_DIMS(SIDE, SIDE));
    plant("SOLVER_SIZE_ERROR", 0);
    assert_ok(fy_release_caches(test_device()));
    assert_int_equal(stand_in_count.solver_objects, 0);
    plant("SOLVER_START_ERROR", 7);
    check_solve(FY_F32, FY_DIMS(SIDE, SIDE), 1);
    assert_int_equal(logged_lines(), 4);
    plant("SOLVER_START_ERROR", 2);
    assert_fails(fy_inv(square()), FY_ERR_MEMORY, "inv", "cuSOLVER");
    plant("SOLVER_START_ERROR", 0);
    calls();
    check_solve(FY_F32, FY_DIMS(SIDE, SIDE), 1);
    assert_int_equal(calls(), 1);
}

static void an_absent_or_wrong_library_is_done_without(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_CUSOLVER_LIBRARY=/no/such/file", "WORDS=/no/such/file",
                                   "LEVEL=note"));
        test_rerun(__func__, WORDS("FERRY_CUSOLVER_LIBRARY=" DRIVER_STUB,
                                   "WORDS=lacks cusolverDnCreate", "LEVEL=warning"));
        return;
    }
    start_log();
    assert_string_equal(fy_linalg_provider(test_device()), "built-in");
    check_solve(FY_F32, FY_DIMS(SIDE, SIDE), 1);
    assert_int_equal(calls(), 0);
    assert_int_equal(logged_lines(), 1);
    assert_contains(logged, getenv("LEVEL"), "cuSOLVER", getenv("WORDS"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_method_is_checked_once),
        TEST(stacks_of_each_type_and_shape_are_right),
        TEST(a_wide_lu_has_the_pivots_of_the_host),
        TEST(small_matrices_large_stacks_and_determinants_are_declined),
        TEST(matrices_stay_on_the_card),
        TEST(the_ends_of_the_range_are_right),
        TEST(a_recorded_qr_has_the_same_bits),
        TEST(wrong_answers_set_a_method_aside),
        TEST(an_absent_or_wrong_library_is_done_without),
        TEST(bad_values_are_reported_as_on_other_devices),
        TEST(failing_calls_fall_back_with_the_matrix_intact),
    };
    return RUN_TESTS(tests) + (stand_in_count.broken_rules > 0);
}
