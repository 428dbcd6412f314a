/* Pixels from the floats that compute them, and pixels of a type that is known only at the launch.
 * All the names come with _f32, and with _f64 where there is such a type. */
#ifndef FY_IMAGE_PIXEL_H
#define FY_IMAGE_PIXEL_H

#include "image/layout.h"

/* fy_round_u8_f32(value) and its like round to nearest, ties to even, and saturate; NaN gives 0.
 * Adding one and a half times a power of two leaves the integer in the low bits, and the bits of
 * the sums are in their order. GCC makes far shorter vector code of this than of float tests. */
#define FY_ROUND_BIAS_f32 12582912.0f
#define FY_ROUND_BIAS_f64 6755399441055744.0
#define FY_DEFINE_ROUND(pixel, real, width, lowest, highest)                             \
    FY_FUNCTION fy##pixel##_t fy_round##pixel##real(fy##real##_t value) {                \
        int##width##_t number =                                                          \
            (int##width##_t)fy_bits_of##real(value) & -(int##width##_t)(value == value); \
        int##width##_t bits = (int##width##_t)fy_bits_of##real(                          \
            fy##real##_of_bits((uint##width##_t)number) + FY_ROUND_BIAS##real);          \
        int##width##_t zero = (int##width##_t)fy_bits_of##real(FY_ROUND_BIAS##real);     \
        bits = FY_MAX(bits, zero + (lowest)) - zero;                                     \
        return (fy##pixel##_t)FY_MIN(bits, (highest));                                   \
    }

/* fy_read_pixel_f32(pixels, type, at) and fy_write_pixel_f32(pixels, type, at, value), for a type
 * such as IMAGE_U8. An IMAGE_F64 needs the forms with _f64. */
#define FY_DEFINE_PIXELS(real, width)                                                        \
    FY_DEFINE_ROUND(_u8, real, width, 0, 255)                                                \
    FY_DEFINE_ROUND(_u16, real, width, 0, 65535)                                             \
    FY_DEFINE_ROUND(_i16, real, width, -32768, 32767)                                        \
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

FY_DEFINE_PIXELS(_f32, 32)
#if FY_FP64
FY_DEFINE_PIXELS(_f64, 64)
#endif

#endif
