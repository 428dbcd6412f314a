/* Copies boxes of elements between a tensor, in its stored type, and a CPU's scratch memory. */
#include "conv/arguments.h"
#include "matmul/arguments.h"

#include "matmul/registers.h"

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

/* How a line can be copied. All but the first are contiguous where they arrive. */
#define CONV_SCATTERED 0
#define CONV_WHOLE 1     /* contiguous, and at least a vector long */
#define CONV_ALTERNATE 2 /* as long, from every other element */
#define CONV_SPACED 3    /* as long, with any other stride */
#define CONV_SHORT 4     /* contiguous, and one to two times CONV_SHORT_LINE long */
#define CONV_SHORT_LINE 4

/* Most lines are a few vectors long, and entering an unrolled loop would cost more than they do. */
#ifdef __clang__
#define CONV_NO_UNROLL _Pragma("unroll 1")
#else
#define CONV_NO_UNROLL
#endif

FY_FUNCTION int conv_line_kind(conv_side line, int lanes) {
    if (line.to != 1)
        return CONV_SCATTERED;
    if (line.count >= lanes)
        return line.from == 1 ? CONV_WHOLE : line.from == 2 ? CONV_ALTERNATE : CONV_SPACED;
    int is_short = line.count >= CONV_SHORT_LINE && line.count / 2 < CONV_SHORT_LINE;
    return is_short && line.from == 1 ? CONV_SHORT : CONV_SCATTERED;
}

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

/* A vector of elements that lie `step` apart. It reads nothing after the last. */
FY_FUNCTION VECTOR FY_NAME(load_spaced)(FY_GLOBAL const T *from, int64_t step, int kind) {
    if (kind == CONV_WHOLE || LANES == 1)
        return FY_NAME(load_vector)(from);
    FY_NAME(conv_lanes) result;
    if (kind == CONV_SPACED) {
        FY_UNROLL for (int i = 0; i < LANES; i++) result.lanes[i] = from[i * step];
        return result.vector;
    }
    FY_NAME(conv_lanes) low;
    FY_NAME(conv_lanes) high;
    low.vector = FY_NAME(load_vector)(from);
    high.vector = FY_NAME(load_vector)(from + LANES - 1);
    FY_UNROLL for (int i = 0; i < LANES; i++) {
        int lane = 2 * i;
        result.lanes[i] = lane < LANES ? low.lanes[lane] : high.lanes[lane - LANES + 1];
    }
    return result.vector;
}

FY_FUNCTION void FY_NAME(copy_short)(FY_GLOBAL T *FY_RESTRICT to,
                                     FY_GLOBAL const T *FY_RESTRICT from) {
    T values[CONV_SHORT_LINE];
    FY_UNROLL for (int i = 0; i < CONV_SHORT_LINE; i++) values[i] = from[i];
    FY_UNROLL for (int i = 0; i < CONV_SHORT_LINE; i++) to[i] = values[i];
}

/* The last piece of a line overlaps the one before, so that no tail is left. */
FY_FUNCTION void FY_NAME(copy_line)(FY_GLOBAL T *to, FY_GLOBAL const T *from, conv_side line,
                                    int kind) {
    if (kind == CONV_SHORT) {
        int64_t last = line.count - CONV_SHORT_LINE;
        FY_NAME(copy_short)(to, from);
        FY_NAME(copy_short)(to + last, from + last);
        return;
    }
    int64_t step = kind == CONV_WHOLE ? 1 : kind == CONV_ALTERNATE ? 2 : line.from;
    int64_t last = line.count - LANES;
    CONV_NO_UNROLL for (int64_t i = 0; i < last; i += LANES) {
        FY_NAME(store_vector)(to + i, FY_NAME(load_spaced)(from + i * step, step, kind));
    }
    FY_NAME(store_vector)(to + last, FY_NAME(load_spaced)(from + last * step, step, kind));
}

FY_FUNCTION void FY_NAME(move_line)(FY_GLOBAL void *FY_RESTRICT to, int64_t target,
                                    FY_GLOBAL const void *FY_RESTRICT from, int64_t source,
                                    conv_side line, int conversion, int kind) {
    if (kind == CONV_SCATTERED) {
        for (int64_t i = 0; i < line.count; i++)
            FY_NAME(move_element)
        (to, target + i * line.to, from, source + i * line.from, conversion);
    } else if (conversion != CONV_COPY) {
        for (int64_t i = 0; i < line.count; i++)
            FY_NAME(move_element)(to, target + i, from, source + i, conversion);
    } else {
        FY_NAME(copy_line)
        ((FY_GLOBAL T *)to + target, (FY_GLOBAL const T *)from + source, line, kind);
    }
}

FY_FUNCTION void FY_NAME(move_lines)(FY_GLOBAL void *to, int64_t target, FY_GLOBAL const void *from,
                                     int64_t source, conv_box box, int conversion, int kind) {
    for (int64_t i = 0; i < box.outer.count; i++) {
        for (int64_t j = 0; j < box.middle.count; j++) {
            int64_t out = target + i * box.outer.to + j * box.middle.to;
            int64_t in = source + i * box.outer.from + j * box.middle.from;
            FY_NAME(move_line)(to, out, from, in, box.inner, conversion, kind);
        }
    }
}

/* Each call below has constant last arguments, and so becomes a loop of its own. */
FY_SLOW_FUNCTION void FY_NAME(move_box)(FY_GLOBAL void *to, int64_t target,
                                        FY_GLOBAL const void *from, int64_t source,
                                        const conv_box *given, int conversion) {
    int kind = conv_line_kind(given->inner, LANES);
    conv_box box = kind == CONV_SCATTERED ? conv_turn_box(*given, LANES) : *given;
    if (conversion == CONV_COPY && kind == CONV_WHOLE)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_COPY, CONV_WHOLE);
    else if (conversion == CONV_COPY && kind == CONV_ALTERNATE)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_COPY, CONV_ALTERNATE);
    else if (conversion == CONV_COPY && kind == CONV_SPACED)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_COPY, CONV_SPACED);
    else if (conversion == CONV_COPY && kind == CONV_SHORT)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_COPY, CONV_SHORT);
    else if (conversion == CONV_COPY || FY_BITS == 64)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_COPY, CONV_SCATTERED);
    else if (conversion == CONV_WIDEN_F16 && kind == CONV_WHOLE)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_WIDEN_F16, CONV_WHOLE);
    else if (conversion == CONV_WIDEN_BF16 && kind == CONV_WHOLE)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_WIDEN_BF16, CONV_WHOLE);
    else if (conversion == CONV_NARROW_F16 && kind == CONV_WHOLE)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_NARROW_F16, CONV_WHOLE);
    else if (conversion == CONV_NARROW_BF16 && kind == CONV_WHOLE)
        FY_NAME(move_lines)(to, target, from, source, box, CONV_NARROW_BF16, CONV_WHOLE);
    else
        FY_NAME(move_lines)(to, target, from, source, box, conversion, CONV_SCATTERED);
}

/* It may fill up to the next multiple of a vector. */
FY_FUNCTION void FY_NAME(fill_vectors)(FY_GLOBAL T *to, int64_t count, T value) {
    for (int64_t i = 0; i < count; i += LANES)
        FY_NAME(store_vector)(to + i, ZERO_VECTOR + value);
}
