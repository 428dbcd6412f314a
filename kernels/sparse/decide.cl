/* The scalar work of CG and GMRES, in either shape. One group adds up what a sweep has left, and
 * its first work-item then carries out a stage: it sets the factors and gates of the next sweeps.
 */
/* host types: f32 f64 c64 c128 */
/* host code: compact */
#include "sparse/krylov.h"

#include "compiler.h"
#include "linalg/scalar.h"
#if FY_GPU_SHAPED
#include "team.h"
#endif

#define STATE FY_NAME(krylov_state)
#define ROW(number) (s.table + (number)*s.a.width)
#define TOTAL(k) REAL_PART(ROW(KRYLOV_TOTALS)[k])
#define NUMBER(x) FROM_PARTS(x, K(0.0))
#define IS_FINITE(x) (M(fabs)(x) < (R)fy_f32_of_bits(0x7f800000u))
#define SQUARE(z) (REAL_PART(z) * REAL_PART(z) + IMAGINARY_PART(z) * IMAGINARY_PART(z))
#define SCALED(z, factor) FROM_PARTS(REAL_PART(z) * (factor), IMAGINARY_PART(z) * (factor))
#define EPSILON (sizeof(R) == 8 ? K(0x1p-52) : K(0x1p-23))

typedef struct {
    krylov_decide_arguments a;
    FY_GLOBAL int64_t *counts;
    FY_GLOBAL R *reals;
    FY_GLOBAL T *table;
} STATE;

FY_FUNCTION void FY_NAME(set_pair)(STATE s, int row, R second) {
    ROW(row)[0] = NUMBER(K(1.0));
    ROW(row)[1] = NUMBER(second);
}

FY_FUNCTION void FY_NAME(end_cycle)(STATE s, int reason) {
    s.counts[KRYLOV_RUNNING] = s.counts[KRYLOV_CLEANS] = 0;
    s.counts[KRYLOV_PAUSE] = reason;
}

FY_FUNCTION void FY_NAME(count_step)(STATE s, R estimate) {
    s.reals[KRYLOV_ESTIMATE] = estimate;
    s.counts[KRYLOV_STEPS]++;
    if (!IS_FINITE(estimate))
        FY_NAME(end_cycle)(s, KRYLOV_BROKE_DOWN);
    else if (estimate <= s.reals[KRYLOV_TARGET])
        FY_NAME(end_cycle)(s, KRYLOV_MET);
    else if (s.counts[KRYLOV_STEPS] >= s.a.max_steps)
        FY_NAME(end_cycle)(s, KRYLOV_OUT_OF_STEPS);
}

/* The total is the square of the right-hand side. */
FY_FUNCTION void FY_NAME(begin_solve)(STATE s) {
    const R relative = s.reals[KRYLOV_RELATIVE] * M(sqrt)(TOTAL(0));
    s.reals[KRYLOV_TOLERANCE] = FY_MAX(relative, s.reals[KRYLOV_TOLERANCE]);
    s.reals[KRYLOV_TARGET] = s.reals[KRYLOV_TOLERANCE];
    FY_NAME(set_pair)(s, KRYLOV_SUM, 1);
    FY_NAME(set_pair)(s, KRYLOV_DIFFERENCE, -1);
}

/* The total is the square of the true residual, which alone can end the solve. A cycle of CG runs
 * until it believes that it has converged, so another is worth its cost only after a clear gain.
 * Those of GMRES may gain little, and near the limit of precision only now and then. */
FY_FUNCTION void FY_NAME(start_cycle)(STATE s) {
    const R norm = M(sqrt)(TOTAL(0));
    const R before = s.reals[KRYLOV_RESIDUAL];
    const int64_t pause = s.counts[KRYLOV_PAUSE];
    const int is_first = s.counts[KRYLOV_CYCLES]++ == 0;
    const int gains = is_first || norm < (s.a.is_cg ? before / 2 : before);
    const int keeps = is_first || norm <= before ||
                      (s.a.is_cg && pause == KRYLOV_OUT_OF_STEPS && IS_FINITE(norm));
    s.counts[KRYLOV_KEEPS] = keeps;
    s.reals[KRYLOV_RESIDUAL] = keeps ? norm : before;
    s.counts[KRYLOV_FUTILE] = gains ? 0 : s.counts[KRYLOV_FUTILE] + 1;
    int ending = KRYLOV_GOES_ON;
    if (!IS_FINITE(norm))
        ending = KRYLOV_BROKE_DOWN;
    else if (norm <= s.reals[KRYLOV_TOLERANCE])
        ending = KRYLOV_MET;
    else if (s.counts[KRYLOV_STEPS] >= s.a.max_steps)
        ending = KRYLOV_OUT_OF_STEPS;
    else if (s.counts[KRYLOV_FUTILE] >= (s.a.is_cg ? 1 : 3))
        ending = pause == KRYLOV_BROKE_DOWN ? KRYLOV_BROKE_DOWN : KRYLOV_STALLED;
    s.counts[KRYLOV_ENDING] = ending;
    s.counts[KRYLOV_UNDECIDED] = s.counts[KRYLOV_RUNNING] = ending ? 0 : KRYLOV_OPEN;
    s.counts[KRYLOV_COLUMNS] = s.counts[KRYLOV_UPDATES] = s.counts[KRYLOV_CLEANS] = 0;
    s.counts[KRYLOV_PAUSE] = KRYLOV_GOES_ON;
    if (pause == KRYLOV_MET) /* the estimate was too hopeful */
        s.reals[KRYLOV_TARGET] /= 2;
    s.reals[KRYLOV_ESTIMATE] = norm;
    s.reals[KRYLOV_ENERGY] = TOTAL(0);
    s.reals[KRYLOV_LARGEST] = 0;
    ROW(KRYLOV_FACTORS)[0] = NUMBER(ending ? K(0.0) : 1 / norm);
}

/* How much of the old direction goes into the new one. With Hermitian matrices it is real. */
FY_FUNCTION void FY_NAME(cg_turn)(STATE s, R energy) {
    const R share = energy / s.reals[KRYLOV_ENERGY];
    if (energy == 0 || !IS_FINITE(share))
        FY_NAME(end_cycle)(s, KRYLOV_BROKE_DOWN);
    s.reals[KRYLOV_ENERGY] = energy;
    FY_NAME(set_pair)(s, KRYLOV_FACTORS, share);
}

/* Negative curvature is no reason to stop: the method suits negative definite matrices too, and
 * often gets through indefinite ones. */
FY_FUNCTION void FY_NAME(cg_length)(STATE s) {
    const R length = s.reals[KRYLOV_ENERGY] / TOTAL(1);
    if (length == 0 || !IS_FINITE(length))
        FY_NAME(end_cycle)(s, KRYLOV_BROKE_DOWN);
    FY_NAME(set_pair)(s, KRYLOV_FACTORS, length);
    FY_NAME(set_pair)(s, KRYLOV_MORE_FACTORS, -length);
}

FY_FUNCTION void FY_NAME(cg_advance)(STATE s) {
    FY_NAME(count_step)(s, M(sqrt)(TOTAL(0)));
    if (s.counts[KRYLOV_RUNNING] && !s.a.is_preconditioned)
        FY_NAME(cg_turn)(s, TOTAL(0));
}

/* The first of two rounds of classical Gram-Schmidt. */
FY_FUNCTION void FY_NAME(gmres_project)(STATE s) {
    const R length = M(sqrt)(TOTAL(0));
    if (!IS_FINITE(length))
        FY_NAME(end_cycle)(s, KRYLOV_BROKE_DOWN);
    s.reals[KRYLOV_LARGEST] = FY_MAX(length, s.reals[KRYLOV_LARGEST]);
    ROW(KRYLOV_FACTORS)[0] = NUMBER(K(1.0));
    for (int k = 0; k <= s.a.column; k++) {
        const T part = ROW(KRYLOV_TOTALS)[k + 1];
        ROW(KRYLOV_TRIANGLE + s.a.column)[k] = part;
        ROW(KRYLOV_FACTORS)[k + 1] = FY_NAME(negated)(part);
    }
}

/* The second round, which gives the length of what is left. A vector that is orthogonal to half the
 * digits is good enough, which saves a pass over the basis. If the round removes most of it, the
 * first left only rounding errors: the space is exhausted, and the length counts as 0. */
FY_FUNCTION R FY_NAME(gmres_remainder)(STATE s) {
    FY_GLOBAL T *column = ROW(KRYLOV_TRIANGLE + s.a.column);
    R removed = 0;
    for (int k = 0; k <= s.a.column; k++)
        removed += SQUARE(ROW(KRYLOV_TOTALS)[k + 1]);
    const int cleans = removed > EPSILON * TOTAL(0);
    s.counts[KRYLOV_CLEANS] = cleans ? KRYLOV_OPEN : 1;
    for (int k = 0; cleans && k <= s.a.column; k++)
        column[k] = FY_ADD(column[k], ROW(KRYLOV_TOTALS)[k + 1]);
    const R length = removed < TOTAL(0) / 2 ? M(sqrt)(TOTAL(0) - removed) : 0;
    const R inverse = length > 0 ? 1 / length : 0;
    ROW(KRYLOV_FACTORS)[0] = NUMBER(inverse);
    for (int k = 0; k <= s.a.column; k++)
        ROW(KRYLOV_FACTORS)[k + 1] = SCALED(ROW(KRYLOV_TOTALS)[k + 1], -inverse);
    return length;
}

/* Givens rotations with real sines, so that the diagonal and the residual are real. A column that
 * the earlier ones span is dropped. */
FY_FUNCTION void FY_NAME(gmres_rotate)(STATE s) {
    const int j = s.a.column;
    const R below = FY_NAME(gmres_remainder)(s);
    FY_GLOBAL T *column = ROW(KRYLOV_TRIANGLE + j);
    T upper = column[0];
    for (int k = 0; k < j; k++) {
        const T cosine = ROW(KRYLOV_COSINES)[k];
        const R sine = REAL_PART(ROW(KRYLOV_SINES)[k]);
        const T lower = column[k + 1];
        column[k] = FY_ADD(FY_MUL(FY_NAME(conjugate)(cosine), upper), SCALED(lower, sine));
        upper = FY_ADD(FY_MUL(cosine, lower), SCALED(upper, -sine));
    }
    const R diagonal = M(sqrt)(SQUARE(upper) + below * below);
    if (!(diagonal > 2 * EPSILON * s.reals[KRYLOV_LARGEST])) {
        FY_NAME(end_cycle)(s, KRYLOV_BROKE_DOWN);
        return;
    }
    const T cosine = SCALED(upper, 1 / diagonal);
    const R sine = below / diagonal;
    const R residual = s.reals[KRYLOV_ESTIMATE];
    column[j] = NUMBER(diagonal);
    ROW(KRYLOV_COSINES)[j] = cosine;
    ROW(KRYLOV_SINES)[j] = NUMBER(sine);
    /* Each rotation has turned the residual's sign. */
    ROW(KRYLOV_RIGHT_SIDE)[j] = SCALED(FY_NAME(conjugate)(cosine), j & 1 ? -residual : residual);
    s.counts[KRYLOV_COLUMNS] = j + 1;
    s.counts[KRYLOV_UPDATES] = KRYLOV_OPEN;
    FY_NAME(count_step)(s, sine * residual);
}

FY_FUNCTION void FY_NAME(gmres_substitute)(STATE s) {
    FY_GLOBAL T *side = ROW(KRYLOV_RIGHT_SIDE);
    const int last = (int)FY_MIN(s.a.column, s.counts[KRYLOV_COLUMNS] - 1);
    for (int k = last; k >= 0 && k > s.a.column - s.a.batch; k--) {
        const FY_GLOBAL T *column = ROW(KRYLOV_TRIANGLE + k);
        const T factor = SCALED(side[k], 1 / REAL_PART(column[k]));
        ROW(KRYLOV_FACTORS)[k] = factor;
        for (int i = 0; i < k; i++)
            side[i] = FY_ADD(side[i], FY_MUL(FY_NAME(negated)(factor), column[i]));
    }
}

FY_FUNCTION void FY_NAME(carry_out)(STATE s) {
    const int stage = s.a.stage;
    if (!s.counts[KRYLOV_UNDECIDED])
        return;
    if (stage == KRYLOV_BEGIN)
        FY_NAME(begin_solve)(s);
    else if (stage == KRYLOV_RESTART)
        FY_NAME(start_cycle)(s);
    else if (stage == KRYLOV_GMRES_SUBSTITUTE)
        FY_NAME(gmres_substitute)(s);
    else if (!s.counts[KRYLOV_RUNNING])
        return;
    else if (stage == KRYLOV_CG_TURN)
        FY_NAME(cg_turn)(s, TOTAL(1));
    else if (stage == KRYLOV_CG_LENGTH)
        FY_NAME(cg_length)(s);
    else if (stage == KRYLOV_CG_ADVANCE)
        FY_NAME(cg_advance)(s);
    else if (stage == KRYLOV_GMRES_PROJECT)
        FY_NAME(gmres_project)(s);
    else
        FY_NAME(gmres_rotate)(s);
}

NO_VECTORS FY_ENTRY(krylov_decide)(fy_work work, krylov_decide_arguments a,
                                   FY_GLOBAL int64_t *counts, FY_GLOBAL T *table,
                                   FY_GLOBAL R *reals, const FY_GLOBAL T *shares) {
    const STATE s = {a, counts, reals, table};
    for (int k = 0; k < a.sums; k++) {
        T sum = FY_ZERO;
        for (int64_t group = work.item; group < a.groups; group += work.items)
            sum = FY_ADD(sum, shares[k * a.groups + group]);
#if FY_GPU_SHAPED
        FY_TEAM_REDUCE(T, sum, FY_ADD, work.items, (FY_LOCAL T *)work.shared);
#endif
        if (work.item == 0)
            ROW(KRYLOV_TOTALS)[k] = sum;
    }
    if (work.item == 0)
        FY_NAME(carry_out)(s);
}
