/* Counting set bits, in a form that compilers know for their own instruction. */
#ifndef FY_IMAGE_COUNT_BITS_H
#define FY_IMAGE_COUNT_BITS_H

FY_FUNCTION uint32_t image_count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu;
    return (uint32_t)(bits * 0x0101010101010101u >> 56);
}

#endif
