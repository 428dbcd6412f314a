/* The files in this folder are compiled once for each instruction set, which FYI_ISA names. */
#ifndef FYI_ISA_H
#define FYI_ISA_H

#include "base/kernel_math.h"
#include "host/loops.h"

#define FYI_FOR_ISA(name) FY_JOIN(name##_, FYI_ISA)

/* Defines a loop that stores `expression`, of a, b and mask. Whole runs have a fixed length, which
 * vectorises with no remainder, and the rest goes through the same expression one at a time. */
#define FYI_LOOP(name, Result, Operand, expression)                                    \
    FY_FUNCTION Result FY_JOIN(name, _element)(Operand a, Operand b, fy_bool_t mask) { \
        (void)a, (void)b, (void)mask;                                                  \
        return expression;                                                             \
    }                                                                                  \
    FYI_LOOP_OVER(name, Result, Operand, fy_bool_t, FY_JOIN(name, _element))

#define FYI_LOOP_OVER(name, Result, Operand, Third, element)                              \
    static FYI_MAYBE_UNUSED void name(const fyi_loop_call *call, int count) {             \
        Result *out = call->out;                                                          \
        const Operand *a = call->inputs[0];                                               \
        const Operand *b = call->inputs[1];                                               \
        const Third *third = call->inputs[2];                                             \
        const size_t advances[3] = {(size_t)call->advances[0], (size_t)call->advances[1], \
                                    (size_t)call->advances[2]};                           \
        for (; count >= FYI_RUN; count -= FYI_RUN) {                                      \
            FY_INDEPENDENT                                                                \
            for (int i = 0; i < FYI_RUN; i++)                                             \
                out[i] = element(a[i], b[i], third[i]);                                   \
            out += FYI_RUN;                                                               \
            a += advances[0];                                                             \
            b += advances[1];                                                             \
            third += advances[2];                                                         \
        }                                                                                 \
        while (count-- > 0) {                                                             \
            FYI_ONE_AT_A_TIME;                                                            \
            out[count] = element(a[count], b[count], third[count]);                       \
        }                                                                                 \
    }

#ifdef __GNUC__
#define FYI_MAYBE_UNUSED __attribute__((unused))
/* Keeps the compiler from vectorising a loop that is always short. */
#define FYI_ONE_AT_A_TIME __asm__ volatile("")
#else
#define FYI_MAYBE_UNUSED
#define FYI_ONE_AT_A_TIME
#endif

extern const fyi_loop *const FYI_FOR_ISA(fyi_loops)[FYI_DTYPE_COUNT];
extern const fyi_loop *const FYI_FOR_ISA(fyi_casts)[FYI_DTYPE_COUNT];
extern const fyi_fold *const FYI_FOR_ISA(fyi_folds)[FYI_DTYPE_COUNT];
extern const fyi_loop FYI_FOR_ISA(fyi_pairs)[2][FYI_PAIR_COUNT];
extern const fyi_type_moves *const FYI_FOR_ISA(fyi_moves)[FYI_DTYPE_COUNT];

#endif
