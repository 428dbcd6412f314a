/* Sets a flag if any index is out of range, in either kernel shape. */
/* host types: i32 i64 */
#include "index/place.h"

FY_ENTRY(check)(fy_work work, check_arguments a, const FY_GLOBAL T *indices, FY_GLOBAL int *flag) {
    const int64_t first = index_turn(work, a.turns, 0);
    const int64_t end = FY_MIN(first + a.turns * work.items, a.count);
    const int64_t step = FY_GPU_SHAPED ? work.items : 1;
    /* Outside the range, one of the two differences is negative without having wrapped. */
    uint64_t signs = 0;
    for (int64_t i = first; i < end; i += step) {
        uint64_t index = (uint64_t)(int64_t)indices[i];
        signs |= (index - (uint64_t)a.lowest) | ((uint64_t)a.highest - index);
    }
    if (signs >> 63)
        *flag = 1;
}
