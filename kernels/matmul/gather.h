/* Widens elements that no vector can load, as they are scattered or too few. None is in a block. */
#ifndef FY_GEMM_GATHER_H
#define FY_GEMM_GATHER_H

#include "matmul/widen.h"

/* A vector for each step, whose lanes are up to WIDE lines. The last stands in for any missing. */
typedef struct {
    FY_GLOBAL const uint8_t *first;
    int64_t lines;
    int64_t line_pitch; /* in bytes */
    int64_t steps;
    int64_t step_pitch;
} scattered;

FY_FUNCTION wide gathered(FY_GLOBAL const uint8_t *from, const int64_t *offsets, int form,
                          int floats) {
#if WIDE == 1
    return OF_WORDS(widened_bits(stored_bits(from + offsets[0], form), form, floats));
#else
#if WIDE == 8
#define OF_EACH_LANE(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#else
#define OF_EACH_LANE(F) F(0), F(1), F(2), F(3)
#endif
#define LANE_HALF(lane) (uint16_t) stored_bits(from + offsets[lane], form)
#define LANE_WORD(lane) widened_bits(stored_bits(from + offsets[lane], form), form, 0)
    if (FORM_BITS(form) == 16) {
        const stored_halves halves = {OF_EACH_LANE(LANE_HALF)};
        return form == GEMM_F16 ? widen_f16(halves) : OF_WORDS(WIDEN_U16(halves) << 16);
    }
    const wide_words words = {OF_EACH_LANE(LANE_WORD)};
    return floats && form != GEMM_PLAIN ? TO_FLOATS((wide_integers)words) : OF_WORDS(words);
#endif
}

/* Stores the vectors `pitch` words apart. */
FY_SLOW_FUNCTION NO_VECTORS void gather_steps(FY_GLOBAL uint32_t *to, int64_t pitch,
                                              const scattered *shared, int form, int floats) {
    const scattered x = *shared;
    int64_t offsets[WIDE];
    FY_UNROLL for (int i = 0; i < WIDE; i++) offsets[i] = FY_MIN(i, x.lines - 1) * x.line_pitch;
#define GATHER_STEPS(constant)                     \
    for (int64_t step = 0; step < x.steps; step++) \
    store_wide(to + step * pitch,                  \
               gathered(x.first + step * x.step_pitch, offsets, constant, floats))
    IF_FORM(form, GEMM_PLAIN, GATHER_STEPS)
    WITH_HALF_FORM(form, GATHER_STEPS)
    WITH_INTEGER_FORM(form, GATHER_STEPS)
}

/* Widens `count` elements that lie `stride` apart, from number `index` on. */
FY_SLOW_FUNCTION NO_VECTORS void widen_run(FY_GLOBAL uint32_t *to, FY_GLOBAL const uint8_t *first,
                                           int64_t index, int64_t stride, int64_t count, int form,
                                           int floats) {
    const int64_t whole = count - count % WIDE;
    FY_GLOBAL const uint8_t *from = first + FORM_OFFSET(form, index);
    if (stride == 1) {
#define WIDEN_VECTORS(constant)                        \
    for (int64_t done = 0; done < whole; done += WIDE) \
    store_wide(to + done, load_widened(from, done, constant, floats))
        IF_FORM(form, GEMM_PLAIN, WIDEN_VECTORS)
        WITH_HALF_FORM(form, WIDEN_VECTORS)
        WITH_INTEGER_FORM(form, WIDEN_VECTORS)
    } else {
        const int64_t pitch = FORM_OFFSET(form, stride);
        const scattered x = {from, WIDE, pitch, count / WIDE, WIDE * pitch};
        gather_steps(to, WIDE, &x, form, floats);
    }
    for (int64_t done = whole; done < count; done++)
        to[done] = widened_element(from, done * stride, form, floats);
}

#endif
