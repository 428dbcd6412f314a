/* Random images, and what lists of taps should make of them. */
#ifndef TEST_RESAMPLE_SUMS_H
#define TEST_RESAMPLE_SUMS_H

#include "support/support.h"

#define MOST_TAPS 1200

typedef long double exact;

/* A tensor as (planes, three lengths, channels), and its values. */
typedef struct picture {
    int axes;
    int64_t planes;
    int64_t lengths[3];
    int64_t channels;
    fy_tensor *x;
    const double *values;
} picture;

static fy_dims shape_with(const picture *p, const int64_t *lengths) {
    fy_dims shape = {1, {p->planes}};
    for (int axis = 3 - p->axes; axis < 3; axis++)
        shape.values[shape.count++] = lengths[axis];
    shape.values[shape.count++] = p->channels;
    return shape;
}

#define SPATIAL(p, lengths) fy_dims_from((size_t)(p)->axes, (lengths) + 3 - (p)->axes)

static void fill_in(picture *p, fy_dtype dtype) {
    p->x = tensor_random(dtype, shape_with(p, p->lengths), 0, 120);
    p->values = values_of(p->x);
}

/* A driver compiles for each number of axes, and a cast for each other type. */
static picture random_picture(void) {
    static const fy_dtype types[] = {FY_U8, FY_F32, FY_U16, FY_U8, FY_F64, FY_I16, FY_I32};
    static const int64_t channels[] = {1, 1, 1, 2, 3, 3, 4, 9, 35};
    picture p = {test_exhaustive() ? (int)test_random_int(1, 4) : 2,
                 test_random_int(1, 3),
                 {1, 1, 1},
                 channels[test_random_int(0, COUNT_OF(channels))]};
    for (int axis = 3 - p.axes; axis < 3; axis++)
        p.lengths[axis] = test_random_int(1, axis == 2 && p.channels < 9 ? 140 : 9);
    fy_dtype dtype = types[test_random_int(0, test_exhaustive() ? COUNT_OF(types) : 3)];
    fill_in(&p, test_has_type(dtype) ? dtype : FY_F32);
    return p;
}

typedef struct taps {
    int count;
    int64_t indices[MOST_TAPS]; /* -1 for the constant */
    exact weights[MOST_TAPS];
} taps;

static void add_tap(taps *t, int64_t index, exact weight) {
    t->indices[t->count] = index;
    t->weights[t->count++] = weight;
}

static void sum_pixel(const picture *p, int64_t plane, const taps *t, double constant, double *to) {
    for (int64_t channel = 0; channel < p->channels; channel++) {
        exact sum = 0;
        for (int i = 0; i < t[0].count; i++)
            for (int j = 0; j < t[1].count; j++)
                for (int k = 0; k < t[2].count; k++) {
                    int64_t z = t[0].indices[i], y = t[1].indices[j], x = t[2].indices[k];
                    int64_t at =
                        ((plane * p->lengths[0] + z) * p->lengths[1] + y) * p->lengths[2] + x;
                    sum += t[0].weights[i] * t[1].weights[j] * t[2].weights[k] *
                           ((z | y | x) < 0 ? constant : p->values[at * p->channels + channel]);
                }
        to[channel] = (double)sum;
    }
}

typedef void find_taps(const void *context, const picture *p, const int64_t *pixel, int axis,
                       taps *t);

static void check_sums(const fy_tensor *result, const picture *p, const int64_t *lengths,
                       double constant, find_taps *find, const void *context) {
    assert_shape(result, shape_with(p, lengths));
    const fy_dtype dtype = fy_dtype_of(p->x);
    assert_type(result, dtype);
    const int64_t size = fy_size(result);
    double *expected = test_memory((size_t)size * sizeof *expected);
    static taps t[3];
    for (int64_t at = 0; at < size / p->channels; at++) {
        int64_t pixel[] = {at / lengths[2] / lengths[1] % lengths[0], at / lengths[2] % lengths[1],
                           at % lengths[2]};
        for (int axis = 0; axis < 3; axis++) {
            t[axis].count = 0;
            if (axis < 3 - p->axes)
                add_tap(&t[axis], 0, 1);
            else
                find(context, p, pixel, axis, &t[axis]);
        }
        sum_pixel(p, at / (lengths[0] * lengths[1] * lengths[2]), t, constant,
                  expected + at * p->channels);
    }
    for (int64_t i = 0; i < size && type_is_unsigned(dtype); i++)
        expected[i] = fmax(expected[i], 0);
    assert_close(result, (size_t)size, expected, 0,
                 (dtype == FY_F64 ? 1e-10 : 1e-4) + (type_is_integer(dtype) ? 0.5 : 0));
}

#endif
