/* Launching the kernels of the GPU shape, in which a team of work-items shares each task. */
#ifndef FYI_LINALG_TEAMS_H
#define FYI_LINALG_TEAMS_H

#include "ops/linalg/blocks.h"

#include "linalg/gpu_arguments.h"

static inline bool fyi_takes_teams(const fyi_stack *a) {
    return fyi_device_of(a->tensor)->capabilities.gpu_shaped;
}

static inline int64_t fyi_element_bytes(const fyi_stack *a) {
    return (int64_t)fy_dtype_size(fyi_dtype_of(a->tensor));
}

/* The least power of two that is no less than `wanted`, or else `most`, which is one too. */
int64_t fyi_team_for(int64_t wanted, int64_t most);

/* Runs the call in the stack's type. `teams` lies in its arguments, and has the size that is
 * wanted, which is fitted to the group. A task makes about `accesses` to memory. */
fy_status fyi_run_teams(const fyi_stack *a, fyi_kernel_call call, linalg_teams *teams,
                        double accesses);

/* Whether one launch may factor `width` columns of `rows` rows. */
bool fyi_suits_gpu_panel(const fyi_stack *a, int64_t rows, int64_t width);

/* Each factors the columns from `first` to `end` - 1, down to the last row. LU swaps only within
 * them. Cholesky leaves rubbish in the rows above them, and if they are complex, their conjugate
 * transpose to their right. */
fy_status fyi_gpu_lu_panel(const fyi_stack *a, const fy_tensor *pivots, int64_t first, int64_t end);
fy_status fyi_gpu_cholesky_panel(const fyi_stack *a, int64_t first, int64_t end);
fy_status fyi_gpu_clear_above(const fyi_stack *a);

/* Swaps rows as `g` says, all but whose teams and strides of pivots are set. */
fy_status fyi_gpu_swap(const fyi_stack *a, const fy_tensor *pivots, fyi_address b,
                       gpu_swap_arguments g);

/* Solves with a triangle as `g` says, all but whose teams are set. */
fy_status fyi_gpu_substitute(const fyi_stack *a, fyi_address triangle, fyi_address b,
                             gpu_triangle_arguments g);

#endif
