/* CG and GMRES, whose reports are checked against residuals in long double. */
#include "support/support.h"

typedef fy_status (*method)(fy_operator, const fy_tensor *, fy_tensor **, fy_iterative_report *,
                            const fy_iterative_options *);
static const method methods[] = {fy_cg, fy_gmres};
#define FOR_EACH_METHOD(m) for (size_t m = 0; m < COUNT_OF(methods); m++)
#define OPTIONS(...) (&(fy_iterative_options){sizeof(fy_iterative_options), __VA_ARGS__})

/* A tridiagonal matrix, which is Hermitian unless it has a drift. */
typedef struct problem {
    fy_csr *csr;
    fy_tensor *b;
    double middle;
    double drift;
    double twist; /* the imaginary part above the diagonal */
} problem;

static problem problem_of(fy_dtype dtype, int64_t n, double middle, double drift) {
    problem p = {.middle = middle, .drift = drift, .twist = type_is_complex(dtype) ? 0.25 : 0};
    const double bands[][2] = {{-1 - drift, -p.twist}, {middle, 0}, {-1 + drift, p.twist}};
    fy_tensor *diagonals[3];
    for (int i = 0; i < 3; i++)
        diagonals[i] = tensor_on(test_cpu(), dtype, FY_NO_DIMS, bands[i]);
    p.csr = fy_csr_to(fy_csr_from_diagonals(3, diagonals, (int64_t[]){-1, 0, 1}, FY_DIMS(n, n)),
                      test_device());
    p.b = tensor_random(dtype, FY_DIMS(n), -1, 1);
    return p;
}

/* Of b - a x, or of b where `x` is NULL. */
static double residual_of(const problem *p, const fy_tensor *x) {
    int64_t parts = (int64_t)type_parts(fy_dtype_of(p->b));
    int64_t count = fy_size(p->b) * parts;
    const double *b = values_of(p->b);
    const double *v = x ? values_of(x) : test_memory((size_t)count * sizeof(double));
    long double squares = 0;
    for (int64_t i = 0; i < count; i++) {
        long double r = b[i] - (long double)p->middle * v[i];
        for (int side = -1; side <= 1; side += 2) {
            int64_t at = i + side * parts;
            if (at < 0 || at >= count)
                continue;
            r -= (-1.0L + side * p->drift) * v[at];
            if (parts == 2)
                r -= (long double)side * p->twist * (i % 2 ? v[at - 1] : -v[at + 1]);
        }
        squares += r * r;
    }
    return (double)sqrtl(squares);
}

typedef struct outcome {
    fy_tensor *x;
    fy_iterative_report report;
} outcome;

static outcome solve(size_t m, fy_operator a, const fy_tensor *b,
                     const fy_iterative_options *options) {
    outcome o = {.report = {sizeof o.report}};
    assert_ok(methods[m](a, b, &o.x, &o.report, options));
    assert_int_equal(o.report.converged, o.report.ending == FY_ITERATIVE_CONVERGED);
    return o;
}

/* The report gives the true residual, to within the rounding of one product. */
static outcome solve_honestly(size_t m, const problem *p, const fy_iterative_options *options) {
    outcome o = solve(m, fy_operator_csr(p->csr), p->b, options);
    problem of_x = {.b = o.x};
    double rounding = 4 * type_epsilon(fy_dtype_of(o.x)) *
                      (residual_of(&of_x, NULL) * (fabs(p->middle) + 2) + residual_of(p, NULL));
    double residual = residual_of(p, o.x);
    assert_true(isfinite(residual));
    assert_at_most(fabs(o.report.residual - residual), rounding + 1e-5 * residual);
    return o;
}

static void both_converge_in_every_type(void **state) {
    const fy_dtype types[] = {FY_F32, FY_C64, FY_F64, FY_C128};
    const int64_t lengths[] = {17001, 1, 7, 300};
    for (size_t t = 0; t < (test_exhaustive() ? COUNT_OF(types) : 1); t++)
        for (size_t i = 0; i < COUNT_OF(lengths) && test_has_type(types[t]); i++)
            FOR_EACH_METHOD(m) {
                int64_t n = test_small() ? lengths[i] % 100 + 1 : lengths[i];
                test_context("method %zu, %s, %lld", m, fy_dtype_name(types[t]), (long long)n);
                problem p = problem_of(types[t], n, 2.5, 0.25 * (double)m);
                double tolerance = t < 2 ? 1e-5 : 1e-12;
                outcome o =
                    solve_honestly(m, &p, OPTIONS(.relative_tolerance = tolerance, .restart = 7));
                assert_true(o.report.converged);
                assert_type(o.x, types[t]);
                assert_at_most(o.report.residual, tolerance * residual_of(&p, NULL));
                assert_at_most(o.report.steps, n < 8 ? n + 1 : t < 2 ? 35 : 85);
            }
}

static fy_tensor *times_matrix(const fy_tensor *x, void *csr) {
    return fy_csr_matmul(csr, x);
}

static fy_tensor *unchanged(const fy_tensor *x, void *unused) {
    return (fy_tensor *)x;
}

/* A power of two on the diagonal changes no rounding. */
static void the_form_of_an_operator_and_the_looks_change_no_bit(void **state) {
    problem p = problem_of(FY_F32, 60, 2.2, 0);
    fy_csr *halves =
        fy_csr_from_diagonals(FY_LIST(fy_full(test_cpu(), FY_F32, FY_NO_DIMS, fy_float(0.5))),
                              (int64_t[]){0}, FY_DIMS(60, 60));
    fy_operator a = fy_operator_csr(p.csr);
    FOR_EACH_METHOD(m) {
        outcome first = solve_honestly(m, &p, OPTIONS(.check_every = 1));
        outcome others[] = {
            solve(m, a, p.b, NULL), solve(m, a, p.b, OPTIONS(.check_every = 97)),
            solve(m, fy_operator_function(times_matrix, p.csr), p.b, NULL),
            solve(m, a, p.b, OPTIONS(.preconditioner = fy_operator_function(unchanged, NULL))),
            solve(m, a, p.b,
                  OPTIONS(.preconditioner = fy_operator_csr(fy_csr_to(halves, test_device()))))};
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            test_context("method %zu, case %zu", m, i);
            assert_same_bits(others[i].x, first.x);
            assert_int_equal(others[i].report.steps, first.report.steps);
        }
        assert_int_equal(solve(m, a, p.b, OPTIONS(.start = fy_given(first.x))).report.steps, 0);
    }
}

static void a_dense_inverse_as_preconditioner_takes_one_step(void **state) {
    fy_tensor *a = TENSOR(FY_F32, FY_DIMS(2, 2), 2, 1, 1, 1);
    fy_operator inverse = fy_operator_dense(TENSOR(FY_F32, FY_DIMS(2, 2), 1, -1, -1, 2));
    FOR_EACH_METHOD(m) {
        outcome o = solve(m, fy_operator_dense(a), fy_view(VECTOR(FY_I32, 4, 0, 7), "::-2"),
                          OPTIONS(.preconditioner = inverse, .absolute_tolerance = 1e-4));
        assert_close(o.x, 2, ((double[]){3, 1}), 1e-5, 0);
        assert_int_equal(o.report.steps, 1);
    }
}

static void waits_are_few_and_kernels_fixed(void **state) {
    problem p = problem_of(FY_F32, 500, 2, 0);
    FOR_EACH_METHOD(m) {
        solve_honestly(m, &p, OPTIONS(.max_steps = 3, .restart = 2));
        fy_counters before = test_counters(test_device());
        outcome o = solve(m, fy_operator_csr(p.csr), p.b, OPTIONS(.max_steps = 150));
        fy_counters spent = test_counters_since(test_device(), before);
        assert_int_equal(o.report.ending, FY_ITERATIVE_OUT_OF_STEPS);
        assert_int_equal(o.report.steps, 150);
        assert_in_range(spent.downloads, 150 / 16, 150 / 16 + 7);
        assert_at_most(spent.uploads, 4);
        assert_at_most(spent.launches, 8 * 150);
        assert_int_equal(spent.compilations + spent.cache_loads, 0);
    }
}

static void hard_systems_end_with_an_honest_report(void **state) {
    FOR_EACH_METHOD(m) {
        /* Singular for an odd length, indefinite, negative definite, and beyond f32. */
        const double middles[] = {0, 0.75, -2.5, 2.5};
        for (size_t i = 0; i < COUNT_OF(middles); i++) {
            test_context("method %zu, middle %g", m, middles[i]);
            problem p = problem_of(FY_F32, 15, middles[i], 0);
            outcome o = solve_honestly(
                m, &p, OPTIONS(.relative_tolerance = i == 3 ? 1e-12 : 1e-4, .max_steps = 300));
            assert_int_equal(o.report.converged, i == 1 || i == 2);
            assert_true(i != 3 || o.report.ending == FY_ITERATIVE_STALLED);
        }
        fy_tensor *b = VECTOR(FY_F32, 1, 1);
        outcome o = solve(m, fy_operator_dense(TENSOR(FY_F32, FY_DIMS(2, 2), 0, 0, 0, 0)), b, NULL);
        assert_int_equal(o.report.ending, FY_ITERATIVE_BROKE_DOWN);
        assert_values(o.x, 0, 0);
        fy_operator broken = fy_operator_dense(TENSOR(FY_F32, FY_DIMS(2, 2), 1, 0, 0, NAN));
        o = solve(m, broken, b, NULL);
        assert_int_equal(o.report.ending, FY_ITERATIVE_BROKE_DOWN);
        assert_values(o.x, 0, 0);
        assert_refused(methods[m](broken, b, &o.x, NULL, NULL), FY_ERR_NUMERIC, "converge");
        assert_null(o.x);
    }
}

static void right_hand_sides_of_any_size(void **state) {
    fy_operator a = fy_operator_dense(TENSOR(FY_F32, FY_DIMS(2, 2), 0.25, 0, 0, 0.5));
    FOR_EACH_METHOD(m) {
        const double sizes[] = {0, 0x1p-110, 0x1p100};
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            outcome o = solve(m, a, VECTOR(FY_F32, sizes[i], sizes[i]),
                              OPTIONS(.start = fy_given(VECTOR(FY_F32, i == 0, 0))));
            assert_true(o.report.converged);
            assert_close(o.x, 2, ((double[]){4 * sizes[i], 2 * sizes[i]}), 1e-5, 0);
        }
        const double beyond[] = {NAN, INFINITY, 0x1p127};
        for (size_t i = 0; i < COUNT_OF(beyond); i++)
            assert_int_equal(solve(m, a, VECTOR(FY_F32, beyond[i], 1), NULL).report.ending,
                             FY_ITERATIVE_BROKE_DOWN);
        fy_tensor *nothing = fy_zeros(test_device(), FY_F32, FY_DIMS(0));
        assert_shape(solve(m, fy_operator_function(unchanged, NULL), nothing, NULL).x, FY_DIMS(0));
    }
}

static bool counts_down(void *left) {
    return --*(int *)left < 0;
}

static fy_status count_calls(const fy_tensor *x, double residual, void *calls) {
    ((int *)calls)[x != NULL]++;
    return residual > 0 ? FY_OK : fy_error_set(FY_ERR_NUMERIC, "no residual");
}

static void a_monitor_sees_each_step_and_an_interrupt_stops_them(void **state) {
    problem p = problem_of(FY_F32, 200, 2, 0);
    FOR_EACH_METHOD(m) {
        int calls[2] = {0};
        solve_honestly(m, &p,
                       OPTIONS(.max_steps = 7, .restart = 3, .monitor = count_calls,
                               .monitor_context = calls));
        assert_int_equal(calls[0], m ? 7 : 0);
        assert_int_equal(calls[1], m ? 3 : 7);
        for (int asks = 0; asks < 20; asks += 3) {
            int left = asks;
            fy_tensor *x;
            fy_set_interrupt_check(counts_down, &left);
            fy_status status = methods[m](fy_operator_csr(p.csr), p.b, &x, NULL, NULL);
            fy_set_interrupt_check(NULL, NULL);
            assert_int_equal(status, FY_ERR_INTERRUPTED);
            assert_null(x);
        }
    }
}

static fy_tensor *gives(const fy_tensor *x, void *result) {
    if (!result)
        fy_error_set(FY_ERR_IO, "its own error");
    return result;
}

static void bad_arguments_are_refused(void **state) {
    fy_tensor *b = VECTOR(FY_F32, 1, 2);
    fy_tensor *longer = VECTOR(FY_F32, 1, 2, 3);
    fy_operator a = fy_operator_function(unchanged, NULL);
    fy_tensor *x;
#define REFUSED(a, b, options, ...) assert_refused(fy_cg(a, b, &x, NULL, options), __VA_ARGS__)
    REFUSED((fy_operator){0}, b, NULL, FY_ERR_ARGUMENT, "cg", "matrix");
    REFUSED(fy_operator_function(NULL, NULL), b, NULL, FY_ERR_ARGUMENT, "function");
    REFUSED(a, NULL, NULL, FY_ERR_ARGUMENT, "cg");
    REFUSED(a, fy_float(1), NULL, FY_ERR_SHAPE, "vector");
    REFUSED(fy_operator_dense(b), b, NULL, FY_ERR_SHAPE, "square");
    REFUSED(a, b, OPTIONS(.preconditioner = fy_operator_csr(NULL)), FY_ERR_ARGUMENT, "cg");
    REFUSED(a, b, OPTIONS(.start = fy_given(longer)), FY_ERR_SHAPE, "start");
    REFUSED(a, b, OPTIONS(.relative_tolerance = NAN), FY_ERR_ARGUMENT, "tolerance");
    REFUSED(a, b, OPTIONS(.restart = -1), FY_ERR_ARGUMENT, "restart");
    REFUSED(fy_operator_function(gives, longer), b, NULL, FY_ERR_SHAPE, "(3");
    REFUSED(fy_operator_function(gives, VECTOR(FY_C64, 1, 2, 3, 4)), b, NULL, FY_ERR_TYPE, "c64");
    REFUSED(fy_operator_function(gives, NULL), b, NULL, FY_ERR_IO, "its own error");
    assert_refused(fy_gmres(a, b, &x, &(fy_iterative_report){0}, NULL), FY_ERR_ARGUMENT, "size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(waits_are_few_and_kernels_fixed), /* first, so nothing compiles in the background */
        TEST(both_converge_in_every_type),
        TEST(the_form_of_an_operator_and_the_looks_change_no_bit),
        TEST(a_dense_inverse_as_preconditioner_takes_one_step),
        TEST(hard_systems_end_with_an_honest_report),
        TEST(right_hand_sides_of_any_size),
        TEST(a_monitor_sees_each_step_and_an_interrupt_stops_them),
        TEST(bad_arguments_are_refused),
    };
    return RUN_TESTS(tests);
}
