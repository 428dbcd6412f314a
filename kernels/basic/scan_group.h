/* A scan across the work-items of a group, in the GPU shape. */
#include "basic/scan_segment.h"

/* Combines the values of the items before this one, and leaves the total of all in the last of
 * `slots`, of which there is one for each item. The whole group must call it. */
FY_FUNCTION T FY_NAME(scan_group)(fy_work work, int product, T value, FY_LOCAL T *slots) {
    slots[work.item] = value;
    fy_barrier();
    for (int distance = 1; distance < work.items; distance *= 2) {
        if (work.item >= distance)
            value = FY_NAME(combine)(product, slots[work.item - distance], value);
        fy_barrier();
        slots[work.item] = value;
        fy_barrier();
    }
    return work.item == 0 ? FY_NAME(neutral)(product) : slots[work.item - 1];
}
