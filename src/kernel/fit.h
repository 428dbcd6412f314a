/* Planning for a size of group that only the compiled kernel can confirm: its own limit depends on
 * the registers and the local memory that the plan made it use. */
#ifndef FYI_KERNEL_FIT_H
#define FYI_KERNEL_FIT_H

#include "base/base.h"

/* Plans for groups of `*size`, a power of two. It lowers `*size` if the plan's kernels cannot run
 * with that, and otherwise leaves it. */
typedef fy_status (*fyi_group_planner)(void *context, size_t *size);

/* Plans again and again, from `size` down, until a plan stands. */
static inline fy_status fyi_plan_until_it_fits(size_t size, fyi_group_planner plan, void *context) {
    size_t planned;
    do {
        planned = size;
        FYI_TRY(plan(context, &size));
    } while (size < planned);
    return FY_OK;
}

#endif
