#include "ops/nn/batch.h"

#include "base/axes.h"

void fyi_batch_init(fyi_batch *batch, const fy_dims *shape, int rank, int operand_count,
                    const fyi_layout *const *layouts, const int *ranks) {
    fy_dims lengths = *shape;
    int64_t strides[FYI_BATCH_OPERANDS][FY_MAX_RANK];
    int64_t *lists[FYI_BATCH_OPERANDS];
    for (int i = 0; i < operand_count; i++) {
        lists[i] = strides[i];
        fyi_layout_broadcast_strides(layouts[i], ranks[i], strides[i]);
    }
    batch->rank = fyi_axes_merge(&(fyi_axes){rank, lengths.values, operand_count, lists}, 0, rank);
    for (int axis = 0; axis < batch->rank; axis++) {
        batch->axes[axis].length = lengths.values[axis];
        for (int i = 0; i < operand_count; i++)
            batch->axes[axis].strides[i] = strides[i][axis];
    }
}

fyi_batch_axis fyi_batch_take(fyi_batch *batch, int fixed) {
    fyi_batch_axis longest = {1};
    int found = -1;
    for (int axis = 0; axis < batch->rank; axis++)
        if (batch->axes[axis].length > longest.length &&
            (fixed < 0 || batch->axes[axis].strides[fixed] == 0))
            longest = batch->axes[found = axis];
    if (found >= 0)
        batch->axes[found] = batch->axes[--batch->rank];
    return longest;
}

int64_t fyi_batch_size(const fyi_batch *batch) {
    int64_t size = 1;
    for (int axis = 0; axis < batch->rank; axis++)
        size *= batch->axes[axis].length;
    return size;
}

int64_t fyi_batch_offset(const fyi_batch *batch, int operand, int64_t place) {
    int64_t offset = 0;
    for (int axis = 0; axis < batch->rank; axis++) {
        offset += place % batch->axes[axis].length * batch->axes[axis].strides[operand];
        place /= batch->axes[axis].length;
    }
    return offset;
}

fyi_address fyi_batch_address(const fyi_batch *batch, int operand, int64_t place,
                              const fy_tensor *x) {
    fyi_address address = fyi_address_of(x);
    address.offset +=
        (size_t)fyi_batch_offset(batch, operand, place) * fy_dtype_size(fyi_dtype_of(x));
    return address;
}
