/* What both shapes of the scan share: its arithmetic, and where a segment lies. */
#include "basic/scan_arguments.h"

#ifndef FY_SCAN_SEGMENT_H
#define FY_SCAN_SEGMENT_H

/* Offsets of the first column. */
typedef struct {
    int64_t in;
    int64_t out;
    int64_t total; /* the carry lies `inner` before it */
    int64_t length;
    int is_first;
} scan_segment;

FY_FUNCTION scan_segment scan_segment_at(const scan_arguments *s, int64_t number) {
    int64_t line = s->segments == 1 ? number : number / s->segments;
    int64_t start = (number - line * s->segments) * s->segment;
    int64_t in = (line * s->length + start) * s->inner;
    scan_segment result = {in, in + (line + 1) * s->initial * s->inner, number * s->inner,
                           FY_MIN(s->segment, s->length - start), start == 0};
    return result;
}

#endif

FY_FUNCTION T FY_NAME(combine)(int kind, int is_signed, T a, T b) {
#if FY_IS_INTEGER
    const T flip = (T)is_signed << 63;
    if (kind >= SCAN_MAXIMUM)
        return ((a ^ flip) > (b ^ flip)) == (kind == SCAN_MAXIMUM) ? a : b;
#elif FY_IS_REAL
    if (kind >= SCAN_MAXIMUM)
        return (a != a) | (kind == SCAN_MAXIMUM ? a > b : a < b) ? a : b;
#endif
    (void)is_signed;
    return kind == SCAN_PRODUCT ? FY_MUL(a, b) : FY_ADD(a, b);
}

/* The sum or product of nothing. */
FY_FUNCTION T FY_NAME(empty)(int kind) {
#if FY_IS_COMPLEX
    return FY_NAME(fy_make)((R)kind, 0);
#else
    return (T)kind;
#endif
}

/* What changes nothing that it is combined with. For a sum that is -0, since 0 + -0 is 0. */
FY_FUNCTION T FY_NAME(neutral)(int kind, int is_signed) {
    (void)is_signed;
#if FY_IS_COMPLEX
    return kind == SCAN_PRODUCT ? FY_NAME(empty)(kind) : FY_NAME(fy_make)(-K(0.0), -K(0.0));
#elif FY_IS_REAL
    if (kind >= SCAN_MAXIMUM)
        return kind == SCAN_MAXIMUM ? -FY_INFINITY : FY_INFINITY;
    /* Mesa would turn a choice between 1 and -0 into a conversion, which loses the sign. */
    return M(copysign)((R)kind, (R)kind - K(0.5));
#else
    const T lowest = (T)is_signed << 63;
    return kind == SCAN_MAXIMUM ? lowest : kind == SCAN_MINIMUM ? ~lowest : (T)kind;
#endif
}
