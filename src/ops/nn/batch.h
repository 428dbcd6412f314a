/* The leading axes of a layer's operands. A kernel walks a few of them, and is launched for each
 * place along the others, which are seldom left once neighbours have been merged. */
#ifndef FYI_NN_BATCH_H
#define FYI_NN_BATCH_H

#include "tensor/tensor.h"

#define FYI_BATCH_OPERANDS 6

typedef struct fyi_batch_axis {
    int64_t length;
    int64_t strides[FYI_BATCH_OPERANDS];
} fyi_batch_axis;

typedef struct fyi_batch {
    int rank;
    fyi_batch_axis axes[FY_MAX_RANK];
} fyi_batch;

/* Of the first `rank` axes of a shape that has elements. Operand i is `layouts[i]`, broadcast to
 * `ranks[i]` axes. */
void fyi_batch_init(fyi_batch *batch, const fy_dims *shape, int rank, int operand_count,
                    const fyi_layout *const *layouts, const int *ranks);

/* Takes out the longest axis, or gives one of length 1. Unless `fixed` is negative, it is one along
 * which that operand does not move. */
fyi_batch_axis fyi_batch_take(fyi_batch *batch, int fixed);

/* How many places the remaining axes have, and how many elements on an operand lies at one. */
int64_t fyi_batch_size(const fyi_batch *batch);
int64_t fyi_batch_offset(const fyi_batch *batch, int operand, int64_t place);

/* The address of an operand there. */
fyi_address fyi_batch_address(const fyi_batch *batch, int operand, int64_t place,
                              const fy_tensor *x);

#endif
