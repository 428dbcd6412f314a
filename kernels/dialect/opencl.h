/* Ferry's kernel dialect in OpenCL C 1.2. docs/contributing/architecture.md describes it. */
#pragma OPENCL FP_CONTRACT OFF
#if FY_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define FY_OPENCL 1
#define int8_t char
#define int16_t short
#define int32_t int
#define int64_t long
#define uint8_t uchar
#define uint16_t ushort
#define uint32_t uint
#define uint64_t ulong

/* Clang's tuning for the first processors with AVX-512 keeps its loops to half of each register. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && defined(__AVX512F__) && __clang_major__ >= 13
#define FY_TUNED __attribute__((target("tune=znver3")))
#else
#define FY_TUNED
#endif

#define FY_KERNEL __kernel void
#define FY_FUNCTION static inline __attribute__((always_inline))
#define FY_SLOW_FUNCTION static FY_TUNED __attribute__((noinline))
#define FY_GLOBAL __global
#define FY_LOCAL __local
#define FY_SHARED __local
#define FY_RESTRICT restrict
#define FY_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define FY_UNROLL _Pragma("unroll")
#define FY_UNROLL_BY_4 _Pragma("unroll 4")
#define FY_NO_UNROLL _Pragma("unroll 1")
#define FY_INDEPENDENT

#define fy_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define fy_group_id(axis) get_group_id(axis)
#define fy_group_count(axis) get_num_groups(axis)
#define fy_local_id(axis) get_local_id(axis)
#define fy_local_size(axis) get_local_size(axis)

/* PoCL's code for groups of any size is slow to compile and to run, unless it is told the size. */
#ifdef FY_GROUP_ITEMS
#define FY_KNOW_GROUP                                      \
    __builtin_assume(get_local_size(0) == FY_GROUP_ITEMS); \
    __builtin_assume(get_local_size(1) == 1);              \
    __builtin_assume(get_local_size(2) == 1);
#else
#define FY_KNOW_GROUP
#endif

/* Every fy_main opens with FY_BEGIN_KERNEL, which steers round two faults in how PoCL turns a group
 * into loops over its work-items.
 *
 * It runs the first work-item twice if the group is 1 along axis 0 and a barrier lies in a branch.
 * PoCL 7 also puts barriers of its own into each inner loop that all work-items run alike, so that
 *
 *     if (flag) for (int i = 0; i < n; i++) a[i] += 1; else b[0] += 1;
 *
 * adds 2 to b[0]. A work-item that is alone therefore drops its barriers, and begins with a test of
 * its place, behind which PoCL takes no loop as common to a group. A group that is wider along
 * another axis is launched with that axis first.
 *
 * PoCL 7 also repeats a load after a barrier in place of keeping its value, which breaks
 *
 *     v = shared[neighbour]; barrier; shared[own] = v;
 *
 * and aborts on some barriers in branches. Its other method, by continuations, has neither fault.
 * It takes that one for a loop with a barrier and two exits, so it gets one that never runs. */
#if defined(FY_ALONE)
#undef barrier
#define barrier(flags) ((void)0)
#define FY_BEGIN_KERNEL       \
    if (get_local_id(0) != 0) \
        return;
#elif defined(FY_CONTINUATIONS)
#define FY_BEGIN_KERNEL                                           \
    FY_KNOW_GROUP                                                 \
    for (size_t fy_turn = 0; get_num_groups(0) == 0; fy_turn++) { \
        fy_barrier();                                             \
        if (fy_turn == get_num_groups(1))                         \
            break;                                                \
        fy_barrier();                                             \
    }
#else
#define FY_BEGIN_KERNEL FY_KNOW_GROUP
#endif
#ifdef FY_FIRST_AXIS
FY_FUNCTION uint fy_launched_axis(uint axis) {
    return axis == 0 ? FY_FIRST_AXIS : axis == FY_FIRST_AXIS ? 0 : axis;
}
#define get_group_id(axis) get_group_id(fy_launched_axis(axis))
#define get_num_groups(axis) get_num_groups(fy_launched_axis(axis))
#define get_local_id(axis) get_local_id(fy_launched_axis(axis))
#define get_local_size(axis) get_local_size(fy_launched_axis(axis))
#define get_global_id(axis) get_global_id(fy_launched_axis(axis))
#define get_global_size(axis) get_global_size(fy_launched_axis(axis))
#endif

#define FY_MATH_f32(name) name
#define FY_MATH_f64(name) name
#define fy_bits_of_f32(value) as_uint(value)
#define fy_f32_of_bits(bits) as_float((uint)(bits))
#define fy_bits_of_f64(value) as_ulong(value)
#define fy_f64_of_bits(bits) as_double((ulong)(bits))
#define fy_multiply_high_u64(a, b) mul_hi((ulong)(a), (ulong)(b))

/* With the portable conversions, arithmetic and not memory would bound an f16 kernel. A driver may
 * drop a NaN's sign, which signbit and copysign need. */
#if defined(FY_CONVERTS_HALF) && FY_GPU_SHAPED
#define FY_DIALECT_CONVERTS_F16
FY_FUNCTION float fy_widen_f16(ushort value) {
    return as_float(as_uint(vload_half(0, (const half *)&value)) | (uint)(value & 0x8000u) << 16);
}

FY_FUNCTION ushort fy_narrow_f16(float value) {
    ushort narrow;
    vstore_half_rte(value, 0, (half *)&narrow);
    return (ushort)(narrow | (as_uint(value) >> 16 & 0x8000u));
}
#endif

/* Intel's CPU runtime joins a sine and a cosine of one angle into a call that rounds otherwise, so
 * fusion would change their results. */
#if defined(FY_INTEL_CPU) && FY_GPU_SHAPED
#define cos(angle) cos(fabs(angle))
#endif

/* In PoCL 3's pow of eight doubles, a base that is not a normal number spoils other lanes. */
#if FY_FP64 && !FY_GPU_SHAPED && defined(POCL_DEVICE_ADDRESS_BITS)
FY_FUNCTION double8 fy_pow_of_eight(double8 a, double8 b) {
    return all(isnormal(a)) ? pow(a, b) : (double8)(pow(a.lo, b.lo), pow(a.hi, b.hi));
}
#else
#define fy_pow_of_eight pow
#endif

/* a * b + c, fused where the processor has the instruction. The full profile's mad rounds once or
 * twice; the embedded profile's may give anything. */
#if defined(__x86_64__) && !defined(__FMA__)
#define fy_multiply_add_f32(a, b, c) ((a) * (b) + (c))
#define fy_multiply_add_f64(a, b, c) ((a) * (b) + (c))
#else
#if !defined(FY_SLOW_FMA)
#define fy_multiply_add_f32(a, b, c) FY_MATH_f32(fma)((float)(a), (float)(b), (float)(c))
#elif defined(__EMBEDDED_PROFILE__)
#define fy_multiply_add_f32(a, b, c) ((a) * (b) + (c))
#else
#define fy_multiply_add_f32(a, b, c) FY_MATH_f32(mad)((float)(a), (float)(b), (float)(c))
#endif
#define fy_multiply_add_f64(a, b, c) FY_MATH_f64(fma)((double)(a), (double)(b), (double)(c))
#endif

/* Copies FY_STREAM_BYTES to an aligned address, past the caches where the compiler can. */
#define FY_STREAM_BYTES 32
#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store) && !FY_GPU_SHAPED
typedef char fy_unaligned_bytes __attribute__((ext_vector_type(32), aligned(1), may_alias));
typedef char fy_aligned_bytes __attribute__((ext_vector_type(32), may_alias));
#define fy_stream_store(to, from)                                    \
    __builtin_nontemporal_store(*(const fy_unaligned_bytes *)(from), \
                                (__global fy_aligned_bytes *)(to))
#endif
#endif
#ifndef fy_stream_store
#define fy_stream_store(to, from) \
    (vstore16(vload16(0, from), 0, to), vstore16(vload16(1, from), 1, to))
#endif

/* Asks for the cache line `bytes` beyond an address, which need not be valid. */
#ifdef __has_builtin
#if __has_builtin(__builtin_prefetch) && (defined(__x86_64__) || defined(__aarch64__))
#define fy_prefetch(address, bytes) \
    __builtin_prefetch((const void *)((size_t)(address) + (size_t)(bytes)))
#endif
#endif
#ifndef fy_prefetch
#define fy_prefetch(address, bytes) ((void)0)
#endif
