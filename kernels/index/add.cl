/* Scatter that adds, or combines in another way. Signed integers use the unsigned type of their
 * width. */
/* host types: bool u8 u16 u32 u64 f32 f64 c64 c128 */
/* host code: compact */
#include "index/walk.h"

FY_ENTRY(scatter_add)
(fy_work work, index_arguments a, FY_GLOBAL T *x, const FY_GLOBAL void *indices,
 FY_GLOBAL T *values) {
    FY_NAME(index_walk)(INDEX_ADD, work, &a, x, indices, values);
}

FY_ENTRY(scatter_combine)
(fy_work work, index_arguments a, FY_GLOBAL T *x, const FY_GLOBAL void *indices,
 FY_GLOBAL T *values) {
    /* The bounds let the compiler drop the other actions. */
    const int action = FY_MIN(FY_MAX(a.action, INDEX_MULTIPLY), INDEX_MINIMUM);
    FY_NAME(index_walk)(action, work, &a, x, indices, values);
}
