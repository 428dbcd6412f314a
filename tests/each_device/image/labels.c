/* Components against a flood fill, sums against a loop, and distances against a search of all. */
#include "support/support.h"

typedef struct picture {
    int axes;
    fy_dims shape; /* the images, and then the spatial axes */
    int64_t lengths[3];
    int64_t pixels; /* of one image */
    uint8_t *set;
} picture;

static picture random_picture(fy_dims shape, double density) {
    picture p = {(int)shape.count - 1, shape, {1, 1, 1}, dims_product(shape) / shape.values[0]};
    for (int i = 0; i < p.axes; i++)
        p.lengths[3 - p.axes + i] = shape.values[1 + i];
    p.set = test_memory((size_t)dims_product(shape));
    for (int64_t i = 0; i < dims_product(shape); i++)
        p.set[i] = test_random_real(0, 1) < density ? (uint8_t)(1 << i % 8) : 0;
    test_context("%s at density %g", dims_text(shape), density);
    return p;
}

/* The few programs here cost a driver less to compile than its interpreter would. */
static void compile_programs(void) {
    if (!test_on_cpu())
        test_set_compile_mode(FY_COMPILE_ALWAYS);
}

static fy_tensor *uploaded(const picture *p) {
    compile_programs();
    return fy_from_host(test_device(), FY_U8, p->shape, p->set);
}

static int64_t coordinate(const picture *p, int64_t at, int axis) {
    for (int later = 2; later > axis; later--)
        at /= p->lengths[later];
    return at % p->lengths[axis];
}

/* The pixel at element `i` of a 3x3x3 structure around `at`, or -1. */
static int64_t neighbour(const picture *p, int64_t at, int i) {
    int64_t found = 0;
    for (int axis = 0, unit = 9; axis < 3; axis++, unit /= 3) {
        int64_t moved = coordinate(p, at, axis) + i / unit % 3 - 1;
        if (moved < 0 || moved >= p->lengths[axis])
            return -1;
        found = found * p->lengths[axis] + moved;
    }
    return found;
}

static double flood(const picture *p, const uint8_t *set, const bool *structure, double *labels) {
    int64_t *stack = test_memory((size_t)p->pixels * sizeof *stack);
    double count = 0;
    for (int64_t seed = 0; seed < p->pixels; seed++) {
        if (!set[seed] || labels[seed] != 0)
            continue;
        labels[seed] = ++count;
        stack[0] = seed;
        for (int64_t depth = 1; depth > 0;) {
            int64_t at = stack[--depth];
            for (int i = 0; i < 27; i++) {
                int64_t next = structure[i] ? neighbour(p, at, i) : -1;
                if (next >= 0 && set[next] && labels[next] == 0)
                    labels[stack[depth++] = next] = count;
            }
        }
    }
    return count;
}

/* A connectivity of 0 draws a structure. Gives the launches that it took. */
static int64_t check_labels(const picture *p, int connectivity) {
    int first = p->axes == 1 ? 12 : p->axes == 2 ? 9 : 0;
    bool structure[27] = {false};
    for (int i = first; i < 13; i++) {
        int steps = (i / 9 != 1) + (i / 3 % 3 != 1) + (i % 3 != 1);
        structure[i] = structure[26 - i] =
            connectivity ? steps <= connectivity : test_random_int(0, 2);
    }
    size_t images = (size_t)p->shape.values[0];
    size_t pixels = (size_t)p->pixels;
    double *expected = test_memory(images * pixels * sizeof(double));
    double *counts = test_memory(images * sizeof(double));
    for (size_t i = 0; i < images; i++)
        counts[i] = flood(p, p->set + i * pixels, structure, expected + i * pixels);
    fy_label_options options = {sizeof options, connectivity,
                                connectivity ? NULL : structure + first};
    fy_tensor *x = uploaded(p);
    fy_tensor *labels;
    fy_tensor *count;
    assert_ok(fy_synchronize(test_device()));
    fy_counters before = test_counters(test_device());
    assert_ok(fy_label(x, p->axes, &labels, &count, &options));
    assert_type(labels, FY_I32);
    assert_shape(labels, p->shape);
    assert_close(labels, images * pixels, expected, 0, 0);
    assert_close(count, images, counts, 0, 0);
    return (int64_t)test_counters_since(test_device(), before).launches;
}

static void small_cases_of_any_structure_are_numbered_in_order(void **state) {
    const fy_dims shapes[] = {FY_DIMS(2, 1100),   FY_DIMS(3, 1, 1),   FY_DIMS(1, 70, 1),
                              FY_DIMS(2, 35, 65), FY_DIMS(1, 3, 192), FY_DIMS(1, 10, 9, 18)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (int round = 0; round < (test_small() ? 2 : 16); round++) {
            picture p = random_picture(shapes[i], round == 2 ? 1 : test_random_real(0.05, 0.95));
            check_labels(&p, round <= p.axes ? round : 0);
        }
}

static void strips_and_tiles_are_joined(void **state) {
    test_needs_speed();
    for (int connectivity = 0; connectivity <= 2; connectivity++) {
        picture flat = random_picture(FY_DIMS(2, 530, 257), connectivity == 1 ? 0.6 : 0.42);
        check_labels(&flat, connectivity);
        picture deep = random_picture(FY_DIMS(1, 53, 45, 67), connectivity == 1 ? 0.32 : 0.12);
        check_labels(&deep, connectivity == 2 ? 3 : connectivity);
    }
}

static void a_spiral_takes_no_more_launches_than_a_checkerboard(void **state) {
    int64_t side = test_small() ? 41 : 401;
    picture p = random_picture(FY_DIMS(1, side, side), 0);
    const int64_t moves[] = {1, side, -1, -side};
    for (int64_t turn = 0, at = 0, length = side - 1; length > 0; turn++) {
        for (int64_t i = 0; i < length; i++, at += moves[turn % 4])
            p.set[at] = 1;
        length -= turn > 0 && turn % 2 == 0 ? 2 : 0;
    }
    int64_t launches = check_labels(&p, 1);
    for (int64_t i = 0; i < p.pixels; i++)
        p.set[i] = i % 2;
    assert_int_equal(check_labels(&p, 1), launches);
    assert_at_most(launches, 8);
}

/* Of several as near, the first along the last axis, then along the one before. */
static double search(const picture *p, const uint8_t *set, const double *spacing, int64_t at,
                     double nearest[3]) {
    long double least = INFINITY;
    nearest[0] = nearest[1] = nearest[2] = -1;
    const int64_t *n = p->lengths;
    int64_t own[] = {coordinate(p, at, 0), coordinate(p, at, 1), coordinate(p, at, 2)};
    for (int64_t x = 0; x < n[2]; x++)
        for (int64_t y = 0; y < n[1]; y++)
            for (int64_t z = 0; z < n[0]; z++) {
                if (set[(z * n[1] + y) * n[2] + x])
                    continue;
                const int64_t place[] = {z, y, x};
                long double square = 0;
                for (int i = 0; i < 3; i++) {
                    long double side = (long double)(place[i] - own[i]) * spacing[i];
                    square += side * side;
                }
                for (int i = 0; i < 3 && square < least; i++)
                    nearest[i] = (double)place[i];
                least = square < least ? square : least;
            }
    return (double)sqrtl(least);
}

static void check_distances(const picture *p, const double spacing[3], bool with_nearest) {
    int64_t size = dims_product(p->shape);
    double *expected = test_memory((size_t)size * 4 * sizeof(double));
    for (int64_t i = 0; i < size; i++) {
        double place[3];
        expected[i] = search(p, p->set + i - i % p->pixels, spacing, i % p->pixels, place);
        for (int axis = 0; axis < p->axes; axis++)
            expected[(1 + axis) * size + i] = place[3 - p->axes + axis];
    }
    fy_distance_options options = {sizeof options, spacing + 3 - p->axes};
    fy_tensor *distances;
    fy_tensor *nearest;
    assert_ok(fy_distance_transform(uploaded(p), p->axes, &distances,
                                    with_nearest ? &nearest : NULL, &options));
    assert_type(distances, test_has_type(FY_F64) ? FY_F64 : FY_F32);
    assert_close(distances, (size_t)size, expected, 4 * type_epsilon(fy_dtype_of(distances)), 0);
    if (with_nearest)
        assert_close(nearest, (size_t)(size * p->axes), expected + size, 0, 0);
}

static void small_cases_of_distances_are_exact(void **state) {
    const fy_dims shapes[] = {FY_DIMS(2, 129),    FY_DIMS(2, 1, 1),  FY_DIMS(1, 40, 1),
                              FY_DIMS(2, 17, 32), FY_DIMS(1, 2, 99), FY_DIMS(2, 5, 9, 7)};
    const double densities[] = {0.99, 0.9, 0.5, 1, 0};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (size_t round = 0; round < (test_small() ? 1 : COUNT_OF(densities)); round++) {
            picture p = random_picture(shapes[i], densities[round]);
            check_distances(&p, (double[]){1, 1, 1}, test_exhaustive());
            check_distances(&p, (double[]){3, 0.5, 1.25}, test_exhaustive() || i == 3);
            check_distances(&p, (double[]){0.7e-30, 1.1e-30, 0.3e-30}, false);
        }
}

/* No loop of a GPU's work-item may be as long as these lines. */
static void long_lines_have_their_distances(void **state) {
    test_needs_speed();
    const fy_dims shapes[] = {FY_DIMS(1, 2, 70001), FY_DIMS(1, 70001, 2)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        picture p = random_picture(shapes[i], 1);
        p.set[5] = 0;
        double *expected = test_memory((size_t)p.pixels * sizeof(double));
        for (int64_t at = 0; at < p.pixels; at++)
            expected[at] = hypot((double)(coordinate(&p, at, 1) - coordinate(&p, 5, 1)),
                                 (double)(coordinate(&p, at, 2) - coordinate(&p, 5, 2)));
        fy_tensor *distances;
        assert_ok(fy_distance_transform(uploaded(&p), 2, &distances, NULL, NULL));
        assert_close(distances, (size_t)p.pixels, expected,
                     4 * type_epsilon(fy_dtype_of(distances)), 0);
    }
}

static void layouts_and_types_change_nothing(void **state) {
    if (!test_exhaustive())
        SKIP("more layouts and types of labelled images on a driver, without FERRY_TEST_FULL");
    picture p = random_picture(FY_DIMS(3, 11, 14), 0.6);
    fy_tensor *plain[3];
    fy_tensor *moved[3];
    assert_ok(fy_label(uploaded(&p), 2, &plain[0], &plain[1], NULL));
    fy_distance_options narrow = {sizeof narrow, .dtype = FY_F32};
    assert_ok(fy_distance_transform(uploaded(&p), 2, &plain[2], NULL, &narrow));
    assert_type(plain[2], FY_F32);
    narrow.channels_last = true;
    const fy_label_options last = {sizeof last, .channels_last = true};
    for (fy_dtype dtype = FY_BOOL; dtype < FY_C64; dtype++) {
        if (!test_has_type(dtype))
            continue;
        fy_tensor *x = fy_permute_dims(fy_astype(uploaded(&p), dtype), FY_DIMS(1, 2, 0));
        assert_ok(fy_label(x, 2, &moved[0], &moved[1], &last));
        assert_ok(fy_distance_transform(x, 2, &moved[2], NULL, &narrow));
        for (int i = 0; i < 3; i++)
            assert_same_bits(i == 1 ? moved[i] : fy_permute_dims(moved[i], FY_DIMS(2, 0, 1)),
                             plain[i]);
    }
}

static void sums_and_centres_pass_over_other_labels(void **state) {
    enum {
        SIDE = 37,
        LAST = 5
    };
    compile_programs();
    for (int round = 0; round < (test_exhaustive() ? 3 : 1); round++) {
        fy_dtype dtype = (fy_dtype[]){FY_U8, FY_F32, FY_I64}[round];
        fy_tensor *labels = tensor_random(round ? FY_I64 : FY_I32, FY_DIMS(SIDE, SIDE), -3, 9);
        fy_tensor *weights = tensor_random(dtype, FY_DIMS(SIDE), 1, round == 2 ? 0x1p52 : 200);
        const double *label = values_of(labels);
        const double *weight = values_of(weights);
        double masses[LAST + 1];
        double centres[2 * (LAST + 1)];
        for (size_t each = 0; each <= LAST; each++) {
            long double sums[3] = {0};
            for (int y = 0; y < SIDE; y++)
                for (int x = 0; x < SIDE; x++)
                    for (int i = 0; i < 3 && label[y * SIDE + x] == (double)each; i++)
                        sums[i] += (long double)weight[x] * (i == 0 ? y : i == 1 ? x : 1);
            masses[each] = (double)sums[2];
            centres[2 * each] = (double)(sums[0] / sums[2]);
            centres[2 * each + 1] = (double)(sums[1] / sums[2]);
        }
        double error = test_has_type(FY_F64) ? 1e-14 : 1e-6;
        assert_close(fy_label_sums(weights, labels, LAST), LAST + 1, masses, error, 0);
        assert_close(fy_label_centers(weights, labels, LAST), COUNT_OF(centres), centres, error, 0);
    }
}

static void a_recording_follows_its_image(void **state) {
    if (!test_exhaustive())
        SKIP("a recording of labels on a driver, without FERRY_TEST_FULL");
    fy_tensor *x = TENSOR(FY_U8, FY_DIMS(2, 3), 1, 1, 1, 1, 1, 0);
    fy_tensor *results[5];
    fy_recording *recording = fy_scope_adopt(fy_record_begin(test_device()));
    assert_ok(fy_label(x, 2, &results[0], &results[1], NULL));
    results[2] = fy_label_sums(fy_int(1), results[0], 3);
    results[3] = fy_label_centers(fy_int(1), results[0], 3);
    assert_ok(fy_distance_transform(x, 2, &results[4], NULL, NULL));
    assert_ok(fy_eval(COUNT_OF(results), results));
    assert_ok(fy_record_end(recording));
    assert_ok(fy_write(x, (uint8_t[]){1, 0, 1, 0, 0, 1}, 6));
    assert_ok(fy_replay(recording, 1));
    assert_values(results[1], 2);
    assert_values(results[2], 3, 1, 2, 0);
    assert_values(fy_view(results[3], "1:"), 0, 0, 0.5, 2, NAN, NAN);
    assert_values(results[4], 1, 0, 1, 0, 0, 1);
}

static void empty_images_have_no_objects(void **state) {
    compile_programs();
    fy_tensor *x = fy_empty(test_device(), FY_F32, FY_DIMS(2, 0, 5));
    fy_tensor *results[2];
    assert_ok(fy_label(x, 2, &results[0], &results[1], NULL));
    assert_shape(results[0], FY_DIMS(2, 0, 5));
    assert_shape(results[1], FY_DIMS(2));
    assert_shape(fy_label_centers(x, results[0], 1), FY_DIMS(2, 3));
    if (test_exhaustive()) {
        assert_all(results[1], 0);
        assert_values(fy_label_sums(x, results[0], 1), 0, 0);
    }
    assert_ok(fy_distance_transform(x, 2, &results[0], &results[1], NULL));
    assert_shape(results[0], FY_DIMS(2, 0, 5));
    assert_shape(results[1], FY_DIMS(2, 2, 0, 5));
}

#define LABELLING(...) (&(fy_label_options){sizeof(fy_label_options), __VA_ARGS__})
#define MEASURING(...) (&(fy_distance_options){sizeof(fy_distance_options), __VA_ARGS__})

static void bad_arguments_are_refused(void **state) {
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(2, 3));
    fy_tensor *huge = fy_broadcast_to(fy_view(x, "0, 0"), FY_DIMS(INT64_C(1) << 31));
    fy_tensor *out = x;
    const bool skewed[3] = {true, true, false};
    assert_refused(fy_label(x, 3, &out, NULL, NULL), FY_ERR_SHAPE, "label", "3 spatial axes");
    assert_null(out);
    assert_refused(fy_label(huge, 1, &out, NULL, NULL), FY_ERR_SHAPE, "too large");
    assert_refused(fy_label(x, 2, &out, NULL, LABELLING(3)), FY_ERR_ARGUMENT, "connectivity");
    assert_refused(fy_label(x, 1, &out, NULL, LABELLING(0, skewed)), FY_ERR_ARGUMENT, "symmetric");
    assert_refused(fy_label(x, 1, &out, NULL, LABELLING(1, skewed)), FY_ERR_ARGUMENT, "not both");
    assert_fails(fy_label_sums(x, fy_astype(x, FY_F32), 2), FY_ERR_TYPE, "label_sums", "integers");
    assert_fails(fy_label_sums(fy_complex(0, 1), x, 2), FY_ERR_TYPE, "real");
    assert_fails(fy_label_sums(x, fy_int(1), 2), FY_ERR_ARGUMENT, "weak");
    assert_fails(fy_label_sums(x, x, INT64_MAX), FY_ERR_ARGUMENT, "last label");
    assert_fails(fy_label_centers(x, x, -1), FY_ERR_ARGUMENT, "label_centers", "-1");
    assert_fails(fy_label_centers(fy_transpose(x), x, 1), FY_ERR_SHAPE, "broadcast");
    const double spacings[][2] = {{1, 0}, {-1, 1}, {NAN, 1}, {1, INFINITY}, {1, 1e-16}};
    for (size_t i = 0; i < COUNT_OF(spacings); i++)
        assert_refused(fy_distance_transform(x, 2, &out, NULL, MEASURING(spacings[i])),
                       FY_ERR_ARGUMENT, "distance_transform", "spacing");
    assert_refused(fy_distance_transform(x, 2, &out, NULL, MEASURING(.dtype = FY_I32)), FY_ERR_TYPE,
                   "floats");
    assert_refused(fy_distance_transform(huge, 1, &out, NULL, NULL), FY_ERR_SHAPE, "too long");
    assert_refused(fy_distance_transform(x, 0, &out, NULL, NULL), FY_ERR_ARGUMENT, "1 to 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(small_cases_of_any_structure_are_numbered_in_order),
                                       TEST(strips_and_tiles_are_joined),
                                       TEST(a_spiral_takes_no_more_launches_than_a_checkerboard),
                                       TEST(small_cases_of_distances_are_exact),
                                       TEST(long_lines_have_their_distances),
                                       TEST(layouts_and_types_change_nothing),
                                       TEST(sums_and_centres_pass_over_other_labels),
                                       TEST(a_recording_follows_its_image),
                                       TEST(empty_images_have_no_objects),
                                       TEST(bad_arguments_are_refused)};
    return RUN_TESTS(tests);
}
