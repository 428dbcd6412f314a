/* What the algorithms of blocked.h share. Each halves its matrix until a block suits one kernel.
 * What one half contributes to the other is a matrix product, so nearly all the arithmetic is in a
 * few large products. */
#ifndef FYI_LINALG_BLOCKS_H
#define FYI_LINALG_BLOCKS_H

#include "kernel/kernel.h"
#include "ops/linalg/blocked.h"

#include "linalg/arguments.h"

/* `x` from an element on. It has the type of the stack. */
fyi_matrices fyi_block_at(const fyi_stack *a, fyi_matrices x, int64_t row, int64_t column);

/* The length of the first half: whole blocks, and never everything. */
int64_t fyi_half_of(int64_t length);

bool fyi_suits_library(const fyi_stack *a);

/* For a stack that suits the library: whether its diagonals are safe to give to it as pivots. */
bool fyi_library_can_divide(const fyi_stack *a);

/* Runs a kernel whose work-items take independent tasks, each of about `cost` multiplications. */
fy_status fyi_linalg_run(const fyi_stack *a, fyi_kernel_call call, linalg_tasks *tasks,
                         int64_t cost);

/* c = left @ right, where `sizes` are the rows of c, its columns, and the inner length. */
fyi_gemm fyi_product_of(const fyi_stack *a, fyi_matrices c, fyi_matrices left, fyi_matrices right,
                        fy_dims sizes);

/* c -= left @ right, likewise. */
fy_status fyi_subtract_product(const fyi_stack *a, fyi_matrices c, fyi_matrices left,
                               fyi_matrices right, fy_dims sizes);

typedef struct fyi_triangular_system {
    const fyi_stack *stack;
    bool upper;
    bool unit_diagonal;
    fyi_matrices b; /* its rows are numbered as those of the stack */
    int64_t columns;
} fyi_triangular_system;

/* fyi_swap_rows and fyi_substitute for the rows from `first` to `end` - 1. */
fy_status fyi_swap_range(const fyi_stack *a, const fy_tensor *pivots, int64_t first, int64_t end,
                         fyi_matrices b, int64_t columns);
fy_status fyi_substitute_range(const fyi_triangular_system *s, int64_t first, int64_t end);

#endif
