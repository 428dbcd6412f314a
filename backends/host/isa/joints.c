/* Loops of two or three arithmetic steps, which spare the earlier results their trip through
 * memory, and of a comparison with the choice that it decides. Each step rounds as it would alone.
 */
#include "host/choice.h"
#include "host/isa/isa.h"

#define NONE(x, y) (x)
#define ADD(x, y) ((x) + (y))
#define SUB(x, y) ((x) - (y))
#define SUB_FROM(x, y) ((y) - (x))
#define MUL(x, y) ((x) * (y))
#define DIV(x, y) ((x) / (y))
#define NEGATIVE(x, y) (-(x))
#define SQUARE(x, y) ((x) * (x))
#define MINIMUM(x, y) UNLESS_NAN(x, (x) < (y) ? (x) : (y))
#define MAXIMUM(x, y) UNLESS_NAN(x, (x) > (y) ? (x) : (y))
#define UNLESS_NAN(x, value) \
    _Generic(x, float : fy_unless_nan_f32, double : fy_unless_nan_f64)(x, value)

/* clang-format off */
/* The lists call X(forks, first, second, third). They are whole families, by three rules. */

/* Any two steps of arithmetic. As the first, a square is a product. */
#define PAIRS_FROM(X, first) \
    X(0, first, ADD, NONE) X(0, first, SUB, NONE) X(0, first, SUB_FROM, NONE) \
    X(0, first, MUL, NONE) X(0, first, DIV, NONE) X(0, first, SQUARE, NONE)
#define PAIRS(X) \
    PAIRS_FROM(X, ADD) PAIRS_FROM(X, SUB) PAIRS_FROM(X, MUL) PAIRS_FROM(X, DIV) \
    PAIRS_FROM(X, NEGATIVE)

/* Any tree of three sums, differences and products. The two sides of a sum or a product are put in
 * the order of their links. */
#define FIRSTS(X, forks, second, third) \
    X(forks, ADD, second, third) X(forks, SUB, second, third) X(forks, MUL, second, third)
#define CHAINS_TO(X, third) \
    FIRSTS(X, 0, ADD, third) FIRSTS(X, 0, SUB, third) \
    FIRSTS(X, 0, SUB_FROM, third) FIRSTS(X, 0, MUL, third)
#define ORDERED_FORKS_TO(X, third) \
    X(1, ADD, ADD, third) X(1, ADD, SUB, third) X(1, SUB, SUB, third) FIRSTS(X, 1, MUL, third)
#define TRIPLES(X) \
    CHAINS_TO(X, ADD) CHAINS_TO(X, SUB) CHAINS_TO(X, SUB_FROM) CHAINS_TO(X, MUL) \
    ORDERED_FORKS_TO(X, ADD) ORDERED_FORKS_TO(X, MUL) \
    FIRSTS(X, 1, ADD, SUB) FIRSTS(X, 1, SUB, SUB) FIRSTS(X, 1, MUL, SUB)

/* Four values of any reduction. Those of a sum and a product are triples. */
#define EXTREMES(X) X(0, MINIMUM, MINIMUM, MINIMUM) X(0, MAXIMUM, MAXIMUM, MAXIMUM)

/* The triples take 70 KB a set, so x86 has them for AVX2 alone, and AVX-512 borrows those. */
#if defined(__x86_64__) && FY_VECTOR_BYTES != 32
#define FORMS(X) PAIRS(X) EXTREMES(X) X(0, ADD, ADD, ADD) X(0, MUL, MUL, MUL)
#else
#define FORMS(X) PAIRS(X) EXTREMES(X) TRIPLES(X)
#endif
/* clang-format on */

#define VALUE_0(first, second, third) third(second(first(a[i], b[i]), c[i]), d[i])
#define VALUE_1(first, second, third) third(first(a[i], b[i]), second(c[i], d[i]))
#define NAME(T, forks, first, second, third) T##_##forks##_##first##_##second##_##third

#define DEFINE(forks, first, second, third)                                     \
    FYI_LOOP(NAME(float, forks, first, second, third), float, float, float,     \
             VALUE_##forks(first, second, third))                               \
    FYI_LOOP(NAME(double, forks, first, second, third), double, double, double, \
             VALUE_##forks(first, second, third))
FORMS(DEFINE)

#define CASE(forks, first, second, third)                                        \
    case FYI_FORM(forks, FYI_LINK_##first, FYI_LINK_##second, FYI_LINK_##third): \
        return wide ? NAME(double, forks, first, second, third)                  \
                    : NAME(float, forks, first, second, third);

#define COMPARISONS(X) X(EQUAL, ==) X(LESS, <) X(LESS_EQUAL, <=)

/* As arguments both sides are loaded, which a compiler must know before it vectorises. */
#define DEFINE_CHOICE_OF(T, name, compares)                        \
    static inline T T##_pick_##name(T a, T b, T chosen, T other) { \
        return a compares b ? chosen : other;                      \
    }                                                              \
    FYI_LOOP(T##_choice_##name, T, T, T, T##_pick_##name(a[i], b[i], c[i], d[i]))
#define DEFINE_CHOICE(name, compares) \
    DEFINE_CHOICE_OF(float, name, compares) DEFINE_CHOICE_OF(double, name, compares)
COMPARISONS(DEFINE_CHOICE)

#define CHOICE_CASE(name, compares) \
    case FYI_CHOICE_##name:         \
        return wide ? double_choice_##name : float_choice_##name;

#if FY_VECTOR_BYTES == 64
fyi_loop fyi_find_joint_avx2(int form, bool wide);
#endif

fyi_loop FYI_FOR_ISA(fyi_find_joint)(int form, bool wide) {
    switch (form) {
        FORMS(CASE)
        COMPARISONS(CHOICE_CASE)
    default:
#if FY_VECTOR_BYTES == 64
        return fyi_find_joint_avx2(form, wide);
#else
        return NULL;
#endif
    }
}
