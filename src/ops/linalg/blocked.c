/* Each algorithm halves its matrix until a block suits one kernel. What one half contributes to the
 * other is a matrix product, so nearly all the arithmetic is in a few large products. */
#include "ops/linalg/blocked.h"

#include "base/float_mode.h"
#include "device/queue.h"
#include "kernel/kernel.h"
#include "ops/matmul/matmul.h"

#include "linalg/arguments.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The multiplications that are worth waking a CPU's thread for. */
#define CPU_GRAIN 65536
/* A symmetric update this narrow also computes the triangle that it does not need. */
#define NARROW_UPDATE 128
/* A swap follows each row along a strip this wide, when rows are contiguous. */
#define SWAPPED_STRIP 256

static fy_device *device_of(const fyi_stack *a) {
    return fyi_device_of(a->tensor);
}

static fyi_matrices block_at(const fyi_stack *a, fyi_matrices x, int64_t row, int64_t column) {
    int64_t elements = row * x.row_stride + column * x.column_stride;
    x.address.offset += (size_t)elements * fy_dtype_size(fyi_dtype_of(a->tensor));
    return x;
}

static gemm_strides strides_of(fyi_matrices x) {
    return (gemm_strides){x.batch_stride, x.row_stride, x.column_stride};
}

/* The length of the first half: whole blocks, and never everything. */
static int64_t half_of(int64_t length) {
    return fyi_divide_up(length / 2, LINALG_BLOCK) * LINALG_BLOCK;
}

static bool suits_library(const fyi_stack *a) {
    fy_device *device = device_of(a);
    return fyi_min(a->rows, a->columns) > LINALG_BLOCK && device->backend->factor &&
           device->backend->factors_fast(device);
}

/* Libraries differ in what they do with NaNs, and some stray outside the matrix. */
static fy_status library_can_factor(const fyi_stack *a, bool *can) {
    int64_t finite = 0;
    if (suits_library(a))
        FYI_TRY(
            fy_item_int(fy_all(fy_isfinite(fy_transpose(a->tensor)), FY_ALL_AXES, false), &finite));
    *can = finite;
    return FY_OK;
}

/* The sum of the magnitudes of an element's parts, in host memory. */
static double size_at(const void *elements, fy_dtype dtype, int64_t index) {
    int64_t parts = fyi_kind_of(dtype) == FYI_KIND_COMPLEX ? 2 : 1;
    double size = 0;
    for (int64_t i = index * parts; i < (index + 1) * parts; i++)
        size += fyi_needs_fp64(dtype) ? fabs(((const double *)elements)[i])
                                      : fabsf(((const float *)elements)[i]);
    return size;
}

/* Libraries multiply by a pivot's reciprocal where the kernels divide, so the reciprocal of each
 * element of the diagonals must be a normal number. A zero is singular either way. */
static bool library_can_divide(const fyi_stack *a) {
    fy_dtype dtype = fyi_dtype_of(a->tensor);
    const void *elements = fyi_host_pointer(a->tensor);
    double least = fyi_needs_fp64(dtype) ? DBL_MIN : FLT_MIN;
    int64_t step = a->at.row_stride + a->at.column_stride;
    bool can = true;
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    for (int64_t index = 0; index < a->batch && can; index++) {
        for (int64_t i = 0; i < fyi_min(a->rows, a->columns); i++) {
            double size = size_at(elements, dtype, index * a->at.batch_stride + i * step);
            can &= size == 0 || (size >= 2 * least && size <= 1 / least);
        }
    }
    fyi_float_mode_leave(&mode);
    return can;
}

/* Runs a kernel whose work-items take independent tasks, each of about `cost` multiplications. */
static fy_status run_tasks(const fyi_stack *a, fyi_kernel_call call, linalg_tasks *tasks,
                           int64_t cost) {
    fy_device *device = device_of(a);
    size_t items = 1;
    call.dtype = fyi_dtype_of(a->tensor);
    if (device->capabilities.gpu_shaped) {
        call.group_size = (size_t)device->tuning.small_group_size;
        FYI_TRY(fyi_kernel_group_size(device, &call, &items));
        tasks->each = 1;
    } else {
        int64_t share = fyi_divide_up(tasks->count, 4 * device->capabilities.compute_units);
        tasks->each = fyi_max(share, fyi_divide_up(CPU_GRAIN, cost + 16));
    }
    call.steps = (double)tasks->count * (double)cost * FYI_STEPS_PER_ACCESS;
    call.groups = fyi_divide_up(tasks->count, tasks->each * (int64_t)items);
    return fyi_kernel_run(device, &call);
}

/* c -= left @ right, where `sizes` are the rows of c, its columns, and the inner length. */
static fy_status subtract_product(const fyi_stack *a, fyi_matrices c, fyi_matrices left,
                                  fyi_matrices right, fy_dims sizes) {
    fyi_gemm gemm = {.dtype = fyi_dtype_of(a->tensor),
                     .batch = a->batch,
                     .m = sizes.values[0],
                     .n = sizes.values[1],
                     .k = sizes.values[2],
                     .alpha = -1,
                     .beta = 1,
                     .a = left,
                     .b = right,
                     .c = c};
    return fyi_gemm_run(device_of(a), &gemm);
}

/* ---- Rows ---- */

static fy_status run_on_rows(const fyi_stack *a, const char *entry, rows_arguments *g,
                             fyi_address input, fyi_matrices b, int64_t cost_of_a_column) {
    if (device_of(a)->capabilities.gpu_shaped)
        g->strip = 1;
    g->b = strides_of(b);
    g->tasks.count = a->batch * fyi_divide_up(g->columns, g->strip);
    fyi_kernel_call call = {.file = "linalg/rows.cl",
                            .entry = entry,
                            FYI_ARGUMENTS(rows_arguments, g),
                            .addresses = {input, b.address}};
    return run_tasks(a, call, &g->tasks, cost_of_a_column * fyi_min(g->strip, g->columns));
}

static fy_status swap_rows(const fyi_stack *a, const fy_tensor *pivots, int64_t first, int64_t end,
                           fyi_matrices b, int64_t columns) {
    rows_arguments g = {.a = {.batch = fy_dim(pivots, -1)},
                        .columns = columns,
                        .strip = b.column_stride == 1 ? SWAPPED_STRIP : 4,
                        .first = first,
                        .end = end};
    return run_on_rows(a, "linalg_swap", &g, fyi_address_of(pivots), b, 8 * (end - first));
}

typedef struct triangular_system {
    const fyi_stack *stack;
    bool upper;
    bool unit_diagonal;
    fyi_matrices b; /* its rows are numbered as those of the stack */
    int64_t columns;
} triangular_system;

static fy_status substitute_block(const triangular_system *s, int64_t first, int64_t end) {
    const fyi_stack *a = s->stack;
    int64_t start = s->upper ? end - 1 : first;
    fyi_matrices triangle = block_at(a, a->at, start, start);
    fyi_matrices b = block_at(a, s->b, start, 0);
    if (s->upper) {
        triangle.row_stride *= -1;
        triangle.column_stride *= -1;
        b.row_stride *= -1;
    }
    rows_arguments g = {.a = strides_of(triangle),
                        .columns = s->columns,
                        .strip =
                            LINALG_STRIP_BYTES / (int64_t)fy_dtype_size(fyi_dtype_of(a->tensor)),
                        .end = end - first,
                        .unit_diagonal = s->unit_diagonal};
    return run_on_rows(a, "linalg_substitute", &g, triangle.address, b, g.end * g.end);
}

static fy_status substitute(const triangular_system *s, int64_t first, int64_t end) {
    if (end - first <= LINALG_BLOCK)
        return substitute_block(s, first, end);
    const fyi_stack *a = s->stack;
    int64_t bounds[] = {first, first + half_of(end - first), end};
    const int64_t *early = bounds + s->upper;
    const int64_t *late = bounds + !s->upper;
    FYI_TRY(substitute(s, early[0], early[1]));
    FYI_TRY(subtract_product(a, block_at(a, s->b, late[0], 0),
                             block_at(a, a->at, late[0], early[0]), block_at(a, s->b, early[0], 0),
                             FY_DIMS(late[1] - late[0], s->columns, early[1] - early[0])));
    return substitute(s, late[0], late[1]);
}

static fyi_matrices matrices_of(const fyi_stack *a, fyi_right_sides b) {
    return (fyi_matrices){b.address, a->rows * b.columns, b.columns, 1};
}

fy_status fyi_swap_rows(const fyi_stack *a, const fy_tensor *pivots, fyi_right_sides b) {
    if (fy_size(a->tensor) == 0 || b.columns == 0)
        return FY_OK;
    return swap_rows(a, pivots, 0, a->rows, matrices_of(a, b), b.columns);
}

fy_status fyi_substitute(const fyi_stack *a, bool upper, bool unit_diagonal, fyi_right_sides b) {
    if (fy_size(a->tensor) == 0 || b.columns == 0)
        return FY_OK;
    if (!suits_library(a) || !(unit_diagonal || library_can_divide(a)))
        return substitute(
            &(triangular_system){a, upper, unit_diagonal, matrices_of(a, b), b.columns}, 0,
            a->rows);
    return fyi_stack_hand_over(
        a, (fyi_factoring){.method = FYI_SUBSTITUTE,
                           .count = b.columns,
                           .results = {(char *)b.address.memory + b.address.offset},
                           .upper = upper,
                           .unit_diagonal = unit_diagonal,
                           .row_major = a->at.row_stride != 1});
}

/* ---- Factorisations of columns `first` to `end` - 1, to which all before have been applied ----
 */

/* Cholesky has no pivots. */
static fy_status factor_panel(const fyi_stack *a, const fy_tensor *pivots, int64_t first,
                              int64_t end) {
    panel_arguments g = {.tasks = {a->batch, 1},
                         .rows = a->rows,
                         .matrix_stride = a->at.batch_stride,
                         .pivot_stride = pivots ? fy_dim(pivots, -1) : 0,
                         .first = first,
                         .width = (int32_t)(end - first),
                         .cholesky = !pivots,
                         .team = 1};
    fyi_kernel_call call = {
        .file = "linalg/panel.cl",
        .entry = "linalg_panel",
        .dtype = fyi_dtype_of(a->tensor),
        FYI_ARGUMENTS(panel_arguments, &g),
        .addresses = {a->at.address, pivots ? fyi_address_of(pivots) : a->at.address}};
    if (!device_of(a)->capabilities.gpu_shaped)
        return run_tasks(a, call, &g.tasks, (a->rows - first) * g.width * g.width);
    size_t items;
    call.group_size = fyi_usual_group(device_of(a));
    call.local_bytes =
        call.group_size * (fy_dtype_size(fyi_real_type(call.dtype)) + sizeof(int32_t));
    FYI_TRY(fyi_kernel_group_size(device_of(a), &call, &items));
    while (g.team < (int64_t)items && g.team < a->rows - first)
        g.team *= 2;
    call.steps =
        (double)a->batch * (double)((a->rows - first) * g.width * g.width) * FYI_STEPS_PER_BYTE;
    call.groups = fyi_divide_up(a->batch * g.team, (int64_t)items);
    return fyi_kernel_run(device_of(a), &call);
}

/* A panel is the work of one group, whose work-items go down it once for each pair of columns. */
static bool is_too_tall_for_a_panel(const fyi_stack *a, int64_t first) {
    int64_t items = fyi_max(1, device_of(a)->tuning.group_size);
    int64_t turns = (a->rows - first) / items * (LINALG_BLOCK * LINALG_BLOCK / 2);
    return turns > device_of(a)->tuning.item_turns;
}

static fy_status factor_column(const fyi_stack *a, const fy_tensor *pivots, int64_t first) {
    column_arguments g = {.rows = a->rows,
                          .matrix_stride = a->at.batch_stride,
                          .pivot_stride = fy_dim(pivots, -1),
                          .candidate_stride = fyi_divide_up(a->rows - first, LINALG_RIVALS),
                          .first = first,
                          .winners = a->rows - first};
    fy_tensor *candidates = fyi_empty(a->operation, device_of(a), FY_I32,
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
        FYI_TRY(run_tasks(a, call, &g.tasks, LINALG_RIVALS));
    }
    fy_free(candidates);
    call.entry = "linalg_divide";
    call.addresses[1] = (fyi_address){0};
    g.tasks.count = a->batch * (a->rows - first - 1);
    return run_tasks(a, call, &g.tasks, 2);
}

/* Applies the factored columns to `count` columns from `end` on. */
static fy_status apply_lu(const fyi_stack *a, const fy_tensor *pivots, int64_t first, int64_t end,
                          int64_t count) {
    fyi_matrices later = block_at(a, a->at, 0, end);
    FYI_TRY(swap_rows(a, pivots, first, end, later, count));
    FYI_TRY(substitute(&(triangular_system){a, false, true, later, count}, first, end));
    return subtract_product(a, block_at(a, later, end, 0), block_at(a, a->at, end, first),
                            block_at(a, later, first, 0),
                            FY_DIMS(a->rows - end, count, end - first));
}

static fy_status factor_lu(const fyi_stack *a, const fy_tensor *pivots, int64_t first,
                           int64_t end) {
    int64_t width = end - first;
    if (width <= LINALG_BLOCK && !is_too_tall_for_a_panel(a, first))
        return factor_panel(a, pivots, first, end);
    if (width == 1)
        return factor_column(a, pivots, first);
    int64_t middle = first + (width <= LINALG_BLOCK ? width / 2 : half_of(width));
    FYI_TRY(factor_lu(a, pivots, first, middle));
    FYI_TRY(apply_lu(a, pivots, first, middle, end - middle));
    FYI_TRY(factor_lu(a, pivots, middle, end));
    return swap_rows(a, pivots, middle, end, block_at(a, a->at, 0, first), middle - first);
}

fy_status fyi_factor_lu(fyi_stack *a, fy_tensor **pivots) {
    if (a->rows > INT32_MAX)
        return fyi_fail(FY_ERR_SHAPE, "%s: %" PRId64 " rows are too many for i32 pivots",
                        a->operation, a->rows);
    int64_t steps = fyi_min(a->rows, a->columns);
    fy_dims shape = fyi_stack_shape_with(a->tensor, FY_DIMS(steps));
    *pivots = fyi_empty(a->operation, device_of(a), FY_I32, &shape);
    if (!*pivots)
        return fyi_last_failure();
    if (fy_size(a->tensor) == 0)
        return FY_OK;
    bool by_library;
    FYI_TRY(library_can_factor(a, &by_library));
    if (by_library && a->columns <= INT32_MAX) {
        FYI_TRY(fyi_stack_hand_over(
            a, (fyi_factoring){.method = FYI_LU, .results = {fyi_host_pointer(*pivots)}}));
        if (library_can_divide(a))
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
    fyi_matrices adjoint = block_at(a, a->at, u->first, left);
    if (fyi_kind_of(fyi_dtype_of(a->tensor)) != FYI_KIND_COMPLEX) {
        adjoint = block_at(a, a->at, left, u->first);
        adjoint.row_stride = a->at.column_stride;
        adjoint.column_stride = a->at.row_stride;
    }
    return subtract_product(a, block_at(a, a->at, top, left), block_at(a, a->at, top, u->first),
                            adjoint, FY_DIMS(bottom - top, right - left, u->depth));
}

/* The columns from `left` to `right` - 1, from the diagonal down to the row before `bottom`. */
static fy_status update_trapezium(const symmetric_update *u, int64_t left, int64_t right,
                                  int64_t bottom) {
    if (right - left <= NARROW_UPDATE)
        return update_block(u, left, bottom, left, right);
    int64_t middle = left + half_of(right - left);
    FYI_TRY(update_trapezium(u, left, middle, middle));
    FYI_TRY(update_block(u, middle, right, left, middle));
    FYI_TRY(update_trapezium(u, middle, right, right));
    return update_block(u, right, bottom, left, right);
}

static fy_status factor_cholesky(const fyi_stack *a, int64_t first, int64_t end) {
    if (end - first <= LINALG_BLOCK)
        return factor_panel(a, NULL, first, end);
    int64_t middle = first + half_of(end - first);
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
    return factor_cholesky(a, 0, a->rows);
}

/* ---- Diagonals ---- */

static diagonal_arguments diagonal_of(const fyi_stack *a) {
    return (diagonal_arguments){.tasks = {a->batch},
                                .matrix_stride = a->at.batch_stride,
                                .step = a->at.row_stride + a->at.column_stride,
                                .length = fyi_min(a->rows, a->columns)};
}

static fy_status report_fault(const fyi_stack *a, const int32_t *faults, bool positive) {
    for (int64_t index = 0; index < a->batch; index++) {
        if (faults[index] < 0)
            continue;
        char complaint[80];
        snprintf(complaint, sizeof complaint, "is %s: pivot %" PRId32 " is %s",
                 positive ? "not positive definite" : "singular", faults[index],
                 positive ? "not positive" : "zero");
        return fyi_stack_refuse(a, index, complaint);
    }
    return FY_OK;
}

fy_status fyi_check_pivots(const fyi_stack *a, bool positive) {
    if (fy_size(a->tensor) == 0)
        return FY_OK;
    fy_tensor *faults = fyi_empty(a->operation, device_of(a), FY_I32, &(fy_dims){1, {a->batch}});
    if (!faults)
        return fyi_last_failure();
    diagonal_arguments g = diagonal_of(a);
    g.positive = positive;
    fyi_kernel_call call = {.file = "linalg/diagonal.cl",
                            .entry = "linalg_check",
                            FYI_ARGUMENTS(diagonal_arguments, &g),
                            .addresses = {a->at.address, fyi_address_of(faults)}};
    FYI_TRY(run_tasks(a, call, &g.tasks, g.length));
    size_t bytes = (size_t)fy_nbytes(faults);
    int32_t *found = fyi_allocate(bytes);
    if (!found)
        return FY_ERR_MEMORY;
    fy_status status = fyi_queue_read(device_of(a), fyi_address_of(faults), found, bytes);
    if (status == FY_OK)
        status = report_fault(a, found, positive);
    free(found);
    return status;
}

fy_status fyi_multiply_pivots(const fyi_stack *a, const fy_tensor *pivots, const fy_tensor *values,
                              const fy_tensor *logarithms) {
    if (a->batch == 0)
        return FY_OK;
    diagonal_arguments g = diagonal_of(a);
    g.logarithm = logarithms != NULL;
    /* The kernel needs an address even for what it does not touch. */
    fyi_address out = fyi_address_of(values);
    fyi_kernel_call call = {.file = "linalg/diagonal.cl",
                            .entry = "linalg_determinant",
                            FYI_ARGUMENTS(diagonal_arguments, &g),
                            .addresses = {g.length > 0 ? a->at.address : out,
                                          g.length > 0 ? fyi_address_of(pivots) : out, out,
                                          logarithms ? fyi_address_of(logarithms) : out}};
    return run_tasks(a, call, &g.tasks, 8 * g.length);
}

fy_status fyi_determinant_residues(const fyi_stack *a, fy_tensor **residues) {
    fy_dims shape = fyi_stack_shape(a->tensor);
    *residues = fyi_empty(a->operation, device_of(a), FY_U64, &shape);
    if (!*residues)
        return fyi_last_failure();
    diagonal_arguments g = diagonal_of(a);
    fyi_kernel_call call = {.file = "linalg/residue.cl",
                            .entry = "linalg_residue",
                            FYI_ARGUMENTS(diagonal_arguments, &g),
                            .addresses = {a->at.address, fyi_address_of(*residues)}};
    return run_tasks(a, call, &g.tasks, g.length * g.length * g.length);
}
