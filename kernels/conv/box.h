/* Copies boxes of elements between a tensor, in its stored type, and a CPU's scratch memory. */
#include "conv/arguments.h"
#include "gemm/arguments.h"

#include "gemm/registers.h"

#ifndef FY_CONV_BOX_H
#define FY_CONV_BOX_H

typedef struct {
    int64_t count;
    int64_t to; /* strides, in elements */
    int64_t from;
} conv_side;

typedef struct {
    conv_side outer;
    conv_side middle;
    conv_side inner;
} conv_box;

#define CONV_COPY 0
#define CONV_WIDEN_F16 CONV_STORED_F16
#define CONV_WIDEN_BF16 CONV_STORED_BF16
#define CONV_NARROW_F16 (-CONV_STORED_F16)
#define CONV_NARROW_BF16 (-CONV_STORED_BF16)

/* Lines too short for a vector give way to the longest side. */
FY_FUNCTION conv_box conv_turn_box(conv_box box, int lanes) {
    conv_box turned = box;
    if (box.inner.count >= lanes)
        return box;
    if (box.outer.count > FY_MAX(box.middle.count, box.inner.count)) {
        turned.outer = box.inner;
        turned.inner = box.outer;
    } else if (box.middle.count > box.inner.count) {
        turned.middle = box.inner;
        turned.inner = box.middle;
    }
    return turned;
}

#endif

typedef union {
    VECTOR vector;
    T lanes[LANES];
} FY_NAME(conv_lanes);

FY_FUNCTION void FY_NAME(move_element)(FY_GLOBAL void *FY_RESTRICT to, int64_t target,
                                       FY_GLOBAL const void *FY_RESTRICT from, int64_t source,
                                       int conversion) {
    FY_GLOBAL const T *wide = (FY_GLOBAL const T *)from;
    FY_GLOBAL const uint16_t *narrow = (FY_GLOBAL const uint16_t *)from;
    if (conversion == CONV_COPY)
        ((FY_GLOBAL T *)to)[target] = wide[source];
    else if (conversion == CONV_WIDEN_F16)
        ((FY_GLOBAL T *)to)[target] = fy_widen_f16(narrow[source]);
    else if (conversion == CONV_WIDEN_BF16)
        ((FY_GLOBAL T *)to)[target] = fy_widen_bf16(narrow[source]);
    else if (conversion == CONV_NARROW_F16)
        ((FY_GLOBAL uint16_t *)to)[target] = fy_narrow_f16((float)wide[source]);
    else
        ((FY_GLOBAL uint16_t *)to)[target] = fy_narrow_bf16((float)wide[source]);
}

/* A vector of elements that lie `step` apart, which is 1 or 2. It reads nothing after the last. */
FY_FUNCTION VECTOR FY_NAME(load_spaced)(FY_GLOBAL const T *from, int step) {
    if (step == 1 || LANES == 1)
        return FY_NAME(load_vector)(from);
    FY_NAME(conv_lanes) low;
    FY_NAME(conv_lanes) high;
    FY_NAME(conv_lanes) result;
    low.vector = FY_NAME(load_vector)(from);
    high.vector = FY_NAME(load_vector)(from + LANES - 1);
    FY_UNROLL for (int i = 0; i < LANES; i++) {
        int lane = 2 * i;
        result.lanes[i] = lane < LANES ? low.lanes[lane] : high.lanes[lane - LANES + 1];
    }
    return result.vector;
}

/* With a `step` of 0 the line has any strides. Otherwise that is its stride in `from`, its stride
 * in `to` is 1, and it fills a vector; the last vector overlaps the one before. */
FY_FUNCTION void FY_NAME(move_line)(FY_GLOBAL void *FY_RESTRICT to, int64_t target,
                                    FY_GLOBAL const void *FY_RESTRICT from, int64_t source,
                                    conv_side line, int conversion, int step) {
    if (step == 0) {
        for (int64_t i = 0; i < line.count; i++)
            FY_NAME(move_element)
            (to, target + i * line.to, from, source + i * line.from, conversion);
    } else if (conversion != CONV_COPY) {
        for (int64_t i = 0; i < line.count; i++)
            FY_NAME(move_element)(to, target + i, from, source + i, conversion);
    } else {
        FY_GLOBAL T *out = (FY_GLOBAL T *)to + target;
        FY_GLOBAL const T *in = (FY_GLOBAL const T *)from + source;
        int64_t last = line.count - LANES;
        for (int64_t i = 0; i < line.count; i += LANES) {
            int64_t at = FY_MIN(i, last);
            FY_NAME(store_vector)(out + at, FY_NAME(load_spaced)(in + at * step, step));
        }
    }
}

FY_FUNCTION void FY_NAME(move_lines)(FY_GLOBAL void *to, int64_t target, FY_GLOBAL const void *from,
                                     int64_t source, conv_box box, int conversion, int step) {
    for (int64_t i = 0; i < box.outer.count; i++) {
        for (int64_t j = 0; j < box.middle.count; j++) {
            int64_t out = target + i * box.outer.to + j * box.middle.to;
            int64_t in = source + i * box.outer.from + j * box.middle.from;
            FY_NAME(move_line)(to, out, from, in, box.inner, conversion, step);
        }
    }
}

/* Each call below has constant last arguments, and so becomes a loop of its own. */
FY_SLOW_FUNCTION void FY_NAME(move_box)(FY_GLOBAL void *to, int64_t target,
                                        FY_GLOBAL const void *from, int64_t source,
                                        const conv_box *given, int conversion) {
    conv_box box = conv_turn_box(*given, LANES);
    int64_t step = box.inner.count >= LANES && box.inner.to == 1 ? box.inner.from : 0;
    if (conversion == CONV_COPY && step == 1)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_COPY, 1);
    else if (conversion == CONV_COPY && step == 2)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_COPY, 2);
    else if (conversion == CONV_COPY || FY_BITS == 64)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_COPY, 0);
    else if (conversion == CONV_WIDEN_F16 && step == 1)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_WIDEN_F16, 1);
    else if (conversion == CONV_WIDEN_BF16 && step == 1)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_WIDEN_BF16, 1);
    else if (conversion == CONV_NARROW_F16 && step == 1)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_NARROW_F16, 1);
    else if (conversion == CONV_NARROW_BF16 && step == 1)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_NARROW_BF16, 1);
    else
        FY_NAME(move_lines)(to, target, from, source, box, conversion, 0);
}

/* It may fill up to the next multiple of a vector. */
FY_FUNCTION void FY_NAME(fill_vectors)(FY_GLOBAL T *to, int64_t count, T value) {
    for (int64_t i = 0; i < count; i += LANES)
        FY_NAME(store_vector)(to + i, ZERO_VECTOR + value);
}
