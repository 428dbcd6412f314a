#include "codegen/operation.h"

#define ARITY_UNARY 1
#define ARITY_VIEW 1
#define ARITY_BINARY 2
#define ARITY_SELECT 3

#define BOOLS(expression) .for_bools = #expression,
#define INTEGERS(expression) .for_integers = #expression,
#define REALS(expression) .for_reals = #expression,
#define COMPLEXES(expression) .for_complexes = #expression,
#define EXACT(expression) .for_bools = #expression, .for_integers = #expression,
#define ORDERED(expression) \
    .for_bools = #expression, .for_integers = #expression, .for_reals = #expression,
#define SPECIAL(f) .for_reals = "FY_NAME(fy_special_" #f ")(a)", .special = true,
#define LIBRARY(f) .for_reals = #f, .function = #f,
#define FAST(f, limit) LIBRARY(f).fast = true, .fast_limit = (limit),

const fyi_operation_info fyi_operations[FYI_OPERATION_COUNT] = {
#define FY_OPERATION(name, form, rule, cost, definitions) \
    {#name, ARITY_##form, FYI_RULE_##rule, cost, definitions},
#include "operations.h"
};

const char *fyi_operation_expression(fyi_operation operation, fy_dtype dtype) {
    const fyi_operation_info *info = &fyi_operations[operation];
    switch (fyi_kind_of(dtype)) {
    case FYI_KIND_BOOL:
        return info->for_bools;
    case FYI_KIND_REAL:
        return info->for_reals;
    case FYI_KIND_COMPLEX:
        return info->for_complexes;
    default:
        return info->for_integers;
    }
}

fy_dtype fyi_operation_result(fyi_operation operation, fy_dtype dtype) {
    switch (fyi_operations[operation].rule) {
    case FYI_RULE_TEST:
        return FY_BOOL;
    case FYI_RULE_PART:
        return fyi_real_type(dtype);
    case FYI_RULE_PAIR:
        return fyi_complex_type(dtype);
    default:
        return dtype;
    }
}
