/* Binary search, and histograms by it, in either shape. */
/* host types: u8 u16 u32 u64 */
#include "index/search_arguments.h"

#include "sort/key.h"

/* A CPU runs several searches in step, so that their loads overlap. */
#if FY_GPU_SHAPED
#define SEARCHES 1
#else
#define SEARCHES 32
#endif

/* The keys of the values from `start`, the last repeated to fill the batch, and for each the number
 * of sorted elements before it. */
FY_FUNCTION void FY_NAME(bisect)(const search_arguments *s, const FY_GLOBAL T *sorted,
                                 const FY_GLOBAL T *values, int64_t start, T *keys,
                                 int64_t *places) {
    sort_order order = s->order;
    T equal_too = s->side == SEARCH_RIGHT;
    T probes[SEARCHES];
    for (int i = 0; i < SEARCHES; i++)
        probes[i] = values[FY_MIN(start + i, s->count - 1)];
    for (int i = 0; i < SEARCHES; i++) {
        keys[i] = FY_NAME(key_of)(order, probes[i]);
        places[i] = 0;
    }
    /* Each answer is among the `left` places from its present one. */
    for (int64_t left = s->length + 1; left > 1; left -= left / 2) {
        int64_t step = left / 2;
        for (int i = 0; i < SEARCHES; i++)
            probes[i] = sorted[places[i] + step - 1];
        for (int i = 0; i < SEARCHES; i++) {
            T probe = FY_NAME(key_of)(order, probes[i]);
            places[i] += step & -(int64_t)((probe < keys[i]) | (equal_too & (probe == keys[i])));
        }
    }
}

FY_ENTRY(search)
(fy_work work, search_arguments s, const FY_GLOBAL T *sorted, const FY_GLOBAL T *values,
 FY_GLOBAL int64_t *out) {
    int64_t end = FY_MIN(s.count, (work.group + 1) * s.chunk);
    for (int64_t at = work.group * s.chunk + work.item; at < end; at += SEARCHES * work.items) {
        T keys[SEARCHES];
        int64_t places[SEARCHES];
        FY_NAME(bisect)(&s, sorted, values, at, keys, places);
        for (int i = 0; i < SEARCHES && at + i < end; i++) {
            int64_t place = places[i];
            if (s.side == SEARCH_EXACT) {
                T found = FY_NAME(key_of)(s.order, sorted[FY_MIN(place, s.length - 1)]);
                place |= -(int64_t)(found != keys[i]);
            }
            out[at + i] = place;
        }
    }
}

#if FY_GPU_SHAPED
#define TALLY_BITS 32
#include "index/tally.h"
#endif

/* Adds to rows of counts that begin at zero. A CPU's group has a row to itself, and a GPU's groups
 * share rows. */
FY_ENTRY(histogram)
(fy_work work, search_arguments s, const FY_GLOBAL T *edges, const FY_GLOBAL T *values,
 FY_GLOBAL uint32_t *counts) {
    int64_t bins = s.length - 1;
    FY_GLOBAL uint32_t *row = counts + work.group / s.groups_a_row * bins;
#if FY_GPU_SHAPED
    const tally sums = tally_begin(work, row);
#endif
    T top = FY_NAME(key_of)(s.order, edges[bins]);
    int64_t end = FY_MIN(s.count, (work.group + 1) * s.chunk);
    for (int64_t at = work.group * s.chunk + work.item; at < end; at += SEARCHES * work.items) {
        T keys[SEARCHES];
        int64_t places[SEARCHES];
        FY_NAME(bisect)(&s, edges, values, at, keys, places);
        for (int i = 0; i < SEARCHES && at + i < end; i++) {
            if (places[i] == 0 || keys[i] > top)
                continue;
            int64_t bin = FY_MIN(places[i], bins) - 1;
#if FY_GPU_SHAPED
            tally_add(sums, bin, 1);
#else
            row[bin]++;
#endif
        }
    }
#if FY_GPU_SHAPED
    tally_end(work, sums);
#endif
}
