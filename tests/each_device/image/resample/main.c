/* Resizing, warping and sampling, beside sums in long double. */
#include "sums.h"

typedef struct resizing {
    fy_resize_options options;
    int64_t lengths[3];
} resizing;

static void resize_taps(const void *context, const picture *p, const int64_t *pixel, int axis,
                        taps *t) {
    const resizing *r = context;
    const fy_resize_method method = r->options.method;
    const exact n = p->lengths[axis], m = r->lengths[axis], i = pixel[axis];
    exact at = r->options.align_corners ? i * (n - 1) / fmaxl(m - 1, 1) : (i + 0.5L) * n / m - 0.5L;
    if (method == FY_RESIZE_NEAREST || method == FY_RESIZE_NEAREST_EXACT) {
        bool floors = method == FY_RESIZE_NEAREST && !r->options.align_corners;
        add_tap(t, (int64_t)((floors ? i * n / m : at + 0.5L) + 1e-9L), 1);
    } else if (method == FY_RESIZE_AREA) {
        for (int64_t j = (int64_t)(i * n / m); j < n && j < (i + 1) * n / m; j++)
            add_tap(t, j, (fminl(j + 1, (i + 1) * n / m) - fmaxl(j, i * n / m)) * m / n);
    } else {
        for (int64_t j = (int64_t)floorl(at) - 1; j < at + 2; j++) {
            exact d = fabsl(at - j);
            exact cubic = d < 1 ? 1.25L * d * d * d - 2.25L * d * d + 1
                                : -0.75L * d * d * d + 3.75L * d * d - 6 * d + 3;
            add_tap(t, (int64_t)fminl(fmaxl(j, 0), n - 1),
                    method == FY_RESIZE_CUBIC ? cubic : fmaxl(1 - d, 0));
        }
    }
}

static void check_resize(const picture *p, resizing r) {
    r.options.size = sizeof r.options;
    r.options.channels_last = true;
    test_context("method %d of %s %s to %s", r.options.method, fy_dtype_name(fy_dtype_of(p->x)),
                 dims_text(fy_shape(p->x)), dims_text(SPATIAL(p, r.lengths)));
    check_sums(fy_resize(p->x, SPATIAL(p, r.lengths), &r.options), p, r.lengths, 0, resize_taps,
               &r);
}

static void resizes_by_every_method(void **state) {
    for (int turn = 0; turn < (test_on_cpu() ? 150 : 20); turn++) {
        picture p = random_picture();
        resizing r = {{.method = (fy_resize_method)(turn % 5)}, {1, 1, 1}};
        r.options.align_corners = r.options.method != FY_RESIZE_AREA && turn % 3 == 0;
        for (int axis = 3 - p.axes; axis < 3; axis++)
            r.lengths[axis] = test_random_int(1 + p.lengths[axis] / 5, 2 * p.lengths[axis] + 2);
        if (turn % 4 == 0 && (p.channels < 32 || test_exhaustive())) {
            p.x = fy_flip(p.x, FY_DIMS(test_random_int(-3, 0)));
            p.values = values_of(test_on_cpu() ? p.x : fy_to(p.x, test_cpu()));
        }
        check_resize(&p, r);
    }
}

static void resizes_long_rows_and_large_areas(void **state) {
    picture wide = {2, 1, {1, 5, 1100}, 3};
    fill_in(&wide, FY_U8);
    check_resize(&wide, (resizing){{.method = FY_RESIZE_CUBIC}, {1, 35, 50}});
    check_resize(&wide, (resizing){{.method = FY_RESIZE_LINEAR}, {1, 2, 900}});
    check_resize(&wide, (resizing){{.method = FY_RESIZE_NEAREST}, {1, 2, 2100}});
    check_resize(&wide, (resizing){{.method = FY_RESIZE_AREA}, {1, 2, 49}});
    check_resize(&wide, (resizing){{.method = FY_RESIZE_AREA}, {1, 1, 3}});
    if (!test_exhaustive())
        return;
    picture cube = {3, 1, {20, 21, 22}, 33};
    fill_in(&cube, FY_F32);
    check_resize(&cube, (resizing){{.method = FY_RESIZE_AREA}, {3, 2, 3}});
}

static void halves_as_it_does_through_floats(void **state) {
    const fy_resize_options options = {sizeof options, .channels_last = true};
    for (int turn = 0; turn < (test_exhaustive() ? 20 : 2); turn++) {
        const int64_t width = turn < 18 ? test_random_int(1, 150) : 2100;
        const fy_dims shape = FY_DIMS(2, 6, 2 * width, 1 + (turn / 2 + 2) % 4);
        const fy_dtype dtype = turn % 16 < 8 ? FY_U8 : FY_F32;
        fy_tensor *x = tensor_random(dtype, shape, 0, 255);
        x = turn % 2 ? fy_flip(x, FY_DIMS(-1)) : x;
        fy_tensor *blocks =
            fy_reshape(fy_astype(fy_to(x, test_cpu()), FY_F64), FY_DIMS(2, 3, 2, width, 2, -1));
        fy_tensor *means = fy_mean(blocks, FY_DIMS(2, 4), false);
        assert_close(fy_resize(x, FY_DIMS(3, width), &options), (size_t)fy_size(means),
                     values_of(dtype == FY_U8 ? fy_round(means) : means), 2e-7, 0);
    }
}

static void rounds_saturates_and_keeps_infinities_apart(void **state) {
    const fy_resize_options to_bytes = {sizeof to_bytes, .dtype = FY_U8};
    const double given[] = {NAN, -INFINITY, INFINITY, 1e10, -3, 2.5, 3.5, 255.5};
    const double rounded[] = {0, 0, 255, 255, 0, 2, 4, 255};
    double values[40], expected[40];
    for (int i = 0; i < 40; i++) {
        values[i] = given[i % 8];
        expected[i] = rounded[i % 8];
    }
    fy_tensor *x = tensor_of(FY_F32, FY_DIMS(40), values);
    assert_close(fy_resize(x, FY_DIMS(40), &to_bytes), 40, expected, 0, 0);
    const fy_resize_options corners = {sizeof corners, .align_corners = true};
    assert_values(fy_resize(VECTOR(FY_F32, 1, INFINITY), FY_DIMS(3), &corners), 1, INFINITY,
                  INFINITY);
}

typedef struct warping {
    fy_spline_options options;
    int order;
    double matrix[12];
} warping;

static exact position_of(const warping *w, int axes, const int64_t *pixel, int axis) {
    const double *row = w->matrix + (axis - 3 + axes) * (axes + 1);
    exact at = row[axes];
    for (int i = 0; i < axes; i++)
        at += row[i] * (pixel[3 - axes + i] - (exact)w->options.origin[i]);
    return at;
}

static exact basis(int order, exact at) {
    if (order == 0)
        return at >= -0.5L && at < 0.5L;
    const exact reach = (order + 1) / 2.0L;
    return ((reach + at) * basis(order - 1, at + 0.5L) +
            (reach - at) * basis(order - 1, at - 0.5L)) /
           order;
}

static int64_t bordered(int64_t at, int64_t n, fy_border border) {
    while (at < 0 || at >= n) {
        if (border == FY_BORDER_CONSTANT)
            return -1;
        if (border == FY_BORDER_NEAREST || n == 1)
            return at < 0 ? 0 : n - 1;
        const int64_t gap = border == FY_BORDER_REFLECT;
        at = border == FY_BORDER_WRAP ? (at < 0 ? at + n : at - n)
                                      : (at < 0 ? -gap : 2 * n - 2 + gap) - at;
    }
    return at;
}

static void spline_taps(const void *context, const picture *p, const int64_t *pixel, int axis,
                        taps *t) {
    const warping *w = context;
    const int64_t n = p->lengths[axis];
    exact at = position_of(w, p->axes, pixel, axis);
    fy_border border = w->options.border;
    if (w->options.ends_at_centres && border == FY_BORDER_CONSTANT && (at < 0 || at > n - 1)) {
        add_tap(t, -1, 1);
        return;
    }
    if (w->options.ends_at_centres && border == FY_BORDER_WRAP && n > 1)
        at -= floorl(at / (n - 1)) * (n - 1);
    if (w->options.ends_at_centres && (border == FY_BORDER_CONSTANT || border == FY_BORDER_WRAP))
        border = FY_BORDER_MIRROR;
    const int64_t first = (int64_t)ceill(at - (w->order + 1) / 2.0L);
    for (int64_t j = first; j <= first + w->order; j++)
        add_tap(t, bordered(j, n, border), basis(w->order, at - j));
}

/* Positions are odd multiples of 1/256: exact in every type, and never on a knot or an edge. */
static warping random_warp(int axes, int order, bool is_diagonal) {
    warping w = {{sizeof w.options, (fy_border)test_random_int(0, 5), test_random_int(0, 2),
                  .is_filtered = true, .channels_last = true, .constant = 7.25},
                 order};
    for (int i = 0; i < axes; i++) {
        w.options.origin[i] = (double)test_random_int(-2, 3);
        for (int j = 0; j < axes; j++)
            w.matrix[i * (axes + 1) + j] =
                (double)(i == j ? test_random_int(-40, 160)
                                : !is_diagonal * test_random_int(-3, 4)) /
                128;
        w.matrix[i * (axes + 1) + axes] = (double)(2 * test_random_int(-300, 600) + 1) / 256;
    }
    return w;
}

static void warps_and_samples_with_every_order_and_border(void **state) {
    for (int turn = 0; turn < (test_on_cpu() ? 90 : 16); turn++) {
        const picture p = random_picture();
        const warping w = random_warp(p.axes, test_exhaustive() ? turn % 6 : 1, turn % 5 == 0);
        int64_t lengths[] = {1, 1, 1};
        for (int axis = 3 - p.axes; axis < 3; axis++)
            lengths[axis] = test_random_int(1, axis == 2 && p.channels < 9 ? 140 : 4);
        const fy_dims shape = SPATIAL(&p, lengths);
        test_context("order %d and border %d of %s %s", w.order, w.options.border,
                     fy_dtype_name(fy_dtype_of(p.x)), dims_text(fy_shape(p.x)));
        fy_tensor *warped = fy_warp_affine(p.x, w.matrix, shape, w.order, &w.options);
        check_sums(warped, &p, lengths, 7.25, spline_taps, &w);

        const int64_t size = dims_product(shape);
        double *positions = test_memory((size_t)(3 * size) * sizeof *positions);
        for (int64_t i = 0; i < p.axes * size; i++) {
            int64_t pixel[] = {i % size / lengths[2] / lengths[1], i / lengths[2] % lengths[1],
                               i % lengths[2]};
            positions[i] = (double)position_of(&w, p.axes, pixel, 3 - p.axes + (int)(i / size));
        }
        fy_tensor *listed = tensor_of(FY_F32, FY_DIMS(p.axes, size), positions);
        fy_tensor *sampled = fy_sample(p.x, listed, w.order, &w.options);
        check_sums(fy_reshape(sampled, fy_shape(warped)), &p, lengths, 7.25, spline_taps, &w);
    }
}

static void keeps_positions_exact_far_along_a_row(void **state) {
    picture p = {2, 1, {1, 3, test_small() ? 3000 : 100000}, 1};
    fill_in(&p, FY_F32);
    const double step = (double)p.lengths[2] / 300.7;
    const warping w = {
        {sizeof w.options, .channels_last = true}, 1, {1, 1e-3, 0.1, 0.3, step, 0.7}};
    const int64_t lengths[] = {1, 2, 300};
    check_sums(fy_warp_affine(p.x, w.matrix, FY_DIMS(2, 300), 1, &w.options), &p, lengths, 0,
               spline_taps, &w);
}

static void the_spline_passes_through_the_pixels(void **state) {
    if (!test_exhaustive())
        SKIP("the prefilter is a separable filter, which has a suite of its own");
    const double identity[] = {1, 0, 0, 0, 1, 0};
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(2, 13, 40), -1, 1);
    for (int turn = 0; turn < 20; turn++) {
        const int order = 2 + (turn + 1) % 4;
        fy_spline_options options = {sizeof options, (fy_border)(turn / 4)};
        test_context("order %d and border %d", order, options.border);
        assert_close(fy_warp_affine(x, identity, FY_DIMS(13, 40), order, &options),
                     (size_t)fy_size(x), values_of(x), 0, 1e-5);
        if (options.border == FY_BORDER_CONSTANT || options.border == FY_BORDER_NEAREST)
            continue;
        fy_tensor *filtered = fy_spline_filter(x, 2, order, &options);
        options.is_filtered = true;
        assert_close(fy_warp_affine(filtered, identity, FY_DIMS(13, 40), order, &options),
                     (size_t)fy_size(x), values_of(x), 0, 1e-5);
    }
}

static void gives_what_it_says_far_away(void **state) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(1, 4), 1, 2, 4, 8);
    fy_tensor *at = TENSOR(FY_F32, FY_DIMS(2, 6), 0, 0, 0, 0, 0, 0, NAN, INFINITY, -INFINITY, 1e30,
                           -1e30, 0x1p33);
    fy_spline_options options = {sizeof options, .constant = -7};
    assert_values(fy_sample(x, at, 1, &options), -7, -7, -7, -7, -7, 1);
    options.border = FY_BORDER_NEAREST;
    assert_values(fy_sample(x, at, 1, &options), NAN, NAN, NAN, 8, 1, 8);
    options.border = FY_BORDER_CONSTANT;
    assert_values(fy_sample(x, at, 1, &options), NAN, NAN, NAN, -7, -7, -7);
    options.ends_at_centres = true;
    assert_all(fy_sample(x, at, 1, &options), -7);
}

static void runs_in_a_recording(void **state) {
    const double swap[] = {0, 1, 0, 1, 0, 0};
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(1, 2), 0, 0);
    fy_recording *recording = fy_record_begin(test_device());
    fy_tensor *turned =
        fy_warp_affine(fy_resize(x, FY_DIMS(4), NULL), swap, FY_DIMS(4, 1), 1, NULL);
    assert_ok(fy_record_end(recording));
    assert_ok(fy_assign(x, TENSOR(FY_F32, FY_DIMS(1, 2), 4, 8)));
    assert_ok(fy_replay(recording, 1));
    assert_values(turned, 4, 5, 7, 8);
    fy_recording_free(recording);
}

static void takes_empty_images_and_refuses_bad_arguments(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(3, 4));
    fy_tensor *none = tensor_counting(FY_F32, FY_DIMS(0, 4));
    const double matrix[] = {1, 0, 0, 0, 1, 0};
    const double endless[] = {1, 0, 0, 0, INFINITY, 0};
    assert_shape(fy_resize(none, FY_DIMS(9), NULL), FY_DIMS(0, 9));
    assert_shape(fy_warp_affine(x, matrix, FY_DIMS(0, 2), 3, NULL), FY_DIMS(0, 2));
    assert_shape(fy_spline_filter(none, 2, 3, NULL), FY_DIMS(0, 4));
    assert_fails(fy_resize(none, FY_DIMS(2, 2), NULL), FY_ERR_SHAPE, "resize", "no pixels");
    assert_fails(fy_warp_affine(none, matrix, FY_DIMS(2, 2), 1, NULL), FY_ERR_SHAPE, "no pixels");
    assert_fails(fy_resize(x, FY_DIMS(2, 2, 2), NULL), FY_ERR_SHAPE, "too short");
    assert_fails(fy_resize(x, FY_DIMS(-2), NULL), FY_ERR_SHAPE, "negative");
    assert_fails(fy_resize(x, FY_DIMS(INT32_MAX), NULL), FY_ERR_SHAPE, "2^30");
    assert_fails(fy_resize(x, FY_NO_DIMS, NULL), FY_ERR_ARGUMENT, "1 to 3");
    fy_resize_options how = {sizeof how, FY_RESIZE_AREA, .align_corners = true};
    assert_fails(fy_resize(x, FY_DIMS(2), &how), FY_ERR_ARGUMENT, "corners");
    how = (fy_resize_options){sizeof how, (fy_resize_method)5};
    assert_fails(fy_resize(x, FY_DIMS(2), &how), FY_ERR_ARGUMENT, "fy_resize_method");
    how = (fy_resize_options){sizeof how, .dtype = FY_C64};
    assert_fails(fy_resize(x, FY_DIMS(2), &how), FY_ERR_TYPE, "real");
    const fy_spline_options options = {sizeof options, (fy_border)7};
    assert_fails(fy_spline_filter(x, 1, 3, &options), FY_ERR_ARGUMENT, "fy_border");
    assert_fails(fy_spline_filter(x, 1, 6, NULL), FY_ERR_ARGUMENT, "order");
    assert_fails(fy_warp_affine(x, NULL, FY_DIMS(2), 1, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_warp_affine(x, endless, FY_DIMS(2, 2), 1, NULL), FY_ERR_ARGUMENT, "finite");
    assert_fails(fy_sample(x, x, 1, NULL), FY_ERR_SHAPE, "sample", "too short");
    assert_fails(fy_sample(x, fy_float(1), 1, NULL), FY_ERR_SHAPE, "an axis");
    assert_fails(fy_sample(x, VECTOR(FY_C64, 1, 1), 1, NULL), FY_ERR_TYPE, "real");
}

/* A driver compiles the few fused programs sooner than its interpreter. */
static int begin(void **state) {
    int status = test_begin(state);
    if (!test_on_cpu())
        test_set_compile_mode(FY_COMPILE_ALWAYS);
    return status;
}
#define CASE(function) cmocka_unit_test_setup_teardown(function, begin, test_end)

int main(void) {
    const struct CMUnitTest tests[] = {CASE(resizes_by_every_method),
                                       CASE(resizes_long_rows_and_large_areas),
                                       CASE(halves_as_it_does_through_floats),
                                       CASE(rounds_saturates_and_keeps_infinities_apart),
                                       CASE(warps_and_samples_with_every_order_and_border),
                                       CASE(keeps_positions_exact_far_along_a_row),
                                       CASE(the_spline_passes_through_the_pixels),
                                       CASE(gives_what_it_says_far_away),
                                       CASE(runs_in_a_recording),
                                       CASE(takes_empty_images_and_refuses_bad_arguments)};
    return RUN_TESTS(tests);
}
