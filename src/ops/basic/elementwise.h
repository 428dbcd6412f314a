#ifndef FYI_ELEMENTWISE_H
#define FYI_ELEMENTWISE_H

#include "codegen/operation.h"
#include "tensor/tensor.h"

/* An operation of the table on as many operands as it takes; a mask comes last. */
fy_tensor *fyi_apply(fyi_operation operation, const fy_tensor *const *operands);

/* `x` cast and broadcast, as a value of its own on `device`, where `x` is unless it is weak. */
fy_tensor *fyi_convert(const char *operation, const fy_tensor *x, fy_device *device, fy_dtype dtype,
                       const fy_dims *shape);

#endif
