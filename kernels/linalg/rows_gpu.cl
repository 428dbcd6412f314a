/* Operations on the rows of matrices with any strides. Columns are independent, so a team takes a
 * slab of them. */
#include "linalg/seat.h"

/* The row whose contents lie in `row` after swap i, if they lie in that one before it. */
FY_FUNCTION int across_swap(int row, int i, int pivot) {
    return row == i ? pivot : row == pivot ? i : row;
}

/* The two rows of a swap, and where their contents come from once a run of swaps is done. */
typedef struct {
    int rows[2];
    int sources[2];
} row_moves;

/* A row that several swaps name is moved by the one that it belongs to, or else by the first. */
FY_FUNCTION row_moves trace_swap(FY_GLOBAL const int32_t *pivots, int first, int end, int own) {
    int other = pivots[own];
    int is_taken = other >= first && other < end;
    row_moves moves = {{own, other}, {own, other}};
    for (int i = end - 1; i >= first; i--) {
        int pivot = pivots[i];
        moves.sources[0] = across_swap(moves.sources[0], i, pivot);
        moves.sources[1] = across_swap(moves.sources[1], i, pivot);
        is_taken |= i < own && pivot == other;
    }
    if (is_taken)
        moves.sources[1] = other;
    return moves;
}

/* Swaps each row with the one that its pivot names, as if in turn. A team does as many swaps at
 * once as it has members. */
FY_ENTRY(linalg_swap_gpu)
(fy_work work, gpu_swap_arguments g, FY_GLOBAL const int32_t *pivots, FY_GLOBAL T *b) {
    linalg_seat seat = take_seat(work, g.teams);
    int64_t matrix = seat.task;
    int64_t left = gemm_peel(&matrix, gemm_tile_count(g.columns, SLAB)) * SLAB;
    int count = (int)FY_MIN(SLAB, g.columns - left);
    int gap_at = (int)FY_MAX(0, FY_MIN(SLAB, g.gap_at - left));
    b += matrix * g.b.batch + left * g.b.column;
    pivots += matrix * g.pivot_stride;
    for (int done = 0; done < g.end - g.first; done += seat.team) {
        int first = g.first + done;
        int length = FY_MIN(seat.team, g.end - first);
        row_moves moves = {{0, 0}, {0, 0}};
        if (seat.is_busy && seat.member < length)
            moves = trace_swap(pivots, first, first + length, first + seat.member);
        T moved[2 * SLAB];
        FY_UNROLL for (int n = 0; n < 2 * SLAB; n++) {
            int c = n % SLAB;
            int64_t column = (c < gap_at ? c : c + g.gap) * g.b.column;
            int source = moves.sources[n / SLAB];
            moved[n] = FY_ZERO;
            if (c < count && source != moves.rows[n / SLAB])
                moved[n] = b[source * g.b.row + column];
        }
        MEET();
        FY_UNROLL for (int n = 0; n < 2 * SLAB; n++) {
            int c = n % SLAB;
            int64_t column = (c < gap_at ? c : c + g.gap) * g.b.column;
            int row = moves.rows[n / SLAB];
            if (c < count && row != moves.sources[n / SLAB])
                b[row * g.b.row + column] = moved[n];
        }
        MEET();
    }
}

/* The rows that are solved between two barriers. */
#define STEP (FY_BITS == 32 ? 8 : 4)

typedef struct {
    FY_GLOBAL const T *a;
    FY_LOCAL T *x;
    linalg_seat seat;
    int columns;
} triangle_task;

FY_FUNCTION T coefficient(const gpu_triangle_arguments *g, const triangle_task *t, int i, int k) {
    T value = t->a[i * g->a.row + k * g->a.column];
    return g->mirror ? FY_NAME(conjugate)(value) : value;
}

/* Neighbouring members take neighbouring elements of b, whichever way it is stored. */
FY_FUNCTION void move_sides(const gpu_triangle_arguments *g, const triangle_task *t, FY_GLOBAL T *b,
                            int is_result, int64_t mirror) {
    int by_rows = g->b.column == 1;
    for (int n = t->seat.member; n < g->rows * t->columns; n += t->seat.team) {
        int i = by_rows ? n / t->columns : n % g->rows;
        int c = by_rows ? n % t->columns : n / g->rows;
        FY_GLOBAL T *element = b + i * g->b.row + c * g->b.column;
        FY_LOCAL T *held = t->x + c * LINALG_SIDE_PITCH + i;
        if (is_result)
            *element = *held;
        else
            *held = *element;
        if (is_result && FY_IS_COMPLEX && g->mirror)
            b[mirror + i * g->b.column + c * g->b.row] = FY_NAME(conjugate)(*held);
    }
}

/* Rows beyond the last repeat it, so that no load waits behind a branch. */
FY_FUNCTION void solve_step(const gpu_triangle_arguments *g, const triangle_task *t, int top) {
    int last = g->rows - 1;
    for (int c = t->seat.member; c < t->columns; c += t->seat.team) {
        FY_LOCAL T *column = t->x + c * LINALG_SIDE_PITCH;
        T x[STEP];
        FY_UNROLL for (int n = 0; n < STEP; n++) {
            int i = FY_MIN(top + n, last);
            x[n] = column[i];
            FY_UNROLL for (int k = 0; k < n; k++) {
                x[n] = less_product(x[n], coefficient(g, t, i, FY_MIN(top + k, last)), x[k]);
            }
            if (!g->unit_diagonal)
                x[n] = QUOTIENT(x[n], coefficient(g, t, i, i));
        }
        FY_UNROLL for (int n = 0; n < STEP; n++) {
            if (top + n <= last)
                column[top + n] = x[n];
        }
    }
}

FY_FUNCTION void apply_step(const gpu_triangle_arguments *g, const triangle_task *t, int top) {
    for (int i = top + STEP + t->seat.member; i < g->rows; i += t->seat.team) {
        T weights[STEP];
        FY_UNROLL for (int k = 0; k < STEP; k++) weights[k] = coefficient(g, t, i, top + k);
        for (int c = 0; c < t->columns; c++) {
            FY_LOCAL T *column = t->x + c * LINALG_SIDE_PITCH;
            T sum = column[i];
            FY_UNROLL for (int k = 0; k < STEP; k++) {
                sum = less_product(sum, weights[k], column[top + k]);
            }
            column[i] = sum;
        }
    }
}

/* Solves a @ x = b in place, in local memory. An upper triangle is a lower one read backwards. A
 * team is the whole group, or has a member for each row. */
FY_ENTRY(linalg_substitute_gpu)
(fy_work work, gpu_triangle_arguments g, FY_GLOBAL const T *a, FY_GLOBAL T *b) {
    linalg_seat seat = take_seat(work, g.teams);
    int64_t matrix = seat.task;
    int64_t left = gemm_peel(&matrix, gemm_tile_count(g.columns, WIDE_SLAB)) * WIDE_SLAB;
    triangle_task t = {a + matrix * g.a.batch, (FY_LOCAL T *)work.shared + seat.base, seat,
                       seat.is_busy ? (int)FY_MIN(WIDE_SLAB, g.columns - left) : 0};
    b += matrix * g.b.batch + left * g.b.column;
    move_sides(&g, &t, b, 0, 0);
    fy_barrier();
    for (int top = 0; top < g.rows; top += STEP) {
        solve_step(&g, &t, top);
        fy_barrier();
        apply_step(&g, &t, top);
        fy_barrier();
    }
    move_sides(&g, &t, b, 1, g.mirror + left * (g.b.row - g.b.column));
}

FY_ENTRY(linalg_clear_above)(fy_work work, gpu_clear_arguments g, FY_GLOBAL T *a) {
    linalg_seat seat = take_seat(work, g.teams);
    int64_t end = seat.is_busy ? seat.task % g.side : 0;
    for (int64_t i = seat.member; i < end; i += seat.team)
        a[seat.task * g.side + i] = FY_ZERO;
}
