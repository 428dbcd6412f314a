/* Element types and how they combine. */
#ifndef FERRY_DTYPE_H
#define FERRY_DTYPE_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* In host memory a bool is one byte, f16 and bf16 are their 16 bits, and a complex number is its
 * real part followed by its imaginary part. f16 and bf16 are computed in f32 and rounded after each
 * operation. f64 and c128 need a device with fp64. */
typedef enum fy_dtype {
    FY_DEFAULT_TYPE = 0, /* the function chooses; the default float unless its comment differs */
    FY_BOOL = 1,
    FY_I8 = 2,
    FY_I16 = 3,
    FY_I32 = 4,
    FY_I64 = 5,
    FY_U8 = 6,
    FY_U16 = 7,
    FY_U32 = 8,
    FY_U64 = 9,
    FY_F16 = 10,
    FY_BF16 = 11,
    FY_F32 = 12,
    FY_F64 = 13,
    FY_C64 = 14,
    FY_C128 = 15
} fy_dtype;

/* The short name, such as "f32"; "invalid" if `dtype` is not one of the 15 types. */
FY_API const char *fy_dtype_name(fy_dtype dtype);

/* The bytes of one element; 0 if `dtype` is not one of the 15 types. */
FY_API size_t fy_dtype_size(fy_dtype dtype);

/* The type in which tensors of two types are combined. Within a kind it follows the Array API
 * standard; across kinds the higher one keeps its width, so i64 with f32 is f32. f16 with bf16 is
 * f32. u64 with a signed integer fails. */
FY_API fy_status fy_promote_types(fy_dtype a, fy_dtype b, fy_dtype *result);

/* The process's default float type, at first FY_F32: what FY_DEFAULT_TYPE stands for, and what
 * integers become in true division and the math functions. Any real float type can be set. */
FY_API fy_dtype fy_default_float(void);
FY_API fy_status fy_set_default_float(fy_dtype dtype);

FY_END_DECLARATIONS

#endif
