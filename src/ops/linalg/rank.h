/* What the functions that weigh singular values share. These work inside a scope. */
#ifndef FYI_LINALG_RANK_H
#define FYI_LINALG_RANK_H

#include "ops/linalg/stack.h"

/* `x`, which may be NULL, in the type that it is factored in, and where fyi_precise puts it. */
fy_tensor *fyi_widened(const fy_tensor *x);

/* The conjugate transpose. */
fy_tensor *fyi_adjoint(fy_tensor *x);

/* Checks a caller's matrices and options. The tolerance is NULL for the default. */
fy_status fyi_read_tolerance(const char *operation, const fy_tensor *x,
                             const fy_rank_options *given, const fy_tensor **tolerance);

/* Which of the singular values of `x` count. */
fy_tensor *fyi_significant(const fy_tensor *x, const fy_tensor *values, const fy_tensor *tolerance);

#endif
