/* The product of matrices for GPUs. Each group runs one task, which is a tile. */
#include "matmul/tile_gpu.h"

FY_ENTRY(gemm_tiled_gpu)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
 FY_GLOBAL const T *b FY_AND_ENDING) {
    /* Constants make the divisions shifts. */
    g.tile_rows = ROWS;
    g.tile_columns = COLUMNS;
    const gemm_task task = gemm_task_at(&g, work.group);
    operand left = moved_to(
        operand_at(a, g.a.row, g.a.column, task.rows, g.a_along_steps, GEMM_WHOLE), task.a, 0);
    operand right = moved_to(
        operand_at(b, g.b.column, g.b.row, task.columns, g.b_along_steps, GEMM_WHOLE), task.b, 1);
    A sums[SUMS];
    FY_UNROLL for (int i = 0; i < SUMS; i++) sums[i] = FY_ZERO;

    int turn = 0;
    for (int steps_left = (int)task.depth; steps_left > -GEMM_DEPTH; steps_left -= GEMM_DEPTH) {
        quad left_share[SHARE(ROWS)];
        quad right_share[SHARE(COLUMNS)];
        fetch_strip(left_share, &left, work.item, ROWS, steps_left);
        fetch_strip(right_share, &right, work.item, COLUMNS, steps_left);
        if (turn > 0)
            multiply_strips(sums, work, turn);
        turn++;
        deposit_strip(left_strip(work, turn), left_share, &left, work.item, ROWS, steps_left);
        deposit_strip(right_strip(work, turn), right_share, &right, work.item, COLUMNS, steps_left);
        fy_barrier();
    }

    FY_NO_UNROLL for (int i = 0; i < GEMM_EACH_ROWS; i++) {
        FY_UNROLL for (int j = 0; j < GEMM_EACH_COLUMNS; j += 4) {
            store_results(&g, c, task, own_row(work.item, i), own_column(work.item, j), sums + j);
        }
        drop_first_row(sums);
    }
#ifdef FY_HAS_ENDING
    /* A loop over the stored results holds one copy of the ending, where registers need many. */
    FY_NO_UNROLL for (int i = 0; i < SUMS; i++) {
        const int row = own_row(work.item, i / GEMM_EACH_COLUMNS);
        const int column = own_column(work.item, i % GEMM_EACH_COLUMNS);
        if (row < (int)task.rows && column < (int)task.columns)
            FY_END(task.c + row * g.c.row + column * g.c.column, 1, 1, 1);
    }
#endif
}
