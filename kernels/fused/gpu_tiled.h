/* An elementwise kernel for a GPU with inputs that run the other way from its outputs. Those pass
 * through local memory a square tile at a time, so that reads and writes both coalesce. */
#include "fused/gpu.h"

#define FY_SIDE 32
#define FY_BAND 8

/* The spare column keeps a tile's columns in different banks. */
#define FY_TILE_TILED(n, suffix) FY_SHARED FY_TYPE_OF(suffix) tile##n[FY_SIDE][FY_SIDE + 1];
#define FY_TILE_STRIDED(n, suffix)
#define FY_TILE(n, suffix, access) FY_TILE_##access(n, suffix)

#define FY_FILL_TILED(n)  \
    tile##n[slow][fast] = \
        memory##n[FY_AT(n, column) + (fy_index_t)row * (fy_index_t)FY_ROW_STRIDE(n)];
#define FY_FILL_STRIDED(n)
#define FY_FILL(n, suffix, access) FY_FILL_##access(n)

#define FY_TAKE_TILED(n) tile##n[fast][slow],
#define FY_TAKE_STRIDED(n) memory##n[FY_AT(n, column)],
#define FY_TAKE(n, suffix, access) FY_TAKE_##access(n)

#define FY_ROW_PLACE(n, suffix, access) \
    const fy_index_t row_place##n =     \
        place##n + (fy_index_t)(top + slow) * (fy_index_t)FY_ROW_STRIDE(n);
#define FY_ENTER_ROW(n, suffix, access) const fy_index_t place##n = row_place##n;

FY_KERNEL fy_main(FY_KERNEL_PARAMETERS) {
    FY_BEGIN_KERNEL
    FY_LOADS(FY_TILE)
    const fy_count_t rows = (fy_count_t)a.shape[FY_RANK - 2];
    const fy_count_t columns = (fy_count_t)a.shape[FY_RANK - 1];
    const fy_count_t tiles_down = (rows + FY_SIDE - 1) / FY_SIDE;
    const fy_count_t tiles_along = (columns + FY_SIDE - 1) / FY_SIDE;
    const fy_count_t tile = FY_GROUP;
    const fy_count_t left = tile % tiles_along * FY_SIDE;
    const fy_count_t top = tile / tiles_along % tiles_down * FY_SIDE;
    FY_PLACE_OPERANDS(tile / tiles_along / tiles_down, FY_RANK - 2)

    /* A work-item keeps several loads in flight, which a branch between them would prevent. So
     * cells beyond the edge repeat it, and are never used. */
    for (int cell = fy_local_id(0); cell < FY_SIDE * FY_BAND; cell += fy_local_size(0)) {
        const int fast = cell % FY_SIDE;
        const fy_count_t row = FY_MIN(top + fast, rows - 1);
        FY_UNROLL
        for (int band = 0; band < FY_SIDE; band += FY_BAND) {
            const int slow = band + cell / FY_SIDE;
            const fy_count_t column = FY_MIN(left + slow, columns - 1);
            FY_LOADS(FY_FILL)
        }
    }
    fy_barrier();
    for (int cell = fy_local_id(0); cell < FY_SIDE * FY_SIDE; cell += fy_local_size(0)) {
        const int slow = cell / FY_SIDE;
        const int fast = cell % FY_SIDE;
        const fy_count_t column = left + fast;
        FY_EACH_OPERAND(FY_ROW_PLACE)
        if (top + slow < rows && column < columns) {
            FY_EACH_OPERAND(FY_ENTER_ROW)
            FY_COMPUTE_ONE(FY_TAKE);
            FY_OUTPUTS(FY_STORE_ONE)
        }
    }
}
