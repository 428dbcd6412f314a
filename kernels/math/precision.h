/* What differs between f32 and f64, for whichever of them is selected. */
#undef FY_MAD
#undef FY_FRACTION_BITS
#undef FY_EXPONENT_BIAS
#undef FY_PICK
#undef FY_SIGNED
#if FY_BITS == 32
#define FY_MAD(a, b, c) fy_multiply_add_f32(a, b, c)
#define FY_FRACTION_BITS 23
#define FY_EXPONENT_BIAS 127
#define FY_PICK(single, wide) single##f
#define FY_SIGNED int32_t
#else
#define FY_MAD(a, b, c) fy_multiply_add_f64(a, b, c)
#define FY_FRACTION_BITS 52
#define FY_EXPONENT_BIAS 1023
#define FY_PICK(single, wide) wide
#define FY_SIGNED int64_t
#endif
