/* Swapping the rows of right-hand sides, and solving for them with a triangle. */
#include "ops/linalg/teams.h"

/* A swap follows each row along a strip this wide, when rows are contiguous. */
#define SWAPPED_STRIP 256

static gemm_strides strides_of(fyi_matrices x) {
    return (gemm_strides){x.batch_stride, x.row_stride, x.column_stride};
}

static fy_status run_on_rows(const fyi_stack *a, const char *entry, rows_arguments *g,
                             fyi_address input, fyi_matrices b, int64_t cost_of_a_column) {
    g->b = strides_of(b);
    g->tasks.count = a->batch * fyi_divide_up(g->columns, g->strip);
    fyi_kernel_call call = {.file = "linalg/rows.cl",
                            .entry = entry,
                            FYI_ARGUMENTS(rows_arguments, g),
                            .addresses = {input, b.address}};
    return fyi_linalg_run(a, call, &g->tasks, cost_of_a_column * fyi_min(g->strip, g->columns));
}

fy_status fyi_swap_range(const fyi_stack *a, const fy_tensor *pivots, int64_t first, int64_t end,
                         fyi_matrices b, int64_t columns) {
    if (fyi_takes_teams(a))
        return fyi_gpu_swap(a, pivots, b.address,
                            (gpu_swap_arguments){.b = strides_of(b),
                                                 .columns = columns,
                                                 .first = (int32_t)first,
                                                 .end = (int32_t)end});
    rows_arguments g = {.a = {.batch = fy_dim(pivots, -1)},
                        .columns = columns,
                        .strip = b.column_stride == 1 ? SWAPPED_STRIP : 4,
                        .first = first,
                        .end = end};
    return run_on_rows(a, "linalg_swap", &g, fyi_address_of(pivots), b, 8 * (end - first));
}

static fy_status substitute_block(const fyi_triangular_system *s, int64_t first, int64_t end) {
    const fyi_stack *a = s->stack;
    int64_t start = s->upper ? end - 1 : first;
    fyi_matrices triangle = fyi_block_at(a, a->at, start, start);
    fyi_matrices b = fyi_block_at(a, s->b, start, 0);
    if (s->upper) {
        triangle.row_stride *= -1;
        triangle.column_stride *= -1;
        b.row_stride *= -1;
    }
    if (fyi_takes_teams(a))
        return fyi_gpu_substitute(a, triangle.address, b.address,
                                  (gpu_triangle_arguments){.a = strides_of(triangle),
                                                           .b = strides_of(b),
                                                           .columns = s->columns,
                                                           .rows = (int32_t)(end - first),
                                                           .unit_diagonal = s->unit_diagonal});
    rows_arguments g = {.a = strides_of(triangle),
                        .columns = s->columns,
                        .strip = LINALG_STRIP_BYTES / fyi_element_bytes(a),
                        .end = end - first,
                        .unit_diagonal = s->unit_diagonal};
    return run_on_rows(a, "linalg_substitute", &g, triangle.address, b, g.end * g.end);
}

fy_status fyi_substitute_range(const fyi_triangular_system *s, int64_t first, int64_t end) {
    const fyi_stack *a = s->stack;
    if (end - first <= (fyi_takes_teams(a) ? LINALG_TALLEST_TRIANGLE : LINALG_BLOCK))
        return substitute_block(s, first, end);
    int64_t bounds[] = {first, first + fyi_half_of(end - first), end};
    const int64_t *early = bounds + s->upper;
    const int64_t *late = bounds + !s->upper;
    FYI_TRY(fyi_substitute_range(s, early[0], early[1]));
    FYI_TRY(fyi_subtract_product(a, fyi_block_at(a, s->b, late[0], 0),
                                 fyi_block_at(a, a->at, late[0], early[0]),
                                 fyi_block_at(a, s->b, early[0], 0),
                                 FY_DIMS(late[1] - late[0], s->columns, early[1] - early[0])));
    return fyi_substitute_range(s, late[0], late[1]);
}

static fyi_matrices matrices_of(const fyi_stack *a, fyi_right_sides b) {
    return (fyi_matrices){b.address, a->rows * b.columns, b.columns, 1};
}

fy_status fyi_swap_rows(const fyi_stack *a, const fy_tensor *pivots, fyi_right_sides b) {
    if (fy_size(a->tensor) == 0 || b.columns == 0)
        return FY_OK;
    return fyi_swap_range(a, pivots, 0, a->rows, matrices_of(a, b), b.columns);
}

fy_status fyi_substitute(const fyi_stack *a, bool upper, bool unit_diagonal, fyi_right_sides b) {
    if (fy_size(a->tensor) == 0 || b.columns == 0)
        return FY_OK;
    if (!fyi_suits_library(a) || !(unit_diagonal || fyi_library_can_divide(a)))
        return fyi_substitute_range(
            &(fyi_triangular_system){a, upper, unit_diagonal, matrices_of(a, b), b.columns}, 0,
            a->rows);
    return fyi_stack_hand_over(a, (fyi_factoring){.method = FYI_SUBSTITUTE,
                                                  .count = b.columns,
                                                  .results = {b.address},
                                                  .upper = upper,
                                                  .unit_diagonal = unit_diagonal,
                                                  .row_major = a->at.row_stride != 1});
}
