/* Jacobi's method for small Hermitian eigenproblems, and Kogbetliantz's for the SVD. Both rotate
 * pairs of rows and columns until a square matrix is diagonal. The bases are the products of the
 * rotations, so they are orthonormal whatever the rank.
 *
 * A team keeps the matrix and one basis in local memory, and rotates all the pairs of a round of a
 * tournament at once. Two teams find the two bases of an SVD, each by the same arithmetic. An odd
 * side gains a row and a column of zeros, which nothing ever rotates. */
#include "linalg/seat.h"

#define EPSILON (sizeof(R) == 4 ? K(0x1p-23) : K(0x1p-52))
/* The largest element is scaled to about 2 to this power, which leaves the most room below it. */
#define TOP_EXPONENT (sizeof(R) == 4 ? 110 : 1000)
/* For so many sweeps an element is compared with its own diagonal, which resolves small values.
 * After them it is compared with the whole matrix, as noise must not keep the iteration going. */
#define CAREFUL_SWEEPS 12

/* Two columns times (1 - fall, sine; -conj(sine), 1 - fall). A cosine near 1 would round always the
 * same way, and the bases would grow. */
typedef struct {
    T sine;
    R fall;
} rotation;

/* Rows and columns p and q of the matrix. */
typedef struct {
    T pp;
    T pq;
    T qp;
    T qq;
} block;

typedef struct {
    FY_LOCAL T *a;       /* by columns */
    FY_LOCAL T *basis;   /* likewise */
    FY_LOCAL T *sines;   /* of each pair's columns, and then of its rows */
    FY_LOCAL R *falls;   /* likewise */
    FY_LOCAL int *ranks; /* of the values; it takes the place of the sines */
    linalg_seat seat;
    int side;  /* an even number */
    int pairs; /* 0 for a team with nothing to do */
    int hermitian;
    int has_basis;
    int is_left; /* the basis is u, and follows the rows */
} jacobi_task;

FY_FUNCTION rotation rotation_by(T sine, R cosine) {
    rotation r = {sine, square_of(sine) / (1 + cosine)};
    return r;
}

FY_FUNCTION T turned_first(rotation r, T x, T y) {
    T change = less_product(times(x, -r.fall), FY_NAME(conjugate)(r.sine), y);
    return FY_ADD(x, change);
}

FY_FUNCTION T turned_second(rotation r, T x, T y) {
    T change = FY_NAME(gemm_step)(times(y, -r.fall), r.sine, x);
    return FY_ADD(y, change);
}

FY_FUNCTION block turn_columns(block b, rotation r) {
    block turned = {turned_first(r, b.pp, b.pq), turned_second(r, b.pp, b.pq),
                    turned_first(r, b.qp, b.qq), turned_second(r, b.qp, b.qq)};
    return turned;
}

/* By the adjoint of the rotation. */
FY_FUNCTION block turn_rows(block b, rotation r) {
    r.sine = FY_NAME(conjugate)(r.sine);
    block turned = {turned_first(r, b.pp, b.qp), turned_first(r, b.pq, b.qq),
                    turned_second(r, b.pp, b.qp), turned_second(r, b.pq, b.qq)};
    return turned;
}

/* Of the smaller rotation that makes a Hermitian block diagonal. `gap` is half of qq - pp. */
FY_FUNCTION T tangent_for(T pq, R gap) {
    R divisor = M(fabs)(gap) + FY_REAL(fy_norm)(gap, magnitude_of(pq));
    return divisor > 0 ? over(pq, M(copysign)(divisor, gap)) : FY_ZERO;
}

FY_FUNCTION rotation rotation_of(T tangent) {
    R cosine = 1 / M(sqrt)(1 + square_of(tangent));
    return rotation_by(times(tangent, cosine), cosine);
}

FY_FUNCTION T direction_of(T x) {
#if FY_IS_COMPLEX
    return FY_NAME(is_zero)(x) ? FROM_PARTS(K(1.0), 0) : FY_NAME(fy_direction)(x);
#else
    return x < 0 ? K(-1.0) : K(1.0);
#endif
}

FY_FUNCTION block settle_hermitian(block b, rotation *right) {
    T pq = FY_NAME(conjugate)(b.qp);
    T tangent = tangent_for(pq, (REAL_PART(b.qq) - REAL_PART(b.pp)) / 2);
    R shift = REAL_PART(FY_MUL(tangent, b.qp));
    *right = rotation_of(tangent);
    block settled = {FROM_PARTS(REAL_PART(b.pp) - shift, 0), FY_ZERO, FY_ZERO,
                     FROM_PARTS(REAL_PART(b.qq) + shift, 0)};
    return settled;
}

/* The columns are made orthogonal, and the rows then bring the longer one onto its axis.
 *
 * Where singular values repeat, the columns are nearly orthogonal and as long already. A wide
 * rotation of them would refill what the sweep has cleared, so only the rows turn. */
FY_FUNCTION block settle_general(block b, R off, rotation *left, rotation *right) {
    R top = FY_MAX(off, FY_MAX(extent_of(b.pp), extent_of(b.qq)));
    block s = {over(b.pp, top), over(b.pq, top), over(b.qp, top), over(b.qq, top)};
    R gap = (square_of(s.pq) + square_of(s.qq) - square_of(s.pp) - square_of(s.qp)) / 2;
    T overlap =
        FY_NAME(gemm_step)(FY_MUL(FY_NAME(conjugate)(s.pp), s.pq), FY_NAME(conjugate)(s.qp), s.qq);
    int only_rows = 2 * extent_of(overlap) < off / top && M(fabs)(gap) < off / top;
    *right = rotation_of(only_rows ? FY_ZERO : tangent_for(overlap, gap));
    s = turn_columns(s, *right);
    R first = square_of(s.pp) + square_of(s.qp);
    R second = square_of(s.pq) + square_of(s.qq);
    T kept = first >= second ? s.pp : FY_NAME(conjugate)(s.qq);
    T cleared = first >= second ? FY_NAME(negated)(FY_NAME(conjugate)(s.qp)) : s.pq;
    R length = M(sqrt)(FY_MAX(first, second));
    *left =
        rotation_by(over(FY_MUL(cleared, direction_of(kept)), length), magnitude_of(kept) / length);
    b = turn_rows(turn_columns(b, *right), *left);
    if (!only_rows || first >= second)
        b.qp = FY_ZERO;
    if (!only_rows || first < second)
        b.pq = FY_ZERO;
    return b;
}

/* The last index stays, and the others go round it. */
FY_FUNCTION int first_of(const jacobi_task *t, int round, int pair) {
    return round + pair - (round + pair >= t->side - 1 ? t->side - 1 : 0);
}

FY_FUNCTION int second_of(const jacobi_task *t, int round, int pair) {
    return pair == 0 ? t->side - 1 : round - pair + (round < pair ? t->side - 1 : 0);
}

FY_FUNCTION block load_block(const jacobi_task *t, int round, int rows, int columns) {
    FY_LOCAL const T *p = t->a + first_of(t, round, columns) * t->side;
    FY_LOCAL const T *q = t->a + second_of(t, round, columns) * t->side;
    int upper = first_of(t, round, rows);
    int lower = second_of(t, round, rows);
    block b = {p[upper], q[upper], p[lower], q[lower]};
    return b;
}

FY_FUNCTION void store_block(const jacobi_task *t, int round, int rows, int columns, block b) {
    FY_LOCAL T *p = t->a + first_of(t, round, columns) * t->side;
    FY_LOCAL T *q = t->a + second_of(t, round, columns) * t->side;
    int upper = first_of(t, round, rows);
    int lower = second_of(t, round, rows);
    p[upper] = b.pp;
    q[upper] = b.pq;
    p[lower] = b.qp;
    q[lower] = b.qq;
}

/* Settles the blocks on the diagonal, and tells whether this work-item changed one. */
FY_FUNCTION int choose_rotations(const jacobi_task *t, int round, R negligible) {
    int changed = 0;
    for (int pair = t->seat.member; pair < t->pairs; pair += t->seat.team) {
        block b = load_block(t, round, pair, pair);
        R off = FY_MAX(extent_of(b.qp), t->hermitian ? 0 : extent_of(b.pq));
        rotation left = {FY_ZERO, 0};
        rotation right = left;
        if (off > negligible &&
            off > EPSILON * M(sqrt)(extent_of(b.pp)) * M(sqrt)(extent_of(b.qq))) {
            b = t->hermitian ? settle_hermitian(b, &right) : settle_general(b, off, &left, &right);
            store_block(t, round, pair, pair, b);
            changed = 1;
        }
        if (t->hermitian)
            left = right;
        t->sines[pair] = right.sine;
        t->falls[pair] = right.fall;
        t->sines[t->pairs + pair] = left.sine;
        t->falls[t->pairs + pair] = left.fall;
    }
    return changed;
}

FY_FUNCTION rotation rotation_at(const jacobi_task *t, int is_left, int pair) {
    int at = is_left ? t->pairs + pair : pair;
    rotation r = {t->sines[at], t->falls[at]};
    return r;
}

/* What no rotation reaches is not written, so a matrix that has settled keeps its bits while the
 * others of its group go on. */
FY_FUNCTION void apply_rotations(const jacobi_task *t, int round) {
    int half_side = t->side / 2;
    int rows = t->seat.member % half_side;
    for (int columns = t->seat.member / half_side; columns < t->pairs;) {
        rotation left = rotation_at(t, 1, rows);
        rotation right = rotation_at(t, 0, columns);
        if (rows != columns && !(FY_NAME(is_zero)(left.sine) && FY_NAME(is_zero)(right.sine))) {
            block b = load_block(t, round, rows, columns);
            store_block(t, round, rows, columns, turn_rows(turn_columns(b, right), left));
        }
        rotation r = rotation_at(t, t->is_left, columns);
        if (t->has_basis && !FY_NAME(is_zero)(r.sine)) {
            FY_LOCAL T *p = t->basis + first_of(t, round, columns) * t->side + rows;
            FY_LOCAL T *q = t->basis + second_of(t, round, columns) * t->side + rows;
            block b = {p[0], q[0], p[half_side], q[half_side]};
            b = turn_columns(b, r);
            p[0] = b.pp;
            q[0] = b.pq;
            p[half_side] = b.qp;
            q[half_side] = b.qq;
        }
        rows += t->seat.team % half_side;
        columns += t->seat.team / half_side + (rows >= half_side);
        rows -= rows >= half_side ? half_side : 0;
    }
}

/* Returns the extent of the largest element that the work-item took. */
FY_FUNCTION R take_matrix(const jacobi_task *t, FY_GLOBAL const T *a, int side) {
    R largest = 0;
    for (int n = t->seat.member; n < 4 * t->pairs * t->pairs; n += t->seat.team) {
        int i = n / t->side;
        int j = n % t->side;
        int is_mirrored = t->hermitian && j > i;
        T x = i < side && j < side ? a[is_mirrored ? j * side + i : i * side + j] : FY_ZERO;
        R size = extent_of(x);
        largest = FY_MAX(largest, size);
        if (t->hermitian && i == j)
            x = FROM_PARTS(REAL_PART(x), 0);
        t->a[i + j * t->side] = is_mirrored ? FY_NAME(conjugate)(x) : x;
        if (t->has_basis)
            t->basis[n] = FROM_PARTS(i == j ? K(1.0) : 0, 0);
    }
    return largest;
}

FY_FUNCTION R value_at(const jacobi_task *t, int i) {
    T x = t->a[i * (t->side + 1)];
    return t->hermitian ? REAL_PART(x) : magnitude_of(x);
}

/* Eigenvalues ascend and singular values descend. */
FY_FUNCTION void give_values(const jacobi_task *t, int side, int shift, FY_GLOBAL R *values) {
    for (int i = t->seat.member; i < side; i += t->seat.team) {
        R own = value_at(t, i);
        int rank = 0;
        for (int j = 0; j < side; j++) {
            R other = value_at(t, j);
            rank += other == own ? j < i : t->hermitian ? other < own : other > own;
        }
        t->ranks[i] = rank;
        if (!t->is_left)
            values[rank] = M(ldexp)(own, -shift);
    }
}

/* u takes the signs off the diagonal, and the other basis of an SVD is given as its adjoint. */
FY_FUNCTION void give_basis(const jacobi_task *t, int side, FY_GLOBAL T *basis) {
    int is_adjoint = !t->hermitian && !t->is_left;
    for (int n = t->seat.member; n < side * side; n += t->seat.team) {
        int i = is_adjoint ? n % side : n / side;
        int j = is_adjoint ? n / side : n % side;
        T x = t->basis[i + j * t->side];
        if (t->is_left)
            x = FY_MUL(x, direction_of(t->a[j * (t->side + 1)]));
        if (is_adjoint)
            basis[t->ranks[j] * side + i] = FY_NAME(conjugate)(x);
        else
            basis[i * side + t->ranks[j]] = x;
    }
}

/* `right` gets the eigenvectors or vh, and `left` gets u. */
FY_ENTRY(linalg_jacobi)
(fy_work work, jacobi_arguments g, FY_GLOBAL const T *a, FY_GLOBAL R *values, FY_GLOBAL T *right,
 FY_GLOBAL T *left, FY_GLOBAL int32_t *outcomes) {
    jacobi_task t;
    t.seat = take_seat(work, g.teams);
    t.side = g.side + g.side % 2;
    t.pairs = t.seat.is_busy ? t.side / 2 : 0;
    t.hermitian = g.hermitian;
    t.has_basis = g.bases > 0;
    t.is_left = g.bases > 1 && (t.seat.task & 1);
    int64_t matrix = t.seat.task >> (g.bases > 1);
    FY_LOCAL R *slots = (FY_LOCAL R *)work.shared;
    t.a = (FY_LOCAL T *)((FY_LOCAL char *)(slots + FY_MAX(work.items, 4)) +
                         (work.item >> t.seat.team_bits) * g.team_bytes);
    t.basis = t.a + t.side * t.side;
    t.sines = t.basis + t.has_basis * t.side * t.side;
    t.falls = (FY_LOCAL R *)(t.sines + t.side);
    t.ranks = (FY_LOCAL int *)t.sines;

    R largest = take_matrix(&t, a + matrix * g.side * g.side, g.side);
    FY_TEAM_REDUCE(R, largest, LARGER, t.seat.team, slots);
    int is_finite = largest < FY_INFINITY;
    t.pairs = is_finite ? t.pairs : 0;
    int exponent;
    (void)M(frexp)(is_finite ? largest : 0, &exponent);
    int shift = TOP_EXPONENT - exponent;
    fy_barrier();
    for (int n = t.seat.member; n < 4 * t.pairs * t.pairs; n += t.seat.team)
        t.a[n] = FY_NAME(shifted)(t.a[n], shift);
    fy_barrier();

    R changed = 0;
    R any_changed = 1;
    for (int sweep = 0; sweep < LINALG_MOST_SWEEPS && any_changed > 0; sweep++) {
        R negligible = sweep < CAREFUL_SWEEPS ? M(ldexp)(K(1.0), 30 - TOP_EXPONENT)
                                              : M(ldexp)(EPSILON, TOP_EXPONENT - 2);
        changed = 0;
        for (int round = 0; round < t.side - 1; round++) {
            changed += (R)choose_rotations(&t, round, negligible);
            fy_barrier();
            apply_rotations(&t, round);
            fy_barrier();
        }
        any_changed = changed;
        FY_TEAM_REDUCE(R, any_changed, LARGER, work.items, slots);
    }
    FY_TEAM_REDUCE(R, changed, LARGER, t.seat.team, slots);

    int side = t.pairs > 0 ? g.side : 0;
    give_values(&t, side, shift, values + matrix * g.side);
    fy_barrier();
    if (t.has_basis)
        give_basis(&t, side, (t.is_left ? left : right) + matrix * g.side * g.side);
    if (t.seat.is_busy && t.seat.member == 0 && !t.is_left)
        outcomes[matrix] = !is_finite    ? JACOBI_NOT_FINITE
                           : changed > 0 ? JACOBI_UNSETTLED
                                         : JACOBI_SOUND;
}
