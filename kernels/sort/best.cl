/* The first few of each chunk's sorted order, in the CPU shape. A heap holds the best so far with
 * the worst of them on top, so most elements cost one comparison. */
/* host types: u8 u16 u32 u64 */
#include "sort/key.h"

#define BEST_BATCH 64

#undef CANDIDATE
#define CANDIDATE FY_NAME(candidate)
typedef struct {
    T key;
    int place; /* in the chunk */
} CANDIDATE;

FY_FUNCTION int FY_NAME(is_worse)(CANDIDATE a, CANDIDATE b) {
    return (a.key > b.key) | ((a.key == b.key) & (a.place > b.place));
}

/* Puts a candidate in the place of the one at `hole`, whose children are heaps. */
FY_FUNCTION void FY_NAME(sink)(CANDIDATE *heap, int size, int hole, CANDIDATE candidate) {
    for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
        child += child + 1 < size && FY_NAME(is_worse)(heap[child + 1], heap[child]);
        if (!FY_NAME(is_worse)(heap[child], candidate))
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = candidate;
}

FY_FUNCTION void FY_NAME(find_best)(sort_order order, const FY_GLOBAL T *in, int length,
                                    CANDIDATE *heap, int size) {
    for (int i = size - 1; i >= 0; i--) {
        CANDIDATE candidate = {FY_NAME(key_of)(order, in[i]), i};
        FY_NAME(sink)(heap, size, i, candidate);
    }
    for (int start = size; start < length; start += BEST_BATCH) {
        int count = FY_MIN(BEST_BATCH, length - start);
        T keys[BEST_BATCH];
        T least = SORT_LAST_KEY;
        for (int i = 0; i < count; i++) {
            keys[i] = FY_NAME(key_of)(order, in[start + i]);
            least = FY_MIN(least, keys[i]);
        }
        for (int i = 0; i < count && least < heap[0].key; i++) {
            CANDIDATE candidate = {keys[i], start + i};
            if (candidate.key < heap[0].key)
                FY_NAME(sink)(heap, size, 0, candidate);
        }
    }
}

FY_ENTRY(sort_chunks)
(fy_work work, sort_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL int64_t *given,
 FY_GLOBAL T *out, FY_GLOBAL int64_t *positions) {
    CANDIDATE heap[SORT_MOST_KEPT];
    int64_t end = FY_MIN(s.rows * s.chunks, (work.group + 1) * s.each);
    for (int64_t task = work.group * s.each; task < end; task++) {
        int64_t row = task / s.chunks * s.length;
        int64_t start = task % s.chunks * s.chunk;
        int64_t to = task / s.chunks * s.kept_length + task % s.chunks * s.kept;
        int length = (int)FY_MIN(s.chunk, s.length - start);
        int size = (int)FY_MIN(s.kept, length);
        FY_NAME(find_best)(s.order, in + row + start, length, heap, size);
        while (size-- > 0) {
            int64_t worst = start + heap[0].place;
            out[to + size] = in[row + worst];
            if (s.positions)
                positions[to + size] = sort_position(s.positions, given, row, worst);
            FY_NAME(sink)(heap, size, 0, heap[size]);
        }
    }
}
