/* Reading a 0-d tensor, which is no weak scalar, without a kernel. */
#ifndef FYI_ELEMENT_H
#define FYI_ELEMENT_H

#include "tensor/tensor.h"

/* False unless `x` is a pending constant of the host. */
bool fyi_read_constant(const fy_tensor *x, void *data);

/* fyi_stored, except that a pending copy of an element is found where that element lies. */
fy_tensor *fyi_stored_element(const fy_tensor *x);

#endif
