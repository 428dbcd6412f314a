/* Lists of indices that are i32 or, if `wide`, i64. */
#ifndef FY_SPARSE_INDICES_H
#define FY_SPARSE_INDICES_H

FY_FUNCTION int64_t sparse_index(int wide, const FY_GLOBAL void *list, int64_t at) {
    return wide ? ((const FY_GLOBAL int64_t *)list)[at] : ((const FY_GLOBAL int32_t *)list)[at];
}

/* The first i from `low` up to `high` where list[i] + slope * i, which never falls, is at least the
 * target; `high` if there is none. */
FY_FUNCTION int64_t sparse_bisect(int wide, const FY_GLOBAL void *list, int64_t low, int64_t high,
                                  int slope, int64_t target) {
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        const int before = sparse_index(wide, list, middle) + slope * middle < target;
        low = before ? middle + 1 : low;
        high = before ? high : middle;
    }
    return low;
}

#endif
