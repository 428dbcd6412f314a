/* f16 and bf16 to and from f32, rounding to nearest even. These have no branches, so loops over
 * them vectorise, and they are right on devices that flush f32 denormals. */
#ifndef FY_MATH_HALF_H
#define FY_MATH_HALF_H

#ifndef FY_DIALECT_CONVERTS_F16
FY_FUNCTION float fy_widen_f16(uint16_t value) {
    uint32_t magnitude = value & 0x7fffu;
    uint32_t shifted = magnitude << 13;
    uint32_t normal = shifted + (magnitude >= 0x7c00u ? 0x70000000u : 0x38000000u);
    uint32_t subnormal = fy_bits_of_f32((float)(int32_t)magnitude * 5.9604644775390625e-8f);
    uint32_t sign = (uint32_t)(value & 0x8000u) << 16;
    return fy_f32_of_bits(sign | (magnitude < 0x400u ? subnormal : normal));
}

FY_FUNCTION uint16_t fy_narrow_f16(float value) {
    uint32_t bits = fy_bits_of_f32(value);
    int32_t magnitude = (int32_t)(bits & 0x7fffffffu);
    /* The last place of 0.5 is that of an f16 subnormal, so the addition does the rounding. */
    uint32_t subnormal = fy_bits_of_f32(fy_f32_of_bits((uint32_t)magnitude) + 0.5f) - 0x3f000000u;
    uint32_t normal = ((uint32_t)magnitude - 0x38000000u + 0xfffu + (bits >> 13 & 1u)) >> 13;
    uint32_t special = magnitude > 0x7f800000 ? 0x7e00u : 0x7c00u;
    uint32_t finite = magnitude < 0x38800000 ? subnormal : normal;
    return (uint16_t)((bits >> 16 & 0x8000u) | (magnitude >= 0x47800000 ? special : finite));
}
#endif

FY_FUNCTION float fy_widen_bf16(uint16_t value) {
    return fy_f32_of_bits((uint32_t)value << 16);
}

FY_FUNCTION uint16_t fy_narrow_bf16(float value) {
    uint32_t bits = fy_bits_of_f32(value);
    uint32_t rounded = bits + 0x7fffu + (bits >> 16 & 1u);
    return (uint16_t)(((int32_t)(bits & 0x7fffffffu) > 0x7f800000 ? bits | 0x400000u : rounded) >>
                      16);
}

/* Keeps from 11 to 24 bits and rounds to odd, so that narrowing the result gives what one rounding
 * of the integer would. */
FY_FUNCTION float fy_round_integer_to_odd(uint64_t value) {
    uint64_t high = value >> 24;
    uint64_t dropped = high >> 28 ? 0x3ffffffffff : high >> 14 ? 0xfffffff : high ? 0x3fff : 0;
    return (float)((value | ((value & dropped) + dropped)) & ~dropped);
}

#if FY_FP64
/* Rounds to odd, so that narrowing the result again gives what one rounding would. */
FY_FUNCTION float fy_round_to_odd(double value) {
    float nearest = (float)value;
    double back = (double)nearest;
    uint32_t overshot = FY_MATH_f64(fabs)(back) > FY_MATH_f64(fabs)(value);
    return fy_f32_of_bits((fy_bits_of_f32(nearest) - overshot) | (uint32_t)(back != value));
}
#endif

#endif
