/* Single elements of an operand in any of the forms of arguments.h. A widened element is a word:
 * the bits of a float if `floats`, and otherwise an integer. Here a plain one is such a word. */
#ifndef FY_GEMM_FORMS_H
#define FY_GEMM_FORMS_H

#include "matmul/arguments.h"

/* An element that is not in a block, as it is stored. */
FY_FUNCTION uint32_t stored_bits(FY_GLOBAL const uint8_t *at, int form) {
    return FORM_BITS(form) == 32   ? *(FY_GLOBAL const uint32_t *)at
           : FORM_BITS(form) == 16 ? *(FY_GLOBAL const uint16_t *)at
                                   : *at;
}

/* Ignores the bits above the element's. */
FY_FUNCTION uint32_t widened_bits(uint32_t bits, int form, int floats) {
    if (form == GEMM_PLAIN)
        return bits;
    if (FORM_BITS(form) == 16)
        return form == GEMM_F16 ? fy_bits_of_f32(fy_widen_f16((uint16_t)bits)) : bits << 16;
    const int32_t value = form == GEMM_I8 ? (int32_t)(int8_t)bits : (int32_t)(bits & 255);
    return floats ? fy_bits_of_f32((float)value) : (uint32_t)value;
}

FY_FUNCTION uint32_t widened_element(FY_GLOBAL const uint8_t *first, int64_t index, int form,
                                     int floats) {
    FY_GLOBAL const uint8_t *at = first + FORM_OFFSET(form, index);
    if (!GEMM_IN_BLOCKS(form))
        return widened_bits(stored_bits(at, form), form, floats);
    const int place = (int)(index & (BLOCK_VALUES - 1));
    const uint32_t byte = at[BLOCK_SCALE_BYTES + BLOCK_BYTE_OF(FORM_BITS(form), place)];
    const int value = BLOCK_INTEGER(FORM_BITS(form), byte, place);
    return fy_bits_of_f32(fy_widen_f16(BLOCK_SCALE(at)) * (float)value);
}

#endif
