/* How types combine, and weak scalars. */
#include "support/support.h"

/* A row and a column for each type in the enum's order; "-" is an error. */
static const char *const promotions[] = {
    "bool i8   i16  i32  i64  u8   u16  u32  u64  f16  bf16 f32  f64  c64  c128",
    "i8   i8   i16  i32  i64  i16  i32  i64  -    f16  bf16 f32  f64  c64  c128",
    "i16  i16  i16  i32  i64  i16  i32  i64  -    f16  bf16 f32  f64  c64  c128",
    "i32  i32  i32  i32  i64  i32  i32  i64  -    f16  bf16 f32  f64  c64  c128",
    "i64  i64  i64  i64  i64  i64  i64  i64  -    f16  bf16 f32  f64  c64  c128",
    "u8   i16  i16  i32  i64  u8   u16  u32  u64  f16  bf16 f32  f64  c64  c128",
    "u16  i32  i32  i32  i64  u16  u16  u32  u64  f16  bf16 f32  f64  c64  c128",
    "u32  i64  i64  i64  i64  u32  u32  u32  u64  f16  bf16 f32  f64  c64  c128",
    "u64  -    -    -    -    u64  u64  u64  u64  f16  bf16 f32  f64  c64  c128",
    "f16  f16  f16  f16  f16  f16  f16  f16  f16  f16  f32  f32  f64  c64  c128",
    "bf16 bf16 bf16 bf16 bf16 bf16 bf16 bf16 bf16 f32  bf16 f32  f64  c64  c128",
    "f32  f32  f32  f32  f32  f32  f32  f32  f32  f32  f32  f32  f64  c64  c128",
    "f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  c128 c128",
    "c64  c64  c64  c64  c64  c64  c64  c64  c64  c64  c64  c64  c128 c64  c128",
    "c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128",
};

static const char *cell(const char *row, fy_dtype column) {
    const char *word = row + (size_t)5 * (column - FY_BOOL);
    return test_text("%.*s", (int)strcspn(word, " "), word);
}

static fy_tensor *one_of(fy_dtype dtype) {
    return fy_ones(test_cpu(), dtype, FY_DIMS(2));
}

static void types_have_names_and_sizes(void **state) {
    static const size_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16};
    FOR_EACH_TYPE (dtype) {
        assert_string_equal(fy_dtype_name(dtype), cell(promotions[0], dtype));
        assert_int_equal(fy_dtype_size(dtype), sizes[dtype]);
    }
    assert_string_equal(fy_dtype_name((fy_dtype)16), "invalid");
    assert_int_equal(fy_dtype_size((fy_dtype)-1), 0);
}

static void every_pair_of_types_follows_the_table(void **state) {
    FOR_EACH_TYPE (a) {
        FOR_EACH_TYPE (b) {
            test_context("%s with %s", fy_dtype_name(a), fy_dtype_name(b));
            const char *expected = cell(promotions[a - FY_BOOL], b);
            fy_dtype result;
            if (*expected == '-') {
                assert_refused(fy_promote_types(a, b, &result), FY_ERR_TYPE, fy_dtype_name(a),
                               fy_dtype_name(b));
                assert_fails(fy_add(one_of(a), one_of(b)), FY_ERR_TYPE, "add", "u64");
                continue;
            }
            assert_ok(fy_promote_types(a, b, &result));
            assert_string_equal(fy_dtype_name(result), expected);
            fy_tensor *product = fy_mul(one_of(a), one_of(b));
            assert_same_bits(product, one_of(result));
        }
    }
}

static void weak_scalars_take_the_width_of_the_tensor(void **state) {
    static const char *const rows[] = {
        "bool i8   i16  i32  i64  u8   u16  u32  u64  f16  bf16 f32  f64  c64  c128",
        "i64  i8   i16  i32  i64  u8   u16  u32  u64  f16  bf16 f32  f64  c64  c128",
        "f32  f32  f32  f32  f32  f32  f32  f32  f32  f16  bf16 f32  f64  c64  c128",
        "c64  c64  c64  c64  c64  c64  c64  c64  c64  c64  c64  c64  c128 c64  c128",
    };
    fy_tensor *scalars[] = {fy_bool(true), fy_int(1), fy_float(1), fy_complex(1, 0)};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        FOR_EACH_TYPE (dtype) {
            fy_tensor *x = one_of(dtype);
            fy_dtype result;
            assert_ok(fy_result_type(FY_LIST(scalars[i], x), &result));
            assert_string_equal(fy_dtype_name(result), cell(rows[i], dtype));
            assert_same_bits(fy_mul(x, scalars[i]), one_of(result));
        }
    }
}

static void an_integer_scalar_must_fit(void **state) {
    for (fy_dtype dtype = FY_I8; dtype <= FY_U64; dtype++) {
        const char *name = fy_dtype_name(dtype);
        size_t bits = 8 * fy_dtype_size(dtype) - type_is_signed(dtype);
        uint64_t greatest = UINT64_MAX >> (64 - bits);
        int64_t least = type_is_signed(dtype) ? -(int64_t)greatest - 1 : 0;
        fy_tensor *x = one_of(dtype);
        assert_true(load_integer(dtype, bytes_of(fy_mul(x, fy_uint(greatest))), 0) == greatest);
        assert_all(fy_mul(fy_int(least), x), (double)least);
        if (dtype != FY_U64)
            assert_fails(fy_add(x, fy_uint(greatest + 1)), FY_ERR_OVERFLOW, name,
                         test_text("%llu", (unsigned long long)greatest + 1));
        if (dtype != FY_I64)
            assert_fails(fy_add(fy_int(least - 1), x), FY_ERR_OVERFLOW, name,
                         test_text("%lld", (long long)least - 1));
    }
}

static void scalars_alone_are_tensors_without_axes(void **state) {
    assert_type(fy_bool(true), FY_BOOL);
    assert_type(fy_int(1), FY_I64);
    assert_type(fy_uint(1), FY_U64);
    assert_type(fy_float(1), FY_F32);
    assert_type(fy_complex(1, 2), FY_C64);
    assert_shape(fy_int(1), FY_NO_DIMS);
    assert_values(fy_complex(1, 2), 1, 2);
    assert_values(fy_add(fy_int(2), fy_float(0.5)), 2.5);
    assert_values(fy_broadcast_to(fy_int(7), FY_DIMS(2)), 7, 7);
    assert_values(fy_sum(fy_int(7), FY_ALL_AXES, false), 7);
    assert_values(fy_astype(fy_float(0.1), FY_F64), 0.1);
}

static void the_default_float_can_be_set(void **state) {
    assert_ok(fy_set_default_float(FY_F64));
    fy_tensor *third = fy_div(one_of(FY_I32), fy_int(3));
    fy_tensor *mean = fy_mean(one_of(FY_U8), FY_ALL_AXES, false);
    fy_tensor *turned = fy_mul(one_of(FY_I8), fy_complex(0, 1));
    fy_tensor *uploaded = fy_from_host_default(FY_F32, FY_DIMS(1), (const float[]){0.5f});
    fy_tensor *kept = fy_to_default(one_of(FY_I16));
    assert_refused(fy_set_default_float(FY_I32), FY_ERR_TYPE, "i32");
    assert_int_equal(fy_default_float(), FY_F64);
    assert_ok(fy_set_default_float(FY_F32));
    assert_all(third, 1.0 / 3);
    assert_type(mean, FY_F64);
    assert_type(turned, FY_C128);
    assert_type(uploaded, FY_F64);
    assert_values(uploaded, 0.5);
    assert_type(kept, FY_I16);
    assert_type(fy_to_default(turned), FY_C64);
}

int main(void) {
    if (fy_configure(&(fy_config){.size = sizeof(fy_config), .device = "cpu"}) != FY_OK)
        return 1;
    const struct CMUnitTest tests[] = {
        TEST(types_have_names_and_sizes),
        TEST(every_pair_of_types_follows_the_table),
        TEST(weak_scalars_take_the_width_of_the_tensor),
        TEST(an_integer_scalar_must_fit),
        TEST(scalars_alone_are_tensors_without_axes),
        TEST(the_default_float_can_be_set),
    };
    return RUN_TESTS(tests);
}
