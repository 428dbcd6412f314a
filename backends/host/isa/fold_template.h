/* The fold of T by FOLD_OPERATION, for which FOLD_START changes nothing in `segment`. For a minimum
 * or maximum, FY_FOLD_PICK(a, b) gives the same where neither is NaN. */
#define FY_COMBINE(a, b) FY_NAME(FY_JOIN(element_, FOLD_OPERATION))(a, b, 0)
#define FY_FOLD FY_NAME(FY_JOIN(fold_row_, FOLD_OPERATION))
#include "fused/fold.h"
#include "fused/pick.h"

#if !FY_IS_REAL && !FY_IS_COMPLEX
/* Integers give the same result in any order, and this one takes the least code. Wide ones first
 * go into lanes, as one running vector would wait for each step. */
FY_FUNCTION T FY_JOIN(FY_FOLD, _in_any_order)(const T *FY_RESTRICT segment, int count) {
    T lanes[FY_LANES];
    T total = FOLD_START;
    int done = 0;
    if (FY_BITS > 16 && count >= FY_LANES) {
        done = FY_JOIN(FY_FOLD, _rounds)(lanes, segment, count);
        for (int lane = 0; lane < FY_LANES; lane++)
            total = FY_COMBINE(total, lanes[lane]);
    }
    for (; done < count; done++)
        total = FY_COMBINE(total, segment[done]);
    return total;
}
#endif

static void FY_NAME(FY_JOIN(fold_, FOLD_OPERATION))(void *results, int64_t stride,
                                                    const void *values, int rows, int columns) {
    int64_t done = 0;
#if FY_IS_REAL
    if (columns == FY_SEGMENT)
        done = FY_JOIN(FY_FOLD, _long_run)(results, stride, values, rows);
#endif
    for (int64_t row = done; row < rows; row++) {
        const T *segment = (const T *)values + row * columns;
        T *result = (T *)results + row * stride;
#if FY_IS_REAL || FY_IS_COMPLEX
        *result = FY_JOIN(FY_FOLD, _quickly)(segment, columns);
#else
        *result = FY_JOIN(FY_FOLD, _in_any_order)(segment, columns);
#endif
    }
}

#undef FY_COMBINE
#undef FY_FOLD
#undef FOLD_OPERATION
#undef FOLD_START
#undef FY_FOLD_PICK
