/* Quantiles, and reductions that skip NaN. */
#ifndef FERRY_STATISTICS_H
#define FERRY_STATISTICS_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

/* Where the fraction q lies among n sorted elements, counted from 0. The names are NumPy's. The
 * first five start from (n - 1) q, and the rest are Hyndman and Fan's definitions. Those marked
 * "picks" give an element, and the others interpolate between two. */
typedef enum fy_quantile_method {
    FY_QUANTILE_LINEAR = 0,
    FY_QUANTILE_LOWER = 1,   /* picks */
    FY_QUANTILE_HIGHER = 2,  /* picks */
    FY_QUANTILE_NEAREST = 3, /* picks, the even one of a tie */
    FY_QUANTILE_MIDPOINT = 4,
    FY_QUANTILE_INVERTED_CDF = 5, /* picks */
    FY_QUANTILE_AVERAGED_INVERTED_CDF = 6,
    FY_QUANTILE_CLOSEST_OBSERVATION = 7, /* picks */
    FY_QUANTILE_INTERPOLATED_INVERTED_CDF = 8,
    FY_QUANTILE_HAZEN = 9,
    FY_QUANTILE_WEIBULL = 10,
    FY_QUANTILE_MEDIAN_UNBIASED = 11,
    FY_QUANTILE_NORMAL_UNBIASED = 12
} fy_quantile_method;

typedef struct fy_quantile_options {
    size_t size;
    fy_quantile_method method FY_OR_ZERO;
    /* A real float type for the result. By default it has that of `x`, but interpolating bools or
     * integers gives the default float. */
    fy_dtype dtype FY_OR_ZERO;
    bool keepdims FY_OR_ZERO;
    bool skip_nan FY_OR_ZERO; /* on a device without f64, the call then waits for their count */
} fy_quantile_options;

/* The quantiles over the axes, at `count` fractions from 0 to 1, along a new first axis. The type
 * of `x` is not complex. A NaN that is not skipped gives NaN. So do no elements, which are an error
 * if the result's type has no NaN. A result that is zero may have either sign. */
FY_API fy_tensor *fy_quantile(const fy_tensor *x, size_t count, const double *fractions,
                              fy_dims axes, const fy_quantile_options *options);

/* The same at one half, with no new axis. */
FY_API fy_tensor *fy_median(const fy_tensor *x, fy_dims axes, const fy_quantile_options *options);

typedef struct fy_nan_options {
    size_t size;
    bool keepdims FY_OR_ZERO;
} fy_nan_options;

/* These are fy_sum and its relatives over the elements that are not NaN, with the same types and
 * the same fusion. Where every element is NaN they give 0 and 1, */
FY_API fy_tensor *fy_nansum(const fy_tensor *x, fy_dims axes, const fy_nan_options *options);
FY_API fy_tensor *fy_nanprod(const fy_tensor *x, fy_dims axes, const fy_nan_options *options);

/* these give -1, */
FY_API fy_tensor *fy_nanargmin(const fy_tensor *x, fy_dims axes, const fy_nan_options *options);
FY_API fy_tensor *fy_nanargmax(const fy_tensor *x, fy_dims axes, const fy_nan_options *options);

/* and these give NaN. Unlike those of fy_mean and fy_var, the sums on the way can overflow. The
 * extremes and their positions wait where fy_mean does. */
FY_API fy_tensor *fy_nanmin(const fy_tensor *x, fy_dims axes, const fy_nan_options *options);
FY_API fy_tensor *fy_nanmax(const fy_tensor *x, fy_dims axes, const fy_nan_options *options);
FY_API fy_tensor *fy_nanmean(const fy_tensor *x, fy_dims axes, const fy_nan_options *options);
FY_API fy_tensor *fy_nanvar(const fy_tensor *x, fy_dims axes, double correction,
                            const fy_nan_options *options);
FY_API fy_tensor *fy_nanstd(const fy_tensor *x, fy_dims axes, double correction,
                            const fy_nan_options *options);

FY_END_DECLARATIONS

#endif
