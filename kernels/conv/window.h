/* Where a window lies, and what pooling makes of it, for both shapes of kernel. */
#include "conv/arguments.h"

#ifndef FY_CONV_WINDOW_H
#define FY_CONV_WINDOW_H

/* Takes the fastest-changing coordinate off an index. Dividing 64 bits is slow, on GPUs above all.
 */
FY_FUNCTION int64_t conv_peel(int64_t *index, int64_t count) {
    int64_t whole = *index;
    *index = (whole | count) >> 32 ? whole / count : (int64_t)((uint32_t)whole / (uint32_t)count);
    return whole - *index * count;
}

FY_FUNCTION int64_t conv_position(const conv_axis *axis, int64_t output, int64_t tap) {
    return output * axis->stride + tap * axis->dilation - axis->padding;
}

FY_FUNCTION int conv_is_input(const conv_geometry *shape, int64_t row, int64_t column) {
    return (uint64_t)row < (uint64_t)shape->rows.input &&
           (uint64_t)column < (uint64_t)shape->columns.input;
}

/* How many of the `count` positions first, first + step, ... lie below the limit. */
FY_FUNCTION int64_t conv_count_below(int64_t first, int64_t step, int64_t count, int64_t limit) {
    if (first >= limit)
        return 0;
    return first + (count - 1) * step < limit ? count : (limit - first + step - 1) / step;
}

/* The taps along one axis that a mean counts. */
FY_FUNCTION int64_t conv_counted_taps(const conv_axis *axis, int64_t output, int operation) {
    int64_t margin = operation == CONV_MEAN ? axis->padding : 0;
    int64_t first = conv_position(axis, output, 0);
    return conv_count_below(first, axis->dilation, axis->taps, axis->input + margin) -
           conv_count_below(first, axis->dilation, axis->taps, -margin);
}

#endif

/* What the padding holds, which is also the result for no taps. */
FY_FUNCTION A FY_NAME(conv_neutral)(int operation) {
    return operation == CONV_MAXIMUM ? (A)fy_f32_of_bits(0xff800000u) : FY_ZERO;
}

FY_FUNCTION A FY_NAME(conv_greater)(A best, A value) {
    A greater = value > best ? value : best;
    return value != value ? value : greater;
}
