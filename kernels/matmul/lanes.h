/* The running sums of a dot product, DOT_LANES side by side. They are vectors for the types that
 * fill one as they are stored, because Clang leaves a short loop of sums scalar. */
#include "compiler.h"
#include "matmul/registers.h"

#undef DOT_LANES
#define DOT_SUMS FY_NAME(dot_sums)

/* GCC fuses this only in a caller that is ONE_CONTRACTED_VERSION. */
FY_FUNCTION VECTOR FY_NAME(step_vector)(VECTOR sum, VECTOR x, VECTOR y) {
#ifdef FY_OPENCL
#pragma OPENCL FP_CONTRACT ON
#elif defined(__clang__)
#pragma STDC FP_CONTRACT ON
#endif
    return sum + x * y;
}

FY_FUNCTION void FY_NAME(spill_vector)(LANE *to, VECTOR value) {
#ifdef FY_OPENCL
    FY_JOIN(vstore, LANES)(value, 0, to);
#else
    FY_NAME(store_vector)(to, value);
#endif
}

#if GEMM_HOLDS_LANES
#define DOT_LANES LANES
typedef VECTOR DOT_SUMS;

FY_FUNCTION void FY_NAME(clear_sums)(DOT_SUMS *sums) {
    *sums = ZERO_VECTOR;
}

FY_FUNCTION void FY_NAME(add_products)(DOT_SUMS *sums, FY_GLOBAL const T *x, FY_GLOBAL const T *y) {
    *sums = FY_NAME(step_vector)(*sums, FY_NAME(load_vector)((FY_GLOBAL const LANE *)x),
                                 FY_NAME(load_vector)((FY_GLOBAL const LANE *)y));
}

FY_FUNCTION void FY_NAME(add_sums)(DOT_SUMS *sums, const DOT_SUMS *more) {
    *sums += *more;
}

FY_FUNCTION void FY_NAME(spill_sums)(A *to, const DOT_SUMS *sums) {
    FY_NAME(spill_vector)((LANE *)to, *sums);
}

#elif FY_IS_COMPLEX && LANES > 1

#define DOT_LANES (LANES / 2)
typedef struct {
    VECTOR alike;   /* real times real, and imaginary times imaginary */
    VECTOR crossed; /* the other two products */
} DOT_SUMS;

FY_FUNCTION void FY_NAME(clear_sums)(DOT_SUMS *sums) {
    sums->alike = sums->crossed = ZERO_VECTOR;
}

FY_FUNCTION void FY_NAME(add_products)(DOT_SUMS *sums, FY_GLOBAL const T *x, FY_GLOBAL const T *y) {
    const VECTOR left = FY_NAME(load_vector)((FY_GLOBAL const LANE *)x);
    const VECTOR right = FY_NAME(load_vector)((FY_GLOBAL const LANE *)y);
#ifdef FY_OPENCL
    VECTOR swapped;
    swapped.even = left.odd;
    swapped.odd = left.even;
#elif LANES == 8
    const VECTOR swapped = {left[1], left[0], left[3], left[2], left[5], left[4], left[7], left[6]};
#elif LANES == 4
    const VECTOR swapped = {left[1], left[0], left[3], left[2]};
#else
    VECTOR swapped = left;
    for (int i = 0; i < LANES; i++)
        swapped[i] = left[i ^ 1];
#endif
    sums->alike = FY_NAME(step_vector)(sums->alike, left, right);
    sums->crossed = FY_NAME(step_vector)(sums->crossed, swapped, right);
}

FY_FUNCTION void FY_NAME(add_sums)(DOT_SUMS *sums, const DOT_SUMS *more) {
    sums->alike += more->alike;
    sums->crossed += more->crossed;
}

FY_FUNCTION void FY_NAME(spill_sums)(A *to, const DOT_SUMS *sums) {
    LANE alike[LANES];
    LANE crossed[LANES];
    FY_NAME(spill_vector)(alike, sums->alike);
    FY_NAME(spill_vector)(crossed, sums->crossed);
    for (int i = 0; i < LANES; i += 2)
        to[i / 2] = FY_NAME(fy_make)(alike[i] - alike[i + 1], crossed[i] + crossed[i + 1]);
}

#else

#define DOT_LANES (FY_IS_COMPLEX ? 8 : 16)
typedef struct {
    A lanes[DOT_LANES];
} DOT_SUMS;

FY_FUNCTION void FY_NAME(clear_sums)(DOT_SUMS *sums) {
    KEEP_AS_LOOP for (int i = 0; i < DOT_LANES; i++) sums->lanes[i] = FY_ZERO;
}

FY_FUNCTION void FY_NAME(add_products)(DOT_SUMS *sums, FY_GLOBAL const T *x, FY_GLOBAL const T *y) {
    KEEP_AS_LOOP for (int i = 0; i < DOT_LANES; i++) {
        sums->lanes[i] = FY_NAME(gemm_step)(sums->lanes[i], FY_WIDEN(x[i]), FY_WIDEN(y[i]));
    }
}

FY_FUNCTION void FY_NAME(add_sums)(DOT_SUMS *sums, const DOT_SUMS *more) {
    KEEP_AS_LOOP for (int i = 0; i < DOT_LANES; i++) {
        sums->lanes[i] = FY_ADD(sums->lanes[i], more->lanes[i]);
    }
}

FY_FUNCTION void FY_NAME(spill_sums)(A *to, const DOT_SUMS *sums) {
    KEEP_AS_LOOP for (int i = 0; i < DOT_LANES; i++) to[i] = sums->lanes[i];
}

#endif

FY_FUNCTION A FY_NAME(total_of_sums)(const DOT_SUMS *sums) {
    A lanes[DOT_LANES];
    FY_NAME(spill_sums)(lanes, sums);
    FY_UNROLL for (int reach = DOT_LANES / 2; reach > 0; reach /= 2) {
        FY_UNROLL for (int i = 0; i < DOT_LANES / 2; i++) {
            if (i < reach)
                lanes[i] = FY_ADD(lanes[i], lanes[i + reach]);
        }
    }
    return lanes[0];
}
