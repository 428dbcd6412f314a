/* What the diagonal of a triangular factor tells. */
/* host types: f32 f64 c64 c128; host code: compact */
#include "linalg/scalar.h"

/* The first bad pivot of each matrix, or -1. */
FY_ENTRY(linalg_check)
(fy_work work, diagonal_arguments g, FY_GLOBAL const T *a, FY_GLOBAL int32_t *faults) {
    int64_t end = linalg_end_task(work, g.tasks);
    for (int64_t task = linalg_first_task(work, g.tasks); task < end; task++) {
        int32_t fault = -1;
        for (int64_t i = g.length - 1; i >= 0; i--) {
            T pivot = a[task * g.matrix_stride + i * g.step];
            if (g.positive ? !(REAL_PART(pivot) > 0) : FY_NAME(is_zero)(pivot))
                fault = (int32_t)i;
        }
        faults[task] = fault;
    }
}

/* Moves powers of two from a number to `exponent`, when it is far enough from 1 for the product of
 * two such numbers to leave the type's range. */
FY_FUNCTION T FY_NAME(tamed)(T x, int64_t *exponent) {
    R size = FY_MAX(M(fabs)(REAL_PART(x)), M(fabs)(IMAGINARY_PART(x)));
    if ((size > K(1e-9) && size < K(1e9)) || !(size < FY_INFINITY))
        return x;
    int shift;
    (void)M(frexp)(size, &shift);
    *exponent += shift;
    return FY_NAME(shifted)(x, -shift);
}

/* From LU's factors: the determinant, or its sign and the logarithm of its magnitude. */
FY_ENTRY(linalg_determinant)
(fy_work work, diagonal_arguments g, FY_GLOBAL const T *a, FY_GLOBAL const int32_t *pivots,
 FY_GLOBAL T *values, FY_GLOBAL R *logarithms) {
    int64_t end = linalg_end_task(work, g.tasks);
    for (int64_t task = linalg_first_task(work, g.tasks); task < end; task++) {
        T product = FROM_PARTS(K(1.0), 0);
        int64_t exponent = 0;
        int singular = 0;
        for (int64_t i = 0; i < g.length; i++) {
            T pivot = FY_NAME(tamed)(a[task * g.matrix_stride + i * g.step], &exponent);
            singular |= FY_NAME(is_zero)(pivot);
            if (pivots[task * g.length + i] != i)
                pivot = FY_NAME(negated)(pivot);
            product = FY_NAME(tamed)(FY_MUL(product, pivot), &exponent);
        }
        if (singular)
            product = FY_ZERO;
        if (!g.logarithm) {
            values[task] = FY_NAME(shifted)(product, (int)FY_MAX(-9999, FY_MIN(exponent, 9999)));
            continue;
        }
#if FY_IS_COMPLEX
        R size = FY_REAL(fy_norm)(product.real, product.imag);
        values[task] = FY_NAME(fy_direction)(product);
#else
        R size = M(fabs)(product);
        values[task] = size > 0 ? M(copysign)(K(1.0), product) : product;
#endif
        logarithms[task] = M(log)(size) + (R)exponent * K(0.693147180559945309);
    }
}
