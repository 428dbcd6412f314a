/* Scans in the CPU shape. Sums are formed from short partial sums, which keeps them accurate and
 * lets the additions overlap. Any other scan is one segment, taken in order. */
/* host types: u64 f32 f64 c64 c128 */
#include "basic/scan_segment.h"

#define SCAN_BLOCK 16

FY_FUNCTION T FY_NAME(total_of)(const FY_GLOBAL T *in, int64_t length) {
    T lanes[SCAN_BLOCK];
    for (int lane = 0; lane < SCAN_BLOCK; lane++)
        lanes[lane] = FY_NAME(neutral)(SCAN_SUM, 0);
    int64_t i = 0;
    for (; i + SCAN_BLOCK <= length; i += SCAN_BLOCK)
        for (int lane = 0; lane < SCAN_BLOCK; lane++)
            lanes[lane] = FY_ADD(lanes[lane], in[i + lane]);
    T total = FY_NAME(neutral)(SCAN_SUM, 0);
    for (; i < length; i++)
        total = FY_ADD(total, in[i]);
    for (int lane = 0; lane < SCAN_BLOCK; lane++)
        total = FY_ADD(total, lanes[lane]);
    return total;
}

FY_FUNCTION void FY_NAME(sum_row)(const FY_GLOBAL T *in, int64_t length, T carry,
                                  FY_GLOBAL T *out) {
    T blocks = FY_NAME(neutral)(SCAN_SUM, 0);
    int64_t i = 0;
    for (; i + SCAN_BLOCK <= length; i += SCAN_BLOCK) {
        T before = FY_ADD(carry, blocks);
        T within = FY_NAME(neutral)(SCAN_SUM, 0);
        FY_UNROLL for (int j = 0; j < SCAN_BLOCK; j++) {
            within = FY_ADD(within, in[i + j]);
            out[i + j] = FY_ADD(before, within);
        }
        blocks = FY_ADD(blocks, within);
    }
    for (; i < length; i++) {
        blocks = FY_ADD(blocks, in[i]);
        out[i] = FY_ADD(carry, blocks);
    }
}

FY_FUNCTION void FY_NAME(walk_row)(int kind, int is_signed, const FY_GLOBAL T *in, int64_t length,
                                   FY_GLOBAL T *out) {
    T running = in[0];
    out[0] = running;
    for (int64_t i = 1; i < length; i++) {
        running = FY_NAME(combine)(kind, is_signed, running, in[i]);
        out[i] = running;
    }
}

/* For `inner` of 1. A task is a segment. */
FY_ENTRY(scan_rows)
(fy_work work, scan_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL T *carries,
 FY_GLOBAL T *out) {
    int64_t end = FY_MIN(s.tasks, (work.group + 1) * s.tasks_each);
    for (int64_t task = work.group * s.tasks_each; task < end; task++) {
        scan_segment at = scan_segment_at(&s, task);
        if (s.totals_only) {
            out[at.total] = FY_NAME(total_of)(in + at.in, at.length);
            continue;
        }
        if (s.initial && at.is_first)
            out[at.out - 1] = FY_NAME(empty)(s.kind);
        T carry = at.is_first ? FY_NAME(neutral)(SCAN_SUM, 0) : carries[at.total - 1];
        if (s.kind == SCAN_PRODUCT)
            FY_NAME(walk_row)(SCAN_PRODUCT, 0, in + at.in, at.length, out + at.out);
        else if (s.kind == SCAN_MAXIMUM)
            FY_NAME(walk_row)(SCAN_MAXIMUM, s.is_signed, in + at.in, at.length, out + at.out);
        else if (s.kind == SCAN_MINIMUM)
            FY_NAME(walk_row)(SCAN_MINIMUM, s.is_signed, in + at.in, at.length, out + at.out);
        else
            FY_NAME(sum_row)(in + at.in, at.length, carry, out + at.out);
    }
}

FY_FUNCTION void FY_NAME(scan_strip)(const scan_arguments *s, scan_segment at, int width,
                                     const FY_GLOBAL T *FY_RESTRICT in,
                                     const FY_GLOBAL T *FY_RESTRICT carries,
                                     FY_GLOBAL T *FY_RESTRICT out) {
    T running[SCAN_CPU_COLUMNS];
    T carry[SCAN_CPU_COLUMNS];
    int64_t inner = s->inner;
    for (int c = 0; c < width; c++) {
        running[c] = FY_NAME(neutral)(s->kind, s->is_signed);
        carry[c] = at.is_first || s->totals_only ? running[c] : carries[at.total - inner + c];
    }
    for (int64_t row = 0; row < at.length * inner; row += inner) {
        if (s->totals_only) {
            for (int c = 0; c < width; c++)
                running[c] = FY_ADD(running[c], in[at.in + row + c]);
        } else if (s->kind == SCAN_PRODUCT) {
            for (int c = 0; c < width; c++)
                out[at.out + row + c] = running[c] = FY_MUL(running[c], in[at.in + row + c]);
        } else if (s->kind >= SCAN_MAXIMUM) {
            for (int c = 0; c < width; c++)
                out[at.out + row + c] = running[c] =
                    FY_NAME(combine)(s->kind, s->is_signed, running[c], in[at.in + row + c]);
        } else {
            for (int c = 0; c < width; c++) {
                running[c] = FY_ADD(running[c], in[at.in + row + c]);
                out[at.out + row + c] = FY_ADD(carry[c], running[c]);
            }
        }
    }
    if (s->totals_only) {
        for (int c = 0; c < width; c++)
            out[at.total + c] = running[c];
    } else if (s->initial && at.is_first) {
        for (int c = 0; c < width; c++)
            out[at.out - inner + c] = FY_NAME(empty)(s->kind);
    }
}

/* A task is a segment of a strip of columns. */
FY_ENTRY(scan_columns)
(fy_work work, scan_arguments s, const FY_GLOBAL T *in, const FY_GLOBAL T *carries,
 FY_GLOBAL T *out) {
    int64_t strips = (s.inner + SCAN_CPU_COLUMNS - 1) / SCAN_CPU_COLUMNS;
    int64_t end = FY_MIN(s.tasks, (work.group + 1) * s.tasks_each);
    for (int64_t task = work.group * s.tasks_each; task < end; task++) {
        int64_t column = task % strips * SCAN_CPU_COLUMNS;
        int width = (int)FY_MIN(SCAN_CPU_COLUMNS, s.inner - column);
        FY_NAME(scan_strip)
        (&s, scan_segment_at(&s, task / strips), width, in + column, carries + column,
         out + column);
    }
}
