/* LU of a tall panel, or Cholesky of a square one, by a team. The columns are factored a slab at a
 * time, which lies in local memory as far as that reaches, and the rest of the panel is then
 * updated once for the whole slab. Row i always belongs to member i % team.
 *
 * Cholesky is LU without swaps, whose rows of u are made from its columns of l. A bad pivot stops
 * nothing: it stays on the diagonal. */
#include "linalg/seat.h"

/* The columns that are loaded together, so that their waits for memory overlap. */
#define ABREAST 4

typedef struct {
    R size;
    int row;
} candidate;

typedef struct {
    FY_GLOBAL T *a;
    FY_LOCAL T *held;
    int64_t stride;
    linalg_seat seat;
    int items;
    int rows;
    int width;
    int cholesky;
    int left;  /* the slab's first column */
    int count; /* of its columns */
} panel;

FY_FUNCTION candidate better_of(candidate a, candidate b) {
    return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

/* A NaN is as large as anything. */
FY_FUNCTION candidate considering(candidate best, T x, int row) {
    R size = FY_NAME(pivot_size)(x);
    candidate rival = {size == size ? size : FY_INFINITY, row};
    return rival.size > best.size ? rival : best;
}

FY_FUNCTION int first_own_row(const panel *p, int top) {
    return top + ((p->seat.member - top) & (p->seat.team - 1));
}

FY_FUNCTION int is_held(const panel *p, int i) {
    return i >> p->seat.team_bits < LINALG_HELD_ROWS;
}

/* Each work-item has a bank to itself. */
FY_FUNCTION FY_LOCAL T *held_at(const panel *p, int i, int k) {
    return p->held + ((i >> p->seat.team_bits) * SLAB + k) * p->items + (i & (p->seat.team - 1));
}

FY_FUNCTION T get(const panel *p, int i, int c) {
    if (c >= p->left && c < p->left + SLAB && is_held(p, i))
        return *held_at(p, i, c - p->left);
    return p->a[i + c * p->stride];
}

FY_FUNCTION void put(const panel *p, int i, int c, T value) {
    if (c >= p->left && c < p->left + SLAB && is_held(p, i))
        *held_at(p, i, c - p->left) = value;
    else
        p->a[i + c * p->stride] = value;
}

/* Row i of the slab from its column `from` on, with zeros elsewhere. */
FY_FUNCTION void load_row(const panel *p, int is_local, int i, int from, T *x) {
    FY_GLOBAL const T *row = p->a + i + p->left * p->stride;
    if (is_local) {
        FY_UNROLL for (int k = 0; k < SLAB; k++) {
            x[k] = k >= from && k < p->count ? *held_at(p, i, k) : FY_ZERO;
        }
    } else {
        FY_UNROLL for (int k = 0; k < SLAB; k++) {
            x[k] = k >= from && k < p->count ? row[k * p->stride] : FY_ZERO;
        }
    }
}

FY_FUNCTION void store_row(const panel *p, int is_local, int i, int from, const T *x) {
    FY_GLOBAL T *row = p->a + i + p->left * p->stride;
    FY_UNROLL for (int k = 0; k < SLAB; k++) {
        if (k >= from && k < p->count && is_local)
            *held_at(p, i, k) = x[k];
        else if (k >= from && k < p->count)
            row[k * p->stride] = x[k];
    }
}

/* x[at], which leaves the array in registers. */
FY_FUNCTION T pick(const T *x, int at) {
    T picked = x[0];
    FY_UNROLL for (int k = 1; k < SLAB; k++) {
        picked = chosen(k == at, x[k], picked);
    }
    return picked;
}

/* This and `eliminate` return the work-item's best pivot for the column that comes next. */
FY_FUNCTION candidate take_slab(const panel *p) {
    candidate best = {-1, p->left};
    for (int i = first_own_row(p, p->left); i < p->rows; i += p->seat.team) {
        T x[SLAB];
        load_row(p, 0, i, 0, x);
        if (is_held(p, i))
            store_row(p, 1, i, 0, x);
        best = considering(best, x[0], i);
    }
    return best;
}

/* Gives row j what its column is eliminated with. */
FY_FUNCTION void raise_row(const panel *p, int j, int row) {
    for (int c = p->seat.member; c < p->width; c += p->seat.team) {
        if (p->cholesky && c > j) {
            R root = M(sqrt)(REAL_PART(get(p, j, j)));
            put(p, j, c, FY_NAME(conjugate)(over(get(p, c, j), root)));
        } else if (!p->cholesky && row != j) {
            T raised = get(p, row, c);
            put(p, row, c, get(p, j, c));
            put(p, j, c, raised);
        }
    }
}

FY_FUNCTION candidate eliminate(const panel *p, int j) {
    candidate best = {-1, j + 1};
    int at = j - p->left;
    T u[SLAB];
    if (!p->seat.is_busy)
        return best;
    load_row(p, is_held(p, j), j, at, u);
    T pivot = pick(u, at);
    if (p->cholesky)
        pivot = FROM_PARTS(M(sqrt)(REAL_PART(pivot)), 0);
    for (int i = first_own_row(p, j + 1); i < p->rows; i += p->seat.team) {
        T x[SLAB];
        load_row(p, is_held(p, i), i, at, x);
        T l = pick(x, at);
        if (!FY_NAME(is_zero)(pivot))
            l = QUOTIENT(l, pivot);
        FY_UNROLL for (int k = 0; k < SLAB; k++) {
            x[k] = chosen(k == at, l, less_product(x[k], l, u[k]));
        }
        store_row(p, is_held(p, i), i, at, x);
        best = considering(best, pick(x, at + 1), i);
    }
    return best;
}

/* The slab's rows of u, in the columns after it. Only a whole slab has such columns. */
FY_FUNCTION void finish_rows(const panel *p) {
    int end = p->cholesky ? 0 : p->width;
    for (int c = p->left + SLAB + p->seat.member; c < end; c += p->seat.team) {
        FY_GLOBAL T *column = p->a + p->left + c * p->stride;
        T u[SLAB];
        FY_UNROLL for (int k = 0; k < SLAB; k++) u[k] = column[k];
        FY_NO_UNROLL for (int i = 1; i < SLAB; i++) {
            T l[SLAB];
            load_row(p, is_held(p, p->left + i), p->left + i, 0, l);
            T sum = pick(u, i);
            FY_UNROLL for (int k = 0; k < SLAB - 1; k++) {
                sum = chosen(k < i, less_product(sum, l[k], u[k]), sum);
            }
            FY_UNROLL for (int k = 1; k < SLAB; k++) u[k] = chosen(k == i, sum, u[k]);
            column[i] = sum;
        }
    }
}

FY_FUNCTION void update_row(const panel *p, int i, const T *l) {
    int end = p->cholesky ? FY_MIN(i + 1, p->width) : p->width;
    for (int c = p->left + SLAB; c < end; c += ABREAST) {
        T sums[ABREAST];
        FY_UNROLL for (int n = 0; n < ABREAST; n++) {
            FY_GLOBAL const T *column = p->a + FY_MIN(c + n, end - 1) * p->stride;
            sums[n] = column[i];
            FY_UNROLL for (int k = 0; k < SLAB; k++) {
                sums[n] = less_product(sums[n], l[k], column[p->left + k]);
            }
        }
        FY_UNROLL for (int n = 0; n < ABREAST; n++) {
            if (c + n < end)
                p->a[i + (c + n) * p->stride] = sums[n];
        }
    }
}

FY_FUNCTION void leave_slab(const panel *p) {
    for (int i = first_own_row(p, p->left); i < p->rows; i += p->seat.team) {
        T l[SLAB];
        load_row(p, is_held(p, i), i, 0, l);
        if (is_held(p, i))
            store_row(p, 0, i, 0, l);
        if (i >= p->left + SLAB)
            update_row(p, i, l);
    }
}

FY_FUNCTION void finish_cholesky(const panel *p) {
    for (int i = p->seat.member; i < p->rows; i += p->seat.team) {
        FY_GLOBAL T *pivot = p->a + i + i * p->stride;
        *pivot = FROM_PARTS(M(sqrt)(REAL_PART(*pivot)), 0);
        for (int c = i + 1; c < p->width; c++)
            p->a[i + c * p->stride] = FY_ZERO;
    }
}

FY_ENTRY(linalg_panel_gpu)
(fy_work work, gpu_panel_arguments g, FY_GLOBAL T *a, FY_GLOBAL int32_t *pivots) {
    linalg_seat seat = take_seat(work, g.teams);
    FY_LOCAL T *held = (FY_LOCAL T *)work.shared;
    FY_LOCAL candidate *slots = (FY_LOCAL candidate *)(held + LINALG_HELD_ROWS * SLAB * work.items);
    panel p = {a + seat.task * g.matrix_stride + g.first * (g.column_stride + 1),
               held + seat.base,
               g.column_stride,
               seat,
               work.items,
               seat.is_busy ? g.rows : 0,
               seat.is_busy ? g.width : 0,
               g.cholesky,
               0,
               0};
    int searchers = g.cholesky ? 1 : seat.team;
    for (; p.left < g.width; p.left += SLAB) {
        p.count = FY_MIN(SLAB, g.width - p.left);
        candidate best = take_slab(&p);
        for (int j = p.left; j < FY_MIN(p.left + SLAB, g.width); j++) {
            FY_TEAM_REDUCE(candidate, best, better_of, searchers, slots);
            MEET();
            raise_row(&p, j, best.row);
            if (seat.member == 0 && seat.is_busy && !g.cholesky)
                pivots[seat.task * g.pivot_stride + g.first + j] = g.first + best.row;
            MEET();
            best = eliminate(&p, j);
        }
        MEET();
        finish_rows(&p);
        MEET();
        leave_slab(&p);
    }
    MEET();
    if (g.cholesky)
        finish_cholesky(&p);
}
