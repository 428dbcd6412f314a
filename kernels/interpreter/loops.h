/* The interpreter's loops. The generator writes a routine for each type, with a case for each of
 * its operations and casts, which is one of these macros over the function that a compiled kernel
 * would call. An input's `keep` is 0 if it is the same in every element, and otherwise -1.
 *
 * A result may lie exactly where an input does, as no element is read after it has been written. */
#include "interpreter/format.h"

#define FY_LOOP_PARAMETERS                                                                   \
    int operation, FY_GLOBAL char *FY_RESTRICT out, FY_GLOBAL const char *FY_RESTRICT first, \
        FY_GLOBAL const char *FY_RESTRICT second, FY_GLOBAL const char *FY_RESTRICT third,   \
        int keep_first, int keep_second, int keep_third, int count, int item, int items
#define FY_LOOP_ARGUMENTS \
    operation, out, first, second, third, keep_first, keep_second, keep_third, count, item, items

#if FY_GPU_SHAPED
#define FY_RUN 1
#define FY_OWN_ELEMENTS(k, count) for (int k = item; k < (count); k += items)
#define FY_SCALAR_LOOP FY_NO_UNROLL
#else
#define FY_RUN FY_CPU_RUN
#define FY_OWN_ELEMENTS(k, count) for (int k = 0; k < (count); k++)
#define FY_SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")
#endif
#define FY_SHARE(k, count) FY_NO_UNROLL FY_OWN_ELEMENTS(k, count)
#define FY_SCALAR_SHARE(k, count) FY_SCALAR_LOOP FY_OWN_ELEMENTS(k, count)

#ifdef FY_CUDA
#define fy_global_barrier() __syncthreads()
#else
#define fy_global_barrier() barrier(CLK_GLOBAL_MEM_FENCE)
#endif

#define FY_READ(Type, input, k) ((FY_GLOBAL const Type *)input)[(k)&keep_##input]
#define FY_CALL_1(f, READ, k) f(READ(T, first, k))
#define FY_CALL_2(f, READ, k) f(READ(T, first, k), READ(T, second, k))
#define FY_CALL_3(f, READ, k) f(READ(T, first, k), READ(T, second, k), READ(uint8_t, third, k))
#define FY_CALL_JOINT(f, READ, k) f(READ(T, first, k), READ(T, second, k), READ(T, third, k))

/* For what is too rare to be worth the time of vectorising it. */
#define FY_PLAIN_LOOP(Result, arity, f) \
    FY_SCALAR_SHARE(k, count)           \
    ((FY_GLOBAL Result *)out)[k] = FY_CALL_##arity(f, FY_READ, k);

#if FY_GPU_SHAPED
#define FY_VECTOR_LOOP FY_PLAIN_LOOP
#else
#define FY_READ_RUN(Type, input, k) ((FY_GLOBAL const Type *)input + (done & keep_##input))[k]
#define FY_VECTOR_LOOP(Result, arity, f)                                                    \
    FY_NO_UNROLL                                                                            \
    for (int done = 0, run; done < count; done += run) {                                    \
        run = keep_first & keep_second & keep_third ? count : FY_MIN(count - done, FY_RUN); \
        FY_SHARE(k, run)                                                                    \
        ((FY_GLOBAL Result *)out + done)[k] = FY_CALL_##arity(f, FY_READ_RUN, k);           \
    }

/* A fast function that serves only arguments up to a limit. */
#define FY_LIMITED_LOOP(limit, fast, careful)                         \
    {                                                                 \
        int beyond = 0;                                               \
        FY_SHARE(k, keep_first ? count : 1)                           \
        beyond |= M(fabs)(((FY_GLOBAL const T *)first)[k]) > (limit); \
        if (beyond) {                                                 \
            FY_PLAIN_LOOP(T, 1, careful)                              \
        } else {                                                      \
            FY_VECTOR_LOOP(T, 1, fast)                                \
        }                                                             \
    }

/* The driver's function of eight elements, with the spare ones as in a compiled kernel. */
#define FY_EIGHT(Type, input, k) vload8(0, input##_eight)
#define FY_LIBRARY_LOOP(arity, f)                                                         \
    FY_NO_UNROLL                                                                          \
    for (int done = 0; done < count; done += 8) {                                         \
        T first_eight[8];                                                                 \
        T second_eight[8];                                                                \
        FY_SCALAR_SHARE(k, 8) {                                                           \
            first_eight[k] = done + k < count ? FY_READ(T, first, done + k) : 0.5f;       \
            if (arity > 1)                                                                \
                second_eight[k] = done + k < count ? FY_READ(T, second, done + k) : 0.5f; \
        }                                                                                 \
        vstore8(FY_CALL_##arity(f, FY_EIGHT, 0), 0, first_eight);                         \
        FY_SCALAR_SHARE(k, FY_MIN(count - done, 8))                                       \
        ((FY_GLOBAL T *)out)[done + k] = first_eight[k];                                  \
    }
#endif
