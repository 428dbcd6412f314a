/* The fold of T by FOLD_OPERATION. */
#define FY_COMBINE(a, b) FY_NAME(FY_JOIN(element_, FOLD_OPERATION))(a, b, 0)
#define FY_FOLD FY_NAME(FY_JOIN(fold_row_, FOLD_OPERATION))
#include "fused/fold.h"

static void FY_NAME(FY_JOIN(fold_, FOLD_OPERATION))(void *results, int64_t stride,
                                                    const void *values, int rows, int columns) {
    for (int64_t row = 0; row < rows; row++)
        ((T *)results)[row * stride] = FY_FOLD((const T *)values + row * columns, columns, 1);
}

#undef FY_COMBINE
#undef FY_FOLD
#undef FOLD_OPERATION
