/* Stands in for PoCL's header of all built-in functions, which takes longer to parse than a small
 * kernel does to compile. A kernel that calls one that is missing here is built again with that
 * header. A function of real numbers needs both its scalar forms, or a call could convert. */
#define FY_BUILT_IN __attribute__((overloadable))
#define FY_PURE FY_BUILT_IN __attribute__((const))

#ifdef cl_khr_fp64
#define FY_FOR_REALS(X, name) X(float, name) X(double, name)
#else
#define FY_FOR_REALS(X, name) X(float, name)
#endif
#define FY_OF_ONE(Real, name) \
    Real FY_PURE name(Real);  \
    Real##8 FY_PURE name(Real##8);
#define FY_OF_TWO(Real, name)               \
    Real FY_PURE name(Real, Real);          \
    Real##4 FY_PURE name(Real##4, Real##4); \
    Real##8 FY_PURE name(Real##8, Real##8);
#define FY_OF_THREE(Real, name) Real FY_PURE name(Real, Real, Real);
#define FY_TEST_OF(Real, name) int FY_PURE name(Real);
#define FY_MOVES_IN(space, Real, n)                                                 \
    Real##n FY_BUILT_IN __attribute__((pure)) vload##n(size_t, const space Real *); \
    void FY_BUILT_IN vstore##n(Real##n, size_t, space Real *);
#define FY_MOVES_OF(Real, n) FY_MOVES_IN(__private, Real, n) FY_MOVES_IN(__global, Real, n)
#define FY_OTHERS_OF(Real, name)                   \
    Real FY_PURE ldexp(Real, int);                 \
    Real FY_BUILT_IN frexp(Real, __private int *); \
    FY_MOVES_OF(Real, 2) FY_MOVES_OF(Real, 4) FY_MOVES_OF(Real, 8) FY_MOVES_OF(Real, 16)

/* clang-format off */
#define FY_UNARY(name) FY_FOR_REALS(FY_OF_ONE, name)
FY_UNARY(fabs) FY_UNARY(floor) FY_UNARY(ceil) FY_UNARY(trunc) FY_UNARY(rint) FY_UNARY(sqrt)
FY_UNARY(exp) FY_UNARY(expm1) FY_UNARY(log) FY_UNARY(log2) FY_UNARY(log10) FY_UNARY(log1p)
FY_UNARY(sin) FY_UNARY(cos) FY_UNARY(tan) FY_UNARY(asin) FY_UNARY(acos) FY_UNARY(atan)
FY_UNARY(sinh) FY_UNARY(cosh) FY_UNARY(tanh) FY_UNARY(asinh) FY_UNARY(acosh) FY_UNARY(atanh)
FY_UNARY(erf) FY_UNARY(cbrt) FY_UNARY(exp2)
#define FY_BINARY(name) FY_FOR_REALS(FY_OF_TWO, name)
FY_BINARY(copysign) FY_BINARY(fmod) FY_BINARY(pow) FY_BINARY(atan2) FY_BINARY(hypot)
FY_FOR_REALS(FY_OF_THREE, fma)
FY_FOR_REALS(FY_TEST_OF, isnan)
FY_FOR_REALS(FY_OTHERS_OF, )

size_t FY_PURE get_group_id(uint);
/* clang-format on */
size_t FY_PURE get_num_groups(uint);
size_t FY_PURE get_local_id(uint);
size_t FY_PURE get_local_size(uint);
void FY_BUILT_IN __attribute__((convergent)) barrier(cl_mem_fence_flags);
uint FY_BUILT_IN get_max_sub_group_size(void);
uint FY_BUILT_IN get_sub_group_id(void);
uint FY_BUILT_IN get_sub_group_local_id(void);
uint FY_BUILT_IN __attribute__((convergent)) sub_group_shuffle(uint, uint);
uint FY_BUILT_IN atomic_add(volatile __global uint *, uint);
uint FY_BUILT_IN atomic_add(volatile __local uint *, uint);
uint FY_BUILT_IN atomic_cmpxchg(volatile __global uint *, uint, uint);
uint FY_BUILT_IN atomic_cmpxchg(volatile __local uint *, uint, uint);
ulong FY_BUILT_IN atom_add(volatile __global ulong *, ulong);
ulong FY_PURE mul_hi(ulong, ulong);
int FY_PURE all(long8);
#ifdef cl_khr_fp64
long8 FY_PURE isnormal(double8);
#endif

/* PoCL rounds to a whole number in some thirty instructions, where the processor has one. */
#if (defined(__SSE4_1__) || defined(__aarch64__)) && __clang_major__ >= 14
#undef floor
#undef ceil
#undef trunc
#undef rint
#define floor __builtin_elementwise_floor
#define ceil __builtin_elementwise_ceil
#define trunc __builtin_elementwise_trunc
#define rint __builtin_elementwise_roundeven
#endif
