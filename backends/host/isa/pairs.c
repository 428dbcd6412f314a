/* Loops of two arithmetic steps, which spare the first result its trip through memory. Each step
 * rounds as it would alone. */
#include "host/isa/isa.h"

#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define MUL(a, b) ((a) * (b))
#define SUB_FROM(a, b) ((b) - (a))

#define EACH_SECOND(X, T, first) \
    X(T, first, ADD) X(T, first, SUB) X(T, first, MUL) X(T, first, SUB_FROM)
#define EACH_PAIR(X, T) EACH_SECOND(X, T, ADD) EACH_SECOND(X, T, SUB) EACH_SECOND(X, T, MUL)

#define DEFINE(T, first, second)                                    \
    FY_FUNCTION T element_##T##_##first##_##second(T a, T b, T c) { \
        return second(first(a, b), c);                              \
    }                                                               \
    FYI_LOOP_OVER(loop_##T##_##first##_##second, T, T, T, element_##T##_##first##_##second)
#define ENTRY(T, first, second) \
    [FYI_PAIR_##first * FYI_PAIR_STEPS + FYI_PAIR_##second] = loop_##T##_##first##_##second,

EACH_PAIR(DEFINE, float)
EACH_PAIR(DEFINE, double)

const fyi_loop FYI_FOR_ISA(fyi_pairs)[2][FYI_PAIR_COUNT] = {{EACH_PAIR(ENTRY, float)},
                                                            {EACH_PAIR(ENTRY, double)}};
