/* Norms, diagonals and products of vectors, which are made of other operations. */
#include "model.h"

#define assert_near(x, value) assert_close(x, 1, &(double){value}, 1e-5, 0)

static void vector_norms_of_every_order(void **state) {
    needs_no_kernel_of_its_own();
    const double cases[][2] = {{0, 2},         {1, 7},        {2, 5},        {3, cbrt(91)},
                               {-1, 12.0 / 7}, {INFINITY, 4}, {-INFINITY, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(fy_vector_norm(VECTOR(FY_I8, 3, -4), FY_ALL_AXES, cases[i][0], false),
                    cases[i][1]);
    fy_tensor *x = TENSOR(FY_C64, FY_DIMS(2, 2), 3, 4, 0, 12, 0, 0, 0, -2);
    fy_tensor *rows = fy_vector_norm(x, FY_DIMS(1), 2, true);
    assert_type(rows, FY_F32);
    assert_shape(rows, FY_DIMS(2, 1));
    assert_close(rows, 2, ((double[]){13, 2}), 1e-6, 0);
    assert_values(fy_vector_norm(VECTOR(FY_F16, 3000, 4000), FY_ALL_AXES, 2, false), 5000);
    assert_values(fy_vector_norm(fy_view(x, ":0"), FY_DIMS(0), INFINITY, false), 0, 0);
    assert_values(fy_vector_norm(fy_view(x, ":0"), FY_ALL_AXES, -INFINITY, false), INFINITY);
}

static void matrix_norms_of_every_kind(void **state) {
    needs_no_kernel_of_its_own();
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(1, 2, 2), 3, 0, -4, 5);
    const double norms[] = {sqrt(50), 7, 5, 9, 3, sqrt(45), sqrt(5), sqrt(80)};
    for (size_t kind = 0; kind < COUNT_OF(norms); kind++)
        assert_near(fy_matrix_norm(x, (fy_matrix_norm_kind)kind, false), norms[kind]);
    assert_shape(fy_matrix_norm(x, FY_NORM_NUCLEAR, true), FY_DIMS(1, 1, 1));
}

static void diagonals_are_views(void **state) {
    needs_no_kernel_of_its_own();
    fy_tensor *x = tensor_counting(FY_I16, FY_DIMS(2, 2, 3));
    assert_values(fy_diagonal(x, 1), 1, 5, 7, 11);
    assert_values(fy_diagonal(fy_flip(x, FY_DIMS(2)), -1), 5, 11);
    assert_shape(fy_diagonal(x, INT64_MIN), FY_DIMS(2, 0));
    assert_values(fy_trace(x, INT64_MAX), 0, 0);
    assert_type(fy_trace(x, 0), FY_I64);
    assert_values(fy_trace(x, 0), 4, 16);
    assert_ok(fy_assign(fy_diagonal(x, 0), fy_int(-1)));
    assert_values(fy_select(x, 0, 1), -1, 7, 8, 9, -1, 11);
}

static void multiplies_vectors(void **state) {
    needs_no_kernel_of_its_own();
    fy_tensor *a = VECTOR(FY_I32, 1, 2, 3);
    fy_tensor *b = TENSOR(FY_I32, FY_DIMS(2, 3), 4, 5, 6, 0, 0, 1);
    assert_values(fy_cross(a, b, -1), -3, 6, -3, 2, -1, 0);
    assert_values(fy_cross(a, fy_transpose(b), 0), -3, 2, 6, -1, -3, 0);
    assert_values(fy_outer(a, VECTOR(FY_I32, 1, -2)), 1, -2, 2, -4, 3, -6);
}

static void refuses_bad_arguments(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(2, 3));
    fy_tensor *flags = VECTOR(FY_BOOL, 1, 0, 1);
    assert_fails(fy_vector_norm(x, FY_DIMS(2), 2, false), FY_ERR_INDEX, "vector_norm");
    assert_fails(fy_vector_norm(x, FY_ALL_AXES, NAN, false), FY_ERR_ARGUMENT, "NaN");
    assert_fails(fy_matrix_norm(x, (fy_matrix_norm_kind)8, false), FY_ERR_ARGUMENT, "8");
    assert_fails(fy_trace(flags, 0), FY_ERR_SHAPE, "trace", "two axes");
    assert_fails(fy_outer(x, flags), FY_ERR_SHAPE, "outer", "(2, 3)");
    assert_fails(fy_cross(x, x, 0), FY_ERR_SHAPE, "cross", "length 3");
    assert_fails(fy_cross(x, tensor_counting(FY_F32, FY_DIMS(3, 3)), 1), FY_ERR_SHAPE, "cross");
    assert_fails(fy_cross(flags, flags, 0), FY_ERR_TYPE, "bool");
}

int run_norm_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(vector_norms_of_every_order), TEST(matrix_norms_of_every_kind),
        TEST(diagonals_are_views),         TEST(multiplies_vectors),
        TEST(refuses_bad_arguments),
    };
    return RUN_TESTS(tests);
}
