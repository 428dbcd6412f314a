/* Whether two views of one buffer have a byte in common. */
#ifndef FYI_OVERLAP_H
#define FYI_OVERLAP_H

#include "base/dims.h"

/* Both have elements. The answer is exact, except that it is true where finding it would take long,
 * which needs strides that no slices of one tensor have. */
bool fyi_views_overlap(const fyi_layout *a, fy_dtype a_type, const fyi_layout *b, fy_dtype b_type);

#endif
