/* One pass of a scatter-add whose indices are sorted within each lane, in either kernel shape.
 *
 * The steps of a lane are cut into blocks of `reach`, and the first value of a run of equal indices
 * in a block holds that run's sum over the block. A pass makes the blocks INDEX_RADIX times as
 * long, writing only values that no other work-item reads. Once a block is the whole lane, the sums
 * go into x. Products and extremes go the same way. */
/* host types: f16 bf16 */
#include "index/combine.h"
#include "index/place.h"

FY_ENTRY(add_sorted)
(fy_work work, index_arguments a, FY_GLOBAL T *x, const FY_GLOBAL void *indices,
 FY_GLOBAL A *sums) {
    const int64_t block = a.reach * INDEX_RADIX;
    for (int64_t turn = 0; turn < a.turns; turn++) {
        int64_t number = index_turn(work, a.turns, turn);
        if (number >= a.count)
            return;
        index_place at = index_locate(&a, number);
        int64_t step = number / a.inner % a.steps;
        int64_t index = index_read(&a, a.wide, indices, at.index);
        if ((step & (block - 1)) != 0 &&
            index_read(&a, a.wide, indices, at.index - a.index_step) == index)
            continue;
        int64_t left = FY_MIN((step | (block - 1)) + 1, a.steps) - step;
        A sum = sums[number];
        for (int64_t ahead = (step | (a.reach - 1)) + 1 - step;
             ahead < left &&
             index_read(&a, a.wide, indices, at.index + ahead * a.index_step) == index;
             ahead += a.reach)
            sum =
                FY_NAME(index_combine)(a.action, a.is_signed, sum, sums[number + ahead * a.inner]);
        FY_GLOBAL T *element = x + (at.x + index * a.stride);
        if (block >= a.steps)
            *element =
                FY_NARROW(FY_NAME(index_combine)(a.action, a.is_signed, FY_WIDEN(*element), sum));
        else
            sums[number] = sum;
    }
}
