/* From a position along an axis to a spline's taps, for kernels and for the host's tables. The
 * weights are a template over T. */
#ifndef FY_IMAGE_SPLINE_H
#define FY_IMAGE_SPLINE_H

#include "image/border.h"
#include "image/resample_arguments.h"

/* A float would be a thousandth of a pixel out on a large image. */
#if FY_FP64
typedef double position;
#define ONE_PIXEL 1.0
#define FARTHEST 9223372036854775808.0
#define IS_FINITE(at) ((at) - (at) == 0)
#define WHOLE_PIXELS(at) ((int32_t)(at))
#define AFTER_PERIODS(at, period) ((at) - (period) * (double)(int64_t)((at) / (period)))
#else
typedef int64_t position;
#define ONE_PIXEL ((int64_t)1 << WARP_FRACTION_BITS)
#define FARTHEST ((int64_t)1 << 61)
#define IS_FINITE(at) ((at) > -2 * FARTHEST + FARTHEST / 2 && (at) < 2 * FARTHEST - FARTHEST / 2)
#define WHOLE_PIXELS(at) ((int32_t)((at) >> WARP_FRACTION_BITS))
#define AFTER_PERIODS(at, period) ((at) % (period))
#endif
#define PIXELS(count) ((position)(count)*ONE_PIXEL)

/* Positions and first taps this low stand for results. */
#define GIVES_CONSTANT (-32)
#define GIVES_NAN (-64)

/* Which of two equal places a fold gives decides the ties of order 0, so they are SciPy's. */
#if FY_GPU_SHAPED
FY_FUNCTION
#else
FY_SLOW_FUNCTION
#endif
position fold_periods(const spline_rule *rule, position at, int64_t length) {
    if (length == 1)
        return 0;
    if (!(at > -FARTHEST && at < FARTHEST))
        return PIXELS(GIVES_CONSTANT);
    const int is_before = at < 0;
    const position end = PIXELS(length);
    const position inner = end - ONE_PIXEL;
    if (rule->border == IMAGE_WRAP) {
        const position period = rule->ends_at_centres ? inner : end;
        at = AFTER_PERIODS(at, period) + (is_before ? period : 0);
    } else if (rule->border == IMAGE_MIRROR) {
        at = AFTER_PERIODS(at, 2 * inner);
        at = is_before ? (at <= -inner ? at + 2 * inner : -at) : at >= end ? 2 * inner - at : at;
    } else {
        if (at != -2 * end)
            at = AFTER_PERIODS(at, 2 * end);
        at = is_before   ? (at < -end ? at + 2 * end : -at - ONE_PIXEL)
             : at >= end ? 2 * end - at - ONE_PIXEL
                         : at;
    }
    /* Beyond 2^53, rounding may leave it anywhere. */
    return at >= -ONE_PIXEL && at <= end ? at : 0;
}

/* Brings a position to within a few pixels of the image. */
FY_FUNCTION position fold_position(const spline_rule *rule, position at, int64_t length) {
    const position last = PIXELS(length - 1);
    if (at >= 0 && at <= last)
        return at;
    if (rule->border != IMAGE_CONSTANT && rule->border != IMAGE_NEAREST)
        return fold_periods(rule, at, length);
    if (rule->border == IMAGE_CONSTANT && rule->ends_at_centres)
        return PIXELS(GIVES_CONSTANT);
    if (!IS_FINITE(at) && rule->order > 0)
        return PIXELS(GIVES_NAN);
    const position reach = PIXELS(rule->order + 1) / 2;
    if (at >= -reach && at < last + reach)
        return at;
    const int64_t beyond = (rule->order + 1) / 2;
    return PIXELS(rule->border == IMAGE_CONSTANT ? GIVES_CONSTANT
                  : at > 0                       ? length - 1 + beyond
                                                 : -beyond);
}

/* A spline of even order has its knots between the pixels. */
FY_FUNCTION position from_knots(position at, int order) {
    return at + (order % 2 ? 0 : ONE_PIXEL / 2);
}

#endif

/* The first tap for a folded position, and how far that lies beyond a knot. */
FY_FUNCTION int32_t FY_NAME(first_tap)(position at, int order, T *fraction) {
    at = from_knots(at, order);
    int32_t whole = WHOLE_PIXELS(at);
    whole -= at < PIXELS(whole);
    *fraction = (T)(at - PIXELS(whole)) / (T)ONE_PIXEL;
    return whole - order / 2;
}

/* De Boor's recurrence, for `count` fractions side by side: tap t has weights[t * count + i]. */
FY_FUNCTION void FY_NAME(spline_weights)(const T *FY_RESTRICT fractions, int count, int order,
                                         T *FY_RESTRICT weights) {
    const T slope = order > 0 ? 1 : 0;
    for (int i = 0; i < count; i++) {
        weights[i] = 1 - slope * fractions[i];
        weights[count + i] = fractions[i];
    }
    for (int degree = 2; degree <= order; degree++) {
        T *carried = weights + degree * count;
        const T scale = 1 / (T)degree;
        for (int i = 0; i < count; i++)
            carried[i] = 0;
        for (int tap = 0; tap < degree; tap++) {
            T *own = weights + tap * count;
            FY_INDEPENDENT for (int i = 0; i < count; i++) {
                const T share = own[i] * scale;
                own[i] = carried[i] + ((T)(tap + 1) - fractions[i]) * share;
                carried[i] = ((T)(degree - 1 - tap) + fractions[i]) * share;
            }
        }
    }
}
