/* The distributions: their parameters, and how each is drawn. */
#ifndef FYI_FORMULAS_H
#define FYI_FORMULAS_H

#include "ops/random/random.h"

#define FYI_MOST_PARAMETERS 3

typedef struct fyi_domain {
    const char *text;
    double low;
    double high;
    bool lacks_low;
    bool lacks_high;
    bool is_whole; /* the parameter is an integer, in the result's type */
} fyi_domain;

/* A parameter of one call. */
typedef struct fyi_parameter {
    fy_tensor *x; /* on the device, in the type to compute in unless it is whole */
    double known; /* its value if it was a weak scalar, and else NaN */
} fyi_parameter;

typedef struct fyi_distribution {
    const char *name;
    fy_tensor *(*formula)(fyi_draw *draw, const fyi_parameter *parameters);
    struct {
        const char *name;
        const fyi_domain *domain;
        int limit; /* the parameter that it may not exceed, counting from 1; or 0 */
    } parameters[FYI_MOST_PARAMETERS];
    bool fills_rows;
} fyi_distribution;

extern const fyi_distribution fyi_distributions[FY_RANDOM_INTEGERS + 1];

#endif
