/* The positions of the true flags, in the CPU shape. A first launch counts those of each chunk, and
 * the sums of the counts before each are the `starts` of the second. */
/* host types: u64 */
#include "index/search_arguments.h"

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
    /* Every position is written and only the wanted ones are kept, which needs no branch. */
    for (T next = starts[work.group], end = starts[work.group + 1]; next < end; at++) {
        out[next] = (T)at;
        next += flags[at] != 0;
    }
}
