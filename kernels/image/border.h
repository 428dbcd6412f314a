/* What lies beyond an image's edge. */
#ifndef FY_IMAGE_BORDER_H
#define FY_IMAGE_BORDER_H

#include "image/layout.h"

/* The place on an axis of at least one element that a position stands for, or -1 for the
 * constant. */
FY_FUNCTION int64_t fy_border_index(int64_t position, int64_t length, int64_t border) {
    if ((uint64_t)position < (uint64_t)length)
        return position;
    if (border == IMAGE_CONSTANT)
        return -1;
    if (border == IMAGE_NEAREST || length == 1)
        return position < 0 ? 0 : length - 1;
    int64_t is_mirror = border == IMAGE_MIRROR;
    int64_t period = border == IMAGE_WRAP ? length : 2 * (length - is_mirror);
    /* Few positions lie a whole period away, and a GPU divides slowly. */
    if (position < -period || position >= period)
        position %= period;
    if (position < 0)
        position += period;
    return position < length ? position : period - 1 + is_mirror - position;
}

#endif
