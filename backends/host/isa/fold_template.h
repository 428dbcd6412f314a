/* The fold of T by FOLD_OPERATION, for which FOLD_START changes nothing in `segment`. */
#define FY_COMBINE(a, b) FY_NAME(FY_JOIN(element_, FOLD_OPERATION))(a, b, 0)
#define FY_FOLD FY_NAME(FY_JOIN(fold_row_, FOLD_OPERATION))
#include "fused/fold.h"

static void FY_NAME(FY_JOIN(fold_, FOLD_OPERATION))(void *results, int64_t stride,
                                                    const void *values, int rows, int columns) {
#if FY_BITS <= 16
    /* Small integers give the same result in any order, and this one stays in registers. */
    for (int64_t row = 0; columns == FY_SEGMENT && row < rows; row++) {
        const T *segment = (const T *)values + row * FY_SEGMENT;
        T total = FOLD_START;
        for (int i = 0; i < FY_SEGMENT; i++)
            total = FY_COMBINE(total, segment[i]);
        ((T *)results)[row * stride] = total;
    }
    if (columns == FY_SEGMENT)
        return;
#endif
    int64_t done = 0;
#if FY_IS_REAL
    if (columns == FY_SEGMENT)
        done = FY_JOIN(FY_FOLD, _long_run)(results, stride, values, rows);
#endif
    for (int64_t row = done; row < rows; row++)
        ((T *)results)[row * stride] = FY_FOLD((const T *)values + row * columns, columns);
}

#undef FY_COMBINE
#undef FY_FOLD
#undef FOLD_OPERATION
#undef FOLD_START
