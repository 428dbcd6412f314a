/* Scans in the GPU shape. */
#include "scan/group.h"

/* For `inner` of 1. A group takes a segment of SCAN_GPU_EACH elements an item through local memory,
 * so that each item scans neighbours while global accesses stay coalesced. */
FY_ENTRY(scan_rows)
(fy_work work, scan_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL T *carries,
 FY_GLOBAL T *out) {
    FY_LOCAL T *slots = (FY_LOCAL T *)work.shared;
    FY_LOCAL T *tile = slots + work.items;
    FY_LOCAL T *own = tile + work.item * SCAN_GPU_EACH;
    scan_segment at = scan_segment_at(&s, work.group);
    T neutral = FY_NAME(neutral)(s.product);
    FY_UNROLL for (int turn = 0; turn < SCAN_GPU_EACH; turn++) {
        int i = turn * work.items + work.item;
        tile[i] = i < at.length ? in[at.in + i] : neutral;
    }
    fy_barrier();
    T total = own[0];
    FY_UNROLL for (int i = 1; i < SCAN_GPU_EACH; i++) {
        total = FY_NAME(combine)(s.product, total, own[i]);
        own[i] = total;
    }
    T before = FY_NAME(scan_group)(work, s.product, total, slots);
    FY_UNROLL for (int i = 0; i < SCAN_GPU_EACH; i++) {
        own[i] = FY_NAME(combine)(s.product, before, own[i]);
    }
    fy_barrier();
    if (s.totals_only) {
        if (work.item == 0)
            out[at.total] = slots[work.items - 1];
        return;
    }
    if (s.initial && at.is_first && work.item == 0)
        out[at.out - 1] = FY_NAME(empty)(s.product);
    T carry = at.is_first ? neutral : carries[at.total - 1];
    for (int i = work.item; i < at.length; i += work.items)
        out[at.out + i] = FY_NAME(combine)(s.product, carry, tile[i]);
}

/* A work-item walks down a segment of one column. It also serves very short rows. */
FY_ENTRY(scan_columns)
(fy_work work, scan_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL T *carries,
 FY_GLOBAL T *out) {
    int64_t task = work.group * work.items + work.item;
    if (task >= s.tasks)
        return;
    int64_t column = task % s.inner;
    scan_segment at = scan_segment_at(&s, task / s.inner);
    T running = FY_NAME(neutral)(s.product);
    T carry = at.is_first || s.totals_only ? running : carries[at.total - s.inner + column];
    for (int64_t i = column; i < at.length * s.inner; i += s.inner) {
        running = FY_NAME(combine)(s.product, running, in[at.in + i]);
        if (!s.totals_only)
            out[at.out + i] = FY_NAME(combine)(s.product, carry, running);
    }
    if (s.totals_only)
        out[at.total + column] = running;
    else if (s.initial && at.is_first)
        out[at.out - s.inner + column] = FY_NAME(empty)(s.product);
}
