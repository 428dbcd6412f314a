/* Sorts what fits a tile of local memory, in the GPU shape. Each work-item sorts SORT_EACH elements
 * in registers, and the group merges those. */
#include "sort/key.h"

#define SORT_EACH SORT_GPU_EACH(FY_BITS / 8)
#define EACH_TURN FY_UNROLL for (int turn = 0; turn < SORT_EACH; turn++)

/* A tile's keys, and for each a place that says where it came from. */
typedef struct {
    FY_LOCAL W *keys;
    FY_LOCAL uint16_t *places;
} sort_tile;

FY_FUNCTION sort_tile tile_of(fy_work work) {
    FY_LOCAL W *keys = (FY_LOCAL W *)work.shared;
    sort_tile tile = {keys, (FY_LOCAL uint16_t *)(keys + SORT_PADDED(work.items * SORT_EACH) + 1)};
    return tile;
}

/* Takes SORT_EACH elements from the merge of the tile's runs [begin, middle) and [middle, end),
 * after its first `skipped`, and notes their slots. The first run wins ties. */
FY_FUNCTION void merge_runs(const FY_LOCAL W *keys, int begin, int middle, int end, int skipped,
                            W *merged, int *slots) {
    int first = begin + FY_MAX(0, skipped - (end - middle));
    const int both = begin + middle + skipped;
    for (int high = FY_MIN(begin + skipped, middle); first < high;) {
        const int probe = (first + high) >> 1;
        if (keys[SORT_PADDED(probe)] <= keys[SORT_PADDED(both - 1 - probe)])
            first = probe + 1;
        else
            high = probe;
    }
    int second = both - first;
    W first_key = keys[SORT_PADDED(first)];
    W second_key = keys[SORT_PADDED(second)];
    EACH_TURN {
        const int takes_first = second >= end || (first < middle && first_key <= second_key);
        merged[turn] = takes_first ? first_key : second_key;
        slots[turn] = takes_first ? first : second;
        first += takes_first;
        second += !takes_first;
        const W next = keys[SORT_PADDED(slots[turn] + 1)];
        first_key = takes_first ? next : first_key;
        second_key = takes_first ? second_key : next;
    }
}

/* Exchanges of neighbours keep equal keys in order. None crosses into another chunk. */
FY_FUNCTION void sort_own(W *keys, int *places, int chunk) {
    EACH_TURN {
        FY_UNROLL for (int i = turn % 2; i + 1 < SORT_EACH; i += 2) {
            const int exchanged = keys[i] > keys[i + 1] && ((i + 1) & (chunk - 1)) != 0;
            const W key = keys[i];
            const int place = places[i];
            keys[i] = exchanged ? keys[i + 1] : key;
            keys[i + 1] = exchanged ? key : keys[i + 1];
            places[i] = exchanged ? places[i + 1] : place;
            places[i + 1] = exchanged ? place : places[i + 1];
        }
    }
}

/* Sorts each chunk of the tile's keys, and leaves in `places` where in its chunk each one was. */
FY_FUNCTION void sort_in_tile(fy_work work, sort_tile tile, int chunk) {
    const int own = work.item * SORT_EACH;
    W keys[SORT_EACH];
    int places[SORT_EACH];
    EACH_TURN {
        keys[turn] = tile.keys[SORT_PADDED(own) + turn];
        places[turn] = (own + turn) & (chunk - 1);
    }
    sort_own(keys, places, chunk);
    for (int run = SORT_EACH;; run *= 2) {
        EACH_TURN {
            tile.keys[SORT_PADDED(own) + turn] = keys[turn];
            tile.places[SORT_PADDED(own) + turn] = (uint16_t)places[turn];
        }
        fy_barrier();
        if (run >= chunk)
            return;
        const int begin = own & -(2 * run);
        merge_runs(tile.keys, begin, begin + run, begin + 2 * run, own - begin, keys, places);
        EACH_TURN places[turn] = tile.places[SORT_PADDED(places[turn])];
        fy_barrier();
    }
}

/* Sorts chunks, whose length is 1 << shift, and writes the first `kept` of each. A tile holds one
 * chunk of a long row, or several whole rows. */
FY_ENTRY(sort_chunks)
(fy_work work, sort_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL int64_t *given,
 FY_GLOBAL T *out, FY_GLOBAL int64_t *positions) {
    const sort_tile tile = tile_of(work);
    const int64_t first_row = work.group / s.chunks * s.each;
    const int64_t chunk = work.group % s.chunks;
    const int64_t start = chunk * s.chunk;
    const int rows = (int)FY_MIN(s.each, s.rows - first_row);
    const int length = (int)FY_MIN(s.chunk, s.length - start);
    const int mask = (int)s.chunk - 1;
    const FY_GLOBAL T *chunks = in + first_row * s.length + start;
    T values[SORT_EACH];
    EACH_TURN {
        const int slot = turn * work.items + work.item;
        values[turn] =
            chunks[FY_MIN(slot >> s.shift, rows - 1) * length + FY_MIN(slot & mask, length - 1)];
    }
    EACH_TURN {
        const int slot = turn * work.items + work.item;
        tile.keys[SORT_PADDED(slot)] =
            (slot & mask) < length ? FY_NAME(key_of)(s.order, values[turn]) : SORT_LAST_KEY;
    }
    fy_barrier();
    sort_in_tile(work, tile, (int)s.chunk);
    FY_UNROLL_BY_4
    for (int slot = work.item; slot < rows << s.shift; slot += work.items) {
        const int64_t row = first_row + (slot >> s.shift);
        const int64_t from = start + tile.places[SORT_PADDED(slot)];
        const int64_t to = row * s.kept_length + chunk * s.kept + (slot & mask);
        if ((slot & mask) >= FY_MIN(length, s.kept))
            continue;
        out[to] = in[row * s.length + from];
        if (s.positions)
            positions[to] = sort_position(s.positions, given, row * s.length, from);
    }
}
