#include "support/support.h"

static void describes_each_type(void **state) {
    FOR_EACH_TYPE (dtype) {
        test_context("%s", fy_dtype_name(dtype));
        assert_int_equal(fy_isdtype(dtype, FY_KIND_SIGNED), type_is_signed(dtype));
        assert_int_equal(fy_isdtype(dtype, FY_KIND_INTEGRAL), type_is_integer(dtype));
        assert_int_equal(fy_isdtype(dtype, FY_KIND_REAL), type_is_float(dtype));
        assert_int_equal(fy_isdtype(dtype, FY_KIND_NUMERIC), dtype != FY_BOOL);
        fy_float_limits real = {sizeof real};
        if (!type_is_float(dtype) && !type_is_complex(dtype)) {
            assert_refused(fy_finfo(dtype, &real), FY_ERR_TYPE, fy_dtype_name(dtype));
            continue;
        }
        assert_ok(fy_finfo(dtype, &real));
        assert_int_equal(real.dtype, type_of_part(dtype));
        assert_int_equal(real.bits, 8 * fy_dtype_size(dtype) / type_parts(dtype));
        assert_true(real.eps == type_epsilon(dtype) && real.smallest_normal == type_tiny(dtype));
        assert_true(real.max == type_huge(dtype) && real.min == -type_huge(dtype));
    }
    assert_false(fy_isdtype((fy_dtype)99, ~0u));
}

static void gives_integer_limits(void **state) {
    fy_integer_limits limits = {sizeof limits};
    assert_ok(fy_iinfo(FY_I8, &limits));
    assert_true(limits.bits == 8 && limits.min == -128 && limits.max == 127);
    assert_ok(fy_iinfo(FY_I64, &limits));
    assert_true(limits.min == INT64_MIN && limits.max == INT64_MAX);
    assert_ok(fy_iinfo(FY_U64, &limits));
    assert_true(limits.min == 0 && limits.max == UINT64_MAX);
    assert_refused(fy_iinfo(FY_BOOL, &limits), FY_ERR_TYPE, "bool");
}

static void casts_follow_promotion(void **state) {
    assert_true(fy_can_cast(FY_U8, FY_I16) && fy_can_cast(FY_F32, FY_C64));
    assert_false(fy_can_cast(FY_U8, FY_I8) || fy_can_cast(FY_F64, FY_C64));
    assert_false(fy_can_cast(FY_F16, FY_BF16) || fy_can_cast(FY_U64, FY_I64));
    assert_false(fy_can_cast(FY_DEFAULT_TYPE, FY_F64));
    assert_int_equal(fy_error_code(), FY_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(describes_each_type), TEST(gives_integer_limits),
                                       TEST(casts_follow_promotion)};
    return RUN_TESTS(tests);
}
