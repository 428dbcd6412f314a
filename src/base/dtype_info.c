#include "base/base.h"
#include "base/dtype.h"

#include <ferry/dtype_info.h>

#include <float.h>

bool fy_isdtype(fy_dtype dtype, unsigned kinds) {
    static const unsigned bits[] = {[FYI_KIND_BOOL] = FY_KIND_BOOL,
                                    [FYI_KIND_SIGNED] = FY_KIND_SIGNED,
                                    [FYI_KIND_UNSIGNED] = FY_KIND_UNSIGNED,
                                    [FYI_KIND_REAL] = FY_KIND_REAL,
                                    [FYI_KIND_COMPLEX] = FY_KIND_COMPLEX};
    return fy_dtype_size(dtype) > 0 && (kinds & bits[fyi_kind_of(dtype)]) != 0;
}

bool fy_can_cast(fy_dtype from, fy_dtype to) {
    fyi_error saved;
    fyi_error_save(&saved);
    fy_dtype common;
    bool can = fy_dtype_size(from) > 0 && fy_dtype_size(to) > 0 &&
               fy_promote_types(from, to, &common) == FY_OK && common == to;
    fyi_error_restore(&saved);
    return can;
}

fy_status fy_finfo(fy_dtype dtype, fy_float_limits *limits) {
    static const fy_float_limits known[FYI_DTYPE_COUNT] = {
        [FY_F16] = {.eps = 0x1p-10, .max = 0x1.ffcp15, .smallest_normal = 0x1p-14},
        [FY_BF16] = {.eps = 0x1p-7, .max = 0x1.fep127, .smallest_normal = 0x1p-126},
        [FY_F32] = {.eps = 0x1p-23, .max = 0x1.fffffep127, .smallest_normal = 0x1p-126},
        [FY_F64] = {.eps = DBL_EPSILON, .max = DBL_MAX, .smallest_normal = DBL_MIN}};
    FYI_TRY(fyi_dtype_resolve("finfo", &dtype));
    if (!fyi_is_inexact(dtype))
        return fyi_fail(FY_ERR_TYPE, "finfo: %s is not a float or complex type",
                        fy_dtype_name(dtype));
    fy_float_limits found = known[fyi_real_type(dtype)];
    found.dtype = fyi_real_type(dtype);
    found.bits = 8 * (int)fy_dtype_size(found.dtype);
    found.min = -found.max;
    return fyi_info_write("finfo", limits, &found, sizeof found);
}

fy_status fy_iinfo(fy_dtype dtype, fy_integer_limits *limits) {
    FYI_TRY(fyi_dtype_resolve("iinfo", &dtype));
    if (!fyi_is_integer(dtype))
        return fyi_fail(FY_ERR_TYPE, "iinfo: %s is not an integer type", fy_dtype_name(dtype));
    fy_integer_limits found = {.dtype = dtype,
                               .bits = 8 * (int)fy_dtype_size(dtype),
                               .min = (int64_t)fyi_number_lowest(dtype).integer,
                               .max = fyi_number_highest(dtype).integer};
    return fyi_info_write("iinfo", limits, &found, sizeof found);
}
