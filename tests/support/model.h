/* Tensors beside a copy of their elements in host memory, from which the tests work out each result
 * one element at a time. */
#ifndef TEST_MODEL_H
#define TEST_MODEL_H

#include "support/support.h"

typedef struct model {
    fy_tensor *tensor;
    fy_dtype dtype;
    fy_dims shape;
    int64_t size;
    size_t width;
    unsigned char *bytes; /* row-major, whatever the tensor's strides */
} model;

/* A model of the tensor as it is now. */
model model_of(fy_tensor *tensor);

/* Zeros with no tensor, to be filled with an expected result. */
model model_blank(fy_dtype dtype, fy_dims shape);

/* Random bits, with a NaN among floats; or with `small`, whole numbers whose sums are exact. A
 * `viewed` tensor has gaps, reversed axes, and its axes in another order. */
model model_random(fy_dtype dtype, fy_dims shape, bool small, bool viewed);

/* Integers in [low, high). */
model model_integers(fy_dtype dtype, fy_dims shape, int64_t low, int64_t high, bool viewed);

/* The row-major position of coordinates in a shape that broadcasts to theirs. */
int64_t position_of(const fy_dims *shape, const fy_dims *at);
fy_dims coordinates_of(const fy_dims *shape, int64_t position);

static inline unsigned char *element_of(const model *m, int64_t position) {
    return m->bytes + (size_t)position * m->width;
}

fy_dims random_shape(int64_t rank, int64_t shortest, int64_t longest);

/* The same type, shape and bits as the model, NaN payloads aside. */
#define assert_model(x, expected) check_model(HERE, x, expected)
void check_model(const char *file, int line, const fy_tensor *x, const model *expected);

/* Every type on "cpu", and f32 alone on a driver, where each kernel takes long to compile. */
#define FOR_EACH_CASE_TYPE(name) \
    FOR_EACH_TYPE (name)         \
        if (test_has_type(name) && (test_exhaustive() || name == FY_F32))

#endif
