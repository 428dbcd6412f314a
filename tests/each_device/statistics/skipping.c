/* Reductions that skip NaN, beside plain loops. */
#include "support/samples.h"

enum {
    SUM,
    PRODUCT,
    LEAST,
    GREATEST,
    LEAST_AT,
    GREATEST_AT,
    MEAN,
    VARIANCE,
    DEVIATION,
    KINDS
};

static void reduce_plainly(const double *x, int64_t length, int64_t stride, double *results) {
    memcpy(results, (double[KINDS]){0, 1, NAN, NAN, -1, -1}, sizeof(double[KINDS]));
    double count = 0;
    for (int64_t i = 0; i < length; i++) {
        double value = x[i * stride];
        if (isnan(value))
            continue;
        count++;
        results[SUM] += value;
        results[PRODUCT] *= value;
        for (int end = 0; end < 2; end++)
            if (!(end ? value <= results[GREATEST] : value >= results[LEAST])) {
                results[LEAST + end] = value;
                results[LEAST_AT + end] = (double)i;
            }
    }
    results[MEAN] = count > 0 ? results[SUM] / count : (double)NAN;
    double squares = 0;
    for (int64_t i = 0; i < length; i++)
        squares += isnan(x[i * stride]) ? 0 : pow(x[i * stride] - results[MEAN], 2);
    results[VARIANCE] = count > 1 ? squares / (count - 1) : (double)NAN;
    results[DEVIATION] = sqrt(results[VARIANCE]);
}

static fy_tensor *reduced(int kind, const fy_tensor *x, fy_dims axes,
                          const fy_nan_options *options) {
    fy_tensor *(*const plain[])(const fy_tensor *, fy_dims, const fy_nan_options *) = {
        fy_nansum, fy_nanprod, fy_nanmin, fy_nanmax, fy_nanargmin, fy_nanargmax, fy_nanmean};
    return kind < VARIANCE ? plain[kind](x, axes, options)
                           : (kind == VARIANCE ? fy_nanvar : fy_nanstd)(x, axes, 1, options);
}

/* With `has_gaps`, the first line has no number and the second at most one. */
static void check_lines(fy_dtype dtype, int axis, bool has_gaps) {
    enum {
        SIDE = 9
    };
    double values[SIDE * SIDE];
    int64_t along = axis ? 1 : SIDE;
    int64_t across = axis ? SIDE : 1;
    for (int line = 0; line < SIDE; line++)
        for (int i = 0; i < SIDE; i++) {
            bool is_missing = has_gaps && i >= line && line < 2 ? true : test_random_int(0, 4) == 0;
            values[line * across + i * along] =
                is_missing && type_is_float(dtype) ? (double)NAN : (double)test_random_int(-2, 4);
        }
    fy_tensor *x = tensor_of(dtype, FY_DIMS(SIDE, SIDE), values);
    fy_nan_options options = {sizeof options, .keepdims = has_gaps};
    for (int kind = 0; kind < KINDS; kind++) {
        test_context("%s, axis %d, kind %d", fy_dtype_name(dtype), axis, kind);
        double expected[SIDE];
        for (int line = 0; line < SIDE; line++) {
            double results[KINDS];
            reduce_plainly(values + line * across, SIDE, along, results);
            expected[line] = results[kind];
        }
        fy_tensor *result = reduced(kind, x, FY_DIMS(axis), &options);
        assert_int_equal(fy_ndim(result), 1 + has_gaps);
        if (type_is_float(dtype))
            assert_type(result, kind == LEAST_AT || kind == GREATEST_AT ? FY_I64 : dtype);
        assert_close(result, SIDE, expected,
                     4 * type_epsilon(type_is_float(dtype) ? dtype : FY_F32), 0);
    }
}

static void skips_nan_in_every_float_type(void **state) {
    const fy_dtype types[] = {FY_F32, FY_F16, FY_BF16, FY_F64, FY_I16};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (int turn = 0; turn < (test_exhaustive() ? 4 : 1) && COVERS(types[i], FY_F32); turn++)
            check_lines(types[i], turn / 2, turn % 2 == 0);
}

static void tells_an_infinity_from_nan(void **state) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 3), NAN, NAN, -INFINITY, -INFINITY, NAN, NAN);
    assert_values(fy_nanmax(x, FY_DIMS(0), NULL), -INFINITY, NAN, -INFINITY);
    assert_values(fy_nanargmax(x, FY_DIMS(0), NULL), 1, -1, 0);
}

static void takes_odd_operands(void **state) {
    if (!test_exhaustive())
        SKIP("the composition is the same on every device");
    fy_tensor *none = fy_zeros(test_device(), FY_F32, FY_DIMS(0));
    fy_tensor *z = tensor_of(FY_C64, FY_DIMS(3), (double[]){1, 2, 5, NAN, 3, 4});
    assert_values(fy_nanmean(z, FY_ALL_AXES, NULL), 2, 3);
    assert_values(fy_nanvar(z, FY_ALL_AXES, 0, NULL), 2);
    assert_values(fy_nanprod(none, FY_ALL_AXES, NULL), 1);
    assert_values(fy_nanstd(none, FY_ALL_AXES, -1, NULL), NAN);
    const double of_one[KINDS] = {2.5, 2.5, 2.5, 2.5, 0, 0, 2.5, NAN, NAN};
    for (int kind = 0; kind < KINDS; kind++) {
        assert_values(reduced(kind, fy_float(2.5), FY_ALL_AXES, NULL), of_one[kind]);
        assert_fails(reduced(kind, fy_reshape(z, FY_DIMS(2)), FY_ALL_AXES, NULL), FY_ERR_SHAPE,
                     "reshape");
    }
    assert_fails(fy_nanargmin(none, FY_ALL_AXES, NULL), FY_ERR_SHAPE, "empty");
    assert_fails(fy_nanmax(z, FY_ALL_AXES, NULL), FY_ERR_TYPE, "no order");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(skips_nan_in_every_float_type),
                                       TEST(tells_an_infinity_from_nan), TEST(takes_odd_operands)};
    return RUN_TESTS(tests);
}
