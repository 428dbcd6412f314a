/* What fusion saves, shown by the counters, and that it changes no bit. */
#include "support/support.h"

static fy_counters mark(void) {
    return test_counters(test_device());
}

static fy_counters since(fy_counters before) {
    return test_counters_since(test_device(), before);
}

static fy_tensor *formula(const fy_tensor *x) {
    return fy_add(fy_mul(fy_exp(fy_negative(fy_mul(x, x))), fy_sin(x)), fy_tanh(x));
}

static void an_expression_is_one_kernel(void **state) {
    enum {
        COUNT = 5003
    };
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(COUNT), -3, 3);
    fy_counters before = mark();
    fy_tensor *y = formula(x);
    assert_int_equal(since(before).launches, 0);
    assert_ok(fy_eval(1, &y));
    assert_ok(fy_eval(1, &y));
    assert_int_equal(since(before).launches, 1);
    assert_int_equal(since(before).computed_bytes, COUNT * sizeof(float));
    double *expected = values_of(x);
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = exp(-expected[i] * expected[i]) * sin(expected[i]) + tanh(expected[i]);
    assert_close(y, COUNT, expected, 1e-6, 0);
}

static void tensors_evaluated_together_share_a_kernel(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_counters before = mark();
    fy_tensor *square = fy_square(x);
    fy_tensor *large = fy_greater(square, fy_int(3));
    assert_ok(fy_eval(FY_LIST(square, large)));
    assert_values(square, 1, 4, 9);
    assert_values(large, 0, 1, 1);
    assert_int_equal(since(before).launches, 1);
}

static void a_reduction_stores_no_input(void **state) {
    enum {
        COUNT = 1 << 20
    };
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(COUNT));
    fy_counters before = mark();
    fy_tensor *mean = fy_mean(fy_square(fy_sub(x, fy_float(0.5))), FY_ALL_AXES, false);
    double last = COUNT - 1;
    assert_close(mean, 1, (const double[]){last * (2 * last + 1) / 6 - last / 2 + 0.25}, 1e-6, 0);
    assert_at_most(since(before).computed_bytes, COUNT * sizeof(float) / 16);
}

static void a_warm_filter_loop_compiles_and_allocates_nothing(void **state) {
    enum {
        COUNT = 4096
    };
    float input[COUNT], output[COUNT];
    fy_tensor *signal = fy_empty(test_device(), FY_F32, FY_DIMS(COUNT));
    fy_counters warm = {0};
    for (int step = 0; step < 30; step++) {
        if (step == 1)
            warm = mark();
        for (int i = 0; i < COUNT; i++)
            input[i] = (float)(i + step);
        int64_t gap = step + 1;
        fy_scope scope = fy_scope_begin();
        assert_ok(fy_write(signal, input, sizeof input));
        fy_tensor *sum =
            fy_add(fy_slice(signal, 0, gap, FY_OPEN, 1), fy_slice(signal, 0, 0, -gap, 1));
        fy_tensor *smooth = fy_mul(sum, fy_float(step + 0.5));
        assert_ok(fy_read(smooth, output, (size_t)(COUNT - gap) * sizeof(float)));
        fy_scope_end(scope, NULL);
        assert_true(output[100] == (float)(200 + 2 * step + gap) * ((float)step + 0.5f));
    }
    assert_int_equal(since(warm).compilations, 0);
    assert_int_equal(since(warm).allocations, 0);
    assert_int_equal(since(warm).launches, 29);
}

enum {
    SIDE = 130
};

static void leapfrog(fy_tensor *previous, const fy_tensor *current) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *centre = fy_view(current, "1:-1, 1:-1");
    fy_tensor *interior = fy_view(previous, "1:-1, 1:-1");
    fy_tensor *around = fy_add(fy_add(fy_view(current, ":-2, 1:-1"), fy_view(current, "2:, 1:-1")),
                               fy_add(fy_view(current, "1:-1, :-2"), fy_view(current, "1:-1, 2:")));
    fy_tensor *pull = fy_mul(fy_sub(around, fy_mul(centre, fy_int(4))), fy_float(0.25));
    assert_ok(fy_assign(interior, fy_add(fy_sub(fy_mul(centre, fy_int(2)), interior), pull)));
    fy_scope_end(scope, NULL);
}

static void plain_leapfrog(double *previous, const double *current) {
    for (int row = 1; row < SIDE - 1; row++) {
        for (int i = row * SIDE + 1; i < (row + 1) * SIDE - 1; i++) {
            double around = current[i - SIDE] + current[i + SIDE] + current[i - 1] + current[i + 1];
            previous[i] = 2 * current[i] - previous[i] + (around - 4 * current[i]) / 4;
        }
    }
}

static void a_warm_leapfrog_step_is_one_pass(void **state) {
    enum {
        WARM_STEPS = 4,
        STEPS = 14
    };
    fy_tensor *grids[2];
    double *plain[2];
    for (int i = 0; i < 2; i++) {
        grids[i] = tensor_random(FY_F32, FY_DIMS(SIDE, SIDE), -1, 1);
        plain[i] = values_of(grids[i]);
    }
    fy_counters warm = {0};
    for (int step = 0; step < STEPS; step++) {
        if (step == WARM_STEPS)
            warm = mark();
        leapfrog(grids[step % 2], grids[1 - step % 2]);
        plain_leapfrog(plain[step % 2], plain[1 - step % 2]);
    }
    fy_counters rise = since(warm);
    assert_int_equal(rise.compilations, 0);
    assert_int_equal(rise.allocations, 0);
    assert_at_most(rise.computed_bytes, (STEPS - WARM_STEPS) * sizeof(float) * SIDE * SIDE);
    assert_close(grids[1], (size_t)SIDE * SIDE, plain[1], 0, 2e-5);
}

/* Every step's temporaries stay in the scope, each a pending reader of the table. */
static void a_row_recurrence_stays_linear(void **state) {
    enum {
        ROWS = 300,
        COLUMNS = 256
    };
    fy_tensor *table = tensor_counting(FY_F32, FY_DIMS(ROWS, COLUMNS));
    fy_counters before = mark();
    for (int row = 1; row < ROWS; row++) {
        fy_tensor *next = fy_add(fy_mul(fy_select(table, 0, row - 1), fy_int(1)), fy_int(2));
        assert_ok(fy_assign(fy_select(table, 0, row), next));
    }
    assert_at_most(since(before).computed_bytes, 4 * sizeof(float) * ROWS * COLUMNS);
    assert_at_most(since(before).launches, 4 * ROWS);
    const double *values = values_of(table);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        assert_int_equal(values[i], i % COLUMNS + 2 * (i / COLUMNS));
}

static void a_costly_value_is_not_computed_again_and_again(void **state) {
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(5003), -3, 3);
    fy_tensor *costly = formula(x);
    for (int use = 0; use < 3; use++)
        assert_ok(fy_eval(1, (fy_tensor *[]){fy_mul(costly, fy_int(use + 2))}));
    assert_ok(fy_synchronize(test_device()));
    assert_true(fy_is_ready(costly));
}

/* As a network's residual stream is: no call asks for the total itself. */
static void a_running_total_that_is_used_at_each_step_keeps_few_terms(void **state) {
    enum {
        COUNT = 4096,
        STEPS = 40
    };
    fy_tensor *total = fy_zeros(test_device(), FY_F32, FY_DIMS(COUNT));
    uint64_t before = test_memory_stats(test_device()).used;
    for (int step = 1; step <= STEPS; step++) {
        fy_tensor *term = fy_empty(test_device(), FY_F32, FY_DIMS(COUNT));
        assert_ok(fy_assign(term, fy_int(step)));
        fy_tensor *next = fy_add(total, term);
        fy_free(term);
        fy_free(total);
        total = next;
        fy_tensor *use = fy_add(total, total);
        assert_ok(fy_eval(1, &use));
        assert_all(use, step * (step + 1));
        fy_free(use);
        assert_at_most(test_memory_stats(test_device()).used - before, 8 * sizeof(float) * COUNT);
    }
}

static void a_costly_value_is_stored_before_it_is_broadcast(void **state) {
    fy_tensor *row = formula(tensor_random(FY_F32, FY_DIMS(500), -3, 3));
    fy_tensor *grid = fy_add(row, tensor_counting(FY_F32, FY_DIMS(400, 1)));
    assert_ok(fy_eval(1, &grid));
    assert_ok(fy_synchronize(test_device()));
    assert_true(fy_is_ready(row));
    assert_same_bits(fy_select(grid, 0, 0), row);
}

static fy_tensor *sum_of_many_buffers(void) {
    fy_tensor *total = tensor_of(FY_F32, FY_DIMS(5), (const double[5]){0});
    for (int i = 0; i < 300; i++)
        total = fy_add(total, fy_broadcast_to(VECTOR(FY_F32, 1), FY_DIMS(5)));
    return total;
}

static void an_expression_may_have_any_number_of_inputs(void **state) {
    fy_tensor *first = sum_of_many_buffers();
    assert_all(fy_add(first, sum_of_many_buffers()), 600);
}

static fy_tensor *count_up(int steps) {
    fy_tensor *x = VECTOR(FY_I32, 0, 1);
    fy_tensor *one = fy_int(1);
    for (int step = 0; step < steps; step++) {
        fy_tensor *next = fy_add(x, one);
        fy_free(x);
        x = next;
    }
    assert_made(x);
    return x;
}

static void an_expression_may_be_any_depth(void **state) {
    test_needs_speed();
    uint64_t used = test_memory_stats(test_device()).used;
    fy_free(count_up(500000));
    assert_int_equal(test_memory_stats(test_device()).used, used);
    assert_values(count_up(5000), 5000, 5001);
}

/* As a tree it would have 2 to the 40 leaves. */
static void shared_subexpressions_are_visited_once(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 3);
    for (int i = 0; i < 40; i++)
        x = fy_add(x, x);
    assert_values(x, 0x1p40, 0x3p40);
}

static fy_tensor *random_expression(fy_tensor *const *leaves, int depth) {
    static fy_tensor *(*const unary[])(const fy_tensor *) = {fy_sin,    fy_tanh, fy_exp,
                                                             fy_square, fy_sqrt, fy_log};
    static fy_tensor *(*const binary[])(const fy_tensor *, const fy_tensor *) = {
        fy_add, fy_mul, fy_sub, fy_div, fy_maximum, fy_pow};
    if (depth == 0)
        return leaves[test_random_int(0, 3)];
    fy_tensor *a = random_expression(leaves, depth - 1);
    int64_t choice = test_random_int(0, 4);
    if (choice == 0)
        return unary[test_random_int(0, COUNT_OF(unary))](a);
    fy_tensor *b = choice == 1 ? fy_float(test_random_real(0, 2))
                               : random_expression(leaves, (int)test_random_int(0, depth));
    size_t known = type_is_complex(fy_dtype_of(a)) ? 4 : COUNT_OF(binary);
    return binary[test_random_int(0, (int64_t)known)](a, b);
}

static const char *digest_of_random_expressions(void) {
    static const fy_dtype types[] = {FY_F32, FY_F16, FY_BF16, FY_F64, FY_C64};
    const char *digests = "";
    for (size_t round = 0; round < (test_on_cpu() ? 150 : test_full() ? 10 : 0); round++) {
        fy_dtype dtype = types[round % COUNT_OF(types)];
        if (!test_has_type(dtype))
            continue;
        fy_tensor *leaves[] = {tensor_random(dtype, FY_DIMS(9, 131), 0.1, 2),
                               fy_transpose(tensor_random(dtype, FY_DIMS(131, 9), 0.1, 2)),
                               tensor_random(dtype, FY_DIMS(131), 0.1, 2)};
        fy_tensor *y = random_expression(leaves, 5);
        uint64_t total = digest_of(fy_sum(y, FY_DIMS(-1), false));
        digests = test_text("%s %llx", digests, (unsigned long long)(total ^ digest_of(y)));
    }
    return digests;
}

static void fusion_changes_no_bit(void **state) {
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(5003), -3, 3);
    fy_tensor *half = tensor_random(FY_F16, FY_DIMS(5003), -3, 3);
    fy_counters before = mark();
    fy_tensor *y = formula(x);
    assert_true((since(before).launches > 0) == test_is_child());
    fy_tensor *rounded = fy_add(fy_mul(half, half), half);
    fy_tensor *total = fy_sum(fy_add(fy_mul(x, x), x), FY_ALL_AXES, false);
    uint64_t fixed = digest_of(y) ^ digest_of(rounded) ^ digest_of(total);
    const char *digests =
        test_text("%llx%s", (unsigned long long)fixed, digest_of_random_expressions());
    if (test_is_child())
        puts(digests);
    else
        assert_contains(test_rerun(__func__, WORDS("FERRY_FUSION=0")).output, digests);
}

static void an_expression_still_fits_after_its_parts_are_stored(void **state) {
    enum {
        TERMS = 45
    };
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    fy_tensor *terms[TERMS];
    fy_tensor *sum = x;
    for (int i = 0; i < TERMS; i++) {
        terms[i] = fy_mul(x, fy_float(i));
        sum = fy_add(sum, terms[i]);
    }
    for (int i = 0; i < TERMS; i++)
        assert_values(terms[i], i, 2 * i);
    assert_values(sum, 991, 1982);
}

static void a_costly_value_is_stored_before_it_is_assigned_to_many_rows(void **state) {
    fy_tensor *row = fy_exp(VECTOR(FY_F32, 0, 0, 0));
    fy_tensor *grid = fy_empty(test_device(), FY_F32, FY_DIMS(50, 3));
    assert_ok(fy_assign(grid, row));
    fy_counters before = mark();
    assert_all(row, 1);
    assert_all(grid, 1);
    assert_int_equal(since(before).launches, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_expression_is_one_kernel),
        TEST(tensors_evaluated_together_share_a_kernel),
        TEST(a_reduction_stores_no_input),
        TEST(a_warm_filter_loop_compiles_and_allocates_nothing),
        TEST(a_warm_leapfrog_step_is_one_pass),
        TEST(a_row_recurrence_stays_linear),
        TEST(a_costly_value_is_not_computed_again_and_again),
        TEST(a_running_total_that_is_used_at_each_step_keeps_few_terms),
        TEST(a_costly_value_is_stored_before_it_is_broadcast),
        TEST(a_costly_value_is_stored_before_it_is_assigned_to_many_rows),
        TEST(an_expression_still_fits_after_its_parts_are_stored),
        TEST(an_expression_may_have_any_number_of_inputs),
        TEST(an_expression_may_be_any_depth),
        TEST(shared_subexpressions_are_visited_once),
        TEST(fusion_changes_no_bit),
    };
    return RUN_TESTS(tests);
}
