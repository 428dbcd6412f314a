/* Solving a x = b by steps that only multiply `a` with vectors.
 *
 * A solver's scalars stay on the device, and the device decides when the steps end. The host looks
 * now and then, and the steps that it has queued beyond the end change nothing. So the result does
 * not depend on how often it looks, and a run repeats bit for bit. The calls wait, so they cannot
 * be recorded, and an interrupt check stops them between two kernels. */
#ifndef FERRY_ITERATIVE_H
#define FERRY_ITERATIVE_H

#include <ferry/csr.h>
#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

/* A linear function of a vector, giving one of its shape on its device, or NULL after an error. A
 * scope of the solver frees the handles that it makes. It must not write to `x`, which changes
 * after it returns, and may be called a few more times than there are steps. */
typedef fy_tensor *(*fy_linear_function)(const fy_tensor *x, void *context);

/* A square matrix in one of three forms, which it borrows. Zeroed, it is absent. A NULL that is
 * given fails the call that receives it. The fields are private. */
typedef struct fy_operator {
    int kind;
    const fy_csr *csr;
    const fy_tensor *dense;
    fy_linear_function function;
    void *context;
} fy_operator;

FY_API fy_operator fy_operator_csr(const fy_csr *a);
FY_API fy_operator fy_operator_dense(const fy_tensor *a);
FY_API fy_operator fy_operator_function(fy_linear_function function, void *context);

/* Gets the norm of the residual after each step, as the method estimates it, and for CG the
 * solution so far. GMRES gives NULL for that, and calls again with it and its true residual at the
 * end of each cycle. A failure that it returns ends the solve. */
typedef fy_status (*fy_iterative_monitor)(const fy_tensor *x, double residual, void *context);

typedef struct fy_iterative_options {
    size_t size;
    fy_optional start FY_OR_ZERO;          /* a first guess; default zeros */
    fy_operator preconditioner FY_OR_ZERO; /* an approximation of the inverse of `a` */
    /* The aim is |b - a x| <= max(relative * |b|, absolute) in the 2-norm. If both are 0, the
     * relative one is 1e-5. */
    double relative_tolerance FY_OR_ZERO;
    double absolute_tolerance FY_OR_ZERO;
    int64_t max_steps FY_OR_ZERO; /* default: 10 for each unknown */
    /* GMRES: the steps of a cycle, for each of which it keeps a vector; default 20. It is cut to
     * the number of unknowns, and on a GPU to a bound on loops, which is usually 4,096. */
    int64_t restart FY_OR_ZERO;
    /* The steps between two waits for the device; by default 4 at first, rising to 16. */
    int64_t check_every FY_OR_ZERO;
    fy_iterative_monitor monitor FY_OR_ZERO; /* makes the call wait at every step */
    void *monitor_context FY_OR_ZERO;
} fy_iterative_options;

typedef enum fy_iterative_ending {
    FY_ITERATIVE_CONVERGED = 1,
    FY_ITERATIVE_OUT_OF_STEPS = 2,
    /* Starting afresh no longer lowers the residual: the tolerance is below what rounding allows,
     * `a` is singular, or the cycles of GMRES are too short for it. */
    FY_ITERATIVE_STALLED = 3,
    /* A step would have divided by zero, or met a value that is not finite. */
    FY_ITERATIVE_BROKE_DOWN = 4
} fy_iterative_ending;

typedef struct fy_iterative_report {
    size_t size;
    int64_t steps FY_OR_ZERO;
    double residual FY_OR_ZERO; /* |b - a x|, computed afresh for the x that is returned */
    fy_iterative_ending ending FY_OR_ZERO;
    bool converged FY_OR_ZERO; /* whether that residual meets the tolerance */
} fy_iterative_report;

/* Both take a vector `b`. They compute in the common type of it, the start and the matrices, with
 * f32 for f16 and bf16 and the default float for integers, and `x` has that type. If `b` is zero,
 * so is `x`. A start whose residual is out of range is replaced by zeros. Not converging is no
 * failure: `x` is then the best solution whose residual was computed, or for CG out of steps the
 * last. Only if `report` is NULL is it FY_ERR_NUMERIC. */

/* Conjugate gradients, for a Hermitian definite `a` and preconditioner. Nothing checks that they
 * are, but the report holds for any. */
FY_API fy_status fy_cg(fy_operator a, const fy_tensor *b, fy_tensor **x,
                       fy_iterative_report *report, const fy_iterative_options *options);

/* Restarted GMRES, for any `a`. The preconditioner acts on the right, so the residual that the
 * steps minimise is that of the system itself. */
FY_API fy_status fy_gmres(fy_operator a, const fy_tensor *b, fy_tensor **x,
                          fy_iterative_report *report, const fy_iterative_options *options);

FY_END_DECLARATIONS

#endif
