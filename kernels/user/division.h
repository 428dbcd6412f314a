/* What a user's `/` and `%` become, so that no integers can trap: a divisor of 0 gives 0, and the
 * least value over -1 wraps. Other types divide as usual. In the macros,
 * `name` is fy_user_quotient or fy_user_remainder. */
#define FY_OPERATOR_fy_user_quotient /
#define FY_OPERATOR_fy_user_remainder %
#define FY_DIVIDE_PLAINLY(a, name, b) (a FY_OPERATOR_##name b)

#if defined(FY_CUDA) || defined(__clang__)

/* A last argument of the result's type picks the function, and the others convert to that type. */
#ifdef FY_CUDA
#define FY_DIVISION(type, function)       \
    template <class fy_a_t, class fy_b_t> \
    constexpr __device__ type function(fy_a_t a, fy_b_t b, type *fy_tag)
#define FY_TYPE_OF_VALUE decltype
#else
#define FY_DIVISION(type, function) \
    FY_FUNCTION __attribute__((overloadable)) type function(type a, type b, type *fy_tag)
#define FY_TYPE_OF_VALUE __typeof__
#endif

/* Every element divides, as a vectorised loop that skips some divisions is twenty times slower. */
#define FY_DIVISOR(type, least)                                                            \
    (((type)b == (type)0) | (((type)a == (type)(least)) & ((type)b == (type)-1)) ? (type)1 \
                                                                                 : (type)b)
#define FY_INTEGER_DIVISION(type, least)                                           \
    FY_DIVISION(type, fy_user_quotient) {                                          \
        return ((type)b == (type)0 ? (type)0 : (type)a) / FY_DIVISOR(type, least); \
    }                                                                              \
    FY_DIVISION(type, fy_user_remainder) {                                         \
        return (type)a % FY_DIVISOR(type, least);                                  \
    }
#define FY_LEAST_32 (-0x7fffffff - 1)
#define FY_LEAST_64 (-0x7fffffffffffffff - 1)

#define FY_DIVIDE_AS(type, a, name, b) name(a, b, (type *)0)
#define FY_DIVIDE(a, name, b) name(a, b, (FY_TYPE_OF_VALUE(a FY_OPERATOR_##name b) *)0)

#ifdef FY_CUDA

template <class fy_a_t, class fy_b_t, class fy_result_t>
constexpr __device__ fy_result_t fy_user_quotient(fy_a_t a, fy_b_t b, fy_result_t *) {
    return a / b;
}
template <class fy_a_t, class fy_b_t, class fy_result_t>
constexpr __device__ fy_result_t fy_user_remainder(fy_a_t a, fy_b_t b, fy_result_t *) {
    return a % b;
}
FY_INTEGER_DIVISION(int, FY_LEAST_32)
FY_INTEGER_DIVISION(unsigned, 0)
FY_INTEGER_DIVISION(long, sizeof(long) == 8 ? FY_LEAST_64 : FY_LEAST_32)
FY_INTEGER_DIVISION(unsigned long, 0)
FY_INTEGER_DIVISION(long long, FY_LEAST_64)
FY_INTEGER_DIVISION(unsigned long long, 0)

/* `a / b` is written `a / fy_guard() / b`, and `a /= b` is `a /= fy_guard() = b`. C++ then finds
 * the operands, whatever templates or macros they hold. */
template <class fy_a_t> struct fy_guarded { fy_a_t value; };
struct fy_guard {
    template <class fy_b_t> __device__ fy_guarded<fy_b_t> operator=(fy_b_t b) {
        return {b};
    }
};
/* clang-format off */
#define FY_GUARD(sign, into, name)                                                               \
    template <class fy_a_t>                                                                      \
    constexpr __device__ fy_guarded<fy_a_t> operator sign(fy_a_t a, fy_guard) { return {a}; }    \
    template <class fy_a_t, class fy_b_t>                                                        \
    constexpr __device__ auto operator sign(fy_guarded<fy_a_t> a, fy_b_t b) {                    \
        return FY_DIVIDE(a.value, name, b);                                                      \
    }                                                                                            \
    template <class fy_a_t, class fy_b_t>                                                        \
    __device__ auto name##_into(fy_a_t &a, fy_b_t b, int) -> decltype((void)(int *)(a % b)) {    \
        a = FY_DIVIDE(a, name, b);                                                               \
    }                                                                                            \
    template <class fy_a_t, class fy_b_t>                                                        \
    __device__ void name##_into(fy_a_t &a, fy_b_t b, long) { a into b; }                         \
    template <class fy_a_t, class fy_b_t>                                                        \
    __device__ fy_a_t &operator into(fy_a_t &a, fy_guarded<fy_b_t> b) {                          \
        name##_into(a, b.value, 0);                                                              \
        return a;                                                                                \
    }
FY_GUARD(/, /=, fy_user_quotient)
FY_GUARD(%, %=, fy_user_remainder)
/* clang-format on */

#else

#define FY_FLOAT_DIVISION(type, unused)   \
    FY_DIVISION(type, fy_user_quotient) { \
        return a / b;                     \
    }
#define FY_FOR_VECTORS(define, type, least)                                                     \
    define(type##2, least) define(type##3, least) define(type##4, least) define(type##8, least) \
        define(type##16, least)
#define FY_FOR_WIDTHS(define, type, least) define(type, least) FY_FOR_VECTORS(define, type, least)

FY_FOR_VECTORS(FY_INTEGER_DIVISION, char, -128)
FY_FOR_VECTORS(FY_INTEGER_DIVISION, uchar, 0)
FY_FOR_VECTORS(FY_INTEGER_DIVISION, short, -32768)
FY_FOR_VECTORS(FY_INTEGER_DIVISION, ushort, 0)
FY_FOR_WIDTHS(FY_INTEGER_DIVISION, int, FY_LEAST_32)
FY_FOR_WIDTHS(FY_INTEGER_DIVISION, uint, 0)
FY_FOR_WIDTHS(FY_INTEGER_DIVISION, long, FY_LEAST_64)
FY_FOR_WIDTHS(FY_INTEGER_DIVISION, ulong, 0)
FY_FOR_WIDTHS(FY_FLOAT_DIVISION, float, 0)
#if FY_FP64
FY_FOR_WIDTHS(FY_FLOAT_DIVISION, double, 0)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
FY_FOR_WIDTHS(FY_FLOAT_DIVISION, half, 0)
#endif

/* A constant stays one, for the length of an array. */
#define FY_DIVIDE_CONSTANTS(a, name, b)                                        \
    __builtin_choose_expr(__builtin_constant_p(FY_DIVIDE_PLAINLY(a, name, b)), \
                          FY_DIVIDE_PLAINLY(a, name, b), FY_DIVIDE(a, name, b))
/* A vector's element has no address, so members are named apart from what holds them. */
#define FY_DIVIDE_INTO(whole, members, name, b)                       \
    ({                                                                \
        __typeof__(&whole) fy_place = &whole;                         \
        (*fy_place) members = FY_DIVIDE((*fy_place)members, name, b); \
    })

#endif

#else

/* Compilers with neither templates nor overloading serve only GPUs, whose division does not trap.
 */
#define FY_DIVIDE_CONSTANTS(a, name, b) FY_DIVIDE_PLAINLY(a, name, b)
#define FY_DIVIDE_AS(type, a, name, b) FY_DIVIDE_PLAINLY(a, name, b)
#define FY_DIVIDE(a, name, b) FY_DIVIDE_PLAINLY(a, name, b)
#define FY_ASSIGN_fy_user_quotient /=
#define FY_ASSIGN_fy_user_remainder %=
#define FY_DIVIDE_INTO(whole, members, name, b) (whole members FY_ASSIGN_##name b)

#endif
