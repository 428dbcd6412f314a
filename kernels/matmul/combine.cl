/* Finishes a staged product on a CPU: sums its parts in order, scales and rounds. The parts are
 * row-major, and a task is a run of one row. */
/* host types: bool u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128 */
#include "matmul/task.h"

FY_ENTRY(gemm_combine)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const A *parts FY_AND_ENDING) {
    R beta = FY_NAME(gemm_factor)(g.beta);
    int64_t runs = gemm_tile_count(g.n, g.tile_columns);
    int64_t end = gemm_share(g.tasks, work.group + 1, work.groups);
    for (int64_t task = gemm_share(g.tasks, work.group, work.groups); task < end; task++) {
        int64_t index = task;
        int64_t begin = gemm_peel(&index, runs) * g.tile_columns;
        FY_GLOBAL const A *from = parts + index * g.n;
        int64_t row = gemm_peel(&index, g.m);
        int64_t to = index * g.c.batch + row * g.c.row;
        int64_t length = FY_MIN(g.tile_columns, g.n - begin);
        for (int64_t j = begin; j < begin + length; j++) {
            A sum = from[j];
            for (int64_t part = 1; part < g.parts; part++)
                sum = FY_ADD(sum, from[part * g.part_stride + j]);
            FY_NAME(gemm_store)(&g, c, to + j * g.c.column, sum, beta);
        }
        FY_END(to + begin * g.c.column, length, g.c.column, 1);
    }
}
