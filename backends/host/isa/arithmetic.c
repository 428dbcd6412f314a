/* A loop for each operation and type. */
#include "fused/order.h"
#include "host/isa/isa.h"

#define EXACT(expression) BOOLS(expression) INTEGERS(expression)
#define ORDERED(expression) EXACT(expression) REALS(expression)

#define RESULT_SAME T
#define RESULT_FLOAT T
#define RESULT_TEST fy_bool_t
#define RESULT_LOGIC fy_bool_t

FY_FUNCTION float call_unary_f32(float (*function)(float), float a, float b) {
    return (void)b, function(a);
}

FY_FUNCTION double call_unary_f64(double (*function)(double), double a, double b) {
    return (void)b, function(a);
}

FY_FUNCTION float call_binary_f32(float (*function)(float, float), float a, float b) {
    return function(a, b);
}

FY_FUNCTION double call_binary_f64(double (*function)(double, double), double a, double b) {
    return function(a, b);
}

#define LIBRARY_CALL(function)              \
    _Generic(&function, T(*)(T)             \
             : FY_NAME(call_unary), default \
             : FY_NAME(call_binary))(function, a, b)

#define GUARDED_LOOP(f, limit)                                                                \
    static FYI_MAYBE_UNUSED void FY_NAME(guarded_##f)(const fyi_loop_call *call, int count) { \
        const T *a = call->inputs[0];                                                         \
        U beyond = 0;                                                                         \
        FYI_UNROLL_BY_4                                                                       \
        for (int i = 0; i < count; i++)                                                       \
            beyond |= 0 - (U)(M(fabs)(a[i]) > (limit));                                       \
        if (!beyond)                                                                          \
            FY_NAME(loop_##f)(call, count);                                                   \
        for (int i = 0; beyond && i < count; i++)                                             \
            ((T *)call->out)[i] =                                                             \
                M(fabs)(a[i]) > (limit) ? M(f)(a[i]) : FY_NAME(fy_fast_##f)(a[i]);            \
    }

/* Unrolling so long a function would make it larger and no faster. */
#define SPECIAL_LOOP(f)                                                           \
    static void FY_NAME(special_##f)(const fyi_loop_call *call, int count) {      \
        FYI_LOOP_BODY_WITH(FYI_NO_UNROLL, T, T, T, FY_NAME(fy_special_##f)(a[i])) \
    }

#define FY_FOLD_SPACE
#define FYI_TEMPLATE "host/isa/arithmetic_template.h"
#include "base/each_type.h"

#define LOOPS(enumerator, suffix) [enumerator] = loops##suffix,
const fyi_loop *const FYI_FOR_ISA(fyi_loops)[FYI_DTYPE_COUNT] = {FYI_ALL_TYPES(LOOPS)};

#define FOLDS(enumerator, suffix) [enumerator] = folds##suffix,
const fyi_fold *const FYI_FOR_ISA(fyi_folds)[FYI_DTYPE_COUNT] = {FYI_ALL_TYPES(FOLDS)};
