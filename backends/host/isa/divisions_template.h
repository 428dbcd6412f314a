/* The two divisions of one type. Divisors below 2 go to the ordinary loops. */
#include "type.h"

#if FY_IS_INTEGER && FY_BITS <= WIDEST_BITS

#if FY_BITS == 64
/* Granlund and Montgomery's: 2^64 + multiplier, over 2^(65 + shift). */
typedef struct {
    U multiplier;
    int shift;
} FY_NAME(reciprocal);

FY_SLOW_FUNCTION FY_NAME(reciprocal) FY_NAME(invert)(U divisor) {
    int shift = 0;
    while ((divisor - 1) >> shift > 1)
        shift++;
    twice_64 excess = ((twice_64)2 << shift) - divisor;
    return (FY_NAME(reciprocal)){(U)((excess << 64) / divisor + 1), shift};
}

FY_FUNCTION W FY_NAME(scale)(W size, FY_NAME(reciprocal) by) {
    W high = (W)((twice_64)size * by.multiplier >> 64);
    return (high + ((size - high) >> 1)) >> by.shift;
}
#else
#if FY_BITS == 32
typedef double FY_NAME(reciprocal);
#else
typedef float FY_NAME(reciprocal);
#endif

FY_FUNCTION FY_NAME(reciprocal) FY_NAME(invert)(U divisor) {
    return 1 / (FY_NAME(reciprocal))divisor;
}

/* Adding a half keeps the product further from an integer than its rounding errors reach. Only
 * signed integers convert in one instruction, so a u32 is moved into their range first. */
FY_FUNCTION W FY_NAME(scale)(W size, FY_NAME(reciprocal) by) {
    const W moved = FY_BITS == 32 && !FY_IS_SIGNED ? 0x80000000u : 0;
    const FY_NAME(reciprocal) back = (FY_NAME(reciprocal))(moved + 0.5);
    return (W)(int32_t)(((FY_NAME(reciprocal))(int32_t)(size - moved) + back) * by);
}
#endif

/* Inverting the bits of a negative dividend, and then of its quotient, rounds down. */
FY_FUNCTION T FY_NAME(quotient)(T dividend, FY_NAME(reciprocal) by) {
    U flip = (U)(0 - (U)FY_NAME(fy_is_negative)(dividend));
    return (T)(FY_NAME(scale)((U)((U)dividend ^ flip), by) ^ flip);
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
