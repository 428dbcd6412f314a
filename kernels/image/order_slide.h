/* Ranks in large windows on a CPU, for keys of any width: a window moves along a line, and only the
 * keys that enter and leave it cost anything. It follows order_patch.h. */
#ifndef FY_IMAGE_ORDER_SLIDE_H
#define FY_IMAGE_ORDER_SLIDE_H

#include "image/count_bits.h"

/* Lists the places of `count` keys in ascending order, a byte at a time, and says in which of the
 * two lists. */
FY_SLOW_FUNCTION FY_GLOBAL int *order_sort_places(const FY_GLOBAL uint8_t *keys, int64_t width,
                                                  int count, FY_GLOBAL int *places,
                                                  FY_GLOBAL int *other) {
    for (int i = 0; i < count; i++)
        places[i] = i;
    for (int digit = 0; digit < width; digit++, keys++) {
        int starts[ORDER_BINS];
        for (int bin = 0; bin < ORDER_BINS; bin++)
            starts[bin] = 0;
        for (int i = 0; i < count; i++)
            starts[keys[i * width]]++;
        if (starts[keys[0]] == count)
            continue;
        int sign = digit == width - 1 ? ORDER_BINS / 2 : 0;
        for (int bin = 0, total = 0; bin < ORDER_BINS; bin++) {
            total += starts[bin ^ sign];
            starts[bin ^ sign] = total - starts[bin ^ sign];
        }
        for (int i = 0; i < count; i++)
            other[starts[keys[places[i] * width]]++] = places[i];
        FY_GLOBAL int *sorted = other;
        other = places;
        places = sorted;
    }
    return places;
}

/* A window, as a bit for each rank in the patch, and the word where the last search ended. */
typedef struct {
    FY_GLOBAL uint64_t *words;
    int word;
    int below; /* the bits in the words before that */
} order_set;

/* Adds a rank, and says whether it counts among those below; or takes it away, likewise. */
FY_FUNCTION int order_toggle(const order_set *set, int rank) {
    set->words[rank >> 6] ^= (uint64_t)1 << (rank & 63);
    return rank >> 6 < set->word;
}

FY_FUNCTION int order_search(order_set *set, int rank) {
    while (set->below > rank)
        set->below -= (int)image_count_bits(set->words[--set->word]);
    while (set->below + (int)image_count_bits(set->words[set->word]) <= rank)
        set->below += (int)image_count_bits(set->words[set->word++]);
    uint64_t bits = set->words[set->word];
    for (int skipped = set->below; skipped < rank; skipped++)
        bits &= bits - 1;
    return set->word * 64 + (int)image_count_bits(~bits & (bits - 1));
}

/* Whether a row of the patch, along the window's last axis, has results. */
FY_FUNCTION int order_has_results(const order_arguments *a, int64_t row) {
    for (int64_t i = a->inner_axis - 1; i >= 0; i--)
        if (order_peel(&row, a->axes[i].patch) >= a->axes[i].tile)
            return 0;
    return 1;
}

/* The patch is sorted once, which gives each key a rank of its own. */
FY_SLOW_FUNCTION void order_slide(const order_arguments *a, const FY_GLOBAL int64_t *table,
                                  FY_GLOBAL uint8_t *scratch, int width) {
    const int size = (int)a->size;
    const int words = size / 64 + 1;
    order_set set = {(FY_GLOBAL uint64_t *)(scratch + a->spare * width), 0, 0};
    FY_GLOBAL int *lists = (FY_GLOBAL int *)(set.words + words);
    const FY_GLOBAL int *places = order_sort_places(scratch, width, size, lists, lists + size);
    FY_GLOBAL int *ranks = places == lists ? lists + size : lists;
    for (int i = 0; i < size; i++)
        ranks[places[i]] = i;

    const order_axis axis = a->axes[a->inner_axis];
    const int64_t step = a->strides[1];
    const FY_GLOBAL int64_t *runs = table + a->taps;
    const FY_GLOBAL int64_t *end = runs + 2 * a->entries;
    FY_GLOBAL uint8_t *results = scratch + a->result * width;
    for (int64_t line = 0; line < size / axis.patch; line++) {
        if (!order_has_results(a, line / step))
            continue;
        int64_t at = line / step * step * axis.patch + line % step;
        for (int i = 0; i < words; i++)
            set.words[i] = 0;
        set.below = 0;
        for (const FY_GLOBAL int64_t *tap = table; tap < runs; tap++)
            set.below += order_toggle(&set, ranks[at + *tap]);
        for (int64_t left = axis.tile; left > 0; left--, at += step) {
            int64_t place = places[order_search(&set, (int)a->rank)];
            for (int byte = 0; byte < width; byte++)
                results[at * width + byte] = scratch[place * width + byte];
            for (const FY_GLOBAL int64_t *run = runs; left > 1 && run < end; run += 2)
                set.below +=
                    order_toggle(&set, ranks[at + run[1]]) - order_toggle(&set, ranks[at + run[0]]);
        }
    }
}

/* Each column of the patch counts, for every byte, its keys under the window that are no greater.
 * The window's counts gain a column and lose one, so its size costs nothing. They start below 0 by
 * the rank, and the number of those that stay there is the answer. */
FY_SLOW_FUNCTION void order_histograms(const order_arguments *a, FY_GLOBAL int8_t *scratch) {
    const int64_t pitch = a->strides[0];
    const int64_t step = a->strides[1];
    const int64_t down = a->sides[0] * pitch;
    const int64_t across = a->sides[1] * step;
    FY_GLOBAL int16_t *window = (FY_GLOBAL int16_t *)(scratch + a->spare);
    FY_GLOBAL int16_t *ones = window + ORDER_BINS;
    FY_GLOBAL int16_t *zeros = ones + ORDER_BINS;
    FY_GLOBAL int16_t *columns = zeros + ORDER_BINS;
    /* The bins from `alone - k` have a 1 for each byte that is less than k. */
    const FY_GLOBAL int16_t *alone = ones + ORDER_BINS / 2;
    for (int64_t i = 0; i < (pitch + 2) * ORDER_BINS; i++)
        ones[i] = i < ORDER_BINS;
    for (int64_t line = 0; line < a->size / pitch * step; line++) {
        const int64_t row = line / step * pitch;
        const int16_t start = (int16_t)(-1 - a->rank);
        for (int bin = 0; bin < ORDER_BINS; bin++)
            window[bin] = start;
        for (int64_t i = line % step; i < pitch; i += step) {
            FY_GLOBAL int16_t *column = columns + i * ORDER_BINS;
            const FY_GLOBAL int16_t *lost = i < across ? zeros : column - across * ORDER_BINS;
            const FY_GLOBAL int16_t *entering = alone - scratch[row + i];
            const FY_GLOBAL int16_t *leaving = row < down ? ones : alone - scratch[row + i - down];
            uint16_t below = 0;
            ORDER_VECTORS for (int bin = 0; bin < ORDER_BINS; bin++) {
                int16_t count = (int16_t)(column[bin] + leaving[bin] - entering[bin]);
                int16_t total = (int16_t)(window[bin] + count - lost[bin]);
                column[bin] = count;
                window[bin] = total;
                below = (uint16_t)(below + ((uint16_t)total >> 15));
            }
            if (row + pitch >= down && i + step >= across)
                scratch[a->result + row + pitch - down + i + step - across] =
                    (int8_t)(below - ORDER_BINS / 2);
        }
    }
}

#endif
