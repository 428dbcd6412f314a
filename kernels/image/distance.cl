/* One axis of the distance transform in the CPU shape: two sweeps for the first, and for the others
 * the lower envelope of each line's parabolas, on a stack. */
/* host types: f64 */
/* host code: compact */
#include "image/distance_parabolas.h"

#define DISTANCE_NEVER 0x7fffffff

FY_FUNCTION int32_t distance_count_on(int32_t steps, int is_set) {
    return (FY_MIN(steps, DISTANCE_NEVER - 1) + 1) & -(int32_t)(is_set != 0);
}

/* Counts the steps since a pixel of `x` that is 0, down neighbouring lines and then back up. */
FY_FUNCTION void distance_sweep(distance_arguments a, int64_t start, int count, int32_t *counted,
                                const FY_GLOBAL uint8_t *x, FY_GLOBAL int32_t *steps,
                                FY_GLOBAL T *out, FY_GLOBAL int32_t *owners) {
    const T spacing = distance_spacing(&a);
    for (int i = 0; i < count; i++)
        counted[i] = DISTANCE_NEVER;
    for (int64_t at = 0; at < a.length; at++, start += a.inner) {
        FY_INDEPENDENT for (int i = 0; i < count; i++) {
            counted[i] = distance_count_on(counted[i], x[start + i]);
            steps[start + i] = counted[i];
        }
    }
    for (int i = 0; i < count; i++)
        counted[i] = DISTANCE_NEVER;
    for (int32_t at = (int32_t)a.length - 1; at >= 0; at--) {
        start -= a.inner;
        FY_INDEPENDENT for (int i = 0; i < count; i++) {
            counted[i] = distance_count_on(counted[i], steps[start + i]);
            const int32_t least = FY_MIN(counted[i], steps[start + i]);
            const T height = distance_at(spacing, (T)least, 0);
            out[start + i] = least == DISTANCE_NEVER ? DISTANCE_FAR : height;
        }
        for (int i = 0; i < count && a.has_owners; i++)
            owners[start + i] =
                at + (steps[start + i] <= counted[i] ? -steps[start + i] : counted[i]);
    }
}

FY_ENTRY(distance_sweeps)
(fy_work work, distance_arguments a, const FY_GLOBAL uint8_t *x, FY_GLOBAL int32_t *steps,
 FY_GLOBAL T *out, FY_GLOBAL int32_t *owners) {
    const int64_t bands = (a.inner - 1) / a.share + 1;
    const int64_t first = work.group % bands * a.share;
    const int count = (int)FY_MIN(a.share, a.inner - first);
    const int64_t start = work.group / bands * a.length * a.inner + first;
    int32_t counted[DISTANCE_COLUMNS];
    int32_t in_register;
    if (count == 1)
        distance_sweep(a, start, 1, &in_register, x, steps, out, owners);
    else
        distance_sweep(a, start, count, counted, x, steps, out, owners);
}

/* Whether parabola b is nowhere the lowest, between a and c. It needs no division. */
FY_FUNCTION int distance_is_hidden(T weight, T a, T height_a, T b, T height_b, T c, T height_c) {
    return (height_b - height_a) * (c - b) - (height_c - height_b) * (b - a) >
           weight * (b - a) * (c - b) * (c - a);
}

/* Stacks the sites of a line that matter, and gives the index of the top one. */
FY_FUNCTION int distance_stack(const distance_arguments *a, T weight, const FY_GLOBAL T *in,
                               FY_GLOBAL T *sites, FY_GLOBAL T *heights) {
    int top = -1;
    sites[0] = 0;
    heights[0] = DISTANCE_FAR;
    for (int at = 0; at < (int)a->length; at++) {
        const T height = in[at * a->inner];
        if (height == DISTANCE_FAR)
            continue;
        while (top > 0 && distance_is_hidden(weight, sites[top - 1], heights[top - 1], sites[top],
                                             heights[top], (T)at, height))
            top--;
        sites[++top] = (T)at;
        heights[top] = height;
    }
    return top;
}

/* Each stacked site marks the first pixel that it wins, so a pixel's owner is the greatest mark so
 * far. A walk along the stack would take branches that no processor predicts. */
FY_FUNCTION void distance_line(const distance_arguments *a, const FY_GLOBAL T *in, FY_GLOBAL T *out,
                               FY_GLOBAL int32_t *owners, FY_GLOBAL T *sites) {
    const int length = (int)a->length;
    FY_GLOBAL T *heights = sites + length;
    FY_GLOBAL int32_t *marks = (FY_GLOBAL int32_t *)(heights + length);
    const T spacing = distance_spacing(a);
    const T weight = spacing * spacing;
    const int top = distance_stack(a, weight, in, sites, heights);
    for (int at = 0; at < length; at++)
        marks[at] = 0;
    for (int i = 0; i < top; i++) {
        const T slope = weight * (sites[i + 1] - sites[i]);
        const T after =
            (heights[i + 1] - heights[i] + slope * (sites[i] + sites[i + 1] + 2)) / (2 * slope);
        if (after >= (T)length)
            break;
        marks[(int)FY_MAX(after, 0)] = i + 1;
    }
    for (int at = 0, i = 0; at < length; at++) {
        i = FY_MAX(i, marks[at]);
        out[at * a->inner] = distance_at(spacing, (T)at - sites[i], heights[i]);
        if (a->has_owners)
            owners[at * a->inner] = (int32_t)sites[i];
    }
}

FY_ENTRY(distance_lines)
(fy_work work, distance_arguments a, const FY_GLOBAL T *in, FY_GLOBAL T *stacks, FY_GLOBAL T *out,
 FY_GLOBAL int32_t *owners) {
    const int64_t end = FY_MIN((work.group + 1) * a.share, a.outer * a.inner);
    for (int64_t line = work.group * a.share; line < end; line++) {
        const int64_t start = line / a.inner * a.inner * a.length + line % a.inner;
        distance_line(&a, in + start, out + start, owners + start,
                      stacks + work.group * 3 * a.length);
    }
}
