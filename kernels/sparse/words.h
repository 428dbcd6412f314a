/* Values of any type, as 1, 2 or 4 words. */
#ifndef FY_SPARSE_WORDS_H
#define FY_SPARSE_WORDS_H

/* It gives the value's bits, with the halves of the widest folded together. */
FY_FUNCTION uint64_t move_value(int words, FY_GLOBAL void *to, int64_t at,
                                const FY_GLOBAL void *from, int64_t source) {
    FY_GLOBAL uint64_t *out = (FY_GLOBAL uint64_t *)to;
    const FY_GLOBAL uint64_t *in = (const FY_GLOBAL uint64_t *)from;
    if (words == 2)
        return out[at] = in[source];
    if (words == 1)
        return ((FY_GLOBAL uint32_t *)to)[at] = ((const FY_GLOBAL uint32_t *)from)[source];
    const uint64_t low = out[2 * at] = in[2 * source];
    return low | (out[2 * at + 1] = in[2 * source + 1]);
}

#endif
