/* LU and Cholesky. A step takes the columns from `first` to `end` - 1, to which all those before
 * have been applied.
 *
 * A CPU swaps the rows of other columns when it next works on them, which spares its caches. A GPU
 * swaps them all after each panel, which spares launches. */
#include "ops/linalg/teams.h"

#include <inttypes.h>

/* A symmetric update this narrow also computes the triangle that it does not need. */
#define NARROW_UPDATE 128

/* Libraries differ in what they do with NaNs, and some stray outside the matrix. */
static fy_status library_can_factor(const fyi_stack *a, bool *can) {
    int64_t finite = 0;
    if (fyi_suits_library(a))
        FYI_TRY(
            fy_item_int(fy_all(fy_isfinite(fy_transpose(a->tensor)), FY_ALL_AXES, false), &finite));
    *can = finite;
    return FY_OK;
}

/* Cholesky has no pivots. */
static fy_status factor_cpu_panel(const fyi_stack *a, const fy_tensor *pivots, int64_t first,
                                  int64_t end) {
    panel_arguments g = {.tasks = {a->batch, 1},
                         .rows = a->rows,
                         .matrix_stride = a->at.batch_stride,
                         .pivot_stride = pivots ? fy_dim(pivots, -1) : 0,
                         .first = first,
                         .width = (int32_t)(end - first),
                         .cholesky = !pivots};
    fyi_kernel_call call = {
        .file = "linalg/panel.cl",
        .entry = "linalg_panel",
        FYI_ARGUMENTS(panel_arguments, &g),
        .addresses = {a->at.address, pivots ? fyi_address_of(pivots) : a->at.address}};
    return fyi_linalg_run(a, call, &g.tasks, (a->rows - first) * g.width * g.width);
}

static bool suits_a_panel(const fyi_stack *a, int64_t rows, int64_t width) {
    return fyi_takes_teams(a) ? fyi_suits_gpu_panel(a, rows, width) : width <= LINALG_BLOCK;
}

static fy_status factor_column(const fyi_stack *a, const fy_tensor *pivots, int64_t first) {
    column_arguments g = {.rows = a->rows,
                          .matrix_stride = a->at.batch_stride,
                          .pivot_stride = fy_dim(pivots, -1),
                          .candidate_stride = fyi_divide_up(a->rows - first, LINALG_RIVALS),
                          .first = first,
                          .winners = a->rows - first};
    fy_tensor *candidates = fyi_empty(a->operation, fyi_device_of(a->tensor), FY_I32,
                                      &(fy_dims){2, {a->batch, g.candidate_stride}});
    if (!candidates)
        return fyi_last_failure();
    fyi_kernel_call call = {
        .file = "linalg/column_gpu.cl",
        .entry = "linalg_choose",
        FYI_ARGUMENTS(column_arguments, &g),
        .addresses = {a->at.address, fyi_address_of(pivots), fyi_address_of(candidates)}};
    while (g.winners > 1) {
        g.rivals = g.winners;
        g.winners = fyi_divide_up(g.rivals, LINALG_RIVALS);
        g.tasks.count = a->batch * g.winners;
        FYI_TRY(fyi_linalg_run(a, call, &g.tasks, LINALG_RIVALS));
    }
    fy_free(candidates);
    call.entry = "linalg_divide";
    call.addresses[1] = (fyi_address){0};
    g.tasks.count = a->batch * (a->rows - first - 1);
    return fyi_linalg_run(a, call, &g.tasks, 2);
}

/* Applies the factored columns to `count` columns from `end` on. */
static fy_status apply_lu(const fyi_stack *a, const fy_tensor *pivots, int64_t first, int64_t end,
                          int64_t count) {
    fyi_matrices later = fyi_block_at(a, a->at, 0, end);
    if (!fyi_takes_teams(a))
        FYI_TRY(fyi_swap_range(a, pivots, first, end, later, count));
    FYI_TRY(
        fyi_substitute_range(&(fyi_triangular_system){a, false, true, later, count}, first, end));
    return fyi_subtract_product(
        a, fyi_block_at(a, later, end, 0), fyi_block_at(a, a->at, end, first),
        fyi_block_at(a, later, first, 0), FY_DIMS(a->rows - end, count, end - first));
}

static fy_status swap_around(const fyi_stack *a, const fy_tensor *pivots, int64_t first,
                             int64_t end) {
    return fyi_gpu_swap(a, pivots, a->at.address,
                        (gpu_swap_arguments){.b = {a->at.batch_stride, 1, a->at.column_stride},
                                             .columns = a->columns - (end - first),
                                             .gap_at = first,
                                             .gap = end - first,
                                             .first = (int32_t)first,
                                             .end = (int32_t)end});
}

static fy_status factor_lu(const fyi_stack *a, const fy_tensor *pivots, int64_t first,
                           int64_t end) {
    int64_t width = end - first;
    bool is_panel = suits_a_panel(a, a->rows - first, width);
    if (is_panel && !fyi_takes_teams(a))
        return factor_cpu_panel(a, pivots, first, end);
    if (is_panel || width == 1) {
        FYI_TRY(is_panel ? fyi_gpu_lu_panel(a, pivots, first, end)
                         : factor_column(a, pivots, first));
        return swap_around(a, pivots, first, end);
    }
    int64_t middle = first + (width <= LINALG_BLOCK ? width / 2 : fyi_half_of(width));
    FYI_TRY(factor_lu(a, pivots, first, middle));
    FYI_TRY(apply_lu(a, pivots, first, middle, end - middle));
    FYI_TRY(factor_lu(a, pivots, middle, end));
    if (fyi_takes_teams(a))
        return FY_OK;
    return fyi_swap_range(a, pivots, middle, end, fyi_block_at(a, a->at, 0, first), middle - first);
}

fy_status fyi_factor_lu(fyi_stack *a, fy_tensor **pivots) {
    if (a->rows > INT32_MAX)
        return fyi_fail(FY_ERR_SHAPE, "%s: %" PRId64 " rows are too many for i32 pivots",
                        a->operation, a->rows);
    int64_t steps = fyi_min(a->rows, a->columns);
    fy_dims shape = fyi_stack_shape_with(a->tensor, FY_DIMS(steps));
    *pivots = fyi_empty(a->operation, fyi_device_of(a->tensor), FY_I32, &shape);
    if (!*pivots)
        return fyi_last_failure();
    if (fy_size(a->tensor) == 0)
        return FY_OK;
    bool by_library;
    FYI_TRY(library_can_factor(a, &by_library));
    if (by_library && a->columns <= INT32_MAX) {
        FYI_TRY(fyi_stack_hand_over(
            a, (fyi_factoring){.method = FYI_LU, .results = {fyi_address_of(*pivots)}}));
        if (fyi_library_can_divide(a))
            return FY_OK;
        FYI_TRY(fyi_stack_copy(a->operation, a->source, fyi_dtype_of(a->tensor), a));
    }
    FYI_TRY(factor_lu(a, *pivots, 0, steps));
    return steps < a->columns ? apply_lu(a, *pivots, 0, steps, a->columns - steps) : FY_OK;
}

/* What `depth` factored columns, from `first` on, contribute to a block further on. */
typedef struct symmetric_update {
    const fyi_stack *stack;
    int64_t first;
    int64_t depth;
} symmetric_update;

static fy_status update_block(const symmetric_update *u, int64_t top, int64_t bottom, int64_t left,
                              int64_t right) {
    const fyi_stack *a = u->stack;
    fyi_matrices adjoint = fyi_block_at(a, a->at, u->first, left);
    if (!fyi_holds_complex(a->tensor)) {
        adjoint = fyi_block_at(a, a->at, left, u->first);
        adjoint.row_stride = a->at.column_stride;
        adjoint.column_stride = a->at.row_stride;
    }
    return fyi_subtract_product(a, fyi_block_at(a, a->at, top, left),
                                fyi_block_at(a, a->at, top, u->first), adjoint,
                                FY_DIMS(bottom - top, right - left, u->depth));
}

/* The columns from `left` to `right` - 1, from the diagonal down to the row before `bottom`. */
static fy_status update_trapezium(const symmetric_update *u, int64_t left, int64_t right,
                                  int64_t bottom) {
    if (right - left <= NARROW_UPDATE)
        return update_block(u, left, bottom, left, right);
    int64_t middle = left + fyi_half_of(right - left);
    FYI_TRY(update_trapezium(u, left, middle, middle));
    FYI_TRY(update_block(u, middle, right, left, middle));
    FYI_TRY(update_trapezium(u, middle, right, right));
    return update_block(u, right, bottom, left, right);
}

static fy_status factor_cholesky(const fyi_stack *a, int64_t first, int64_t end) {
    if (end - first <= LINALG_BLOCK || suits_a_panel(a, end - first, end - first))
        return fyi_takes_teams(a) ? fyi_gpu_cholesky_panel(a, first, end)
                                  : factor_cpu_panel(a, NULL, first, end);
    int64_t middle = first + fyi_half_of(end - first);
    FYI_TRY(factor_cholesky(a, first, middle));
    FYI_TRY(update_trapezium(&(symmetric_update){a, first, middle - first}, middle, end, a->rows));
    return factor_cholesky(a, middle, end);
}

fy_status fyi_factor_cholesky(const fyi_stack *a) {
    if (fy_size(a->tensor) == 0)
        return FY_OK;
    bool by_library;
    FYI_TRY(library_can_factor(a, &by_library));
    if (by_library)
        return fyi_stack_hand_over(a, (fyi_factoring){.method = FYI_CHOLESKY});
    FYI_TRY(factor_cholesky(a, 0, a->rows));
    bool has_rubbish = fyi_takes_teams(a) && a->rows > LINALG_BLOCK;
    return has_rubbish ? fyi_gpu_clear_above(a) : FY_OK;
}
