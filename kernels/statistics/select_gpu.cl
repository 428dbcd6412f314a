/* Radix selection in the GPU shape, which moves no element. Each pass finds one more digit, from
 * the highest, of the key that has each rank. For each rank of each row, `keys` has the digits so
 * far, `left` its rank among the elements that begin so, and `table` RADIX_DIGITS counts, which are
 * zero between passes. */
#include "statistics/arguments.h"

#include "dialect/atomics.h"
#include "sort/key.h"

/* The bits that earlier passes have found. */
FY_FUNCTION T known_bits(const select_arguments *s) {
    return (T)((T)(SORT_LAST_KEY << s->shift) << RADIX_GPU_BITS);
}

/* Ranks whose keys begin alike share the counts of the first of them. -1 for none. */
FY_FUNCTION int owner_of(const T *beginnings, T beginning) {
    int owner = -1;
    FY_UNROLL for (int i = SELECT_TABLES - 1; i >= 0; i--) {
        owner = beginnings[i] == beginning ? i : owner;
    }
    return owner;
}

/* A group takes a chunk of a row for some of the ranks. Spare tables serve as copies, so that few
 * work-items wait for a common digit's count. */
FY_ENTRY(select_count)
(fy_work work, select_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL T *keys,
 FY_GLOBAL uint32_t *table) {
    const int64_t batches = (s.ranks + SELECT_TABLES - 1) / SELECT_TABLES;
    const int64_t skipped = work.group % batches * SELECT_TABLES;
    const int64_t start = work.group / batches % s.chunks * s.each;
    const int64_t row = work.group / batches / s.chunks;
    const int64_t first = row * s.ranks + skipped;
    const int ranks = (int)FY_MIN(SELECT_TABLES, s.ranks - skipped);
    const int copies = SELECT_TABLES / ranks;
    const T known = known_bits(&s);
    T beginnings[SELECT_TABLES];
    FY_UNROLL for (int i = 0; i < SELECT_TABLES; i++) {
        beginnings[i] = known ? keys[first + FY_MIN(i, ranks - 1)] : 0;
    }
    FY_LOCAL uint32_t *counts = (FY_LOCAL uint32_t *)work.shared;
    for (int i = work.item; i < SELECT_TABLES * RADIX_COPY_WORDS; i += work.items)
        counts[i] = 0;
    fy_barrier();
    FY_LOCAL uint32_t *own = counts + work.item % copies * RADIX_COPY_WORDS;
    const FY_GLOBAL T *elements = in + row * s.length + start;
    const int length = (int)FY_MIN(s.each, s.length - start);
    for (int i = work.item; i < length; i += work.items) {
        const T key = FY_NAME(key_of)(s.order, elements[i]);
        const int owner = owner_of(beginnings, key & known);
        const int digit = (int)(key >> s.shift & (RADIX_DIGITS - 1));
        if (owner >= 0)
            fy_atomic_add(own + owner * copies * RADIX_COPY_WORDS + digit, 1u);
    }
    fy_barrier();
    for (int i = work.item; i < ranks * RADIX_DIGITS; i += work.items) {
        const int owner = owner_of(beginnings, known ? keys[first + i / RADIX_DIGITS] : 0);
        uint32_t sum = 0;
        for (int copy = 0; copy < copies; copy++)
            sum += counts[(owner * copies + copy) * RADIX_COPY_WORDS + i % RADIX_DIGITS];
        if (sum != 0)
            fy_atomic_add(table + first * RADIX_DIGITS + i, sum);
    }
}

/* An element with the key. Zeros have lost their signs, and NaNs their payloads. */
FY_FUNCTION T element_of(sort_order order, T key) {
    const T sign = (T)((T)1 << (FY_BITS - 1));
    if (order.infinity == 0)
        return key ^ (T)order.flip;
    return key >= sign ? (T)(key - sign) : (T)(sign | (T)(sign - key));
}

/* A group takes one rank of one row. The last pass turns the keys into elements. */
FY_ENTRY(select_digit)
(fy_work work, select_arguments s, const FY_GLOBAL int64_t *ranks, FY_GLOBAL T *keys,
 FY_GLOBAL uint32_t *table, FY_GLOBAL uint32_t *left) {
    FY_LOCAL uint32_t *counts = (FY_LOCAL uint32_t *)work.shared;
    for (int i = work.item; i < RADIX_DIGITS; i += work.items) {
        counts[i] = table[work.group * RADIX_DIGITS + i];
        table[work.group * RADIX_DIGITS + i] = 0;
    }
    fy_barrier();
    if (work.item == 0) {
        const T known = known_bits(&s);
        const int64_t given = work.group / s.ranks * s.rank_stride + work.group % s.ranks;
        uint32_t rank = known ? left[work.group] : (uint32_t)ranks[given];
        int digit = 0;
        for (; digit < RADIX_DIGITS - 1 && counts[digit] <= rank; digit++)
            rank -= counts[digit];
        const T key = (T)((known ? keys[work.group] : 0) | (T)digit << s.shift);
        keys[work.group] = s.shift == 0 ? element_of(s.order, key) : key;
        left[work.group] = rank;
    }
}

/* Numbers that ascend with the elements, and tell those that equal a pivot from their neighbours.
 */
FY_ENTRY(select_classes)
(fy_work work, select_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL T *pivots,
 FY_GLOBAL uint8_t *classes) {
    const int64_t row = work.group / s.chunks;
    const int64_t start = work.group % s.chunks * s.each;
    const int64_t end = row * s.length + FY_MIN(s.length, start + s.each);
    for (int64_t i = row * s.length + start + work.item; i < end; i += work.items) {
        const T key = FY_NAME(key_of)(s.order, in[i]);
        int passed = 0;
        for (int j = 0; j < (int)s.ranks; j++) {
            const T pivot = FY_NAME(key_of)(s.order, pivots[row * s.ranks + j]);
            passed += (key > pivot) + (key >= pivot);
        }
        classes[i] = (uint8_t)passed;
    }
}
