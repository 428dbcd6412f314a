/* Visits each value with its element of x, taking the steps of a lane in order. A template over T;
 * `action` and `wide` are constants once the functions are inlined. */
#include "index/place.h"

FY_FUNCTION void FY_NAME(index_visit)(int action, FY_GLOBAL T *element, FY_GLOBAL T *value) {
    if (action == INDEX_GATHER)
        *value = *element;
    else if (action == INDEX_SCATTER)
        *element = *value;
    else
        *element = FY_NARROW(FY_ADD(FY_WIDEN(*element), FY_WIDEN(*value)));
}

#if FY_GPU_SHAPED

/* A work-item takes a lane at each turn. */
FY_FUNCTION void FY_NAME(index_walk)(int action, fy_work work, const index_arguments *a,
                                     FY_GLOBAL T *x, const FY_GLOBAL void *indices,
                                     FY_GLOBAL T *values) {
    const int64_t steps = action == INDEX_GATHER ? 1 : a->steps;
    for (int64_t turn = 0; turn < a->turns; turn++) {
        int64_t number = index_turn(work, a->turns, turn);
        if (steps > 1)
            number += number / a->inner * a->inner * (steps - 1);
        if (number >= a->count)
            return;
        for (int64_t step = 0; step < steps; step++) {
            index_place at = index_locate(a, number + step * a->inner);
            int64_t index = index_read(a, a->wide, indices, at.index);
            FY_NAME(index_visit)(action, x + (at.x + index * a->stride), values + at.value);
        }
    }
}

#else

/* Rows that have one index each. Those outside the group's part of x are left to its owner. */
FY_FUNCTION void FY_NAME(index_rows)(int action, const index_arguments *a, index_place at,
                                     int64_t rows, int64_t columns, int64_t lowest, int64_t share,
                                     FY_GLOBAL T *x, const FY_GLOBAL void *indices,
                                     FY_GLOBAL T *values) {
    const int long_runs = a->x_strides[0] == 1 && a->value_strides[0] == 1 && columns >= 8;
    for (; rows > 0; rows--, at = index_moved(a, at, 1, 1)) {
        int64_t index = index_read(a, a->wide, indices, at.index);
        if (action != INDEX_GATHER && (uint64_t)(index - lowest) >= (uint64_t)share)
            continue;
        FY_GLOBAL T *FY_RESTRICT row = x + (at.x + index * a->stride);
        FY_GLOBAL T *FY_RESTRICT given = values + at.value;
        if (long_runs) {
            FY_INDEPENDENT
            for (int64_t i = 0; i < columns; i++)
                FY_NAME(index_visit)(action, row + i, given + i);
        } else {
            for (int64_t i = 0; i < columns; i++)
                FY_NAME(index_visit)
                (action, row + i * a->x_strides[0], given + i * a->value_strides[0]);
        }
    }
}

/* Rows that have an index for each element. */
FY_FUNCTION void FY_NAME(index_elements)(int action, int wide, const index_arguments *a,
                                         index_place at, int64_t rows, int64_t columns,
                                         FY_GLOBAL T *x, const FY_GLOBAL void *indices,
                                         FY_GLOBAL T *values) {
    for (; rows > 0; rows--, at = index_moved(a, at, 1, 1)) {
        index_place here = at;
        for (int64_t left = columns; left > 0; left--, here = index_moved(a, here, 0, 1)) {
            int64_t index = index_read(a, wide, indices, here.index);
            FY_NAME(index_visit)(action, x + (here.x + index * a->stride), values + here.value);
        }
    }
}

/* A group takes `turns` consecutive values, as many whole rows at a time as the last axes hold. */
FY_FUNCTION void FY_NAME(index_walk)(int action, fy_work work, const index_arguments *a,
                                     FY_GLOBAL T *x, const FY_GLOBAL void *indices,
                                     FY_GLOBAL T *values) {
    const int64_t share = (a->length - 1) / a->owners + 1;
    const int64_t lowest = work.group % a->owners * share;
    int64_t number = work.group / a->owners * a->turns;
    const int64_t end = FY_MIN(number + a->turns, a->count);
    while (number < end) {
        index_place at = index_locate(a, number);
        int64_t columns = FY_MIN(a->shape[0] - number % a->shape[0], end - number);
        int64_t rows = 1;
        if (columns == a->shape[0])
            rows = a->shape[1] - number / columns % a->shape[1];
        if (rows * columns > end - number)
            rows = (end - number) / columns;
        number += rows * columns;
        if (a->index_strides[0] == 0)
            FY_NAME(index_rows)(action, a, at, rows, columns, lowest, share, x, indices, values);
        else if (a->wide)
            FY_NAME(index_elements)(action, 1, a, at, rows, columns, x, indices, values);
        else
            FY_NAME(index_elements)(action, 0, a, at, rows, columns, x, indices, values);
    }
}

#endif
