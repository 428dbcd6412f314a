/* Cutting a window that is too large for one work-item into parts, for a launch each. */
#ifndef FYI_CONV_TAPS_H
#define FYI_CONV_TAPS_H

#include "base/base.h"

#include "conv/geometry.h"

/* Moves `part`, which starts as {0}, on to the next of up to `most` taps, in row-major order.
 * Returns false after the last. No length is 0. */
bool fyi_conv_next_taps(const int64_t lengths[3], int64_t most, conv_window_part *part);

bool fyi_conv_taps_are_first(const conv_window_part *part);
bool fyi_conv_taps_are_last(const int64_t lengths[3], const conv_window_part *part);

#endif
