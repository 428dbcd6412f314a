/* From random words to floats; a template over the real types. */

#if FY_BITS == 64
/* Exact below 2^52. Few processors can convert a vector of 64-bit integers. */
FY_FUNCTION double small_integer(uint64_t value) {
    return fy_f64_of_bits(value | (uint64_t)0x433 << 52) - 0x1p52;
}
#endif

/* In [0, 1), from as many leading bits as T holds, so that nothing rounds. */
FY_FUNCTION A FY_NAME(uniform)(const random_arguments *r, const uint32_t *words, int index) {
#if FY_BITS == 64
    (void)r;
    uint64_t word = wide_word(words, index);
    return small_integer(word >> 12) * 0x1p-52 + small_integer(word >> 11 & 1) * 0x1p-53;
#else
    float last_place = fy_f32_of_bits((uint32_t)(127 - r->digits) << 23);
    return (float)(int32_t)(words[index] >> (32 - r->digits)) * last_place;
#endif
}

/* In (0, 1], so that its logarithm is finite. */
FY_FUNCTION A FY_NAME(positive_fraction)(const uint32_t *words, int index) {
#if FY_BITS == 64
    return (small_integer(wide_word(words, index) >> 12) + 0.5) * 0x1p-52;
#else
    return ((float)(int32_t)(words[index] >> 1) + 0.5f) * 0x1p-31f;
#endif
}

/* Elements `index` and `index + 1` of a normal draw, by the Box-Muller transform. */
FY_FUNCTION void FY_NAME(normal_pair)(const uint32_t *words, int index, T *values) {
    A logarithm = FY_REAL(fy_fast_log)(FY_NAME(positive_fraction)(words, index));
    A radius = M(sqrt)(M(fabs)(2 * logarithm));
    A angle = (FY_NAME(positive_fraction)(words, index + 1) - K(0.5)) * K(6.283185307179586);
    values[index] = FY_NARROW(radius * FY_REAL(fy_fast_cos)(angle));
    values[index + 1] = FY_NARROW(radius * FY_REAL(fy_fast_sin)(angle));
}
