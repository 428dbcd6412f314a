/* From the number of a value to where it, its index and its element of x lie. */
#ifndef FY_INDEX_PLACE_H
#define FY_INDEX_PLACE_H

#include "index/arguments.h"

typedef struct {
    int64_t x; /* for an index of 0 */
    int64_t index;
    int64_t value;
} index_place;

FY_FUNCTION index_place index_moved(const index_arguments *a, index_place at, int axis,
                                    int64_t steps) {
    at.x += steps * a->x_strides[axis];
    at.index += steps * a->index_strides[axis];
    at.value += steps * a->value_strides[axis];
    return at;
}

/* On a GPU the loop is unrolled and has no early exit: a subscript that is not constant would give
 * each work-item a copy of the arguments. Few axes then also mean few registers. */
#ifdef INDEX_MANY_AXES
#define INDEX_UNROLLED INDEX_AXES
#else
#define INDEX_UNROLLED INDEX_FEW_AXES
#endif

FY_FUNCTION index_place index_locate(const index_arguments *a, int64_t number) {
    index_place at = {a->x_offset, 0, 0};
#if FY_GPU_SHAPED
    FY_UNROLL for (int axis = 0; axis < INDEX_UNROLLED; axis++) {
#else
    for (int axis = 0; axis < a->rank; axis++) {
#endif
        int64_t rest = 0;
        if (axis < a->rank - 1 && number >= a->shape[axis])
            rest = (int64_t)((uint64_t)number / (uint64_t)a->shape[axis]);
        at = index_moved(a, at, axis, number - rest * a->shape[axis]);
        number = rest;
    }
    return at;
}

/* What a CPU-shaped group visits without dividing again: whole rows, or part of one. */
typedef struct {
    index_place start;
    int64_t rows;
    int64_t columns;
    int64_t lowest; /* the group owns `share` indices from this one on */
    int64_t share;
} index_sheet;

FY_FUNCTION index_sheet index_next_sheet(const index_arguments *a, index_sheet sheet,
                                         int64_t number, int64_t left) {
    sheet.start = index_locate(a, number);
    sheet.columns = FY_MIN(a->shape[0] - number % a->shape[0], left);
    sheet.rows = 1;
    if (sheet.columns == a->shape[0])
        sheet.rows = a->shape[1] - number / a->shape[0] % a->shape[1];
    if (sheet.rows * sheet.columns > left)
        sheet.rows = left / sheet.columns;
    return sheet;
}

FY_FUNCTION int64_t index_load(int wide, const FY_GLOBAL void *indices, int64_t at) {
    return wide ? ((const FY_GLOBAL int64_t *)indices)[at]
                : ((const FY_GLOBAL int32_t *)indices)[at];
}

/* Whatever the memory holds, the result is within the axis. */
FY_FUNCTION int64_t index_read(const index_arguments *a, int wide, const FY_GLOBAL void *indices,
                               int64_t at) {
    int64_t index = index_load(wide, indices, at);
    index += a->lift & -(int64_t)(index < 0);
    if ((uint64_t)index < (uint64_t)a->length)
        return index;
    if (a->lift == 0)
        return index < 0 ? 0 : a->length - 1;
    index %= a->length;
    return index < 0 ? index + a->length : index;
}

FY_FUNCTION int64_t index_turn(fy_work work, int64_t turns, int64_t turn) {
    return (work.group * turns + turn) * work.items + work.item;
}

#endif
