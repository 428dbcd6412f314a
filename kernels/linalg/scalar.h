/* What the linear algebra kernels share: their tasks, and arithmetic that is the same for real and
 * complex elements. */
#include "linalg/arguments.h"

#include "gemm/task.h"

#ifndef FY_LINALG_SCALAR_H
#define FY_LINALG_SCALAR_H

FY_FUNCTION int64_t linalg_first_task(fy_work work, linalg_tasks tasks) {
    return (work.group * work.items + work.item) * tasks.each;
}

FY_FUNCTION int64_t linalg_end_task(fy_work work, linalg_tasks tasks) {
    return FY_MIN(linalg_first_task(work, tasks) + tasks.each, tasks.count);
}

#endif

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
