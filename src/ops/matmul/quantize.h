#ifndef FYI_MATMUL_QUANTIZE_H
#define FYI_MATMUL_QUANTIZE_H

#include "tensor/tensor.h"

/* Fails unless the tensor holds blocks. Gives the bits of a value. */
fy_status fyi_check_blocks(const char *operation, const fy_tensor *blocks, int *bits);

#endif
