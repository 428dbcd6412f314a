/* Visits each value with its element of x, taking the steps of a lane in order. A template over T;
 * `wide`, and `action` where speed counts, are constants once the functions are inlined. */
#include "index/combine.h"
#include "index/place.h"

FY_FUNCTION void FY_NAME(index_visit)(int action, const index_arguments *a, FY_GLOBAL T *element,
                                      FY_GLOBAL T *value) {
    if (action == INDEX_GATHER)
        *value = *element;
    else if (action == INDEX_SCATTER)
        *element = *value;
    else
        *element = FY_NARROW(
            FY_NAME(index_combine)(action, a->is_signed, FY_WIDEN(*element), FY_WIDEN(*value)));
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
            FY_NAME(index_visit)(action, a, x + (at.x + index * a->stride), values + at.value);
        }
    }
}

#else

#include "fused/weave.h"

/* Rows this long fill the processor's window, so it would meet their cache misses one by one. */
#define INDEX_FAR_COLUMNS 8
#define INDEX_ROWS_AHEAD 8
#define INDEX_BYTES_AHEAD 256

/* Asks for the start of a row. An index out of range only wastes the request. */
FY_FUNCTION void FY_NAME(index_ask_ahead)(const index_arguments *a, index_place at, int64_t columns,
                                          FY_GLOBAL T *x, const FY_GLOBAL void *indices) {
    const uint64_t index = (uint64_t)index_load(a->wide, indices, at.index);
    const uint64_t row = ((uint64_t)at.x + index * (uint64_t)a->stride) * sizeof(T);
    const uint64_t bytes = FY_MIN((uint64_t)columns * sizeof(T), INDEX_BYTES_AHEAD);
    for (uint64_t line = 0; line < bytes; line += 64)
        fy_prefetch(x, row + line);
    fy_prefetch(x, row + bytes - 1);
}

/* Rows that have one index each. Those outside the group's part of x are left to its owner. */
FY_FUNCTION void FY_NAME(index_rows)(int action, int contiguous, const index_arguments *a,
                                     index_sheet sheet, int64_t columns, FY_GLOBAL T *x,
                                     const FY_GLOBAL void *indices, FY_GLOBAL T *values) {
    const int64_t x_step = contiguous ? 1 : a->x_strides[0];
    const int64_t value_step = contiguous ? 1 : a->value_strides[0];
    const int distant = contiguous && columns >= INDEX_FAR_COLUMNS &&
                        a->length * a->stride > a->near_bytes / (int64_t)sizeof(T);
    index_place at = sheet.start;
    for (int64_t rows = sheet.rows; rows > 0; rows--, at = index_moved(a, at, 1, 1)) {
        int64_t index = index_read(a, a->wide, indices, at.index);
        if (action != INDEX_GATHER && (uint64_t)(index - sheet.lowest) >= (uint64_t)sheet.share)
            continue;
        if (distant && rows > INDEX_ROWS_AHEAD)
            FY_NAME(index_ask_ahead)
        (a, index_moved(a, at, 1, INDEX_ROWS_AHEAD), columns, x, indices);
        FY_GLOBAL T *row = x + (at.x + index * a->stride);
        FY_GLOBAL T *given = values + at.value;
        FY_INDEPENDENT
        for (int64_t i = 0; i < columns; i++)
            FY_NAME(index_visit)(action, a, row + i * x_step, given + i * value_step);
    }
}

/* Rows that have an index for each element. */
FY_FUNCTION void FY_NAME(index_elements)(int action, int wide, const index_arguments *a,
                                         index_sheet sheet, FY_GLOBAL T *x,
                                         const FY_GLOBAL void *indices, FY_GLOBAL T *values) {
    /* The fewer instructions an element takes, the more of their cache misses overlap. */
    const int64_t x_step = a->x_strides[0];
    const int64_t index_step = a->index_strides[0];
    const int64_t value_step = a->value_strides[0];
    const int64_t stride = a->stride;
    const uint64_t length = (uint64_t)a->length;
    const int plain = x_step == 0 && index_step == 1 && stride == 1;
    index_place at = sheet.start;
    for (int64_t rows = sheet.rows; rows > 0; rows--, at = index_moved(a, at, 1, 1)) {
        int64_t i = 0;
        for (; plain && i < sheet.columns; i++) {
            uint64_t index = (uint64_t)index_load(wide, indices, at.index + i);
            if (index >= length)
                break;
            FY_NAME(index_visit)(action, a, x + at.x + index, values + at.value + i * value_step);
        }
        for (; i < sheet.columns; i++) {
            int64_t index = index_read(a, wide, indices, at.index + i * index_step);
            FY_NAME(index_visit)
            (action, a, x + (at.x + i * x_step + index * stride),
             values + (at.value + i * value_step));
        }
    }
}

/* Gathers the first of many short rows that have the same indices, and tells how many. */
FY_FUNCTION int FY_NAME(index_weave)(const index_arguments *a, index_sheet sheet, FY_GLOBAL T *x,
                                     const FY_GLOBAL void *indices, FY_GLOBAL T *values) {
#if FY_WEAVES && FY_BITS <= 32
    int chosen[16 / sizeof(T)];
    const int size = (int)sizeof(T);
    if (sheet.rows < 64 || sheet.columns > 16 / size || a->length > FY_MOST_CHOSEN ||
        a->x_strides[0] != 0 || a->index_strides[1] != 0)
        return 0;
    for (int i = 0; i < sheet.columns; i++)
        chosen[i] =
            (int)index_read(a, a->wide, indices, sheet.start.index + i * a->index_strides[0]);
    return fy_weave((char *)(size_t)(values + sheet.start.value),
                    (FY_GLOBAL const char *)(x + sheet.start.x), (int)sheet.rows,
                    (int)sheet.columns, a->x_strides[1] * size, a->stride * size, size, chosen);
#else
    (void)a, (void)sheet, (void)x, (void)indices, (void)values;
    return 0;
#endif
}

/* Short rows, such as points and pixels, get loops of a constant length. */
FY_FUNCTION void FY_NAME(index_walk)(int action, fy_work work, const index_arguments *a,
                                     FY_GLOBAL T *x, const FY_GLOBAL void *indices,
                                     FY_GLOBAL T *values) {
    index_sheet s;
    s.share = (a->length - 1) / a->owners + 1;
    s.lowest = work.group % a->owners * s.share;
    const int64_t first = work.group / a->owners * a->turns;
    const int64_t end = FY_MIN(first + a->turns, a->count);
    for (int64_t number = first; number < end; number += s.rows * s.columns) {
        s = index_next_sheet(a, s, number, end - number);
        const int woven =
            action == INDEX_GATHER ? FY_NAME(index_weave)(a, s, x, indices, values) : 0;
        if (woven > 0)
            s.rows = woven;
        else if (a->index_strides[0] != 0 && a->wide)
            FY_NAME(index_elements)(action, 1, a, s, x, indices, values);
        else if (a->index_strides[0] != 0)
            FY_NAME(index_elements)(action, 0, a, s, x, indices, values);
        else if (a->x_strides[0] != 1 || a->value_strides[0] != 1)
            FY_NAME(index_rows)(action, 0, a, s, s.columns, x, indices, values);
        else if (s.columns == 2)
            FY_NAME(index_rows)(action, 1, a, s, 2, x, indices, values);
        else if (s.columns == 3)
            FY_NAME(index_rows)(action, 1, a, s, 3, x, indices, values);
        else if (s.columns == 4)
            FY_NAME(index_rows)(action, 1, a, s, 4, x, indices, values);
        else
            FY_NAME(index_rows)(action, 1, a, s, s.columns, x, indices, values);
    }
}

#endif
