/* From values to blocks and back. */
/* host types: f16 bf16 f32 */
/* host code: compact */
#include "matmul/blocks.h"

#ifndef SMALLEST_INVERTED
#define SMALLEST_INVERTED 1e-37f

/* The first value of the largest magnitude; NaN if any is not finite. */
FY_FUNCTION float extreme_of(const float *values) {
    int32_t largest = 0;
    for (int i = 0; i < BLOCK_VALUES; i++)
        largest = FY_MAX(largest, (int32_t)(fy_bits_of_f32(values[i]) & 0x7fffffffu));
    int first = 0;
    while ((int32_t)(fy_bits_of_f32(values[first]) & 0x7fffffffu) != largest)
        first++;
    return largest < 0x7f800000 ? values[first] : fy_f32_of_bits(0x7fc00000u);
}

/* Halves go away from zero. */
FY_FUNCTION uint8_t byte_of(float scaled) {
    const int whole = (int)scaled;
    return (uint8_t)(whole + (int)(2 * (scaled - (float)whole)));
}

FY_FUNCTION int nibble_of(float value, float inverse) {
    const int rounded = (int)FY_MATH_f32(fma)(value, inverse, 8.5f);
    return FY_MIN(15, rounded);
}

FY_SLOW_FUNCTION void fill_block(FY_GLOBAL uint8_t *FY_RESTRICT block, float *FY_RESTRICT values,
                                 int bits) {
    const float extreme = extreme_of(values);
    const float scale = bits == 8 ? FY_MATH_f32(fabs)(extreme) / 127 : extreme * -0.125f;
    const float inverse = FY_MATH_f32(fabs)(scale) >= SMALLEST_INVERTED ? 1 / scale : 0;
    for (int i = 0; inverse == 0 && i < BLOCK_VALUES; i++)
        values[i] = 0;
    const uint16_t narrow = fy_narrow_f16(scale);
    block[0] = (uint8_t)narrow;
    block[1] = (uint8_t)(narrow >> 8);
    block += BLOCK_SCALE_BYTES;
    if (bits == 8) {
        for (int i = 0; i < BLOCK_VALUES; i++)
            block[i] = byte_of(values[i] * inverse);
        return;
    }
    for (int i = 0; i < BLOCK_VALUES / 2; i++)
        block[i] = (uint8_t)(nibble_of(values[i], inverse) |
                             nibble_of(values[i + BLOCK_VALUES / 2], inverse) << 4);
}
#endif

FY_ENTRY(quantize)
(fy_work work, block_arguments g, FY_GLOBAL uint8_t *blocks, FY_GLOBAL const T *x) {
    const int64_t end = FY_MIN(g.count, (work.group + 1) * g.chunk);
    for (int64_t at = work.group * g.chunk + work.item; at < end; at += work.items) {
        float values[BLOCK_VALUES];
        for (int i = 0; i < BLOCK_VALUES; i++)
            values[i] = FY_WIDEN(x[at * BLOCK_VALUES + i]);
        fill_block(blocks + at * BLOCK_BYTES(g.bits), values, g.bits);
    }
}

/* On a GPU, 16 neighbouring work-items share a block. */
FY_ENTRY(dequantize)
(fy_work work, block_arguments g, FY_GLOBAL T *x, FY_GLOBAL const uint8_t *blocks) {
    const int pairs = BLOCK_VALUES / 2;
    const int team = FY_GPU_SHAPED ? FY_MIN(pairs, work.items) : 1;
    const int64_t end = FY_MIN(g.count, (work.group + 1) * g.chunk);
    for (int64_t at = work.group * g.chunk + work.item / team; at < end; at += work.items / team) {
        FY_GLOBAL const uint8_t *block = blocks + at * BLOCK_BYTES(g.bits);
        FY_GLOBAL const uint8_t *bytes = block + BLOCK_SCALE_BYTES;
        const float scale = fy_widen_f16(BLOCK_SCALE(block));
        FY_GLOBAL const uint8_t *later = bytes + BLOCK_BYTE_OF(g.bits, pairs);
        FY_INDEPENDENT for (int i = work.item % team; i < pairs; i += team) {
            const int first = bytes[i];
            const int second = later[i];
            const int low = BLOCK_INTEGER(g.bits, first, 0);
            const int high = BLOCK_INTEGER(g.bits, second, pairs);
            x[at * BLOCK_VALUES + i] = FY_NARROW(scale * (float)low);
            x[at * BLOCK_VALUES + i + pairs] = FY_NARROW(scale * (float)high);
        }
    }
}
