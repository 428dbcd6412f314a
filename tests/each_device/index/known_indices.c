/* Indices that are known to be in range are not checked, and nothing else escapes the check. */
#include "support/model.h"

#include "device/queue.h"
#include "tensor/interval.h"

#define LENGTH 300
#define COUNT 1000 /* more than a window shows */

static fy_tensor *table(int64_t length) {
    return tensor_counting(FY_F32, FY_DIMS(length));
}

static fy_tensor *drawn(fy_dtype dtype, int64_t count, int64_t low, int64_t high) {
    fy_generator *generator = fy_scope_adopt(fy_generator_new(test_random_bits()));
    return fy_random_integers(generator, test_device(), dtype, FY_DIMS(count), low, high);
}

static uint64_t downloads_since(fy_counters before) {
    return test_counters_since(test_device(), before).downloads;
}

static void check_taken(const fy_tensor *taken, const fy_tensor *indices, int64_t length) {
    const double *found = values_of(taken);
    const double *given = values_of(indices);
    assert_shape(taken, fy_shape(indices));
    for (int64_t i = 0; i < fy_size(indices); i++)
        assert_true(found[i] == (given[i] < 0 ? given[i] + (double)length : given[i]));
}

static void takes_at_once(const char *what, fy_tensor *indices, int64_t length) {
    test_context("%s", what);
    assert_made(indices);
    fy_tensor *x = table(length);
    fy_counters before = test_counters(test_device());
    fy_tensor *taken = fy_take(x, indices, 0, FY_INDEX_CHECK);
    assert_made(taken);
    assert_int_equal(downloads_since(before), 0);
    check_taken(taken, indices, length);
    /* Now that they are stored. */
    before = test_counters(test_device());
    assert_made(fy_take(x, indices, 0, FY_INDEX_CHECK));
    assert_int_equal(downloads_since(before), 0);
}

#define TAKES_AT_ONCE(indices, length) takes_at_once(#indices, indices, length)

/* The host's own indices are checked where they lie, which counts as a download from 513 on. */
static void needs_a_driver(void) {
    if (test_on_cpu())
        SKIP("indices on cpu are not uploaded");
}

static void uploaded_indices_take_no_wait(void **state) {
    needs_a_driver();
    for (fy_dtype dtype = FY_I8; dtype <= FY_U64; dtype++) {
        int64_t low = type_is_signed(dtype) ? -100 : 0;
        model indices = model_integers(dtype, FY_DIMS(9000), low, 100, false);
        takes_at_once(fy_dtype_name(dtype), indices.tensor, 100);
        store_integer(dtype, indices.bytes, 8999, 100);
        assert_ok(fy_write(indices.tensor, indices.bytes, 9000 * indices.width));
        TAKES_AT_ONCE(indices.tensor, 101);
        assert_fails(fy_take(table(100), indices.tensor, 0, FY_INDEX_CHECK), FY_ERR_INDEX,
                     "position 8999");
    }
    fy_tensor *on_host =
        tensor_on(test_cpu(), FY_I64, FY_DIMS(COUNT), test_random_reals(COUNT, 0, 0));
    assert_ok(fy_assign(fy_view(on_host, "::2"), fy_int(LENGTH - 1)));
    TAKES_AT_ONCE(fy_to(on_host, test_device()), LENGTH);
    TAKES_AT_ONCE(fy_to_as(fy_view(on_host, "::-1"), test_device(), FY_I32), LENGTH);
}

static void positions_take_no_wait(void **state) {
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(LENGTH), -1, 1);
    fy_tensor *rows = tensor_random(FY_F32, FY_DIMS(COUNT, 7), -1, 1);
    fy_tensor *best;
    assert_ok(fy_top_k(rows, 2, 1, true, NULL, &best));
    TAKES_AT_ONCE(best, 7);
    TAKES_AT_ONCE(fy_argsort(rows, 0, true), COUNT);
    TAKES_AT_ONCE(fy_argmax(rows, FY_DIMS(1), false), 7);
    TAKES_AT_ONCE(fy_view(fy_argmin(rows, FY_DIMS(1), false), "::-1, None"), 7);
    TAKES_AT_ONCE(fy_argmin(rows, FY_ALL_AXES, false), 7 * COUNT);
    TAKES_AT_ONCE(fy_searchsorted(fy_sort(x, 0, false), rows, NULL), LENGTH + 1);
    fy_tensor *mask = fy_greater(rows, fy_int(0));
    TAKES_AT_ONCE(fy_flatnonzero(mask), 7 * COUNT);
    TAKES_AT_ONCE(fy_copy(fy_select(fy_nonzero(mask), 0, 0)), COUNT);
    TAKES_AT_ONCE(fy_copy(fy_select(fy_nonzero(mask), 0, 1)), 7);
}

static void bounded_numbers_take_no_wait(void **state) {
    fy_tensor *any = fy_astype(tensor_random(FY_F32, FY_DIMS(COUNT), -1e6, 1e6), FY_I64);
    fy_tensor *some = drawn(FY_I64, COUNT, 0, LENGTH);
    TAKES_AT_ONCE(fy_arange_int(test_device(), FY_I64, 5, 3 * COUNT, 3), 3 * COUNT);
    TAKES_AT_ONCE(fy_arange_int(test_device(), FY_I32, COUNT - 1, -COUNT, -1), COUNT);
    TAKES_AT_ONCE(some, LENGTH);
    TAKES_AT_ONCE(fy_clip(any, fy_int(0), fy_int(LENGTH - 1)), LENGTH);
    TAKES_AT_ONCE(fy_remainder(any, fy_int(LENGTH)), LENGTH);
    TAKES_AT_ONCE(fy_astype(any, FY_U8), 256);
    TAKES_AT_ONCE(fy_sub(fy_astype(some, FY_I32), fy_int(1)), LENGTH - 1);
    TAKES_AT_ONCE(fy_take(some, any, 0, FY_INDEX_WRAP), LENGTH);
    TAKES_AT_ONCE(fy_take(drawn(FY_I64, 20 * COUNT, 0, 9), any, 0, FY_INDEX_CLIP), 9);
    TAKES_AT_ONCE(fy_sort(some, 0, true), LENGTH);
    TAKES_AT_ONCE(fy_concat(FY_LIST(some, fy_view(some, "::2")), 0), LENGTH);
}

static void writes_by_known_indices_take_no_wait(void **state) {
    fy_tensor *indices = drawn(FY_I64, COUNT, -3, 3);
    fy_tensor *x = VECTOR(FY_F32, 0, 0, 0);
    fy_counters before = test_counters(test_device());
    assert_ok(fy_put(x, indices, fy_int(1), 0, FY_INDEX_CHECK));
    assert_ok(fy_scatter_add(x, FY_DIMS(0), FY_LIST(indices), fy_int(1), FY_INDEX_CHECK));
    assert_int_equal(downloads_since(before), 0);
    assert_values(fy_sum(x, FY_ALL_AXES, false), COUNT + 3);
}

/* Each way leaves the number `value` at position 7. */
static void write_into(fy_tensor *indices, int way, int64_t value) {
    fy_tensor *seventh = fy_view(indices, "7:8");
    if (way == 0) {
        assert_ok(fy_assign(seventh, fy_int(value)));
    } else if (way == 1) {
        assert_ok(fy_write(seventh, &value, sizeof value));
    } else if (way == 2) {
        assert_ok(fy_put(indices, fy_int(7), fy_int(value), 0, FY_INDEX_CLIP));
    } else if (way == 3) {
        fy_tensor *places = fy_arange_int(test_device(), FY_I64, 0, COUNT, 1);
        fy_tensor *changed = fy_where(fy_equal(places, fy_int(7)), fy_int(value), indices);
        assert_ok(fy_assign(indices, changed));
    } else if (way == 4) {
        fy_native_memory native = {sizeof native};
        fy_pin *pin = fy_pin_memory(seventh, &native);
        assert_made(pin);
        assert_ok(fy_write(indices, bytes_of(drawn(FY_I64, COUNT, 0, 2)), COUNT * sizeof value));
        assert_ok(fyi_queue_write(test_device(), fyi_address_of(seventh), &value, sizeof value));
        fy_unpin(pin);
    } else {
        fy_recording *step = fy_scope_adopt(fy_record_begin(test_device()));
        assert_ok(fy_assign(seventh, fy_int(value)));
        assert_ok(fy_record_end(step));
        assert_ok(fy_replay(step, 1));
    }
}

static void a_write_or_a_pin_brings_the_check_back(void **state) {
    fy_tensor *x = table(LENGTH);
    for (int way = 0; way < 6; way++) {
        test_context("way %d", way);
        fy_tensor *indices = drawn(FY_I64, COUNT, 0, LENGTH);
        fy_tensor *earlier = way % 2 ? fy_copy(indices) : NULL;
        write_into(indices, way, LENGTH);
        assert_fails(fy_take(x, indices, 0, FY_INDEX_CHECK), FY_ERR_INDEX, "position 7 ");
        write_into(indices, way, -LENGTH);
        check_taken(fy_take(x, indices, 0, FY_INDEX_CHECK), indices, LENGTH);
        if (earlier)
            check_taken(fy_take(x, earlier, 0, FY_INDEX_CHECK), earlier, LENGTH);
    }
}

static void a_recording_trusts_only_what_it_makes(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 3, 1, 2);
    fy_tensor *indices = drawn(FY_I64, 5, 0, 3);
    fy_recording *step = fy_scope_adopt(fy_record_begin(test_device()));
    assert_ok(fy_assign(x, fy_take(x, fy_argsort(x, 0, false), 0, FY_INDEX_CHECK)));
    assert_ok(fy_record_end(step));
    assert_ok(fy_replay(step, 1));
    assert_values(x, 1, 2, 3);
    step = fy_scope_adopt(fy_record_begin(test_device()));
    assert_fails(fy_take(x, indices, 0, FY_INDEX_CHECK), FY_ERR_ARGUMENT, "must wait");
    assert_refused(fy_record_end(step), FY_ERR_ARGUMENT, "must wait");
}

/* Near 0, or near a power of two at which a type or an interval ends. */
static int64_t awkward_end(fy_dtype dtype) {
    int bits = 8 * (int)fy_dtype_size(dtype) - (type_is_signed(dtype) || dtype == FY_U64);
    int64_t most = INT64_MAX >> (63 - bits);
    int64_t size = test_random_int(0, 9);
    if (test_random_int(0, 3) == 0)
        size = (most >> test_random_int(0, 5) * bits / 8 >> test_random_int(0, 3)) - size % 2;
    return type_is_signed(dtype) && test_random_int(0, 3) == 0 ? -size - 1 : size;
}

static fy_tensor *awkward_integers(fy_dtype dtype) {
    int64_t ends[] = {awkward_end(dtype), awkward_end(dtype)};
    fy_tensor *low = fy_full(test_device(), dtype, FY_DIMS(24), fy_int(ends[0]));
    fy_tensor *high = fy_full(test_device(), dtype, FY_DIMS(24), fy_int(ends[1]));
    return fy_where(drawn(FY_BOOL, 24, 0, 2), low, high);
}

static fy_tensor *random_expression(fy_dtype dtype, int depth) {
    static fy_tensor *(*const pairs[])(const fy_tensor *, const fy_tensor *) = {
        fy_add,         fy_sub,     fy_mul,     fy_floor_divide,        fy_remainder,
        fy_bitwise_and, fy_minimum, fy_maximum, fy_bitwise_right_shift, fy_bitwise_xor};
    if (depth == 0)
        return awkward_integers(dtype);
    int64_t kind = test_random_int(-4, COUNT_OF(pairs));
    fy_dtype other = (fy_dtype)test_random_int(FY_I8, FY_U64 + 1);
    fy_tensor *a = random_expression(kind == -1 ? other : dtype, depth - 1);
    if (kind >= 0)
        return pairs[kind](a, random_expression(dtype, (int)test_random_int(0, depth)));
    if (kind == -4)
        return fy_concat(FY_LIST(fy_view(a, "::2"), fy_view(awkward_integers(dtype), ":12")), 0);
    return kind == -1 ? fy_astype(a, dtype) : kind == -2 ? fy_abs(a) : fy_negative(a);
}

static void every_interval_holds_its_values(void **state) {
    if (!test_on_cpu())
        SKIP("intervals are worked out alike for every device");
    int narrowed = 0;
    for (int round = 0; round < 6000; round++) {
        test_context("round %d", round);
        fy_scope scope = fy_scope_begin();
        fy_dtype dtype = (fy_dtype)test_random_int(FY_I8, FY_U64 + 1);
        fy_tensor *x = random_expression(dtype, (int)test_random_int(1, 4));
        assert_made(x);
        fyi_interval known = fyi_interval_of(x);
        narrowed += !fyi_lies_in(fyi_interval_of_type(dtype), known);
        const void *data = bytes_of(x);
        for (size_t i = 0; i < 24; i++) {
            uint64_t bits = load_integer(dtype, data, i);
            int64_t value = dtype == FY_U64 && bits > INT64_MAX ? INT64_MAX : (int64_t)bits;
            assert_true(value >= known.lowest || known.lowest == -FYI_FAR);
            assert_true(value <= known.highest || known.highest == FYI_FAR);
        }
        fy_scope_end(scope, NULL);
    }
    assert_true(narrowed > 1500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(uploaded_indices_take_no_wait),          TEST(positions_take_no_wait),
        TEST(bounded_numbers_take_no_wait),           TEST(writes_by_known_indices_take_no_wait),
        TEST(a_write_or_a_pin_brings_the_check_back), TEST(a_recording_trusts_only_what_it_makes),
        TEST(every_interval_holds_its_values),
    };
    return RUN_TESTS(tests);
}
