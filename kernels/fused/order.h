/* The order of a reduction, which every device and kernel shape follows, so that sums agree bit for
 * bit.
 *
 * The axis is cut into segments of FY_SEGMENT elements. Within one, element i joins lane
 * i % FY_LANES, in rising order. The upper half of the lanes is then combined into the lower half
 * until one is left; a lane that received nothing takes no part. The segments' results are reduced
 * in the same way. A lane adds at most 16 numbers in a row, which keeps an f32 sum within 1e-6. */
#ifndef FY_ORDER_H
#define FY_ORDER_H

#define FY_LANES 64
#define FY_LANE_LEVELS 7 /* of the tree that combines them */
#define FY_SEGMENT 1024

#endif
