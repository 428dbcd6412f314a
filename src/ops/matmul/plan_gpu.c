/* Plans of products in the GPU shape. */
#include "kernel/fit.h"
#include "ops/matmul/plan.h"

#define GPU_TILES 1024     /* of 32 by 32, that cutting the inner axis aims for */
#define GPU_READERS 131072 /* likewise, the work-items of a product that memory bounds */
#define GPU_TILE_REACH 512 /* more than a tile's rows and columns together */
#define QUAD INT64_C(4)    /* the elements of an access in kernels/matmul/quads.h */
#define LINE_QUADS 8       /* in a line of the cache */
#define TEAM_LOCAL_BYTES 16384
#define COMBINING_TEAM 32    /* the largest */
#define COMBINING_ITEMS 4096 /* from which teams grow no more */

/* Whether a distance within a tile may pass 32 bits. */
static bool needs_wide_indices(const gemm_arguments *g) {
    const gemm_strides *all[] = {&g->a, &g->b, &g->c};
    int64_t longest = 0;
    for (size_t i = 0; i < FYI_COUNT(all); i++)
        longest = fyi_max(longest, fyi_max(fyi_abs(all[i]->row), fyi_abs(all[i]->column)));
    return longest > INT32_MAX / GPU_TILE_REACH;
}

/* One operand, as its rows or its columns. */
typedef struct lines {
    fyi_address address;
    int64_t count;
    int64_t stride;
    int64_t step_stride;
    int64_t batch_stride;
    int form;
} lines;

static lines rows_of_a(const plan *p) {
    const gemm_arguments *g = &p->arguments;
    return (lines){p->call.addresses[1], g->m, g->a.row, g->a.column, g->a.batch, g->a_form};
}

static lines columns_of_b(const plan *p) {
    const gemm_arguments *g = &p->arguments;
    return (lines){p->call.addresses[2], g->n, g->b.column, g->b.row, g->b.batch, g->b_form};
}

/* Quads run where addresses are closer. */
static bool runs_along_steps(lines x) {
    return x.count == 1 || x.step_stride == 1 ||
           (x.stride != 1 && fyi_abs(x.step_stride) < fyi_abs(x.stride));
}

static bool has_whole_quads(const plan *p, lines x, bool along_steps) {
    const gemm_arguments *g = &p->arguments;
    bool fit = along_steps ? x.step_stride == 1 && g->k % QUAD == 0 &&
                                 (x.count == 1 || x.stride % QUAD == 0)
                           : x.stride == 1 && x.count % QUAD == 0 && x.step_stride % QUAD == 0;
    fy_dtype stored = x.form == GEMM_PLAIN      ? p->call.dtype
                      : FORM_BITS(x.form) == 16 ? FY_U16
                                                : FY_U8;
    return GEMM_IN_BLOCKS(x.form) || (fit && (g->batch == 1 || x.batch_stride % QUAD == 0) &&
                                      fyi_quads_begin_at(x.address, stored));
}

/* The work-items that share a task. They are as few as fill the device, and the tasks of a group or
 * the members of a team are enough to read whole lines of the cache. */
static int32_t choose_team(const gemm_arguments *g, int64_t items) {
    int64_t tasks = tile_count(g, g->tile_rows, QUAD);
    int64_t abreast = g->b_along_steps ? 1 : fyi_min(LINE_QUADS, fyi_divide_up(g->n, QUAD));
    int64_t team = 1;
    while (g->b_along_steps && team < fyi_min(items, LINE_QUADS) && 2 * team * QUAD <= g->k)
        team *= 2;
    while (2 * team * abreast <= items && tasks * team < GPU_READERS && 2 * team * 4 * QUAD <= g->k)
        team *= 2;
    return (int32_t)team;
}

static fy_status lay_out_teams(void *context, size_t *size) {
    plan *p = context;
    gemm_arguments *g = &p->arguments;
    int64_t items = (int64_t)*size;
    g->team = choose_team(g, items);
    cut_depth(g, GPU_READERS / g->team / tile_count(g, g->tile_rows, QUAD),
              8 * QUAD * (int64_t)g->team, p->device->tuning.item_turns / QUAD * g->team);
    cut_tiles(g, g->tile_rows, QUAD);
    p->call.group_size = *size;
    p->call.groups = fyi_divide_up(g->tasks, items / g->team);
    return fyi_kernel_group_size(p->device, &p->call, size);
}

static fy_status plan_direct_gpu(plan *p) {
    gemm_arguments *g = &p->arguments;
    g->tile_rows = g->m == 1 ? 1 : QUAD;
    use_kernel(p, "matmul/direct_gpu.cl", "gemm_direct_gpu");
    g->b_along_steps = runs_along_steps(columns_of_b(p));
    bool are_whole = has_whole_quads(p, columns_of_b(p), g->b_along_steps) &&
                     (!g->b_along_steps || has_whole_quads(p, rows_of_a(p), true));
    snprintf(p->defines, sizeof p->defines, "%s#define GEMM_ROWS %d\n#define GEMM_ALONG_STEPS %d\n",
             fyi_quads_defines(are_whole, needs_wide_indices(g)), (int)g->tile_rows,
             (int)g->b_along_steps);
    p->call.defines = p->defines;
    if (has_forms(g))
        define_forms(p);
    size_t sums = (size_t)g->tile_rows * QUAD * fy_dtype_size(fyi_compute_type(p->call.dtype));
    size_t items = (size_t)fyi_rounding_tuning(p->device)->group_size;
    while (items * sums > TEAM_LOCAL_BYTES)
        items /= 2;
    p->call.local_bytes = items * sums;
    p->call.steps = multiplications(g) * (FYI_STEPS_PER_ACCESS + fyi_steps_of(p->call.dtype));
    return fyi_plan_until_it_fits(items, lay_out_teams, p);
}

/* The inner axis is cut before the tile is chosen, so that the tile changes no result. */
static fy_status plan_tiled_gpu(plan *p) {
    gemm_arguments *g = &p->arguments;
    cut_depth(g, GPU_TILES / tile_count(g, 32, 32), 512, p->device->tuning.item_turns);
    use_kernel(p, "matmul/tiled_gpu.cl", "gemm_tiled_gpu");
    g->a_along_steps = runs_along_steps(rows_of_a(p));
    g->b_along_steps = runs_along_steps(columns_of_b(p));
    bool are_whole = has_whole_quads(p, rows_of_a(p), g->a_along_steps) &&
                     has_whole_quads(p, columns_of_b(p), g->b_along_steps);
    snprintf(p->defines, sizeof p->defines, "%s",
             fyi_quads_defines(are_whole, needs_wide_indices(g)));
    if (has_forms(g))
        define_forms(p);
    p->tiling = (fyi_tiling){g->batch * g->parts, g->m, g->n, fyi_min(g->span, g->k), p->defines};
    FYI_TRY(fyi_tiling_plan(p->device, &p->tiling, &p->call));
    cut_tiles(g, p->tiling.rows, p->tiling.columns);
    return FY_OK;
}

fy_status fyi_gemm_plan_gpu(plan *p) {
    const gemm_arguments *g = &p->arguments;
    bool fills_tiles = g->m > QUAD && g->m * g->n > 256 && g->k > 0;
    return fills_tiles ? plan_tiled_gpu(p) : plan_direct_gpu(p);
}

/* Teams read the parts with gaps, so only few results get them. */
fy_status fyi_gemm_plan_combine_gpu(plan *p) {
    gemm_arguments *g = &p->arguments;
    use_kernel(p, "matmul/combine_gpu.cl", "gemm_combine_gpu");
    /* The size of small groups may change no result, and so limits no team. */
    const fyi_tuning *tuning = fyi_rounding_tuning(p->device);
    size_t items =
        (size_t)fyi_max(tuning->small_group_size, fyi_min(tuning->group_size, COMBINING_TEAM));
    p->call.group_size = items;
    p->call.local_bytes = items * fy_dtype_size(fyi_compute_type(p->call.dtype));
    FYI_TRY(fyi_kernel_group_size(p->device, &p->call, &items));
    g->tasks = g->part_stride;
    g->team = 1;
    while (g->team < fyi_min((int64_t)items, COMBINING_TEAM) && 8 * (int64_t)g->team <= g->parts &&
           g->tasks * g->team < COMBINING_ITEMS)
        g->team *= 2;
    p->call.group_size = items;
    p->call.groups = fyi_divide_up(g->tasks, (int64_t)items / g->team);
    return FY_OK;
}
