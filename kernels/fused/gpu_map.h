/* An elementwise kernel for a GPU. Neighbouring work-items take neighbouring vectors, or, where
 * those would not be aligned, neighbouring elements from FY_WIDTH parts of a row. */
#define FY_LANE_COLUMN (column + lane * spacing)
#include "fused/gpu.h"

#define FY_STORE_VECTOR(n, suffix, access)                                               \
    if (packed)                                                                          \
        ((FY_GLOBAL fy_vector##n *)memory##n)[(fy_count_t)FY_AT(n, column) / FY_WIDTH] = \
            vector##n;                                                                   \
    else                                                                                 \
        FY_EACH_LANE memory##n[FY_AT(n, FY_LANE_COLUMN)] = vector##n.lanes[lane];

FY_KERNEL fy_main(FY_KERNEL_PARAMETERS) {
    FY_BEGIN_KERNEL
    const fy_count_t vectors = (fy_count_t)a.plan[0];
    const fy_count_t vectors_in_row = (fy_count_t)a.plan[1];
    const int packed = FY_WIDTH > 1 && a.plan[4];
    const fy_count_t spacing = packed ? 1 : vectors_in_row;
    const fy_count_t columns = (fy_count_t)a.shape[FY_RANK - 1];
    const fy_count_t step = (fy_count_t)a.plan[2] * (fy_count_t)fy_local_size(0);
    fy_count_t vector = FY_GROUP * (fy_count_t)fy_local_size(0) + (fy_count_t)fy_local_id(0);
    for (; vector < vectors; vector += step) {
        const fy_count_t row = vector < vectors_in_row ? 0 : vector / vectors_in_row;
        fy_count_t column = (vector - row * vectors_in_row) * (packed ? FY_WIDTH : 1);
        FY_PLACE_OPERANDS(row, FY_RANK - 1)
#if FY_WIDTH > 1
        if (column + (FY_WIDTH - 1) * spacing >= columns) {
            FY_NO_UNROLL
            for (; column < columns; column += spacing) {
                FY_COMPUTE_ONE(FY_ONE_LOAD);
                FY_OUTPUTS(FY_STORE_ONE)
            }
            continue;
        }
#endif
        FY_COMPUTE_VECTOR;
        FY_OUTPUTS(FY_STORE_VECTOR)
    }
}
