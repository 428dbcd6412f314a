/* Tensors as text. The expected strings are NumPy 2.4's, except for bf16, which it lacks. */
#include "support/support.h"

#include <locale.h>

static const char *text_of(const fy_tensor *x) {
    int64_t length = fy_format(x, NULL, 0);
    assert_true(length > 0);
    char *text = test_memory((size_t)length + 1);
    assert_int_equal(fy_format(x, text, (size_t)length + 1), length);
    return text;
}

#define assert_text(x, expected) assert_string_equal(text_of(x), expected)
#define SCALAR(dtype, ...) TENSOR(dtype, FY_NO_DIMS, __VA_ARGS__)

static void integers_and_bools_line_up(void **state) {
    assert_text(VECTOR(FY_BOOL, 1, 0), "[ True False]");
    assert_text(TENSOR(FY_I8, FY_DIMS(2, 2), -128, 0, 7, 127), "[[-128    0]\n [   7  127]]");
    assert_text(tensor_counting(FY_U16, FY_DIMS(2, 1, 2)), "[[[0 1]]\n\n [[2 3]]]");
    assert_text(fy_uint(UINT64_MAX), "18446744073709551615");
    assert_text(fy_int(INT64_MIN), "-9223372036854775808");
    assert_text(fy_bool(true), "True");
    assert_text(fy_zeros(test_device(), FY_F32, FY_DIMS(2, 0)), "[]");
}

static void floats_take_the_fewest_digits_of_their_type(void **state) {
    assert_text(VECTOR(FY_F16, 1, 0.1, 3.14159), "[1.   0.1  3.14]");
    assert_text(VECTOR(FY_BF16, 1, 0.1, 3.14159), "[1.   0.1  3.14]");
    assert_text(VECTOR(FY_F32, 1, 0.1, 3.14159), "[1.      0.1     3.14159]");
    assert_text(VECTOR(FY_F64, 1.0 / 3, -0.0), "[ 0.33333333 -0.        ]");
    assert_text(VECTOR(FY_F32, 1.5, NAN, -INFINITY), "[ 1.5  nan -inf]");
    assert_text(VECTOR(FY_C64, 1, 2.5, -3, NAN), "[ 1.+2.5j -3.+nanj]");
}

static void a_wide_range_turns_scientific(void **state) {
    assert_text(VECTOR(FY_F64, 1, 1000), "[   1. 1000.]");
    assert_text(VECTOR(FY_F64, 1, 1001), "[1.000e+00 1.001e+03]");
    assert_text(VECTOR(FY_F64, 1e-5, 1e100), "[1.e-005 1.e+100]");
    assert_text(VECTOR(FY_F32, 1e6), "[1.e+06]");
    assert_text(VECTOR(FY_F32, 1e-5, 1.0 / 3), "[9.9999997e-06 3.3333334e-01]");
}

static void scalars_show_every_digit(void **state) {
    assert_text(SCALAR(FY_F64, 1.0 / 3), "0.3333333333333333");
    assert_text(SCALAR(FY_F64, 1e15), "1000000000000000.0");
    assert_text(SCALAR(FY_F64, 5e-324), "5e-324");
    assert_text(SCALAR(FY_F32, 1e-4), "1e-04");
    assert_text(SCALAR(FY_F16, 1000), "1e+03");
    assert_text(SCALAR(FY_C128, 0, 1), "1j");
    assert_text(SCALAR(FY_C64, 1.5, -INFINITY), "(1.5-infj)");
}

static void long_rows_wrap_and_large_tensors_are_summarised(void **state) {
    assert_text(
        tensor_counting(FY_I32, FY_DIMS(26)),
        "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n 24 25]");
    assert_null(strstr(text_of(tensor_counting(FY_I32, FY_DIMS(1000))), "..."));
    assert_text(tensor_counting(FY_I32, FY_DIMS(1001)), "[   0    1    2 ...  998  999 1000]");
    fy_tensor *vast = fy_broadcast_to(VECTOR(FY_U8, 7), FY_DIMS(INT64_C(1) << 50));
    assert_text(vast, "[7 7 7 ... 7 7 7]");
}

static void the_text_is_cut_to_the_buffer(void **state) {
    char text[4];
    assert_int_equal(fy_format(VECTOR(FY_I32, 10, 20), text, sizeof text), 7);
    assert_string_equal(text, "[10");
    assert_int_equal(fy_format(fy_select(VECTOR(FY_I32, 1), 0, 5), text, sizeof text), -1);
    assert_int_equal(fy_error_code(), FY_ERR_INDEX);
}

#ifndef _WIN32
static void the_locale_changes_nothing(void **state) {
    if (!test_use_decimal_commas(__func__))
        return;
    assert_string_equal(test_text("%.1f", 1.5), "1,5");
    assert_text(fy_mul(fy_ones(test_device(), FY_F32, FY_DIMS(1)), fy_float(1.5)), "[1.5]");
    assert_text(VECTOR(FY_F64, 0.1, 1234.5), "[1.0000e-01 1.2345e+03]");
    setlocale(LC_NUMERIC, "C");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(integers_and_bools_line_up),
        TEST(floats_take_the_fewest_digits_of_their_type),
        TEST(a_wide_range_turns_scientific),
        TEST(scalars_show_every_digit),
        TEST(long_rows_wrap_and_large_tensors_are_summarised),
        TEST(the_text_is_cut_to_the_buffer),
        POSIX_TEST(the_locale_changes_nothing),
    };
    return RUN_TESTS(tests);
}
