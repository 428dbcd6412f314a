/* LU of one column that is too tall for one group. Rounds of a tournament find the pivot, and then
 * a work-item divides each element below it. */
#include "linalg/scalar.h"

/* Winner i takes the place of rival i, which no other work-item reads. In the first round the
 * rivals are the rows themselves, and the last brings the pivot to the diagonal. */
FY_ENTRY(linalg_choose)
(fy_work work, column_arguments g, FY_GLOBAL T *a, FY_GLOBAL int32_t *pivots,
 FY_GLOBAL int32_t *candidates) {
    int64_t task = linalg_first_task(work, g.tasks);
    if (task >= g.tasks.count)
        return;
    int64_t matrix = task / g.winners;
    int64_t winner = task % g.winners;
    FY_GLOBAL T *column = a + matrix * g.matrix_stride + g.first * g.rows;
    candidates += matrix * g.candidate_stride;
    R best = -1;
    int32_t chosen = 0;
    for (int64_t i = winner; i < g.rivals; i += g.winners) {
        int32_t row = g.rivals == g.rows - g.first ? (int32_t)(g.first + i) : candidates[i];
        R size = FY_NAME(pivot_size)(column[row]);
        size = size == size ? size : FY_INFINITY;
        if (size > best || (size == best && row < chosen)) {
            best = size;
            chosen = row;
        }
    }
    candidates[winner] = chosen;
    if (g.winners > 1)
        return;
    T pivot = column[chosen];
    column[chosen] = column[g.first];
    column[g.first] = pivot;
    pivots[matrix * g.pivot_stride + g.first] = chosen;
}

FY_ENTRY(linalg_divide)(fy_work work, column_arguments g, FY_GLOBAL T *a) {
    int64_t task = linalg_first_task(work, g.tasks);
    if (task >= g.tasks.count)
        return;
    int64_t below = g.rows - g.first - 1;
    FY_GLOBAL T *pivot = a + task / below * g.matrix_stride + g.first * g.rows + g.first;
    FY_GLOBAL T *element = pivot + 1 + task % below;
    if (!FY_NAME(is_zero)(*pivot))
        *element = QUOTIENT(*element, *pivot);
}
