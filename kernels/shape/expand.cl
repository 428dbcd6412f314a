/* The positions that repeat takes: p stands from ends[p - 1] up to ends[p], which never fall. */
/* host types: i64 */
#include "index/place.h"

/* The first position whose end is beyond `number`. */
FY_FUNCTION int64_t FY_NAME(position_of)(const FY_GLOBAL T *ends, int64_t length, int64_t number) {
    int64_t low = 0;
    int64_t high = length - 1;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (ends[middle] <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

FY_ENTRY(expand)(fy_work work, expand_arguments a, const FY_GLOBAL T *ends, FY_GLOBAL T *out) {
#if FY_GPU_SHAPED
    for (int64_t turn = 0; turn < a.turns; turn++) {
        int64_t number = index_turn(work, a.turns, turn);
        if (number < a.count)
            out[number] = FY_NAME(position_of)(ends, a.length, number);
    }
#else
    /* Marking where each position starts, and then spreading the marks, takes no branch that
     * depends on a count. */
    const int64_t first = work.group * a.turns;
    const int64_t end = FY_MIN(first + a.turns, a.count);
    int64_t current = FY_NAME(position_of)(ends, a.length, first);
    for (int64_t i = first; i < end; i++)
        out[i] = 0;
    for (int64_t position = current; ends[position] < end; position++)
        out[ends[position]] = position + 1;
    for (int64_t i = first; i < end; i++) {
        current = FY_MAX(current, out[i]);
        out[i] = current;
    }
#endif
}
