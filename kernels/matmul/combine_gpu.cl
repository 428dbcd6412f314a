/* Finishes a staged product on a GPU: sums its parts, scales and rounds. The parts are row-major. A
 * task is one result, whose parts a team of work-items shares. */
#include "matmul/task.h"
#include "team.h"

FY_ENTRY(gemm_combine_gpu)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const A *parts FY_AND_ENDING) {
    const int member = work.item % g.team;
    int64_t index = work.group * (work.items / g.team) + work.item / g.team;
    const int count = index < g.tasks ? (int)g.parts : 0;
    A sum = FY_ZERO;
    FY_UNROLL_BY_4 for (int part = member; part < count; part += g.team) {
        sum = FY_ADD(sum, parts[part * g.part_stride + index]);
    }
    FY_TEAM_REDUCE(A, sum, FY_ADD, g.team, (FY_LOCAL A *)work.shared);
    if (member == 0 && count > 0) {
        const int64_t column = gemm_peel(&index, g.n);
        const int64_t row = gemm_peel(&index, g.m);
        const int64_t to = index * g.c.batch + row * g.c.row + column * g.c.column;
        FY_NAME(gemm_store)(&g, c, to, sum, FY_NAME(gemm_factor)(g.beta));
        FY_END(to, 1, 1, 1);
    }
}
