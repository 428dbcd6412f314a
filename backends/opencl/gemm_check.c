/* A known-answer check of a matrix product.
 *
 * The operands are small integers, so a right product is exact in every type. It is checked as
 * C x = A (B x) for a vector x with no zero, which any one wrong element fails and which takes only
 * quadratic time on the host. */
#include "opencl/clblast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct pair {
    double real;
    double imaginary;
} pair;

/* A batch of matrices, on the host and on the device. */
typedef struct sample {
    fy_dtype dtype;
    int64_t rows;
    int64_t columns;
    fyi_matrices layout;
    size_t bytes;
    char *host;
} sample;

static uint32_t next_random(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return *seed >> 16;
}

static void set_part(sample *matrices, size_t index, double value) {
    if (fyi_real_type(matrices->dtype) == FY_F32)
        ((float *)matrices->host)[index] = (float)value;
    else
        ((double *)matrices->host)[index] = value;
}

static pair element(const sample *matrices, int64_t batch, int64_t row, int64_t column) {
    const fyi_matrices *layout = &matrices->layout;
    int64_t index =
        batch * layout->batch_stride + row * layout->row_stride + column * layout->column_stride;
    fyi_number number = fyi_number_from(
        matrices->dtype, matrices->host + (size_t)index * fy_dtype_size(matrices->dtype));
    return (pair){number.real, number.kind == FYI_KIND_COMPLEX ? number.imaginary : 0};
}

/* With no seed the matrices hold NaN, which must not reach a result when beta is 0. */
static fy_status fill(fy_device *device, sample *matrices, int64_t batch, bool transposed,
                      uint32_t seed) {
    matrices->layout.batch_stride = matrices->rows * matrices->columns;
    matrices->layout.row_stride = transposed ? 1 : matrices->columns;
    matrices->layout.column_stride = transposed ? matrices->rows : 1;
    matrices->bytes =
        (size_t)(batch * matrices->layout.batch_stride) * fy_dtype_size(matrices->dtype);
    matrices->host = fyi_allocate(matrices->bytes);
    if (!matrices->host)
        return FY_ERR_MEMORY;
    bool blank = seed == 0;
    size_t parts = matrices->bytes / fy_dtype_size(fyi_real_type(matrices->dtype));
    for (size_t i = 0; i < parts; i++)
        set_part(matrices, i, blank ? NAN : (double)(next_random(&seed) % 7) - 3);
    FYI_TRY(fyi_cl_allocate(device, matrices->bytes, &matrices->layout.address.memory));
    return fyi_cl_write(device, matrices->layout.address, matrices->host, matrices->bytes);
}

static void discard(fy_device *device, sample *matrices) {
    if (matrices->layout.address.memory)
        fyi_cl_free(device, matrices->layout.address.memory, matrices->bytes);
    free(matrices->host);
}

static pair row_times(const sample *matrices, int64_t batch, int64_t row, const pair *vector) {
    pair sum = {0, 0};
    for (int64_t column = 0; column < matrices->columns; column++) {
        pair a = element(matrices, batch, row, column);
        pair b = vector[column];
        sum.real += a.real * b.real - a.imaginary * b.imaginary;
        sum.imaginary += a.real * b.imaginary + a.imaginary * b.real;
    }
    return sum;
}

static fy_status is_product(const sample *a, const sample *b, const sample *c, int64_t batches,
                            double scale, bool *right) {
    pair *x = fyi_allocate_zeroed((size_t)(b->columns + b->rows), sizeof *x);
    if (!x)
        return FY_ERR_MEMORY;
    pair *bx = x + b->columns;
    uint32_t seed = 3;
    for (int64_t i = 0; i < b->columns; i++)
        x[i].real = 1 + next_random(&seed);
    *right = true;
    for (int64_t batch = 0; batch < batches; batch++) {
        for (int64_t row = 0; row < b->rows; row++)
            bx[row] = row_times(b, batch, row, x);
        for (int64_t row = 0; row < a->rows; row++) {
            pair wanted = row_times(a, batch, row, bx);
            pair got = row_times(c, batch, row, x);
            if (got.real != scale * wanted.real || got.imaginary != scale * wanted.imaginary)
                *right = false;
        }
    }
    free(x);
    return FY_OK;
}

/* Computes c = a b, then c = 2 a b + 3 c, which is 5 a b. */
static fy_status run_check(fy_device *device, const fyi_gemm *like, fyi_cl_multiplier multiply,
                           sample samples[3], bool *right) {
    sample *a = &samples[0];
    sample *b = &samples[1];
    sample *c = &samples[2];
    FYI_TRY(fill(device, a, like->batch, fyi_clblast_transposes(&like->a), 1));
    FYI_TRY(fill(device, b, like->batch, fyi_clblast_transposes(&like->b), 2));
    FYI_TRY(fill(device, c, like->batch, false, 0));
    fyi_gemm gemm = *like;
    gemm.a = a->layout;
    gemm.b = b->layout;
    gemm.c = c->layout;
    for (int pass = 0; pass < 2; pass++) {
        gemm.alpha = pass + 1;
        gemm.beta = pass * 3;
        bool done = false;
        FYI_TRY(multiply(device, &gemm, &done));
        if (!done)
            return FY_OK;
    }
    FYI_TRY(fyi_cl_read(device, c->layout.address, c->host, c->bytes));
    return is_product(a, b, c, like->batch, 5, right);
}

fy_status fyi_cl_check_gemm(fy_device *device, const fyi_gemm *like, fyi_cl_multiplier multiply,
                            bool *right) {
    sample samples[] = {{like->dtype, like->m, like->k},
                        {like->dtype, like->k, like->n},
                        {like->dtype, like->m, like->n}};
    *right = false;
    fy_status status = run_check(device, like, multiply, samples, right);
    for (size_t i = 0; i < FYI_COUNT(samples); i++)
        discard(device, &samples[i]);
    return status;
}
