/* The loops and folds of one type, from the table of operations. */
#include "type.h"

#if !FY_IS_HALF

#undef BOOLS
#undef INTEGERS
#undef REALS
#undef COMPLEXES
#undef RESULT_PART
#undef RESULT_PAIR

#if FY_IS_BOOL
#define BOOLS(expression) DEFINITION(expression)
#else
#define BOOLS(expression)
#endif
#if FY_IS_INTEGER
#define INTEGERS(expression) DEFINITION(expression)
#else
#define INTEGERS(expression)
#endif
#if FY_IS_REAL
#define REALS(expression) DEFINITION(expression)
#else
#define REALS(expression)
#endif
#if FY_IS_COMPLEX
#define COMPLEXES(expression) DEFINITION(expression)
#define RESULT_PART R
#else
#define COMPLEXES(expression)
#define RESULT_PART T
#endif
#if FY_BITS == 32
#define RESULT_PAIR fy_c64_t
#else
#define RESULT_PAIR fy_c128_t
#endif

/* A loop for every row. Where the operation does not take T, the table below leaves it unused. */
#define DEFINITION(expression) return expression;
#define LIBRARY(f) REALS(LIBRARY_CALL(M(f)))
#define FAST(f, limit) REALS(FY_NAME(fy_fast_##f)(a))
#define SPECIAL(f)
#define FY_OPERATION(name, form, rule, cost, definitions)                         \
    FY_FUNCTION RESULT_##rule FY_NAME(element_##name)(T a, T b, fy_bool_t mask) { \
        (void)a, (void)b, (void)mask;                                             \
        definitions return (RESULT_##rule){0};                                    \
    }                                                                             \
    FYI_LOOP(FY_NAME(loop_##name), RESULT_##rule, T, fy_bool_t,                   \
             FY_NAME(element_##name)(a[i], b[i], c[i]))
#include "operations.h"
#undef FY_OPERATION
#undef DEFINITION
#undef LIBRARY
#undef FAST
#undef SPECIAL

/* Around a fast function with a limit goes a loop that leaves it the runs within that limit. A
 * special function has a loop of its own too. */
#if FY_IS_REAL
#include "math/special.h"
#define DEFINITION(expression)
#define LIBRARY(f)
#define FAST(f, limit) GUARDED_LOOP(f, limit)
#define SPECIAL(f) SPECIAL_LOOP(f)
#define FY_OPERATION(name, form, rule, cost, definitions) definitions
#include "operations.h"
#undef FY_OPERATION
#undef DEFINITION
#undef LIBRARY
#undef FAST
#undef SPECIAL
#endif

#define DEFINITION(expression) 1 ||
#define LIBRARY(f) REALS(0)
#if FY_IS_REAL
#define FAST(f, limit) (limit) > 0 ? FY_NAME(guarded_##f) : 1 ||
#define SPECIAL(f) 1 ? FY_NAME(special_##f):
#else
#define FAST(f, limit)
#define SPECIAL(f)
#endif
#define FY_OPERATION(name, form, rule, cost, definitions) \
    definitions 0 ? FY_NAME(loop_##name) : NULL,
static const fyi_loop FY_NAME(loops)[FYI_OPERATION_COUNT] = {
#include "operations.h"
};
#undef FY_OPERATION
#undef DEFINITION
#undef LIBRARY
#undef FAST
#undef SPECIAL

#define FOLD_OPERATION add
#define FOLD_START 0
#include "host/isa/fold_template.h"
#define FOLD_OPERATION mul
#define FOLD_START 1
#include "host/isa/fold_template.h"
#if FY_IS_COMPLEX
static const fyi_fold FY_NAME(folds)[4] = {FY_NAME(fold_add), FY_NAME(fold_mul)};
#else
#define FOLD_OPERATION minimum
#define FY_FOLD_PICK FY_MIN
#define FOLD_START segment[0]
#include "host/isa/fold_template.h"
#define FOLD_OPERATION maximum
#define FY_FOLD_PICK FY_MAX
#define FOLD_START segment[0]
#include "host/isa/fold_template.h"
static const fyi_fold FY_NAME(folds)[4] = {FY_NAME(fold_add), FY_NAME(fold_mul),
                                           FY_NAME(fold_minimum), FY_NAME(fold_maximum)};
#endif

#else
static const fyi_loop FY_NAME(loops)[FYI_OPERATION_COUNT];
static const fyi_fold FY_NAME(folds)[4];
#endif
