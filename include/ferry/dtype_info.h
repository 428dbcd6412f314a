/* Questions about element types. */
#ifndef FERRY_DTYPE_INFO_H
#define FERRY_DTYPE_INFO_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

/* Bits that may be combined with |. */
typedef enum fy_kind {
    FY_KIND_BOOL = 1,
    FY_KIND_SIGNED = 2,
    FY_KIND_UNSIGNED = 4,
    FY_KIND_REAL = 8, /* f16, bf16, f32 and f64 */
    FY_KIND_COMPLEX = 16,
    FY_KIND_INTEGRAL = 6,
    FY_KIND_NUMERIC = 30 /* all but bool */
} fy_kind;

/* These two never fail: they give false for anything but the 15 types. */

/* Whether the type is of one of the kinds. */
FY_API bool fy_isdtype(fy_dtype dtype, unsigned kinds);

/* Whether fy_promote_types gives `to` for the pair. Across kinds that can round, as i64 to f32. */
FY_API bool fy_can_cast(fy_dtype from, fy_dtype to);

typedef struct fy_float_limits {
    size_t size;
    fy_dtype dtype FY_OR_ZERO; /* the real type that is described */
    int bits FY_OR_ZERO;
    double eps FY_OR_ZERO; /* the gap between 1 and the next value */
    double min FY_OR_ZERO; /* the least and the greatest finite value */
    double max FY_OR_ZERO;
    double smallest_normal FY_OR_ZERO;
} fy_float_limits;

/* Describes a real float type, or the parts of a complex type. */
FY_API fy_status fy_finfo(fy_dtype dtype, fy_float_limits *limits);

typedef struct fy_integer_limits {
    size_t size;
    fy_dtype dtype FY_OR_ZERO;
    int bits FY_OR_ZERO;
    int64_t min FY_OR_ZERO;
    uint64_t max FY_OR_ZERO;
} fy_integer_limits;

/* Describes a signed or unsigned integer type. */
FY_API fy_status fy_iinfo(fy_dtype dtype, fy_integer_limits *limits);

FY_END_DECLARATIONS

#endif
