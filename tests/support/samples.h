/* Inputs and plain references for the tests of scans, sorts, searches and sets. */
#ifndef TEST_SAMPLES_H
#define TEST_SAMPLES_H

#include "support/support.h"

/* Host elements in row-major order. */
typedef struct sample {
    fy_dtype dtype;
    fy_dims shape;
    int64_t count;
    void *data;
} sample;

typedef enum sample_style {
    ANY_BITS,   /* with NaNs of every kind, and denormals */
    MANY_TIES,  /* a few small numbers and the type's special values */
    SMALL_RANGE /* whole numbers, up to a few thousand where the type allows */
} sample_style;

sample sample_new(fy_dtype dtype, fy_dims shape, sample_style style);
sample sample_read(const fy_tensor *x);

/* On the device under test: contiguous but at an offset, or as a view with negative strides. */
fy_tensor *sample_upload(sample s, bool as_view);

bool sample_is_nan(sample s, int64_t i);
/* -1, 0 or 1 by value, complex numbers by their parts. NaNs tie, and come last. */
int sample_compare(sample a, int64_t i, sample b, int64_t j);
bool sample_equal(sample a, int64_t i, sample b, int64_t j);
/* The same bits, or both NaN. */
bool sample_identical(sample a, int64_t i, sample b, int64_t j);

/* The stable order of `length` elements that lie `stride` apart. */
int64_t *sample_order(sample s, int64_t first, int64_t stride, int64_t length, bool descending);

/* The product of the lengths after the axis. */
int64_t stride_of(fy_dims shape, int axis);

/* Every type where kernels are cheap, and otherwise those listed. */
#define COVERS(dtype, ...) covers(dtype, (const fy_dtype[]){__VA_ARGS__, FY_DEFAULT_TYPE})
bool covers(fy_dtype dtype, const fy_dtype *listed);

/* An i64 tensor of this shape with these elements. */
void check_positions(const fy_tensor *x, fy_dims shape, const int64_t *expected);

#endif
