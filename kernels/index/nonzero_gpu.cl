/* index/nonzero.cl in the GPU shape. A chunk has NONZERO_GPU_EACH flags for each work-item, and
 * its positions are packed in local memory so that the writes are coalesced. */
#include "index/search_arguments.h"

#include "team.h"

#define NONZERO_ADD(a, b) ((a) + (b))

FY_ENTRY(nonzero)
(fy_work work, nonzero_arguments n, const FY_GLOBAL uint8_t *flags, const FY_GLOBAL T *starts,
 FY_GLOBAL T *out) {
    FY_LOCAL int *slots = (FY_LOCAL int *)work.shared;
    FY_LOCAL uint16_t *packed = (FY_LOCAL uint16_t *)(slots + work.items);
    int64_t first = work.group * n.chunk;
    int own = work.item * NONZERO_GPU_EACH;
    uint32_t set = 0;
    int total = 0;
    FY_UNROLL for (int i = 0; i < NONZERO_GPU_EACH; i++) {
        uint32_t flag = first + own + i < n.count && flags[first + own + i];
        set |= flag << i;
        total += (int)flag;
    }
    int next = 0;
    FY_TEAM_SCAN(int, next, total, NONZERO_ADD, work.items, slots);
    FY_UNROLL for (int i = 0; i < NONZERO_GPU_EACH; i++) {
        if (set >> i & 1u)
            packed[next++] = (uint16_t)(own + i);
    }
    fy_barrier();
    if (n.counts_only && work.item == 0)
        out[work.group] = (T)total;
    for (int i = work.item; i < total && !n.counts_only; i += work.items)
        out[starts[work.group] + i] = (T)(first + packed[i]);
}
