/* Linear filters of images. Lists of reals come as the bytes of doubles. */
#include "binding.h"

/* Every row ends with the options that filters share, from its argument `n`. */
#define SHARED_LETTERS "dfdby"
#define SHARED_PARAMETERS "border, constant, origin, channels_last, dtype, /"
#define SHARED(n) DIMS(n), REAL((n) + 1), DIMS((n) + 2), FLAG((n) + 3), DTYPE((n) + 4)
#define FILTER(X, name, letters, parameters, ...) \
    X(ARRAY, name, letters SHARED_LETTERS, parameters ", " SHARED_PARAMETERS, __VA_ARGS__)
#define DOUBLES(n) ((const double *)(const void *)TEXT(n))

#define FUNCTIONS(X)                                                                      \
    FILTER(X, correlate, "tt", "x, weights",                                              \
           fy_correlate(TENSOR(0), TENSOR(1), OPTIONS(fy_filter_options, SHARED(2))))     \
    FILTER(X, separable_filter, "tdB", "x, sizes, weights",                               \
           fy_separable_filter(TENSOR(0), DIMS(1), DOUBLES(2),                            \
                               OPTIONS(fy_filter_options, SHARED(3))))                    \
    FILTER(X, uniform_filter, "td", "x, sizes",                                           \
           fy_uniform_filter(TENSOR(0), DIMS(1), OPTIONS(fy_filter_options, SHARED(2))))  \
    FILTER(X, gaussian_filter, "tBdd", "x, sigmas, order, radius",                        \
           fy_gaussian_filter(TENSOR(0), (size_t)DIMS(2).count, DOUBLES(1),               \
                              OPTIONS(fy_gaussian_options, SHARED(4), DIMS(2), DIMS(3)))) \
    FILTER(X, laplace, "tu", "x, axes",                                                   \
           fy_laplace(TENSOR(0), (size_t)NATURAL(1), OPTIONS(fy_filter_options, SHARED(2))))

FUNCTIONS(DEFINE_ROW)

PyMethodDef filter_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
