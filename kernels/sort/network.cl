/* Sorting short rows in the CPU shape. Batcher's merge exchange compares the same pairs whatever
 * the values, so SORT_LANES rows go through it side by side, one in each lane of a vector. */
/* host types: u8 u16 u32 u64 */
#include "sort/key.h"

/* Signed, as that is what vector instructions compare. */
#undef LANE
#if FY_BITS == 64
#define LANE int64_t
#else
#define LANE int32_t
#endif

/* A slot is a key for each lane, then the places that they came from, which settle ties. */
#define SLOT (2 * SORT_LANES)

/* Compilers would unroll so short a loop, and then fail to vectorise it. */
#if defined(__clang__)
#define KEEP_LOOP _Pragma("clang loop unroll(disable) vectorize(assume_safety)")
#elif defined(__GNUC__)
#define KEEP_LOOP _Pragma("GCC ivdep") _Pragma("GCC unroll 2")
#else
#define KEEP_LOOP
#endif
#define EACH_LANE(lane) KEEP_LOOP for (int lane = 0; lane < SORT_LANES; lane++)

FY_FUNCTION void FY_NAME(order_slots)(FY_GLOBAL LANE *FY_RESTRICT low,
                                      FY_GLOBAL LANE *FY_RESTRICT high) {
    EACH_LANE(lane) {
        int place = SORT_LANES + lane;
        LANE swap = -(LANE)((low[lane] > high[lane]) |
                            ((low[lane] == high[lane]) & (low[place] > high[place])));
        LANE keys = (low[lane] ^ high[lane]) & swap;
        LANE places = (low[place] ^ high[place]) & swap;
        low[lane] ^= keys;
        high[lane] ^= keys;
        low[place] ^= places;
        high[place] ^= places;
    }
}

/* Orders each slot whose number has the value `wanted` in `bit` with the one `gap` after it. */
FY_SLOW_FUNCTION void FY_NAME(order_pairs)(FY_GLOBAL LANE *slots, int count, int gap, int bit,
                                           int wanted) {
    for (int i = wanted; i + gap < count; i += 1 + (((i + 1) & bit) ^ wanted))
        FY_NAME(order_slots)(slots + i * SLOT, slots + (i + gap) * SLOT);
}

FY_FUNCTION void FY_NAME(merge_exchange)(FY_GLOBAL LANE *slots, int count) {
    int top = 1;
    while (2 * top < count)
        top *= 2;
    for (int bit = top; bit > 0; bit /= 2) {
        FY_NAME(order_pairs)(slots, count, bit, bit, 0);
        for (int reach = top; reach > bit; reach /= 2)
            FY_NAME(order_pairs)(slots, count, reach - bit, bit, bit);
    }
}

/* The last of the `rows` fills the lanes that are left over. */
FY_FUNCTION void FY_NAME(fill_slots)(sort_order order, const FY_GLOBAL T *in, int rows, int count,
                                     FY_GLOBAL LANE *slots) {
    for (int lane = 0; lane < SORT_LANES; lane++)
        for (int i = 0; i < count; i++)
            slots[i * SLOT + lane] = (LANE)in[FY_MIN(lane, rows - 1) * count + i];
    W sign = (W)1 << (8 * sizeof(W) - 1);
    for (int i = 0; i < count; i++, slots += SLOT)
        EACH_LANE(lane) {
            slots[lane] = (LANE)(FY_NAME(key_of)(order, (T)slots[lane]) ^ sign);
            slots[SORT_LANES + lane] = i;
        }
}

/* `spare` has a slot for each element of a row, for each group. */
FY_ENTRY(sort_rows)
(fy_work work, sort_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL int64_t *given,
 FY_GLOBAL T *out, FY_GLOBAL int64_t *positions, FY_GLOBAL LANE *spare) {
    int count = (int)s.length;
    FY_GLOBAL LANE *slots = spare + work.group * count * SLOT;
    int64_t end = FY_MIN(s.rows, (work.group + 1) * s.each);
    for (int64_t first = work.group * s.each; first < end; first += SORT_LANES) {
        int rows = (int)FY_MIN(SORT_LANES, end - first);
        FY_NAME(fill_slots)(s.order, in + first * count, rows, count, slots);
        FY_NAME(merge_exchange)(slots, count);
        for (int lane = 0; lane < rows; lane++) {
            int64_t row = (first + lane) * count;
            for (int i = 0; i < count; i++) {
                int64_t place = slots[i * SLOT + SORT_LANES + lane];
                out[row + i] = in[row + place];
                if (s.positions)
                    positions[row + i] = sort_position(s.positions, given, row, place);
            }
        }
    }
}
