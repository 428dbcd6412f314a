/* Sorting in the CPU shape, by digits from the lowest. Without positions, the pointers to them are
 * never used. */
/* host types: u8 u16 u32 u64 */
#include "sort/key.h"

#define RADIX_BATCH 256 /* digits that are made at a time, in a loop that vectorises */

/* A processor cannot follow thousands of streams of writes, so each asks for its next cache line.
 */
#define RADIX_FETCH_AFTER(pointer) fy_prefetch(pointer, 64)

#undef ELEMENTS
#define ELEMENTS FY_NAME(elements)
typedef struct {
    FY_GLOBAL T *values;
    FY_GLOBAL int64_t *positions;
} ELEMENTS;

FY_FUNCTION ELEMENTS FY_NAME(elements_at)(const sort_arguments *s, FY_GLOBAL T *values,
                                          FY_GLOBAL int64_t *positions, int64_t row) {
    ELEMENTS result = {values + row * s->length, positions + (s->positions ? row * s->length : 0)};
    return result;
}

FY_SLOW_FUNCTION void FY_NAME(make_digits)(const sort_arguments *s, const FY_GLOBAL T *in,
                                           int count, uint32_t *digits) {
    sort_order order = s->order;
    int shift = s->shift;
    uint32_t mask = (1u << s->digit_bits) - 1;
    for (int i = 0; i < count; i++)
        digits[i] = (uint32_t)(FY_NAME(key_of)(order, in[i]) >> shift) & mask;
}

FY_FUNCTION void FY_NAME(count_digits)(const sort_arguments *s, const FY_GLOBAL T *in,
                                       int64_t start, int64_t end, int64_t *counts) {
    uint32_t digits[RADIX_BATCH];
    for (int digit = 0; digit < 1 << s->digit_bits; digit++)
        counts[digit] = 0;
    for (; start < end; start += RADIX_BATCH) {
        int count = (int)FY_MIN(RADIX_BATCH, end - start);
        FY_NAME(make_digits)(s, in + start, count, digits);
        for (int i = 0; i < count; i++)
            counts[digits[i]]++;
    }
}

/* `next` has the place for the next element with each digit. */
FY_FUNCTION void FY_NAME(distribute)(const sort_arguments *s, ELEMENTS from, int64_t start,
                                     int64_t end, int64_t *next, ELEMENTS to) {
    uint32_t digits[RADIX_BATCH];
    int kind = s->positions;
    for (; start < end; start += RADIX_BATCH) {
        int count = (int)FY_MIN(RADIX_BATCH, end - start);
        FY_NAME(make_digits)(s, from.values + start, count, digits);
        if (kind == SORT_NO_POSITIONS) {
            for (int i = 0; i < count; i++) {
                int64_t place = next[digits[i]]++;
                RADIX_FETCH_AFTER(to.values + place);
                to.values[place] = from.values[start + i];
            }
            continue;
        }
        for (int i = 0; i < count; i++) {
            int64_t place = next[digits[i]]++;
            RADIX_FETCH_AFTER(to.values + place);
            RADIX_FETCH_AFTER(to.positions + place);
            to.values[place] = from.values[start + i];
            to.positions[place] = sort_position(kind, from.positions, 0, start + i);
        }
    }
}

/* Leaves out the digits in which all the keys agree. */
FY_FUNCTION void FY_NAME(sort_by_digits)(sort_arguments s, ELEMENTS from, ELEMENTS spare,
                                         ELEMENTS to) {
    T first = FY_NAME(key_of)(s.order, from.values[0]);
    T differing = 0;
    for (int64_t i = 0; i < s.length; i++)
        differing |= FY_NAME(key_of)(s.order, from.values[i]) ^ first;
    uint64_t varying = differing ? differing : 1;
    uint64_t mask = ((uint64_t)1 << s.digit_bits) - 1;
    int passes = 0;
    for (int shift = 0; shift < FY_BITS; shift += s.digit_bits)
        passes += (varying >> shift & mask) != 0;
    int64_t next[1 << SORT_DIGIT_BITS];
    for (s.shift = 0; passes > 0; s.shift += s.digit_bits) {
        if (!(varying >> s.shift & mask))
            continue;
        FY_NAME(count_digits)(&s, from.values, 0, s.length, next);
        int64_t place = 0;
        for (int digit = 0; digit < 1 << s.digit_bits; digit++) {
            int64_t count = next[digit];
            next[digit] = place;
            place += count;
        }
        ELEMENTS target = passes-- % 2 ? to : spare;
        FY_NAME(distribute)(&s, from, 0, s.length, next, target);
        from = target;
        s.positions = s.positions ? SORT_GIVEN_POSITIONS : SORT_NO_POSITIONS;
    }
}

/* For rows that fit a cache. A group sorts whole rows, and has one spare row to itself. */
FY_ENTRY(sort_rows)
(fy_work work, sort_arguments s, FY_GLOBAL T *in, FY_GLOBAL int64_t *given, FY_GLOBAL T *out,
 FY_GLOBAL int64_t *positions, FY_GLOBAL T *spare_values, FY_GLOBAL int64_t *spare_positions) {
    ELEMENTS spare = FY_NAME(elements_at)(&s, spare_values, spare_positions, work.group);
    for (int64_t row = work.group * s.each; row < FY_MIN(s.rows, (work.group + 1) * s.each);
         row++) {
        ELEMENTS from = FY_NAME(elements_at)(&s, in, given, row);
        ELEMENTS to = FY_NAME(elements_at)(&s, out, positions, row);
        FY_NAME(sort_by_digits)(s, from, spare, to);
    }
}

/* A pass over long rows begins by counting each chunk's digits, as (rows, digits, chunks). */
FY_ENTRY(sort_count)
(fy_work work, sort_arguments s, const FY_GLOBAL T *in, FY_GLOBAL int64_t *counts) {
    int64_t row = work.group / s.chunks;
    int64_t chunk = work.group % s.chunks;
    int64_t end = FY_MIN(s.length, (chunk + 1) * s.chunk);
    int64_t own[1 << SORT_DIGIT_BITS];
    FY_NAME(count_digits)(&s, in + row * s.length, chunk * s.chunk, end, own);
    for (int digit = 0; digit < 1 << s.digit_bits; digit++)
        counts[((row << s.digit_bits) + digit) * s.chunks + chunk] = own[digit];
}

/* `starts` has the sum of the counts before each. */
FY_ENTRY(sort_distribute)
(fy_work work, sort_arguments s, FY_GLOBAL T *in, FY_GLOBAL int64_t *given, FY_GLOBAL T *out,
 FY_GLOBAL int64_t *positions, const FY_GLOBAL int64_t *starts) {
    int64_t row = work.group / s.chunks;
    int64_t chunk = work.group % s.chunks;
    int64_t end = FY_MIN(s.length, (chunk + 1) * s.chunk);
    int64_t next[1 << SORT_DIGIT_BITS];
    for (int digit = 0; digit < 1 << s.digit_bits; digit++)
        next[digit] = starts[((row << s.digit_bits) + digit) * s.chunks + chunk];
    ELEMENTS from = FY_NAME(elements_at)(&s, in, given, row);
    ELEMENTS to = FY_NAME(elements_at)(&s, out, positions, 0);
    FY_NAME(distribute)(&s, from, chunk * s.chunk, end, next, to);
}
