/* Single elements that the host knows: the same bits as a job gives, with no job. */
#include "support/support.h"

typedef fy_tensor *(*unary)(const fy_tensor *);
typedef fy_tensor *(*binary)(const fy_tensor *, const fy_tensor *);

typedef struct function {
    const char *name;
    unary of_one;
    binary of_two;
} function;

static const function functions[] = {
#define ROW_UNARY(name) {#name, fy_##name},
#define ROW_BINARY(name) {#name, NULL, fy_##name},
#define ROW_VIEW(name)
#define ROW_SELECT(name)
#define FY_OPERATION(name, form, rule, cost, definitions) ROW_##form(name)
#include "operations.h"
};

static fy_counters mark(void) {
    return test_counters(test_device());
}

static fy_counters since(fy_counters before) {
    return test_counters_since(test_device(), before);
}

static fy_tensor *at(const fy_tensor *x, int64_t index) {
    return fy_element(x, 1, &index);
}

static int64_t integer_of(const fy_tensor *x) {
    int64_t value = 0;
    assert_ok(fy_item_int(x, &value));
    return value;
}

static fy_tensor *call(const function *f, const fy_tensor *a, const fy_tensor *b) {
    return f->of_one ? f->of_one(a) : f->of_two(a, b);
}

/* Two elements, so that calls on it are jobs. */
static fy_tensor *random_pair(fy_dtype dtype) {
    const double odd[] = {0, -0.0, 2, NAN, INFINITY, type_tiny(dtype) / 4, type_huge(dtype)};
    double parts[4];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (dtype < FY_F16)
            parts[i] =
                (double)test_random_int(type_is_signed(dtype) ? -9 : 0, dtype == FY_BOOL ? 2 : 100);
        else if (test_random_int(0, 4) == 0)
            parts[i] = odd[test_random_int(0, COUNT_OF(odd))];
        else
            parts[i] = test_random_real(-4, 4);
    }
    return tensor_of(dtype, FY_DIMS(2), parts);
}

static fy_known random_weak(void) {
    static const int64_t integers[] = {0, 1, 2, -3, 200, 70000, (1 << 24) + 1};
    if (test_random_int(0, 2))
        return (fy_known){NULL, FY_I64, {integers[test_random_int(0, COUNT_OF(integers))]}};
    fy_known weak = {NULL, FY_F64};
    double choices[] = {2, 0.5, test_random_real(-3, 3), test_random_real(-3, 3)};
    memcpy(weak.element, &choices[test_random_int(0, 4)], 8);
    return weak;
}

/* Returns whether the call without handles gave an answer. */
static bool check_function(const function *f, fy_dtype dtype) {
    fy_tensor *pairs[2] = {random_pair(dtype), random_pair(dtype)};
    fy_tensor *singles[2];
    fy_known values[2];
    bool are_known = true;
    int64_t weak = f->of_two ? test_random_int(0, 4) : -1;
    for (int i = 0; i < 2; i++) {
        values_of(at(pairs[i], 1));
        singles[i] = at(pairs[i], 0);
        if (i == weak) {
            values[i] = random_weak();
            pairs[i] = singles[i] = fy_from_known(&values[i]);
        } else {
            are_known &= fy_known_at(singles[i], 0, NULL, &values[i]);
        }
    }
    fy_known value;
    bool answered = are_known && fy_known_apply(fy_known_operation(f->name), &values[0],
                                                f->of_two ? &values[1] : NULL, &value);
    fy_tensor *both = call(f, pairs[0], pairs[1]);
    fy_tensor *single = call(f, singles[0], singles[1]);
    if (!both) {
        assert_null(single);
        assert_false(answered);
        return false;
    }
    assert_ok(fy_eval(1, &both));
    assert_ptr_equal(fy_device_of(single), test_device());
    assert_same_bits(single, fy_select(both, 0, 0));
    if (answered)
        assert_same_bits(fy_from_known(&value), fy_select(both, 0, 0));
    return answered;
}

static void known_operands_give_the_bits_of_a_job(void **state) {
    int answers = 0;
    FOR_EACH_TYPE (dtype) {
        if (!test_has_type(dtype) || (!test_exhaustive() && dtype != FY_I32 && dtype != FY_F32))
            continue;
        for (size_t i = 0; i < COUNT_OF(functions) * (test_on_cpu() ? 12 : 2); i++) {
            const function *f = &functions[i % COUNT_OF(functions)];
            if (test_is_excluded(f->name, dtype))
                continue;
            test_context("%s of %s, case %zu", f->name, fy_dtype_name(dtype), i);
            fy_scope scope = fy_scope_begin();
            answers += check_function(f, dtype);
            fy_scope_end(scope, NULL);
        }
    }
    assert_true(answers > 30);
}

static void a_loop_that_branches_on_elements_launches_nothing(void **state) {
    enum {
        COUNT = 3000
    };
    fy_tensor *x = tensor_random(FY_I32, FY_DIMS(COUNT), 0, 1000);
    const double *values = values_of(x);
    fy_counters before = mark();
    for (int i = 1; i < COUNT; i++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *rise = fy_sub(at(x, i), at(x, i - 1));
        assert_int_equal(integer_of(fy_greater(rise, fy_int(7))), values[i] - values[i - 1] > 7);
        fy_scope_end(scope, NULL);
    }
    assert_int_equal(since(before).launches, 0);
    assert_at_most(since(before).downloads, 4);
}

static void short_slices_of_indices_are_checked_without_a_wait_each(void **state) {
    enum {
        COUNT = 900
    };
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(50));
    fy_tensor *indices = tensor_random(FY_I32, FY_DIMS(COUNT), 0, 49);
    fy_tensor *taken = fy_empty(test_device(), FY_I32, FY_DIMS(COUNT));
    /* After a write, their range is not known. */
    assert_ok(fy_assign(fy_view(indices, ":2"), fy_int(49)));
    fy_counters before = mark();
    for (int64_t i = 0; i < COUNT; i += 3) {
        fy_tensor *few = fy_slice(indices, 0, i, i + 3, 1);
        assert_ok(fy_assign(fy_slice(taken, 0, i, i + 3, 1), fy_take(x, few, 0, FY_INDEX_CHECK)));
    }
    if (!test_on_cpu())
        assert_at_most(since(before).downloads, 2);
    assert_same_bits(taken, indices);
    assert_ok(fy_assign_element(indices, 1, &(int64_t){4}, fy_int(50)));
    assert_fails(fy_take(x, fy_slice(indices, 0, 3, 6, 1), 0, FY_INDEX_CHECK), FY_ERR_INDEX, "50");
}

static void reads_follow_every_kind_of_write(void **state) {
    enum {
        COUNT = 20000
    };
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(COUNT));
    double *model = values_of(x);
    for (int step = 0; step < 1500; step++) {
        test_context("step %d", step);
        fy_scope scope = fy_scope_begin();
        int64_t reach = test_random_int(0, 8) ? 12 : COUNT - 2;
        int64_t i = test_random_int(0, reach);
        int64_t k = test_random_int(0, reach);
        int32_t number = (int32_t)test_random_int(0, 3);
        fy_tensor *earlier = at(x, i);
        double was = model[i];
        int64_t kind = test_random_int(0, 12);
        if (kind < 3)
            assert_ok(fy_assign_element(x, 1, &i, fy_int(number)));
        else if (kind < 6)
            assert_ok(fy_assign_element(x, 1, &i, fy_bitwise_xor(at(x, k), fy_int(number))));
        else if (kind == 6)
            assert_ok(fy_write(fy_select(x, 0, i), &number, sizeof number));
        else if (kind == 7)
            assert_ok(fy_assign(fy_slice(x, 0, i, i + 2, 1), fy_int(number)));
        if (kind < 8)
            model[i] = kind / 3 == 1 ? (int32_t)model[k] ^ number : number;
        if (kind == 7)
            model[i + 1] = number;
        assert_int_equal(integer_of(at(x, k)), model[k]);
        assert_int_equal(integer_of(at(x, i)), model[i]);
        assert_int_equal(integer_of(earlier), was);
        fy_scope_end(scope, NULL);
    }
    assert_close(x, COUNT, model, 0, 0);
}

static void a_result_can_be_written_and_its_readers_keep_their_value(void **state) {
    fy_tensor *x = VECTOR(FY_I32, 5, 7);
    fy_tensor *sum = fy_add(at(x, 0), at(x, 1));
    fy_tensor *view = fy_reshape(sum, FY_DIMS(1));
    fy_tensor *spread = fy_add(x, sum);
    fy_counters before = mark();
    assert_ok(fy_assign(sum, fy_add(sum, at(x, 0))));
    assert_ok(fy_assign(sum, fy_add(sum, fy_int(1))));
    assert_int_equal(integer_of(sum), 18);
    assert_int_equal(since(before).launches, 0);
    assert_values(view, 18);
    assert_values(spread, 17, 19);
    assert_values(x, 5, 7);
}

static void an_update_of_one_element_is_at_most_one_job(void **state) {
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(40));
    fy_counters before = mark();
    for (int64_t i = 1; i < 40; i++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *own = at(x, i);
        fy_tensor *sum = fy_add(own, at(x, i - 1));
        fy_free(own);
        assert_ok(fy_assign_element(x, 1, &i, sum));
        fy_scope_end(scope, NULL);
    }
    assert_at_most(since(before).computed_bytes, test_on_cpu() ? 0 : 39 * sizeof(int32_t));
    assert_int_equal(integer_of(at(x, -1)), 39 * 40 / 2);
}

/* Two tensors are written in turn, at random, and now and then a kernel reads or writes them. */
static void long_runs_of_element_writes_become_uploads(void **state) {
    enum {
        COUNT = 700,
        STEPS = 6000
    };
    fy_tensor *x[2] = {tensor_counting(FY_I32, FY_DIMS(COUNT)),
                       tensor_random(FY_I32, FY_DIMS(COUNT), 0, 1000)};
    double *model[2] = {values_of(x[0]), values_of(x[1])};
    fy_counters before = mark();
    for (int step = 1; step <= STEPS; step++) {
        fy_scope scope = fy_scope_begin();
        int side = step % 2;
        int64_t i = test_random_int(0, COUNT);
        int64_t k = test_random_int(0, COUNT);
        assert_ok(fy_assign_element(x[side], 1, &i, fy_bitwise_xor(at(x[!side], k), fy_int(step))));
        model[side][i] = (int32_t)model[!side][k] ^ step;
        if (step % 1000 == 500) {
            assert_ok(fy_assign(x[0], fy_bitwise_xor(x[0], x[1])));
            for (int n = 0; n < COUNT; n++)
                model[0][n] = (int32_t)model[0][n] ^ (int32_t)model[1][n];
        }
        fy_scope_end(scope, NULL);
    }
    fy_counters spent = since(before);
    assert_at_most(spent.computed_bytes, (6 * COUNT + STEPS / 10) * sizeof(int32_t));
    assert_at_most(spent.uploads + spent.downloads, 50);
    assert_close(x[0], COUNT, model[0], 0, 0);
    assert_close(x[1], COUNT, model[1], 0, 0);
}

/* Each row is updated whole, from stretches that may overlap it, and then element by element. */
static void short_rows_amid_element_writes_need_no_wait(void **state) {
    enum {
        ROWS = 300,
        WIDTH = 64,
        COUNT = ROWS * WIDTH
    };
    fy_tensor *x = tensor_random(FY_I32, FY_DIMS(COUNT), 0, 1000);
    double *model = values_of(x);
    fy_counters before = mark();
    for (int64_t first = 2 * WIDTH; first < COUNT - 3 * WIDTH; first += WIDTH) {
        test_context("the row at %lld", (long long)first);
        fy_scope scope = fy_scope_begin();
        int64_t step = test_random_int(0, 10) ? 1 : -1;
        int64_t other = first + test_random_int(-WIDTH, WIDTH);
        fy_tensor *row = fy_slice(x, 0, first, first + WIDTH, 1);
        fy_tensor *kept = test_random_int(0, 50) == 0 ? fy_add(row, fy_int(0)) : NULL;
        fy_tensor *stretch = fy_slice(x, 0, other, other + step * WIDTH, step);
        bool overlaps = test_random_int(0, 2) == 0;
        fy_tensor *mixed = overlaps ? stretch : fy_slice(x, 0, first - 1, first - 1 - WIDTH, -1);
        assert_ok(fy_assign(row, fy_bitwise_xor(row, mixed)));
        double updated[WIDTH];
        for (int64_t i = 0; i < WIDTH; i++)
            updated[i] = (int32_t)model[first + i] ^
                         (int32_t)model[overlaps ? other + step * i : first - 1 - i];
        if (kept)
            assert_close(kept, WIDTH, model + first, 0, 0);
        memcpy(model + first, updated, sizeof updated);
        for (int64_t i = first; i < first + WIDTH; i++) {
            fy_tensor *next = fy_bitwise_xor(at(x, i - 1), at(x, i));
            assert_ok(fy_assign_element(x, 1, &i, next));
            model[i] = (int32_t)model[i - 1] ^ (int32_t)model[i];
        }
        fy_scope_end(scope, NULL);
    }
    if (!test_on_cpu())
        assert_at_most(since(before).downloads, ROWS / 4);
    assert_close(x, COUNT, model, 0, 0);
}

static _Thread_local int notices;

static void count_notice(void) {
    notices++;
}

static void only_work_that_may_take_long_gives_notice(void **state) {
    fy_tensor *small = tensor_counting(FY_I32, FY_DIMS(8));
    fy_tensor *large = tensor_counting(FY_I32, FY_DIMS(1 << 17));
    fy_set_delay_notice(count_notice);
    fy_tensor *sum = fy_add(large, at(small, 1));
    int while_building = notices;
    fy_status status = fy_assign(large, sum);
    fy_set_delay_notice(NULL);
    assert_ok(status);
    assert_int_equal(while_building, 0);
    assert_true(notices > 0);
}

static void shortcuts_decline_what_the_ordinary_calls_refuse(void **state) {
    fy_tensor *x = tensor_on(test_cpu(), FY_U8, FY_DIMS(2), (const double[]){1, 2});
    fy_known value;
    const fy_known small = {NULL, FY_I64, {255}};
    const fy_known large = {NULL, FY_I64, {256}};
    assert_false(fy_known_at(x, 1, &(int64_t){2}, &value));
    assert_false(fy_known_at(x, 0, NULL, &value));
    assert_false(fy_known_at(NULL, 0, NULL, &value));
    assert_false(fy_known_assign(x, 1, &(int64_t){0}, &large));
    assert_false(fy_known_assign(fy_broadcast_to(x, FY_DIMS(3, 2)), 2, (int64_t[]){0, 0}, &small));
    assert_false(fy_known_apply(fy_known_operation("matmul"), &small, &small, &value));
    assert_int_equal(fy_error_code(), FY_OK);
    assert_true(fy_known_assign(x, 1, &(int64_t){-1}, &small));
    assert_values(x, 1, 255);
    assert_refused(fy_assign_element(x, 1, &(int64_t){2}, fy_int(1)), FY_ERR_INDEX, "assign", "2");
    assert_fails(fy_from_known(&(fy_known){NULL, FY_U8}), FY_ERR_TYPE, "from_known", "u8");
}

static void a_subscript_slices_and_selects(void **state) {
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(3, 4, 2));
    const fy_range ranges[] = {{-1}, {FY_OPEN, FY_OPEN, -2}, {1}, {0}};
    assert_values(fy_subscript(x, 2, ranges), 22, 23, 18, 19);
    assert_values(fy_subscript(x, 3, ranges), 23, 19);
    assert_fails(fy_subscript(x, 4, ranges), FY_ERR_INDEX, "subscript", "too many");
    assert_fails(fy_subscript(x, 1, &(fy_range){3}), FY_ERR_INDEX, "subscript", "index 3");
    assert_fails(fy_subscript(x, 1, NULL), FY_ERR_ARGUMENT, "subscript", "NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(known_operands_give_the_bits_of_a_job),
        TEST(a_loop_that_branches_on_elements_launches_nothing),
        TEST(short_slices_of_indices_are_checked_without_a_wait_each),
        TEST(reads_follow_every_kind_of_write),
        TEST(a_result_can_be_written_and_its_readers_keep_their_value),
        TEST(an_update_of_one_element_is_at_most_one_job),
        TEST(long_runs_of_element_writes_become_uploads),
        TEST(short_rows_amid_element_writes_need_no_wait),
        TEST(only_work_that_may_take_long_gives_notice),
        TEST(shortcuts_decline_what_the_ordinary_calls_refuse),
        TEST(a_subscript_slices_and_selects),
    };
    return RUN_TESTS(tests);
}
