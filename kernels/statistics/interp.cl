/* Linear interpolation in a table, in either shape. */
/* host types: f32 f64 */
#include "statistics/interp_arguments.h"

/* A CPU runs several searches in step, so that their loads overlap. */
#if FY_GPU_SHAPED
#define QUERIES 1
#else
#define QUERIES 64
#endif

/* For each query, the last of `span` points from `first` that is not above it, or else `first`. */
FY_FUNCTION void FY_NAME(locate)(const FY_GLOBAL T *points, int64_t first, int64_t span, int count,
                                 const T *queries, int64_t *places) {
    for (int i = 0; i < count; i++)
        places[i] = first;
    for (; span > 1; span -= span / 2) {
        int64_t step = span / 2;
        for (int i = 0; i < count; i++)
            places[i] += step & -(int64_t)(points[places[i] + step] <= queries[i]);
    }
}

/* An infinite value makes the line NaN as seen from its own end, but not from the other. */
FY_FUNCTION T FY_NAME(on_line)(T x, T x0, T x1, T y0, T y1) {
    T slope = (y1 - y0) / (x1 - x0);
    T y = slope * (x - x0) + y0;
    if (y == y)
        return y;
    y = slope * (x - x1) + y1;
    return y != y && y0 == y1 ? y0 : y;
}

FY_ENTRY(interpolate)
(fy_work work, interp_arguments s, const FY_GLOBAL T *x, const FY_GLOBAL T *points,
 const FY_GLOBAL T *values, const FY_GLOBAL T *left, const FY_GLOBAL T *right, FY_GLOBAL T *out) {
    int64_t end = FY_MIN(s.count, (work.group + 1) * s.chunk);
    int64_t last = s.length - 1;
    T lowest = points[0];
    T highest = points[last];
    for (int64_t at = work.group * s.chunk + work.item; at < end; at += QUERIES * work.items) {
        int count = (int)FY_MIN(QUERIES, end - at);
        T queries[QUERIES];
        int64_t places[QUERIES];
        for (int i = 0; i < count; i++)
            queries[i] = x[at + i];
        int64_t bounds[2] = {0, last};
#if !FY_GPU_SHAPED
        /* Queries often come in order, and then few points lie between their extremes. */
        T extremes[2] = {FY_MIN(queries[0], queries[count - 1]),
                         FY_MAX(queries[0], queries[count - 1])};
        int inside = 0;
        for (int i = 0; i < count; i++)
            inside += (queries[i] >= extremes[0]) & (queries[i] <= extremes[1]);
        if (inside == count)
            FY_NAME(locate)(points, 0, s.length, 2, extremes, bounds);
#endif
        FY_NAME(locate)(points, bounds[0], bounds[1] - bounds[0] + 1, count, queries, places);
        for (int64_t part = 0; part < s.parts; part++)
            for (int i = 0; i < count; i++) {
                T query = queries[i];
                int64_t place = places[i];
                const FY_GLOBAL T *near = values + place * s.parts + part;
                T y = near[0];
                if (query > points[place] && place < last)
                    y = FY_NAME(on_line)(query, points[place], points[place + 1], y, near[s.parts]);
                else if (query < lowest)
                    y = left[part];
                else if (query > highest)
                    y = right[part];
                else if (query != query && last > 0)
                    y = part == 0 ? query : 0;
                out[(at + i) * s.parts + part] = y;
            }
    }
}
