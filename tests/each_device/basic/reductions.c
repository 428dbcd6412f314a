/* Reductions, against plain loops in long double. */
#include "device/device.h"
#include "support/support.h"

typedef enum kind {
    SUM,
    PROD,
    MIN,
    MAX,
    ARGMIN,
    ARGMAX,
    MEAN,
    VAR,
    STD,
    ANY,
    ALL,
    NONZERO
} kind;

static fy_tensor *sample_var(const fy_tensor *x, fy_dims axes, bool keepdims) {
    return fy_var(x, axes, 1, keepdims);
}

static fy_tensor *population_std(const fy_tensor *x, fy_dims axes, bool keepdims) {
    return fy_std(x, axes, 0, keepdims);
}

static const struct {
    const char *name;
    fy_tensor *(*call)(const fy_tensor *x, fy_dims axes, bool keepdims);
    fy_dtype driver_type; /* on a driver, the type that it runs on besides f32 */
} reductions[] = {
    [SUM] = {"sum", fy_sum, FY_C64},
    [PROD] = {"prod", fy_prod, FY_I16},
    [MIN] = {"min", fy_min, FY_U64},
    [MAX] = {"max", fy_max, FY_BF16},
    [ARGMIN] = {"argmin", fy_argmin, FY_I8},
    [ARGMAX] = {"argmax", fy_argmax, FY_F32},
    [MEAN] = {"mean", fy_mean, FY_F64},
    [VAR] = {"var", sample_var, FY_F32},
    [STD] = {"std", population_std, FY_F32},
    [ANY] = {"any", fy_any, FY_F32},
    [ALL] = {"all", fy_all, FY_F32},
    [NONZERO] = {"count_nonzero", fy_count_nonzero, FY_F32},
};

static bool needs_order(kind which) {
    return which >= MIN && which <= ARGMAX;
}

static fy_dtype result_type(kind which, fy_dtype dtype) {
    bool whole = dtype <= FY_U64;
    if (which <= PROD && whole)
        return type_is_unsigned(dtype) ? FY_U64 : FY_I64;
    if (which <= MAX)
        return dtype;
    if (which <= ARGMAX || which == NONZERO)
        return FY_I64;
    if (which >= ANY)
        return FY_BOOL;
    if (whole)
        return FY_F32;
    return which == MEAN ? dtype : type_of_part(dtype);
}

typedef struct pair {
    long double real, imaginary;
} pair;

static pair extreme(kind which, const pair *values, size_t count) {
    long double sign = which == MAX || which == ARGMAX ? 1 : -1;
    size_t best = 0;
    for (size_t i = 1; i < count && !isnan(values[best].real); i++)
        if (isnan(values[i].real) || sign * values[i].real > sign * values[best].real)
            best = i;
    return which <= MAX ? values[best] : (pair){best};
}

static pair product(const pair *values, size_t count) {
    pair total = {1, 0};
    for (size_t i = 0; i < count; i++)
        total = (pair){total.real * values[i].real - total.imaginary * values[i].imaginary,
                       total.real * values[i].imaginary + total.imaginary * values[i].real};
    return total;
}

static pair reference(kind which, const pair *values, size_t count) {
    if (needs_order(which) || which == PROD)
        return which == PROD ? product(values, count) : extreme(which, values, count);
    pair sum = {0};
    size_t nonzero = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (pair){sum.real + values[i].real, sum.imaginary + values[i].imaginary};
        nonzero += values[i].real != 0 || values[i].imaginary != 0;
    }
    if (which >= ANY)
        return (pair){which == ANY ? nonzero > 0 : which == ALL ? nonzero == count : nonzero};
    pair mean = {sum.real / count, sum.imaginary / count};
    if (which == SUM || which == MEAN)
        return which == SUM ? sum : mean;
    long double squares = 0;
    for (size_t i = 0; i < count; i++) {
        pair away = {values[i].real - mean.real, values[i].imaginary - mean.imaginary};
        squares += away.real * away.real + away.imaginary * away.imaginary;
    }
    return (pair){which == VAR ? squares / (count - 1) : sqrtl(squares / count)};
}

/* The elements, ordered so that those of each result lie together. */
static pair *grouped(const fy_tensor *x, unsigned mask, size_t group_size) {
    fy_dims shape = fy_shape(x);
    size_t parts = type_parts(fy_dtype_of(x));
    size_t size = (size_t)fy_size(x);
    const double *values = values_of(x);
    pair *groups = test_memory(size * sizeof *groups);
    for (size_t i = 0; i < size; i++) {
        size_t rest = i, place = 0;
        size_t strides[2] = {group_size, 1};
        for (int64_t axis = shape.count - 1; axis >= 0; axis--) {
            size_t length = (size_t)shape.values[axis];
            place += rest % length * strides[mask >> axis & 1];
            strides[mask >> axis & 1] *= length;
            rest /= length;
        }
        groups[place] = (pair){values[i * parts], parts == 2 ? values[2 * i + 1] : 0};
    }
    return groups;
}

static void check(kind which, const fy_tensor *x, unsigned mask, bool keepdims) {
    fy_dims shape = fy_shape(x), axes = {0}, kept = {0};
    size_t group_size = 1;
    for (int64_t axis = 0; axis < shape.count; axis++) {
        bool reduced = mask >> axis & 1;
        if (reduced) {
            axes.values[axes.count++] = axis % 2 ? axis - shape.count : axis;
            group_size *= (size_t)shape.values[axis];
        }
        if (!reduced || keepdims)
            kept.values[kept.count++] = reduced ? 1 : shape.values[axis];
    }
    test_context("%s of %s %s with strides %s over %s", reductions[which].name,
                 fy_dtype_name(fy_dtype_of(x)), dims_text(shape), dims_text(fy_strides(x)),
                 dims_text(axes));
    fy_tensor *result = reductions[which].call(x, axes, keepdims);
    fy_dtype dtype = result_type(which, fy_dtype_of(x));
    assert_type(result, dtype);
    assert_shape(result, kept);
    const pair *groups = grouped(x, mask, group_size);
    size_t count = (size_t)dims_product(kept), parts = type_parts(dtype);
    double *expected = test_memory((count * parts + 1) * sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        pair value = reference(which, groups + i * group_size, group_size);
        expected[i * parts] = (double)value.real;
        expected[i * parts + 1] = (double)value.imaginary;
    }
    /* The samples make sums and products exact until they are rounded to the result's type. */
    double relative = dtype <= FY_U64 || needs_order(which) ? 0 : type_epsilon(dtype);
    assert_close(result, count * parts, expected, which >= MEAN ? 4 * relative : relative / 2, 0);
}

/* Small whole numbers with many ties; for a product, ones with a few other factors. */
static fy_tensor *sample_for(kind which, fy_dtype dtype, fy_dims shape) {
    size_t size = (size_t)dims_product(shape), parts = type_parts(dtype);
    bool has_sign = dtype != FY_BOOL && !type_is_unsigned(dtype);
    double *values = test_memory(size * parts * sizeof *values);
    for (size_t i = 0; i < size * parts; i++) {
        if (which == PROD || which == ALL)
            values[i] = i % parts == 0;
        else if (which != ANY)
            values[i] = (double)test_random_int(has_sign ? -9 : 0, dtype == FY_BOOL ? 2 : 20);
    }
    for (int i = 0; i < 5 && size > 0; i++)
        values[test_random_int(0, (int64_t)(size * parts))] = which == ALL ? 0 : 2 + i % 2;
    for (int i = 0; i < 4 && size > 0 && needs_order(which); i++)
        values[test_random_int(0, (int64_t)size)] = i % 2 ? 99 : -99 * has_sign;
    return tensor_of(dtype, shape, values);
}

static void every_reduction_on_every_type(void **state) {
    for (kind which = SUM; which <= NONZERO; which++) {
        FOR_EACH_TYPE (dtype) {
            bool chosen = dtype == FY_F32 || dtype == reductions[which].driver_type;
            if (!test_has_type(dtype) || !(chosen || test_exhaustive()))
                continue;
            fy_tensor *x = sample_for(which, dtype, FY_DIMS(3, 5, 67));
            if (type_is_complex(dtype) && needs_order(which)) {
                assert_fails(reductions[which].call(x, FY_ALL_AXES, false), FY_ERR_TYPE,
                             reductions[which].name, fy_dtype_name(dtype));
                continue;
            }
            for (unsigned mask = 0; mask < 8; mask++)
                if (test_on_cpu() || mask == 4 || (test_full() && mask == 1))
                    check(which, x, mask, mask % 3 == 0);
        }
    }
}

static void any_axes_of_any_layout(void **state) {
    static const char *const subscripts[] = {"...", "::-1, 1:, ::2", ":, ::-3, 1:2"};
    for (kind which = SUM; which <= NONZERO; which++) {
        if (!test_exhaustive() && which != SUM)
            continue;
        fy_tensor *x = sample_for(which, FY_F32, FY_DIMS(6, 19, 41));
        for (unsigned mask = 0; mask < 8; mask++) {
            for (size_t i = 0; i < (test_on_cpu() ? COUNT_OF(subscripts) : 2); i++)
                check(which, fy_view(x, subscripts[i]), mask, false);
            if (!test_on_cpu())
                continue;
            check(which, fy_permute_dims(x, FY_DIMS(2, 0, 1)), mask, true);
            check(which, fy_broadcast_to(fy_view(x, ":, :1"), FY_DIMS(6, 3, 41)), mask, false);
        }
    }
}

/* Lengths on both sides of vectors, work-groups, blocks and the split into several passes. */
static void long_short_wide_and_narrow_shapes(void **state) {
    static const int64_t shapes[][2] = {{1, 1},     {2, 7},     {9, 64},    {257, 3},
                                        {3, 1023},  {2, 4097},  {1025, 33}, {70001, 2},
                                        {3, 70001}, {300, 301}, {37, 1030}};
    static const kind kinds[] = {SUM, ARGMAX, MIN, VAR, ALL};
    for (size_t k = 0; k < (test_exhaustive() ? COUNT_OF(kinds) : 2); k++) {
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            if (shapes[i][0] * shapes[i][1] > 10000 && getenv("FERRY_TEST_SMALL")) {
                test_note_skip("reductions of over 10,000 elements, by FERRY_TEST_SMALL");
                continue;
            }
            fy_tensor *x = sample_for(kinds[k], FY_F32, fy_dims_from(2, shapes[i]));
            for (unsigned mask = 1; mask < 4; mask++)
                check(kinds[k], x, mask, false);
        }
    }
}

/* Ties, both zeros, the type's limits and NaNs, at lengths around the lanes, blocks and pieces of
 * the one-pass search. */
static void extremes_are_found_at_their_first_place(void **state) {
    static const int64_t lengths[] = {1,   5,   8,   9,   16,  31,   32,   33,
                                      127, 128, 129, 300, 700, 2049, 8193, 140001};
    for (int round = 0; round < (test_on_cpu() ? 500 : 30); round++) {
        fy_dtype dtype = test_exhaustive() ? (fy_dtype)test_random_int(FY_BOOL, FY_C64) : FY_F32;
        int64_t length = lengths[test_random_int(0, COUNT_OF(lengths) - (round % 10 != 0))];
        int64_t others = test_random_int(1, 2 + 20000 / length);
        bool by_rows = test_random_int(0, 2);
        if (!test_has_type(dtype) || (length > 10000 && getenv("FERRY_TEST_SMALL")))
            continue;
        size_t size = (size_t)(length * others);
        double *values = test_memory(size * sizeof *values);
        double high = dtype == FY_BOOL ? 1
                      : type_is_float(dtype)
                          ? INFINITY
                          : ldexp(1, 8 * (int)fy_dtype_size(dtype) - 1 - type_is_signed(dtype));
        double rare[] = {1, high, type_is_float(dtype) || type_is_signed(dtype) ? -high : 0,
                         type_is_float(dtype) ? NAN : 1};
        for (size_t i = 0; i < size; i++)
            values[i] = test_random_int(0, length) < 3 ? rare[test_random_int(0, 4)]
                        : i % 3                        ? 0.0
                                                       : -0.0;
        fy_tensor *x =
            tensor_of(dtype, by_rows ? FY_DIMS(others, length) : FY_DIMS(length, others), values);
        check(round % 2 && test_exhaustive() ? ARGMIN : ARGMAX, x, by_rows ? 2 : 1, false);
    }
}

/* A few long columns are searched many rows at a time, and in parts that are then merged. */
static void extremes_of_few_long_columns(void **state) {
    static const int64_t shapes[][3] = {{1, 131, 2}, {3, 257, 16},  {2, 35, 17},  {1, 301, 64},
                                        {1, 40, 65}, {1, 50001, 3}, {2, 4001, 24}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        fy_dims shape = fy_dims_from(3, shapes[i]);
        if (dims_product(shape) > 20000 && getenv("FERRY_TEST_SMALL"))
            continue;
        check(ARGMAX, sample_for(ARGMAX, FY_F32, shape), 2, false);
        check(ARGMAX, tensor_random(FY_F32, shape, -1, 1), 2, false);
        check(ARGMAX, tensor_counting(FY_F32, shape), 2, false);
        if (test_exhaustive())
            check(ARGMIN, sample_for(ARGMIN, FY_I8, shape), 2, false);
    }
}

static void small_integers_sum_beyond_their_range(void **state) {
    fy_tensor *x = fy_full(test_device(), FY_U16, FY_DIMS(70001), fy_int(65535));
    assert_values(fy_sum(x, FY_ALL_AXES, false), 70001.0 * 65535);
    if (test_exhaustive())
        assert_values(fy_count_nonzero(x, FY_ALL_AXES, false), 70001);
}

static void all_axes_differ_from_none(void **state) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(2, 2), 1, 2, 3, 4);
    assert_shape(fy_sum(x, FY_ALL_AXES, false), FY_NO_DIMS);
    assert_shape(fy_sum(x, FY_ALL_AXES, true), FY_DIMS(1, 1));
    assert_values(fy_sum(x, FY_DIMS(1, 0), false), 10);
    assert_values(fy_sum(x, FY_NO_DIMS, false), 1, 2, 3, 4);
    assert_values(fy_sum(fy_view(x, "1, 1"), FY_ALL_AXES, false), 4);
    assert_values(fy_argmax(TENSOR(FY_F32, FY_DIMS(2, 2), 1, 9, 3, 4), FY_DIMS(1, 0), false), 1);
}

static void no_elements_give_the_identity_or_an_error(void **state) {
    fy_tensor *x = fy_empty(test_device(), FY_F32, FY_DIMS(2, 0));
    assert_values(fy_sum(x, FY_DIMS(1), false), 0, 0);
    assert_values(fy_prod(x, FY_DIMS(1), false), 1, 1);
    assert_values(fy_mean(x, FY_DIMS(1), false), NAN, NAN);
    assert_values(fy_any(x, FY_DIMS(1), false), 0, 0);
    assert_values(fy_all(x, FY_DIMS(1), false), 1, 1);
    if (test_exhaustive()) {
        assert_values(fy_count_nonzero(x, FY_DIMS(1), false), 0, 0);
        assert_values(fy_var(x, FY_DIMS(1), 0, false), NAN, NAN);
        assert_values(fy_var(VECTOR(FY_F32, 1, 2), FY_ALL_AXES, 2, false), NAN);
        assert_values(fy_std(VECTOR(FY_F32, 1, 2), FY_ALL_AXES, 3, false), NAN);
    }
    for (kind which = MIN; which <= ARGMAX; which++) {
        assert_fails(reductions[which].call(x, FY_DIMS(1), false), FY_ERR_SHAPE,
                     reductions[which].name, "(2, 0)");
        assert_shape(reductions[which].call(x, FY_DIMS(0), false), FY_DIMS(0));
    }
}

static void a_nan_wins(void **state) {
    enum {
        COUNT = 100003
    };
    assert_values(fy_max(VECTOR(FY_F32, 2, NAN, 7), FY_ALL_AXES, false), NAN);
    assert_values(fy_argmax(VECTOR(FY_F32, 2, NAN, 7), FY_ALL_AXES, false), 1);
    assert_values(fy_argmax(VECTOR(FY_F32, -INFINITY, -INFINITY), FY_ALL_AXES, false), 0);
    assert_values(fy_max(VECTOR(FY_F32, -INFINITY, -INFINITY), FY_ALL_AXES, false), -INFINITY);
    assert_values(fy_sum(VECTOR(FY_F32, 1, INFINITY, 2), FY_ALL_AXES, false), INFINITY);
    double *values = test_random_reals(COUNT, -1, 1);
    values[70001] = values[70002] = values[COUNT - 1] = NAN;
    fy_tensor *x = tensor_of(FY_F32, FY_DIMS(COUNT), values);
    assert_values(fy_min(x, FY_ALL_AXES, false), NAN);
    assert_values(fy_sum(x, FY_ALL_AXES, false), NAN);
    assert_values(fy_argmax(x, FY_ALL_AXES, false), 70001);
}

static void a_small_pending_value_is_computed_once_for_its_argmax(void **state) {
    if (!test_on_cpu())
        SKIP("the count of argmax's launches, which a driver may batch");
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(1000));
    assert_ok(fy_eval(1, &x));
    fy_counters before = test_counters(test_device());
    assert_values(fy_argmin(fy_abs(fy_sub(x, fy_int(700))), FY_ALL_AXES, false), 700);
    assert_int_equal(test_counters_since(test_device(), before).launches, 2);
}

/* Row r is odd at position r. Both infinities together sum to a NaN without holding one. */
static void a_nan_wins_at_any_place_of_a_segment(void **state) {
    test_needs_speed();
    enum {
        LENGTH = 1024
    };
    double *elements = test_memory(sizeof(double) * LENGTH * LENGTH);
    for (int holed = 0; holed < 2; holed++) {
        for (int row = 0; row < LENGTH; row++) {
            elements[row * LENGTH + row] = holed ? (double)NAN : (double)INFINITY;
            elements[row * LENGTH + (row + 70) % LENGTH] = -(double)INFINITY;
        }
        fy_tensor *x = tensor_of(FY_F32, FY_DIMS(LENGTH, LENGTH), elements);
        assert_all(fy_max(x, FY_DIMS(1), false), holed ? (double)NAN : (double)INFINITY);
        if (test_exhaustive())
            assert_all(fy_min(fy_astype(x, FY_F64), FY_DIMS(1), false),
                       holed ? (double)NAN : -(double)INFINITY);
    }
}

static void narrow_types_accumulate_widely(void **state) {
    fy_device *device = test_device();
    assert_values(fy_sum(fy_ones(device, FY_F16, FY_DIMS(30000)), FY_ALL_AXES, false), 30000);
    if (!test_exhaustive())
        return;
    fy_tensor *large = fy_full(device, FY_F16, FY_DIMS(1000), fy_int(60000));
    assert_values(fy_mean(large, FY_ALL_AXES, false), 60000);
    assert_values(fy_sum(VECTOR(FY_I32, INT32_MAX, INT32_MAX), FY_ALL_AXES, false), 0x1p32 - 2);
    const int64_t odd[] = {INT64_C(1) << 62, 1};
    fy_tensor *exact = fy_sum(fy_from_host(device, FY_I64, FY_DIMS(2), odd), FY_ALL_AXES, false);
    assert_true(*(int64_t *)bytes_of(exact) == odd[0] + 1);
}

static void a_large_mean_does_not_swamp_the_variance(void **state) {
    enum {
        COUNT = 10000
    };
    double *values = test_memory(COUNT * sizeof *values);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = i % 2 ? 1000010 : 999990;
    fy_tensor *x = tensor_of(FY_F32, FY_DIMS(COUNT), values);
    assert_close(fy_mean(x, FY_ALL_AXES, false), 1, (const double[]){1e6}, 1e-7, 0);
    assert_close(fy_var(x, FY_ALL_AXES, 0, false), 1, (const double[]){100}, 1e-6, 0);
}

/* Of the rows (3, 3, 3, -3), (1, 1, 5, 5) and (1, 2, 3, 4), each repeated and scaled. */
static void check_moments_at_the_ends(fy_dtype dtype, int64_t repeats) {
    double top = ldexp(1, ilogb(type_huge(dtype)) - 1);
    double bottom = type_tiny(dtype) * 0x1p20;
    fy_tensor *rows = TENSOR(dtype, FY_DIMS(3, 4), 3 * top, 3 * top, 3 * top, -3 * top, bottom,
                             bottom, 5 * bottom, 5 * bottom, 1, 2, 3, 4);
    fy_tensor *x = fy_tile(rows, FY_DIMS(1, repeats));
    double error = 4 * type_epsilon(dtype);
    const double means[] = {1.5 * top, 3 * bottom, 2.5};
    const double deviations[] = {sqrt(6.75) * top, 2 * bottom, sqrt(1.25)};
    assert_close(fy_mean(x, FY_DIMS(1), false), 3, means, error, 0);
    assert_close(fy_std(x, FY_DIMS(1), 0, false), 3, deviations, error, 0);
    if (!test_exhaustive())
        return;
    /* One square is beyond the type. */
    double root = ldexp(1, (ilogb(type_huge(dtype)) + 1) / 2);
    fy_tensor *outlier = fy_tile(VECTOR(dtype, 2 * root, 0, 0, 0), FY_DIMS(repeats));
    assert_close(fy_var(outlier, FY_ALL_AXES, 0, false), 1, (double[]){0.75 * root * root}, error,
                 0);
    if (dtype != FY_BF16)
        assert_close(fy_mean(fy_make_complex(x, x), FY_DIMS(1), false), 6,
                     ((double[]){1.5 * top, 1.5 * top, 3 * bottom, 3 * bottom, 2.5, 2.5}), error,
                     0);
}

static void only_a_moment_must_fit_its_type(void **state) {
    check_moments_at_the_ends(FY_F32, 1);
    if (!test_exhaustive())
        return;
    check_moments_at_the_ends(FY_BF16, 1);
    if (test_has_type(FY_F64))
        check_moments_at_the_ends(FY_F64, 1);
    test_needs_speed();
    check_moments_at_the_ends(FY_F32, 1 << 18);
}

static void fifty_million_floats_sum_accurately(void **state) {
    test_needs_speed();
    enum {
        COUNT = 50000000
    };
    float *data = test_memory(COUNT * sizeof *data);
    double sums[2] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        /* Equal terms round the same way each time, which is the hardest case. */
        data[i] = i % 2 ? 0.1f : (float)(i * 2654435761u % (1 << 24)) * 0x1p-24f;
        sums[i % 2] += data[i];
    }
    fy_tensor *x = fy_from_host(test_device(), FY_F32, FY_DIMS(COUNT / 2, 2), data);
    assert_close(fy_sum(x, FY_ALL_AXES, false), 1, (const double[]){sums[0] + sums[1]}, 1e-6, 0);
    assert_close(fy_sum(x, FY_DIMS(0), false), 2, sums, 1e-6, 0);
}

static fy_tensor *sums_and_means(fy_device *device, size_t round) {
    static const int64_t shapes[][3] = {
        {1, 1000003, 1}, {37, 4099, 1}, {1, 4099, 37}, {1000, 5, 1},  {3, 70001, 2},
        {5, 300, 129},   {4100, 16, 1}, {1500, 45, 1}, {330, 200, 1}, {40, 24, 70}};
    fy_dims shape = fy_dims_from(3, shapes[round / 2]);
    test_seed(round);
    fy_tensor *x =
        tensor_on(device, FY_F32, shape, test_random_reals((size_t)dims_product(shape), -1, 2));
    test_context("shape %s", dims_text(shape));
    return round % 2 ? fy_mean(x, FY_DIMS(1), false) : fy_sum(x, FY_DIMS(1), false);
}

enum {
    ORDER_ROUNDS = 20
};

static void sums_have_the_same_bits_as_on_cpu_with_any_threads(void **state) {
    test_needs_speed();
    const char *digests = "";
    for (size_t round = 0; round < ORDER_ROUNDS; round++) {
        fy_tensor *result = sums_and_means(test_device(), round);
        if (!test_on_cpu())
            assert_same_bits(result, sums_and_means(test_cpu(), round));
        digests = test_text("%s %llx", digests, (unsigned long long)digest_of(result));
    }
    if (test_is_child()) {
        puts(digests);
    } else if (test_on_cpu()) {
        assert_contains(test_rerun(__func__, WORDS("FERRY_THREADS=1")).output, digests);
        assert_contains(test_rerun(__func__, WORDS("FERRY_THREADS=7")).output, digests);
    }
}

static void the_order_of_a_sum_ignores_the_layout(void **state) {
    test_needs_speed();
    fy_tensor *turned = fy_transpose(tensor_random(FY_F32, FY_DIMS(301, 1031), -1, 2));
    fy_tensor *plain = tensor_of(FY_F32, fy_shape(turned), values_of(turned));
    assert_same_bits(fy_sum(turned, FY_DIMS(0), false), fy_sum(plain, FY_DIMS(0), false));
    assert_same_bits(fy_sum(turned, FY_DIMS(1), false), fy_sum(plain, FY_DIMS(1), false));
    assert_same_bits(fy_sum(turned, FY_ALL_AXES, false), fy_sum(plain, FY_ALL_AXES, false));
}

/* The operands outgrow the cache, so the host reads long runs: in bands of rows, or in several
 * blocks of a row. A sum along rows takes neither way. */
static void large_computed_columns_keep_the_order(void **state) {
    test_needs_speed();
    if (!test_exhaustive())
        SKIP("large sums of computed columns, which are left to cpu and FERRY_TEST_FULL");
    const int64_t widths[] = {7, 101, 250, 1000, 2051, 9001, 30011, 300007};
    int64_t size = test_device()->tuning.cached_bytes / 8 + 1000003;
    fy_tensor *counted = fy_arange_int(test_device(), FY_I32, 0, size, 1);
    fy_tensor *waves[] = {fy_sin(counted), fy_sqrt(counted)};
    assert_ok(fy_eval(2, waves));
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        test_context("%lld columns", (long long)widths[i]);
        fy_scope scope = fy_scope_begin();
        fy_dims shape = FY_DIMS(size / widths[i], widths[i]);
        fy_tensor *x = fy_reshape(fy_slice(waves[0], 0, size % widths[i], size, 1), shape);
        fy_tensor *y = fy_reshape(fy_slice(waves[1], 0, size % widths[i], size, 1), shape);
        fy_tensor *rows = fy_copy(fy_transpose(fy_mul(x, y)));
        assert_ok(fy_eval(1, &rows));
        assert_same_bits(fy_sum(fy_mul(x, y), FY_DIMS(0), false), fy_sum(rows, FY_DIMS(1), false));
        fy_scope_end(scope, NULL);
    }
}

static void positions_pass_two_to_the_thirty_one(void **state) {
    test_needs_speed();
    const int64_t count = (INT64_C(1) << 31) + 8;
    fy_device_properties properties = test_properties(test_device());
    if (!test_full())
        SKIP("a tensor of 2 GiB, without FERRY_TEST_FULL");
    if (properties.max_allocation_bytes < (uint64_t)count)
        SKIP("a tensor of 2 GiB, which %s cannot hold", fy_device_name(test_device()));
    fy_tensor *x = fy_zeros(test_device(), FY_U8, FY_DIMS(count));
    assert_ok(fy_assign(fy_select(x, 0, -1), fy_int(1)));
    assert_values(fy_argmax(x, FY_ALL_AXES, false), 2147483655);
    assert_values(fy_count_nonzero(fy_equal(x, fy_int(0)), FY_ALL_AXES, false), 2147483655);
}

static void bad_axes_are_refused(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(2, 3));
    for (kind which = SUM; which <= NONZERO; which++) {
        const char *name = reductions[which].name;
        assert_fails(reductions[which].call(x, FY_DIMS(2), false), FY_ERR_INDEX, name, "axis 2");
        assert_fails(reductions[which].call(x, FY_DIMS(1, -1), false), FY_ERR_ARGUMENT, name,
                     "(1, -1)");
        assert_fails(reductions[which].call(fy_select(x, 0, 9), FY_ALL_AXES, false), FY_ERR_INDEX,
                     "9");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_reduction_on_every_type),
        TEST(any_axes_of_any_layout),
        TEST(long_short_wide_and_narrow_shapes),
        TEST(extremes_are_found_at_their_first_place),
        TEST(extremes_of_few_long_columns),
        TEST(small_integers_sum_beyond_their_range),
        TEST(all_axes_differ_from_none),
        TEST(no_elements_give_the_identity_or_an_error),
        TEST(a_nan_wins),
        TEST(a_small_pending_value_is_computed_once_for_its_argmax),
        TEST(a_nan_wins_at_any_place_of_a_segment),
        TEST(narrow_types_accumulate_widely),
        TEST(a_large_mean_does_not_swamp_the_variance),
        TEST(only_a_moment_must_fit_its_type),
        TEST(fifty_million_floats_sum_accurately),
        TEST(sums_have_the_same_bits_as_on_cpu_with_any_threads),
        TEST(the_order_of_a_sum_ignores_the_layout),
        TEST(large_computed_columns_keep_the_order),
        TEST(positions_pass_two_to_the_thirty_one),
        TEST(bad_axes_are_refused),
    };
    return RUN_TESTS(tests);
}
