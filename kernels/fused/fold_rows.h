/* The folds of a block of whole rows on a CPU. A template like fold.h, whose names it uses up. */
#include "fused/fold.h"

FY_SLOW_FUNCTION void FY_JOIN(FY_FOLD, _rows)(T *FY_RESTRICT results,
                                              FY_FOLD_SPACE const T *FY_RESTRICT values, int rows,
                                              int columns) {
    for (int row = 0; row < rows; row++, values += columns) {
        T parts[FY_MOST_SEGMENTS];
        int count = 0;
        for (int start = 0; start < columns; start += FY_SEGMENT)
            parts[count++] = FY_FOLD(values + start, FY_MIN(FY_SEGMENT, columns - start));
        for (int reach = FY_MOST_SEGMENTS / 2; count > 1; reach /= 2)
            for (; count > reach; count--)
                parts[count - 1 - reach] = FY_COMBINE(parts[count - 1 - reach], parts[count - 1]);
        results[row] = parts[0];
    }
}

#undef FY_FOLD
#undef FY_FOLD_SPACE
#undef FY_COMBINE
