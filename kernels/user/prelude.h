/* What comes just before a user's own text. docs/kernels.md lists the names that it may use. */

/* The single letters are the user's, for generic types. */
#undef T
#undef A
#undef U
#undef W
#undef R
#undef M
#undef K

#ifdef FY_OPENCL
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define fy_atomic_replace_64 atom_cmpxchg
#else
#define fy_atomic_replace_64(word, expected, value) this_device_has_no_atomics_of_64_bits
#endif

/* Whether it holds for any work-item of the group, all of which must ask. */
FY_FUNCTION int fy_anyone(FY_LOCAL int *vote, int holds) {
    fy_barrier();
    if ((fy_local_id(0) | fy_local_id(1) | fy_local_id(2)) == 0)
        *vote = 0;
    fy_barrier();
    if (holds)
        atomic_or(vote, 1);
    fy_barrier();
    return *vote;
}
#endif

#if !FY_GPU_SHAPED && defined(__clang__)
#define FY_OVERLOAD FY_FUNCTION __attribute__((overloadable))
#if FY_FP64
#define FY_KEEP_DOUBLE(library, name)   \
    FY_OVERLOAD double name(double x) { \
        return library(x);              \
    }
#else
#define FY_KEEP_DOUBLE(library, name)
#endif
/* Defines `name`. The fast function holds up to the limit, or everywhere if that is 0. */
#define FY_REPLACE_MATH(library, name, fast, limit)                 \
    FY_KEEP_DOUBLE(library, name)                                   \
    FY_OVERLOAD float name(float x) {                               \
        return limit > 0 && fabs(x) > limit ? library(x) : fast(x); \
    }
#endif

#define fy_global_id(axis) \
    ((int64_t)fy_group_id(axis) * (int64_t)fy_local_size(axis) + (int64_t)fy_local_id(axis))
#define fy_global_size(axis) ((int64_t)fy_group_count(axis) * (int64_t)fy_local_size(axis))

/* Every subscript of an array passes through this. Even an empty array has one element's memory. */
FY_FUNCTION int64_t fy_within(int64_t size, int64_t index) {
    index = FY_MIN(index, size - 1);
    return FY_MAX(index, 0);
}
