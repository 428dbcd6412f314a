/* Reading a 0-d tensor, which is no weak scalar, without a kernel. */
#ifndef FYI_ELEMENT_H
#define FYI_ELEMENT_H

#include "tensor/tensor.h"

/* Gives the value of a tensor of one element, if the host has it or can work it out. */
fy_status fyi_read_known(const fy_tensor *x, fyi_element *element, bool *found);

/* Whether the host can tell, with at most one download, that every element lies between the bounds.
 * It can for a pending copy of a few neighbouring integers. */
fy_status fyi_is_known_within(const fy_tensor *x, int64_t lowest, int64_t highest, bool *within);

/* fyi_stored, except that a pending copy of an element is found where that element lies. */
fy_tensor *fyi_stored_element(const fy_tensor *x);

#endif
