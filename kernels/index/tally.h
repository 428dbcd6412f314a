/* Additions to scattered integers of TALLY_BITS, from all groups at once, in the GPU shape.
 *
 * Atomics on one address take turns across the whole device. So a group has a table in local
 * memory, where the first element to ask for a slot keeps it and gathers the group's amounts. The
 * elements that are asked for most thus reach global memory once a group, wherever they lie. */
#include "dialect/atomics.h"
#include "index/arguments.h"

#if TALLY_BITS == 64
#define TALLY_AMOUNT uint64_t
#define TALLY_WORDS 2
#else
#define TALLY_AMOUNT uint32_t
#define TALLY_WORDS 1
#endif

typedef struct {
    FY_LOCAL uint32_t *owners; /* of the slots: an element's number plus 1, or 0 */
    FY_LOCAL uint32_t *sums;   /* the low words, then any high ones */
    FY_GLOBAL uint32_t *elements;
} tally;

/* Whoever makes the low word wrap carries into the high one, so the sum is right once all are done.
 */
#define TALLY_ADD_HALVES(low, high, amount)                                                 \
    do {                                                                                    \
        const uint32_t after = fy_atomic_add(low, (uint32_t)(amount)) + (uint32_t)(amount); \
        const uint32_t carried = (uint32_t)((amount) >> 32) + (after < (uint32_t)(amount)); \
        if (carried)                                                                        \
            fy_atomic_add(high, carried);                                                   \
    } while (0)

#if TALLY_BITS < 32
#define TALLY_FIELDS (32 / TALLY_BITS)
#define TALLY_TOPS (TALLY_BITS == 8 ? 0x80808080u : 0x80008000u)

/* A narrow element is a field of a word, and a carry out of it lands in a neighbour. The old word
 * shows what landed, and a further addition takes it back. Each settles the lowest field that it
 * changes, so nothing is retried, whatever the contention. */
FY_FUNCTION void tally_commit(tally t, int64_t element, uint32_t amount) {
    FY_GLOBAL uint32_t *word = t.elements + (uint64_t)element / TALLY_FIELDS;
    uint32_t owed = (amount & ((1u << TALLY_BITS) - 1))
                    << ((uint32_t)element % TALLY_FIELDS * TALLY_BITS);
    for (int field = 0; field < TALLY_FIELDS && owed != 0; field++) {
        const uint32_t old = fy_atomic_add(word, owed);
        const uint32_t got = old + owed;
        const uint32_t meant =
            ((old & ~TALLY_TOPS) + (owed & ~TALLY_TOPS)) ^ ((old ^ owed) & TALLY_TOPS);
        owed = ((meant | TALLY_TOPS) - (got & ~TALLY_TOPS)) ^ ((meant ^ ~got) & TALLY_TOPS);
    }
}
#else
FY_FUNCTION void tally_commit(tally t, int64_t element, TALLY_AMOUNT amount) {
    FY_GLOBAL uint32_t *word = t.elements + element * TALLY_WORDS;
#if TALLY_BITS == 32
    fy_atomic_add(word, amount);
#elif defined(fy_atomic_add_64)
    fy_atomic_add_64((FY_GLOBAL uint64_t *)word, amount);
#else
    TALLY_ADD_HALVES(word, word + 1, amount);
#endif
}
#endif

/* The whole group calls this and tally_end. Narrow elements must fill whole words. */
FY_FUNCTION tally tally_begin(fy_work work, FY_GLOBAL void *elements) {
    FY_LOCAL uint32_t *table = (FY_LOCAL uint32_t *)work.shared;
    for (int i = work.item; i < TALLY_SLOTS * (1 + TALLY_WORDS); i += work.items)
        table[i] = 0;
    fy_barrier();
    tally t = {table, table + TALLY_SLOTS, (FY_GLOBAL uint32_t *)elements};
    return t;
}

FY_FUNCTION void tally_add(tally t, int64_t element, TALLY_AMOUNT amount) {
    const uint32_t low = (uint32_t)element;
    /* Neighbours get slots of their own, and so do elements a power of two apart. */
    const uint32_t slot = (low ^ low / TALLY_SLOTS ^ low / TALLY_SLOTS / TALLY_SLOTS) % TALLY_SLOTS;
    int has_slot = 0;
    if (element < (int64_t)0xffffffffu) {
        const uint32_t owner = fy_atomic_replace(t.owners + slot, 0u, low + 1);
        has_slot = owner == 0 || owner == low + 1;
    }
    if (!has_slot) {
        tally_commit(t, element, amount);
        return;
    }
#if TALLY_BITS == 64
    TALLY_ADD_HALVES(t.sums + slot, t.sums + TALLY_SLOTS + slot, amount);
#else
    fy_atomic_add(t.sums + slot, amount);
#endif
}

FY_FUNCTION void tally_end(fy_work work, tally t) {
    fy_barrier();
    for (int slot = work.item; slot < TALLY_SLOTS; slot += work.items) {
        TALLY_AMOUNT sum = t.sums[slot];
#if TALLY_BITS == 64
        sum |= (uint64_t)t.sums[TALLY_SLOTS + slot] << 32;
#endif
        if (sum != 0)
            tally_commit(t, t.owners[slot] - 1, sum);
    }
}
