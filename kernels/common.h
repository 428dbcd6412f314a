/* What every kernel has, after its dialect: the element types, and its place in the launch. */
#ifndef FY_COMMON_H
#define FY_COMMON_H

typedef uint8_t fy_bool_t; /* 0 or 1 */
typedef int8_t fy_i8_t;
typedef int16_t fy_i16_t;
typedef int32_t fy_i32_t;
typedef int64_t fy_i64_t;
typedef uint8_t fy_u8_t;
typedef uint16_t fy_u16_t;
typedef uint32_t fy_u32_t;
typedef uint64_t fy_u64_t;
typedef uint16_t fy_f16_t;
typedef uint16_t fy_bf16_t;
typedef float fy_f32_t;
typedef struct {
    float real;
    float imag;
} fy_c64_t;
#if FY_FP64
typedef double fy_f64_t;
typedef struct {
    double real;
    double imag;
} fy_c128_t;
#endif

#define FY_JOIN_TOKENS(a, b) a##b
#define FY_JOIN(a, b) FY_JOIN_TOKENS(a, b)

#define FY_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FY_MAX(a, b) ((a) > (b) ? (a) : (b))

/* A CPU-shaped kernel has groups of one work-item, and no local memory. */
typedef struct {
    int64_t group;
    int64_t groups;
    int item; /* within the group */
    int items;
    FY_LOCAL void *shared; /* the local memory that the call asked for, aligned to 16 bytes */
} fy_work;

/* Begins an entry point of a kernel file. Its parameters are a fy_work, a struct of arguments, and
 * pointers to global memory. */
#ifdef FY_HOST
#define FY_ENTRY(name) static void FY_NAME(name)
#else
#define FY_ENTRY(name) FY_FUNCTION void FY_NAME(name)
#endif

#include "math/half.h"

#endif
