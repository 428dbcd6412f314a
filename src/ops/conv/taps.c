#include "ops/conv/taps.h"

bool fyi_conv_taps_are_first(const conv_window_part *part) {
    return part->first[0] == 0 && part->first[1] == 0 && part->first[2] == 0;
}

bool fyi_conv_taps_are_last(const int64_t lengths[3], const conv_window_part *part) {
    return part->end[0] == lengths[0] && part->end[1] == lengths[1] && part->end[2] == lengths[2];
}

bool fyi_conv_next_taps(const int64_t lengths[3], int64_t most, conv_window_part *part) {
    if (fyi_conv_taps_are_last(lengths, part))
        return false;
    bool carries = true;
    for (int axis = 2; axis >= 0; axis--) {
        if (carries) {
            carries = part->end[axis] == lengths[axis];
            part->first[axis] = carries ? 0 : part->end[axis];
        }
        part->end[axis] = fyi_min(lengths[axis], part->first[axis] + fyi_max(1, most));
        most /= lengths[axis];
    }
    return true;
}
