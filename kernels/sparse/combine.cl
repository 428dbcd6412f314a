/* Drafts of the sum and the product of CSR matrices with i32 columns, in either shape. */
/* host types: i64 f32 f64 c64 c128; host code: compact, scalar */
#include "sparse/runs.h"

#include "compiler.h"

#undef SIGNED
#undef IS_KEPT
#if FY_IS_COMPLEX
#define SIGNED(x) FY_NAME(fy_make)(sign * (x).real, sign * (x).imag)
#define IS_KEPT(x) ((x).real != 0 || (x).imag != 0)
#else
#define SIGNED(x) FY_MUL(sign, x)
#if FY_IS_REAL
#define IS_KEPT(x) ((x) != 0)
#else
#define IS_KEPT(x) (((uint64_t)(x)&a.mask) != 0)
#endif
#endif

#ifndef FY_SPARSE_CUT
#define FY_SPARSE_CUT
#define APPEND(column, value)     \
    do {                          \
        const T appended = value; \
        columns[at] = column;     \
        values[at] = appended;    \
        if (IS_KEPT(appended))    \
            at++;                 \
    } while (0)

typedef struct {
    int64_t row;
    int64_t left;
    int64_t right;
} merge_cut;

/* Where a merge stands after some steps, each of which takes an entry or ends a row. Two entries at
 * one place stay together. */
FY_SLOW_FUNCTION merge_cut merge_cut_at(int64_t steps, int64_t rows,
                                        const FY_GLOBAL int64_t *left_starts,
                                        const FY_GLOBAL int32_t *left,
                                        const FY_GLOBAL int64_t *right_starts,
                                        const FY_GLOBAL int32_t *right) {
    int64_t row = 0;
    for (int64_t high = rows; row < high;) {
        const int64_t middle = high - (high - row) / 2;
        if (left_starts[middle] + right_starts[middle] + middle <= steps)
            row = middle;
        else
            high = middle - 1;
    }
    merge_cut cut = {row, left_starts[row], right_starts[row]};
    if (row == rows)
        return cut;
    const int64_t taken = steps - row;
    int64_t low = FY_MAX(cut.left, taken - right_starts[row + 1]);
    for (int64_t high = FY_MIN(left_starts[row + 1], taken - cut.right); low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (left[middle] <= right[taken - middle - 1])
            low = middle + 1;
        else
            high = middle;
    }
    cut.right = taken - low;
    if (low > cut.left && cut.right < right_starts[row + 1] && left[low - 1] == right[cut.right])
        cut.right++;
    cut.left = low;
    return cut;
}
#endif

/* The columns of each row ascend strictly. */
NO_VECTORS FY_ENTRY(sparse_merge)(fy_work work, sparse_runs_arguments a, FY_GLOBAL int64_t *draft,
                                  const FY_GLOBAL int64_t *left_starts,
                                  const FY_GLOBAL int32_t *left, const FY_GLOBAL T *left_values,
                                  const FY_GLOBAL int64_t *right_starts,
                                  const FY_GLOBAL int32_t *right, const FY_GLOBAL T *right_values) {
    const int64_t run = RUNS_ITEM;
    if (run >= a.runs)
        return;
    const merge_cut from =
        merge_cut_at(run * a.share, a.rows, left_starts, left, right_starts, right);
    const merge_cut to =
        merge_cut_at((run + 1) * a.share, a.rows, left_starts, left, right_starts, right);
    FY_GLOBAL T *values = (FY_GLOBAL T *)draft;
    FY_GLOBAL int32_t *columns = (FY_GLOBAL int32_t *)(draft + a.columns_at);
    const int sign = a.subtracts ? -1 : 1;
    const int64_t place = from.left + from.right;
    int64_t at = place;
    for (int64_t row = from.row, i = from.left, j = from.right; row <= to.row; row++) {
        const int64_t left_end = row < to.row ? left_starts[row + 1] : to.left;
        const int64_t right_end = row < to.row ? right_starts[row + 1] : to.right;
        while (i < left_end && j < right_end) {
            const int32_t x = left[i];
            const int32_t y = right[j];
            T sum = FY_ZERO;
            if (x <= y)
                sum = left_values[i++];
            if (y <= x)
                sum = FY_ADD(sum, SIGNED(right_values[j]));
            j += y <= x;
            APPEND(FY_MIN(x, y), sum);
        }
        for (; i < left_end; i++)
            APPEND(left[i], left_values[i]);
        for (; j < right_end; j++)
            APPEND(right[j], SIGNED(right_values[j]));
        if (row < to.row)
            RUNS_ENDS(draft)[row] = (int32_t)(at - place);
    }
    RUNS_RECORD(draft, run, place, at, to.row);
}

/* A step is a row, whose terms are few enough to sort by insertion. `room` counts the terms before
 * each entry of the left matrix. */
NO_VECTORS FY_ENTRY(sparse_product)(fy_work work, sparse_runs_arguments a, FY_GLOBAL int64_t *draft,
                                    const FY_GLOBAL int64_t *left_starts,
                                    const FY_GLOBAL int32_t *left, const FY_GLOBAL T *left_values,
                                    const FY_GLOBAL int64_t *right_starts,
                                    const FY_GLOBAL int32_t *right, const FY_GLOBAL T *right_values,
                                    const FY_GLOBAL int64_t *room) {
    const int64_t run = RUNS_ITEM;
    if (run >= a.runs)
        return;
    FY_GLOBAL T *values = (FY_GLOBAL T *)draft;
    FY_GLOBAL int32_t *columns = (FY_GLOBAL int32_t *)(draft + a.columns_at);
    const int64_t last = FY_MIN(a.rows, (run + 1) * a.share);
    const int64_t place = room[left_starts[run * a.share]];
    int64_t begin = place;
    for (int64_t row = run * a.share; row < last; row++) {
        int64_t end = begin;
        for (int64_t i = left_starts[row]; i < left_starts[row + 1]; i++) {
            const T factor = left_values[i];
            for (int64_t j = right_starts[left[i]], stop = right_starts[left[i] + 1]; j < stop;
                 j++) {
                const int32_t column = right[j];
                T sum = FY_MUL(factor, right_values[j]);
                int64_t at = end;
                while (at > begin && columns[at - 1] >= column)
                    at--;
                if (at < end && columns[at] == column) {
                    sum = FY_ADD(values[at], sum);
                } else {
                    for (int64_t k = end++; k > at; k--) {
                        columns[k] = columns[k - 1];
                        values[k] = values[k - 1];
                    }
                }
                columns[at] = column;
                values[at] = sum;
            }
        }
        int64_t at = begin;
        for (int64_t k = begin; k < end; k++)
            APPEND(columns[k], values[k]);
        begin = at;
        RUNS_ENDS(draft)[row] = (int32_t)(begin - place);
    }
    RUNS_RECORD(draft, run, place, begin, last);
}
