/* Ferry's kernel dialect in CUDA C++, for NVRTC with contraction off and no headers. */
#define FY_CUDA 1
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;

#define FY_KERNEL extern "C" __global__ void
#define FY_BEGIN_KERNEL
#define FY_FUNCTION static __device__ __forceinline__
#define FY_SLOW_FUNCTION static __device__ __noinline__
#define FY_GLOBAL
#define FY_LOCAL
#define FY_SHARED __shared__
#define FY_RESTRICT __restrict__
#define FY_ALIGNED(bytes) __align__(bytes)
#define FY_UNROLL _Pragma("unroll")
#define FY_UNROLL_BY_4 _Pragma("unroll 4")
#define FY_NO_UNROLL _Pragma("unroll 1")
#define FY_INDEPENDENT

#define FY_ON_AXIS(vector, axis) ((axis) == 0 ? vector.x : (axis) == 1 ? vector.y : vector.z)
#define fy_barrier() __syncthreads()
#define fy_group_id(axis) FY_ON_AXIS(blockIdx, axis)
#define fy_group_count(axis) FY_ON_AXIS(gridDim, axis)
#define fy_local_id(axis) FY_ON_AXIS(threadIdx, axis)
#define fy_local_size(axis) FY_ON_AXIS(blockDim, axis)

#define FY_MATH_f32(name) name##f
#define FY_MATH_f64(name) name
#define fy_bits_of_f32(value) __float_as_uint(value)
#define fy_f32_of_bits(bits) __uint_as_float(bits)
#define fy_bits_of_f64(value) ((uint64_t)__double_as_longlong(value))
#define fy_f64_of_bits(bits) __longlong_as_double((int64_t)(bits))
#define fy_multiply_high_u64(a, b) __umul64hi(a, b)
#define fy_multiply_add_f32(a, b, c) fmaf(a, b, c)
#define fy_multiply_add_f64(a, b, c) fma(a, b, c)

/* With the portable conversions, arithmetic and not memory would bound an f16 kernel. The
 * instructions drop a NaN's sign, which signbit and copysign need. */
#ifdef __CUDA_ARCH__
#define FY_DIALECT_CONVERTS_F16
FY_FUNCTION float fy_widen_f16(uint16_t value) {
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value));
    return __uint_as_float(__float_as_uint(wide) | (uint32_t)(value & 0x8000u) << 16);
}

FY_FUNCTION uint16_t fy_narrow_f16(float value) {
    uint16_t narrow;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(value));
    return (uint16_t)(narrow | (__float_as_uint(value) >> 16 & 0x8000u));
}
#endif

#define fy_prefetch(address, bytes) ((void)0)
