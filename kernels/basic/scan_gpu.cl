/* Scans in the GPU shape. */
#include "basic/scan_segment.h"
#include "team.h"

#define SCAN_EACH SCAN_GPU_EACH(FY_BITS / 8)
#define SCAN_COMBINE(a, b) FY_NAME(combine)(s.kind, s.is_signed, a, b)
#define EACH_TURN FY_UNROLL for (int turn = 0; turn < SCAN_EACH; turn++)

/* For `inner` of 1. A group takes a segment of SCAN_EACH elements an item through local memory, so
 * that each item scans neighbours while global accesses stay coalesced. */
FY_ENTRY(scan_rows)
(fy_work work, scan_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL T *carries,
 FY_GLOBAL T *out) {
    FY_LOCAL T *slots = (FY_LOCAL T *)work.shared;
    FY_LOCAL T *tile = slots + work.items;
    FY_LOCAL T *own = tile + work.item * SCAN_EACH;
    const scan_segment at = scan_segment_at(&s, work.group);
    const int length = (int)at.length;
    const T neutral = FY_NAME(neutral)(s.kind, s.is_signed);
    const T carry = at.is_first || s.totals_only ? neutral : carries[at.total - 1];
    T held[SCAN_EACH];
    in += at.in;
    EACH_TURN held[turn] = in[FY_MIN(turn * work.items + work.item, length - 1)];
    EACH_TURN {
        const int i = turn * work.items + work.item;
        tile[i] = i < length ? held[turn] : neutral;
    }
    fy_barrier();
    held[0] = own[0];
    FY_UNROLL for (int turn = 1; turn < SCAN_EACH; turn++) {
        held[turn] = SCAN_COMBINE(held[turn - 1], own[turn]);
    }
    T before = neutral;
    T total = held[SCAN_EACH - 1];
    FY_TEAM_SCAN(T, before, total, SCAN_COMBINE, work.items, slots);
    if (s.totals_only) {
        if (work.item == 0)
            out[at.total] = total;
        return;
    }
    EACH_TURN own[turn] = SCAN_COMBINE(before, held[turn]);
    fy_barrier();
    out += at.out;
    if (s.initial && at.is_first && work.item == 0)
        out[-1] = FY_NAME(empty)(s.kind);
    EACH_TURN {
        const int i = turn * work.items + work.item;
        if (i < length)
            out[i] = SCAN_COMBINE(carry, tile[i]);
    }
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
    T running = FY_NAME(neutral)(s.kind, s.is_signed);
    T carry = at.is_first || s.totals_only ? running : carries[at.total - s.inner + column];
    in += at.in + column;
    /* Several loads go before the stores, which the compiler must assume to change the input. */
    for (int done = 0, length = (int)at.length; done < length; done += SCAN_EACH) {
        T held[SCAN_EACH];
        EACH_TURN held[turn] = in[FY_MIN(done + turn, length - 1) * s.inner];
        EACH_TURN {
            if (done + turn >= length)
                break;
            running = SCAN_COMBINE(running, held[turn]);
            if (!s.totals_only)
                out[at.out + column + (done + turn) * s.inner] = SCAN_COMBINE(carry, running);
        }
    }
    if (s.totals_only)
        out[at.total + column] = running;
    else if (s.initial && at.is_first)
        out[at.out - s.inner + column] = FY_NAME(empty)(s.kind);
}
