/* One pixel of a linear filter, as a template over the sums' type. */
#include "image/border.h"
#include "image/linear_arguments.h"
#include "image/pixel.h"

FY_FUNCTION T FY_NAME(linear_constant)(const linear_problem *p) {
    return FY_JOIN(FY_NAME(fy), _of_bits)((U)p->outside);
}

FY_FUNCTION T FY_NAME(linear_read)(const FY_GLOBAL void *pixels, int64_t type, int64_t at) {
    if (FY_BITS == 64 || type < LINEAR_F16)
        return FY_NAME(fy_read_pixel)(pixels, type, at);
    uint16_t bits = ((const FY_GLOBAL uint16_t *)pixels)[at];
    return type == LINEAR_F16 ? fy_widen_f16(bits) : fy_widen_bf16(bits);
}

FY_FUNCTION void FY_NAME(linear_write)(FY_GLOBAL void *pixels, int64_t type, int64_t at, T value) {
    if (FY_BITS == 64 || type < LINEAR_F16)
        FY_NAME(fy_write_pixel)(pixels, type, at, value);
    else
        ((FY_GLOBAL uint16_t *)pixels)[at] =
            type == LINEAR_F16 ? fy_narrow_f16((float)value) : fy_narrow_bf16((float)value);
}
