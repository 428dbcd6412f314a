/* Gather and scatter, which only move elements, so one type serves all those of its width. */
/* host types: u8 u16 u32 u64 c64 c128 */
/* host code: compact */
#include "index/walk.h"

FY_ENTRY(gather)
(fy_work work, index_arguments a, FY_GLOBAL T *x, const FY_GLOBAL void *indices,
 FY_GLOBAL T *values) {
    FY_NAME(index_walk)(INDEX_GATHER, work, &a, x, indices, values);
}

FY_ENTRY(scatter)
(fy_work work, index_arguments a, FY_GLOBAL T *x, const FY_GLOBAL void *indices,
 FY_GLOBAL T *values) {
    FY_NAME(index_walk)(INDEX_SCATTER, work, &a, x, indices, values);
}

#if FY_GPU_SHAPED
/* The indices of each lane are in stable order, so the last of a run of equal ones wins. */
FY_FUNCTION void FY_NAME(scatter_sorted)(fy_work work, index_arguments a, FY_GLOBAL T *x,
                                         const FY_GLOBAL void *indices, FY_GLOBAL T *values) {
    for (int64_t turn = 0; turn < a.turns; turn++) {
        int64_t number = index_turn(work, a.turns, turn);
        if (number >= a.count)
            return;
        index_place at = index_locate(&a, number);
        int64_t index = index_read(&a, a.wide, indices, at.index);
        if (number / a.inner % a.steps == a.steps - 1 ||
            index_read(&a, a.wide, indices, at.index + a.index_step) != index)
            x[at.x + index * a.stride] = values[at.value];
    }
}
#endif
