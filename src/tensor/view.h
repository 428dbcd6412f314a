/* The steps that views are made of. Axes are in range. */
#ifndef FYI_VIEW_H
#define FYI_VIEW_H

#include "tensor/tensor.h"

/* Returns false if no strides can express the new shape, which has the same size. */
bool fyi_layout_reshape(const fyi_layout *from, const fy_dims *shape, fyi_layout *to);

fy_status fyi_layout_slice(const char *operation, fyi_layout *layout, int axis, int64_t start,
                           int64_t stop, int64_t step);
fy_status fyi_layout_select(const char *operation, fyi_layout *layout, int axis, int64_t index);
fy_status fyi_layout_insert_axis(const char *operation, fyi_layout *layout, int axis);

#endif
