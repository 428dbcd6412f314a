/* Quantised blocks as operands. */
#ifndef FYI_MATMUL_QUANTIZE_H
#define FYI_MATMUL_QUANTIZE_H

#include "tensor/tensor.h"

/* Fails unless the tensor holds blocks. Gives the bits of a value. */
fy_status fyi_check_blocks(const char *operation, const fy_tensor *blocks, int *bits);

/* x @ transpose(values) in f32, for checked blocks of a matrix whose rows are as long as those of a
 * real `x`. The temporaries belong to the caller's scope. */
fy_tensor *fyi_multiply_blocks(const fy_tensor *x, const fy_tensor *blocks, int bits);

#endif
