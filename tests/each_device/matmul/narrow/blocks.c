/* Quantised blocks, and fy_linear. */
#include "narrow.h"

#define EACH_KIND(kind) for (fy_quantization kind = FY_Q4_0; kind <= FY_Q8_0; kind += 4)

static int64_t bytes_in_block(fy_quantization kind) {
    return 2 + 4 * (int64_t)kind;
}

/* The values of blocks, by the format's definition. */
static double *decoded(const fy_tensor *blocks, fy_quantization kind) {
    const uint8_t *bytes = bytes_of(blocks);
    int64_t count = fy_size(blocks) / bytes_in_block(kind);
    double *values = test_memory((size_t)count * 32 * sizeof *values);
    for (int64_t block = 0; block < count; block++, bytes += bytes_in_block(kind)) {
        uint16_t scale = (uint16_t)(bytes[0] + 256 * bytes[1]);
        for (int i = 0; i < 32; i++) {
            int nibble = i < 16 ? bytes[2 + i % 16] % 16 : bytes[2 + i % 16] / 16;
            int integer = kind == FY_Q4_0 ? nibble - 8 : (int8_t)bytes[2 + i];
            values[32 * block + i] = load_part(FY_F16, &scale, 0) * integer;
        }
    }
    return values;
}

static double largest_in_block(const double *values, int64_t index) {
    double largest = 0;
    for (int64_t i = index / 32 * 32; i < index / 32 * 32 + 32; i++)
        largest = fmax(largest, fabs(values[i]));
    return largest;
}

/* Blocks of magnitudes from 10^low to 10^high, with an outlier in some. */
static fy_tensor *varied(fy_dtype dtype, fy_dims shape, double low, double high) {
    size_t count = (size_t)dims_product(shape);
    double *values = test_random_reals(count, -1, 1);
    for (size_t block = 0; block < count; block += 32) {
        double magnitude = pow(10, test_random_real(low, high));
        size_t outlier = (size_t)test_random_int(0, 128);
        for (size_t i = 0; i < 32; i++)
            values[block + i] *= outlier < 32 && i != outlier ? magnitude / 300 : magnitude;
    }
    return tensor_of(dtype, shape, values);
}

static void gives_the_bytes_of_the_format(void **state) {
    double values[32] = {-127, 0.5, -0.5, 2.5, 1.49, 127, [16] = 64, [31] = -3};
    fy_tensor *blocks = fy_quantize(tensor_of(FY_F32, FY_DIMS(32), values), FY_Q8_0);
    const double eights[34] = {0, 0x3c, 129, 1, 255, 3, 1, 127, [18] = 64, [33] = 253};
    assert_shape(blocks, FY_DIMS(1, 34));
    assert_close(blocks, 34, eights, 0, 0);
    /* The first of the largest magnitudes becomes -8, which makes the scale -2. */
    double more[32] = {16, -16, 3, 1, -1, [16] = 4, [31] = -6};
    const double fours[18] = {0,    0xc0, 0x60, 0x8f, 0x87, 0x88, 0x89, 0x88, 0x88,
                              0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0xb8};
    assert_close(fy_quantize(tensor_of(FY_F32, FY_DIMS(32), more), FY_Q4_0), 18, fours, 0, 0);
}

static void values_come_back_within_the_bound(void **state) {
    for (fy_dtype dtype = test_exhaustive() ? FY_F16 : FY_F32; dtype <= FY_F32; dtype++) {
        EACH_KIND(kind) {
            fy_tensor *x = varied(dtype, FY_DIMS(3, test_small() ? 3 : 201, 64), -9, 4.8);
            fy_tensor *blocks = fy_quantize(x, kind);
            assert_shape(blocks, FY_DIMS(3, fy_shape(x).values[1], 2, bytes_in_block(kind)));
            double *back = decoded(blocks, kind);
            const double *given = values_of(x);
            for (int64_t i = 0; i < fy_size(x); i++) {
                double bound = largest_in_block(given, i) / (kind == FY_Q8_0 ? 220 : 7.9) + 4e-6;
                assert_at_most(fabs(back[i] - given[i]), bound);
                back[i] = round_to_type(dtype, back[i]);
            }
            assert_close(fy_dequantize(blocks, dtype), (size_t)fy_size(x), back, 0, 0);
        }
    }
}

static void equal_values_stay_finite_and_others_do_not_pretend(void **state) {
    static const double levels[] = {0, -0.0, 1e-44, 1e-38, 1e-9, 0.37, -5, 5e5};
    static const double spoilers[] = {NAN, INFINITY, -INFINITY, 8.4e6, -3e38};
    EACH_KIND(kind) {
        double values[64];
        for (size_t i = 0; i < COUNT_OF(levels) + COUNT_OF(spoilers); i++) {
            test_context("case %d in %d bits", (int)i, kind);
            bool spoils = i >= COUNT_OF(levels);
            for (int j = 0; j < 64; j++)
                values[j] = spoils ? 1 : levels[i];
            if (spoils)
                values[41] = spoilers[i - COUNT_OF(levels)];
            fy_tensor *x = tensor_of(FY_F32, FY_DIMS(64), values);
            const double *back = values_of(fy_dequantize(fy_quantize(x, kind), FY_F32));
            for (int j = 0; j < 64; j++)
                assert_true(spoils && j >= 32
                                ? !isfinite(back[j])
                                : fabs(back[j] - values[j]) <= fabs(values[j]) / 2000 + 1e-8);
        }
    }
}

/* Holds fy_linear to the header's bound. Only `rounds` allows for the rounding of x. */
static void check_linear(const fy_tensor *x, const fy_tensor *blocks, fy_quantization kind,
                         bool rounds) {
    test_context("%s by %s", dims_text(fy_shape(x)), dims_text(fy_shape(blocks)));
    fy_linear_options options = {.size = sizeof options, .dtype = FY_F32};
    const double *results = values_of(fy_linear(x, blocks, &options));
    const double *rows = values_of(x);
    const double *weights = decoded(blocks, kind);
    int64_t n = fy_shape(blocks).values[0];
    int64_t k = fy_shape(blocks).values[1] * 32;
    /* The errors of k additions in f32 have random signs. */
    double rounding = sqrt((double)k) * type_epsilon(FY_F32);
    for (int64_t i = 0; i < fy_size(x) / k * n; i++) {
        long double sum = 0;
        double bound = 1e-44;
        double unit = 0;
        for (int64_t step = 0; step < k; step++) {
            double weight = weights[i % n * k + step];
            long double term = (long double)rows[i / n * k + step] * weight;
            if (step % 32 == 0 && rounds)
                unit = largest_in_block(rows, i / n * k + step) / 32000;
            sum += term;
            bound += unit * fabs(weight) + rounding * fabs((double)term) + 1e-45;
        }
        if (isfinite((double)sum))
            assert_at_most(fabs(results[i] - (double)sum), bound);
        else
            assert_true(isnan((double)sum) ? isnan(results[i]) : results[i] == (double)sum);
    }
}

static fy_tensor *random_blocks(int64_t n, int64_t k, fy_quantization kind) {
    return fy_quantize(varied(FY_F32, FY_DIMS(n, k), -4, 0), kind);
}

static void each_kernel_reads_blocks(void **state) {
    check_linear(varied(FY_F32, FY_DIMS(160), -2, 2), random_blocks(13, 160, FY_Q4_0), FY_Q4_0,
                 true);
    check_linear(varied(FY_F32, FY_DIMS(17, 64), -2, 2), random_blocks(19, 64, FY_Q8_0), FY_Q8_0,
                 false);
}

static void random_products_with_blocks(void **state) {
    test_needs_speed();
    NEEDS_EVERY_KERNEL;
    for (int turn = 0; turn < 60; turn++) {
        fy_scope scope = fy_scope_begin();
        fy_quantization kind = turn % 2 ? FY_Q8_0 : FY_Q4_0;
        int64_t m = turn < 40 ? turn / 2 + 1 : test_random_int(1, 30);
        int64_t k = turn >= 58 ? 16384 + 96 : 32 * test_random_int(1, 20);
        fy_tensor *blocks = random_blocks(test_random_int(2, turn >= 58 ? 6 : 80), k + 32, kind);
        blocks = fy_view(blocks, turn % 3 ? "1:, 1:" : "::-2, :-1");
        fy_tensor *x = varied(turn % 7 ? FY_F32 : FY_BF16, FY_DIMS(m, 1, 2 * k), -3, 3);
        x = fy_slice(x, -1, 0, turn % 5 ? k : 2 * k, turn % 5 ? 1 : 2);
        check_linear(x, blocks, kind, m <= 16);
        fy_scope_end(scope, NULL);
    }
}

static void blocks_may_lie_anywhere(void **state) {
    NEEDS_EVERY_KERNEL;
    EACH_KIND(kind) {
        fy_tensor *blocks = random_blocks(9, 128, kind);
        fy_tensor *x = varied(FY_F32, FY_DIMS(2, 128), 0, 1);
        fy_tensor *expected = fy_linear(x, blocks, NULL);
        fy_tensor *flat = fy_concat(FY_LIST(VECTOR(FY_U8, 7), fy_reshape(blocks, FY_DIMS(-1))), 0);
        assert_ok(fy_eval(1, &flat));
        fy_tensor *odd = fy_reshape(fy_view(flat, "1:"), fy_shape(blocks));
        assert_same_bits(fy_linear(x, odd, NULL), expected);
        check_linear(fy_view(x, ":, :64"), fy_view(blocks, ":, ::2"), kind, true);
        fy_tensor *picks = VECTOR(FY_I64, 7, 0, 7);
        assert_same_bits(fy_dequantize(fy_take(odd, picks, 0, FY_INDEX_CHECK), FY_F32),
                         fy_take(fy_dequantize(blocks, FY_F32), picks, 0, FY_INDEX_CHECK));
    }
}

static void extreme_inputs_are_not_rounded(void **state) {
    static const double extremes[] = {NAN, INFINITY, -INFINITY, 3e37, 1e-30, 1e-39};
    NEEDS_EVERY_KERNEL;
    EACH_KIND(kind) {
        fy_tensor *blocks = random_blocks(11, 64, kind);
        for (size_t i = 0; i < COUNT_OF(extremes) - test_flushes_denormals(); i++) {
            double *values = test_random_reals(128, -1, 1);
            for (int j = 64; j < 128 && isfinite(extremes[i]); j++)
                values[j] *= extremes[i] / 16;
            values[100] = extremes[i];
            check_linear(tensor_of(FY_F32, FY_DIMS(2, 64), values), blocks, kind, false);
        }
        /* Just below a power of two, to which it rounds. */
        check_linear(fy_full(test_device(), FY_F32, FY_DIMS(64), fy_float(1.9999999)), blocks, kind,
                     true);
        assert_all(fy_linear(fy_zeros(test_device(), FY_F32, FY_DIMS(64)), blocks, NULL), 0);
    }
}

static fy_tensor *plain_linear(const fy_tensor *x, const fy_tensor *weights) {
    return fy_linear(x, weights, NULL);
}

static void blocks_are_not_stored_widened(void **state) {
    test_needs_speed();
    NEEDS_EVERY_KERNEL;
    EACH_KIND(kind) {
        fy_tensor *blocks = fy_zeros(test_device(), FY_U8, FY_DIMS(2048, 64, bytes_in_block(kind)));
        for (int64_t rows = 1; rows < 30; rows += 19)
            assert_takes_little_memory(
                plain_linear, fy_ones(test_device(), FY_F32, FY_DIMS(rows, 2048)), blocks, 1 << 22);
    }
}

static void results_ignore_the_thread_count(void **state) {
    test_needs_speed();
    if (!test_on_cpu())
        SKIP("FERRY_THREADS");
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(3, 608), -1, 1);
    fy_tensor *weights = tensor_random(FY_BF16, FY_DIMS(608, 608), -1, 1);
    uint64_t digest = digest_of(fy_linear(x, fy_quantize(weights, FY_Q4_0), NULL)) ^
                      digest_of(fy_linear(x, weights, NULL)) ^ digest_of(fy_matmul(x, weights));
    const char *text = test_text("digest %llx", (unsigned long long)digest);
    if (test_is_child()) {
        puts(text);
        return;
    }
    assert_contains(test_rerun(__func__, WORDS("FERRY_THREADS=1")).output, text);
    assert_contains(test_rerun(__func__, WORDS("FERRY_THREADS=5")).output, text);
}

static fy_tensor *layer(const fy_tensor *x, const fy_tensor *weights, fy_tensor *bias,
                        fy_dtype dtype) {
    fy_linear_options options = {sizeof options, bias ? fy_given(bias) : (fy_optional){0}, dtype};
    return fy_linear(x, weights, &options);
}

static void a_layer_has_a_bias_and_a_type(void **state) {
    NEEDS_EVERY_KERNEL;
    fy_tensor *x = VECTOR(FY_I8, 100, 100);
    fy_tensor *weights = TENSOR(FY_I8, FY_DIMS(3, 2), 1, 2, 3, 4, -5, 6);
    assert_values(layer(x, weights, VECTOR(FY_I32, 1, 2, 3), FY_DEFAULT_TYPE), 301, 702, 103);
    assert_values(layer(x, weights, NULL, FY_I16), 300, 700, 100);
    fy_tensor *blocks =
        fy_quantize(fy_full(test_device(), FY_F32, FY_DIMS(2, 32), fy_int(-8)), FY_Q4_0);
    fy_tensor *ones = fy_ones(test_device(), FY_BF16, FY_DIMS(32));
    assert_type(layer(ones, blocks, NULL, FY_DEFAULT_TYPE), FY_BF16);
    assert_type(layer(fy_astype(ones, FY_I16), blocks, NULL, FY_DEFAULT_TYPE), FY_F32);
    assert_values(layer(ones, blocks, VECTOR(FY_F32, 0.25, 1), FY_DEFAULT_TYPE), -255.75, -255);
    assert_values(layer(fy_astype(ones, FY_C64), blocks, NULL, FY_DEFAULT_TYPE), -256, 0, -256, 0);
    assert_values(layer(ones, blocks, NULL, FY_I32), -256, -256);

    assert_values(
        layer(fy_view(ones, ":0"), fy_view(blocks, ":, :0"), VECTOR(FY_F32, 1, 2), FY_F32), 1, 2);
    assert_shape(fy_linear(ones, fy_view(blocks, ":0"), NULL), FY_DIMS(0));
    fy_tensor *none = fy_quantize(fy_zeros(test_device(), FY_F32, FY_DIMS(0, 64)), FY_Q8_0);
    assert_shape(fy_dequantize(none, FY_DEFAULT_TYPE), FY_DIMS(0, 64));
}

static void refuses_what_does_not_fit(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(2, 32));
    fy_tensor *blocks = tensor_counting(FY_U8, FY_DIMS(3, 1, 18));
    assert_fails(fy_quantize(fy_view(x, ":, 1:"), FY_Q8_0), FY_ERR_SHAPE, "quantize",
                 "multiple of 32");
    assert_fails(fy_quantize(fy_float(1), FY_Q8_0), FY_ERR_SHAPE, "quantize");
    assert_fails(fy_quantize(x, (fy_quantization)5), FY_ERR_ARGUMENT, "quantize", "4 or 8");
    assert_fails(fy_quantize(fy_astype(x, FY_C64), FY_Q4_0), FY_ERR_TYPE, "quantize", "complex");
    assert_fails(fy_dequantize(x, FY_F32), FY_ERR_TYPE, "dequantize", "u8");
    assert_fails(fy_dequantize(fy_view(blocks, "0, 0"), FY_F32), FY_ERR_SHAPE, "dequantize",
                 "(18,)");
    assert_fails(fy_dequantize(blocks, FY_I32), FY_ERR_TYPE, "dequantize", "i32");
    assert_fails(fy_linear(x, fy_view(blocks, "..., 1:"), NULL), FY_ERR_SHAPE, "linear", "17");
    assert_fails(fy_linear(fy_view(x, ":, 1:"), blocks, NULL), FY_ERR_SHAPE, "linear", "32 inputs");
    assert_fails(fy_linear(x, fy_view(x, "0"), NULL), FY_ERR_SHAPE, "linear", "(outputs, inputs)");
    assert_fails(layer(x, blocks, VECTOR(FY_F32, 1), FY_F32), FY_ERR_SHAPE, "linear", "3 outputs");
    assert_fails(layer(x, blocks, NULL, (fy_dtype)99), FY_ERR_TYPE, "linear");
    assert_fails(layer(fy_astype(x, FY_C64), blocks, NULL, FY_F32), FY_ERR_TYPE, "linear",
                 "complex");
    assert_fails(fy_linear(NULL, blocks, NULL), FY_ERR_ARGUMENT, "linear");
}

int run_block_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(gives_the_bytes_of_the_format),
        TEST(values_come_back_within_the_bound),
        TEST(equal_values_stay_finite_and_others_do_not_pretend),
        TEST(each_kernel_reads_blocks),
        TEST(random_products_with_blocks),
        TEST(blocks_may_lie_anywhere),
        TEST(extreme_inputs_are_not_rounded),
        TEST(blocks_are_not_stored_widened),
        TEST(results_ignore_the_thread_count),
        TEST(a_layer_has_a_bias_and_a_type),
        TEST(refuses_what_does_not_fit),
    };
    return RUN_TESTS(tests);
}
