/* Partitioning in the CPU shape, by Floyd and Rivest's quickselect: a sample places each split just
 * beyond the rank that is sought. Without positions, the pointer to them is never used. */
/* host types: u8 u16 u32 u64 */
#include "statistics/arguments.h"

#include "sort/key.h"

#ifndef FY_SELECT_CL
#define FY_SELECT_CL

#define SELECT_BATCH 256   /* elements that are compared at a time, in a loop that vectorises */
#define SELECT_SAMPLES 256 /* at most */
#define SELECT_FEW 16      /* are sorted */
/* Deeper splits halve the span of keys instead, so that no input takes quadratic time. */
#define SELECT_SAMPLED_DEPTH 40
#define SELECT_DEEPEST (SELECT_SAMPLED_DEPTH + 64)

/* Elements of a row, bounds on their keys, and the ranks that lie among them. */
typedef struct {
    int64_t begin;
    int64_t end;
    uint64_t lowest;
    uint64_t highest;
    int64_t first_rank;
    int64_t end_rank;
    int depth;
} select_range;

/* Byte n of of[mask] is the place of the mask's nth set bit. */
typedef struct {
    uint64_t of[256];
} select_places;

typedef union {
    uint8_t bytes[SELECT_BATCH + 8];
    uint64_t words[SELECT_BATCH / 8 + 1];
} select_flags;

#define SELECT_EACH_BYTE 0x0101010101010101u

FY_FUNCTION void select_fill_places(select_places *places) {
    places->of[0] = 0;
    for (int mask = 1; mask < 256; mask++)
        places->of[mask] = (places->of[mask / 2] + SELECT_EACH_BYTE) << (mask % 2 * 8);
}

/* Lists the flags that differ from `other`, eight at a time and with no branch, and returns their
 * number. */
FY_FUNCTION int select_list(const select_places *places, select_flags *flags, int count, int other,
                            uint8_t *listed) {
    for (int i = 0; i < 8; i++)
        flags->bytes[count + i] = (uint8_t)other;
    int total = 0;
    uint64_t base = 0;
    for (int i = 0; 8 * i < count; i++, base += 8 * SELECT_EACH_BYTE) {
        const uint64_t word = flags->words[i] ^ (other ? SELECT_EACH_BYTE : 0);
        const uint64_t found = places->of[word * 0x0102040810204080u >> 56] + base;
        FY_UNROLL for (int byte = 0; byte < 8; byte++) {
            listed[total + byte] = (uint8_t)(found >> 8 * byte);
        }
        total += (int)(word * SELECT_EACH_BYTE >> 56);
    }
    return total;
}

#endif

#undef ROW
#define ROW FY_NAME(select_row)
typedef struct {
    sort_order order;
    const FY_GLOBAL T *given;
    FY_GLOBAL T *values;
    FY_GLOBAL int64_t *positions;
    int with_positions;
} ROW;

FY_FUNCTION void FY_NAME(load)(ROW row, int64_t to, int64_t from) {
    row.values[to] = row.given[from];
    if (row.with_positions)
        row.positions[to] = from;
}

FY_FUNCTION void FY_NAME(swap)(ROW row, int64_t a, int64_t b) {
    const T value = row.values[a];
    row.values[a] = row.values[b];
    row.values[b] = value;
    if (row.with_positions) {
        const int64_t position = row.positions[a];
        row.positions[a] = row.positions[b];
        row.positions[b] = position;
    }
}

FY_FUNCTION void FY_NAME(sort_few)(ROW row, int64_t begin, int64_t end) {
    for (int64_t next = begin + 1; next < end; next++) {
        const T key = FY_NAME(key_of)(row.order, row.values[next]);
        for (int64_t i = next; i > begin && FY_NAME(key_of)(row.order, row.values[i - 1]) > key;
             i--)
            FY_NAME(swap)(row, i - 1, i);
    }
}

/* A key that is likely to lie a little nearer to the middle of the range than the rank does. */
FY_SLOW_FUNCTION T FY_NAME(key_beyond)(ROW row, select_range range, int64_t rank) {
    const FY_GLOBAL T *values = (range.depth == 0 ? row.given : row.values) + range.begin;
    const int64_t length = range.end - range.begin;
    int count = 8;
    while (count < SELECT_SAMPLES && 4 * count * count < length)
        count *= 2;
    const int64_t step = length / count;
    T keys[SELECT_SAMPLES];
    /* Uneven steps, so that a period in the data does not hide most of it. */
    for (int i = 0; i < count; i++)
        keys[i] = values[i * step + ((i * 159 + range.depth * 97) % 256 * step >> 8)];
    for (int i = 0; i < count; i++)
        keys[i] = FY_NAME(key_of)(row.order, keys[i]);
    const int own = (int)((rank - range.begin) * count / length);
    const int margin = 1 + count / 32;
    const int wanted = 2 * own < count ? own + margin : own - margin;
    T found = 0;
    for (int i = 0; i < count; i++) {
        int below = 0;
        for (int j = 0; j < count; j++)
            below += keys[j] < keys[i];
        found = FY_MAX(found, (T)(keys[i] & (T)(0 - (T)(below <= wanted))));
    }
    return found;
}

FY_FUNCTION void FY_NAME(flag_higher)(sort_order order, const FY_GLOBAL T *elements, int count,
                                      T limit, select_flags *flags) {
    for (int i = 0; i < count; i++)
        flags->bytes[i] = FY_NAME(key_of)(order, elements[i]) > limit;
}

/* Loads a row with the elements whose keys exceed `limit` last, and returns where they begin. */
FY_SLOW_FUNCTION int64_t FY_NAME(load_split)(ROW row, const select_places *places, int64_t length,
                                             T limit) {
    int64_t low = 0;
    int64_t high = length;
    select_flags flags;
    uint8_t listed[SELECT_BATCH + 8];
    for (int64_t start = 0; start < length; start += SELECT_BATCH) {
        const int count = (int)FY_MIN(SELECT_BATCH, length - start);
        FY_NAME(flag_higher)(row.order, row.given + start, count, limit, &flags);
        const int lower = select_list(places, &flags, count, 1, listed);
        for (int i = 0; i < lower; i++) {
            fy_prefetch(row.given + start + listed[i], 2 * SELECT_BATCH * sizeof(T));
            FY_NAME(load)(row, low++, start + listed[i]);
        }
        const int higher = select_list(places, &flags, count, 0, listed);
        for (int i = 0; i < higher; i++) {
            fy_prefetch(row.given + start + listed[i], 2 * SELECT_BATCH * sizeof(T));
            FY_NAME(load)(row, --high, start + listed[i]);
        }
    }
    return low;
}

/* The same in place, for a range. It moves only the side that is expected to be smaller. */
FY_SLOW_FUNCTION int64_t FY_NAME(split)(ROW row, const select_places *places, select_range range,
                                        T limit, int moves_low) {
    const int64_t length = range.end - range.begin;
    int64_t edge = moves_low ? range.begin : range.end;
    select_flags flags;
    uint8_t listed[SELECT_BATCH + 8];
    for (int64_t done = 0; done < length; done += SELECT_BATCH) {
        const int count = (int)FY_MIN(SELECT_BATCH, length - done);
        const int64_t start = moves_low ? range.begin + done : range.end - done - count;
        /* A processor does not foresee batches that descend while their elements ascend. */
        for (int i = 0; i < (moves_low ? 0 : count); i += 64 / (int)sizeof(T))
            fy_prefetch(row.values + start + i, -2 * SELECT_BATCH * (int)sizeof(T));
        FY_NAME(flag_higher)(row.order, row.values + start, count, limit, &flags);
        const int moved = select_list(places, &flags, count, moves_low, listed);
        if (moves_low)
            for (int i = 0; i < moved; i++)
                FY_NAME(swap)(row, edge++, start + listed[i]);
        else
            for (int i = moved - 1; i >= 0; i--)
                FY_NAME(swap)(row, --edge, start + listed[i]);
    }
    return edge;
}

/* Splits a range near its middle rank. It keeps the lower part, and returns the upper one. */
FY_FUNCTION select_range FY_NAME(divide)(ROW row, const select_places *places, select_range *range,
                                         const FY_GLOBAL int64_t *ranks) {
    const int64_t rank = ranks[(range->first_rank + range->end_rank) / 2];
    uint64_t limit = range->lowest + (range->highest - range->lowest) / 2;
    if (range->depth < SELECT_SAMPLED_DEPTH)
        limit = FY_NAME(key_beyond)(row, *range, rank);
    /* Each part gets narrower bounds, which is how a run of equal keys comes to an end. */
    limit = FY_MIN(limit, range->highest - 1);
    const int moves_low = rank - range->begin < range->end - rank;
    const int64_t edge = range->depth == 0
                             ? FY_NAME(load_split)(row, places, range->end, (T)limit)
                             : FY_NAME(split)(row, places, *range, (T)limit, moves_low);
    range->depth++;
    select_range upper = *range;
    while (upper.first_rank < upper.end_rank && ranks[upper.first_rank] < edge)
        upper.first_rank++;
    upper.begin = range->end = edge;
    upper.lowest = limit + 1;
    range->highest = limit;
    range->end_rank = upper.first_rank;
    return upper;
}

/* A row is longer than SELECT_FEW, and its ranks, of which there are some, ascend. */
FY_ENTRY(select_rows)
(fy_work work, select_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL int64_t *ranks,
 FY_GLOBAL T *out, FY_GLOBAL int64_t *positions) {
    select_places places;
    select_fill_places(&places);
    select_range waiting[SELECT_DEEPEST + 1];
    for (int64_t r = work.group * s.each; r < FY_MIN(s.rows, (work.group + 1) * s.each); r++) {
        const ROW row = {s.order, in + r * s.length, out + r * s.length,
                         positions + (s.with_positions ? r * s.length : 0), s.with_positions};
        const select_range whole = {0, s.length, 0, SORT_LAST_KEY, 0, s.ranks, 0};
        waiting[0] = whole;
        for (int top = 0; top >= 0;) {
            select_range *range = &waiting[top];
            if (range->first_rank == range->end_rank || range->lowest == range->highest) {
                top--;
            } else if (range->end - range->begin <= SELECT_FEW) {
                FY_NAME(sort_few)(row, range->begin, range->end);
                top--;
            } else {
                waiting[++top] = FY_NAME(divide)(row, &places, range, ranks + r * s.rank_stride);
            }
        }
    }
}
