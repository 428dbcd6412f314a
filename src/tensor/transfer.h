/* Checks of the host memory that a tensor is read into or written from. */
#ifndef FYI_TRANSFER_H
#define FYI_TRANSFER_H

#include "tensor/tensor.h"

/* Fails unless the tensor is present and the memory has its size. */
fy_status fyi_check_host_bytes(const char *operation, const fy_tensor *x, const void *data,
                               size_t bytes);

/* Whether each is 0 or 1. */
bool fyi_are_clean_bools(const void *data, size_t count);

#endif
