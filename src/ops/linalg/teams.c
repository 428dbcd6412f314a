#include "ops/linalg/teams.h"

/* The multiplications of one work-item in a panel, beyond which the launches that halving it adds
 * take less time than one group does over them. */
#define PANEL_TURNS 8192

int64_t fyi_team_for(int64_t wanted, int64_t most) {
    int64_t size = 1;
    while (size < wanted && size < most)
        size *= 2;
    return size;
}

fy_status fyi_run_teams(const fyi_stack *a, fyi_kernel_call call, linalg_teams *teams,
                        double accesses) {
    fy_device *device = fyi_device_of(a->tensor);
    size_t items;
    if (teams->count == 0)
        return FY_OK;
    call.dtype = fyi_dtype_of(a->tensor);
    FYI_TRY(fyi_kernel_group_size(device, &call, &items));
    teams->size = fyi_team_for(teams->size, (int64_t)items);
    call.groups = fyi_divide_up(teams->count, (int64_t)items / teams->size);
    call.steps =
        (double)teams->count * accesses * (double)fyi_element_bytes(a) * FYI_STEPS_PER_BYTE;
    return fyi_kernel_run(device, &call);
}

bool fyi_suits_gpu_panel(const fyi_stack *a, int64_t rows, int64_t width) {
    const fy_device *device = fyi_device_of(a->tensor);
    int64_t items = fyi_rounding_tuning(device)->group_size;
    int64_t turns = device->tuning.item_turns;
    if (width <= LINALG_BLOCK)
        return rows / items * (LINALG_BLOCK * LINALG_BLOCK / 2) <= turns;
    return width <= LINALG_WIDEST_PANEL &&
           fyi_divide_up(rows, items) * (width * width / 2) <= fyi_min(PANEL_TURNS, turns);
}

/* Cholesky has no pivots. */
static fy_status run_panel(const fyi_stack *a, const fy_tensor *pivots, int64_t first, int64_t rows,
                           int64_t width) {
    gpu_panel_arguments g = {.teams = {a->batch, rows},
                             .matrix_stride = a->at.batch_stride,
                             .column_stride = a->at.column_stride,
                             .pivot_stride = pivots ? fy_dim(pivots, -1) : 0,
                             .first = (int32_t)first,
                             .rows = (int32_t)rows,
                             .width = (int32_t)width,
                             .cholesky = !pivots};
    size_t items = fyi_usual_group(fyi_device_of(a->tensor));
    size_t candidate_bytes = 2 * fy_dtype_size(fyi_real_type(fyi_dtype_of(a->tensor)));
    fyi_kernel_call call = {
        .file = "linalg/panel_gpu.cl",
        .entry = "linalg_panel_gpu",
        FYI_ARGUMENTS(gpu_panel_arguments, &g),
        .addresses = {a->at.address, pivots ? fyi_address_of(pivots) : a->at.address},
        .group_size = items,
        .local_bytes = items * ((size_t)LINALG_HELD_ROWS * LINALG_SLAB(1) + candidate_bytes)};
    return fyi_run_teams(a, call, &g.teams, (double)(rows * width) * (8 + (double)width / 4));
}

fy_status fyi_gpu_lu_panel(const fyi_stack *a, const fy_tensor *pivots, int64_t first,
                           int64_t end) {
    return run_panel(a, pivots, first, a->rows - first, end - first);
}

/* One team factors the square on the diagonal. The rows below it are independent: each is the
 * solution of a system with the square's conjugate. */
fy_status fyi_gpu_cholesky_panel(const fyi_stack *a, int64_t first, int64_t end) {
    int64_t width = end - first;
    int64_t stride = a->at.column_stride;
    FYI_TRY(run_panel(a, NULL, first, width, width));
    return fyi_gpu_substitute(
        a, fyi_block_at(a, a->at, first, first).address, fyi_block_at(a, a->at, end, first).address,
        (gpu_triangle_arguments){.a = {a->at.batch_stride, 1, stride},
                                 .b = {a->at.batch_stride, stride, 1},
                                 .columns = a->rows - end,
                                 .mirror = fyi_holds_complex(a->tensor) ? width * (stride - 1) : 0,
                                 .rows = (int32_t)width});
}

fy_status fyi_gpu_clear_above(const fyi_stack *a) {
    gpu_clear_arguments g = {{a->batch * a->rows, a->rows / 4}, a->rows};
    fyi_kernel_call call = {.file = "linalg/rows_gpu.cl",
                            .entry = "linalg_clear_above",
                            FYI_ARGUMENTS(gpu_clear_arguments, &g),
                            .addresses = {a->at.address},
                            .group_size = fyi_usual_group(fyi_device_of(a->tensor))};
    return fyi_run_teams(a, call, &g.teams, (double)a->rows);
}

fy_status fyi_gpu_swap(const fyi_stack *a, const fy_tensor *pivots, fyi_address b,
                       gpu_swap_arguments g) {
    const fyi_tuning *tuning = &fyi_device_of(a->tensor)->tuning;
    int64_t slab = LINALG_SLAB(fyi_element_bytes(a));
    fyi_kernel_call call = {.file = "linalg/rows_gpu.cl",
                            .entry = "linalg_swap_gpu",
                            FYI_ARGUMENTS(gpu_swap_arguments, &g),
                            .addresses = {fyi_address_of(pivots), b},
                            .group_size = (size_t)tuning->small_group_size};
    g.pivot_stride = fy_dim(pivots, -1);
    for (int32_t end = g.end; g.first < end; g.first = g.end) {
        int64_t length = fyi_min(end - g.first, tuning->item_turns / 2);
        g.end = g.first + (int32_t)length;
        g.teams = (linalg_teams){a->batch * fyi_divide_up(g.columns, slab), length};
        FYI_TRY(fyi_run_teams(a, call, &g.teams, (double)(8 * length * slab)));
    }
    return FY_OK;
}

fy_status fyi_gpu_substitute(const fyi_stack *a, fyi_address triangle, fyi_address b,
                             gpu_triangle_arguments g) {
    int64_t slab = LINALG_WIDE_SLAB(fyi_element_bytes(a));
    g.teams = (linalg_teams){a->batch * fyi_divide_up(g.columns, slab), g.rows};
    fyi_kernel_call call = {.file = "linalg/rows_gpu.cl",
                            .entry = "linalg_substitute_gpu",
                            FYI_ARGUMENTS(gpu_triangle_arguments, &g),
                            .addresses = {triangle, b},
                            .group_size = fyi_usual_group(fyi_device_of(a->tensor)),
                            .local_bytes =
                                (size_t)(slab * LINALG_SIDE_PITCH * fyi_element_bytes(a))};
    return fyi_run_teams(a, call, &g.teams, (double)(g.rows * (g.rows + 2 * slab)));
}
