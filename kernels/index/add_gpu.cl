/* Scatter that adds integers or bools in any order, in the GPU shape. `x` is the start of its
 * buffer. */
#include "index/place.h"

#define TALLY_BITS FY_BITS
#include "index/tally.h"

FY_ENTRY(add_unordered)
(fy_work work, index_arguments a, FY_GLOBAL T *x, const FY_GLOBAL void *indices,
 const FY_GLOBAL T *values) {
#if !FY_IS_BOOL
    const tally sums = tally_begin(work, x);
#endif
    const int64_t end = FY_MIN(a.count, index_turn(work, a.turns, a.turns) - work.item);
    for (int64_t number = index_turn(work, a.turns, 0); number < end; number += work.items) {
        const index_place at = index_locate(&a, number);
        const T value = values[at.value];
        const int64_t element = at.x + index_read(&a, a.wide, indices, at.index) * a.stride;
        if (value == 0)
            continue;
#if FY_IS_BOOL
        x[element] = 1;
#else
        tally_add(sums, element, value);
#endif
    }
#if !FY_IS_BOOL
    tally_end(work, sums);
#endif
}
