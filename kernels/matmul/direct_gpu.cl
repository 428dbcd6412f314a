/* Products for GPUs with too few rows or columns to fill a tile. A task is one result, summed by a
 * team of neighbouring work-items, so that reads coalesce along whichever axis is contiguous. */
#include "matmul/task.h"

FY_ENTRY(gemm_direct_gpu)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
 FY_GLOBAL const T *b FY_AND_ENDING) {
    FY_LOCAL A *sums = (FY_LOCAL A *)work.shared;
    int team = FY_MIN(g.team, work.items);
    int member = work.item % team;
    int teams = work.items / team;
    for (int64_t first = work.group * teams; first < g.tasks; first += work.groups * teams) {
        int64_t index = first + work.item / team;
        gemm_task task = gemm_task_at(&g, FY_MIN(index, g.tasks - 1));
        A sum = FY_ZERO;
        _Pragma("unroll 4") for (int64_t i = member; i < task.depth; i += team) {
            sum = FY_NAME(gemm_step)(sum, FY_WIDEN(a[task.a + i * g.a.column]),
                                     FY_WIDEN(b[task.b + i * g.b.row]));
        }
        sums[work.item] = sum;
        for (int half_team = team / 2; half_team > 0; half_team /= 2) {
            fy_barrier();
            if (member < half_team)
                sums[work.item] = FY_ADD(sums[work.item], sums[work.item + half_team]);
        }
        fy_barrier();
        if (member == 0 && index < g.tasks) {
            FY_NAME(gemm_store)(&g, c, task.c, sums[work.item], FY_NAME(gemm_factor)(g.beta));
            FY_END(task.c, 1, 1, 1);
        }
    }
}
