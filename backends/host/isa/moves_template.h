/* The moves of one type's blocks. */
#include "type.h"

#if FY_IS_COMPLEX || (FY_IS_INTEGER && !FY_IS_SIGNED)
#include "fused/block.h"

static void FY_NAME(gather)(void *to, const void *from, int rows, int columns, int64_t row_stride,
                            int64_t column_stride) {
    FY_NAME(fy_gather)(to, from, rows, columns, row_stride, column_stride);
}

static void FY_NAME(scatter)(void *to, const void *from, int rows, int columns, int64_t row_stride,
                             int64_t column_stride, int streaming) {
    FY_NAME(fy_scatter)(to, from, rows, columns, row_stride, column_stride, streaming);
}

#if FY_IS_INTEGER && FY_BITS >= 32
static void FY_NAME(count)(void *to, int64_t first, int rows, int columns, int64_t row_stride,
                           int64_t column_stride) {
    FY_NAME(fy_count)(to, first, rows, columns, row_stride, column_stride);
}
#endif

static const fyi_type_moves FY_NAME(moves) = {
    .gather = FY_NAME(gather),
    .scatter = FY_NAME(scatter),
#if FY_IS_INTEGER && FY_BITS >= 32
    .count = FY_NAME(count),
#endif
};
#endif
