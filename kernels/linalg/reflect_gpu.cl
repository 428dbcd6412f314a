/* Householder's QR of a panel, with LAPACK's choice of signs. It leaves r on and above the diagonal
 * of a, and a v and a triangular t for which q = 1 - v @ t @ conj(v)'.
 *
 * A team takes a chunk of the rows. Step j reflects by column j - 1, and then reports on column j:
 * its products with all the panel's columns. A step needs the reports of all the chunks, so a
 * matrix of several takes a launch for each step, and reports alternate between two places.
 *
 * A column is scaled by a power of two before it is multiplied, so its squares neither overflow nor
 * vanish. The host keeps the elements far enough from the ends of the range for the other sums. */
#include "linalg/seat.h"

/* As far as both the scale and its reciprocal are normal, which reaches every normal element. */
#define EXPONENT_LIMIT (sizeof(R) == 4 ? 125 : 1021)

typedef struct {
    FY_GLOBAL T *a;
    FY_GLOBAL T *v;
    FY_GLOBAL T *t;
    FY_GLOBAL T *reports;
    FY_LOCAL T *sums;     /* of each lane, for each column */
    FY_LOCAL T *products; /* of the whole column with each column */
    FY_LOCAL R *slots;
    linalg_seat seat;
    int top; /* of the chunk, where a and v point; it counts no further than the widest panel */
    int rows;
    int chunk;
    int width;
    int lane;
    int first_column; /* of the work-item's first slab */
    int column_step;
} chunk_task;

/* x - conj(tau) * v * dot(conj(v), x), where v is 1 above the column's tail times `scale` and
 * `inverse`. */
typedef struct {
    T tau;
    T inverse;
    T diagonal; /* what it leaves of its own column */
    R scale;
} reflection;

/* Of the power of two that a column with so large an element is divided by. */
FY_FUNCTION int exponent_of(R size) {
    int exponent = -EXPONENT_LIMIT;
    if (size > 0 && size < FY_INFINITY)
        (void)M(frexp)(size, &exponent);
    return size < FY_INFINITY ? FY_MAX(-EXPONENT_LIMIT, FY_MIN(exponent, EXPONENT_LIMIT)) : 0;
}

/* Row j of the panel, and then for each chunk its products and its largest element. */
FY_FUNCTION FY_GLOBAL T *report_on(const reflect_arguments *g, const chunk_task *k, int j) {
    return k->reports + (j & 1) * LINALG_REPORT_LENGTH(g->chunks, g->width);
}

FY_FUNCTION int part_of(const reflect_arguments *g, int chunk) {
    return g->width + chunk * (g->width + 1);
}

/* The columns before j have become those of v. */
FY_FUNCTION FY_GLOBAL T *column_at(const reflect_arguments *g, const chunk_task *k, int j, int c) {
    return (c < j ? k->v : k->a) + c * g->column_stride;
}

FY_FUNCTION void multiply_tail(const reflect_arguments *g, const chunk_task *k, int j, R scale) {
    for (int left = k->first_column; left < k->width; left += k->column_step) {
        T sums[LINALG_QR_SLAB];
        FY_UNROLL for (int n = 0; n < LINALG_QR_SLAB; n++) sums[n] = FY_ZERO;
        FY_NO_UNROLL for (int i = FY_MAX(0, j + 1 - k->top) + k->lane; i < k->rows; i += g->lanes) {
            T x = times(column_at(g, k, j, j)[i], scale);
            FY_UNROLL for (int n = 0; n < LINALG_QR_SLAB; n++) {
                int c = FY_MIN(left + n, k->width - 1);
                T other = chosen(c == j, x, column_at(g, k, j, c)[i]);
                sums[n] = FY_NAME(gemm_step)(sums[n], FY_NAME(conjugate)(x), other);
            }
        }
        FY_UNROLL for (int n = 0; n < LINALG_QR_SLAB; n++) {
            if (left + n < k->width)
                k->sums[(left + n) * g->lanes + k->lane] = sums[n];
        }
    }
}

FY_FUNCTION void report(const reflect_arguments *g, const chunk_task *k, int j) {
    R largest = 0;
    int rows = k->width > 0 ? k->rows : 0;
    FY_NO_UNROLL for (int i = FY_MAX(0, j + 1 - k->top) + k->seat.member; i < rows;
                      i += k->seat.team) {
        R size = extent_of(k->a[i + j * g->column_stride]);
        largest = FY_MAX(largest, size);
    }
    FY_TEAM_REDUCE(R, largest, LARGER, k->seat.team, k->slots);
    multiply_tail(g, k, j, M(ldexp)(K(1.0), -exponent_of(largest)));
    fy_barrier();
    FY_GLOBAL T *head = report_on(g, k, j);
    FY_GLOBAL T *part = head + part_of(g, k->chunk);
    for (int c = k->seat.member; c < k->width; c += k->seat.team) {
        T sum = FY_ZERO;
        /* Each starts in a bank of its own. */
        FY_UNROLL_BY_4 for (int lane = 0; lane < g->lanes; lane++) sum =
            FY_ADD(sum, k->sums[c * g->lanes + ((lane + c) & (g->lanes - 1))]);
        part[c] = sum;
        if (k->chunk == 0)
            head[c] = column_at(g, k, j, c)[j];
        if (c == 0)
            part[g->width] = FROM_PARTS(largest, 0);
    }
}

FY_FUNCTION reflection reflection_of(T head, R tail_size, R tail_squares, R scale) {
    reflection h = {FY_ZERO, FY_ZERO, head, scale};
    T alpha = times(head, scale);
    R beta = -M(copysign)(M(sqrt)(square_of(alpha) + tail_squares), REAL_PART(alpha));
    if ((tail_size == 0 && IMAGINARY_PART(head) == 0) || beta == 0)
        return h;
    T difference = FROM_PARTS(REAL_PART(alpha) - beta, IMAGINARY_PART(alpha));
    h.tau = over(difference, -beta);
    h.inverse = QUOTIENT(FROM_PARTS(K(1.0), 0), difference);
    h.diagonal = FROM_PARTS(beta / scale, 0);
    return h;
}

/* Adds up the reports on column j, at the scale of the whole column. */
FY_FUNCTION reflection read_reports(const reflect_arguments *g, const chunk_task *k, int j) {
    FY_GLOBAL const T *head = report_on(g, k, j);
    int readers = g->chunks > 1 ? k->seat.team : 1;
    int chunks = k->width > 0 ? g->chunks : 0;
    R tail_size = 0;
    FY_NO_UNROLL for (int chunk = k->seat.member & (readers - 1); chunk < chunks; chunk += readers)
        tail_size = FY_MAX(tail_size, REAL_PART(head[part_of(g, chunk) + g->width]));
    FY_TEAM_REDUCE(R, tail_size, LARGER, readers, k->slots);
    T alpha = chunks > 0 ? head[j] : FY_ZERO;
    int exponent = exponent_of(FY_MAX(tail_size, extent_of(alpha)));
    for (int c = k->seat.member; c < k->width; c += k->seat.team) {
        T sum = FY_ZERO;
        FY_UNROLL_BY_4 for (int chunk = 0; chunk < chunks; chunk++) {
            FY_GLOBAL const T *part = head + part_of(g, chunk);
            int shift = exponent_of(REAL_PART(part[g->width])) - exponent;
            sum = FY_ADD(sum, times(part[c], M(ldexp)(K(1.0), c == j ? 2 * shift : shift)));
        }
        k->products[c] = sum;
    }
    fy_barrier();
    R squares = chunks > 0 ? REAL_PART(k->products[j]) : 0;
    return reflection_of(alpha, tail_size, squares, M(ldexp)(K(1.0), -exponent));
}

/* Makes each product conj(tau) times that of the reflection's conjugate vector with the column. */
FY_FUNCTION void weigh_products(const reflect_arguments *g, const chunk_task *k, int j,
                                reflection h) {
    for (int c = k->seat.member; c < k->width; c += k->seat.team) {
        if (c == j)
            continue;
        T product = FY_NAME(gemm_step)(report_on(g, k, j)[c], FY_NAME(conjugate)(h.inverse),
                                       k->products[c]);
        k->products[c] =
            chosen(FY_NAME(is_zero)(h.tau), FY_ZERO, FY_MUL(FY_NAME(conjugate)(h.tau), product));
    }
}

/* A product cannot conjugate an operand. */
FY_FUNCTION void store_both(FY_GLOBAL T *place, int64_t conjugates, T value) {
    *place = value;
    if (FY_IS_COMPLEX)
        place[conjugates] = FY_NAME(conjugate)(value);
}

FY_FUNCTION void extend_t(const reflect_arguments *g, const chunk_task *k, int j, reflection h) {
    for (int i = k->seat.member; i < (k->chunk == 0 ? k->width : 0); i += k->seat.team) {
        T sum = chosen(i == j, h.tau, FY_ZERO);
        FY_NO_UNROLL for (int c = i; c < j; c++) sum =
            less_product(sum, k->t[i + c * g->t_rows], FY_NAME(conjugate)(k->products[c]));
        store_both(k->t + i + j * g->t_rows, g->t_conjugates, sum);
    }
}

/* The tail of column j stays in a, where the other slabs read it. */
FY_FUNCTION void reflect_slab(const reflect_arguments *g, const chunk_task *k, int j, reflection h,
                              int left) {
    int from = left == j; /* the columns of the slab that change */
    int to = k->width - left;
    int head = j - k->top;
    T weights[LINALG_QR_SLAB];
    FY_UNROLL for (int n = 0; n < LINALG_QR_SLAB; n++) {
        weights[n] = n < to ? k->products[left + n] : FY_ZERO;
    }
    FY_NO_UNROLL for (int i = k->lane; i < k->rows; i += g->lanes) {
        FY_GLOBAL T *own = k->a + i + j * g->column_stride;
        T v = FROM_PARTS(i == head ? K(1.0) : 0, 0);
        if (i > head)
            v = FY_MUL(times(*own, h.scale), h.inverse);
        T x[LINALG_QR_SLAB];
        FY_GLOBAL T *element = k->a + i + left * g->column_stride;
        FY_UNROLL for (int n = 0; n < LINALG_QR_SLAB; n++, element += g->column_stride) {
            x[n] = i >= head && n >= from && n < to ? *element : FY_ZERO;
        }
        FY_UNROLL for (int n = LINALG_QR_SLAB - 1; n >= 0; n--) {
            element -= g->column_stride;
            if (i >= head && n >= from && n < to)
                *element = less_product(x[n], v, weights[n]);
        }
        if (from > 0)
            store_both(k->v + i + j * g->column_stride, g->v_conjugates, v);
        if (from > 0 && i == head)
            *own = h.diagonal;
    }
}

FY_ENTRY(linalg_reflect)
(fy_work work, reflect_arguments g, FY_GLOBAL T *a, FY_GLOBAL T *v, FY_GLOBAL T *t,
 FY_GLOBAL T *reports) {
    chunk_task k;
    k.seat = take_seat(work, g.teams);
    int64_t matrix = k.seat.task;
    k.chunk = (int)gemm_peel(&matrix, g.chunks);
    int64_t top = k.chunk * g.chunk_rows;
    k.top = (int)FY_MIN(top, LINALG_BLOCK + 1);
    k.rows = (int)FY_MIN(g.chunk_rows, g.rows - top);
    k.a = a + matrix * g.a_stride + top;
    k.v = v + matrix * g.v_stride + top;
    k.t = t + matrix * g.t_stride;
    k.reports = reports + matrix * 2 * LINALG_REPORT_LENGTH(g.chunks, g.width);
    /* A team that is less than the group has a member for each column. */
    int room = FY_MAX(work.items, LINALG_BLOCK);
    FY_LOCAL T *shared = (FY_LOCAL T *)work.shared;
    k.sums = shared + k.seat.base * LINALG_QR_SLAB;
    k.products = shared + room * LINALG_QR_SLAB + k.seat.base;
    k.slots = (FY_LOCAL R *)(shared + room * (LINALG_QR_SLAB + 1));
    k.lane = k.seat.member & (g.lanes - 1);
    k.first_column = (k.seat.member >> bits_of_power(g.lanes)) * LINALG_QR_SLAB;
    k.column_step = k.seat.team / g.lanes * LINALG_QR_SLAB;
    for (int step = g.first_step; step < g.end_step; step++) {
        int j = step - 1;
        k.width = k.seat.is_busy && step > 0 ? g.width : 0;
        reflection h = read_reports(&g, &k, j);
        weigh_products(&g, &k, j, h);
        fy_barrier();
        extend_t(&g, &k, j, h);
        for (int left = j + k.first_column; left < k.width && j >= 0; left += k.column_step)
            reflect_slab(&g, &k, j, h, left);
        MEET();
        k.width = k.seat.is_busy && step < g.width ? g.width : 0;
        report(&g, &k, step);
        MEET();
    }
}
