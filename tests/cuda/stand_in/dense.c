#include "dense.h"

#include "stand_in.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SWEEPS 30

static size_t bytes_of(dense a) {
    return (size_t)(a.rows * a.columns) * sizeof *a.at;
}

dense dense_new(int64_t rows, int64_t columns) {
    dense a = {rows, columns};
    a.at = allocate_or_abort(bytes_of(a) + 1);
    return a;
}

static double complex dot(int64_t length, const double complex *x, const double complex *y) {
    double complex sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += conj(x[i]) * y[i];
    return sum;
}

static void subtract(int64_t length, double complex *y, double complex factor,
                     const double complex *x) {
    for (int64_t i = 0; i < length; i++)
        y[i] -= factor * x[i];
}

/* It goes on past a pivot of zero, and so fills the rest with NaNs. */
int dense_lu(dense a, int64_t *pivots) {
    int bad = 0;
    for (int64_t k = 0; k < a.rows && k < a.columns; k++) {
        int64_t best = k;
        for (int64_t i = k; i < a.rows; i++)
            if (fabs(creal(AT(a, i, k))) + fabs(cimag(AT(a, i, k))) >
                fabs(creal(AT(a, best, k))) + fabs(cimag(AT(a, best, k))))
                best = i;
        pivots[k] = best + 1;
        for (int64_t j = 0; j < a.columns; j++) {
            double complex held = AT(a, k, j);
            AT(a, k, j) = AT(a, best, j);
            AT(a, best, j) = held;
        }
        if (!bad && AT(a, k, k) == 0)
            bad = (int)k + 1;
        for (int64_t i = k + 1; i < a.rows; i++)
            AT(a, i, k) *= 1 / AT(a, k, k);
        for (int64_t j = k + 1; j < a.columns; j++)
            subtract(a.rows - k - 1, &AT(a, k + 1, j), AT(a, k, j), &AT(a, k + 1, k));
    }
    return bad;
}

/* A failure leaves 1 on the diagonal, so that only the code tells of it. */
int dense_cholesky(dense a) {
    for (int64_t k = 0; k < a.rows; k++) {
        double root = sqrt(creal(AT(a, k, k)));
        AT(a, k, k) = root > 0 ? root : 1;
        if (!(root > 0))
            return (int)k + 1;
        for (int64_t i = k + 1; i < a.rows; i++)
            AT(a, i, k) /= root;
        for (int64_t j = k + 1; j < a.rows; j++)
            subtract(a.rows - j, &AT(a, j, j), conj(AT(a, j, k)), &AT(a, j, k));
    }
    return 0;
}

/* The vector of reflection k is 1, followed by what lies below the diagonal. */
static void reflect(dense reflections, int64_t k, double complex weight, double complex *column) {
    int64_t below = reflections.rows - k - 1;
    const double complex *vector = &AT(reflections, k + 1, k);
    double complex share = weight * (column[k] + dot(below, vector, column + k + 1));
    column[k] -= share;
    subtract(below, column + k + 1, share, vector);
}

/* The length is a plain sum of squares, so a column that was not scaled overflows. */
void dense_qr(dense a, double complex *weights) {
    for (int64_t k = 0; k < a.rows && k < a.columns; k++) {
        double complex first = AT(a, k, k);
        double length = sqrt(creal(dot(a.rows - k, &AT(a, k, k), &AT(a, k, k))));
        double image = -copysign(length, creal(first));
        weights[k] = length == 0 ? 0 : (image - first) / image;
        for (int64_t i = k + 1; i < a.rows && length != 0; i++)
            AT(a, i, k) /= first - image;
        AT(a, k, k) = image;
        for (int64_t j = k + 1; j < a.columns; j++)
            reflect(a, k, conj(weights[k]), &AT(a, 0, j));
    }
}

dense dense_q(dense reflections, const double complex *weights, int64_t count, int64_t columns) {
    dense q = dense_new(reflections.rows, columns);
    for (int64_t j = 0; j < columns; j++) {
        AT(q, j, j) = 1;
        for (int64_t k = count; k-- > 0;)
            reflect(reflections, k, weights[k], &AT(q, 0, j));
    }
    return q;
}

static void rotate(dense a, int64_t p, int64_t q, double cosine, double complex sine) {
    for (int64_t i = 0; i < a.rows; i++) {
        double complex first = AT(a, i, p);
        AT(a, i, p) = cosine * first - conj(sine) * AT(a, i, q);
        AT(a, i, q) = sine * first + cosine * AT(a, i, q);
    }
}

static double weight_of(dense left, dense a, int64_t column) {
    return creal(dot(a.rows, &AT(left, 0, column), &AT(a, 0, column)));
}

static bool decouple(dense left, dense a, dense v, int64_t p, int64_t q, double negligible) {
    double first = weight_of(left, a, p);
    double second = weight_of(left, a, q);
    double complex overlap = dot(a.rows, &AT(left, 0, p), &AT(a, 0, q));
    if (!(cabs(overlap) > 2 * DBL_EPSILON * sqrt(fabs(first * second)) + negligible))
        return false;
    double ratio = (second - first) / (2 * cabs(overlap));
    double tangent = copysign(1, ratio) / (fabs(ratio) + hypot(1, ratio));
    double cosine = 1 / hypot(1, tangent);
    rotate(a, p, q, cosine, cosine * tangent * overlap / cabs(overlap));
    rotate(v, p, q, cosine, cosine * tangent * overlap / cabs(overlap));
    return true;
}

/* A cosine that rounds to 1 lengthens its columns. */
static void undo_growth(dense a, dense v) {
    for (int64_t j = 0; j < a.columns; j++) {
        double growth = sqrt(weight_of(v, v, j));
        for (int64_t i = 0; i < a.rows; i++)
            AT(a, i, j) /= growth;
        for (int64_t i = 0; i < v.rows; i++)
            AT(v, i, j) /= growth;
    }
}

/* Jacobi's rotations of the columns of `a`, whose product v it gives. They make a' @ a diagonal and
 * descending, or v' @ a if `a` is Hermitian. */
static dense diagonalize(dense a, bool is_hermitian) {
    int64_t n = a.columns;
    dense v = dense_new(n, n);
    dense left = is_hermitian ? v : a;
    double negligible =
        is_hermitian ? DBL_EPSILON * sqrt(creal(dot(n * n, a.at, a.at)) / (double)n) : 0x1p-300;
    for (int64_t j = 0; j < n; j++)
        AT(v, j, j) = 1;
    bool has_turned = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && has_turned; sweep++) {
        has_turned = false;
        for (int64_t p = 0; p < n; p++)
            for (int64_t q = p + 1; q < n; q++)
                has_turned |= decouple(left, a, v, p, q, negligible);
    }
    undo_growth(a, v);
    for (int64_t p = 0; p < n; p++) {
        int64_t first = p;
        for (int64_t q = p + 1; q < n; q++)
            first = weight_of(left, a, q) > weight_of(left, a, first) ? q : first;
        if (first != p) {
            rotate(a, p, first, 0, 1);
            rotate(v, p, first, 0, 1);
        }
    }
    return v;
}

/* The QR of orthogonal columns has their lengths in r, and a full basis whatever their rank. */
void dense_svd(dense a, double complex *values, dense u, dense vh) {
    dense v = diagonalize(a, false);
    dense_qr(a, values);
    dense q = dense_q(a, values, a.columns, u.columns);
    memcpy(u.at, q.at, bytes_of(u));
    for (int64_t j = 0; j < a.columns; j++) {
        values[j] = cabs(AT(a, j, j));
        for (int64_t i = 0; i < a.columns; i++)
            AT(vh, j, i) = copysign(1, creal(AT(a, j, j))) * conj(AT(v, i, j));
    }
    free(q.at);
    free(v.at);
}

void dense_eigh(dense a, double complex *values) {
    for (int64_t i = 0; i < a.rows * a.columns; i++)
        a.at[i] = -a.at[i];
    dense v = diagonalize(a, true);
    for (int64_t j = 0; j < a.columns; j++)
        values[j] = -weight_of(v, a, j);
    memcpy(a.at, v.at, bytes_of(a));
    free(v.at);
}
