/* Searching, sets and histograms.
 *
 * Positions and counts are i64. A function with several results stores a new handle through each
 * output pointer that is not NULL, or NULL after a failure. */
#ifndef FERRY_SEARCH_H
#define FERRY_SEARCH_H

#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

typedef struct fy_searchsorted_options {
    size_t size;
    fy_optional sorter FY_OR_ZERO; /* the integer positions that put `sorted` in order */
    bool right FY_OR_ZERO;         /* go after equal elements, not before them */
} fy_searchsorted_options;

/* For each of `values`, the position at which it would go into the 1-d `sorted`, which ascends as
 * fy_sort leaves it. The two are compared as by fy_less. */
FY_API fy_tensor *fy_searchsorted(const fy_tensor *sorted, const fy_tensor *values,
                                  const fy_searchsorted_options *options);

typedef struct fy_interp_options {
    size_t size;
    fy_optional left FY_OR_ZERO;  /* the one value below the first point; by default that point's */
    fy_optional right FY_OR_ZERO; /* likewise above the last */
    /* Unless it is 0, `x` and the points are taken modulo its magnitude. The points may then come
     * in any order, and nothing lies beyond them. */
    double period FY_OR_ZERO;
} fy_interp_options;

/* The value at each element of `x` of the broken line through `points` and `values`, which are
 * vectors of one length. The points ascend, and nothing checks that. Only the values may be
 * complex. The result has the shape of `x` and the common type of all the operands, or the default
 * float for bools and integers. At a point it is that point's value, whatever its neighbours are.
 * NaN gives NaN, unless there is only one point. */
FY_API fy_tensor *fy_interp(const fy_tensor *x, const fy_tensor *points, const fy_tensor *values,
                            const fy_interp_options *options);

/* Whether each element of `x` equals some element of `set`, or with `invert` whether it equals
 * none. The two have any shapes, and are compared as by fy_equal. NaN equals nothing. */
FY_API fy_tensor *fy_isin(const fy_tensor *x, const fy_tensor *set, bool invert);

/* The coordinates of the non-zero elements in row-major order, with shape (rank, count): row i is
 * the positions along axis i. A 0-d tensor is an error. Waits for the count. */
FY_API fy_tensor *fy_nonzero(const fy_tensor *x);

/* The same as row-major positions, with shape (count), for any rank. */
FY_API fy_tensor *fy_flatnonzero(const fy_tensor *x);

/* The distinct `values` of `x`, ascending in one dimension; complex numbers go by their real and
 * then their imaginary part. -0 and 0 are one value, and every NaN is a value of its own, at the
 * end. For each value, `indices` has the row-major position where it first occurs, and `counts` how
 * often it does. `inverse` has the shape of `x`, and each element's position in `values`. These
 * wait for the number of values. */
FY_API fy_tensor *fy_unique_values(const fy_tensor *x);
FY_API fy_status fy_unique_counts(const fy_tensor *x, fy_tensor **values, fy_tensor **counts);
FY_API fy_status fy_unique_inverse(const fy_tensor *x, fy_tensor **values, fy_tensor **inverse);
FY_API fy_status fy_unique_all(const fy_tensor *x, fy_tensor **values, fy_tensor **indices,
                               fy_tensor **inverse, fy_tensor **counts);

/* How many elements of `x` lie in each bin between the 1-d `edges`, which must not descend or be
 * NaN. A bin includes its lower edge, and the last one its upper edge too; NaN and whatever lies
 * outside is not counted. The two are compared as by fy_less.
 * Waits for the check of the edges. */
FY_API fy_tensor *fy_histogram_by_edges(const fy_tensor *x, const fy_tensor *edges);

/* The same for `bins` equal bins, whose `bins` + 1 edges are returned too. `range` points to the
 * lowest and the highest edge, which must be finite. If it is NULL they are the extremes of `x`,
 * which waits. A range of no width is widened by 0.5 each way. The edges are f32 for f16, bf16 and
 * f32, and otherwise f64 where the device has it. Integers are always counted by f64 edges. */
FY_API fy_status fy_histogram(const fy_tensor *x, int64_t bins, const double *range,
                              fy_tensor **counts, fy_tensor **edges);

typedef struct fy_bincount_options {
    size_t size;
    fy_optional weights FY_OR_ZERO; /* in the shape of `x`, to be summed in place of ones */
    int64_t min_length FY_OR_ZERO;  /* of the result */
} fy_bincount_options;

/* How often each number from 0 to the greatest of `x` occurs in it, as a vector. `x` has any shape,
 * and holds bools or integers, none negative. Sums of weights have the type that fy_sum gives, and
 * a run repeats them bit for bit. Waits for the greatest element, unless all are known to lie below
 * `min_length` (docs/indexing.md). */
FY_API fy_tensor *fy_bincount(const fy_tensor *x, const fy_bincount_options *options);

FY_END_DECLARATIONS

#endif
