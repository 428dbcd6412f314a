/* LU, Cholesky and substitution on any device, in place. They work inside a scope, and take stacks
 * without elements. The number of launches does not depend on the number of matrices. */
#ifndef FYI_LINALG_BLOCKED_H
#define FYI_LINALG_BLOCKED_H

#include "ops/linalg/stack.h"

/* Row-major matrices of `columns` columns, one for each matrix of a stack, and as tall. */
typedef struct fyi_right_sides {
    fyi_address address;
    int64_t columns;
} fyi_right_sides;

/* These two take a result of fyi_stack_copy, and leave bad pivots for fyi_check_pivots. */
fy_status fyi_factor_lu(fyi_stack *a, fy_tensor **pivots);
fy_status fyi_factor_cholesky(const fyi_stack *a);

/* Waits, and fails at the first element of a diagonal that is zero, or is not `positive`. */
fy_status fyi_check_pivots(const fyi_stack *a, bool positive);

/* Waits, and finds the first of some contiguous i32 that is not negative. Without one, `*fault` is
 * -1. */
fy_status fyi_first_fault(const fy_tensor *faults, int64_t *index, int32_t *fault);

/* The pivots are contiguous i32, and in range. */
fy_status fyi_swap_rows(const fyi_stack *a, const fy_tensor *pivots, fyi_right_sides b);
fy_status fyi_substitute(const fyi_stack *a, bool upper, bool unit_diagonal, fyi_right_sides b);

/* Fills `values` with the determinants, or with their signs if there are `logarithms` to fill. */
fy_status fyi_multiply_pivots(const fyi_stack *a, const fy_tensor *pivots, const fy_tensor *values,
                              const fy_tensor *logarithms);

/* The determinants of u64 matrices with elements, modulo 2^64. It destroys the matrices. One
 * work-item takes each, so they have at most this many rows. */
#define FYI_MOST_RESIDUE_ROWS 32
fy_status fyi_determinant_residues(const fyi_stack *a, fy_tensor **residues);

#endif
