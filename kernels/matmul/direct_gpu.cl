/* Products for GPUs with too few rows or results to fill a tile, which memory bounds. A task is
 * four columns of GEMM_ROWS rows. A team of work-items shares its inner axis, and each takes four
 * steps of the four columns at a time. The launcher also defines GEMM_ALONG_STEPS, for the quads of
 * b. If they run across the columns, neighbours share the elements of a, which need not be whole.
 */
#include "matmul/quads.h"
#include "team.h"

typedef struct {
    A lanes[GEMM_ROWS * 4];
} block_sums;

FY_FUNCTION void add_block(block_sums *sums, const operand *a, const operand *b, int steps_left) {
    quad left[GEMM_ROWS];
    quad right[4];
    EACH_LANE load_quad(&right[lane], b, GEMM_ALONG_STEPS ? lane : 0, GEMM_ALONG_STEPS ? 0 : lane,
                        steps_left);
    FY_UNROLL for (int row = 0; row < GEMM_ROWS; row++)
        load_quad(&left[row], a, row, 0, steps_left);
    FY_UNROLL for (int step = 0; step < 4; step++) {
        EACH_LANE {
            const A value = GEMM_ALONG_STEPS ? lane_of(&right[lane], step, b, 0, steps_left)
                                             : lane_of(&right[step], lane, b, step, steps_left);
            FY_UNROLL for (int row = 0; row < GEMM_ROWS; row++) {
                sums->lanes[row * 4 + lane] =
                    FY_NAME(gemm_step)(sums->lanes[row * 4 + lane],
                                       lane_of(&left[row], step, a, 0, steps_left), value);
            }
        }
    }
}

FY_FUNCTION block_sums add_sums(block_sums sums, block_sums more) {
    FY_UNROLL for (int i = 0; i < GEMM_ROWS * 4; i++) {
        sums.lanes[i] = FY_ADD(sums.lanes[i], more.lanes[i]);
    }
    return sums;
}

#ifdef GEMM_A_FORM
/* Adds the products with half of a quantised block of each column: its eight values from `place`
 * on, and the eight that lie 16 further, which in 4 bits share their bytes. */
FY_FUNCTION void add_half_block(block_sums *sums, const operand *a, const operand *b, int first,
                                int place) {
    const int bits = FORM_BITS(GEMM_B_FORM);
    FY_UNROLL for (int part = 0; part < 4; part++) {
        const int step = place + part / 2 * (BLOCK_VALUES / 2) + part % 2 * 4;
        operand rows = *a;
        advance(&rows, (int64_t)(first + step) * a->step_stride);
        quad left[GEMM_ROWS];
        FY_UNROLL for (int row = 0; row < GEMM_ROWS; row++) load_quad(&left[row], &rows, row, 0, 4);
        FY_UNROLL for (int column = 0; column < 4; column++) {
            FY_GLOBAL const uint8_t *block =
                b->bytes +
                FORM_OFFSET(GEMM_B_FORM, FY_MIN(column, b->lines - 1) * b->line_stride + first);
            FY_GLOBAL const uint16_t *pairs =
                pairs_of_block(block, GEMM_B_FORM, place) + BLOCK_BYTE_OF(bits, step - place) / 2;
            quad right;
            right.narrow[0] = pairs[0];
            right.narrow[1] = pairs[1];
            right.narrow[2] = SCALE_BITS(block);
            right.narrow[3] = (uint32_t)(step - place);
            EACH_LANE {
                FY_UNROLL for (int row = 0; row < GEMM_ROWS; row++) {
                    sums->lanes[row * 4 + column] = FY_NAME(gemm_step)(
                        sums->lanes[row * 4 + column], lane_of(&left[row], lane, a, 0, 4),
                        narrow_lane(&right, lane, b));
                }
            }
        }
    }
}
#endif

FY_FUNCTION block_sums sum_share(const gemm_arguments *g, FY_GLOBAL const T *a,
                                 FY_GLOBAL const T *b, gemm_task task, int member) {
    operand left =
        moved_to(operand_at(a, g->a.row, g->a.column, task.rows, 1, GEMM_WHOLE & GEMM_ALONG_STEPS),
                 task.a, 0);
    operand right =
        moved_to(operand_at(b, g->b.column, g->b.row, task.columns, GEMM_ALONG_STEPS, GEMM_WHOLE),
                 task.b, 1);
    block_sums sums;
    FY_UNROLL for (int i = 0; i < GEMM_ROWS * 4; i++) sums.lanes[i] = FY_ZERO;
#ifdef GEMM_A_FORM
    if (GEMM_IN_BLOCKS(GEMM_B_FORM)) {
        FY_NO_UNROLL for (int share = member; share < (int)task.depth / 16; share += g->team)
            add_half_block(&sums, &left, &right, share / 2 * BLOCK_VALUES, share % 2 * 8);
        return sums;
    }
#endif
    advance(&left, 4 * member * g->a.column);
    advance(&right, 4 * member * g->b.row);
    FY_NO_UNROLL for (int steps_left = (int)task.depth - 4 * member; steps_left > 0;
                      steps_left -= 4 * g->team) {
        add_block(&sums, &left, &right, steps_left);
        advance(&left, 4 * g->team * g->a.column);
        advance(&right, 4 * g->team * g->b.row);
    }
    return sums;
}

FY_ENTRY(gemm_direct_gpu)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
 FY_GLOBAL const T *b FY_AND_ENDING) {
    /* Constants make the divisions shifts. */
    g.tile_rows = GEMM_ROWS;
    g.tile_columns = 4;
    FY_LOCAL block_sums *slots = (FY_LOCAL block_sums *)work.shared;
    const uint32_t item = (uint32_t)work.item;
    const uint32_t team = (uint32_t)g.team;
    const uint32_t teams = (uint32_t)work.items / team;
    const int64_t first = work.group * teams;

    /* Neighbouring work-items read neighbouring quads, which belong to one task or to the next. */
    const uint32_t member = GEMM_ALONG_STEPS ? item % team : item / teams;
    const uint32_t own = GEMM_ALONG_STEPS ? item / team : item % teams;
    gemm_task task = gemm_task_at(&g, FY_MIN(first + own, g.tasks - 1));
    task.depth = first + own < g.tasks ? task.depth : 0;
    block_sums sums = sum_share(&g, a, b, task, (int)member);
#if !GEMM_ALONG_STEPS
    /* The members of a team become neighbours. */
    slots[own * team + member] = sums;
    fy_barrier();
    sums = slots[item];
    fy_barrier();
    task = gemm_task_at(&g, FY_MIN(first + item / team, g.tasks - 1));
#endif
    FY_TEAM_REDUCE(block_sums, sums, add_sums, g.team, slots);
    if (item % team == 0 && first + item / team < g.tasks) {
        FY_UNROLL for (int row = 0; row < GEMM_ROWS; row++) {
            store_results(&g, c, task, row, 0, sums.lanes + row * 4);
        }
        GEMM_END(g, task);
    }
}
