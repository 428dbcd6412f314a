/* From a block's positions to its first taps, their fractions, and their places in the image. */

/* What is known of a block. A deep one lies so far inside that no load needs a test. */
#define BLOCK_IS_CONSTANT 0
#define BLOCK_IS_ANYWHERE 1
#define BLOCK_IS_DEEP 2
#define DEPTH_BEFORE (ORDER / 2)
#define DEPTH_AFTER(axis) (ORDER / 2 + 1 + ((axis) == 2 ? WHOLE_PIXEL_BYTES : 0))

#if HAS_SHORT_CUT
/* These two split a deep block's positions as the doubles do, in half the lanes. */
FY_FUNCTION int FY_NAME(split_listed)(const warp_arguments *s, const FY_GLOBAL float *listed,
                                      int axis, int32_t *FY_RESTRICT first_taps,
                                      T *FY_RESTRICT fractions) {
    /* Floats that are not negative are in the order of their bits. */
    const int64_t last = s->image.lengths[axis] - 1 - s->padding - DEPTH_AFTER(axis);
    const uint32_t least = fy_bits_of_f32((T)DEPTH_BEFORE);
    const uint32_t most = fy_bits_of_f32((T)FY_MAX(FY_MIN(last, 1 << 22), 0));
    const int32_t shift = (int32_t)s->padding - ORDER / 2;
    uint32_t strays = last < DEPTH_BEFORE;
    for (int i = 0; i < BLOCK; i++) {
        const uint32_t bits = fy_bits_of_f32(listed[i]);
        const uint32_t kept = FY_MIN(FY_MAX(bits, least), most);
        const int32_t whole = (int32_t)fy_f32_of_bits(kept);
        strays |= bits ^ kept;
        first_taps[i] = whole + shift;
        fractions[i] = fy_f32_of_bits(kept) - (T)whole;
    }
    if (ORDER % 2 == 0)
        for (int i = 0; i < BLOCK; i++) {
            const int32_t carry = fractions[i] >= K(0.5);
            first_taps[i] += carry;
            fractions[i] += K(0.5) - (T)carry;
        }
    return strays == 0;
}

/* It gives up near a knot, where rounding could put a position on the wrong side. */
FY_FUNCTION int FY_NAME(split_affine)(const WARP_LOADS *loads, position start, int order, int axis,
                                      int32_t *FY_RESTRICT first_taps, T *FY_RESTRICT fractions) {
    T part;
    const int32_t first = FY_NAME(first_tap)(start, order, &part) - 1;
    uint32_t farthest = 0;
    for (int i = 0; i < BLOCK; i++) {
        const T sum = part + 1 + loads->part_steps[axis][i];
        first_taps[i] = first + loads->whole_steps[axis][i] + (int32_t)sum;
        fractions[i] = sum - (T)(int32_t)sum;
        farthest = FY_MAX(farthest, fy_bits_of_f32(M(fabs)(fractions[i] - K(0.5))));
    }
    return farthest < fy_bits_of_f32(K(0.499998));
}
#endif

STAGE void FY_NAME(split_exactly)(const warp_arguments *s, const FY_GLOBAL void *positions,
                                  const warp_place *place, int axis,
                                  int32_t *FY_RESTRICT first_taps, T *FY_RESTRICT fractions) {
    position at[BLOCK];
    find_positions(s, positions, place, axis, at);
    const int order = ORDER;
    const position last = PIXELS(s->image.lengths[axis] - 1);
    const position knot = from_knots(0, order);
    const position margin = PIXELS(s->margin);
    int64_t is_outside = 0;
    for (int i = 0; i < BLOCK; i++) {
        position inside = at[i] > margin ? at[i] : margin;
        inside = inside < last - margin ? inside : last - margin;
        is_outside |= inside != at[i] ? -1 : 0;
        const int32_t whole = WHOLE_PIXELS(inside + knot);
        first_taps[i] = whole - order / 2;
        fractions[i] = (T)(inside + knot - PIXELS(whole)) / (T)ONE_PIXEL;
    }
    if (!is_outside || (order == 0 && s->rule.border == IMAGE_NEAREST))
        return;
    if (s->rule.border == IMAGE_CONSTANT && s->rule.ends_at_centres) {
        for (int i = 0; i < BLOCK; i++)
            first_taps[i] = (at[i] >= 0) & (at[i] <= last) ? first_taps[i] : GIVES_CONSTANT;
        return;
    }
    for (int i = 0; i < place->count; i++)
        if (margin > 0 ? !IS_FINITE(at[i]) : !(at[i] >= 0 && at[i] <= last)) {
            const position folded = fold_position(&s->rule, at[i], s->image.lengths[axis]);
            first_taps[i] = FY_NAME(first_tap)(folded, order, &fractions[i]);
        }
}

/* Splits the positions along an axis, and says what it has learnt of the block. */
FY_FUNCTION int FY_NAME(split_block)(const warp_arguments *s, const WARP_LOADS *loads,
                                     const FY_GLOBAL void *positions, const warp_place *place,
                                     int axis, int32_t *first_taps, T *fractions) {
    int is_deep = 0;
    if (s->position_type == WARP_AFFINE) {
        const position last = PIXELS(s->image.lengths[axis] - 1);
        const position reach = PIXELS(SPLINE_MOST_TAPS / 2);
        const position start = affine_position(s, place, axis, 0);
        const position end = affine_position(s, place, axis, BLOCK - 1);
        const position least = FY_MIN(start, end);
        const position most = FY_MAX(start, end);
        if (s->rule.border == IMAGE_CONSTANT && (most < -reach || least > last + reach))
            return BLOCK_IS_CONSTANT;
        is_deep = least >= PIXELS(DEPTH_BEFORE) && most <= last - PIXELS(DEPTH_AFTER(axis));
#if HAS_SHORT_CUT
        if (is_deep && most - least < LONGEST_STEP &&
            FY_NAME(split_affine)(loads, start, ORDER, axis, first_taps, fractions))
            return BLOCK_IS_DEEP;
    } else if (s->position_type == IMAGE_F32 && place->count == BLOCK) {
        const FY_GLOBAL float *listed =
            (const FY_GLOBAL float *)positions + listed_at(s, place, axis);
        if (FY_NAME(split_listed)(s, listed, axis, first_taps, fractions))
            return BLOCK_IS_DEEP;
#endif
    }
    (void)loads;
    FY_NAME(split_exactly)(s, positions, place, axis, first_taps, fractions);
    return is_deep ? BLOCK_IS_DEEP : BLOCK_IS_ANYWHERE;
}

/* The place of each pixel's first tap, in bytes for a copy; or 0, with a mark in `at_edge`. It
 * counts the marks, and leaves `at_edge` alone for a deep block. */
STAGE int FY_NAME(find_offsets)(const warp_arguments *s, const WARP_LOADS *loads,
                                const WARP_BLOCK *block, int is_deep, uint32_t *FY_RESTRICT offsets,
                                int32_t *FY_RESTRICT at_edge) {
    const int64_t *lengths = s->image.lengths;
    const int32_t *z = block->first_taps[0];
    const int32_t *y = block->first_taps[1];
    const int32_t *x = block->first_taps[2];
    const uint32_t pixel = (uint32_t)(s->image.channels * loads->unit);
    const uint32_t row = pixel * (uint32_t)lengths[2];
    const uint32_t slice = row * (uint32_t)lengths[1];
    for (int i = 0; i < BLOCK; i++)
        offsets[i] = (uint32_t)z[i] * slice + (uint32_t)y[i] * row + (uint32_t)x[i] * pixel;
    const int32_t safest = loads->safest;
    if (is_deep && safest >= 0)
        return 0;
    const int32_t depth = (int32_t)lengths[0] - TAPS_ALONG(0);
    const int32_t height = (int32_t)lengths[1] - TAPS_ALONG(1);
    const int32_t width = (int32_t)lengths[2] - TAPS_ALONG(2);
    int marks = 0;
    for (int i = 0; i < BLOCK; i++) {
        const int32_t spare = (int32_t)((uint32_t)safest - offsets[i]) | safest;
        const int32_t is_edge =
            (z[i] | y[i] | x[i] | (depth - z[i]) | (height - y[i]) | (width - x[i]) | spare) < 0;
        offsets[i] &= (uint32_t)is_edge - 1;
        at_edge[i] = is_edge;
        marks += is_edge;
    }
    return marks;
}
