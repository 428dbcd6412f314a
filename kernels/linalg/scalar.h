/* Arithmetic that is the same for real and complex elements. */
#include "linalg/tasks.h"

#include "matmul/task.h"

#undef REAL_PART
#undef IMAGINARY_PART
#undef FROM_PARTS
#undef QUOTIENT
#if FY_IS_COMPLEX
#define REAL_PART(x) (x).real
#define IMAGINARY_PART(x) (x).imag
#define FROM_PARTS(real, imaginary) FY_NAME(fy_make)(real, imaginary)
#define QUOTIENT(a, b) FY_NAME(fy_quotient)(a, b)
#else
#define REAL_PART(x) (x)
#define IMAGINARY_PART(x) K(0.0)
#define FROM_PARTS(real, imaginary) (real)
#define QUOTIENT(a, b) ((a) / (b))
#endif

FY_FUNCTION int FY_NAME(is_zero)(T x) {
    return REAL_PART(x) == 0 && IMAGINARY_PART(x) == 0;
}

/* What makes one candidate a better pivot than another. */
FY_FUNCTION R FY_NAME(pivot_size)(T x) {
    return M(fabs)(REAL_PART(x)) + M(fabs)(IMAGINARY_PART(x));
}

FY_FUNCTION T FY_NAME(negated)(T x) {
    return FROM_PARTS(-REAL_PART(x), -IMAGINARY_PART(x));
}

FY_FUNCTION T FY_NAME(conjugate)(T x) {
    return FROM_PARTS(REAL_PART(x), -IMAGINARY_PART(x));
}

FY_FUNCTION T FY_NAME(shifted)(T x, int exponent) {
    return FROM_PARTS(M(ldexp)(REAL_PART(x), exponent), M(ldexp)(IMAGINARY_PART(x), exponent));
}
