/* Moments, quantiles, softmax, sets and histograms. */
#include "binding.h"

/* The count and the address of the numbers in a bytes object. */
#define LIST_OF(Type, n) (size_t) PyBytes_Size(objects[n]) / sizeof(Type), (const Type *)POINTER(n)
#define SKIPPING(X, name)                          \
    X(ARRAY, name, "!txb", "x, axes, keepdims, /", \
      fy_##name(TENSOR(0), DIMS(1), OPTIONS(fy_nan_options, FLAG(2))))
#define SKIPPING_SPREAD(X, name)                                \
    X(ARRAY, name, "!txfb", "x, axes, correction, keepdims, /", \
      fy_##name(TENSOR(0), DIMS(1), REAL(2), OPTIONS(fy_nan_options, FLAG(3))))
#define PARTITION(X, name) \
    X(ARRAY, name, "tBa", "x, ranks, axis, /", fy_##name(TENSOR(0), LIST_OF(int64_t, 1), INT(2)))

#define FUNCTIONS(X)                                                                              \
    X(ARRAY, interp, "tttoof", "x, points, values, left, right, period, /",                       \
      fy_interp(TENSOR(0), TENSOR(1), TENSOR(2),                                                  \
                OPTIONS(fy_interp_options, GIVEN(3), GIVEN(4), REAL(5))))                         \
    SKIPPING(X, nansum)                                                                           \
    SKIPPING(X, nanprod)                                                                          \
    SKIPPING(X, nanmin)                                                                           \
    SKIPPING(X, nanmax)                                                                           \
    SKIPPING(X, nanargmin)                                                                        \
    SKIPPING(X, nanargmax)                                                                        \
    SKIPPING(X, nanmean)                                                                          \
    SKIPPING_SPREAD(X, nanvar)                                                                    \
    SKIPPING_SPREAD(X, nanstd)                                                                    \
    PARTITION(X, partition)                                                                       \
    PARTITION(X, argpartition)                                                                    \
    X(ARRAY, lexsort, "la", "keys, axis, /", fy_lexsort(LIST(0), INT(1)))                         \
    X(ARRAY, quantile, "tBxaybb", "x, fractions, axes, method, dtype, keepdims, skip_nan, /",     \
      fy_quantile(TENSOR(0), LIST_OF(double, 1), DIMS(2),                                         \
                  OPTIONS(fy_quantile_options, INT(3), DTYPE(4), FLAG(5), FLAG(6))))              \
    X(ARRAY, median, "txybb", "x, axes, dtype, keepdims, skip_nan, /",                            \
      fy_median(TENSOR(0), DIMS(1),                                                               \
                OPTIONS(fy_quantile_options, FY_QUANTILE_LINEAR, DTYPE(2), FLAG(3), FLAG(4))))    \
    X(ARRAY, bincount, "toi", "x, weights, min_length, /",                                        \
      fy_bincount(TENSOR(0), OPTIONS(fy_bincount_options, GIVEN(1), INTEGER(2))))                 \
    REDUCTION(X, mean)                                                                            \
    REDUCTION(X, logsumexp)                                                                       \
    X(ARRAY, var, "!txfb", "x, axes, correction, keepdims, /",                                    \
      fy_var(TENSOR(0), DIMS(1), REAL(2), FLAG(3)))                                               \
    X(ARRAY, std, "!txfb", "x, axes, correction, keepdims, /",                                    \
      fy_std(TENSOR(0), DIMS(1), REAL(2), FLAG(3)))                                               \
    X(ARRAY, softmax, "!ta", "x, axis, /", fy_softmax(TENSOR(0), INT(1)))                         \
    X(ARRAY, log_softmax, "!ta", "x, axis, /", fy_log_softmax(TENSOR(0), INT(1)))                 \
    X(ARRAY, isin, "ttb", "elements, members, invert, /", fy_isin(TENSOR(0), TENSOR(1), FLAG(2))) \
    X(ARRAY, unique_values, "t", "x, /", fy_unique_values(TENSOR(0)))                             \
    X(PAIR, unique_counts, "t", "x, /", fy_unique_counts(TENSOR(0), &results[0], &results[1]))    \
    X(PAIR, unique_inverse, "t", "x, /", fy_unique_inverse(TENSOR(0), &results[0], &results[1]))  \
    X(FOUR, unique_all, "t", "x, /",                                                              \
      fy_unique_all(TENSOR(0), &results[0], &results[1], &results[2], &results[3]))               \
    X(PAIR, histogram, "tibff", "x, bins, has_range, low, high, /",                               \
      fy_histogram(TENSOR(0), INTEGER(1), FLAG(2) ? (double[]){REAL(3), REAL(4)} : NULL,          \
                   &results[0], &results[1]))                                                     \
    X(ARRAY, histogram_by_edges, "tt", "x, edges, /", fy_histogram_by_edges(TENSOR(0), TENSOR(1)))

#define RETURN_FOUR(expression) RETURN_ARRAYS(4, expression)

FUNCTIONS(DEFINE_ROW)

PyMethodDef statistics_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
