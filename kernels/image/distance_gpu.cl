/* One axis of the distance transform in the GPU shape, where no loop may be as long as a line.
 *
 * The envelopes of two neighbouring spans of sites cross once. So a line has a binary tree, whose
 * node between sites m - 1 and m keeps in crossings[m] the first pixel that its later half owns. A
 * launch finds the crossings of one level by bisection, and a pixel descends to its owner. */
#include "image/distance_parabolas.h"

/* Of the 2^level sites from `site` on, the one whose parabola is the lowest at `at`. */
FY_FUNCTION int distance_owner(const distance_arguments *a, const FY_GLOBAL int32_t *crossings,
                               int site, int at) {
    for (int level = (int)a->level - 1; level >= 0; level--) {
        const int middle = site + (1 << level);
        if (middle < (int)a->length && at >= crossings[middle * a->inner])
            site = middle;
    }
    return site;
}

FY_ENTRY(distance_cross)
(fy_work work, distance_arguments a, const FY_GLOBAL T *in, FY_GLOBAL int32_t *crossings) {
    const int64_t nodes = (((a.length - 1) >> a.level) + 1) / 2;
    const int64_t number = work.group * work.items + work.item;
    if (number >= a.outer * nodes * a.inner)
        return;
    const int64_t start = number / a.inner / nodes * a.length * a.inner + number % a.inner;
    const int first = (int)(number / a.inner % nodes * 2 << a.level);
    const int middle = first + (1 << a.level);
    const T weight = distance_spacing(&a) * distance_spacing(&a);
    int low = 0;
    for (int high = (int)a.length; low < high;) {
        const int at = low + (high - low) / 2;
        const int early = distance_owner(&a, crossings + start, first, at);
        const int late = distance_owner(&a, crossings + start, middle, at);
        const T gain = weight * (T)(late - early) * ((T)(at - early) + (T)(at - late));
        if (in[start + late * a.inner] < in[start + early * a.inner] + gain)
            high = at;
        else
            low = at + 1;
    }
    crossings[start + middle * a.inner] = low;
}

FY_ENTRY(distance_descend)
(fy_work work, distance_arguments a, const FY_GLOBAL T *in, const FY_GLOBAL int32_t *crossings,
 FY_GLOBAL T *out, FY_GLOBAL int32_t *owners) {
    const int64_t number = work.group * work.items + work.item;
    if (number >= a.outer * a.length * a.inner)
        return;
    const int at = (int)(number / a.inner % a.length);
    const int64_t start = number - at * a.inner;
    const int owner = distance_owner(&a, crossings + start, 0, at);
    out[number] = distance_at(distance_spacing(&a), (T)(at - owner), in[start + owner * a.inner]);
    if (a.has_owners)
        owners[number] = owner;
}
