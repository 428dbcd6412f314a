/* Every elementwise function on every type, against the case table. */
#include "table.h"

/* A driver compiles slowly, so there each function runs on one type of each kind, and each other
 * type takes a different share of the functions. */
static bool is_chosen(size_t row, fy_dtype dtype) {
    const operation *op = &operations[row];
    if (!operation_takes(op, dtype) || test_is_excluded(op->name, dtype))
        return false;
    if (test_exhaustive() || dtype == FY_F32 || dtype == FY_C64)
        return true;
    if (dtype <= FY_U64 && op->result == FLOATING)
        return strcmp(op->name, "div") == 0;
    size_t share = dtype <= FY_U64 ? 3 : 4;
    return dtype == FY_I32 || (row + dtype) % share == 0;
}

/* The results of the chosen functions, evaluated together; NULL for the others. */
static fy_tensor **run_one_way(const sample *inputs, int step, size_t every) {
    fy_tensor *operands[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++)
        operands[i] = sample_upload(inputs, i, i == 1 ? abs(step) : step);
    fy_tensor **results = test_memory(operation_count * sizeof(fy_tensor *));
    fy_tensor **pending = test_memory(operation_count * sizeof(fy_tensor *));
    size_t count = 0;
    for (size_t row = 0; row < operation_count; row += every) {
        if (!is_chosen(row, inputs->dtype))
            continue;
        test_context("%s.%s", operations[row].name, fy_dtype_name(inputs->dtype));
        results[row] = pending[count++] = operations[row].call(operands);
        assert_made(results[row]);
    }
    test_context("%s", fy_dtype_name(inputs->dtype));
    assert_ok(fy_eval(count, pending));
    return results;
}

static fy_tensor **run_chosen(const sample *inputs, int step, size_t every) {
    fy_tensor **results[2] = {0};
    FOR_EACH_WAY (way) {
        results[way] = run_one_way(inputs, step, every);
        for (size_t row = 0; way > 0 && row < operation_count; row++) {
            test_context("%s.%s, interpreted", operations[row].name, fy_dtype_name(inputs->dtype));
            if (results[0][row])
                assert_same_bits(results[way][row], results[0][row]);
        }
    }
    return results[0];
}

static void check_types(fy_dtype first, fy_dtype last) {
    int wrong = 0;
    for (fy_dtype dtype = first; dtype <= last; dtype++) {
        if (!test_has_type(dtype))
            continue;
        sample inputs = sample_make(dtype);
        fy_tensor **results = run_chosen(&inputs, 1, 1);
        for (size_t row = 0; row < operation_count; row++)
            wrong += results[row] && !result_is_right(&operations[row], &inputs, results[row]);
    }
    assert_int_equal(wrong, 0);
}

static void bools_and_integers_match_the_table(void **state) {
    check_types(FY_BOOL, FY_U64);
}

static void reals_match_the_table(void **state) {
    check_types(FY_F16, FY_F64);
}

static void complex_numbers_match_the_table(void **state) {
    check_types(FY_C64, FY_C128);
}

static void strided_views_give_the_same_bits(void **state) {
    FOR_EACH_TYPE (dtype) {
        if (!test_has_type(dtype) || (!test_exhaustive() && dtype != FY_F32))
            continue;
        sample inputs = sample_make(dtype);
        fy_tensor **plain = run_chosen(&inputs, 1, 1);
        fy_tensor **strided = run_chosen(&inputs, -3, test_exhaustive() ? 1 : 4);
        for (size_t row = 0; row < operation_count; row++) {
            test_context("%s.%s", operations[row].name, fy_dtype_name(dtype));
            if (strided[row])
                assert_same_bits(strided[row], plain[row]);
        }
    }
}

/* A constant operand invites shortcuts, such as a square root for a power of 0.5. */
static int count_wrong_with_scalar(const sample *inputs, int position, double value) {
    fy_dtype dtype = inputs->dtype;
    bool whole = type_is_integer(dtype);
    element constant = {whole ? 0 : value, whole ? (uint64_t)(int64_t)value : 0};
    sample changed = {.dtype = dtype, .count = inputs->count};
    changed.operands = test_memory(inputs->count * sizeof *changed.operands);
    for (size_t i = 0; i < inputs->count; i++) {
        changed.operands[i][position] = constant;
        changed.operands[i][1 - position] = inputs->operands[i][0];
    }
    fy_tensor *operands[2];
    operands[position] = whole ? fy_int((int64_t)value) : fy_float(value);
    operands[1 - position] = sample_upload(inputs, 0, 1);
    fy_tensor **results = test_memory(operation_count * sizeof(fy_tensor *));
    fy_tensor **pending = test_memory(operation_count * sizeof(fy_tensor *));
    size_t count = 0;
    for (size_t row = 0; row < operation_count; row++)
        if (operations[row].operand_count == 2 && is_chosen(row, dtype))
            results[row] = pending[count++] = operations[row].call(operands);
    assert_ok(fy_eval(count, pending));
    int wrong = 0;
    for (size_t row = 0; row < operation_count; row++)
        wrong += results[row] && !result_is_right(&operations[row], &changed, results[row]);
    return wrong;
}

static void scalar_operands_match_the_table(void **state) {
    static const double values[] = {2, 0, 1, 3, 0.5, -1, -2};
    int wrong = 0;
    for (fy_dtype dtype = FY_I8; dtype <= FY_C128; dtype++) {
        if (!test_has_type(dtype) || (!test_on_cpu() && dtype != FY_F32))
            continue;
        sample inputs = sample_make(dtype);
        for (size_t i = 0; i < (test_exhaustive() ? COUNT_OF(values) : 1); i++) {
            if (values[i] < 0 && type_is_unsigned(dtype))
                continue;
            wrong += count_wrong_with_scalar(&inputs, 1, values[i]);
            if (test_exhaustive() && i < 2)
                wrong += count_wrong_with_scalar(&inputs, 0, values[i]);
        }
    }
    assert_int_equal(wrong, 0);
}

static void check_empty_or_refused(const operation *op, fy_dtype dtype) {
    fy_tensor *empty = fy_empty(test_device(), dtype, FY_DIMS(2, 0));
    fy_tensor *column = fy_empty(test_device(), dtype, FY_DIMS(2, 1));
    fy_tensor *operands[] = {empty, column, column};
    test_context("%s.%s", op->name, fy_dtype_name(dtype));
    if (!operation_takes(op, dtype)) {
        assert_fails(op->call(operands), FY_ERR_TYPE, op->name, fy_dtype_name(dtype));
        return;
    }
    fy_tensor *result = op->call(operands);
    assert_type(result, operation_result(op, dtype));
    assert_shape(result, FY_DIMS(2, 0));
    assert_ok(fy_read(result, NULL, 0));
}

static void empty_tensors_pass_and_wrong_types_are_refused(void **state) {
    fy_counters before = test_counters(test_device());
    FOR_EACH_TYPE (dtype) {
        for (size_t row = 0; row < operation_count && test_has_type(dtype); row++)
            check_empty_or_refused(&operations[row], dtype);
    }
    assert_int_equal(test_counters_since(test_device(), before).launches, 0);
}

static void bad_operands_are_refused(void **state) {
    fy_tensor *three = VECTOR(FY_I32, 1, 2, 3);
    fy_tensor *two = VECTOR(FY_I32, 1, 2);
    for (const operation *op = operations; op < operations + operation_count; op++) {
        test_context("%s", op->name);
        if (op->operand_count > 1)
            assert_fails(op->call((fy_tensor *[]){three, two, two}), FY_ERR_SHAPE, op->name, "(3,)",
                         "(2,)");
        for (int i = 0; i < op->operand_count; i++) {
            fy_tensor *operands[] = {three, three, three};
            assert_fails((operands[i] = fy_select(two, 0, 7), op->call(operands)), FY_ERR_INDEX,
                         "7");
        }
    }
}

static void the_table_has_every_function_of_the_header(void **state) {
    const char *header = test_read_file(FERRY_SOURCE_DIR "/include/ferry/elementwise.h", NULL);
    size_t declared = 0;
    for (const char *at = strstr(header, "FY_API"); at; at = strstr(at + 1, "FY_API"))
        declared++;
    assert_int_equal(operation_count, declared);
}

static void known_traps_give_the_right_values(void **state) {
    fy_tensor *a = VECTOR(FY_I32, -9, 9, 5, INT32_MIN);
    fy_tensor *b = VECTOR(FY_I32, 4, -4, 0, -1);
    fy_tensor *quotient = fy_floor_divide(a, b);
    fy_tensor *rest = fy_remainder(a, b);
    fy_tensor *power = fy_pow(VECTOR(FY_I64, 3, 3, 3, 3), fy_int(39));
    fy_tensor *third = fy_mul(VECTOR(FY_F32, 1, 1, 1, 1), fy_float(1.0 / 3));
    assert_ok(fy_eval(FY_LIST(quotient, rest, power, third)));
    assert_values(quotient, -3, -3, 0, INT32_MIN);
    assert_values(rest, 3, -3, 0, 0);
    assert_int_equal(*(int64_t *)bytes_of(power), INT64_C(4052555153018976267));
    assert_type(third, FY_F32);
    assert_int_equal(*(uint32_t *)bytes_of(third), 0x3eaaaaab);
}

static void complex_quotients_hold_at_both_ends_of_the_range(void **state) {
    for (fy_dtype dtype = FY_C64; dtype <= FY_C128 && test_has_type(dtype); dtype++) {
        double top = ldexp(1, ilogb(type_huge(dtype)) - 1);
        double bottom = test_flushes_denormals() ? type_tiny(dtype) : type_tiny(dtype) / 0x1p20;
        fy_tensor *a = VECTOR(dtype, 3 * top, 3 * top, 3 * top, -3 * top, 3 * bottom, bottom,
                              3 * top, 3 * top);
        fy_tensor *b = VECTOR(dtype, 3 * top, 3 * top, 3, 3, 3 * bottom, -4 * bottom, top, 3 * top);
        const double quotients[] = {1, 0, 0, -top, 0.2, 0.6, 1.2, -0.6};
        const double directions[] = {sqrt(0.5), sqrt(0.5), sqrt(0.5), sqrt(0.5),
                                     0.6,       -0.8,      sqrt(0.1), sqrt(0.9)};
        assert_close(fy_div(a, b), 8, quotients, 4 * type_epsilon(dtype), 0);
        assert_close(fy_sign(b), 8, directions, 4 * type_epsilon(dtype), 0);
    }
}

static void a_large_angle_leaves_its_neighbours_alone(void **state) {
    double angles[64];
    double sines[COUNT_OF(angles)];
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        angles[i] = i ? 0.00091 : 1e7;
        sines[i] = i ? 0.00090999987 : 0.42054779;
    }
    fy_tensor *x = vector_of(FY_F32, COUNT_OF(angles), angles);
    assert_close(fy_sin(x), COUNT_OF(sines), sines, 5e-7, 0);
}

static void an_odd_base_leaves_its_neighbours_alone(void **state) {
    if (!test_has_type(FY_F64))
        SKIP("powers of f64, which the device lacks");
    const double odd[] = {0, NAN, INFINITY, 1e-310};
    double bases[9 * 8 * COUNT_OF(odd)];
    double roots[COUNT_OF(bases)];
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        bases[i] = i % 9 ? 2.5 : odd[i / (9 * 8)];
        roots[i] = (double)powl(bases[i], 0.25L);
    }
    fy_tensor *x = vector_of(FY_F64, COUNT_OF(bases), bases);
    assert_close(fy_pow(x, fy_float(0.25)), COUNT_OF(roots), roots, 16 * type_epsilon(FY_F64), 0);
}

/* Dividends of every length, at and beside multiples of the divisor and the type's ends. */
static void check_one_divisor(fy_dtype dtype, uint64_t divisor) {
    enum {
        COUNT = 1100
    };
    size_t bytes = COUNT * fy_dtype_size(dtype);
    void *dividends = test_memory(bytes);
    uint64_t top = (uint64_t)1 << (8 * fy_dtype_size(dtype) - 1);
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t near =
            i < 6 ? i / 3 * top : (test_random_bits() & (2 * top - 1)) >> i % 8 * (i % 9);
        near = i >= 6 && i % 2 ? near / divisor * divisor : near;
        store_integer(dtype, dividends, i, (i % 5 == 4 ? 0 - near : near) + i % 3 - 1);
    }
    fy_tensor *x = fy_from_host(test_device(), dtype, FY_DIMS(COUNT), dividends);
    uint64_t stored;
    store_integer(dtype, &stored, 0, divisor);
    fy_tensor *by = fy_from_host(test_device(), dtype, FY_DIMS(1), &stored);
    const void *quotients = bytes_of(fy_floor_divide(x, by));
    const void *remainders = bytes_of(fy_remainder(x, by));
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t a = load_integer(dtype, dividends, i);
        bool negative = type_is_signed(dtype) && a >> 63;
        uint64_t size = negative ? 0 - a : a;
        uint64_t quotient =
            negative ? 0 - (size / divisor + (size % divisor != 0)) : size / divisor;
        assert_int_equal(load_integer(dtype, quotients, i), quotient);
        assert_int_equal(load_integer(dtype, remainders, i), a - quotient * divisor);
    }
}

static void division_by_one_number_is_exact(void **state) {
    if (!test_exhaustive())
        SKIP("only cpu has loops for one divisor");
    FOR_EACH_TYPE (dtype) {
        int bits = 8 * (int)fy_dtype_size(dtype) - type_is_signed(dtype);
        for (int bit = 0; bit < bits && type_is_integer(dtype); bit++) {
            uint64_t power = (uint64_t)1 << bit;
            test_context("%s, divisors from 2^%d", fy_dtype_name(dtype), bit);
            check_one_divisor(dtype, power);
            check_one_divisor(dtype, power | 1);
            check_one_divisor(dtype, power | (test_random_bits() & (power - 1)));
            check_one_divisor(dtype, power | (power - 1));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_table_has_every_function_of_the_header),
        TEST(bools_and_integers_match_the_table),
        TEST(reals_match_the_table),
        TEST(complex_numbers_match_the_table),
        TEST(strided_views_give_the_same_bits),
        TEST(scalar_operands_match_the_table),
        TEST(empty_tensors_pass_and_wrong_types_are_refused),
        TEST(bad_operands_are_refused),
        TEST(known_traps_give_the_right_values),
        TEST(division_by_one_number_is_exact),
        TEST(complex_quotients_hold_at_both_ends_of_the_range),
        TEST(a_large_angle_leaves_its_neighbours_alone),
        TEST(an_odd_base_leaves_its_neighbours_alone),
    };
    return RUN_TESTS(tests);
}
