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

/* A work-item gives up guessing once it has missed this many times more than it has hit. */
#define PATIENCE 2

#undef NUMBER
#if FY_BITS == 64 && FY_FP64
#define NUMBER double
#else
#define NUMBER float
#endif

/* An element, near enough for a guess. Wide integers count as signed, and narrow types go by
 * their keys. */
FY_FUNCTION NUMBER FY_NAME(number_of)(sort_order order, T bits) {
#if FY_BITS == 32
    if (order.infinity)
        return fy_f32_of_bits(bits);
#elif FY_BITS == 64 && FY_FP64
    if (order.infinity)
        return fy_f64_of_bits(bits);
#endif
#if FY_BITS == 64
    return (NUMBER)(int64_t)bits;
#else
    return (NUMBER)(int32_t)(FY_BITS == 32 ? bits : FY_NAME(key_of)(order, bits));
#endif
}

FY_FUNCTION T FY_NAME(precedes)(const search_arguments *s, T element, T key) {
    const T own = FY_NAME(key_of)(s->order, element);
    return (T)((own < key) | ((s->side == SEARCH_RIGHT) & (own == key)));
}

/* If the list is evenly spaced, arithmetic finds the element nearest to a value. That one and a
 * neighbour then prove the place. Tells whether they did for all the values. */
FY_FUNCTION int FY_NAME(guess)(const search_arguments *s, const FY_GLOBAL T *sorted,
                               const T *values, const T *keys, int64_t *places) {
    const int32_t last = (int32_t)(s->length - 1);
    const NUMBER first = FY_NAME(number_of)(s->order, sorted[0]);
    const NUMBER scale = (NUMBER)last / (FY_NAME(number_of)(s->order, sorted[last]) - first);
    int32_t nearest[SEARCHES];
    int32_t others[SEARCHES];
    T passed[SEARCHES];
    T probes[SEARCHES];
    for (int i = 0; i < SEARCHES; i++) {
        NUMBER steps = (FY_NAME(number_of)(s->order, values[i]) - first) * scale + (NUMBER)0.5f;
        steps = FY_MIN(steps, (NUMBER)last);
        nearest[i] = (int32_t)FY_MAX(steps, (NUMBER)0);
    }
    for (int i = 0; i < SEARCHES; i++)
        probes[i] = sorted[nearest[i]];
    for (int i = 0; i < SEARCHES; i++) {
        passed[i] = FY_NAME(precedes)(s, probes[i], keys[i]);
        const int32_t other = nearest[i] + 2 * (int32_t)passed[i] - 1;
        others[i] = FY_MAX(0, FY_MIN(other, last));
        places[i] = nearest[i] + (int32_t)passed[i];
    }
    for (int i = 0; i < SEARCHES; i++)
        probes[i] = sorted[others[i]];
    T missed = 0;
    for (int i = 0; i < SEARCHES; i++)
        missed |=
            (FY_NAME(precedes)(s, probes[i], keys[i]) == passed[i]) & (others[i] != nearest[i]);
    return !missed;
}

/* The keys of the values from `start`, the last repeated to fill the batch, and for each the number
 * of sorted elements before it. */
FY_FUNCTION void FY_NAME(bisect)(const search_arguments *s, const FY_GLOBAL T *sorted,
                                 const FY_GLOBAL T *values, int64_t start, T *keys, int64_t *places,
                                 int *patience) {
    T probes[SEARCHES];
    if (start + SEARCHES <= s->count)
        for (int i = 0; i < SEARCHES; i++)
            probes[i] = values[start + i];
    else
        for (int i = 0; i < SEARCHES; i++)
            probes[i] = values[FY_MIN(start + i, s->count - 1)];
    for (int i = 0; i < SEARCHES; i++)
        keys[i] = FY_NAME(key_of)(s->order, probes[i]);
    if (*patience > 0 && s->length >= SEARCH_SHORTEST_GUESSED &&
        s->length <= SEARCH_LONGEST_GUESSED) {
        const int hit = FY_NAME(guess)(s, sorted, probes, keys, places);
        *patience += hit ? 1 : -1;
        if (hit)
            return;
    }
    for (int i = 0; i < SEARCHES; i++)
        places[i] = 0;
    /* Each answer is among the `left` places from its present one. */
    for (int64_t left = s->length + 1; left > 1; left -= left / 2) {
        int64_t step = left / 2;
        for (int i = 0; i < SEARCHES; i++)
            probes[i] = sorted[places[i] + step - 1];
        for (int i = 0; i < SEARCHES; i++)
            places[i] += step & -(int64_t)FY_NAME(precedes)(s, probes[i], keys[i]);
    }
}

FY_ENTRY(search)
(fy_work work, search_arguments s, const FY_GLOBAL T *sorted, const FY_GLOBAL T *values,
 FY_GLOBAL int64_t *out) {
    int patience = PATIENCE;
    int64_t end = FY_MIN(s.count, (work.group + 1) * s.chunk);
    for (int64_t at = work.group * s.chunk + work.item; at < end; at += SEARCHES * work.items) {
        T keys[SEARCHES];
        int64_t places[SEARCHES];
        FY_NAME(bisect)(&s, sorted, values, at, keys, places, &patience);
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
    int patience = PATIENCE;
    int64_t end = FY_MIN(s.count, (work.group + 1) * s.chunk);
    for (int64_t at = work.group * s.chunk + work.item; at < end; at += SEARCHES * work.items) {
        T keys[SEARCHES];
        int64_t places[SEARCHES];
        FY_NAME(bisect)(&s, edges, values, at, keys, places, &patience);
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
