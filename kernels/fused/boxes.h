/* Cutting an area of row-major positions (kernels/ending.h) into boxes, within which every operand
 * of a job has one stride between rows and one between columns. */
#ifndef FY_BOXES_H
#define FY_BOXES_H

#include "ending.h"

typedef struct {
    int64_t rows;
    int64_t columns;
    int64_t down;   /* from a row to the next, along the last axis but one */
    int64_t across; /* and along the last */
} fy_box;

/* Takes up to `most` elements off an area that has rows left, and finds where they begin on each
 * axis. `done` counts those that are gone from its first row, from 0. */
FY_FUNCTION fy_box fy_take_box(fy_area *area, int64_t *done, int64_t most, const int64_t *shape,
                               int rank, int64_t *origin) {
    if (area->pitch == area->columns) {
        area->columns *= area->rows;
        area->rows = 1;
    }
    int64_t position = area->first + *done;
    for (int axis = rank - 1; axis > 0; axis--) {
        origin[axis] = position % shape[axis];
        position /= shape[axis];
    }
    origin[0] = position;
    const int64_t length = shape[rank - 1];
    const int64_t room = length - origin[rank - 1];
    const int64_t below = rank > 1 ? shape[rank - 2] - origin[rank - 2] : 1;
    const int64_t left = FY_MIN(area->columns - *done, most);
    fy_box box = {1, FY_MIN(left, room), 1, 0};
    int64_t finished = 1;
    if (box.columns == area->columns && area->rows > 1) {
        box.down = area->pitch / length;
        box.across = area->pitch % length;
        finished = FY_MIN(area->rows, most / box.columns);
        if (box.down > 0)
            finished = FY_MIN(finished, (below - 1) / box.down + 1);
        if (box.across > 0)
            finished = FY_MIN(finished, (room - box.columns) / box.across + 1);
        box.rows = finished;
    } else {
        if (box.columns == length)
            box.rows = FY_MIN(left / length, below);
        *done += box.rows * box.columns;
        finished = *done == area->columns;
        *done = finished ? 0 : *done;
    }
    area->rows -= finished;
    area->first += finished * area->pitch;
    return box;
}

FY_FUNCTION int64_t fy_box_row_stride(fy_box box, const int64_t *strides, int rank) {
    return box.down * strides[rank - 2] + box.across * strides[rank - 1];
}

#endif
