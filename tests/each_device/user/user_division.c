/* Division in user kernels: no integers trap, and nothing else changes. */
#include "helpers.h"

#define LEAST32 (-2147483648.0)

static fy_tensor *integers(fy_dtype dtype, size_t count, const uint64_t *values) {
    void *data = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        store_integer(dtype, data, i, values[i]);
    return fy_from_host(test_device(), dtype, FY_DIMS((int64_t)count), data);
}

static void check_type_at_its_limits(fy_dtype dtype) {
    const uint64_t top = UINT64_C(1) << (8 * fy_dtype_size(dtype) - 1);
    const uint64_t edges[] = {0, 1, UINT64_MAX, top, top - 1, 7, (uint64_t)-7, 100};
    enum {
        PAIRS = COUNT_OF(edges) * COUNT_OF(edges)
    };
    uint64_t left[PAIRS];
    uint64_t right[PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        left[i] = edges[i / COUNT_OF(edges)];
        right[i] = edges[i % COUNT_OF(edges)];
    }
    fy_tensor *x[6];
    for (size_t k = 0; k < COUNT_OF(x); k++)
        x[k] = integers(dtype, PAIRS, k == 1 ? right : left);
    run(kernel_of("T *a, T *b, T *q, T *r, T *s, T *t",
                  "q[i] = a[i] / b[i]; r[i] = a[i] % b[i]; s[i] /= b[i]; t[i] %= b[i];", ""),
        COUNT_OF(x), x);
    const void *data[COUNT_OF(x)];
    for (size_t k = 0; k < COUNT_OF(x); k++)
        data[k] = bytes_of(x[k]);
    for (size_t i = 0; i < PAIRS; i++) {
        uint64_t a = load_integer(dtype, data[0], i);
        uint64_t b = load_integer(dtype, data[1], i);
        uint64_t quotient = b == 0                    ? 0
                            : type_is_unsigned(dtype) ? a / b
                            : b == UINT64_MAX         ? 0 - a
                                                      : (uint64_t)((int64_t)a / (int64_t)b);
        const uint64_t expected[] = {quotient, b == 0 ? 0 : a - quotient * b};
        for (size_t k = 2; k < COUNT_OF(x); k++)
            if ((load_integer(dtype, data[k], i) ^ expected[k % 2]) & (2 * top - 1))
                FAIL("%s: output %zu is wrong for pair %zu", fy_dtype_name(dtype), k - 2, i);
    }
}

/* In a process of its own, no handler of another test's driver can be what saves it. */
static void every_integer_divides_by_zero_and_minus_one(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, NULL);
        return;
    }
    FOR_EACH_TYPE (dtype)
        if (type_is_integer(dtype) &&
            (test_full() || dtype == FY_I32 || dtype == FY_I64 || dtype == FY_U8))
            check_type_at_its_limits(dtype);
}

static void so_do_helpers_macros_reductions_and_raw_kernels(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, NULL);
        return;
    }
    const fy_kernel_options options = {sizeof options, "#define OVER(a, b) ((a) / (b))\n"
                                                       "int rest(int a, int b) { return a % b; }"};
    fy_tensor *x = VECTOR(FY_I32, 7, LEAST32, 9);
    fy_tensor *y = VECTOR(FY_I32, 0, -1, 2);
    const fy_reduction text = {sizeof text, "int", "rest(x[i], y[i])", "a + b + a / (b - b)", "0"};
    fy_kernel *sum = fy_reduction_kernel("int *x, int *y", &text, "k", &options);
    assert_values(fy_kernel_reduce(sum, FY_ALL_AXES, false, FY_LIST(x, y)), 1);
    fy_kernel_free(sum);
    fy_kernel *raw = fy_raw_kernel("int *x, int *y, int zero",
                                   "int k = fy_global_id(0);\n"
                                   "x[k + k % zero] = OVER(x[k], y[k]) + x[k] / 0 + 5 % 0x0;",
                                   "k", &options);
    assert_ok(fy_kernel_launch(raw, FY_DIMS(3), FY_DIMS(1), FY_LIST(x, y, fy_int(0))));
    fy_kernel_free(raw);
    assert_values(x, 0, LEAST32, 4);
}

/* The host's compiler and the device's get the same text. */
#define TEXT(...) #__VA_ARGS__
#define TEXT_OF(...) TEXT(__VA_ARGS__)
/* clang-format off */
#define HELPERS                                                 \
    typedef unsigned char byte, octet;                          \
    typedef struct { int low; int high[2]; } pair;              \
    enum { SIX = 6, TWO = 2, THREE = SIX / TWO };               \
    static int twice(int x) { return 2 * x; }
#define STATEMENTS                                              \
    int k = 0, *p = &k, list[SIX / THREE] = {50, 60};           \
    unsigned u = 7;                                             \
    pair s = {90, {80, 70}}, *q = &s;                           \
    o[0] = a * b / c * a % b;                                   \
    o[1] = a - b / c + a % -c;                                  \
    o[2] = (byte)-a / c + (octet)+b % c + (a) - b / c;          \
    o[3] = (int)(-a / u % 1000) + (int)((unsigned)-b / c % 999);\
    o[4] = a / (c / TWO) / twice(c / c) + ~a / !k;              \
    o[5] = (int)(1e+3f / c + a / .5f + a * 1.f / c / c);        \
    list[k++] /= c;                                             \
    o[6] = list[0] + list[1] + k;                               \
    if (a) *p %= c; else *p /= c;                               \
    o[7] = b / (int)*p + b / *p * *p + (a > b ? a / c : b % c); \
    s.low /= c + 1, q->high[1] %= a ? c : b;                    \
    o[8] = s.low + q->high[1] / s.low;                          \
    o[9] = (int)(sizeof(int) * a / sizeof k / c);               \
    o[10] = b /= c /= TWO;                                      \
    o[11] = a / c / c / c / c / c + (a << 4) / c;               \
    switch (c) { case SIX / THREE: o[12] = 1; break; default: o[12] = 2; }
/* clang-format on */

HELPERS

static void other_divisions_mean_what_they_do_in_c(void **state) {
    fy_tensor *got = fy_zeros(test_device(), FY_I32, FY_DIMS(13));
    const fy_kernel_options options = {sizeof options, TEXT_OF(HELPERS)};
    fy_kernel *kernel =
        fy_raw_kernel("int a, int b, int c, int *o", TEXT_OF(STATEMENTS), "k", &options);
    int a = 1234;
    int b = 77;
    int c = 5;
    int o[13];
    assert_ok(fy_kernel_launch(kernel, FY_DIMS(1), FY_DIMS(1),
                               FY_LIST(fy_int(a), fy_int(b), fy_int(c), got)));
    fy_kernel_free(kernel);
    STATEMENTS /* NOLINT: its oddities are the test */
        assert_same_bits(got, fy_from_host(test_cpu(), FY_I32, FY_DIMS(13), o));
}

static void floats_keep_their_infinities(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, -1, 0, 1);
    fy_tensor *y = VECTOR(FY_F32, 1, 1, 1, 1);
    run(kernel_of("float *x, float *y, int *d", "x[i] = x[i] / d[i]; y[i] /= d[i];", ""),
        FY_LIST(x, y, VECTOR(FY_I32, 0, 0, 0, 4)));
    assert_values(x, INFINITY, -INFINITY, NAN, 0.25);
    assert_values(y, INFINITY, INFINITY, INFINITY, 0.25);
}

static void directives_and_constants_may_divide(void **state) {
    const char *preamble = "#define SIDE 8\n"
                           "#define PARTS 2\n"
                           "#define UP(a, b) ((a + b - 1) / \\\n b)\n"
                           "#if UP(SIDE, PARTS) == 3\n#error wrong\n"
                           "#elif UP(SIDE, PARTS) == 4\n"
                           "typedef struct { int part[UP(SIDE, PARTS)]; } row;\n"
                           "int up(int a, int b) { return UP(a + 1, b); }\n"
                           "#endif";
    const char *body = "x[i] = sizeof(row)\n"
                       "#ifdef SIDE\n + up(x[i], y[i])\n#endif\n"
                       " + 100 / y[i]\n"
                       "#ifdef FY_OPENCL\n"
                       " ; int2 v = (int2)(x[i], 6) / (int2)(1, y[i]); v.y /= y[i]; x[i] = v.x\n"
                       "#endif\n;";
    fy_tensor *x = VECTOR(FY_I32, 4, 4);
    run(kernel_of("int *x, int *y", body, preamble), FY_LIST(x, VECTOR(FY_I32, 0, 2)));
    assert_values(x, 16, 69);

    fy_kernel *wrong =
        kernel_of("int *x", "#if 0\n#else\nx[i] /=\n2 + 1;\n#endif\n\nx[i] = missing;", "");
    assert_refused(fy_kernel_run(wrong, FY_LIST(x)), FY_ERR_COMPILE, "missing");
    fy_kernel_free(wrong);
    assert_true(strstr(fy_error_message(), "k:7:") || strstr(fy_error_message(), "k(7)"));
}

static void macros_without_brackets_mean_what_they_do_in_c(void **state) {
    fy_tensor *y = VECTOR(FY_I32, 0, 0);
    run(kernel_of(
            "int *y",
            "int a = 50 + i, b = n;\n"
            "y[i] = a / W + 2 * R + 1000 * D(a + 1, b) + APPLY(%) + 3 *\n#if 1\na / b\n#endif\n;",
            "#define W 2 * b + 1\n#define R a / b\n#define D(p, q) (p / q)\n"
            "#define APPLY(sign) (a sign b)"),
        FY_LIST(y));
    assert_values(y, 51 + 50 + 50000 + 0 + 75, 51 + 51 + 51000 + 1 + 76);
    fy_tensor *x = VECTOR(FY_I32, 7, 9);
    run(kernel_of("int *x", "x[i] = x[i] * W / n + V / 2 + D(3 * x[i], n);",
                  "#define W 2 * 3\n#define V 1 + 4\n#define D(a, b) (a / b)"),
        FY_LIST(x));
    assert_values(x, 21 + 3 + 10, 27 + 3 + 13);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_integer_divides_by_zero_and_minus_one),
        TEST(so_do_helpers_macros_reductions_and_raw_kernels),
        TEST(other_divisions_mean_what_they_do_in_c),
        TEST(floats_keep_their_infinities),
        TEST(directives_and_constants_may_divide),
        TEST(macros_without_brackets_mean_what_they_do_in_c),
    };
    return RUN_TESTS(tests);
}
