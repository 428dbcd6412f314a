/* The positions of the true flags, in the CPU shape. A first launch counts those of each chunk, and
 * the sums of the counts before each are the `starts` of the second. */
/* host types: u64 */
#include "index/search_arguments.h"

/* It divides a chunk. */
#define NONZERO_RUN 32

/* Every position is written and only the wanted ones are kept, which needs no branch. */
FY_FUNCTION void list_flags(const FY_GLOBAL uint8_t *flags, int64_t at, FY_GLOBAL T *out,
                            int count) {
    for (int next = 0; next < count; at++) {
        out[next] = (T)at;
        next += flags[at] != 0;
    }
}

FY_ENTRY(nonzero)
(fy_work work, nonzero_arguments n, const FY_GLOBAL uint8_t *flags, const FY_GLOBAL T *starts,
 FY_GLOBAL T *out) {
    int64_t at = work.group * n.chunk;
    if (n.counts_only) {
        int length = (int)FY_MIN(n.chunk, n.count - at);
        uint32_t count = 0;
        for (int i = 0; i < length; i++)
            count += flags[at + i] != 0;
        out[work.group] = count;
        return;
    }
    T next = starts[work.group];
    const T end = starts[work.group + 1];
    /* Most masks are long runs of one value, which take a single test. */
    for (; next < end && at + NONZERO_RUN <= n.count; at += NONZERO_RUN) {
        uint8_t count = 0;
        for (int i = 0; i < NONZERO_RUN; i++)
            count += flags[at + i] != 0;
        if (count == NONZERO_RUN)
            for (int i = 0; i < NONZERO_RUN; i++)
                out[next + i] = (T)(at + i);
        else
            list_flags(flags, at, out + next, count);
        next += count;
    }
    list_flags(flags, at, out + next, (int)(end - next));
}
