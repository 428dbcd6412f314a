/* Moments, softmax, sets and histograms. */
#include "binding.h"

#define FUNCTIONS(X)                                                                              \
    X(ARRAY, interp, "tttoof", "x, points, values, left, right, period, /",                       \
      fy_interp(TENSOR(0), TENSOR(1), TENSOR(2),                                                  \
                OPTIONS(fy_interp_options, GIVEN(3), GIVEN(4), REAL(5))))                         \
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
