/* The folds of a block of whole rows on a CPU. A template like fold.h, whose names it uses up. */
#if FY_PLAIN

/* Each row is a column, and has fewer elements than there are lanes. */
FY_SLOW_FUNCTION void FY_JOIN(FY_FOLD, _rows)(T *FY_RESTRICT results,
                                              FY_FOLD_SPACE const T *FY_RESTRICT values, int rows,
                                              int columns) {
    T FY_ALIGNED(64) lanes[FY_BLOCK];
    int reach = 1;
    while (2 * reach < rows)
        reach *= 2;
    const int paired = (rows - reach) * columns;
    for (int i = 0; i < paired; i++)
        lanes[i] = FY_COMBINE(values[i], values[reach * columns + i]);
    for (int i = paired; i < reach * columns; i++)
        lanes[i] = values[i];
    for (reach /= 2; reach >= 1; reach /= 2)
        for (int i = 0; i < reach * columns; i++)
            lanes[i] = FY_COMBINE(lanes[i], lanes[reach * columns + i]);
    for (int i = 0; i < columns; i++)
        results[i] = lanes[i];
}

#else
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

#endif

#undef FY_FOLD
#undef FY_FOLD_SPACE
#undef FY_COMBINE
