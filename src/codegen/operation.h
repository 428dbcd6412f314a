/* The table of kernels/operations.h as data. */
#ifndef FYI_OPERATION_H
#define FYI_OPERATION_H

#include "base/dtype.h"

typedef enum fyi_operation {
#define FY_OPERATION(name, form, rule, cost, definitions) FYI_OP_##name,
#include "operations.h"
#undef FY_OPERATION
    FYI_OPERATION_COUNT
} fyi_operation;

typedef enum fyi_rule {
    FYI_RULE_SAME,
    FYI_RULE_FLOAT,
    FYI_RULE_TEST,
    FYI_RULE_LOGIC,
    FYI_RULE_PART,
    FYI_RULE_PAIR
} fyi_rule;

typedef struct fyi_operation_info {
    const char *name;
    int arity;
    fyi_rule rule;
    int cost;
    /* The expression for each kind of type; NULL where the operation does not take it. */
    const char *for_bools;
    const char *for_integers;
    const char *for_reals;
    const char *for_complexes;
    const char *function; /* the C math function of a LIBRARY or FAST definition */
    bool special;         /* it needs math/special.h */
    bool fast;
    int fast_limit;
} fyi_operation_info;

extern const fyi_operation_info fyi_operations[FYI_OPERATION_COUNT];

/* In additions of reals, for operands of `dtype`. */
static inline int fyi_operation_cost(fyi_operation operation, fy_dtype dtype) {
    return fyi_operations[operation].cost * (fyi_kind_of(dtype) == FYI_KIND_COMPLEX ? 4 : 1);
}

const char *fyi_operation_expression(fyi_operation operation, fy_dtype dtype);

/* The type of the result, for operands of `dtype`. */
fy_dtype fyi_operation_result(fyi_operation operation, fy_dtype dtype);

#endif
