/* Conversions between the types, and operands of mixed types. */
#include "support/support.h"

#include <float.h>

#define SAMPLE_COUNT 1021

static bool is_whole_type(fy_dtype dtype) {
    return dtype == FY_BOOL || type_is_integer(dtype);
}

/* Halfway cases of every float width, a hair to either side of them, and the integers' limits. */
static double awkward_real(size_t index) {
    static const double values[] = {
        0,        0.5,     0.99,        1.5,         127.9,        128,        255.5,
        256,      32767.5, 32768,       65504,       65519.99,     65520,      65536,
        0x1p31,   0x1p32,  0x1p63,      0x1p64,      0x1p31 - 128, 0x1p31 - 1, 0x1p63 - 1024,
        1e30,     1e300,   0x1p-24,     0x1p-25,     0x1.0001p-25, 0x1p-133,   0x1p-149,
        INFINITY, NAN,     1 + 0x1p-11, 1 + 0x3p-11, 1 + 0x1p-8,   1 + 0x3p-8, 1 + 0x1p-24};
    size_t row = index / 6;
    if (row >= COUNT_OF(values))
        return ldexp(test_random_real(-1, 1), (int)test_random_int(-30, 70));
    double nudge = 1 + ((double)(index % 3) - 1) * 0x1p-40;
    return (index % 2 ? -values[row] : values[row]) * nudge;
}

static uint64_t awkward_integer(size_t index) {
    static const int tie_places[] = {64, 8, 11, 24};
    size_t row = index / 3;
    if (row >= 64 * COUNT_OF(tie_places))
        return (uint64_t)((int64_t)test_random_bits() >> test_random_int(0, 64));
    uint64_t power = UINT64_C(1) << row % 64;
    int place = tie_places[row / 64];
    return power + (place < 64 ? power >> place : 0) + index % 3 - 1;
}

static void *make_sample(fy_dtype dtype) {
    void *data = test_memory(SAMPLE_COUNT * fy_dtype_size(dtype));
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        if (is_whole_type(dtype))
            store_integer(dtype, data, i, awkward_integer(i));
        else
            store_part(dtype, data, i * type_parts(dtype), awkward_real(i));
        if (type_is_complex(dtype))
            store_part(dtype, data, 2 * i + 1, i % 2 ? awkward_real(SAMPLE_COUNT - i) : 0);
    }
    return data;
}

static uint64_t saturated(fy_dtype dtype, double value) {
    int bits = 8 * (int)fy_dtype_size(dtype) - type_is_signed(dtype);
    uint64_t greatest = UINT64_MAX >> (64 - bits);
    if (isnan(value) || (value < 0 && type_is_unsigned(dtype)))
        return 0;
    if (fabs(value) >= ldexp(1, bits))
        return value > 0 ? greatest : ~greatest;
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

/* Rounded once, from the exact integer. */
static double integer_as_real(fy_dtype from, fy_dtype to, uint64_t value) {
    if (type_of_part(to) == FY_F64)
        return type_is_signed(from) ? (double)(int64_t)value : (double)value;
    if (to == FY_BF16)
        return round_to_type(to, type_is_signed(from) ? (long double)(int64_t)value : value);
    return type_is_signed(from) ? (float)(int64_t)value : (float)value;
}

static void convert(fy_dtype from, const void *source, fy_dtype to, void *target, size_t i) {
    uint64_t integer = is_whole_type(from) ? load_integer(from, source, i) : 0;
    double real = is_whole_type(from) ? integer_as_real(from, to, integer)
                                      : load_part(from, source, i * type_parts(from));
    double imaginary = type_is_complex(from) ? load_part(from, source, 2 * i + 1) : 0;
    if (to == FY_BOOL)
        store_integer(to, target, i, real != 0 || imaginary != 0);
    else if (type_is_integer(to))
        store_integer(to, target, i, is_whole_type(from) ? integer : saturated(to, real));
    else
        store_part(to, target, i * type_parts(to), real);
    if (type_is_complex(to))
        store_part(to, target, 2 * i + 1, imaginary);
}

static bool converts(fy_dtype from, fy_dtype to) {
    return !type_is_complex(from) || type_is_complex(to) || to == FY_BOOL;
}

static void clear_denormals(fy_dtype dtype, void *data) {
    for (size_t i = 0; i < SAMPLE_COUNT * type_parts(dtype); i++)
        if (fabs(load_part(dtype, data, i)) < FLT_MIN)
            store_part(dtype, data, i, 0);
}

static void check_casts_from(fy_dtype from) {
    void *source = make_sample(from);
    if (test_flushes_denormals())
        clear_denormals(from, source);
    fy_tensor *x = fy_from_host(test_device(), from, FY_DIMS(SAMPLE_COUNT), source);
    fy_tensor *results[FY_C128];
    size_t count = 0;
    FOR_EACH_TYPE (to) {
        if (test_has_type(to) && converts(from, to))
            results[count++] = fy_astype(x, to);
        else if (test_has_type(to))
            assert_fails(fy_astype(x, to), FY_ERR_TYPE, fy_dtype_name(from), fy_dtype_name(to));
    }
    assert_ok(fy_eval(count, results));
    for (size_t k = 0; k < count; k++) {
        fy_dtype to = fy_dtype_of(results[k]);
        test_context("%s to %s", fy_dtype_name(from), fy_dtype_name(to));
        void *expected = test_memory(SAMPLE_COUNT * fy_dtype_size(to));
        for (size_t i = 0; i < SAMPLE_COUNT; i++)
            convert(from, source, to, expected, i);
        assert_same_bits(results[k], fy_from_host(test_cpu(), to, fy_shape(x), expected));
    }
}

static void every_cast_rounds_and_saturates(void **state) {
    FOR_EACH_WAY (way) {
        FOR_EACH_TYPE (from) {
            bool chosen = from == FY_I32 || from == FY_U64 || from == FY_F32 || from == FY_F64 ||
                          from == FY_C64;
            if (test_has_type(from) && (chosen || way || test_exhaustive()))
                check_casts_from(from);
        }
    }
}

static void every_short_float_survives_a_round_trip(void **state) {
    enum {
        PATTERNS = 65536
    };
    uint16_t *bits = test_memory(PATTERNS * sizeof *bits);
    bool flushes = test_flushes_denormals();
    for (fy_dtype dtype = FY_F16; dtype <= FY_BF16; dtype++) {
        for (size_t i = 0; i < PATTERNS; i++)
            bits[i] = flushes && dtype == FY_BF16 && (i & 0x7f80) == 0 ? 0 : (uint16_t)i;
        fy_tensor *x = fy_from_host(test_device(), dtype, FY_DIMS(PATTERNS), bits);
        fy_tensor *wide = fy_astype(x, FY_F32);
        fy_tensor *back = fy_astype(wide, dtype);
        assert_ok(fy_eval(FY_LIST(wide, back)));
        assert_close(wide, PATTERNS, values_of(x), 0, 0);
        assert_same_bits(back, x);
    }
}

/* Just above a tie of bf16, by less than f32 can hold. */
static void large_integers_round_once_to_bfloat16(void **state) {
    int64_t integers[2 * 38];
    double expected[2 * 38];
    for (int i = 0; i < 2 * 38; i++) {
        int64_t power = (i % 2 ? -1 : 1) * (INT64_C(1) << (25 + i / 2));
        integers[i] = power + power / 256 + (power > 0 ? 1 : -1);
        expected[i] = (double)power * (1 + 0x1p-7);
    }
    fy_tensor *x = fy_from_host(test_device(), FY_I64, FY_DIMS(COUNT_OF(integers)), integers);
    assert_close(fy_astype(x, FY_BF16), COUNT_OF(expected), expected, 0, 0);
    assert_values(fy_astype(VECTOR(FY_I32, 0x1p30 + 0x1p22 + 1), FY_BF16), 0x1p30 + 0x1p23);
    assert_values(fy_full(test_device(), FY_BF16, FY_NO_DIMS, fy_int(integers[9])), expected[9]);
}

static void any_byte_but_zero_is_true(void **state) {
    const uint8_t bytes[] = {0, 2, 255};
    fy_tensor *x = fy_from_host(test_device(), FY_BOOL, FY_DIMS(3), bytes);
    assert_values(fy_astype(x, FY_I32), 0, 1, 1);
    assert_ok(fy_write(x, (const uint8_t[]){128, 0, 4}, 3));
    assert_values(fy_astype(x, FY_I32), 1, 0, 1);
}

static void mixed_operands_meet_in_the_promoted_type(void **state) {
    fy_tensor *narrow = fy_add(VECTOR(FY_U8, 200, 255), VECTOR(FY_I8, 100, -128));
    fy_tensor *order = fy_less(VECTOR(FY_I32, -1, 5), VECTOR(FY_U32, 4294967295, 0));
    fy_tensor *across = fy_mul(VECTOR(FY_I64, 3, 16777217), VECTOR(FY_F32, 0.5, 1));
    fy_tensor *halves = fy_add(VECTOR(FY_F16, 1 + 0x1p-10, 1), VECTOR(FY_BF16, 0x1p-20, 0x1p20));
    fy_tensor *chosen = fy_where(VECTOR(FY_F32, NAN, 0), VECTOR(FY_I8, 1, 2), fy_float(0.5));
    assert_ok(fy_eval(FY_LIST(narrow, order, across, halves, chosen)));
    assert_values(narrow, 300, 127);
    assert_values(order, 1, 0);
    assert_values(across, 1.5, 16777216);
    assert_values(halves, 1 + 0x1p-10 + 0x1p-20, 0x1p20 + 1);
    assert_values(chosen, 1, 0.5);
}

static void weak_scalars_keep_their_digits(void **state) {
    fy_tensor *wide = fy_add(VECTOR(FY_U64, 0, 1), fy_uint(UINT64_MAX - 1));
    fy_tensor *turned = fy_mul(VECTOR(FY_F32, 1, 2), fy_complex(0, 1));
    fy_tensor *half = fy_mul(VECTOR(FY_F16, 1, 3), fy_float(0.1));
    fy_tensor *wrapped = fy_add(VECTOR(FY_U8, 250, 1), fy_int(10));
    assert_ok(fy_eval(FY_LIST(wide, turned, half, wrapped)));
    assert_true(((uint64_t *)bytes_of(wide))[0] == UINT64_MAX - 1);
    assert_values(turned, 0, 1, 0, 2);
    assert_values(half, 0.0999755859375, 0.2998046875);
    assert_values(wrapped, 4, 11);
    if (test_has_type(FY_F64))
        assert_values(fy_mul(VECTOR(FY_F64, 1, 2), fy_float(0.1)), 0.1, 0.2);
}

static void doubles_are_refused_where_the_device_has_none(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    if (test_has_type(FY_F64)) {
        assert_type(fy_astype(x, FY_F64), FY_F64);
        return;
    }
    fy_tensor *wide = tensor_on(test_cpu(), FY_F64, FY_DIMS(2), (const double[]){1, 2});
    assert_fails(fy_astype(x, FY_F64), FY_ERR_TYPE, "f64", "f32");
    assert_fails(fy_zeros(test_device(), FY_C128, FY_DIMS(1)), FY_ERR_TYPE, "c128");
    assert_fails(fy_to(wide, test_device()), FY_ERR_TYPE, "f64", "f32");
    assert_values(fy_mul(fy_to_as(wide, test_device(), FY_F32), fy_float(0.5)), 0.5, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_cast_rounds_and_saturates),
        TEST(every_short_float_survives_a_round_trip),
        TEST(large_integers_round_once_to_bfloat16),
        TEST(any_byte_but_zero_is_true),
        TEST(mixed_operands_meet_in_the_promoted_type),
        TEST(weak_scalars_keep_their_digits),
        TEST(doubles_are_refused_where_the_device_has_none),
    };
    return RUN_TESTS(tests);
}
