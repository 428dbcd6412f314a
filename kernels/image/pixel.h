/* Pixels from the floats that compute them, and pixels of a type that is known only at the launch.
 * All the names come with _f32, and with _f64 where there is such a type. */
#ifndef FY_IMAGE_PIXEL_H
#define FY_IMAGE_PIXEL_H

#include "image/layout.h"

/* fy_round_u8_f32(value) and its like round to nearest, ties to even, and saturate; NaN gives 0.
 * Adding one and a half times a power of two leaves the integer in the low bits. That vectorises
 * without an instruction for rounding. */
#define FY_ROUND_BIAS_f32 12582912.0f
#define FY_ROUND_BIAS_f64 6755399441055744.0
#define FY_DEFINE_ROUND(pixel, real, lowest, highest)                        \
    FY_FUNCTION fy##pixel##_t fy_round##pixel##real(fy##real##_t value) {    \
        value = (lowest) == 0 || value == value ? value : 0;                 \
        value = value > (lowest) ? value : (lowest);                         \
        value = value < (highest) ? value : (highest);                       \
        return (fy##pixel##_t)fy_bits_of##real(value + FY_ROUND_BIAS##real); \
    }

/* fy_read_pixel_f32(pixels, type, at) and fy_write_pixel_f32(pixels, type, at, value), for a type
 * such as IMAGE_U8. An IMAGE_F64 needs the forms with _f64. */
#define FY_DEFINE_PIXELS(real)                                                               \
    FY_DEFINE_ROUND(_u8, real, 0, 255)                                                       \
    FY_DEFINE_ROUND(_u16, real, 0, 65535)                                                    \
    FY_DEFINE_ROUND(_i16, real, -32768, 32767)                                               \
    FY_FUNCTION fy##real##_t fy_read_pixel##real(const FY_GLOBAL void *pixels, int64_t type, \
                                                 int64_t at) {                               \
        return type == IMAGE_U8    ? (fy##real##_t)((const FY_GLOBAL uint8_t *)pixels)[at]   \
               : type == IMAGE_U16 ? (fy##real##_t)((const FY_GLOBAL uint16_t *)pixels)[at]  \
               : type == IMAGE_I16 ? (fy##real##_t)((const FY_GLOBAL int16_t *)pixels)[at]   \
               : type == IMAGE_F32 ? (fy##real##_t)((const FY_GLOBAL float *)pixels)[at]     \
                                   : ((const FY_GLOBAL fy##real##_t *)pixels)[at];           \
    }                                                                                        \
    FY_FUNCTION void fy_write_pixel##real(FY_GLOBAL void *pixels, int64_t type, int64_t at,  \
                                          fy##real##_t value) {                              \
        if (type == IMAGE_U8)                                                                \
            ((FY_GLOBAL uint8_t *)pixels)[at] = fy_round_u8##real(value);                    \
        else if (type == IMAGE_U16)                                                          \
            ((FY_GLOBAL uint16_t *)pixels)[at] = fy_round_u16##real(value);                  \
        else if (type == IMAGE_I16)                                                          \
            ((FY_GLOBAL int16_t *)pixels)[at] = fy_round_i16##real(value);                   \
        else if (type == IMAGE_F32)                                                          \
            ((FY_GLOBAL float *)pixels)[at] = (float)value;                                  \
        else                                                                                 \
            ((FY_GLOBAL fy##real##_t *)pixels)[at] = value;                                  \
    }

FY_DEFINE_PIXELS(_f32)
#if FY_FP64
FY_DEFINE_PIXELS(_f64)
#endif

#endif
