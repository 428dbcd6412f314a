/* The files in this folder are compiled once for each instruction set, which FYI_ISA names. */
#ifndef FYI_ISA_H
#define FYI_ISA_H

#include "base/kernel_math.h"
#include "host/loops.h"

#define FYI_FOR_ISA(name) FY_JOIN(name##_, FYI_ISA)

/* Defines a loop that stores `expression`, of a[i], b[i], c[i] and d[i], of which the last two have
 * the type Extra. Runs have a fixed length, which vectorises with no remainder, and less than a run
 * goes through the same expression one at a time. */
#define FYI_LOOP(name, Result, Operand, Extra, expression)                    \
    static FYI_MAYBE_UNUSED void name(const fyi_loop_call *call, int count) { \
        FYI_LOOP_BODY(Result, Operand, Extra, expression)                     \
    }

#define FYI_LOOP_BODY(Result, Operand, Extra, expression) \
    FYI_LOOP_BODY_WITH(, Result, Operand, Extra, expression)

#define FYI_LOOP_BODY_WITH(PRAGMA, Result, Operand, Extra, expression)                    \
    Result *out = call->out;                                                              \
    const Operand *a = call->inputs[0];                                                   \
    const Operand *b = call->inputs[1];                                                   \
    const Extra *c = call->inputs[2];                                                     \
    const Extra *d = call->inputs[3];                                                     \
    size_t left = (size_t)count;                                                          \
    if (left < FYI_RUN) {                                                                 \
        for (size_t i = 0; i < left; i++) {                                               \
            FYI_ONE_AT_A_TIME;                                                            \
            out[i] = expression;                                                          \
        }                                                                                 \
        return;                                                                           \
    }                                                                                     \
    const size_t moves[] = {(size_t)call->advances[0], (size_t)call->advances[1],         \
                            (size_t)call->advances[2], (size_t)call->advances[3]};        \
    for (;; out += FYI_RUN, a += moves[0], b += moves[1], c += moves[2], d += moves[3]) { \
        FY_INDEPENDENT PRAGMA for (int i = 0; i < FYI_RUN; i++) out[i] = expression;      \
        left -= FYI_RUN;                                                                  \
        if (left >= FYI_RUN)                                                              \
            continue;                                                                     \
        if (left == 0)                                                                    \
            return;                                                                       \
        size_t back = FYI_RUN - left;                                                     \
        out -= back;                                                                      \
        a -= back * moves[0] / FYI_RUN;                                                   \
        b -= back * moves[1] / FYI_RUN;                                                   \
        c -= back * moves[2] / FYI_RUN;                                                   \
        d -= back * moves[3] / FYI_RUN;                                                   \
        left = FYI_RUN;                                                                   \
    }

/* A type's enumerator by its suffix, for templates: FY_NAME(FYI_DTYPE). */
#define FYI_NAME_DTYPE(enumerator, suffix) FYI_DTYPE##suffix = (enumerator),
enum {
    FYI_ALL_TYPES(FYI_NAME_DTYPE)
};

#ifdef __GNUC__
#define FYI_MAYBE_UNUSED __attribute__((unused))
/* Keeps the compiler from vectorising a loop that is always short. */
#define FYI_ONE_AT_A_TIME __asm__ volatile("")
#else
#define FYI_MAYBE_UNUSED
#define FYI_ONE_AT_A_TIME
#endif

/* Clang interleaves a vectorised loop by itself. */
#if defined(__GNUC__) && !defined(__clang__)
#define FYI_UNROLL_BY_4 _Pragma("GCC unroll 4")
#define FYI_NO_UNROLL _Pragma("GCC unroll 1")
#else
#define FYI_UNROLL_BY_4
#define FYI_NO_UNROLL
#endif

extern const fyi_loop *const FYI_FOR_ISA(fyi_loops)[FYI_DTYPE_COUNT];
extern const fyi_loop *const FYI_FOR_ISA(fyi_casts)[FYI_DTYPE_COUNT];
extern const fyi_fold *const FYI_FOR_ISA(fyi_folds)[FYI_DTYPE_COUNT];
extern const fyi_loop FYI_FOR_ISA(fyi_divisions)[FYI_DTYPE_COUNT][2];
extern const fyi_type_moves *const FYI_FOR_ISA(fyi_moves)[FYI_DTYPE_COUNT];
fyi_loop FYI_FOR_ISA(fyi_find_joint)(int form, bool wide);

#endif
