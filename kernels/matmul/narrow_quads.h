/* The quads of an operand that is narrower than T. They stay as loaded until their use. */

FY_FUNCTION void advance_narrow(operand *x, int64_t elements) {
    x->bytes += FORM_OFFSET(x->form, x->place + elements);
    x->place = GEMM_IN_BLOCKS(x->form) ? (int)((x->place + elements) & (BLOCK_VALUES - 1)) : 0;
}

/* Gives a or b, which begins at element 0, its form, and moves it to another element. */
FY_FUNCTION operand moved_to(operand x, int64_t index, int is_b) {
    x.form = is_b ? GEMM_B_FORM : GEMM_A_FORM;
    x.bytes = (FY_GLOBAL const uint8_t *)x.next;
    x.place = 0;
    if (GEMM_IN_BLOCKS(x.form))
        x.along_steps = x.is_whole = 1;
    if (x.form == GEMM_PLAIN)
        x.next += index;
    else
        advance_narrow(&x, index);
    return x;
}

/* Blocks are aligned only to two bytes, which the launcher sees to, and are read in such pairs. */
#define SCALE_BITS(block) (*(FY_GLOBAL const uint16_t *)(block))

FY_FUNCTION FY_GLOBAL const uint16_t *pairs_of_block(FY_GLOBAL const uint8_t *block, int form,
                                                     int place) {
    return (FY_GLOBAL const uint16_t *)(block + BLOCK_SCALE_BYTES +
                                        BLOCK_BYTE_OF(FORM_BITS(form), place));
}

/* Lanes lie `stride` apart from element `at`, and those beyond `last` repeat it. */
FY_FUNCTION void load_narrow(quad *q, const operand *x, GEMM_INDEX at, GEMM_INDEX stride,
                             int last) {
    FY_GLOBAL const uint8_t *from = x->bytes + FORM_OFFSET(x->form, x->place + at);
    if (GEMM_IN_BLOCKS(x->form)) {
        const int place = (int)((x->place + at) & (BLOCK_VALUES - 1));
        q->narrow[0] = pairs_of_block(from, x->form, place)[0];
        q->narrow[1] = pairs_of_block(from, x->form, place)[1];
        q->narrow[2] = SCALE_BITS(from);
        q->narrow[3] = (uint32_t)place;
    } else if (!x->is_whole) {
        EACH_LANE q->narrow[lane] =
            stored_bits(from + FORM_OFFSET(x->form, FY_MIN(lane, last) * stride), x->form);
    } else if (FORM_BITS(x->form) == 16) {
        /* Mesa 22.3 crashes on a struct that is copied from a pointer to bytes. */
        const uint64_t halves = *(FY_GLOBAL const uint64_t *)from;
        q->narrow[0] = (uint32_t)halves;
        q->narrow[1] = (uint32_t)(halves >> 32);
    } else {
        q->narrow[0] = *(FY_GLOBAL const uint32_t *)from;
    }
}

FY_FUNCTION T narrow_lane(const quad *q, int lane, const operand *x) {
    const int bits = FORM_BITS(x->form);
    if (GEMM_IN_BLOCKS(x->form)) {
        const int value = BLOCK_INTEGER(bits, q->narrow[lane / 2] >> lane % 2 * 8, q->narrow[3]);
        return (T)(fy_widen_f16((uint16_t)q->narrow[2]) * (float)value);
    }
    const uint32_t stored =
        x->is_whole ? q->narrow[lane * bits / 32] >> lane * bits % 32 : q->narrow[lane];
    const uint32_t word = widened_bits(stored, x->form, FY_IS_REAL);
    return FY_IS_REAL ? (T)fy_f32_of_bits(word) : (T)word;
}
