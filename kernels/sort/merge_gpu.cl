/* Sorting in the GPU shape: a bitonic network sorts tiles in local memory, and merges then double
 * the length of the sorted runs. */
#include "sort/key.h"

/* Equal keys go by their places, which makes the network stable. */
FY_FUNCTION void order_pair(FY_LOCAL W *keys, FY_LOCAL uint16_t *places, int low, int high) {
    W low_key = keys[low];
    W high_key = keys[high];
    uint16_t low_place = places[low];
    uint16_t high_place = places[high];
    if (low_key > high_key || (low_key == high_key && low_place > high_place)) {
        keys[low] = high_key;
        keys[high] = low_key;
        places[low] = high_place;
        places[high] = low_place;
    }
}

/* Where a slot of a group's tile comes from. */
typedef struct {
    int64_t row;
    int64_t chunk;
    int offset; /* in the chunk */
    int exists;
} tile_slot;

/* A tile holds one chunk of a long row, or several whole rows of 1 << shift slots each. */
FY_FUNCTION tile_slot slot_at(const sort_arguments *s, int64_t first_row, int64_t chunk, int slot) {
    tile_slot at = {first_row + (slot >> s->shift), chunk, slot & ((1 << s->shift) - 1), 0};
    at.exists = at.row < s->rows && chunk * s->chunk + at.offset < s->length;
    return at;
}

/* Sorts chunks, whose length is 1 << shift, and writes the first `kept` of each. */
FY_ENTRY(sort_chunks)
(fy_work work, sort_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL int64_t *given,
 FY_GLOBAL T *out, FY_GLOBAL int64_t *positions) {
    FY_LOCAL W *keys = (FY_LOCAL W *)work.shared;
    FY_LOCAL uint16_t *places = (FY_LOCAL uint16_t *)(keys + SORT_TILE);
    int64_t first_row = work.group / s.chunks * s.each;
    int64_t chunk = work.group % s.chunks;
    int64_t start = chunk * s.chunk;
    for (int slot = work.item; slot < SORT_TILE; slot += work.items) {
        tile_slot at = slot_at(&s, first_row, chunk, slot);
        keys[slot] = at.exists ? FY_NAME(key_of)(s.order, in[at.row * s.length + start + at.offset])
                               : SORT_LAST_KEY;
        places[slot] = (uint16_t)at.offset;
    }
    fy_barrier();
    /* Each round joins sorted runs in pairs. Its first step mirrors the second run. */
    for (int run = 1, distance = 1; run < s.chunk;) {
        for (int pair = work.item; pair < SORT_TILE / 2; pair += work.items) {
            int low = 2 * pair - (pair & (distance - 1));
            order_pair(keys, places, low, low ^ (distance == run ? 2 * run - 1 : distance));
        }
        fy_barrier();
        run = distance == 1 ? 2 * run : run;
        distance = distance == 1 ? run : distance / 2;
    }
    for (int slot = work.item; slot < SORT_TILE; slot += work.items) {
        tile_slot at = slot_at(&s, first_row, chunk, slot);
        if (!at.exists || at.offset >= s.kept)
            continue;
        int64_t row = at.row * s.length;
        int64_t to = at.row * s.kept_length + chunk * s.kept + at.offset;
        out[to] = in[row + start + places[slot]];
        if (s.positions)
            positions[to] = sort_position(s.positions, given, row, start + places[slot]);
    }
}

/* How many of the first `count` elements of a merge come from the first run, which wins ties. */
FY_FUNCTION int64_t share_of_first(sort_order order, const FY_GLOBAL T *runs, int64_t first_length,
                                   int64_t length, int64_t count) {
    int64_t low = FY_MAX(0, count - (length - first_length));
    int64_t high = FY_MIN(count, first_length);
    while (low < high) {
        int64_t middle = (low + high) / 2;
        T rival = runs[first_length + count - 1 - middle];
        if (FY_NAME(key_of)(order, runs[middle]) <= FY_NAME(key_of)(order, rival))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

FY_FUNCTION int count_before(const FY_LOCAL W *keys, int length, W key, int equal_too) {
    int low = 0;
    while (low < length) {
        int middle = (low + length) / 2;
        if (keys[middle] < key || (equal_too && keys[middle] == key))
            low = middle + 1;
        else
            length = middle;
    }
    return low;
}

/* A group makes one tile of the result. It finds the parts of the two runs that belong there, and
 * each element's place is its own in its part plus the number of the other part's before it. */
FY_ENTRY(sort_merge)
(fy_work work, sort_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL int64_t *given,
 FY_GLOBAL T *out, FY_GLOBAL int64_t *positions) {
    FY_LOCAL int64_t *shares = (FY_LOCAL int64_t *)work.shared;
    FY_LOCAL W *keys = (FY_LOCAL W *)(shares + 2);
    FY_LOCAL uint16_t *sources = (FY_LOCAL uint16_t *)(keys + SORT_TILE);
    int64_t in_row = work.group % s.chunks * SORT_TILE;
    int64_t done = in_row & (2 * s.run - 1);
    int64_t pair = work.group / s.chunks * s.length + in_row - done;
    int64_t length = FY_MIN(2 * s.run, s.length - (in_row - done));
    int64_t first_length = FY_MIN(s.run, length);
    int count = (int)FY_MIN(SORT_TILE, length - done);
    for (int end = work.item; end < 2; end += work.items)
        shares[end] = share_of_first(s.order, in + pair, first_length, length, done + end * count);
    fy_barrier();
    int split = (int)(shares[1] - shares[0]);
    int64_t first = pair + shares[0];
    int64_t second = pair + first_length + done - shares[0] - split;
    for (int i = work.item; i < count; i += work.items)
        keys[i] = FY_NAME(key_of)(s.order, in[(i < split ? first : second) + i]);
    fy_barrier();
    for (int i = work.item; i < count; i += work.items) {
        int place = i < split ? i + count_before(keys + split, count - split, keys[i], 0)
                              : i - split + count_before(keys, split, keys[i], 1);
        sources[place] = (uint16_t)i;
    }
    fy_barrier();
    for (int i = work.item; i < count; i += work.items) {
        int64_t from = (sources[i] < split ? first : second) + sources[i];
        out[pair + done + i] = in[from];
        if (s.positions)
            positions[pair + done + i] = given[from];
    }
}
