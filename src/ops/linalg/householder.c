/* A kernel turns each panel of columns into reflections, whose product is 1 - v @ t @ conj(v)'.
 * Three matrix products apply that to the later columns, and three more to q. */
#include "ops/linalg/householder.h"

#include "ops/linalg/teams.h"
#include "ops/matmul/matmul.h"
#include "ops/statistics/vector_norm.h"

#include <float.h>
#include <math.h>

/* A column's elements are summed, which can overflow where r would not. This is for each row. */
#define HEADROOM 0x1p12
/* Lifts tiny elements, whose products a device might flush to zero. */
#define FOOTROOM 0x1p64
/* With more rows than this for each work-item, a column is worth a launch on many groups. */
#define LONE_TURNS 64
#define USUAL_CHUNKS 64

/* Column-major matrices, and for complex ones a second stack of their conjugates. */
typedef struct twin_stacks {
    fyi_matrices at;
    int64_t conjugates; /* the elements from one stack to the other */
} twin_stacks;

typedef struct reflections {
    fyi_stack a;
    twin_stacks v;
    twin_stacks t; /* those of the panels, side by side */
    fyi_matrices work[2];
} reflections;

static fy_status make_twins(const fyi_stack *a, int64_t rows, int64_t columns, twin_stacks *twins) {
    int64_t copies = fyi_holds_complex(a->tensor) ? 2 : 1;
    fyi_stack stack;
    FYI_TRY(fyi_stack_new(a->operation, fyi_device_of(a->tensor), fyi_dtype_of(a->tensor),
                          FY_DIMS(copies, a->batch, rows, columns), &stack));
    *twins = (twin_stacks){stack.at, (copies - 1) * a->batch * rows * columns};
    return FY_OK;
}

static fyi_matrices adjoint_at(const fyi_stack *a, twin_stacks x, int64_t row, int64_t column) {
    fyi_matrices block = fyi_block_at(a, x.at, row + x.conjugates, column);
    return (fyi_matrices){block.address, block.batch_stride, block.column_stride, block.row_stride};
}

/* Lanes go down the rows, and a team has a set of them for each slab. Tells whether one team
 * takes the whole panel, in one launch. */
static bool share_panel(const fyi_stack *a, int64_t items, reflect_arguments *g) {
    int64_t most_turns = fyi_device_of(a->tensor)->tuning.item_turns / 4;
    int64_t slabs = fyi_divide_up(g->width, LINALG_QR_SLAB);
    int64_t sets = fyi_team_for(slabs, items);
    int64_t lanes = fyi_team_for(g->rows, items / sets);
    int64_t passes = fyi_divide_up(slabs, sets);
    int64_t turns = fyi_divide_up(g->rows, lanes) * passes;
    bool is_alone = turns <= fyi_min(LONE_TURNS, most_turns / g->width);
    int64_t share = fyi_min(fyi_divide_up(g->rows, USUAL_CHUNKS),
                            fyi_max(1, most_turns / (LINALG_QR_SLAB * passes)) * lanes);
    g->lanes = (int32_t)lanes;
    g->chunk_rows = is_alone ? g->rows : fyi_max(share, fyi_max(4 * lanes, g->width));
    g->chunks = (int32_t)fyi_divide_up(g->rows, g->chunk_rows);
    g->teams = (linalg_teams){a->batch * g->chunks, lanes * sets};
    return is_alone;
}

static fy_status reflect_panel(const reflections *h, int64_t first, int64_t width) {
    const fyi_stack *a = &h->a;
    fy_device *device = fyi_device_of(a->tensor);
    reflect_arguments g = {.rows = a->rows - first,
                           .column_stride = a->rows,
                           .a_stride = a->at.batch_stride,
                           .v_stride = h->v.at.batch_stride,
                           .t_stride = h->t.at.batch_stride,
                           .v_conjugates = h->v.conjugates,
                           .t_conjugates = h->t.conjugates,
                           .t_rows = (int32_t)h->t.at.column_stride,
                           .width = (int32_t)width};
    int64_t element = fyi_element_bytes(a);
    int64_t usual = fyi_rounding_tuning(device)->group_size;
    int64_t room = fyi_max(usual, LINALG_BLOCK);
    fyi_kernel_call call = {.file = "linalg/reflect_gpu.cl",
                            .entry = "linalg_reflect",
                            .dtype = fyi_dtype_of(a->tensor),
                            FYI_ARGUMENTS(reflect_arguments, &g),
                            .addresses = {fyi_block_at(a, a->at, first, first).address,
                                          fyi_block_at(a, h->v.at, first, first).address,
                                          fyi_block_at(a, h->t.at, 0, first).address,
                                          a->at.address},
                            .group_size = (size_t)usual,
                            .local_bytes = (size_t)(room * (LINALG_QR_SLAB + 2) * element)};
    size_t items;
    FYI_TRY(fyi_kernel_group_size(device, &call, &items));
    int32_t steps = share_panel(a, (int64_t)items, &g) ? g.width + 1 : 1;
    fy_tensor *reports =
        fyi_empty(a->operation, device, call.dtype,
                  &(fy_dims){3, {a->batch, 2, LINALG_REPORT_LENGTH((int64_t)g.chunks, width)}});
    if (!reports)
        return fyi_last_failure();
    call.addresses[3] = fyi_address_of(reports);
    for (; g.first_step <= g.width; g.first_step = g.end_step) {
        g.end_step = g.first_step + steps;
        FYI_TRY(fyi_run_teams(a, call, &g.teams, (double)(3 * g.chunk_rows * width * steps)));
    }
    fy_free(reports);
    return FY_OK;
}

static fy_status multiply(const fyi_stack *a, fyi_matrices c, fyi_matrices left, fyi_matrices right,
                          fy_dims sizes) {
    fyi_gemm gemm = fyi_product_of(a, c, left, right, sizes);
    return fyi_gemm_run(fyi_device_of(a->tensor), &gemm);
}

/* Multiplies `columns` columns of c, from row `first` down, by a panel's reflections or by their
 * adjoint. */
static fy_status apply_panel(const reflections *h, int64_t first, int64_t width, bool adjoint,
                             fyi_matrices c, int64_t columns) {
    const fyi_stack *a = &h->a;
    int64_t rows = a->rows - first;
    fyi_matrices t = adjoint ? adjoint_at(a, h->t, 0, first) : fyi_block_at(a, h->t.at, 0, first);
    FYI_TRY(multiply(a, h->work[0], adjoint_at(a, h->v, first, first), c,
                     FY_DIMS(width, columns, rows)));
    FYI_TRY(multiply(a, h->work[1], t, h->work[0], FY_DIMS(width, columns, width)));
    return fyi_subtract_product(a, c, fyi_block_at(a, h->v.at, first, first), h->work[1],
                                FY_DIMS(rows, columns, width));
}

/* `q` is NULL, or row-major identities. */
static fy_status factor(reflections *h, const fy_tensor *q) {
    const fyi_stack *a = &h->a;
    int64_t steps = fyi_min(a->rows, a->columns);
    int64_t widest = fyi_min(steps, LINALG_BLOCK);
    int64_t count = q ? fy_dim(q, -1) : 0;
    FYI_TRY(make_twins(a, a->rows, steps, &h->v));
    FYI_TRY(make_twins(a, widest, steps, &h->t));
    for (size_t i = 0; i < FYI_COUNT(h->work); i++) {
        fyi_stack work;
        FYI_TRY(fyi_stack_new(a->operation, fyi_device_of(a->tensor), fyi_dtype_of(a->tensor),
                              FY_DIMS(a->batch, widest, fyi_max(a->columns - widest, count)),
                              &work));
        h->work[i] = work.at;
    }
    int64_t first = 0;
    for (; first < steps; first += widest) {
        int64_t end = fyi_min(first + widest, steps);
        FYI_TRY(reflect_panel(h, first, end - first));
        FYI_TRY(apply_panel(h, first, end - first, true, fyi_block_at(a, a->at, first, end),
                            a->columns - end));
    }
    while (q && first > 0) {
        first -= widest;
        fyi_matrices all = {fyi_address_of(q), a->rows * count, count, 1};
        FYI_TRY(apply_panel(h, first, fyi_min(widest, steps - first), false,
                            fyi_block_at(a, all, first, first), count - first));
    }
    return FY_OK;
}

fy_status fyi_householder(const char *operation, const fy_tensor *x, int64_t count, bool with_q,
                          fyi_qr_factors *factors) {
    if (!x)
        return fyi_last_failure();
    fy_device *device = fyi_device_of(x);
    fy_dtype dtype = fyi_dtype_of(x);
    bool is_wide = fyi_needs_fp64(dtype);
    double headroom = ldexp(HEADROOM, ilogb((double)fyi_max(1, fy_dim(x, -2))));
    fy_tensor *largest = fyi_stored(fyi_vector_norm(x, FY_DIMS(-2, -1), INFINITY, true));
    fy_tensor *is_huge = fy_greater(largest, fy_float((is_wide ? DBL_MAX : FLT_MAX) / headroom));
    fy_tensor *is_tiny = fy_less(largest, fy_float((is_wide ? DBL_MIN : FLT_MIN) * FOOTROOM));
    fy_tensor *ones = fy_ones_like(largest);
    fy_tensor *lift = fy_where(is_tiny, fy_float(FOOTROOM), ones);
    fy_tensor *drop = fy_where(is_tiny, fy_float(1 / FOOTROOM), ones);
    fy_tensor *scaled = fy_mul(x, fy_where(is_huge, fy_float(1 / headroom), lift));
    *factors = (fyi_qr_factors){.scales = fy_where(is_huge, fy_float(headroom), drop)};
    reflections h;
    FYI_TRY(fyi_stack_copy(operation, scaled, dtype, &h.a));
    if (with_q) {
        fy_dims shape = fyi_stack_shape_with(x, FY_DIMS(h.a.rows, count));
        factors->q = fyi_empty(operation, device, dtype, &shape);
        FYI_TRY(fy_assign(factors->q, fyi_identities(device, dtype, shape)));
    }
    if (fy_size(x) > 0)
        FYI_TRY(factor(&h, factors->q));
    factors->r = fy_triu(fy_slice(h.a.tensor, -2, 0, count, 1), 0);
    return factors->r && factors->scales ? FY_OK : fyi_last_failure();
}
