/* The two divisions of one type. Divisors below 2 go to the ordinary loops. */
#include "type.h"

#if FY_IS_INTEGER && FY_BITS <= WIDEST_BITS

#undef TWICE
#if FY_BITS == 64
#define TWICE twice_64
#elif FY_BITS == 32
#define TWICE uint64_t
#else
#define TWICE uint32_t
#endif

/* The reciprocal is 2^FY_BITS + multiplier, over 2^(FY_BITS + shift + 1). */
typedef struct {
    U multiplier;
    int shift;
} FY_NAME(reciprocal);

FY_SLOW_FUNCTION FY_NAME(reciprocal) FY_NAME(invert)(U divisor) {
    int shift = 0;
    while ((U)(divisor - 1) >> shift > 1)
        shift++;
    TWICE excess = ((TWICE)2 << shift) - divisor;
    return (FY_NAME(reciprocal)){(U)((excess << FY_BITS) / divisor + 1), shift};
}

/* Inverting the bits of a negative dividend, and then of its quotient, rounds down. */
FY_FUNCTION T FY_NAME(quotient)(T dividend, FY_NAME(reciprocal) by) {
    U flip = (U)(0 - (U)FY_NAME(fy_is_negative)(dividend));
    W size = (U)((U)dividend ^ flip);
    W high = (W)((TWICE)size * by.multiplier >> FY_BITS);
    W half = FY_IS_SIGNED ? (size + high) >> 1 : high + ((size - high) >> 1);
    return (T)(half >> by.shift ^ flip);
}

#define DIVISION(name, operation, expression)                                   \
    static void FY_NAME(name)(const fyi_loop_call *call, int count) {           \
        const T divisor = *(const T *)call->inputs[1];                          \
        if (divisor < 2 || count < FYI_RUN) {                                   \
            FYI_FOR_ISA(fyi_loops)[FY_NAME(FYI_DTYPE)][operation](call, count); \
            return;                                                             \
        }                                                                       \
        const FY_NAME(reciprocal) by = FY_NAME(invert)((U)divisor);             \
        FYI_LOOP_BODY(T, T, T, expression)                                      \
    }
DIVISION(quotients, FYI_OP_floor_divide, FY_NAME(quotient)(a[i], by))
DIVISION(remainders, FYI_OP_remainder, (T)((W)a[i] - (W)FY_NAME(quotient)(a[i], by) * (W)divisor))
#undef DIVISION

#endif
