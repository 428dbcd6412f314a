/* Plans of a few rows times a large matrix on a CPU (kernels/matmul/few_rows.cl). */
#include "ops/matmul/plan.h"

#include <math.h>

/* Up to so many rows, widening an element for each pass costs less than packing it. */
#define FEW_ROWS 16
#define FEW_PLAIN_ROWS 8
/* A plain matrix with fewer elements than this, or a shorter side, has the other kernels. */
#define LARGE_MATRIX 16384
#define LONG_SIDE 32

#define MOST_COLUMNS 4096
#define COLUMN_MULTIPLE 16
#define LONGEST_DOT 16384 /* which bounds the scratch memory */
/* Multiplications that repay a thread, and a further group, which widens the rows again. */
#define THREAD_WORK 32768
#define GROUP_WORK (1 << 20)

static bool runs_along_steps(int64_t n, int64_t row_stride, int64_t column_stride) {
    return row_stride == 1 && (column_stride != 1 || n < COLUMN_MULTIPLE);
}

bool fyi_gemm_has_few_rows(const fyi_gemm *gemm, fyi_forms forms) {
    if (gemm->k == 0 || (gemm->b.row_stride != 1 && gemm->b.column_stride != 1))
        return false;
    if (forms.a != GEMM_PLAIN || forms.b != GEMM_PLAIN)
        return gemm->m <= FEW_ROWS;
    bool along = runs_along_steps(gemm->n, gemm->b.row_stride, gemm->b.column_stride);
    if (fyi_is_half(gemm->dtype))
        return gemm->m <= FEW_ROWS && gemm->k * gemm->n >= FYI_FEWEST_NARROW &&
               (!along || gemm->k >= FYI_SHORTEST_NARROW);
    return gemm->dtype == FY_F32 && gemm->m > 1 && gemm->m <= FEW_PLAIN_ROWS &&
           fyi_min(gemm->k, gemm->n) >= LONG_SIDE && gemm->k * gemm->n >= LARGE_MATRIX;
}

void fyi_gemm_cut_few_rows(gemm_arguments *g) {
    g->b_along_steps = runs_along_steps(g->n, g->b.row, g->b.column);
    int64_t tiles = tile_count(g, g->m, g->b_along_steps ? COLUMN_MULTIPLE : MOST_COLUMNS);
    if (g->b_along_steps)
        cut_depth(g, CPU_TASKS / tiles, LONGEST_DOT / 2, LONGEST_DOT);
    else
        cut_depth_evenly(g, fyi_max(CPU_TASKS / 4 / tiles, 2 * g->k / LONGEST_DOT),
                         fyi_max(256, fyi_min(LONGEST_DOT / 2, 131072 / g->n)));
}

/* No cut of the columns at multiples of COLUMN_MULTIPLE changes a result. */
fy_status fyi_gemm_plan_few_rows(plan *p) {
    gemm_arguments *g = &p->arguments;
    int64_t threads = thread_count(p, multiplications(g), THREAD_WORK);
    int64_t turns = (int64_t)fmin(4, multiplications(g) / GROUP_WORK / (double)threads);
    int64_t groups = threads == 1 ? 1 : threads * fyi_max(1, turns);
    int64_t across = fyi_divide_up(groups, g->batch * g->parts);
    across *= fyi_divide_up(g->n, across * MOST_COLUMNS);
    cut_tiles(g, g->m, round_up(fyi_divide_up(g->n, across), COLUMN_MULTIPLE));

    use_kernel(p, "matmul/few_rows.cl", "gemm_few_rows");
    if (p->device->backend->compile) {
        snprintf(p->defines, sizeof p->defines, "#define GEMM_ALONG_STEPS %d\n",
                 (int)g->b_along_steps);
        define_forms(p);
    }
    p->call.groups = fyi_min(g->tasks, groups);
    int64_t depth = fyi_min(g->span, g->k);
    int64_t sums = depth > GEMM_PACK_DEPTH(4) ? 2 : 1; /* the totals, and those of a later slab */
    int64_t words = GEMM_RUN_WORDS(depth) + sums * GEMM_RUN_WORDS(g->tile_columns);
    g->scratch_bytes = 4 * (g->m * words + GEMM_GATHERED_WORDS);
    return add_scratch(p);
}
