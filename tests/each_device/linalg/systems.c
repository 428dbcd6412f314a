/* LU, Cholesky and what rests on them. Sizes straddle the kernels' block of 32. */
#include "model.h"

static void check_solve(fy_dtype dtype, fy_dims a_shape, fy_dims b_shape) {
    test_context("%s, %s and %s", fy_dtype_name(dtype), dims_text(a_shape), dims_text(b_shape));
    matrices a = random_matrices(dtype, a_shape);
    matrices b = random_matrices(dtype, b_shape);
    fy_tensor *given_a = upload(dtype, a);
    fy_tensor *given_b = upload(dtype, b);
    fy_tensor *x = fy_solve(given_a, given_b);
    assert_type(x, dtype);
    assert_product(dtype, a, read_matrices(x), b);
    assert_same_bits(given_a, upload(dtype, a));
    assert_same_bits(given_b, upload(dtype, b));
}

static void check_cholesky(fy_dtype dtype, fy_dims shape, bool upper) {
    test_context("%s, %s, upper %d", fy_dtype_name(dtype), dims_text(shape), upper);
    matrices a = definite_matrices(dtype, shape);
    matrices factor = read_matrices(fy_cholesky(upload(dtype, triangle_of(a, upper, true)), upper));
    matrices lower = upper ? adjoint(factor) : factor;
    FOR_EACH_ELEMENT(lower, n, i, j) {
        assert_true(j <= i || AT(lower, n, i, j) == 0);
        assert_true(j != i || (cimagl(AT(lower, n, i, j)) == 0 && creall(AT(lower, n, i, j)) > 0));
    }
    assert_product(dtype, lower, adjoint(lower), a);
}

/* It swaps the rows of `a`. */
static void check_factors(fy_dtype dtype, matrices a,
                          fy_status (*factor)(const fy_tensor *, fy_tensor **, fy_tensor **)) {
    fy_tensor *factors;
    fy_tensor *pivots;
    assert_ok(factor(upload(dtype, a), &factors, &pivots));
    assert_type(pivots, FY_I32);
    int64_t steps = a.rows < a.columns ? a.rows : a.columns;
    const double *rows = values_of(pivots);
    matrices both = read_matrices(factors);
    matrices l = zero_matrices(FY_DIMS(a.count, a.rows, steps));
    matrices u = zero_matrices(FY_DIMS(a.count, steps, a.columns));
    FOR_EACH_ELEMENT(u, n, i, j) {
        number swapped = AT(a, n, (int64_t)rows[n * steps + i], j);
        AT(a, n, (int64_t)rows[n * steps + i], j) = AT(a, n, i, j);
        AT(a, n, i, j) = swapped;
        AT(u, n, i, j) = j >= i ? AT(both, n, i, j) : 0;
    }
    FOR_EACH_ELEMENT(l, n, i, j) {
        AT(l, n, i, j) = j < i ? AT(both, n, i, j) : i == j;
        /* Complex pivots are compared by the sum of their parts. */
        assert_at_most(cabsl(AT(l, n, i, j)), type_is_complex(dtype) ? 1.415 : 1.000001);
    }
    assert_product(dtype, l, u, a);
}

static void check_lu(fy_dtype dtype, fy_dims shape) {
    test_context("%s, %s", fy_dtype_name(dtype), dims_text(shape));
    check_factors(dtype, random_matrices(dtype, shape), fy_lu_factor);
}

static void check_triangular(fy_dtype dtype, int64_t side, int64_t columns, unsigned form) {
    test_context("%s, %d by %d, form %u", fy_dtype_name(dtype), (int)side, (int)columns, form);
    fy_triangular_options options = {sizeof options, form & 1, form >> 1 & 1};
    bool by_columns = form >> 2 & 1;
    matrices a = definite_matrices(dtype, FY_DIMS(2, side, side));
    matrices b = random_matrices(dtype, FY_DIMS(2, side, columns));
    matrices given = triangle_of(a, options.upper != by_columns, true);
    a = triangle_of(a, options.upper, false);
    FOR_EACH_ELEMENT(a, n, i, j) {
        if (options.unit_diagonal && i == j) {
            AT(a, n, i, j) = 1;
            AT(given, n, i, j) = NAN;
        }
        if (by_columns)
            AT(a, n, i, j) = conjl(AT(a, n, i, j));
    }
    fy_tensor *stored = upload(dtype, given);
    fy_tensor *x =
        fy_solve_triangular(by_columns ? fy_transpose(stored) : stored, upload(dtype, b), &options);
    assert_product(dtype, a, read_matrices(x), b);
}

static void solves_and_factors_across_the_block_size(void **state) {
    const int64_t sides[] = {17, 32, 33, 70};
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            int64_t n = sides[i];
            check_solve(dtype, FY_DIMS(n, n), FY_DIMS(n, 37));
            check_cholesky(dtype, FY_DIMS(n, n), false);
            check_cholesky(dtype, FY_DIMS(n, n), true);
        }
        check_lu(dtype, FY_DIMS(1, 300, 35));
        check_lu(dtype, FY_DIMS(1, 35, 75));
    }
}

/* A GPU's panel has up to 128 columns, of which local memory holds 768 rows, and its triangle has
 * up to 256 rows. */
static void crosses_the_sizes_of_a_gpus_blocks(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        check_lu(dtype, FY_DIMS(1, 900, 11));
        check_lu(dtype, FY_DIMS(1, 128, 128));
        check_cholesky(dtype, FY_DIMS(131, 131), false);
        check_solve(dtype, FY_DIMS(131, 131), FY_DIMS(131, 3));
        check_triangular(dtype, 259, 9, 1);
    }
}

static void a_tall_panel_keeps_within_the_bound_on_turns(void **state) {
    test_needs_speed();
    check_lu(FY_F32, FY_DIMS(1, 3000, 32));
}

/* Swaps may name any row, and the same one often. With factors of 1 they alone make the result. */
static void swaps_rows_in_turn(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (int64_t side = 5; side < 200; side *= 30) {
            matrices b = random_matrices(dtype, FY_DIMS(side, 11));
            fy_tensor *given = upload(dtype, b);
            double *pivots = test_memory((size_t)side * sizeof *pivots);
            for (int64_t i = 0; i < side; i++) {
                int64_t row = i % 3 ? test_random_int(0, side) : side - 2;
                pivots[i] = (double)row;
                for (int64_t j = 0; j < b.columns; j++) {
                    number moved = AT(b, 0, i, j);
                    AT(b, 0, i, j) = AT(b, 0, row, j);
                    AT(b, 0, row, j) = moved;
                }
            }
            assert_same_bits(fy_lu_solve(upload(dtype, identity(side)),
                                         tensor_of(FY_I32, FY_DIMS(side), pivots), given),
                             upload(dtype, b));
        }
    }
}

/* For a simulator. Tight bounds cut even these into several panels. */
static void small_cases_of_systems(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        check_solve(dtype, FY_DIMS(3, 11, 11), FY_DIMS(3, 11, 9));
        check_cholesky(dtype, FY_DIMS(37, 37), false);
        check_lu(dtype, FY_DIMS(1, 35, 38));
        check_lu(dtype, FY_DIMS(1, 800, 2));
    }
}

static void a_wide_symmetric_update_is_split(void **state) {
    test_needs_speed();
    FOR_EACH_COMPUTED_TYPE(dtype) {
        if (dtype == FY_F32 || test_full())
            check_cholesky(dtype, FY_DIMS(330, 330), false);
    }
}

static void reads_one_triangle_in_either_layout(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (unsigned form = 0; form < 8; form++) {
            check_triangular(dtype, 45, 1, form);
            check_triangular(dtype, 37, 34, form);
        }
    }
}

static void random_stacks_leave_small_residuals(void **state) {
    needs_more_kernels();
    for (int round = 0; round < 40; round++) {
        fy_dtype dtype = (fy_dtype)test_random_int(FY_F32, FY_C128 + 1);
        int64_t n = test_random_int(1, round % 5 ? 10 : 50);
        int64_t k = test_random_int(1, 12);
        int64_t outer = test_random_int(1, 4);
        int64_t inner = test_random_int(1, 4);
        if (!is_tried(dtype))
            continue;
        check_solve(dtype, FY_DIMS(round & 1 ? outer : 1, round & 2 ? inner : 1, n, n),
                    round & 4 ? FY_DIMS(outer, inner, n, k) : FY_DIMS(inner, n, k));
        check_cholesky(dtype, FY_DIMS(outer, n, n), round & 1);
        check_lu(dtype, FY_DIMS(inner, n, k));
        check_triangular(dtype, n, k, (unsigned)round % 8);
    }
}

static void inverts(void **state) {
    needs_more_kernels();
    FOR_EACH_COMPUTED_TYPE(dtype) {
        matrices a = random_matrices(dtype, FY_DIMS(2, 41, 41));
        assert_product(dtype, a, read_matrices(fy_inv(upload(dtype, a))), identity(41));
    }
}

static void solves_again_with_kept_factors(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        matrices a = random_matrices(dtype, FY_DIMS(40, 40));
        matrices b = random_matrices(dtype, FY_DIMS(40, 1));
        fy_tensor *factors;
        fy_tensor *pivots;
        assert_ok(fy_lu_factor(upload(dtype, a), &factors, &pivots));
        fy_tensor *x = fy_lu_solve(factors, pivots, fy_select(upload(dtype, b), 1, 0));
        assert_shape(x, FY_DIMS(40));
        assert_product(dtype, a, read_matrices(fy_expand_dims(x, FY_DIMS(1))), b);
    }
}

/* A triangle with its rows rotated by one, whose determinant is known. */
static void determinants_are_products_of_pivots(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (int64_t side = 35; side <= 36; side++) {
            matrices u = triangle_of(random_matrices(dtype, FY_DIMS(side, side)), true, false);
            matrices a = zero_matrices(FY_DIMS(side, side));
            number expected = side % 2 ? 1 : -1;
            FOR_EACH_ELEMENT(u, n, i, j) {
                AT(a, n, (i + 1) % side, j) = AT(u, n, i, j);
                expected *= i == j ? AT(u, n, i, j) : 1;
            }
            fy_tensor *sign;
            fy_tensor *logarithm;
            double limit = 100 * type_epsilon(dtype);
            double size = (double)cabsl(expected);
            double parts[] = {(double)creall(expected), (double)cimagl(expected)};
            assert_close(fy_det(upload(dtype, a)), type_parts(dtype), parts, 0, limit * size);
            assert_ok(fy_slogdet(upload(dtype, a), &sign, &logarithm));
            assert_close(sign, type_parts(dtype), ((double[]){parts[0] / size, parts[1] / size}), 0,
                         limit);
            assert_close(logarithm, 1, &(double){log(size)}, 0, limit);
        }
    }
}

static void determinants_survive_the_range_of_the_type(void **state) {
    const double scales[] = {0x1p100, 0x1p100, -0x1p100, 0x1p-100, 0x1p-100, 0x1p-99};
    matrices a = identity(20);
    for (int i = 0; i < 6; i++)
        AT(a, 0, i, i) = scales[i];
    assert_values(fy_det(upload(FY_F32, a)), -2);
    AT(a, 0, 3, 3) = 0x1p100;
    fy_tensor *logarithm;
    assert_values(fy_det(upload(FY_F32, a)), -INFINITY);
    assert_ok(fy_slogdet(upload(FY_F32, a), NULL, &logarithm));
    assert_close(logarithm, 1, &(double){201 * log(2)}, 1e-6, 0);
}

static void factors_singular_matrices(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        matrices a = random_matrices(dtype, FY_DIMS(2, 50, 50));
        for (int64_t i = 0; i < 50; i++)
            AT(a, 0, i, 0) = AT(a, 1, i, 7) = AT(a, 1, i, 40) = 0;
        check_factors(dtype, a, fy_lu);
    }
}

static void errors_name_the_matrix_and_the_pivot(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        for (int64_t side = 20; side <= 50; side += 30) {
            matrices a = definite_matrices(dtype, FY_DIMS(2, 3, side, side));
            int64_t bad = side - 4;
            for (int64_t i = 0; i < side; i++)
                AT(a, 5, i, bad) = AT(a, 5, bad, i) = 0;
            fy_tensor *x = upload(dtype, a);
            const char *pivot = test_text("pivot %d is", (int)bad);
            assert_fails(fy_solve(x, x), FY_ERR_NUMERIC, "solve: matrix (1, 2)", "singular", pivot);
            assert_fails(fy_solve_triangular(x, x, NULL), FY_ERR_NUMERIC, "(1, 2)", pivot);
            assert_fails(fy_cholesky(x, false), FY_ERR_NUMERIC, "not positive definite", pivot);
            fy_tensor *sign = x;
            fy_tensor *logarithm;
            assert_refused(fy_lu_factor(x, &sign, NULL), FY_ERR_NUMERIC, "lu_factor", pivot);
            assert_null(sign);
            assert_ok(fy_slogdet(x, &sign, &logarithm));
            assert_true(values_of(sign)[5 * type_parts(dtype)] == 0);
            assert_true(values_of(logarithm)[5] == -INFINITY && isfinite(values_of(logarithm)[4]));
            assert_true(values_of(fy_det(x))[5 * type_parts(dtype)] == 0);
            AT(a, 4, 7, 7) = -1;
            assert_fails(fy_cholesky(upload(dtype, a), false), FY_ERR_NUMERIC, "(1, 1)", "pivot 7");
        }
    }
}

static void nans_spread_and_stop_nothing(void **state) {
    FOR_EACH_COMPUTED_TYPE(dtype) {
        matrices a = definite_matrices(dtype, FY_DIMS(40, 40));
        AT(a, 0, 36, 2) = NAN;
        fy_tensor *x = upload(dtype, a);
        assert_true(isnan(values_of(fy_det(x))[0]));
        assert_true(isnan(values_of(fy_solve(x, x))[0]));
        assert_fails(fy_cholesky(x, false), FY_ERR_NUMERIC, "pivot 36");
        AT(a, 0, 36, 2) = INFINITY;
        assert_false(isfinite(values_of(fy_det(upload(dtype, a)))[0]));
    }
}

static fy_counters cost_of_solving(int64_t count, int64_t side) {
    matrices a = random_matrices(FY_F32, FY_DIMS(count, side, side));
    fy_tensor *x = upload(FY_F32, a);
    fy_counters before = test_counters(test_device());
    fy_tensor *solution = fy_solve(x, x);
    fy_counters cost = test_counters_since(test_device(), before);
    assert_product(FY_F32, a, read_matrices(solution), a);
    return cost;
}

static void a_stack_costs_what_two_matrices_do(void **state) {
    test_needs_speed();
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    for (int64_t side = 3; side <= 33; side += 30) {
        int64_t count = side == 3 ? 3001 : 21;
        fy_counters few = cost_of_solving(2, side);
        fy_counters many = cost_of_solving(count, side);
        assert_int_equal(many.launches, few.launches);
        assert_int_equal(many.uploads, 0);
        assert_at_most(many.downloads, 2);
        assert_at_most(many.downloaded_bytes, 4 * count + 8);
    }
}

static int64_t launches_since(fy_counters before) {
    return (int64_t)test_counters_since(test_device(), before).launches;
}

static void check_launches(int64_t side) {
    test_context("%d rows", (int)side);
    matrices a = random_matrices(FY_F32, FY_DIMS(side, side));
    matrices b = random_matrices(FY_F32, FY_DIMS(side, 1));
    fy_tensor *x = upload(FY_F32, a);
    fy_tensor *y = upload(FY_F32, b);
    fy_counters before = test_counters(test_device());
    fy_tensor *solution = fy_solve(x, y);
    assert_at_most(launches_since(before), 120 * side / 768);
    assert_product(FY_F32, a, read_matrices(solution), b);
    if (!test_full())
        return;
    before = test_counters(test_device());
    assert_made(fy_inv(x));
    assert_at_most(launches_since(before), 120 * side / 768);
    before = test_counters(test_device());
    assert_made(fy_det(x));
    assert_at_most(launches_since(before), 100 * side / 768);
    x = upload(FY_F32, definite_matrices(FY_F32, FY_DIMS(side, side)));
    before = test_counters(test_device());
    assert_made(fy_cholesky(x, false));
    assert_at_most(launches_since(before), 60 * side / 768);
}

static void a_gpu_factors_in_few_launches(void **state) {
    const fyi_tuning *tuning = &test_device()->tuning;
    if (tuning->group_size < 256 || tuning->item_turns < 65536)
        SKIP("the launches of LU and Cholesky with a GPU's usual groups and bounds");
    test_needs_speed();
    check_launches(768);
    if (test_full())
        check_launches(300);
}

static void takes_views_and_other_types(void **state) {
    needs_no_kernel_of_its_own();
    fy_tensor *a = TENSOR(FY_I32, FY_DIMS(2, 2), 0, 2, 4, 0);
    assert_type(fy_inv(a), FY_F32);
    assert_values(fy_inv(a), 0, 0.25, 0.5, 0);
    assert_values(fy_solve(fy_flip(a, FY_DIMS(0)), fy_view(VECTOR(FY_U8, 6, 9, 8), "::-2")), 2, 3);
    assert_values(fy_det(fy_broadcast_to(a, FY_DIMS(2, 2, 2))), -8, -8);
    fy_tensor *half = TENSOR(FY_F16, FY_DIMS(2, 2), 4, 2, 2, 10);
    assert_type(fy_cholesky(half, true), FY_F16);
    assert_values(fy_cholesky(half, true), 2, 1, 0, 3);
    assert_type(fy_det(half), FY_F16);
    assert_values(fy_solve(a, VECTOR(FY_C64, 2, 4, 8, -4)), 2, -1, 1, 2);
}

static void raises_to_powers(void **state) {
    needs_no_kernel_of_its_own();
    fy_tensor *step = TENSOR(FY_I32, FY_DIMS(2, 2), 1, 1, 1, 0);
    assert_values(fy_matrix_power(step, 0), 1, 0, 0, 1);
    assert_values(fy_matrix_power(step, 45), 1836311903, 1134903170, 1134903170, 701408733);
    assert_values(fy_matrix_power(step, -6), 5, -8, -8, 13);
    assert_values(fy_matrix_power(TENSOR(FY_F32, FY_DIMS(1, 1), -1), INT64_MIN), 1);
    assert_ok(fy_assign(fy_matrix_power(step, 1), fy_int(7)));
    assert_values(step, 1, 1, 1, 0);
    assert_fails(fy_matrix_power(fy_ones_like(step), -1), FY_ERR_NUMERIC, "matrix_power",
                 "pivot 1");
}

static void takes_empty_tensors(void **state) {
    fy_tensor *none = fy_zeros(test_device(), FY_F32, FY_DIMS(0, 3, 3));
    fy_tensor *points = fy_zeros(test_device(), FY_F32, FY_DIMS(2, 0, 0));
    assert_shape(fy_inv(none), FY_DIMS(0, 3, 3));
    assert_shape(fy_solve(none, VECTOR(FY_F32, 1, 2, 3)), FY_DIMS(0, 3));
    assert_shape(fy_cholesky(points, false), FY_DIMS(2, 0, 0));
    assert_shape(fy_det(none), FY_DIMS(0));
    assert_values(fy_det(points), 1, 1);
    fy_tensor *a = upload(FY_F32, identity(17));
    assert_shape(fy_solve(a, fy_zeros(test_device(), FY_F32, FY_DIMS(0, 17, 2))),
                 FY_DIMS(0, 17, 2));
}

static void refuses_bad_operands(void **state) {
    fy_tensor *a = upload(FY_F32, identity(2));
    fy_tensor *b = VECTOR(FY_F32, 1, 2);
    fy_tensor *wide = tensor_counting(FY_F32, FY_DIMS(2, 3));
    assert_fails(fy_inv(wide), FY_ERR_SHAPE, "inv", "(2, 3)", "not square");
    assert_fails(fy_det(b), FY_ERR_SHAPE, "det", "(2", "two axes");
    assert_fails(fy_cholesky(fy_float(1), false), FY_ERR_SHAPE, "cholesky", "two axes");
    assert_fails(fy_solve(a, VECTOR(FY_F32, 1, 2, 3)), FY_ERR_SHAPE, "solve", "do not align");
    assert_fails(fy_solve(a, fy_float(1)), FY_ERR_SHAPE, "do not align");
    assert_fails(
        fy_solve(fy_broadcast_to(a, FY_DIMS(2, 2, 2)), fy_broadcast_to(a, FY_DIMS(3, 2, 2))),
        FY_ERR_SHAPE, "(3, 2, 2)", "do not broadcast");
    assert_fails(fy_solve(a, fy_inv(wide)), FY_ERR_SHAPE, "inv");
    assert_fails(fy_lu_solve(a, VECTOR(FY_I32, 0, 2), b), FY_ERR_INDEX, "row 2");
    assert_fails(fy_lu_solve(a, VECTOR(FY_I32, -1, 1), b), FY_ERR_INDEX, "row -1");
    assert_fails(fy_lu_solve(a, VECTOR(FY_I32, 0), b), FY_ERR_SHAPE, "need pivots");
    assert_fails(fy_lu_solve(a, b, b), FY_ERR_TYPE, "f32", "not integers");
    if (test_second_device() != test_device())
        assert_fails(fy_solve(a, fy_to(b, test_second_device())), FY_ERR_DEVICE, "solve");
}

static void needs_no_lapack(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_LAPACK_LIBRARY=nowhere.so"));
        return;
    }
    FOR_EACH_COMPUTED_TYPE(dtype) {
        check_solve(dtype, FY_DIMS(70, 70), FY_DIMS(70, 37));
        check_cholesky(dtype, FY_DIMS(70, 70), false);
    }
    assert_fails(fy_eigvals(upload(FY_F32, identity(2))), FY_ERR_UNAVAILABLE, "eigvals",
                 "nowhere.so", "install OpenBLAS");
    if (test_device()->capabilities.gpu_shaped)
        assert_values(fy_svdvals(upload(FY_F32, identity(2))), 1, 1);
    else
        assert_fails(fy_svdvals(upload(FY_F32, identity(2))), FY_ERR_UNAVAILABLE, "svdvals");
}

int run_system_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(solves_and_factors_across_the_block_size),
        TEST(crosses_the_sizes_of_a_gpus_blocks),
        TEST(a_tall_panel_keeps_within_the_bound_on_turns),
        TEST(swaps_rows_in_turn),
        TEST(small_cases_of_systems),
        TEST(a_wide_symmetric_update_is_split),
        TEST(reads_one_triangle_in_either_layout),
        TEST(random_stacks_leave_small_residuals),
        TEST(inverts),
        TEST(solves_again_with_kept_factors),
        TEST(determinants_are_products_of_pivots),
        TEST(determinants_survive_the_range_of_the_type),
        TEST(factors_singular_matrices),
        TEST(errors_name_the_matrix_and_the_pivot),
        TEST(nans_spread_and_stop_nothing),
        TEST(a_stack_costs_what_two_matrices_do),
        TEST(a_gpu_factors_in_few_launches),
        TEST(takes_views_and_other_types),
        TEST(raises_to_powers),
        TEST(takes_empty_tensors),
        TEST(refuses_bad_operands),
        TEST(needs_no_lapack),
    };
    return RUN_TESTS(tests);
}
