/* One pass of a radix sort of long rows, in the GPU shape. Groups count the digits of a chunk each,
 * a scan turns the counts into starts, and the groups then move their chunks a tile at a time. A
 * tile is put in order in local memory first, so that neighbouring work-items write neighbours.
 *
 * The caller defines RADIX_ITEMS, the size of a group, and RADIX_PLACE_BITS, 32 or 64, which hold
 * the length of a row. The table has RADIX_DIGITS numbers for each chunk of a row, and as many
 * after them for the row's totals. */
#include "dialect/atomics.h"
#include "sort/key.h"
#include "team.h"

/* A lone work-item needs no barriers, and PoCL can abort on these once it knows the strides. */
#if RADIX_ITEMS == 1
#undef fy_barrier
#define fy_barrier() ((void)0)
#endif

#if RADIX_PLACE_BITS == 32
#define PLACE uint32_t
#else
#define PLACE uint64_t
#endif

#define RADIX_EACH RADIX_GPU_EACH(FY_MAX(FY_BITS, RADIX_PLACE_BITS) / 8)
#define RADIX_TILE (RADIX_EACH * RADIX_ITEMS)
/* PoCL keeps no value in a register across a barrier, and is slow to compile unrolled loops. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define EACH_TURN FY_NO_UNROLL for (int turn = 0; turn < RADIX_EACH; turn++)
#else
#define EACH_TURN FY_UNROLL for (int turn = 0; turn < RADIX_EACH; turn++)
#endif

/* Loads are issued a few at a time, so that their waits overlap. The last element stands in for
 * those beyond it, which keeps them out of branches. */
#define IN_FLIGHT 4
#define EACH_IN_FLIGHT FY_UNROLL for (int i = 0; i < IN_FLIGHT; i++)
#define LOAD_SOME(loaded, from, first, count)                               \
    EACH_IN_FLIGHT {                                                        \
        (loaded)[i] = (from)[FY_MIN((first) + i * RADIX_ITEMS, (count)-1)]; \
    }

FY_FUNCTION uint32_t digit_of(const sort_arguments *s, T value) {
    return (uint32_t)(FY_NAME(key_of)(s->order, value) >> s->shift) & ((1u << s->digit_bits) - 1);
}

typedef struct {
    int64_t row_start; /* among the elements */
    int64_t row_table;
    int64_t start; /* in the row */
    int number;
    int length;
} radix_chunk;

FY_FUNCTION radix_chunk chunk_of(const sort_arguments *s, int64_t group) {
    const int64_t row = group / s->chunks;
    const int64_t number = group - row * s->chunks;
    radix_chunk chunk = {row * s->length, row * (s->chunks + 1) * RADIX_DIGITS, number * s->chunk,
                         (int)number, (int)FY_MIN(s->chunk, s->length - number * s->chunk)};
    return chunk;
}

FY_ENTRY(radix_count)
(fy_work work, sort_arguments s, const FY_GLOBAL T *in, FY_GLOBAL PLACE *table) {
    const radix_chunk chunk = chunk_of(&s, work.group);
    FY_LOCAL uint32_t *counts = (FY_LOCAL uint32_t *)work.shared;
    FY_LOCAL uint32_t *own = counts + work.item % RADIX_COPIES * RADIX_COPY_WORDS;
    for (int i = work.item; i < RADIX_COPIES * RADIX_COPY_WORDS; i += RADIX_ITEMS)
        counts[i] = 0;
    fy_barrier();
    const FY_GLOBAL T *elements = in + chunk.row_start + chunk.start;
    for (int first = work.item; first < chunk.length; first += IN_FLIGHT * RADIX_ITEMS) {
        W values[IN_FLIGHT];
        LOAD_SOME(values, elements, first, chunk.length)
        EACH_IN_FLIGHT {
            if (first + i * RADIX_ITEMS < chunk.length)
                fy_atomic_add(own + digit_of(&s, (T)values[i]), 1u);
        }
    }
    fy_barrier();
    for (int digit = work.item; digit < RADIX_DIGITS; digit += RADIX_ITEMS) {
        uint32_t count = 0;
        FY_UNROLL for (int copy = 0; copy < RADIX_COPIES; copy++) {
            count += counts[copy * RADIX_COPY_WORDS + digit];
        }
        table[chunk.row_table + (int64_t)chunk.number * RADIX_DIGITS + digit] = count;
    }
}

#define SCAN_DIGITS RADIX_SCAN_DIGITS(RADIX_ITEMS)
#define SCAN_SLICES (RADIX_ITEMS / SCAN_DIGITS)

/* Replaces each count with the sum of those of its digit in earlier chunks. A group takes a few
 * digits of a row, and each of its work-items a slice of the chunks for one of them. */
FY_ENTRY(radix_scan)(fy_work work, sort_arguments s, FY_GLOBAL PLACE *table) {
    FY_LOCAL PLACE *sums = (FY_LOCAL PLACE *)work.shared;
    const uint64_t digit = (uint64_t)work.group * SCAN_DIGITS + work.item % SCAN_DIGITS;
    FY_GLOBAL PLACE *column =
        table + digit / RADIX_DIGITS * (s.chunks + 1) * RADIX_DIGITS + digit % RADIX_DIGITS;
    const int each = ((int)s.chunks - 1) / SCAN_SLICES + 1;
    const int first = work.item / SCAN_DIGITS * each;
    const int end = FY_MIN(first + each, (int)s.chunks);
    PLACE sum = 0;
    FY_UNROLL_BY_4
    for (int chunk = first; chunk < end; chunk++)
        sum += column[(int64_t)chunk * RADIX_DIGITS];
    sums[work.item] = sum;
    fy_barrier();
    sum = 0;
    for (int earlier = work.item - SCAN_DIGITS; earlier >= 0; earlier -= SCAN_DIGITS)
        sum += sums[earlier];
    FY_UNROLL_BY_4
    for (int chunk = first; chunk < end; chunk++) {
        const PLACE count = column[(int64_t)chunk * RADIX_DIGITS];
        column[(int64_t)chunk * RADIX_DIGITS] = sum;
        sum += count;
    }
    if (work.item >= RADIX_ITEMS - SCAN_DIGITS)
        column[s.chunks * RADIX_DIGITS] = sum;
}

typedef struct {
    FY_LOCAL PLACE *next;    /* for each digit, where in the row its next element goes */
    FY_LOCAL PLACE *bases;   /* likewise, or the slots of a scan */
    FY_LOCAL uint32_t *tile; /* holds in turn tickets, counters, values and positions */
} radix_memory;

#define SUM_OF(a, b) ((a) + (b))

/* A chunk's elements of a digit follow all the row's lesser digits, and its own in earlier chunks.
 */
FY_FUNCTION void find_starts(fy_work work, const sort_arguments *s, int own_chunk,
                             const FY_GLOBAL PLACE *table, radix_memory memory) {
    const int first = work.item * (RADIX_DIGITS / RADIX_ITEMS);
    PLACE lesser = 0;
    for (int digit = first; digit < first + RADIX_DIGITS / RADIX_ITEMS; digit++) {
        PLACE earlier = 0;
        PLACE total = 0;
        if (s->chunks > RADIX_FEW_CHUNKS) {
            earlier = table[(int64_t)own_chunk * RADIX_DIGITS + digit];
            total = table[s->chunks * RADIX_DIGITS + digit];
        } else {
            FY_UNROLL_BY_4
            for (int chunk = 0; chunk < (int)s->chunks; chunk++) {
                earlier = chunk == own_chunk ? total : earlier;
                total += table[chunk * RADIX_DIGITS + digit];
            }
        }
        memory.next[digit] = lesser + earlier;
        lesser += total;
    }
    PLACE before = 0;
    FY_TEAM_SCAN(PLACE, before, lesser, SUM_OF, RADIX_ITEMS, memory.bases);
    for (int digit = first; digit < first + RADIX_DIGITS / RADIX_ITEMS; digit++)
        memory.next[digit] += before;
}

/* A ticket stands for an element while its tile is put in order. From the top it has the digit, 12
 * bits of scratch, and the element's slot in the tile. */
#define TICKET_DIGIT 24
#define TICKET_SCRATCH 12
#define TICKET_FIELD 0xfffu

/* A work-item has a word of two counters in each of 8 rows. Their scan gives each work-item 9 words
 * in a run, which keeps them in different banks. */
#define COUNTER_ROWS 9

/* The counter for four bits of a ticket, and how far up its word it lies. */
#define COUNTER_OF(ticket) memory.tile[((ticket) >> shift & 7) * RADIX_ITEMS + work.item]
#define HALF_OF(ticket) (((ticket) >> shift & 8) * 2)

/* Sorts the tile's tickets by four bits, and keeps the order of equals. Each work-item counts the
 * values of those bits in a run of tickets, and one scan of all the counters ranks them all. */
FY_FUNCTION void sort_tickets(fy_work work, radix_memory memory, int shift) {
    uint32_t tickets[RADIX_EACH];
    EACH_TURN tickets[turn] = memory.tile[work.item * RADIX_EACH + turn];
    fy_barrier();
    FY_UNROLL for (int row = 0; row < COUNTER_ROWS; row++) {
        memory.tile[row * RADIX_ITEMS + work.item] = 0;
    }
    EACH_TURN {
        const uint32_t pair = COUNTER_OF(tickets[turn]);
        COUNTER_OF(tickets[turn]) = pair + (1u << HALF_OF(tickets[turn]));
        tickets[turn] += (pair >> HALF_OF(tickets[turn]) & TICKET_FIELD) << TICKET_SCRATCH;
    }
    fy_barrier();
    FY_LOCAL uint32_t *run = memory.tile + work.item * COUNTER_ROWS;
    uint32_t within[COUNTER_ROWS];
    uint32_t sum = 0;
    FY_UNROLL for (int i = 0; i < COUNTER_ROWS; i++) {
        within[i] = sum;
        sum += run[i];
    }
    uint32_t earlier = 0;
    FY_TEAM_SCAN(uint32_t, earlier, sum, SUM_OF, RADIX_ITEMS, (FY_LOCAL uint32_t *)memory.bases);
    /* The upper counters follow all the lower ones. */
    earlier += sum << 16;
    FY_UNROLL for (int i = 0; i < COUNTER_ROWS; i++) {
        run[i] = earlier + within[i];
    }
    fy_barrier();
    EACH_TURN {
        const uint32_t pair = COUNTER_OF(tickets[turn]);
        tickets[turn] += (pair >> HALF_OF(tickets[turn]) & TICKET_FIELD) << TICKET_SCRATCH;
    }
    fy_barrier();
    EACH_TURN {
        memory.tile[tickets[turn] >> TICKET_SCRATCH & TICKET_FIELD] =
            tickets[turn] & ~(TICKET_FIELD << TICKET_SCRATCH);
    }
    fy_barrier();
}

/* Gives each slot of the tile a ticket. Those of the slots without an element stay at the end. */
FY_FUNCTION void issue_tickets(fy_work work, const sort_arguments *s, radix_memory memory,
                               const FY_GLOBAL T *elements, int count) {
    FY_NO_UNROLL
    for (int first = work.item; first < RADIX_TILE; first += IN_FLIGHT * RADIX_ITEMS) {
        W values[IN_FLIGHT];
        LOAD_SOME(values, elements, first, count)
        EACH_IN_FLIGHT {
            const int slot = first + i * RADIX_ITEMS;
            const uint32_t digit = slot < count ? digit_of(s, (T)values[i]) : RADIX_DIGITS - 1;
            if (slot < RADIX_TILE)
                memory.tile[slot] = digit << TICKET_DIGIT | (uint32_t)slot;
        }
    }
    fy_barrier();
}

/* In the sorted tile, an element's place in the row is its rank plus the base of its digit. */
FY_FUNCTION void find_bases(fy_work work, radix_memory memory, int count) {
    FY_NO_UNROLL
    for (int rank = work.item; rank < count; rank += RADIX_ITEMS) {
        const uint32_t digit = memory.tile[rank] >> TICKET_DIGIT;
        if (rank == 0 || memory.tile[rank - 1] >> TICKET_DIGIT != digit)
            memory.bases[digit] = memory.next[digit] - (PLACE)rank;
    }
    fy_barrier();
    FY_NO_UNROLL
    for (int rank = work.item; rank < count; rank += RADIX_ITEMS) {
        const uint32_t digit = memory.tile[rank] >> TICKET_DIGIT;
        if (rank == count - 1 || memory.tile[rank + 1] >> TICKET_DIGIT != digit)
            memory.next[digit] = memory.bases[digit] + (PLACE)rank + 1;
    }
}

/* Copies a tile into local memory. For values that is a second reading, which finds them in a cache
 * and spares the registers that would hold them through the ranking. */
#define STAGE(Type, from)                                                            \
    FY_NO_UNROLL                                                                     \
    for (int first = work.item; first < count; first += IN_FLIGHT * RADIX_ITEMS) {   \
        Type loaded[IN_FLIGHT];                                                      \
        LOAD_SOME(loaded, from, first, count)                                        \
        EACH_IN_FLIGHT {                                                             \
            if (first + i * RADIX_ITEMS < count)                                     \
                ((FY_LOCAL Type *)memory.tile)[first + i * RADIX_ITEMS] = loaded[i]; \
        }                                                                            \
    }

/* Writes what is staged to its places in a row. */
#define SEND(Type, row)                                                             \
    EACH_TURN {                                                                     \
        if (turn * RADIX_ITEMS < count - work.item)                                 \
            (row)[(PLACE)(memory.bases[tickets[turn] >> TICKET_DIGIT] + work.item + \
                          turn * RADIX_ITEMS)] =                                    \
                ((FY_LOCAL Type *)memory.tile)[tickets[turn] & TICKET_FIELD];       \
    }

/* Between passes a position is a PLACE, and after the last an i64. The barriers around positions
 * stand even without any, as PoCL 3.1 miscompiles the loop if it can skip them. */
FY_ENTRY(radix_move)
(fy_work work, sort_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL PLACE *given,
 FY_GLOBAL T *out, FY_GLOBAL int64_t *positions, const FY_GLOBAL PLACE *table) {
    FY_LOCAL PLACE *shared = (FY_LOCAL PLACE *)work.shared;
    const radix_memory memory = {shared, shared + RADIX_DIGITS,
                                 (FY_LOCAL uint32_t *)(shared + 2 * RADIX_DIGITS)};
    const radix_chunk chunk = chunk_of(&s, work.group);
    find_starts(work, &s, chunk.number, table + chunk.row_table, memory);
    FY_NO_UNROLL
    for (int done = 0; done < chunk.length; done += RADIX_TILE) {
        const int count = FY_MIN(chunk.length - done, RADIX_TILE);
        const int64_t start = chunk.start + done;
        issue_tickets(work, &s, memory, in + chunk.row_start + start, count);
        FY_NO_UNROLL
        for (int bit = 0; bit < s.digit_bits; bit += 4)
            sort_tickets(work, memory, TICKET_DIGIT + bit);
        find_bases(work, memory, count);
        uint32_t tickets[RADIX_EACH];
        EACH_TURN tickets[turn] = memory.tile[turn * RADIX_ITEMS + work.item];
        fy_barrier();
        STAGE(W, in + chunk.row_start + start)
        fy_barrier();
        SEND(W, out + chunk.row_start)
        fy_barrier();
        if (s.positions == SORT_GIVEN_POSITIONS) {
            STAGE(PLACE, given + chunk.row_start + start)
        } else if (s.positions) {
            FY_NO_UNROLL
            for (int slot = work.item; slot < count; slot += RADIX_ITEMS)
                ((FY_LOCAL PLACE *)memory.tile)[slot] = (PLACE)(start + slot);
        }
        fy_barrier();
        if (s.positions && s.is_last_pass) {
            SEND(PLACE, positions + chunk.row_start)
        } else if (s.positions) {
            SEND(PLACE, (FY_GLOBAL PLACE *)positions + chunk.row_start)
        }
        fy_barrier();
    }
}
