/* Views and joins of pending values: what they store, and that they have the stored ones' bits. */
#include "support/support.h"

static fy_counters mark(void) {
    return test_counters(test_device());
}

static fy_counters since(fy_counters before) {
    return test_counters_since(test_device(), before);
}

static fy_tensor *stored(fy_tensor *x) {
    fy_tensor *copy = fy_empty_like(x);
    assert_ok(fy_assign(copy, x));
    return copy;
}

static void a_part_of_a_huge_range_stores_only_itself(void **state) {
    const int64_t count = 10000000000;
    fy_counters before = mark();
    fy_tensor *range = fy_arange_int(test_device(), FY_I64, 0, count, 1);
    assert_values(fy_select(range, 0, 5), 5);
    assert_values(fy_element(range, 1, (const int64_t[]){-1}), 9999999999.0);
    assert_values(fy_view(range, "::-4000000000"), 9999999999.0, 5999999999.0, 1999999999.0);
    fy_tensor *square = fy_reshape(range, FY_DIMS(100000, 100000));
    assert_values(fy_view(fy_transpose(square), "7, 1:3"), 100007, 200007);
    assert_values(fy_view(fy_eye(test_device(), FY_F32, 100000, 100000, 1), "70000, 70000:70003"),
                  0, 1, 0);
    assert_at_most(since(before).computed_bytes, 128);
}

static void a_view_of_an_expression_is_one_launch(void **state) {
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(512, 1024), -1, 1);
    fy_counters before = mark();
    fy_tensor *y = fy_mul(fy_view(fy_transpose(fy_add(fy_exp(x), fy_int(1))), "::2"), fy_int(2));
    assert_ok(fy_eval(1, &y));
    assert_ok(fy_synchronize(test_device()));
    assert_int_equal(since(before).launches, 1);
    assert_int_equal(since(before).computed_bytes, sizeof(float) * 512 * 512);
    const double *values = values_of(x);
    double *expected = values_of(y);
    for (int i = 0; i < 512 * 512; i++)
        expected[i] = (exp(values[i % 512 * 1024 + i / 512 * 2]) + 1) * 2;
    assert_close(y, (size_t)512 * 512, expected, 1e-6, 0);
}

static void a_small_view_is_evaluated_alone_and_still_sees_writes(void **state) {
    fy_tensor *whole = fy_add(tensor_counting(FY_F32, FY_DIMS(5000, 2)), fy_int(1));
    fy_tensor *row = fy_select(whole, 0, 3);
    fy_counters before = mark();
    assert_ok(fy_eval(1, &row));
    assert_ok(fy_synchronize(test_device()));
    assert_true(fy_is_ready(row));
    assert_false(fy_is_ready(whole));
    assert_values(row, 7, 8);
    assert_int_equal(since(before).computed_bytes, 2 * sizeof(float));
    fy_tensor *earlier = fy_add(fy_select(whole, 0, 4), fy_int(1));
    assert_ok(fy_assign(fy_select(whole, 1, 0), fy_int(-1)));
    assert_values(row, -1, 8);
    assert_ok(fy_assign(row, fy_int(-2)));
    assert_values(fy_view(whole, "3:5"), -2, -2, -1, 10);
    assert_values(earlier, 10, 11);
}

static void a_value_that_is_gone_through_gets_stored(void **state) {
    enum {
        ROWS = 300
    };
    fy_tensor *whole = fy_add(tensor_counting(FY_F32, FY_DIMS(ROWS, 100)), fy_int(1));
    fy_counters before = mark();
    for (int row = 0; row < ROWS; row++)
        assert_true(values_of(fy_select(whole, 0, row))[1] == row * 100 + 2);
    assert_at_most(since(before).launches, 20);
}

static void a_costly_value_under_many_views_gets_stored(void **state) {
    fy_tensor *costly = fy_exp(fy_exp(tensor_random(FY_F32, FY_DIMS(5000), -1, 1)));
    for (int use = 0; use < 5; use++)
        assert_made(stored(fy_view(fy_add(costly, fy_int(use)), "1:")));
    assert_ok(fy_synchronize(test_device()));
    assert_true(fy_is_ready(costly));
}

static void views_of_views_stay_bounded(void **state) {
    test_needs_speed();
    enum {
        STEPS = 60
    };
    fy_tensor *u = stored(fy_ones(test_device(), FY_F32, FY_DIMS(200000)));
    fy_counters before = mark();
    for (int step = 0; step < STEPS; step++)
        u = fy_add(fy_view(u, "1:"), fy_view(u, ":-1"));
    assert_all(u, 0x1p60);
    assert_at_most(since(before).launches, STEPS / 2);
    assert_at_most(since(before).compilations, 4);
}

static void equal_views_share_their_nodes(void **state) {
    fy_tensor *x = fy_exp(tensor_random(FY_F32, FY_DIMS(1000), -1, 1));
    fy_tensor *twice = fy_add(fy_view(x, "2:5"), fy_view(fy_view(x, "1:"), "1:4"));
    fy_tensor *part = fy_exp(fy_view(tensor_random(FY_F32, FY_DIMS(1000), -1, 1), "2:5"));
    assert_int_equal(fy_generated_source(twice, NULL, 0),
                     fy_generated_source(fy_add(part, part), NULL, 0));
}

static void joins_store_only_what_uses_them(void **state) {
    enum {
        SIDE = 512
    };
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(SIDE, SIDE));
    fy_counters before = mark();
    fy_tensor *padded = fy_pad(x, FY_DIMS(1), FY_DIMS(1), FY_PAD_WRAP);
    fy_tensor *y = fy_sub(fy_view(padded, "2:, 1:-1"), fy_roll(x, FY_DIMS(1), FY_DIMS(1)));
    const double *values = values_of(y);
    assert_int_equal(since(before).computed_bytes, sizeof(float) * SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_true(values[i] ==
                    (i + SIDE) % (SIDE * SIDE) - (i / SIDE * SIDE + (i + SIDE - 1) % SIDE));

    before = mark();
    y = fy_sub(fy_stack(FY_LIST(x, fy_concat(FY_LIST(fy_view(x, "1:"), fy_view(x, ":1")), 0)), 0),
               fy_int(1));
    assert_values(fy_view(y, ":, -1, 0"), SIDE * (SIDE - 1) - 1, -1);
    assert_int_equal(since(before).computed_bytes, 2 * sizeof(float));
}

static void preparing_a_join_runs_nothing(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(100000));
    fy_tensor *y = fy_maximum(fy_roll(x, FY_DIMS(500), FY_DIMS(0)), x);
    fy_counters before = mark();
    assert_ok(fy_prepare(FY_LIST(x, y, fy_concat(FY_LIST(x, fy_view(x, "1:")), 0))));
    assert_true(fy_generated_source(y, NULL, 0) > 0);
    assert_int_equal(since(before).computed_bytes, 0);
    before = mark();
    assert_ok(fy_eval(1, &y));
    assert_int_equal(since(before).compilations, 0);
    assert_values(fy_view(y, "499:501"), 99999, 500);
}

static void a_take_fuses_and_outlives_a_write_to_its_source(void **state) {
    enum {
        COUNT = 3000
    };
    fy_tensor *table = tensor_counting(FY_F32, FY_DIMS(20, COUNT));
    fy_tensor *indices = stored(fy_arange_int(test_device(), FY_I32, -COUNT, COUNT, 2));
    fy_counters before = mark();
    fy_tensor *picked = fy_take(fy_view(table, "3, ::-1"), indices, 0, FY_INDEX_CHECK);
    fy_tensor *doubled = fy_mul(picked, fy_int(2));
    assert_ok(fy_eval(1, &doubled));
    assert_int_equal(since(before).computed_bytes, COUNT * sizeof(float));
    assert_ok(fy_assign(fy_select(table, 0, 3), fy_int(0)));
    assert_ok(fy_assign(indices, fy_int(1 << 30)));
    const double *values[] = {values_of(picked), values_of(doubled)};
    for (int i = 0; i < COUNT; i++)
        assert_true(values[0][i] == 4 * COUNT - 1 - 2 * i % COUNT &&
                    values[1][i] == 2 * values[0][i]);
}

/* The rows' folds, a reduction of everything, and a transposed operand each have a skeleton. */
static void a_take_serves_every_kind_of_job(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(40, 40));
    fy_tensor *backwards = stored(fy_arange_int(test_device(), FY_I64, 39, -1, -1));
    fy_tensor *results[2][3];
    for (int fused = 0; fused < 2; fused++)
        for (int kind = 0; kind < 3; kind++) {
            fy_tensor *y = fused ? fy_take(x, backwards, 1, FY_INDEX_CLIP) : fy_flip(x, FY_DIMS(1));
            results[fused][kind] = kind == 0   ? fy_sub(y, fy_max(y, FY_DIMS(1), true))
                                   : kind == 1 ? fy_sum(fy_mul(y, x), FY_ALL_AXES, false)
                                               : fy_sub(y, fy_transpose(x));
        }
    for (int kind = 0; kind < 3; kind++)
        assert_same_bits(results[0][kind], results[1][kind]);
}

/* A value that is left pending, and the same one stored after every call. */
typedef struct pair {
    fy_tensor *of[2];
} pair;

typedef struct choice {
    int64_t kind;
    int axis;
    int64_t a;
    int64_t b;
} choice;

static fy_tensor *reshaped(fy_tensor *x, choice c) {
    int64_t length = c.a % 5 + 1;
    while (fy_size(x) % length != 0)
        length--;
    return fy_reshape(x, c.b % 3 == 0   ? FY_DIMS(-1)
                         : c.b % 3 == 1 ? FY_DIMS(length, -1)
                                        : FY_DIMS(-1, 1, length));
}

static fy_tensor *changed(fy_tensor *x, choice c) {
    int64_t length = fy_dim(x, c.axis);
    fy_dims widths[2] = {{fy_ndim(x)}, {fy_ndim(x)}};
    widths[0].values[c.axis] = c.a % 4;
    widths[1].values[c.b % fy_ndim(x)] = c.b / 4 % 4;
    switch (fy_size(x) > 100000 ? 0 : c.kind) {
    case 0:
        return fy_slice(x, c.axis, c.a % length, FY_OPEN, (c.b % 3 + 1) * (c.b % 2 ? 1 : -1));
    case 1:
        return fy_moveaxis(x, FY_DIMS(c.axis), FY_DIMS(c.a % fy_ndim(x)));
    case 2:
        return fy_ndim(x) > 1 ? fy_select(x, c.axis, c.a % length) : fy_expand_dims(x, FY_DIMS(1));
    case 3:
        return reshaped(x, c);
    case 4:
        return fy_add(x, fy_roll(x, FY_DIMS(c.a), FY_DIMS(c.axis)));
    case 5:
        return fy_pad(x, widths[0], widths[1], (fy_pad_mode)(c.a / 4 % (FY_PAD_WRAP + 1)));
    case 6:
        return fy_concat(FY_LIST(fy_flip(x, FY_DIMS(c.axis)), fy_add(x, fy_int(7))), c.axis);
    case 7:
        return fy_ndim(x) < 4 ? fy_stack(FY_LIST(x, fy_negative(x), x), c.axis) : x;
    case 8:
        return fy_sub(x, fy_slice(x, c.axis, -1, FY_OPEN, 1));
    case 9:
        return fy_broadcast_to(fy_slice(x, c.axis, 0, 1, 1), fy_shape(x));
    case 10:
        return fy_add(x, fy_max(x, FY_DIMS(c.axis), true));
    case 11:
        return fy_take(x, fy_arange_int(test_device(), FY_I64, -length, length, c.a % 3 + 1),
                       c.axis, c.b % 4 ? FY_INDEX_WRAP : FY_INDEX_CHECK);
    default:
        return fy_add(fy_mul(x, fy_int(3)),
                      fy_arange_int(test_device(), FY_I32, 0, fy_dim(x, -1), 1));
    }
}

static void random_views_and_joins_change_nothing(void **state) {
    for (int round = 0; round < (test_on_cpu() ? 1500 : test_full() ? 6 : 0); round++) {
        fy_scope scope = fy_scope_begin();
        int64_t most = round % 8 == 0 ? 40 : 6;
        fy_tensor *x = tensor_counting(
            FY_I32, FY_DIMS(test_random_int(1, most), test_random_int(1, most), 12));
        pair values[8] = {{{fy_add(x, fy_int(1)), stored(fy_add(x, fy_int(1)))}}};
        for (int i = 1; i < 8; i++) {
            pair from = values[test_random_int(0, 4) ? i - 1 : test_random_int(0, i)];
            choice c = {test_random_int(0, 14), (int)test_random_int(0, fy_ndim(from.of[0])),
                        test_random_int(0, 1000), test_random_int(0, 1000)};
            values[i] = (pair){{changed(from.of[0], c), stored(changed(from.of[1], c))}};
        }
        if (round % 2)
            assert_ok(fy_assign(x, fy_int(0)));
        for (int i = 0; i < 8; i++) {
            const pair *checked = &values[round % 3 ? 7 - i : i];
            assert_same_bits(checked->of[0], checked->of[1]);
        }
        fy_scope_end(scope, NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_part_of_a_huge_range_stores_only_itself),
        TEST(a_view_of_an_expression_is_one_launch),
        TEST(a_small_view_is_evaluated_alone_and_still_sees_writes),
        TEST(a_value_that_is_gone_through_gets_stored),
        TEST(a_costly_value_under_many_views_gets_stored),
        TEST(views_of_views_stay_bounded),
        TEST(equal_views_share_their_nodes),
        TEST(joins_store_only_what_uses_them),
        TEST(preparing_a_join_runs_nothing),
        TEST(a_take_fuses_and_outlives_a_write_to_its_source),
        TEST(a_take_serves_every_kind_of_job),
        TEST(random_views_and_joins_change_nothing),
    };
    return RUN_TESTS(tests);
}
