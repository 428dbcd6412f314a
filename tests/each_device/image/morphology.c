/* Order filters and morphology, against their definitions. */
#include "support/support.h"

#define FILTER(...) (&(fy_filter_options){sizeof(fy_filter_options), __VA_ARGS__})
#define BINARY(...) (&(fy_binary_options){sizeof(fy_binary_options), __VA_ARGS__})
#define BOX(...) ((fy_footprint){.shape = FY_DIMS(__VA_ARGS__)})

/* Images of shape (planes, lengths..., channels), and a window. */
typedef struct problem {
    fy_dims shape;
    fy_footprint footprint;
    fy_filter_options options;
} problem;

static problem problem_of(int64_t planes, fy_dims lengths, int64_t channels, fy_dims sides) {
    problem p = {
        {lengths.count + 2, {planes}},
        {.shape = sides},
        {.size = sizeof p.options, .border = sides, .origin = sides, .channels_last = true}};
    for (int i = 0; i < lengths.count; i++) {
        p.shape.values[i + 1] = lengths.values[i];
        p.options.border.values[i] = test_random_int(0, 5);
        p.options.origin.values[i] = test_random_int(0, sides.values[i]) - sides.values[i] / 2;
    }
    p.shape.values[lengths.count + 1] = channels;
    p.options.constant = (double)test_random_int(0, 2);
    test_context("%s under %s", dims_text(p.shape), dims_text(sides));
    return p;
}

static void drop_members(problem *p, int64_t one_in) {
    int64_t volume = dims_product(p->footprint.shape);
    bool *members = test_memory((size_t)volume);
    for (int64_t i = 0; i < volume; i++)
        members[i] = test_random_int(0, one_in) != 0;
    members[test_random_int(0, volume)] = true;
    p->footprint.members = members;
}

static problem random_problem(void) {
    fy_dims lengths = {test_random_int(1, 4)};
    fy_dims sides = lengths;
    for (int i = 0; i < lengths.count; i++) {
        lengths.values[i] = test_random_int(1, (int64_t[]){0, 90, 13, 6}[lengths.count]);
        sides.values[i] = test_random_int(1, (int64_t[]){0, 150, 14, 6}[lengths.count]);
    }
    problem p = problem_of(test_random_int(1, 3), lengths,
                           (int64_t[]){1, 1, 1, 3, 17}[test_random_int(0, 5)], sides);
    if (test_random_int(0, 2))
        drop_members(&p, test_random_int(2, 12));
    return p;
}

static int64_t inside(int64_t at, int64_t length, int64_t border) {
    while (at < 0 || at >= length) {
        int64_t skipped = border == FY_BORDER_MIRROR && length > 1;
        if (border == FY_BORDER_CONSTANT)
            return -1;
        if (border == FY_BORDER_NEAREST)
            at = at < 0 ? 0 : length - 1;
        else if (border == FY_BORDER_WRAP)
            at += at < 0 ? length : -length;
        else
            at = at < 0 ? skipped - 1 - at : 2 * length - 1 - skipped - at;
    }
    return at;
}

/* The values under one element's window, and their number. A direction of -1 dilates. */
static int64_t gather(const problem *p, const double *x, int64_t element, int direction,
                      double *values) {
    const fy_footprint *footprint = &p->footprint;
    int64_t count = 0;
    for (int64_t tap = 0; tap < dims_product(footprint->shape); tap++) {
        if (footprint->members && !footprint->members[tap])
            continue;
        int64_t source = element;
        int64_t stride = p->shape.values[p->shape.count - 1];
        bool is_outside = false;
        for (int64_t i = footprint->shape.count - 1, rest = tap; i >= 0; i--) {
            int64_t length = p->shape.values[i + 1];
            int64_t side = footprint->shape.values[i];
            int64_t at = element / stride % length;
            int64_t distance = rest % side - side / 2 - p->options.origin.values[i];
            int64_t place = inside(at + direction * distance, length, p->options.border.values[i]);
            is_outside |= place < 0;
            source += (place - at) * stride;
            stride *= length;
            rest /= side;
        }
        values[count++] = (is_outside ? p->options.constant : x[source]) -
                          (footprint->heights ? direction * footprint->heights[tap] : 0);
    }
    return count;
}

/* Quickselect; a negative rank counts from the greatest. */
static double select_rank(double *values, int64_t count, int64_t rank) {
    rank += rank < 0 ? count : 0;
    for (;;) {
        double pivot = values[count / 2];
        int64_t less = 0;
        int64_t equal = 0;
        for (int64_t i = 0; i < count; i++) {
            less += values[i] < pivot;
            equal += values[i] == pivot;
        }
        if (rank >= less && rank < less + equal)
            return pivot;
        int64_t kept = 0;
        for (int64_t i = 0; i < count; i++)
            if (rank < less ? values[i] < pivot : values[i] > pivot)
                values[kept++] = values[i];
        rank -= rank < less ? 0 : less + equal;
        count = kept;
    }
}

static double *expected(const problem *p, const double *x, int direction, int64_t rank) {
    double *out = test_memory((size_t)dims_product(p->shape) * sizeof *out);
    double *values = test_memory((size_t)dims_product(p->footprint.shape) * sizeof *values);
    for (int64_t i = 0; i < dims_product(p->shape); i++)
        out[i] = select_rank(values, gather(p, x, i, direction, values), rank);
    return out;
}

#define assert_image(result, p, values) \
    assert_close(result, (size_t)dims_product((p)->shape), values, 0, 0)

static int64_t member_count(const problem *p) {
    int64_t count = 0;
    for (int64_t i = 0; i < dims_product(p->footprint.shape); i++)
        count += !p->footprint.members || p->footprint.members[i];
    return count;
}

static fy_tensor *image_for(const problem *p, fy_dtype dtype) {
    double most = dtype == FY_BOOL ? 2 : fy_dtype_size(dtype) == 1 ? 127 : 32000;
    bool is_signed = type_is_signed(dtype) || type_is_float(dtype);
    return tensor_random(dtype, p->shape, is_signed ? -most : 0, is_signed ? most : 2 * most);
}

static void check_rank(const problem *p, fy_dtype dtype, int64_t rank) {
    fy_tensor *x = image_for(p, dtype);
    fy_tensor *result = fy_rank_filter(x, p->footprint, rank, &p->options);
    assert_type(result, dtype);
    assert_image(result, p, expected(p, values_of(x), 1, rank));
}

static fy_dtype type_for(int trial) {
    fy_dtype dtype = (fy_dtype)(FY_BOOL + trial % (FY_F64 - FY_BOOL + 1));
    return test_exhaustive() && test_has_type(dtype) ? dtype : FY_U8;
}

static void extremes_follow_the_definition(void **state) {
    for (int trial = 0; trial < (test_small() ? 6 : 52); trial++) {
        problem p = random_problem();
        fy_tensor *x = image_for(&p, type_for(trial));
        fy_tensor *result =
            (trial % 2 ? fy_maximum_filter : fy_minimum_filter)(x, p.footprint, &p.options);
        assert_image(result, &p, expected(&p, values_of(x), 1, -(trial % 2)));
    }
}

static void ranks_follow_the_definition(void **state) {
    for (int trial = 0; trial < (test_on_cpu() ? 65 : test_full() ? 13 : 3); trial++) {
        problem p = random_problem();
        /* A GPU compiles a network for each smaller window. */
        while (!test_exhaustive() && member_count(&p) <= 128)
            p = random_problem();
        check_rank(&p, type_for(trial), test_random_int(-member_count(&p), member_count(&p)));
    }
}

static void medians_of_squares(void **state) {
    for (int trial = 0; trial < (test_exhaustive() ? 26 : 1); trial++) {
        int64_t side = trial < 13 ? 5 : 3;
        problem p = problem_of(1, FY_DIMS(9, 37), trial % 2 ? 1 : 3, FY_DIMS(side, side));
        fy_tensor *x = image_for(&p, type_for(trial));
        assert_image(fy_median_filter(x, p.footprint, &p.options), &p,
                     expected(&p, values_of(x), 1, side * side / 2));
    }
}

/* Several tiles along each axis, a box in passes, and on a GPU a window in parts. */
static void large_images_and_windows(void **state) {
    test_needs_speed();
    problem p = problem_of(1, FY_DIMS(40, 1100), 1, FY_DIMS(3, 2));
    check_rank(&p, FY_U8, 0);
    p = problem_of(2, FY_DIMS(5, 1100), 1, FY_DIMS(3, 3));
    check_rank(&p, FY_U8, 4);
    p = problem_of(1, FY_DIMS(12, 30), 2, FY_DIMS(13, 11));
    check_rank(&p, FY_U8, 40);
    p = problem_of(1, FY_DIMS(5, 6), 16, FY_DIMS(23, 22));
    drop_members(&p, 9);
    check_rank(&p, FY_U8, -1);
    p = problem_of(1, FY_DIMS(4200), 1, FY_DIMS(130));
    check_rank(&p, FY_U8, 77);
    p = problem_of(1, FY_DIMS(2, 3), 1, FY_DIMS(260, 255));
    check_rank(&p, FY_U8, 31000);

    /* In a ramp, the least under a window that looks back is where that begins. */
    fy_dims shape = FY_DIMS(3, 200, 2500);
    double *ramp = test_memory((size_t)dims_product(shape) * sizeof *ramp);
    double *least = test_memory((size_t)dims_product(shape) * sizeof *least);
    for (int64_t i = 0; i < dims_product(shape); i++) {
        double plane = floor((double)i / 500000);
        double row = (double)(i / 2500 % 200);
        double column = (double)(i % 2500);
        ramp[i] = plane + floor(row / 2) + floor(column / 20);
        least[i] =
            fmax(plane - 1, 0) + floor(fmax(row - 150, 0) / 2) + floor(fmax(column - 2200, 0) / 20);
    }
    fy_tensor *result = fy_minimum_filter(tensor_of(FY_U8, shape, ramp), BOX(2, 151, 2201),
                                          FILTER(.origin = FY_DIMS(0, 75, 1100)));
    assert_close(result, (size_t)dims_product(shape), least, 0, 0);
}

static double *as_pixels(const problem *p, double *values, fy_dtype dtype) {
    double low = dtype == FY_U8 ? 0 : -32768;
    double high = dtype == FY_U8 ? 255 : 32767;
    for (int64_t i = 0; i < dims_product(p->shape); i++)
        values[i] = type_is_float(dtype) ? round_to_type(dtype, values[i])
                                         : fmin(fmax(rint(values[i]), low), high);
    return values;
}

static void grey_morphology_follows_the_definition(void **state) {
    static const fy_dtype types[] = {FY_U8, FY_I16, FY_F32, FY_F64, FY_F16};
    for (int trial = 0; trial < (test_exhaustive() ? 20 : 2); trial++) {
        problem p = random_problem();
        fy_dtype dtype =
            test_exhaustive() && test_has_type(types[trial % 5]) ? types[trial % 5] : FY_U8;
        size_t volume = (size_t)dims_product(p.footprint.shape);
        double *heights = test_random_reals(volume, -2, 3);
        for (size_t i = 0; i < volume; i++)
            heights[i] = floor(heights[i]) * (trial < 10 ? 40 : 0.75);
        p.footprint.heights = heights;
        fy_tensor *x = image_for(&p, dtype);
        int first = trial % 2 ? 1 : -1;
        double *half = as_pixels(&p, expected(&p, values_of(x), first, -(first < 0)), dtype);
        double *whole = as_pixels(&p, expected(&p, half, -first, -(first > 0)), dtype);
        assert_image((first > 0 ? fy_grey_erosion : fy_grey_dilation)(x, p.footprint, &p.options),
                     &p, half);
        assert_image((first > 0 ? fy_grey_opening : fy_grey_closing)(x, p.footprint, &p.options),
                     &p, whole);
    }
}

static void special_values_and_other_types(void **state) {
    if (!test_exhaustive())
        SKIP("each type is a compilation");
    for (fy_dtype dtype = FY_F16; dtype <= FY_F64 && test_has_type(dtype); dtype++) {
        fy_tensor *x = VECTOR(dtype, 1, -NAN, 2, -INFINITY, INFINITY, 3, NAN);
        assert_values(fy_minimum_filter(x, BOX(2), NULL), 1, NAN, NAN, -INFINITY, -INFINITY, 3,
                      NAN);
        assert_values(fy_maximum_filter(x, BOX(2), NULL), 1, NAN, NAN, 2, INFINITY, INFINITY, NAN);
        assert_values(fy_rank_filter(x, BOX(2), 0, NULL), 1, 1, 2, -INFINITY, -INFINITY, 3, 3);
        assert_values(fy_median_filter(x, BOX(3), NULL), 1, 2, 2, 2, 3, INFINITY, NAN);
        assert_same_bits(fy_minimum_filter(VECTOR(dtype, 0, -0.0, 0), BOX(2), NULL),
                         VECTOR(dtype, 0, -0.0, -0.0));
    }
    uint64_t huge[] = {UINT64_MAX - 1, UINT64_MAX, 5};
    fy_tensor *wide = fy_from_host(test_device(), FY_U64, FY_DIMS(3), huge);
    uint64_t *medians = bytes_of(fy_median_filter(wide, BOX(3), NULL));
    assert_true(medians[0] == huge[0] && medians[1] == huge[0] && medians[2] == 5);

    fy_tensor *bytes = fy_flip(fy_add(VECTOR(FY_U8, 8, 6, 4), fy_int(1)), FY_DIMS(0));
    fy_filter_options options = *FILTER(.border = FY_DIMS(FY_BORDER_CONSTANT), .constant = -2.5);
    assert_values(fy_minimum_filter(bytes, BOX(2), &options), 0, 5, 7);
    options.dtype = FY_F32;
    assert_values(fy_minimum_filter(bytes, BOX(2), &options), -2.5, 5, 7);
    assert_shape(fy_median_filter(fy_view(bytes, ":0, None"), BOX(3, 3), NULL), FY_DIMS(0, 1));
    assert_shape(fy_binary_closing(fy_view(bytes, ":0"), BOX(3), NULL), FY_DIMS(0));
}

static double *iterated(const problem *p, double *x, const double *mask, int direction,
                        int64_t iterations) {
    size_t count = (size_t)dims_product(p->shape);
    for (bool changed = true; changed && iterations-- != 0;) {
        double *next = expected(p, x, direction, -(direction < 0));
        for (size_t i = 0; mask && i < count; i++)
            next[i] = mask[i] != 0 ? next[i] : x[i];
        changed = memcmp(next, x, count * sizeof *x) != 0;
        x = next;
    }
    return x;
}

static fy_tensor *bools(fy_dims shape, double share) {
    double *values = test_random_reals((size_t)dims_product(shape), 0, 1);
    for (int64_t i = 0; i < dims_product(shape); i++)
        values[i] = values[i] < share;
    return tensor_of(FY_BOOL, shape, values);
}

static void binary_morphology_follows_the_definition(void **state) {
    static const bool cross[] = {0, 1, 0, 1, 1, 1, 0, 1, 0};
    static const bool corner[] = {0, 1, 0, 1, 1, 0, 0, 0, 0};
    static const int64_t counts[] = {2, 1, FY_UNTIL_STABLE, 1000};
    for (int trial = 0; trial < (test_exhaustive() ? 48 : 4); trial++) {
        int64_t iterations = counts[trial / 4 % 4];
        problem p = problem_of(1 + trial % 2, FY_DIMS(9, 21), 1 + trial % 3 / 2,
                               trial < 16 ? FY_DIMS(2, 3) : FY_DIMS(3, 3));
        p.options.border = FY_DIMS(FY_BORDER_CONSTANT, FY_BORDER_CONSTANT);
        if (trial >= 16) {
            p.footprint.members = trial < 32 ? cross : corner;
            p.options.origin = FY_DIMS(0, 0);
        }
        int first = trial % 2 ? 1 : -1;
        fy_tensor *x = bools(p.shape, first > 0 ? 0.97 : 0.03);
        fy_tensor *mask = trial % 4 < 2 ? bools(p.shape, 0.6) : NULL;
        fy_binary_options options = {sizeof options,          iterations,       {0},
                                     p.options.constant != 0, p.options.origin, true};
        if (mask)
            options.mask = fy_given(mask);
        double *allowed = mask ? values_of(mask) : NULL;
        double *half = iterated(&p, values_of(x), allowed, first, iterations);
        assert_image((first > 0 ? fy_binary_erosion : fy_binary_dilation)(x, p.footprint, &options),
                     &p, half);
        assert_image((first > 0 ? fy_binary_opening : fy_binary_closing)(x, p.footprint, &options),
                     &p, iterated(&p, half, allowed, -first, iterations));
    }
}

static void a_long_path_takes_few_launches(void **state) {
    if (!test_exhaustive())
        SKIP("labelling takes several compilations");
    fy_tensor *seed = fy_equal(tensor_counting(FY_I32, FY_DIMS(3000)), fy_int(0));
    fy_binary_options options =
        *BINARY(.iterations = FY_UNTIL_STABLE, .mask = fy_given(fy_bool(1)));
    fy_counters before = test_counters(test_device());
    assert_all(fy_binary_dilation(seed, BOX(3), &options), 1);
    assert_at_most(test_counters_since(test_device(), before).launches, 40);

    fy_footprint neighbours = {FY_DIMS(3), (const bool[]){1, 0, 1}};
    assert_fails(fy_binary_dilation(VECTOR(FY_BOOL, 1, 0, 0), neighbours, &options),
                 FY_ERR_ARGUMENT, "binary_dilation", "never stops");
}

static void bad_input_is_refused(void **state) {
    fy_tensor *x = fy_empty(test_device(), FY_F32, FY_DIMS(4, 4));
    fy_footprint empty = {FY_DIMS(2), (const bool[]){0, 0}};
    fy_footprint steep = {FY_DIMS(2), NULL, (const double[]){0, NAN}};
    fy_footprint sloped = {FY_DIMS(2), NULL, (const double[]){0, 1}};
    assert_fails(fy_minimum_filter(x, empty, NULL), FY_ERR_ARGUMENT, "minimum_filter",
                 "no members");
    assert_fails(fy_grey_opening(x, steep, NULL), FY_ERR_ARGUMENT, "grey_opening", "NaN");
    assert_fails(fy_median_filter(x, sloped, NULL), FY_ERR_ARGUMENT, "heights");
    assert_fails(fy_binary_erosion(x, sloped, NULL), FY_ERR_ARGUMENT, "heights");
    assert_fails(fy_rank_filter(x, BOX(3), 3, NULL), FY_ERR_ARGUMENT, "no rank 3 among 3");
    assert_fails(fy_rank_filter(x, BOX(3), INT64_MIN, NULL), FY_ERR_ARGUMENT, "no rank");
    assert_fails(fy_median_filter(x, BOX(5000, 5000), NULL), FY_ERR_ARGUMENT, "(5000, 5000)");
    assert_fails(fy_maximum_filter(x, BOX(3, 0), NULL), FY_ERR_ARGUMENT, "(3, 0)");
    assert_fails(fy_maximum_filter(x, BOX(1, 1, 1), NULL), FY_ERR_SHAPE, "(4, 4)");
    assert_fails(fy_binary_closing(x, BOX(3), BINARY(.iterations = -2)), FY_ERR_ARGUMENT,
                 "negative");
    fy_tensor *mask = fy_empty(test_device(), FY_BOOL, FY_DIMS(3));
    assert_fails(fy_binary_closing(x, BOX(3), BINARY(.mask = fy_given(mask))), FY_ERR_SHAPE,
                 "binary_closing", "(4, 4)");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(extremes_follow_the_definition),
                                       TEST(ranks_follow_the_definition),
                                       TEST(medians_of_squares),
                                       TEST(large_images_and_windows),
                                       TEST(grey_morphology_follows_the_definition),
                                       TEST(special_values_and_other_types),
                                       TEST(binary_morphology_follows_the_definition),
                                       TEST(a_long_path_takes_few_launches),
                                       TEST(bad_input_is_refused)};
    return RUN_TESTS(tests);
}
