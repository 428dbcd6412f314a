/* One instruction set's loops together, with those that call the vector math library. */
#include "host/isa/isa.h"

/* Windows' compilers disagree on how a vector of more than 16 bytes is returned. */
#ifdef _WIN32
#define LIBRARY_BYTES 16
#else
#define LIBRARY_BYTES FY_VECTOR_BYTES
#endif

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))

/* The last vector is padded, so that every element goes through the same function. */
#define LIBRARY_LOOP(name, Real, Parameters, arguments, MEND)                                    \
    static void name(const fyi_loop_call *call, int count) {                                     \
        typedef Real vector __attribute__((vector_size(LIBRARY_BYTES)));                         \
        vector(*function) Parameters = (vector(*) Parameters)call->function;                     \
        for (int done = 0; done < count; done += (int)(sizeof(vector) / sizeof(Real))) {         \
            const Real *first = (const Real *)call->inputs[0] + (call->advances[0] ? done : 0);  \
            const Real *second = (const Real *)call->inputs[1] + (call->advances[1] ? done : 0); \
            size_t bytes = (size_t)(count - done) * sizeof(Real);                                \
            vector a = {0};                                                                      \
            vector b = {0};                                                                      \
            copy_vector(&a, first, bytes);                                                       \
            copy_vector(&b, second, bytes);                                                      \
            vector result = function arguments;                                                  \
            for (size_t lane = 0; lane < sizeof(vector) / sizeof(Real); lane++)                  \
                result[lane] = MEND(result[lane], a[lane], b[lane]);                             \
            copy_vector((Real *)call->out + done, &result, bytes);                               \
        }                                                                                        \
    }

FY_FUNCTION void copy_vector(void *to, const void *from, size_t bytes_left) {
    if (bytes_left >= LIBRARY_BYTES)
        memcpy(to, from, LIBRARY_BYTES);
    else
        memcpy(to, from, bytes_left);
}

#define AS_IT_IS(result, a, b) (result)
/* SLEEF's pow of doubles overflows a little early. No other function of two gives an infinity. */
#define RECHECK_OVERFLOW(result, a, b) (isinf(result) ? pow(a, b) : (result))

LIBRARY_LOOP(unary_f32, float, (vector), (a), AS_IT_IS)
LIBRARY_LOOP(binary_f32, float, (vector, vector), (a, b), AS_IT_IS)
LIBRARY_LOOP(unary_f64, double, (vector), (a), AS_IT_IS)
LIBRARY_LOOP(binary_f64, double, (vector, vector), (a, b), RECHECK_OVERFLOW)

static const fyi_loop library_loops[2][2] = {{unary_f32, binary_f32}, {unary_f64, binary_f64}};
#define LIBRARY_LOOPS library_loops
#else
#define LIBRARY_LOOPS NULL
#endif

/* SLEEF's "finz" and "cinz" functions give a lane the same result whatever its neighbours hold. */
#if LIBRARY_BYTES == 64
#define X86_LIBRARY .library_prefix = "finz", .library_suffix = "avx512f"
#elif LIBRARY_BYTES == 32
#define X86_LIBRARY .library_prefix = "finz", .library_suffix = "avx2"
#else
#define X86_LIBRARY .library_prefix = "cinz", .library_suffix = "sse2"
#endif

#if defined(__AVX512F__)
#define NAMES .name = "avx512", X86_LIBRARY
#elif defined(__AVX2__)
#define NAMES .name = "avx2", X86_LIBRARY
#elif defined(__x86_64__)
#define NAMES .name = "sse2", X86_LIBRARY
#elif defined(__aarch64__)
#define NAMES .name = "neon", .library_prefix = "finz", .library_suffix = "advsimd"
#else
#define NAMES .name = "generic"
#endif

const fyi_instruction_set FYI_FOR_ISA(fyi_instruction_set) = {
    NAMES,
    .vector_bytes = FY_VECTOR_BYTES,
    .loops = FYI_FOR_ISA(fyi_loops),
    .casts = FYI_FOR_ISA(fyi_casts),
    .folds = FYI_FOR_ISA(fyi_folds),
    .moves = FYI_FOR_ISA(fyi_moves),
    .find_joint = FYI_FOR_ISA(fyi_find_joint),
    .divisions = FYI_FOR_ISA(fyi_divisions),
    .library_loops = LIBRARY_LOOPS,
};
