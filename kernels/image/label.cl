/* Connected components in the CPU shape. Rows become bits, and the nodes of a forest are their
 * runs, numbered from 1 in row-major order with gaps between strips. A parent never comes after its
 * child, so a root is the first run of its component. */
/* host types: u32 */
/* host code: compact */
#include "image/label_links.h"

#define LABEL_PAINTED 16

typedef struct {
    uint64_t set;
    uint32_t before; /* the number of the last run that began before these pixels */
    uint32_t edges;  /* bit 0 is the pixel before them, and bit 1 the one after */
} label_word;

/* The rows from `first` to `end` of one image. Words and runs count from those of the image. */
typedef struct {
    int64_t image;
    int64_t first;
    int64_t end;
    int64_t words;
    int64_t runs;
} label_strip;

FY_FUNCTION label_strip label_strip_at(const label_arguments *a, int64_t number) {
    const int64_t rows = a->lengths[0] * a->lengths[1];
    const int64_t image = number / a->parts;
    const int64_t first = number % a->parts * a->strip_rows;
    label_strip strip = {image, first, FY_MIN(first + a->strip_rows, rows),
                         image * rows * a->row_words, image * (rows * a->row_runs + 1)};
    return strip;
}

FY_FUNCTION label_pixels label_pixels_of(label_word word) {
    label_pixels pixels = {word.set << 1 | (word.edges & 1), word.set,
                           word.set >> 1 | (uint64_t)(word.edges >> 1) << 63};
    return pixels;
}

/* Where runs begin. Unless neighbours in a row are joined, each pixel is a run. */
FY_FUNCTION uint64_t label_starts(const label_arguments *a, label_word word) {
    return word.set & ~(a->structure >> LABEL_LEFT ? label_pixels_of(word).left : 0);
}

/* The product gathers the top bits of eight bytes, which compilers load at once. */
FY_FUNCTION uint64_t label_pack(const FY_GLOBAL uint8_t *pixels, int count) {
    const uint64_t low = 0x7f7f7f7f7f7f7f7fu;
    uint64_t set = 0;
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        const FY_GLOBAL uint8_t *p = pixels + i;
        const uint64_t bytes = (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 |
                               (uint64_t)p[3] << 24 | (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 |
                               (uint64_t)p[6] << 48 | (uint64_t)p[7] << 56;
        set |= ((((bytes & low) + low) | bytes) & ~low) * 0x0002040810204081u >> 56 << i;
    }
    for (; i < count; i++)
        set |= (uint64_t)(pixels[i] != 0) << i;
    return set;
}

/* Rem's method, which shortens both paths as it climbs them. */
FY_FUNCTION void label_unite(FY_GLOBAL T *parents, T a, T b) {
    for (T above_a = parents[a], above_b = parents[b]; above_a != above_b;) {
        const T later = above_a > above_b ? a : b;
        const T above = FY_MAX(above_a, above_b);
        b = a ^ b ^ later;
        above_b = FY_MIN(above_a, above_b);
        parents[later] = above_b;
        if (above == later)
            return;
        a = above;
        above_a = parents[a];
    }
}

FY_FUNCTION void label_join_words(const label_arguments *a, int row, label_word own,
                                  label_word other, FY_GLOBAL T *parents) {
    const uint64_t own_starts = label_starts(a, own);
    const uint64_t other_starts = label_starts(a, other);
    const uint64_t continued = a->structure >> LABEL_LEFT ? other.set : 0;
    FY_UNROLL for (int step = -1; step <= 1; step++) {
        uint64_t links =
            label_links((int)a->structure, row, step, label_pixels_of(own), label_pixels_of(other));
        for (; links != 0; links &= links - 1) {
            const uint64_t so_far = links ^ (links - 1);
            const T begun = image_count_bits(other_starts & so_far >> (step < 0));
            const T begins_next = step > 0 && !(continued & links & so_far);
            label_unite(parents, own.before + image_count_bits(own_starts & so_far),
                        other.before + begun + begins_next);
        }
    }
}

/* Joins row `at` to those of its earlier neighbours that are from `first` to `end`. */
FY_SLOW_FUNCTION void label_join_row(const label_arguments *given, int64_t at, int64_t first,
                                     int64_t end, const FY_GLOBAL label_word *words,
                                     FY_GLOBAL T *parents) {
    const label_arguments a = *given;
    const int64_t y = at % a.lengths[1];
    for (int row = 0; row < LABEL_ROWS; row++) {
        const int64_t other = at + LABEL_ROW_DEPTH(row) * a.lengths[1] + LABEL_ROW_HEIGHT(row);
        if (!(a.structure >> 3 * row & 7) || other < first || other >= end ||
            (uint64_t)(y + LABEL_ROW_HEIGHT(row)) >= (uint64_t)a.lengths[1])
            continue;
        for (int64_t i = 0; i < a.row_words; i++)
            if (words[at * a.row_words + i].set != 0)
                label_join_words(&a, row, words[at * a.row_words + i],
                                 words[other * a.row_words + i], parents);
    }
}

/* A group finds the runs of a strip, and joins them within it. */
FY_ENTRY(label_strips)
(fy_work work, label_arguments a, const FY_GLOBAL uint8_t *x, FY_GLOBAL label_word *words,
 FY_GLOBAL T *parents) {
    const label_strip strip = label_strip_at(&a, work.group);
    const int64_t width = a.lengths[2];
    words += strip.words;
    parents += strip.runs;
    T last = (T)(strip.first * a.row_runs);
    for (int64_t row = strip.first; row < strip.end; row++) {
        const FY_GLOBAL uint8_t *pixels =
            x + (strip.image * a.lengths[0] * a.lengths[1] + row) * width;
        const T before = last;
        label_word word = {0, 0, 0};
        for (int64_t at = 0; at < width; at += 64) {
            word.edges = (T)(word.set >> 63) | (T)(at + 64 < width && pixels[at + 64]) << 1;
            word.set = label_pack(pixels + at, (int)FY_MIN(64, width - at));
            word.before = last;
            words[row * a.row_words + at / 64] = word;
            last += image_count_bits(label_starts(&a, word));
        }
        for (T run = before; run < last; run++)
            parents[run + 1] = run + 1;
        label_join_row(&a, row, strip.first, row, words, parents);
    }
}

/* A group joins the strips of an image, and then puts each run's label in place of its parent. */
FY_ENTRY(label_number)
(fy_work work, label_arguments a, FY_GLOBAL int64_t *counts, const FY_GLOBAL label_word *words,
 FY_GLOBAL T *parents) {
    const label_strip whole = label_strip_at(&a, work.group * a.parts);
    const int64_t reach = a.lengths[0] > 1 ? a.lengths[1] + 1 : 1;
    words += whole.words;
    parents += whole.runs;
    for (int64_t part = 1; part < a.parts; part++) {
        const label_strip strip = label_strip_at(&a, part);
        for (int64_t row = strip.first; row < FY_MIN(strip.end, strip.first + reach); row++)
            label_join_row(&a, row, 0, strip.first, words, parents);
    }
    T count = 0;
    parents[0] = 0;
    for (int64_t part = 0; part < a.parts; part++) {
        const label_strip strip = label_strip_at(&a, part);
        const label_word final = words[strip.end * a.row_words - 1];
        const T last = final.before + image_count_bits(label_starts(&a, final));
        for (T run = (T)(strip.first * a.row_runs) + 1; run <= last; run++) {
            const T parent = parents[run];
            parents[run] = count + 1;
            parents[run] = parents[parent];
            count += parent == run;
        }
    }
    counts[work.group] = count;
}

/* Up to LABEL_PAINTED pixels, given in the low bits, that follow the start of `run`. Most such
 * stretches touch at most one run, and take no look-up a pixel. */
FY_FUNCTION void label_paint_stretch(T set, T starts, T run, int count, const FY_GLOBAL T *labels,
                                     FY_GLOBAL T *out) {
    const T bits[LABEL_PAINTED] = {1,   2,   4,    8,    16,   32,   64,    128,
                                   256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const T first = set & (0 - set);
    if (count == LABEL_PAINTED && (starts & ~first) == 0) {
        const T label = labels[(run + (starts != 0)) & (0 - (T)(set != 0))];
        for (int i = 0; i < LABEL_PAINTED; i++)
            out[i] = set & bits[i] ? label : 0;
        return;
    }
    for (int i = 0; i < count; i++, set >>= 1, starts >>= 1) {
        run += starts & 1;
        out[i] = labels[run & (0 - (set & 1))];
    }
}

FY_ENTRY(label_paint)
(fy_work work, label_arguments a, FY_GLOBAL T *out, const FY_GLOBAL label_word *words,
 const FY_GLOBAL T *labels) {
    const label_strip strip = label_strip_at(&a, work.group);
    const int64_t width = a.lengths[2];
    const T all = (1u << LABEL_PAINTED) - 1;
    words += strip.words + strip.first * a.row_words;
    out += (strip.image * a.lengths[0] * a.lengths[1] + strip.first) * width;
    for (int64_t row = strip.first; row < strip.end; row++, out += width)
        for (int64_t begin = 0; begin < width; begin += 64) {
            const label_word word = *words++;
            uint64_t set = word.set;
            uint64_t starts = label_starts(&a, word);
            T run = word.before;
            for (int64_t at = begin; at < FY_MIN(width, begin + 64); at += LABEL_PAINTED) {
                label_paint_stretch((T)set & all, (T)starts & all, run,
                                    (int)FY_MIN(LABEL_PAINTED, width - at), labels + strip.runs,
                                    out + at);
                run += image_count_bits(starts & all);
                set >>= LABEL_PAINTED;
                starts >>= LABEL_PAINTED;
            }
        }
}
