/* Eight floats at a time into pixels, with AVX2. No compiler finds these instructions, which
 * saturate as they pack. */
#if defined(__AVX2__) && (defined(__clang__) || defined(__GNUC__)) && !defined(FY_IMAGE_PACKING_H)
#define FY_IMAGE_PACKING_H

typedef float packing_floats __attribute__((vector_size(32), aligned(1), may_alias));
typedef int packing_words __attribute__((vector_size(32), aligned(1), may_alias));

/* Rounded, and at most 65535. NaN passes the minimum, and then becomes the lowest integer. */
FY_FUNCTION packing_words whole_lanes(packing_floats values) {
    const packing_floats most = {65535, 65535, 65535, 65535, 65535, 65535, 65535, 65535};
    return __builtin_ia32_cvtps2dq256(__builtin_ia32_minps256(most, values));
}

/* It takes four vectors. */
FY_FUNCTION void pack_bytes(FY_GLOBAL uint8_t *to, const packing_floats *from) {
    const packing_words order = {0, 4, 1, 5, 2, 6, 3, 7};
    *(FY_GLOBAL packing_words *)to = __builtin_ia32_permvarsi256(
        (packing_words)__builtin_ia32_packuswb256(
            __builtin_ia32_packssdw256(whole_lanes(from[0]), whole_lanes(from[1])),
            __builtin_ia32_packssdw256(whole_lanes(from[2]), whole_lanes(from[3]))),
        order);
}

#endif
