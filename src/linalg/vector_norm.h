#ifndef FYI_LINALG_VECTOR_NORM_H
#define FYI_LINALG_VECTOR_NORM_H

#include "tensor/tensor.h"

/* fy_vector_norm inside a scope, in the type that it is computed in. NULL gives NULL. */
fy_tensor *fyi_vector_norm(const fy_tensor *x, fy_dims axes, double order, bool keepdims);

#endif
