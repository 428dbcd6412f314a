/* Recursive filters of any type and order, a line at a time, in either shape. No product is fused,
 * and the sums are in SciPy's order, as a filter of high order magnifies any other rounding. */
/* host types: f32 f64 c64 c128 */
/* host code: compact */
#include "signal/decay.h"

#undef NEGATED
#if FY_IS_COMPLEX
#define NEGATED(z) FY_NAME(fy_make)(-(z).real, -(z).imag)
#else
#define NEGATED(x) (-(x))
#endif

/* With ORDER and SECTIONS, the state and the coefficients stay in registers, and several loads are
 * in flight. */
#ifndef EACH
#ifdef ORDER
#define EACH FY_UNROLL for
#define KEPT
#define AT_ONCE 8
#else
#define ORDER s.order
#define SECTIONS s.sections
#define EACH for
#define KEPT FY_GLOBAL
#define AT_ONCE 1
#endif
#endif

/* Only a CPU's loops gain from the promise, and Oclgrind cannot inline a function that makes it. */
#if FY_GPU_SHAPED
#define APART
#else
#define APART FY_RESTRICT
#endif

FY_FUNCTION T FY_NAME(advance)(recur_arguments s, const KEPT T *APART b, KEPT T *APART z, T x) {
    EACH(int64_t section = 0; section < SECTIONS; section++) {
        const KEPT T *a = b + ORDER + 1;
        const T y = FY_ADD(z[0], FY_MUL(x, b[0]));
        const T back = NEGATED(y);
        EACH(int64_t k = 1; k < ORDER; k++) {
            z[k - 1] = FY_ADD(FY_ADD(z[k], FY_MUL(x, b[k])), FY_MUL(back, a[k]));
        }
        z[ORDER - 1] = FY_ADD(FY_MUL(x, b[ORDER]), FY_MUL(back, a[ORDER]));
        x = y;
        b = a + ORDER + 1;
        z += ORDER;
    }
    return x;
}

FY_ENTRY(recur)
(fy_work work, recur_arguments s, const FY_GLOBAL T *coefficients, const FY_GLOBAL T *x,
 FY_GLOBAL T *states, FY_GLOBAL T *y) {
    const int64_t last = FY_MIN(s.lines, (work.group + 1) * s.chunk);
    for (int64_t line = work.group * s.chunk + work.item; line < last; line += work.items) {
        FY_GLOBAL T *state = states + line * SECTIONS * ORDER;
#if AT_ONCE > 1
        T b[SECTIONS * 2 * (ORDER + 1)];
        T z[SECTIONS * ORDER];
        EACH(int i = 0; i < SECTIONS * 2 * (ORDER + 1); i++) b[i] = coefficients[i];
        EACH(int i = 0; i < SECTIONS * ORDER; i++) z[i] = state[i];
#else
        const FY_GLOBAL T *b = coefficients;
        FY_GLOBAL T *z = state;
#endif
        const int64_t start = line / s.inner * s.length * s.inner + line % s.inner;
        for (int64_t step = s.begin; step < s.end; step += AT_ONCE) {
            T samples[AT_ONCE];
            EACH(int i = 0; i < AT_ONCE; i++) {
                samples[i] = x[start + FY_MIN(step + i, s.end - 1) * s.inner];
            }
            EACH(int i = 0; i < AT_ONCE; i++) {
                if (step + i < s.end)
                    y[start + (step + i) * s.inner] = FY_NAME(advance)(s, b, z, samples[i]);
            }
#if !FY_GPU_SHAPED
            if (step % RECUR_TILE_STEPS == RECUR_TILE_STEPS - 1)
                END_DECAYS((FY_GLOBAL R *)z, SECTIONS, ORDER * (FY_IS_COMPLEX ? 2 : 1), 1);
#endif
        }
#if AT_ONCE > 1
        EACH(int i = 0; i < SECTIONS * ORDER; i++) state[i] = z[i];
#endif
    }
}
