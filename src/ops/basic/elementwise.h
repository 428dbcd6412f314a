#ifndef FYI_ELEMENTWISE_H
#define FYI_ELEMENTWISE_H

#include "codegen/operation.h"
#include "tensor/tensor.h"

/* An operation of the table on as many operands as it takes; a mask comes last. */
fy_tensor *fyi_apply(fyi_operation operation, const fy_tensor *const *operands);

#endif
