/* Draws from the common distributions, permutations and weighted choice.
 *
 * Values depend only on the generator's state, the arguments and their position. Devices agree to
 * within rounding, but for the rare element where that decides a rejection. No call waits unless
 * its options ask for a check, so all can be recorded. A call that fails leaves the generator as it
 * was. */
#ifndef FERRY_DISTRIBUTIONS_H
#define FERRY_DISTRIBUTIONS_H

#include <ferry/random.h>

FY_BEGIN_DECLARATIONS

/* Each has its parameters, in order, beside it. They mean what NumPy's do. */
typedef enum fy_distribution {
    /* These give real floats. A parameter that is NaN gives NaN. */
    FY_RANDOM_UNIFORM = 0,               /* low, high */
    FY_RANDOM_NORMAL = 1,                /* mean, scale >= 0 */
    FY_RANDOM_LOGNORMAL = 2,             /* the same, of the logarithm */
    FY_RANDOM_EXPONENTIAL = 3,           /* scale >= 0 */
    FY_RANDOM_LAPLACE = 4,               /* location, scale >= 0 */
    FY_RANDOM_LOGISTIC = 5,              /* location, scale >= 0 */
    FY_RANDOM_GUMBEL = 6,                /* location, scale >= 0 */
    FY_RANDOM_CAUCHY = 7,                /* location, scale >= 0 */
    FY_RANDOM_RAYLEIGH = 8,              /* scale >= 0 */
    FY_RANDOM_WEIBULL = 9,               /* shape >= 0 */
    FY_RANDOM_PARETO = 10,               /* shape > 0; the values begin at 0 */
    FY_RANDOM_POWER = 11,                /* shape > 0 */
    FY_RANDOM_TRIANGULAR = 12,           /* left <= mode <= right */
    FY_RANDOM_WALD = 13,                 /* mean > 0, scale > 0 */
    FY_RANDOM_VON_MISES = 14,            /* mode, concentration >= 0; in [-pi, pi] */
    FY_RANDOM_GAMMA = 15,                /* shape >= 0, scale >= 0 */
    FY_RANDOM_BETA = 16,                 /* a > 0, b > 0 */
    FY_RANDOM_CHISQUARE = 17,            /* degrees of freedom > 0 */
    FY_RANDOM_NONCENTRAL_CHISQUARE = 18, /* the same, noncentrality >= 0 */
    FY_RANDOM_STUDENT_T = 19,            /* degrees of freedom > 0 */
    FY_RANDOM_F = 20,                    /* those of the numerator > 0, of the denominator > 0 */
    FY_RANDOM_DIRICHLET = 21,            /* concentrations >= 0 */

    /* These give FY_I64. Trials, items and samples are integers that are not negative. */
    FY_RANDOM_POISSON = 22,           /* mean, from 0 to 9.2e18 */
    FY_RANDOM_BINOMIAL = 23,          /* trials, probability */
    FY_RANDOM_NEGATIVE_BINOMIAL = 24, /* successes > 0, probability > 0; counts the failures */
    FY_RANDOM_GEOMETRIC = 25,         /* probability > 0; counts the trials */
    FY_RANDOM_HYPERGEOMETRIC = 26,    /* items, good items <= items, sample <= items */
    FY_RANDOM_ZIPF = 27,              /* exponent > 1; below 2^63 */
    FY_RANDOM_LOGSERIES = 28,         /* probability < 1 */
    FY_RANDOM_MULTINOMIAL = 29,       /* trials, weights >= 0 of any scale */

    FY_RANDOM_INTEGERS = 30 /* lowest <= highest, in the result's type: FY_I64 or FY_U64 */
} fy_distribution;

typedef struct fy_random_options {
    size_t size;
    /* The type to compute in, FY_F32 or FY_F64. By default reals follow the result, and integers
     * take f64 if the device has it. */
    fy_dtype precision FY_OR_ZERO;
    /* wait for parameters that are tensors, and fail if an element is out of range */
    bool check FY_OR_ZERO;
} fy_random_options;

/* fy_random_from(generator, device, FY_F32, shape, FY_RANDOM_GAMMA, FY_LIST(k, fy_int(2)), NULL)
 *
 * A parameter is a weak scalar, or a real tensor on `device` that broadcasts to the shape. A weak
 * one out of range fails the call. An element of a tensor that is gives NaN, or -1 among integers.
 *
 * The Dirichlet and multinomial distributions fill rows along the last axis. Their last parameter
 * has that axis in full, with a positive sum in each row, and the trials have it 1 long. */
FY_API fy_tensor *fy_random_from(fy_generator *generator, fy_device *device, fy_dtype dtype,
                                 fy_dims shape, fy_distribution distribution, size_t count,
                                 fy_tensor *const *parameters, const fy_random_options *options);

/* Each row along the last axis begins a random order of the i64 values from 0 to `length` - 1: all
 * of it if the row is that long, and else a sample without replacement. The cost does not grow with
 * a `length` beyond 4096. Every device gives the same values. */
FY_API fy_tensor *fy_random_permutation(fy_generator *generator, fy_device *device, fy_dims shape,
                                        int64_t length);

/* A new tensor of the slices of `x` along the axis, in random order. */
FY_API fy_tensor *fy_random_shuffle(fy_generator *generator, const fy_tensor *x, int axis);

typedef struct fy_random_choice_options {
    size_t size;
    /* draw without replacement: each in turn from the weights that are left */
    bool distinct FY_OR_ZERO;
} fy_random_choice_options;

/* i64 positions in the real vector `weights`, each as likely as its share of their sum. A draw that
 * is impossible gives the vector's length, which fy_take refuses: all are if a weight is negative
 * or not finite, and so is any for which no positive weight is left. */
FY_API fy_tensor *fy_random_choice(fy_generator *generator, const fy_tensor *weights, fy_dims shape,
                                   const fy_random_choice_options *options);

FY_END_DECLARATIONS

#endif
