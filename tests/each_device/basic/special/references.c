#include "references.h"

#include <math.h>

#ifdef __MINGW32__
#include "support/mingw_references.h"
#endif

#define PI 3.14159265358979323846264338327950288L

real gamma_of(real x) {
    return x < 0 && x == floorl(x) ? NAN : tgammal(x);
}

real gammaln_of(real x) {
    return isinf(x) ? x : lgammal(x);
}

/* The difference from the value at the zero, term by term, so that nothing cancels there. */
real digamma_of(real x) {
    static const real series[] = {1.0L / 12, -1.0L / 120, 1.0L / 252, -1.0L / 240, 1.0L / 132};
    real turn = x - rintl(x);
    if (x < 0)
        return turn == 0 ? NAN : digamma_of(1 - x) - PI / tanl(PI * turn);
    real gap = x - DIGAMMA_ZERO - 9.549995429965697e-17L;
    real zero = DIGAMMA_ZERO + 9.549995429965697e-17L;
    real sum = 0;
    for (int k = 0; k < 50; k++)
        sum += gap / (x + k) / (zero + k);
    real base = zero + 50;
    real growth = log1pl(gap / base);
    sum += growth - expm1l(-growth) / (2 * base);
    for (int n = 1; n <= 5; n++)
        sum -= series[n - 1] * expm1l(-2 * n * growth) / powl(base, 2 * n);
    return isinf(x) ? x : x == 0 ? -1 / x : sum;
}

/* exp(scale x^2), without rounding the square. */
static real bell(real scale, real x) {
    real high = (float)fminl(fabsl(x), 100);
    real size = fminl(fabsl(x), 100);
    return expl(scale * high * high) * expl(scale * (size - high) * (size + high));
}

real erfcx_of(real x) {
    if (!(x > 20))
        return erfcl(x) * bell(1, x);
    real fraction = x;
    for (int k = 20; k > 0; k--)
        fraction = x + k / (2 * fraction);
    return 1 / (fraction * sqrtl(PI));
}

real ndtr_of(real x) {
    real tail = erfcx_of(fabsl(x) / sqrtl(2)) * bell(-0.5, x) / 2;
    return x > 0 ? 1 - tail : tail;
}

/* Where erf is `inside` and erfc is `outside`, by Newton's method. */
static real inverse_of_erf(real inside, real outside) {
    if (!(outside > 0))
        return outside == 0 ? INFINITY : NAN;
    real x = inside < 0.5 ? inside : sqrtl(-logl(outside));
    for (int turn = 0; turn < 7; turn++) {
        real miss = inside < 0.5 ? inside - erfl(x) : logl(erfcl(x) / outside) * erfcl(x);
        x += miss * expl(x * x) * sqrtl(PI) / 2;
    }
    return x;
}

real erfinv_of(real y) {
    return (y < 0 ? -1 : 1) * inverse_of_erf(fabsl(y), 1 - fabsl(y));
}

real ndtri_of(real p) {
    return (p < 0.5 ? -1 : 1) * sqrtl(2) * inverse_of_erf(fabsl(2 * p - 1), 2 * fminl(p, 1 - p));
}

/* The power series, or beyond 40 the asymptotic one, times exp(-|x|). */
static real scaled_bessel(int order, real x) {
    real size = fabsl(x);
    real term = size > 40 ? 1 / sqrtl(2 * PI * size) : expl(-size) * (order ? size / 2 : 1);
    real sum = 0;
    for (int k = 1; k < (size > 40 ? 40 : 80); k++) {
        sum += term;
        term *= size > 40 ? ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * size)
                          : size * size / (4 * k * (k + order));
    }
    return order && x < 0 ? -sum : sum;
}

real i0e_of(real x) {
    return scaled_bessel(0, x);
}

real i1e_of(real x) {
    return scaled_bessel(1, x);
}

real i0_of(real x) {
    return fabsl(x) > 1000 ? INFINITY : i0e_of(x) * expl(fabsl(x));
}

real i1_of(real x) {
    return fabsl(x) > 1000 ? x * INFINITY : i1e_of(x) * expl(fabsl(x));
}

real expit_of(real x) {
    return x < 0 ? expl(x) / (1 + expl(x)) : 1 / (1 + expl(-x));
}

real logit_of(real p) {
    return fabsl(p - 0.5L) < 0.25 ? 2 * atanhl(2 * p - 1) : logl(p / (1 - p));
}

real erfc_of(real x) {
    return erfcl(x);
}
