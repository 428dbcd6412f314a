/* LAPACK's methods in their plainest forms, on column-major matrices with no gaps. */
#ifndef STAND_IN_DENSE_H
#define STAND_IN_DENSE_H

#include <complex.h>
#include <stdint.h>

typedef struct dense {
    int64_t rows;
    int64_t columns;
    double complex *at;
} dense;

#define AT(a, row, column) ((a).at[(row) + (column) * (a).rows])

/* Of zeros, for free(). */
dense dense_new(int64_t rows, int64_t columns);

/* Each gives the first bad pivot, counted from 1, or 0. */
int dense_lu(dense a, int64_t *pivots);
int dense_cholesky(dense a);

void dense_qr(dense a, double complex *weights);
/* The first columns of the product of `count` reflections. */
dense dense_q(dense reflections, const double complex *weights, int64_t count, int64_t columns);

/* Each destroys `a`, which has no more columns than rows. `u` has that many columns or more. */
void dense_svd(dense a, double complex *values, dense u, dense vh);
/* `a` is Hermitian, and becomes the vectors. */
void dense_eigh(dense a, double complex *values);

#endif
